"""Compile one operation to a kernel, trace it, and compare its result with Python's.

A type such as f16x2 is a pair, and reaches Python as a tuple.
"""

import math
import os
import random
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from isatrace import Kernel, load, trace
from oracle import BF16, F16, F32, SCALARS, Float, fused

CLANG = os.environ.get("CLANG", "clang")
SPECIAL = [
    (0.0, -0.0, -0.0),
    (math.nan, 1.0, 2.0),
    (2.0, math.nan, 1.0),
    (math.inf, -2.0, 1.0),
    (2.0**-20, 0.75, -(2.0**-24)),
    (60000.0, 60000.0, 1.0),
    (1.5, 1.5, -2.25),
]


class Operation(NamedTuple):
    result: str
    operand: str  # the type of a, b and c
    text: str
    expected: Callable[..., Any]  # of as many of a, b and c as it names; not yet rounded
    inputs: Sequence[tuple[float, float, float]] = ()  # besides random ones


def parts(kind: str) -> tuple[Any, int]:
    return SCALARS[kind.removesuffix("x2")], 1 + kind.endswith("x2")


def encode(kind: str, value: Any) -> bytes:
    form, count = parts(kind)
    values = value if count == 2 else [value]
    return b"".join(form.bits(v).to_bytes(form.size, "little") for v in values)


def decode(kind: str, data: bytes) -> Any:
    form, count = parts(kind)
    values = tuple(
        form.value(int.from_bytes(data[n * form.size : (n + 1) * form.size], "little"))
        for n in range(count)
    )
    return values if count == 2 else values[0]


def on(function: Callable[..., Any], *operands: Any) -> Any:
    return function(*operands[: function.__code__.co_argcount])


