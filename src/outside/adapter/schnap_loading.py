"""Imports a user's module the way their own project would."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple

# This module's own code, which a process that the bot starts needs too.
CODE = sys._getframe().f_code
# The modules that define the cards and the moves. There must never be two copies of them.
CORE_MODULES = ("game", "deck")
RELATIVE_IMPORT = r"^\s*from\s+\."

SearchPath = Sequence[str] | None


class RefusalError(Exception):
    """A fault in how the bot was named or built. Its message is for the user."""


class Project(NamedTuple):
    """A bot's module, and the course project around it."""

    # The package that the bot is written for: a course framework, or ours.
    generation: Literal["api", "schnapsen", "schnap"]
    # The bot's file, or the dotted name of its module.
    source: Path | str
    # The folder that the project is run from.
    root: Path
    # The project's own `api` or `schnapsen` folder, if it has one.
    framework: Path | None
    # The folders that the bot's relative paths may be meant from, the likeliest first.
    folders: list[Path]


def lacks(what: str, package: str) -> RefusalError:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return RefusalError(
        f"this Python lacks {what}. Install it with `{python} -m pip install {package}`, or name another Python "
        "with --python"
    )


def text_of(file: Path) -> str:
    """A file's text, good enough to search in. It is empty if there is no such file."""
    return file.read_text(encoding="utf-8-sig", errors="replace") if os.path.isfile(file) else ""


def mentions(text: str, pattern: str) -> bool:
    return re.search(pattern, text, re.MULTILINE) is not None


def imports(text: str, package: str) -> bool:
    return mentions(text, rf"^\s*(from|import)\s+(src\.)?{package}\b")


def upwards(folder: Path) -> list[Path]:
    return [folder, *folder.parents]


class FrameworkAliases:
    """Makes `src.schnapsen.game` and `game` the very same module as `schnapsen.game`."""

    def find_spec(self, name: str, path: SearchPath, target: object = None) -> ModuleSpec | None:
        if name in ("src", "schnapsen.src") and PathFinder.find_spec(name, path) is None:
            return ModuleSpec(name, None, is_package=True)
        real_name = self.real_name(name, path)
        if real_name is None:
            return None
        return ModuleSpec(name, self, loader_state=real_name)  # type: ignore[arg-type]

    def real_name(self, name: str, path: SearchPath) -> str | None:
        through_src = re.fullmatch(r"(?:.*\.)?src\.(schnapsen(\..*)?)", name)
        if through_src:
            return through_src[1]

        last = name.rpartition(".")[2]
        real_name = f"schnapsen.{last}"
        if last not in CORE_MODULES or name == real_name:
            return None
        found = PathFinder.find_spec(name, path)
        if found is None or found.origin is None:
            return real_name if name == last else None
        homes = getattr(sys.modules.get("schnapsen"), "__path__", [])
        is_same_file = Path(found.origin).resolve().parent in [Path(h).resolve() for h in homes]
        return real_name if is_same_file else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)


def add_package(name: str, folder: Path) -> None:
    """Makes a folder importable under a name that it does not have."""
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = importlib.util.module_from_spec(spec)


def has_old_framework(folder: Path) -> bool:
    if os.path.isfile(folder / "api" / "_state.py"):
        return True
    return mentions(text_of(folder / "api" / "__init__.py"), r"\bState\b")


def find_old_root(home: Path, text: str) -> Path | None:
    """The folder that holds the bot's `api`, if the bot is for the framework of 2017-2022."""
    if not imports(text, "api"):
        if imports(text, "(schnapsen|game)"):
            return None
        return next((folder for folder in upwards(home) if has_old_framework(folder)), None)

    beside = [api.parent for folder in (home, Path.cwd()) for api in sorted(folder.glob("*/api"))]
    for folder in [*upwards(home), *upwards(Path.cwd()), *beside]:
        if has_old_framework(folder):
            return folder
    has_other_api = importlib.util.find_spec("api") or PathFinder.find_spec("api", [str(home)])
    if has_other_api or imports(text, "(schnapsen|game)"):
        return None
    raise RefusalError(
        "it imports `api`, the framework of 2017-2022, but there is no such folder in or "
        f"above {home}; copy the course's `api` folder there"
    )


def copies_below(folder: Path) -> list[Path]:
    """The copies of the `schnapsen` package in a folder's subfolders."""
    games = [*folder.glob("*/schnapsen/game.py"), *folder.glob("*/src/schnapsen/game.py")]
    return sorted(game.parent for game in games)


