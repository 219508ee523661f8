//! An empty folder in which to run the command.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;

/// The course framework that `py:` bots are tested with.
const FRAMEWORK: &str = "schnapsen==0.0.5";

/// What Python is called outside a virtual environment, and within one on Windows.
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// The folder of a virtual environment that has its programs.
const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub struct Sandbox {
    folder: tempfile::TempDir,
    /// The virtual environment that its commands find Python in.
    python: Option<&'static Path>,
}

/// What a command left behind.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A file of answers from other programs.
pub fn reference(name: &str) -> String {
    let folder = match std::env::var_os("SCHNAP_REFERENCE") {
        Some(folder) => PathBuf::from(folder),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reference"),
    };
    // The path becomes part of a command, where a backslash would be an escape.
    folder.join(name).display().to_string().replace('\\', "/")
}

/// Where installed things stay between runs. Under Wine the path needs its drive, because the
/// sandboxes are on another.
pub fn kept_folder() -> PathBuf {
    std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// Waits for another process to get somewhere. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it did not happen within a minute");
}

/// Runs a command to its end. The error holds what it printed.
fn succeed(command: &mut Command) -> Result<(), String> {
    let output = command.output().map_err(|cause| format!("{command:?}: {cause}"))?;
    if output.status.success() {
        return Ok(());
    }
    let printed = [output.stdout, output.stderr].concat();
    Err(format!("{command:?}: {}", String::from_utf8_lossy(&printed)))
}

/// Makes a virtual environment with the framework, unless an earlier run has left one that works.
fn set_up_python() -> Result<PathBuf, String> {
    let scratch = kept_folder();
    fs::create_dir_all(&scratch).unwrap();
    // Test processes may run side by side. The lock is released when this function returns.
    let lock = File::create(scratch.join("python.lock")).unwrap();
    lock.lock().unwrap();

    let home = scratch.join("python");
    let python = home.join(PROGRAMS).join("python");
    let receipt = home.join("installed");
    let import = || succeed(Command::new(&python).args(["-c", "import schnapsen.game"]));
    if fs::read_to_string(&receipt).is_ok_and(|text| text == FRAMEWORK) && import().is_ok() {
        return Ok(home);
    }

    succeed(Command::new(PYTHON).args(["-m", "venv", "--clear"]).arg(&home))?;
    succeed(Command::new(&python).args(["-m", "pip", "install", "--quiet", FRAMEWORK]))?;
    import()?;
    fs::write(receipt, FRAMEWORK).unwrap();
    Ok(home)
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), python: None }
    }

    /// A sandbox whose commands find a `python3` that has the course framework.
    pub fn with_python() -> Self {
        static HOME: OnceLock<Result<PathBuf, String>> = OnceLock::new();
        match HOME.get_or_init(set_up_python) {
            Ok(home) => Self { python: Some(home), ..Self::new() },
            Err(cause) => panic!(
                "cannot set up Python with {FRAMEWORK}. Install python3 with its venv module \
                 (on Debian: apt install python3-venv), see that pip can reach its package \
                 index, and run the tests again.\n{cause}"
            ),
        }
    }

    /// The same sandbox with `mock.py` in it, a bot for `exec:python3 mock.py [FAULT]`.
    pub fn with_mock(self) -> Self {
        self.write("mock.py", include_str!("../fixtures/bots/mock.py"));
        self
    }

    /// The folder of its virtual environment.
    pub fn python_home(&self) -> &Path {
        self.python.expect("it was made by `with_python`")
    }

    /// The `PATH` of its commands: `schnap`, then its Python if it has one, then the usual folders.
    pub fn search_path(&self) -> OsString {
        let schnap = Path::new(env!("CARGO_BIN_EXE_schnap"));
        let mut folders = vec![schnap.parent().unwrap().to_path_buf()];
        if let Some(home) = self.python {
            folders.push(home.join(PROGRAMS));
        }
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        std::env::join_paths(folders).unwrap()
    }

    /// Any program, set to run in the sandbox and with its Python.
    pub fn program(&self, name: impl AsRef<OsStr>) -> Command {
        let name = if name.as_ref() == "python3" { PYTHON.as_ref() } else { name.as_ref() };
        let mut command = Command::new(name);
        if cfg!(windows) {
            // Otherwise `schnap` would take us for PowerShell, and print only ASCII.
            command.env("LC_ALL", "C.UTF-8");
        }
        command.current_dir(self.folder.path()).env("PATH", self.search_path());
        if let Some(home) = self.python {
            // `schnap` prefers the active environment to the path.
            command.env("VIRTUAL_ENV", home);
        }
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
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
                    let name = path.strip_prefix(self.path(folder)).unwrap();
                    files.push((
                        name.display().to_string().replace('\\', "/"),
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

    /// The arguments are split as a Unix shell would split them, but a Windows path stays whole.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_schnap"));
        if cfg!(windows) {
            // A command cannot hold this character, so it can stand for a backslash meanwhile.
            let words = shlex::split(&arguments.replace('\\', "\0")).unwrap();
            command.args(words.iter().map(|word| word.replace('\0', "\\")));
        } else {
            command.args(shlex::split(arguments).unwrap());
        }
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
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
            run.stderr.contains(expected) || run.stderr.replace('\\', "/").contains(expected),
            "schnap {arguments}: expected `{expected}` in: {}",
            run.stderr
        );
    }
}
