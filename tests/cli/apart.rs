//! Python bots share libraries and reuse processes, but nothing else.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, eventually};

/// A bot's file with these lines on top, and these at the start of each move.
fn bot(top: &str, each_move: &str) -> String {
    format!(
        "import os, random, time\nfrom schnapsen.game import Bot\n{top}\nclass Mine(Bot):\n    \
         def get_move(self, view, leader_move):\n        {each_move}\n        return \
         view.valid_moves()[0]\n"
    )
}

/// Plays a round robin in which nobody may forfeit.
#[track_caller]
fn plays_soundly(sandbox: &Sandbox, bots: &str) {
    let run = sandbox.ok(&format!("tournament --bots {bots} --games 6 --threads 1"));
    assert!(!run.stderr.contains("forfeit"), "{}", run.stderr);
}

#[test]
fn a_library_is_loaded_once_and_the_users_code_for_each_pairing_and_seat() {
    let sandbox = Sandbox::with_python();
    sandbox.write("site-packages/heavy.py", "open('library', 'a').write('x')");
    sandbox.write("helper.py", "open('own', 'a').write('x')\nDEALS = []");
    let top = "import sys\nsys.path.append('site-packages')\nimport heavy, helper";
    let each_move = "new = view.get_talon_size() == 10 and len(view.get_game_history()) == 1; \
                     new and helper.DEALS.append(1); assert len(helper.DEALS) <= 3";
    sandbox.write("mine.py", bot(top, each_move));
    plays_soundly(&sandbox, "py:mine.py,py:mine.py,py:mine.py,py:mine.py");

    // Without forks, each of the four processes of a thread loads it.
    assert_eq!(sandbox.read("library").len(), if cfg!(target_os = "linux") { 1 } else { 4 });
    assert_eq!(sandbox.read("own").len(), 4 + 6 * 4);
}

#[test]
fn what_one_bot_sets_does_not_reach_the_next() {
    let sandbox = Sandbox::with_python();
    let spoil = "import builtins, statistics, sys, schnapsen.game as game\n\
                 builtins.note = Bot.note = game.note = random.note = random.Random.note = 1\n\
                 game.SchnapsenTrickScorer.SCORES['note'] = 1\n\
                 os.environ['NOTE'] = '1'\nsys.path.append('note')\nimport helper";
    sandbox.write("a/mine.py", bot(spoil, "os.chdir(os.path.dirname(__file__))"));
    sandbox.write("a/helper.py", "note = 1");
    let check = "import builtins, helper, statistics, sys, schnapsen.game as \
     game\nassert not any(hasattr(one, 'note') for one in (builtins, Bot, \
     game, random, random.Random, helper))\nassert 'note' not in [*sys.path, \
     *game.SchnapsenTrickScorer.SCORES]\nassert 'NOTE' not in os.environ and \
     os.path.isdir('a') and statistics.is_own";
    sandbox.write("b/mine.py", bot(check, "pass"));
    sandbox.write("b/helper.py", "");
    sandbox.write("b/statistics.py", "is_own = True");
    plays_soundly(&sandbox, "py:a/mine.py,rand,py:b/mine.py");
}

#[test]
fn a_bots_files_are_closed_and_its_exit_handlers_run() {
    let sandbox = Sandbox::with_python();
    sandbox.write("logs.py", bot("LOG = open('moves', 'a')", "LOG.write('x')"));
    sandbox.write(
        "saves.py",
        bot("import atexit\natexit.register(lambda: open('saved', 'a').write('x'))", "pass"),
    );
    plays_soundly(&sandbox, "py:logs.py,py:saves.py");
    assert!(sandbox.read("moves").len() > 20);
    assert_eq!(sandbox.read("saved"), "xxx");
}

