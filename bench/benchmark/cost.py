"""What gpuidx costs at compile time, and how that grows with the input."""

import os
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import BENCH, BenchError
from .count import ARCHS
from .toolchain import Command, Toolchain

GROWTH_LIMIT = 15


@dataclass(frozen=True)
class Usage:
    seconds: float  # of CPU time, which other work on the machine disturbs least
    bytes: int


def usage(command: Command) -> Usage:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, used = os.wait4(child.pid, 0)
    if status:
        raise BenchError(f"this failed: {' '.join(map(str, command))}")
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024)


def least(commands: list[Command], repeats: int) -> list[Usage]:
    """Each command's best run. They take turns, so that a busy spell hits them alike."""
    rounds = [[usage(command) for command in commands] for _ in range(repeats)]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


def gather(tap: int) -> str:
    """A statement with three divisions that no other tap shares."""
    return (
        f"  {{ i64 j = i + {tap} * n, a = j / d0, b = a / d1, c = b / d2;\n"
        "    sum += src[j % d0 * s0 + a % d1 * s1 + b % d2 * s2 + c * s3]; }\n"
    )


def gather_kernel(name: str, taps: range) -> str:
    sizes = ", ".join(f"i64 {size}" for size in ("n", "d0", "d1", "d2", "s0", "s1", "s2", "s3"))
    return (
        f"KERNEL {name}(float *dst, const float *src, {sizes}) {{\n"
        "  i64 i = globalId();\n  if (i >= n) return;\n  float sum = 0;\n"
        f"{''.join(map(gather, taps))}  dst[i] = sum;\n}}\n"
    )


def many_kernels(count: int) -> str:
    return "".join(gather_kernel(f"gather{n}", range(n, n + 1)) for n in range(count))


def long_kernel(count: int) -> str:
    return gather_kernel("gather", range(count))


def wrap_arounds(count: int) -> str:
    step = "  t += s;\n  if (t >= d) t -= d;\n  sum += src[i / d * d + t];\n"
    return (
        "KERNEL ring(float *dst, const float *src, i64 n, i64 d, i64 s) {\n"
        "  i64 i = globalId();\n  if (i >= n) return;\n  i64 t = i % d;\n  float sum = 0;\n"
        f"{step * count}  dst[i] = sum;\n}}\n"
    )


def nothing_to_gain(count: int) -> str:
    return "".join(
        f"KERNEL scale{n}(float *y, const float *x, float a) {{\n"
        f"  y[threadIdx.x] = a * x[threadIdx.x] + {n};\n}}\n"
        for n in range(count)
    )


def write_source(tools: Toolchain, make: Callable[[int], str], count: int) -> Path:
    path = tools.scratch / f"{make.__name__}{count}.cu"
    path.write_text('#include "gpu.h"\n' + make(count))
    return path


def comparison(what: str, arch: str, pair: list[Usage], limit: float | None) -> dict[str, Any]:
    figures = {"seconds": [run.seconds for run in pair], "bytes": [run.bytes for run in pair]}
    return {"what": what, "arch": arch, "limit": limit} | figures


def plugin_cost(tools: Toolchain, arch: str, size: int, repeats: int) -> Iterator[dict[str, Any]]:
    """Clang's device compile, to assembly, without the plugin and with it."""
    for what, source, limit in (
        ("plain.cu", BENCH / "kernels/plain.cu", 1.5),
        ("nothing to gain", write_source(tools, nothing_to_gain, size), 1.05),
        ("16 wrap-arounds", write_source(tools, wrap_arounds, 16), 1.5),
    ):
        stock = [*tools.clang(arch), "-S", source, "-o", "-"]
        pair = least([stock, [*stock, f"-fpass-plugin={tools.plugin}"]], repeats)
        yield comparison(f"plugin, {what}", arch, pair, limit)


def growth(tools: Toolchain, arch: str, size: int, repeats: int) -> Iterator[dict[str, Any]]:
    """The optimizer alone: parsing CUDA's headers would hide how it grows."""
    driver: Command = [tools.tool("gpuidx-opt"), f"--arch={arch}", "--emit=bc", "-o", "-"]
    modes = {"stock": ["--stock"], "inplace": [], "planned": [f"--plan={tools.scratch / 'plan'}"]}
    for what, make in (
        ("10x the kernels", many_kernels),
        ("10x the length", long_kernel),
        ("10x the wrap-arounds", wrap_arounds),
    ):
        sources = (write_source(tools, make, count) for count in (size, 10 * size))
        inputs = [tools.get(source, arch, "unoptimized").assembly for source in sources]
        for mode, flags in modes.items():
            pair = least([[*driver, *flags, path] for path in inputs], repeats)
            limit = None if mode == "stock" else GROWTH_LIMIT
            yield comparison(f"{what}, {mode}", arch, pair, limit)


def measure(
    tools: Toolchain, size: int, repeats: int, progress: Callable[[str], None]
) -> list[dict[str, Any]]:
    rows = []
    for arch in ARCHS:
        for part in (plugin_cost, growth):
            for row in part(tools, arch, size, repeats):
                progress(f"measured {row['what']} on {arch}")
                rows.append(row)
    return rows
