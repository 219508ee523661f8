"""Other names under which projects import the framework and scikit-learn, and a lighter `schnapsen.bots`."""

from __future__ import annotations

import ast
import importlib
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from schnap_scanner import Import, Source, scan

# The modules that define the cards and the moves. There must never be two copies of them.
CORE_MODULES = ("game", "deck")

SearchPath = Any


class Alias:
    """Loads a module that is the very same as another."""

    def __init__(self, real_name: str) -> None:
        self.real_name = real_name

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(self.real_name)


def alias(name: str, real_name: str) -> ModuleSpec:
    return ModuleSpec(name, Alias(real_name))  # type: ignore[arg-type]


def only_lists_bots(source: Source) -> bool:
    """Whether an `__init__.py` has nothing but lines such as `from .rand import RandBot`, and `__all__`."""
    for node in source.tree.body:
        is_listing = isinstance(node, ast.ImportFrom) and node.level == 1 and node.module
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_all = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
        if not (is_listing or is_text or is_all):
            return False
    # A class with the name of its file must replace that module in the package at once.
    has_namesake = any(one.module[0] in source.names for one in source.names.values())
    return not (source.fault or source.star_imports or has_namesake)


class LazyBots(SourceFileLoader):
    """Imports each bot of `schnapsen.bots` only when it is asked for. One of them loads scikit-learn."""

    def exec_module(self, package: ModuleType) -> None:
        names: dict[str, Import] = scan(Path(self.path)).names
        modules = {one.module[0] for one in names.values()}

        def look_up(name: str) -> object:
            if name in modules:
                return importlib.import_module(f"{package.__name__}.{name}")
            if name not in names:
                raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")
            module = importlib.import_module(".".join([package.__name__, *names[name].module]))
            vars(package)[name] = getattr(module, names[name].name)
            return vars(package)[name]

        vars(package).update(__getattr__=look_up, __dir__=lambda: [*vars(package), *names], __all__=[*names, *modules])


class FrameworkAliases:
    """Makes `src.schnapsen.game` and `game` the very same module as `schnapsen.game`."""

    def find_spec(self, name: str, path: SearchPath, target: object = None) -> ModuleSpec | None:
        if name in ("src", "schnapsen.src") and PathFinder.find_spec(name, path) is None:
            return ModuleSpec(name, None, is_package=True)
        if name == "schnapsen.bots":
            spec = PathFinder.find_spec(name, path)
            if (
                spec
                and spec.origin
                and spec.origin.endswith("__init__.py")
                and only_lists_bots(scan(Path(spec.origin)))
            ):
                spec.loader = LazyBots(name, spec.origin)
            return spec
        real_name = self.real_name(name, path)
        return alias(name, real_name) if real_name else None

    def real_name(self, name: str, path: SearchPath) -> str | None:
        through_src = re.fullmatch(r"(?:.*\.)?src\.(schnapsen(\..*)?)", name)
        if through_src:
            return through_src[1]

        last = name.rpartition(".")[2]
        real_name = f"schnapsen.{last}"
        if last not in CORE_MODULES or name == real_name:
            return None
        found = PathFinder.find_spec(name, path)
        if found is None or found.origin is None:
            return real_name if name == last else None
        homes = getattr(sys.modules.get("schnapsen"), "__path__", [])
        is_same_file = Path(found.origin).resolve().parent in [Path(h).resolve() for h in homes]
        return real_name if is_same_file else None


FRAMEWORK_ALIASES = FrameworkAliases()


class OldScikitLearn:
    """The names of before 2020, which old bots import and old models hold. No release for Python 3.10 has them."""

    def find_spec(self, name: str, path: SearchPath, target: object = None) -> ModuleSpec | None:
        if not name.startswith("sklearn."):
            return None
        if f"{name}.".startswith("sklearn.externals.joblib."):
            return alias(name, name.removeprefix("sklearn.externals."))
        if PathFinder.find_spec(name, path):
            return None
        package, _, last = name.rpartition(".")
        renamed = f"{package}._{last}"
        return alias(name, renamed) if PathFinder.find_spec(renamed, path) else None
