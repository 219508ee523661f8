//! The stages that any study can use. Their keys are the flags of the commands of the same names.

mod dataset;
mod evolve;
mod imitate;
mod iterate;
mod model;
mod ranking;
mod selfplay;
mod tournament;

use super::Kind;

pub const KINDS: &[Kind] = &[
    Kind::new::<crate::experiment::dataset::Recipe>("dataset"),
    Kind::new::<ranking::RankingStage>("ranking"),
    Kind::new::<model::ModelStage>("model"),
    Kind::new::<crate::experiment::iteration::Iteration>("iterate"),
    Kind::new::<crate::experiment::selfplay::SelfPlay>("selfplay"),
    Kind::new::<crate::experiment::imitate::Imitation>("imitate"),
    Kind::new::<crate::experiment::evolve::Breeding>("evolve"),
    Kind::new::<tournament::TournamentStage>("tournament"),
];
