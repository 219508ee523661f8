"""The bots that play on schnap's own engine. Each answers the runner's lines for one seat."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable
from typing import Any, Protocol

import schnap_wire as wire
from schnap_building import make_bot
from schnap_loading import enter, project_of
from schnap_native import NativePlayer
from schnap_seats import ApiSeat, Seat, answer_for, call_bot
from schnap_seeds import Seeds
from schnap_why import Tracer


class Player(Protocol):
    def answer(self, line: bytes) -> bytes: ...


class CoursePlayer:
    def __init__(self, seat: Seat | ApiSeat, seeds: Seeds) -> None:
        self.seat = seat
        self.seeds = seeds

    def answer(self, line: bytes) -> bytes:
        message = wire.parse(line)
        if message.seed:
            self.seeds.reseed(int(message.seed))
        return answer_for(self.seat, message)


class Copies:
    """Copies of a bot object for the many deals of an environment. Each line starts with the number of one."""

    def __init__(self, make: Callable[[], Player]) -> None:
        self.make = make
        self.players: dict[bytes, Player] = {}

    def answer(self, line: bytes) -> bytes:
        number, _, rest = line.partition(b" ")
        if rest == b"leave\n":
            self.players.pop(number, None)
            return b"{}\n"
        if number not in self.players:
            self.players[number] = self.make()
        return self.players[number].answer(rest)


def make_player(settings: dict[str, Any]) -> Player:
    project = call_bot(project_of, settings["bot"], settings["is_native"])
    call_bot(enter, project)

    def make() -> Player:
        seeds = Seeds()
        bot = call_bot(make_bot, project, settings["bot"], seeds)
        if settings["is_native"]:
            return NativePlayer(bot, seeds, settings["wants_whys"])
        # The engine is tried only now, because the bot's module may have changed it.
        with contextlib.redirect_stdout(io.StringIO()):
            is_old = project.generation == "api"
            seat = (
                ApiSeat(bot, settings["script"], settings["has_other_rules"])
                if is_old
                else Seat(bot, settings["script"])
            )
        if settings["wants_whys"]:
            seat.get_move = Tracer(seat.get_move)
        return CoursePlayer(seat, seeds)

    first = make()
    return Copies(make) if settings["has_copies"] else first
