"""Gives a bot what it would have if its file were run as a script from its project's root."""

from __future__ import annotations

import builtins
import io
import os
import pathlib
import sys
from collections.abc import Callable
from pathlib import Path
from stat import S_ISREG
from types import ModuleType
from typing import Any, NamedTuple

from schnap_libraries import fields_of, is_installed
from schnap_loading import Project, enter, load
from schnap_slate import SLATE

# What a process that the bot starts runs before anything else.
CHILD_START = """
import sys
sys.path[:] = path
names = {}
exec(sources["schnap_bootstrap"], names)
names["start"](sources, "schnap_script", script)
"""

real_stat = os.stat


class Script(NamedTuple):
    project: Project
    # Where a missing file is looked for.
    folders: list[Path]


class Running:
    """Libraries keep the functions that we give them, so those must ask here which bot is running."""

    now: Script | None = None


SCRIPT = Running()


def exists(path: str) -> bool:
    try:
        real_stat(path)
    except (OSError, ValueError):
        return False
    return True


class PathMender:
    """Stands in for a function that reads a file, and helps it to one that it would not find."""

    def __init__(self, function: Callable[..., Any], may_move: bool = True) -> None:
        self.function = function
        self.may_move = may_move

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        mode = arguments[1] if len(arguments) > 1 else keywords.get("mode", "r")
        is_plain_read = mode in ("r", "rb", "rt", "br") and keywords.get("dir_fd") is None
        if is_plain_read and arguments:
            arguments = (self.mended(arguments[0]), *arguments[1:])
        elif is_plain_read and "file" in keywords:
            keywords["file"] = self.mended(keywords["file"])
        return self.function(*arguments, **keywords)

    def mended(self, given: object) -> object:
        if SCRIPT.now is None or not isinstance(given, (str, Path)):
            return given
        path = str(given)
        slashed = path.replace("\\", os.sep)
        if (slashed == path and os.path.isabs(path)) or exists(path):
            return given
        if exists(slashed):
            return slashed

        for folder in SCRIPT.now.folders if self.may_move else []:
            candidate = os.path.join(folder, slashed)
            if exists(candidate) and S_ISREG(real_stat(candidate).st_mode):
                # Moving there lets the bot also write where it reads.
                os.chdir(folder)
                return slashed
        return given


def mend_paths() -> None:
    """Lets a missing file be read with `/` for Windows' `\\`, or from another of the project's folders."""
    stat = PathMender(os.stat)
    for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if os.stat in abilities:
            abilities.add(stat)
    opener = PathMender(builtins.open)
    vars(builtins).update(open=opener)
    vars(io).update(open=opener)
    vars(os).update(stat=stat, listdir=PathMender(os.listdir, may_move=False))
    for name in ("exists", "isfile"):
        setattr(os.path, name, PathMender(getattr(os.path, name)))

    # Python 3.10's pathlib keeps its own references to these functions.
    accessor = getattr(pathlib, "_normal_accessor", None)
    if accessor is not None:
        vars(accessor).update(stat=stat, open=opener)


def stand_in_for_main(project: Project) -> None:
    """A pickle that a script saved looks for its classes in `__main__`. This finds them."""

    def look_up(name: str) -> object:
        own: list[ModuleType] = []
        for module in list(sys.modules.values()):
            file = fields_of(module).get("__file__")
            if not isinstance(file, str) or name not in vars(module):
                continue
            if Path(file) == project.source:
                own.insert(0, module)
            elif project.root in Path(file).parents and not is_installed(file):
                own.append(module)
        if own and not name.startswith("__"):
            return vars(own[0])[name]
        raise AttributeError(f"neither the bot's file nor a file that it imports defines `{name}`")

    main = ModuleType("__main__")
    vars(main).update(__getattr__=look_up)
    sys.modules["__main__"] = main


class ChildProcesses:
    """Makes a process that `multiprocessing` spawns import the bot as this process did."""

    is_attached = False

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        """Finds no module. It only waits for a bot that spawns, so that the others start sooner."""
        starters = ("multiprocessing.popen_spawn", "multiprocessing.popen_forkserver")
        if name.startswith(starters) and not self.is_attached:
            from multiprocessing import spawn

            prepare = spawn.get_preparation_data
            self.is_attached = True

            def with_script(name: str) -> dict[str, Any]:
                SLATE.is_spoilt = True
                return {**prepare(name), "schnap": self}

            spawn.get_preparation_data = with_script

    def __reduce__(self) -> tuple[object, ...]:
        """What the new process does when it unpickles this object."""
        import pickle

        sources = vars(sys.modules[__name__].__loader__)["sources"]
        return exec, (CHILD_START, {"path": sys.path, "sources": sources, "script": pickle.dumps(SCRIPT.now)})


def install() -> None:
    """Call this once, before any bot."""
    mend_paths()
    sys.meta_path.insert(0, ChildProcesses())


def act_as_script(project: Project, folders: list[Path]) -> None:
    """Call this before a bot is imported. Missing files are looked for in `folders`."""
    sys.argv[:] = [str(project.source)]
    stand_in_for_main(project)
    SCRIPT.now = Script(project, folders)


def end_script() -> None:
    SCRIPT.now = None


def main(pickled: bytes) -> None:
    """The start of a process that the bot has spawned."""
    import pickle

    project, folders = pickle.loads(pickled)
    install()
    enter(project)
    act_as_script(project, folders)
    if project.source:
        load(project)
