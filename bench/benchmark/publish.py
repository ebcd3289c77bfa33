"""Rewrites the figures of docs/benchmark.md from stored results."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import BenchError, results, tables
from .toolchain import is_ours

# A smaller difference between two times is not listed as a loss.
NOISE = 1.02
NO_HARDWARE = (
    "**No time has been measured on a GPU.** The CUDA and HIP devices, and so the timing and the\n"
    "bundle's launcher, have met only stand-in libraries, built against the vendors' headers."
)


def losses(rows: list[results.Row]) -> tables.Table:
    """Where one of our modes is slower than stock, or the best of them than a peer."""
    table = [["case", "ours", "loses to", "takes longer by"]]
    for row in rows:
        time = {name: cell["seconds"] for name, cell in row["columns"].items() if "seconds" in cell}
        pairs = [(ours, "stock") for ours in time if is_ours(ours)]
        pairs += [("planned", peer) for peer in ("nvcc", "tuned", "cub")]
        for ours, other in pairs:
            if ours in time and other in time and time[ours] > NOISE * time[other]:
                table.append([row["case"], ours, other, f"{time[ours] / time[other] - 1:.0%}"])
    return table


def times_section(times: dict[str, Any]) -> Iterator[str]:
    rows, bandwidth = times["rows"], times["copy_bandwidth"]
    spreads = sorted(c["spread"] for r in rows for c in r["columns"].values() if "spread" in c)
    yield (
        f"{times['device']}, on which a copy moves {bandwidth / 1e9:.0f} GB/s. The median spread "
        f"is {spreads[len(spreads) // 2]:.1%} and the largest {spreads[-1]:.1%}."
    )
    yield tables.as_markdown(tables.times(rows, bandwidth))
    yield from (f"{row['case']} was skipped: {row['skipped']}." for row in rows if "skipped" in row)
    yield from results.problems(rows)


def sections(folder: Path) -> dict[str, list[str]]:
    counts, cost = (results.load(folder / f"{name}.json") for name in ("counts", "cost"))
    by_arch = results.grouped(counts["rows"], "arch").items()
    return timed_sections(folder / "times.json") | {
        "counts": [tables.as_markdown(tables.counts(arch, rows)) for arch, rows in by_arch]
        + results.doubts(counts["rows"])
        + results.problems(counts["rows"]),
        "cost": [tables.as_markdown(tables.cost(cost["rows"]))],
    }


def timed_sections(path: Path) -> dict[str, list[str]]:
    if not path.exists():
        unmeasured = {name: ["Not measured."] for name in ("times", "losses", "programs")}
        return unmeasured | {"hardware": [NO_HARDWARE]}
    times = results.load(path)
    other = "CUDA" if times["arch"].startswith("gfx") else "HIP"
    return {
        "hardware": [
            f"The times are from one {times['device']}, and there are none for other cards.\n"
            f"**The {other} device has met only a stand-in library.**"
        ],
        "times": list(times_section(times)),
        "losses": [tables.as_markdown(losses(times["rows"]))],
        "programs": [
            f"```text\n$ programs/{program['name']}\n{program['output'].rstrip()}\n```"
            for program in times["programs"]
        ],
    }


def refresh(page: Path, folder: Path) -> None:
    """Replaces what stands between `<!-- begin NAME -->` and `<!-- end NAME -->`."""
    text = page.read_text()
    for name, paragraphs in sections(folder).items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        found = re.search(f"{begin}.*?{end}", text, re.S)
        if not found:
            raise BenchError(f"{page} lacks the lines {begin} and {end}")
        text = text.replace(found[0], "\n\n".join([begin, *paragraphs, end]))
    results.write_file(page, text)
