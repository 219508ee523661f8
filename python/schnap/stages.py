"""The commands as functions.

A keyword argument is the command's flag with `_` for `-`, and gives the same files: `max_epochs=5` is `--max-epochs 5`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from .errors import ArgumentError, InputError, RunError
from .objects import BotObjects
from .results import USUAL_DIR, Dataset, Explanation, Fields, Result, Tournament
from .settings import BOT_KEYS, keys_of, stage

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import keywords

AnyResult = TypeVar("AnyResult", bound=Result)


def call(command: str, given: dict[str, Any], kind: type[AnyResult], main_table: str | None = None) -> AnyResult:
    known = keys_of(command)
    objects = BotObjects()
    settings = {name: value for name, value in given.items() if value is not None}
    for name in BOT_KEYS:
        if isinstance(settings.get(name), (list, tuple)):
            settings[name] = [objects.spec_of(bot) for bot in settings[name]]
        elif (name == "baseline" or command == "explain") and not isinstance(settings.get(name, ""), str):
            settings[name] = objects.name_of(settings[name])
        elif name in settings:
            settings[name] = objects.spec_of(settings[name])
    # The engine names an unknown key, with the one that may be meant.
    checked = {name: known[name].checked(value) if name in known else None for name, value in settings.items()}
    try:
        keys = json.dumps({name.rstrip("_"): value for name, value in checked.items()}, allow_nan=False)
    except ValueError:
        raise InputError("a setting is NaN or infinite; give an ordinary number") from None

    folder = os.path.abspath(checked.get("dir") or USUAL_DIR)
    fields, text, failure = _native.call(command, keys, objects.by_name)
    if failure is not None:
        raise RunError(f"{failure}\n\n{text}")
    return kind(json.loads(fields, object_hook=Fields), text, main_table, folder)


@stage
def tournament(bots: str | Iterable[object] | None = None, **settings: Unpack[keywords.Tournament]) -> Tournament:
    """Plays bots against each other, each deal from both seats, as `schnap tournament` does.

    A bot is a spec such as "rdeep:samples=8", a `schnap.Bot`, or a bot of the course framework. A bot object plays as
    copies in other processes, so that none meets a deal twice, and yours stays as it is.

    >>> result = tournament(["rdeep", "rand"], games=1000, quiet=True)
    >>> result.pairings[0].win_rate > 0.7
    True
    """
    if isinstance(bots, Mapping):
        raise ArgumentError("give the bots as a list, not a dict; a bot object is named by its `name`")
    if bots is not None and not isinstance(bots, str):
        bots = list(bots) if isinstance(bots, Iterable) else [bots]
        if not bots:
            raise InputError("the list of bots is empty; name some, or leave it out for the usual ones")
    return call("tournament", {"bots": bots, **settings}, Tournament, "pairings")


@stage
def explain(tournament: str | os.PathLike[str] | Tournament, **settings: Unpack[keywords.Explain]) -> Explanation:
    """Tells what a bot's decisions in a tournament cost, as `schnap explain` does. Give it the result, or its name."""
    if isinstance(tournament, Tournament):
        settings["dir"] = settings.get("dir") or tournament._dir
        tournament = tournament.folder()
    name = os.fspath(tournament) if isinstance(tournament, os.PathLike) else tournament
    return call("explain", {"tournament": name, **settings}, Explanation, "by_kind")


@stage
def advise(bot: object, **settings: Unpack[keywords.Advise]) -> Result:
    """Finds short rules that make a bot win more, as `schnap advise` does.

    >>> result = advise("bully", games=20_000, quiet=True)
    >>> result.gain.difference > 0.1
    True
    """
    return call("advise", {"bot": bot, **settings}, Result, "rules")


@stage
def exploit(bot: object, **settings: Unpack[keywords.Exploit]) -> Result:
    """Trains a response to a bot and tests it beside `net`, as `schnap exploit` does.

    The bot is a spec or a bot object. The response then plays as "ml:response", or under the `name` that you give.

    >>> result = exploit("bully", games=2000, quiet=True)
    >>> result.response.win_rate > 0.7
    True
    """
    return call("exploit", {"bot": bot, **settings}, Result)


@stage
def dataset(features: str | Sequence[str] | None = None, **settings: Unpack[keywords.Dataset]) -> Dataset:
    """Watches games and writes a table of their features, as `schnap dataset` does."""
    return call("dataset", {"features": features, **settings}, Dataset)


@stage
def rank(features: str | Sequence[str] | None = None, **settings: Unpack[keywords.Rank]) -> Result:
    """Ranks features by how much they tell about who wins, as `schnap rank` does."""
    return call("rank", {"features": features, **settings}, Result, "features")


@stage
def train(features: str | Sequence[str] | None = None, **settings: Unpack[keywords.Train]) -> Result:
    """Trains a model that plays as "ml:NAME", as `schnap train` does."""
    return call("train", {"features": features, **settings}, Result)


@stage
def iterate(**settings: Unpack[keywords.Iterate]) -> Result:
    """Trains generations of models, each on the games of those before, as `schnap iterate` does."""
    return call("iterate", {**settings}, Result, "generations")


@stage
def selfplay(**settings: Unpack[keywords.Selfplay]) -> Result:
    """Trains a network by playing against itself, as `schnap selfplay` does."""
    return call("selfplay", {**settings}, Result, "curve")


@stage
def imitate(**settings: Unpack[keywords.Imitate]) -> Result:
    """Learns to play the cards that a teacher plays, as `schnap imitate` does."""
    return call("imitate", {**settings}, Result, "models")


@stage
def evolve(**settings: Unpack[keywords.Evolve]) -> Result:
    """Evolves the weights by which a search scores a position, as `schnap evolve` does."""
    return call("evolve", {**settings}, Result, "fitness")


@stage
def critic(**settings: Unpack[keywords.Critic]) -> Result:
    """Trains the network that tells how lucky a game was, as `schnap critic` does."""
    return call("critic", {**settings}, Result, "curve")


@stage
def champion(**settings: Unpack[keywords.Champion]) -> Result:
    """Trains the two networks of the bot `champion`, as `schnap champion` does."""
    return call("champion", {**settings}, Result, "curve")


@stage
def run(study: str | os.PathLike[str], **settings: Unpack[keywords.Run]) -> Result:
    """Runs a study, from a TOML file or by its name, as `schnap run` does."""
    return call("run", {"study": keys_of("run")["study"].checked(study), **settings}, Result, "figures")
