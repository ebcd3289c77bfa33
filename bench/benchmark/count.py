"""Executed machine instructions for each thread of the original launch, by the tracer."""

import functools
import json
import math
import re
import statistics
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import isatrace
from isatrace.machine import FILLS, Launch, Trace, TraceError

from . import BenchError
from .cases import BUFFER, Call, Case
from .results import Row
from .toolchain import Built, Toolchain, run

Written = dict[tuple[int, int], int | None]
ARCHS = ("sm_90", "gfx942")
SAMPLED_THREADS = 12
load_kernels = functools.cache(isatrace.load)


@dataclass
class Count:
    traces: list[Trace]
    registers: int
    spills: dict[str, int]
    scale: float  # threads launched for each thread of the original launch
    grain: int

    @property
    def regrouped(self) -> bool:
        """Whether the work is shared out among the threads differently."""
        return self.scale != 1 or self.grain > 1

    @property
    def written(self) -> Written:
        return {at: byte for t in self.traces for at, byte in t.written.items()}

    def traffic(self, kind: str) -> float:
        widths = (sum(a.width for a in t.accesses if a.kind == kind) for t in self.traces)
        return self.scale * statistics.fmean(widths)

    def cell(self) -> dict[str, Any]:
        instructions = self.scale * statistics.fmean(t.counts["total"] for t in self.traces)
        spills = any(self.spills.values())
        return {
            "instructions": round(instructions, 1),
            "registers": self.registers,
            "grain": self.grain,
            "spills": spills,
        } | ({"spilled": self.spills} if spills else {})


def tracer_launch(call: Call) -> Launch:
    """The tracer's buffers have no length, and only a few kinds of contents."""

    def pointer(buffer: re.Match[str]) -> str:
        return "ptr:zero" if ":zero" in buffer["options"] else "ptr"

    args = [BUFFER.sub(pointer, arg).replace("null", "i64:0") for arg in call.args]
    element = call.buffers[-1]["type"] if call.buffers else "f32"
    return Launch(call.grid, call.block, args, {}, element if element in FILLS else "f32")


def follow_plan(tools: Toolchain, built: Built, kernel: str, launch: Launch) -> tuple[str, int]:
    """Changes `launch` to the one that the plan chooses, and returns its kernel and grain."""
    flags = [f"--{key}={','.join(map(str, getattr(launch, key)))}" for key in ("grid", "block")]
    flags += [f"--kernel={kernel}", "--json", *(f"--arg=bytes:{arg.hex()}" for arg in launch.args)]
    chosen = json.loads(run(tools.tool("gpuidx-plan"), str(built.plan), *flags))
    launch.args = [bytes.fromhex(arg) for arg in chosen["args"]]
    launch.grid, launch.block = Launch.dim(chosen["grid"]), Launch.dim(chosen["block"])
    launch.size = math.prod(launch.grid + launch.block)
    return chosen["kernel"], chosen["grain"]


def sample(size: int) -> list[int]:
    """Threads spread evenly over the grid. The odd offsets vary the place within a block."""
    inner = ((size * k // SAMPLED_THREADS + 37 * k) % size for k in range(1, SAMPLED_THREADS))
    return sorted({0, size - 1, *inner})


@dataclass
class Counter:
    """Counts one case on one architecture."""

    tools: Toolchain
    case: Case
    arch: str

    def measure(self, column: str, call: Call, threads: Sequence[int] = ()) -> Count:
        built = self.tools.get(call.source, self.arch, column)
        name, grain, launch = built.kernel(call.kernel), 1, tracer_launch(call)
        if built.plan:
            name, grain = follow_plan(self.tools, built, name, launch)
        threads = threads or (range(launch.size) if self.case.whole else sample(launch.size))
        kernel = load_kernels(built.assembly)[name]
        traces = [kernel.machine(kernel, launch, t).run(isatrace.STEP_LIMIT) for t in threads]
        registers = next(iter(kernel.registers.values()))
        return Count(traces, registers, kernel.spills, launch.size / self.case.call.threads, grain)

    def same_bytes(self, a: Written, b: Written) -> bool:
        if a.keys() != b.keys() or None in b.values():
            return False
        if not self.case.ulp:
            return a == b
        code = "<q" if self.case.call.buffers[-1]["bits"] == "64" else "<i"
        left, right = (
            struct.iter_unpack(code, bytes(m[at] or 0 for at in sorted(m))) for m in (a, b)
        )
        return all(abs(x - y) <= self.case.ulp for (x,), (y,) in zip(left, right, strict=True))

    def same_effects(self, stock: Count, other: Count) -> bool:
        """Whether the traced threads leave the same bytes, as far as a sample can tell."""
        theirs = other.written
        if self.case.whole or not other.regrouped:
            return self.same_bytes(stock.written, theirs)
        kind = "load" if self.case.group == "reduce" else "store"
        if not 0.6 * stock.traffic(kind) <= other.traffic(kind) <= 1.6 * stock.traffic(kind):
            return False
        if kind == "load" or not theirs:
            return True
        # Most kernels give element e to thread e: compare wherever that thread did write it.
        width = min(a.width for t in stock.traces for a in t.accesses if a.kind == "store")
        owners = sorted({offset // width % self.case.call.threads for _, offset in theirs})
        ours = self.measure("stock", self.case.call, owners[:: len(owners) // 60 + 1]).written
        both = ours.keys() & theirs.keys()
        return self.same_bytes({at: ours[at] for at in both}, {at: theirs[at] for at in both})

    def row(self, columns: Sequence[str]) -> Row:
        cells: dict[str, dict[str, Any]] = {}
        stock = None
        for column in columns:
            call = self.case.call_for(column, self.arch)
            if call is None or column == "cub":  # a library makes its own launches
                continue
            try:
                count = self.measure(column, call)
                if column == "stock":
                    stock = count
                # nvcc brings its own math library and its own contraction.
                elif column != "nvcc" and stock and not self.same_effects(stock, count):
                    raise BenchError("WRONG RESULT")
                cells[column] = count.cell()
            except (BenchError, TraceError) as error:
                cells[column] = {"problem": str(error)}
        case = self.case
        return {"case": case.name, "group": case.group, "arch": self.arch, "columns": cells}
