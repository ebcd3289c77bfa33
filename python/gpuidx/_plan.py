"""The interface of gpuidx/runtime.h."""

import ctypes
import functools
import itertools
import operator
import os
import struct
import weakref
from collections.abc import Iterator, Mapping, Sequence
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any, Self

from . import _library
from ._device import Device
from ._errors import PlanError

Shape = int | Sequence[int]
_Triple = c_uint32 * 3


class _Choice(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("variant", c_int32),
        ("grain", c_uint32),
        ("grid", _Triple),
        ("block", _Triple),
        ("args", c_void_p),
        ("arg_count", c_uint32),
        ("extra_size", c_uint32),
        ("extra", c_uint64 * 64),
        ("private_args", c_void_p * 256),
    )


@functools.cache
def _api() -> ctypes.CDLL:
    api = _library.load("libgpuidx_rt.so.0")
    launch = (c_void_p, _Triple, _Triple, c_void_p)
    signatures: dict[str, tuple[Any, ...]] = {
        "plan_load": (c_int32, c_char_p, c_size_t, POINTER(c_void_p), c_char_p, c_size_t),
        "plan_for_device": (c_int32, c_void_p, POINTER(c_uint32), POINTER(c_void_p)),
        "plan_free": (None, c_void_p),
        "plan_kernel_count": (c_size_t, c_void_p),
        "plan_kernel": (c_void_p, c_void_p, c_size_t),
        "kernel_name": (c_char_p, c_void_p),
        "kernel_arg_count": (c_size_t, c_void_p),
        "kernel_arg_size": (c_size_t, c_void_p, c_size_t),
        "kernel_variant_count": (c_size_t, c_void_p),
        "kernel_variant_name": (c_char_p, c_void_p, c_size_t),
        "choose": (None, *launch, POINTER(_Choice)),
        "explain": (c_size_t, *launch, c_char_p, c_size_t),
    }
    for name, (result, *parameters) in signatures.items():
        function = api[f"gpuidx_{name}"]
        function.restype, function.argtypes = result, parameters
        setattr(api, name, function)
    return api


