"""PyOpenCL kernels that launch through a plan. docs/opencl.md is the manual."""

import ctypes
import functools
import weakref
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from typing import Any

import numpy as np
import pyopencl as cl

from . import _library
from ._plan import Plan

__all__ = ["Kernel"]


@functools.cache
def _api() -> ctypes.CDLL:
    # The library calls the program's OpenCL loader, and PyOpenCL may have its own.
    ctypes.CDLL(cl._cl.__file__, ctypes.RTLD_GLOBAL)
    api = _library.load("libgpuidx_opencl.so.0")
    sizes, events = POINTER(c_size_t), POINTER(c_void_p)
    launch = (c_uint32, sizes, sizes, sizes, c_uint32, events, events)
    signatures: dict[str, tuple[Any, ...]] = {
        "CreateKernel": (c_void_p, c_void_p, c_char_p, c_char_p, c_size_t, c_void_p),
        "ReleaseKernel": (c_int32, c_void_p),
        "SetKernelArg": (c_int32, c_void_p, c_uint32, c_size_t, c_char_p),
        "SetKernelArgSVMPointer": (c_int32, c_void_p, c_uint32, c_void_p),
        "EnqueueNDRangeKernel": (c_int32, c_void_p, c_void_p, *launch),
    }
    for name, (result, *parameters) in signatures.items():
        function = api[f"gpuidx_cl{name}"]
        function.restype, function.argtypes = result, parameters
        setattr(api, name, function)
    return api


def _sizes(sizes: Sequence[int] | None, count: int) -> Any:
    if sizes is None:
        return None
    if len(sizes) != count or not all(0 <= size < 2**64 for size in sizes):
        raise ValueError
    return (c_size_t * count)(*sizes)


class Kernel(cl.Kernel):
    """`pyopencl.Kernel(program, name)`, whose calls run the best variant.

    `plan` is the one that was written with the program's code.
    """

    def __init__(self, program: cl.Program, name: str, plan: bytes) -> None:
        Plan(plan)  # Raises if it is damaged.
        super().__init__(program, name)
        self._dtypes: Sequence[Any] = [None] * self.num_args
        self._planned = _api().CreateKernel(program.int_ptr, name.encode(), plan, len(plan), None)
        weakref.finalize(self, _api().ReleaseKernel, self._planned).atexit = False

    def set_arg_types(self, arg_types: Sequence[Any]) -> None:
        self._dtypes = tuple(arg_types)
        super().set_arg_types(self._dtypes)

    set_scalar_arg_dtypes = set_arg_types

    def _set(self, index: int, value: Any, dtype: Any) -> int:
        api = _api()
        if isinstance(value, cl.SVMPointer):
            return int(api.SetKernelArgSVMPointer(self._planned, index, value.svm_ptr))
        if isinstance(value, cl.LocalMemory):
            return int(api.SetKernelArg(self._planned, index, value.size, None))
        if value is None:
            data = bytes(c_void_p())
        elif isinstance(value, (cl.MemoryObjectHolder, cl.Sampler, cl.CommandQueue)):
            data = bytes(c_void_p(value.int_ptr))
        elif dtype is None or np.dtype(dtype).kind == "V":
            data = memoryview(value).tobytes()
        else:
            data = np.dtype(dtype).type(value).tobytes()
        return int(api.SetKernelArg(self._planned, index, len(data), data))

    def _launch(
        self,
        queue: cl.CommandQueue,
        global_size: Sequence[int],
        local_size: Sequence[int] | None,
        *args: Any,
        global_offset: Sequence[int] | None = None,
        g_times_l: bool = False,
        allow_empty_ndrange: bool = False,
        wait_for: Sequence[cl.Event] | None = None,
    ) -> cl.Event | None:
        """None if nothing was enqueued."""
        # That judges the arguments, and leaves them set as PyOpenCL's own call does.
        self.set_args(*args)
        count = len(global_size)
        offset, whole, local = (_sizes(s, count) for s in (global_offset, global_size, local_size))
        if 0 in whole or (g_times_l and (local is None or offset is not None)):
            return None
        if g_times_l:
            whole = _sizes([a * b for a, b in zip(whole, local, strict=True)], count)
        for index, (value, dtype) in enumerate(zip(args, self._dtypes, strict=True)):
            if self._set(index, value, dtype):
                return None
        earlier = [event.int_ptr for event in wait_for or ()]
        event = c_void_p()
        _api().EnqueueNDRangeKernel(
            queue.int_ptr,
            self._planned,
            count,
            offset,
            whole,
            local,
            len(earlier),
            (c_void_p * len(earlier))(*earlier) if earlier else None,
            event,
        )
        return cl.Event.from_int_ptr(event.value, retain=False) if event.value else None

    def __call__(self, *args: Any, **kwargs: Any) -> cl.Event:
        # PyOpenCL takes each call that fails or that is not understood here, and so raises its own
        # errors.
        if kwargs.get("wait_for") is not None:
            kwargs["wait_for"] = list(kwargs["wait_for"])
        try:
            event = self._launch(*args, **kwargs)
        except (AttributeError, OverflowError, TypeError, ValueError, cl.Error):
            event = None
        return event or super().__call__(*args, **kwargs)
