"""Imports a user's module the way their own project would."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from schnap_aliases import FRAMEWORK_ALIASES
from schnap_kept import import_engine
from schnap_libraries import is_library_file
from schnap_scanner import Import, Source, files_of, scan, with_helpers
from schnap_slate import SLATE


class RefusalError(Exception):
    """A fault in how the bot was named or built. Its message is for the user."""


class Project(NamedTuple):
    """A bot's module, and the course project around it."""

    # The package that the bot is written for: a course framework, or ours.
    generation: Literal["api", "schnapsen", "schnap"]
    # The bot's file, or the dotted name of its module. A bot object has neither.
    source: Path | str
    # The folder that the project is run from.
    root: Path
    # The project's own `api` or `schnapsen` folder, if it has one.
    framework: Path | None
    # The folders that the bot's relative paths may be meant from, the likeliest first.
    folders: list[Path]


def lacks(what: str, *installs: str) -> RefusalError:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    commands = " and then ".join(f"`{python} -m pip install {install}`" for install in installs)
    return RefusalError(f"this Python lacks {what}. Install it with {commands}, or name another Python with --python")


def lacks_framework() -> RefusalError:
    # The framework asks for a release of scikit-learn that was never built for Python 3.14.
    installs = ["schnapsen"] if sys.version_info < (3, 14) else ["schnapsen --no-deps", "scikit-learn flask"]
    return lacks("the course framework", *installs)


def upwards(folder: Path) -> list[Path]:
    return [folder, *folder.parents]


def add_package(name: str, folder: Path) -> None:
    """Makes a folder importable under a name that it does not have."""
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = importlib.util.module_from_spec(spec)


def has_old_framework(folder: Path) -> bool:
    if os.path.isfile(folder / "api" / "_state.py"):
        return True
    package = scan(folder / "api" / "__init__.py")
    return "State" in package.names or "State" in package.classes


def find_old_root(home: Path, bot: Source) -> Path | None:
    """The folder that holds the bot's `api`, if the bot is for the framework of 2017-2022."""
    if not bot.imports_package("api"):
        if bot.imports_package("schnapsen", "game"):
            return None
        return next((folder for folder in upwards(home) if has_old_framework(folder)), None)

    beside = [api.parent for folder in (home, Path.cwd()) for api in sorted(folder.glob("*/api"))]
    for folder in [*upwards(home), *upwards(Path.cwd()), *beside]:
        if has_old_framework(folder):
            return folder
    has_other_api = importlib.util.find_spec("api") or PathFinder.find_spec("api", [str(home)])
    if has_other_api or bot.imports_package("schnapsen", "game"):
        return None
    raise RefusalError(
        "it imports `api`, the framework of 2017-2022, but there is no such folder in or "
        f"above {home}; copy the course's `api` folder there"
    )


def copies_below(folder: Path) -> list[Path]:
    """The copies of the `schnapsen` package in a folder's subfolders."""
    games = [*folder.glob("*/schnapsen/game.py"), *folder.glob("*/src/schnapsen/game.py")]
    return sorted(game.parent for game in games)


def find_fork(home: Path, bot: Source) -> Path | None:
    """The project's own `schnapsen` package. It may hold bots only, and no engine."""
    for folder in upwards(home):
        for package in (folder / "src" / "schnapsen", folder / "schnapsen"):
            if os.path.isfile(package / "game.py") or package / "bots" in upwards(home):
                return package

    if not bot.imports_package("schnapsen"):
        # The framework's files may lie loose in the project, or in a package with another name.
        named = [one.module[:-1] for one in bot.imports if one.module[-1:] == ("game",)]
        for folder in [home, home.parent, Path.cwd()]:
            for package in [folder, *(folder.joinpath(*name) for name in named)]:
                if "PlayerPerspective" in scan(package / "game.py").classes:
                    return package

    # A script may reach a copy in a folder nearby, which it then names.
    named_folders = {one.module[place - 1] for one in bot.imports for place in places_of("src", one.module)}
    if bot.imports_package("sys"):
        named_folders.update(name for text in bot.texts for name in re.split(r"[/\\]", text))
    for folder in [home, home.parent, Path.cwd()] if named_folders else []:
        for package in copies_below(folder):
            if package.relative_to(folder).parts[0] in named_folders:
                return package

    # The course's repository may be cloned beside the bot, or unpacked there as `schnapsen-main`.
    for folder in [home, Path.cwd()] if Path.cwd() in home.parents else [home]:
        for game in sorted(folder.glob("schnapsen*/src/schnapsen/game.py")):
            return game.parent

    # With none installed, one below the current folder must be meant.
    return None if installed_framework() else next(iter(copies_below(Path.cwd())), None)


