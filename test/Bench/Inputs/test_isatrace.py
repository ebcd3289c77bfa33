"""Trace what real compilers make of test_kernels.cu and compare the stores with Python's."""

import itertools
import math
import os
import random
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from isatrace import Kernel, Trace, TraceError, load, trace
from isatrace.arith import M32, M64, extend, to_bits, to_float
from isatrace.machine import Launch

CLANG = os.environ.get("CLANG", "clang")
HIP = [CLANG, "-x", "hip", "--cuda-device-only", "--offload-arch=gfx942", "-nogpuinc", "-O3", "-S"]
RANDOM = random.Random(1)
NUMBERS = [
    RANDOM.getrandbits(n) * sign | 2 for n in (3, 17, 31, 32, 33, 47, 63) for sign in (1, -1)
]
PAIRS = [
    *itertools.product(NUMBERS, NUMBERS),
    (0, 1),
    (2**32, 2**32),
    (M32, M32),
    (-(2**63), 3),
    (5, -1),
]


def div(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def divrem(a: int, b: int) -> list[int]:
    return [div(a, b), (a ^ 1) - div(a ^ 1, b) * b]


def f32(x: float) -> float:
    return struct.unpack("f", struct.pack("f", x))[0]


def stored(t: Trace, code: str, count: int, first: int = 0, buffer: int = 0) -> list[Any]:
    size = struct.calcsize(code)
    data = bytes(t.written[buffer, at] for at in range(first * size, (first + count) * size))  # type: ignore[misc]
    return list(struct.unpack(f"<{count}{code}", data))


class Cases:
    """The checks; each subclass is one way to build the kernels."""

    command: ClassVar[list[str]]
    suffix = ".ptx"
    kernels: dict[str, Kernel]
    assertEqual: Any
    assertRaisesRegex: Any

    @classmethod
    def setUpClass(cls) -> None:
        tools = [
            os.environ.get(t.upper(), t) for t in ("ptxas", "nvdisasm") if cls.suffix == ".ptx"
        ]
        if missing := [t for t in [cls.command[0], *tools] if not shutil.which(t)]:
            raise unittest.SkipTest(f"not found: {', '.join(missing)}")
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "kernels" + cls.suffix)
            subprocess.run(
                [*cls.command, "-w", Path(__file__).with_name("test_kernels.cu"), "-o", out],
                check=True,
            )
            cls.kernels = load(out)

    def one(self, name: str, *args: str, a: str = "", thread: int = 0, **options: Any) -> Trace:
        options = {
            "grid": 2**25,
            "block": 256,
            "threads": [thread],
            "buffers": {1: a} if a else {},
        } | options
        return trace(self.kernels[name], args=["ptr", *args], **options).traces[0]

    def check(self, t: Trace, want: Sequence[int], code: str = "Q") -> None:
        self.assertEqual(
            stored(t, code, len(want)), [w & (M64 if code == "Q" else M32) for w in want]
        )
        self.assertEqual(t.unknown, set())

    def test_division(self) -> None:
        for (name, kind), pair in itertools.product(
            [("sdiv64", "i64"), ("udiv64", "u64"), ("sdiv32", "i32"), ("udiv32", "u32")], PAIRS
        ):
            a, b = (extend(x, int(kind[1:]), kind[0] == "i") for x in pair)
            if b:
                self.check(
                    self.one(name, "ptr", a=f"{kind}:{a},{b}"),
                    divrem(a, b),
                    "Q" if "64" in kind else "I",
                )

    def test_short_minimum_and_maximum(self) -> None:
        for a, b in itertools.product((0, 63, 0x8000, 0xFFFF), repeat=2):
            self.check(self.one("minmax16", "ptr", a=f"u16:{a},{b}"), sorted((a, b)), "I")

    def test_uniform_division(self) -> None:
        for a, b in PAIRS:
            want = [*divrem(a, b), *divrem(a & M64, b & M64), (a & M32) // (b & M32 | 1)]
            self.check(self.one("uniform_div", f"i64:{a}", f"i64:{b}"), want)

    def test_only_wide_operands_pay_for_wide_division(self) -> None:
        short, long = (
            self.one("sdiv64", "ptr", a=f"i64:{a},7").counts["total"] for a in (M32, M32 + 3)
        )
        self.assertEqual(long > short + 50, True)

    def test_constant_divisors(self) -> None:
        for x in NUMBERS:
            self.check(
                self.one("const_div", "ptr", f"i64:{x}", a=f"i64:{x}"),
                [
                    div(x, 7),
                    x - div(x, 1000) * 1000,
                    (x & M64) // 10,
                    div(x, 64),
                    div(extend(x, 32), -3),
                    (x & M32) % 7,
                    div(x, 7),
                    (x & M64) % 12345,
                    div(extend(x, 32), 24),
                ],
            )

    def test_narrow_types(self) -> None:
        for x, y, s, c in [(1234, 200, 7, 9), (-32000, 77, -13, -100)]:
            t = self.one(
                "narrow", "ptr", "ptr", f"i16:{s}", f"i8:{c}", buffers={1: f"i16:{x}", 2: f"u8:{y}"}
            )
            self.check(
                t,
                [
                    div(x, s),
                    y % (c & 255 | 1),
                    (x >> 8) * c,
                    x % 65536 // 10,
                    extend(x * y + s, 16),
                ],
            )
            self.assertEqual(stored(t, "h", 1, 20) + stored(t, "B", 1, 48), [x + 1, y ^ 5])

    def test_bit_operations(self) -> None:
        for name, (a, b) in itertools.product(("bits", "ubits", "uniform_bits"), PAIRS[::3]):
            x, y = (a & M64, b & M64) if name == "ubits" else (a, b)
            s, i, j = y & 63, extend(x, 32), extend(y, 32)
            args = [f"i64:{a}", f"i64:{b}"]
            self.check(
                self.one(name, *args)
                if "uniform" in name
                else self.one(name, "ptr", a=",".join(args)),
                [
                    x << s,
                    x >> s,
                    min(x, y),
                    x * y,
                    x - y,
                    64 - (x & M64 | 1).bit_length(),
                    (x & M64).bit_count(),
                    max(i, j),
                    x >> 5 & 0x7FF,
                    extend(x >> 11, 12),
                    x % 2 ** (s & 31),
                    (x > 5 and y <= 9) or i == 3,
                    abs(x),
                    x * 8 + y,
                    i * 4 + y,
                    i * j,
                ],
            )

    def test_magic_division(self) -> None:
        for x, d in itertools.product((0, 12345, 2**31 - 1), (3, 7, 1000, 65537)):
            s, big = (d - 1).bit_length(), x << 30
            m32, m64 = (2**n * (2**s - d) // d + 1 for n in (32, 64))
            for value, at in ((x, 0), (big, 1)):
                t = self.one(
                    "magic",
                    "ptr",
                    f"u32:{m32}",
                    f"u32:{s}",
                    f"u64:{m64}",
                    f"u32:{s}",
                    a=f"u64:{value}",
                )
                self.assertEqual(stored(t, "Q", 1, at), [value // d])

    def test_delinearisation(self) -> None:
        for i in (0, 77777, 2**32 + 12345):
            t = self.one(
                "gather3", "ptr", *(f"i64:{n}" for n in (2**33, 100, 37, 5, -600, 70000)), thread=i
            )
            source = i % 100 * 5 - i // 100 % 37 * 600 + i // 3700 * 70000
            self.assertEqual(
                [(a.kind, a.buffer, a.offset, a.value) for a in t.accesses],
                [
                    ("load", 1, 4 * source, t.accesses[0].value),
                    ("store", 0, 4 * i, t.accesses[0].value),
                ],
            )

    def test_grid_stride_loop_with_struct(self) -> None:
        for rank in (3, 4):
            t = self.one(
                "gather_nd",
                "ptr",
                "i32:900",
                f"i64:3,5,7,11,1000,100,10,1,i32:{rank}",
                thread=70,
                grid=3,
                block=64,
            )
            want = [
                i % 3 * 1000 + i // 3 % 5 * 100 + i // 15 % 7 * 10 + i // 105 * (rank - 3)
                for i in range(70, 900, 192)
            ]
            self.assertEqual([a.offset // 4 for a in t.accesses if a.kind == "load"], want)

    def test_coordinates(self) -> None:
        t = self.one(
            "coords",
            grid=(5, 6, 7),
            block=(8, 4, 3),
            thread=(4 + 5 * (3 + 6 * 2)) * 96 + 7 + 8 * (2 + 4),
        )
        self.check(t, [7, 2, 1, 4, 3, 2, 8, 4, 3, 5], "I")

    def test_shared_tile_and_float4(self) -> None:
        t = self.one(
            "tile", "ptr", "i32:64", "i32:0", grid=(4, 4), block=(16, 16), thread=5 * 256 + 35
        )
        self.assertEqual(
            stored(t, "f", 1, 18 * 64 + 19), [f32(3 * to_float(t.accesses[0].value or 0, 32))]
        )
        self.assertEqual(
            stored(self.one("vec4", "ptr", "f32:0.5", a="f32:1,2,3,4"), "f", 4), [2, 3.5, 1.5, -1]
        )

    def test_stack_and_call(self) -> None:
        self.check(self.one("stack", "i64:1003", thread=47), [(7 + 3) * 1003])

    def test_shuffles_and_atomics(self) -> None:
        t = self.one("warp", "ptr:zero", "ptr", buffers={0: "i32:0,0,0,0,9", 2: "i32:3"})
        self.assertEqual(
            stored(t, "i", 3) + stored(t, "i", 1, 4) + stored(t, "Q", 1, 0, 1), [96, 1, 9, 14, 7]
        )

    def test_atomic_of_one_lane(self) -> None:
        t = self.one("leader", "i32:5", buffers={0: "i32:10"})
        if self.suffix == ".ptx":  # AMDGPU counts its lanes in exec, which the tracer keeps full
            self.assertEqual(stored(t, "i", 1), [15])
        self.assertEqual([a.kind for a in t.accesses], ["atomic"])

    def test_floats(self) -> None:
        for x, y, n in [
            (1.7, -3.3, 5),
            (123456.789, 98765.4321, -(2**53) - 2**30),
            (0.0, 2.5, 2**40 + 1),
        ]:
            f, g = f32(x), f32(y)
            self.assertEqual(
                stored(self.one("floats", "ptr", f"i64:{n}", a=f"f64:{x},{y}"), "d", 9),
                [
                    x / y,
                    f32(f / g),
                    f32(math.sqrt(f)),
                    math.floor(g),
                    int(x * y),
                    int(g),
                    n,
                    f32(n),
                    f if f < g else 2,
                ],
            )

    def test_pow(self) -> None:
        if "-nogpulib" in self.command:
            raise unittest.SkipTest("set HIP_DEVICE_LIB_PATH to the ROCm device libraries")
        for (bits, code, tolerance), x, y in itertools.product(
            [(32, "f", 3e-7), (64, "d", 5e-16)],
            (0.0, 0.375, 1.0, 1.625, -2.5, 1000.25),
            (0, 2, 3, -4, 0.5, 7.25),
        ):
            [got] = stored(self.one(f"pow{bits}", "ptr", a=f"f{bits}:{x},{y}"), code, 1)
            want = math.inf if x == 0 > y else math.nan if x < 0 and y % 1 else x**y
            self.assertEqual(
                math.isclose(got, want, rel_tol=tolerance) or (got != got and want != want),
                True,
                (x, y),
            )

    def test_unknown_opcode_is_never_guessed(self) -> None:
        def without(name: str, pattern: str) -> Kernel:
            k = self.kernels[name]
            code = [
                replace(i, text=i.text.replace(i.opcode, i.opcode + "X"), opcode=i.opcode + "X")
                if re.match(pattern, i.opcode)
                else i
                for i in k.code
            ]
            return replace(k, code=code)

        [t] = trace(without("vec4", "FMUL|v_(pk_)?mul_f32"), 1, 1, ["ptr", "ptr", "f32:2"]).traces
        self.assertEqual((t.written[0, 0], t.digest, len(t.unknown)), (None, None, 1))
        with self.assertRaisesRegex(TraceError, r"depends on (MUFU.RCP|v_rcp\w+)X"):
            trace(without("gather3", "MUFU|v_rcp"), 1, 1, ["ptr", "ptr", *["i64:5"] * 6])
        with self.assertRaisesRegex(TraceError, "not modelled and .*memory"):
            trace(without("coords", "STG|global_store"), 1, 1, ["ptr"])

    def test_nested_structs_are_padded(self) -> None:
        launch = Launch(1, 1, ["{{i16:1,i8:2},3},{i32:4}"], {}, "zero")
        self.assertEqual(launch.args[0].hex(" ", 2), "0100 0200 0300 0000 0400 0000")

    def test_bad_launches(self) -> None:
        for message, args, options in [
            ("step limit", ["ptr"], {"limit": 5}),
            ("takes arguments", [], {}),
            ("cannot read", ["i8:300"], {}),
            ("cannot read", ["i8:1}"], {}),
            ("not closed", ["{i8:1"], {}),
            ("in no buffer", ["i64:0"], {}),
            ("outside the launch", ["ptr"], {"thread": 2**40}),
        ]:
            with self.assertRaisesRegex(TraceError, message):
                self.one("sdiv64", *args, **options)


class ClangSass(Cases, unittest.TestCase):
    command: ClassVar = [
        CLANG,
        "-x",
        "cuda",
        "--cuda-device-only",
        "--cuda-gpu-arch=sm_90",
        "-O3",
        "-S",
    ]


class NvccSass(Cases, unittest.TestCase):
    command: ClassVar = [os.environ.get("NVCC", "nvcc"), "-arch=sm_90", "-ptx"]


class Amdgcn(Cases, unittest.TestCase):
    command, suffix = HIP + ["-nogpulib"] * ("HIP_DEVICE_LIB_PATH" not in os.environ), ".s"


class AmdgcnLongBranchesAndPreload(Amdgcn):
    command: ClassVar = [
        *Amdgcn.command,
        "-mllvm",
        "-amdgpu-s-branch-bits=5",
        "-mllvm",
        "-amdgpu-kernarg-preload-count=8",
    ]


class Rounding(unittest.TestCase):
    def test_modes(self) -> None:
        for x, want in [
            (2**24 + 1, (0, 0, 1, 0)),
            (2**24 + 3, (2, 1, 2, 1)),
            (-(2**24) - 1, (0, 0, 0, 1)),
        ]:
            got = tuple(to_bits(x, 32, mode) & 255 for mode in ("RN", "RZ", "RP", "RM"))
            self.assertEqual(got, want)
        for x in (1e-45, 1e-39, 0.1, -3.4e38):
            self.assertEqual(to_float(to_bits(x, 32), 32), f32(x))
        self.assertEqual(
            [to_bits(1e39, 32, mode) for mode in ("RN", "RZ")], [0x7F800000, 0x7F7FFFFF]
        )


if __name__ == "__main__":
    unittest.main()
