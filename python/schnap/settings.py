"""What each stage's keywords hold and mean. The engine defines them once, for its flags and for Python."""

from __future__ import annotations

import inspect
import json
import keyword
import numbers
import os
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from . import _native
from .errors import ArgumentError

Function = TypeVar("Function", bound=Callable[..., Any])

# The keys that name bots. They take bot objects as well as specs.
BOT_KEYS = ("bot", "bots", "against", "baseline", "beside", "teacher", "opponent")


class Kind(NamedTuple):
    """A kind of value. With `takes_list`, a list of such values fits too."""

    annotation: str
    words: str
    fits: Callable[[Any], bool]
    takes_list: bool = False


def as_json(value: object) -> str:
    """NumPy's numbers and sets may be in it."""
    return json.dumps(value, default=lambda item: item.tolist() if hasattr(item, "tolist") else list(item))


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


TEXT = Kind("str", "a text", lambda value: isinstance(value, str))
PATH = Kind("Path", "a path", lambda value: isinstance(value, (str, os.PathLike)))
WHOLE = Kind(
    "int", "a whole number from 0 up", lambda value: is_number(value) and 0 <= value < 2**64 and value % 1 == 0
)
NUMBER = Kind("float", "a number", is_number)
# By the engine's `Holds`.
KINDS = {
    "Switch": Kind("bool", "True or False", lambda value: isinstance(value, bool)),
    "Number": NUMBER,
    "Numbers": WHOLE._replace(takes_list=True),
    **dict.fromkeys(["Text", "TextOr", "Bot", "Model"], TEXT),
    **dict.fromkeys(["Words", "Texts", "Bots"], TEXT._replace(takes_list=True)),
    **dict.fromkeys(["File", "FileOf"], PATH),
    **dict.fromkeys(["Files", "FilesOf"], PATH._replace(takes_list=True)),
}


class Key(NamedTuple):
    name: str
    kind: Kind
    help: str

    @classmethod
    def described(cls, name: str, holds: str, value: str, help: str, default: str | None) -> Key:
        kind = WHOLE if holds == "Number" and (value in ("N", "FOLDS") or name == "keep") else KINDS[holds]
        if name == "features":
            kind = kind._replace(takes_list=True)
        usual = f" [default: {default}]" if default and holds != "Switch" else ""
        # `from` is a word of Python's own.
        return cls(f"{name}_" if keyword.iskeyword(name) else name, kind, help + usual)

    @property
    def annotation(self) -> str:
        if self.name in BOT_KEYS:
            return "object"
        one = self.kind.annotation
        return f"{one} | Sequence[{one}] | None" if self.kind.takes_list else f"{one} | None"

    def checked(self, value: Any) -> Any:
        """The value as JSON can hold it."""
        if hasattr(value, "tolist"):
            value = value.tolist()
        if self.kind.takes_list and isinstance(value, (list, tuple, range)):
            items = [self._replace(kind=self.kind._replace(takes_list=False)).checked(item) for item in value]
            return ",".join(items) if self.name == "features" else items
        if not self.kind.fits(value):
            several = ", or a list of these" if self.kind.takes_list else ""
            raise ArgumentError(f"`{self.name}` must be {self.kind.words}{several}, not {value!r:.80}")
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return int(value) if self.kind.fits is WHOLE.fits else value


EVERYWHERE = [
    Key("dir", PATH, "Where the stages write and read [default: results/local]"),
    Key("seed", WHOLE, "The seed of all randomness [default: 66]"),
    Key("threads", WHOLE, "The number of threads, which changes no result [default: all cores]"),
    Key("rules", TEXT, "The rule set, one of schnap.RULES"),
    Key("move_time", NUMBER, "The seconds that a bot of yours may take for a move [default: 10]"),
    Key("python", PATH, "The Python for py: bots [default: this one]"),
    Key("feature_file", KINDS["Files"], "A file of your own features"),
    Key("bot_output", KINDS["Switch"], "Show what your bots print"),
    Key("fresh", KINDS["Switch"], "Compute everything again, even what is stored"),
    Key("quiet", KINDS["Switch"], "Print no notes and no progress"),
]
OWN_KEYS = {name: [Key.described(**key) for key in keys] for name, keys in json.loads(_native.describe()).items()}
OWN_KEYS["run"] = [
    Key("study", PATH, "A TOML file, or the name of a built-in study"),
    Key("quick", KINDS["Switch"], "Use the study's small settings"),
    Key("dry_run", KINDS["Switch"], "Only check the study, and show its plan"),
    Key("require_claims", KINDS["Switch"], "Raise RunError unless all its claims hold"),
]


def keys_of(command: str) -> dict[str, Key]:
    keys = {key.name: key for key in OWN_KEYS[command]}
    return keys | {key.name: key for key in EVERYWHERE if key.name not in keys}


def stage(function: Function) -> Function:
    """Gives a function the keywords of the command of its name, in its signature and in its help."""
    signature = inspect.signature(function)
    parameters = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
    lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keywords:"]
    for name, key in keys_of(function.__name__).items():
        lines.append(textwrap.fill(f"{name}: {key.help}", 100, initial_indent="  ", subsequent_indent="      "))
        if name not in signature.parameters:
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=None, annotation=key.annotation))
    function.__doc__ = "\n".join(lines)
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function
