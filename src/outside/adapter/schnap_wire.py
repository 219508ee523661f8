"""The lines that the runner sends. `python/wire.rs` writes them."""

from __future__ import annotations

from typing import NamedTuple

# A card or a move is one byte: the twenty cards, the marriages (king lead, then queen lead), the exchange.
FIRST_CARD = ord("A")
FIRST_MARRIAGE = FIRST_CARD + 20
EXCHANGE = FIRST_MARRIAGE + 8
CARDS = range(FIRST_CARD, FIRST_MARRIAGE)
MARRIAGES = range(FIRST_MARRIAGE, EXCHANGE)


class Message(NamedTuple):
    """One position. The cards that the bot has not seen are made up. A flag is empty for "no"."""

    kind: bytes  # move, won or lost
    seed: bytes  # only in the first message of a deal
    new_exchange: bytes  # own or other, if the bot has yet to hear of it
    seat: bytes  # 1 or 2
    first_leader: bytes
    starts_in_phase_two: bytes
    deal: bytes  # the hand of seat 1, that of seat 2, and the stock with the face-up card last
    moves: bytes
    legal: bytes
    is_leader: bytes
    lead: bytes
    # The cards and points are those from before the lead.
    hand: bytes
    opponent_hand: bytes
    won: bytes
    opponent_won: bytes
    stock: bytes
    points: bytes
    pending: bytes
    opponent_points: bytes
    opponent_pending: bytes
    game_points: bytes
    # For the framework of 2017-2022: each card's place, as it is and as each seat knows it.
    places: bytes
    places_for_1: bytes
    places_for_2: bytes
    last_trick: bytes


class Position(NamedTuple):
    """What a project's own engine makes of a message's moves."""

    hand: set[int]
    opponent_hand: set[int]
    points: list[int]  # counted and pending, the bot's own first
    legal: set[int]
    other_moves: list[str]  # moves that Schnapsen as we play it does not have
    game_points: int  # negative for a loss, and 0 while the deal goes on


class OwnFaultError(Exception):
    """A fault of the adapter. It stops the run, and never counts against the bot."""


def parse(line: bytes) -> Message:
    return Message._make(line[:-1].split(b" "))


def parse_script(script: str) -> list[Message]:
    return [parse(line) for line in script.encode().splitlines(keepends=True)]


def card_name(card: int) -> str:
    suit, rank = divmod(card - FIRST_CARD, 5)
    return "ATKQJ"[rank] + "CDHS"[suit]


def king_of(marriage: int) -> int:
    return FIRST_CARD + (marriage - FIRST_MARRIAGE) // 2 * 5 + 2


def leads_queen(marriage: int) -> bool:
    return (marriage - FIRST_MARRIAGE) % 2 == 1


def with_king_lead(move: int) -> int:
    return move - 1 if move in MARRIAGES and leads_queen(move) else move


def card_led(move: int) -> int:
    return king_of(move) + leads_queen(move) if move in MARRIAGES else move


def trump_jack(message: Message) -> int:
    return FIRST_CARD + (message.deal[-1] - FIRST_CARD) // 5 * 5 + 4


def move_name(move: int) -> str:
    if move == EXCHANGE:
        return "exchange"
    return ("marry:" if move in MARRIAGES else "") + card_name(card_led(move))
