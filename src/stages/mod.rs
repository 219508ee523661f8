//! The stages of an experiment. Each has one settings type, which implements [`Stage`].
//!
//! A front end, such as the command line or a study, only fills in a [`Request`] key by key, runs
//! it, and shows the outcome. So a default or a check is written once and holds everywhere.

pub mod advise;
pub mod bot_lists;
pub mod champion;
pub mod checks;
pub mod console;
pub mod context;
pub mod critic;
pub mod dataset;
mod deal_keys;
pub mod evolve;
pub mod explain;
pub mod exploit;
pub mod features;
pub mod games;
pub mod imitate;
pub mod iteration;
pub mod keys;
mod learner_keys;
mod learning;
pub mod memory;
mod model_files;
pub mod outside_settings;
pub mod players;
mod projects;
pub mod python_files;
pub mod ranking;
mod request;
pub mod selfplay;
pub mod strength;
pub mod table_input;
pub mod tournament;
pub mod training;
pub mod trial;

pub use self::advise::{AdviceSettings, Advised};
pub use self::champion::{ChampionSettings, TrainedChampion};
pub use self::checks::Unused;
pub use self::console::Console;
pub use self::context::Context;
pub use self::critic::{CriticSettings, TrainedCritic};
pub use self::dataset::DatasetSettings;
pub use self::dataset::write::Dataset;
pub use self::evolve::{EvolutionSettings, Evolved};
pub use self::explain::{Explained, ExplanationSettings};
pub use self::exploit::{ExploitSettings, Exploited};
pub use self::features::FeatureChoice;
pub use self::games::Recipe;
pub use self::imitate::{Imitated, ImitationSettings};
pub use self::iteration::{Iterated, IterationSettings, TestTournament};
pub use self::keys::{Holds, Key, with_field};
pub use self::ranking::RankingSettings;
pub use self::selfplay::SelfPlaySettings;
pub use self::tournament::progress::Progress;
pub use self::tournament::settings::{TournamentOutcome, TournamentSettings};

pub use self::keys::as_label;
pub use self::request::{GivenKeys, Request, Stage};
pub use self::training::trainer::Trained;
pub use self::training::{Grid, TrainingOutcome, TrainingSettings, VariedKey};
pub use self::trial::{Fault, Trial};
