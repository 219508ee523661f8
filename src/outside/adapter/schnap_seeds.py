"""Seeds every source of randomness that a bot is likely to draw from."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any

SEEDERS: dict[str, Callable[[Any, int], object]] = {
    "numpy.random": lambda module, seed: module.seed(seed),
    "torch": lambda module, seed: module.manual_seed(seed),
    "tensorflow": lambda module, seed: module.random.set_seed(seed),
}


def seed_library(name: str, seed: int) -> None:
    try:
        SEEDERS[name](sys.modules[name], seed)
    except AttributeError:
        # An old version, or a student's own file of that name.
        return


def seed_globals(seed: int, libraries: Iterable[str] = SEEDERS) -> None:
    """Seeds Python's own generator, and that of each library that is loaded."""
    random.seed(seed + (1 << 32))
    for name in libraries:
        if name in sys.modules:
            seed_library(name, seed)


class Seeds:
    """Also watches the imports, so that a library is seeded before the bot's first draw from it."""

    def __init__(self) -> None:
        self.generator = random.Random()
        self.reseed(0)
        sys.meta_path.insert(0, self)

    def reseed(self, seed: int) -> None:
        self.seed = seed
        self.generator.seed(seed)
        seed_globals(seed)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in SEEDERS:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next((spec for spec in specs if spec), None)
        if spec and isinstance(spec.loader, SourceFileLoader):
            run = spec.loader.exec_module

            def run_and_seed(module: Any) -> None:
                run(module)
                seed_library(name, self.seed)

            spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec
