//! What each stage did and found, as the typed records that it stores. Every view reads these.

#[cfg(feature = "cli")]
pub mod advice;
#[cfg(feature = "cli")]
pub mod deal_choice;
pub mod exploitation;
#[cfg(feature = "cli")]
pub mod figure;
#[cfg(feature = "cli")]
pub mod generations;
#[cfg(feature = "cli")]
pub mod making;
pub mod model;
#[cfg(feature = "cli")]
pub mod ranking;
#[cfg(feature = "cli")]
pub mod study;
#[cfg(feature = "cli")]
pub mod tournament;
#[cfg(feature = "cli")]
pub mod training;

pub use self::exploitation::{Bound, Exploitation, Gain, Showing};
pub use self::model::{Fit, Milestone, ModelFile, SplitMade, SplitUnit, Training};
#[cfg(feature = "cli")]
pub use self::{
    deal_choice::{DEALS_FILE, DealChoice, SavedDeals},
    figure::Figure,
    generations::{Generation, Lineage, SeriesSettings},
    making::{Evolving, Imitation, Making, ModelRecord, SelfPlay, Watched},
    ranking::{Approach, MethodSettings, Place, Ranking, RankingOrigin},
    study::{
        Artifact, Curves, Judgement, Made, NamedFigure, Pooled, PooledResult, StepRecord,
        StepResults, StoredStudy, StudySettings, StudySummary, TIMINGS, Threshold, Verdict,
    },
    tournament::archive::{Archive, Stretch},
    tournament::consistency::{Flaw, LARGEST_COUNT},
    tournament::findings::{
        Adjusted, Best, BySide, Difference, Effect, EffectTests, Gap, LuckSources, Margin,
        Measured, SideRecord, Significance, TestedRate, Together,
    },
    tournament::rows::{ByFile, GameFile},
    tournament::setup::{Entrants, PairingList, Setup},
    tournament::standings::Standing,
    tournament::summary::{Baseline, Pairing, Sequential, Summary, Timing},
    tournament::sweep::Dimension,
    tournament::totals::Totals,
    tournament::{Played, SUMMARY},
    training::{
        FitNotes, Guessing, ModelFigures, ModelTests, ONE_TRAINING, StoredModel, Strength,
        Trainings, TunedVariant, Tuning,
    },
};

fn is_zero(count: &u64) -> bool {
    *count == 0
}
