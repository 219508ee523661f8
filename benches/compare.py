"""Times schnap and its Python peers in the same run: on one core, but for the round robins, which have two threads.

schnap is timed as a whole process, its files included. The peers are timed after their imports and after reading
their data. Each figure is the best of three runs, but for scikit-learn's long jobs, which run once.

Games are timed by the clock, and everything else by the CPU time of all processes. For Python bots that includes the
starts of Python on both sides.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas
from schnapsen.bots import RandBot, RdeepBot
from schnapsen.game import SchnapsenGamePlayEngine
from scipy.stats import spearmanr
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

EPOCHS = 100

LIGHT_BOT = """
import random
from schnapsen.game import Bot

class Light(Bot):
    def get_move(self, perspective, leader_move):
        return random.choice(perspective.valid_moves())
"""

AT_HOME = """
import random, sys
from light import Light
from schnapsen.game import SchnapsenGamePlayEngine

bots = [Light(), Light()]
if sys.argv[1] == "rdeep":
    from schnapsen.bots import RdeepBot
    bots[1] = RdeepBot(4, 8, random.Random(1))
engine, rng = SchnapsenGamePlayEngine(), random.Random(1)
for game in range(int(sys.argv[2])):
    engine.play_game(bots[game % 2], bots[1 - game % 2], rng)
"""

ORDINARY_BOT = """
import itertools, random
from schnapsen.bots import RandBot
from schnapsen.game import Bot, SchnapsenGamePlayEngine

class Ordinary(Bot):
    def __init__(self, place: int):
        self.place = place

    def get_move(self, perspective, leader_move):
        moves = perspective.valid_moves()
        return moves[self.place % len(moves)]

if __name__ == "__main__":
    for a, b in itertools.combinations(range(6), 2):
        for game in range(200):
            SchnapsenGamePlayEngine().play_game(Ordinary(a), Ordinary(b), random.Random(game))
"""

OTHER_ENGINE = """
import random, sys
from schnapsen.deck import Rank
from schnapsen.game import SchnapsenGamePlayEngine, SchnapsenTrickScorer

class CheapAces(SchnapsenTrickScorer):
    def rank_to_points(self, rank):
        return 1 if rank is Rank.ACE else super().rank_to_points(rank)

class Other(SchnapsenGamePlayEngine):
    def __init__(self):
        super().__init__()
        self.trick_scorer = CheapAces()

