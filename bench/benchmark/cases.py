"""The list of cases, and the launches in it."""

import math
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from isatrace.machine import Dim, Launch, TraceError

from . import BENCH, BenchError

T = TypeVar("T")
BUFFER = re.compile(r"buf:(?P<type>[a-z]+(?P<bits>\d+)):(?P<count>\d+)(?P<options>[^,}]*)")
LAUNCH_KEYS = {"source", "kernel", "grid", "block", "args"}
TWINS = ("tuned", "cub")
KEYS = LAUNCH_KEYS | {"group", "like", "target", "ulp", "bytes", "whole", "cpu", *TWINS}
SPIRV = "spirv"
# A check holds a case's buffers twice, and a CPU shares its memory with everything else.
MOST_CPU_GIB = 2


def target_of(arch: str) -> str:
    if arch == SPIRV:
        return SPIRV
    if not re.fullmatch(r"sm_\d+|gfx\w+", arch):
        expected = "one like sm_90 or gfx942, or spirv"
        raise BenchError(f"unknown architecture '{arch}'; expected {expected}")
    return "nvptx" if arch.startswith("sm_") else "amdgpu"


@dataclass(frozen=True)
class Call:
    """A kernel and its launch. `kernel` is a part of the name; `args` are as for gpuidx-run."""

    source: Path
    kernel: str
    grid: Dim
    block: Dim
    args: tuple[str, ...]

    @property
    def threads(self) -> int:
        return math.prod(self.grid + self.block)

    @property
    def buffers(self) -> list[re.Match[str]]:
        return list(BUFFER.finditer(",".join(self.args)))

    @property
    def footprint(self) -> int:
        return sum(int(b["count"]) * int(b["bits"]) // 8 for b in self.buffers)


@dataclass(frozen=True)
class Case:
    name: str
    group: str
    call: Call
    twins: dict[str, Call]  # the same work written by someone else, by column
    target: str | None  # None if the source builds for all
    ulp: int
    bytes: int  # the least traffic that the work needs; 0 where a rate says nothing
    whole: bool  # whether to trace every thread
    skipped: str = ""  # why it is not to be run

    def runs_on(self, arch: str) -> bool:
        return self.target in (None, target_of(arch))

    def call_for(self, column: str, arch: str) -> Call | None:
        """What a column launches; None if it has nothing for this case."""
        if column in ("nvcc", "ptx", "cub") and target_of(arch) != "nvptx":
            return None
        if column in ("nvcc", "ptx") and self.call.source.suffix != ".cu":
            return None
        return self.twins.get(column) if column in TWINS else self.call


def divisor(match: re.Match[str]) -> str:
    """`div:D` in a hand-tuned kernel's arguments stands for its Divisor struct."""
    d = int(match[1])
    shift = (d - 1).bit_length()
    return f"u32:{d},{2**32 * (2**shift - d) // d + 1},{shift}"


def read_call(table: dict[str, Any], folder: Path) -> Call:
    grid, block = Launch.dim(table["grid"]), Launch.dim(table["block"])
    return Call(folder / table["source"], table["kernel"], grid, block, tuple(table["args"]))


def read_twin(table: dict[str, Any], original: Call, folder: Path) -> Call:
    """`bufN` in a twin's arguments stands for the original's buffer N."""
    twin, buffers = read_call(table, folder), original.buffers
    args = (re.sub(r"div:(\d+)", divisor, arg) for arg in twin.args)
    return replace(
        twin, args=tuple(re.sub(r"buf(\d+)", lambda m: buffers[int(m[1])][0], a) for a in args)
    )


def resized(table: dict[str, Any], sizes: dict[str, int]) -> dict[str, Any]:
    """With other numbers in the grid, arguments and bytes of a case and of its twins."""

    def resize(value: Any) -> Any:
        if isinstance(value, list):
            return [resize(each) for each in value]
        if isinstance(value, str):
            return re.sub(r"(?<![\w.])\d+(?![\w.])", lambda m: str(sizes.get(m[0], m[0])), value)
        return sizes.get(str(value), value)

    own = {key: resize(table[key]) for key in ("grid", "args", "bytes") if key in table}
    return table | own | {key: resized(table[key], sizes) for key in TWINS if key in table}


def read_case(name: str, table: dict[str, Any], folder: Path) -> Case:
    call = read_call(table, folder)
    shared = table | {"source": BENCH / "kernels/tuned.cu"}
    twins = {key: read_twin(shared | table[key], call, folder) for key in TWINS if key in table}
    return Case(
        name,
        table["group"],
        call,
        twins,
        table.get("target"),
        table.get("ulp", 0),
        table.get("bytes", call.footprint),
        table.get("whole", False),
    )


def read_cpu_case(name: str, table: dict[str, Any], folder: Path) -> Case:
    case = read_case(name, resized(table, dict(table.get("cpu", {}))), folder)
    if (size := case.call.footprint / 2**30) <= MOST_CPU_GIB:
        return case
    return replace(case, skipped=f"its buffers have {size:.1f} GiB, and a CPU gets {MOST_CPU_GIB}")


def read_cases(path: Path, for_cpu: bool = False) -> list[Case]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BenchError(f"{path}: {error}") from None
    cases: list[Case] = []
    inheritable: dict[str, dict[str, Any]] = {}
    for name, own in tables.items():
        try:
            if unknown := set(own) - KEYS:
                raise ValueError(f"unknown key '{min(unknown)}'")
            if "like" in own and own["like"] not in inheritable:
                raise ValueError(f"no earlier case is named '{own['like']}'")
            table = {"kernel": name} | inheritable.get(own.get("like"), {}) | own
            read = read_cpu_case if for_cpu else read_case
            cases.append(read(name, table, path.resolve().parent))
        except KeyError as key:
            raise BenchError(f"{path}: case {name}: {key} is missing") from None
        except (ValueError, TypeError, IndexError, TraceError) as error:
            raise BenchError(f"{path}: case {name}: {error}") from None
        inheritable[name] = {k: v for k, v in table.items() if k not in (*TWINS, "bytes", "cpu")}
    return cases


def select(cases: list[T], pattern: str, names: Callable[[T], tuple[str, str]]) -> list[T]:
    try:
        chosen = [c for c in cases if any(re.search(pattern, name) for name in names(c))]
    except re.error as error:
        raise BenchError(f"bad pattern '{pattern}': {error}") from None
    if not chosen:
        raise BenchError(f"no case or group matches '{pattern}'")
    return chosen
