"""The adapter's pipes, and what the bot gets in their place to print to and read from."""

from __future__ import annotations

import _thread
import contextlib
import io
import json
import os
import sys
import time
from traceback import FrameSummary, extract_stack, format_list

# Python looks again this many times within a time limit, and speaks up at this share of it.
LOOKS = 20
NEARLY_LATE = 0.8
# A process ends when it has had no task for so many seconds. `python/pool.rs` stops asking it a little sooner.
LONGEST_IDLE = 300


def bots_own(frames: list[FrameSummary]) -> list[FrameSummary]:
    return [frame for frame in frames if not frame.filename.startswith(("schnap_", "<"))]


def advice_for_a_slow_start(frames: list[FrameSummary]) -> str:
    imports = [frame for frame in frames if frame.name == "<module>"]
    if not imports:
        return ""
    if "site-packages" in imports[-1].filename or "dist-packages" in imports[-1].filename:
        return "It is still loading a library, which is slowest the first time. Try again, or raise --move-time.\n"
    return 'This runs on import. Put games and training under `if __name__ == "__main__":`.\n'


class Console:
    """Moves the runner's pipes to private descriptors, so that print() and input() cannot touch them."""

    def __init__(self, is_attached: bool) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.dup(1)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        self.open_output()
        if is_attached:
            sys.stdin = Keyboard(self)

    def open_output(self) -> None:
        # The bot may wrap this stream in its own, whose end must not close the descriptor.
        errors = os.fdopen(2, "wb", closefd=False)
        self.output = io.TextIOWrapper(errors, "utf-8", "backslashreplace", newline="\n", line_buffering=True)
        sys.stdout = sys.stderr = self.output

    def renew_output(self) -> None:
        """For the next bot, whatever the last one has done to its streams."""
        self.flush()
        self.open_output()

    def close(self) -> None:
        self.requests.close()
        os.close(self.replies)

    def flush(self) -> None:
        try:
            self.output.flush()
            if sys.stdout is not self.output:
                sys.stdout.flush()
        except (ValueError, AttributeError):
            # The bot has closed or replaced its output.
            pass

    def buffer_output(self) -> None:
        """From now on, what the bot prints is written only before each answer."""
        with contextlib.suppress(ValueError):
            self.output.reconfigure(line_buffering=False)

    def print(self, text: str) -> None:
        """Writes to stderr, whatever the bot has done to `sys.stderr`."""
        self.flush()
        os.write(2, text.encode("utf-8", "backslashreplace"))

    def answer(self, line: bytes) -> None:
        self.flush()
        while line:
            line = line[os.write(self.replies, line) :]

    def answer_json(self, reply: object) -> None:
        self.answer(json.dumps(reply).encode() + b"\n")


class Keyboard(io.TextIOBase):
    """Has the runner read each line from the terminal, for input() and the debugger."""

    encoding = "utf-8"

    def __init__(self, console: Console) -> None:
        self.console = console

    def readable(self) -> bool:
        return True

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self.console.answer_json({"read_line": True})
        typed: str = json.loads(self.console.requests.readline() or '""')
        return typed.replace("\r\n", "\n")

    def read(self, size: int | None = -1, /) -> str:
        return "".join(iter(self.readline, ""))


class Watchdog:
    """Prints the line that the bot is at, shortly before the runner stops waiting for it.

    A thread does this on every system, and costs a move no more than reading the clock.
    """

    def __init__(self, console: Console) -> None:
        self.console = console
        self.bot_thread = _thread.get_ident()
        self.move_time = self.start_time = self.loading_time = float(LONGEST_IDLE)
        self.is_starting = False
        self.busy_since: float | None = None
        self.idle_since: float | None = time.monotonic()
        # Releasing this ends the watch's sleep.
        self.bell = _thread.allocate_lock()

    def begin_task(self, move_time: float, start_time: float, loading_time: float) -> None:
        is_sooner = move_time < self.move_time
        self.move_time = move_time
        self.start_time = start_time
        self.loading_time = loading_time
        self.is_starting = True
        self.idle_since = None
        self.busy_since = time.monotonic()
        if is_sooner and self.bell.locked():
            self.bell.release()

    def end_loading(self) -> None:
        self.busy_since = None
        self.is_starting = False

    def start(self) -> None:
        _thread.start_new_thread(self.watch, ())

    def watch(self) -> None:
        reported = None
        while True:
            self.bell.acquire(timeout=min(max(self.move_time / LOOKS, 0.002), 1))
            idle_since = self.idle_since
            if idle_since is not None and time.monotonic() - idle_since > LONGEST_IDLE:
                os._exit(0)
            since = self.busy_since
            if since is None:
                continue
            spent = time.monotonic() - since
            # A first move may have either limit.
            limits = [self.loading_time] if self.is_starting else [self.start_time, self.move_time]
            near = [limit for limit in limits if spent >= NEARLY_LATE * limit]
            if near and reported != (since, near):
                reported = (since, near)
                self.report(spent)

    def report(self, spent: float) -> None:
        frames = bots_own(extract_stack(sys._current_frames()[self.bot_thread]))
        text = f"After {spent:.2f} s the bot was still running this:\n" + "".join(format_list(frames[-8:]))
        if self.is_starting:
            text += advice_for_a_slow_start(frames)
        self.console.print(text)
