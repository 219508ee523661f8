//! How a course project's bots are found, imported and built.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// A file that ends in a bot's class, to which this adds the moves.
fn with_moves(start: &str) -> String {
    let get_move = "def get_move(self, perspective, leader_move)";
    format!("{start}\n    {get_move}: return perspective.valid_moves()[0]\n")
}

#[track_caller]
fn plays(sandbox: &Sandbox, bot: &str) {
    let trial = sandbox.json(&format!("bots --check {bot} --games 2 --threads 1"));
    assert_eq!(trial["forfeits"], json!([]), "{bot}");
}

const POOLED: &str = "
import multiprocessing
from game import Bot
from deck import Rank

def next_rank(rank): return Rank(rank.value + 1)

class Pooled(Bot):
    def __init__(self):
        with multiprocessing.get_context('spawn').Pool(1) as pool:
            assert pool.map_async(next_rank, [Rank.JACK]).get(60) == [Rank.QUEEN]";

#[test]
fn a_spawned_process_imports_the_bot_and_the_same_cards() {
    let sandbox = Sandbox::with_python();
    sandbox.write("my bots/pool.v2.py", with_moves(POOLED));
    plays(&sandbox, "'py:my bots/pool.v2.py'");
}

const SAVED: &str = r"
import os, pathlib, pickle, sys
sys.path.append('lib')
import sibling, tool
from schnapsen.game import Bot

class Memory: pass

class Saved(Bot):
    def __init__(self):
        assert os.path.exists('models\\memory.pkl')
        assert isinstance(pickle.loads(pathlib.Path('models\\memory.pkl').read_bytes()), Memory)
        assert isinstance(pickle.load(open('models\\memory.pkl', 'rb')), Memory)
        assert not os.path.exists('models\\other.pkl')";

#[test]
fn a_bot_finds_its_pickles_siblings_and_windows_paths() {
    let sandbox = Sandbox::with_python();
    sandbox.write("project/saved.py", with_moves(SAVED));
    sandbox.write("project/sibling.py", "");
    sandbox.write("project/lib/tool.py", "");
    // What `pickle.dumps(Memory())` gives in a script.
    sandbox.write("project/models/memory.pkl", b"\x80\x02c__main__\nMemory\n)\x81.");
    plays(&sandbox, "py:project/saved.py");
}

const TYPED: &str = "
import enum, pathlib
from typing import Literal, Optional
from schnapsen.game import Bot

class Mood(enum.Enum):
    CALM = 1
    WILD = 2

class RandomForest: pass

class Typed(Bot):
    def __init__(self, a: Optional[str], b: 'str | None', c: Literal['1', '2'], d: float | None,
                 mood: Mood, files: list[pathlib.Path] = [], loud: bool = False,
                 forest: Optional[RandomForest] = None):
        assert (a, b, c, repr(d), mood, forest) == ('1', None, '2', '3.0', Mood.WILD, None)";

#[test]
fn arguments_get_the_types_that_they_are_annotated_with() {
    let sandbox = Sandbox::with_python();
    sandbox.write("typed.py", with_moves(TYPED));
    let bot = "py:typed.py:a=1:b=None:c=2:d=3";
    plays(&sandbox, &format!("{bot}:mood=wild"));
    sandbox.fails(2, &format!("bots --check {bot}:mood=sad"), "Choose from: CALM, WILD");
    sandbox.fails(2, &format!("bots --check {bot}:mood=wild:loud=maybe"), "true or false");
    sandbox.fails(2, "bots --check py:typed.py:a=1:b=2:c=1", "add :d=VALUE:mood=VALUE");
}

#[test]
fn what_hides_the_framework_is_named() {
    for culprit in ["schnapsen.py", "schnapsen/__init__.py"] {
        let sandbox = Sandbox::with_python();
        sandbox.write("mine.py", with_moves("from schnapsen.game import Bot\nclass Mine(Bot):"));
        sandbox.write(culprit, "");
        let name = culprit.split('/').next().unwrap();
        sandbox.fails(2, "bots --check py:mine.py", &format!("{name} hides the course framework"));
    }
}

