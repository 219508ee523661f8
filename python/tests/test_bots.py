"""Bots that are written or fitted in Python: feature rows, sklearn:, py: and objects of the course framework."""

import json
import pickle
import random
import re
import runpy
import sys
import venv
from pathlib import Path

import joblib
import pytest
import schnap
from schnapsen.bots import RandBot
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

ASKER = """
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    answer = {}
    if message["type"] == "hello":
        answer = {"protocol": 1, "feature_rows": json.load(open("request.json"))}
    elif message["type"] == "move":
        place = random.randrange(len(message["legal"]))
        answer = {"move": message["legal"][place]}
        with open("rows.log", "a") as log:
            print(json.dumps([message["columns"], message["rows"][place]]), file=log)
    print(json.dumps(answer), flush=True)
"""

NATIVE = """
import random
import schnap

class Mixed(schnap.Bot):
    def __init__(self, samples: int = 1):
        self.samples = samples

    def choose(self, turn):
        assert turn.history is not None and turn.match_score == (0, 0)
        if random.random() < 0.5:
            return turn.rng.choice(turn.legal_moves)
        return max(turn.legal_moves, key=lambda move: turn.rollouts(self.samples, move).mean_share)

    def finish(self, view):
        assert view.game_points

class Clumsy(schnap.Bot):
    def choose(self, turn):
        return 1 / 0 if turn.is_leader else None
"""

COURSE = """
import random
from schnapsen.game import Bot

class Course(Bot):
    def get_move(self, perspective, leader_move):
        moves = perspective.valid_moves()
        return moves[(len(perspective.get_game_history()) + random.randrange(2)) % len(moves)]

class Clumsy(Bot):
    def get_move(self, perspective, leader_move):
        return 1 / 0 if leader_move else None
"""


def asker(request):
    Path("asker.py").write_text(ASKER)
    Path("request.json").write_text(json.dumps(request))
    return f"exec:\"'{Path(sys.executable).as_posix()}' asker.py\""


def outcome(bot, against="rand", games=40, **settings):
    pairing = schnap.tournament([bot, against], games=games, **settings).pairings[0]
    return pairing.wins, pairing.game_points, pairing.forfeits


def assert_forfeits_all(bot, against="rand"):
    with pytest.warns(schnap.SchnapWarning) as told, pytest.raises(schnap.RunError, match="4 deals were forfeited"):
        outcome(bot, against, games=4)
    assert re.search("ZeroDivisionError|illegal move <None>", str(told[0].message))


def table(features, games=300, **settings):
    frame = schnap.dataset(features, teacher="rand", games=games, **settings).to_dataframe()
    return frame.drop(columns=["game", "won"]), frame["won"]


def saved(model, file="model.joblib"):
    joblib.dump(model, file)
    return f"sklearn:{file}"


@pytest.mark.parametrize(
    ("asked", "settings"),
    [
        ("state-action", {"features": "state-action"}),
        ("relative", {"features": "relative", "rules": "standard"}),
        ({"features": "own", "feature_file": "f"}, {"features": "own", "feature_file": "f"}),
    ],
)
def test_an_exec_bot_gets_the_rows_of_the_table(asked, settings):
    Path("f").write_text("share = my_points / 64\n")
    frame = schnap.dataset(teacher=asker(asked), games=4, threads=1, **settings).to_dataframe()
    frame = frame.drop(columns=["game", "won"])
    logged = [json.loads(line) for line in Path("rows.log").read_text().splitlines()]
    assert logged[0][0] == list(frame.columns)
    assert [row for _, row in logged] == [pytest.approx(row, rel=1e-12) for row in frame.to_numpy().tolist()]


@pytest.mark.parametrize(("asked", "cause"), [(["turm"], "turn"), ("top11", "ranking"), (3, "Give a set")])
def test_a_wrong_request_for_rows_is_an_error(asked, cause):
    with pytest.raises(schnap.InputError, match=f"feature_rows.*{cause}"):
        outcome(asker(asked))


@pytest.mark.parametrize("features", ["paper-mixed", "relative"])
def test_a_model_plays_well_from_both_seats_however_it_was_given_its_columns(features):
    rows, won = table(features, games=1500)
    model = make_pipeline(StandardScaler(), RidgeClassifier())
    by_names = outcome(saved(model.fit(rows[rows.columns[::-1]], won)), games=100, threads=1)
    assert by_names[0][0] > 58 and by_names[2] == [0, 0]

    Path("plain.pkl").write_bytes(pickle.dumps(LinearRegression().fit(rows.to_numpy(), won)))
    assert outcome(f"sklearn:plain.pkl:features={features}:side=mover", games=100, threads=1)[0][0] > 58


