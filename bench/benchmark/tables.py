"""Results as tables, for a terminal or for Markdown."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from .results import Row, gain, grouped

Table = list[list[str]]
VARIANT = re.compile(r"__gpuidx_(\w+)_[0-9a-f]+$")


def columns_of(rows: Sequence[Row]) -> list[str]:
    """In the order in which the fullest rows have them."""
    fullest = sorted(rows, key=lambda row: -len(row["columns"]))
    return list(dict.fromkeys(column for row in fullest for column in row["columns"]))


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}x"


def microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:.{int(seconds < 9.95e-6)}f}"


def by_case(
    title: str, rows: Sequence[Row], key: str, cell: Callable[[Row, dict[str, Any]], str]
) -> Table:
    """A line for each case, and after each group its gain over stock in `key`."""
    columns = columns_of(rows)
    table = [[title, *columns]]
    for group, members in grouped(rows, "group").items():
        for row in members:
            found = (row["columns"].get(column) for column in columns)
            cells = ("-" if not c else "FAILED" if "problem" in c else cell(row, c) for c in found)
            table.append([row["case"], *cells])
        table.append([f"= {group}", *(ratio(gain(members, c, key)) for c in columns)])
    return table


def spills(count: dict[str, Any]) -> str:
    """Older results say whether a kernel spills, and not how much."""
    amounts = count.get("spilled", {})
    if "stores" in amounts:
        return f" spills {amounts['stores']}+{amounts['loads']}B"
    if "vgpr" in amounts:
        return f" spills {amounts['vgpr']}v+{amounts['sgpr']}s"
    return " spills" if count["spills"] else ""


def counts(arch: str, rows: Sequence[Row]) -> Table:
    def cell(row: Row, count: dict[str, Any]) -> str:
        digits = count["instructions"] < 10
        figures = f"{count['instructions']:.{digits:d}f}/{count['registers']}"
        return figures + "?" * ("unchecked" in count) + spills(count)

    return by_case(f"{arch}, instructions/registers", rows, "instructions", cell)


def static_counts(rows: Sequence[Row]) -> Table:
    def cell(row: Row, count: dict[str, Any]) -> str:
        grain = f"/{count['grain']}" * (count["grain"] > 1)
        width = f", SIMD{count['simd']}" * (count["simd"] != 32)
        listed = f" ({count['listed']}{grain}{width})" if grain or width else ""
        return f"{count['instructions']:.0f}{listed}"

    return by_case(f"{rows[0]['arch']}, static instructions", rows, "instructions", cell)


def cpu_times(rows: Sequence[Row]) -> Table:
    def cell(row: Row, time: dict[str, Any]) -> str:
        variant = VARIANT.search(time["kernel"])
        return microseconds(time["seconds"]) + (f" `{variant[1]}`" if variant else "")

    return by_case("microseconds on a CPU", rows, "seconds", cell)


def times(rows: Sequence[Row], copy_bandwidth: float) -> Table:
    def cell(row: Row, time: dict[str, Any]) -> str:
        share = row["bytes"] / time["seconds"] / copy_bandwidth
        figures = microseconds(time["seconds"]) + (f" ({share:.0%})" if share else "")
        return figures + ("!!" if time.get("throttled_kept") else "!" * bool(time.get("throttled")))

    return by_case("microseconds (share of a copy)", rows, "seconds", cell)


def warm_times(rows: Sequence[Row]) -> Table:
    def cell(row: Row, time: dict[str, Any]) -> str:
        return microseconds(time["warm_seconds"]) if "warm_seconds" in time else "-"

    return by_case("microseconds with a warm cache", rows, "warm_seconds", cell)


def estimates(card: str, rows: Sequence[Row]) -> Table:
    def cell(row: Row, estimate: dict[str, Any]) -> str:
        return microseconds(estimate["seconds"])

    return by_case(f"{card}, microseconds by the model", rows, "seconds", cell)


def estimated_groups(by_card: dict[str, list[Row]]) -> Table:
    """A line for each group, with the gains of our modes on each card."""
    table = [["by the model: inplace, nograin, planned", *by_card]]
    groups = [grouped(rows, "group") for rows in by_card.values()]
    for name in dict.fromkeys(name for of_card in groups for name in of_card):
        modes = "inplace", "nograin", "planned"
        gains = ([gain(of_card.get(name, []), m, "seconds") for m in modes] for of_card in groups)
        table.append([name, *(", ".join(map(ratio, each)) if any(each) else "-" for each in gains)])
    return table


def cost(rows: Sequence[dict[str, Any]]) -> Table:
    table = [["compile", "target", "from (s)", "to (s)", "time", "memory", "aim"]]
    for row in rows:
        seconds = (f"{value:.2f}" for value in row["seconds"])
        growth = (ratio(row[key][1] / row[key][0]) for key in ("seconds", "bytes"))
        table.append([row["what"], row["arch"], *seconds, *growth, ratio(row["limit"])])
    return table


def as_text(table: Table) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join(
        f"{title:{first}}"
        + "".join(f"  {cell:>{max(width, 9)}}" for cell, width in zip(cells, widths, strict=True))
        for title, *cells in table
    )


def as_markdown(table: Table) -> str:
    lines = [table[0], ["---", *["---:"] * (len(table[0]) - 1)]]
    for title, *cells in table[1:]:
        line = [title.removeprefix("= "), *cells]
        lines.append([f"**{cell}**" for cell in line] if title.startswith("= ") else line)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
