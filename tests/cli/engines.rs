//! Tournaments that a project's own engine referees.

use serde_json::{Value, json};

use crate::frameworks::{JANUARY_2023, LATE_2023, TODAY, add_project, add_project_of_2019, edit};
use crate::sandbox::Sandbox;

const BOTS: &str = include_str!("../fixtures/frameworks/own_engine_bots.py");

/// A project whose deals end at 100 points.
fn changed_project(release: &str) -> Sandbox {
    let sandbox = Sandbox::with_python();
    add_project(&sandbox, ".", release);
    edit(&sandbox, "schnapsen/game.py", ">= 66", ">= 100");
    edit(&sandbox, "schnapsen/game.py", "< 66", "< 100");
    sandbox.write("mine.py", BOTS);
    sandbox
}

fn games_of(sandbox: &Sandbox, name: &str) -> String {
    sandbox.read(&format!("results/local/tournaments/{name}/games.csv"))
}

#[test]
fn a_changed_engine_of_each_framework_gives_the_win_rate_of_its_own_loop() {
    for release in [JANUARY_2023, LATE_2023, TODAY] {
        let sandbox = changed_project(release);
        let summary = sandbox
            .json("tournament --bots py:mine.py:class=Greedy,py:mine.py:class=Dice --games 600");
        assert_eq!(
            summary["engine"],
            json!({"name": "SchnapsenGamePlayEngine", "file": "schnapsen/game.py"})
        );
        assert_eq!(summary["rules"], Value::Null);

        let at_home = sandbox.program("python").arg("mine.py").output().unwrap().stdout;
        let at_home: f64 = String::from_utf8(at_home).unwrap().trim().parse().unwrap();
        let rate = summary["pairings"][0]["win_rate"].as_f64().unwrap();
        assert!(at_home < 0.25 && (rate - at_home).abs() < 0.06, "{release}: {rate} {at_home}");

        let summary = sandbox.json(
            "tournament --bots rand,rdeep:samples=1:depth=1 --games 4 --engine schnapsen/game.py",
        );
        assert_eq!(summary["pairings"][0]["forfeits"], json!([0, 0]), "{release}");
    }
}

#[test]
fn an_engine_of_2019_may_give_any_game_points() {
    let sandbox = Sandbox::with_python();
    add_project_of_2019(&sandbox, ".");
    edit(&sandbox, "api/_state.py", "1 + (lower < 33) + (lower == 0)", "100000 * (lower < 33)");
    let summary = sandbox.json(
        "tournament --bots py:nosy.py,py:bots/rand --against rand --baseline py:nosy.py --games \
         60 --name t",
    );
    assert_eq!(summary["engine"]["name"], "State");

    let games = games_of(&sandbox, "t");
    let rows: Vec<Vec<&str>> =
        games.lines().skip(1).take(60).map(|row| row.split(',').collect()).collect();
    assert!(rows.iter().any(|row| row[5..8] == ["py:nosy.py", "0", "0"]));
    let pairing = &summary["pairings"][0];
    assert_eq!(pairing["wins"][0], rows.iter().filter(|row| row[5] == "py:nosy.py").count());
    let lead = |row: &Vec<&str>| row[6].parse::<f64>().unwrap() - row[7].parse::<f64>().unwrap();
    let margin = rows.iter().map(lead).sum::<f64>() / 60.0;
    assert!((pairing["game_point_margin"]["mean"].as_f64().unwrap() - margin).abs() < 1e-6);
}

#[test]
fn threads_shards_and_seats_work_as_on_our_engine() {
    let sandbox = changed_project(TODAY);
    let play = "tournament --bots py:mine.py:class=Dice,rand --games 80";
    sandbox.ok(&format!("{play} --threads 1 --name one"));
    sandbox.ok(&format!("{play} --threads 3 --name three"));
    sandbox.ok(&format!("{play} --shard 1/2 --name parts"));
    sandbox.ok(&format!("{play} --shard 2/2 --name parts"));
    sandbox.ok("merge parts");
    assert_eq!(games_of(&sandbox, "one"), games_of(&sandbox, "three"));
    assert_eq!(games_of(&sandbox, "one"), games_of(&sandbox, "parts"));
    sandbox.ok(&format!("{play} --seed 1 --name other"));
    assert_ne!(games_of(&sandbox, "one"), games_of(&sandbox, "other"));

    // A bot without dice wins each deal against itself from exactly one seat.
    let twins = sandbox
        .json("tournament --bots py:mine.py:class=Greedy,py:mine.py:class=Greedy --games 80");
    assert_eq!(twins["pairings"][0]["deals_by_wins"], json!([0, 40, 0]));
}

#[test]
fn a_bot_sees_no_hidden_card_and_nothing_of_its_opponent() {
    let sandbox = changed_project(TODAY);
    let summary = sandbox.json(
        "tournament --bots py:mine.py:class=Peeker,py:mine.py:class=Peeker --games 40 --name t",
    );
    assert_eq!(summary["pairings"][0]["forfeits"], json!([0, 0]));
    assert!(sandbox.read("results/local/tournaments/t/output.txt").contains("looked"));
}

