"""Walks through the objects that some code can reach."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any

# These lead from every module to all of Python.
WAYS_OUT = ("__builtins__", "__spec__", "__loader__")


def parts_of(value: Any, is_inside: Callable[[str], bool]) -> Iterable[object]:
    if isinstance(value, (dict, MappingProxyType)):
        return [part for key, part in value.items() if not isinstance(key, str) or key not in WAYS_OUT]
    if isinstance(value, (list, tuple, set, frozenset)):
        return value
    if isinstance(value, (staticmethod, classmethod)):
        return [value.__func__]
    if isinstance(value, ModuleType):
        return [vars(value)] if is_inside(value.__name__) else []
    if isinstance(value, FunctionType):
        if not is_inside(str(value.__module__)):
            return []
        parts = [vars(value), value.__defaults__, value.__kwdefaults__, value.__globals__]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):
                parts.append(cell.cell_contents)
        return parts
    if isinstance(value, type):
        return [vars(value), *value.__bases__] if is_inside(str(value.__module__)) else []
    if is_inside(str(type(value).__module__)):
        return [type(value), getattr(value, "__dict__", None)]
    return []


def reachable(roots: Iterable[object], is_inside: Callable[[str], bool], longest: int) -> Iterator[object]:
    """Each object once. It enters only what belongs to a module that `is_inside`, and no longer list or table."""
    waiting = list(roots)
    seen: dict[int, object] = {}
    for value in waiting:
        if value is None or type(value) in (str, int, float, bool) or id(value) in seen:
            continue
        seen[id(value)] = value
        yield value
        if not isinstance(value, (dict, list, tuple, set, frozenset)) or len(value) <= longest:
            waiting.extend(parts_of(value, is_inside))
