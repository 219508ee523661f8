"""Calls a bot's constructor or factory with the arguments that it asks for."""

from __future__ import annotations

import ast
import difflib
import inspect
import os
import random
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from schnap_loading import Project, RefusalError, load

GENERATOR_NAMES = {"rand", "rng", "rnd", "random", "randomizer", "random_generator"}


def suggestion(given: str, known: list[str]) -> str:
    close = difflib.get_close_matches(given, known, 1)
    return (f"; did you mean `{close[0]}`?" if close else ".") + f" Choose from: {', '.join(known) or 'nothing'}"


def find_maker(module: ModuleType, name: str | None) -> Any:
    def is_bot(value: object) -> bool:
        return inspect.isclass(value) and hasattr(value, "get_move") and not inspect.isabstract(value)

    bots = {key: value for key, value in vars(module).items() if is_bot(value)}
    own = [key for key, value in bots.items() if value.__module__ == module.__name__] or list(bots)
    if name is None and len(own) != 1:
        raise RefusalError(f"name the bot with class=NAME. The module has: {', '.join(own) or 'no bot'}")
    if name is not None and not callable(getattr(module, name, None)):
        raise RefusalError(f"the module has no class or function `{name}`{suggestion(name, own)}")
    return getattr(module, name or own[0])


def convert(text: str, parameter: inspect.Parameter | None) -> object:
    """A value of the parameter's type, where that is known; else a Python literal, else the text."""
    kind = "" if parameter is None or parameter.annotation is parameter.empty else str(parameter.annotation)
    if "Path" in kind or (parameter and isinstance(parameter.default, PurePath)):
        return Path(text)
    if kind in ("str", str(str)):
        return text
    try:
        value = ast.literal_eval(text.capitalize() if text.lower() in ("true", "false", "none") else text)
    except (ValueError, SyntaxError):
        if parameter and (type(parameter.default) in (int, float) or kind in ("int", "float", str(int), str(float))):
            raise RefusalError(f"`{parameter.name}` takes a number, not `{text}`") from None
        is_path = parameter and not kind and any(word in parameter.name.lower() for word in ("path", "location"))
        return Path(text) if is_path else text
    return float(value) if kind in ("float", str(float)) and isinstance(value, int) else value


def parameters_of(maker: Any) -> tuple[dict[str, inspect.Parameter], bool]:
    """The named parameters, with those of base classes that `**kwargs` reaches, and whether any other is taken."""
    initialisers = [vars(base)["__init__"] for base in getattr(maker, "__mro__", [])[:-1] if "__init__" in vars(base)]
    found: dict[str, inspect.Parameter] = {}
    is_open = False
    for function in initialisers if inspect.isclass(maker) else [maker]:
        listed = list(inspect.signature(function).parameters.values())[int(inspect.isclass(maker)) :]
        for one in listed:
            if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
                found.setdefault(one.name, one.replace(default=None) if is_open and not is_generator(one) else one)
        if all(one.kind != one.VAR_KEYWORD for one in listed):
            break
        is_open = True
    return found, is_open


def is_generator(parameter: inspect.Parameter) -> bool:
    is_named_so = parameter.name.lower() in GENERATOR_NAMES and parameter.default in (parameter.empty, None)
    is_typed_so = "Random" in str(parameter.annotation) and "RandomState" not in str(parameter.annotation)
    is_untyped = parameter.annotation in (parameter.empty, random)
    return is_typed_so or isinstance(parameter.default, random.Random) or (is_named_so and is_untyped)


def build(maker: Any, given: dict[str, str], generator: random.Random) -> Any:
    parameters, is_open = parameters_of(maker)
    arguments: dict[str, object] = {}
    for key, text in given.items():
        if key not in parameters and not is_open:
            raise RefusalError(f"{maker.__name__} takes no `{key}`{suggestion(key, list(parameters))}")
        arguments[key] = convert(text, parameters.get(key))
    for name, parameter in parameters.items():
        if is_generator(parameter):
            arguments[name] = random.Random(given[name]) if name in given else generator
        elif name not in given and parameter.default is parameter.empty:
            if name != "name":
                remedy = f"add :{name}=VALUE, or write a function that returns the bot and name it with factory="
                raise RefusalError(f"{maker.__name__} needs `{name}`; {remedy}")
            arguments[name] = maker.__name__
    by_place = [
        arguments.pop(name) for name, one in parameters.items() if one.kind == one.POSITIONAL_ONLY and name in arguments
    ]
    bot = maker(*by_place, **arguments)
    if not hasattr(bot, "get_move"):
        raise RefusalError(f"{maker.__name__} gave a {type(bot).__name__}, which has no get_move; return a Bot")
    return bot


def make_bot(project: Project, settings: dict[str, Any], generator: random.Random) -> Any:
    """Imports and builds the bot. The process stays in the working folder in which that worked.

    `settings` has `maker` (a name or None), `arguments` (texts by key) and `workdir` (or None).
    """
    places = [Path(settings["workdir"])] if settings["workdir"] else project.folders
    for place in places:
        os.chdir(place)
        try:
            maker = find_maker(load(project), settings["maker"])
            return build(maker, settings["arguments"], generator)
        except (FileNotFoundError, AssertionError):
            if place is places[-1]:
                raise
