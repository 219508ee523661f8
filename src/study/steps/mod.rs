//! The stages that any study can use. Their keys are the flags of the commands of the same names.

mod dataset;
mod evolve;
mod imitate;
mod iterate;
mod model;
mod ranking;
mod selfplay;
mod tournament;

use super::StepKind;

pub const KINDS: &[StepKind] = &[
    StepKind::new::<crate::stages::dataset::Recipe>("dataset"),
    StepKind::new::<ranking::RankingStage>("ranking"),
    StepKind::new::<model::ModelStage>("model"),
    StepKind::new::<crate::stages::iteration::Iteration>("iterate"),
    StepKind::new::<crate::stages::selfplay::SelfPlay>("selfplay"),
    StepKind::new::<crate::stages::imitate::Imitation>("imitate"),
    StepKind::new::<crate::stages::evolve::Breeding>("evolve"),
    StepKind::new::<tournament::TournamentStage>("tournament"),
];
