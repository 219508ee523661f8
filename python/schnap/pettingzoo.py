"""One deal as a PettingZoo environment. It needs `pip install pettingzoo`."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from pettingzoo import AECEnv

from ._native import MOVES, Game
from .environment import features_of
from .errors import InputError
from .gymnasium import observation_space

AGENTS = ("player_0", "player_1")


class SchnapsenEnv(AECEnv):  # type: ignore[misc]
    """Two agents take turns, though one may move twice running. The reward is the deal's game points."""

    metadata = {"name": "schnapsen_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        rules: str = "vu2023",
        features: Any = None,
        *,
        seed: int | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"unknown render_mode `{render_mode}`. Choose from: ansi, human")
        if "opponent" in settings:
            raise InputError("here you play both agents, so there is no `opponent`; gymnasium_env has one")
        self.render_mode = render_mode
        self.features = features_of(features, settings)  # type: ignore[arg-type]
        self.game = Game(rules, seed, 0)
        # Features that make no observation are refused here, and not at the first step.
        self.features.observation(self.game.view())
        self.deal_seed = seed
        self.next_deal = 0
        self.possible_agents = list(AGENTS)
        # Each agent has spaces of its own, since a space holds the seed of its samples.
        self.action_spaces = {agent: gymnasium.spaces.Discrete(len(MOVES)) for agent in AGENTS}
        self.observation_spaces = {agent: self.new_observation_space() for agent in AGENTS}

    def new_observation_space(self) -> gymnasium.spaces.Dict:
        action_mask = gymnasium.spaces.Box(0, 1, (len(MOVES),), np.int8)
        return gymnasium.spaces.Dict({"observation": observation_space(self.features), "action_mask": action_mask})

    def observation_space(self, agent: str) -> gymnasium.spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the next deal, or with a seed that seed's first."""
        if seed is not None:
            self.deal_seed = seed
            self.next_deal = 0
        self.game = Game(self.game.rules, self.deal_seed, None if self.deal_seed is None else self.next_deal)
        self.next_deal += 1

        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self.game.to_move]
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.game.view(AGENTS.index(agent))
        return {"observation": self.features.observation(view), "action_mask": self.features.mask(view).astype(np.int8)}

    def step(self, action: int | None) -> None:
        if self.game.is_over:
            self._was_dead_step(action)
            return
        self.game.play(self.features.move(self.game.view(), action))  # type: ignore[arg-type]

        self.agent_selection = AGENTS[self.game.to_move]
        if self.game.is_over:
            self.rewards = {agent: float(self.game.view(seat).game_points or 0) for seat, agent in enumerate(AGENTS)}
            self.terminations = dict.fromkeys(AGENTS, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Both hands and the points: as a text for "ansi", printed for "human"."""
        if self.render_mode == "human":
            print(self.game)
        return repr(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that must be released."""
