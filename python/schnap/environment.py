"""Many deals side by side, for reinforcement learning."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from ._native import Deals, Features, Game, Turn, View
from .bot import Bot
from .errors import ArgumentError, InputError
from .objects import BotObjects, is_bot_object
from .seeds import fresh
from .settings import WHOLE, Key

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    Observations = NDArray[np.float32]
    Masks = NDArray[np.bool_]
    Policy = Callable[[Observations, Masks], ArrayLike]
    Stepped = tuple[Observations, Masks, NDArray[np.float32], NDArray[np.bool_]]

Path = str | os.PathLike[str]


class FeatureSettings(TypedDict, total=False):
    """What `Features` takes beside the features."""

    feature_file: Path | Sequence[Path] | None
    ranking: Path | None
    dir: Path | None
    side: str | None


class Settings(FeatureSettings, total=False):
    """What every environment takes."""

    features: str | Sequence[str] | Features | None
    rules: str
    seed: int | None


def features_of(features: str | Sequence[str] | Features | None, settings: FeatureSettings) -> Features:
    for name in settings.keys() - FeatureSettings.__annotations__.keys():
        raise ArgumentError(f"unknown argument `{name}`; help() lists those that it takes")
    if not isinstance(features, Features):
        return Features(features, **settings)
    for name in ("ranking", "side"):
        if settings.get(name) is not None:
            raise InputError(f"`{name}` has no effect on features that are already made; give it to Features")
    return features


class VecEnv:
    """Many deals side by side. One that ends is replaced at once by the next.

    An action is a place in `schnap.MOVES`, with the suits named as in the observation. The usual one names them by
    their role, so that clubs are always trumps.

    The opponent is a bot, a function `opponent(observations, masks)` that returns actions, or a list of these from
    which each deal draws one. With None you play both sides. The same seed gives the same deals at any number of
    threads, and without one they are fresh.
    """

    def __init__(
        self,
        n: int,
        opponent: object = None,
        features: str | Sequence[str] | Features | None = None,
        rules: str = "vu2023",
        seed: int | None = None,
        threads: int = 1,
        **settings: Unpack[FeatureSettings],
    ) -> None:
        self.features = features_of(features, settings)
        self._deals = Deals(n, self.features, rules, threads)
        self.n, self.rules, self._threads = n, rules, threads
        # The seed that its deals go by, if it was ever given one.
        self._seed = None if seed is None else Key("seed", WHOLE, "").checked(seed)
        # An opponent that is set later, or after a pickle, must find its files where they were.
        self._dir = os.path.abspath(settings.get("dir") or "results/local")
        files = settings.get("feature_file") or []
        files = [files] if isinstance(files, (str, os.PathLike)) else files
        self._feature_files = [os.path.abspath(file) for file in files]
        self._seat_opponent(opponent)

    def _seat_opponent(self, opponent: object) -> None:
        opponents: list[Any] = list(opponent) if isinstance(opponent, (list, tuple)) else [opponent]
        if not opponents:
            raise InputError("the list of opponents is empty; name some, or give None to play both sides")
        objects = BotObjects()
        specs = []
        for one in opponents if opponent is not None else []:
            is_function = callable(one) and not isinstance(one, type) and not is_bot_object(one)
            specs.append(None if is_function else objects.spec_of(one))
        self._deals.set_opponents(specs, objects.by_name, self._dir, self._feature_files)
        self._opponents = opponents
        # A list that could be changed in place would seem to take effect.
        self._opponent = tuple(opponents) if isinstance(opponent, list) else opponent
        self._has_functions = None in specs

    @property
    def opponent(self) -> object:
        """As it was given."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: object) -> None:
        self.set_opponent(opponent)

    def set_opponent(self, opponent: object) -> None:
        """Replaces the opponent. The new one takes over the deals under way."""
        if (opponent is None) != (self._opponent is None):
            raise InputError("an environment is either for self-play or for opponents; make another")
        self._seat_opponent(opponent)

    @property
    def columns(self) -> list[str]:
        """The names of an observation's columns."""
        return self.features.columns

    @property
    def seats(self) -> NDArray[np.int8]:
        """The seat that must move in each deal. In self-play, it tells whose observation a row is."""
        return self._deals.seats()

    def _learners_turn(self) -> tuple[Observations, Masks]:
        while self._has_functions and (question := self._deals.question()):
            function, (observations, masks) = question
            self._deals.answer(function, self._opponents[function](observations, masks))
        return self._deals.observe()

    def reset(self, seed: int | None = None) -> tuple[Observations, Masks]:
        """Starts new deals, and returns (observations, masks). With a seed, it starts that seed's first deals.

        Observations are float32, a row for each deal. `masks[deal, action]` is True if the action is legal.
        """
        if seed is not None or self._seed is not None:
            self._deals.start(seed, self._seed)
            self._seed = self._seed if seed is None else seed
        else:
            # Even copies of one environment then differ. Who leads a seed's first deals is fixed, so that goes by lot.
            self._deals.start(fresh(), None)
            if fresh() % 2:
                self._deals.start(None, None)
        return self._learners_turn()

    def step(self, actions: ArrayLike) -> Stepped:
        """Makes one move in each deal, and returns (observations, masks, rewards, ended).

        Where a deal ended, the reward is the game points of the player who made this move: 1 to 3, or minus that for
        a loss. The observation there is already that of the next deal.
        """
        return self._step(actions, forfeits=False)

    def _step(self, actions: ArrayLike, *, forfeits: bool, skipped: Sequence[int] = ()) -> Stepped:
        self._deals.play(actions, forfeits, skipped)
        return (*self._learners_turn(), *self._deals.rewards())

    def move_rows(self, features: Features | None = None) -> Observations:
        """A row of these features, or else of its own, for each legal move, in the order of `numpy.nonzero(masks)`."""
        if not isinstance(features, (Features, type(None))):
            raise ArgumentError(f"`features` must be a schnap.Features, not {features!r}")
        return self._deals.move_rows(features or self.features)

    def view(self, deal: int) -> View:
        """What the player to move knows in one of the deals, with the suits named as its actions name them."""
        return self._deals.view(deal)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_deals": self._deals.saved()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._deals = Deals(self.n, self.features, self.rules, self._threads)
        self._seat_opponent(self._opponent)
        if state["_deals"]:
            self._deals.restore(state["_deals"])


class PolicyBot(Bot):
    """A function `policy(observations, masks)` as a bot for tournaments. Give it the features that it learned with."""

    def __init__(
        self,
        policy: Policy,
        features: str | Sequence[str] | Features | None = None,
        *,
        name: str = "policy",
        **settings: Unpack[FeatureSettings],
    ) -> None:
        if not callable(policy):
            raise ArgumentError(f"`policy` must be a function of (observations, masks), not {policy!r}")
        self.policy = policy
        if isinstance(features, Features) and settings:
            raise InputError(f"`{next(iter(settings))}` has no effect on features that are already made")
        self.features = features_of(features, settings)
        # Features that make no observation are refused here, and not in every game.
        self.features.observation(Game(seed=0).view())
        self.name = name

    def choose(self, turn: Turn) -> str:
        actions: Any = self.policy(self.features.observation(turn)[None], self.features.mask(turn)[None])
        return self.features.move(turn, actions[0])
