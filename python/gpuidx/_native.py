"""CuPy, Warp and Taichi, whose PTX the layer sees for itself. Only their caches need Python."""

import functools
import sys
import threading
from types import ModuleType
from typing import Any

from . import _layer
from ._hooks import Hooks, Original


def _has_started() -> dict[str, object]:
    """Whether each has made kernels, or has put the driver's functions beyond the layer's reach."""

    def peek(module: str, *path: str) -> object:
        value: object = sys.modules.get(module)
        for name in path:
            value = getattr(value, name, None)
        return value

    return {
        "CuPy": peek("cupy.cuda.compiler", "_empty_file_preprocess_cache"),
        "Warp": peek("warp._src.context", "runtime"),
        "Taichi": peek("taichi.lang.impl", "pytaichi", "prog"),
    }


def _separate_warp(hooks: Hooks, key: str, context: ModuleType) -> None:
    """Only `load` gets our names. What is compiled ahead of time must be found without gpuidx."""
    state = threading.local()

    def load(original: Original, *args: Any, **keywords: Any) -> Any:
        state.is_loading = True
        try:
            return original(*args, **keywords)
        finally:
            state.is_loading = False

    def name(original: Original, *args: Any, **keywords: Any) -> Any:
        file = original(*args, **keywords)
        is_ours = file.endswith(".cubin") and getattr(state, "is_loading", False)
        return f"{file.removesuffix('cubin')}{key}.cubin" if is_ours else file

    hooks._wrap(context.Module, "load", load)
    hooks._wrap(context.Module, "_get_compile_output_name", name)


@functools.cache
def _warn_if_late() -> None:
    for name, has_started in _has_started().items():
        if has_started and not _layer.is_preloaded():
            Hooks._warn(
                f"gpuidx.enable() came after {name} had started, so its kernels may stay as they "
                "are. Call it earlier, or run the program with `gpuidx-exec -- python ...`"
            )


def install(hooks: Hooks, key: str) -> None:
    """A cubin that was cached without gpuidx has no PTX, so ours get other names."""
    _warn_if_late()
    _layer.set_compiles(True)
    hooks._undo.append(lambda: _layer.set_compiles(False))
    hooks._on_import(
        "cupy.cuda.compiler",
        lambda compiler: hooks._wrap(
            compiler, "_hash_hexdigest", lambda original, *parts: original(*parts, key)
        ),
    )
    hooks._on_import("warp._src.context", lambda context: _separate_warp(hooks, key, context))
