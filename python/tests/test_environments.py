import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
import schnap
from gymnasium.utils.env_checker import check_env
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
    env = schnap.VecEnv(16, "rand", seed=1)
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
        env = schnap.VecEnv(4, Dicer(), seed=1)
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
    env = schnap.pettingzoo_env(seed=66)
    tested_on = [schnap.deal(number=number, of_tournament=True).hands for number in range(20)]
    for number in range(20):
        env.reset()
        assert env.game.hands not in tested_on
        assert schnap.deal(number=number).hands not in tested_on


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


@pytest.mark.parametrize("features", [None, "all", "state-action"])
@pytest.mark.parametrize("rules", ["vu2023", "standard"])
def test_observations_actions_and_views_name_the_suits_alike(features, rules):
    env = schnap.VecEnv(300, None, features, rules, seed=1)
    dice = np.random.default_rng(1)
    observations, masks = env.reset()
    seen = {}
    for _ in range(30):
        for row, mask in zip(observations, masks, strict=True):
            # Without a column for it, a closed stock looks like one that is used up.
            assert seen.setdefault(row.tobytes(), mask.tobytes()) == mask.tobytes() or rules == "standard"
        view = env.view(0)
        assert [schnap.MOVES[action] for action in np.flatnonzero(masks[0])] == view.legal_moves
        assert np.array_equal(env.features.observation(view), observations[0])
        observations, masks, _, _ = env.step(random_actions(masks, dice))


def test_an_action_stands_for_the_card_that_the_observation_shows():
    features = schnap.Features()
    for number in range(50):
        view = schnap.deal(number=number).view()
        row = dict(zip(features.columns, features.observation(view), strict=True))
        assert set(row.values()) == {0, 1}
        for card in view.hand:
            action = features.action(view, card)
            rank, suit = schnap.MOVES[action]
            assert row[f"situation.hand_{rank}{'CDHS'.index(suit)}"] == 1
            assert (suit == "C") == (card[1] == view.trump)
            assert features.mask(view)[action] and features.move(view, action) == card


def test_observations_and_rows_that_say_nothing_are_refused():
    for make in [lambda: schnap.VecEnv(1, features="option"), lambda: schnap.pettingzoo_env(features="option")]:
        with pytest.raises(schnap.InputError, match="all zeros"):
            make()
    with pytest.raises(schnap.InputError, match="same row for every move"):
        schnap.Features().move_rows(schnap.deal(1).view())


def test_a_function_plays_as_its_bot_does():
    def rewards(opponent):
        return history(schnap.VecEnv(6, opponent, seed=3, threads=2), 25)

    assert all(
        np.array_equal(*both) for both in zip(rewards(last_legal), rewards(schnap.PolicyBot(last_legal)), strict=True)
    )
    assert schnap.tournament([schnap.PolicyBot(last_legal, name="f"), "rand"], games=20).pairings[0].forfeits == [0, 0]
    with pytest.raises(schnap.RunError, match="the opponent chose action"):
        rewards(lambda observations, masks: masks.argmin(axis=1))


def test_each_deal_draws_from_a_list_and_a_new_opponent_takes_over_at_once():
    rows = {"first": 0, "second": 0, "third": 0}

    def counting(name):
        def opponent(observations, masks):
            rows[name] += len(masks)
            return first_legal(observations, masks)

        return opponent

    env = schnap.VecEnv(600, [counting("first"), "rand", counting("second")], seed=1)
    _, masks = env.reset()
    # The opponent leads in half of the deals.
    assert all(75 < rows[name] < 125 for name in ["first", "second"])
    before = dict(rows)
    env.set_opponent(counting("third"))
    env.step(masks.argmax(axis=1))
    assert rows["third"] > 300 and rows["first"] == before["first"]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("opponent", [None, ["rdeep", first_legal]])
def test_a_copy_goes_on_as_the_environment_does(duplicate, opponent):
    env = schnap.VecEnv(9, opponent, seed=2, threads=2)
    masks = history(env, 7)[-2]
    other = duplicate(env)
    for _ in range(30):
        own, copied = env.step(masks.argmax(axis=1)), other.step(masks.argmax(axis=1))
        assert all(np.array_equal(*both) for both in zip(own, copied, strict=True))
        masks = own[1]


def test_without_a_seed_environments_and_their_copies_deal_afresh():
    env = schnap.VecEnv(4, "rand")
    env.reset()
    assert len({copy.deepcopy(env).reset()[0].tobytes() for _ in range(3)}) == 3
    assert len({schnap.gymnasium_env("rand").reset()[0].tobytes() for _ in range(9)}) > 3


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_the_environment_and_an_illegal_action_loses():
    env = schnap.gymnasium_env(opponent="rand")
    check_env(env)
    leads = [env.reset(seed=10 * seed) and env.deals.view(0).is_leader for seed in range(100)]
    assert 35 < sum(leads) < 65
    assert env.step(env.action_masks().argmin())[1:3] == (-3, True)


def test_the_vector_form_gives_the_episodes_of_the_plain_one():
    plain = schnap.VecEnv(1, "rand", seed=5)
    _, masks = plain.reset()
    expected, length = [], 0
    while len(expected) < 10:
        _, masks, rewards, ended = plain.step(masks.argmax(axis=1))
        length += 1
        if ended[0]:
            expected.append((rewards[0], length))
            length = 0

    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(schnap.gymnasium_vector_env(1, "rand"))
    _, infos = env.reset(seed=5)
    episodes = []
    while len(episodes) < 10:
        observations, _, ended, _, infos = env.step(infos["action_mask"].argmax(axis=1))
        assert observations in env.observation_space
        if ended[0]:
            episodes.append((infos["episode"]["r"][0], infos["episode"]["l"][0]))
    assert episodes == expected
