"""The framework of 2017-2022: makes the `State` that its engine would hand to a bot."""

from __future__ import annotations

import functools
import importlib
import operator
from typing import Any

import schnap_wire as wire
from schnap_wire import FIRST_CARD, Message, OwnFaultError, Position

PLACES = {ord("U"): "U", ord("S"): "S", ord("1"): "P1H", ord("2"): "P2H", ord("a"): "P1W", ord("b"): "P2W"}


def pair_of(move: int, message: Message) -> tuple[int | None, int | None]:
    """The move as the framework writes it. Its cards have the same order as ours."""
    if move == wire.EXCHANGE:
        return None, wire.trump_jack(message) - FIRST_CARD
    if move in wire.MARRIAGES:
        king = wire.king_of(move) - FIRST_CARD
        return (king + 1, king) if wire.leads_queen(move) else (king, king + 1)
    return move - FIRST_CARD, None


def fields(value: Any) -> dict[str, Any]:
    return {name: fields(field) if name == "_State__deck" else field for name, field in vars(value).items()}


class ApiTable:
    def __init__(self) -> None:
        self.api: Any = importlib.import_module("api")
        self.remembers_last_trick = hasattr(self.api.Deck, "_Deck__previous_trick")
        self.can_build_directly = False
        self.latest_deal = b""
        self.latest_moves = b""
        self.latest_state: Any = None

        clubs = self.dealt(bytes(wire.CARDS), b"1").moves()
        if (2, 3) in clubs:
            self.marriage_lead = "either" if (3, 2) in clubs else "king"
        else:
            self.marriage_lead = "queen"

    def dealt_cards(self) -> tuple[int, int]:
        """How many cards the engine's deck has, and how many a hand."""
        try:
            state = self.api.State.generate(1)
        except TypeError:
            # The copies for Python 2 cannot shuffle, but the rest of them works.
            return 20, 5
        return len(state.get_perspective()), len(state.hand())

    def dealt(self, deal: bytes, leader: bytes) -> Any:
        cards = [card - FIRST_CARD for card in deal]
        places = ["S"] * 20
        known = {"P1H": ["U"] * 20, "P2H": ["U"] * 20}
        for place, hand in (("P1H", cards[:5]), ("P2H", cards[5:10])):
            known[place][cards[-1]] = "S"
            for card in hand:
                places[card] = known[place][card] = place
        stock = list(reversed(cards[10:]))
        return self.api.State(self.api.Deck(places, stock, known["P1H"], known["P2H"]), leader == b"1")

    def replay(self, message: Message, moves: bytes) -> Any:
        """The state after these moves. It goes on from the last replay if the deal is the same."""
        deal = message.deal + message.first_leader + message.starts_in_phase_two
        if deal == self.latest_deal and moves.startswith(self.latest_moves):
            state = self.latest_state
            new_moves = moves[len(self.latest_moves) :]
        else:
            state = self.dealt(message.deal, message.first_leader)
            new_moves = moves

        for move in new_moves:
            may_level = message.starts_in_phase_two and state.get_phase() == 1
            state = state.next(pair_of(move, message))
            if state.revoked() is not None:
                raise OwnFaultError(f"the project's engine does not allow {wire.move_name(move)}")
            if may_level and state.get_phase() == 2:
                half = (state.get_points(1) + state.get_points(2)) // 2
                state._State__p1_points = state._State__p2_points = half
                state._State__p1_pending_points = state._State__p2_pending_points = 0
        self.latest_deal = deal
        self.latest_moves = moves
        self.latest_state = state
        return state

    def replayed(self, message: Message) -> Any:
        state = self.replay(message, message.moves)
        return state.clone(signature=state.whose_turn()) if state.get_phase() == 1 else state.clone()

    def built_directly(self, message: Message) -> Any:
        """The same as `replayed` for the framework as it was handed out, and several times as fast."""
        seat = int(message.seat)
        signature = seat if message.stock else None
        trump = (message.deal[-1] - FIRST_CARD) // 5
        deck = self.api.Deck(
            [PLACES[place] for place in message.places],
            [card - FIRST_CARD for card in message.stock[::-1]],
            [PLACES[place] for place in message.places_for_1],
            [PLACES[place] for place in message.places_for_2],
            "CDHS"[trump],
        )
        deck._Deck__signature = signature
        deck._Deck__trick = [None, None]
        if self.remembers_last_trick:
            deck._Deck__previous_trick = [card - FIRST_CARD for card in message.last_trick] or [None, None]

        points = int(message.points)
        pending = int(message.pending)
        opponent_points = int(message.opponent_points)
        opponent_pending = int(message.opponent_pending)
        if message.lead:
            card, partner = pair_of(message.lead[0], message)
            deck._Deck__trick[2 - seat] = card
            if partner is not None:
                opponent_pending += 40 if partner // 5 == trump else 20

        if seat == 1:
            state = self.api.State(deck, True, points, opponent_points, pending, opponent_pending)
        else:
            state = self.api.State(deck, False, opponent_points, points, opponent_pending, pending)
        state._State__leads_turn = not message.lead
        state._State__revoked = None
        state._State__signature = signature
        return state

    def builds_alike(self, scripted: list[Message]) -> bool:
        """An engine that its authors taught to remember more must see every move."""
        turns = [message for message in scripted if message.kind == b"move"]
        try:
            return all(fields(self.built_directly(turn)) == fields(self.replayed(turn)) for turn in turns)
        except Exception:
            return False

    def state(self, message: Message) -> Any:
        return self.built_directly(message) if self.can_build_directly else self.replayed(message)

    def offer_only_legal_moves(self, state: Any, message: Message) -> None:
        legal = [pair_of(move, message) for move in message.legal]
        state.moves = functools.partial(list, [move for move in state.moves() if move in legal])

    def code(self, move: Any, message: Message) -> int | None:
        """The move as the runner knows it, if it is one. A list or NumPy's integers will do."""
        try:
            card, partner = move
            if partner is None:
                return FIRST_CARD + operator.index(card) if 0 <= card < 20 else None
            for code in (wire.EXCHANGE, *wire.MARRIAGES):
                if pair_of(code, message) == (card, partner):
                    return code
        except (TypeError, ValueError):
            pass
        return None

    def position(self, message: Message) -> Position:
        before_lead = self.replay(message, message.moves[:-1] if message.lead else message.moves)
        state = self.replay(message, message.moves)
        seat = int(message.seat)
        places = state.get_perspective()
        points = []
        for player in (seat, 3 - seat):
            points += [before_lead.get_points(player), before_lead.get_pending_points(player)]

        winner, game_points = state.winner() if state.finished() else (None, 0)
        if not message.hand:
            # This framework gives the winner of the last trick 66 points, whatever they have.
            own_or_other = 0 if message.is_leader else 2
            points[own_or_other] = int(message.points if message.is_leader else message.opponent_points)

        moves = state.moves() if message.kind == b"move" else []
        codes = [self.code(move, message) for move in moves]
        return Position(
            hand={FIRST_CARD + card for card, place in enumerate(places) if place == f"P{seat}H"},
            opponent_hand={FIRST_CARD + card for card, place in enumerate(places) if place == f"P{3 - seat}H"},
            points=points,
            legal={wire.with_king_lead(code) for code in codes if code is not None},
            other_moves=[repr(move) for move in moves if self.code(move, message) is None],
            game_points=game_points if winner == seat else -game_points,
        )
