import warnings

import numpy as np
import pytest
import schnap
from pettingzoo.test import api_test, seed_test


def random_actions(masks, dice):
    return (dice.random(masks.shape) * masks).argmax(axis=1)


def history(env, steps):
    dice = np.random.default_rng(1)
    observations, masks = env.reset()
    seen = [observations]
    for _ in range(steps):
        observations, masks, rewards, ended = env.step(random_actions(masks, dice))
        assert np.array_equal(rewards != 0, ended)
        seen += [observations, masks, rewards]
    return seen


@pytest.mark.parametrize("opponent", ["rdeep", None])
@pytest.mark.parametrize("rules", schnap.RULES)
def test_the_seed_decides_everything_and_the_threads_nothing(opponent, rules):
    def run(seed, threads):
        return history(schnap.VecEnv(7, opponent, rules=rules, seed=seed, threads=threads), 30)

    first = run(1, 1)
    assert all(np.array_equal(*pair) for pair in zip(first, run(1, 3), strict=True))
    assert not np.array_equal(first[0], run(2, 1)[0])


def test_rewards_are_the_learners_and_it_leads_half_of_its_deals():
    env = schnap.VecEnv(16, "rand")
    env.reset()
    rewards = []
    leads = [[] for _ in range(env.n)]
    for _ in range(100):
        actions = [schnap.MOVES.index(env.view(deal).choice("rdeep:samples=2")) for deal in range(env.n)]
        _, _, reward, ended = env.step(actions)
        rewards += list(reward[ended])
        for deal in np.flatnonzero(ended):
            leads[deal].append(env.view(deal).is_leader)
    assert np.mean(np.array(rewards) > 0) > 0.65
    assert all(own[0] != own[1] for own in leads)


def test_observations_and_move_rows_are_those_of_the_views():
    env = schnap.VecEnv(5, None, "state-action")
    features = schnap.Features("state-action")
    observations, masks = env.reset()
    observations, masks, _, _ = env.step(masks.argmax(axis=1))
    views = [env.view(deal) for deal in range(5)]
    assert np.array_equal(observations, [features.observation(view) for view in views])
    assert np.array_equal(env.move_rows(), np.concatenate([features.move_rows(view) for view in views]))
    assert [schnap.MOVES[action] for action in np.flatnonzero(masks[0])] == views[0].legal_moves
    led = [column.startswith("lead.") for column in env.columns]
    assert (observations[:, led].sum(axis=1) == 3).all()


def test_a_wrong_action_is_refused_and_no_deal_moves():
    env = schnap.VecEnv(3, "rand")
    with pytest.raises(schnap.InputError, match=r"reset\(\) first"):
        env.step([0, 0, 0])
    _, masks = env.reset()
    legal = masks.argmax(axis=1)
    hands = [env.view(deal).hand for deal in range(3)]
    for actions, error, expected in [
        ([legal[0], legal[1], masks[2].argmin()], schnap.InputError, "illegal in deal 2"),
        ([legal[0], -1, legal[2]], schnap.InputError, "action -1"),
        ([legal[0], 2**40, legal[2]], schnap.InputError, "illegal in deal 1"),
        (legal[:2], schnap.InputError, r"shape \(2,\)"),
        (legal[:, None], schnap.InputError, r"shape \(3, 1\)"),
        (legal.astype(float), TypeError, "whole numbers"),
        (["AH", "TH", "KH"], TypeError, "whole numbers"),
    ]:
        with pytest.raises(error, match=expected):
            env.step(actions)
    assert [env.view(deal).hand for deal in range(3)] == hands
    env.step(legal.astype(np.uint8))

    with pytest.raises(schnap.InputError, match="did you mean `rdeep`"):
        schnap.VecEnv(3, "rdep")
    with pytest.raises(schnap.InputError, match="number of deals"):
        schnap.VecEnv(0)


def test_an_opponents_fault_is_an_error_and_never_a_reward():
    class Broken(schnap.Bot):
        def choose(self, turn):
            raise KeyError("oops")

    with pytest.raises(schnap.RunError, match="oops"):
        history(schnap.VecEnv(2, Broken()), 1)


@pytest.mark.parametrize("rules", ["vu2019", "standard"])
def test_pettingzoo_accepts_the_environment(rules):
    with warnings.catch_warnings():
        # It warns of every environment whose observations come with a mask.
        warnings.filterwarnings("ignore", "Observation (is not|space for each)")
        api_test(schnap.pettingzoo_env(rules), num_cycles=200)
        seed_test(lambda: schnap.pettingzoo_env(rules))

    env = schnap.pettingzoo_env(rules)
    env.reset(seed=1)
    totals = {}
    for agent in env.agent_iter():
        observation, totals[agent], has_ended, _, _ = env.last()
        env.step(None if has_ended else observation["action_mask"].argmax())
    assert totals[f"player_{env.game.winner}"] == env.game.game_points == -min(totals.values())


class Dicer(schnap.Bot):
    def choose(self, turn):
        return turn.legal_moves[np.random.randint(len(turn.legal_moves))]


def test_a_bot_object_and_the_user_keep_their_own_random_numbers():
    def run(own_seed):
        env = schnap.VecEnv(4, Dicer())
        np.random.seed(own_seed)
        _, masks = env.reset()
        drawn, rewards = [], []
        for _ in range(30):
            drawn.append(np.random.random())
            _, masks, reward, _ = env.step(masks.argmax(axis=1))
            rewards.append(reward.tolist())
        assert drawn == np.random.RandomState(own_seed).random(30).tolist()
        return rewards

    assert run(1) == run(2)


def test_deals_to_learn_from_are_not_those_of_a_tournament():
    env = schnap.pettingzoo_env()
    tested_on = [schnap.deal(number=number, of_tournament=True).hands for number in range(20)]
    for number in range(20):
        env.reset()
        assert env.game.hands not in tested_on
        assert schnap.deal(number=number).hands not in tested_on
