//! Built-in bots for a user of the library, who has no command line.

use std::path::Path;

use crate::bots::{Factory, ModelUse, Options, Player, ProgramKind, Resources, Spec, registry};
use crate::error::Result;
use crate::features::Model;
use crate::game::Rules;
use crate::input::{limits, text};
use crate::outside::{self, Host};
use crate::results::model;
use crate::store::{Finder, Folder};

/// Reads what a bot asks for from the current folder, and prints nothing.
struct PlainFiles {
    rules: Rules,
}

impl Resources for PlainFiles {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn model(&self, name: &str, _: ModelUse) -> Result<Model> {
        let folder = Folder(Folder::DEFAULT.into());
        let finder =
            Finder { folder: &folder, home: Path::new(""), study: None, rules: self.rules };
        Ok(model::read(&finder.model_file(name)?)?.body.model)
    }

    fn text(&self, path: &str) -> Result<String> {
        text::read(Path::new(path), limits::SOURCE_BYTES)
    }

    fn program(&self, kind: ProgramKind, options: &Options) -> Result<Factory> {
        outside::start(kind, options, self)
    }

    fn note(&self, _: String) {}
}

impl Host for PlainFiles {}

impl Player {
    /// A built-in bot from its spec, such as `rdeep:samples=8` or `ml:path/to/model.json`.
    ///
    /// ```
    /// use schnap::Player;
    /// use schnap::game::Rules;
    ///
    /// let player = Player::from_spec("rdeep:samples=8:name=careful", Rules::Vu2019)?;
    /// assert_eq!(player.name(), "careful");
    /// assert!(Player::from_spec("rdeep:samples=0", Rules::Vu2019).is_err());
    /// # Ok::<(), schnap::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the spec, or a file that it names, is at fault.
    pub fn from_spec(spec: &str, rules: Rules) -> Result<Self> {
        registry::build(&Spec::parse(spec)?, &PlainFiles { rules })
    }
}
