"""The hooks into Triton, from @triton.jit to the driver's door."""

import ctypes
import io
import re
import unittest
import warnings
from pathlib import Path

import gpuidx
import triton
import triton.language as tl
from stand_in import check_planned, recording
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.language.extra import libdevice
from triton_stand_in import STREAM, Tensor

A, B, OUT = Tensor(0x10000), Tensor(0x20000), Tensor(0x30000)


def permute_add(a, b, out, ks0: tl.int64, ks1: tl.int64, ks2: tl.int64, n, BLOCK: tl.constexpr):
    x = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x0, x1, x2 = x % ks0, x // ks0 % ks1, x // ks2
    total = tl.load(a + (x1 + ks1 * x0 + ks0 * ks1 * x2), x < n) + tl.load(b + x1, x < n)
    tl.store(out + x, total, x < n)


def scalars(out, unused, factor, one, negate, divisor):
    x = tl.program_id(0).to(tl.int64) * 128 + tl.arange(0, 128)
    value = (x // divisor + one) * factor
    tl.store(out + x, tl.where(negate, -value, value))


def constants(out, divisor):
    x = tl.program_id(0).to(tl.int64) * 128 + tl.arange(0, 128)
    v = tl.load(out + x // divisor)
    v = tl.where(v > 7.038531e-26, v * 0.1 + 1e-42, float("-inf"))
    tl.store(out + x, (v.to(tl.float64) * 0.3).to(tl.float32) + 1.2345678)


def repeat(a, out, times: tl.int64):
    x = tl.program_id(0).to(tl.int64) * 512 + tl.arange(0, 512)
    tl.store(out + x, tl.load(a + x // times))


def tallied(a, out, times: tl.int64):
    x = tl.program_id(0).to(tl.int64) * 512 + tl.arange(0, 512)
    tl.store(out + x, tl.load(a + x % times))


def power(a, out, exponent):
    x = tl.program_id(0) * 512 + tl.arange(0, 512)
    tl.store(out + x, libdevice.pow(tl.load(a + x), exponent))


def power_and_sum(a, out, divisor: tl.int64):
    x = tl.program_id(0) * 512 + tl.arange(0, 512)
    u, v = tl.load(a + x), tl.load(a + x // divisor)
    tl.store(out + x, u * v + u * u)
    tl.store(a + x, libdevice.pow(u, 3.0) + libdevice.pow(u, v))


def short_sum(out, divisor: tl.int64):
    x = tl.program_id(0) * 512 + tl.arange(0, 512)
    u, v = tl.load(out + x), tl.load(out + x // divisor)
    tl.store(out + x, u * v + u * u)


def fill(out):
    tl.store(out + tl.arange(0, 128), 1.0)


def product(out, divisor):
    tile = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    v = tl.load(out + tile // divisor)
    tl.store(out + tile, tl.dot(v, v))


def add(kernel, ks0=100, a=A, **options):
    return kernel[(512,)](a, B, OUT, ks0, 37, 3700, 77700, BLOCK=512, **options)


def code_of(compiled):
    return compiled.asm["ptx"], compiled.asm["cubin"]


class Triton(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("error", gpuidx.NotOptimized)
        self.hooks = self.enterContext(gpuidx.enable_triton())

    def test_planned(self):
        kernel = triton.jit(permute_add)
        compiled = add(kernel)
        Path("permute_add.ll").write_text(compiled.asm["llir"])
        self.assertIn("\n.target sm_90a\n", compiled.asm["ptx"])
        for ks0, is_variant in (100, True), (-100, False), (3, True):
            made = check_planned(self, *code_of(compiled), lambda ks0=ks0: add(kernel, ks0))
            self.assertEqual(("__gpuidx_" in made.name, made.stream), (is_variant, STREAM))

    def test_a_capture_records_the_original(self):
        driver, stream = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(STREAM)
        kernel = triton.jit(permute_add)
        add(kernel)
        with recording() as launches:
            self.assertEqual(driver.cuStreamBeginCapture_v2(stream, 0), 0)
            add(kernel)
            driver.cuStreamEndCapture(stream, ctypes.byref(ctypes.c_void_p()))
            add(kernel)
        self.assertEqual(["__gpuidx_" in made.name for made in launches], [False, True])

    def test_scalars(self):
        kernel = triton.jit(scalars)

        def run():
            return kernel[(300, 2)](OUT, None, 0.1, 1, True, 7)

        self.assertIn("__gpuidx_", check_planned(self, *code_of(run()), run).name)

    def test_launches_without_a_variant(self):
        kernel = triton.jit(permute_add)
        with recording() as launches:
            add(kernel, launch_pdl=True)
            kernel[(0,)](A, B, OUT, 100, 37, 3700, 77700, BLOCK=512)
        self.assertEqual([launch.name for launch in launches], ["permute_add"])

    def test_launch_hooks_run_once(self):
        kernel, calls = triton.jit(permute_add), []
        for chain in triton.knobs.runtime.launch_enter_hook, triton.knobs.runtime.launch_exit_hook:
            chain.add(calls.append)
            self.addCleanup(chain.remove, calls.append)
        with recording(refuses=lambda name: "__gpuidx_" in name) as launches:
            add(kernel)
            add(kernel)
        self.assertEqual(["__gpuidx_" in made.name for made in launches], [True, False, False])
        self.assertEqual([call.get()["name"] for call in calls], ["permute_add"] * 4)

    def test_the_disk_cache(self):
        def launch():
            with recording() as launches:
                ptx = triton.jit(repeat)[(512,)](A, OUT, 7).asm["ptx"]
            return "rcp.approx" in ptx, "__gpuidx_" in launches[0].name

        self.assertEqual([launch(), launch()], [(True, True)] * 2)
        with gpuidx.enable_triton(plans=False):
            self.assertEqual(launch(), (True, False))
        self.assertEqual(launch(), (False, False))

    def test_constants_keep_their_bits(self):
        def compiled():
            ptx = triton.jit(constants)[(1,)](OUT, 7).asm["ptx"]
            return "__gpuidx_" in ptx, set(re.findall(r"\b0[fd][0-9A-F]{8,}", ptx))

        is_ours, ours = compiled()
        self.hooks.disable()
        self.assertEqual((is_ours, len(ours)), (True, 6))
        self.assertEqual(compiled(), (False, ours))

    def test_left_to_triton(self):
        for function, args, reason in (
            (fill, [OUT], "there is nothing to gain"),
            (product, [OUT, 7], "it uses matrix instructions"),
            (short_sum, [Tensor(0x30000, "bfloat16"), 7], "its float bits could change"),
        ):
            with self.assertLogs("gpuidx") as log:
                triton.jit(function)[(1,)](*args)
            self.assertIn(reason, log.output[-1])

    def test_the_report(self):
        kernel = triton.jit(tallied)
        for divisor in 7, 9, -7:
            kernel[(512,)](A, OUT, divisor)
        triton.jit(product)[(1,)](OUT, 7)
        triton.jit(repeat)[(512,)](A, OUT, 7, launch_pdl=True)
        gpuidx.report(text := io.StringIO())
        for expected in (
            r"tallied\n +1  the original, .*:\n +not \w+: .* is -7, .*\n(.*\n)*? +2  variant \w+\n",
            r"product\n  left to the front end: it uses matrix instructions\n",
            r"repeat\n  optimized in place\n(  .*\n)*  .*done: ",
        ):
            self.assertRegex(text.getvalue(), expected)

    def test_amd(self):
        kernel = triton.jit(constants)
        source = ASTSource(kernel, {"out": "*fp32", "divisor": "i64"})
        ours = triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
        self.hooks.disable()
        stock = triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
        self.assertEqual((ours.name, ours.asm["hsaco"][:4]), ("constants", b"\x7fELF"))
        is_optimized = ours.asm["amdgcn"] != stock.asm["amdgcn"]
        self.assertEqual(is_optimized, not triton.__version__.startswith("3.9."))

    def test_pow_is_expanded(self):
        with self.assertLogs("gpuidx") as log:
            compiled = triton.jit(power)[(512,)](A, OUT, 3.0)
        self.assertRegex(log.output[0], r"done: .*\[gpuidx-pow\]")
        self.assertIn("__gpuidx_", compiled.asm["ptx"])

    def test_pow_stays_beside_a_sum_that_could_fuse_otherwise(self):
        with self.assertLogs("gpuidx") as log:
            triton.jit(power_and_sum)[(512,)](A, OUT, 7)
        self.assertNotIn("expanded pow", "".join(log.output))
        # The library's pow, now inlined, has a NaN with a payload.
        self.assertIn("done: variant", log.output[-1])


unittest.main()
