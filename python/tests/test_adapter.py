"""The adapter's modules, without the runner."""

import importlib
import json
import subprocess
import sys
from pathlib import Path
from traceback import FrameSummary

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "src" / "outside" / "adapter"


@pytest.fixture
def adapter(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return lambda name: importlib.import_module(f"schnap_{name}")


def write(**files):
    for name, text in files.items():
        path = Path(name.replace("__", "/") + ".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def run_apart(code):
    """What some code prints in a Python of its own, since the adapter changes the one that it is in."""
    start = f"import sys; sys.path[:0] = [{str(FOLDER)!r}, '.']\n"
    done = subprocess.run([sys.executable, "-B", "-c", start + code], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_slow_start_is_blamed_on_the_file_that_is_being_imported(adapter):
    advice = adapter("console").advice_for_a_slow_start
    bot = FrameSummary("project/mine.py", 1, "<module>")
    library = "env/site-packages/torch/__init__.py"
    assert "loading a library" in advice([bot, FrameSummary(library, 1, "<module>")])
    assert "__main__" in advice([bot, FrameSummary(library, 1, "fit")])
    assert advice([FrameSummary("project/mine.py", 1, "__init__")]) == ""


def test_helpers_are_found_wherever_they_are_imported_but_not_in_comments(adapter):
    bot = "import a  # import b\n'import c'\ndef f():\n    from pack import (\n        d,\n    )\n    __import__('e')"
    write(bot=bot, a="import bot", b="", c="", pack__d="from . import f", pack__f="", e="def (")
    found = adapter("scanner").with_helpers([Path("bot.py")], [Path()])
    assert sorted(file.stem for file in found) == ["a", "bot", "d", "e", "f"]


OURS = "class New(schnap.Bot):\n    def choose(self, turn): ...\n"
COURSE = "class Old(Bot):\n    def get_move(self, view, lead): ...\n"


@pytest.mark.parametrize(
    ("text", "maker", "expected"),
    [
        ("import schnap\n# def get_move(self):\n" + OURS, None, True),
        ("import schnap\n" + OURS + "    def get_move(self): ...", None, True),
        ("import schnap, schnapsen\n" + OURS + COURSE, "New", True),
        ("import schnap, schnapsen\n" + OURS + COURSE, "Old", False),
        ("import schnapsen\n# import schnap\ndef choose(): ...", None, False),
        ("from base import New as Base\nclass Heir(Base): pass", None, True),
    ],
)
def test_the_kind_of_a_bot_goes_by_its_classes(adapter, text, maker, expected):
    write(bot=text, base="import schnap\n" + OURS)
    files = adapter("scanner").with_helpers([Path("bot.py")], [])
    assert adapter("classes").is_native(files, maker) == expected


def test_star_imports_are_followed_once_each(adapter, monkeypatch):
    for number in range(30):
        stars = "".join(f"from b{earlier} import *\n" for earlier in range(number))
        write(**{f"b{number}": stars + COURSE.replace("Old", f"Bot{number}").replace("...", "return 1")})
    codebase = adapter("classes").Codebase
    steps = []
    follow = codebase.module_of
    monkeypatch.setattr(codebase, "module_of", lambda *given: steps.append(1) or follow(*given))
    finder = adapter("find").Finder(Path())
    assert sum(len(finder.bots_in(module)) for module in finder.modules) == 30
    assert len(steps) <= 30 * 29 / 2


def test_an_old_python_is_told_what_is_needed():
    printed = run_apart("import schnap_bootstrap\nsys.version_info = (3, 9, 6)\nschnap_bootstrap.start({}, 'x', 0)")
    assert "needs 3.10" in json.loads(printed)["error"]


def test_the_advice_for_a_new_python_leaves_out_the_frameworks_old_libraries(adapter, monkeypatch):
    loading = adapter("loading")
    monkeypatch.setattr(sys, "version_info", (3, 14, 0))
    assert "install schnapsen --no-deps" in str(loading.lacks_framework())


@pytest.mark.parametrize(
    ("change", "is_kept"),
    [
        ("game.SchnapsenGamePlayEngine().deck_generator.get_initial_deck()", True),
        ("game.note = 1", False),
        ("game.Bot.note = 1", False),
        ("game.SchnapsenTrickScorer.SCORES.clear()", False),
        ("game.Card.ACE_CLUBS.note = 1", False),
    ],
)
def test_the_framework_is_kept_only_as_it_was_imported(change, is_kept):
    start = "import schnap_kept as kept\nkept.import_engine('schnapsen.game', None)\nfrom schnapsen import game\n"
    assert run_apart(f"{start}{change}\nprint(bool(kept.put_away()))") == str(is_kept)


def test_the_frameworks_simple_bots_load_no_scikit_learn():
    code = (
        "import schnap_loading\nschnap_loading.import_framework(None)\n"
        "from schnapsen.bots import RandBot, rdeep\nprint('sklearn' in sys.modules)"
    )
    assert run_apart(code) == "False"


@pytest.mark.parametrize(
    ("deed", "can_be_wiped"),
    [
        ("import uuid, tempfile", True),
        ("import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()", False),
        ("import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', ''])", False),
        ("import atexit; atexit.register(int)", False),
    ],
)
def test_a_process_with_something_left_running_is_not_used_again(deed, can_be_wiped):
    write(bot=deed)
    code = "from schnap_slate import SLATE\nSLATE.note_start()\nimport bot\nprint(SLATE.can_be_wiped())"
    assert run_apart(code) == str(can_be_wiped)
