import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import schnap

FUNCTIONS = """
def trumps_held(view):
    return sum(card[1] == view.trump for card in view.hand)

def ahead(view):
    return view.points[0] - view.points[1]

def leads(view):
    return view.is_leader
"""
EXPRESSIONS = "trumps_held = count(hand & trumps)\nahead = my_points - opponent_points\nleads = leading\n"
QUICK = {"games": 20, "teacher": "rand", "quiet": True}


@pytest.fixture(autouse=True)
def mine(empty_folder):
    Path("mine.py").write_text(FUNCTIONS)


def table(features="own", **settings):
    return Path(schnap.dataset(features, **{"feature_file": "mine.py", **QUICK, **settings}).path).read_bytes()


def train(name="m", features="own", feature_file="mine.py"):
    return schnap.train(features, feature_file=feature_file, name=name, learner="logistic", **QUICK)


def play(bot="ml:m", **settings):
    pairing = schnap.tournament([bot, "rand"], games=40, quiet=True, **settings).pairings[0]
    return pairing.win_rate, pairing.game_points


@pytest.mark.parametrize("features", ["own", "control", "state-action"])
def test_functions_give_the_tables_and_the_games_of_the_same_expressions(features):
    Path("mine.features").write_text(EXPRESSIONS)
    assert table(features) == table(features, feature_file="mine.features")
    train("m", features)
    train("e", features, "mine.features")
    assert play(feature_file="mine.py") == play("ml:e") == play("ml:m:feature_file=mine.py")


def test_the_command_gives_the_same_bytes_on_any_number_of_threads(command):
    Path("mine.py").write_text(
        "print('loading')\ndef luck(view, move):\n    return view.rollouts(3, move).win_rate\n" + FUNCTIONS
    )
    arguments = "dataset --features own --feature-file mine.py --games 20 --teacher rand --threads 4 --out t.csv"
    command(*arguments.split())
    assert Path("t.csv").read_bytes() == table(threads=1)


def test_a_function_of_a_move_gets_the_view_before_it():
    Path("mine.py").write_text(
        "def legal(view, move):\n    return move in view.legal_moves\ndef ace(view, move):\n    return move[0] == 'A'\n"
    )
    view = schnap.deal(seed=3).view()
    rows = schnap.Features("own", feature_file="mine.py").move_rows(view)
    assert np.array_equal(rows, [[1, move[0] == "A"] for move in view.legal_moves])
    with pytest.raises(schnap.InputError, match="`legal` takes a move"):
        table("control", side="paper")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("1 / 0", "raised ZeroDivisionError"),
        ("__import__('sys').exit(0)", "raised SystemExit"),
        ("float('nan')", "returned nan"),
        ("-float('inf')", "returned -inf"),
        ("1e300", "returned 1e"),
        ("None", "returned None"),
        ("'1'", "returned '1'"),
        ("len(view.history)", "cannot use the history"),
        ("view.rollouts(5).win_rate", "needs the view before a move"),
    ],
)
def test_a_faulty_feature_is_named_and_leaves_no_table(body, expected):
    Path("mine.py").write_text(f"def faulty(view):\n    return {body}\n")
    with pytest.raises(schnap.InputError, match=f"(?s)`faulty`.*{expected}"):
        table(out="t.csv")
    assert not Path("t.csv").exists()
    with pytest.raises(schnap.InputError, match="`faulty`"):
        schnap.VecEnv(2, features="own", feature_file="mine.py").reset()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("def f(view:\n", "SyntaxError"),
        ("import no_such_module\n", "no_such_module"),
        ("def _helper(view):\n    return 1\n", "defines no feature"),
        ("def won(view):\n    return 1\n", "`won`: this name is taken"),
    ],
)
def test_a_faulty_file_is_refused(text, expected):
    Path("mine.py").write_text(text)
    with pytest.raises(schnap.InputError, match=expected):
        table()


def test_a_function_that_is_no_feature_is_left_out_with_a_warning():
    Path("mine.py").write_text(FUNCTIONS + "from os.path import join\ndef worth(card):\n    return 1\n")
    with pytest.warns(schnap.SchnapWarning, match="`worth` is no feature"):
        assert schnap.Features("own", feature_file="mine.py").columns == ["trumps_held", "ahead", "leads"]


