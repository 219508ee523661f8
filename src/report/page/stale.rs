//! Finds the plots and tables that only the previous version of a page showed.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Attachment, html};
use crate::store::staged::parent_of;
use crate::store::{digest, walk};

/// The text of a file that is named or begins like a web page.
pub fn read_page(path: &Path) -> Option<String> {
    let mut start = [0; html::DOCTYPE.len()];
    File::open(path).ok()?.read_exact(&mut start).ok()?;
    let is_page = start.eq_ignore_ascii_case(html::DOCTYPE.as_bytes())
        || path.extension().is_some_and(|ending| ending == "html" || ending == "htm");
    if !is_page {
        return None;
    }
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

/// Whether a file is still as it was written with the page. If not, the user has edited it, or
/// `inspect` has drawn a model under the same name.
pub fn is_unchanged(file: &Path, page: &str) -> bool {
    digest::of_file(file).is_ok_and(|digest| html::listed_digests(page).contains(&digest.as_str()))
}

/// The files that the page now at `path` lists, and that nothing needs once it has been replaced by
/// a page with the `wanted` files.
pub fn files(path: &Path, wanted: &[Attachment]) -> Vec<PathBuf> {
    let Some(previous) = read_page(path) else { return Vec::new() };
    let mut names = html::listed_files(&previous);
    for attachment in wanted {
        names.remove(&attachment.name);
    }
    if names.is_empty() {
        return Vec::new();
    }

    let folder = parent_of(path);
    let own_place = fs::canonicalize(path).ok();
    for neighbour in walk::files_in(folder) {
        if fs::canonicalize(&neighbour).ok() != own_place
            && let Some(page) = read_page(&neighbour)
        {
            // The user's own page has no captions like ours, but may link to a file.
            let listed = html::listed_files(&page);
            names.retain(|name| !listed.contains(name) && !page.contains(name));
        }
    }

    let files = names.iter().map(|name| folder.join(name));
    files.filter(|file| walk::is_real_file(file) && is_unchanged(file, &previous)).collect()
}
