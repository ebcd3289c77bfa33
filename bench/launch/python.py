"""Measures the host time of a front end's launch, on the stand-in driver. python.sh runs it.

usage: python.py numba|triton|torch|cupy|warp|taichi
"""

import io
import sys
import timeit
from collections.abc import Callable

import gpuidx
import numpy as np

Launch = Callable[[], object]
ROWS, COLUMNS = 600, 700


def use_numba() -> Launch:
    from numba import cuda

    @cuda.jit
    def transpose(out, src):
        row, column = divmod(cuda.grid(1), out.shape[1])
        if row < out.shape[0]:
            out[row, column] = src[column, row]

    out, src = cuda.device_array((ROWS, COLUMNS)), cuda.device_array((COLUMNS, ROWS))
    configured = transpose[1641, 256]
    return lambda: configured(out, src)


def use_triton() -> Launch:
    global tl  # Triton looks a kernel's names up in its module.
    import torch
    import triton
    import triton.language as tl

    @triton.jit
    def transpose(out, src, rows: tl.int64, columns: tl.int64):
        flat = tl.program_id(0) * 512 + tl.arange(0, 512)
        inside = flat < rows * columns
        value = tl.load(src + flat % columns * rows + flat // columns, inside)
        tl.store(out + flat, value, inside)

    out, src = (torch.empty(ROWS * COLUMNS, device="cuda") for _ in range(2))
    configured = transpose[(821,)]
    return lambda: configured(out, src, ROWS, COLUMNS)


def use_torch() -> Launch:
    import torch

    compiled = torch.compile(lambda x: x.permute(1, 0, 2).contiguous(), dynamic=True)
    src = torch.empty(20, 30, COLUMNS, device="cuda")
    return lambda: compiled(src)


def use_cupy() -> Launch:
    import cupy

    out, src = cupy.empty((ROWS, COLUMNS)), cupy.empty((COLUMNS, ROWS)).T
    return lambda: cupy.negative(src, out)


def use_warp() -> Launch:
    global wp
    import warp as wp

    @wp.kernel
    def transpose(out: wp.array2d(dtype=float), src: wp.array2d(dtype=float)):
        i, j = wp.tid()
        out[i, j] = src[j, i]

    out, src = (wp.array(np.ones(shape, "f4")) for shape in ((ROWS, COLUMNS), (COLUMNS, ROWS)))
    return wp.launch(transpose, dim=out.shape, inputs=[out, src], record_cmd=True).launch


def use_taichi() -> Launch:
    global ti
    import taichi as ti

    ti.init(arch=ti.cuda, enable_fallback=False, device_memory_GB=0.25)

    @ti.kernel
    def transpose(out: ti.types.ndarray(), src: ti.types.ndarray()):
        for i, j in out:
            out[i, j] = src[j, i]

    out, src = ti.ndarray(ti.f32, (ROWS, COLUMNS)), ti.ndarray(ti.f32, (COLUMNS, ROWS))
    return lambda: transpose(out, src)


gpuidx.enable()
launch = globals()[f"use_{sys.argv[1]}"]()
launch()
best = min(timeit.repeat(launch, number=10, repeat=1000)) / 10
gpuidx.report(report := io.StringIO())
print(f"{best * 1e6:.2f} us, {'a variant' if '  variant ' in report.getvalue() else 'no variant'}")