def find_fork(home: Path, text: str) -> Path | None:
    """The project's own `schnapsen` package. It may hold bots only, and no engine."""
    for folder in upwards(home):
        for package in (folder / "src" / "schnapsen", folder / "schnapsen"):
            if os.path.isfile(package / "game.py") or package / "bots" in upwards(home):
                return package

    if not imports(text, "schnapsen"):
        # The framework's files may lie loose in the project, or in a package with another name.
        named = re.findall(r"^\s*from\s+([\w.]+)\.game\s+import", text, re.MULTILINE)
        for folder in [home, home.parent, Path.cwd()]:
            for package in [folder, *(folder.joinpath(*name.split(".")) for name in named)]:
                if "class PlayerPerspective" in text_of(package / "game.py"):
                    return package

    # A script may reach a copy in a folder nearby, which it then names.
    if "sys.path" in text or ".src.schnapsen" in text:
        for folder in [home, home.parent, Path.cwd()]:
            for package in copies_below(folder):
                name = re.escape(package.relative_to(folder).parts[0])
                if mentions(text, rf"""["'/\\]{name}["'/\\]|\b{name}\.src\."""):
                    return package

    # With none installed, one below the current folder must be meant.
    installed = importlib.util.find_spec("schnapsen")
    if installed is None or installed.origin is None:
        return next(iter(copies_below(Path.cwd())), None)
    return None


def refuse_impostor() -> None:
    """Refuses a file or folder of the user's that Python would take for the framework."""
    found = importlib.util.find_spec("schnapsen")
    if found is None or found.origin is None or "-packages" in found.origin:
        return
    folders = found.submodule_search_locations
    if folders and PathFinder.find_spec("schnapsen.game", folders):
        return
    culprit = Path(folders[0] if folders else found.origin)
    shown = os.path.join(".", culprit.name) if culprit.parent == Path.cwd() else culprit
    raise RefusalError(f"{shown} hides the course framework, which has the same name; rename it")


def import_framework(fork: Path | None) -> None:
    """Imports `schnapsen.game`: the project's own if it has one, else the installed one."""
    has_engine = fork is not None and (fork / "game.py").is_file()
    if fork and has_engine:
        if fork.name == "schnapsen" and (fork / "__init__.py").is_file():
            sys.path.insert(0, str(fork.parent))
        else:
            add_package("schnapsen", fork)
            sys.path.append(str(fork))
    else:
        refuse_impostor()
    sys.meta_path.insert(0, FrameworkAliases())

    try:
        importlib.import_module("schnapsen.game")
    except ModuleNotFoundError as error:
        if error.name not in ("schnapsen", "schnapsen.game"):
            raise
        raise lacks("the course framework", "schnapsen") from None

    if fork and not has_engine:
        sys.modules["schnapsen"].__path__ = [*sys.modules["schnapsen"].__path__, str(fork)]
        importlib.import_module("schnapsen.bots").__path__.append(str(fork / "bots"))


def import_own_package() -> None:
    """Imports `schnap`, which is not on PyPI, so that `lacks` would give the wrong advice."""
    found = importlib.util.find_spec("schnap")
    if found is None or found.origin is None:
        raise RefusalError(
            f"{sys.executable} lacks the `schnap` package, which a schnap.Bot needs. Install it as schnap's README "
            "says, or name another Python with --python"
        )
    if not hasattr(importlib.import_module("schnap"), "Bot"):
        raise RefusalError(f"{found.origin} hides the `schnap` package, which has the same name; rename it")


def file_in(folder: Path) -> Path:
    """The file that a bot's folder stands for."""
    namesake = folder / f"{folder.name}.py"
    initialiser = folder / "__init__.py"
    if mentions(text_of(namesake), r"^class Bot\b"):
        return namesake
    if mentions(text_of(initialiser), r"^\s*(from|import|class|def)\s"):
        return initialiser
    if namesake.is_file():
        return namesake
    raise RefusalError(
        f"{folder} is a folder without a {namesake.name}; name the bot's .py file. "
        "`schnap bots --find` lists the bots in a folder"
    )


def locate(source: Path) -> Path | str:
    """The bot's file. A dotted name is left to Python, unless it is in a project of 2017-2022."""
    if source.is_file():
        return source.resolve()
    if source.is_dir():
        return file_in(source.resolve())

    path = Path.cwd().joinpath(*source.name.split("."))
    if any(has_old_framework(folder) for folder in path.parents):
        if path.with_suffix(".py").is_file():
            return path.with_suffix(".py")
        if path.is_dir():
            return file_in(path)
    return source.name


def survey(source: Path) -> Project:
    """Works out which project a bot belongs to, without running any of it."""
    located = locate(source)
    home = located.parent if isinstance(located, Path) else Path.cwd()
    text = text_of(located) if isinstance(located, Path) else ""

    is_new = isinstance(located, str) and located.startswith("schnapsen.")
    old_root = None if is_new else find_old_root(home, text)
    if old_root:
        return Project("api", located, old_root, old_root / "api", [old_root, Path.cwd(), home])

    fork = find_fork(home, text)
    if fork is None:
        root = Path.cwd() if Path.cwd() in upwards(home) else home
        folders = [home]
    elif fork.parent.name == "src":
        root = fork.parent.parent
        folders = [root, fork.parent, home]
    else:
        root = home if fork == home else fork.parent
        folders = [root, fork.parent.parent, home]
    return Project("schnapsen", located, root, fork, [Path.cwd(), *folders])


def enter(project: Project) -> None:
    """Sets up the import path and imports the project's framework."""
    if project.generation == "api":
        sys.path.insert(0, str(project.root))
        importlib.import_module("api")
    elif project.generation == "schnap":
        import_own_package()
    else:
        import_framework(project.framework)
    sys.path.extend(str(folder) for folder in project.folders)


def prepare(source: Path) -> Project:
    """Finds a bot's project and imports its framework, but not yet the bot.

    `source` is a file, a bot's folder, or a path whose last part is a module's dotted name.
    """
    # An empty entry stands for the current folder, which may change.
    sys.path[:] = [entry or os.getcwd() for entry in sys.path]
    project = survey(source)
    enter(project)
    return project


def prepare_native(source: Path) -> Project:
    """The same for a `schnap.Bot`, which needs no course framework."""
    sys.path[:] = [entry or os.getcwd() for entry in sys.path]
    located = locate(source)
    home = located.parent if isinstance(located, Path) else Path.cwd()
    root = Path.cwd() if Path.cwd() in upwards(home) else home
    project = Project("schnap", located, root, None, [Path.cwd(), home])
    enter(project)
    return project


def package_of(project: Project, file: Path) -> str | None:
    """The package that the file belongs to, if any. It is made importable."""
    folder = file.parent
    fork = project.framework
    if project.generation == "api" and project.root in folder.parents:
        parts = folder.relative_to(project.root).parts
    elif project.generation == "schnapsen" and fork and fork in file.parents:
        parts = ("schnapsen", *folder.relative_to(fork).parts)
    else:
        top = folder
        while (top / "__init__.py").is_file() and top != top.parent:
            top = top.parent
        parts = folder.relative_to(top).parts
        if parts:
            sys.path.insert(0, str(top))
    is_importable = parts and not any("." in part for part in parts)
    return ".".join(parts) if is_importable else None


def run_file(file: Path, name: str) -> ModuleType:
    """Imports a file under the given name."""
    if name in sys.modules:
        return sys.modules[name]
    loader = importlib.machinery.SourceFileLoader(name, str(file))
    spec = ModuleSpec(name, loader, origin=str(file))
    spec.has_location = True
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def is_name_free(name: str, file: Path) -> bool:
    """Whether `import name` means this file, or nothing at all."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None) == str(file)
    found = importlib.util.find_spec(name)
    return found is None or found.origin == str(file)


def load(project: Project) -> ModuleType:
    """Imports the bot's module."""
    file = project.source
    if isinstance(file, str):
        try:
            return importlib.import_module(file)
        except ModuleNotFoundError as error:
            if not f"{file}.".startswith(f"{error.name}."):
                raise
            raise RefusalError(
                f"there is no file, folder or module `{file}`; `schnap bots --find` lists the "
                "bots in the current folder"
            ) from None

    name = file.stem.replace(".", "_")
    text = text_of(file)
    has_relative_imports = mentions(text, RELATIVE_IMPORT)
    package = package_of(project, file)
    if package and name == "__init__":
        return importlib.import_module(package)

    # Importing `schnapsen.bots` takes seconds and needs scikit-learn, so it is avoided if possible.
    stands_alone = package == "schnapsen.bots" and not has_relative_imports and package not in text
    if package is None:
        sys.path.insert(0, str(file.parent))
    elif not stands_alone:
        try:
            importlib.import_module(package)
        except Exception:
            # A script runs although its package is broken. One with relative imports is no script.
            if has_relative_imports:
                raise
        else:
            return run_file(file, f"{package}.{name}")

    if has_relative_imports or not is_name_free(name, file):
        add_package("schnap_user", file.parent)
        name = f"schnap_user.{name}"
    return run_file(file, name)
