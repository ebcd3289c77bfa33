"""Scripts of the real Python front ends, run on the stand-in driver as they are and with gpuidx."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import BENCH, ROOT, BenchError
from .results import Row
from .toolchain import Toolchain

SCRIPTS = BENCH / "scripts"
INSTALLED = ROOT / ".deps/frontends"
VARIANT = "__gpuidx_"
Launches = list[dict[str, Any]]


@dataclass
class Outcome:
    rows: list[Row] = field(default_factory=list)
    summary: str = ""
    problems: list[str] = field(default_factory=list)


def original(launch: dict[str, Any]) -> str:
    return str(launch["kernel"].split(VARIANT)[0])


@dataclass
class Script:
    tools: Toolchain
    path: Path
    arguments: list[str]
    verbose: bool

    def settings(self) -> dict[str, str]:
        """Those of its comments. docs/benchmark.md has them."""
        found = re.findall(r"^# (kernel|ulp): (.+)", self.path.read_text(), re.M)
        return {"kernel": "", "ulp": "0"} | dict(found)

    def launches(self, kept: Path, gpuidx: str | None, problems: list[str]) -> Launches:
        """Each run has a folder, and so caches, of its own."""
        folder, build, settings = kept / (gpuidx or "stock"), self.tools.build, self.settings()
        folder.mkdir()
        command: list[str | Path] = [self.tools.tool("gpuidx-exec")] if gpuidx == "exec" else []
        command += [ROOT / "test/Frontends/Inputs/front-end.sh", INSTALLED]
        command += [build / "stand-ins/cuda", "--execute", "-m", "benchmark.recorder", kept]
        command += [f"--{key}={settings[key]}" for key in ("kernel", "ulp")]
        command += [f"--gpuidx={gpuidx}"] if gpuidx else []
        variables = {
            "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
            "PYTHONPATH": f"{BENCH}:{ROOT / 'python'}",
            "GPUIDX_CACHE": str(folder / "gpuidx-cache"),
        }
        done = subprocess.run(
            [*command, self.path.resolve(), *self.arguments],
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if self.verbose or done.returncode:
            print(done.stdout, end="", file=sys.stderr)
        title = f"{self.path.stem}, {'gpuidx' if gpuidx else 'stock'}"
        listing = folder / "launches.json"
        launches: Launches = json.loads(listing.read_text()) if listing.exists() else []
        problems += [
            f"{title}: launch {number}, of {launch['kernel']}: {launch['problem']}"
            for number, launch in enumerate(launches, 1)
            if "problem" in launch
        ]
        if done.returncode:
            problems.append(f"{title}: the script failed with status {done.returncode}")
        return launches

    def rows(self, stock: Launches, ours: Launches) -> list[Row]:
        """One for the last launch of each kernel, since an autotuner's trials come before."""
        both = zip(stock, ours, strict=True)
        pairs = {original(a): (a, b) for a, b in both if "threads" in a and "threads" in b}
        return [
            {
                "case": self.path.stem + f" {name[:48]}" * (len(pairs) > 1),
                "group": "front ends",
                "arch": "sm_90",
                "columns": {
                    column: {
                        "instructions": round(of["instructions"] * of["threads"] / a["threads"], 1),
                        "registers": of["registers"],
                        "spills": False,
                        "kernel": of["kernel"],
                    }
                    for column, of in (("stock", a), ("gpuidx", b))
                },
            }
            for name, (a, b) in pairs.items()
        ]

    def measure(self, gpuidx: str) -> Outcome:
        if not (INSTALLED / "venv").is_dir():
            raise BenchError("the front ends are needed; run utils/setup.sh frontends")
        name, result = self.path.stem, Outcome()
        with tempfile.TemporaryDirectory(dir=self.tools.scratch) as kept:
            stock, ours = (self.launches(Path(kept), g, result.problems) for g in (None, gpuidx))
        if list(map(original, stock)) != list(map(original, ours)):
            result.problems.append(f"{name}: the two runs launched different kernels")
            return result
        result.rows = self.rows(stock, ours)
        if not result.problems and not any(launch["changes"] for launch in stock):
            result.problems.append(f"{name}: no launch changed any memory")
        if not result.problems:
            variants = sum(VARIANT in launch["kernel"] for launch in ours)
            result.summary = f"{name}: same in {len(stock)} launches, {variants} of them variants"
        return result
