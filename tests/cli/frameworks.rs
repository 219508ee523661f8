//! Bots of every version of the course framework.

use std::fs::{self, File};

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, kept_folder};

pub const JANUARY_2023: &str = "schnapsen-dev==0.0.4";
pub const LATE_2023: &str = "schnapsen==0.0.3";
pub const TODAY: &str = "schnapsen==0.0.5";

/// Puts a project with this release of the framework, and the bot `nosy.py`, into a folder.
pub fn add_project(sandbox: &Sandbox, folder: &str, release: &str) {
    let cache = kept_folder().join("frameworks");
    fs::create_dir_all(&cache).unwrap();
    let lock = File::create(cache.join("lock")).unwrap();
    lock.lock().unwrap();

    let home = cache.join(release.replace("==", "-"));
    if !home.join("schnapsen/game.py").is_file() {
        let install = ["-m", "pip", "install", "--no-deps", "--upgrade", release, "--target"];
        let output = sandbox.program("python").args(install).arg(&home).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    for name in ["game.py", "deck.py", "bots/rand.py", "bots/rdeep.py"] {
        let code = fs::read(home.join("schnapsen").join(name)).unwrap();
        sandbox.write(&format!("{folder}/schnapsen/{name}"), code);
    }
    sandbox.write(&format!("{folder}/schnapsen/__init__.py"), "");
    let bot = include_str!("../fixtures/frameworks/nosy_2023.py");
    sandbox.write(&format!("{folder}/nosy.py"), bot);
}

pub fn add_project_of_2019(sandbox: &Sandbox, folder: &str) {
    let framework = include_str!("../fixtures/frameworks/api.py");
    sandbox.write(&format!("{folder}/api/_state.py"), framework);
    let rand = "import random\nclass Bot:\n def get_move(self, state): return \
     random.choice(state.moves())";
    sandbox.write(&format!("{folder}/bots/rand/rand.py"), rand);
    sandbox.write(&format!("{folder}/api/__init__.py"), "from ._state import Deck, State");
    let bot = include_str!("../fixtures/frameworks/nosy_2019.py");
    sandbox.write(&format!("{folder}/nosy.py"), bot);
}

#[track_caller]
pub fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let code = sandbox.read(file);
    assert!(code.contains(old), "{file} lacks {old}");
    sandbox.write(file, code.replace(old, new));
}

/// Plays the project's bot against itself, here and in its own framework, and compares every move.
#[track_caller]
fn assert_plays_as_at_home(sandbox: &Sandbox, folder: &str, rules: &str) {
    let bot = format!("py:{folder}/nosy.py");
    let summary = sandbox.json(&format!(
        "tournament --bots {bot},{bot} --games 60 --threads 1 --record --name {folder}"
    ));
    assert_eq!(summary["rules"], rules);

    let records = format!("results/local/tournaments/{folder}/records.jsonl");
    let script = sandbox.path(&format!("{folder}/nosy.py"));
    let native = sandbox.program("python").arg(script).arg(sandbox.path(&records)).output();
    let native = String::from_utf8(native.unwrap().stderr).unwrap();
    assert_eq!(native.lines().count(), 60, "{native}");
    assert!(native.contains("marry:") && native.contains("exchange"));
    for (record, at_home) in sandbox.read(&records).lines().zip(native.lines()) {
        let record: Value = serde_json::from_str(record).unwrap();
        let steps = record["steps"].as_array().unwrap();
        let moves: Value = steps.iter().map(|step| step["move"].clone()).collect();
        assert_eq!(moves, serde_json::from_str::<Value>(at_home).unwrap());
    }
}

#[test]
fn a_bot_of_each_framework_plays_as_it_does_at_home() {
    let sandbox = Sandbox::with_python();
    for (folder, release, rules) in [
        ("january", JANUARY_2023, "vu2023-queen"),
        ("late", LATE_2023, "vu2023-queen"),
        ("today", TODAY, "vu2023"),
    ] {
        add_project(&sandbox, folder, release);
        assert_plays_as_at_home(&sandbox, folder, rules);
    }
    add_project_of_2019(&sandbox, "old");
    assert_plays_as_at_home(&sandbox, "old", "vu2019");
}

