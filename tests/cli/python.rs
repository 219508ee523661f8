//! `py:` bots, on the course framework that the sandbox installs.

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn a_deterministic_bot_makes_the_same_moves_as_in_the_framework() {
    let sandbox = Sandbox::with_python();
    sandbox.write("curious.py", include_str!("../fixtures/bots/curious.py"));
    let bot = "py:curious.py:class=Curious";
    sandbox.ok(&format!("tournament --bots {bot},{bot} --games 120 --record --name t"));

    let records = "results/local/tournaments/t/records.jsonl";
    let native = sandbox
        .program("python")
        .args([sandbox.path("curious.py"), sandbox.path(records)])
        .output()
        .unwrap();
    let parse = |text: &str| {
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
    };
    let moves = |record: &Value| {
        record["steps"].as_array().unwrap().iter().map(|step| step["move"].clone()).collect()
    };
    assert_eq!(
        parse(&sandbox.read(records)).iter().map(moves).collect::<Vec<Value>>(),
        parse(&String::from_utf8(native.stderr).unwrap())
    );

    for flags in ["--rules vu2019", "--phase-two --matches"] {
        let summary = sandbox.json(&format!("tournament --bots {bot},rdeep --games 40 {flags}"));
        assert_eq!(summary["pairings"][0]["forfeits"][0], 0);
    }
    sandbox.fails(2, &format!("tournament --bots {bot},rand --rules standard"), "no closed stock");
}

#[test]
fn the_frameworks_own_bots_get_their_win_rates() {
    let sandbox = Sandbox::with_python();
    for (bot, games, expected) in [
        ("RandBot", 1000, 0.505),
        ("BullyBot", 1000, 0.483),
        ("RdeepBot:num_samples=4:depth=8", 100, 0.83),
    ] {
        let pairing = &sandbox.json(&format!(
            "tournament --bots py:schnapsen.bots:class={bot},rand --games {games} --threads 1"
        ))["pairings"][0];
        let error = (pairing["win_rate"].as_f64().unwrap() - expected).abs();
        assert!(error < 1.5 / f64::from(games).sqrt(), "{pairing}");
        assert_eq!(pairing["forfeits"][0], 0);
    }
}

const IN_A_FORK: &str = "
import pathlib, random
from src.schnapsen.game import Bot
from ..deck import Rank
from .helper import pick

class Mine(Bot):
    def __init__(self, rng, table: pathlib.Path, threshold: float = 0.5, helper=None):
        self.rng, self.threshold, self.text = rng, threshold, table.read_text()
    def get_move(self, state, leader_move):
        return pick(self.rng if random.random() < self.threshold else random, state.valid_moves())
    def notify_game_end(self, won, perspective):
        with open('ends', 'a') as log:
            log.write(f'{won}\\n')

def make(rand: random.Random):
    return Mine(rand, pathlib.Path('table.txt'), helper=object())

class Broken(Bot):
    def get_move(self, perspective, leader_move):
        return 1 / 0
";

#[test]
fn a_bot_in_a_fork_gets_its_arguments_files_and_seeds() {
    let sandbox = Sandbox::with_python();
    sandbox.write("fork/src/schnapsen/bots/mine.py", IN_A_FORK);
    sandbox.write(
        "fork/src/schnapsen/bots/helper.py",
        "def pick(rng, moves): return rng.choice(moves)",
    );
    sandbox.write("fork/table.txt", "weights");
    let bot = "py:fork/src/schnapsen/bots/mine.py";
    let [one, two] = [1, 2].map(|threads| {
        sandbox.json(&format!(
            "tournament --bots {bot}:factory=make,rand --games 40 --threads {threads}"
        ))
    });
    assert_eq!(one, two);
    let inputs = one["inputs"].to_string();
    assert!(inputs.contains("helper.py") && inputs.contains("table.txt"), "{inputs}");
    assert_eq!(
        one["pairings"][0]["wins"][0],
        sandbox.read("fork/ends").matches("True").count() / 2
    );

    sandbox.fails(
        2,
        &format!("bots --check {bot}:class=Mine:table=x:treshold=1"),
        "did you mean `threshold`?",
    );
    sandbox.fails(
        2,
        &format!("bots --check {bot}:class=Mine:table=x:threshold=o.5"),
        "`threshold` takes a number",
    );
    let run = sandbox.run(&format!("bots --check {bot}:class=Broken"));
    assert!(
        run.code == Some(1)
            && run.stdout.contains("ZeroDivisionError")
            && run.stdout.contains("mine.py\", line"),
        "{}",
        run.stdout
    );
}

const TWO_BOTS: &str = "
from schnapsen.game import Bot

class A(Bot):
    def __init__(self, depth): pass
    def get_move(self): pass

class B(A): pass
";

#[test]
fn a_bot_that_cannot_be_built_says_why() {
    let sandbox = Sandbox::with_python();
    sandbox.write("two.py", TWO_BOTS);
    sandbox.write("bad.py", "def (");
    let made = sandbox.program("python").args(["-m", "venv", "--without-pip", "bare"]).output();
    assert!(made.unwrap().status.success());
    for (bot, expected) in [
        ("py:two.py", "class=NAME. The module has: A, B"),
        ("py:two.py:class=A", "A needs `depth`"),
        ("two.py", "write py:two.py"),
        ("py:two.py:A", "class="),
        ("py:bad.py", "SyntaxError"),
        ("py:absent.py", "there is no file"),
        ("py:two.py --python ./bare", "-m pip install schnapsen"),
    ] {
        sandbox.fails(2, &format!("bots --check {bot}"), expected);
    }
}

#[test]
fn the_example_of_the_protocol_plays() {
    let sandbox = Sandbox::with_python();
    sandbox.write("lowest.py", include_str!("../../docs/examples/lowest.py"));
    assert_eq!(
        sandbox.json("bots --check 'exec:python lowest.py' --rules standard")["repeats"],
        true
    );
}
