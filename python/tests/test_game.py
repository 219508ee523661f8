import json
import random
from pathlib import Path

import numpy as np
import pytest
import schnap

REFERENCE = Path(__file__).parents[2] / "tests" / "fixtures" / "reference"


def games_in(name):
    return [json.loads(line) for line in (REFERENCE / name).read_text().splitlines()]


def start_of(record):
    leader = record["leader"]
    parts = [record["hands"][leader], record["hands"][1 - leader], record["stock"]]
    return schnap.Game(record["rules"], cards=" / ".join(" ".join(cards) for cards in parts))


def played_on(game, moves, dice):
    for _ in range(moves):
        if not game.is_over:
            game.play(dice.choice(game.legal_moves))
    return game


@pytest.mark.parametrize("name", ["vu2019.jsonl", "vu2023.jsonl", "standard.jsonl"])
def test_it_plays_as_the_other_programs_did(name):
    for record in games_in(name):
        game = start_of(record)
        for step in record["steps"]:
            assert sorted(game.legal_moves) == step["legal"]
            if "values" in step:
                assert game.solve() == step["values"]
            game.play(step["move"])
        assert game.is_over
        assert game.game_points == record["game_points"]
        # A deal that is given by its cards has its leader in seat 0.
        assert game.winner == record["winner"] ^ record["leader"]


def test_an_illegal_move_changes_nothing_and_a_copy_is_its_own():
    game = schnap.deal(1)
    before = game.record()
    for wrong in ["close", "9H", game.hands[1][0]]:
        with pytest.raises(schnap.InputError):
            game.play(wrong)
    with pytest.raises(TypeError):
        game.play(3)
    played_on(game.copy(), 30, random.Random(1))
    assert game.record() == before
    with pytest.raises(schnap.InputError, match="did you mean `vu2019`"):
        schnap.deal(rules="vu2091")


@pytest.mark.parametrize("rules", schnap.RULES)
def test_sampled_worlds_differ_only_in_what_is_hidden(rules):
    dice = random.Random(2)
    all_features = [schnap.Features(name) for name in ("all", "state-action", "relative")]
    other_hands = set()
    for seed in range(30):
        game = played_on(schnap.deal(seed, rules=rules), seed % 12, dice)
        if game.is_over:
            continue
        view = game.view()
        for world in view.sample_worlds(3):
            twin = world.view()
            other_hands.add(tuple(world.hands[1 - view.seat]))
            assert (twin.hand, twin.unseen, twin.points) == (view.hand, view.unseen, view.points)
            assert twin.choice("rdeep", seed=1) == view.choice("rdeep", seed=1)
            assert np.array_equal(twin.rollouts(5, seed=1).points, view.rollouts(5, seed=1).points)
            for features in all_features:
                assert np.array_equal(features.observation(twin), features.observation(view))
                assert np.array_equal(features.move_rows(twin), features.move_rows(view))
    assert len(other_hands) > 50


def test_a_view_has_the_history_from_its_own_side():
    game = schnap.deal(3)
    lead = game.legal_moves[0]
    game.play(lead)
    assert game.view(0).history == [("me", lead)]
    assert game.view(1).history == [("opponent", lead)]
    assert game.view(0).legal_moves == []
    assert game.view().led == lead


def test_rollouts_stop_at_their_depth_or_at_the_end():
    view = schnap.deal(4).view()
    whole = view.rollouts(500, view.legal_moves[0], seed=1)
    assert len(whole) == 500
    assert set(np.abs(whole.game_points)) <= {1, 2, 3}
    assert whole.win_rate == (whole.game_points > 0).mean()

    one_trick = view.rollouts(500, view.hand[0], depth=1)
    assert not one_trick.game_points.any()
    assert ((one_trick.points > 0).sum(axis=1) == 1).all()
    assert one_trick.mean_share == (one_trick.points[:, 0] > 0).mean()


def test_each_view_and_copy_draws_new_numbers():
    def worlds():
        game = schnap.deal(3)
        env = schnap.VecEnv(1)
        env.reset()
        views = [game.view(), game.view(), game.copy().view(), game.copy().view(), env.view(0), env.view(0)]
        return [str([world.hands for world in view.sample_worlds(3)]) for view in views]

    assert len(set(worlds())) == 6
    game = schnap.deal(3)
    assert not np.array_equal(game.copy().rollouts(50).points, game.copy().rollouts(50).points)
