"""The interface of gpuidx/compile.h."""

import ctypes
import functools
import json
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _library
from ._errors import CompileError


class _Input(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("bytes", c_char_p), ("size", c_size_t))


@functools.cache
def _api() -> ctypes.CDLL:
    api = _library.load("libgpuidx_compile.so.0")
    api.gpuidx_compile.argtypes = (POINTER(_Input), c_size_t, POINTER(c_char_p), c_size_t)
    api.gpuidx_compile.restype = c_void_p
    api.gpuidx_result_status.argtypes = (c_void_p,)
    api.gpuidx_result_part.argtypes = (c_void_p, c_int, POINTER(c_size_t))
    api.gpuidx_result_part.restype = c_void_p
    api.gpuidx_result_free.argtypes = (c_void_p,)
    api.gpuidx_result_free.restype = None
    api.gpuidx_compile_version.restype = c_char_p
    return api


@dataclass(frozen=True)
class Compiled:
    code: bytes = field(repr=False)
    """IR, bitcode, assembly or a code object."""
    plan: bytes = field(repr=False)
    """For `Plan`; empty unless a plan was asked for."""
    report: str
    functions: list[dict[str, Any]] = field(repr=False)
    """The report's JSON form: each function with its remarks."""
    warnings: str


def library_version() -> str:
    """Such as "0.1.0 (LLVM 22.1.8)"."""
    return str(_api().gpuidx_compile_version().decode())


def _part(result: int, number: int) -> bytes:
    size = c_size_t()
    start = _api().gpuidx_result_part(result, number, size)
    return ctypes.string_at(start, size.value)


def compile(
    *modules: str | bytes,
    arch: str | None = None,
    emit: Literal["llvm", "bc", "asm", "obj"] = "asm",
    plan: bool = False,
    options: Sequence[str] = (),
) -> Compiled:
    """Links modules of IR text, bitcode or SPIR-V, and optimizes and compiles them.

    `options` are gpuidx-opt's, one to a string. Other threads run meanwhile.
    """
    if isinstance(options, str):
        raise TypeError(f"options is a list of strings, as in [{options!r}]")
    flags = [f"--emit={emit}", *options]
    if arch:
        flags.append(f"--arch={arch}")
    if plan:
        flags.append("--plan")
    contents = [module.encode() if isinstance(module, str) else module for module in modules]
    inputs = [_Input(b"<module %d>" % n, data, len(data)) for n, data in enumerate(contents, 1)]

    api = _api()
    result = api.gpuidx_compile(
        (_Input * len(inputs))(*inputs),
        len(inputs),
        (c_char_p * len(flags))(*(flag.encode() for flag in flags)),
        len(flags),
    )
    try:
        failed = api.gpuidx_result_status(result)
        code, plan_bytes, report, details, log = (_part(result, n) for n in range(5))
    finally:
        api.gpuidx_result_free(result)
    messages = log.decode(errors="replace").strip()
    if failed:
        raise CompileError(messages.removeprefix("error: "))
    functions = json.loads(details)["functions"]
    return Compiled(code, plan_bytes, report.decode(errors="replace"), functions, messages)
