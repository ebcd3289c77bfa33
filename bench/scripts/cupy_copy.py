"""CuPy copies a transposed 4-D array."""

# kernel: cupy_copy

import sys

import cupy as cp
import numpy as np

SMALL = "--small" in sys.argv
SHAPE = (6, 10, 14, 50) if SMALL else (30, 56, 56, 96)

for dtype in (np.float16, np.float32) if SMALL else (np.float32,):
    x = np.random.default_rng(1).random(SHAPE, np.float32).astype(dtype)
    y = cp.asarray(x).transpose(3, 1, 0, 2).astype(np.float32, order="C")
    assert np.array_equal(y.get(), x.transpose(3, 1, 0, 2))
