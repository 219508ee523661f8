//! A bot's output, and games played again.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::Sandbox;

const BOT: &str = "from schnapsen.game import Bot
class Mine(Bot):
    def get_move(self, perspective, leader_move):
        print('holding', len(perspective.get_hand().get_cards()))
        return perspective.valid_moves()[0]
";

fn with_bot() -> Sandbox {
    let sandbox = Sandbox::with_python();
    sandbox.write("mine.py", BOT);
    sandbox
}

fn deals(sandbox: &Sandbox, replay: &str) -> Vec<Value> {
    let lines = sandbox.ok(&format!("replay {replay} --json")).stdout;
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn what_a_bot_prints_is_kept_by_game_or_shown_live() {
    let sandbox = with_bot();
    let command = "tournament --bots rule,py:mine.py --against rand --games 4 --name t";
    let notes = sandbox.ok(command).stderr;
    assert!(notes.contains("output.txt") && !notes.contains("holding"), "{notes}");
    let kept = sandbox.read("results/local/tournaments/t/output.txt").replace('\r', "");
    assert!(kept.starts_with("--- game 5: py:mine.py\nholding 5\n"), "{kept}");
    assert!(kept.contains("--- game 8: py:mine.py\n"), "{kept}");

    assert!(sandbox.ok(&format!("{command} --bot-output")).stderr.contains("holding 5"));
    let timed = sandbox.json(&format!("{command} --timing"));
    for bot in timed["bots"].as_array().unwrap() {
        assert!(bot["seconds_per_move"].is_number(), "{bot}");
    }
}

#[test]
fn kept_output_has_a_limit() {
    let sandbox = with_bot();
    sandbox.write("mine.py", BOT.replace("'holding'", "'x' * 30000"));
    sandbox.ok("tournament --bots py:mine.py,rand --games 20 --name t");
    let kept = sandbox.read("results/local/tournaments/t/output.txt");
    assert!(kept.len() < 1_050_000 && kept.ends_with("--bot-output shows it all.\n"));
}

#[test]
fn a_game_is_found_again_with_or_without_a_record() {
    let sandbox = with_bot();
    for settings in [
        "--bots rand,rule,bully",
        "--bots rand,rule --against py:mine.py --matches",
        "--bots py:mine.py,rand,rule --phase-two",
        "--bots nontrump --against rand --sweep p=0,1 --rules standard --seed 5",
    ] {
        sandbox.ok(&format!("tournament {settings} --games 4 --name plain"));
        sandbox.ok(&format!("tournament {settings} --games 4 --name recorded --record"));
        let recorded = deals(&sandbox, "recorded --game 6");
        assert!(recorded[0]["steps"].as_array().unwrap().len() >= 2);
        assert_eq!(deals(&sandbox, "plain --game 6"), recorded, "{settings}");
        assert!(sandbox.ok("replay recorded --game 6 --live").stdout.contains("Every move is as"));
    }
    assert!(sandbox.ok("replay plain").stdout.contains("It has 8 games"));
    sandbox.fails(2, "replay plain --game 9", "has games 1 to 8");
    sandbox.fails(2, "replay plian --game 1", "did you mean `plain`?");
}

#[test]
fn an_edited_bot_is_shown_as_it_was_and_its_first_other_move_is_marked() {
    let sandbox = with_bot();
    sandbox.ok("tournament --bots py:mine.py,rand --games 4 --name t");
    let before = deals(&sandbox, "t --game 3");
    sandbox
        .write("mine.py", BOT.replace("[0]", "[-1 if perspective.get_talon_size() < 10 else 0]"));
    assert_eq!(deals(&sandbox, "t --game 3"), before);

    let now = deals(&sandbox, "t --game 3 --live").remove(0);
    let difference = &now["first_difference"];
    let step = difference["step"].as_u64().unwrap() as usize - 1;
    assert_eq!(difference["trick"], 2);
    assert_eq!(difference["was"], before[0]["steps"][step]["move"]);
    assert_eq!(difference["now"], now["steps"][step]["move"]);
    assert!(sandbox.ok("replay t --game 3 --live").stdout.contains("<- differs"));
}

#[test]
fn a_game_whose_bot_has_changed_is_not_passed_off_as_the_old_one() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.kb", "ace(X) -> play(X)");
    sandbox.ok("tournament --bots kb:mine.kb,rand --games 2 --name t");
    sandbox.write("mine.kb", "jack(X) -> play(X)");
    sandbox.fails(2, "replay t --game 1", "cannot be played again as they were");
}

#[test]
fn a_forfeited_game_is_found_again() {
    let sandbox = with_bot();
    sandbox.write("mine.py", BOT.replace("[0]", "[0 if perspective.get_talon_size() > 8 else 99]"));
    sandbox.fails(1, "tournament --bots py:mine.py,rand --games 2 --name t", "forfeited most");
    assert_eq!(deals(&sandbox, "t --game 2")[0]["ending"], "forfeit");
    assert!(sandbox.ok("replay t --game 2 --live").stdout.contains("IndexError"));
}

#[test]
fn a_breakpoint_works_in_a_live_replay() {
    let sandbox = with_bot();
    sandbox.ok("tournament --bots py:mine.py,rand --games 2 --name t");
    let stop = "if perspective.get_talon_size() == 8: breakpoint()\n        return";
    sandbox.write("mine.py", BOT.replace("return", stop));

    let mut command = sandbox.command("replay t --game 1 --live --move-time 0.001");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut replay = command.spawn().unwrap();
    let typed = b"p 1000 + perspective.get_talon_size()\nc\nc\n";
    replay.stdin.take().unwrap().write_all(typed).unwrap();
    let output = replay.wait_with_output().unwrap();
    let shown = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(shown.contains("1008") && shown.contains("Every move is as"), "{shown}");
}
