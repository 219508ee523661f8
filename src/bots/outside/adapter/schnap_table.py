"""Turns the runner's messages into the framework's own objects, by replaying the deal on a stand-in world."""

from __future__ import annotations

import importlib
from typing import Any


class Script:
    """Sits in both seats during a replay, and makes the moves that were made."""

    def __init__(self) -> None:
        self.moves: list[Any] = []

    def get_move(self, perspective: object, leader_move: object = None) -> Any:
        return self.moves.pop(0)

    def notify_trump_exchange(self, move: object) -> None:
        pass


class Table:
    def __init__(self) -> None:
        # Only now is it settled whether the framework is the installed one or a project's own.
        self.game: Any = importlib.import_module("schnapsen.game")
        deck = importlib.import_module("schnapsen.deck")
        self.engine = self.game.SchnapsenGamePlayEngine()
        ranks = {rank.name[0]: rank for rank in deck.Rank if rank.name in ("ACE", "TEN", "KING", "QUEEN", "JACK")}
        self.cards = {
            key + suit.name[0]: deck.Card.get_card(rank, suit) for key, rank in ranks.items() for suit in deck.Suit
        }
        self.names: dict[Any, str] = {card: name for name, card in self.cards.items()}

        def lead_queen(marriage: Any) -> Any:
            return self.game.RegularMove(marriage.queen_card)

        # Other bots may lead the queen of a marriage under vu2019, which the framework has no move for.
        self.queen_led = type("Marriage", (self.game.Marriage,), {"underlying_regular_move": lead_queen})

    def move(self, text: str, trump: str) -> Any:
        if text == "exchange":
            return self.game.TrumpExchange(self.cards["J" + trump])
        if text.startswith("marry:"):
            kind = self.queen_led if text[-2] == "Q" else self.game.Marriage
            return kind(self.cards["Q" + text[-1]], self.cards["K" + text[-1]])
        return self.game.RegularMove(self.cards[text])

    def text(self, move: Any, trump: str) -> str:
        """The move as the runner writes it. What is no move of this game stays recognisable, and so illegal."""
        if isinstance(move, self.game.Marriage):
            return "marry:" + self.names.get(move.king_card, repr(move))
        if isinstance(move, self.game.TrumpExchange) and move.jack is self.cards["J" + trump]:
            return "exchange"
        if isinstance(move, self.game.RegularMove):
            return self.names.get(move.card, repr(move))
        return f"<{move!r}>"

    def replay(self, history: dict[str, Any]) -> tuple[Any, bool, Any]:
        """The state before the present trick, whether the bot leads it, and the lead if there is one."""
        own, other, stock = ([self.cards[name] for name in names] for names in history["stand_in"])
        script, leads = Script(), history["leader"] == "me"
        first, second = (
            self.game.BotState(script, self.game.Hand(hand)) for hand in ((own, other) if leads else (other, own))
        )
        state = self.game.GameState(leader=first, follower=second, talon=self.game.Talon(stock), previous=None)
        script.moves = [self.move(text, history["trump_card"][1]) for text in history["moves"]]
        while len(script.moves) > 1 or (script.moves and script.moves[0].is_trump_exchange()):
            had_stock = not state.talon.is_empty()
            state = self.engine.trick_implementer.play_trick(self.engine, state)
            leads = leads == state.previous.leader_remained_leader
            if history["phase_two_start"] and had_stock and state.talon.is_empty():
                half = (state.leader.score.direct_points + state.follower.score.direct_points) // 2
                state.leader.score = state.follower.score = self.game.Score(direct_points=half)
        return state, leads, script.moves[0] if script.moves else None

    def turn(self, history: dict[str, Any]) -> tuple[Any, Any]:
        state, leads, lead = self.replay(history)
        if leads:
            return self.game.LeaderPerspective(state, self.engine), None
        return self.game.FollowerPerspective(state, self.engine, lead), lead

    def ending(self, history: dict[str, Any]) -> Any:
        # The winner took the last trick and so leads. After a forfeit, the lead still says whose view it is.
        state, leads, _ = self.replay(history)
        return (self.game.WinnerPerspective if leads else self.game.LoserPerspective)(state, self.engine)
