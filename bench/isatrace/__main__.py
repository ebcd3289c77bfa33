"""Count the machine instructions that threads of a GPU kernel execute. See docs/tracer.md."""

import argparse
import json
import sys

from . import STEP_LIMIT, Report, TraceError, load, trace
from .machine import FILLS


def numbers(text: str) -> list[int]:
    return [int(part, 0) for part in text.split(",")]


def contents(text: str) -> tuple[int, str]:
    index, fields = text.split("=")
    return int(index), fields


def show(report: Report, listing: bool) -> None:
    print(", ".join(f"{name} {count}" for name, count in report.registers.items()))
    if any(report.spills.values()):
        print("spills:", ", ".join(f"{name} {count}" for name, count in report.spills.items()))
    for kind, stats in report.instructions.items():
        print(
            f"{kind:6} instructions: mean {stats['mean']:.1f}, "
            f"min {stats['min']}, max {stats['max']}"
        )
    for t in report.traces:
        print(
            f"thread {t.thread}: {t.counts['total']} instructions, "
            f"stores digest {t.digest or 'unknown'}"
        )
        if t.unknown:
            print("  not modelled:", ", ".join(sorted(t.unknown)))
        for a in t.accesses:
            value = "unknown" if a.value is None else f"0x{a.value:0{2 * a.width}x}"
            print(f"  {a.kind:6} buffer {a.buffer} offset {a.offset} width {a.width} value {value}")
        for instruction in t.path if listing else ():
            print("   ", instruction.text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="isatrace", description=__doc__)
    add = parser.add_argument
    add("file", help=".ptx or .cubin for sm_90, or .s for gfx942")
    add("kernel")
    add("--grid", type=numbers, required=True, metavar="X[,Y[,Z]]", help="in blocks")
    add("--block", type=numbers, required=True, metavar="X[,Y[,Z]]")
    add(
        "--arg",
        action="append",
        default=[],
        help="ptr[:FILL], i64:7, f32:2.0, bytes:HEX, or several with commas",
    )
    add(
        "--buffer",
        type=contents,
        action="append",
        default=[],
        metavar="N=FIELDS",
        help="first bytes of ptr N",
    )
    add("--fill", choices=FILLS, default="f32", help="what unwritten memory holds")
    add(
        "--threads",
        type=numbers,
        default=[],
        metavar="I,J,...",
        help="default: five spread over the grid",
    )
    add("--limit", type=int, default=STEP_LIMIT, help="most steps per thread")
    add("--listing", action="store_true", help="print every executed instruction")
    add("--json", action="store_true")
    o = parser.parse_args()
    try:
        kernels = load(o.file)
        if o.kernel not in kernels:
            raise TraceError(f"no kernel {o.kernel}; the file has: {', '.join(kernels)}")
        report = trace(
            kernels[o.kernel],
            o.grid,
            o.block,
            o.arg,
            threads=o.threads,
            buffers=dict(o.buffer),
            fill=o.fill,
            limit=o.limit,
        )
    except TraceError as error:
        sys.exit(f"isatrace: error: {error}")
    if o.json:
        print(json.dumps(report.json()))
    else:
        show(report, o.listing)


if __name__ == "__main__":
    main()
