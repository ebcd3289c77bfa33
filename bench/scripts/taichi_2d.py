"""Taichi loops over a 2-D ndarray."""

# kernel: ^scale_.*range_for

import sys

import numpy as np
import taichi as ti

ti.init(arch=ti.cuda, enable_fallback=False)
SHAPE = (30, 50) if "--small" in sys.argv else (4000, 8000)


@ti.kernel
def scale(a: ti.types.ndarray(), b: ti.types.ndarray()):
    for i, j in a:
        b[i, j] = a[i, j] * 2


for dtype, element in [(ti.f16, np.float16)] * ("--small" in sys.argv) + [(ti.f32, np.float32)]:
    x = np.random.default_rng(1).random(SHAPE).astype(element)
    a, b = ti.ndarray(dtype, SHAPE), ti.ndarray(dtype, SHAPE)
    a.from_numpy(x)
    scale(a, b)
    assert np.array_equal(b.to_numpy(), x * 2)
