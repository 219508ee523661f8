"""A bot for the course framework. Try it with: schnap bots --check py:thrifty.py:boldness=0.2"""

import random

from schnapsen.game import Bot, Move, PlayerPerspective, SchnapsenTrickScorer


class Thrifty(Bot):  # type: ignore[misc, unused-ignore]
    """Declares what it can. Else it plays its lowest card, or with the chance `boldness` its highest."""

    def __init__(self, rand: random.Random, boldness: float = 0.0) -> None:
        super().__init__()
        self.rand = rand
        self.boldness = boldness

    def get_move(self, perspective: PlayerPerspective, leader_move: Move | None) -> Move:
        moves = perspective.valid_moves()
        for move in moves:
            if move.is_marriage() or move.is_trump_exchange():
                return move
        pick = max if self.rand.random() < self.boldness else min
        return pick(moves, key=lambda move: SchnapsenTrickScorer.SCORES[move.cards[0].rank])