#[test]
fn a_model_from_python_is_told_how_to_play() {
    let sandbox = Sandbox::new();
    for (file, start, format) in [
        ("simple_model", &b"\x80\x04}\x94."[..], "a Python pickle"),
        ("forest.joblib", b"\x78\x5e", "joblib"),
        ("weights", b"PK\x03\x04archive/data.pkl", "a PyTorch file"),
        ("net.keras", b"PK\x03\x04", "a Keras model"),
        ("net.h5", b"\x89HDF\r\n", "Keras"),
    ] {
        sandbox.write(&format!("saved/{file}"), start);
        let run = sandbox.run(&format!("tournament --bots ml:saved/{file},rand"));
        assert_eq!(run.code, Some(2));
        assert!(run.stderr.contains(format) && run.stderr.contains("py:FILE"), "{}", run.stderr);
    }
}

const BASES: &str = "
import abc, random
from schnapsen.game import Bot
open('ran', 'w')

class Unfinished(Bot):
    @abc.abstractmethod
    def choose(self): ...
    def get_move(self, perspective, leader_move): return self.choose()

class Wrapper(Bot):
    def __init__(self, inner: Bot): pass
    def get_move(self, perspective, leader_move): return self.inner

class Base(Bot):
    def __init__(self, rand: random.Random, depth: int, greed=0.5, name=None): pass";

#[test]
fn finding_lists_specs_and_runs_nothing() {
    let sandbox = Sandbox::with_python();
    sandbox.write("lib/bases.py", with_moves(BASES));
    sandbox.write("a, b.py", "from lib.bases import Base as Parent\nclass Heir(Parent): pass");
    sandbox.write("bots/old/old.py", "class Bot:\n  def get_move(self, state): return state");
    sandbox.write("two.py", "class Bot:\n  def get_move(self, state): print 'hello'");
    sandbox.write("latin.py", b"class Bot:\n  def get_move(self, state): return '\xe9'");
    sandbox.write("ast.py", "open('ran', 'w')");
    sandbox.write("tools/pyvenv.cfg", "");
    sandbox.write("tools/installed.py", with_moves(BASES));

    let found = sandbox.json("bots --find");
    let bots = found["bots"].as_array().unwrap();
    let specs: Vec<&Value> = bots.iter().map(|bot| &bot["spec"]).collect();
    let heir = r#"py:"a, b.py":class=Heir:depth=VALUE"#;
    let base = "py:lib/bases.py:class=Base:depth=VALUE";
    assert_eq!(specs, [heir, "py:bots/old", "py:lib/bases.py:class=Wrapper", base]);
    assert_eq!(bots[0]["optional"], json!([{"name": "greed", "type": null, "default": "0.5"}]));
    assert_eq!(bots[2]["needs_factory"], true);

    let run = sandbox.ok("bots --find");
    assert!(run.stdout.contains(&format!("{base}\n    needs: depth (int)\n")), "{}", run.stdout);
    assert!(run.stderr.contains("two.py") && run.stderr.contains("latin.py"), "{}", run.stderr);
    assert!(!sandbox.path("ran").exists());
    std::fs::remove_file(sandbox.path("ast.py")).unwrap();

    sandbox.fails(2, &format!("bots --check '{heir}'"), "in place of VALUE");
    plays(&sandbox, &format!("'{}'", heir.replace("VALUE", "3")));
    sandbox.fails(2, "bots --find absent", "there is no folder absent");
}

#[test]
fn a_check_shows_what_the_bot_prints() {
    let sandbox = Sandbox::with_python();
    let start = "from schnapsen.game import Bot\nprint('good morning')\nclass Loud(Bot):";
    sandbox.write("loud.py", with_moves(start));
    let run = sandbox.ok("bots --check py:loud.py --games 2 --threads 1");
    assert!(run.stderr.contains("good morning"), "{}", run.stderr);
}

#[test]
fn a_students_own_files_do_not_mislead_the_adapter_or_its_advice() {
    let sandbox = Sandbox::with_python();
    sandbox.write("difflib.py", "raise SystemExit('this is not the one that Python has')");
    sandbox.write("thrifty.py", include_str!("../../docs/examples/thrifty.py"));
    sandbox.ok("bots --check py:thrifty.py --games 2");

    sandbox.write("model.pkl", b"\x80\x04}\x94.");
    sandbox.fails(2, "tournament --bots ml:model.pkl,rand", "pickle");
}
