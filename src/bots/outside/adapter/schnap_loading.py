"""Imports a user's module the way their own project would."""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import ModuleType


class RefusalError(Exception):
    """A fault in how the bot was named or built. Its message is for the user."""


class SourceAlias(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes `src.schnapsen` the very same modules as `schnapsen`, so that there is one set of cards."""

    def find_spec(self, name: str, path: object, target: object = None) -> importlib.machinery.ModuleSpec | None:
        if name == "src" and importlib.machinery.PathFinder.find_spec(name) is None:
            return importlib.machinery.ModuleSpec(name, None, is_package=True)
        is_alias = name == "src.schnapsen" or name.startswith("src.schnapsen.")
        return importlib.machinery.ModuleSpec(name, self) if is_alias else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(module.__name__[len("src.") :])


def find_fork(start: Path) -> Path | None:
    """The `schnapsen` package of the project that a folder belongs to, if it has its own."""
    for folder in [start, *start.parents]:
        for package in (folder / "src" / "schnapsen", folder / "schnapsen"):
            is_around_the_bot = package / "bots" in [start, *start.parents]
            if (package / "game.py").is_file() or is_around_the_bot:
                return package
    return None


def prepare(source: Path) -> list[Path]:
    """Sets up the import path. Returns the folders that the bot's relative paths may be meant from."""
    home = source.parent if source.is_file() else Path.cwd()
    fork = find_fork(home)
    folders = [fork.parent.parent, fork.parent, home] if fork else [home]
    sys.path[:] = [str(Path.cwd()) if entry == "" else entry for entry in sys.path]
    sys.path[:0] = [str(fork.parent)] if fork and (fork / "game.py").is_file() else []
    sys.path.extend(str(folder) for folder in folders)
    sys.meta_path.insert(0, SourceAlias())
    try:
        importlib.import_module("schnapsen.game")
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("schnapsen"):
            raise
        remedy = f"Install it with `{sys.executable} -m pip install schnapsen`, or name another Python with --python"
        raise RefusalError(f"this Python lacks the course framework. {remedy}") from None
    if fork and not (fork / "game.py").is_file():
        sys.modules["schnapsen"].__path__ = [*sys.modules["schnapsen"].__path__, str(fork)]
        importlib.import_module("schnapsen.bots").__path__.append(str(fork / "bots"))
    return folders


def package_of(file: Path) -> str:
    """The package that the file's relative imports start from."""
    fork = find_fork(file.parent)
    if fork and fork in file.parents:
        return ".".join(file.parent.relative_to(fork.parent).parts)
    top = file.parent
    while (top / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    if top != file.parent:
        sys.path.insert(0, str(top))
        return ".".join(file.parent.relative_to(top).parts)
    sys.path.insert(0, str(top))
    stand_in = sys.modules["schnap_user"] = ModuleType("schnap_user")
    stand_in.__path__ = [str(top)]
    return stand_in.__name__


def load(source: Path, name: str) -> ModuleType:
    """The module in the file `source` if there is one, else the one with the dotted `name`."""
    if not source.is_file():
        return importlib.import_module(name)
    package = package_of(source)
    importlib.import_module(package)
    dotted = f"{package}.{source.stem.replace('.', '_')}"
    if dotted not in sys.modules:
        loader = importlib.machinery.SourceFileLoader(dotted, str(source))
        spec = importlib.machinery.ModuleSpec(dotted, loader, origin=str(source))
        spec.has_location = True
        module = sys.modules[dotted] = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[dotted]
            raise
    return sys.modules[dotted]
