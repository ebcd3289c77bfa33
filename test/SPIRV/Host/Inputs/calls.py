"""Calls of gpuidx.opencl.Kernel, each compared with PyOpenCL's own."""

import sys
from pathlib import Path

import gpuidx.opencl
import numpy as np
import pyopencl as cl
from manual import compiled, context, dst, permute, program, queue, sizes, src, x

plain = cl.Kernel(program, "permute")
n = x.size


def outcome(kernel, out, *args, **kwargs):
    out.set(np.zeros(out.shape, out.dtype))
    try:
        event = kernel(queue, *args, **kwargs)
    except (cl.Error, TypeError) as error:
        return type(error), str(error)
    event.wait()
    return event.command_type, out.get().tobytes()


def same(label, *args, kernels=(plain, permute), out=dst, fails=False, **kwargs):
    print(label, file=sys.stderr, flush=True)
    theirs, ours = (outcome(kernel, out, *args, **kwargs) for kernel in kernels)
    assert theirs == ours, label
    assert (ours[0] != cl.command_type.NDRANGE_KERNEL) == fails, ours
    assert fails or any(ours[1])


args = (dst.data, src.data, *sizes)
same("whole groups", (n,), (64,), *args, wait_for=[cl.enqueue_marker(queue)])
same("groups counted", (n // 64,), (64,), *args, g_times_l=True)
same("offset", (n - 64,), None, *args, global_offset=(64,))
same("offset in groups", (9,), (64,), *args, global_offset=(1,), g_times_l=True)
same("two local sizes", (n,), (64, 1), *args, fails=True)
same("partial", (n,), (63,), *args, fails=True)
same("too few", (n,), None, *args[:-1], fails=True)
same("no size", (n,), None, *args[:-1], 64, fails=True)
same("unknown keyword", (n,), None, *args, colour=1, fails=True)
same("two offsets", (n,), None, *args, global_offset=(0, 0), fails=True)
permute(queue, (0,), None, *args, allow_empty_ndrange=True).wait()

gate = cl.UserEvent(context)
event = permute(queue, (n,), None, *args, wait_for=iter([gate]))
assert event.command_execution_status > cl.command_execution_status.RUNNING
gate.set_status(cl.command_execution_status.COMPLETE)
event.wait()

for kernel in plain, permute:
    kernel.set_scalar_arg_dtypes([None, None, *[np.int64] * 6])
same("dtypes", (n,), None, dst.data, src.data, *sizes.tolist())

shared = cl.SVM(cl.csvm_empty(context, n, np.float32))
cl.enqueue_copy(queue, shared, x.ravel())
same("shared memory", (n,), None, dst.data, shared, *sizes)

other = gpuidx.compile(Path("kernels.bc").read_bytes(), emit="obj", plan=True)
built = cl.Program(context, other.code).build()
both = cl.Kernel(built, "grouped"), gpuidx.opencl.Kernel(built, "grouped", other.plan)
longs = cl.array.to_device(queue, np.arange(n))
out = cl.array.empty_like(longs)
args = (out.data, longs.data, np.int64(n // 64), np.int64(64), cl.LocalMemory(8 * 64))
same("local memory", (n,), (64,), *args, kernels=both, out=out)

try:
    gpuidx.opencl.Kernel(program, "permute", compiled.plan[:-1])
except gpuidx.PlanError:
    print("all passed", file=sys.stderr)
