//! The training stage: a table in, a model file and its learning curve out. With a sweep or
//! repeats, it trains many models and picks the best.

pub mod grid;
mod single;
pub mod trainer;
pub mod tuning;

use crate::input::json::comma_separated;
use serde_json::json;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::single::TableFate;
use self::tuning::WantedTest;
use super::checks::Checks;
use super::deal_keys::DEAL_KEYS;
use super::features::FEATURE_KEYS;
use super::games::{GAME_KEYS, TARGET_KEYS, expected_size};
use super::keys::{KeyGroup, keys};
use super::learner_keys::{LEARNER_KEYS, NETWORK_KEYS, ROLE_KEYS, check_learner, rule_out_games};
use super::strength::{StrengthTest, USUAL_OPPONENT, deals_for};
use super::{
    Context, GivenKeys, Recipe, Request, Stage, memory, model_files, players, ranking, table_input,
};
use crate::bots::Spec;
use crate::error::{Error, Result, require};
use crate::features::FeatureSide;
use crate::learn::{Learner, LearnerKind};
use crate::results::{ModelTests, Setup, Strength};
use crate::store::{Document, Product, Staged, check_name, digest, slug};
use crate::tables::Roles;

pub use self::grid::{Grid, VariedKey, repeat_name};
pub use self::trainer::{Trained, Trainer};
pub use self::tuning::Tuned;

/// A generous guess at the memory that a training needs, from the size of its table's file.
const BYTES_PER_FILE_BYTE: f64 = 8.0;
/// On the mover's side a network gains from every game. So many still train within 500 MB.
const NETWORK_GAMES: u64 = 35_000;
/// With that many, a tree or a logistic regression would take minutes and gigabytes.
const SLOW_LEARNER_GAMES: u64 = 5_000;
const TEST_GAMES: u64 = 1_000;
/// Variants differ by a few points, which takes more games to see.
const TUNING_GAMES: u64 = 4_000;
/// A Python function may be slow, and a bot calls it for every legal move.
const PYTHON_TEST_GAMES: u64 = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct TrainingSettings {
    pub name: Option<String>,
    pub data: Vec<PathBuf>,
    #[serde(deserialize_with = "comma_separated")]
    against: Option<String>,
    test_games: Option<u64>,
    sweep: Vec<String>,
    pub repeats: usize,
    #[serde(flatten)]
    pub recipe: Recipe,
    #[serde(flatten)]
    pub roles: Roles,
    #[serde(flatten)]
    pub learner: Learner,
    /// Some defaults depend on the table's side, which is known only once it is read.
    #[serde(skip)]
    given: GivenKeys,
    /// If present, it picks the rows of a table that are kept back to test a tuning's best model.
    #[serde(skip)]
    test_seed: Option<u64>,
}

impl Default for TrainingSettings {
    fn default() -> Self {
        Self {
            name: None,
            data: Vec::new(),
            against: None,
            test_games: None,
            sweep: Vec::new(),
            repeats: 1,
            recipe: Recipe { games: NETWORK_GAMES, ..Recipe::default() },
            roles: Roles::default(),
            learner: Learner::default(),
            given: GivenKeys::new(),
            test_seed: None,
        }
    }
}

pub struct TrainingOutcome {
    /// The model, or the best of a tuning.
    pub trained: Trained,
    pub tests: ModelTests,
}

keys! { MODEL_KEYS, "Model":
    /// The model's name [default: that of the set or the table]
    name: Text "NAME",
    /// Train on this table instead of fresh games; several are joined, with their games kept apart
    data: FilesOf(Product::Dataset) "FILE",
}

keys! { TUNING_KEYS, "Testing and tuning":
    /// The opponents in the test games, comma-separated; each counts the same [default: rand and
    /// rdeep; for several models, rdeep]
    against: Bots "BOTS",
    /// Games of each model against each opponent; 0 plays none [default: 1000; for several models,
    /// 4000]
    test_games: Number "N",
    /// Train a model for each value of a flag, as in hidden=16,64+32, and keep the best; repeat it
    /// to try every combination
    sweep: Texts "KEY=VALUES",
    /// Train each model this often, on fresh games from fresh weights
    repeats: Number "N",
}

impl TrainingSettings {
    pub fn model_name(&self) -> String {
        match (&self.name, &self.data[..]) {
            (Some(name), _) => name.clone(),
            // No one set or table could lend its name to the best of several.
            _ if self.sweeps_over("features") || self.sweeps_over("data") => "tuned".into(),
            (None, tables @ [_, ..]) => slug(&table_input::title(tables)),
            (None, []) => slug(&self.recipe.columns.features.to_lowercase()),
        }
    }

    /// The games that one training watches.
    pub fn watched_games(&self) -> u64 {
        if self.data.is_empty() { self.recipe.games } else { 0 }
    }

