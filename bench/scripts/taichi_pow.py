"""Taichi raises each element to a power that is an argument."""

# kernel: ^power_.*range_for
# ulp: 8

import sys

import numpy as np
import taichi as ti

ti.init(arch=ti.cuda, enable_fallback=False)
COUNT = 5000 if "--small" in sys.argv else 1 << 22


@ti.kernel
def power(a: ti.types.ndarray(ti.f32, 1), b: ti.types.ndarray(ti.f32, 1), g: ti.f32):
    for i in a:
        b[i] = a[i] ** g


x = np.random.default_rng(1).random(COUNT, np.float32) + 0.5
a, b = ti.ndarray(ti.f32, COUNT), ti.ndarray(ti.f32, COUNT)
a.from_numpy(x)
power(a, b, 3.5)
assert np.allclose(b.to_numpy(), x**3.5)
