"""The Python package, with no front end."""

import ctypes
import gc
import os
import struct
import subprocess
import sys
import types
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import gpuidx
from gpuidx._hooks import Backend, Hooks, planned_kernel
from gpuidx._literals import respell

ROOT = Path(__file__).parents[3]
ROLL = (ROOT / "bench/frontends/numba/roll_2d.ll").read_text()
SAMPLE = ROOT / "test/Plan/Inputs/sample-v1.plan"
SHAPE = struct.Struct("<2q")


class Compile(unittest.TestCase):
    def test_in_place(self):
        result = gpuidx.compile(ROLL, arch="sm_80")
        self.assertIn(b".target sm_80", result.code)
        self.assertIn("done:", result.report)
        self.assertEqual([f["kernel"] for f in result.functions], [True])
        self.assertEqual(result.plan, b"")

    def test_bitcode_and_options(self):
        bitcode = gpuidx.compile(ROLL, emit="bc", options=["--stock"])
        self.assertNotIn("done:", bitcode.report)
        self.assertIn("done:", gpuidx.compile(bitcode.code, emit="llvm").report)

    def test_plan_names_kernels_of_the_code(self):
        result = gpuidx.compile(ROLL, plan=True)
        (kernel,) = gpuidx.Plan(result.plan).values()
        self.assertTrue(kernel.variants)
        for name in kernel.name, *kernel.variants:
            self.assertIn(f".entry {name}(".encode(), result.code)

    def test_errors(self):
        with self.assertRaisesRegex(gpuidx.CompileError, "^<module 2>:1:1: not valid LLVM"):
            gpuidx.compile(ROLL, "nonsense")
        with self.assertRaisesRegex(gpuidx.CompileError, "invalid option '--fast'"):
            gpuidx.compile(ROLL, options=["--fast"])
        with self.assertRaisesRegex(TypeError, "list of strings"):
            gpuidx.compile(ROLL, options="--fma")
        self.assertRaises(gpuidx.CompileError, gpuidx.compile)

    def test_missing_library(self):
        command = [sys.executable, "-c", "import gpuidx; gpuidx.library_version()"]
        environment = {**os.environ, "GPUIDX_LIBRARY_DIR": "nowhere"}
        run = subprocess.run(command, env=environment, capture_output=True, text=True)
        self.assertIn("LibraryNotFound: cannot load libgpuidx_compile.so.0", run.stderr)


