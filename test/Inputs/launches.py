"""Runs the launches that a test lists, and checks which variant each one got.

    launches.py TEST MODULE [--prefix=LAUNCH] [FLAGS OF gpuidx-run]

A line of TEST reads

    LAUNCH: KERNEL GRID BLOCK ARGUMENT... [shared=N] [blocks=A,B] [n=1,5..9] => VARIANT

and stands for one launch for each value of n, which the other words may use as $n. VARIANT is a
pattern for the variant's suffix, or `none` for the kernel under its own name. A launch that is
meant to write nothing has the word `idle`.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def values(text: str) -> Iterator[int]:
    for part in text.split(","):
        first, _, last = part.partition("..")
        yield from range(int(first), int(last or first) + 1)


def expand(line: str) -> Iterator[str]:
    found = re.search(r" n=(\S+)", line)
    if not found:
        yield line
        return
    for n in values(found[1]):
        yield line.replace(found[0], "").replace("$n", str(n))


def describe(line: str) -> dict[str, Any]:
    kernel, grid, block, *words = line.split(" => ")[0].split()
    launch: dict[str, Any] = {
        "kernel": kernel,
        "grid": list(values(grid)),
        "block": list(values(block)),
        "args": [word for word in words if ":" in word or word == "null"],
    }
    for key, _, value in (word.partition("=") for word in words):
        if key == "shared":
            launch[key] = int(value)
        elif key == "blocks":
            launch[key] = value.split(",")
    return launch


def complaint(line: str, report: str) -> str | None:
    ran = re.search(r"^ +ran (\S+?)(?:__gpuidx_(\S+)_[0-9a-f]{16})?:", report, re.MULTILINE)
    if not ran or "planned: same in" not in report:
        return "the results are not the same"
    if "undefined" in report or ("changed none" in report) != (" idle " in line):
        return "the launch is undefined, or idle against what the test says"
    if not re.fullmatch(line.split(" => ")[1], ran[2] or "none"):
        return "another variant ran"
    return None


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("test", type=Path)
    parser.add_argument("module")
    parser.add_argument("--prefix", default="LAUNCH")
    options, flags = parser.parse_known_args()
    listed = re.findall(rf"(?<![\w-]){options.prefix}: (.*\S)", options.test.read_text())
    lines = [one for line in listed for one in expand(line)]

    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"version": 1, "launches": [describe(line) for line in lines]}, file)
        file.flush()
        command = ["gpuidx-run", "--device=cpu", "--no-device-libs", "--mode=planned"]
        command += [options.module, f"--launch={file.name}", *flags]
        run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)

    reports = re.split(r"\n+(?=\S)", run.stdout.strip())
    failed = run.returncode != 0 or len(reports) != len(lines)
    for line, report in zip(lines, reports, strict=False):
        if why := complaint(line, report):
            print(f"{line}\n{why}:\n{report}", file=sys.stderr)
            failed = True
    print(f"{len(reports)} of {len(lines)} launches ran")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
