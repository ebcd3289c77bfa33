"""Holds counts, the model's estimates and CPU times to the figures of bench/targets.toml."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import BenchError, estimate, model
from .results import Row, figure, gain, grouped, slower
from .tables import ratio
from .toolchain import Toolchain, grain_of, is_ours, original_of

# Whether a target is met, and what was found.
Verdict = tuple[bool, str]


def cell_shortfalls(row: Row, column: str, limits: dict[str, Any]) -> Iterator[str]:
    name = original_of(column)
    stock, ours = row["columns"].get(name), row["columns"].get(column)
    if not stock or not ours or "problem" in stock or "problem" in ours:
        return
    allowed = stock["instructions"] + limits["extra_instructions"].get(row["group"], 0)
    if ours["instructions"] > allowed:
        yield f"{ours['instructions']} instructions, against {name}'s {stock['instructions']}"
    if ours["spills"] and not stock["spills"]:
        yield f"spills, and {name} does not"
    elif any(amount > stock["spilled"][kind] for kind, amount in ours.get("spilled", {}).items()):
        yield f"spills more than {name}"
    if grain_of(column) is not None and row["group"] in limits["registers"]:
        most = max(stock["registers"], limits["registers"][row["group"]])
        if ours["registers"] > most:
            yield f"{ours['registers']} registers; at most {most} are allowed"


def count_shortfalls(rows: list[Row], limits: dict[str, Any]) -> Iterator[str]:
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


def model_shortfalls(row: Row, limits: dict[str, Any]) -> Iterator[str]:
    stock, ours = (figure(row, column, "resident_blocks") for column in ("stock", "inplace"))
    if stock and ours and ours < stock:
        yield f"inplace: {ours} resident blocks, against stock's {stock}"
    for rival in ("inplace", "nograin"):
        planned, other = (figure(row, column, "seconds") for column in ("planned", rival))
        if planned and other and planned > other * (1 + limits.get("behind", 0)):
            yield f"planned: {planned / other - 1:.2%} behind {rival} by the model"


def read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BenchError(f"{path}: {error}") from None


def gain_verdicts(rows: list[Row], limits: dict[str, Any], key: str) -> Iterator[Verdict]:
    """For each target whose group and column were measured."""
    for column, of_column in limits.get("gain", {}).items():
        for group, members in grouped(rows, "group").items():
            if group in of_column and any(column in row["columns"] for row in members):
                reached, wanted = gain(members, column, key), of_column[group]
                text = f"{group}, {column}: gains {ratio(reached)}, and the target is {wanted}x"
                yield (reached or 0) >= wanted, text


def cpu_verdicts(rows: list[Row], limits: dict[str, Any]) -> Iterator[Verdict]:
    yield from gain_verdicts(rows, limits, "seconds")
    for column in ("inplace", "nograin", "planned"):
        if "slower" in limits and any(column in row["columns"] for row in rows):
            losses = [
                f"{row['case']} by {slower(row, column):.0%}"
                for row in rows
                if slower(row, column, noise=limits.get("noise", 0)) > limits["slower"]
            ]
            names = ", ".join(losses) or "none"
            yield not losses, f"{column}, over {limits['slower']:.0%} slower than stock: {names}"


def shortfalls(tools: Toolchain, rows: list[Row], path: Path) -> Iterator[str]:
    limits = read(path)
    yield from count_shortfalls(rows, limits)
    for card in model.CARDS:
        for row in estimate.on_card(tools, card, rows):
            for text in model_shortfalls(row, limits):
                yield f"{row['case']} on {card.name}, {text}"
