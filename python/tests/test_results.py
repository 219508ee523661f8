import inspect
import runpy
from pathlib import Path

import pytest
import schnap
from schnap import _native, keywords, settings


def test_every_stage_is_a_function_with_the_keys_and_the_help_of_its_command():
    for command, keys in settings.OWN_KEYS.items():
        function = getattr(schnap, command)
        assert {key.name for key in keys} <= inspect.signature(function).parameters.keys()
        assert all(" ".join(key.help.split()[:3]) in " ".join(function.__doc__.split()) for key in keys)
    source = runpy.run_path(Path(__file__).parents[2] / ".ci" / "keywords.py")["keywords_source"]()
    assert Path(keywords.__file__).read_text().strip() == source, "see .ci/keywords.py"


def test_the_other_stages_run():
    assert len(schnap.iterate(generations=2, games=20, test_games=0, quiet=True).to_dataframe()) == 2
    assert schnap.selfplay(games=300, hidden=4, test_games=2, quiet=True).curve
    assert schnap.imitate(teacher="bully", games=10, learner="tree", quiet=True).models
    assert schnap.evolve(population=4, generations=1, games=2, test_games=0, quiet=True).weights
    assert schnap.load("models/selfplay").name == "selfplay"


def test_stored_results_open_alone_or_as_one_table():
    played = [schnap.tournament(["rand:name=None", "rule"], games=10, seed=seed, name=f"t{seed}") for seed in (1, 2)]
    assert schnap.load("t1") == played[0] and str(schnap.load("t1")) == str(played[0])
    for several in [schnap.load("t1", "t2"), schnap.load(["t1", "t2"]), schnap.load("t*")]:
        assert list(several.to_dataframe().result) == ["t1", "t2"]
    games = schnap.load("t*").to_dataframe("games")
    assert (games.winner == "None").sum() == sum(result.pairings[0].wins[0] for result in played)

    trained = schnap.train("control", games=20, test_games=2, name="t1", quiet=True)
    assert schnap.load("models/t1").validation_accuracy == trained.validation_accuracy
    ranked = schnap.rank("leader,p1_points", games=20, repeats=2, quiet=True)
    assert schnap.load("rankings/*").to_dataframe().name.tolist() == [one.name for one in ranked.features]
    for names, message in [("t1", "tournaments/t1 or models/t1"), ("t3", "unknown stored"), ("*", "no one table")]:
        with pytest.raises(schnap.InputError, match=message):
            schnap.load(names)


def test_games_and_decisions_are_those_of_the_very_result():
    result = schnap.tournament(["bully", "rand"], games=6, name="t")
    explained = schnap.explain(result, worst=0)
    decisions = explained.to_dataframe("decisions")
    assert decisions.cost.sum() / 6 == pytest.approx(explained.overall.lost_per_deal)
    assert result.to_dataframe("decisions").equals(decisions)

    schnap.tournament(["bully", "rand"], games=8, name="t", quiet=True)
    with pytest.raises(schnap.InputError, match="played again"):
        result.to_dataframe("games")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: schnap.tournament(games="many"), "`games` must be a whole number"),
        (lambda: schnap.tournament(games=-2), "`games` must be a whole number"),
        (lambda: schnap.tournament(sweep={"samples": [1]}), "`sweep` must be a text"),
        (lambda: schnap.tournament([len, "rand"]), "PolicyBot"),
        (lambda: schnap.train(features=3), "`features` must be a text"),
        (lambda: schnap.train(no_scale="yes"), "True or False"),
        (lambda: schnap.deal(-1), "`seed` must be a whole number"),
        (lambda: schnap.deal(1).play(3), "`move` must be a text"),
        (lambda: schnap.deal(1).view().rollouts(1.5), "`n` must be a whole number"),
        (lambda: schnap.VecEnv("3"), "`n` must be a whole number"),
        (lambda: schnap.gymnasium_env(sied=1), "unknown argument `sied`"),
        (lambda: schnap.Features().observation(schnap.deal(1)), "must be a View"),
        (lambda: schnap.load(3), "names of stored results"),
    ],
)
def test_a_wrong_type_gets_our_message(call, message):
    with pytest.raises(schnap.ArgumentError, match=message):
        call()


def test_an_object_plays_by_advice():
    class First(schnap.Bot):
        def choose(self, turn):
            return turn.legal_moves[0]

    bot = First()
    advice = schnap.advise(bot, games=8000, quiet=True)
    assert "with_advice" in advice.spec and advice.lines[0].why.count("choose:")
    result = schnap.tournament([bot, schnap.with_advice(bot, advice.path)], against="rdeep", baseline=bot, games=400)
    assert result.differences[0].verdict == "First with First.advice is stronger"


def test_the_wheel_carries_the_licences():
    files = {file.name: file for file in Path(_native.__file__).parents[1].glob("schnap-*.dist-info/licenses/**/*")}
    assert "Bitstream" in files["FONT-LICENSE"].read_text(encoding="utf-8")
    assert "ndarray" in files["LICENSE-LIBRARIES"].read_text(encoding="utf-8")
