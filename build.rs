//! Names the build by the contents of its sources, so that no other build's results are reused.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        let mut bytes = fs::read(path)?;
        // A copy with Windows line ends is the same source.
        bytes.retain(|&byte| byte != b'\r');
        hasher.write(&bytes);
        return Ok(());
    }

    let mut children = Vec::new();
    for entry in fs::read_dir(path)? {
        children.push(entry?.path());
    }
    // The order in which a folder is listed differs between machines.
    children.sort();

    for child in children {
        // File browsers and editors leave hidden files, such as `.DS_Store`.
        let name = child.file_name().unwrap_or_default().to_string_lossy();
        if !name.starts_with('.') && name != "__pycache__" {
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
