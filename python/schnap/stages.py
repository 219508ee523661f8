"""The commands as functions.

A keyword argument is the command's flag with `_` for `-`, and gives the same files: `max_epochs=5` is `--max-epochs 5`.
All of them also take `dir`, `seed`, `rules`, `threads`, `fresh`, `quiet`, `move_time`, `python` and `bot_output`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from . import _native
from .errors import InputError, RunError
from .objects import BotObjects
from .results import Dataset, Fields, Result

# The keys that name bots. They take bot objects as well as specs.
BOT_KEYS = ("bot", "bots", "against", "baseline", "teacher", "opponent")

AnyResult = TypeVar("AnyResult", bound=Result)


def plain(value: object) -> object:
    """A path, a range or a NumPy value as JSON can hold it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a setting cannot be a {type(value).__name__}; give a text, a number, a path or a list")


def call(command: str, settings: dict[str, Any], kind: type[AnyResult], main_table: str | None = None) -> AnyResult:
    settings = {key: value for key, value in settings.items() if value is not None}
    if "data" in settings:
        tables = settings["data"] if isinstance(settings["data"], (list, tuple)) else [settings["data"]]
        settings["data"] = [os.fspath(table) if isinstance(table, Dataset) else table for table in tables]
    objects = BotObjects()
    for key in BOT_KEYS:
        if isinstance(settings.get(key), (list, tuple)):
            settings[key] = [objects.spec_of(bot) for bot in settings[key]]
        elif key == "baseline" and not isinstance(settings.get(key, ""), str):
            settings[key] = objects.name_of(settings[key])
        elif key in settings:
            settings[key] = objects.spec_of(settings[key])
    try:
        keys = json.dumps(settings, default=plain, allow_nan=False)
    except ValueError:
        raise InputError("a setting is NaN or infinite; give an ordinary number") from None

    fields, text, failure = _native.call(command, keys, objects.by_name)
    if failure is not None:
        raise RunError(f"{failure}\n\n{text}")
    parsed = json.loads(fields, object_hook=Fields)
    return kind(parsed, text, main_table if parsed.get(main_table) else None)


def as_list(names: object) -> object:
    """Features may be given as "a,b" or as ["a", "b"]."""
    return ",".join(names) if isinstance(names, (list, tuple)) else names


def tournament(bots: str | Iterable[object] | None = None, *, games: int | None = None, **settings: Any) -> Result:
    """Plays bots against each other, each deal from both seats, as `schnap tournament` does.

    A bot is a spec such as "rdeep:samples=8", a `schnap.Bot`, or a bot of the course framework. A bot object plays as
    copies in other processes, so that none meets a deal twice, and yours stays as it is.

    >>> result = tournament(["rdeep", "rand"], games=1000, quiet=True)
    >>> result.pairings[0].win_rate > 0.7
    True
    """
    if isinstance(bots, Mapping):
        raise TypeError("give the bots as a list, not a dict; a bot object is named by its `name`")
    if bots is not None and not isinstance(bots, str):
        bots = list(bots) if isinstance(bots, Iterable) else [bots]
        if not bots:
            raise InputError("the list of bots is empty; name some, or leave it out for the usual ones")
    return call("tournament", {"bots": bots, "games": games, **settings}, Result, "pairings")


def exploit(bot: object, *, games: int | None = None, **settings: Any) -> Result:
    """Trains a response to a bot and tests it beside `net`, as `schnap exploit` does.

    The bot is a spec or a bot object. The response then plays as "ml:response", or under the `name` that you give.

    >>> result = exploit("bully", games=2000, quiet=True)
    >>> result.response.win_rate > 0.7
    True
    """
    return call("exploit", {"bot": bot, "games": games, **settings}, Result)


def advise(bot: object, *, games: int | None = None, **settings: Any) -> Result:
    """Finds short rules that make a bot win more, as `schnap advise` does.

    >>> result = advise("bully", games=20_000, quiet=True)
    >>> result.gain.difference > 0.1
    True
    """
    return call("advise", {"bot": bot, "games": games, **settings}, Result, "rules")


def dataset(features: str | list[str] | None = None, **settings: Any) -> Dataset:
    """Watches games and writes a table of their features, as `schnap dataset` does."""
    return call("dataset", {"features": as_list(features), **settings}, Dataset)


def rank(features: str | list[str] | None = None, **settings: Any) -> Result:
    """Ranks features by how much they tell about who wins, as `schnap rank` does."""
    return call("rank", {"features": as_list(features), **settings}, Result, "features")


def train(features: str | list[str] | None = None, **settings: Any) -> Result:
    """Trains a model that plays as "ml:NAME", as `schnap train` does."""
    return call("train", {"features": as_list(features), **settings}, Result)


def run(study: str | os.PathLike[str], *, quick: bool = False, **settings: Any) -> Result:
    """Runs a study, from a TOML file or by its name, as `schnap run` does."""
    return call("run", {"study": study, "quick": quick, **settings}, Result, "figures")
