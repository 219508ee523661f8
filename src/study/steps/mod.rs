//! The steps that run a stage. Each turns that stage's outcome into figures, and names its records.

mod advise;
mod dataset;
mod evolve;
mod exploit;
mod imitate;
mod iterate;
mod model;
pub mod ranking;
mod selfplay;
mod tournament;

use super::StepKind;
use super::stage_step::NoOwnKeys;
use crate::stages::AdviceSettings;
use crate::stages::{
    DatasetSettings, EvolutionSettings, ExploitSettings, ImitationSettings, IterationSettings,
    RankingSettings, SelfPlaySettings, TournamentSettings, TrainingSettings,
};

pub const KINDS: &[StepKind] = &[
    StepKind::of_stage::<DatasetSettings, NoOwnKeys>("dataset"),
    StepKind::of_stage::<RankingSettings, ranking::Comparison>("ranking"),
    StepKind::of_stage::<TrainingSettings, model::Variation>("model"),
    StepKind::of_stage::<IterationSettings, NoOwnKeys>("iterate"),
    StepKind::of_stage::<SelfPlaySettings, NoOwnKeys>("selfplay"),
    StepKind::of_stage::<ImitationSettings, NoOwnKeys>("imitate"),
    StepKind::of_stage::<EvolutionSettings, NoOwnKeys>("evolve"),
    StepKind::of_stage::<TournamentSettings, tournament::Plots>("tournament"),
    StepKind::of_stage::<ExploitSettings, exploit::Targets>("exploit"),
    StepKind::of_stage::<AdviceSettings, NoOwnKeys>("advise"),
];
