"""Runs a bot of the course framework as an `exec:` bot."""

from __future__ import annotations

import json
import os
import random
import site
import sys
import traceback
from pathlib import Path
from typing import Any

from schnap_building import make_bot
from schnap_loading import RefusalError, prepare
from schnap_table import Table


class Player:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.opened: set[str] | None = set()
        sys.addaudithook(self.watch)
        self.generator = random.Random()
        self.reseed(0)
        source = Path(settings["source"]).resolve()
        project = prepare(source)
        self.table = Table()
        self.bot = make_bot(project, settings, self.generator)
        self.is_in_deal = False
        self.moves_told = 0

    def watch(self, event: str, details: tuple[Any, ...]) -> None:
        is_file = event == "open" and isinstance(details[0], (str, Path))
        if is_file and self.opened is not None and not details[2] & (os.O_WRONLY | os.O_RDWR):
            self.opened.add(os.path.abspath(details[0]))

    def own_files(self) -> list[str]:
        """The user's modules and the files read so far: results are stale once one of them changes."""
        modules = [vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")]
        files, self.opened = {*(self.opened or []), *(file for file in modules if isinstance(file, str))}, None
        homes = [os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()]
        foreign = tuple(os.path.join(home, "") for home in [*homes, "/proc", "/sys", "/dev", "/etc", "/usr/share"])
        return sorted(
            file
            for file in files
            if os.path.isfile(file) and not file.startswith(foreign) and "__pycache__" not in file
        )

    def reseed(self, seed: int) -> None:
        self.generator.seed(seed)
        random.seed(seed + (1 << 32))
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        history = message["history"]
        if history is None:
            raise RefusalError("a py: bot needs the moves so far; add `history` to the position")
        trump = history["trump_card"][1]
        if not self.is_in_deal:
            self.reseed(message["seed"])
            self.moves_told = len(history["moves"]) if history["phase_two_start"] else 0
        if "exchange" in history["moves"][self.moves_told :] and hasattr(self.bot, "notify_trump_exchange"):
            self.bot.notify_trump_exchange(self.table.move("exchange", trump))
        self.moves_told = len(history["moves"])
        self.is_in_deal = message["type"] == "move"
        if self.is_in_deal:
            perspective, lead = self.table.turn(history)
            return {"move": self.table.text(self.bot.get_move(perspective, leader_move=lead), trump)}
        if hasattr(self.bot, "notify_game_end"):
            self.bot.notify_game_end(message["won"], self.table.ending(history))
        return {}


def describe(error: BaseException) -> str:
    """One line for the runner. The bot's own part of the traceback goes to stderr."""
    if isinstance(error, RefusalError):
        return str(error)
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(("schnap_", "<"))
    ]
    print("".join(traceback.format_list(frames) + traceback.format_exception_only(type(error), error)), file=sys.stderr)
    hint = f". It runs in {Path.cwd()}; workdir= names another folder" if isinstance(error, FileNotFoundError) else ""
    return f"it raised {type(error).__name__}: {error}{hint}"


def main(settings: str) -> None:
    # The protocol moves to private descriptors, so that the bot's print() and input() cannot touch it.
    requests, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for line in requests:
        message = json.loads(line)
        try:
            if message["type"] == "hello":
                player = Player(json.loads(settings))
                reply = {"protocol": 1, "files": player.own_files()}
            else:
                reply = player.answer(message)
        except (Exception, SystemExit) as error:
            reply = {"error": describe(error)}
        sys.stderr.flush()
        print(json.dumps(reply), file=replies, flush=True)
