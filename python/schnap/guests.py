"""Bot objects as entrants of a tournament that runs in this process."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Iterator

from ._native import Turn, View
from .bot import Bot
from .course import CourseGuest, is_course_bot
from .errors import InputError
from .generators import Generators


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
        self.generators = Generators()

    def name_of(self, bot: object) -> str:
        if id(bot) in self.names:
            return self.names[id(bot)]
        if isinstance(bot, type):
            raise TypeError(f"{bot.__name__} is a class; write {bot.__name__}() to make a bot of it")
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
            self.by_name[name] = lambda: Seated(copy.deepcopy(bot), self.generators.seed_deal)
        else:
            self.by_name[name] = CourseGuest(bot, self.generators.seed_deal)
        self.names[id(bot)] = name
        return name

    def spec_of(self, bot: object) -> str:
        if isinstance(bot, str):
            return bot
        name = self.name_of(bot)
        return f'object:"{name}":name="{name}"'

    @contextlib.contextmanager
    def visiting(self) -> Iterator[None]:
        """Lends the global generators to the bots, if there are any."""
        if not self.by_name:
            yield
            return
        self.generators.lend()
        try:
            yield
        finally:
            self.generators.give_back()
