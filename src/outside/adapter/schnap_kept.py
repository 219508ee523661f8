"""Keeps a framework's engine from one bot to the next, as long as it is just as it was imported.

Importing it again would take longer than many pairings do.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import MappingProxyType, ModuleType
from typing import Any, TypeVar

from schnap_libraries import fields_of, is_own_module
from schnap_reach import reachable

# Apart from lists, sets and dictionaries, the objects of these modules hold nothing that could change.
INERT = {"builtins", "typing", "types", "dataclasses", "abc", "_abc", "enum", "__future__", "collections.abc", "re"}

Found = TypeVar("Found")


class KeptFramework:
    def __init__(self, modules: dict[str, ModuleType]) -> None:
        self.modules = modules
        self.files = [Path(str(module.__file__)) for module in modules.values() if fields_of(module).get("__file__")]
        self.code = [file.read_bytes() for file in self.files]
        self.findings: dict[object, Any] = {}

        # A package gains its submodules as they are imported, so it is put back instead of compared.
        packages = [vars(module) for module in modules.values() if "__path__" in vars(module)]
        self.packages = [(fields, {**fields, "__path__": list(fields["__path__"])}) for fields in packages]
        self.contents: list[tuple[Any, Any]] = []
        self.has_hidden_state = False
        for value in reachable(modules.values(), modules.__contains__, sys.maxsize):
            if isinstance(value, (dict, MappingProxyType, list, set)):
                if not any(value is fields or value is fields["__path__"] for fields in packages):
                    self.contents.append((value, value.copy()))
            elif type(value).__module__ not in INERT and type(value).__module__ not in modules:
                self.has_hidden_state = True

    def is_unchanged(self) -> bool:
        for fields, first in self.packages:
            if any(fields.get(name) is not value for name, value in first.items() if name != "__path__"):
                return False
        try:
            return not self.has_hidden_state and all(now == first for now, first in self.contents)
        except Exception:
            return False

    def has_same_files(self) -> bool:
        return all(
            file.is_file() and file.read_bytes() == code for file, code in zip(self.files, self.code, strict=True)
        )

    def reset_packages(self) -> None:
        for fields, first in self.packages:
            fields.clear()
            fields.update(first, __path__=list(first["__path__"]))


# By the framework's folder.
KEPT: dict[Path, KeptFramework] = {}
# That of the bot that is playing.
IN_USE: list[KeptFramework] = []


def import_engine(name: str, folder: Path) -> None:
    """Imports the module that has the engine of the framework in this folder."""
    kept = KEPT.get(folder)
    if kept and kept.has_same_files():
        sys.modules.update(kept.modules)
    else:
        package = name.partition(".")[0]
        before = sys.modules.keys() - {package}
        importlib.import_module(name)
        new = {one: module for one, module in sys.modules.items() if one not in before}
        is_its_own = [one for one in new if one.partition(".")[0] == package or is_own_module(one)]
        kept = KEPT[folder] = KeptFramework({one: new[one] for one in is_its_own})
    IN_USE[:] = [kept]


def remembered(question: object, find_out: Callable[[], Found]) -> Found:
    """What is found out about the engine in use. That is done only once, unless a bot has changed the engine."""
    if not IN_USE or not IN_USE[0].is_unchanged():
        return find_out()
    findings = IN_USE[0].findings
    if question not in findings:
        findings[question] = find_out()
    found: Found = findings[question]
    return found


def put_away() -> list[ModuleType]:
    """Ends the use of the framework, and returns those of its modules that are kept."""
    if not IN_USE:
        return []
    kept = IN_USE.pop()
    if not kept.is_unchanged():
        for folder in [folder for folder, one in KEPT.items() if one is kept]:
            del KEPT[folder]
        return []
    kept.reset_packages()
    return list(kept.modules.values())
