"""The GPU that a plan chooses for."""

import functools
from ctypes import CDLL, byref, c_int
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Device:
    """The fields of gpuidx_device, in their order. A 0 stays as the plan assumes."""

    multiprocessors: int = 0
    threads: int = 0
    """With `blocks` and `registers`, what one multiprocessor holds at once."""
    blocks: int = 0
    registers: int = 0
    megahertz: int = 0
    gigabytes_per_second: int = 0
    """The peak. If 0, the plan's is scaled by the number of multiprocessors."""
    is_cpu: bool = False

    def __post_init__(self) -> None:
        if not all(isinstance(value, int) and 0 <= value < 2**32 for value in astuple(self)):
            raise ValueError(f"a device's figures must be integers in [0, 2**32): {self}")


# Of CUdevice_attribute.
_CLOCK, _MULTIPROCESSORS, _INTEGRATED, _MEMORY_CLOCK, _BUS_WIDTH = 13, 16, 18, 36, 37
_THREADS, _REGISTERS, _BLOCKS = 39, 82, 106


def _ask(function: str, *args: int) -> int | None:
    """The integer that a function of the CUDA driver stores, if there is one and it succeeds."""
    value = c_int()
    try:
        return None if CDLL("libcuda.so.1")[function](byref(value), *args) else value.value
    except (AttributeError, OSError):
        return None


@functools.cache
def _describe(handle: int) -> Device:
    def read(attribute: int) -> int:
        return max(_ask("cuDeviceGetAttribute", attribute, handle) or 0, 0)

    # As in include/gpuidx/Runtime/Device.h, which says why.
    peak = 0 if read(_INTEGRATED) else read(_MEMORY_CLOCK) * read(_BUS_WIDTH) // 4_000_000
    return Device(
        multiprocessors=read(_MULTIPROCESSORS),
        threads=read(_THREADS),
        blocks=read(_BLOCKS),
        registers=read(_REGISTERS),
        megahertz=read(_CLOCK) // 1000,
        gigabytes_per_second=peak,
    )


def current_device() -> Device:
    """The device of the thread's CUDA context. Without one, a description of nothing."""
    handle = _ask("cuCtxGetDevice")
    return Device() if handle is None else _describe(handle)
