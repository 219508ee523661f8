"""The exceptions and warnings. Their messages are those of the command line."""

import sys
import warnings
from pathlib import Path


class SchnapError(Exception):
    """Anything that schnap refuses or fails to do."""


class InputError(SchnapError, ValueError):
    """An argument or a file is at fault. The command would exit with 2."""


class ArgumentError(InputError, TypeError):
    """An argument has the wrong type."""


class RunError(SchnapError, RuntimeError):
    """A run or a check failed. The command would exit with 1."""


class SchnapWarning(UserWarning):
    """A result may not be what you think it is, as when a setting has no effect."""


def tell(is_warning: bool, text: str) -> None:
    """Shows what the command would print to stderr. A warning points at the user's own line."""
    if not is_warning:
        print(f"note: {text}", file=sys.stderr)
        return
    level = 1
    frame = sys._getframe()
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame = frame.f_back
        level += 1
    warnings.warn(text, SchnapWarning, stacklevel=level)


def interrupt_threads(threads: list[int]) -> None:
    """Raises KeyboardInterrupt in these threads. Python itself does so only in the main one."""
    import ctypes

    for thread in threads:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))