def each(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a number, or for both halves of a pair."""

    def apply(a: Any, b: Any, c: Any) -> Any:
        if isinstance(a, tuple):
            return tuple(on(function, *lane) for lane in zip(a, b, c, strict=True))
        return on(function, a, b, c)

    return apply


def least(a: float, b: float) -> float:
    return b if a != a else a if b != b else -0.0 if a == b == 0 and "-" in f"{a}{b}" else min(a, b)


def greatest(a: float, b: float) -> float:
    return -least(-a, -b)


def saturated(x: Any) -> Any:
    return 1 if x > 1 else x if x > 0 else 0


def flushed(x: float) -> float:
    return x if abs(x) >= 2**-14 or x != x else math.copysign(0, x)


def ties(form: Float) -> list[tuple[float, float, float]]:
    """a * b is half way between two numbers, and c is too small for a wider format to notice."""
    ulp = form.value(form.bits(1) + 1) - 1
    tiny = form.value(1)
    scale = 2**14 if form == F16 else 1
    return [(1.5 * scale, 1 + n * ulp, c) for n in (1, 3) for c in (tiny, -tiny, 0.0)]


def multiply_adds(kind: str) -> Iterator[Operation]:
    form = parts(kind)[0]
    inputs = [*SPECIAL, *ties(form)]
    yield Operation(kind, kind, "EACH(fma)(a, b, c)", each(fused), inputs)
    yield Operation(
        kind,
        kind,
        "a * b + c",
        each(lambda a, b, c: fused(form.round(fused(a, b, -0.0)), 1.0, c)),
        inputs,
    )
    yield Operation(kind, kind, "EACH(fma)(-a, b, -c)", each(lambda a, b, c: fused(-a, b, -c)))


def in_source() -> Iterator[Operation]:
    """C++ for both targets, built without contraction."""
    h, h2, third = "f16", "f16x2", F16.round(3.3)
    for kind in (h, h2, "f32", "f32x2", "f64"):
        yield from multiply_adds(kind)
    for kind in (h, h2):
        for text, function in {
            "a - b": lambda a, b: a - b,
            "a * (f16)0.5": lambda a: a / 2,
            "(f16)3.3 - EACH(abs)(a)": lambda a: third - abs(a),
            "EACH(minnum)((T)1, EACH(maxnum)(a * b, (T)0))": lambda a, b: saturated(a * b),
            "EACH(maxnum)(c, EACH(maxnum)(a, b))": lambda a, b, c: max(a, b, c),
            "EACH(minnum)((T)4, EACH(maxnum)(a * b, (T)2))": lambda a, b: min(4, max(a * b, 2)),
            "EACH(floor)(a)": lambda a: math.floor(a),
            "EACH(sqrt)(EACH(abs)(a))": lambda a: math.sqrt(abs(a)),
            "a / b": lambda a, b: a / b,
        }.items():
            yield Operation(kind, kind, text, each(function))
        yield Operation(
            kind, kind, "a < b ? c : a", each(lambda a, b, c: c if a < b else a), SPECIAL
        )
    for text, function in {
        "a.yx * b.xx": lambda a, b: (a[1] * b[0], a[0] * b[0]),
        "a * T{0, 2}": lambda a: (a[0] * 0, a[1] * 2),
        "a + T{2, 0}": lambda a: (a[0] + 2, a[1]),
        "a + T{2, -3}": lambda a: (a[0] + 2, a[1] - 3),
        "T{a.x + b.y, a.y * b.x}": lambda a, b: (a[0] + b[1], a[1] * b[0]),
        "T{a.x, EACH(fma)(a.y, b.y, c.x)}": lambda a, b, c: (a[0], fused(a[1], b[1], c[0])),
        "T{uniform.y, uniform.x} * a": lambda a, b, c: (c[1] * a[0], c[0] * a[1]),
    }.items():
        yield from (Operation(kind, kind, text, function) for kind in (h2, "f32x2"))
    for other in ("f32", "f64", "s16", "s32", "f32x2", "s16x2"):
        half, cast = (h2, "__builtin_convertvector(a, R)") if "x2" in other else (h, "a")
        yield Operation(other, half, cast, lambda a: a)
        yield Operation(half, other, cast, lambda a: a)
    yield Operation(h, "u16", "a", lambda a: a)
    yield Operation("u16", h, "EACH(abs)(a)", lambda a: abs(a))
    yield Operation(h, "f64", "a", lambda a: a, [(1 + 2**-11 + 2**-40, 0, 0)])
    yield Operation("bf16", "f32", "a", lambda a: a, SPECIAL)
    yield Operation("u32", h, "__builtin_isinf(a)", lambda a: math.isinf(a), SPECIAL)
    # What is in the upper half of a register shows only if the compiler relies on it.
    for text, function in {"a + b": lambda a, b: a + b, "EACH(fma)(a, b, c)": fused}.items():
        bits = f"__builtin_bit_cast(u16, (f16)({text}))"
        yield Operation("u32", h, bits, lambda a, b, c, f=function: F16.bits(on(f, a, b, c)))
    # Mixed precision. The source rounds twice in the last three.
    mixed, double_rounding = (
        "EACH(fma)((f32){}, (f32){}, (f32){})".format,
        [(1, 1 + 2**-11, 2**-30)],
    )
    yield Operation("f32", h, mixed(*"abc"), fused, SPECIAL)
    yield Operation(
        "f32",
        h2,
        mixed("-a.y", "EACH(abs)(b.x)", 2),
        lambda a, b: fused(-a[1], abs(b[0]), 2),
    )
    yield Operation(
        h, "f32", mixed(*"abc"), lambda a, b, c: F32.round(fused(a, b, c)), double_rounding
    )
    yield Operation(h, h, mixed("a", "b", 3.3), lambda a, b: F32.round(fused(a, b, F32.round(3.3))))
    yield Operation(
        h2,
        h2,
        f"T{{c.x, (f16){mixed('a.x', 'b.y', 3.3)}}}",
        lambda a, b, c: (c[0], F32.round(fused(a[0], b[1], F32.round(3.3)))),
    )
    for kind in ("s16x2", "u16x2"):
        yield Operation(kind, kind, "a * b + c - (T)3", each(lambda a, b, c: a * b + c - 3))
        yield Operation(kind, kind, "EACH(min)(a, b) >> 2", each(lambda a, b: min(a, b) >> 2))
        yield Operation(kind, kind, "(a << 1) - b * c", each(lambda a, b, c: 2 * a - b * c))


def indexed_registers() -> Iterator[Operation]:
    """An index that all threads share picks from a vector that stays in registers."""
    for kind in ("s32", "f64"):
        text = (
            "({ T __attribute__((ext_vector_type(16))) v = 0;"
            "for (int k = 0; k < 16; ++k) v[k] = ((volatile T *)in)[THREAD] / (1 << k);"
            "int at = __builtin_bit_cast(u32, (f32)uniform) >> 20 & 15; v[at] = b; v = -v;"
            "v[(at + 5) & 15] + v[at]; })"
        )

        def expected(a: Any, b: Any, c: Any) -> Any:
            part = a / 2 ** (((F32.bits(c) >> 20) + 5) % 16)
            return -(int(part) if isinstance(a, int) else part) - b

        yield Operation(kind, kind, text, expected)


def halves_in_ptx() -> Iterator[Operation]:
    """PTX, as the toolkit's headers write it. It computes r from a, b and c."""
    yield Operation(
        "f32",
        "f32",
        "max.NaN.f32 r, a, b",
        lambda a, b: math.nan if a != a or b != b else greatest(a, b),
        SPECIAL,
    )
    for name, form in (("f16", F16), ("bf16", BF16)):
        pair = f"{name}x2"
        for kind in (name, pair):
            same: dict[str, Callable[..., Any]] = {
                "add.rn.T r, a, b": lambda a, b: fused(a, 1.0, b),
                "sub.rn.T r, a, b": lambda a, b: fused(a, 1.0, -b),
                "mul.rn.T r, a, b": lambda a, b: a * b,
                "fma.rn.T r, a, b, c": fused,
                "mul.rn.T r, a, b; add.rn.T r, r, c": (
                    lambda a, b, c, f=form: fused(f.round(a * b), 1.0, c)
                ),
                "fma.rn.relu.T r, a, b, c": lambda a, b, c: 0 if (x := fused(a, b, c)) <= 0 else x,
                "neg.T r, a": lambda a: -a,
                "abs.T r, a": lambda a: abs(a),
                "min.T r, a, b": least,
                "max.NaN.T r, a, b": lambda a, b: math.nan if a != a or b != b else greatest(a, b),
                "set.ltu.T.T r, a, b": lambda a, b: int(not a >= b),
                "tanh.approx.T r, a": lambda a: math.tanh(a),
            }
            if form == F16:
                same["mul.rn.sat.T r, a, b"] = lambda a, b: saturated(a * b)
                same["mul.ftz.T r, a, b"] = lambda a, b: flushed(flushed(a) * flushed(b))
            for text, function in same.items():
                text = text.replace(".T", f".{kind}")
                yield Operation(kind, kind, text, each(function), [*SPECIAL, *ties(form)])
        halves = ".reg .b16 x, y; .reg .pred p, q; mov.b32 {x, y}, a; xor.b16 x, x, 0x8000;"
        two, three = (form.bits(x) for x in (2.5, -3.0))
        for result, operand, text, function in [
            ("u32", name, f"set.gt.u32.{name} r, a, b", lambda a, b: -(a > b)),
            ("u16x2", pair, f"set.gt.u32.{pair} r, a, b", each(lambda a, b: -(a > b))),
            (
                "u32",
                pair,
                f"{halves} setp.le.{pair} p|q, a, b; selp.b32 r, 1, 0, p; @q add.u32 r, r, 2",
                lambda a, b: (a[0] <= b[0]) + 2 * (a[1] <= b[1]),
            ),
            (
                pair,
                pair,
                f"{halves} mov.b32 {{x, y}}, b; neg.{name} y, y; mov.b32 r, {{y, x}};"
                f"fma.rn.{pair} r, a, r, c",
                lambda a, b, c: (fused(a[0], -b[1], c[0]), fused(a[1], b[0], c[1])),
            ),
            (name, pair, f"{halves} mul.rn.{name} r, x, y", lambda a: -a[0] * a[1]),
            (
                pair,
                pair,
                f"mov.b32 r, {three << 16 | two}; fma.rn.{pair} r, a, r, b",
                lambda a, b: (fused(a[0], 2.5, b[0]), fused(a[1], -3, b[1])),
            ),
            ("f32", pair, f"{halves} cvt.f32.{name} r, y", lambda a: a[1]),
            ("f64", pair, f"{halves} cvt.f64.{name} r, y", lambda a: a[1]),
            ("s32", pair, f"{halves} cvt.rzi.s32.{name} r, y", lambda a: a[1]),
            ("s64", name, f"cvt.rmi.s64.{name} r, a", lambda a: math.floor(a)),
            (name, name, f"cvt.rmi.{name}.{name} r, a", lambda a: math.floor(a)),
            (name, "s16", f"cvt.rn.{name}.s16 r, a", lambda a: a),
            (name, "u64", f"cvt.rn.{name}.u64 r, a", lambda a: a),
            (name, "f64", f"cvt.rn.{name}.f64 r, a", lambda a: a),
            (name, "f32", f"cvt.rz.{name}.f32 r, a", lambda a, b, c, f=form: f.round(a, True)),
            (name, "f32", f"cvt.rn.relu.{name}.f32 r, a", lambda a: max(0, a)),
            (pair, "f32", f"cvt.rn.{pair}.f32 r, a, b", lambda a, b: (b, a)),
            (
                pair,
                pair,
                f"st.global.b32 [out], a; red.global.add.noftz.{pair} [out], b;"
                "ld.volatile.global.b32 r, [out]",
                each(lambda a, b: a + b),
            ),
        ]:
            yield Operation(result, operand, text, function)
    yield Operation(
        "f16", "f32", "cvt.rn.satfinite.f16.f32 r, a", lambda a: min(a, 65504), [(1e9, 0, 0)]
    )
    yield Operation(
        "f16", "f32", "abs.f32 a, a; cvt.rm.f16.f32 r, a", lambda a: F16.round(abs(a), True)
    )
    yield Operation("f16", "bf16", "cvt.rn.f16.bf16 r, a", lambda a: a)
    yield Operation("bf16", "f16", "cvt.rn.bf16.f16 r, a", lambda a: a)


def integers_in_ptx() -> Iterator[Operation]:
    for kind in ("s32", "s16x2"):
        form = parts(kind)[0]
        for text, function in {
            "min.relu.T r, a, b": lambda a, b: max(0, min(a, b)),
            "max.relu.T r, a, b": lambda a, b: max(0, a, b),
            "max.T r, a, b; max.relu.T r, r, c": lambda a, b, c: max(0, a, b, c),
            "add.T r, a, b; min.relu.T r, r, c": (
                lambda a, b, c, f=form: max(0, min(f.value(f.bits(a + b)), c))
            ),
        }.items():
            yield Operation(kind, kind, text.replace(".T", f".{kind}"), each(function))
    dependent = "griddepcontrol.launch_dependents; griddepcontrol.wait; add.s32 r, a, b"
    yield Operation("s32", "s32", dependent, lambda a, b: a + b)


class Operations:
    """Each subclass has its operations, and a way to build them."""

    operations: ClassVar[list[Operation]]
    opcodes: ClassVar[str]  # that the operations must reach, lest they test something else
    assertEqual: Any
    subTest: Any

    def build(self, folder: Path) -> dict[str, Kernel]:
        raise NotImplementedError

    def inputs(self, operation: Operation) -> Iterator[list[Any]]:
        generator, (form, count) = random.Random(1), parts(operation.operand)
        for given in [*operation.inputs, *[None] * 12]:
            low = given or [form.sample(generator) for _ in range(3)]
            high = given or [form.sample(generator) for _ in range(3)]
            yield [(x, y) if count == 2 else x for x, y in zip(low, high, strict=True)]

    def test_operations(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            kernels = self.build(Path(folder))
        reached: set[str] = set()
        for number, operation in enumerate(self.operations):
            with self.subTest(f"{operation.text}, from {operation.operand} to {operation.result}"):
                for values in self.inputs(operation):
                    reached |= self.check(kernels[f"k{number}"], operation, values)
        missed = [op for op in self.opcodes.split() if not any(op in text for text in reached)]
        self.assertEqual(missed, [])

    def check(self, kernel: Kernel, operation: Operation, values: list[Any]) -> set[str]:
        data = [encode(operation.operand, value) for value in values]
        operands = [decode(operation.operand, bytes_) for bytes_ in data]
        args = ["ptr", "ptr", f"bytes:{data[2].hex()}"]
        [t] = trace(kernel, 1, 1, args, buffers={1: b"".join(data)}).traces
        self.assertEqual(t.unknown, set())
        got = bytes(byte for _, byte in sorted(t.written.items()))
        want = encode(operation.result, on(operation.expected, *operands))
        # repr tells the zeros apart, and not the NaNs.
        self.assertEqual(*(repr(decode(operation.result, x)) for x in (got, want)), operands)
        return {instruction.text for instruction in t.path}


class FromSource(Operations):
    operations: ClassVar = [*in_source(), *indexed_registers()]
    flags: ClassVar[str]
    suffix: ClassVar[str]

    def build(self, folder: Path) -> dict[str, Kernel]:
        types = {"f16": "_Float16", "bf16": "__bf16", "f32": "float", "f64": "double"}
        types |= {"s16": "short", "u16": "unsigned short", "s32": "int", "u32": "unsigned"}
        lines = ["#define EACH(F) __builtin_elementwise_##F"]
        for name, c in types.items():
            lines.append(f"typedef {c} {name}, {name}x2 __attribute__((ext_vector_type(2)));")
        for n, operation in enumerate(self.operations):
            lines.append(
                f"namespace n{n} {{ using R = {operation.result}; using T = {operation.operand};"
                f'extern "C" __attribute__((global)) void k{n}(R *out, const T *in, T uniform) {{'
                f"  T a = in[THREAD], b = in[THREAD + 1], c = in[THREAD + 2];"
                f"  *out = {operation.text}; }} }}"
            )
        (source := folder / "k.cu").write_text("\n".join(lines))
        common = "--cuda-device-only -nogpuinc -nogpulib -O3 -ffp-contract=off -w -S"
        out = source.with_suffix(self.suffix)
        subprocess.run([CLANG, *f"{self.flags} {common}".split(), source, "-o", out], check=True)
        return load(out)


class Amdgcn(FromSource, unittest.TestCase):
    flags, suffix = "-x hip --offload-arch=gfx942 -DTHREAD=__builtin_amdgcn_workitem_id_x()", ".s"
    opcodes = (
        "v_fma_f16 v_pk_fma_f16 v_pk_fma_f32 v_pk_mul_f32 v_fma_mix_f32 v_fma_mixlo_f16 clamp "
        "v_div_fixup_f16 v_med3_f16 v_pack_b32_f16 v_cvt_f32_f16_sdwa v_pk_mad_u16 op_sel: neg_hi: "
        "gpr_idx(SRC0) gpr_idx(DST)"
    )


class Sass(FromSource, unittest.TestCase):
    flags = (
        "-x cuda --offload-arch=sm_90 --cuda-feature=+ptx80 -DTHREAD=__nvvm_read_ptx_sreg_tid_x()"
    )
    suffix, opcodes = ".ptx", "HADD2.F32 HFMA2.MMA HMUL2 FFMA DFMA H1_H1 VHMNMX"


class Ptx(Operations, unittest.TestCase):
    operations: ClassVar = [*halves_in_ptx(), *integers_in_ptx()]
    opcodes = (
        "HFMA2.MMA.BF16_V2 HFMA2.RELU HMNMX2.NAN HSET2.BF HSETP2 PACK_AB MERGE_C F2F.F16.F32 "
        "F2I.F16 I2F.BF16 FRND.F16 H1_H1 H0_NH1 ADD.F16x2 VIMNMX.RELU VIMNMX3.RELU "
        "VIADDMNMX.RELU VIADDMNMX.S16x2.RELU PREEXIT ACQBULK"
    )

    def build(self, folder: Path) -> dict[str, Kernel]:
        lines = [".version 8.1", ".target sm_90", ".address_size 64"]
        for n, operation in enumerate(self.operations):
            (r, rs), (t, ts) = parts(operation.result), parts(operation.operand)
            result, size = f".b{8 * r.size * rs}", t.size * ts
            operand = f".b{8 * size}"
            loads = (f"ld.global{operand} {x}, [in + {k * size}];" for k, x in enumerate("abc"))
            lines.append(
                f".entry k{n}(.param .u64 p0, .param .u64 p1, .param {operand} p2) {{"
                f".reg .b64 out, in; .reg {result} r; .reg {operand} a, b, c;"
                f"ld.param.u64 out, [p0]; ld.param.u64 in, [p1]; {' '.join(loads)}"
                f"{operation.text}; st.global{result} [out], r; ret; }}"
            )
        (path := folder / "k.ptx").write_text("\n".join(lines))
        return load(path)


if __name__ == "__main__":
    unittest.main()
