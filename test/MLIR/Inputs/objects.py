"""usage: objects.py SUFFIX <MLIR

Writes the object of each gpu.binary to a file of its name.
"""

import re
import sys
from pathlib import Path


def objects(text):
    """The last object of each binary, by name."""
    found = {}
    for name, code in re.findall(r'gpu\.binary @(\w+) .*"([^"]*)">\]', text):
        found[name] = re.sub(
            rb"\\(\\|..)",
            lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]),
            code.encode(),
        )
    return found


if __name__ == "__main__":
    for name, code in objects(sys.stdin.read()).items():
        Path(name + sys.argv[1]).write_bytes(code)
