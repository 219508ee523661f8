"""Wipes out a bot, so that its process can play another without loading the libraries again.

The user's modules go, and what a bot commonly sets is put back. A process in which a bot has left something running is
not used again.
"""

from __future__ import annotations

import atexit
import gc
import os
import random
import signal
import sys
import warnings
from collections.abc import Callable, Iterable
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from pathlib import Path
from typing import Any

import schnap_kept
from schnap_libraries import fields_of, is_library_file, is_own_module, is_users_call

# The framework is the user's even where it is installed, since bots change it.
FRAMEWORKS = {"schnapsen", "api"}
# Students patch these, to silence `print` for instance.
PATCHED = ("builtins", "random", "time", "copy", "math")
NEW_PROCESS = {"subprocess.Popen", "os.fork", "os.posix_spawn", "os.spawn", "_winapi.CreateProcess"}
# The settings of libraries that would change what another bot computes.
RESETS: dict[str, list[Callable[[Any], object]]] = {
    "numpy": [lambda numpy: numpy.seterr(all="warn", under="ignore")],
    "torch": [lambda torch: torch.set_grad_enabled(True), lambda torch: torch.set_default_dtype(torch.float32)],
}


def top_of(name: str) -> str:
    return name.partition(".")[0]


def remember_compiled_code() -> None:
    """We write no `__pycache__` into the user's folders, so each import would compile their files again."""
    compile_source: Callable[..., Any] = SourceFileLoader.source_to_code
    compiled: dict[str, tuple[bytes, Any]] = {}

    def source_to_code(loader: SourceFileLoader, source: bytes, path: str, *others: Any, **named: Any) -> Any:
        if is_library_file(str(path)):
            return compile_source(loader, source, path, *others, **named)
        if path not in compiled or compiled[path][0] != source:
            compiled[path] = source, compile_source(loader, source, path, *others, **named)
        return compiled[path][1]

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment]


class Namespace:
    """A module or a class, with the fields that it had."""

    def __init__(self, owner: object) -> None:
        self.owner = owner
        self.fields = dict(vars(owner))

    def put_back(self) -> None:
        for name in vars(self.owner).keys() - self.fields.keys():
            delattr(self.owner, name)
        for name, value in self.fields.items():
            if vars(self.owner).get(name) is not value:
                setattr(self.owner, name, value)


def close_logs(own: set[str]) -> None:
    logging: Any = sys.modules.get("logging")
    if logging is None:
        return
    loggers = logging.root.manager.loggerDict
    names = [name for name in loggers if top_of(name) in own or is_own_module(name)]
    for logger in [logging.root, *map(loggers.pop, names)]:
        for handler in list(getattr(logger, "handlers", [])):
            logger.removeHandler(handler)
            handler.close()
    logging.root.setLevel(logging.WARNING)
    logging.disable(logging.NOTSET)


