"""Run each form of PTX instruction on edge values, three ways.

ptxas's code for the text, in the tracer, is the reference. The lifted IR must give its bits in the
tracer too, and on the CPU device, where any NaN stands for another.

usage: instructions.py FOLDER ROWS
"""

import itertools
import json
import math
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import isatrace
from isatrace import arith, machine

# A form has alternatives in angle brackets, and T is its last word. Its operands are types: the
# result's, and then the inputs'. W is twice T, n is a count of bits, and m one below 256.
FORMS = """
<add|sub|mul.lo|mul.hi|min|max|div|rem>.<s|u><16|32|64> T T T
<mad.lo|mad.hi>.<s|u><16|32|64> T T T T
mul.wide.<s|u><16|32> W T T
mad.wide.<s|u><16|32> W T T W
<div|rem>.<s|u><16|32|64> T T <1|-1|7|-8>
<neg|abs>.s<16|32|64> T T
<and|or|xor>.<pred|b16|b32|b64> T T T
not.<pred|b16|b32|b64> T T
<shl.b|shr.b|shr.u|shr.s><16|32|64> T T <n|15|32|64>
<popc|clz>.b<32|64> u32 T
brev.b<32|64> T T
bfe.<s|u><32|64> T T <m m|0 32|5 7|31 1|28 8|3 0>
bfi.b<32|64> T T T <m m|0 32|5 7|28 8>
<bmsk.clamp|bmsk.wrap>.b32 T n n
shf.<l|r>.<clamp|wrap>.b32 T T T n
prmt.b32 T T T T
lop3.b32 T T T T <0x96|0xe8|0x1b>
selp.<b16|u32|s64|f32|f64> T T T pred
mov.b32 T {b16,b16}
mov.b64 T <{b32,b32}|{b16,b16,b16,b16}>
mov.b32 {b16,b16} T
mov.b64 <{b32,b32}|{b16,b16,b16,b16}> T
mov.<f32|f64> T <0.1|-2.5>
setp.<eq|ne|lt|le|gt|ge>.<s16|u16|s32|u32|s64|u64> pred T T
setp.<lo|ls|hi|hs>.u32 pred T T
setp.lt.<and|or|xor>.<s32|f32|ftz.f32> pred/pred T T <pred|!pred>
setp.<eq|ne|lt|le|gt|ge><|u>.<f32|ftz.f32|f64|f16> pred T T
setp.<num|nan>.<f32|f64> pred T T
cvt<|.sat>.<u16|s32>.<s64|u64> D T
cvt.<u8|s16|u32|s64|u64>.<s8|u8|s16|u16|s32|u32> D T
cvt.<rn|rz>.<f32|f64|f16>.<s8|u16|s16|s32|u32|s64|u64> D T
cvt.<rzi|rmi>.<s16|s32|u32|s64|u64>.<f16|f32|f64> D T
cvt.<rni|rpi>.ftz.<s32|u32|s64>.f32 D T
cvt.<rni|rzi|rmi|rpi><.f32.f32|.ftz.f32.f32|.f64.f64> D T
cvt<.sat|.ftz|.ftz.sat>.f32.f32 D T
cvt<.f64|.ftz.f64|.rn.f16|.rz.f16|.rn.bf16>.f32 D T
cvt.<rn|rz|rn.ftz>.f32.f64 D T
cvt.f32.<f16|bf16> D T
cvt.<rn|rz><.relu|.satfinite>.<f16|bf16>.f32 D T
cvt.rn<|.relu>.<f16x2|bf16x2>.f32 D T T
<add|sub|mul><|.rn|.rz>.<f32|ftz.f32|sat.f32|f64> T T T
<fma|mad>.<rn|rm>.<f32|ftz.f32|ftz.sat.f32|f64> T T T T
<min|max>.<f32|ftz.f32|NaN.f32|ftz.NaN.f32> T T T
copysign.<f32|f64> T T T
<neg|abs>.<f32|ftz.f32|f64|f16|f16x2|bf16> T T
<add|sub|mul>.<f16|f16x2|bf16|bf16x2> T T T
<add|mul>.<ftz|sat>.<f16|f16x2> T T T
<min|max>.<f16|ftz.f16|f16x2|bf16|bf16x2> T T T
fma.rn.<f16|ftz.f16|f16x2|bf16x2> T T T T
<rcp|sqrt|rsqrt|ex2|lg2>.approx.ftz.f32 T T
div.rn.<f32|f64> T T T
<rcp|sqrt>.rn.<f32|f64> T T
<add.cc.T _0,T,T; addc|sub.cc.T _0,T,T; subc>.<u32|s32|u64> T T T
<add.cc.T _0,T,T; addc.cc.T _0,T,T; addc|sub.cc.T _0,T,T; subc.cc.T _0,T,T; subc>.<u32|u64> T 0 0
mad.<lo|hi>.cc.T _0,T,T,T; madc.<lo|hi>.<u32|s32|u64> T T T T
"""
SLOTS = 16
INTEGERS = [0, 1, -1, 2, 7, -8, 0x80, 2**15, 2**16 - 1, 2**24 + 1, 2**31 - 1, 2**31, -(2**31)]
INTEGERS += [2**32 - 1, 2**32, 2**53 + 1, 2**63 - 1, -(2**63), 0x9E3779B97F4A7C15]
REALS = [0.0, -0.0, 1.0, -1.5, 2.5, 0.1, 3e-6, 1e-39, -1e-39, 1e-310, 2e-38, 65520.0, 2.0**31]
REALS += [-(2.0**31), 2.0**64, 3e38, math.inf, -math.inf, math.nan]
COUNTS = [0, 1, 5, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 259, 2**16, 2**31, 2**32 - 1, 8]
FORMATS: dict[str, arith.Format] = {"f16": 16, "bf16": arith.BF16, "f32": 32, "f64": 64}
COLUMNS = ["int", "n", "m", *FORMATS]
TYPE = re.compile(r"\b(pred|n|m|(?:[busf]|bf)(?:8|16|32|64)(?:x2)?)\b")


