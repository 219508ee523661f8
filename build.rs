//! Names the build by the contents of its sources, so that no other build's results are reused.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        hasher.write(&fs::read(path)?);
        return Ok(());
    }

    let mut children = Vec::new();
    for entry in fs::read_dir(path)? {
        children.push(entry?.path());
    }
    // The order in which a folder is listed differs between machines.
    children.sort();

    for child in children {
        if !child.ends_with("__pycache__") {
            hash_tree(&child, hasher)?;
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in ["src", "configs/kb", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=SCHNAP_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
