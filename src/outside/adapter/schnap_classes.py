"""Follows classes to their ancestors across the user's files, and tells which of them are bots."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from schnap_scanner import Function, Import, Source, scan


class Module(NamedTuple):
    path: Path
    source: Source


class Class(NamedTuple):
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


def is_schnap_bot(one: Class) -> bool:
    """Whether `schnap.Bot` is among a class's own bases."""
    source = one.module.source
    for base in one.node.bases:
        first, *rest = ast.unparse(base).split(".")
        origin = [first]
        if first in source.names:
            origin = [*source.names[first].module, *filter(None, [source.names[first].name])]
        elif Import(("schnap",), "*") in source.star_imports and not rest and first not in source.classes:
            origin = ["schnap", first]
        if origin + rest in (["schnap", "Bot"], ["schnap", "bot", "Bot"]):
            return True
    return False


def base_names(one: Class) -> list[str]:
    """The names of a class's bases, as they are called where they are defined."""
    names = [ast.unparse(base).rpartition(".")[2] for base in one.node.bases]
    imported = one.module.source.names
    return [imported[name].name if name in imported else name for name in names]


def installed_parent(lineage: list[Class]) -> str | None:
    """The bot that a class inherits from, if none of the files defines it: RandBot, say."""
    defined = {one.node.name for one in lineage}
    for name in [name for one in lineage for name in base_names(one)]:
        if re.fullmatch(r"\w+Bot", name) and name not in defined:
            return name
    return None


def methods_of(lineage: list[Class]) -> dict[str, Function]:
    methods: dict[str, Function] = {}
    for ancestor in lineage:
        for node in ancestor.node.body:
            if isinstance(node, Function):
                methods.setdefault(node.name, node)
    return methods


class Codebase:
    """Some files, indexed so that following an import takes no longer where there are more of them."""

    def __init__(self, modules: list[Module]) -> None:
        self.modules = modules
        # By a folder and a dotted name: the least deep module below that folder whose path ends so.
        self.below: dict[tuple[tuple[str, ...], tuple[str, ...]], Module] = {}
        for module in sorted(modules, key=lambda one: len(one.path.parts)):
            folder = module.path.parent.parts
            whole = folder if module.path.stem == "__init__" else (*folder, module.path.stem)
            dotted = tuple(part for part in whole if part != "src")
            for depth in range(len(folder) + 1):
                for start in range(len(dotted) + 1):
                    self.below.setdefault((folder[:depth], dotted[start:]), module)
        self.found: dict[tuple[Module, str], Class | None] = {}

    def module_of(self, imported: Import, start: Module) -> Module | None:
        """Of several with its name, the one that shares most folders with the importing file."""
        folder = start.path.parent.parts
        dotted = tuple(part for part in imported.module if part != "src")
        for depth in range(len(folder) - max(imported.level - 1, 0), -1, -1):
            module = self.below.get((folder[:depth], dotted))
            if module and module != start:
                return module
        return None

    def origins(self, module: Module, name: str) -> Iterator[tuple[Module, str]]:
        """Where a module may have imported a name from, and what it is called there."""
        source = module.source
        for imported in [source.names[name]] if name in source.names else reversed(source.star_imports):
            origin = self.module_of(imported, module)
            if origin:
                yield origin, name if imported.name == "*" else imported.name

    def look_up(self, module: Module, name: str) -> Class | None:
        """The class that a name stands for in a module, if one of the files defines it."""
        if name in module.source.classes:
            return Class(module, module.source.classes[name])
        return self.imported(module, name)

    def imported(self, module: Module, name: str) -> Class | None:
        """Visits each module once, and skips those whose answer an earlier search has found."""
        waiting = [(module, name)]
        seen = set(waiting)
        found = None
        for place in waiting:
            origin, name_there = place
            if place != waiting[0] and name_there in origin.source.classes:
                found = Class(origin, origin.source.classes[name_there])
            elif place in self.found:
                found = self.found[place]
            else:
                further = [one for one in self.origins(*place) if one not in seen]
                seen.update(further)
                waiting += further
            if found:
                break
        self.found.update(dict.fromkeys(waiting[:1] if found else waiting, found))
        return found

    def parent(self, heir: Class, base: ast.expr) -> Class | None:
        *dotted, name = ast.unparse(base).partition("[")[0].split(".")
        if dotted:
            alias = heir.module.source.names.get(dotted[0], Import((dotted[0],)))
            whole = (*alias.module, *filter(None, [alias.name]), *dotted[1:])
            module = self.module_of(Import(whole, level=alias.level), heir.module)
            return self.look_up(module, name) if module else None
        return self.imported(heir.module, name) if name == heir.node.name else self.look_up(heir.module, name)

    def lineage(self, start: Class) -> list[Class]:
        """A class, then those of its ancestors that the files define."""
        found = [start]
        for heir in found:
            parents = [self.parent(heir, base) for base in heir.node.bases]
            found += [parent for parent in parents if parent and parent not in found]
        return found

    def is_bot(self, candidate: Class) -> bool:
        lineage = self.lineage(candidate)
        methods = methods_of(lineage)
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


def is_native(files: list[Path], maker: str | None) -> bool:
    """Whether the bot in the first of these files is a `schnap.Bot`, and not one for a course framework.

    The other files are its helpers, and `maker` is the class or the factory that the user named.
    """
    modules = [Module(file, scan(file)) for file in files]
    if not any(module.source.imports_package("schnap") for module in modules):
        return False

    # A course bot may use our package too, so the nearest class that makes moves decides.
    codebase = Codebase(modules)
    named = codebase.look_up(modules[0], maker) if maker else None
    groups = [[Class(module, node) for node in module.source.classes.values()] for module in modules]
    for group in [[named], *groups] if named else groups:
        lineages = [codebase.lineage(one) for one in group]
        others = [lineage for lineage in lineages if not any(map(is_schnap_bot, lineage))]
        if any("get_move" in methods_of(lineage) or installed_parent(lineage) for lineage in others):
            return False
        if len(others) < len(lineages):
            return True
    return not any(module.source.imports_package("schnapsen", "api") for module in modules)
