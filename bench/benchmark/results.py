"""Rows of counts or of times, as they are stored, and what can be read off them."""

import json
import shutil
import statistics
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import BenchError

FORMAT_VERSION = 1
# case, group, and columns, which maps a column to its figures or to {"problem": text}.
Row = dict[str, Any]


def write_file(path: Path, text: str) -> None:
    """Leaves the old file or the new one, never a part. A stream is appended to."""
    hops = [path.absolute()]
    while hops[-1].is_symlink() and hops[-1] not in hops[:-1]:
        hops.append(hops[-1].parent.resolve() / hops[-1].readlink())
    is_open_file = any(hop.parent.resolve().match("/proc/*/fd") for hop in hops)
    if is_open_file or (path.exists() and not path.is_file()):
        with path.open("a") as stream:
            stream.write(text)
        return
    path = hops[-1]
    partial = path.with_name(path.name + ".partial")
    partial.write_text(text)
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)


def dump(results: dict[str, Any]) -> str:
    return json.dumps({"version": FORMAT_VERSION} | results, indent=1) + "\n"


def load(path: Path) -> dict[str, Any]:
    try:
        results = json.loads(path.read_bytes())
    except ValueError as error:
        raise BenchError(f"{path}: not JSON: {error}") from None
    if not isinstance(results, dict) or results.get("version") != FORMAT_VERSION:
        raise BenchError(f"{path}: expected results of version {FORMAT_VERSION}")
    return results


def is_of_cpu(times: dict[str, Any]) -> bool:
    return bool(times.get("card", {}).get("is_cpu"))


def grouped(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def figure(row: Row, column: str, key: str) -> float | None:
    value: float | None = row["columns"].get(column, {}).get(key)
    return value


def notes(rows: Iterable[Row], note: str, prefix: str = "") -> list[str]:
    return [
        f"{' on '.join(row[key] for key in ('case', 'arch') if key in row)}, "
        f"{column}: {prefix}{cell[note]}"
        for row in rows
        for column, cell in row["columns"].items()
        if note in cell
    ]


def problems(rows: Iterable[Row]) -> list[str]:
    return notes(rows, "problem")


def doubts(rows: Iterable[Row]) -> list[str]:
    return notes(rows, "unchecked", "not checked: ")


def skips(rows: Iterable[Row]) -> list[str]:
    skipped = (row for row in rows if "skipped" in row)
    return [f"{row['case']} was skipped: {row['skipped'].rstrip('.')}." for row in skipped]


def slower(row: Row, column: str, other: str = "stock", noise: float = 0) -> float:
    """The share by which `column` takes longer; 0 without a time, or within `noise` seconds."""
    ours, theirs = figure(row, column, "seconds"), figure(row, other, "seconds")
    return ours / theirs - 1 if ours and theirs and abs(ours - theirs) > noise else 0


def gain(rows: Iterable[Row], column: str, key: str) -> float | None:
    """The geometric mean of stock over `column`; None if one of the rows failed."""
    ratios = []
    for row in rows:
        if column in row["columns"]:
            stock, other = figure(row, "stock", key), figure(row, column, key)
            if not stock or not other:
                return None
            ratios.append(stock / other)
    return statistics.geometric_mean(ratios) if ratios else None
