//! What building a bot may ask of its surroundings.

use std::path::PathBuf;

use super::{Factory, Options, ProgramKind};
use crate::error::{Result, bad_input};
use crate::features::Model;
use crate::game::Rules;
use crate::input::{limits, text};

/// What a bot does with a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelUse {
    /// It plays by a network from self-play.
    Policy,
    /// It has the model rate moves or positions.
    Rating,
}

/// Bots read no files themselves, so that whoever builds them can record every input.
pub trait Resources {
    /// The rules that the bot will play under.
    fn rules(&self) -> Rules;

    /// Whether every deal starts in phase two.
    fn starts_in_phase_two(&self) -> bool {
        false
    }

    /// The model with this name or path. `purpose` says what the bot needs it for.
    fn model(&self, name: &str, purpose: ModelUse) -> Result<Model>;

    /// A model that rates, with the Python functions in the user's `feature_file`.
    fn model_with_features(&self, _name: &str, _feature_file: &str) -> Result<Model> {
        Err(bad_input!("features in Python need schnap's Python package"))
    }

    /// The contents of a user's text file.
    fn text(&self, path: &str) -> Result<String>;

    /// The contents of a user's file that is not text.
    fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        text::read_bytes(&self.locate(path), limits::DOCUMENT_BYTES)
    }

    /// The file that the user means by a path.
    fn locate(&self, path: &str) -> PathBuf {
        path.into()
    }

    /// Starts a bot in another process.
    fn program(&self, kind: ProgramKind, options: &Options) -> Result<Factory>;

    /// Tells the user something that is not an error.
    fn note(&self, message: String);

    /// Tells the user that a setting has no effect.
    fn warn(&self, message: String) {
        self.note(message);
    }
}