const ADDED_METHODS: &str = "
PlayerPerspective.added = lambda self: self._PlayerPerspective__game_state.leader.won_cards
PlayerPerspective.get_talon_size = lambda self: len(self._PlayerPerspective__game_state.talon) // 2
";

#[test]
fn what_authors_added_to_their_framework_works() {
    let sandbox = Sandbox::with_python();
    add_project(&sandbox, "new", TODAY);
    let game = "new/schnapsen/game.py";
    sandbox.write(game, sandbox.read(game) + ADDED_METHODS);
    assert_plays_as_at_home(&sandbox, "new", "vu2023");

    add_project_of_2019(&sandbox, "old");
    let play = "state.play(*move)";
    let remember = format!("{play}; state.added = [*getattr(state, 'added', []), move]");
    edit(&sandbox, "old/api/_state.py", play, &remember);
    assert_plays_as_at_home(&sandbox, "old", "vu2019");
}

#[test]
fn bots_of_different_frameworks_meet_under_any_rules_without_closing() {
    let sandbox = Sandbox::with_python();
    add_project(&sandbox, "january", JANUARY_2023);
    add_project(&sandbox, "today", TODAY);
    add_project_of_2019(&sandbox, "old");
    let bots = "py:january/nosy.py,py:today/nosy.py,py:old/nosy.py";
    for (flags, expected) in [
        ("", "different rules (vu2023-queen, vu2023, vu2019); these games follow vu2019"),
        ("--rules vu2023", "the marriages of py:january/nosy.py lead the king"),
        ("--rules vu2023-queen", "the marriages of py:today/nosy.py lead the queen"),
    ] {
        let run =
            sandbox.ok(&format!("tournament --bots {bots} --games 30 --threads 1 --json {flags}"));
        assert!(run.stderr.contains(expected), "{}", run.stderr);
        let summary: Value = serde_json::from_str(&run.stdout).unwrap();
        for pairing in summary["pairings"].as_array().unwrap() {
            assert_eq!(pairing["forfeits"], serde_json::json!([0, 0]), "{}", run.stderr);
        }
    }
}

#[test]
fn under_our_rules_an_engine_with_others_is_refused_or_warned_of() {
    let sandbox = Sandbox::with_python();
    let ranks = "[Rank.JACK, Rank.QUEEN,";
    let moves = "valid_moves: list[Move] = [RegularMove(card) for card in cards_in_hand]";
    for (old, new, code, expected) in [
        (ranks, "[Rank.NINE, Rank.JACK, Rank.QUEEN,", 2, "plays with 24 cards"),
        ("pending_points=40", "pending_points=50", 2, "it counts other points"),
        ("if trump_jack in cards_in_hand", "if False", 2, "does not allow exchange"),
        ("follower_score >= 33", "follower_score > 33", 0, "gives 2 game points, not 1"),
        (moves, &format!("{moves} + [Ellipsis]"), 0, "a move of its own, ellipsis"),
    ] {
        add_project(&sandbox, "own", TODAY);
        edit(&sandbox, "own/schnapsen/game.py", old, new);
        let run = sandbox.run("tournament --bots py:own/nosy.py,rand --games 4 --rules vu2023");
        assert_eq!(run.code, Some(code), "{}", run.stderr);
        assert!(run.stderr.contains(expected), "{}", run.stderr);
        assert!(!run.stderr.contains("forfeit"), "{}", run.stderr);
    }
}

const TROUBLE: &str = "
import time
import schnapsen.game as game

with open('starts', 'a') as log:
    log.write('x')

class Raises(game.Bot):
    def get_move(self, view, leader_move):
        print('\\u2665 is trumps')
        raise SystemExit('no more')

class Stalls(game.Bot):
    moves = 0
    def get_move(self, view, leader_move):
        self.moves += 1
        if self.moves == 1:
            time.sleep(1.5)
        while self.moves == 2:
            time.sleep(100)
        return view.valid_moves()[0]

class BreaksTheEngine(game.Bot):
    def get_move(self, view, leader_move):
        game.GameState = None
        try:
            view.get_game_history()
        except Exception:
            pass
        return view.valid_moves()[0]
