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

/// A page's shell examples as one script. Those marked as slow are only parsed.
fn script(page: &str) -> String {
    let mut script = String::new();
    for block in page.split("```sh\n").skip(1) {
        for line in block.split("```").next().unwrap().lines() {
            if !line.starts_with("cargo ") && !line.starts_with("benches/") {
                script += &line.replace("# slow", "--help");
                script += "\n";
            }
        }
    }
    script
}

#[test]
fn every_command_in_the_manual_runs() {
    for page in pages() {
        let sandbox = Sandbox::with_python();
        for example in files_in(&root().join("docs/examples")) {
            let name = example.file_name().unwrap().to_str().unwrap();
            sandbox.write(name, fs::read(&example).unwrap());
        }
        let output = sandbox
            .program("sh")
            .args(["-exc", &script(&fs::read_to_string(&page).unwrap())])
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}: {stderr}", page.display());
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
