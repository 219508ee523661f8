"""Packs bot objects for the processes in which they play."""

from __future__ import annotations

import base64
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from .adapter import shared
from .bot import Bot
from .contents import UnsendableError, digest_of
from .errors import ArgumentError, InputError
from .pickling import pickled


def framework_of(bot: object) -> ModuleType | None:
    """The module `schnapsen.game` of a course bot, under whichever name the user imported it."""
    for base in type(bot).__mro__:
        module = sys.modules.get(base.__module__)
        if base.__name__ == "Bot" and hasattr(module, "GamePlayEngine") and base.__module__.endswith("game"):
            return module
    return None


def is_bot_object(bot: object) -> bool:
    return isinstance(bot, Bot) or framework_of(bot) is not None


def packed(bot: object, name: str) -> str:
    """The JSON that `python/entry.rs` reads."""
    framework = framework_of(bot)
    # There must be only one copy of the cards and the moves, so the other process imports those itself.
    package = framework.__name__.removesuffix("game") if framework else "schnapsen."
    engine = (f"{package}game.", f"{package}deck.")

    def is_own(module: str) -> bool:
        holds_engine = any(one.startswith(f"{module}.") for one in engine)
        return not holds_engine and bool(shared("schnap_libraries").is_own_module(module))

    loaded = list(sys.modules.items())
    own_modules = [one for key, one in loaded if is_own(key) and isinstance(one, ModuleType) and one.__name__ == key]
    remedy = "Make it in the method that needs it, or put the bot in a file and name that as py:FILE"
    try:
        digest = digest_of(bot, is_own)
        pickle = pickled(bot, own_modules)
    except UnsendableError as error:
        cause = f"{type(bot).__name__}{error.path} is a {error.kind}, which cannot be pickled"
        raise InputError(f"bot `{name}` cannot be sent to the processes that play it: {cause}. {remedy}") from None
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"bot `{name}` cannot be sent to the processes that play it ({cause}). {remedy}") from None

    surroundings = {
        "is_native": isinstance(bot, Bot),
        "path": [os.path.abspath(folder) for folder in sys.path],
        "framework": os.path.dirname(os.path.abspath(str(framework.__file__))) if framework else None,
    }
    text = base64.b64encode(pickle).decode()
    return json.dumps({"digest": digest, "python": sys.executable, "surroundings": surroundings, "pickle": text})


@dataclass
class Advised:
    bot: object
    file: str


def with_advice(bot: object, file: str | os.PathLike[str]) -> object:
    """A bot object that plays by a file of rules, as a spec does with `advice=FILE`."""
    if not isinstance(file, (str, os.PathLike)) or not is_bot_object(bot):
        raise ArgumentError("give a bot object and the path of its advice; a spec takes advice=FILE")
    return Advised(bot, os.fspath(file))


class BotObjects:
    """The bot objects of one call."""

    def __init__(self) -> None:
        self.by_name: dict[str, str] = {}
        self.names: dict[int, str] = {}

    def name_of(self, bot: object) -> str:
        if isinstance(bot, Advised):
            return f"{self.name_of(bot.bot)} with {Path(bot.file).name}"
        if id(bot) in self.names:
            return self.names[id(bot)]
        if isinstance(bot, type):
            raise ArgumentError(f"{bot.__name__} is a class; write {bot.__name__}() to make a bot of it")
        if callable(bot) and not is_bot_object(bot):
            raise ArgumentError("a function is no bot yet; write schnap.PolicyBot(function)")
        if not is_bot_object(bot):
            raise ArgumentError(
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
        self.by_name[name] = packed(bot, name)
        self.names[id(bot)] = name
        return name

    def spec_of(self, bot: object) -> str:
        if isinstance(bot, str):
            return bot
        name = self.name_of(bot)
        if isinstance(bot, Advised):
            return f'object:"{self.name_of(bot.bot)}":advice="{bot.file}":name="{name}"'
        return f'object:"{name}":name="{name}"'
