"""Compiling in the place of a front end that hands over its IR: Numba or Triton."""

import hashlib
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _layer
from ._compile import Compiled, compile, library_version
from ._errors import CompileError
from ._hooks import Hooks
from ._plan import Plan

_log = logging.getLogger("gpuidx")


@dataclass(frozen=True)
class Outcome:
    code: str | None
    """Assembly, or None where the front end's own compiler is to be used."""
    plan: bytes
    report: str
    """A line that says why there is no plan, and then the driver's report."""

    def seal(self, cubin: bytes) -> bytes:
        return _layer.seal(cubin, self.plan, self.report)


def leave(kernel: str, reason: str, details: str = "") -> Outcome:
    _log.info("left %s to the front end: %s", kernel, reason)
    return Outcome(None, b"", f"left to the front end: {reason}\n{details}")


def remarks(result: Compiled) -> list[dict[str, Any]]:
    return [remark for function in result.functions for remark in function["remarks"]]


def _has_rewrites(result: Compiled) -> bool:
    """Facts about ranges do not count: they only serve the other passes."""
    return any(r["kind"] == "done" and r["pass"] != "gpuidx-ranges" for r in remarks(result))


def judge(name: str, result: Compiled) -> Outcome:
    """Whether to use what gpuidx made of a kernel."""
    report, code = result.report.rstrip(), result.code.decode()
    _log.info("%s", report)
    if any(remark["name"] == "FusionUnknown" for remark in remarks(result)):
        return leave(name, "its float bits could change", report)
    has_variants = result.plan and any(kernel.variants for kernel in Plan(result.plan).values())
    if not has_variants and not _has_rewrites(result):
        return leave(name, "there is nothing to gain", report)
    # The front end may inline these at link time, or know them as intrinsics.
    for callee in re.findall(r"^\.extern \.func\s*(?:\(.*?\))?\s*([\w$.]+)", code, re.M):
        if callee not in ("vprintf", "__assertfail"):
            return leave(name, f"it calls {callee}")
    if has_variants:
        return Outcome(code, result.plan, f"\n{report}")
    return Outcome(code, b"", f"optimized in place\n{report}")


class Backend:
    """Compiles with the user's options. It can be sent to another process."""

    def __init__(self, plans: bool, options: Sequence[str]) -> None:
        # A missing library or a mistyped option is an error now, not a warning for each kernel.
        compile("define void @f() { ret void }", arch="sm_90", emit="llvm", options=options)
        self.plans, self._options = plans, tuple(options)
        digest = hashlib.sha256(repr((library_version(), plans, self._options)).encode())
        for source in sorted(Path(__file__).parent.glob("*.py")):
            digest.update(source.read_bytes())
        self.cache_key = f"gpuidx-{digest.hexdigest()[:16]}"

    def compile(
        self, modules: Sequence[str], arch: str, options: Sequence[str], plan: bool
    ) -> Compiled:
        options = [*options, *self._options]
        return compile(*modules, arch=arch, plan=plan and self.plans, options=options)

    def assemble(
        self, name: str, modules: Sequence[str], arch: str, options: Sequence[str], plan: bool
    ) -> Outcome:
        try:
            return judge(name, self.compile(modules, arch, options, plan))
        except CompileError as error:
            Hooks._warn(f"gpuidx cannot compile {name}: {error}")
            return leave(name, "gpuidx cannot compile it")
