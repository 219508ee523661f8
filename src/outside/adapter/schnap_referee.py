"""Plays deals between two bots on a project's own engine. `python/engine.rs` asks for each."""

from __future__ import annotations

import inspect
import io
import json
import mmap
import numbers
import os
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic, process_time
from typing import Any

from schnap_console import Watchdog
from schnap_engines import IllegalMoveError, engine_of
from schnap_faults import describe, printable
from schnap_loading import Project, RefusalError, enter, project_of, survey
from schnap_rooms import Room
from schnap_script import act_as_script
from schnap_seats import call_bot, does_something
from schnap_seeds import Seeds, seed_globals
from schnap_slate import SLATE

# No game of Schnapsen is this long, so an engine that gets there never ends it.
MOST_CALLS = 250
MOST_POINTS = 1_000_000
# Of what a bot prints in one deal, so many of the last characters are kept.
KEPT_OUTPUT = 30_000
# The mark tells the runner who is computing. Its lowest bits are 1 or 2 for a bot, and this for a first move.
FIRST_MOVE = 4
STEP = 8
LAST_CALL = MOST_CALLS * STEP


class Forfeited(BaseException):
    """It is no `Exception`, so that no engine catches it."""

    def __init__(self, seat: Seat, reason: str | None, was_starved: bool = False) -> None:
        self.seat = seat
        # Absent if the bot was late.
        self.reason = reason
        self.was_starved = was_starved


class Seat:
    """Calls one bot for the engine, and notes what it did in the deal."""

    def __init__(self, side: int, room: Room, referee: Referee) -> None:
        self.side = side
        self.room = room
        self.bot = room.bot
        self.referee = referee
        self.mark = FIRST_MOVE + side + 1
        self.began = 0.0
        self.heard: dict[str, bool] = {}
        self.begin_deal()

    def begin_deal(self) -> None:
        self.points = 0
        self.counts = [0, 0, 0]
        self.timed_moves = 0
        self.seconds = 0.0
        self.printed = ""

    def count(self, is_marriage: bool, is_exchange: bool, is_closing: bool) -> None:
        marriages, exchanges, closings = self.counts
        self.counts = [marriages + is_marriage, exchanges + is_exchange, closings + is_closing]

    def hears(self, method: str) -> bool:
        if method not in self.heard:
            self.heard[method] = does_something(getattr(self.bot, method, None))
        return self.heard[method]

    def write(self, text: str) -> None:
        self.printed = (self.printed + text)[-KEPT_OUTPUT:]

    def report(self, points: int) -> str:
        printed = json.dumps(printable(self.printed)) if self.printed else '""'
        return f"[{points}, {self.counts}, {self.timed_moves}, {self.seconds}, {printed}]"

    def begin_call(self) -> None:
        referee = self.referee
        if referee.seat is not self:
            self.room.enter(referee.seat.room)
            referee.seat = self
            # A bot that calls random.seed must not choose its opponent's numbers.
            if Seeds.are_globals_set:
                seed_globals(self.room.seeds.next_seed() % 0xFFFF_FFFB)
        referee.calls = calls = referee.calls + STEP
        if calls > LAST_CALL:
            raise RefusalError(f"it has not ended a deal after {MOST_CALLS} moves")
        referee.mark[0] = calls + self.mark
        referee.watchdog.busy_since = self.began = monotonic()
        if referee.is_timed:
            self.seconds -= process_time()

    def end_call(self, is_move: bool) -> None:
        referee = self.referee
        if referee.is_timed:
            self.seconds += process_time()
            self.timed_moves += is_move
        referee.mark[0] = referee.calls
        if self.mark & FIRST_MOVE:
            self.mark -= FIRST_MOVE * is_move
        elif monotonic() - self.began > referee.move_time:
            raise Forfeited(self, None, was_starved=process_time() - referee.cpu_time < referee.move_time / 8)

    def fault(self, error: BaseException) -> Forfeited:
        """For what the bot raised in a call."""
        self.seconds = 0.0
        self.timed_moves = 0
        self.mark &= ~FIRST_MOVE
        return Forfeited(self, describe(error, sys.stderr.write))

    def call(self, method: Callable[..., Any], *arguments: object, **named: object) -> Any:
        """For all but a move, which the engines ask for with less ado."""
        self.begin_call()
        try:
            answer = method(*arguments, **named)
        except BaseException as error:
            raise self.fault(error) from None
        self.end_call(is_move=False)
        return answer