";

fn run_trouble(sandbox: &Sandbox, class: &str, flags: &str) -> Run {
    sandbox.write("trouble.py", TROUBLE);
    sandbox.run(&format!("tournament --bots py:trouble.py:class={class},rand --threads 1 {flags}"))
}

#[test]
fn a_bot_that_raises_is_not_started_again() {
    let sandbox = Sandbox::with_python();
    let run = run_trouble(&sandbox, "Raises", "--games 20");
    assert!(run.stderr.contains("it raised SystemExit: no more"), "{}", run.stderr);
    assert!(run.stderr.contains("is trumps"), "{}", run.stderr);
    // Once as a trial, and once for each seat.
    assert_eq!(sandbox.read("starts"), "xxx");
}

#[test]
fn a_first_move_may_be_slow_and_a_time_out_shows_the_line() {
    let sandbox = Sandbox::with_python();
    let run = run_trouble(&sandbox, "Stalls", "--games 2 --move-time 1");
    assert!(run.stderr.contains("time.sleep(100)"), "{}", run.stderr);
}

#[test]
fn a_position_that_cannot_be_built_stops_the_run() {
    let sandbox = Sandbox::with_python();
    let run = run_trouble(&sandbox, "BreaksTheEngine", "--games 4");
    assert_eq!(run.code, Some(2));
    assert!(run.stderr.contains("no game is counted"), "{}", run.stderr);
}

const LATE_IMPORTER: &str = "
from schnapsen.game import Bot

class Late(Bot):
    def get_move(self, view, leader_move):
        import tensorflow, torch
        moves = view.valid_moves()
        drawn = torch.source.randrange(9) + tensorflow.random.source.randrange(9)
        return moves[drawn % len(moves)]
";

#[test]
fn torch_and_tensorflow_are_seeded_from_their_import_on() {
    let sandbox = Sandbox::with_python();
    let source = "from random import Random\nsource = Random()\n";
    sandbox.write("torch.py", format!("{source}manual_seed = source.seed"));
    sandbox.write("tensorflow/__init__.py", "from . import random");
    sandbox.write("tensorflow/random.py", format!("{source}set_seed = source.seed"));
    sandbox.write("late.py", LATE_IMPORTER);
    let play = |threads: u8| {
        let flags = format!("--games 40 --threads {threads} --name t{threads}");
        sandbox.ok(&format!("tournament --bots py:late.py,rand {flags}"));
        sandbox.read(&format!("results/local/tournaments/t{threads}/games.csv"))
    };
    assert_eq!(play(1), play(2));
}

const END_WATCHER: &str = "
from schnapsen.game import Bot

class Watcher(Bot):
    def get_move(self, view, leader_move):
        return view.valid_moves()[-1]
    def notify_game_end(self, won, view):
        if view.get_talon_size():
            name = lambda card: ('T' if card.rank.name == 'TEN' else card.rank.name[0]) + card.suit.name[0]
            print('hand', view.get_talon_size(), *map(name, view.get_hand()))
";

#[test]
fn at_the_end_of_a_deal_a_bot_holds_the_card_that_it_would_really_have_drawn() {
    let sandbox = Sandbox::with_python();
    sandbox.write("watcher.py", END_WATCHER);
    sandbox.ok("tournament --bots py:watcher.py,rdeep --games 200 --record --name t");
    let records = sandbox.read("results/local/tournaments/t/records.jsonl");
    let records: Vec<Value> =
        records.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

    let output = sandbox.read("results/local/tournaments/t/output.txt");
    let ends: Vec<&str> = output.split("--- game ").skip(1).collect();
    assert!(ends.len() > 10);
    for end in ends {
        let words: Vec<&str> = end.split_whitespace().collect();
        let game: usize = words[0].trim_end_matches(':').parse().unwrap();
        let drawn = 8 - words[3].parse::<usize>().unwrap();
        let stock = &records[game - 1]["stock"].as_array().unwrap()[drawn..drawn + 2];
        assert!(stock.contains(&(*words.last().unwrap()).into()), "{end} {stock:?}");
    }
}
