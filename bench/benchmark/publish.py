"""Rewrites the manual's figures from stored results."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import BenchError, estimate, results, tables
from .cases import target_of
from .toolchain import Toolchain, is_ours

# A smaller difference between two times is not listed as a loss.
NOISE, CPU_NOISE, CPU_FLOOR = 0.02, 0.05, 1e-6
NO_HARDWARE = (
    "**No time has been measured on a GPU.** The CUDA and HIP devices have met only stand-in\n"
    "libraries, built against the vendors' headers."
)


def losses(
    rows: list[results.Row], noise: float, peers: tuple[str, ...] = (), floor: float = 0
) -> tables.Table:
    """Where one of our modes is slower than stock, or the best of them than a peer."""
    table = [["case", "ours", "loses to", "takes longer by"]]
    for row in rows:
        pairs = [(ours, "stock") for ours in row["columns"] if is_ours(ours)]
        for ours, other in pairs + [("planned", peer) for peer in peers]:
            if (share := results.slower(row, ours, other, floor)) > noise:
                table.append([row["case"], ours, other, f"{share:.0%}"])
    return table


def speed_and_spread(times: dict[str, Any]) -> str:
    cells = (cell for row in times["rows"] for cell in row["columns"].values())
    spreads = sorted(cell["spread"] for cell in cells if "spread" in cell)
    return (
        f"on which a copy moves {times['copy_bandwidth'] / 1e9:.0f} GB/s. The median spread "
        f"is {spreads[len(spreads) // 2]:.1%} and the largest {spreads[-1]:.1%}."
    )


def times_section(times: dict[str, Any]) -> Iterator[str]:
    rows, bandwidth = times["rows"], times["copy_bandwidth"]
    yield f"{times['device']}, {speed_and_spread(times)}"
    if card := times.get("card"):
        facts = (f"{key.replace('_', ' ')} {value}" for key, value in card.items())
        yield f"Its driver reports: {', '.join(facts)}."
    yield tables.as_markdown(tables.times(rows, bandwidth))
    cells = [cell for row in rows for cell in row["columns"].values()]
    if discarded := sum(cell.get("throttled", 0) for cell in cells):
        yield f"`!` marks where samples were discarded for a low clock, {discarded} in all."
    if kept := sum(cell.get("throttled_kept", 0) for cell in cells):
        yield f"`!!` marks where the clock stayed low and its samples were kept, {kept} in all."
    if not any("throttled" in cell for cell in cells):
        yield "The clock was not read, so throttling would have gone unnoticed."
    if any("warm_seconds" in cell for cell in cells):
        yield tables.as_markdown(tables.warm_times(rows))
    yield from results.skips(rows) + results.problems(rows)


def cpu_section(path: Path) -> list[str]:
    if not path.exists():
        return ["Not measured."]
    times = results.load(path)
    if not results.is_of_cpu(times):
        raise BenchError(f"{path}: expected the times of a CPU")
    rows, cores = times["rows"], times["card"]["multiprocessors"]
    lost = losses(rows, CPU_NOISE, floor=CPU_FLOOR)
    loss = f"one of our columns takes over {CPU_NOISE:.0%} longer than stock"
    return [
        f"These are CPU times, through {times['driver']}, from {cores} cores of {times['device']}, "
        + speed_and_spread(times),
        tables.as_markdown(tables.cpu_times(rows)),
        *(
            [f"Every case in which {loss}:", tables.as_markdown(lost)]
            if lost[1:]
            else [f"There is no case in which {loss}."]
        ),
        *results.skips(rows),
        *results.problems(rows),
    ]


def static_section(path: Path) -> list[str]:
    if not path.exists():
        return ["Not counted."]
    rows = results.load(path)["rows"]
    table = tables.as_markdown(tables.static_counts(rows))
    return [table, *results.skips(rows), *results.problems(rows)]


def counts_section(rows: list[results.Row]) -> list[str]:
    by_arch = results.grouped(rows, "arch").items()
    found = [tables.as_markdown(tables.counts(arch, members)) for arch, members in by_arch]
    return found + results.doubts(rows) + results.problems(rows)


def estimates_section(tools: Toolchain, rows: list[results.Row]) -> list[str]:
    by_card = estimate.by_card(tools, rows)
    return [tables.as_markdown(tables.estimated_groups(by_card)) if by_card else "Not estimated."]


def sections(tools: Toolchain, folder: Path) -> dict[str, list[str]]:
    counts, cost = (results.load(folder / f"{name}.json")["rows"] for name in ("counts", "cost"))
    inputs = results.load(path)["rows"] if (path := folder / "inputs.json").exists() else []
    return timed_sections(folder / "times.json") | {
        "cpu": cpu_section(folder / "cpu-times.json"),
        "static": static_section(folder / "static.json"),
        "estimates": estimates_section(tools, counts),
        "counts": counts_section(counts),
        "inputs": estimates_section(tools, inputs) + counts_section(inputs),
        "cost": [tables.as_markdown(tables.cost(cost))],
    }


def timed_sections(path: Path) -> dict[str, list[str]]:
    if not path.exists():
        unmeasured = {name: ["Not measured."] for name in ("times", "losses", "programs")}
        return unmeasured | {"hardware": [NO_HARDWARE]}
    times = results.load(path)
    if results.is_of_cpu(times):
        raise BenchError(f"{path}: these are a CPU's times; name the file cpu-times.json")
    others = {"nvptx": "HIP device has", "amdgpu": "CUDA device has"}
    other = others.get(target_of(times["arch"]), "CUDA and HIP devices have")
    return {
        "hardware": [
            f"The times are from one {times['device']}, and there are none for other cards.\n"
            f"**The {other} met only a stand-in library.**"
        ],
        "times": list(times_section(times)),
        "losses": [tables.as_markdown(losses(times["rows"], NOISE, ("nvcc", "tuned", "cub")))],
        "programs": [
            f"```text\n$ programs/{program['name']}\n{program['output'].rstrip()}\n```"
            for program in times["programs"]
        ],
    }


def refresh(page: Path, parts: dict[str, list[str]]) -> None:
    """Replaces what stands between `<!-- begin NAME -->` and `<!-- end NAME -->`."""
    text = page.read_text()
    for name, paragraphs in parts.items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        found = re.search(f"{begin}.*?{end}", text, re.S)
        if not found:
            raise BenchError(f"{page} lacks the lines {begin} and {end}")
        text = text.replace(found[0], "\n\n".join([begin, *paragraphs, end]))
    results.write_file(page, text)
