//! What building a bot may ask of its surroundings.

use crate::error::Result;
use crate::features::Model;
use crate::game::Rules;

/// Bots read no files themselves, so that whoever builds them can record every input.
pub trait Resources {
    /// The rules that the bot will play under.
    fn rules(&self) -> Rules;

    /// A stored model, by its name or its path.
    fn model(&self, name: &str) -> Result<Model>;

    /// The contents of a user's text file.
    fn text(&self, path: &str) -> Result<String>;

    /// Tells the user something that is not an error.
    fn note(&self, message: String);
}
