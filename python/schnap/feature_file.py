"""Runs a Python `--feature-file`, and finds the features among its functions."""

from __future__ import annotations

import importlib
import inspect
import linecache
import numbers
import os
import reprlib
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import numpy as np

from .adapter import shared
from .errors import InputError

# Networks compute with 32 bits, which hold no larger number.
LARGEST = float(np.finfo(np.float32).max)


def described(error: BaseException) -> str:
    """The error with the user's part of its traceback, as lines that follow a message."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    lines = "".join(traceback.format_exception(type(error), error, frames)).splitlines()
    return "".join(f"\n    | {line}" for line in lines)


class Feature:
    """A user's function, which gives a finite number or an error that names it."""

    def __init__(self, path: Path, name: str, function: Callable[..., object], takes_move: bool) -> None:
        self.path = path
        self.name = name
        self.function = function
        self.takes_move = takes_move

    def __call__(self, *arguments: object) -> float:
        try:
            value = self.function(*arguments)
            # The comparison is false for NaN too.
            if isinstance(value, (int, float, np.bool_, numbers.Real)) and abs(float(value)) <= LARGEST:
                return float(value)
        except BaseException as error:
            raise self.fault(f"raised {type(error).__name__}", arguments, described(error)) from None
        remedy = f"; return a bool, or a finite number within ±{LARGEST:.0e}"
        raise self.fault(f"returned {reprlib.repr(value)}", arguments, remedy)

    def fault(self, deed: str, arguments: tuple[object, ...], ending: str) -> InputError:
        given = " and the move ".join(map(str, arguments))
        return InputError(f"{self.path}: the feature `{self.name}` {deed} for {given}{ending}")


def imported_names(source: str | bytes) -> list[str]:
    """The top-level modules that a source imports anywhere."""
    imports = shared("schnap_scanner").Source(source).imports
    return [imported.module[0] for imported in imports if not imported.level]


def neighbours(folder: Path, text: str) -> dict[str, list[bytes]]:
    """The sources of each module or package in the folder that the text imports, directly or not."""
    found: dict[str, list[bytes]] = {}
    waiting = imported_names(text)
    while waiting:
        name = waiting.pop()
        if name in found or name in sys.stdlib_module_names or name in ("schnap", "numpy"):
            continue
        files = [folder / f"{name}.py"]
        is_package = (folder / name / "__init__.py").is_file()
        # A folder without that file is imported only if nothing else has its name.
        if is_package or not files[0].is_file():
            files = sorted((folder / name).rglob("*.py"), key=Path.as_posix)
        if files:
            found[name] = [file.read_bytes().replace(b"\r\n", b"\n") for file in files]
            for source in found[name]:
                waiting += imported_names(source)
    return found


def run(path: Path, text: str, own_modules: set[str]) -> ModuleType:
    """Runs the very text that was fingerprinted, and its neighbours as they are now."""
    for name in list(sys.modules):
        if name.partition(".")[0] in own_modules:
            del sys.modules[name]
    importlib.invalidate_caches()
    linecache.checkcache()

    module = ModuleType(f"schnap_features_{path.stem}")
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    folder = os.path.dirname(module.__file__)
    sys.path.insert(0, folder)
    # Python's cache of compiled modules overlooks an edit that comes within a second.
    wrote_no_cache = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        raise InputError(f"{path} cannot be run: it raised {type(error).__name__}{described(error)}") from None
    finally:
        sys.dont_write_bytecode = wrote_no_cache
        if folder in sys.path:
            sys.path.remove(folder)
    # A function may import a neighbour only when it is called.
    if own_modules and folder not in sys.path:
        sys.path.append(folder)
    return module


def leading_parameters(function: Callable[..., object]) -> list[str]:
    """["view", "move"] or ["view"] if the function can be called so, and else nothing."""
    try:
        signature = inspect.signature(function)
        names = ["view", "move"] if "move" in signature.parameters else ["view"]
        signature.bind(*names)
    except (TypeError, ValueError):
        return []
    return names if list(signature.parameters)[: len(names)] == names else []


class FeatureFile:
    """The engine reads `features`, `left_out` and `imported`."""

    def __init__(self, path: str | os.PathLike[str], text: str) -> None:
        path = Path(path)
        sources = neighbours(path.parent, text)
        self.imported = "".join(f"\0{source.hex()}" for name in sorted(sources) for source in sources[name])
        self.features: list[Feature] = []
        self.left_out: list[str] = []

        module = run(path, text, set(sources))
        for name, value in list(vars(module).items()):
            is_function = callable(value) and not inspect.isclass(value)
            if name.startswith("_") or not is_function or getattr(value, "__module__", None) != module.__name__:
                continue
            parameters = leading_parameters(value)
            if parameters:
                self.features.append(Feature(path, name, value, "move" in parameters))
            else:
                self.left_out.append(name)
