"""Acting on a module once the program has imported it."""

import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Loader(Loader):
    def __init__(self, real: Loader, then: Callable[[ModuleType], None]) -> None:
        self._real, self._then = real, then

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return self._real.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__spec__.loader = module.__loader__ = self._real
        self._real.exec_module(module)
        self._then(module)


class Watch(MetaPathFinder):
    """Calls `action` with a module, once: now, or at the end of its import."""

    def __init__(self, name: str, action: Callable[[ModuleType], None]) -> None:
        self._name, self._action, self._is_due = name, action, True
        if module := sys.modules.get(name):
            self._fire(module)
        else:
            sys.meta_path.insert(0, self)

    def _fire(self, module: ModuleType) -> None:
        if self._is_due:
            self.cancel()
            self._action(module)

    def cancel(self) -> None:
        self._is_due = False
        # A new list, since an import may be going through the old one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        finders = sys.meta_path
        if fullname != self._name or self not in finders:
            return None
        for finder in finders[finders.index(self) + 1 :]:
            # Python 3.11 still takes finders of an older kind.
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(fullname, path, target)):
                if spec.loader:
                    spec.loader = _Loader(spec.loader, self._fire)
                return spec
        return None