def places_of(name: str, module: tuple[str, ...]) -> list[int]:
    """Where a name stands in a dotted one, unless that is at its start."""
    return [place for place in range(1, len(module)) if module[place] == name]


def installed_framework() -> Path | None:
    found = importlib.util.find_spec("schnapsen")
    return Path(found.origin).parent if found and found.origin else None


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
    sys.meta_path.insert(0, FRAMEWORK_ALIASES)

    try:
        import_engine("schnapsen.game", (fork if has_engine else installed_framework()) or Path())
    except ModuleNotFoundError as error:
        if error.name not in ("schnapsen", "schnapsen.game"):
            raise
        raise lacks_framework() from None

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
    package = importlib.import_module("schnap")
    if not hasattr(package, "Bot"):
        raise RefusalError(f"{found.origin} hides the `schnap` package, which has the same name; rename it")
    SLATE.guard("schnap", package)
    SLATE.guard("schnap.Bot", package.Bot)


def file_in(folder: Path) -> Path:
    """The file that a bot's folder stands for."""
    namesake = folder / f"{folder.name}.py"
    initialiser = folder / "__init__.py"
    if "Bot" in scan(namesake).classes:
        return namesake
    package = scan(initialiser)
    if package.imports or package.classes or package.functions:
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


def files_of_bot(source: Path) -> list[Path]:
    """A bot's file, and then the user's files that it imports."""
    located = locate(source)
    if isinstance(located, Path):
        return with_helpers([located], [located.parent])
    return with_helpers(reversed(files_of(Import(tuple(located.split("."))), Path.cwd())), [Path.cwd()])


def survey(source: Path) -> Project:
    """Works out which project a bot belongs to, without running any of it.

    `source` is a file, a bot's folder, or a path whose last part is a module's dotted name.
    """
    located = locate(source)
    home = located.parent if isinstance(located, Path) else Path.cwd()
    bot = scan(located) if isinstance(located, Path) else Source("")
    if isinstance(bot.fault, SyntaxError):
        # Without its imports, we would guess at its framework, and complain of the wrong thing.
        compile(Path(located).read_bytes(), located, "exec")

    is_new = isinstance(located, str) and located.startswith("schnapsen.")
    old_root = None if is_new else find_old_root(home, bot)
    if old_root:
        return Project("api", located, old_root, old_root / "api", [old_root, Path.cwd(), home])

    fork = find_fork(home, bot)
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


def project_of(entry: dict[str, Any], is_native: bool) -> Project:
    """The project of a bot as the runner describes it: by its `source`, or as an `object` of another Python."""
    if "object" in entry:
        sys.path[:0] = entry["object"]["path"]
        folder = entry["object"]["framework"]
        framework = Path(folder) if folder and not is_library_file(folder) else None
        return Project("schnap" if is_native else "schnapsen", "", Path.cwd(), framework, [Path.cwd()])

    source = Path(entry["source"]).resolve()
    if not is_native:
        return survey(source)
    located = locate(source)
    home = located.parent if isinstance(located, Path) else Path.cwd()
    root = Path.cwd() if Path.cwd() in upwards(home) else home
    return Project("schnap", located, root, None, [Path.cwd(), home])


def enter(project: Project) -> None:
    """Sets up the import path and imports the project's framework, but not yet the bot."""
    SLATE.hide_libraries(set(project.folders))
    if project.generation == "api":
        sys.path.insert(0, str(project.root))
        import_engine("api", project.root / "api")
    elif project.generation == "schnap":
        import_own_package()
    else:
        import_framework(project.framework)
    sys.path.extend(str(folder) for folder in project.folders)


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
        SLATE.claimed.add(file.partition(".")[0])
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
    bot = scan(file)
    has_relative_imports = bot.has_relative_imports()
    package = package_of(project, file)
    if is_library_file(str(file)):
        SLATE.claimed.add((package or name).partition(".")[0])
    if package and name == "__init__":
        return importlib.import_module(package)

    # A project's `schnapsen.bots` may run all its bots' files, so it is not imported without need.
    imports_others = has_relative_imports or any("bots" in (*one.module, one.name) for one in bot.imports)
    stands_alone = package == "schnapsen.bots" and not imports_others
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
