"""Keeps two bots apart that share a process with their engine: each has its own modules, import path and folder."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from schnap_building import find_maker, make_bot, signature_of
from schnap_loading import Project, RefusalError, load, project_of
from schnap_script import SCRIPT
from schnap_seeds import Seeds
from schnap_slate import SLATE

# The framework's own bots, by schnap's names for them: the file and the class since 2023.
COURSE_BOTS = {"rand": ("rand.py", "RandBot"), "rdeep": ("rdeep.py", "RdeepBot")}


def course_bot(entry: dict[str, Any], engine: Project) -> dict[str, Any]:
    """The entry that builds the framework's own `rand` or `rdeep`."""
    kind = entry["course_bot"]
    file, maker = COURSE_BOTS[kind]
    if engine.generation == "api":
        places = [engine.root / "bots" / kind / file]
        maker = "Bot"
    else:
        homes = [*sys.modules["schnapsen"].__path__, *(os.path.join(folder, "schnapsen") for folder in sys.path)]
        places = [Path(home, "bots", file) for home in homes]
    source = next((place for place in places if place.is_file()), None)
    if source is None:
        raise RefusalError(
            f"this engine plays with the framework's own {kind}, but {places[0]} is missing; put it back"
        )
    return {"source": str(source), "maker": maker, "workdir": None, "arguments": dict(entry["arguments"])}


def reach_own_copy(project: Project) -> None:
    """Lets a bot import the other files of its own copy of the framework, though the engine is that of another."""
    if project.generation == "api":
        sys.path.insert(0, str(project.root))
    elif project.framework and str(project.framework) not in sys.modules["schnapsen"].__path__:
        package = sys.modules["schnapsen"]
        package.__path__ = [str(project.framework), *package.__path__]
    sys.path.extend(str(folder) for folder in project.folders)


def build(entry: dict[str, Any], engine: Project, seeds: Seeds) -> Any:
    if "course_bot" in entry:
        entry = course_bot(entry, engine)
        framework = Path(entry["source"]).parents[1] if engine.generation == "schnapsen" else engine.framework
        project = engine._replace(source=Path(entry["source"]), framework=framework)
        reach_own_copy(project)
        # The RandBot of January 2023 takes a seed, and makes its own generator.
        if "seed" in signature_of(find_maker(project, load(project), entry["maker"])).parameters:
            entry["arguments"]["seed"] = "0"
        return make_bot(project, entry, seeds)

    project = project_of(entry, is_native=False)
    if project.generation != engine.generation:
        raise RefusalError("it is written for another version of the framework than the engine; leave one out")
    reach_own_copy(project)
    return make_bot(project, entry, seeds)


class Room:
    """One bot, with all that it has imported. Only one room of a process is entered at a time."""

    def __init__(self, entry: dict[str, Any], engine: Project, files: set[str]) -> None:
        """Builds the bot, adds what it reads to `files`, and leaves the room."""
        self.shared = set(SLATE.own_modules())
        path, folder = sys.path, os.getcwd()
        package = sys.modules["api" if engine.generation == "api" else "schnapsen"]
        package_path = package.__path__
        # Otherwise `from schnapsen import bots` would find the other bot's copy, without importing it.
        if "schnapsen.bots" not in self.shared:
            vars(package).pop("bots", None)
        sys.path = list(path)

        SLATE.opened = set()
        self.seeds = Seeds()
        self.bot = build(entry, engine, self.seeds)
        files.update(SLATE.files_read())

        self.module_count = 0
        self.folder_changes = -1
        self.path = sys.path
        self.script = SCRIPT.now
        self.leave()
        sys.path, package.__path__ = path, package_path
        os.chdir(folder)

    def leave(self) -> None:
        modules = sys.modules
        if len(modules) != self.module_count:
            self.modules = {name: one for name, one in SLATE.own_modules().items() if name not in self.shared}
            self.module_count = len(modules)
        for name in self.modules:
            del modules[name]
        if self.folder_changes != SLATE.folder_changes:
            self.folder_changes = SLATE.folder_changes
            self.folder = os.getcwd()

    def enter(self, last: Room | None) -> None:
        """Leaves the `last` room first."""
        if last:
            last.leave()
        sys.modules.update(self.modules)
        sys.path = self.path
        Seeds.current = self.seeds
        SCRIPT.now = self.script
        if last is None or last.folder != self.folder:
            os.chdir(self.folder)
