"""Calls a bot's constructor or factory with the arguments that it asks for."""

from __future__ import annotations

import base64
import importlib
import inspect
import os
import pickle
import random
import sys
from inspect import Parameter
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from schnap_arguments import can_be_written, convert, is_generator, literal
from schnap_loading import Project, RefusalError, load
from schnap_script import act_as_script
from schnap_seeds import Seeds

FACTORY_ADVICE = "write a function that returns the bot and name it with factory="


class Signature(NamedTuple):
    """What a class or a factory takes."""

    # With those of the base classes that `**kwargs` reaches.
    parameters: dict[str, Parameter]
    takes_any_key: bool


def suggestion(given: str, known: list[str]) -> str:
    import difflib

    close = difflib.get_close_matches(given, known, 1)
    guess = f"; did you mean `{close[0]}`?" if close else "."
    return f"{guess} Choose from: {', '.join(known)}" if known else ", nor any other"


def is_bot_class(value: object, project: Project) -> bool:
    if not inspect.isclass(value) or inspect.isabstract(value):
        return False
    if project.generation == "schnap":
        return issubclass(value, sys.modules["schnap"].Bot)
    return hasattr(value, "get_move")


def require_bot(bot: object, title: str, project: Project) -> None:
    kind = type(bot).__name__
    if project.generation == "schnap":
        if not is_bot_class(type(bot), project):
            raise RefusalError(f"{title} gave a {kind}, which is no schnap.Bot; derive its class from that")
    elif not hasattr(bot, "get_move"):
        raise RefusalError(f"{title} gave a {kind}, which has no get_move; return a Bot")


def find_maker(project: Project, module: ModuleType, name: str | None) -> Any:
    """The class or function with this name, or else the module's only bot."""
    bots = {key: value for key, value in vars(module).items() if is_bot_class(value, project)}
    own = [key for key, value in bots.items() if value.__module__ == module.__name__] or list(bots)
    if name is not None:
        if not callable(getattr(module, name, None)):
            hint = suggestion(name, own)
            raise RefusalError(f"the module has no class or function `{name}`{hint}")
        return getattr(module, name)

    if project.generation == "api" and "Bot" in bots:
        return bots["Bot"]
    if not own:
        wanted = "is a schnap.Bot with a choose" if project.generation == "schnap" else "has a get_move"
        raise RefusalError(
            f"the module has no bot: no class in it {wanted} and is complete. Name a "
            "function that returns one with factory=, or see `schnap bots --find`"
        )
    if len({bots[key] for key in own}) > 1:
        raise RefusalError(f"name the bot with class=NAME. The module has: {', '.join(own)}")
    return bots[own[0]]


def parameters_of(function: Any) -> list[Parameter]:
    try:
        signature = inspect.signature(function, eval_str=True)
    except Exception:
        # An annotation in quotes may name what was never imported. Its text must do then.
        signature = inspect.signature(function)
    return list(signature.parameters.values())


def signature_of(maker: Any) -> Signature:
    if inspect.isclass(maker):
        members = [vars(base) for base in maker.__mro__[:-1]]
        initialisers = [one["__init__"] for one in members if "__init__" in one]
        return merged([without_self(parameters_of(one)) for one in initialisers])
    return merged([parameters_of(maker)])


def without_self(parameters: list[Parameter]) -> list[Parameter]:
    has_self = parameters and parameters[0].kind != Parameter.VAR_POSITIONAL
    return parameters[1:] if has_self else parameters


def merged(lists: list[list[Parameter]]) -> Signature:
    """Joins the parameters of a constructor and of its base classes, as far as `**kwargs` goes."""
    found: dict[str, Parameter] = {}
    takes_any_key = False
    for parameters in lists:
        for one in parameters:
            if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
                continue
            # The subclass may pass this one itself, so it cannot be demanded.
            is_excused = takes_any_key and one.default is one.empty and not is_generator(one)
            found.setdefault(one.name, one.replace(default=None) if is_excused else one)
        if all(one.kind != one.VAR_KEYWORD for one in parameters):
            break
        takes_any_key = True
    return Signature(found, takes_any_key)