if __name__ == "__main__":
    from light import Light
    from schnapsen.bots import RandBot
    bots, engine = [Light(), RandBot(random.Random(1))], Other()
    for game in range(int(sys.argv[1])):
        engine.play_game(bots[game % 2], bots[1 - game % 2], random.Random(game // 2))
"""
ALL_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def total_cpu(times: os.times_result) -> float:
    return times.user + times.system + times.children_user + times.children_system


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The CPU time of the work, of the processes that it starts, and of those that they start."""
    times = []
    for _ in range(runs):
        before = os.times()
        work()
        after = os.times()
        times.append(total_cpu(after) - total_cpu(before))
    return min(times)


def use_cores(are_all_wanted: bool) -> None:
    if ALL_CORES:
        os.sched_setaffinity(0, ALL_CORES if are_all_wanted else {min(ALL_CORES)})


def report(task: str, unit: str, ours: float, theirs: float) -> None:
    ratio = max(ours, theirs) / min(ours, theirs)
    is_faster = (ours > theirs) == (unit == "games/s")
    print(f"{task}: schnap {ours:,.2f} {unit}, peer {theirs:,.2f}: {ratio:,.1f}x {'faster' if is_faster else 'slower'}")


class Comparison:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary = binary
        self.folder = folder
        self.table = str(folder / "table.csv")
        self.schnap("dataset", "--side", "paper", "--rules", "vu2019", "--out", self.table)
        frame = pandas.read_csv(self.table)
        self.features = frame.drop(columns=["game", "won"]).astype(float)
        self.labels = frame["won"].to_numpy()

    def schnap(self, *arguments: str, threads: int = 1) -> Any:
        with tempfile.TemporaryDirectory(dir=self.folder) as empty:
            command = [self.binary, *arguments, "--threads", str(threads), "--json", "--quiet", "--dir", empty]
            return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def train(self, *arguments: str) -> None:
        self.schnap("train", "--data", self.table, "--test-games", "0", *arguments)

    def games(self, bot: str, our_games: int, their_games: int) -> None:
        def play_framework() -> None:
            rng, engine = random.Random(1), SchnapsenGamePlayEngine()
            bots = [RdeepBot(4, 8, rng) if bot == "rdeep" else RandBot(rng), RandBot(rng)]
            for game in range(their_games):
                engine.play_game(bots[game % 2], bots[1 - game % 2], random.Random(game // 2))

        arguments = ["tournament", "--rules", "vu2023", "--bots", f"{bot},rand", "--games", str(our_games)]
        ours = our_games / seconds(partial(self.schnap, *arguments))
        report(f"{bot} against rand", "games/s", ours, their_games / seconds(play_framework))

    def python_bots(self) -> None:
        (self.folder / "light.py").write_text(LIGHT_BOT)
        light = f"py:{self.folder / 'light.py'}"
        for task, opponent, games in [
            ("a light py: bot against rand", "rand", 20_000),
            ("two light py: bots", light, 20_000),
            ("a light py: bot against rdeep", "rdeep", 1_000),
        ]:
            arguments = ["--python", sys.executable, "--bots", f"{light},{opponent}", "--games", str(games)]
            ours = cpu_seconds(partial(self.schnap, "tournament", *arguments))
            at_home = [sys.executable, "-c", AT_HOME, opponent, str(games)]
            theirs = cpu_seconds(partial(subprocess.run, at_home, cwd=self.folder, check=True))
            report(task, "ms of CPU a game", 1000 * ours / games, 1000 * theirs / games)

        engine = self.folder / "other.py"
        engine.write_text(OTHER_ENGINE)
        games = 20_000
        arguments = ["--python", sys.executable, "--bots", f"{light},rand", "--games", str(games)]
        ours = cpu_seconds(partial(self.schnap, "tournament", *arguments, "--engine", str(engine)))
        theirs = cpu_seconds(partial(subprocess.run, [sys.executable, engine, str(games)], check=True))
        report(
            "a light bot against rand on another engine", "ms of CPU a game", 1000 * ours / games, 1000 * theirs / games
        )

    def round_robins(self) -> None:
        file = self.folder / "ordinary.py"
        bots = ",".join(f"py:{file}:place={place}" for place in range(6))
        arguments = ["tournament", "--python", sys.executable, "--bots", bots, "--games", "200"]
        use_cores(are_all_wanted=True)
        for task, first_line in [
            ("ordinary bots", ""),
            ("bots that import scikit-learn", "import sklearn.neural_network"),
        ]:
            file.write_text(first_line + ORDINARY_BOT)
            ours = cpu_seconds(partial(self.schnap, *arguments, threads=2))
            theirs = cpu_seconds(partial(subprocess.run, [sys.executable, file], check=True))
            report(f"a round robin of six {task}", "s of CPU", ours, theirs)
        use_cores(are_all_wanted=False)

    def epoch(self) -> None:
        # The same work on both sides: 90% of the rows to train on, 10% to score after every epoch.
        peer = MLPClassifier(
            (64, 32), learning_rate_init=1e-4, early_stopping=True, max_iter=EPOCHS, n_iter_no_change=EPOCHS
        )
        ours = cpu_seconds(partial(self.train, "--epochs", str(EPOCHS)))
        theirs = cpu_seconds(partial(peer.fit, self.features.to_numpy(), self.labels), runs=1)
        report("an epoch", "ms", 1000 * ours / EPOCHS, 1000 * theirs / peer.n_iter_)

    def logistic(self) -> None:
        for solver in ["newton", "linfa"]:
            train = partial(self.train, "--learner", "logistic", "--solver", solver)
            print(f"a logistic regression by {solver}: {cpu_seconds(train):.2f} s, with reading the table")

    def ranking(self) -> None:
        def fit(**settings: Any) -> Any:
            return RFE(LogisticRegression(**settings), n_features_to_select=12).fit(self.features, self.labels)

        rank = partial(self.schnap, "rank", "--rfe", "--data", self.table)
        report("a ranking", "s", cpu_seconds(rank), cpu_seconds(fit, runs=1))
        ours = {column["name"]: column["rank"] for column in rank()["columns"]}
        converged = fit(solver="newton-cholesky", tol=1e-8).ranking_
        correlation = spearmanr([ours[name] for name in self.features.columns], converged).statistic
        print(f"rank correlation with scikit-learn's converged answer: {correlation:.4f}")


def main() -> None:
    warnings.simplefilter("ignore")
    use_cores(are_all_wanted=False)
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(sys.argv[1], Path(folder))
        tasks: dict[str, Callable[[], None]] = {
            "rand": partial(comparison.games, "rand", 2_000_000, 4_000),
            "rdeep": partial(comparison.games, "rdeep", 60_000, 60),
            "python": comparison.python_bots,
            "round-robin": comparison.round_robins,
            "epoch": comparison.epoch,
            "logistic": comparison.logistic,
            "ranking": comparison.ranking,
        }
        for name in sys.argv[2:] or tasks:
            tasks[name]()


if __name__ == "__main__":
    main()
