//! Games that are watched for their rows: the settings, and the bots and columns that they give.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::keys::keys;
use super::memory::TableSize;
use super::players::{self, Lineup};
use super::{Context, FeatureChoice};
use crate::arena::Dealer;
use crate::arena::watch::{Tabulator, Watch};
use crate::bots::{Player, Spec};
use crate::error::{Result, require};
use crate::features::{Encoder, Extras, FeatureSide, Target, sets};
use crate::game::Rules;
use crate::input::json::comma_separated;
use crate::input::{limits, within};
use crate::random::Purpose;
use crate::results::{DealChoice, SplitUnit, Watched};
use crate::store::{DATASET, DatasetMeta, Provenance, digest};
use crate::tables::{Column, Table};
use serde_json::json;

/// The feature paper's number. Their table also opens in a spreadsheet.
const USUAL_GAMES: u64 = 2_000;
/// The random games from which a table's size is foretold.
const SAMPLE_GAMES: u64 = 40;

/// Every thread has two bots for each pair, and an outside bot is a process.
const MOST_PAIRS: usize = 64;

/// Which games are watched, and what is noted of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    #[serde(flatten)]
    pub columns: FeatureChoice,
    /// One bot, or several with commas between them, as is the opponent.
    #[serde(deserialize_with = "comma_separated")]
    pub teacher: String,
    #[serde(deserialize_with = "comma_separated")]
    pub opponent: Option<String>,
    pub games: u64,
    #[serde(default, skip_serializing_if = "Watch::is_usual")]
    pub watch: Watch,
    #[serde(default, skip_serializing_if = "Target::is_usual")]
    pub target: Target,
    #[serde(flatten)]
    pub dealing: DealChoice,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            columns: FeatureChoice::default(),
            teacher: "rdeep".into(),
            opponent: None,
            games: USUAL_GAMES,
            watch: Watch::Both,
            target: Target::Won,
            dealing: DealChoice::default(),
        }
    }
}

keys! { pub GAME_KEYS, "Games":
    /// The bot whose games are watched, or several, comma-separated
    teacher: Bots "BOTS",
    /// Its opponent, or several. Each pair of a teacher and an opponent gets as many games [default:
    /// each teacher itself]
    opponent: Bots "BOTS",
    /// Whose moves become rows: both, or teacher [default: both]
    watch: Text "WHOM",
    /// The number of games to watch [default: 2000; for `train` on the mover's side 35000, or 5000
    /// if the learner is no network]
    games: Number "N",
}

keys! { pub TARGET_KEYS, "Label":
    /// What each row is labelled with: won, or game_points, which are below 0 for a loss. A model
    /// plays for the most of it [default: won]
    target: Text "NAME",
}

impl Recipe {
    /// Returns the size of the table, unless a ranking must choose its columns first.
    pub fn check(&self, checks: &mut Checks) -> Result<Option<TableSize>> {
        checks.at("games", within("the number of games", self.games, 1, limits::DATASET_GAMES))?;
        checks.at("teacher", Spec::parse_list(&self.teacher))?;
        checks.at("opponent", self.teachers())?;
        self.dealing.check(checks)?;
        match self.columns.check(checks)? {
            Some(encoder) => Ok(Some(expected_size(&encoder, self.games)?)),
            None => Ok(None),
        }
    }

    /// A teacher, its opponent, the next teacher, and so on.
    pub fn teachers(&self) -> Result<Vec<Spec>> {
        let opponents = self.opponent.as_deref().map(Spec::parse_list).transpose()?;
        let mut specs = Vec::new();
        for teacher in Spec::parse_list(&self.teacher)? {
            for opponent in opponents.as_deref().unwrap_or(std::slice::from_ref(&teacher)) {
                specs.extend([teacher.clone(), opponent.clone()]);
            }
            within(
                "the number of pairs of a teacher and an opponent",
                specs.len() / 2,
                1,
                MOST_PAIRS,
            )?;
        }
        Ok(specs)
    }

    /// Builds the teachers and their opponents.
    pub fn lineup(&self, context: &Context) -> Result<Lineup> {
        players::lineup(context, &self.teachers()?)
    }
}

/// About how large the table of so many games will be, judged by a few random ones.
pub fn expected_size(encoder: &Encoder, games: u64) -> Result<TableSize> {
    let rules = Rules::default();
    let rand = Player::from_spec("rand", rules)?;
    let tabulator = Tabulator {
        dealer: Dealer::new(rules, 0, Purpose::Tuning),
        teachers: &[rand.clone(), rand],
        encoder,
        watch: Watch::Both,
        target: Target::Won,
    };
    let sample = collect(&tabulator, SAMPLE_GAMES, 1)?;
    Ok(TableSize::of(&sample).times(games as f64 / SAMPLE_GAMES as f64))
}

