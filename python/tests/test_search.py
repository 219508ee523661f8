import json
import os
import pickle
from pathlib import Path

import pytest
import schnap


def views(rules, number):
    game = schnap.deal(number=number, rules=rules)
    while not game.is_over:
        yield game, game.view()
        game.play(game.view().choice("rand", seed=number))


@pytest.mark.parametrize("rules", schnap.RULES)
def test_a_world_keeps_all_that_the_player_knows_and_has_a_past(rules):
    for number in range(40):
        for _, view in views(rules, number):
            for world in view.sample_worlds(2, seed=1):
                again = world.view(view.seat)
                assert (again, hash(again), again.key, again.history) == (view, hash(view), view.key, view.history)
                replayed = schnap.Game.from_record(world.record())
                assert (replayed.hands, replayed.solve() if view.stock_size < 5 else 0) == (
                    world.hands,
                    world.solve() if view.stock_size < 5 else 0,
                )
            assert pickle.loads(pickle.dumps(view)).key == view.key


def test_equal_views_have_other_keys_if_their_pasts_differ():
    def after(moves):
        game = schnap.Game(cards="AC TC AD TD AH / QC JC QD JD JH / KC KD TH KH QH AS TS KS QS JS")
        for move in moves.split():
            game.play(move)
        return game.view(0)

    one, other = after("AC JC TC QC AD JD"), after("TC QC AC JC AD JD")
    assert one == other and len({one, other}) == 1 and one.key != other.key
    assert one != after("AC JC") and one != "a text"


def test_a_view_lists_its_worlds_where_they_are_few():
    game, view = next((game, view) for game, view in views("vu2023", 1) if view.stock_size == 4 and view.is_leader)
    worlds = view.worlds()
    assert len({world.record() for world in worlds}) == len(worlds) == view.world_count > 1
    assert game.hands in [world.hands for world in worlds]
    with pytest.raises(schnap.InputError, match="sample_worlds"):
        schnap.deal(1).view().worlds()


def test_a_game_comes_from_a_record_or_a_position():
    schnap.tournament(["rand", "rdeep"], games=2, record=True, name="t")
    line = Path("results/local/tournaments/t/records.jsonl").read_text().splitlines()[0]
    assert schnap.Game.from_record(line).winner == json.loads(line)["winner"]
    assert len(schnap.Game.from_record(json.loads(line), moves=3).view().history) == 3

    position = {"hand": ["AH", "TH", "KC", "QC", "JD"], "trump_card": "JH"}
    assert schnap.Game.from_position(position).view() == schnap.View.from_position(position)
    with pytest.raises(schnap.InputError, match="hand"):
        schnap.Game.from_position({"hand": "none"})


class Sampler(schnap.Bot):
    def choose(self, turn):
        other = schnap.deal().view().rollouts(3).game_points.sum()
        return turn.legal_moves[int(other + turn.sample_world().rollouts(5).points.sum()) % len(turn.legal_moves)]


def test_samplers_are_fresh_but_follow_the_seed_of_a_tournament():
    assert len({str(schnap.deal(1).view().sample_world().hands) for _ in range(5)}) > 2
    games = [schnap.tournament([Sampler(), "rand"], games=40, threads=threads).pairings for threads in (1, 2)]
    assert games[0] == games[1] and games[0][0].forfeits == [0, 0]


def test_choice_loads_a_bot_once_and_again_after_an_edit():
    def write(place, time):
        Path("mine.py").write_text(
            "import schnap\nopen('loads', 'a').write('x')\n"
            f"class Mine(schnap.Bot):\n    def choose(self, turn): return turn.legal_moves[{place}]\n"
        )
        os.utime("mine.py", (time, time))

    view = schnap.deal(1).view()
    write(0, 1000)
    assert view.choice("py:mine.py") == view.legal_moves[0]
    loads = Path("loads").read_text()
    for _, later in views("vu2023", 2):
        assert later.choice("py:mine.py") == later.legal_moves[0]
    assert Path("loads").read_text() == loads
    write(-1, 2000)
    assert view.choice("py:mine.py") == view.legal_moves[-1]