def forms() -> Iterator[str]:
    for line in FORMS.strip().splitlines():
        parts = [part.split("|") for part in re.split("[<>]", line)]
        for choice in itertools.product(*parts):
            before, _, last = "".join(choice).rpartition("; ")
            opcode, *operands = last.split()
            *_, to, own = opcode.split(".")
            text = f"{before}; " * bool(before) + f"{opcode} {', '.join(operands)}"
            wide = own[0] + {"16": "32"}.get(own[1:], "64")
            yield text.replace("T", own).replace("W", wide).replace("D", to).replace("/", "|")


def width(kind: str) -> int:
    return 32 if kind in ("n", "m", "pred") or "x2" in kind else max(int(kind.lstrip("busf")), 16)


def results(form: str) -> list[str]:
    return TYPE.findall(form.rpartition("; ")[2].split()[1])


def block(form: str, slot: int) -> str:
    """The form in a scope, between loads of its inputs and stores of its results."""
    stores: list[str] = []
    loads, steps, inputs = [], [], itertools.count()

    def register(kind: str, name: str) -> str:
        own = kind if kind in ("pred", "f32", "f64") else f"b{width(kind)}"
        loads.append(f".reg .{own} {name};")
        return name

    def read(match: re.Match[str]) -> str:
        kind, number = match[0], next(inputs)
        name, column = register(kind, f"%in{number}"), kind.removesuffix("x2")
        at = (number % 4 * len(COLUMNS) + (COLUMNS.index(column) if column in COLUMNS else 0)) * 8
        if kind == "pred":
            loads.append(f"ld.global.s32 %word, [%from+{at}]; setp.gt.s32 {name}, %word, 0;")
        else:
            loads.append(f"ld.global.b{width(kind)} {name}, [%from+{at}];")
        return name

    def write(match: re.Match[str]) -> str:
        kind, number = match[0], len(stores)
        name, at = register(kind, f"%out{number}"), slot * 8 + number * 8 // len(results(form))
        if kind == "pred":
            stores.append(f"selp.b32 %word, 1, 0, {name}; st.global.b32 [%to+{at}], %word;")
        else:
            stores.append(f"st.global.b{width(kind)} [%to+{at}], {name};")
        return name

    for step in form.split("; "):
        opcode, result, rest = re.split(r",? |(?<=_0),", step, maxsplit=2)
        steps.append(f"{opcode} {TYPE.sub(write, result)}, {TYPE.sub(read, rest)};")
    return "\n".join(["{", *loads, *steps, *stores, "}\n"]).replace("_0", "%out0")


def kernel(name: str, group: list[str]) -> str:
    return (
        f".visible .entry {name}(.param .u64 to, .param .u64 from) {{\n"
        ".reg .b64 %to, %from; .reg .b32 %word;\n"
        "ld.param.u64 %to, [to]; ld.param.u64 %from, [from]; mov.u32 %word, %ctaid.x;\n"
        f"mad.wide.u32 %to, %word, {SLOTS * 8}, %to;\n"
        f"mad.wide.u32 %from, %word, {len(COLUMNS) * 32}, %from;\n"
        + "".join(block(form, slot) for slot, form in enumerate(group))
        + "ret;\n}\n"
    )