class _ArgumentArray:
    """A pointer to the value of each argument, as cuLaunchKernel takes them."""

    def __init__(self, values: Sequence[bytes]) -> None:
        padded = [value + bytes(-len(value) % 8) for value in values]
        joined = b"".join(padded)
        self._storage = (c_uint64 * (len(joined) // 8)).from_buffer_copy(joined)
        starts = itertools.accumulate(map(len, padded), initial=ctypes.addressof(self._storage))
        self._pointers = (c_void_p * (len(values) + 1))(*starts)
        self.address = ctypes.addressof(self._pointers)


@dataclass(frozen=True)
class Launch:
    """What to launch: the kernel as it was given, or one of its variants."""

    name: str
    is_variant: bool
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    grain: int
    """Original threads whose work one thread does."""
    extra: bytes
    """One more argument, to pass by value after the others, unless it is empty."""
    _arguments: _ArgumentArray = field(repr=False, compare=False)

    @property
    def params(self) -> int:
        """The address of cuLaunchKernel's argument array, `extra` included.

        It is valid while this object lasts.
        """
        return self._arguments.address


def _triple(shape: Shape, what: str) -> tuple[int, int, int]:
    sizes = [operator.index(size) for size in (shape if isinstance(shape, Sequence) else [shape])]
    if not 1 <= len(sizes) <= 3 or not all(0 <= size < 2**32 for size in sizes):
        raise ValueError(f"the {what} must be one to three sizes in [0, 2**32), not {shape}")
    x, y, z, *_ = *sizes, 1, 1
    return x, y, z


def _encode(value: Any, size: int) -> bytes:
    if value is None:
        value = 0
    elif hasattr(value, "data_ptr"):
        value = value.data_ptr()
    elif hasattr(value, "__cuda_array_interface__"):
        value = value.__cuda_array_interface__["data"][0]

    if isinstance(value, int):
        return value.to_bytes(size, "little", signed=value < 0)
    if type(value) is float and size in (2, 4, 8):
        return struct.pack({2: "<e", 4: "<f", 8: "<d"}[size], value)
    data = memoryview(value).tobytes()
    if len(data) != size:
        raise ValueError(f"it has {len(data)}")
    return data


class _Handle:
    """Keeps a loaded plan for as long as one of its kernels is in use."""

    def __init__(self, data: bytes, device: Device | None) -> None:
        self.pointer, reason = c_void_p(), ctypes.create_string_buffer(512)
        if _api().plan_load(data, len(data), self.pointer, reason, len(reason)):
            raise PlanError(reason.value.decode(errors="replace"))
        if device:
            figures = astuple(device)
            description = (c_uint32 * (1 + len(figures)))(0, *figures)
            description[0] = ctypes.sizeof(description)
            loaded, self.pointer = self.pointer, c_void_p()
            failed = _api().plan_for_device(loaded, description, self.pointer)
            _api().plan_free(loaded)
            if failed:
                raise PlanError("out of memory")
        weakref.finalize(self, _api().plan_free, self.pointer).atexit = False


class Kernel:
    """One kernel of a `Plan`. Any number of threads may use it."""

    def __init__(self, owner: _Handle, index: int) -> None:
        api = _api()
        self._owner = owner
        self._pointer = kernel = api.plan_kernel(owner.pointer, index)
        self.name: str = api.kernel_name(kernel).decode()
        self.argument_sizes: tuple[int, ...] = tuple(
            api.kernel_arg_size(kernel, n) for n in range(api.kernel_arg_count(kernel))
        )
        self.variants: tuple[str, ...] = tuple(
            api.kernel_variant_name(kernel, n).decode()
            for n in range(api.kernel_variant_count(kernel))
        )

    def _values(self, args: Sequence[object]) -> list[bytes]:
        if len(args) != len(self.argument_sizes):
            raise ValueError(
                f"{self.name} takes {len(self.argument_sizes)} arguments, "
                f"but {len(args)} were given"
            )
        values: list[bytes] = []
        try:
            for value, size in zip(args, self.argument_sizes, strict=True):
                # A size of zero is a Metal buffer or an OpenCL object, which the plan never reads.
                values.append(_encode(value, size) if size else b"")
        except (OverflowError, TypeError, ValueError) as error:
            raise ValueError(
                f"argument {len(values) + 1} of {self.name} must be {size} bytes: {error}"
            ) from None
        return values

    def choose(self, grid: Shape, block: Shape, args: Sequence[object]) -> Launch:
        """The best way to make this launch.

        An argument is an int, a float or None, which is stored at the parameter's size; a device
        array, which stands for its address; or the parameter's bytes, as a NumPy scalar, a ctypes
        object or any other buffer.
        """
        values, choice = self._values(args), _Choice()
        given = _ArgumentArray(values)
        shape = _Triple(*_triple(grid, "grid")), _Triple(*_triple(block, "block"))
        _api().choose(self._pointer, *shape, given.address, choice)
        extra = bytes(choice.extra)[: choice.extra_size]
        return Launch(
            choice.name.decode(),
            choice.variant >= 0,
            tuple(choice.grid),
            tuple(choice.block),
            choice.grain,
            extra,
            _ArgumentArray([*values, extra]) if extra else given,
        )

    def explain(self, grid: Shape, block: Shape, args: Sequence[object]) -> str:
        """What `choose` picks, and why it passes over the better variants."""
        given = _ArgumentArray(self._values(args))
        shape = _Triple(*_triple(grid, "grid")), _Triple(*_triple(block, "block"))
        explain = functools.partial(_api().explain, self._pointer, *shape, given.address)
        text = ctypes.create_string_buffer(explain(None, 0) + 1)
        explain(text, len(text))
        return text.value.decode()


class Plan(Mapping[str, Kernel]):
    """The kernels of a plan, by name. Without a device, they choose for the largest card."""

    def __init__(self, data: bytes, device: Device | None = None) -> None:
        handle = _Handle(data, device)
        kernels = (Kernel(handle, n) for n in range(_api().plan_kernel_count(handle.pointer)))
        self._kernels = {kernel.name: kernel for kernel in kernels}

    @classmethod
    def read(cls, path: str | os.PathLike[str], device: Device | None = None) -> Self:
        try:
            return cls(Path(path).read_bytes(), device)
        except PlanError as error:
            raise PlanError(f"{path}: {error}") from None

    def __getitem__(self, name: str) -> Kernel:
        return self._kernels[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kernels)

    def __len__(self) -> int:
        return len(self._kernels)
