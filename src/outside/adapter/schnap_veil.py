"""Hides the unseen cards from a bot when its project's own engine referees.

The frameworks hand a bot the whole game, and trust it to look only at its part. Here it gets a game in which the cards
that it has not seen have changed places.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

# What these tell is the player's to know, so the engine's own perspective answers.
OPEN_QUESTIONS = (
    "valid_moves",
    "am_i_leader",
    "get_hand",
    "get_my_score",
    "get_opponent_score",
    "get_trump_suit",
    "get_trump_card",
    "get_talon_size",
    "get_phase",
    "get_won_cards",
    "get_opponent_won_cards",
    "get_engine",
    "get_opponent_hand_in_phase_two",
    "get_known_cards_of_opponent_hand",
    "seen_cards",
)


def passed_on(method: Callable[..., Any]) -> Callable[..., Any]:
    def ask_real(self: Any, *arguments: object, **named: object) -> Any:
        return method(self._real, *arguments, **named)

    return ask_real


class Veiled:
    """Gets the fields of a perspective, with other hidden cards, when one of them is first missed."""

    __slots__ = ()
    _veil: Veil
    _real: Any
    _is_built = False

    def __getattr__(self, name: str) -> Any:
        if not self._is_built:
            vars(self).update({**self._veil.fields_of(self._real), **vars(self), "_is_built": True})
        return object.__getattribute__(self, name)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """A copy or a pickle is a plain perspective of the framework."""
        return object.__new__, (type(self._real),), self._veil.fields_of(self._real)

    def get_game_history(self, *arguments: object, **named: object) -> Any:
        return self._veil.over_all(self._real.get_game_history(*arguments, **named))


class Veil:
    """For the frameworks since 2023."""

    def __init__(self) -> None:
        self.game: Any = importlib.import_module("schnapsen.game")
        self.card_class = importlib.import_module("schnapsen.deck").Card
        names = ("GameState", "BotState", "Previous", "Hand", "Talon")
        self.card_holders = tuple(getattr(self.game, name) for name in names)
        self.classes: dict[type, Any] = {}

    def over(self, real: Any) -> Any:
        kind = type(real)
        if kind not in self.classes:
            members: dict[str, Any] = {
                name: passed_on(getattr(kind, name)) for name in OPEN_QUESTIONS if hasattr(kind, name)
            }
            members.update(__slots__=("_real",), __module__=kind.__module__, _veil=self)
            self.classes[kind] = type(kind.__name__, (Veiled, kind), members)
        veiled = object.__new__(self.classes[kind])
        veiled._real = real
        return veiled

    def over_all(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)([self.over_all(part) for part in value])
        return self.over(value) if self.game.PlayerPerspective in type(value).__mro__ else value

    def hidden_cards(self, real: Any) -> list[Any]:
        state = real._PlayerPerspective__game_state
        cards = list(state.talon.get_cards())[:-1]
        if real.get_phase().value == 1:
            opponent = state.follower if real.am_i_leader() else state.leader
            known = set(real.get_known_cards_of_opponent_hand())
            # A follower's perspective has the lead, in a field whose name differs between the versions.
            for field in vars(real).values():
                if self.game.Move in type(field).__mro__:
                    known.update(field.cards)
            cards += [card for card in opponent.hand.get_cards() if card not in known]
        return cards

    def fields_of(self, real: Any) -> dict[str, Any]:
        hidden = self.hidden_cards(real)
        if not hidden:
            return dict(vars(real))
        # Sorted, they tell nothing about where they were. A card's own hash is slow, so its name stands for it.
        in_order = sorted(hidden, key=lambda card: card._name_)
        stand_ins = {card._name_: other for card, other in zip(hidden, in_order, strict=True)}
        holders: dict[type, bool] = {}

        def changed(value: Any) -> Any:
            kind = type(value)
            if kind is list:
                return [stand_ins.get(one._name_, one) if type(one) is self.card_class else one for one in value]
            if kind not in holders:
                holders[kind] = issubclass(kind, self.card_holders)
            if not holders[kind]:
                return value
            copy = object.__new__(kind)
            vars(copy).update({name: changed(field) for name, field in vars(value).items()})
            return copy

        # A perspective has its game in two fields, which needs only one copy.
        state = real._PlayerPerspective__game_state
        other_state = changed(state)
        return {name: other_state if field is state else field for name, field in vars(real).items()}


# For each player of 2017-2022: the deck's fields with what they and their opponent know, and the opponent's hand.
OLD_NAMES = {
    1: ("_Deck__p1_perspective", "_Deck__p2_perspective", "P2H"),
    2: ("_Deck__p2_perspective", "_Deck__p1_perspective", "P1H"),
}


def veil_old_state(state: Any, player: int) -> Any:
    """For the framework of 2017-2022: the copy of a state that a player gets in phase one."""
    given = state.clone(signature=player)
    deck = given._State__deck
    own_field, other_field, other_hand = OLD_NAMES[player]
    known = getattr(deck, own_field, None)
    if known is None:
        return given

    places = deck._Deck__card_state = known[:]
    # The first card of the stock lies face up.
    stock_size = len(deck._Deck__stock)
    stock = deck._Deck__stock = deck._Deck__stock[:1]
    theirs = getattr(deck, other_field)[:]
    setattr(deck, other_field, theirs)
    card = -1
    for number in range(1, known.count("U") + 1):
        card = known.index("U", card + 1)
        if number < stock_size:
            stock.append(card)
            places[card] = "S"
            theirs[card] = "U"
        else:
            places[card] = theirs[card] = other_hand
    return given
