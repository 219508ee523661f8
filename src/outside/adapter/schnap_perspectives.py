"""Perspectives that answer the usual questions from the message, and replay the deal only for others.

They are subclasses of the project's own perspectives. A shortcut is used only if it gives what the
project's own method gives, in every position of the scripted deals.
"""

from __future__ import annotations

from typing import Any

import schnap_wire as wire
from schnap_kept import remembered
from schnap_table import Table
from schnap_wire import Message


class Lazy:
    """Runs the real constructor when a field is first missed."""

    _table: Table
    _message: Message
    _real_class: Any
    _is_built = False

    def __getattr__(self, name: str) -> Any:
        if not self._is_built:
            arguments = self._table.perspective_arguments(self._message)
            set_by_the_bot = dict(vars(self))
            self._is_built = True
            self._real_class.__init__(self, *arguments)
            vars(self).update(set_by_the_bot)
        return object.__getattribute__(self, name)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """A copy or a pickle is a plain perspective of the framework."""
        fields = {name: value for name, value in vars(self).items() if name not in ("_message", "_is_built")}
        return self._real_class, self._table.perspective_arguments(self._message), fields

    def valid_moves(self, *arguments: object, **named: object) -> list[Any]:
        """The project's own list, without moves that only its engine has."""
        legal = {wire.with_king_lead(move) for move in self._message.legal}
        moves = self._real_class.valid_moves(self, *arguments, **named)
        return [move for move in moves if self._table.code(move, self._message) in legal]


def cards_of_past_tricks(table: Table, message: Message) -> set[Any]:
    """Fills the set in the framework's order, the last trick first, because that decides the set's order."""
    tricks: list[list[int]] = []
    moves = iter(message.moves[:-1] if message.lead else message.moves)
    for lead in moves:
        if lead == wire.EXCHANGE:
            tricks.append([wire.trump_jack(message), message.deal[-1]])
        elif lead >= wire.FIRST_MARRIAGE:
            tricks.append([wire.king_of(lead) + 1, wire.king_of(lead), next(moves)])
        else:
            tricks.append([lead, next(moves)])
    cards = table.cards
    return {cards[card] for trick in reversed(tricks) for card in trick}


class Shortcuts:
    """Each method stands in for the framework's method of that name."""

    _table: Table
    _message: Message
    _real_class: Any

    def valid_moves(self) -> list[Any]:
        moves = self._table.moves_under[self._message.deal[-1]]
        return [moves[code] for code in self._message.legal]

    def am_i_leader(self) -> bool:
        return bool(self._message.is_leader)

    def get_hand(self) -> Any:
        return self._table.game.Hand(self._table.cards_of(self._message.hand))

    def get_my_score(self) -> Any:
        return self._table.game.Score(int(self._message.points), int(self._message.pending))

    def get_opponent_score(self) -> Any:
        return self._table.game.Score(int(self._message.opponent_points), int(self._message.opponent_pending))

    def get_trump_suit(self) -> Any:
        return self._table.cards[self._message.deal[-1]].suit

    def get_trump_card(self) -> Any:
        stock = self._message.stock
        return self._table.cards[stock[-1]] if stock else None

    def get_talon_size(self) -> int:
        return len(self._message.stock)

    def get_phase(self) -> Any:
        phases = self._table.game.GamePhase
        return phases.ONE if self._message.stock else phases.TWO

    def get_won_cards(self) -> Any:
        return self._table.deck.OrderedCardCollection(self._table.cards_of(self._message.won))

    def get_opponent_won_cards(self) -> Any:
        return self._table.deck.OrderedCardCollection(self._table.cards_of(self._message.opponent_won))

    def get_engine(self) -> Any:
        return self._table.engine

    def get_opponent_hand_in_phase_two(self) -> Any:
        if self._message.stock:
            return self._real_class.get_opponent_hand_in_phase_two(self)
        return self._table.game.Hand(self._table.cards_of(self._message.opponent_hand))

    def get_known_cards_of_opponent_hand(self) -> Any:
        hand = self._table.cards_of(self._message.opponent_hand)
        if not self._message.stock:
            return self._table.game.Hand(hand)
        past = cards_of_past_tricks(self._table, self._message)
        return self._table.deck.OrderedCardCollection([card for card in hand if card in past])

    def seen_cards(self, leader_move: Any) -> Any:
        seen = set(self._table.cards_of(self._message.hand + self._message.stock[-1:]))
        seen.update(cards_of_past_tricks(self._table, self._message))
        if leader_move is not None:
            seen.update(leader_move.cards)
        return self._table.deck.OrderedCardCollection(seen)


def parameters(method: Any) -> object:
    code = getattr(method, "__code__", None)
    return code and (code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], method.__defaults__)


def gives_the_same(name: str, plain: Any) -> bool:
    """Whether a shortcut agrees with the method of a perspective that has none."""
    if name == "get_opponent_hand_in_phase_two" and plain._message.stock:
        return True
    arguments = [plain._table.lead(plain._message)] if name == "seen_cards" else []
    try:
        ours = getattr(Shortcuts, name)(plain, *arguments)
        theirs = getattr(plain, name)(*arguments)
        return type(ours) is type(theirs) and bool(ours == theirs or vars(ours) == vars(theirs))
    except Exception:
        return False


class Perspectives:
    def __init__(self, table: Table, script: str) -> None:
        self.table = table
        self.classes: dict[Any, Any] = {}
        shortcuts = remembered(script, lambda: self.sound_shortcuts(wire.parse_script(script)))
        self.classes = {real: self.subclass(real, names) for real, names in shortcuts.items()}

    def sound_shortcuts(self, scripted: list[Message]) -> dict[Any, list[str]]:
        """Their names, for each of the framework's perspectives."""
        shortcuts: dict[Any, list[str]] = {}
        for message in scripted:
            real = self.table.perspective_class(message)
            if real not in shortcuts:
                self.classes[real] = self.subclass(real, [])
                names = [name for name in vars(Shortcuts) if not name.startswith("_")]
                shortcuts[real] = [
                    name for name in names if parameters(getattr(real, name, 0)) == parameters(vars(Shortcuts)[name])
                ]
            plain = self.of(message)
            shortcuts[real] = [name for name in shortcuts[real] if gives_the_same(name, plain)]
        return shortcuts

    def subclass(self, real: Any, shortcuts: list[str]) -> Any:
        members = {name: vars(Shortcuts)[name] for name in shortcuts}
        members.update(_table=self.table, _real_class=real, __module__=real.__module__)
        return type(real.__name__, (Lazy, real), members)

    def of(self, message: Message) -> Any:
        perspective = object.__new__(self.classes[self.table.perspective_class(message)])
        perspective._message = message
        return perspective
