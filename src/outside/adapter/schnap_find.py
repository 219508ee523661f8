"""Lists the bots in a folder by reading its Python files. None of them is run."""

from __future__ import annotations

import ast
import json
import os
import re
import warnings
from dataclasses import dataclass, field
from inspect import Parameter
from pathlib import Path
from typing import Any

from schnap_arguments import can_be_written, is_generator, parse_types
from schnap_building import Signature, is_needed, merged, without_self

SKIPPED_FOLDERS = {"site-packages", "dist-packages", "node_modules", "__pycache__"}
LARGEST_FILE = 5_000_000

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Written:
    """A default value, as it is written in the file."""

    text: str


@dataclass
class Import:
    """`from MODULE import NAME`. The module is split at its dots."""

    module: list[str]
    name: str


@dataclass(eq=False)
class Module:
    path: Path
    classes: dict[str, ast.ClassDef] = field(default_factory=dict)
    functions: list[ast.FunctionDef] = field(default_factory=list)
    # By the name under which they are known here.
    imports: dict[str, Import] = field(default_factory=dict)
    star_imports: list[list[str]] = field(default_factory=list)
    # The module that `import MODULE as NAME` gives each name.
    aliases: dict[str, str] = field(default_factory=dict)

    def collect(self, statements: list[ast.stmt]) -> None:
        """Notes what importing the file defines."""
        for node in statements:
            if isinstance(node, ast.ClassDef):
                self.classes[node.name] = node
            elif isinstance(node, ast.FunctionDef):
                self.functions.append(node)
            elif isinstance(node, ast.Import):
                self.aliases.update({alias.asname: alias.name for alias in node.names if alias.asname})
            elif isinstance(node, ast.ImportFrom):
                origin = node.module.split(".") if node.module else []
                for alias in node.names:
                    if alias.name == "*":
                        self.star_imports.append(origin)
                    else:
                        self.imports[alias.asname or alias.name] = Import(origin, alias.name)
            elif isinstance(node, (ast.Try, ast.With)):
                self.collect(node.body)
            elif isinstance(node, ast.If) and "__main__" not in ast.unparse(node.test):
                self.collect(node.orelse + node.body)

    def is_called(self, dotted: list[str]) -> bool:
        path = self.path.parent if self.path.stem == "__init__" else self.path.with_suffix("")
        parts = [part for part in dotted if part != "src"]
        return list(path.parts[len(path.parts) - len(parts) :]) == parts


@dataclass(frozen=True)
class Class:
    module: Module
    node: ast.ClassDef

    def method(self, name: str) -> Function | None:
        methods = [node for node in self.node.body if isinstance(node, Function)]
        return next((node for node in reversed(methods) if node.name == name), None)


def is_decorated(node: Function | ast.ClassDef, word: str) -> bool:
    return any(word in ast.unparse(decorator) for decorator in node.decorator_list)


def is_placeholder(method: Function) -> bool:
    """Whether it does nothing but pass or raise, and so waits for a subclass."""
    for node in method.body:
        is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not is_comment and not isinstance(node, (ast.Pass, ast.Raise)):
            return False
    return True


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