    /// About how many bytes one training needs. For a ranked set, this makes the ranking.
    pub fn memory_needed(&self, context: &Context) -> Result<f64> {
        if !self.data.is_empty() {
            let files = table_input::located(context, &self.data)?
                .into_iter()
                .flat_map(|path| path.metadata());
            return Ok(files.map(|file| file.len() as f64 * BYTES_PER_FILE_BYTE).sum());
        }
        let context = context.preferring(players::implied_rules(context, &self.recipe.teachers()?));
        let encoder = ranking::encoder(&context, &self.recipe.columns)?;
        Ok(expected_size(&encoder, self.recipe.games)?.to_train_by(&self.learner))
    }

    /// The request that gave these settings, as the start of each variant's.
    fn as_request_without_sweep(&self) -> Result<Request<Self>> {
        let fields = json!(self);
        let mut request = Request::new(Self { sweep: Vec::new(), repeats: 1, ..self.clone() });
        for key in Self::keys() {
            if self.given.contains(key.name) && !["sweep", "repeats"].contains(&key.name) {
                request.set(key, &fields[key.name])?;
            }
        }
        Ok(request)
    }

    fn sweeps_over(&self, key: &str) -> bool {
        let mut swept = self.sweep.iter().filter_map(|text| text.split_once('='));
        swept.any(|(written, _)| grid::key_name(written) == key)
    }

    fn has_several_models(&self) -> bool {
        !self.sweep.is_empty() || self.repeats != 1
    }

    /// The games of each of several models.
    pub fn tuning_games(&self) -> u64 {
        self.test_games.unwrap_or(TUNING_GAMES)
    }

    fn wanted_test(&self, opponents: &str, games: u64) -> Result<WantedTest> {
        let is_asked_for = self.against.is_some() || self.test_games.is_some();
        let tests = Spec::items_of(opponents)?.map(|opponent| StrengthTest::new(opponent, games));
        Ok(WantedTest { tests: tests.collect::<Result<_>>()?, is_asked_for })
    }

    /// Trains all models of a grid. `contexts` gives the context of each repeat.
    pub fn tune(
        &self,
        context: &Context,
        grid: Grid,
        contexts: tuning::RepeatContexts,
    ) -> Result<Tuned> {
        let opponent = self.against.as_deref().unwrap_or(USUAL_OPPONENT);
        match self.tuning_games() {
            0 => grid.tune(context, contexts, None),
            games => grid.tune(context, contexts, Some(&self.wanted_test(opponent, games)?)),
        }
    }

    /// A slip in the opponent's spec must show before the training, not after it.
    fn check_opponent(&self, context: &Context, trained: &[String]) -> Result<()> {
        let Some(against) = &self.against else { return Ok(()) };
        let specs = Spec::parse_list(against)?;
        for model in specs.iter().flat_map(Spec::models) {
            require!(
                trained.iter().all(|name| !name.eq_ignore_ascii_case(model)),
                "the opponent's model `{model}` is about to be replaced; give another --name"
            );
        }
        players::check(context, &specs)
    }

