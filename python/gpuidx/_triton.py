"""Triton and torch.compile: gpuidx stands in for the stage that turns LLVM IR into assembly."""

import contextlib
import functools
import re
import threading
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from ._backend import Backend, Outcome, judge, leave, remarks
from ._compile import compile
from ._errors import CompileError
from ._hooks import Hooks, Original, require

TESTED = ("3.6", "3.7", "3.8", "3.9")

_PLAIN_FUSING = "--gpuidx-other-compiler"


class _Stages(threading.local):
    """What a stage hands to the next. It counts only if no one has replaced that stage's result."""

    with_pow: str | None = None
    """The IR from before Triton's optimizer, which inlines `pow`."""
    ir: str | None = None
    ptx: str | None = None
    outcome: Outcome


_stages = _Stages()


def _fuses_plainly(ir: str, arch: str, flags: Sequence[str]) -> bool:
    """Whether the sums outside `pow` have one way to fuse, whichever optimizer shapes them."""
    # For assembly, a kernel with too many registers would be left alone, and nothing said of it.
    result = compile(ir, arch=arch, emit="llvm", options=[*flags, _PLAIN_FUSING])
    return all(
        "library's pow" in remark["message"]
        for function in result.functions
        if not function["name"].startswith(("__nv_pow", "__internal_accurate_pow"))
        for remark in function["remarks"]
        if remark["name"] == "FusionUnknown"
    )


def _assemble(
    backend: Backend, ir: str, metadata: Any, options: Any, arch: str, *flags: str, plan: bool
) -> Outcome:
    (name,) = re.findall(r"^define .*\b(?:ptx|amdgpu)_kernel void @(\w+)", ir, re.M)
    # Triton tunes its pipeline and back end for these, and their indices cost little.
    if any(part in ir for part in ("mma.", ".mfma.", "tcgen05.")):
        return leave(name, "it uses matrix instructions")
    flags = ("--no-device-libs", f"--fma={options.enable_fp_fusion:d}", *flags)
    outcome = None
    # The releases of LLVM differ in which products of 16-bit floats they fuse.
    if re.search(r"= fmul [^%]*\b(half|bfloat)\b", ir):
        flags += (_PLAIN_FUSING,)
    elif _stages.with_pow and _stages.ir == ir:
        # Triton's optimizer also expands what only its own LLVM knows.
        with contextlib.suppress(CompileError):
            if _fuses_plainly(_stages.with_pow, arch, flags):
                early = backend.compile([_stages.with_pow], arch, flags, plan)
                if any((r["kind"], r["pass"]) == ("done", "gpuidx-pow") for r in remarks(early)):
                    outcome = judge(name, early)
    if not outcome or not outcome.code:
        outcome = backend.assemble(name, [ir], arch, flags, plan)
    if outcome.code:
        metadata["name"] = name
    return outcome


def _has_plain_launch(metadata: Any) -> bool:
    """Whether a grid, a block and the arguments are all that there is to the launch."""
    extras = (
        "launch_cooperative_grid",
        "launch_pdl",
        "global_scratch_size",
        "profile_scratch_size",
        "tensordesc_meta",
        "instrumentation_mode",
    )
    return metadata["num_ctas"] == 1 and not any(metadata.get(name) for name in extras)


def _optimize_module(original: Original, module: Any, *args: Any, **keywords: Any) -> Any:
    text = str(module)
    _stages.with_pow = text if "@__nv_pow" in text else None
    return original(module, *args, **keywords)


def _make_llir(original: Original, *args: Any) -> Any:
    _stages.with_pow = None
    _stages.ir = original(*args)
    return _stages.ir


def _make_ptx(
    backend: Backend, original: Original, self: Any, ir: str, metadata: Any, options: Any, cc: int
) -> Any:
    nvidia = import_module("triton.backends.nvidia.compiler")
    # Inline asm may need all that Triton's ptxas knows, which can be more than LLVM does.
    known = int(nvidia.get_features(options, cc).removeprefix("+ptx")) / 10
    declared = nvidia.get_ptx_version_from_options(options, cc) / 10
    arch, version = nvidia.sm_arch_from_capability(cc), f"--ptx-version={known}"
    plan = _has_plain_launch(metadata)
    outcome = _assemble(backend, ir, metadata, options, arch, version, plan=plan)
    if outcome.code:
        ptx = outcome.code.replace(f".version {known}\n", f".version {declared}\n", 1)
    else:
        ptx = original(self, ir, metadata, options, cc)
    _stages.ptx, _stages.outcome = ptx, outcome
    return ptx


def _make_cubin(original: Original, self: Any, ptx: str, *args: Any) -> Any:
    cubin = original(self, ptx, *args)
    return _stages.outcome.seal(cubin) if _stages.ptx == ptx else cubin


def _make_amdgcn(backend: Backend, original: Original, ir: str, metadata: Any, options: Any) -> Any:
    code = None
    # Triton 3.9 has another triple, and attributes whose meaning our LLVM does not know.
    is_readable = '"amdgcn-amd-amdhsa"' in ir and "sanitize_address" not in ir
    if is_readable and options.arch.startswith("gfx9"):
        code = _assemble(backend, ir, metadata, options, options.arch, plan=False).code
    return code or original(ir, metadata, options)


def _in_worker(backend: Backend, task: Original, *args: Any, **keywords: Any) -> Any:
    with install(backend):
        return task(*args, **keywords)


def _hook_inductor(hooks: Hooks, backend: Backend, async_compile: ModuleType) -> None:
    def describe(original: Original, details: Any, *args: Any, **keywords: Any) -> None:
        original(details, *args, **keywords)
        details.gpuidx = backend.cache_key

    # Its own cache holds finished binaries. `cache_key_tag` would serve one thread alone.
    hooks._wrap(import_module("torch._inductor.codecache").FxGraphHashDetails, "__init__", describe)
    # Each task takes the hooks with it, and so the workers may have started already.
    task = import_module("torch._inductor.runtime.compile_tasks")._worker_compile_triton
    hooks._set(async_compile, task.__name__, functools.partial(_in_worker, backend, task))


def check(allow_untested: bool) -> None:
    require("triton", "Triton", TESTED, allow_untested)


def install(backend: Backend) -> Hooks:
    hooks = Hooks("triton")
    installed = import_module("triton.backends").backends
    stages = ("nvidia", "make_ptx", _make_ptx), ("amd", "make_amdgcn", _make_amdgcn)
    for vendor, stage, hook in stages:
        if vendor in installed:
            compiler = installed[vendor].compiler
            hooks._wrap(compiler, stage, functools.partial(hook, backend))
            hooks._wrap(compiler, "hash", lambda original, self: original(self) + backend.cache_key)
    if "nvidia" in installed:
        hooks._wrap(import_module("triton._C.libtriton").llvm, "optimize_module", _optimize_module)
        hooks._wrap(installed["nvidia"].compiler, "make_llir", _make_llir)
        if backend.plans:
            hooks._wrap(installed["nvidia"].compiler, "make_cubin", _make_cubin)
    hooks._on_import(
        "torch._inductor.async_compile", functools.partial(_hook_inductor, hooks, backend)
    )
    return hooks
