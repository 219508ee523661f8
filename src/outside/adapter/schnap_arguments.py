"""What a constructor's parameters ask for, and how the text in a spec becomes that."""

from __future__ import annotations

import ast
import enum
import inspect
import random
import typing
from inspect import Parameter
from pathlib import Path, PurePath

from schnap_loading import RefusalError

GENERATOR_NAMES = {"rand", "rng", "rnd", "random", "randomizer", "random_generator"}
# These keys of a spec are schnap's own, and never reach the bot.
RESERVED_KEYS = {"source", "class", "factory", "workdir", "name", "advice"}
# The names of types that no text can spell end in these.
LIVE_OBJECTS = ("Bot", "Move", "Engine", "Server")
ANSWERS = {"yes": True, "on": True, "no": False, "off": False}
NUMBERS = {"int", "float"}


def alternatives(node: ast.expr) -> set[str]:
    """The types that an annotation allows, such as `str` and `None` for `Optional[str]`."""
    if isinstance(node, ast.BinOp):
        return alternatives(node.left) | alternatives(node.right)
    if isinstance(node, ast.Constant):
        return parse_types(node.value) if isinstance(node.value, str) else {str(node.value)}
    if isinstance(node, ast.Call) and node.args:
        return alternatives(node.args[0])
    if not isinstance(node, ast.Subscript):
        return {ast.unparse(node).rpartition(".")[2].replace("NoneType", "None")}

    outer = alternatives(node.value)
    inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    if outer == {"Optional"}:
        return alternatives(inner[0]) | {"None"}
    if outer == {"Annotated"}:
        return alternatives(inner[0])
    if outer == {"Union"}:
        return {name for one in inner for name in alternatives(one)}
    if outer == {"Literal"}:
        values = [one.value for one in inner if isinstance(one, ast.Constant)]
        return {"None" if value is None else type(value).__name__ for value in values}
    return outer


def parse_types(annotation: str) -> set[str]:
    try:
        return alternatives(ast.parse(annotation, mode="eval").body)
    except SyntaxError:
        return set()


def types_of(parameter: Parameter) -> set[str]:
    """The names of the types that a parameter is annotated with."""
    annotation = parameter.annotation
    if annotation is parameter.empty:
        return set()
    if inspect.ismodule(annotation):
        return {annotation.__name__}
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return parse_types(text.replace(".<locals>", ""))


def is_generator(parameter: Parameter) -> bool:
    """Whether it takes a `random.Random`, which schnap supplies."""
    types = types_of(parameter) - {"None", "Any"}
    if any(name.endswith("Random") for name in types):
        return True
    if isinstance(parameter.default, random.Random):
        return True
    has_no_value = parameter.default is parameter.empty or parameter.default is None
    return parameter.name.lower() in GENERATOR_NAMES and has_no_value and types <= {"random"}


def can_be_written(parameter: Parameter) -> bool:
    """Whether a spec can give its value. One that takes another bot needs a factory."""
    takes_an_object = any(name.endswith(LIVE_OBJECTS) for name in types_of(parameter))
    return not takes_an_object and parameter.name.lower() not in RESERVED_KEYS


def enum_of(parameter: Parameter) -> type[enum.Enum] | None:
    annotation = parameter.annotation
    for kind in (annotation, *typing.get_args(annotation), type(parameter.default)):
        if isinstance(kind, enum.EnumMeta):
            return typing.cast("type[enum.Enum]", kind)
    return None


def member_of(choices: type[enum.Enum], text: str, key: str) -> enum.Enum:
    for member in choices:
        if text.lower() in (member.name.lower(), str(member.value).lower()):
            return member
    names = ", ".join(member.name for member in choices)
    raise RefusalError(f"`{key}` cannot be `{text}`. Choose from: {names}")


def literal(text: str) -> object:
    """The Python value that the text spells, or else the text."""
    is_keyword = text.lower() in ("true", "false", "none")
    try:
        return ast.literal_eval(text.capitalize() if is_keyword else text)
    except (ValueError, SyntaxError, TypeError):
        return text


def convert(text: str, parameter: Parameter) -> object:
    """A value of the parameter's type, where that is known; else a literal, else the text."""
    types = types_of(parameter)
    default = parameter.default
    value = literal(text)
    if value is None and ("None" in types or default is None):
        return None
    types -= {"None"}

    choices = enum_of(parameter)
    if choices:
        return member_of(choices, text, parameter.name)
    if any("Path" in name for name in types) or isinstance(default, PurePath):
        return Path(text)
    # A default such as "2" shows that digits are meant as text.
    is_quoted_default = isinstance(default, str) and not isinstance(literal(default), str)
    if types == {"str"} or (not types and is_quoted_default):
        return text

    expected = types or {type(default).__name__}
    if value == text:
        if expected <= NUMBERS:
            raise RefusalError(f"`{parameter.name}` takes a number, not `{text}`")
        if expected == {"bool"} and text.lower() in ANSWERS:
            return ANSWERS[text.lower()]
        if types == {"bool"}:
            raise RefusalError(f"`{parameter.name}` takes true or false, not `{text}`")
        is_named_as_path = any(word in parameter.name.lower() for word in ("path", "location"))
        if is_named_as_path and not types and not isinstance(default, str):
            return Path(text)
    return float(value) if types == {"float"} and isinstance(value, int) else value
