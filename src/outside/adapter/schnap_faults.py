"""Puts an exception into words for the runner."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from pathlib import Path

from schnap_console import bots_own
from schnap_loading import RefusalError, lacks
from schnap_seats import BotError

# What the framework's own bots import, and the packages that have it.
FRAMEWORK_NEEDS = {"sklearn": "scikit-learn", "joblib": "joblib", "flask": "flask"}


def printable(text: str) -> str:
    return text.encode("utf-8", "backslashreplace").decode()


def describe(error: BaseException, show: Callable[[str], object]) -> str:
    """One line for the runner. The user's own part of the traceback goes to `show`."""
    if isinstance(error, RefusalError):
        return printable(str(error))
    frames = bots_own(traceback.extract_tb(error.__traceback__))
    lines = traceback.format_exception_only(type(error), error)
    show("".join(traceback.format_list(frames) + lines))

    try:
        text = f"it raised {type(error).__name__}: {error}"
    except Exception:
        text = f"it raised {type(error).__name__}"
    if isinstance(error, ModuleNotFoundError) and error.name in FRAMEWORK_NEEDS:
        text += f"; {lacks(error.name, FRAMEWORK_NEEDS[error.name])}"
    if isinstance(error, FileNotFoundError):
        text += f". It runs in {Path.cwd()}; workdir= names another folder"
    if isinstance(error, EOFError) and any("input(" in (frame.line or "") for frame in frames):
        text += ". A bot can read the keyboard only in `schnap replay --live`"
    return printable(text)


def complaint(error: Exception, show: Callable[[str], object]) -> dict[str, str]:
    """An `error` is the bot's, and a `fault` is ours."""
    if isinstance(error, BotError):
        return {"error": describe(error.raised, show)}
    show(traceback.format_exc())
    return {"fault": printable(f"{type(error).__name__}: {error}")}
