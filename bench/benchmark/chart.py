"""The chart: each group's gain over stock, in time and in executed instructions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .results import Row, gain, grouped

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BARS = {
    "tuned": ("tuned by hand", "#999999"),
    "inplace": ("gpuidx, in place", "#56b4e9"),
    "planned": ("gpuidx, planned", "#0072b2"),
}
BAR_HEIGHT = 0.28


def draw_panel(axes: Axes, title: str, rows: Sequence[Row], key: str) -> None:
    groups = grouped(rows, "group")
    for slot, (column, (label, colour)) in enumerate(BARS.items(), -1):
        # A bar over only some of a group's rows would not compare with its neighbours.
        gains = {
            place + slot * BAR_HEIGHT: value
            for place, members in enumerate(groups.values())
            if all(column in row["columns"] for row in members)
            and (value := gain(members, column, key))
        }
        if gains:
            bars = axes.barh(list(gains), list(gains.values()), BAR_HEIGHT, color=colour)
            bars.set_label(label)
            axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=7)
    axes.axvline(1, color="black", linewidth=0.6)
    axes.set_yticks(range(len(groups)), [f"{name} ({len(m)})" for name, m in groups.items()])
    axes.set_ylim(len(groups) - 0.5, -0.5)
    axes.margins(x=0.1)
    axes.set_title(title, fontsize=10)
    axes.set_xlabel("geometric mean over a group's cases; stock LLVM is 1", fontsize=8)
    axes.spines[["top", "right"]].set_visible(False)


def draw(counts: dict[str, Any], times: dict[str, Any] | None, path: Path) -> None:
    arch, rows = next(iter(grouped(counts["rows"], "arch").items()))
    panels = [(f"Times fewer instructions executed on {arch}", rows, "instructions")]
    if times:
        timed = [row for row in times["rows"] if row["columns"]]
        panels.insert(0, (f"Speed-up measured on {times['device']}", timed, "seconds"))

    figure = Figure(figsize=(6 * len(panels), 5.6), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        draw_panel(axes, *panel)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(BARS), frameon=False)
    # The same results give the same file.
    with mpl.rc_context({"svg.hashsalt": "gpuidx", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
