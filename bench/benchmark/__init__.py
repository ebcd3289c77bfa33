"""Counts and times the cases of bench/cases.toml. bench/run is the way in."""

from pathlib import Path

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent


class BenchError(Exception):
    """Bad input, or a tool that failed. The text is for the user."""
