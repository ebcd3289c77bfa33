"""Reads SASS, and fails if a variant can reach a global access without a wait before it.

A load that is marked CONSTANT fails too: nothing keeps it behind a wait.
"""

import re
import sys

for name, code in re.findall(
    r"^\.text\.(\w+__gpuidx_\w+):(.*?)^\s*\.section", sys.stdin.read() + "\n.section", re.M | re.S
):
    lines = code.splitlines()
    labels = {line.strip(" :"): n for n, line in enumerate(lines) if line.startswith(".L")}
    seen, pending = set(), [0]
    while pending:
        n = pending.pop()
        if n in seen or n >= len(lines) or re.search(r"\*/\s+(ACQBULK|EXIT|RET)", lines[n]):
            continue
        seen.add(n)
        assert not re.search(r"\b(LDG|STG)\b", lines[n]), f"{name}: {lines[n]}"
        pending += [labels[label] for label in re.findall(r"BRA.*`\((\S+)\)", lines[n])]
        if not re.search(r"\*/\s+BRA `", lines[n]):
            pending.append(n + 1)
    assert "LDG" in code, name
    assert "CONSTANT" not in code, name
    print(f"{name}: behind the wait")
