"""A user's Python code, loaded afresh for each seat, so that no two games share its variables."""

import builtins
import random
import sys
import threading
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, resolve_name, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_loading = threading.RLock()  # `sys.modules` is borrowed while a module's top level runs
_DRAWS = [name for name in random.__all__ if callable(getattr(random.Random, name, None))]


class PrivateModules:
    """One seat's copies of the modules in `folder`, and a `random` of its own, seeded by `dice`.

    Installed packages are imported as usual, and so are shared.
    """

    def __init__(self, folder: Path, dice: random.Random) -> None:
        self._folder = str(folder)
        self._dice = dice
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}
        if self._folder not in sys.path:  # for `importlib` and `pickle`, which go around us
            sys.path.insert(0, self._folder)

    def load(self, source: str) -> ModuleType:
        """A `.py` file or a module's name. Raises whatever its code raises."""
        if source.endswith(".py"):
            path = self._folder / Path(Path(source).name)
            spec = spec_from_file_location("<strategy>", path)
        elif self._is_private(source):
            return self._module(source)
        else:
            spec = find_spec(source)
        if spec is None:
            raise ModuleNotFoundError(f"No module named {source!r}")
        return self._run(spec)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> ModuleType:
        full = resolve_name("." * level + name, globals["__package__"]) if level else name
        if not self._is_private(full):
            if full == "random":
                return self._modules.get(full) or self._modules.setdefault(full, self._random())
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = self._module(full)
        for item in fromlist or ():
            if not hasattr(module, item) and self._find(f"{full}.{item}"):
                self._module(f"{full}.{item}")
        return module if fromlist else self._module(full.partition(".")[0])

    def _is_private(self, name: str) -> bool:
        return _is_in(self._folder, name.partition(".")[0])

    def _find(self, name: str) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        folders = getattr(self._module(parent), "__path__", []) if parent else [self._folder]
        with _loading:
            # A namespace package's spec looks its parent up in `sys.modules`; a bare name has none.
            spec = PathFinder.find_spec(name.rpartition(".")[2], folders)
        if spec and spec.origin:
            return spec_from_file_location(name, spec.origin)
        if spec:
            paths, spec = list(spec.submodule_search_locations or ()), ModuleSpec(name, None)
            spec.submodule_search_locations = paths
        return spec

    def _module(self, name: str) -> ModuleType:
        if name not in self._modules:
            if (spec := self._find(name)) is None:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            module = self._modules.get(name) or self._run(spec)  # its package may have imported it
            parent, _, child = name.rpartition(".")
            if parent:
                setattr(self._modules[parent], child, module)
        return self._modules[name]

    def _run(self, spec: ModuleSpec) -> ModuleType:
        if spec.origin and not isinstance(spec.loader, SourceFileLoader):
            return self._modules.setdefault(spec.name, import_module(spec.name))
        module = self._modules[spec.name] = module_from_spec(spec)
        if spec.origin:
            vars(module)["__builtins__"] = self._builtins
            with _loading:  # dataclasses look their module up by its name
                shared = sys.modules.get(spec.name)
                sys.modules[spec.name] = module
                try:
                    exec(_compiled(spec.origin), vars(module))
                finally:
                    del sys.modules[spec.name]
                    if shared:
                        sys.modules[spec.name] = shared
        return module

    def _random(self) -> ModuleType:
        module, own = ModuleType("random"), random.Random(self._dice.getrandbits(128))
        vars(module).update(vars(random), **{name: getattr(own, name) for name in _DRAWS})
        return module


def forget_sources() -> None:
    """Until this is called each file is read once, so an edit cannot change a run halfway."""
    _compiled.cache_clear()
    _is_in.cache_clear()
    invalidate_caches()


@cache
def _compiled(path: str) -> CodeType:
    return compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)


@cache
def _is_in(folder: str, name: str) -> bool:
    """A plain folder is a package only if nothing installed has its name, as in Python itself."""
    spec = PathFinder.find_spec(name, [folder])
    if spec is None or name == "anthill":
        return False
    return bool(spec.origin) or not getattr(find_spec(name), "origin", None)
