"""Cheap index arithmetic for GPU kernels. docs/python.md is the manual."""

from ._compile import Compiled, compile, library_version
from ._device import Device, current_device
from ._enable import enable, enable_numba, enable_triton, report
from ._errors import CompileError, Error, LibraryNotFound, NotOptimized, PlanError, UntestedVersion
from ._hooks import Hooks
from ._plan import Kernel, Launch, Plan

__all__ = [
    "CompileError",
    "Compiled",
    "Device",
    "Error",
    "Hooks",
    "Kernel",
    "Launch",
    "LibraryNotFound",
    "NotOptimized",
    "Plan",
    "PlanError",
    "UntestedVersion",
    "compile",
    "current_device",
    "enable",
    "enable_numba",
    "enable_triton",
    "library_version",
    "report",
]
