"""Pickles the user's code by value, with the wrappers of `functools` that cloudpickle does not know."""

from __future__ import annotations

import functools
import io
import threading
from collections import ChainMap
from types import ModuleType
from typing import Any

import cloudpickle

from .adapter import shared

# cloudpickle has one list of the modules that it sends whole, for all threads.
PICKLING = threading.Lock()


def reduce_cache(cached: Any) -> tuple[Any, ...] | str:
    """Pickle would send only its name, which the other process does not know if it stands in a script."""
    if not shared("schnap_libraries").is_own_module(str(cached.__module__)):
        return str(cached.__qualname__)
    settings = cached.cache_parameters()
    return rebuilt_cache, (cached.__wrapped__, settings["maxsize"], settings["typed"])


def rebuilt_cache(function: Any, size: int | None, is_typed: bool) -> Any:
    return functools.lru_cache(size, is_typed)(function)


def reduce_property(cached: Any) -> tuple[Any, ...]:
    """Before Python 3.12 it holds a lock."""
    return functools.cached_property, (cached.func,), {"attrname": cached.attrname}


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    dispatch_table = ChainMap(
        {type(functools.cache(len)): reduce_cache, functools.cached_property: reduce_property},
        cloudpickle.Pickler.dispatch_table,
    )


def pickled(bot: object, own_modules: list[ModuleType]) -> bytes:
    """With the user's code as it is here and now. The files may have been edited, or never have existed."""
    with PICKLING:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = {module for module in own_modules if module.__name__ not in registered}
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            packed = io.BytesIO()
            Pickler(packed).dump(bot)
            return packed.getvalue()
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
