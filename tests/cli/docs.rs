//! The manual: its commands run, its links lead somewhere, and the code is layered as it says.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::python::with_framework;
use crate::sandbox::Sandbox;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let pages = files_in(&root().join("docs"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain([root().join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn every_command_in_the_manual_runs() {
    let programs = Path::new(env!("CARGO_BIN_EXE_schnap")).parent().unwrap();
    for (path, text) in pages() {
        let lines = text
            .split("```sh\n")
            .skip(1)
            .flat_map(|block| block.split("```").next().unwrap().lines());
        let is_ours = |line: &&str| !line.starts_with("cargo ") && !line.starts_with("benches/");
        let script: String =
            lines.filter(is_ours).map(|line| line.replace("# slow", "--help") + "\n").collect();
        let Some(sandbox) = (if script.contains(".py") {
            with_framework(&path.display().to_string())
        } else {
            Some(Sandbox::new())
        }) else {
            continue;
        };
        files_in(&root().join("docs/examples")).iter().for_each(|file| {
            sandbox.write(file.file_name().unwrap().to_str().unwrap(), fs::read(file).unwrap())
        });
        let mut shell = Command::new("sh");
        shell
            .args(["-exc", &script])
            .current_dir(sandbox.path(""))
            .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        let output = shell.stdin(Stdio::null()).output().unwrap();
        assert!(
            output.status.success(),
            "{}: {}",
            path.display(),
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|link| !link.starts_with("https:"))
        {
            assert!(path.parent().unwrap().join(link).exists(), "{}: {link}", path.display());
        }
    }
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `"));
    let layers: Vec<Vec<&str>> = rows
        .map(|row| {
            row.split('|')
                .next()
                .unwrap()
                .split(|c: char| !c.is_alphabetic())
                .filter(|name| !name.is_empty())
                .collect()
        })
        .collect();
    let layer_of = |name: &str| layers.iter().position(|layer| layer.contains(&name));
    for file in files_in(&root().join("src"))
        .into_iter()
        .filter(|file| !file.ends_with("lib.rs") && !file.ends_with("main.rs"))
    {
        let top = Path::new(file.strip_prefix(root().join("src")).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        let source = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        for used in source
            .split("mod tests {")
            .next()
            .unwrap()
            .split("crate::")
            .skip(1)
            .map(|rest| rest.split(|c: char| !c.is_alphabetic()).next().unwrap())
        {
            assert!(
                layer_of(used).is_some() && layer_of(used) <= layer_of(top),
                "{} uses {used}",
                file.display()
            );
        }
    }
}
