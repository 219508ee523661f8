//! The settings of a dataset.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::features::expression::Definitions;
use crate::features::{Encoder, Extras, sets};
use crate::input::limits::{self, within};
use crate::input::text;
use crate::stages::context::Context;
use crate::stages::ranking;

/// Which games are watched, and what is noted of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Recipe {
    /// A set (all, control, top11, …) or a comma-separated list; `schnap features` shows them
    #[arg(long, value_name = "SET", default_value_t = Self::default().features)]
    pub features: String,
    /// A file of your own features, as `name = expression`; they join a list that names none of them
    #[arg(long, value_name = "FILE")]
    pub feature_file: Option<PathBuf>,
    /// Take the features on a random world that fits the view
    #[arg(long)]
    pub sampled_world: bool,
    /// The ranking file that topN, bottomN and mixed come from [default: that of `schnap rank --rfe`]
    #[arg(long, value_name = "FILE")]
    pub ranking: Option<PathBuf>,
    /// The bot whose games are watched
    #[arg(long, value_name = "BOT", default_value_t = Self::default().teacher)]
    pub teacher: String,
    /// The teacher's opponent [default: the teacher]
    #[arg(long, value_name = "BOT")]
    pub opponent: Option<String>,
    /// The number of games to watch
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    pub games: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            features: "all".into(),
            feature_file: None,
            sampled_world: false,
            ranking: None,
            teacher: "rdeep".into(),
            opponent: None,
            games: 2000,
        }
    }
}

impl Recipe {
    pub fn extras(&self, context: &Context) -> Result<Extras> {
        let Some(path) = &self.feature_file else {
            return Ok(Extras { sampled_world: self.sampled_world, ..Extras::default() });
        };
        let origin = path.display().to_string();
        let definitions =
            Definitions::parse(&text::read(&context.locate(path), limits::SOURCE_BYTES)?, &origin)?;
        require!(
            definitions.features().count() > 0,
            "{origin} defines no number; add a line such as trumps_held = count(hand & trumps)"
        );
        Ok(Extras { definitions: definitions.stored().to_vec(), sampled_world: self.sampled_world })
    }

    /// A ranked set without a ranking file makes the default ranking, which takes in the user's own features.
    pub fn encoder(&self, context: &Context) -> Result<Encoder> {
        let extras = self.extras(context)?;
        if self.ranking.is_none() {
            sets::check(&self.features, &extras)?;
        }
        sets::encoder(&self.features, &extras, &|| ranking::order(context, self))
    }

    pub fn teachers(&self) -> Result<[Spec; 2]> {
        within("the number of games", self.games, 1, limits::DATASET_GAMES)?;
        Ok([
            Spec::parse(&self.teacher)?,
            Spec::parse(self.opponent.as_ref().unwrap_or(&self.teacher))?,
        ])
    }
}
