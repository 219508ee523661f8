"""A bot that searches as rdeep does: it tries each move in random games, and takes the one that scores best.

Try it with: python rollouts.py
Or with: schnap tournament --bots py:rollouts.py:samples=16 --against rdeep
"""

import schnap


class Roller(schnap.Bot):
    def __init__(self, samples: int = 4, depth: int = 8) -> None:
        self.samples = samples
        self.depth = depth

    def choose(self, turn: schnap.Turn) -> str:
        def score(move: str) -> float:
            # Each rollout guesses the hidden cards anew, makes this move, and plays on at random.
            return turn.rollouts(self.samples, move, depth=self.depth).mean_share

        return max(turn.legal_moves, key=score)


if __name__ == "__main__":
    print(schnap.tournament([Roller(samples=16), "rdeep", "rand"], games=1000))