class Codebase:
    """The Python files below a folder."""

    def __init__(self) -> None:
        self.modules: list[Module] = []
        self.notes: list[str] = []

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
        source = self.contents(path)
        module = Module(path)
        try:
            module.collect(ast.parse(source).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            # Without its zero bytes, a file in UTF-16 can be searched too.
            if not re.search(rb"def get_move|class \w+\(.*Bot", source.replace(b"\0", b"")):
                return
            line = getattr(error, "lineno", None)
            cause = (f"line {line}: " if line else "") + getattr(error, "msg", str(error))
            self.notes.append(f"{path} may hold a bot, but is not valid Python 3 ({cause})")
        else:
            self.modules.append(module)

    def look_up(self, module: Module, name: str, seen: frozenset[Module]) -> Class | None:
        """The class that a name stands for in a module, if one of the files defines it."""
        if name in module.classes and module not in seen:
            return Class(module, module.classes[name])
        return self.imported(module, name, seen)

    def imported(self, module: Module, name: str, seen: frozenset[Module]) -> Class | None:
        stars = [Import(origin, name) for origin in module.star_imports]
        for source in [module.imports[name]] if name in module.imports else stars:
            found = self.follow(module, source, seen | {module})
            if found:
                return found
        return None

    def follow(self, start: Module, source: Import, seen: frozenset[Module]) -> Class | None:
        def shared_folders(other: Module) -> int:
            return len(os.path.commonprefix([start.path.parent.parts, other.path.parent.parts]))

        named = [one for one in self.modules if one not in seen and one.is_called(source.module)]
        if not named:
            return None
        nearest = max(named, key=lambda one: (shared_folders(one), -len(one.path.parts)))
        return self.look_up(nearest, source.name, seen)

    def lineage(self, start: Class) -> list[Class]:
        """A class, then those of its ancestors that the files define."""
        found = [start]
        for current in found:
            for base in current.node.bases:
                *dotted, name = ast.unparse(base).partition("[")[0].split(".")
                if dotted:
                    parent = self.follow(current.module, Import(dotted, name), frozenset())
                elif name == current.node.name:
                    parent = self.imported(current.module, name, frozenset())
                else:
                    parent = self.look_up(current.module, name, frozenset())
                if parent and parent not in found:
                    found.append(parent)
        return found

    def is_bot(self, candidate: Class) -> bool:
        lineage = self.lineage(candidate)
        methods: dict[str, Function] = {}
        for ancestor in lineage:
            for node in ancestor.node.body:
                if isinstance(node, Function):
                    methods.setdefault(node.name, node)
        if any(is_decorated(method, "abstract") for method in methods.values()):
            return False

        if any(is_schnap_bot(ancestor) for ancestor in lineage):
            return "choose" in methods and not is_placeholder(methods["choose"])

        get_move = methods.get("get_move")
        if get_move is None:
            return installed_parent(lineage) is not None
        if is_placeholder(get_move):
            return False

        # The engine has classes with a get_move too, which take other things.
        bases = [name for one in lineage for name in base_names(one)]
        taken = [one.arg for one in get_move.args.posonlyargs + get_move.args.args]
        is_named_so = any(name.endswith("Bot") for name in [candidate.node.name, *bases])
        if is_named_so or taken[1:] == ["state"]:
            return True
        return taken[2:] == ["leader_move"] and candidate.node.name != "BotState"

    def signature(self, bot: Class) -> Signature:
        lineage = self.lineage(bot)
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
        classes = [Class(module, node) for node in module.classes.values()]
        bots = [one for one in classes if self.is_bot(one)]
        found = [entry(module, "class", bot.node.name, self.signature(bot)) for bot in bots]
        for function in module.functions:
            returned = parse_types(ast.unparse(function.returns)) if function.returns else set()
            is_factory = returned == {"Bot"} or returned & {bot.node.name for bot in bots}
            if is_factory and not function.name.startswith("_"):
                signature = merged([parameters_of(function)])
                found.append(entry(module, "factory", function.name, signature))
        return found


def is_schnap_bot(one: Class) -> bool:
    """Whether `schnap.Bot` is among a class's own bases."""
    module = one.module
    for base in one.node.bases:
        first, *rest = ast.unparse(base).split(".")
        if first in module.imports:
            origin = [*module.imports[first].module, module.imports[first].name]
        elif ["schnap"] in module.star_imports and not rest and first not in module.classes:
            origin = ["schnap", first]
        else:
            origin = [module.aliases.get(first, first)]
        if origin + rest in (["schnap", "Bot"], ["schnap", "bot", "Bot"]):
            return True
    return False


def base_names(one: Class) -> list[str]:
    """The names of a class's bases, as they are called where they are defined."""
    names = [ast.unparse(base).rpartition(".")[2] for base in one.node.bases]
    imports = one.module.imports
    return [imports[name].name if name in imports else name for name in names]


def installed_parent(lineage: list[Class]) -> str | None:
    """The bot that a class inherits from, if none of the files defines it: RandBot, say."""
    defined = {one.node.name for one in lineage}
    for name in [name for one in lineage for name in base_names(one)]:
        if re.fullmatch(r"\w+Bot", name) and name not in defined:
            return name
    return None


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
    # Odd escapes in the project's strings are no concern of ours.
    warnings.simplefilter("ignore")
    top = Path(place)
    if top.is_absolute() and top.is_relative_to(Path.cwd()):
        top = top.relative_to(Path.cwd())
    codebase = Codebase()
    if top.is_dir():
        codebase.read_folder(top)
    else:
        codebase.read_file(top)
    bots = [bot for module in codebase.modules for bot in codebase.bots_in(module)]
    print(json.dumps({"bots": bots, "notes": codebase.notes}))
