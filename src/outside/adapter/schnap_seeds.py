"""Seeds every source of randomness that a bot is likely to draw from."""

from __future__ import annotations

import functools
import random
import sys
import weakref
import zlib
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import FrameType
from typing import Any

from schnap_libraries import is_library_file, is_own_module
from schnap_reach import reachable

SEEDERS: dict[str, Callable[[Any, int], object]] = {
    "numpy.random": lambda module, seed: module.seed(seed),
    "torch": lambda module, seed: module.manual_seed(seed),
    "tensorflow": lambda module, seed: module.random.set_seed(seed),
}
# A generator that one of these libraries makes is the bot's. Those of others, such as tempfile, are left alone.
ON_BEHALF_OF_BOTS = {"schnapsen", "api", "copy", "pickle", "joblib"}
# A longer list or table holds what the bot has learned, and is not searched for generators.
LONGEST_SEARCHED = 1000

plain_init = random.Random.__init__


def seed_library(name: str, seed: int) -> None:
    try:
        SEEDERS[name](sys.modules[name], seed)
    except AttributeError:
        # An old version, or a student's own file of that name.
        return


def seed_globals(seed: int) -> None:
    """Seeds Python's own generator, and that of each library that is loaded."""
    Seeds.are_globals_set = False
    random.seed(seed + (1 << 32))
    for name in SEEDERS:
        if name in sys.modules:
            seed_library(name, seed)


def seed_numpy_generator(generator: Any, seed: int) -> None:
    if hasattr(generator, "bit_generator"):
        generator.bit_generator.state = type(generator.bit_generator)(seed).state
    else:
        generator.seed([seed >> 32 & 0xFFFF_FFFF, seed & 0xFFFF_FFFF])


class Seeds:
    """The generators of one copy of a bot."""

    # Those of the bot that is running, if one is.
    current: Seeds | None = None
    # Whether a bot has seeded a global generator since we did.
    are_globals_set = False

    def __init__(self) -> None:
        Seeds.current = None
        self.supplied: random.Random | None = None
        # Those that the bot has made since it was built, each with a key if it gave a seed.
        self.made: list[tuple[weakref.ref[random.Random], int | None]] = []
        # How to seed each that it was built with, and a key that follows from the seed that it had.
        self.built_with: list[tuple[Callable[[int], object], int]] = []
        self.reseed(0)

    def supply(self) -> random.Random:
        """The generator for a constructor that asks for one."""
        if self.supplied is None:
            Seeds.current = None
            self.supplied = random.Random(self.seed)
            Seeds.current = self
        return self.supplied

    def next_seed(self) -> int:
        """For a generator that would seed itself from the system."""
        self.unseeded += 1
        return (self.unseeded << 64) + self.seed

    def adopt(self, bot: object) -> None:
        """Takes over the generators of a bot that has just been built."""
        for reference, _ in self.made:
            generator = reference()
            if generator is not None:
                self.built_with.append((generator.seed, generator.getrandbits(32)))
        self.made = []

        numpy_random = sys.modules.get("numpy.random")
        if numpy_random is not None and hasattr(numpy_random, "Generator"):
            for value in reachable([bot], is_own_module, LONGEST_SEARCHED):
                if isinstance(value, (numpy_random.Generator, numpy_random.RandomState)):
                    seeder = functools.partial(seed_numpy_generator, value)
                    self.built_with.append((seeder, int.from_bytes(value.bytes(4), "little")))

    def reseed_own(self, seed: int) -> None:
        Seeds.current = self
        self.seed = seed
        self.unseeded = 0
        if self.supplied is not None:
            self.supplied.seed(seed)
        for seeder, key in self.built_with:
            seeder((key << 32) + seed)
        if self.made:
            self.made = [(reference, key) for reference, key in self.made if reference() is not None]
            for generator, given in [(reference(), key) for reference, key in self.made]:
                if generator is not None:
                    generator.seed(self.next_seed() if given is None else (given << 32) + seed)

    def reseed(self, seed: int) -> None:
        self.reseed_own(seed)
        seed_globals(seed)


def seeds_of_caller(frame: FrameType) -> Seeds | None:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_bots = package in ON_BEHALF_OF_BOTS or not is_library_file(frame.f_code.co_filename)
    return Seeds.current if is_bots else None


def watched_init(self: random.Random, x: Any = None) -> None:
    seeds = seeds_of_caller(sys._getframe(1))
    if seeds is None or isinstance(self, random.SystemRandom):
        plain_init(self, x)
        return
    plain_init(self, seeds.next_seed() if x is None else x)
    seeds.made.append((weakref.ref(self), None if x is None else zlib.crc32(ascii(x).encode())))


def watch_numpy_entropy() -> None:
    """Each of NumPy's generators that is made without a seed gets one from this function."""
    source: Any = sys.modules.get("numpy.random.bit_generator")
    plain = getattr(source, "randbits", None)

    def randbits(count: int) -> Any:
        seeds = seeds_of_caller(sys._getframe(1))
        return seeds.next_seed() if seeds else plain(count)  # type: ignore[misc]

    if plain:
        source.randbits = randbits


def watch_seeding(module: Any) -> None:
    """Notes when a bot seeds a generator that the whole process draws from."""
    plain = module.seed

    @functools.wraps(plain)
    def seed(*arguments: object, **named: object) -> None:
        Seeds.are_globals_set |= sys._getframe(1).f_globals is not globals()
        plain(*arguments, **named)

    module.seed = seed


class LibrarySeeder:
    """Watches the imports, so that a library is seeded before the bot's first draw from it."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in SEEDERS:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next((spec for spec in specs if spec), None)
        if spec and isinstance(spec.loader, SourceFileLoader):
            run = spec.loader.exec_module

            def run_and_seed(module: Any) -> None:
                run(module)
                if hasattr(module, "default_rng"):
                    watch_numpy_entropy()
                    watch_seeding(module)
                seed_library(name, Seeds.current.seed if Seeds.current else 0)

            spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec


def watch_generators() -> None:
    """Call this once, before any bot."""
    random.Random.__init__ = watched_init  # type: ignore[method-assign]
    watch_seeding(random)
    sys.meta_path.insert(0, LibrarySeeder())
