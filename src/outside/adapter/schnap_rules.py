"""Finds out which rules a project's engine plays, by comparing it with ours on scripted deals."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import schnap_wire as wire
from schnap_api_table import ApiTable
from schnap_classes import is_native
from schnap_kept import IN_USE, remembered
from schnap_loading import enter, files_of_bot, project_of
from schnap_table import Table
from schnap_wire import Message, Position


def names(moves: set[int]) -> str:
    return " ".join(wire.move_name(move) for move in sorted(moves))


def situation(message: Message) -> str:
    phase = "phase one" if message.stock else "phase two"
    role = f"answering {wire.move_name(message.lead[0])}" if message.lead else "leading"
    return f"{role} in {phase} with {names(set(message.hand))}"


def obstacle(message: Message, theirs: Position) -> str | None:
    """A difference that would show the bot another game than the one that is played."""
    last_moves = " ".join(wire.move_name(move) for move in message.moves[-2:])
    if theirs.hand != set(message.hand) or theirs.opponent_hand != set(message.opponent_hand):
        return f"after {last_moves} the players hold other cards"
    ours = [int(message.points), int(message.pending), int(message.opponent_points), int(message.opponent_pending)]
    if theirs.points != ours:
        score = "{} (+{} pending) to {} (+{})"
        return (
            f"it counts other points: after {last_moves} it has {score.format(*theirs.points)}, "
            f"and we have {score.format(*ours)}"
        )
    missing = {wire.with_king_lead(move) for move in message.legal} - theirs.legal
    if missing:
        return f"it does not allow {names(missing)} when {situation(message)}"
    return None


def add_differences(message: Message, theirs: Position, differences: dict[str, str]) -> None:
    """Keeps one example of each kind of difference that the bot can play with."""
    for move in theirs.other_moves:
        differences.setdefault("other move", f"it has a move of its own, {move}")
    extra = theirs.legal - {wire.with_king_lead(move) for move in message.legal}
    if extra:
        text = f"it allows more, such as {names(extra)} when {situation(message)}"
        differences.setdefault("extra move", text)

    ours = int(message.game_points) * (-1 if message.kind == b"lost" else 1)
    score = f"{int(message.points)} to {int(message.opponent_points)} points"
    if bool(ours) != bool(theirs.game_points):
        differences.setdefault("end", f"it {'plays on' if ours else 'ends the deal'} at {score}")
    elif ours != theirs.game_points:
        differences.setdefault("game points", f"it gives {theirs.game_points} game points, not {ours}, at {score}")


def compare(table: Table | ApiTable, script: str) -> dict[str, Any]:
    differences: dict[str, str] = {}
    found = None
    for message in wire.parse_script(script):
        try:
            theirs = table.position(message)
        except Exception as error:
            moves = " ".join(wire.move_name(move) for move in message.moves)
            found = "; ".join([*differences.values(), f"after `{moves}` it raises {type(error).__name__}: {error}"])
            break
        found = obstacle(message, theirs)
        if found:
            break
        add_differences(message, theirs, differences)
    return {"obstacle": found, "differences": list(differences.values())}


def rules_of_engine(is_api: bool, king_script: str, queen_script: str) -> dict[str, Any]:
    try:
        table = ApiTable() if is_api else Table()
        deck_size, hand_size = table.dealt_cards()
        if (deck_size, hand_size) == (20, 5):
            return {
                "marriage_lead": table.marriage_lead,
                "with_king_leads": compare(table, king_script),
                "with_queen_leads": compare(table, queen_script),
            }
        cause = f"it plays with {deck_size} cards and hands of {hand_size}"
    except Exception as error:
        cause = f"it cannot play a deal of 20 cards as the course's does ({type(error).__name__}: {error})"
    unfit = {"obstacle": cause, "differences": []}
    return {"marriage_lead": "king", "with_king_leads": unfit, "with_queen_leads": unfit}


def examine(task: dict[str, Any]) -> dict[str, Any]:
    """The answer that `python/framework.rs` reads. The bot itself is not run."""
    entry = task["bot"]
    if "object" in entry:
        code = []
        is_ours = entry["object"]["is_native"]
    else:
        code = files_of_bot(Path(entry["source"]).resolve())
        is_ours = is_native(code, entry["maker"])
    found: dict[str, Any] = {"code": [str(file) for file in code], "framework": None}
    if not is_ours:
        project = project_of(entry, is_native=False)
        enter(project)
        is_api = project.generation == "api"
        rules = remembered("rules", lambda: rules_of_engine(is_api, task["king_script"], task["queen_script"]))
        found["framework"] = {**rules, "code": [str(file) for file in IN_USE[0].files]}
    return found
