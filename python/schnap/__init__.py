"""Schnapsen for experiments: a fast engine, bots, tournaments and learning environments.

>>> import schnap
>>> class Thrifty(schnap.Bot):
...     def choose(self, turn):
...         return min(turn.legal_moves, key=schnap.card_points)
>>> result = schnap.tournament([Thrifty(), "rdeep"], games=200, quiet=True)
>>> result.pairings[0].verdict
'rdeep is stronger'

A card is a rank and a suit, such as "TH" for the ten of hearts. A move is a card, "marry:KH", "exchange" or "close".
"""

from __future__ import annotations

import atexit
import contextlib
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from . import _native
from ._native import MOVES, RULES, Features, Game, Rollouts, Turn, View, __version__, card_points
from .bot import Bot
from .environment import PolicyBot, VecEnv
from .errors import ArgumentError, InputError, RunError, SchnapError, SchnapWarning
from .objects import with_advice
from .results import Dataset, Explanation, Result, Tournament
from .stages import (
    advise,
    champion,
    critic,
    dataset,
    evolve,
    explain,
    exploit,
    imitate,
    iterate,
    rank,
    run,
    selfplay,
    tournament,
    train,
)
from .stored import Results, load

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .environment import FeatureSettings, Settings
    from .gymnasium import SchnapsenEnv, SchnapsenVectorEnv
    from .pettingzoo import SchnapsenEnv as SchnapsenTurns
    from .sb3 import SchnapsenVecEnv

__all__ = [
    "MOVES",
    "RULES",
    "ArgumentError",
    "Bot",
    "Dataset",
    "Explanation",
    "Features",
    "Game",
    "InputError",
    "PolicyBot",
    "Result",
    "Results",
    "Rollouts",
    "RunError",
    "SchnapError",
    "SchnapWarning",
    "Tournament",
    "Turn",
    "VecEnv",
    "View",
    "__version__",
    "advise",
    "card_points",
    "champion",
    "critic",
    "dataset",
    "deal",
    "evolve",
    "explain",
    "exploit",
    "gymnasium_env",
    "gymnasium_vector_env",
    "imitate",
    "iterate",
    "load",
    "pettingzoo_env",
    "rank",
    "run",
    "sb3_env",
    "selfplay",
    "tournament",
    "train",
    "with_advice",
]

if sys.executable:
    _native.set_usual_python(sys.executable)
atexit.register(_native.end_idle_processes)


def deal(
    seed: int | None = None, *, rules: str = "vu2023", number: int | None = None, of_tournament: bool = False
) -> Game:
    """A new game, on a deal that no tournament plays. Without a seed or a number, it is a fresh one.

    With `of_tournament=True` it is deal `number` of a tournament with this seed. Do not let a bot learn from those.
    """
    return Game(rules, seed, number, of_tournament=of_tournament)


@contextlib.contextmanager
def _needing(library: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ImportError(f"this needs a recent {library} ({error}); run `pip install --upgrade {library}`") from None


def gymnasium_env(opponent: object = "rdeep", **settings: Unpack[Settings]) -> SchnapsenEnv:
    """One deal at a time as a Gymnasium environment, with `action_masks()`. It takes the settings of `VecEnv`."""
    with _needing("gymnasium"):
        from .gymnasium import SchnapsenEnv
    return SchnapsenEnv(opponent, **settings)


def gymnasium_vector_env(
    n: int, opponent: object = "rdeep", *, threads: int = 1, **settings: Unpack[Settings]
) -> SchnapsenVectorEnv:
    """A `VecEnv` as a vector environment of Gymnasium."""
    with _needing("gymnasium"):
        from .gymnasium import SchnapsenVectorEnv
    return SchnapsenVectorEnv(n, opponent, threads=threads, **settings)


def sb3_env(n: int, opponent: object = "rdeep", *, threads: int = 1, **settings: Unpack[Settings]) -> SchnapsenVecEnv:
    """A `VecEnv` as a vector environment of Stable-Baselines3, which `MaskablePPO` takes as it is."""
    with _needing("sb3-contrib"):
        from .sb3 import SchnapsenVecEnv
    return SchnapsenVecEnv(n, opponent, threads=threads, **settings)


def pettingzoo_env(
    rules: str = "vu2023",
    features: str | Sequence[str] | Features | None = None,
    *,
    seed: int | None = None,
    render_mode: str | None = None,
    **settings: Unpack[FeatureSettings],
) -> SchnapsenTurns:
    """One deal at a time for two agents, with PettingZoo's turn-by-turn (AEC) interface."""
    with _needing("pettingzoo"):
        from .pettingzoo import SchnapsenEnv
    return SchnapsenEnv(rules, features, seed=seed, render_mode=render_mode, **settings)
