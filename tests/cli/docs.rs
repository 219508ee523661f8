//! The manual: its commands run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::sandbox::Sandbox;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// All files in and below a folder.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            files.push(path);
        }
    }
    files
}

fn pages() -> Vec<PathBuf> {
    let mut pages = files_in(&root().join("docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(root().join("README.md"));
    pages
}

/// Runs `schnap`, with its output going to a file if the words end in `> FILE`.
fn run_schnap(sandbox: &Sandbox, line: &str, words: &[&str]) {
    let mut command = sandbox.command("");
    if let [arguments @ .., ">", file] = words {
        command.args(arguments).stdout(fs::File::create(sandbox.path(file)).unwrap());
    } else {
        command.args(words);
    }
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Does what a shell would do with an example. Lines that are marked as slow are only parsed.
fn run_example(sandbox: &Sandbox, example: &str) {
    let example = example.replace("\\\n", " ").replace("# slow", "--help");
    let mut lines = example.lines();
    while let Some(line) = lines.next() {
        let words = shlex::split(line).unwrap_or_else(|| panic!("a quote is open: {line}"));
        match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            [] | ["cargo" | "pip", ..] | ["python3", "tests/run.py"] => {}
            [script, ..] if script.starts_with("benches/") || script.starts_with(".ci/") => {}
            ["schnap", arguments @ ..] => run_schnap(sandbox, line, arguments),
            ["echo", text, ">", file] => sandbox.write(file, format!("{text}\n")),
            ["cat", ">", file, "<<END"] => {
                let text: Vec<&str> = lines.by_ref().take_while(|&line| line != "END").collect();
                sandbox.write(file, text.join("\n") + "\n");
            }
            ["ls", files @ ..] => {
                assert!(files.iter().all(|file| sandbox.path(file).exists()), "{line}");
            }
            _ => panic!("this test does not know how to run: {line}"),
        }
    }
}

#[test]
fn every_command_in_the_manual_runs() {
    for page in pages() {
        let sandbox = Sandbox::with_python();
        for example in files_in(&root().join("docs/examples")) {
            let name = example.file_name().unwrap().to_str().unwrap();
            sandbox.write(name, fs::read(&example).unwrap());
        }
        for block in fs::read_to_string(&page).unwrap().split("```sh\n").skip(1) {
            run_example(&sandbox, block.split("```").next().unwrap());
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for page in pages() {
        for rest in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = rest.split([')', '#']).next().unwrap();
            let is_there = link.starts_with("https:") || page.parent().unwrap().join(link).exists();
            assert!(is_there, "{}: {link}", page.display());
        }
    }
}
