"""Warp applies a 7-point stencil."""

# kernel: stencil

import sys

import numpy as np
import warp as wp

INNER = (6, 10, 36) if "--small" in sys.argv else (200, 200, 200)


@wp.kernel
def stencil(a: wp.array3d(dtype=float), b: wp.array3d(dtype=float)):
    x, y, z = wp.tid()
    i, j, k = x + 1, y + 1, z + 1
    around = a[i - 1, j, k] + a[i + 1, j, k] + a[i, j - 1, k] + a[i, j + 1, k]
    b[i, j, k] = around + a[i, j, k - 1] + a[i, j, k + 1] - 6.0 * a[i, j, k]


x = np.random.default_rng(1).random([n + 2 for n in INNER], np.float32)
a = wp.array(x)
b = wp.zeros_like(a)
wp.launch(stencil, dim=INNER, inputs=[a, b])
expected = sum(np.roll(x, by, axis) for axis in range(3) for by in (1, -1)) - 6 * x
inside = (slice(1, -1),) * 3
assert np.allclose(b.numpy()[inside], expected[inside], atol=1e-5)
