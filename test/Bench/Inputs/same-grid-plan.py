#!/usr/bin/env python3
"""Stands in for gpuidx-plan. It launches $VARIANT on the given grid, and reports a grain of 4."""

import json
import os
import sys

flags = [flag.partition("=")[::2] for flag in sys.argv[2:]]
sizes = {key: [int(n) for n in dict(flags)[f"--{key}"].split(",")] for key in ("grid", "block")}
args = [value.removeprefix("bytes:") for name, value in flags if name == "--arg"]
print(json.dumps({"kernel": os.environ["VARIANT"], "grain": 4, "args": args} | sizes))