@pytest.mark.parametrize("bot", ["ml:m", "rdeep:heuristic=m", "ml:m+rand"])
def test_a_failure_in_play_is_an_error_and_no_forfeit(bot, monkeypatch):
    Path("mine.py").write_text(FUNCTIONS + "import os\ndef fragile(view):\n    return float(os.getenv('VALUE', 1))\n")
    train()
    monkeypatch.setenv("VALUE", "nan")
    with pytest.raises(schnap.InputError, match="`fragile` returned nan"):
        play(bot, feature_file="mine.py")
    arguments = [sys.executable, "-m", "schnap", "play", "--bot", bot, "--feature-file", "mine.py", "--seed", "1"]
    done = subprocess.run(arguments, input=b"1\n" * 20, capture_output=True)
    assert done.returncode == 2
    assert b"`fragile` returned nan" in done.stderr


def test_a_model_runs_no_file_that_the_user_did_not_name(command):
    Path("mine.py").write_text(FUNCTIONS + "open('ran', 'w').close()\n")
    model = Path(train().model).read_text()
    assert "view" not in model
    Path("ran").unlink()

    with pytest.raises(schnap.InputError, match=r"--feature-file mine\.py"):
        play()
    command("inspect", "m")
    assert len(command("tournament", "--games", "2")["pairings"]) == 3
    assert not Path("ran").exists()
    assert len(command("tournament", "--games", "2", "--feature-file", "mine.py")["pairings"]) == 6


def test_an_edit_of_the_file_or_of_its_imports_is_noticed():
    Path("mine.py").write_text(FUNCTIONS + "import weights\ndef constant(view):\n    return weights.W\n")
    Path("weights.py").write_text("W = 1\n")
    first = table(out="t.csv")
    train()

    Path("weights.py").write_text("W = 2\n")
    second = table(out="t.csv")
    with pytest.raises(schnap.InputError, match="differs"):
        play(feature_file="mine.py")
    train()
    play(feature_file="mine.py")

    Path("mine.py").write_text(Path("mine.py").read_text().replace("weights.W", "3"))
    assert len({first, second, table(out="t.csv")}) == 3
    with pytest.raises(schnap.InputError, match="differs"):
        play("ml:m:feature_file=mine.py")


def test_a_ranking_and_a_stored_table_keep_the_features():
    ranking = schnap.rank("own", feature_file="mine.py", repeats=2, **QUICK)
    assert {feature.name for feature in ranking.features} == {"trumps_held", "ahead", "leads"}
    table(out="t.csv")
    schnap.train(data="t.csv", name="m", learner="logistic", quiet=True)
    train("direct")
    assert play(feature_file="mine.py") == play("ml:direct", feature_file="mine.py")


def test_a_file_that_no_model_needs_gives_a_warning():
    with pytest.warns(schnap.SchnapWarning, match="--feature-file has no effect"):
        play("bully", feature_file="mine.py")


def test_a_study_names_the_file_once():
    Path("study").mkdir()
    Path("mine.py").rename("study/mine.py")
    Path("study/s.toml").write_text(
        '[model.m]\nfeatures = "own"\nfeature_file = "mine.py"\nteacher = "rand"\ngames = 20\nlearner = "logistic"\n'
        '[tournament.t]\nbots = ["ml:m", "rand"]\ngames = 20\n'
    )
    first = schnap.run("study/s.toml", quiet=True)
    assert schnap.run("study/s.toml", quiet=True).figures == first.figures


def test_expressions_and_several_python_files_go_together():
    Path("a.py").write_text("def held(view):\n    return len(view.hand)\n")
    Path("b.py").write_text("def seven(view, move):\n    return 7\n")
    Path("c.features").write_text("three = 3\n")
    files = ["a.py", "c.features", "b.py"]
    table = schnap.dataset("own", feature_file=files, games=2).to_dataframe()
    assert table.iloc[0][["three", "held", "seven"]].tolist() in ([3, 4, 7], [3, 5, 7])

    schnap.train("own", feature_file=files, games=20, name="m", test_games=0, quiet=True)
    assert schnap.tournament(["ml:m", "rand"], games=2, feature_file=["b.py", "a.py"]).pairings
    with pytest.raises(schnap.InputError, match="--feature-file a.py --feature-file b.py"):
        schnap.tournament(["ml:m", "rand"], games=2, feature_file="a.py")
