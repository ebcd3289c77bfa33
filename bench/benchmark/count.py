"""Executed machine instructions for each thread of the original launch, by the tracer."""

import functools
import json
import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import isatrace
from isatrace.machine import FILLS, Launch, TraceError

from . import BenchError
from .cases import BUFFER, Call, Case
from .model import Card, cards_of
from .results import Row
from .threads import Threads
from .toolchain import Built, Toolchain, grain_of, is_ours, original_of, run
from .verdict import Comparison

ARCHS = ("sm_90", "gfx942")
load_kernels = functools.cache(isatrace.load)


def tracer_launch(call: Call) -> Launch:
    """The tracer's buffers have no length, and only a few kinds of contents."""

    def pointer(buffer: re.Match[str]) -> str:
        if ":zero" in buffer["options"]:
            return "ptr:zero"
        return f"ptr:{buffer['type']}" if buffer["type"] in FILLS else "ptr"

    args = [BUFFER.sub(pointer, arg).replace("null", "i64:0") for arg in call.args]
    element = call.buffers[-1]["type"] if call.buffers else "f32"
    return Launch(call.grid, call.block, args, {}, element if element in FILLS else "f32")


def follow_plan(
    tools: Toolchain, built: Built, card: Card | None, kernel: str, launch: Launch
) -> tuple[str, int]:
    """Changes `launch` to the one that the plan chooses, and returns its kernel and grain."""
    flags = [f"--{key}={','.join(map(str, getattr(launch, key)))}" for key in ("grid", "block")]
    flags += [f"--kernel={kernel}", "--json", *(f"--arg=bytes:{arg.hex()}" for arg in launch.args)]
    flags += [f"--card={card.name}"] if card else []
    chosen = json.loads(run(tools.tool("gpuidx-plan"), str(built.plan), *flags))
    launch.args = [bytes.fromhex(arg) for arg in chosen["args"]]
    launch.grid, launch.block = Launch.dim(chosen["grid"]), Launch.dim(chosen["block"])
    launch.size = math.prod(launch.grid + launch.block)
    return chosen["kernel"], chosen["grain"]


def model_launch(threads: Threads) -> dict[str, Any]:
    """What the cost model needs. Its threads are those launched, and not the original's."""
    return {
        "blocks": math.prod(threads.launch.grid),
        "block_threads": math.prod(threads.launch.block),
        "instructions": round(statistics.fmean(t.counts["total"] for t in threads.sample), 2),
        "waits": round(statistics.fmean(t.waits for t in threads.sample), 2),
        "registers": next(iter(threads.kernel.registers.values())),
    }


@dataclass
class Counter:
    """Counts one case on one architecture."""

    tools: Toolchain
    case: Case
    arch: str

    def launch(self, column: str, call: Call, card: Card) -> tuple[Threads, int]:
        """The threads that a column launches, and its grain."""
        built = self.tools.get(call.source, self.arch, column)
        name, grain, launch = built.kernel(call.kernel), 1, tracer_launch(call)
        if built.plan:
            name, grain = follow_plan(self.tools, built, card, name, launch)
        return Threads(
            load_kernels(built.assembly, built.log)[name], launch, self.case.whole
        ), grain

    def figures(self, threads: Threads, grain: int) -> dict[str, Any]:
        # A grain need not shrink the grid.
        scale = threads.launch.size / self.case.call.threads
        instructions = scale * statistics.fmean(t.counts["total"] for t in threads.sample)
        kernel = threads.kernel
        spills = any(kernel.spills.values())
        return {
            "instructions": round(instructions, 1),
            "registers": next(iter(kernel.registers.values())),
            "grain": grain,
            "spills": spills,
            "launch": model_launch(threads),
        } | ({"spilled": kernel.spills} if spills else {})

    def doubt(self, stock: Threads | None, other: Threads, keeps_elements: bool) -> str | None:
        """Why the results of `other` could not be checked. Raises BenchError if they are wrong."""
        if not stock:
            return "stock was not traced"
        comparison = Comparison(self.case, stock, other)
        if keeps_elements and stock.extents == other.extents:
            return comparison.by_thread()
        return comparison.by_element()

    def row(self, columns: Sequence[str]) -> Row:
        cells: dict[str, dict[str, Any]] = {}
        stock = None
        card, *other_cards = cards_of(self.arch)
        for column in columns:
            call = self.case.call_for(column, self.arch)
            if call is None or column == "cub":  # a library makes its own launches
                continue
            try:
                threads, grain = self.launch(column, call, card)
                cells[column] = self.figures(threads, grain)
                for other in other_cards if grain_of(column) is not None else ():
                    there, _ = self.launch(column, call, other)
                    if there.kernel is not threads.kernel or there.extents != threads.extents:
                        cells[column].setdefault("launch_on", {})[other.name] = model_launch(there)
                original = stock
                if original_of(column) != "stock":
                    original, _ = self.launch(original_of(column), call, card)
                if column == "stock":
                    stock = threads
                elif column == "nvcc":  # it brings its own math library and its own contraction
                    continue
                elif doubt := self.doubt(original, threads, is_ours(column) and grain == 1):
                    cells[column]["unchecked"] = doubt
            except (BenchError, TraceError) as error:
                cells[column] = {"problem": str(error)}
        case = self.case
        facts = {"case": case.name, "group": case.group, "arch": self.arch, "bytes": case.bytes}
        return facts | {"columns": cells}
