"""The main loop of a Python process of the runner's. It takes one task after another, mostly to play a bot."""

from __future__ import annotations

import atexit
import json
import os
import sys
import time
from typing import Any

import schnap_forking
import schnap_script
from schnap_aliases import FRAMEWORK_ALIASES, OldScikitLearn
from schnap_console import Console, Watchdog
from schnap_faults import complaint
from schnap_players import Player, make_player
from schnap_referee import Referee
from schnap_rules import examine
from schnap_seats import call_bot
from schnap_seeds import Seeds, watch_generators
from schnap_sklearn import ModelPlayer
from schnap_slate import SLATE

# A crash loses what is still in the buffer, and most crashes come early. So this many answers have
# every printed line written at once, and only the later ones save that work.
CAREFUL_ANSWERS = 200
END_OF_TASK = b"forget\n"


class Worker:
    def __init__(self, is_attached: bool) -> None:
        self.console = Console(is_attached)
        self.watchdog = Watchdog(self.console)
        if not is_attached:
            self.watchdog.start()

    def begin(self, task: dict[str, Any]) -> Player | None:
        """Answers the greeting, and returns what answers the lines after it."""
        player: Any = None
        SLATE.opened = set()
        try:
            if task["task"] == "examine":
                welcome = call_bot(examine, task)
            elif task["task"] == "play":
                player = make_player(task)
                welcome = {}
            else:
                is_model = task["task"] == "sklearn"
                player = call_bot(ModelPlayer, task) if is_model else Referee(task, self.watchdog)
                welcome = player.welcome
        except Exception as error:
            # No game has begun, so any fault ends the run.
            self.console.answer_json({"error": complaint(error, self.console.print).popitem()[1]})
            return None
        self.console.answer_json({"protocol": 1, "files": SLATE.files_read(), **welcome})
        return player  # type: ignore[no-any-return]

    def serve(self, task: dict[str, Any]) -> bool:
        """Does one task. False if the runner has gone meanwhile."""
        console = self.console
        watchdog = self.watchdog
        watchdog.begin_task(task["move_time"], task["start_time"], task["loading_time"])
        player = self.begin(task)
        watchdog.end_loading()

        for count, line in enumerate(console.requests):
            if line == END_OF_TASK or player is None:
                # If the process is to end instead, the bot ends with it, after its exit handlers.
                self.last_player = None if SLATE.can_be_wiped() else player
                return True
            watchdog.busy_since = time.monotonic()
            try:
                console.answer(player.answer(line))
            except Exception as error:
                console.answer_json(complaint(error, console.print))
            watchdog.busy_since = None
            if count == CAREFUL_ANSWERS and task["console"] == "captured":
                console.buffer_output()
        return False

    def forget(self) -> bool:
        """Whether the process can take another task."""
        is_reusable = SLATE.can_be_wiped()
        if is_reusable:
            Seeds.current = None
            SLATE.wipe()
            schnap_script.end_script()
            if FRAMEWORK_ALIASES in sys.meta_path:
                sys.meta_path.remove(FRAMEWORK_ALIASES)
            self.console.renew_output()
            # Windows cannot remove a folder that a process is in.
            os.chdir(sys.base_prefix)
            self.watchdog.idle_since = time.monotonic()
        self.console.answer_json({"is_reusable": is_reusable})
        return is_reusable


def main(is_attached: bool) -> None:
    folder = os.getcwd()
    worker = Worker(is_attached)
    watch_generators()
    schnap_script.install()
    sys.meta_path.insert(0, OldScikitLearn())
    # The bot may import from the current folder, now that our own imports are done.
    sys.path.insert(0, folder)
    SLATE.note_start()
    worker.console.answer_json({"protocol": 1})

    while line := worker.console.requests.readline():
        task = json.loads(line)
        if task["task"] == "fork":
            worker.watchdog.idle_since = time.monotonic()
            copy = schnap_forking.fork(task)
            if copy == 0:
                worker.console.close()
                worker = Worker(is_attached)
            else:
                worker.console.answer_json({"copy": copy})
            continue
        os.chdir(folder)
        if not (worker.serve(task) and worker.forget()):
            return

    # It holds no bot, and taking the libraries apart would take longer than a short pairing.
    atexit._run_exitfuncs()
    os._exit(0)
