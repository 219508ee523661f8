"""Finds the `return` line of the user's own files that chose a move."""

from __future__ import annotations

import dis
import functools
import itertools
import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from schnap_libraries import is_library_file


@functools.lru_cache(maxsize=1024)
def chooses(code: CodeType) -> bool:
    """Whether a function has several lines that return something. One with a single line only helps."""
    steps = itertools.pairwise(dis.get_instructions(code))
    return sum(step.opname == "RETURN_VALUE" and before.opname != "LOAD_CONST" for before, step in steps) > 1


class Tracer:
    """Stands in for the bot's method that makes a move, and notes `why` for each."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.method = method
        self.folder = os.path.join(os.getcwd(), "")
        self.why: str | None = None
        # The latest returns that passed one value up from function to function, the innermost first.
        self.chain: list[tuple[CodeType, int]] = []
        self.value: object = None
        self.caller: FrameType | None = None

    def hear(self, frame: FrameType, event: str, value: object) -> None:
        if event == "return" and value is not None:
            if value is not self.value or frame is not self.caller:
                self.chain = []
            self.chain.append((frame.f_code, frame.f_lineno))
            self.value = value
            self.caller = frame.f_back

    def deciding_line(self) -> str | None:
        own = [
            (code, line)
            for code, line in self.chain
            if not is_library_file(code.co_filename) and not code.co_filename.startswith("schnap_")
        ]
        if not own:
            return None
        code, line = next((step for step in own if chooses(step[0])), own[-1])
        file = code.co_filename
        if file.startswith("<"):
            # A bot object has come without its file's name.
            return f"{getattr(code, 'co_qualname', code.co_name)}:{line}"
        shown = file.removeprefix(self.folder) if file.startswith(self.folder) else os.path.basename(file)
        return f"{shown.replace(os.sep, '/')}:{line}"

    def __call__(self, *arguments: object, **named: object) -> Any:
        self.chain = []
        sys.setprofile(self.hear)
        try:
            return self.method(*arguments, **named)
        finally:
            sys.setprofile(None)
            self.why = self.deciding_line()
            self.value = self.caller = None
