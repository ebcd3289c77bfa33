"""Numba rolls the rows and columns of a matrix."""

# kernel: roll

import sys

import numpy as np
from numba import cuda

SMALL = "--small" in sys.argv
SHAPE = (30, 50) if SMALL else (2000, 2100)


@cuda.jit
def roll(out, x, by):
    rows, columns = x.shape
    index = cuda.grid(1)
    if index < rows * columns:
        i, j = index // columns, index % columns
        out[i, j] = x[(i + by) % rows, (j + by) % columns]


for dtype in (np.float16, np.float32) if SMALL else (np.float32,):
    x = np.random.default_rng(1).random(SHAPE).astype(dtype)
    out = cuda.device_array(SHAPE, np.float32)
    roll[(x.size + 255) // 256, 256](out, cuda.to_device(x), 7)
    assert np.array_equal(out.copy_to_host(), np.roll(x, (-7, -7), (0, 1)))
