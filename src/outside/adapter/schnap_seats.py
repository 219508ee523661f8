"""Calls a bot the way that its generation of the framework does."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from schnap_api_table import ApiTable
from schnap_kept import remembered
from schnap_perspectives import Perspectives
from schnap_table import Table
from schnap_why import Tracer
from schnap_wire import Message, parse_script


class BotError(Exception):
    """Carries what the bot raised, so that it is never taken for a fault of ours."""

    def __init__(self, raised: BaseException) -> None:
        self.raised = raised


def call_bot(method: Callable[..., Any], *arguments: object, **named: object) -> Any:
    try:
        return method(*arguments, **named)
    except BaseException as error:
        raise BotError(error) from None


def does_something(method: object) -> bool:
    """False for a missing method, and for one such as `pass` that uses no name."""
    code = getattr(method, "__code__", None)
    return method is not None and (code is None or bool(code.co_names or code.co_freevars))


class Seat:
    """For the frameworks since 2023."""

    def __init__(self, bot: Any, script: str) -> None:
        self.bot = bot
        self.get_move = bot.get_move
        self.table = Table()
        self.perspectives = Perspectives(self.table, script)
        self.hears_exchanges = does_something(getattr(bot, "notify_trump_exchange", None))
        self.hears_own_exchange = self.table.tells_own_exchange()
        self.hears_game_end = does_something(getattr(bot, "notify_game_end", None))
        # The opponent's exchange may come after the bot's last move.
        self.needs_ends = self.hears_game_end or self.hears_exchanges

    def require_no_fault(self) -> None:
        if self.table.fault:
            raise self.table.fault

    def tell_exchange(self, message: Message) -> None:
        if self.hears_exchanges and (message.new_exchange == b"other" or self.hears_own_exchange):
            call_bot(self.bot.notify_trump_exchange, self.table.exchange(message))

    def move(self, message: Message) -> Any:
        if message.new_exchange:
            self.tell_exchange(message)
        return call_bot(self.get_move, self.perspectives.of(message), leader_move=self.table.lead(message))

    def end(self, message: Message) -> None:
        if message.new_exchange:
            self.tell_exchange(message)
        if self.hears_game_end:
            call_bot(self.bot.notify_game_end, message.kind == b"won", self.perspectives.of(message))


class ApiSeat:
    """For the framework of 2017-2022, which only ever asks for moves."""

    needs_ends = False

    def __init__(self, bot: Any, script: str, has_other_rules: bool) -> None:
        self.bot = bot
        self.get_move = bot.get_move
        self.has_other_rules = has_other_rules
        self.table = ApiTable()
        self.table.can_build_directly = remembered(script, lambda: self.table.builds_alike(parse_script(script)))

    def require_no_fault(self) -> None:
        """Its states are built before the bot is called, so the bot cannot have hidden a fault."""

    def move(self, message: Message) -> Any:
        state = self.table.state(message)
        if self.has_other_rules:
            self.table.offer_only_legal_moves(state, message)
        return call_bot(self.get_move, state)

    def end(self, message: Message) -> None:
        """Does nothing."""


def answer_for(seat: Seat | ApiSeat, message: Message) -> bytes:
    """Passes a message on to the bot, and returns the line that `python/bot.rs` reads."""
    try:
        if message.kind != b"move":
            seat.end(message)
            return b"more\n" if seat.needs_ends else b"enough\n"
        move = seat.move(message)
    finally:
        seat.require_no_fault()

    code = seat.table.code(move, message)
    if code is None:
        shown: str = call_bot(ascii, move)
        return b"illegal %s\n" % " ".join(shown[:200].split()).encode()
    if isinstance(seat.get_move, Tracer) and seat.get_move.why:
        return b"%c %s\n" % (code, " ".join(seat.get_move.why.split()).encode(errors="replace"))
    return b"%c\n" % code