    fn test(
        &self,
        context: &Context,
        Trained { name, model, .. }: &Trained,
    ) -> Result<Vec<Strength>> {
        let has_python = model.python_file().is_some();
        let games =
            self.test_games.unwrap_or(if has_python { PYTHON_TEST_GAMES } else { TEST_GAMES });
        if games == 0 {
            return Ok(Vec::new());
        }
        let opponents = match &self.against {
            Some(against) => vec![against.as_str()],
            None => vec!["rand", USUAL_OPPONENT],
        };

        let mut strengths = Vec::new();
        for opponent in opponents {
            let wanted = self.wanted_test(opponent, games)?;
            match wanted.play(context, name, model) {
                Ok(Some(wins)) => strengths.extend(wins.strength().after_its_parts()),
                Ok(None) => break,
                // The model is stored by now, so the training has not failed.
                Err(Error::Input(cause)) => {
                    context.console.warn(format_args!("the test games were left out: {cause}"));
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(strengths)
    }

    fn run_several(&self, context: &Context) -> Result<TrainingOutcome> {
        let name = self.model_name();
        let mut grid = Grid::new(self, Vec::new())?;
        self.check_opponent(context, &[grid.stored_names(), vec![name.clone()]].concat())?;
        model_files::reserve(context, &name)?;
        grid.check_ready(context)?;
        let is_picked_by_play = self.tuning_games() > 0 && grid.can_play(context)?;
        let needs_test_rows = !is_picked_by_play && grid.trainings() > 1;
        for variant in &mut grid.variants {
            variant.request.settings.test_seed = needs_test_rows.then(|| context.seed());
        }
        context.console.progress(format_args!("training {} models", grid.trainings()));

        let contexts = |repeat| match self.repeats {
            1 => context.clone(),
            _ => context.for_repeat(repeat),
        };
        let Tuned { grid, best_variant, record: mut tuning, .. } =
            self.tune(context, grid, &contexts)?;
        if needs_test_rows {
            let best = &grid.variants[best_variant].request.settings;
            tuning.test_score = Some(best.test_score(context, &tuning.best)?);
        }
        let trained = trainer::store_again(context, &tuning.best, &name, tuning.test_score)?;
        let tests = ModelTests {
            strengths: tuning.retest.clone().map(Strength::after_its_parts).unwrap_or_default(),
            tuning: Some(tuning),
        };
        trained.with_tests(context, tests)
    }

    /// Checks each variant as if it were trained alone.
    fn check_several(&self, checks: &mut Checks) -> Result<()> {
        let grid = Grid::new(self, Vec::new())?;
        grid.check_count()?;
        let mut by_variant = Vec::new();
        for variant in &grid.variants {
            let verdict = variant.request.check(checks.context);
            by_variant.push(verdict.map_err(|refusal| refusal.error.at(&variant.name))?);
        }
        grid.check_own_features(checks.context)?;
        grid.check_games(self.tuning_games())?;

        for unused in grid.unused(&by_variant)? {
            if grid.varies(unused.key) {
                let key = unused.key;
                let reason = unused.reason;
                checks.context.console.warn(format_args!("`{key}` has no effect: {reason}"));
            } else {
                checks.unused(unused.key, unused.reason);
            }
        }
        for varied in &grid.varied {
            checks.unused(varied.key.name, "the sweep sets it for each model");
        }
        Ok(())
    }

    fn check_test(&self, checks: &mut Checks) -> Result<()> {
        if let Some(against) = &self.against {
            checks.at(
                "against",
                Setup { against: Some(against.clone()), ..Setup::default() }.opponents(),
            )?;
        }
        match self.test_games {
            Some(0) => checks.unused("against", "with 0 `test_games`, no game is played"),
            Some(games) => {
                checks.at("test_games", deals_for(games))?;
            }
            None => {}
        }
        Ok(())
    }
}

impl Stage for TrainingSettings {
    type Outcome = TrainingOutcome;

    const KEYS: &[KeyGroup] = &[
        MODEL_KEYS,
        FEATURE_KEYS,
        GAME_KEYS,
        TARGET_KEYS,
        DEAL_KEYS,
        TUNING_KEYS,
        ROLE_KEYS,
        LEARNER_KEYS,
        NETWORK_KEYS,
    ];

    fn follow(&mut self, given: &GivenKeys) {
        if !given.contains("games") {
            self.recipe.games = match (self.recipe.columns.side, self.learner.kind) {
                (FeatureSide::Paper, _) => Recipe::default().games,
                (FeatureSide::Mover, LearnerKind::Mlp) => NETWORK_GAMES,
                (FeatureSide::Mover, _) => SLOW_LEARNER_GAMES,
            };
        }
        self.recipe.dealing.follow(given);
        self.given.clone_from(given);
    }

    fn check(&self, checks: &mut Checks) -> Result<()> {
        checks.at("name", check_name(&self.model_name()))?;
        if self.has_several_models() {
            return self.check_several(checks);
        }

        self.check_test(checks)?;
        check_learner(&self.learner, checks)?;
        checks.unused("separate_columns", "it only changes a ranking");
        if self.roles.regression {
            checks.unused("monitor", "a regression has no accuracy, so its loss is watched");
        }
        if !self.data.is_empty() {
            rule_out_games(checks);
            return Ok(());
        }

        if let Some(size) = self.recipe.check(checks)? {
            checks.at("games", memory::require(size.to_train_by(&self.learner)))?;
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<TrainingOutcome> {
        if self.has_several_models() {
            return self.run_several(context);
        }
        let name = self.model_name();
        self.check_opponent(context, std::slice::from_ref(&name))?;
        let trained = self.train(context, &name, TableFate::Kept)?;
        let strengths = self.test(context, &trained)?;
        trained.with_tests(context, ModelTests { strengths, tuning: None })
    }
}

impl Trained {
    /// Stores the tests beside the model. Without any, those of an earlier run still hold.
    fn with_tests(self, context: &Context, tests: ModelTests) -> Result<TrainingOutcome> {
        if !tests.strengths.is_empty() || tests.tuning.is_some() {
            let provenance =
                ModelTests::provenance(&self.provenance, &digest::of_file(&self.path)?);
            let document = Document { provenance, body: &tests };
            Staged::holding(context.folder.strength(&self.name), &document.pretty())?.commit()?;
        }
        Ok(TrainingOutcome { trained: self, tests })
    }
}