#[test]
fn a_bot_that_seeds_the_global_generator_leaves_its_opponent_random() {
    let sandbox = changed_project(TODAY);
    let bot = |line: &str| {
        format!(
            "import random\nfrom schnapsen.game import Bot\nclass Mine(Bot):\n    def \
             get_move(self, view, leader_move):\n        {line}\n        return \
             view.valid_moves()[0]\n"
        )
    };
    sandbox.write("seeds.py", bot("random.seed(1)"));
    sandbox.write("draws.py", bot("print('drew', random.random())"));
    sandbox.ok("tournament --bots py:seeds.py,py:draws.py --games 2 --name t");
    let output = sandbox.read("results/local/tournaments/t/output.txt");
    let drawn: Vec<&str> = output.split("drew").skip(1).map(|rest| &rest[..12]).collect();
    assert!(drawn.len() > 5 && drawn.windows(2).all(|pair| pair[0] != pair[1]), "{output}");
}

#[test]
fn each_fault_is_blamed_on_its_bot() {
    let sandbox = changed_project(TODAY);
    for (fault, reason) in [
        ("raise", "ZeroDivisionError"),
        ("illegal", "illegal move None"),
        ("crash", "ended without an answer"),
        ("spin", "did not answer within 0.5 s"),
    ] {
        let bots = format!("py:mine.py:class=Greedy,py:mine.py:class=Faulty:fault={fault}");
        let run =
            sandbox.run(&format!("tournament --bots {bots} --games 2 --move-time 0.5 --json"));
        let summary: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(summary["pairings"][0]["forfeits"], json!([0, 2]), "{}", run.stderr);
        assert!(run.stderr.contains(reason), "{}", run.stderr);
    }

    edit(
        &sandbox,
        "schnapsen/game.py",
        "        cards = self.deck_generator.get_initial_deck()",
        "        cards = [][0]",
    );
    sandbox.fails(2, "tournament --bots py:mine.py:class=Greedy,rand", "no fault of a bot");
}

#[test]
fn what_needs_our_engine_is_refused_with_the_reason() {
    let sandbox = changed_project(TODAY);
    let bot = "py:mine.py:class=Greedy";
    sandbox.ok(&format!("tournament --bots {bot},rand --games 2 --name t"));
    for (command, expected) in [
        (format!("tournament --bots {bot},bully"), "it needs schnap's own engine"),
        (format!("tournament --bots {bot},rdeep:style=2019"), "has no `style`"),
        (format!("tournament --bots {bot},rand --luck"), "--luck needs schnap's own engine"),
        (format!("tournament --bots {bot},rand --engine mine.py --rules vu2023"), "--rules"),
        (format!("tournament --bots {bot},rand --engine absent.py"), "there is no file absent.py"),
        (format!("dataset --teacher {bot}"), "needs schnap's own engine"),
        ("replay t".into(), "only the moves of its own engine"),
        ("explain t".into(), "only the moves of its own engine"),
    ] {
        sandbox.fails(2, &command, expected);
    }

    add_project(&sandbox, "plain", TODAY);
    sandbox.fails(2, &format!("tournament --bots {bot},py:plain/nosy.py"), "Choose the referee");
    sandbox.ok(&format!(
        "tournament --bots {bot},py:plain/nosy.py --games 4 --engine schnapsen/game.py"
    ));
}

const MORE_CARDS: &str = "
from schnapsen.deck import Card, Rank, Suit
from schnapsen.game import SchnapsenGamePlayEngine, SchnapsenTrickScorer

class Scorer(SchnapsenTrickScorer):
    def rank_to_points(self, rank):
        return 0 if rank is Rank.NINE else super().rank_to_points(rank)

class WithNines(SchnapsenGamePlayEngine):
    def __init__(self):
        super().__init__()
        self.deck_generator.deck += [Card.get_card(Rank.NINE, suit) for suit in Suit]
        self.trick_scorer = Scorer()

class Usual(SchnapsenGamePlayEngine): pass
";

#[test]
fn a_named_engine_serves_sweeps_and_studies_and_every_write_up_names_it() {
    let sandbox = Sandbox::with_python();
    sandbox.write("nines.py", MORE_CARDS);
    sandbox.fails(2, "tournament --bots rand,rdeep --engine nines.py", "WithNines, Usual");
    sandbox.write(
        "s.toml",
        "[tournament.t]\nbots = 'rdeep:depth=1'\nagainst = 'rand'\nsweep = 'samples=1,2'\ngames = \
         10\nengine = 'nines.py:class=WithNines'",
    );
    let named = "the engine WithNines of nines.py";
    sandbox.ok("run s.toml");
    let run =
        sandbox.ok("tournament --bots rand,rand --games 10 --engine nines.py:class=WithNines");
    assert!(run.stdout.contains(named), "{}", run.stdout);
    sandbox.ok("report");
    sandbox.ok("report --paper lncs");

    let mut write_ups = sandbox.files("results/local");
    write_ups.retain(|(name, _)| name.ends_with("report.html") || name.ends_with("methods.tex"));
    assert!(write_ups.len() >= 3);
    for (name, text) in write_ups {
        let text = String::from_utf8_lossy(&text).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(named) && !text.contains("vu2023"), "{name}");
    }
}
