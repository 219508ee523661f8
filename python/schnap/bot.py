"""The base class of a bot that is written for schnap."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ._native import Turn, View


class Bot(ABC):
    """Write `choose`. The bot then plays in `schnap.tournament`, and from a file as `py:FILE`.

    Its results repeat if it keeps nothing between deals, and draws from `turn.rng`, `random`, `numpy.random` or a
    generator of its own.
    """

    name: str | None = None
    """What results call it. Without one, the class's name is used."""

    @abstractmethod
    def choose(self, turn: Turn) -> str:
        """Returns one of `turn.legal_moves`. Anything else, or an exception, forfeits the deal."""

    def finish(self, view: View) -> None:  # noqa: B027
        """Hears that a deal is over. `view.game_points` tells how it went."""
