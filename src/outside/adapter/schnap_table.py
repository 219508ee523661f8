"""The frameworks since 2023: makes their objects by replaying a deal on the project's own engine."""

from __future__ import annotations

import functools
import importlib
from typing import Any, NamedTuple

import schnap_wire as wire
from schnap_wire import Message, OwnFaultError, Position


class Script:
    """Sits at the table during a replay, and makes the moves that were made."""

    def __init__(self) -> None:
        self.moves: list[Any] = []
        self.exchanges_heard = 0

    def get_move(self, *arguments: object, **named: object) -> Any:
        return self.moves.pop(0)

    def notify_trump_exchange(self, move: object) -> None:
        self.exchanges_heard += 1


class Replayed(NamedTuple):
    """The state after some whole tricks."""

    deal: bytes
    moves: bytes
    state: Any
    leader: bytes


class Table:
    def __init__(self) -> None:
        # Only now is it settled whether the framework is the installed one or a project's own.
        self.game: Any = importlib.import_module("schnapsen.game")
        self.deck: Any = importlib.import_module("schnapsen.deck")
        self.engine = self.game.SchnapsenGamePlayEngine()
        self.exchange_class = getattr(self.game, "TrumpExchange", None) or self.game.Trump_Exchange
        self.script = Script()
        self.latest: Replayed | None = None
        # Kept, because the bot may catch the exception.
        self.fault: OwnFaultError | None = None

        suits = [self.deck.Suit[name] for name in ("CLUBS", "DIAMONDS", "HEARTS", "SPADES")]
        ranks = [self.deck.Rank[name] for name in ("ACE", "TEN", "KING", "QUEEN", "JACK")]
        cards = [self.deck.Card.get_card(rank, suit) for suit in suits for rank in ranks]
        self.cards = dict(enumerate(cards, wire.FIRST_CARD))
        self.codes = {card: code for code, card in self.cards.items()}

        moves = {code: self.game.RegularMove(card) for code, card in self.cards.items()}
        moves.update({code: self.marriage(code) for code in wire.MARRIAGES})
        # The exchange depends on the trumps, so each card that may lie face up has its own moves.
        self.moves_under: dict[int, dict[int, Any]] = {}
        for jack in wire.CARDS[4::5]:
            with_exchange = {**moves, wire.EXCHANGE: self.exchange_class(self.cards[jack])}
            self.moves_under.update(dict.fromkeys(range(jack - 4, jack + 1), with_exchange))
        self.plain_moves = {id(moves[code]): code for code in wire.CARDS}

        self.marriage_lead = self.find_marriage_lead()
        for code in wire.MARRIAGES:
            if wire.leads_queen(code) != (self.marriage_lead == "queen"):
                self.change_lead(moves[code], self.cards[wire.card_led(code)])

    def marriage(self, code: int) -> Any:
        king = wire.king_of(code)
        return self.game.Marriage(self.cards[king + 1], self.cards[king])

    def change_lead(self, marriage: Any, card: Any) -> None:
        """Makes one marriage lead the card that the framework has no move for."""
        for name in ("underlying_regular_move", "as_regular_move"):
            if name in vars(self.game.Marriage):
                object.__setattr__(marriage, name, functools.partial(self.game.RegularMove, card))

    def play_first(self, *moves: int) -> Any:
        """The state after one trick in which the leader holds all clubs, and clubs are trumps."""
        deal = bytes(wire.CARDS[1:]) + bytes(wire.CARDS[:1])
        self.script.moves = [self.moves_under[deal[-1]][move] for move in moves]
        return self.engine.trick_implementer.play_trick(self.engine, self.dealt(deal, b"1"))

    def find_marriage_lead(self) -> str:
        state = self.play_first(wire.FIRST_MARRIAGE, wire.CARDS[9])
        held = [*state.leader.hand.get_cards(), *state.follower.hand.get_cards()]
        return "queen" if self.cards[wire.king_of(wire.FIRST_MARRIAGE)] in held else "king"

    def tells_own_exchange(self) -> bool:
        """Early versions tell only the follower of an exchange."""
        self.script.exchanges_heard = 0
        self.play_first(wire.EXCHANGE)
        return self.script.exchanges_heard > 1

    def dealt_cards(self) -> tuple[int, int]:
        """How many cards the engine's deck has, and how many a hand."""
        deck = self.engine.deck_generator.get_initial_deck()
        hand, _, _ = self.engine.hand_generator.generateHands(deck)
        return len(deck.get_cards()), len(hand.get_cards())

    def cards_of(self, codes: bytes) -> list[Any]:
        cards = self.cards
        return [cards[code] for code in codes]

    def dealt(self, deal: bytes, leader: bytes) -> Any:
        first = self.game.BotState(self.script, self.game.Hand(self.cards_of(deal[:5])))
        second = self.game.BotState(self.script, self.game.Hand(self.cards_of(deal[5:10])))
        if leader == b"2":
            first, second = second, first
        talon = self.game.Talon(self.cards_of(deal[10:]))
        return self.game.GameState(leader=first, follower=second, talon=talon, previous=None)

    def replay(self, message: Message) -> Replayed:
        """The state before the present trick. It goes on from the last replay if the deal is the same."""
        deal = message.deal + message.first_leader + message.starts_in_phase_two
        moves = message.moves[:-1] if message.lead else message.moves
        start = self.latest
        if start is None or start.deal != deal or not moves.startswith(start.moves):
            start = Replayed(deal, b"", self.dealt(message.deal, message.first_leader), message.first_leader)

        state = start.state
        leader = start.leader
        known_moves = self.moves_under[message.deal[-1]]
        self.script.moves = [known_moves[move] for move in moves[len(start.moves) :]]
        while self.script.moves:
            may_level = message.starts_in_phase_two and not state.talon.is_empty()
            state = self.engine.trick_implementer.play_trick(self.engine, state)
            if not state.previous.leader_remained_leader:
                leader = b"2" if leader == b"1" else b"1"
            if may_level and state.talon.is_empty():
                half = (state.leader.score.direct_points + state.follower.score.direct_points) // 2
                state.leader.score = state.follower.score = self.game.Score(direct_points=half)
        self.latest = Replayed(deal, moves, state, leader)
        return self.latest

    def checked_state(self, message: Message) -> Any:
        state = self.replay(message).state
        own, other = (state.leader, state.follower) if message.is_leader else (state.follower, state.leader)
        for player, hand in ((own, message.hand), (other, message.opponent_hand)):
            held = player.hand.get_cards()
            if held != self.cards_of(hand) and set(held) != set(self.cards_of(hand)):
                raise OwnFaultError("the project's engine arrives at other hands than ours")
        if own.score.direct_points != int(message.points):
            raise OwnFaultError("the project's engine arrives at other points than ours")
        return state

    def state(self, message: Message) -> Any:
        try:
            return self.checked_state(message)
        except Exception:
            # The bot may have changed the state that it was shown last, so start from the deal.
            self.latest = None
        try:
            return self.checked_state(message)
        except RecursionError:
            raise
        except Exception as error:
            self.fault = OwnFaultError(f"the position could not be built: {error}")
            raise self.fault from error

    def lead(self, message: Message) -> Any:
        return self.moves_under[message.deal[-1]][message.lead[0]] if message.lead else None

    def exchange(self, message: Message) -> Any:
        return self.moves_under[message.deal[-1]][wire.EXCHANGE]

    def perspective_class(self, message: Message) -> Any:
        if message.kind == b"move":
            return self.game.LeaderPerspective if message.is_leader else self.game.FollowerPerspective
        # The winner took the last trick and so leads. After a forfeit, the lead still says whose view it is.
        return self.game.WinnerPerspective if message.is_leader else self.game.LoserPerspective

    def perspective_arguments(self, message: Message) -> tuple[Any, ...]:
        if message.kind == b"move" and message.lead:
            return self.state(message), self.engine, self.lead(message)
        return self.state(message), self.engine

    def code(self, move: Any, message: Message) -> int | None:
        """The move as the runner knows it, if it is one. The runner chooses a marriage's lead."""
        code = self.plain_moves.get(id(move))
        if code is not None:
            return code
        if isinstance(move, self.game.Marriage):
            return wire.FIRST_MARRIAGE + (self.codes[move.king_card] - wire.FIRST_CARD) // 5 * 2
        if isinstance(move, self.exchange_class):
            return wire.EXCHANGE if move.jack is self.cards[wire.trump_jack(message)] else None
        if isinstance(move, self.game.RegularMove) and isinstance(move.card, self.deck.Card):
            return self.codes.get(move.card)
        return None

    def position(self, message: Message) -> Position:
        replayed = self.replay(message)
        state = replayed.state
        is_leader = replayed.leader == message.seat
        own, other = (state.leader, state.follower) if is_leader else (state.follower, state.leader)

        moves = []
        if message.kind == b"move" and message.lead:
            moves = self.game.FollowerPerspective(state, self.engine, self.lead(message)).valid_moves()
        elif message.kind == b"move":
            moves = self.game.LeaderPerspective(state, self.engine).valid_moves()
        codes = [self.code(move, message) for move in moves]

        winner, game_points = self.engine.trick_scorer.declare_winner(state) or (None, 0)
        scores = (own.score, other.score)
        return Position(
            hand={self.codes[card] for card in own.hand.get_cards()},
            opponent_hand={self.codes[card] for card in other.hand.get_cards()},
            points=[points for score in scores for points in (score.direct_points, score.pending_points)],
            legal={code for code in codes if code is not None},
            other_moves=[type(move).__name__ for move in moves if self.code(move, message) is None],
            game_points=game_points if winner is own else -game_points,
        )
