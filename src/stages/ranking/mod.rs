//! The ranking stage: which columns and features tell most about who wins.

mod make;
pub mod method;
mod play;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::method::Ranker;
use self::play::PlayRanker;
use super::checks::Checks;
use super::features::FEATURE_KEYS;
use super::games::GAME_KEYS;
use super::keys::{KeyGroup, keys};
use super::learner_keys::{ROLE_KEYS, for_table, rule_out_games};
use super::strength::{StrengthTest, USUAL_OPPONENT, deals_for};
use super::{Context, GivenKeys, Recipe, Stage, memory};
use crate::bots::Spec;
use crate::error::{Result, bad_input, require};
use crate::features::naming::without_prefix;
use crate::features::{Encoder, FeatureSide, sets};
use crate::input::{limits, within};
use crate::learn::{Learner, LearnerKind, LogisticSolver};
use crate::results::Approach;
use crate::store::Product;
use crate::tables::{Roles, Table};

pub use self::make::{Ranked, encoder, observe};

/// A ranking by play trains a network for each feature and repeat, so it takes fewer of these.
const PLAY_REPEATS: usize = 3;
const PLAY_GAMES: u64 = 10_000;
/// The feature paper ranked so many datasets, and kept so many columns.
const PAPER_REPEATS: usize = 10;
const PAPER_KEEP: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
pub struct RankingSettings {
    method: Option<Approach>,
    rfe: bool,
    grouped: bool,
    permutation: bool,
    ablation: bool,
    play: bool,
    against: String,
    test_games: u64,
    keep: Option<usize>,
    solver: LogisticSolver,
    learner: LearnerKind,
    no_scale: bool,
    pub repeats: usize,
    /// Whether the rank of every column is shown too.
    pub columns: bool,
    pub data: Vec<PathBuf>,
    #[serde(flatten)]
    pub recipe: Recipe,
    #[serde(flatten)]
    roles: Roles,
}

impl Default for RankingSettings {
    fn default() -> Self {
        Self {
            method: None,
            rfe: false,
            grouped: false,
            permutation: false,
            ablation: false,
            play: false,
            against: USUAL_OPPONENT.into(),
            test_games: 4000,
            keep: None,
            solver: LogisticSolver::Newton,
            learner: LearnerKind::Logistic,
            no_scale: false,
            repeats: 4,
            columns: false,
            data: Vec::new(),
            recipe: Recipe::default(),
            roles: Roles::default(),
        }
    }
}

keys! { RANKING_KEYS, "Ranking":
    /// Recursive feature elimination (the default): of whole features on the mover's side, else of
    /// single columns
    rfe: Switch,
    /// Recursive elimination of whole features, so that a one-hot group counts once
    grouped: Switch,
    /// Rank by the loss on held-out games when a feature is shuffled
    permutation: Switch,
    /// Rank by the loss on held-out games when a feature is left out
    ablation: Switch,
    /// Rank by the win rate that a bot loses when a feature is left out; unless you say otherwise,
    /// with mlp on 3 datasets of 10000 games
    play: Switch,
    /// One of those by its name: rfe, grouped, permutation, ablation or play
    method: Text "NAME",
    /// The opponent for --play
    against: Bot "BOT",
    /// The games of each model for --play
    test_games: Number "N",
    /// What remains at the end of an elimination, all with rank 1 [default: 1; the paper's 12
    /// columns for all twenty features on its side]
    keep: Number "K",
    /// The logistic regression's solver: newton (fast) or linfa (the reference)
    solver: Text "NAME",
    /// The model that --permutation, --ablation and --play examine
    learner: Text "NAME",
    /// Do not standardise the columns that leave the range -1 to 1
    no_scale: Switch,
    /// The number of fresh datasets to rank [default: 4; 10 with --side paper]
    repeats: Number "N",
    /// Show the rank of every column too
    columns: Switch,
    /// Rank this table once, instead of fresh datasets; several are joined
    data: FilesOf(Product::Dataset) "FILE",
}

impl RankingSettings {
    /// The one method that the settings ask for.
    pub fn approach(&self) -> Result<Approach> {
        let switches = [
            (self.rfe, Approach::Rfe),
            (self.grouped, Approach::Grouped),
            (self.permutation, Approach::Permutation),
            (self.ablation, Approach::Ablation),
            (self.play, Approach::Play),
        ];
        let mut chosen = Vec::from_iter(self.method);
        for (is_on, approach) in switches {
            if is_on && !chosen.contains(&approach) {
                chosen.push(approach);
            }
        }
        // Grouped elimination is a kind of RFE, so these two agree.
        if chosen.contains(&Approach::Grouped) {
            chosen.retain(|&approach| approach != Approach::Rfe);
        }
        if let [first, second, ..] = chosen[..] {
            return Err(bad_input!(
                "both `{first}` and `{second}` are asked for; choose one method"
            ));
        }
        Ok(chosen.pop().unwrap_or_default())
    }

