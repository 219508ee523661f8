import _thread
import contextlib
import io
import random
import signal
import threading
from pathlib import Path

import pytest
import schnap


class Dicer(schnap.Bot):
    def __init__(self):
        self.deals = 0

    def choose(self, turn):
        return turn.rng.choice(turn.legal_moves) if turn.phase == 1 else random.choice(turn.legal_moves)

    def finish(self, view):
        self.deals += 1


def test_a_response_to_a_bot_object_plays_as_a_model():
    found = schnap.exploit(Dicer(), games=20, test_games=20, name="nemesis", quiet=True)
    played = schnap.tournament(["ml:nemesis", Dicer()], games=20, quiet=True)
    assert found.response.game_points == played.pairings[0].game_points
    assert "margin_ci95_low" in " ".join(found.to_dataframe().columns)


def files_in(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    kept = [path for path in files if not {"timings", "timings.json", ".locks"} & set(path.parts)]
    return {path.relative_to(folder): path.read_bytes() for path in kept}


@pytest.mark.filterwarnings("ignore::schnap.SchnapWarning")
@pytest.mark.parametrize(
    ("stage", "settings"),
    [
        ("tournament", {"bots": "rand,rdeep", "games": 20, "rules": "standard", "seed": 3}),
        ("dataset", {"features": "control", "games": 10, "teacher": "bully"}),
        ("rank", {"features": "paper-mixed", "games": 30, "repeats": 2, "method": "grouped"}),
        ("train", {"features": "control", "games": 20, "epochs": 2, "hidden": 4}),
    ],
)
def test_a_function_writes_the_bytes_of_its_command(stage, settings, command):
    flags = [word for key, value in settings.items() for word in (f"--{key}", str(value))]
    printed = command(stage, *flags, "--dir", "by_command")
    result = getattr(schnap, stage)(dir="by_function", **settings)
    assert files_in("by_function") == files_in("by_command") != {}
    assert list(result) == list(printed)


def test_a_study_runs_and_a_missed_claim_raises(command):
    Path("s.toml").write_text(
        "[tournament.t]\nbots = 'rand'\nagainst = 'rdeep'\ngames = 40\n"
        "[[claim]]\ntext = 'rand is best'\nours = 't/rand/win_rate'\nabove = 0.9"
    )
    result = schnap.run(Path("s.toml"))
    assert result == command("run", "s.toml", "--dir", "other")
    assert "t/rand/win_rate" in set(result.to_dataframe().name)
    with pytest.raises(schnap.RunError, match="does not hold: rand is best"):
        schnap.run("s.toml", require_claims=True)


def test_a_result_has_attributes_frames_and_a_table():
    bot = Dicer()
    bot.name = "<b>, mine"
    result = schnap.tournament([bot, "rdeep"], games=40)
    assert result.pairings[0].a == "<b>, mine"
    assert result.pairings[0].forfeits == [0, 0]
    assert result.to_dataframe().wins_b[0] == result.pairings[0].wins[1] > 20
    assert list(result.to_dataframe("bots").name) == ["<b>, mine", "rdeep"]
    assert "<td>&lt;b&gt;, mine</td>" in result._repr_html_()
    assert "95% interval" in str(result)
    with pytest.raises(AttributeError, match="did you mean `pairings`"):
        _ = result.pairing

    table = schnap.dataset(["turn", "leader"], games=5, teacher=bot)
    assert table.to_dataframe().shape == (table.rows, table.columns + 2)


def test_a_bot_object_repeats_and_leaves_its_owner_untouched():
    bot = Dicer()
    random.seed(5)
    first = schnap.tournament([bot, "rand"], games=40, seed=1).pairings
    assert random.random() == random.Random(5).random()
    assert schnap.tournament([bot, "rand"], games=40, seed=1).pairings == first
    assert bot.deals == 0
    assert [one.name for one in schnap.tournament([bot, Dicer()], games=2).bots] == ["Dicer", "Dicer#2"]


@pytest.mark.parametrize(("answer", "reason"), [(lambda: 1 / 0, "ZeroDivisionError"), (list, r"illegal move <\[\]>")])
def test_a_bots_fault_is_a_forfeit_with_a_warning(answer, reason):
    class Faulty(schnap.Bot):
        def choose(self, turn):
            return answer()

    with pytest.warns(schnap.SchnapWarning) as warnings, pytest.raises(schnap.RunError, match="gets no verdict"):
        schnap.tournament([Faulty(), "rand"], games=4)
    with pytest.raises(schnap.SchnapWarning, match=reason):
        raise warnings[0].message
    assert warnings[0].filename == __file__


def test_errors_and_warnings_have_our_messages():
    for call, expected in [
        (lambda: schnap.tournament(["rand", "rdep"]), "did you mean `rdeep`"),
        (lambda: schnap.tournament(["rand", "rule"], games=7), "must be even"),
        (lambda: schnap.tournament(["rand", "rule"], games="many"), "`games`"),
        (lambda: schnap.train(epoch=3), "did you mean `epochs`"),
        (lambda: schnap.train(sed=3), "did you mean `seed`"),
        (lambda: schnap.rank(rules="vu2020"), "unknown rule set"),
    ]:
        with pytest.raises(schnap.InputError, match=expected):
            call()
    with pytest.raises(TypeError, match="a bot is"):
        schnap.tournament([3, "rand"])
    with pytest.raises(schnap.RunError, match="below the --min-win-rate"):
        schnap.tournament(["rand", "rdeep"], games=20, min_win_rate=0.99)
    with pytest.warns(schnap.SchnapWarning, match="--trees has no effect"):
        schnap.train("turn", games=10, epochs=1, trees=3)


@contextlib.contextmanager
def ctrl_c_soon():
    # A background job starts with this signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only run if the call lets go of the interpreter's lock.
    timer = threading.Timer(0.5, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


# Each would take about a minute.
@pytest.mark.parametrize(
    "endless",
    [
        lambda: schnap.tournament(["expert", "expert"], games=4000, threads=2),
        lambda: schnap.tournament([Dicer(), "expert"], games=8000, threads=2),
        lambda: schnap.train("turn", games=10, epochs=20_000, hidden=[512, 512]),
        lambda: schnap.train("all", games=20_000, teacher="rand", learner="vote", trees=30, threads=2),
        lambda: schnap.deal(1).view().choice("pimc:worlds=30000"),
        lambda: schnap.VecEnv(30_000, "expert").reset(),
    ],
)
def test_ctrl_c_stops_a_long_call(endless):
    with ctrl_c_soon():
        endless()
    assert not list(Path().rglob(".staged-*"))
    assert schnap.tournament(["rand", "rule"], games=2).pairings[0].games == 2


def test_a_result_prints_in_an_old_code_page(monkeypatch):
    result = schnap.tournament(["rand", "bully"], games=20)
    printed = io.BytesIO()
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(printed, "cp1252"))
    print(result, flush=True)
    assert b"-----" in printed.getvalue()


def test_ctrl_c_stops_an_endless_loop_in_a_bot_or_a_feature():
    class Endless(schnap.Bot):
        def choose(self, turn):
            while True:
                pass

    with ctrl_c_soon():
        schnap.tournament([Endless(), "rand"], games=2, name="cut")
    assert not Path("results/local/tournaments/cut").exists()
    with ctrl_c_soon():
        schnap.VecEnv(2, Endless()).reset()

    Path("endless.py").write_text(
        "import time\ndef spin(view):\n    for _ in range(6000): time.sleep(0.01)\n    raise SystemExit"
    )
    with ctrl_c_soon():
        schnap.dataset("own", feature_file="endless.py", games=2, threads=1)


def test_a_dataset_trains_a_model_but_never_passes_for_another():
    class Picker(schnap.Bot):
        def __init__(self, place):
            self.place = place

        def choose(self, turn):
            return turn.legal_moves[self.place]

    first = schnap.dataset("turn,leader", teacher=Picker(0), games=20)
    assert schnap.train(data=first, epochs=1, name="m").rows == first.rows
    assert schnap.dataset("turn,leader", teacher=Picker(-1), games=20).path != first.path
    schnap.dataset("turn,leader", teacher=Picker(-1), games=20, out=first.path)
    with pytest.raises(schnap.InputError, match="has changed"):
        first.to_dataframe()


def test_a_bot_may_hold_features_and_views():
    bot = Dicer()
    bot.kept = [schnap.Features("option"), schnap.deal().view()]
    assert schnap.tournament([bot, "rand"], games=2).pairings[0].forfeits == [0, 0]


def test_bots_given_in_a_wrong_way_are_refused():
    for bots, advice in [({"rand": Dicer()}, "not a dict"), ([Dicer, "rand"], r"Dicer\(\)"), ([], "is empty")]:
        with pytest.raises((TypeError, schnap.InputError), match=advice):
            schnap.tournament(bots)
