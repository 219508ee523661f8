"""The modules that the package shares with the adapter for Python bots, whose sources are part of the engine."""

from __future__ import annotations

import functools
import types
from typing import Any

from . import _native


@functools.cache
def shared(name: str) -> Any:
    """One that imports none of the others."""
    module = types.ModuleType(name)
    exec(compile(_native.adapter_source(name) or "", name, "exec"), vars(module))
    return module