    /// How this table is ranked. It needs no rows, and has no side if it is not about our game.
    fn ranker(&self, table: &Table, side: Option<FeatureSide>) -> Result<Ranker> {
        let mut method = self.approach()?;
        // The mover's moves differ mostly in where each card is. Column by column, that ranks low.
        if method == Approach::Rfe && side == Some(FeatureSide::Mover) {
            method = Approach::Grouped;
        }
        let is_the_papers_table = side == Some(FeatureSide::Paper)
            && Encoder::of_list(sets::ALL)?.features().iter().all(|&name| {
                table.columns.iter().any(|column| without_prefix(column.feature()) == name)
            });
        let usual_keep =
            if method == Approach::Rfe && is_the_papers_table { PAPER_KEEP } else { 1 };
        let learner = Learner { kind: self.learner, no_scale: self.no_scale, ..Learner::default() };
        Ok(Ranker {
            method,
            keep: self.keep.unwrap_or(usual_keep),
            solver: self.solver,
            learner: self.learner,
            no_scale: self.no_scale,
            examined: for_table(&learner, table, side, &GivenKeys::new()),
        })
    }

    fn play_ranker(&self, ranker: &Ranker) -> Result<PlayRanker> {
        let test = StrengthTest::new(&self.against, self.test_games)?;
        Ok(PlayRanker { learner: ranker.examined.clone(), test })
    }

    fn check_play(&self, checks: &mut Checks) -> Result<()> {
        if self.approach()? != Approach::Play {
            checks.unused("against", "only the method play has an opponent");
            checks.unused("test_games", "only the method play has test games");
            return Ok(());
        }
        checks.unused("solver", "the method play trains its models as `schnap train` does");
        checks.at("against", Spec::parse(&self.against))?;
        checks.at("test_games", deals_for(self.test_games))?;
        if !self.data.is_empty() {
            return Ok(());
        }

        let all_tests = self.test_games.saturating_mul(self.repeats.max(1) as u64);
        checks
            .at("repeats", within("repeats × test games", all_tests, 1, limits::DATASET_GAMES))?;
        if let Some(encoder) = self.recipe.columns.check(checks)? {
            checks.at("features", play::check_columns(&encoder))?;
        }
        Ok(())
    }

    fn check_ranker(&self, checks: &mut Checks) -> Result<()> {
        let method = self.approach()?;
        checks.at("keep", within("--keep", self.keep.unwrap_or(1), 1, limits::COLUMNS))?;
        if method.eliminates() {
            require!(
                self.learner == LearnerKind::Logistic,
                "RFE reads a logistic regression's weights; use --learner with --permutation, \
                 --ablation or --play"
            );
        } else {
            checks.conflict("keep", format!("{method} eliminates nothing"));
        }
        if self.learner != LearnerKind::Logistic {
            checks.unused("solver", "only the learner logistic has a solver");
        }
        if !matches!(self.learner, LearnerKind::Logistic | LearnerKind::Mlp) {
            checks.unused("no_scale", "trees never scale their columns");
        }
        Ok(())
    }
}

impl Stage for RankingSettings {
    type Outcome = Ranked;

    const KEYS: &[KeyGroup] = &[RANKING_KEYS, FEATURE_KEYS, GAME_KEYS, ROLE_KEYS];

    fn follow(&mut self, given: &GivenKeys) {
        let mut usual = Self::default();
        if matches!(self.approach(), Ok(Approach::Play)) {
            usual.learner = LearnerKind::Mlp;
            usual.repeats = PLAY_REPEATS;
            usual.recipe.games = PLAY_GAMES;
        } else if self.recipe.columns.side == FeatureSide::Paper {
            usual.repeats = PAPER_REPEATS;
        }
        if !given.contains("learner") {
            self.learner = usual.learner;
        }
        if !given.contains("repeats") {
            self.repeats = usual.repeats;
        }
        if !given.contains("games") {
            self.recipe.games = usual.recipe.games;
        }
    }

    fn check(&self, checks: &mut Checks) -> Result<()> {
        self.check_ranker(checks)?;
        self.check_play(checks)?;
        if !self.data.is_empty() {
            rule_out_games(checks);
            if self.repeats != 1 {
                checks.unused("repeats", "one table gives one ranking");
            }
            return Ok(());
        }

        checks.unused_group(&ROLE_KEYS, "it is for a table of your own, and no `data` is given");
        checks.at("repeats", within("the number of repeats", self.repeats, 1, limits::REPEATS))?;
        let size = self.recipe.check(checks)?;
        let all_games = self.recipe.games * self.repeats as u64;
        checks.at("repeats", within("repeats × games", all_games, 1, limits::WATCHED_GAMES))?;
        if let Some(size) = size {
            let ranker = self.ranker(&Table::default(), None)?;
            checks.at("games", memory::require(ranker.bytes(size)))?;
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Ranked> {
        let ranked = self.make(context, || ())?;
        if ranked.reused {
            context.console.reused("ranking");
        }
        Ok(ranked)
    }
}