def test_a_model_plays_by_python_features_and_a_failing_one_ends_the_run():
    Path("own.py").write_text("def lead(view):\n    return view.points[0] - view.points[1]\n")
    bot = saved(RidgeClassifier().fit(*table("own", games=20, feature_file="own.py"))) + ":feature_file=own.py"
    assert outcome(bot, games=4, threads=1)[2] == [0, 0]

    Path("own.py").write_text("def lead(view):\n    return 1 / (view.stock_size - 4)\n")
    with pytest.raises(schnap.SchnapError, match="ZeroDivisionError"):
        outcome(bot, games=4, threads=1)


def test_the_columns_of_an_array_are_never_guessed():
    rows, won = table("all", games=20)
    bot = saved(LogisticRegression(max_iter=2000).fit(rows.to_numpy(), won == 1))
    for options, cause in [("", "have no names"), (":features=all", "whose side")]:
        with pytest.raises(schnap.InputError, match=cause):
            outcome(bot + options)
    assert outcome(bot + ":features=all:side=mover", games=4)[2] == [0, 0]


def test_a_model_that_cannot_play_is_an_error_before_any_game():
    rows, won = table("paper-mixed", games=20)
    later = rows[rows.columns[:1]] + 1000
    picky = make_pipeline(make_column_transformer((OneHotEncoder(), list(later.columns))), RidgeClassifier())
    for model, options, cause in [
        (RidgeClassifier().fit(rows.assign(height=1), won), "", "columns of `schnap dataset`.*height"),
        (RidgeClassifier().fit(rows.assign(game=1), won), "", "without `game`"),
        (RidgeClassifier().fit(rows, won), ":features=all", "not those of `all`"),
        (RidgeClassifier().fit(rows.to_numpy()[:, :3], won), ":features=all:side=mover", "`all` has 167"),
        (RidgeClassifier().fit(rows, won + 1), "", "not 0 and 1"),
        (RidgeClassifier(), "", "not fitted"),
        ({"model": 1}, "", "holds a dict"),
        (picky.fit(later, won), "", "cannot choose a move"),
    ]:
        with pytest.raises(schnap.InputError, match=cause):
            outcome(saved(model) + options)

    Path("model.joblib").write_text("no pickle")
    with pytest.raises(schnap.InputError, match="does not open as a model"):
        outcome("sklearn:model.joblib")


@pytest.mark.parametrize("rules", schnap.RULES)
def test_a_bot_plays_the_same_games_from_its_file(rules):
    Path("mine.py").write_text(NATIVE)
    as_object = outcome(runpy.run_path("mine.py")["Mixed"](samples=3), rules=rules)
    assert outcome("py:mine.py:class=Mixed:samples=3", rules=rules) == as_object
    assert as_object[2] == [0, 0]


def test_a_faulty_bot_in_a_file_forfeits_or_is_refused():
    Path("mine.py").write_text(NATIVE)
    assert_forfeits_all("py:mine.py:class=Clumsy", "py:mine.py:class=Mixed")
    with pytest.raises(schnap.InputError, match="class=NAME.*Mixed, Clumsy"):
        outcome("py:mine.py")


def test_a_python_without_the_package_is_named(monkeypatch):
    Path("mine.py").write_text(NATIVE)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create("bare", symlinks=sys.platform != "win32")
    with pytest.raises(schnap.InputError, match="lacks the `schnap` package"):
        outcome("py:mine.py:class=Mixed", python="bare")


def test_found_bots_play(command):
    Path("mine.py").write_text(NATIVE)
    Path("heir.py").write_text("from mine import Mixed\nclass Heir(Mixed): pass\n")
    Path("other.py").write_text("from schnap import Bot as Base\nclass Unfinished(Base): pass\n")
    specs = [bot["spec"] for bot in command("bots", "--find", ".")["bots"]]
    assert specs == ["py:heir.py:class=Heir", "py:mine.py:class=Mixed", "py:mine.py:class=Clumsy"]
    assert command("bots", "--check", "py:heir.py")["repeats"]


def test_a_course_object_plays_the_games_of_its_file():
    Path("course.py").write_text(COURSE)
    as_object = outcome(runpy.run_path("course.py")["Course"]())
    assert outcome("py:course.py:class=Course") == as_object
    assert as_object[2] == [0, 0]


def test_a_course_object_keeps_its_name_and_state_and_implies_its_rules():
    generator = random.Random(1)
    bot = RandBot(generator, "dice")
    result = schnap.tournament([bot, "rand"], games=20)
    assert "dice" in str(result) and "vu2023" in str(result)
    assert generator.getstate() == random.Random(1).getstate()
    with pytest.raises(schnap.InputError, match="no closed stock"):
        outcome(bot, rules="standard")


def test_a_faulty_course_object_forfeits():
    Path("course.py").write_text(COURSE)
    assert_forfeits_all(runpy.run_path("course.py")["Clumsy"]())
