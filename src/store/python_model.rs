//! Tells a model that Python saved from one of ours.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Result, bad_input};

/// What a Python library saved in a file, going by its first bytes and its extension.
fn python_format(start: &[u8], extension: &str) -> Option<&'static str> {
    let holds = |word: &[u8]| start.windows(word.len()).any(|window| window == word);
    let is_zip = start.starts_with(b"PK\x03\x04");
    if start.trim_ascii_start().starts_with(b"{") {
        return None;
    }

    if matches!(extension, "pt" | "pth") || (is_zip && holds(b"data.pkl")) {
        Some("a PyTorch file")
    } else if extension == "keras" || (is_zip && holds(b"metadata.json")) {
        Some("a Keras model")
    } else if start.starts_with(b"\x89HDF") {
        Some("an HDF5 file, such as Keras saves")
    } else if start.starts_with(b"\x93NUMPY") || extension == "npz" {
        Some("a NumPy file")
    } else if extension == "joblib" || holds(b"joblib") {
        Some("a Python pickle that joblib saved")
    } else if matches!(start, [0x80, 2..=5, ..]) || matches!(extension, "pkl" | "pickle") {
        Some("a Python pickle")
    } else if matches!(start, [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..]) {
        Some("compressed, like a Python pickle that joblib saved")
    } else {
        None
    }
}

/// Refuses a model that was saved from Python, and says how it can play.
pub fn refuse_python_model(path: &Path) -> Result<()> {
    // Looking into a pipe would take its first bytes away.
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    if File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_err() {
        return Ok(());
    }

    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match python_format(&start, &extension) {
        Some(format) => Err(bad_input!(
            "{} is {format}, not a model of schnap's. It plays through the Python bot that \
             loads it: write py:FILE with that bot's .py file. `schnap bots --find` lists your \
             bots and the arguments that they take. A scikit-learn model that was fitted on a \
             `schnap dataset` table plays as sklearn:FILE",
            path.display()
        )),
        None => Ok(()),
    }
}