#[test]
fn a_bots_own_generators_are_seeded_for_each_deal() {
    let sandbox = Sandbox::with_python();
    let games_with = |top: &str, draw: &str, threads: u8| {
        let each_move =
            format!("moves = view.valid_moves(); return moves[int({draw}.random() * len(moves))]");
        sandbox.write("mine.py", bot(top, &each_move));
        sandbox.ok(&format!(
            "tournament --bots py:mine.py,bully --games 60 --threads {threads} --name t"
        ));
        sandbox.read("results/local/tournaments/t/games.csv")
    };
    for (top, draw) in [
        ("own = random.Random(42)", "own"),
        ("own = random.Random()", "own"),
        ("", "random.Random()"),
        ("import numpy", "numpy.random.RandomState()"),
        ("import numpy\nown = numpy.random.default_rng()", "own"),
    ] {
        assert_eq!(games_with(top, draw, 1), games_with(top, draw, 3), "{top} {draw}");
    }
    assert_ne!(
        games_with("own = random.Random(42)", "own", 1),
        games_with("own = random.Random(43)", "own", 1)
    );
}

#[test]
fn a_time_out_without_computing_is_tried_once_more() {
    let sandbox = Sandbox::with_python();
    let play = |each_move: &str| {
        sandbox.write("mine.py", bot("", each_move));
        sandbox
            .run("tournament --bots py:mine.py,rand --games 6 --threads 1 --move-time 1 --name t");
        sandbox.read("results/local/tournaments/t/games.csv")
    };
    let stall = "view.get_talon_size() == 8 and not os.path.exists('stalled') and \
     (open('stalled', 'w'), time.sleep(99))";
    assert_eq!(play(stall), play("pass"));
    assert!(sandbox.path("stalled").exists());
}

#[test]
fn no_python_outlives_a_killed_runner() {
    const NOTE: &str = "lock = open(f'{os.getpid()}.alive', 'w'); \
     (__import__('msvcrt').locking(lock.fileno(), 1, 1) if os.name == 'nt' \
     else __import__('fcntl').flock(lock, 2)); open('pids', \
     'a').write(f'{os.getpid()}\\n'); time.sleep(999)";
    for engine in ["--rules vu2023", "--engine own.py"] {
        let sandbox = Sandbox::with_python();
        sandbox.write("own.py", "from schnapsen.game import SchnapsenGamePlayEngine");
        sandbox.write("mine.py", bot("", NOTE));
        let command =
            format!("tournament --bots py:mine.py,rand --threads 2 --move-time 999 {engine}");
        let mut runner = sandbox.command(&command).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| sandbox.path("pids").exists() && sandbox.read("pids").contains('\n'));
        runner.kill().unwrap();
        runner.wait().unwrap();
        eventually(|| crate::outside::all_are_gone(&sandbox));
    }
}

#[test]
fn a_cloned_framework_and_an_old_import_of_joblib_are_found() {
    let sandbox = Sandbox::with_python();
    crate::frameworks::add_project(&sandbox, "schnapsen/src", crate::frameworks::TODAY);
    sandbox.write("schnapsen/src/schnapsen/ours.py", "");
    let top = "import schnapsen.ours\nfrom sklearn.externals import joblib\n\
               from sklearn.preprocessing.label import LabelBinarizer";
    sandbox.write("mine.py", bot(top, "joblib.load"));
    assert_eq!(sandbox.json("bots --check py:mine.py --games 2")["forfeits"], json!([]));
}

#[cfg(unix)]
#[test]
fn few_open_files_mean_fewer_threads() {
    let sandbox = Sandbox::with_python();
    sandbox.write("mine.py", bot("", "time.sleep(0.001)"));
    let script =
        "ulimit -n 200; schnap tournament --bots py:mine.py,py:mine.py --games 64 --threads 16";
    let run = sandbox.program("sh").args(["-c", script]).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}

#[cfg(windows)]
#[test]
fn a_batch_file_can_stand_for_python() {
    let sandbox = Sandbox::with_python();
    sandbox.write("mine.py", bot("", "pass"));
    let python = sandbox.python_home().join(r"Scripts\python.exe");
    sandbox.write("python.bat", format!("@\"{}\" %*\r\n", python.display()));
    let found = sandbox.json(r"bots --find --python .\python.bat");
    assert_eq!(found["bots"][0]["spec"], "py:mine.py:class=Mine");
    sandbox.ok(r"bots --check py:mine.py --games 2 --python .\python.bat");
}
