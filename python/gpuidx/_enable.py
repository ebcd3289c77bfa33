"""The calls that turn gpuidx on, and the one that tells what came of it."""

import functools
from collections.abc import Sequence
from types import ModuleType
from typing import TextIO

from . import _layer, _native, _numba, _triton
from ._backend import Backend
from ._errors import LibraryNotFound
from ._hooks import Hooks, is_disabled


def _start(plans: bool, options: Sequence[str]) -> Backend:
    backend = Backend(plans, options)
    try:
        if plans:
            _layer.attach()
    except LibraryNotFound as error:
        # An installation may have the libraries without the tools.
        Hooks._warn(f"gpuidx launches no variants: {error}")
        return Backend(False, options)
    return backend


def enable(
    *, plans: bool = True, options: Sequence[str] = (), allow_untested: bool = False
) -> Hooks:
    """Optimizes the kernels of numba-cuda, Triton, torch.compile, CuPy, Warp and Taichi.

    It imports none of them. With `plans`, each launch runs the best variant for its arguments.
    `options` are gpuidx-opt's, for Numba and Triton.
    """
    if is_disabled():
        return Hooks("none")
    backend = _start(plans, options)
    hooks = Hooks("all")

    def install(front_end: ModuleType, _: ModuleType) -> None:
        front_end.check(allow_untested)
        hooks._undo.append(front_end.install(backend).disable)

    hooks._on_import("numba.cuda", functools.partial(install, _numba))
    hooks._on_import("triton", functools.partial(install, _triton))
    if backend.plans:
        _native.install(hooks, backend.cache_key)
    return hooks


def enable_numba(
    *, plans: bool = True, options: Sequence[str] = (), allow_untested: bool = False
) -> Hooks:
    """As `enable`, for the numba-cuda kernels that are compiled from now on."""
    if is_disabled():
        return Hooks("none")
    _numba.check(allow_untested)
    return _numba.install(_start(plans, options))


def enable_triton(
    *, plans: bool = True, options: Sequence[str] = (), allow_untested: bool = False
) -> Hooks:
    """As `enable`, for the Triton kernels that are compiled from now on, torch.compile's too."""
    if is_disabled():
        return Hooks("none")
    _triton.check(allow_untested)
    return _triton.install(_start(plans, options))


def report(file: TextIO | None = None) -> None:
    """Prints what each kernel's launches ran, and why where that was not a variant."""
    if is_disabled():
        print("gpuidx: nothing was changed, since GPUIDX_DISABLE is set", file=file)
        return
    print(_layer.report(), *(f"{line}\n" for line in Hooks._warnings), sep="\n", end="", file=file)
