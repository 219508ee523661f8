"""Opens stored results."""

from __future__ import annotations

import fnmatch
import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from .errors import ArgumentError, InputError
from .results import USUAL_DIR, Dataset, Fields, Result, Tournament, import_pandas

if TYPE_CHECKING:
    import pandas

# The class and the main table of each kind.
KINDS: dict[str, tuple[type[Result], str | None]] = {
    "tournaments": (Tournament, "pairings"),
    "rankings": (Result, "features"),
    "iterations": (Result, "generations"),
    "models": (Result, None),
    "studies": (Result, "figures"),
    "datasets": (Dataset, None),
}


class Results(dict[str, Result]):
    """Several stored results of one kind, by their names."""

    def to_dataframe(self, table: str | None = None) -> pandas.DataFrame:
        """That table of each, one below the other. The column `result` tells whose a row is."""
        frames = {name: result.to_dataframe(table) for name, result in self.items()}
        joined = import_pandas().concat(frames, names=["result", None])
        return joined.reset_index("result").reset_index(drop=True)  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return "\n\n".join(f"{name}\n\n{result}" for name, result in self.items())

    __repr__ = __str__


def opened(name: str, folder: str) -> tuple[str, Result]:
    kind, fields, text = _native.load(name, folder)
    made_as, main_table = KINDS[kind]
    return kind, made_as(json.loads(fields, object_hook=Fields), text, main_table, folder)


def matches(pattern: str, folder: str) -> list[str]:
    """The names that a pattern with `*` stands for."""
    if "*" not in pattern:
        return [pattern]
    found = fnmatch.filter(_native.stored_names(folder), pattern if "/" in pattern else f"*/{pattern}")
    if not found:
        raise InputError(f"no result in {folder} has a name like `{pattern}`")
    return found


def load(*names: str | Sequence[str], dir: str | os.PathLike[str] = USUAL_DIR) -> Any:
    """Opens a stored tournament, ranking, model, series of generations, study or dataset, and runs nothing.

    One name gives a `Result`. Several names, a list or a pattern such as "try-*" give `Results`, whose `to_dataframe`
    makes one table of them. Where two kinds share a name, write "tournaments/NAME" or "models/NAME".
    """
    given: list[Any] = [one for name in names for one in (name if isinstance(name, (list, tuple)) else [name])]
    if not given or not all(isinstance(name, str) for name in given):
        raise ArgumentError(f"give the names of stored results as texts, not {names!r:.80}")
    if not isinstance(dir, (str, os.PathLike)):
        raise ArgumentError(f"`dir` must be a path, not {dir!r:.80}")
    folder = os.path.abspath(dir)
    found = {name: opened(name, folder) for pattern in given for name in matches(pattern, folder)}
    if len(names) == 1 and isinstance(names[0], str) and "*" not in names[0]:
        return found[names[0]][1]

    kinds = sorted({kind for kind, _ in found.values()})
    if len(kinds) > 1:
        raise InputError(f"{' and '.join(kinds)} make no one table; write a kind in front, as in {kinds[-1]}/*")
    return Results({name.rpartition("/")[2]: result for name, (_, result) in found.items()})
