//! A tournament of a whole class: a list of bots, some of them broken.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const BOTS: &str = "
from schnapsen.game import Bot

class Sound(Bot):
    def get_move(self, view, leader_move):
        print('a word')
        return view.valid_moves()[0]

class Loud(Bot):
    def get_move(self, view, leader_move):
        print('noise' * 1000)
        return view.valid_moves()[0]

class Broken(Bot):
    def get_move(self, view, leader_move):
        return 1 / 0
";

fn with_bots() -> Sandbox {
    let sandbox = Sandbox::with_python();
    sandbox.write("b.py", BOTS);
    sandbox
}

/// The summary of a run that must fail because of a broken bot.
#[track_caller]
fn failed_summary(sandbox: &Sandbox, flags: &str) -> Value {
    let run = sandbox.run(&format!("tournament {flags} --json"));
    assert_eq!(run.code, Some(1), "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn a_file_of_bots_is_the_same_as_their_list() {
    let sandbox = Sandbox::new();
    let text = "\u{feff}# the class\r\nrand\r\n\r\n  'rdeep:2:name=a b'  \r\n";
    sandbox.write("class.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let listed = sandbox.json("tournament --bots 'rand,rdeep:2:name=a b,bully' --games 20");
    assert_eq!(sandbox.json("tournament --bots @class.txt,bully --games 20"), listed);
    sandbox.write("s.toml", "[tournament.t]\nbots = 'bully'\nagainst = '@class.txt'\ngames = 20");
    sandbox.ok("run s.toml");
}

#[test]
fn all_broken_entries_are_named_at_once() {
    let sandbox = with_bots();
    sandbox.write("class.txt", "py:absent.py\npy:b.py:class=Sound\npy:b.py:class=Other\nrdeap\n");
    sandbox.write("worse.txt", sandbox.read("class.txt") + "py:a:b:c\n");
    for command in
        ["tournament --bots @class.txt", "tournament --bots @worse.txt", "bots --check @worse.txt"]
    {
        let run = sandbox.run(command);
        let printed = run.stdout + &run.stderr;
        assert_eq!(run.code, Some(2));
        for expected in ["no file absent.py", "`Other`", "rdeap"] {
            assert!(printed.contains(expected), "{printed}");
        }
        assert_eq!(printed.contains("line 5"), command.contains("worse"), "{printed}");
    }
    sandbox.fails(1, "bots --check rand py:b.py:class=Broken:name=x", "1 of 2 bots have faults: x");
    assert_eq!(sandbox.json("bots --check rand,bully")["bots"][1]["repeats"], true);
}

#[test]
fn a_bot_that_keeps_forfeiting_is_withdrawn_and_changes_no_standing() {
    let sandbox = with_bots();
    let without = sandbox.json("tournament --bots rand,bully,rdeep --games 200");
    let broken = "py:b.py:class=Broken";
    for bots in
        [format!("rand,bully,{broken},rdeep"), format!("{broken},{broken},rand,bully,rdeep")]
    {
        let summary = failed_summary(&sandbox, &format!("--bots {bots} --games 200 --name t"));
        let (sound, withdrawn): (Vec<&Value>, Vec<&Value>) =
            summary["bots"].as_array().unwrap().iter().partition(|bot| bot["elo"].is_number());
        assert_eq!(json!(sound), without["bots"]);
        assert!(withdrawn.iter().all(|bot| bot["games"].as_u64().unwrap() <= 30), "{summary}");
        sandbox.ok("report");
        sandbox.ok(&format!(
            "replay t --game {}",
            sandbox.read("results/local/tournaments/t/games.csv").lines().count() - 1
        ));
    }

    for flags in [
        format!("--bots {broken},bully --against rand,rdeep --baseline bully"),
        format!("--bots rdeep --against {broken} --sweep samples=1,2,3"),
        format!("--bots {broken},{broken},{broken},rand"),
    ] {
        let summary = failed_summary(&sandbox, &format!("{flags} --games 200"));
        assert!(summary["pairings"][0]["games"].as_u64().unwrap() <= 30);
        sandbox.ok("report --paper lncs");
    }
}

#[test]
fn the_ranking_has_places_and_says_who_cannot_be_told_apart() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("tournament --bots rand,rand,net,rdeep --games 400");
    let column = |field: &str| {
        Value::from_iter(summary["bots"].as_array().unwrap().iter().map(|bot| bot[field].clone()))
    };
    assert_eq!(column("place").as_array().unwrap()[2..], [1, 2]);
    assert_eq!(column("level_with"), json!([["rand#2"], ["rand"], [], []]));
}

#[test]
fn one_bots_output_does_not_crowd_out_anothers() {
    let sandbox = with_bots();
    sandbox.ok("tournament --bots py:b.py:class=Loud,py:b.py:class=Sound --against rand \
     --games 60 --name t");
    let output = sandbox.read("results/local/tournaments/t/output.txt");
    assert!(output.contains("first 1 MB of py:b.py:class=Loud") && output.len() < 1_200_000);
    assert!(output.contains("--- game 120: py:b.py:class=Sound\na word"));
}
