"""Taichi loops over a 3-D ndarray."""

# kernel: ^permute_.*range_for

import sys

import numpy as np
import taichi as ti

ti.init(arch=ti.cuda, enable_fallback=False)
SHAPE = (7, 9, 30) if "--small" in sys.argv else (320, 320, 320)


@ti.kernel
def permute(a: ti.types.ndarray(ti.f32, 3), b: ti.types.ndarray(ti.f32, 3)):
    for i, j, k in b:
        b[i, j, k] = a[j, i, k]


x = np.random.default_rng(1).random(SHAPE, np.float32)
expected = x.transpose(1, 0, 2)
a, b = ti.ndarray(ti.f32, SHAPE), ti.ndarray(ti.f32, expected.shape)
a.from_numpy(x)
permute(a, b)
assert np.array_equal(b.to_numpy(), expected)