fn collect(tabulator: &Tabulator, games: u64, threads: usize) -> Result<Table> {
    let mut table = tabulator.empty_table();
    tabulator.run(0..games, threads, |rows, _| {
        table.append(rows, 0);
        Ok(())
    })?;
    Ok(table)
}

/// What a model must know of its table to play.
#[derive(Clone)]
pub struct Origin {
    pub rules: Option<Rules>,
    pub extras: Extras,
    /// Whether its columns only bear the names of our features.
    pub has_unproven_columns: bool,
    /// What its groups of rows are.
    pub groups: SplitUnit,
    /// Whether a part of it was kept back for a test.
    pub is_partial: bool,
}

impl From<DatasetMeta> for Origin {
    fn from(meta: DatasetMeta) -> Self {
        Self::of_games(Some(meta.rules), meta.extras)
    }
}

impl Origin {
    fn of_games(rules: Option<Rules>, extras: Extras) -> Self {
        Self {
            rules,
            extras,
            has_unproven_columns: false,
            groups: SplitUnit::Games,
            is_partial: false,
        }
    }

    /// What the names of its columns tell of a table without a `.meta.json`.
    pub fn by_names(columns: &[Column]) -> Self {
        let Ok(encoder) = Encoder::of_columns(columns, &Extras::default()) else {
            return Self::of_games(None, Extras::default());
        };
        let mut extras = encoder.extras().clone();
        if !encoder.has_two_sides() {
            extras.side = FeatureSide::default();
        }
        Self { has_unproven_columns: !encoder.is_told_by_names(), ..Self::of_games(None, extras) }
    }
}

/// A recipe whose bots and columns have been found, ready to yield rows.
pub struct Observation {
    pub recipe: Recipe,
    pub lineup: Lineup,
    pub encoder: Arc<Encoder>,
    dealer: Dealer,
}

impl Observation {
    pub fn new(
        context: &Context,
        mut recipe: Recipe,
        mut lineup: Lineup,
        encoder: Arc<Encoder>,
    ) -> Result<Self> {
        let label = recipe.target.name();
        require!(
            encoder.columns().iter().all(|column| column != label),
            "a feature of yours is called `{label}`, as the label is; give it another name"
        );
        let saved = recipe.dealing.saved(context)?;
        recipe.games = recipe.dealing.games(saved.as_ref(), recipe.games, 1)?;
        let pairs = lineup.players.len() as u64 / 2;
        require!(
            recipe.games >= pairs,
            "{pairs} pairs of bots need at least as many games; raise --games"
        );
        if let Some(saved) = &saved {
            lineup.inputs.insert("deals".into(), digest::of_bytes(saved.text().as_bytes()));
        }
        let dealer =
            recipe.dealing.applied_to(Dealer::new(lineup.rules, 0, Purpose::Dataset), saved)?;
        Ok(Self { recipe, lineup, encoder, dealer })
    }

    pub fn columns(&self) -> &[String] {
        self.encoder.columns()
    }

    pub fn origin(&self) -> Origin {
        Origin::of_games(Some(self.lineup.rules), self.encoder.extras().clone())
    }

    pub fn expected_size(&self) -> Result<TableSize> {
        expected_size(&self.encoder, self.recipe.games)
    }

    pub fn provenance(&self, seed: u64) -> Provenance {
        let Recipe { teacher, opponent, games, watch, target, dealing, .. } = self.recipe.clone();
        let features = self.encoder.features().into_iter().map(String::from).collect();
        let settings = json!(Watched {
            rules: self.lineup.rules,
            features,
            extras: self.encoder.extras().clone(),
            teacher,
            opponent,
            games,
            watch,
            target,
            dealing
        });
        let mut inputs = self.lineup.inputs.clone();
        let FeatureChoice { features, ranking, .. } = &self.recipe.columns;
        if ranking.is_some() && sets::is_ranked(features, self.encoder.extras()) {
            // All that counts of a ranking is which features it picks.
            let picked = self.encoder.features().join(",");
            inputs.insert("ranking".into(), digest::of_bytes(picked.as_bytes()));
        }
        Provenance::new(DATASET, seed, settings, inputs)
    }

    pub fn tabulator(&self, seed: u64) -> Tabulator<'_> {
        Tabulator {
            dealer: Dealer { seed, ..self.dealer.clone() },
            teachers: &self.lineup.players,
            encoder: &self.encoder,
            watch: self.recipe.watch,
            target: self.recipe.target,
        }
    }

    /// The table, in memory only.
    pub fn table(&self, context: &Context) -> Result<Table> {
        collect(&self.tabulator(context.seed()), self.recipe.games, context.threads)
    }
}
