"""Runs a Python bot for the runner: reads its lines, asks the bot, and answers."""

from __future__ import annotations

import contextlib
import io
import os
import site
import sys
import time
import traceback
from pathlib import Path
from typing import Any

import schnap_wire as wire
from schnap_building import make_bot
from schnap_console import Console, Watchdog, bots_own
from schnap_loading import RefusalError, prepare
from schnap_native import NativePlayer
from schnap_rules import examine, scripted_messages
from schnap_seats import ApiSeat, BotError, Seat, answer_for, call_bot
from schnap_seeds import Seeds
from schnap_sklearn import ModelPlayer

# A crash loses what is still in the buffer, and most crashes come early. So this many answers have
# every printed line written at once, and only the later ones save that work.
CAREFUL_ANSWERS = 200


class FileWatcher:
    """Notes the files that are read while the bot is built: results are stale once one of them changes."""

    def __init__(self) -> None:
        self.opened: set[str] | None = set()
        sys.addaudithook(self.watch)

    def watch(self, event: str, details: tuple[Any, ...]) -> None:
        is_file = event == "open" and isinstance(details[0], (str, Path))
        if is_file and self.opened is not None and not details[2] & (os.O_WRONLY | os.O_RDWR):
            self.opened.add(os.path.abspath(details[0]))

    def finish(self) -> list[str]:
        """The user's modules and the files read so far."""
        modules = [vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")]
        files = {*(self.opened or []), *(file for file in modules if isinstance(file, str))}
        self.opened = None

        homes = [os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()]
        # On Windows, the site folders include Python's own top folder, which a project may share.
        homes = [home for home in homes if home != sys.prefix]
        homes += [os.path.join(sys.base_prefix, "DLLs"), "/proc", "/sys", "/dev", "/etc", "/usr/share"]
        # Our own package is no part of the bot, wherever it is installed.
        if "schnap._native" in sys.modules:
            homes += sys.modules["schnap"].__path__
        foreign = tuple(os.path.normcase(os.path.join(home, "")) for home in homes)
        own = [file for file in files if not os.path.normcase(file).startswith(foreign)]
        return sorted(file for file in own if "__pycache__" not in file and os.path.isfile(file))


class CoursePlayer:
    def __init__(self, settings: dict[str, Any], watcher: FileWatcher) -> None:
        self.seeds = Seeds()
        project = call_bot(prepare, Path(settings["source"]).resolve())
        bot = call_bot(make_bot, project, settings, self.seeds.generator)
        self.welcome = {"files": watcher.finish()}

        # The engine is tried only now, because the bot's module may have changed it.
        scripted = scripted_messages(settings["script"])
        with contextlib.redirect_stdout(io.StringIO()):
            is_api = project.generation == "api"
            self.seat = ApiSeat(bot, scripted, settings["has_other_rules"]) if is_api else Seat(bot, scripted)

    def answer(self, line: bytes) -> bytes:
        message = wire.parse(line)
        if message.seed:
            self.seeds.reseed(int(message.seed))
        return answer_for(self.seat, message)


Player = CoursePlayer | NativePlayer | ModelPlayer


def make_player(settings: dict[str, Any]) -> Player:
    watcher = FileWatcher()
    if settings["task"] == "play":
        return CoursePlayer(settings, watcher)
    player: Player = call_bot(NativePlayer if settings["task"] == "native" else ModelPlayer, settings)
    player.welcome["files"] = watcher.finish()
    return player


def describe(error: BaseException, console: Console) -> str:
    """One line for the runner. The bot's own part of the traceback goes to stderr."""
    if isinstance(error, RefusalError):
        return str(error)
    frames = bots_own(traceback.extract_tb(error.__traceback__))
    lines = traceback.format_exception_only(type(error), error)
    console.print("".join(traceback.format_list(frames) + lines))

    try:
        text = f"it raised {type(error).__name__}: {error}"
    except Exception:
        text = f"it raised {type(error).__name__}"
    if isinstance(error, FileNotFoundError):
        text += f". It runs in {Path.cwd()}; workdir= names another folder"
    if isinstance(error, EOFError) and any("input(" in (frame.line or "") for frame in frames):
        text += ". A bot can read the keyboard only in `schnap replay --live`"
    return text


def complaint(error: Exception, console: Console) -> dict[str, str]:
    """An `error` is the bot's, and a `fault` is ours."""
    if isinstance(error, BotError):
        key = "error"
        text = describe(error.raised, console)
    else:
        key = "fault"
        text = f"{type(error).__name__}: {error}"
        console.print(traceback.format_exc())
    return {key: text.encode("utf-8", "backslashreplace").decode()}


def serve(player: Player, console: Console, watchdog: Watchdog, is_watched: bool) -> None:
    for count, line in enumerate(console.requests):
        watchdog.busy_since = time.monotonic()
        try:
            console.answer(player.answer(line))
        except Exception as error:
            console.answer_json(complaint(error, console))
        watchdog.busy_since = None
        if count == CAREFUL_ANSWERS and not is_watched:
            console.buffer_output()


def main(settings: dict[str, Any]) -> None:
    console = Console(settings["console"] == "attached")
    watchdog = Watchdog(console, settings["move_time"], settings["start_time"], settings["loading_time"])
    if settings["console"] != "attached":
        watchdog.start()

    try:
        if settings["task"] == "examine":
            console.answer_json(call_bot(examine, settings))
            return
        player = make_player(settings)
    except Exception as error:
        # No game has begun, so any fault ends the run.
        console.answer_json({"error": complaint(error, console).popitem()[1]})
        return

    watchdog.busy_since = None
    watchdog.is_starting = False
    console.answer_json({"protocol": 1, **player.welcome})
    serve(player, console, watchdog, settings["console"] != "captured")
