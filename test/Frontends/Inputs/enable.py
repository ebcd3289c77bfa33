"""Takes steps in a program that uses one front end: enable.py FRONT-END STEP...

A step is a function of gpuidx's; `import`; `f4` or `f8`, to launch a kernel for that type; or
`libraries`, to list ours in the process.
"""

import os
import sys
import threading

import gpuidx
import numpy as np
from stand_in import recording

SHAPE = 6, 10, 14, 50


def use_numba():
    from numba import cuda

    @cuda.jit
    def transpose(out, src):
        row, column = divmod(cuda.grid(1), out.shape[1])
        if row < out.shape[0]:
            out[row, column] = src[column, row]

    return lambda kind: transpose[165, 256](
        cuda.device_array((60, 700), kind), cuda.device_array((700, 60), kind)
    )


def use_triton():
    global tl  # Triton looks a kernel's names up in its module.
    import triton
    import triton.language as tl
    from triton_stand_in import Tensor

    @triton.jit
    def transpose(out, src, rows: tl.int64, columns: tl.int64):
        flat = tl.program_id(0) * 512 + tl.arange(0, 512)
        tl.store(out + flat, tl.load(src + flat % columns * rows + flat // columns))

    def launch(kind):
        transpose[(82,)](*(Tensor(at, np.dtype(kind).name) for at in (4096, 8192)), 60, 700)

    return launch


def use_torch():
    import torch
    from torch._dynamo.utils import counters
    from torch._inductor import async_compile, config
    from torch._inductor.runtime.static_triton_launcher import StaticallyLaunchedTritonKernel as Own
    from triton.backends.nvidia.compiler import CUDABackend

    async_compile.AsyncCompile.warm_pool()
    async_compile.AsyncCompile.wait_pool_ready()
    compiled = torch.compile(lambda x: x.permute(3, 1, 0, 2).contiguous(), dynamic=True)
    load, make_cubin = Own.load_kernel, CUDABackend.make_cubin

    def announce(text, function):
        return lambda *args: print(text) or function(*args)

    Own.load_kernel = announce("Inductor's launcher loads it", load)
    CUDABackend.make_cubin = announce("compiled outside the workers", make_cubin)

    def launch(kind):
        # PyTorch's settings are each thread's own.
        tensor = torch.from_numpy(np.ones(SHAPE, kind)).cuda()
        thread = threading.Thread(target=compiled, args=[tensor])
        thread.start()
        thread.join()
        hits = counters["inductor"]["fxgraph_cache_hit"]
        print(f"{config.compile_threads} workers, {hits} from the cache")

    return launch


def use_cupy():
    import cupy

    return lambda kind: cupy.empty(SHAPE, kind).transpose(3, 1, 0, 2).copy()


def use_warp():
    import warp as wp

    def launch(kind):
        array = wp.array3d(dtype=wp.dtype_from_numpy(np.dtype(kind)))

        @wp.kernel(module="unique")
        def transpose(out: array, src: array):
            i, j, k = wp.tid()
            out[i, j, k] = src[k, j, i]

        out, src = (wp.array(np.ones((30, 30, 30), kind)) for _ in range(2))
        wp.launch(transpose, dim=out.shape, inputs=[out, src])

    return launch


def use_taichi():
    import taichi as ti

    def launch(kind):
        ti.init(arch=ti.cuda, enable_fallback=False, device_memory_GB=0.25)

        @ti.kernel
        def transpose(out: ti.types.ndarray(), src: ti.types.ndarray()):
            for i, j in out:
                out[i, j] = src[j, i]

        real = ti.f32 if kind == "f4" else ti.f64
        transpose(ti.ndarray(real, (300, 200)), ti.ndarray(real, (200, 300)))

    return launch


def main(front_end, *steps):
    launch = None
    for step in steps:
        if step.startswith("enable"):
            hooks = getattr(gpuidx, step)()
        elif step == "disable":
            hooks.disable()
        elif step == "report":
            gpuidx.report()
        elif step == "libraries":
            with open("/proc/self/maps") as maps:
                print(sorted({line.split("/")[-1].strip() for line in maps if "libgpuidx" in line}))
        else:
            launch = launch or globals()[f"use_{front_end}"]()
            if step != "import":
                with recording() as launches:
                    launch(step)
                is_variant = "__gpuidx_" in launches[-1].name
                print("ran", "a variant" if is_variant else "the original")


if __name__ == "__main__":
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "2"
    sys.stdout.reconfigure(line_buffering=True)
    main(*sys.argv[1:])
