"""Has Taichi compile a sliding window over a SharedArray, and dump its IR in this folder."""

import taichi as ti

ti.init(
    arch=ti.cuda,
    enable_fallback=False,
    offline_cache=False,
    print_kernel_llvm_ir=True,
    print_kernel_asm=True,
)

BLOCK, ROWS, TAPS = 192, 8, 4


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


window(ti.ndarray(ti.f32, 4 * BLOCK), ti.ndarray(ti.f32, 7 * BLOCK), 40)
