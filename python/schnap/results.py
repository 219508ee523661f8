"""What a stage returns: the JSON of its command, with the fields as attributes."""

from __future__ import annotations

import difflib
import html
import json
import os
import sys
import tempfile
import zlib
from typing import TYPE_CHECKING, Any

from . import _native
from .errors import InputError

if TYPE_CHECKING:
    import pandas


USUAL_DIR = "results/local"


class Fields(dict[str, Any]):
    """A JSON object. `fields.win_rate` is the same as `fields["win_rate"]`."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        close = difflib.get_close_matches(name, list(self), 1)
        hint = f"; did you mean `{close[0]}`?" if close else "."
        raise AttributeError(f"there is no field `{name}`{hint} It has: {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


# Lists that are no pairs, even when they have two items.
PLAIN_LISTS = {"against", "by_opponent", "degrees_of_freedom", "dice_of", "features", "level_with", "opponents"}
PLAIN_LISTS |= {"forfeiters", "near_ties", "strength"}


def flatten(row: dict[str, Any]) -> dict[str, Any]:
    """One row with a plain value in each column: `wins` becomes `wins_a` and `wins_b`."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat |= {f"{key}_{inner}": item for inner, item in flatten(value).items()}
        elif isinstance(value, list) and len(value) == 2 and key not in PLAIN_LISTS:
            for ending, item in zip(("low", "high") if key.endswith("ci95") else ("a", "b"), value, strict=True):
                flat |= flatten({f"{key}_{ending}": item}) if isinstance(item, dict) else {f"{key}_{ending}": item}
        elif value is not None or not key.endswith("ci95"):
            flat[key] = value
    return flat


def printable(text: str) -> str:
    """Redirected output on Windows has an old code page, in which `print` fails on a table's lines."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.replace("─", "-").encode(encoding, "backslashreplace").decode(encoding)
    return text


class Result(Fields):
    """The outcome of a stage. Printing it shows what the command would print."""

    # The tables that it has in files.
    _files: tuple[str, ...] = ()

    def __init__(
        self, fields: dict[str, Any], text: str = "", main_table: str | None = None, dir: str = USUAL_DIR
    ) -> None:
        super().__init__(fields)
        self._text = text
        self._main_table = main_table if fields.get(main_table or "") else None
        self._dir = dir

    def _tables(self) -> list[str]:
        """The fields that hold rows."""

        def has_rows(value: object) -> bool:
            items = list(value.values()) if isinstance(value, dict) else value
            return isinstance(items, list) and bool(items) and all(isinstance(item, dict) for item in items)

        return [key for key, value in self.items() if has_rows(value)]

    def _rows(self, table: str | None) -> list[dict[str, Any]]:
        table = table or self._main_table
        if table is None:
            return [flatten(self)]
        if table not in self._tables():
            choices = ", ".join([*self._tables(), *self._files]) or "none"
            raise InputError(f"there is no table `{table}`. Choose from: {choices}")
        if isinstance(self[table], dict):
            return [{"name": name, **flatten(row)} for name, row in self[table].items()]
        return [flatten(row) for row in self[table]]

    def to_dataframe(self, table: str | None = None) -> pandas.DataFrame:
        """One of its lists as a DataFrame, such as "pairings" or "bots". Without a name, the main one."""
        return import_pandas().DataFrame(self._rows(table))  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return printable(self._text.rstrip("\n"))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """A notebook shows the main table, and below it all that the command would print."""
        rows = self._rows(None)
        columns = list(dict.fromkeys(column for row in rows for column in row))

        def line(tag: str, values: list[Any]) -> str:
            texts = [f"{value:.4g}" if isinstance(value, float) else str(value) for value in values]
            return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

        body = "".join(line("td", [row.get(column, "") for column in columns]) for row in rows)
        details = f"<details><summary>All of it</summary><pre>{html.escape(str(self))}</pre></details>"
        return f"<table><thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>{details}"


def checksum(path: str) -> int:
    total = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def read_csv(path: str, texts: list[str]) -> pandas.DataFrame:
    """The columns in `texts` stay texts, even if a bot is called `1` or `None`."""
    as_texts = dict.fromkeys(texts, str)
    frame: pandas.DataFrame = import_pandas().read_csv(path, dtype=as_texts, keep_default_na=False, na_values=[""])
    for column in frame.columns.intersection(texts):
        frame[column] = frame[column].map(without_guard, na_action="ignore")
    return frame


def without_guard(text: str) -> str:
    """A file has an apostrophe before what a spreadsheet would take for a formula."""
    return text[1:] if text.startswith("'") and text[1:].lstrip()[:1] in tuple("=+-@") else text


class Tournament(Result):
    """A tournament's summary."""

    _files = ("games", "decisions")

    def folder(self) -> str:
        """Where its files are."""
        if "pairings" not in self:
            raise InputError("a shard is no whole tournament; join the shards with `schnap merge`, and load that")
        if json.loads(_native.load(f"tournaments/{self['name']}", self._dir)[1])["pairings"] != self["pairings"]:
            raise InputError(f"`{self['name']}` has been played again since, and its files are those of other games")
        return os.path.join(self._dir, "tournaments", str(self["name"]))

    def to_dataframe(self, table: str | None = None) -> pandas.DataFrame:
        """Also "games", with a row for each, or the "decisions" of its first bot, which `explain` must judge first."""
        if table == "games":
            return read_csv(os.path.join(self.folder(), "games.csv"), ["a", "b", "winner"])
        if table == "decisions":
            from .stages import explain

            with tempfile.TemporaryDirectory() as folder:
                return explain(self, out=os.path.join(folder, "page.html"), worst=0).to_dataframe(table)
        return super().to_dataframe(table)


class Explanation(Result):
    """What a bot's decisions cost."""

    _files = ("decisions",)

    def __init__(self, fields: dict[str, Any], *others: Any) -> None:
        super().__init__(fields, *others)
        self._decisions = os.path.abspath(self["decisions"])
        self._checksum = checksum(self._decisions)

    def to_dataframe(self, table: str | None = None) -> pandas.DataFrame:
        """Also "decisions", with a row for each."""
        if table != "decisions":
            return super().to_dataframe(table)
        if checksum(self._decisions) != self._checksum:
            raise InputError(f"{self._decisions} has changed since; give each explanation its own out=")
        return read_csv(self._decisions, ["opponent", "why"])


class Dataset(Result):
    """A table of watched games, in the file `path`."""

    def __init__(self, fields: dict[str, Any], *others: Any) -> None:
        super().__init__(fields, *others)
        self._checksum = checksum(self["path"])

    def __fspath__(self) -> str:
        """Its path, so that it can be given as `data=`."""
        if checksum(self["path"]) != self._checksum:
            raise InputError(f"{self['path']} has changed since this dataset was made; give each one its own out=")
        return str(self["path"])

    def to_dataframe(self, table: str | None = None) -> pandas.DataFrame:
        """The table itself."""
        separators = {"csv": ",", "tsv": "\t"}
        if table is not None or self["format"] not in separators:
            raise InputError("only a CSV or TSV dataset is one DataFrame; call to_dataframe() on such a one")
        frame = import_pandas().read_csv(os.fspath(self), sep=separators[self["format"]])
        return frame  # type: ignore[no-any-return]


def import_pandas() -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("a DataFrame needs pandas; install it with `pip install pandas`") from None
    return pandas
