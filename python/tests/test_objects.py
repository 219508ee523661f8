"""Bot objects, which play in other processes."""

import functools
import multiprocessing
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import schnap
from schnapsen.bots import RandBot


class Placed(schnap.Bot):
    def __init__(self, place=0):
        self.place = place

    def choose(self, turn):
        return turn.legal_moves[self.place]


class Dicer(schnap.Bot):
    def __init__(self):
        self.own = random.Random(1)
        self.numpy = np.random.default_rng(1)

    def choose(self, turn):
        drawn = random.randrange(9) + self.own.randrange(9) + self.numpy.integers(9)
        return turn.legal_moves[drawn % len(turn.legal_moves)]


def points(bot, **settings):
    return schnap.tournament([bot, "rand"], games=200, quiet=True, **settings).pairings[0].game_points


def test_no_copy_meets_a_deal_twice():
    class Memo(Placed):
        deals = []

        def finish(self, view):
            Memo.deals.append(view)
            assert len(Memo.deals) <= 10

    result = schnap.tournament([Memo(), Memo(), "rand"], games=20, threads=1, quiet=True)
    assert all(bot.forfeits == 0 for bot in result.bots) and Memo.deals == []


def test_threads_of_either_kind_change_no_result():
    alone = points(Dicer(), threads=1)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda name: points(Dicer(), threads=2, name=name), "ab")) == [alone, alone]
    assert points(RandBot(random.Random(1)), threads=1) == points(RandBot(random.Random(1)), threads=3)


def test_a_bot_that_changes_its_folder_loses_no_file():
    class Mover(Placed):
        def choose(self, turn):
            os.chdir(os.pardir)
            return turn.legal_moves[0]

    points(Mover(), name="t")
    assert Path("results/local/tournaments/t/games.csv").is_file()


def test_an_object_is_known_by_its_contents():
    def name_of(bot):
        return schnap.tournament([bot, "rand"], games=2, quiet=True).name

    assert name_of(Placed(0)) == name_of(Placed(0)) != name_of(Placed(-1))

    Path("script.py").write_text(
        "import schnap, sys\nPLACE = int(sys.argv[1])\nclass Mine(schnap.Bot):\n    likes = {'AH', 'TH', 'KH'}\n"
        "    def choose(self, turn): return turn.legal_moves[PLACE]\n"
        "print(schnap.tournament([Mine(), 'rand'], games=2, quiet=True).name)"
    )
    runs = [[sys.executable, "script.py", place] for place in ("0", "0", "-1")]
    first, again, other = (subprocess.run(run, capture_output=True, check=True).stdout for run in runs)
    assert first == again != other


def test_an_object_that_cannot_be_sent_names_the_attribute():
    bot = Placed()
    bot.tools = {"guard": threading.Lock()}
    with pytest.raises(schnap.InputError, match=r"Placed\.tools\['guard'\] is a lock.*py:FILE"):
        points(bot)


@functools.cache
def depth_of(node):
    return 0 if node.parent is None else 1 + depth_of(node.parent)


class Node:
    def __init__(self, parent=None):
        self.parent = parent
        self.children = set()
        if parent:
            parent.children.add(self)


class Searcher(schnap.Bot):
    def __init__(self):
        self.leaf = Node(Node())

    @functools.cached_property
    def place(self):
        return depth_of(self.leaf) - 1

    def choose(self, turn):
        return turn.legal_moves[self.place]


def test_caches_and_trees_can_be_sent():
    assert points(Searcher()) == points(Placed(0))


def test_an_environment_has_a_copy_for_each_of_many_deals():
    class Counter(Placed):
        def choose(self, turn):
            self.place += 1
            assert self.place == 1 + sum(player == "me" for player, _ in turn.history)
            return turn.legal_moves[0]

        def finish(self, view):
            self.place = 0

    env = schnap.VecEnv(100, opponent=Counter())
    for _ in range(2):
        masks = env.reset()[1]
        ended = 0
        for _ in range(15):
            _, masks, _, is_over = env.step(masks.argmax(axis=1))
            ended += is_over.sum()
        assert ended >= 100


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_of_the_calling_program_disturbs_no_bot():
    env = schnap.VecEnv(1, opponent="py:schnapsen.bots:class=RandBot")
    env.reset()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        masks = env.reset(seed=1)[1]
        assert pool.apply_async(points, [Placed()]).get(60) == points(Placed())
    assert env.step(masks.argmax(axis=1))[1].any()
