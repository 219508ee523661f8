//! What runs leave behind, `schnap clean`, and the flags that a command cannot use.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::sandbox::{Sandbox, eventually};

const LONG_DATASET: &str = "dataset --games 100000 --threads 1 --quiet";
const DATASETS: &str = "results/local/datasets";

/// A run in the background, which is killed when this is dropped.
struct Background(Child);

impl Background {
    fn start(mut command: Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    #[cfg(unix)]
    fn send(&self, signal: &str) {
        let script = format!("kill -s {signal} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    #[cfg(unix)]
    fn exit_code(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn temporary_files(sandbox: &Sandbox, folder: &str) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(sandbox.path(folder)) else { return Vec::new() };
    let is_temporary =
        |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".staged-");
    listing.flatten().filter(is_temporary).map(|entry| entry.path()).collect()
}

fn bytes_under_way(sandbox: &Sandbox, folder: &str) -> u64 {
    let files = temporary_files(sandbox, folder);
    files.iter().flat_map(fs::metadata).map(|about| about.len()).sum()
}

/// The kinds of the things that a `clean` command lists.
fn kinds(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let result = sandbox.json(command);
    let items = result["items"].as_array().unwrap();
    items.iter().map(|item| item["kind"].as_str().unwrap().to_owned()).collect()
}

fn dataset(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.json(&format!("dataset {flags}"))["path"].as_str().unwrap().to_owned()
}

#[cfg(unix)]
#[test]
fn each_signal_ends_a_run_without_leftovers() {
    // If the tests themselves run under nohup, so does schnap, and only SIGTERM can end it.
    let shell = Command::new("sh").args(["-c", "kill -s HUP $$"]).status().unwrap();
    let hangup = if shell.success() { "TERM" } else { "HUP" };

    for signal in ["INT", "TERM", hangup] {
        let sandbox = Sandbox::new();
        let run = Background::start(sandbox.command(LONG_DATASET));
        eventually(|| bytes_under_way(&sandbox, DATASETS) > 0);
        run.send(signal);
        assert_eq!(run.exit_code(), Some(130), "{signal}");
        assert!(sandbox.files(DATASETS).is_empty(), "{signal}");
    }
}

#[cfg(unix)]
#[test]
fn nohup_protects_a_run_from_a_hangup_only() {
    let sandbox = Sandbox::new();
    let mut command = Command::new("nohup");
    command.arg(env!("CARGO_BIN_EXE_schnap")).args(LONG_DATASET.split(' '));
    command.current_dir(sandbox.path(""));
    let run = Background::start(command);
    eventually(|| bytes_under_way(&sandbox, DATASETS) > 0);

    run.send("HUP");
    let before = bytes_under_way(&sandbox, DATASETS);
    eventually(|| bytes_under_way(&sandbox, DATASETS) > before + 1_000_000);

    run.send("TERM");
    assert_eq!(run.exit_code(), Some(130));
    assert!(sandbox.files(DATASETS).is_empty());
}

/// The key reaches every process of a console, so the run gets a console of its own.
#[cfg(windows)]
#[test]
fn ctrl_c_ends_a_run_without_leftovers() {
    use std::os::windows::process::CommandExt;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const PRESS_CTRL_C: &str = "import ctypes, subprocess, sys
windows = ctypes.windll.kernel32
windows.SetConsoleCtrlHandler(None, False)
run = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
windows.SetConsoleCtrlHandler(None, True)
sys.stdin.read()
windows.GenerateConsoleCtrlEvent(0, 0)
sys.exit(run.wait())";

    let sandbox = Sandbox::new();
    let mut command = sandbox.program("python3");
    command.args(["-c", PRESS_CTRL_C, env!("CARGO_BIN_EXE_schnap")]).args(LONG_DATASET.split(' '));
    command.creation_flags(CREATE_NO_WINDOW).stdin(Stdio::piped());
    let mut presser = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| bytes_under_way(&sandbox, DATASETS) > 0);

    // `wait` closes the input, which is the sign to press the key.
    assert_eq!(presser.wait().unwrap().code(), Some(130));
    assert!(sandbox.files(DATASETS).is_empty());
}

#[test]
fn a_later_run_removes_a_killed_runs_file_but_not_a_live_ones() {
    let cases = [
        (DATASETS, "", "tournament --bots rand,bully --games 2"),
        ("mine", "--out mine/long.csv", "dataset --games 2 --out mine/short.csv"),
    ];
    for (folder, out, later) in cases {
        let sandbox = Sandbox::new();
        let run = Background::start(sandbox.command(&format!("{LONG_DATASET} {out}")));
        eventually(|| bytes_under_way(&sandbox, folder) > 0);
        sandbox.ok(later);
        sandbox.ok("clean --yes");
        assert_eq!(temporary_files(&sandbox, folder).len(), 1);

        drop(run);
        sandbox.ok(later);
        assert!(temporary_files(&sandbox, folder).is_empty());
    }
}

#[test]
fn clean_removes_only_what_can_be_made_again() {
    let sandbox = Sandbox::new().with_mock();
    dataset(&sandbox, "--games 2 --teacher 'exec:python3 mock.py'");
    dataset(&sandbox, "--games 2 --opponent 'rand+exec:python3 mock.py'");
    dataset(&sandbox, "--games 2 --out results/local/datasets/mine.csv");
    dataset(&sandbox, "--games 2 --shard 1/2");
    let edited = dataset(&sandbox, "--games 3");
    sandbox.write(&edited, sandbox.read(&edited) + "\n");
    sandbox.write("results/local/parts/notes.json", "{}");
    sandbox.write("results/local/tournaments/.mine.partial/games.csv", "mine");
    sandbox.ok("tournament --bots rand,bully --games 2");
    let kept = sandbox.files("results/local");

    dataset(&sandbox, "--games 4");
    dataset(&sandbox, "--games 4 --format arff --dir results/local/studies/s/quick");
    sandbox.write("results/local/tournaments/.t.partial/.staged-abc123", "half");
    sandbox.write("results/local/shards/t/.1-of-2.partial/games.csv", "a,b,deal,half");
    sandbox.write("results/local/models/.staged-abc123", "half");
    let before = sandbox.files("results/local");

    let expected = ["dataset", "unfinished_run", "dataset", "temporary_file", "temporary_file"];
    assert_eq!(kinds(&sandbox, "clean"), expected);
    assert!(sandbox.ok("clean").stdout.contains("4 B"));
    assert!(sandbox.files("results/local") == before);
    assert_eq!(kinds(&sandbox, "clean --remove"), expected);
    assert!(sandbox.files("results/local") == kept);
}

#[test]
fn clean_takes_backups_only_when_they_are_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand,bully --games 2 --name t");
    sandbox.ok("tournament --bots rand,bully --games 4 --name t");
    assert!(kinds(&sandbox, "clean --yes").is_empty());
    assert_eq!(kinds(&sandbox, "clean --backups"), ["backup"]);
    assert_eq!(kinds(&sandbox, "clean backups --yes"), ["backup"]);
    assert!(sandbox.files("results/local/backups").is_empty());
    assert!(sandbox.path("results/local/tournaments/t/games.csv").exists());
}

/// On Windows, only an administrator can make links.
#[cfg(unix)]
#[test]
fn clean_follows_no_link_and_makes_no_folder() {
    let sandbox = Sandbox::new();
    assert!(kinds(&sandbox, "clean --yes --backups").is_empty());
    assert!(!sandbox.path("results").exists());

    dataset(&sandbox, "--games 2 --dir other");
    sandbox.write("other/1/.staged-abc123", "half");
    let before = sandbox.files("other");
    for (target, link) in [
        ("other/datasets", "datasets"),
        ("other", "backups"),
        ("other", "studies/s"),
        ("other", "tournaments/.t.partial"),
    ] {
        let link = sandbox.path("results/local").join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path(target), link).unwrap();
    }
    assert!(kinds(&sandbox, "clean --yes --backups").is_empty());
    assert!(sandbox.files("other") == before);
}

