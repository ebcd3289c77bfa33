"""Holds counts to the figures of bench/targets.toml."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .results import Row, gain, grouped
from .tables import ratio
from .toolchain import grain_of, is_ours


def cell_shortfalls(row: Row, column: str, limits: dict[str, Any]) -> Iterator[str]:
    stock, ours = row["columns"].get("stock"), row["columns"][column]
    if not stock or "problem" in stock or "problem" in ours:
        return
    allowed = stock["instructions"] + limits["extra_instructions"].get(row["group"], 0)
    if ours["instructions"] > allowed:
        yield f"{ours['instructions']} instructions, against stock's {stock['instructions']}"
    if ours["spills"] and not stock["spills"]:
        yield "spills, and stock does not"
    if grain_of(column) is not None and row["group"] in limits["registers"]:
        most = max(stock["registers"], limits["registers"][row["group"]])
        if ours["registers"] > most:
            yield f"{ours['registers']} registers; at most {most} are allowed"


def shortfalls(rows: list[Row], path: Path) -> Iterator[str]:
    limits = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    for arch, of_arch in grouped(rows, "arch").items():
        for group, members in grouped(of_arch, "group").items():
            for column in filter(is_ours, members[0]["columns"]):
                wanted = limits["gain"].get(column, {}).get(group, {}).get(arch)
                reached = gain(members, column, "instructions")
                if wanted and (reached or 0) < wanted:
                    yield f"{group} on {arch}, {column}: gains {ratio(reached)}, not {wanted}x"
                for row in members:
                    for text in cell_shortfalls(row, column, limits):
                        yield f"{row['case']} on {arch}, {column}: {text}"
