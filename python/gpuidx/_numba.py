"""numba-cuda: gpuidx stands in for libNVVM, which cannot read what LLVM writes today."""

import functools
from importlib import import_module
from pathlib import Path
from typing import Any

from ._backend import Backend, Outcome, leave
from ._hooks import Hooks, Original, require

TESTED = ("0.30",)


def _assemble(backend: Backend, library: Any, cc: tuple[Any, ...], is_launched: bool) -> Outcome:
    settings = library._nvvm_options
    if "g" in settings or settings.get("opt") == 0:
        return leave(library.name, "it is compiled for debugging")
    nvvm = import_module("numba.cuda.cudadrv.nvvm")
    # A device function that is called from two places is listed twice.
    modules = [nvvm.llvm_replace(text) for text in dict.fromkeys(library.llvm_strs)]
    arch = import_module("numba.cuda.cudadrv.nvrtc").get_arch_option(*cc)

    options = ["--libnvvm", "--fma", "--gpuidx-other-compiler"]
    if settings.get("fastmath"):
        # Numba does not tell the linker of LTO-IR to flush denormals.
        options += ["--libnvvm-fast-math", f"--libnvvm-ftz={not library._lto:d}"]
    if library._max_registers:
        options.append(f"--gpuidx-max-registers={library._max_registers}")
    if cc[0] < 9:
        options.append("--ptx-version=8.0")  # That of CUDA 12.0, for Numba's inline asm.
    libdevice = import_module("numba.cuda.cudadrv.libs").get_libdevice() or ""
    if libdevice.endswith("/nvvm/libdevice/libdevice.10.bc"):
        options.append(f"--cuda-path={Path(libdevice).parents[2]}")
    arch = arch.replace("compute_", "sm_")
    return backend.assemble(library.name, modules, arch, options, plan=is_launched)


def _unsealed(library: Any) -> dict[Any, Outcome]:
    """By the architecture, what has been compiled but not yet linked."""
    return vars(library).setdefault("_gpuidx_unsealed", {})  # type: ignore[no-any-return]


def _get_asm_strs(backend: Backend, original: Original, library: Any, cc: Any = None) -> Any:
    # cuda.jit first asks for the current device. cuda.compile names one, and launches nothing.
    is_launched = cc is None
    cc = library._ensure_cc(cc)
    if cc not in library._ptx_cache:
        outcome = _unsealed(library)[cc] = _assemble(backend, library, cc, is_launched)
        if outcome.code:
            library._ptx_cache[cc] = [outcome.code]
            library._lto = False  # Numba would ask libNVVM for LTO-IR, and link that instead.
    return original(library, cc)


def _get_cubin(original: Original, library: Any, cc: Any = None) -> Any:
    cubin, cc = original(library, cc), library._ensure_cc(cc)
    if outcome := _unsealed(library).pop(cc, None):
        cubin = library._cubin_cache[cc] = type(cubin).from_cubin(outcome.seal(bytes(cubin.code)))
    return cubin


def check(allow_untested: bool) -> None:
    require("numba_cuda", "numba-cuda", TESTED, allow_untested)


def install(backend: Backend) -> Hooks:
    hooks = Hooks("numba")
    if import_module("numba.cuda.core.config").ENABLE_CUDASIM:
        return hooks
    codegen = import_module("numba.cuda.codegen")
    hooks._wrap(codegen.CUDACodeLibrary, "get_asm_strs", functools.partial(_get_asm_strs, backend))
    hooks._wrap(
        codegen.JITCUDACodegen,
        "magic_tuple",
        lambda original, generator: (*original(generator), backend.cache_key),
    )
    if backend.plans:
        hooks._wrap(codegen.CUDACodeLibrary, "get_cubin", _get_cubin)
    return hooks
