"""Changing a front end, and changing it back."""

import functools
import importlib
import os
import warnings
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, ClassVar, Self

from ._errors import NotOptimized, UntestedVersion
from ._imports import Watch

Original = Callable[..., Any]


def is_disabled() -> bool:
    return os.environ.get("GPUIDX_DISABLE", "") not in ("", "0")


def require(module: str, name: str, tested: Sequence[str], allow_untested: bool) -> None:
    """Raises unless the front end is of a tested release series, such as "3.6"."""
    try:
        version = importlib.import_module(module).__version__
    except ImportError as error:
        raise UntestedVersion(f"{name} cannot be imported: {error}") from None
    if ".".join(version.split(".")[:2]) not in tested and not allow_untested:
        raise UntestedVersion(
            f"gpuidx has not been tested with {name} {version}, only with {', '.join(tested)}; "
            "install one of those, or pass allow_untested=True and check your results"
        )


class Hooks:
    """The changes made to a front end. They last until `disable`, or the end of a `with` block."""

    _active: ClassVar[dict[str, "Hooks"]] = {}
    _warnings: ClassVar[dict[str, None]] = {}
    """Each is repeated by `report`."""

    def __init__(self, front_end: str) -> None:
        if earlier := self._active.get(front_end):
            earlier.disable()
        self._active[front_end] = self
        self._undo: list[Callable[[], None]] = []

    @classmethod
    def _warn(cls, message: str) -> None:
        cls._warnings[message] = None
        warnings.warn(message, NotOptimized, stacklevel=1)

    def _set(self, owner: object, name: str, value: object) -> None:
        original = vars(owner)[name] if isinstance(owner, type) else getattr(owner, name)
        setattr(owner, name, value)
        self._undo.append(lambda: setattr(owner, name, original))

    def _wrap(self, owner: object, name: str, wrapper: Callable[..., Any]) -> None:
        """Replaces a function by `wrapper`, which gets the original before its arguments."""
        original = getattr(owner, name)

        @functools.wraps(original)
        def hook(*args: Any, **keywords: Any) -> Any:
            return wrapper(original, *args, **keywords)

        is_static = isinstance(vars(owner)[name], staticmethod)
        self._set(owner, name, staticmethod(hook) if is_static else hook)

    def _on_import(self, name: str, action: Callable[[ModuleType], None]) -> None:
        """The program's import succeeds, also if the module is not as `action` expects."""

        def attempt(module: ModuleType) -> None:
            try:
                action(module)
            except UntestedVersion as error:
                self._warn(str(error))
            except (AttributeError, ImportError, KeyError) as error:
                self._warn(f"gpuidx does not know this release of {name}: {error!r}")

        self._undo.append(Watch(name, attempt).cancel)

    def disable(self) -> None:
        """Kernels that are already compiled stay as they are."""
        while self._undo:
            self._undo.pop()()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.disable()
