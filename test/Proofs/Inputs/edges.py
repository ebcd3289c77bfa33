#!/usr/bin/env python3
"""Writes kernels that divide, and launches of them on edge values, for gpuidx-run.

The divisors are 1, the extremes and the neighbours of each power of two. The dividends are those
too, and the neighbours of the first and the last multiples of the divisor.
"""

import argparse
import json
import random
from pathlib import Path

TRIPLES = {
    "nvptx": "nvptx64-nvidia-cuda",
    "amdgpu": "amdgcn-amd-amdhsa",
    "air": "air64_v26-apple-macosx14.0.0",
    "spirv": "spirv64",
}
CONVENTIONS = {"nvptx": "ptx_kernel", "amdgpu": "amdgpu_kernel", "air": "", "spirv": "spir_kernel"}
THREAD_IDS = {"nvptx": "llvm.nvvm.read.ptx.sreg.tid.x", "amdgpu": "llvm.amdgcn.workitem.id.x"}
AIR_ARGUMENTS = """
!0 = !{!1, !2, !3, !4}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write"}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read"}
!4 = !{i32 3, !"air.thread_position_in_threadgroup"}
"""
CONSTANTS = [3, 5, 6, 7, 14, 641, 1000, 16383, 2**24 - 1, 2**31 - 1, 2**31 + 1, 2**32 - 1]
WIDE_CONSTANTS = [2**32 + 1, 10**18 + 9, 2**63 - 1, -3, -7, -1000, -(2**63) + 1]


def near_powers(bits: int) -> set[int]:
    return {2**k + step for k in range(bits + 1) for step in (-1, 0, 1)}


def dividends(divisor: int, bits: int) -> list[int]:
    divisor = abs(divisor)
    ends = [2**k // divisor * divisor for k in {23, 24, 31, 32, bits - 1, bits}]
    multiples = [divisor, 2 * divisor, *ends, *(end - divisor for end in ends)]
    edges = near_powers(bits) | {m + step for m in multiples for step in (-1, 0, 1)}
    if bits == 64:
        edges |= {2**64 - x for x in edges}
    return sorted(x for x in edges if 0 <= x < 2**bits)


class Suite:
    def __init__(self, target: str) -> None:
        self.target = target
        self.kernels: dict[str, str] = {}
        self.launches: list[dict[str, object]] = []

    def kernel(self, name: str, sign: str, ty: str, bits: int, divisor: str) -> None:
        """Stores the quotient and remainder of the low `bits` of each input."""
        if self.target == "air":
            size = {"i32": 4, "i64": 8}[ty]
            parameters = f"ptr addrspace(2) dereferenceable({size}) %given, i32 %id"
            prologue = f"%d = load {ty}, ptr addrspace(2) %given"
        elif self.target == "spirv":
            parameters = f"{ty} %d"
            prologue = (
                "%own = call spir_func i64 @_Z12get_local_idj(i32 0) %id = trunc i64 %own to i32"
            )
        else:
            parameters, prologue = f"{ty} %d", f"%id = call i32 @{THREAD_IDS[self.target]}()"
        self.kernels[name] = f"""
define {CONVENTIONS[self.target]} void @{name}(ptr addrspace(1) %out, ptr addrspace(1) %in,
                                               {parameters}) {{
  {prologue}
  %from = getelementptr {ty}, ptr addrspace(1) %in, i32 %id
  %loaded = load {ty}, ptr addrspace(1) %from
  %x = and {ty} %loaded, {2**bits - 1}
  %q = {sign}div {ty} %x, {divisor}
  %r = {sign}rem {ty} %x, {divisor}
  %first = getelementptr [2 x {ty}], ptr addrspace(1) %out, i32 %id, i32 0
  %second = getelementptr [2 x {ty}], ptr addrspace(1) %out, i32 %id, i32 1
  store {ty} %q, ptr addrspace(1) %first
  store {ty} %r, ptr addrspace(1) %second
  ret void
}}"""

    def launch(self, name: str, ty: str, bits: int, divisor: int) -> None:
        xs, element = dividends(divisor, bits), ty.replace("i", "u")
        arguments = [
            f"buf:{element}:{2 * len(xs)}",
            f"buf:{element}:{len(xs)}:fill={'/'.join(map(str, xs))}",
            f"{element}:{abs(divisor)}",
        ]
        self.launches.append({"kernel": name, "grid": [1], "block": [len(xs)], "args": arguments})

    def module(self) -> str:
        parts = [f'target triple = "{TRIPLES[self.target]}"', *self.kernels.values()]
        if self.target == "spirv":
            return "\n".join([*parts, "declare spir_func i64 @_Z12get_local_idj(i32)\n"])
        if self.target != "air":
            return "\n".join([*parts, f"declare i32 @{THREAD_IDS[self.target]}()\n"])
        entries = {f"!{n}": name for n, name in enumerate(self.kernels, 5)}
        parts += [f"{node} = !{{ptr @{name}, !{{}}, !0}}" for node, name in entries.items()]
        return "\n".join([*parts, f"!air.kernel = !{{{', '.join(entries)}}}", AIR_ARGUMENTS])


def launch_divisors(suite: Suite) -> None:
    generator = random.Random(1)
    # Past 2^24 the conversion to float rounds, and is worst halfway between two floats.
    rounded = {2**k + step * 2 ** (k - 24) for k in range(24, 32) for step in (-1, 1, 3)}
    # Here 2^32 / d is just below an integer, which an estimate that is too high would reach.
    rounded |= {2**32 // k + 1 for k in range(2, 256)}
    others = {generator.getrandbits(k) for k in range(3, 33)}
    divisors = sorted(d for d in near_powers(32) | rounded | others if 0 < d < 2**32)
    # Dividends of 19 bits take a shorter sequence.
    for sign, ty, bits in (("u", "i32", 31), ("u", "i32", 19), ("s", "i64", 31)):
        name = f"{sign}{bits}_in_{ty}"
        suite.kernel(name, sign, ty, bits, "%d")
        for divisor in divisors:
            suite.launch(name, ty, bits, divisor)


def constant_divisors(suite: Suite) -> None:
    for sign, bits in (("s", 31), ("u", 32), ("u", 64), ("s", 64)):
        for divisor in CONSTANTS + (WIDE_CONSTANTS if bits == 64 else []):
            name = f"{sign}{bits}_by_{divisor % 2**64}"
            suite.kernel(name, sign, "i64", bits, str(divisor))
            suite.launch(name, "i64", bits, divisor)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TRIPLES)
    parser.add_argument("divisors", choices=["launch", "constant"])
    parser.add_argument("stem", help="writes STEM.ll and STEM.json")
    options = parser.parse_args()
    suite = Suite(options.target)
    (launch_divisors if options.divisors == "launch" else constant_divisors)(suite)
    Path(f"{options.stem}.ll").write_text(suite.module())
    Path(f"{options.stem}.json").write_text(json.dumps({"version": 1, "launches": suite.launches}))


if __name__ == "__main__":
    main()
