"""Bot objects as entrants of a tournament that runs in this process."""

from __future__ import annotations

import contextlib
import copy
import random
import sys
from collections.abc import Callable, Iterator

from ._native import Turn, View
from .bot import Bot
from .course import CourseGuest, adapter, is_course_bot
from .errors import InputError


@contextlib.contextmanager
def generators_kept() -> Iterator[None]:
    """Leaves the global generators as the user had them. TensorFlow's cannot be read, and so not put back."""
    import numpy as np

    with contextlib.ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        afterwards.callback(np.random.set_state, np.random.get_state())
        torch = sys.modules.get("torch")
        if torch is not None and hasattr(torch, "get_rng_state"):
            afterwards.callback(torch.set_rng_state, torch.get_rng_state())
        yield


class Seated:
    """One copy of a bot. The engine calls these three methods."""

    def __init__(self, bot: Bot, seed_deal: Callable[[int], None]) -> None:
        self.choose: Callable[[Turn], str] = bot.choose
        self.finish: Callable[[View], None] = bot.finish
        self.begin = seed_deal


class GuestList:
    """The bot objects of one call, by their names."""

    def __init__(self) -> None:
        self.by_name: dict[str, Callable[[], Seated] | CourseGuest] = {}
        self.names: dict[int, str] = {}
        self.reseed: Callable[[int], None] | None = None

    def seed_deal(self, seed: int) -> None:
        """Seeds the same generators as for a bot in another process."""
        reseed = self.reseed or adapter("schnap_seeds").seed_globals
        reseed(seed)

    def name_of(self, bot: object) -> str:
        if id(bot) in self.names:
            return self.names[id(bot)]
        if not isinstance(bot, Bot) and not is_course_bot(bot):
            raise TypeError(
                "a bot is a spec such as 'rdeep', a schnap.Bot object or a bot object of the course framework, "
                f"not a {type(bot).__name__}"
            )
        # The course framework keeps a bot's name in a private field.
        given = bot.name if isinstance(bot, Bot) else getattr(bot, "_Bot__name", None)
        usual = given or type(bot).__name__
        if not isinstance(usual, str) or '"' in usual:
            raise InputError(f"a bot's name is a text without double quotes, not {usual!r}")
        name = usual
        copies = 1
        while name in self.by_name:
            copies += 1
            name = f"{usual}#{copies}"
        if isinstance(bot, Bot):
            self.by_name[name] = lambda: Seated(copy.deepcopy(bot), self.seed_deal)
        else:
            self.by_name[name] = CourseGuest(bot, self.seed_deal)
        self.names[id(bot)] = name
        return name

    def spec_of(self, bot: object) -> str:
        if isinstance(bot, str):
            return bot
        name = self.name_of(bot)
        return f'object:"{name}":name="{name}"'

    @contextlib.contextmanager
    def visiting(self) -> Iterator[None]:
        """While the games run, a library is also seeded as soon as a bot imports it."""
        if not self.by_name:
            yield
            return
        with generators_kept():
            seeds = adapter("schnap_seeds").Seeds()
            self.reseed = seeds.reseed
            try:
                yield
            finally:
                seeds.stop_watching()
