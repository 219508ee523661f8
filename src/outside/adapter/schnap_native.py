"""Plays a `schnap.Bot`. The `schnap` package makes its turns from the lines of `python/native.rs`."""

from __future__ import annotations

import json
import sys
from typing import Any

from schnap_seats import call_bot
from schnap_seeds import Seeds


class NativePlayer:
    def __init__(self, bot: Any, seeds: Seeds) -> None:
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

        move = call_bot(self.bot.choose, view)
        text = move if isinstance(move, str) else f"<{call_bot(ascii, move)}>"
        return json.dumps({"move": text[:200].encode("utf-8", "backslashreplace").decode()}).encode() + b"\n"
