"""Counts a loop of Taichi's over two arrays in its own PTX and in ours, and compares the counts.

usage: count_dump.py OWN OURS BLOCK ROUNDS THIRD-ARGUMENT LARGEST-SHARE
"""

import struct
import sys
from pathlib import Path

import isatrace
from isatrace.machine import Launch, base

own, ours, block, rounds, third, share = sys.argv[1:]
elements = int(block) * int(rounds)
memory = {
    0: struct.pack("iQiQ", elements, base(3), 8 * elements, base(4))
    + (struct.pack("f", float(third)) if "." in third else struct.pack("i", int(third))),
    1: bytes(32872) + struct.pack("Q", base(2)),
    2: struct.pack("i", elements),
}


def count(path):
    Path("counted.ptx").write_bytes(Path(path).read_bytes().rstrip(b"\0"))
    (loop,) = (k for name, k in isatrace.load("counted.ptx").items() if "range_for" in name)
    launch = Launch(1, int(block), ["ptr"] * 5, memory, "f32")
    launch.args = [struct.pack("4Q", base(0), base(1), 0, 0)]
    return loop.machine(loop, launch, 0).run(isatrace.STEP_LIMIT).counts["total"]


before, after = count(own), count(ours)
print(f"{before} instructions in Taichi's own code, and {after} in ours")
sys.exit(after > float(share) * before)