class Plans(unittest.TestCase):
    def setUp(self):
        self.rows = gpuidx.Plan.read(SAMPLE)["rows"]
        gc.collect()

    def test_variant(self):
        launch = self.rows.choose(4, [256], [4100, 1000, SHAPE.pack(7, 9)])
        self.assertEqual((launch.name, launch.is_variant), ("rows__gpuidx_narrow", True))
        self.assertEqual(launch.extra, struct.pack("<2Iq", -(-(2**34) // 7), 3, 2))
        pointers = (ctypes.c_void_p * 4).from_address(launch.params)
        self.assertEqual(ctypes.c_int64.from_address(pointers[1]).value, 1000)
        self.assertEqual(ctypes.string_at(pointers[3], 16), launch.extra)

    def test_edge_of_a_guard(self):
        self.assertTrue(self.rows.choose(4, 256, [None, 2**31 - 1, SHAPE.pack(2, 1)]).is_variant)
        for n in 2**31, -1:
            args = None, n, SHAPE.pack(2, 1)
            launch = self.rows.choose((4, 2), 256, args)
            self.assertEqual((launch.name, launch.grid, launch.extra), ("rows", (4, 2, 1), b""))
            self.assertIn(f"is {n}, not in", self.rows.explain(4, 256, args))

    def test_addresses(self):
        for address, grain in (4096, 4), (4100, 1):
            array = types.SimpleNamespace(__cuda_array_interface__={"data": (address, False)})
            tensor = types.SimpleNamespace(data_ptr=lambda address=address: address)
            for pointer in address, ctypes.c_void_p(address), array, tensor:
                launch = self.rows.choose(4, 256, [pointer, ctypes.c_int64(9), SHAPE.pack(7, 7)])
                self.assertEqual((launch.grain, launch.block[0]), (grain, 256 // grain))

    def test_threads(self):
        def extra(divisor):
            return self.rows.choose(4, 256, [4, 1000, SHAPE.pack(divisor, 1)]).extra

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(extra, range(300))), list(map(extra, range(300))))

    def test_bad_launches(self):
        shape = SHAPE.pack(7, 7)
        for message, grid, args in (
            ("takes 3 arguments, but 2 were given", 4, [0, 1]),
            ("argument 2 of rows must be 8 bytes: it has 4", 4, [0, ctypes.c_int32(1), shape]),
            ("argument 2 of rows must be 8 bytes", 4, [0, 2**64, shape]),
            ("argument 1 of rows must be 8 bytes", 4, ["text", 1, shape]),
            ("the grid must be one to three sizes", 2**32 + 4, [0, 1, shape]),
            ("the grid must be one to three sizes", (1, 1, 1, 1), [0, 1, shape]),
        ):
            with self.assertRaisesRegex(ValueError, message):
                self.rows.choose(grid, 256, args)

    def test_bad_plans(self):
        self.assertRaises(gpuidx.PlanError, gpuidx.Plan, SAMPLE.read_bytes()[:-3])
        with self.assertRaisesRegex(gpuidx.PlanError, "test_package.py: .*not a"):
            gpuidx.Plan.read(__file__)


class FrontEnds(unittest.TestCase):
    def test_untested_versions(self):
        for module, enable in ("numba_cuda", gpuidx.enable_numba), ("triton", gpuidx.enable_triton):
            for stand_in, message in (
                (types.SimpleNamespace(__version__="3.60.1"), "not been tested with .* 3.60.1"),
                (None, "cannot be imported"),
            ):
                with mock.patch.dict(sys.modules, {module: stand_in}):
                    self.assertRaisesRegex(gpuidx.UntestedVersion, message, enable)

    def test_hooks_do_not_pile_up(self):
        owner = types.SimpleNamespace(size=lambda: 1)
        for _ in range(2):
            hooks = Hooks("test")
            hooks._wrap(owner, "size", lambda original: original() + 1)
        self.assertEqual(owner.size(), 2)
        hooks.disable()
        self.assertEqual(owner.size(), 1)

    def test_the_plan_travels_in_the_ptx(self):
        (name,) = gpuidx.Plan(gpuidx.compile(ROLL, plan=True).plan)
        for plans in True, False:
            ptx = Backend(plans, []).assemble(name, [ROLL], "sm_90", [], plan=True)
            self.assertEqual(bool(planned_kernel(ptx, name)), plans)

    def test_a_failure_is_a_warning(self):
        with self.assertWarnsRegex(gpuidx.NotOptimized, "gpuidx cannot compile k: "):
            self.assertIsNone(Backend(True, []).assemble("k", ["nonsense"], "sm_90", [], True))
        self.assertRaises(gpuidx.CompileError, Backend, True, ["--gpuidx-fast"])

    def test_settings_are_in_the_cache_key(self):
        settings = (True, []), (False, []), (True, ["--gpuidx-pow=false"])
        self.assertEqual(len({Backend(*each).cache_key for each in settings}), 3)

    def test_literals(self):
        for new, old in (
            ("fadd float %double, f0x3F800001", "fadd float %double, 0x3FF0000020000000"),
            ("float f0xFF800001", "float 0xFFF0000020000000"),
            ("double f0x0000000000000001", "double 0x0000000000000001"),
            ("@f(half f0x3C01, bfloat f0x3C01)", "@f(half 0xH3C01, bfloat 0xR3C01)"),
            ("<float -inf, float +qnan>", "<float 0xFFF0000000000000, float 0x7FF8000000000000>"),
            ("float -0.000000e+00", "float 0x8000000000000000"),
            ("float 1.000000e-01", "float 0x3FB99999A0000000"),
            ("double 1.000000e-01", "double 0x3FB999999999999A"),
            ("half 1.000000e-01", "half 0x3FB9980000000000"),
            ("float 1.401298e-45", "float 0x36A0000000000000"),
            # The nearest double is halfway between two floats.
            ("float 7.038531e-26", "float 0x3AB5C87FA0000000"),
        ):
            self.assertEqual(respell(new), old)
        for kept in 'asm "mov 1.0e+00"', "float %f0x3F800001", "float 0x3FB99999A0000000":
            self.assertEqual(respell(kept), kept)


unittest.main()
