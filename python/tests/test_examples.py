import doctest
import re
import runpy
import shutil
from pathlib import Path

import pytest
import schnap
from threadpoolctl import threadpool_limits

DOCS = Path(__file__).parents[2] / "docs"


def example(name):
    shutil.copy(DOCS / "examples" / name, name)
    return runpy.run_path(name)


def test_the_search_bot_beats_rand():
    bot = example("rollouts.py")["Roller"]()
    assert schnap.tournament([bot, "rand"], games=200).pairings[0].ci95[0] > 0.7


def test_the_learner_beats_bully():
    learner = example("learner.py")
    bot = learner["Greedy"](learner["learn"](steps=600))
    assert schnap.tournament([bot, "bully"], games=400).pairings[0].ci95[0] > 0.5


def test_the_boosted_model_beats_rand():
    fit = example("boosting.py")["fit"]
    # On a busy machine, scikit-learn's threads wait for each other for minutes.
    with threadpool_limits(1):
        fit("boosting.joblib", games=1000)
    assert schnap.tournament(["sklearn:boosting.joblib", "rand"], games=100).pairings[0].ci95[0] > 0.5


@pytest.mark.parametrize("page", ["python.md", "reinforcement.md"])
def test_the_manual_runs(page):
    shared = {}
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    for block in blocks:
        exec(block, shared)
    assert shared["result"].pairings


@pytest.mark.parametrize("module", [schnap, schnap.stages])
def test_the_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)