class Slate:
    """What the process was like before any bot. There is one, which `SLATE` names."""

    def __init__(self) -> None:
        self.is_spoilt = False
        self.folder_changes = 0
        # The files that a bot reads while it is built. Absent at other times.
        self.opened: set[str] | None = None
        # Installed packages that hold the bot itself.
        self.claimed: set[str] = set()
        self.first_modules = set(sys.modules)
        self.libraries = set(sys.modules)
        self.hidden: dict[str, Any] = {}
        self.namespaces: dict[str, Namespace] = {}

    def note_start(self) -> None:
        """Call this once, when the adapter has all its own modules and hooks."""
        remember_compiled_code()
        sys.addaudithook(self.watch)
        self.watch_exit_handlers()
        self.first_modules = set(sys.modules)
        self.libraries = set(sys.modules)
        self.main = sys.modules["__main__"]
        self.path = list(sys.path)
        self.variables = dict(os.environ)
        self.filters = list(warnings.filters)
        self.recursion_limit = sys.getrecursionlimit()
        self.hooks = self.hooks_now()
        for name in PATCHED:
            self.guard(name, __import__(name))
        self.guard("random.Random", random.Random)

    def guard(self, name: str, owner: object) -> None:
        """Has a library's module or class put back after each bot, to what it is the first time."""
        if name not in self.namespaces:
            self.namespaces[name] = Namespace(owner)

    def watch(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            is_file = isinstance(details[0], (str, Path))
            if is_file and self.opened is not None and not details[2] & (os.O_WRONLY | os.O_RDWR):
                self.opened.add(os.path.abspath(details[0]))
        elif event == "os.chdir":
            self.folder_changes += 1
        elif event in NEW_PROCESS and is_users_call(sys._getframe(1)):
            self.is_spoilt = True

    def watch_exit_handlers(self) -> None:
        register = atexit.register

        def watched(function: Any, /, *arguments: object, **named: object) -> Any:
            # A bot that saves what it has learned on exit must get an exit.
            self.is_spoilt |= not is_library_file(sys._getframe(1).f_code.co_filename)
            return register(function, *arguments, **named)

        vars(atexit).update(register=watched)

    def hooks_now(self) -> list[object]:
        alarm = signal.getsignal(signal.SIGALRM) if sys.platform != "win32" else None
        return [sys.gettrace(), sys.getprofile(), alarm]

    def hide_libraries(self, folders: Iterable[Path]) -> None:
        """A file of the user's must win over a library of its name that only an earlier bot has loaded."""
        names = {name.removesuffix(".py") for folder in folders if folder.is_dir() for name in os.listdir(folder)}
        for name in (names & self.libraries) - self.first_modules - {"schnap"}:
            files = [file for folder in folders for file in (folder / f"{name}.py", folder / name / "__init__.py")]
            if any(file.is_file() and not is_library_file(str(file)) for file in files):
                inside = [one for one in sys.modules if top_of(one) == name]
                self.hidden.update({one: sys.modules.pop(one) for one in inside})
                self.libraries.difference_update(inside)

    def own_modules(self) -> dict[str, Any]:
        """The user's modules that are loaded, in the order of their imports."""
        new = sys.modules.keys() - self.libraries
        own = {}
        for name in [name for name in sys.modules if name in new]:
            # An alias, such as `game`, goes by the name of the real module.
            tops = {top_of(name), top_of(str(fields_of(sys.modules[name]).get("__name__")))}
            if tops & (FRAMEWORKS | self.claimed) or is_own_module(name):
                own[name] = sys.modules[name]
            else:
                self.libraries.add(name)
        return own

    def files_read(self) -> list[str]:
        """The user's modules, and the files that were read since `opened` was set."""
        modules = [fields_of(module).get("__file__") for module in self.own_modules().values()]
        files = {*(self.opened or []), *(file for file in modules if isinstance(file, str))}
        self.opened = None
        # Our own package is no part of the bot, wherever it is installed.
        package = sys.modules["schnap"].__path__ if "schnap._native" in sys.modules else []
        foreign = tuple(os.path.join(home, "") for home in ["/proc", "/sys", "/dev", "/etc", "/usr/share", *package])
        own = [file for file in files if not is_library_file(file) and not file.startswith(foreign)]
        return sorted(file for file in own if "__pycache__" not in file and os.path.isfile(file))

    def can_be_wiped(self) -> bool:
        threading: Any = sys.modules.get("threading")
        has_threads = threading is not None and threading.active_count() > 1
        files = [str(fields_of(module).get("__file__")) for module in self.own_modules().values()]
        # Compiled code cannot be unloaded.
        is_compiled = any(file.endswith(tuple(EXTENSION_SUFFIXES)) for file in files)
        return not (self.is_spoilt or has_threads or is_compiled) and self.hooks_now() == self.hooks

    def forget_modules(self) -> None:
        own = self.own_modules()
        close_logs({top_of(name) for name in own})
        kept = schnap_kept.put_away()
        for name in own:
            del sys.modules[name]
        sys.modules.update(self.hidden, __main__=self.main)
        self.libraries.update(self.hidden)
        self.hidden = {}
        self.claimed = set()
        # cloudpickle would hand the next copy of a bot object the class of this one.
        for name, classes in fields_of(sys.modules.get("cloudpickle.cloudpickle")).items():
            if name.startswith("_DYNAMIC_CLASS_TRACKER"):
                classes.clear()  # type: ignore[attr-defined]

        # The bot's `__del__` runs first, while its module is whole. Then its files close and its models go,
        # even if a library's cache still holds one of its classes.
        gc.collect()
        for module in reversed(own.values()):
            if not any(module is one for one in kept) and fields_of(module).get("__name__") not in self.libraries:
                fields = fields_of(module)
                while fields:
                    fields.popitem()
        gc.collect()
        # What is left belongs to libraries, which the next collection then need not look through.
        gc.freeze()

    def wipe(self) -> None:
        self.opened = None
        self.forget_modules()
        for namespace in self.namespaces.values():
            namespace.put_back()
        for name in RESETS.keys() & sys.modules.keys():
            for reset in RESETS[name]:
                reset(sys.modules[name])

        sys.path = list(self.path)
        sys.meta_path[:] = [one for one in sys.meta_path if not is_own_module(str(getattr(one, "__module__", "sys")))]
        for folder in [folder for folder in sys.path_importer_cache if not is_library_file(folder)]:
            del sys.path_importer_cache[folder]
        if os.environ != self.variables:
            os.environ.clear()
            os.environ.update(self.variables)
        warnings.resetwarnings()
        warnings.filters[:] = self.filters  # type: ignore[index]
        sys.setrecursionlimit(self.recursion_limit)
        gc.enable()


SLATE = Slate()
