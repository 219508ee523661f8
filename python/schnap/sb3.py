"""Many deals as a vector environment of Stable-Baselines3. It needs `pip install sb3-contrib`."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.vec_env import VecEnv

from ._native import MOVES
from .errors import InputError
from .gymnasium import Learner, observation_space


class SchnapsenVecEnv(Learner, VecEnv):  # type: ignore[misc]
    """Its rules are those of `schnap.gymnasium`, but a deal that ends is replaced in the same step."""

    render_mode = None

    def __init__(self, n: int, opponent: object = "rdeep", **settings: Any) -> None:
        Learner.__init__(self, n, opponent, settings)
        VecEnv.__init__(self, n, observation_space(self.deals.features), gymnasium.spaces.Discrete(len(MOVES)))

    def reset(self) -> NDArray[np.float32]:
        seed = self._seeds[0]
        self._reset_seeds()
        return self.start(seed)

    def step_async(self, actions: ArrayLike) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, ended = self.play(self.actions)
        infos: list[dict[str, Any]] = [{} for _ in ended]
        for deal in np.flatnonzero(ended):
            infos[deal] = {"terminal_observation": np.zeros_like(observations[deal]), "TimeLimit.truncated": False}
        return observations, rewards, ended, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """For each deal and action, whether it is legal."""
        return np.array(self.masks)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **named: Any) -> list[Any]:
        """Calls a method once for all deals. `action_masks` returns a row for each."""
        rows = getattr(self, method_name)(*arguments, **named)
        return [None if rows is None else rows[deal] for deal in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if len(list(self._get_indices(indices))) != self.num_envs:
            raise InputError(f"all deals share `{attr_name}`; leave out `indices`")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """It holds nothing that must be released."""
