"""Checks that the launches of plain-launches.cu, on stdin, are those that a plan file gives."""

import json
import re
import subprocess
import sys

HASH = r"_[0-9a-f]{16} "

launches = re.findall(
    r"^plan (.*)\n\w+ (.*) shared=.*\nargs (.*)\n", sys.stdin.read(), re.MULTILINE
)
variants = 0
for request, launch, args in launches:
    command = ["gpuidx-plan", sys.argv[1], "--json", *request.split()]
    chosen = json.loads(subprocess.check_output(command))
    grid, block = (",".join(map(str, chosen[key])) for key in ("grid", "block"))
    expected = f"{chosen['kernel']} grid={grid} block={block}"
    assert re.sub(HASH, " ", launch) == re.sub(HASH, " ", expected), (launch, chosen)
    assert args.split() == chosen["args"], (args, chosen)
    variants += chosen["variant"] >= 0
print(f"{len(launches)} launches agree, {variants} of them variants")