def is_needed(parameter: Parameter) -> bool:
    """Whether the user must give it. A generator and a name are supplied."""
    is_supplied = is_generator(parameter) or parameter.name == "name"
    return parameter.default is parameter.empty and not is_supplied


def check_keys(title: str, signature: Signature, given: dict[str, str]) -> None:
    """Refuses keys that the bot does not take, and says at once all that is missing."""
    parameters = signature.parameters
    for key, text in given.items():
        if key not in parameters and not signature.takes_any_key:
            known = [name for name, one in parameters.items() if can_be_written(one)]
            raise RefusalError(f"{title} takes no `{key}`{suggestion(key, known)}")
        if text == "VALUE":
            raise RefusalError(f"write the value that `{key}` should have in place of VALUE")

    missing = [one for name, one in parameters.items() if name not in given and is_needed(one)]
    if not missing:
        return
    names = ", ".join(f"`{one.name}`" for one in missing)
    if all(can_be_written(one) for one in missing):
        keys = "".join(f":{one.name}=VALUE" for one in missing)
        raise RefusalError(f"{title} needs {names}; add {keys}, or {FACTORY_ADVICE}")
    raise RefusalError(f"{title} needs {names}, which a spec cannot give; {FACTORY_ADVICE}")


def build(project: Project, maker: Any, given: dict[str, str], seeds: Seeds) -> Any:
    title = getattr(maker, "__name__", "the factory")
    signature = signature_of(maker)
    check_keys(title, signature, given)

    arguments = {key: literal(text) for key, text in given.items()}
    by_place = []
    for name, parameter in signature.parameters.items():
        if is_generator(parameter):
            arguments[name] = random.Random(given[name]) if name in given else seeds.supply()
        elif name in given:
            arguments[name] = convert(given[name], parameter)
        elif parameter.default is parameter.empty:
            arguments[name] = title
        if parameter.kind == parameter.POSITIONAL_ONLY:
            by_place.append(arguments.pop(name, parameter.default))

    bot = maker(*by_place, **arguments)
    require_bot(bot, title, project)
    return bot


def may_be_wrong_folder(error: Exception) -> bool:
    # Keras reports a missing file as a ValueError.
    if isinstance(error, ValueError):
        return "file" in str(error).lower()
    return isinstance(error, (OSError, AssertionError, ModuleNotFoundError))


def move_to(folder: Path) -> None:
    os.chdir(folder)
    # A relative entry that the bot put on the import path now means another folder.
    sys.path_importer_cache.clear()
    importlib.invalidate_caches()


def import_and_build(project: Project, entry: dict[str, Any], seeds: Seeds) -> Any:
    """The process stays in the working folder in which that worked."""
    if entry["workdir"]:
        places = [Path(entry["workdir"]).resolve()]
        if not places[0].is_dir():
            raise RefusalError(f"there is no folder {entry['workdir']}; correct workdir=")
        act_as_script(project, [])
    else:
        places = list(dict.fromkeys(project.folders))
        act_as_script(project, [project.root, Path.cwd()])

    failures: dict[Path, Exception] = {}
    for place in places:
        if place != Path.cwd():
            move_to(place)
        try:
            maker = find_maker(project, load(project), entry["maker"])
            return build(project, maker, entry["arguments"], seeds)
        except Exception as error:
            if not may_be_wrong_folder(error):
                raise
            failures[place] = error

    # Where the error was not the first folder's, the bot probably got further.
    first = failures[places[0]]
    place = next((one for one in places if type(failures[one]) is not type(first)), places[0])
    os.chdir(place)
    raise failures[place]


def make_bot(project: Project, entry: dict[str, Any], seeds: Seeds) -> Any:
    """`entry` has an `object`, or else `maker` (a name or None), `arguments` (texts by key) and `workdir` (or None)."""
    if "object" in entry:
        act_as_script(project, [])
        bot = pickle.loads(base64.b64decode(entry["object"]["pickle"]))
    else:
        bot = import_and_build(project, entry, seeds)
    seeds.adopt(bot)
    return bot
