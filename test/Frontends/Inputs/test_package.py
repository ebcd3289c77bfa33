"""The Python package, with no front end."""

import copy
import ctypes
import gc
import importlib.util
import io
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
from gpuidx._backend import Backend
from gpuidx._hooks import Hooks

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

    def test_missing_layer(self):
        Path("alone").mkdir()
        Path("alone", name := "libgpuidx_compile.so.0").symlink_to(gpuidx._library.locate(name))
        command = [sys.executable, "-c", "import gpuidx; gpuidx.enable()"]
        environment = {**os.environ, "GPUIDX_LIBRARY_DIR": "alone"}
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        self.assertIn("NotOptimized: gpuidx launches no variants: cannot load", run.stderr)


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

    def test_plans_can_be_turned_off(self):
        for plans in True, False:
            outcome = Backend(plans, []).assemble("k", [ROLL], "sm_90", [], plan=True)
            self.assertEqual((bool(outcome.plan), "__gpuidx_" in outcome.code), (plans, plans))

    def test_a_failure_is_a_warning(self):
        with self.assertWarnsRegex(gpuidx.NotOptimized, "gpuidx cannot compile k: "):
            self.assertIsNone(Backend(True, []).assemble("k", ["nonsense"], "sm_90", [], True).code)
        self.assertRaises(gpuidx.CompileError, Backend, True, ["--gpuidx-fast"])

    def test_settings_are_in_the_cache_key(self):
        settings = (True, []), (False, []), (True, ["--gpuidx-pow=false"])
        self.assertEqual(len({Backend(*each).cache_key for each in settings}), 3)

    def test_an_import_is_watched(self):
        Path("watched.py").write_text("value = 1")
        seen, finders = [], list(sys.meta_path)
        with Hooks("one") as one, Hooks("two") as two, mock.patch.object(sys, "path", ["."]):
            one._on_import("watched", lambda module: seen.append(module.value))
            one._on_import("never_imported", seen.append)
            two._on_import("watched", lambda module: module.missing)
            sys.meta_path.insert(3, older := types.SimpleNamespace(find_module=lambda *_: None))
            self.assertEqual(copy.deepcopy(importlib.util.find_spec("watched")).name, "watched")
            with self.assertWarnsRegex(gpuidx.NotOptimized, "not know this release of watched"):
                module = importlib.import_module("watched")
            sys.meta_path.remove(older)
            two._on_import("watched", seen.append)
        self.assertEqual((seen, sys.meta_path), ([1, module], finders))
        self.assertIsInstance(module.__spec__.loader, importlib.machinery.SourceFileLoader)

    def test_enable_imports_no_front_end_and_survives_an_untested_one(self):
        Path("old/triton").mkdir(parents=True)
        Path("old/triton/__init__.py").write_text("__version__ = '2.1.0'")
        with mock.patch.object(sys, "path", ["old"]), mock.patch.dict(sys.modules), gpuidx.enable():
            self.assertNotIn("triton", sys.modules)
            with self.assertWarnsRegex(gpuidx.NotOptimized, "not been tested with Triton 2.1.0"):
                importlib.import_module("triton")
        gpuidx.report(text := io.StringIO())
        self.assertIn("Triton 2.1.0", text.getvalue())


unittest.main()
