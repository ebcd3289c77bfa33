"""Taichi slides an unrolled window over a SharedArray."""

# kernel: ^window_.*range_for

import sys

import numpy as np
import taichi as ti

BLOCK, ROWS, TAPS, STEPS = 192, 8, 4, 40
COUNT = BLOCK * (4 if "--small" in sys.argv else 512)
# With its usual grid, most threads would have nothing to do.
ti.init(arch=ti.cuda, enable_fallback=False, saturating_grid_dim=COUNT // BLOCK)


@ti.kernel
def window(out: ti.types.ndarray(ti.f32, 1), src: ti.types.ndarray(ti.f32, 1), steps: ti.i32):
    ti.loop_config(block_dim=BLOCK)
    for t in range(out.shape[0]):
        pad = ti.simt.block.SharedArray((4 * BLOCK,), ti.f32)
        lane = t % BLOCK
        for part in ti.static(range(4)):
            pad[lane + part * BLOCK] = src[t + part * BLOCK]
        ti.simt.block.sync()
        total = 0.0
        for u in range(lane, lane + steps):
            for b in ti.static(range(ROWS)):
                for i in ti.static(range(TAPS)):
                    total += pad[u + b + i] * (1 + b * TAPS + i)
        out[t] = total
        ti.simt.block.sync()


x = np.random.default_rng(1).random(COUNT + 3 * BLOCK, np.float32)
out, src = ti.ndarray(ti.f32, COUNT), ti.ndarray(ti.f32, len(x))
src.from_numpy(x)
window(out, src, STEPS)
terms = ((u + b + i, 1 + b * TAPS + i) for u, b, i in np.ndindex(STEPS, ROWS, TAPS))
assert np.allclose(out.to_numpy(), sum(x[at : at + COUNT] * by for at, by in terms), rtol=1e-4)
