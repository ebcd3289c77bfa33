"""Plans for a device. The stand-in's has 16 multiprocessors, and keeps one limit to itself."""

import ctypes
import struct
import unittest
import zlib
from pathlib import Path
from unittest import mock

import gpuidx

SAMPLE = Path(__file__).parents[2] / "Plan/Inputs/sample-v1.plan"


def numbers(*values):
    encoded = bytearray()
    for value in values:
        while value >= 128:
            encoded.append(value & 127 | 128)
            value >>= 7
        encoded.append(value)
    return bytes(encoded)


def text(string):
    return numbers(len(string)) + string.encode()


def make_plan():
    """By docs/plans.md. The kernel has a variant for cards that hold at most 40000 threads."""
    constant, resident, work = 0, 34, numbers(0, 0, 0, 0)
    limits, card = numbers(*[1024] * 10), numbers(132, 2048, 32, 65536, 32, 128, 1980, 3100, 680)
    nodes = numbers(2, resident, 64, constant, 64, 2 * 1)
    condition = numbers(0, 0, 2 * 0, 2 * 40000, 0) + text("a small card")
    variant = numbers(1) + text("_small") + numbers(1) + work + numbers(1) + condition
    variant += numbers(*[1] * 6, 0, 0)
    kernel = text("k") + numbers(1) + limits + card + work + numbers(0) + nodes + numbers(1)
    body = numbers(1) + kernel + variant
    return b"\x89GPUIDX\n" + struct.pack("<3I", 2, len(body), zlib.crc32(body)) + body


PLAN = make_plan()


class Devices(unittest.TestCase):
    def test_described(self):
        for device, name in (
            (None, "k"),
            (gpuidx.Device(), "k"),
            (gpuidx.Device(multiprocessors=19), "k_small"),
            (gpuidx.Device(multiprocessors=20), "k"),
            (gpuidx.Device(multiprocessors=20, threads=1536), "k_small"),
        ):
            self.assertEqual(gpuidx.Plan(PLAN, device)["k"].choose(1, 1, []).name, name)

    def test_bad_figures(self):
        for figure in -1, 2**32, 1.5:
            self.assertRaisesRegex(ValueError, "must be integers", gpuidx.Device, figure)

    def test_a_plan_from_before_cards(self):
        rows = gpuidx.Plan.read(SAMPLE, gpuidx.Device(16, 1536))["rows"]
        launch = rows.choose(4, 256, [4100, 1000, struct.pack("<2q", 7, 9)])
        self.assertEqual(launch.name, "rows__gpuidx_narrow")

    def test_the_driver_is_asked(self):
        ctypes.CDLL("libcuda.so.1").cuInit(0)
        self.assertEqual(gpuidx.current_device(), gpuidx.Device(16, 2048, 0, 65536, 1980, 167))
        kernel = gpuidx.Plan(PLAN, gpuidx.current_device())["k"]
        self.assertEqual(kernel.choose(1, 1, []).name, "k_small")

    def test_a_driver_that_cannot_be_asked(self):
        with mock.patch("gpuidx._device.CDLL", side_effect=OSError):
            self.assertEqual(gpuidx.current_device(), gpuidx.Device())


unittest.main()