#[test]
fn clean_leaves_live_runs_alone() {
    let cases = [
        ("tournament --bots rdeep,rdeep --games 10000000", "tournaments", "unfinished_run"),
        ("train --side paper --games 50 --epochs 100000", "datasets", "dataset"),
        ("selfplay --games 100000000 --hidden 8", "checkpoints", "checkpoint"),
    ];
    for (command, folder, kind) in cases {
        let sandbox = Sandbox::new();
        let run = Background::start(sandbox.command(&format!("{command} --threads 1")));
        let has_begun = || {
            let listing = fs::read_dir(sandbox.path("results/local").join(folder));
            let paths = listing.into_iter().flatten().flatten().map(|entry| entry.path());
            paths.filter(|path| path.extension().is_some()).count() > usize::from(kind == "dataset")
        };
        eventually(has_begun);
        assert!(kinds(&sandbox, "clean --yes").is_empty(), "{command}");

        drop(run);
        assert_eq!(kinds(&sandbox, "clean --yes")[0], kind);
    }
}

#[test]
fn a_report_gives_up_the_files_of_what_it_no_longer_shows() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand,bully --games 2 --name first");
    sandbox.ok("tournament --bots rand,bully --games 2 --name second");
    sandbox.ok("report --out paper/report.html");
    sandbox.ok("report second --out paper/report.html");
    sandbox.ok("report second --out fresh/report.html");
    assert!(sandbox.files("paper") == sandbox.files("fresh"));
}

#[test]
fn a_flag_without_effect_is_named_in_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand,bully --games 2 --record --name t");
    sandbox.ok("train --features control --games 20 --learner c45 --name tree");
    sandbox.write("g.jsonl", sandbox.read("results/local/tournaments/t/records.jsonl"));
    let position = "analyze --hand 'AH TH KC QC JD' --trump-card JH --worlds 2";
    let ending = "analyze --hand AH --opponent-known JH --unseen '' --trump H --points 53,54";

    for (command, flag) in [
        ("power", "--seed 1"),
        ("power --win-rate 0.9", "--split-deals 0.5"),
        ("features", "--rules standard"),
        ("report", "--fresh"),
        ("clean", "--seed 1"),
        ("bots", "--rules standard"),
        ("bots --check rand --seed 1 --rules standard", "--fresh"),
        ("inspect tree", "--columns hand"),
        ("inspect tree", "--out tree.png"),
        ("replay g.jsonl", "--values"),
        ("replay g.jsonl", "--features control"),
        ("replay g.jsonl", "--rules standard"),
        ("replay g.jsonl", "--seed 1"),
        (position, "--game 1"),
        (ending, "--worlds 9"),
        (ending, "--seed 1"),
    ] {
        let command = format!("{command} --quiet --threads 1");
        assert_eq!(sandbox.ok(&command).stderr, "", "{command}");

        let warning = sandbox.ok(&format!("{command} {flag}")).stderr;
        let name = flag.split(' ').next().unwrap();
        assert!(warning.starts_with("warning: ") && warning.contains(name), "{command} {flag}");
        assert_eq!(warning.lines().count(), 1, "{warning}");
    }
}
