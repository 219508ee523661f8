"""Plays a `schnap.Bot`. The `schnap` package makes its turns from the lines of `python/native.rs`."""

from __future__ import annotations

import json
import sys
from typing import Any

from schnap_faults import printable
from schnap_seats import call_bot
from schnap_seeds import Seeds
from schnap_why import Tracer


class NativePlayer:
    def __init__(self, bot: Any, seeds: Seeds, wants_whys: bool) -> None:
        self.choose = Tracer(bot.choose) if wants_whys else bot.choose
        self.bot = bot
        self.seeds = seeds
        self.package: Any = sys.modules["schnap"]

    def answer(self, line: bytes) -> bytes:
        view, new_seed = self.package._native.read_retelling(line)
        if new_seed is not None:
            self.seeds.reseed(new_seed)
        if not isinstance(view, self.package.Turn):
            call_bot(self.bot.finish, view)
            return b"{}\n"

        move = call_bot(self.choose, view)
        text = move if isinstance(move, str) else f"<{call_bot(ascii, move)}>"
        answer = {"move": printable(text[:200])}
        if isinstance(self.choose, Tracer) and self.choose.why:
            answer["why"] = printable(self.choose.why)
        return json.dumps(answer).encode() + b"\n"
