"""Tells installed libraries from the user's own code. A library is loaded once; the user's code for every bot."""

from __future__ import annotations

import functools
import os
import site
import sys
from types import FrameType

STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
# On Windows, the site folders include Python's own top folder, which a project may share.
HOMES = [
    STANDARD_LIBRARY,
    os.path.join(sys.base_prefix, "DLLs"),
    site.getusersitepackages(),
    *(folder for folder in site.getsitepackages() if folder != sys.prefix),
]


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file


@functools.cache
def is_library_file(file: str) -> bool:
    homes = tuple(os.path.normcase(os.path.join(home, "")) for home in HOMES)
    return is_installed(file) or os.path.normcase(file).startswith(homes)


def fields_of(module: object) -> dict[str, object]:
    """Asking a module for what it lacks may make it import more, so we look only at what it has."""
    return getattr(module, "__dict__", {})


def is_own_module(name: str) -> bool:
    """Whether the module with this name is the user's. Its top package decides."""
    top = name.partition(".")[0]
    if top == "__main__" or top not in sys.modules:
        return True
    fields = fields_of(sys.modules[top])
    file = fields.get("__file__")
    if isinstance(file, str):
        return top != "schnap" and not is_library_file(file)
    # A package without an `__init__.py` has only folders. A module with neither was made by Python or a library.
    return "__path__" in fields and not any(map(is_library_file, sys.modules[top].__path__))


def is_users_call(frame: FrameType | None) -> bool:
    """Whether the user's code led to this frame by no more than Python's own modules."""
    while frame is not None:
        file = frame.f_code.co_filename
        if not file.startswith((STANDARD_LIBRARY, "<frozen")) or is_installed(file):
            return not is_library_file(file) and not file.startswith("schnap_")
        if frame.f_code.co_name == "<module>":
            return False
        frame = frame.f_back
    return False
