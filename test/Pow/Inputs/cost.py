#!/usr/bin/env python3
"""Compares the executed machine instructions of powers.cu without and with the plugin."""

import argparse
import sys
from pathlib import Path

import isatrace

EXPANDED = [
    "cube ptr",
    "through_helper ptr",
    "inverse_double ptr:f64",
    "launch ptr f32:3",
    "launch ptr f32:3.5",
    "launch ptr f32:-7.5",
    "launch_integer ptr i64:5",
]
# These run the library's code. Each may cost this many instructions more.
LEFT = {
    "launch ptr f32:2.2": 10,
    "launch_integer ptr i64:9": 10,
    "launch_double ptr:f64 f64:2.2": 10,
    "other_constant ptr": 0,
    "other_double ptr:f64": 0,
    "varying ptr": 0,
    "in_loop ptr i32:20": 0,
    "opted_out ptr": 0,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stock", type=Path)
    parser.add_argument("ours", type=Path)
    parser.add_argument("--slack", type=int, default=0, help="for the back end's register moves")
    options = parser.parse_args()
    modules = [isatrace.load(path) for path in (options.stock, options.ours)]
    failed = False
    for launch in [*EXPANDED, *LEFT]:
        name, *arguments = launch.split()
        reports = [
            isatrace.trace(module[min((k for k in module if name in k), key=len)], 1, 64, arguments)
            for module in modules
        ]
        before, after = (round(report.instructions["total"]["mean"]) for report in reports)
        stock, ours = ([trace.digest for trace in report.traces] for report in reports)
        if launch in LEFT:
            good = stock == ours and after <= before + LEFT[launch] + options.slack
        else:
            good = after < 0.85 * before
        print(f"{launch}: {before} -> {after}", "" if good else "FAILED")
        failed |= not good
    return failed


if __name__ == "__main__":
    sys.exit(main())
