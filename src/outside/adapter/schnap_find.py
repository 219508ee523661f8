"""Lists the bots in a folder by reading its Python files. None of them is run."""

from __future__ import annotations

import ast
import json
import os
import re
from dataclasses import dataclass
from inspect import Parameter
from pathlib import Path
from typing import Any

from schnap_arguments import can_be_written, is_generator, parse_types
from schnap_building import Signature, is_needed, merged, without_self
from schnap_classes import Class, Codebase, Module, installed_parent, is_decorated
from schnap_scanner import LARGEST_FILE, Function, Source

SKIPPED_FOLDERS = {"site-packages", "dist-packages", "node_modules", "__pycache__"}


@dataclass(frozen=True)
class Written:
    """A default value, as it is written in the file."""

    text: str


def parameter(name: str, annotation: ast.expr | None, default: ast.expr | None) -> Parameter:
    value: object = Parameter.empty
    hint: object = ast.unparse(annotation) if annotation else Parameter.empty
    if default is not None:
        text = ast.unparse(default)
        value = None if text == "None" else Written(text)
        if re.match(r"(random\.)?Random\(", text):
            hint = "Random"
    return Parameter(name, Parameter.KEYWORD_ONLY, default=value, annotation=hint)


def parameters_of(function: Function) -> list[Parameter]:
    arguments = function.args
    by_place = arguments.posonlyargs + arguments.args
    no_defaults: list[ast.expr | None] = [None] * (len(by_place) - len(arguments.defaults))
    defaults = [*no_defaults, *arguments.defaults, *arguments.kw_defaults]
    found = [
        parameter(one.arg, one.annotation, default)
        for one, default in zip(by_place + arguments.kwonlyargs, defaults, strict=True)
    ]
    if arguments.kwarg:
        found.append(Parameter(arguments.kwarg.arg, Parameter.VAR_KEYWORD))
    return found


class Finder:
    """The Python files below a folder, or one file."""

    def __init__(self, top: Path) -> None:
        self.modules: list[Module] = []
        self.notes: list[str] = []
        if top.is_dir():
            self.read_folder(top)
        else:
            self.read_file(top)
        self.codebase = Codebase(self.modules)

    def read_folder(self, top: Path) -> None:
        def unreadable(error: OSError) -> None:
            self.notes.append(f"{error.filename} was skipped: {error.strerror}")

        for folder, folders, files in os.walk(top, onerror=unreadable):
            folders[:] = sorted(name for name in folders if is_own(Path(folder, name)))
            for name in sorted(files):
                if name.endswith(".py") and not name.startswith("._"):
                    self.read_file(Path(folder, name))
                elif name.endswith(".ipynb"):
                    self.read_notebook(Path(folder, name))

    def contents(self, path: Path) -> bytes:
        try:
            if path.is_file() and path.stat().st_size < LARGEST_FILE:
                return path.read_bytes()
            self.notes.append(f"{path} was skipped: it is huge, or no ordinary file")
        except OSError as error:
            self.notes.append(f"{path} was skipped: {error.strerror}")
        return b""

    def read_notebook(self, path: Path) -> None:
        if re.search(rb"def get_move|\(schnap\.Bot\)", self.contents(path)):
            self.notes.append(f"{path} has a bot, but is a notebook; copy the bot to a .py file")

    def read_file(self, path: Path) -> None:
        text = self.contents(path)
        source = Source(text)
        if source.fault is None:
            self.modules.append(Module(path, source))
        # It has no syntax tree, so only its bytes can tell. Without its zero bytes, UTF-16 can be searched too.
        elif re.search(rb"def get_move|class \w+\(.*Bot", text.replace(b"\0", b"")):
            line = getattr(source.fault, "lineno", None)
            cause = (f"line {line}: " if line else "") + getattr(source.fault, "msg", str(source.fault))
            self.notes.append(f"{path} may hold a bot, but is not valid Python 3 ({cause})")

    def signature(self, bot: Class) -> Signature:
        lineage = self.codebase.lineage(bot)
        lists = []
        for ancestor in lineage:
            initialiser = ancestor.method("__init__")
            if initialiser:
                lists.append(without_self(parameters_of(initialiser)))
            elif is_decorated(ancestor.node, "dataclass"):
                lists.append(fields_of(ancestor.node))

        parent = installed_parent(lineage)
        if parent and not lists:
            self.notes.append(
                f"{bot.node.name} takes the arguments of {parent}, which is not in this folder; "
                "`schnap bots --check` names those that it needs"
            )
        return merged(lists)

    def bots_in(self, module: Module) -> list[dict[str, Any]]:
        classes = [Class(module, node) for node in module.source.classes.values()]
        bots = [one for one in classes if self.codebase.is_bot(one)]
        found = [entry(module, "class", bot.node.name, self.signature(bot)) for bot in bots]
        for function in module.source.functions:
            returned = parse_types(ast.unparse(function.returns)) if function.returns else set()
            is_factory = returned == {"Bot"} or returned & {bot.node.name for bot in bots}
            if is_factory and not function.name.startswith("_"):
                signature = merged([parameters_of(function)])
                found.append(entry(module, "factory", function.name, signature))
        return found


def fields_of(node: ast.ClassDef) -> list[Parameter]:
    return [
        parameter(line.target.id, line.annotation, line.value)
        for line in node.body
        if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name)
    ]


def is_own(folder: Path) -> bool:
    """Whether a folder holds the project's code, and not installed or generated code."""
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    is_build = folder.name == "lib" and folder.parent.name == "build"
    is_skipped = folder.name.startswith(".") or folder.name in SKIPPED_FOLDERS
    return not (is_environment or is_build or is_skipped)


def argument(one: Parameter) -> dict[str, str | None]:
    default = one.default.text if isinstance(one.default, Written) else "None"
    return {
        "name": one.name,
        "type": None if one.annotation is one.empty else one.annotation,
        "default": None if one.default is one.empty else default,
    }


def entry(module: Module, key: str, name: str, signature: Signature) -> dict[str, Any]:
    parameters = signature.parameters.values()
    needed = [one for one in parameters if is_needed(one)]
    optional = [one for one in parameters if one.default is not one.empty and not is_generator(one)]
    path = module.path
    is_old_style = name == "Bot" and path.stem == path.parent.name
    source = (path.parent if is_old_style else path).as_posix()
    if re.search("[,:+=]", source):
        source = f'"{source}"'
    maker = "" if is_old_style else f":{key}={name}"
    blanks = "".join(f":{one.name}=VALUE" for one in needed if can_be_written(one))
    return {
        "spec": f"py:{source}{maker}{blanks}",
        "file": path.as_posix(),
        "name": name,
        "required": [argument(one) for one in needed],
        "optional": [argument(one) for one in optional if can_be_written(one)],
        "needs_factory": not all(can_be_written(one) for one in needed),
    }


def main(place: str) -> None:
    top = Path(place)
    if top.is_absolute() and top.is_relative_to(Path.cwd()):
        top = top.relative_to(Path.cwd())
    finder = Finder(top)
    bots = [bot for module in finder.modules for bot in finder.bots_in(module)]
    print(json.dumps({"bots": bots, "notes": finder.notes}))
