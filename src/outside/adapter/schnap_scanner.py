"""Tells what Python files hold and import. It reads their syntax trees, and runs none of them."""

from __future__ import annotations

import ast
import functools
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

LARGEST_FILE = 5_000_000
# The search for a file's helpers stops at this many.
MOST_FILES = 2000

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Import(NamedTuple):
    """`from MODULE import NAME`. For `import MODULE`, the name is empty."""

    # Split at its dots.
    module: tuple[str, ...]
    name: str = ""
    # The dots in front of the module.
    level: int = 0


def imports_of(node: ast.Import | ast.ImportFrom) -> list[Import]:
    if isinstance(node, ast.Import):
        return [Import(tuple(alias.name.split("."))) for alias in node.names]
    module = tuple(node.module.split(".")) if node.module else ()
    return [Import(module, alias.name, node.level) for alias in node.names]


def imported_by_call(node: ast.Call) -> list[Import]:
    """What a call such as `importlib.import_module("helper")` imports."""
    function = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
    first = node.args[0] if node.args else None
    if function in ("import_module", "__import__") and isinstance(first, ast.Constant):
        return [Import(tuple(str(first.value).split(".")))]
    return []


class Source:
    """What one text of Python holds. One that is not valid holds nothing, and has a `fault`."""

    def __init__(self, text: bytes | str) -> None:
        self.fault: Exception | None = None
        self.classes: dict[str, ast.ClassDef] = {}
        self.functions: list[ast.FunctionDef] = []
        # What the top level imports, by the name under which it is known here.
        self.names: dict[str, Import] = {}
        self.star_imports: list[Import] = []
        self.tree = ast.Module([], [])
        try:
            # Odd escapes in the user's strings are no concern of ours.
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.tree = ast.parse(text)
            self.collect(self.tree.body)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.fault = error

    def collect(self, statements: list[ast.stmt]) -> None:
        """Notes what importing the file defines."""
        for node in statements:
            if isinstance(node, ast.ClassDef):
                self.classes[node.name] = node
            elif isinstance(node, ast.FunctionDef):
                self.functions.append(node)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                for alias, imported in zip(node.names, imports_of(node), strict=True):
                    if alias.name == "*":
                        self.star_imports.append(imported)
                    else:
                        self.names[alias.asname or alias.name] = imported
            elif isinstance(node, (ast.Try, ast.With)):
                self.collect(node.body)
            elif isinstance(node, ast.If) and "__main__" not in ast.unparse(node.test):
                self.collect(node.orelse + node.body)

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        """The imports, calls and constants anywhere in it."""
        kinds = (ast.Import, ast.ImportFrom, ast.Call, ast.Constant)
        return [node for node in ast.walk(self.tree) if isinstance(node, kinds)]

    @functools.cached_property
    def imports(self) -> list[Import]:
        """Those of its `import` statements, also inside functions."""
        statements = [node for node in self.nodes if isinstance(node, (ast.Import, ast.ImportFrom))]
        return [imported for node in statements for imported in imports_of(node)]

    @functools.cached_property
    def texts(self) -> list[str]:
        """Its strings."""
        return [node.value for node in self.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]

    def imports_package(self, *packages: str) -> bool:
        """Also as `src.PACKAGE`."""
        modules = [one.module[one.module[0] == "src" :] or (one.name,) for one in self.imports if not one.level]
        return any(module[0] in packages for module in modules)

    def has_relative_imports(self) -> bool:
        return any(one.level for one in self.imports)


# A process reads the same files again for each bot that it plays.
source_of = functools.lru_cache(maxsize=256)(Source)


def scan(file: Path) -> Source:
    """A file that is missing or cannot be read holds nothing."""
    try:
        is_readable = file.is_file() and file.stat().st_size < LARGEST_FILE
        return source_of(file.read_bytes() if is_readable else b"")
    except OSError:
        return source_of(b"")


def files_of(imported: Import, folder: Path) -> list[Path]:
    """The files that an import would run if it started from this folder."""
    # One dot in front means this folder, and each further dot goes one up.
    for _ in range(imported.level - 1):
        folder = folder.parent
    files = []
    for step in filter(str.isidentifier, (*imported.module, imported.name)):
        files += [folder / f"{step}.py", folder / step / "__init__.py"]
        folder = folder / step
    return [file for file in files if os.path.isfile(file)]


def with_helpers(files: Iterable[Path], homes: list[Path]) -> list[Path]:
    """Some files, and then all that they import from their own folders or from the `homes`."""
    found = list(files)
    known = set(found)
    for file in found:
        source = scan(file)
        by_call = [one for node in source.nodes if isinstance(node, ast.Call) for one in imported_by_call(node)]
        for imported in dict.fromkeys(source.imports + by_call):
            for folder in dict.fromkeys([file.parent] if imported.level else [file.parent, *homes]):
                new = [helper for helper in files_of(imported, folder) if helper not in known]
                known.update(new)
                found += new
        if len(found) >= MOST_FILES:
            break
    return found
