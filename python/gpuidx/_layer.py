"""The layer of gpuidx-exec, in this process. It sees images load, and routes each launch."""

import ctypes
import functools
import os
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_void_p
from importlib.machinery import EXTENSION_SUFFIXES

from . import _library

# The libraries in which Numba, Triton, PyTorch and CuPy keep the functions that they look up.
_KEEPERS = (*(suffix for suffix in EXTENSION_SUFFIXES if suffix != ".so"), "libtorch")


@functools.cache
def is_preloaded() -> bool:
    return hasattr(ctypes.CDLL(None), "gpuidx_layer_attach")


@functools.cache
def _api() -> ctypes.CDLL:
    api = ctypes.CDLL(None) if is_preloaded() else _library.load("gpuidx/libgpuidx_exec.so")
    size, bytes_ = POINTER(c_size_t), (c_char_p, c_size_t)
    api.gpuidx_layer_set_compiles.argtypes = (c_bool,)
    api.gpuidx_layer_parcel.argtypes = (*bytes_, *bytes_, c_char_p, size)
    api.gpuidx_layer_report.argtypes = (size,)
    api.gpuidx_layer_parcel.restype = api.gpuidx_layer_report.restype = c_void_p
    return api


@functools.cache
def attach() -> None:
    """From now on, a cubin that `seal` has made gets its variants."""
    if not is_preloaded():
        set_compiles(False)
        parts = [os.fsencode(part) for part in _KEEPERS]
        _api().gpuidx_layer_attach((c_char_p * (len(parts) + 1))(*parts))


def set_compiles(is_on: bool) -> None:
    """Whether what NVRTC makes, and PTX, get variants too. Under gpuidx-exec they always do."""
    _api().gpuidx_layer_set_compiles(is_on or is_preloaded())


def seal(cubin: bytes, plan: bytes, report: str) -> bytes:
    """The cubin, followed by its plan and its report, which so pass through any cache."""
    size = c_size_t()
    start = _api().gpuidx_layer_parcel(cubin, len(cubin), plan, len(plan), report.encode(), size)
    return cubin + ctypes.string_at(start, size.value)


def report() -> str:
    if not is_preloaded() and not attach.cache_info().currsize:
        return "gpuidx: launches are seen only after gpuidx.enable(), with plans\n"
    size = c_size_t()
    start = _api().gpuidx_layer_report(size)
    return ctypes.string_at(start, size.value).decode(errors="replace")
