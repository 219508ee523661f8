//! An empty folder in which to run the command.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Sandbox(tempfile::TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A file of answers from other programs.
pub fn reference(name: &str) -> String {
    let committed = || Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reference");
    std::env::var_os("SCHNAP_REFERENCE")
        .map_or_else(committed, PathBuf::from)
        .join(name)
        .display()
        .to_string()
}

/// Says what a test leaves out. It writes to stderr itself, since the test harness hides `eprintln!`.
pub fn skipped(what: &str) {
    std::io::Write::write_all(&mut std::io::stderr(), format!("\nskipped {what}\n").as_bytes())
        .unwrap();
}

/// Waits for another process to get somewhere. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let waited = (0..6000)
        .take_while(|_| !holds())
        .map(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
        .count();
    assert!(waited < 6000, "it did not happen within a minute");
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Every file below a folder with its contents, but for times and locks.
    pub fn files(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        let mut folders = vec![self.path(folder)];
        while let Some(next) = folders.pop() {
            for path in fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_file() {
                    files.push((
                        path.strip_prefix(self.path(folder)).unwrap().display().to_string(),
                        fs::read(&path).unwrap(),
                    ));
                } else if !path.ends_with("timings") && !path.ends_with(".locks") {
                    folders.push(path);
                }
            }
        }
        files.sort();
        files
    }

    /// The arguments are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_schnap"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "schnap {arguments}: {stderr}");
        Run { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(0), "schnap {arguments}: {}", run.stderr);
        run
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// Expects the exit code, and a message that holds `expected`.
    #[track_caller]
    pub fn fails(&self, code: i32, arguments: &str, expected: &str) {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(code), "schnap {arguments}: {}", run.stderr);
        assert!(
            run.stderr.contains(expected),
            "schnap {arguments}: expected `{expected}` in: {}",
            run.stderr
        );
    }
}
