"""A small reinforcement learner in NumPy: policy gradient (REINFORCE) with one weight for each column.

Each legal move has a row of features. The row times the weights is the move's score, and a move with a higher score
is played more often. After each deal, the moves of a win are made likelier, and those of a loss less likely.

Try it with: python learner.py
"""

import numpy as np
import schnap
from numpy.typing import NDArray

FEATURES = schnap.Features("option")  # What a move does to the trick and the hand.
DEALS = 128
LEARNING_RATE = 0.01


def learn(steps: int = 4000, opponent: str = "bully") -> NDArray[np.float32]:
    env = schnap.VecEnv(DEALS, opponent, seed=1)
    dice = np.random.default_rng(1)
    weights = np.zeros(len(FEATURES.columns), np.float32)
    # For each deal under way: the change of the weights that would make its moves so far likelier.
    directions = np.zeros((DEALS, len(weights)), np.float32)
    usual_reward = 0.0

    _, masks = env.reset()
    for _ in range(steps):
        rows = env.move_rows(FEATURES)
        scores = np.full(masks.shape, -np.inf)
        scores[masks] = rows @ weights
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)

        # The best score after adding this noise is a draw with just those chances.
        actions = (scores + dice.gumbel(size=masks.shape)).argmax(axis=1)
        surprise = np.eye(len(schnap.MOVES))[actions] - chances
        first_rows = np.cumsum(masks.sum(axis=1)) - masks.sum(axis=1)
        directions += np.add.reduceat(rows * surprise[masks, None].astype(np.float32), first_rows)

        _, masks, rewards, ended = env.step(actions)
        if ended.any():
            weights += LEARNING_RATE * (rewards[ended] - usual_reward) @ directions[ended]
            usual_reward += 0.05 * (float(rewards[ended].mean()) - usual_reward)
            directions[ended] = 0
    return weights


class Greedy(schnap.Bot):
    def __init__(self, weights: NDArray[np.float32]) -> None:
        self.weights = weights

    def choose(self, turn: schnap.Turn) -> str:
        scores = FEATURES.move_rows(turn) @ self.weights
        return turn.legal_moves[int(scores.argmax())]


if __name__ == "__main__":
    print(schnap.tournament([Greedy(learn())], against="bully", games=2000))
