"""Checks and times the Python package's hooks on an NVIDIA GPU.

usage: time_hooks.py numba|triton|torch|cupy stock|inplace|planned

Each kernel's result is compared with PyTorch's or CuPy's own. A line gives the median GPU time of
a large launch, and the host time of a small one.
"""

import fcntl
import statistics
import sys
import time
import warnings
from pathlib import Path

import gpuidx

HERE = Path(__file__).parent
front_end, mode = sys.argv[1:]
warnings.simplefilter("error", gpuidx.NotOptimized)


def enable(hook):
    if mode != "stock":
        hook(plans=mode == "planned", allow_untested=True)


def measure(name, library, prepare):
    """`prepare(shape)` gives a launch, and a function that tells if its result is right."""
    event = library.cuda.Event
    is_torch = library.__name__ == "torch"
    milliseconds = event.elapsed_time if is_torch else library.cuda.get_elapsed_time
    small, small_is_right = prepare((3, 5, 7))
    small()
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Several runs may compile at once, but not measure.
        large, large_is_right = prepare((301, 401, 503))
        large()
        right = small_is_right() and large_is_right()

        times = []
        for _ in range(11):
            start, stop = (event(enable_timing=True) if is_torch else event() for _ in range(2))
            large()
            start.record()
            for _ in range(5):
                large()
            stop.record()
            stop.synchronize()
            times.append(milliseconds(start, stop) * 1000 / 5)
        began = time.perf_counter()
        for _ in range(1000):
            small()
        host = (time.perf_counter() - began) * 1000
    print(
        f"{front_end} {mode} {name}: {'right' if right else 'WRONG'}, "
        f"{statistics.median(times):.0f} us on the GPU, {host:.1f} us on the host"
    )
    return right


def check_numba():
    import cupy
    from numba import cuda

    sys.path.insert(0, str(HERE / "numba"))
    import kernels

    warnings.filterwarnings("ignore", "Grid size")
    enable(gpuidx.enable_numba)
    unravel, roll = cuda.jit(kernels.unravel_3d), cuda.jit(kernels.roll_2d)

    @cuda.jit
    def warps(out, divisor):
        i = cuda.grid(1)
        v = i // divisor
        out[i] = cuda.shfl_xor_sync(-1, v, 9) * 2 + cuda.any_sync(-1, v == 3)

    out, v = cupy.empty(256, cupy.int64), cupy.arange(256) // 7
    warps[2, 128](out, 7)
    some = (v == 3).reshape(-1, 32).any(1).repeat(32)
    warps_are_right = bool((out == v[cupy.arange(256) ^ 9] * 2 + some).all())
    print(f"numba {mode} warps: {'right' if warps_are_right else 'WRONG'}")

    def launch(kernel, out, src, expected, *more):
        arrays = [cuda.as_cuda_array(array, sync=False) for array in (out, src)]
        configured = kernel[-(-out.size // 256), 256]
        return lambda: configured(*arrays, *more), lambda: bool((out == expected).all())

    def copy(shape):
        src = cupy.random.rand(shape[1], shape[0], shape[2], dtype="f").transpose(1, 0, 2)
        return launch(unravel, cupy.zeros(shape, "f"), src, src)

    def shift(shape):
        src = cupy.random.rand(shape[0] * shape[1], shape[2], dtype="f")
        return launch(roll, cupy.zeros_like(src), src, cupy.roll(src, (1, 5), (0, 1)), 5)

    return [warps_are_right, measure("unravel_3d", cupy, copy), measure("roll_2d", cupy, shift)]


def check_triton():
    global tl  # Triton looks a kernel's names up in its module.
    import torch
    import triton
    import triton.language as tl

    enable(gpuidx.enable_triton)

    @triton.jit
    def swap(out, src, a: tl.int64, b: tl.int64, c: tl.int64, scale, BLOCK: tl.constexpr):
        x = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
        i, j, k = x // (b * c), x // c % b, x % c
        tl.store(out + x, scale * tl.load(src + (j * a + i) * c + k, i < a), i < a)

    def prepare(shape):
        out, src = torch.zeros(shape).cuda(), torch.rand(shape[1], shape[0], shape[2]).cuda()
        configured = swap[(triton.cdiv(out.numel(), 512),)]
        return (
            lambda: configured(out, src, *shape, 2.0, BLOCK=512),
            lambda: torch.equal(out, 2 * src.transpose(0, 1)),
        )

    return [measure("swap", torch, prepare)]


def check_torch():
    import torch

    enable(gpuidx.enable_triton)

    def add(a, b):
        return a.transpose(0, 1).contiguous() + b

    compiled = torch.compile(add, dynamic=True)

    def prepare(shape):
        a, b = torch.rand(shape[1], shape[0], shape[2]).cuda(), torch.rand(shape[1], 1).cuda()
        return lambda: compiled(a, b), lambda: torch.equal(compiled(a, b), add(a, b))

    return [measure("add", torch, prepare)]


def check_cupy():
    import cupy
    import numpy as np

    options = ["--stock"] if mode == "stock" else []
    ir = (HERE / "numba/roll_2d.ll").read_text()
    (name,) = gpuidx.Plan(gpuidx.compile(ir, plan=True).plan)
    compiled = gpuidx.compile(ir, plan=mode == "planned", options=options)
    module = cupy.cuda.Module()
    module.load(compiled.code)

    def prepare(shape):
        src = cupy.random.rand(shape[0] * shape[1], shape[2], dtype="f")
        out = cupy.zeros_like(src)
        args = [x for a in (out, src) for x in (0, 0, a.size, 4, a, *a.shape, *a.strides)] + [5]
        chosen, grid, block = name, (-(-out.size // 256),), (256,)
        if compiled.plan:
            launch = gpuidx.Plan(compiled.plan)[name].choose(grid, block, args)
            chosen, grid, block = launch.name, launch.grid, launch.block
            if launch.extra:
                args.append(np.frombuffer(launch.extra, f"V{len(launch.extra)}"))
        function = module.get_function(chosen)
        return (
            lambda: function(grid, block, tuple(args)),
            lambda: bool((out == cupy.roll(src, (1, 5), (0, 1))).all()),
        )

    return [measure("roll_2d", cupy, prepare)]


checks = {"numba": check_numba, "triton": check_triton, "torch": check_torch, "cupy": check_cupy}
sys.exit(not all(checks[front_end]()))
