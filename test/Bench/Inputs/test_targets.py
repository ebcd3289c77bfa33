"""python test_targets.py BUILD: each rule of --check, at its limit and just past it."""

import sys
import unittest
from pathlib import Path
from typing import Any

from benchmark import BENCH, results, targets
from benchmark.toolchain import Toolchain

TOOLS = Toolchain(Path(sys.argv.pop()), Path())


def cell(instructions: int = 100, registers: int = 32, waits: int = 1, **more: Any) -> Any:
    own = {"instructions": instructions, "registers": registers}
    launch = own | {"waits": waits, "blocks": 100_000, "block_threads": 256}
    return own | {"spills": "spilled" in more, "launch": launch} | more


def check(group: str = "any", **columns: Any) -> list[str]:
    row = {"case": "k", "group": group, "arch": "sm_90", "bytes": 10**8}
    row["columns"] = {"stock": cell()} | columns
    return list(targets.shortfalls(TOOLS, [row], BENCH / "targets.toml"))


class Targets(unittest.TestCase):
    def test_instructions(self) -> None:
        self.assertEqual(check(inplace=cell()) + check("edge", inplace=cell(110)), [])
        self.assertEqual(
            check(inplace=cell(101)) + check("edge", inplace=cell(111)),
            [f"k on sm_90, inplace: {n} instructions, against stock's 100" for n in (101, 111)],
        )

    def test_spills(self) -> None:
        few, many = (cell(spilled={"stores": n, "loads": 8}) for n in (8, 12))
        self.assertEqual(check(stock=many, inplace=few), [])
        self.assertEqual(
            check(stock=few, inplace=many), ["k on sm_90, inplace: spills more than stock"]
        )

    def test_occupancy(self) -> None:
        self.assertEqual(check(stock=cell(registers=16), inplace=cell()), [])
        # An RTX 4090 holds only six such blocks anyway.
        self.assertEqual(
            check(inplace=cell(registers=33)),
            ["k on h100, inplace: 6 resident blocks, against stock's 8"],
        )

    def test_planned_is_not_behind(self) -> None:
        self.assertEqual(check(inplace=cell(), nograin=cell(50), planned=cell(50)), [])
        self.assertEqual(check(inplace=cell(), nograin=cell(50), planned=cell(51)), [])
        found = check(inplace=cell(), nograin=cell(50), planned=cell(70))
        self.assertRegex("\n".join(found), "^k on h100, planned: .* behind nograin by the model")

    def test_each_card_has_its_own_choice(self) -> None:
        planned = cell(50, launch_on={"rtx4090": cell(50, waits=8)["launch"]})
        (found,) = check(inplace=cell(), planned=planned)
        self.assertRegex(found, "k on rtx4090, planned: .* behind inplace")

    def test_cpu_times(self) -> None:
        rows = results.load(Path(__file__).with_name("times-cpu.json"))["rows"]
        limits = targets.read(BENCH / "targets.toml")["cpu"]
        self.assertEqual(
            list(targets.cpu_verdicts(rows, limits)),
            [
                (True, "index, planned: gains 2.00x, and the target is 1.3x"),
                (False, "dense, planned: gains 1.00x, and the target is 1.5x"),
                (False, "inplace, over 5% slower than stock: slower by 6%"),
                (True, "planned, over 5% slower than stock: none"),
            ],
        )


unittest.main()
