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
import sys
from typing import TYPE_CHECKING

from . import _native
from ._native import MOVES, RULES, Features, Game, Rollouts, Turn, VecEnv, View, __version__, card_points
from .bot import Bot
from .errors import InputError, RunError, SchnapError, SchnapWarning
from .results import Dataset, Result
from .stages import advise, dataset, exploit, rank, run, tournament, train

if TYPE_CHECKING:
    from .pettingzoo import SchnapsenEnv

__all__ = [
    "MOVES",
    "RULES",
    "Bot",
    "Dataset",
    "Features",
    "Game",
    "InputError",
    "Result",
    "Rollouts",
    "RunError",
    "SchnapError",
    "SchnapWarning",
    "Turn",
    "VecEnv",
    "View",
    "__version__",
    "advise",
    "card_points",
    "dataset",
    "deal",
    "exploit",
    "pettingzoo_env",
    "rank",
    "run",
    "tournament",
    "train",
]

if sys.executable:
    _native.set_usual_python(sys.executable)
atexit.register(_native.end_idle_processes)


def deal(seed: int = 66, *, rules: str = "vu2023", number: int = 0, of_tournament: bool = False) -> Game:
    """A new game, on a deal that no tournament plays.

    With `of_tournament=True` it is deal `number` of a tournament with this seed. Do not let a bot learn from those.
    """
    return Game(rules, seed, number, of_tournament=of_tournament)


def pettingzoo_env(
    rules: str = "vu2023",
    features: str = "state-action",
    *,
    seed: int = 66,
    render_mode: str | None = None,
    side: str | None = None,
) -> SchnapsenEnv:
    """One deal at a time for two agents, with PettingZoo's turn-by-turn (AEC) interface."""
    try:
        from .pettingzoo import SchnapsenEnv
    except ModuleNotFoundError as error:
        raise ImportError(f"this needs {error.name}; install it with `pip install pettingzoo`") from None
    return SchnapsenEnv(rules, features, seed, render_mode, side)
