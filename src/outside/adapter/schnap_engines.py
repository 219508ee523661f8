"""Finds a project's own engine, and plays one deal on it as the project's own loop would."""

from __future__ import annotations

import importlib
import inspect
import os
import random
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from schnap_building import suggestion
from schnap_loading import Project, RefusalError, load
from schnap_seeds import Seeds
from schnap_veil import Veil, veil_old_state

if TYPE_CHECKING:
    from schnap_referee import Seat


class IllegalMoveError(Exception):
    def __init__(self, seat: Seat, move: object, legal: object) -> None:
        self.seat = seat
        self.reason = f"illegal move {ascii(move)[:200]}; legal were {ascii(legal)[:1000]}"


class Outcome(NamedTuple):
    winner: Seat
    game_points: Any
    leader: Seat


class Sitting:
    """What the engine of a framework since 2023 takes for a bot."""

    def __init__(self, seat: Seat, engine: Engine) -> None:
        self.seat = seat
        self.engine = engine
        self.bots_move = seat.bot.get_move

    def get_move(self, perspective: Any, leader_move: Any = None, **others: Any) -> Any:
        seat = self.seat
        engine = self.engine
        veiled = engine.veil.over(perspective)
        seat.begin_call()
        try:
            move = self.bots_move(veiled, leader_move=leader_move, **others)
        except BaseException as error:
            raise seat.fault(error) from None
        seat.end_call(True)
        engine.latest = seat, move, perspective
        kind = type(move).__name__
        if kind != "RegularMove":
            seat.count("Marriage" in kind, "Exchange" in kind, "Clos" in kind)
        return move

    def notify_trump_exchange(self, move: Any) -> None:
        if self.seat.hears("notify_trump_exchange"):
            self.seat.call(self.seat.bot.notify_trump_exchange, move)

    def notify_game_end(self, *arguments: Any, **named: Any) -> None:
        won, perspective = [*arguments, *named.values()][:2]
        self.seat.points = perspective.get_my_score().direct_points
        if self.seat.hears("notify_game_end"):
            self.seat.call(self.seat.bot.notify_game_end, won, perspective)

    def __getattr__(self, name: str) -> Any:
        """A changed engine may ask or tell its bots more."""
        found = getattr(self.seat.bot, name)
        return (lambda *arguments, **named: self.seat.call(found, *arguments, **named)) if callable(found) else found

    def __str__(self) -> str:
        return str(self.seat.bot)

    def __reduce__(self) -> tuple[Any, ...]:
        """A bot that copies a state does not copy the players in it."""
        return object, ()


class Engine:
    """A `GamePlayEngine` of the frameworks since 2023."""

    def __init__(self, maker: Any) -> None:
        self.engine = maker() if callable(maker) else maker
        if not hasattr(self.engine, "play_game"):
            raise RefusalError(f"a {type(self.engine).__name__} has no play_game; name an engine with class=")
        self.kind = type(self.engine)
        self.veil = Veil()
        Seeds.current = None
        self.rng = random.Random()
        self.sittings: dict[Seat, Sitting] = {}
        self.latest: tuple[Seat, Any, Any] | None = None

    def require_legal_move(self) -> None:
        """The engine raises the same for an illegal move as for a fault of its own."""
        if self.latest:
            seat, move, perspective = self.latest
            legal = perspective.valid_moves()
            if not any(type(move) is type(one) and move == one for one in legal):
                raise IllegalMoveError(seat, move, legal)

    def play(self, first: Seat, second: Seat, cards: int) -> Outcome:
        self.rng.seed(cards)
        if not self.sittings:
            self.sittings = {seat: Sitting(seat, self) for seat in (first, second)}
        self.latest = None
        try:
            winner, game_points, *_ = self.engine.play_game(self.sittings[first], self.sittings[second], self.rng)
        except Exception:
            self.require_legal_move()
            raise
        if not isinstance(winner, Sitting):
            raise RefusalError("it ended a deal without a winner, and schnap cannot count a draw")
        return Outcome(winner.seat, game_points, first)


class OldEngine:
    """A `State` of the framework of 2017-2022."""

    def __init__(self, state_class: Any) -> None:
        if not hasattr(state_class, "generate"):
            raise RefusalError("it has no generate; name a State with class=")
        self.kind = state_class

    def play(self, first: Seat, second: Seat, cards: int) -> Outcome:
        seats = {1: first, 2: second}
        state = self.kind.generate(cards)
        leader = seats[state.whose_turn()]
        while not state.finished():
            player = state.whose_turn()
            seat = seats[player]
            given = veil_old_state(state, player) if state.get_phase() == 1 else state.clone()
            seat.begin_call()
            try:
                move = seat.bot.get_move(given)
            except BaseException as error:
                raise seat.fault(error) from None
            seat.end_call(True)
            try:
                after = state.next(tuple(move) if isinstance(move, list) else move)
            except Exception:
                if move in state.moves():
                    raise
                after = None
            if after is None or after.revoked() is not None:
                raise IllegalMoveError(seat, move, state.moves())
            if move[1] is not None:
                seat.count(move[0] is not None, move[0] is None, False)
            state = after

        winner, game_points = state.winner()
        if winner not in seats:
            raise RefusalError("it ended a deal without a winner, and schnap cannot count a draw")
        first.points, second.points = state.get_points(1), state.get_points(2)
        return Outcome(seats[winner], game_points, leader)


def module_in(project: Project, file: Path) -> Any:
    """The framework's own files are imported already, and must not be run again."""
    for name, module in list(sys.modules.items()):
        is_frameworks = name.partition(".")[0] in ("schnapsen", "api")
        if is_frameworks and getattr(module, "__file__", None) and os.path.samefile(module.__file__ or "", file):
            return module
    return load(project._replace(source=file))


def engine_in(module: Any, name: str | None, mark: str) -> Any:
    """What has this name in a module, or else its only class with the method `mark`."""
    classes = {key: one for key, one in vars(module).items() if inspect.isclass(one) and hasattr(one, mark)}
    # The framework's `GamePlayEngine` is only the base of the real ones.
    classes.pop("GamePlayEngine", None)
    own = [key for key, one in classes.items() if one.__module__ == module.__name__] or list(classes)
    if name is not None:
        if not hasattr(module, name):
            raise RefusalError(f"the file has no `{name}`{suggestion(name, own)}")
        return getattr(module, name)
    if not own:
        raise RefusalError(f"no class in the file has a {mark}; name the file that defines the engine")
    if len(own) > 1:
        raise RefusalError(f"name the engine with :class=NAME. The file has: {', '.join(own)}")
    return classes[own[0]]


def engine_of(project: Project, file: str | None, name: str | None) -> Engine | OldEngine:
    """The engine in a file, or else the usual one of the project's framework."""
    is_old = project.generation == "api"
    if file is not None:
        maker = engine_in(module_in(project, Path(file).resolve()), name, "generate" if is_old else "play_game")
    elif is_old:
        maker = importlib.import_module("api").State
    else:
        maker = importlib.import_module("schnapsen.game").SchnapsenGamePlayEngine
    return OldEngine(maker) if is_old else Engine(maker)
