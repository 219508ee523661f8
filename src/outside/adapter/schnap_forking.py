"""Copies a process that has its libraries loaded and holds no bot. The runner asks for that only on Linux."""

from __future__ import annotations

import contextlib
import os
import signal
import time
import warnings
from pathlib import Path
from typing import Any

# The pipe on which each copy's exit status is due, by its process number.
COPIES: dict[int, int] = {}


def report_ends(*_: object) -> None:
    """The copies are our children, so the runner cannot wait for them itself."""
    for copy in list(COPIES):
        with contextlib.suppress(OSError):
            ended, status = os.waitpid(copy, os.WNOHANG)
            if ended:
                with open(COPIES.pop(copy), "wb", buffering=0) as pipe:
                    pipe.write(b"%d" % status)


def open_pipes(pipes: list[tuple[str, int]], opened: list[int]) -> None:
    """The runner names its pipes by their paths in /proc: input, output, errors and status."""
    for path, inode in pipes:
        # In a container, the runner's process number may be that of another program.
        if os.stat(path).st_ino != inode:
            raise OSError(f"{path} is not the runner's pipe")
        opened.append(os.open(path, os.O_WRONLY if opened else os.O_RDONLY))


def has_threads_of_libraries() -> bool:
    """A copy lacks them, and would wait for them for ever. Those of OpenBLAS stop at a fork, so ask after one."""
    for _ in range(10):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            names = [(thread / "comm").read_text() for thread in Path("/proc/self/task").iterdir()]
            # Ours are the main thread and the watchdog. jemalloc, which comes with pyarrow, allows for forks.
            if len([name for name in names if not name.startswith("jemalloc")]) <= 2:
                return False
        time.sleep(0.002)
    return True


def fork(request: dict[str, Any]) -> int | None:
    """Returns the copy's number, or None if there can be none. In the copy it returns 0, with new pipes as 0 to 2."""
    pipes: list[int] = []
    try:
        open_pipes(request["pipes"], pipes)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            copy = os.fork()
    except OSError:
        for pipe in pipes:
            os.close(pipe)
        return None

    status = pipes.pop()
    for place, pipe in enumerate(pipes):
        if copy == 0:
            os.dup2(pipe, place)
        os.close(pipe)
    if copy == 0:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for pipe in [status, *COPIES.values()]:
            os.close(pipe)
        COPIES.clear()
        return 0

    COPIES[copy] = status
    signal.signal(signal.SIGCHLD, report_ends)
    # The runner's guardian leads this group, and ends it if the runner is killed.
    os.setpgid(copy, request["group"])
    return None if has_threads_of_libraries() else copy
