//! Finds the file that a user means by a path or by a model's name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::python_model::refuse_python_model;
use super::{Folder, check_name};
use crate::error::{Error, Result, bad_input};
use crate::features::{Extras, sets};
use crate::game::Rules;
use crate::input::{echo, nearest};
use crate::platform::programs;

/// A file that one stage makes and another reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Product {
    Dataset,
    Ranking,
}

impl Product {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dataset => "dataset",
            Self::Ranking => "ranking",
        }
    }
}

/// Where a model is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelPlace {
    Stored(PathBuf),
    /// A stage of the study has yet to train it.
    Planned,
}

/// What names stand for within a study. All of them are in lower case, as the study's keys are.
#[derive(Clone)]
pub struct StudyNames {
    pub models: BTreeMap<String, ModelPlace>,
    pub products: BTreeMap<(Product, String), PathBuf>,
    /// The folder of the user's commands, whose models a study may use too.
    pub outer: Folder,
}

pub struct Finder<'a> {
    pub folder: &'a Folder,
    /// Where a relative path is looked for before the current folder: beside the study's file.
    pub home: &'a Path,
    pub study: Option<&'a StudyNames>,
    /// Only for the advice on how to train a missing model.
    pub rules: Rules,
}

impl Finder<'_> {
    pub fn file(&self, path: &Path) -> PathBuf {
        let beside = self.home.join(path);
        if beside.exists() { beside } else { path.into() }
    }

    /// The file that the study's stage of this name made, or else the file of this name.
    pub fn product(&self, product: Product, named: &Path) -> PathBuf {
        let key = (product, named.to_string_lossy().to_lowercase());
        match self.study.and_then(|study| study.products.get(&key)) {
            Some(made) => made.clone(),
            None => self.file(named),
        }
    }

    /// The place of a model that is given by its name or by its path.
    pub fn model(&self, name: &str) -> Result<ModelPlace> {
        if let Some(study) = self.study {
            if let Some(place) = study.models.get(&name.to_lowercase()) {
                return Ok(place.clone());
            }
            if let Some(stored) = in_any_case(&study.outer, name)? {
                return Ok(ModelPlace::Stored(stored));
            }
        }

        let stored = self.folder.model(name);
        let is_path = check_name(name).is_err() || (name.ends_with(".json") && !stored.exists());
        if is_path {
            Ok(ModelPlace::Stored(self.file(Path::new(name))))
        } else if stored.exists() {
            Ok(ModelPlace::Stored(stored))
        } else {
            refuse_python_model(&self.file(Path::new(name)))?;
            Err(self.missing_model(name))
        }
    }

    /// The file of a model that must exist by now.
    pub fn model_file(&self, name: &str) -> Result<PathBuf> {
        match self.model(name)? {
            ModelPlace::Stored(path) => Ok(path),
            ModelPlace::Planned => Err(bad_input!(
                "the study has not trained the model `{}` yet; name it in this stage's own keys, \
                 so that it is trained first",
                echo(name)
            )),
        }
    }

    fn missing_model(&self, name: &str) -> Error {
        let folder = self.study.map_or(self.folder, |study| &study.outer);
        let mut known = folder.models();
        if let Some(study) = self.study {
            known.extend(study.models.keys().cloned());
        }
        let hint = match nearest(name, known.iter().map(String::as_str)) {
            Some(near) => format!(" (did you mean `{near}`?)"),
            None => String::new(),
        };

        let mut command = match sets::check(name, &Extras::default()) {
            Ok(()) => format!("schnap train --features {}", shell_word(name)),
            Err(_) => format!("schnap train --features all --name {}", shell_word(name)),
        };
        if self.rules != Rules::default() {
            command += &format!(" --rules {}", self.rules);
        }
        if folder.0 != Path::new(Folder::DEFAULT) {
            command += &format!(" --dir {}", shell_word(&folder.0.to_string_lossy()));
        }
        bad_input!(
            "there is no model `{}` in {}{hint}. Make it with: {command}",
            echo(name),
            folder.0.display()
        )
    }
}

/// The model with exactly this name, or else the only one that has it in another letter case.
fn in_any_case(folder: &Folder, name: &str) -> Result<Option<PathBuf>> {
    let mut alike = folder.models();
    alike.retain(|stored| stored.to_lowercase() == name.to_lowercase());
    if alike.iter().any(|stored| stored == name) {
        return Ok(Some(folder.model(name)));
    }
    match alike.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(folder.model(only))),
        several => Err(bad_input!(
            "`{}` could be the model {}; write it in the right letter case",
            echo(name),
            several.join(" or ")
        )),
    }
}

fn shell_word(text: &str) -> String {
    programs::quote(text).unwrap_or_else(|| echo(text))
}
