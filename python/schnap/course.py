"""Bot objects of the course framework (`schnapsen.game.Bot`), served by the adapter that `py:` bots have."""

from __future__ import annotations

import copy
import json
import sys
import types
from collections.abc import Callable
from typing import Any

from . import _native
from .errors import InputError


def is_course_bot(bot: object) -> bool:
    # Whoever has such a bot has imported its framework.
    base = getattr(sys.modules.get("schnapsen.game"), "Bot", None)
    return base is not None and isinstance(bot, base)


def adapter(wanted: str) -> Any:
    """One of the adapter's modules. Their sources are part of the engine."""
    if wanted not in sys.modules:
        for name, source in _native.adapter_modules():
            module = sys.modules[name] = types.ModuleType(name)
            exec(compile(source, name, "exec"), vars(module))
    return sys.modules[wanted]


class CourseSeat:
    """One copy of a bot."""

    def __init__(self, bot: object, script: str, seed_deal: Callable[[int], None]) -> None:
        self.seats = adapter("schnap_seats")
        self.parse = adapter("schnap_wire").parse
        self.seat = self.seats.Seat(bot, adapter("schnap_rules").scripted_messages(script))
        self.seed_deal = seed_deal

    def answer(self, line: bytes) -> bytes:
        """Raises only what the bot does."""
        message = self.parse(line)
        if message.seed:
            self.seed_deal(int(message.seed))
        try:
            answer: bytes = self.seats.answer_for(self.seat, message)
        except self.seats.BotError as error:
            raise error.raised from None
        except Exception as error:
            return json.dumps({"fault": f"{type(error).__name__}: {error}"}).encode()
        return answer


class CourseGuest:
    """The user's object. The engine calls these two methods."""

    def __init__(self, bot: object, seed_deal: Callable[[int], None]) -> None:
        self.bot = bot
        self.seed_deal = seed_deal

    def examine(self, king_script: str, queen_script: str) -> str:
        """Which rules the framework plays, as JSON."""
        try:
            return json.dumps(adapter("schnap_rules").examine_imported(False, king_script, queen_script))
        except adapter("schnap_loading").RefusalError as error:
            raise InputError(str(error)) from None

    def seat(self, script: str) -> CourseSeat:
        return CourseSeat(copy.deepcopy(self.bot), script, self.seed_deal)
