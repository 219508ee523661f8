//! The code is layered as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::docs::{files_in, root};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The code of each module directly in a folder, without its tests and comments.
fn modules_in(folder: &Path) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::<String, String>::new();
    for file in files_in(folder) {
        let top = Path::new(file.strip_prefix(folder).unwrap().iter().next().unwrap());
        let name = top.file_stem().unwrap().to_str().unwrap();
        if file.extension().is_none_or(|it| it != "rs") || ["lib", "main", "mod"].contains(&name) {
            continue;
        }
        let source = fs::read_to_string(&file).unwrap();
        let code = modules.entry(name.into()).or_default();
        for line in source.split("mod tests {").next().unwrap().lines() {
            if !line.trim_start().starts_with("//") {
                *code += line;
                *code += "\n";
            }
        }
    }
    modules
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let mut layers = BTreeMap::new();
    for (layer, row) in page.lines().filter_map(|line| line.strip_prefix("| `")).enumerate() {
        for name in words(row.split('|').next().unwrap()) {
            layers.entry(name).or_insert(layer);
        }
    }
    for (module, code) in modules_in(&root().join("src")) {
        for rest in code.split("crate::").skip(1) {
            let used = words(rest).next().unwrap();
            assert!(layers[used] <= layers[module.as_str()], "{module} uses {used}");
        }
    }
}

#[test]
fn the_stages_form_no_circle() {
    let modules = modules_in(&root().join("src/stages"));
    // A stage may also be used through a name that `stages` exports.
    let exports = fs::read_to_string(root().join("src/stages/mod.rs")).unwrap();
    let mut homes: BTreeMap<&str, &str> = modules.keys().map(|name| (&**name, &**name)).collect();
    for export in exports.split("pub use self::").skip(1) {
        let home = words(export).next().unwrap();
        for name in words(export) {
            homes.entry(name).or_insert(home);
        }
    }
    let mut uses = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (module, code) in &modules {
        let used = uses.entry(module).or_default();
        for rest in code.split("super::").skip(1).chain(code.split("stages::").skip(1)) {
            let path = rest.split(if rest.starts_with('{') { "}" } else { "::" }).next().unwrap();
            let names = words(path).take(if rest.starts_with('{') { usize::MAX } else { 1 });
            used.extend(names.filter_map(|name| homes.get(name)).filter(|home| *home != module));
        }
    }
    assert!(uses["training"].contains("ranking"), "the imports were not understood");

    // Take away what uses nothing that is left, until only circles remain.
    while let Some(&leaf) = uses.iter().find(|(_, used)| used.is_empty()).map(|(name, _)| name) {
        uses.remove(leaf);
        for used in uses.values_mut() {
            used.remove(leaf);
        }
    }
    assert!(uses.is_empty(), "{uses:?}");
}