def table(count: int) -> list[list[int]]:
    """Each edge is once first and once second, and then come the other pairs."""
    rng, size = random.Random(1), len(INTEGERS)
    rows: list[list[int]] = []
    for row in range(count):
        first, step = row % size, row // size
        picks = [first, (first * 7 + step + 2) % size, rng.randrange(size), rng.randrange(size)]
        rows.append([])
        for pick in picks:
            rows[-1] += [INTEGERS[pick] & arith.M64, COUNTS[pick], COUNTS[pick] & 255]
            for form in FORMATS.values():
                other = (
                    arith.to_bits(REALS[pick - 3], form) << 16 if form in (16, arith.BF16) else 0
                )
                rows[-1].append(arith.to_bits(REALS[pick], form) | other)
    return rows


def trace(code: isatrace.Kernel, data: bytes, count: int, row: int) -> list[int | None]:
    """None where the tracer does not model an instruction on these values."""
    launch = machine.Launch(count, 1, ["ptr", "ptr"], {1: data}, "zero")
    try:
        written = code.machine(code, launch, row).run(isatrace.STEP_LIMIT).written
    except isatrace.TraceError:
        return [None] * SLOTS
    slots = [
        [written.get((0, (row * SLOTS + s) * 8 + b), 0) for b in range(8)] for s in range(SLOTS)
    ]
    return [None if None in s else sum((b or 0) << 8 * n for n, b in enumerate(s)) for s in slots]


def without_nans(bits: int, form: str) -> list[int | None]:
    kind = results(form)[0].removesuffix("x2")
    if kind not in FORMATS:
        return [bits]
    lanes = [bits >> at & arith.mask(width(kind)) for at in range(0, 64, width(kind))]
    return [None if math.isnan(arith.to_float(lane, FORMATS[kind])) else lane for lane in lanes]


def main() -> int:
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    groups: dict[str, list[str]] = {}
    for form in forms():
        # The tracer stops at some float divisions, which would hide their neighbours.
        last = list(groups.values())[-1:]
        alone = any(
            re.match(r"(div|rcp|sqrt)\.rn", each) for each in [form, *itertools.chain(*last)]
        )
        if not last or alone or len(last[0]) == SLOTS:
            groups[f"k{len(groups)}"] = []
        groups[f"k{len(groups) - 1}"].append(form)
    rows = table(count)
    data = b"".join(word.to_bytes(8, "little") for row in rows for word in row)
    args = [f"buf:u64:{count * SLOTS}:zero", f"buf:u8:{len(data)}:file=table"]
    launches = [{"kernel": name, "grid": count, "block": 1, "args": args} for name in groups]
    (folder / "table").write_bytes(data)
    (folder / "k.json").write_text(json.dumps({"version": 1, "launches": launches}))
    header = ".version 8.1\n.target sm_90\n.address_size 64\n"
    (folder / "k.ptx").write_text(header + "".join(kernel(*each) for each in groups.items()))
    for command in (
        "gpuidx-opt --stock k.ptx -o k.ll",
        "gpuidx-opt --stock k.ll -o lifted.ptx",
        "gpuidx-run k.ptx --launch=k.json --device=cpu --mode=original --json --print=buf0",
    ):
        done = subprocess.run(command.split(), cwd=folder, check=True, stdout=subprocess.PIPE)
    original, lifted = (isatrace.load(folder / name) for name in ("k.ptx", "lifted.ptx"))

    counts: Counter[str] = Counter()
    for (name, group), report in zip(
        groups.items(), json.loads(done.stdout)["launches"], strict=True
    ):
        cpu = [int(word) for word in report["original"]["buffers"]["buf0"]]
        compared = set()
        for row in range(count):
            wanted, ours = (trace(code[name], data, count, row) for code in (original, lifted))
            for slot, (form, bits) in enumerate(zip(group, wanted, strict=False)):
                counts["not traced" if bits is None else "results"] += 1
                if bits is None:
                    continue
                compared.add(form)
                host = cpu[row * SLOTS + slot]
                for where, got, same in (
                    ("lifted", ours[slot], ours[slot] == bits),
                    ("on the CPU", host, without_nans(host, form) == without_nans(bits, form)),
                ):
                    if not same:
                        counts["WRONG"] += 1
                        print(f"WRONG {where}: {form}, row {row}: {got or 0:#x} for {bits:#x}")
        counts["forms"] += len(compared)
        for form in sorted(set(group) - compared):
            print(f"never traced: {form}")
    for what, number in sorted(counts.items()):
        print(f"{number:8}  {what}")
    return counts["WRONG"] > 0


if __name__ == "__main__":
    sys.exit(main())
