"""Has Taichi compile a power whose exponent is an argument, and dump its IR in this folder."""

import taichi as ti

ti.init(
    arch=ti.cuda,
    enable_fallback=False,
    offline_cache=False,
    print_kernel_llvm_ir=True,
    print_kernel_asm=True,
)


@ti.kernel
def power(out: ti.types.ndarray(ti.f32, 1), src: ti.types.ndarray(ti.f32, 1), g: ti.f32):
    ti.loop_config(block_dim=192)
    for i in out:
        out[i] = src[i] ** g


power(ti.ndarray(ti.f32, 100), ti.ndarray(ti.f32, 100), 3.5)
