"""Gymnasium's two kinds of environment. They need `pip install gymnasium`.

Its checkers and plain learners try any action, so here an illegal one loses the deal by 3 game points, as it does in a
tournament. After a deal's last move there is nothing to decide, and the observation is all zeros.
"""

from __future__ import annotations

import dataclasses
import os
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._native import MOVES, Features
from .environment import VecEnv
from .errors import ArgumentError, InputError

ID = "Schnapsen-v0"
gymnasium.register(ID, f"{__name__}:SchnapsenEnv", vector_entry_point=f"{__name__}:SchnapsenVectorEnv")


def observation_space(features: Features) -> gymnasium.spaces.Space[Any]:
    is_binary = all(column.startswith(("situation.", "option.")) for column in features.columns)
    # Features of the user's own can have any size.
    low, high = (0, 1) if is_binary else (-1e9, 1e9)
    return gymnasium.spaces.Box(low, high, (len(features.columns),), np.float32)


class Learner:
    """What the environments for one learner share. `deals` is the `VecEnv` behind them."""

    def __init__(self, n: int, opponent: object, settings: dict[str, Any]) -> None:
        # Stable-Baselines3 asks for pictures first, and tries again without them after a TypeError.
        if settings.pop("render_mode", None) is not None:
            raise ArgumentError("this environment draws nothing; leave out `render_mode`, and print deals.view(0)")
        if opponent is None:
            raise InputError("this environment needs an opponent; to play both sides, use VecEnv or pettingzoo_env")
        self.deals = VecEnv(n, opponent, **settings)
        self.masks = np.ones((n, len(MOVES)), np.bool_)

    @property
    def opponent(self) -> object:
        """As it was given."""
        return self.deals.opponent

    @opponent.setter
    def opponent(self, opponent: object) -> None:
        self.set_opponent(opponent)

    def set_opponent(self, opponent: object) -> None:
        """Replaces the opponent. The new one takes over the deals under way."""
        self.deals.set_opponent(opponent)

    def start(self, seed: int | None) -> NDArray[np.float32]:
        observations, self.masks = self.deals.reset(seed)
        return observations

    def play(
        self, actions: ArrayLike, skipped: tuple[int, ...] = ()
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_]]:
        observations, self.masks, rewards, ended = self.deals._step(actions, forfeits=True, skipped=skipped)
        return observations, rewards, ended


class SchnapsenEnv(Learner, gymnasium.Env[NDArray[np.float32], int]):
    """One deal at a time against an opponent. The reward is the deal's game points."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": []}  # type: ignore[misc]

    def __init__(self, opponent: object = "rdeep", **settings: Any) -> None:
        super().__init__(1, opponent, settings)
        self.observation_space = observation_space(self.deals.features)
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))  # type: ignore[assignment]
        self.spec = dataclasses.replace(gymnasium.spec(ID), kwargs={"opponent": opponent, **settings})
        # The first observation of the deal that has taken the place of one that ended.
        self.upcoming: NDArray[np.float32] | None = None
        self.process = os.getpid()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[NDArray[np.float32], dict[str, Any]]:
        # Its copies in the workers of a pool must not all go on to the same deal.
        goes_on = seed is None and self.process == os.getpid()
        observations = self.upcoming if goes_on and self.upcoming is not None else self.start(seed)
        super().reset(seed=seed)
        # The learner leads a seed's first deal, so a test with a seed for each episode would never see it follow.
        if seed is not None and self.np_random.integers(2):
            observations = self.start(None)
        self.upcoming, self.process = None, os.getpid()
        return observations[0], {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if self.upcoming is not None:
            raise InputError("the deal is over; call reset()")
        observations, rewards, ended = self.play(np.reshape(action, -1))
        if ended[0]:
            self.upcoming, observations = observations, np.zeros_like(observations)
        return observations[0], float(rewards[0]), bool(ended[0]), False, {"action_mask": self.action_masks()}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return np.array(self.masks[0])


class SchnapsenVectorEnv(Learner, VectorEnv[Any, Any, Any]):
    """Many deals at once. As Gymnasium has it, the step after a deal's last one only starts the next."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(self, num_envs: int, opponent: object = "rdeep", **settings: Any) -> None:
        super().__init__(num_envs, opponent, settings)
        self.num_envs = num_envs
        self.single_observation_space = observation_space(self.deals.features)
        self.single_action_space = gymnasium.spaces.Discrete(len(MOVES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.just_ended: tuple[int, ...] = ()

    def infos(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, np.bool_)}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        if options:
            raise InputError("this environment takes no options; it starts all its deals anew")
        observations = self.start(seed)
        super().reset(seed=seed)
        self.just_ended = ()
        return observations, self.infos()

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        observations, rewards, ended = self.play(actions, self.just_ended)
        self.just_ended = tuple(np.flatnonzero(ended).tolist())
        observations[ended] = 0
        return observations, rewards, ended, np.zeros_like(ended), self.infos()

    def action_masks(self) -> NDArray[np.bool_]:
        """For each deal and action, whether it is legal."""
        return np.array(self.masks)
