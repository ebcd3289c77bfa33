#!/usr/bin/env python3
"""Has Z3 prove each rule of an SMT-LIB file, and refute its deliberately wrong twin.

A rule is `(define-fun NAME ((wrong Bool)) Bool FORMULA)`. It must hold for all values of the
file's constants when `wrong` is false, and fail for some when it is true, which also shows that
its premises can be met. Any other answer, such as a timeout, is a failure.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

RULE = re.compile(r"^\(define-fun (\S+) \(\(wrong Bool\)\) Bool", re.MULTILINE)


def ask(definitions: str, formula: str, seconds: int) -> str:
    """Z3's answer to whether the formula can be false."""
    query = f"{definitions}\n(assert (not {formula}))\n(check-sat)\n"
    command = ["z3", f"-T:{seconds}", "-in"]
    return subprocess.run(command, input=query, text=True, capture_output=True).stdout.strip()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seconds", type=int, default=120, help="the limit for each question")
    options = parser.parse_args()
    text = options.file.read_text()
    rules = RULE.findall(text)
    if not rules:
        sys.exit(f"{options.file} has no rule")
    failed = False
    for name in rules:
        rule, twin = (
            ask(text, f"({name} {wrong})", options.seconds) for wrong in ("false", "true")
        )
        if (rule, twin) == ("unsat", "sat"):
            print(f"{name}: proved, twin refuted", flush=True)
        else:
            print(f"{name}: FAILED, rule {rule}, twin {twin}", flush=True)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
