"""Times the Python package beside the course framework and OpenSpiel, on one core. Each figure is the best of three."""

import os
import random
import runpy
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
import schnap
from schnapsen.bots import RandBot, RdeepBot
from schnapsen.game import Bot, Move, PlayerPerspective, SchnapsenGamePlayEngine

EXAMPLES = Path(__file__).resolve().parents[1] / "docs" / "examples"


def rate(work: Callable[[], int]) -> float:
    """How many things the work does in a second. It returns their number."""
    rates = []
    for _ in range(3):
        started = time.perf_counter()
        count = work()
        rates.append(count / (time.perf_counter() - started))
    return max(rates)


def numpy_network() -> Callable[[Any, Any], Any]:
    """An opponent with one hidden layer of 64 units."""
    dice = np.random.default_rng(1)
    first = dice.normal(size=(len(schnap.Features().columns), 64)).astype(np.float32)
    second = dice.normal(size=(64, len(schnap.MOVES))).astype(np.float32)
    return lambda seen, masks: np.where(masks, np.maximum(seen @ first, 0) @ second, -np.inf).argmax(axis=1)


def vec_env(opponent: object) -> int:
    """Counts only the learner's decisions, not those of its opponent."""
    deals = 1024
    steps = 500
    env = schnap.VecEnv(deals, opponent, seed=1)
    noise = np.random.default_rng(1).integers(1, 256, (16, deals, len(schnap.MOVES)), dtype=np.uint8)
    _, masks = env.reset()
    for step in range(steps):
        _, masks, _, _ = env.step((noise[step % len(noise)] * masks).argmax(axis=1))
    return deals * steps


class CountingRand(RandBot):
    decisions = 0

    def get_move(self, perspective: PlayerPerspective, leader_move: Move | None) -> Move:
        self.decisions += 1
        return super().get_move(perspective, leader_move)


def play_in_framework(bots: list[Bot], games: int) -> int:
    engine = SchnapsenGamePlayEngine()
    for game in range(games):
        engine.play_game(bots[game % 2], bots[1 - game % 2], random.Random(game // 2))
    return games


def framework_decisions() -> int:
    """Counts the decisions of both players."""
    bot = CountingRand(random.Random(1))
    other = CountingRand(random.Random(2))
    play_in_framework([bot, other], 2000)
    return bot.decisions + other.decisions


def open_spiel(name: str) -> int:
    game = pyspiel.load_game(name)
    dice = random.Random(1)
    decisions = 0
    while decisions < 20_000:
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.information_state_tensor()
                decisions += 1
            state.apply_action(dice.choice(state.legal_actions()))
    return decisions


def python_rdeep() -> int:
    bot = runpy.run_path(str(EXAMPLES / "rollouts.py"))["Roller"](samples=4, depth=8)
    schnap.tournament([bot, "rand"], games=4000, rules="vu2023", quiet=True)
    return 4000


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    theirs = rate(framework_decisions)
    print(f"the course framework, two RandBots: {theirs:,.0f} decisions/s")
    for name, opponent in [("rand", "rand"), ("a network in NumPy", numpy_network())]:
        ours = rate(partial(vec_env, opponent))
        print(f"VecEnv against {name}: {ours:,.0f} decisions/s, {ours / theirs:.0f}x")
    for name in ["euchre", "hearts"]:
        print(f"OpenSpiel's {name}: {rate(partial(open_spiel, name)):,.0f} decisions/s")

    rng = random.Random(1)
    theirs = rate(partial(play_in_framework, [RdeepBot(4, 8, rng), RandBot(rng)], 60))
    ours = rate(python_rdeep)
    print(f"rdeep in Python: {ours:,.0f} games/s, the framework's {theirs:,.0f}, {ours / theirs:.0f}x")

    learner = runpy.run_path(str(EXAMPLES / "learner.py"))
    started = time.perf_counter()
    bot = learner["Greedy"](learner["learn"]())
    print(f"the example learner, after {time.perf_counter() - started:.0f} s:")
    print(schnap.tournament([bot, "bully"], games=2000, quiet=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
        os.chdir(EXAMPLES)  # Windows cannot remove the folder that a program is in.
