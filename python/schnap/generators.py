"""Lends the global random generators to bot objects, and gives them back as the user had them."""

from __future__ import annotations

import random
import sys
from typing import Any

import numpy as np

from .course import adapter


class SavedStates:
    """The state of each generator that can be read. TensorFlow's cannot, so we never touch it."""

    def __init__(self) -> None:
        self.python = random.getstate()
        self.numpy = np.random.get_state()
        self.libraries = ["numpy.random"]
        self.torch: Any = sys.modules.get("torch")
        if self.torch is not None and hasattr(self.torch, "get_rng_state"):
            self.torch_state = self.torch.get_rng_state()
            self.libraries.append("torch")

    def put_back(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        if "torch" in self.libraries:
            self.torch.set_rng_state(self.torch_state)


class Generators:
    """The bots' turn with the generators lasts from `lend` to `give_back`. It can come many times."""

    def __init__(self) -> None:
        self.of_user = SavedStates()
        self.of_bots: SavedStates | None = None

    def lend(self) -> None:
        self.of_user = SavedStates()
        if self.of_bots:
            self.of_bots.put_back()

    def give_back(self) -> None:
        self.of_bots = SavedStates()
        self.of_user.put_back()

    def seed_deal(self, seed: int) -> None:
        """Gives the same numbers as a bot in another process gets."""
        adapter("schnap_seeds").seed_globals(seed, self.of_user.libraries)
