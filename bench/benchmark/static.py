"""The instructions that Intel's offline compiler makes of a kernel, executed or not."""

import functools
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import BenchError
from .cases import SPIRV, Call, Case
from .count import follow_plan, tracer_launch
from .results import Row
from .toolchain import Built, Toolchain, execute, run

DEVICE = "dg2-g10"
# Counts are scaled to this many work-items, since the compiler picks a width for each kernel.
WIDTH = 32


def only_kernel(text: str, name: str) -> str:
    """A module's text with no other entry point. The compiler then drops the other kernels."""
    (number,) = re.findall(rf'OpEntryPoint \w+ (%\d+) "{re.escape(name)}"', text)
    others = rf"^ *Op(EntryPoint \w+|ExecutionMode) (?!{number} ).*\n"
    return re.sub(others, "", text, flags=re.M)


@functools.cache
def assembly(tools: Toolchain, built: Built, name: str) -> tuple[str, int]:
    """The compiler's own listing of a kernel, and its SIMD width."""
    assert built.text
    folder = Path(tempfile.mkdtemp(dir=tools.scratch))
    module, text = folder / "kernel.spv", only_kernel(built.text.read_text(), name)
    version = re.findall(r"; Version: (\S+)", text)[0]
    run("spirv-as", "--target-env", f"spv{version}", "-o", module, "-", stdin=text)
    dump = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)}
    flags = ["-spirv_input", "-device", DEVICE, "-out_dir", str(folder)]
    execute("ocloc", "compile", *flags, "-file", module, env=os.environ | dump)
    listings = list(folder.glob("*_simd*.asm"))
    if len(listings) != 1:
        raise BenchError(f"ocloc left {len(listings)} listings of {name}, and not one")
    return listings[0].read_text(), int(re.findall(r"_simd(\d+)", listings[0].name)[0])


def cell(tools: Toolchain, call: Call, column: str, keep: Path | None) -> dict[str, Any]:
    built = tools.get(call.source, SPIRV, column)
    name, grain = built.kernel(call.kernel), 1
    if built.plan:
        name, grain = follow_plan(tools, built, None, name, tracer_launch(call))
    text, width = assembly(tools, built, name)
    if keep:
        (keep / f"{name}.{column}.asm").write_text(text)
    listed = int(re.findall(r"^//\.instCount (\d+)", text, re.M)[0])
    figures = {"listed": listed, "simd": width, "grain": grain, "kernel": name}
    return {"instructions": round(listed * WIDTH / width / grain, 1)} | figures


def row(tools: Toolchain, case: Case, columns: Sequence[str], keep: Path | None) -> Row:
    cells: dict[str, dict[str, Any]] = {}
    found = {"case": case.name, "group": case.group, "arch": DEVICE, "columns": cells}
    if reason := tools.why_unbuilt(case.call, SPIRV):
        return found | {"skipped": reason}
    for column in columns:
        if call := case.call_for(column, SPIRV):
            try:
                cells[column] = cell(tools, call, column, keep)
            except BenchError as error:
                if column == "stock":
                    return found | {"skipped": str(error)}
                cells[column] = {"problem": str(error)}
    return found
