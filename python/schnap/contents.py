"""A digest of all that a bot object is: its attributes, and the user's code that it runs.

A pickle would not do, since it also holds file names and random numbers that differ from run to run.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .pickling import Pickler

# These say where a class was written, or are caches.
NOT_CONTENTS = {"__module__", "__dict__", "__weakref__", "__doc__", "__slotnames__", "__firstlineno__", "_abc_impl"}


class UnsendableError(Exception):
    """A part of an object cannot be pickled. `path` leads to it, as in `.table['log']`."""

    def __init__(self, path: str, value: object) -> None:
        self.path = path
        self.kind = type(value).__name__


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


class Contents:
    def __init__(self, is_own: Callable[[str], bool]) -> None:
        """`is_own` tells the modules whose code counts. That of the others goes by its name."""
        self.is_own = is_own
        self.hash = hashlib.sha256()
        # Each object that has been met, with its number. Holding it keeps its id from being used again.
        self.met: dict[int, tuple[int, object]] = {}
        # The digests of the members of sets.
        self.members: dict[int, tuple[str, object]] = {}

    def write(self, text: object) -> None:
        self.hash.update(ascii(text).encode() + b"\0")

    def add_fields(self, fields: Any, path: str) -> None:
        for name, field in fields.items():
            self.write(name)
            self.add(field, f"{path}.{name}")

    def add_function(self, function: FunctionType, path: str) -> None:
        self.add([function.__code__, function.__defaults__, function.__kwdefaults__], path)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            try:
                value = cell.cell_contents
            except ValueError:
                continue
            self.add(value, f"{path}, whose variable {name}")
        for name in dict.fromkeys(names_in(function.__code__)):
            if name in function.__globals__ and not name.startswith("__"):
                self.add(function.__globals__[name], f"{path}, whose global {name}")

    def add_object(self, value: Any, path: str) -> None:
        tensor: Any = getattr(sys.modules.get("torch"), "Tensor", ())
        if issubclass(type(value), tensor):
            # The pickle of a tensor holds its address.
            self.add([str(value.dtype), value.detach().cpu().double().numpy()], path)
            return
        reducer = Pickler.dispatch_table.get(type(value))
        try:
            reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:
            raise UnsendableError(path, value) from None
        if isinstance(reduced, str):
            self.write(reduced)
            return
        maker, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
        self.add([maker, arguments, list(items or ()), list(pairs or ())], path)
        if isinstance(state, dict):
            self.add_fields(state, path)
        else:
            self.add(state, path)

    def digest_of_member(self, member: object, path: str) -> str:
        """It may lead back to what has been met. What it meets itself is forgotten, so that order does not count."""
        if id(member) not in self.members:
            whole, self.hash = self.hash, hashlib.sha256()
            count = len(self.met)
            self.add(member, path)
            while len(self.met) > count:
                self.met.popitem()
            self.members[id(member)] = self.hash.hexdigest(), member
            self.hash = whole
        return self.members[id(member)][0]

    def add_parts(self, value: Any, path: str) -> None:
        if type(value) in (list, tuple):
            for item in value:
                self.add(item, path)
        elif type(value) is dict:
            for key, item in value.items():
                self.add(key, path)
                self.add(item, f"{path}[{key!r}]" if isinstance(key, str) else path)
        elif type(value) in (set, frozenset):
            # The order of a set changes from run to run.
            self.write(sorted(self.digest_of_member(item, path) for item in value))
        elif isinstance(value, CodeType):
            self.add([value.co_code, value.co_consts, value.co_names, value.co_varnames], path)
        elif isinstance(value, ModuleType):
            self.write(value.__name__)
            if self.is_own(value.__name__):
                self.add_fields({name: one for name, one in vars(value).items() if not name.startswith("__")}, path)
        elif not isinstance(value, (type, FunctionType)):
            self.add_object(value, path)
        elif not self.is_own(str(value.__module__)):
            self.write((value.__module__, value.__qualname__))
        elif isinstance(value, FunctionType):
            self.add_function(value, path)
        else:
            self.add([value.__name__, value.__bases__], path)
            self.add_fields({name: one for name, one in vars(value).items() if name not in NOT_CONTENTS}, path)

    def add(self, value: Any, path: str) -> None:
        kind = type(value)
        if kind is bytes:
            self.write(len(value))
            self.hash.update(value)
        elif value is None or kind in (bool, int, float, complex, str):
            self.write(value)
        elif kind is not tuple and id(value) in self.met:
            self.write(["again", self.met[id(value)][0]])
        else:
            if kind is not tuple:
                self.met[id(value)] = len(self.met), value
            self.write([kind.__name__])
            self.add_parts(value, path)
            self.write([])


def digest_of(value: object, is_own: Callable[[str], bool]) -> str:
    contents = Contents(is_own)
    contents.add(value, "")
    return contents.hash.hexdigest()[:16]