class Transcript(io.TextIOBase):
    """Files what is printed under the bot that has the turn."""

    encoding = "utf-8"

    def __init__(self, referee: Referee, is_echoed: bool) -> None:
        self.referee = referee
        self.is_echoed = is_echoed
        self.console = referee.watchdog.console
        self.buffer = self.console.output.buffer

    def reconfigure(self, **settings: object) -> None:
        """Bots call this to be able to print any character, which they can."""

    def write(self, text: str, /) -> int:
        if self.referee.seats:
            self.referee.seat.write(text)
        if self.is_echoed or not self.referee.seats:
            self.console.print(text)
        return len(text)


def whole(number: object, what: str, lowest: int) -> int:
    is_number = type(number) is int or isinstance(number, numbers.Real)
    if not is_number or not lowest <= number <= MOST_POINTS or number % 1:  # type: ignore[operator]
        raise RefusalError(
            f"it gave {number!r} {what}, and schnap counts only whole numbers from {lowest} to a million"
        )
    return int(number)  # type: ignore[call-overload, no-any-return]


def engines_project(engine: dict[str, Any]) -> Project:
    """That of the engine's file. If that has no framework of its own, that of the first bot."""
    project = survey(Path(engine["file"]).resolve()) if engine["file"] else None
    if project is None or (project.framework is None and engine["home"]):
        home = project_of(engine["home"], is_native=False)
        return home._replace(folders=[*home.folders, *(project.folders if project else [])])
    return project


class Referee:
    def __init__(self, task: dict[str, Any], watchdog: Watchdog) -> None:
        self.watchdog = watchdog
        self.move_time = task["move_time"]
        self.seats: list[Seat] = []
        sys.stdout = sys.stderr = Transcript(self, task["console"] == "echoed")
        self.deals = 0
        Seeds()
        project = call_bot(engines_project, task["engine"])
        call_bot(enter, project)
        act_as_script(project, [project.root, Path.cwd()])
        self.engine = call_bot(engine_of, project, task["engine"]["file"], task["engine"]["class"])

        files = set(SLATE.files_read())
        rooms = [call_bot(Room, entry, project, files) for entry in task["bots"]]
        kind = self.engine.kind
        file = task["engine"]["file"] or inspect.getfile(kind)
        self.welcome = {"files": sorted(files), "name": kind.__name__, "file": os.path.abspath(file)}
        self.seats = [Seat(side, room, self) for side, room in enumerate(rooms)]
        if self.seats:
            self.seat = self.seats[0]
            self.seat.room.enter(None)
        if task["mark"]:
            with open(task["mark"], "r+b") as shared:
                self.mark = memoryview(mmap.mmap(shared.fileno(), 4)).cast("I")

    def answer(self, line: bytes) -> bytes:
        """The line has the seed of the cards, the side that sits first, and the seed of each side."""
        cards, first, *seeds = map(int, line.split())
        self.calls = 0
        self.deals += 1
        # Asking for the CPU time takes as long as a simple bot's move, so only some deals are timed.
        self.is_timed = self.deals < 32 or self.deals % 16 == 0
        self.cpu_time = process_time()
        seed_globals(seeds[0] ^ seeds[1])
        for seat, seed in zip(self.seats, seeds, strict=True):
            seat.begin_deal()
            seat.room.seeds.reseed_own(seed)
        Seeds.current = self.seat.room.seeds

        # The answer is JSON, but json.dumps would take a twentieth of a short deal.
        try:
            outcome = self.engine.play(self.seats[first], self.seats[1 - first], cards)
            game_points = whole(outcome.game_points, "game points", 0)
            result = f'"outcome": [{outcome.winner.side}, {game_points}, {outcome.leader.side}]'
            points = [whole(seat.points, "points", -MOST_POINTS) for seat in self.seats]
        except (Forfeited, IllegalMoveError) as fault:
            result = '"forfeit": ' + json.dumps([fault.seat.side, fault.reason, getattr(fault, "was_starved", False)])
            points = [0, 0]
        except Exception as error:
            return json.dumps({"fault": describe(error, self.watchdog.console.print)}).encode() + b"\n"
        self.mark[0] = 0

        sides = f"[{self.seats[0].report(points[0])}, {self.seats[1].report(points[1])}]"
        return f'{{{result}, "sides": {sides}}}\n'.encode()
