//! The variants of a training: one for each combination of the values of some keys.

use serde_json::{Value, json};

use super::SLOW_LEARNER_GAMES;
use crate::error::{Result, bad_input, require};
use crate::features::sets;
use crate::input::{echo, limits, unknown, within};
use crate::learn::LearnerKind;
use crate::results::tournament::sweep;
use crate::stages::keys::number;
use crate::stages::{Context, Holds, Key, Request, Stage, TrainingSettings, Unused};
use crate::store::{check_name, slug};

/// These are the same for all variants, or they could not be compared.
const SHARED_KEYS: [&str; 5] = ["name", "sweep", "repeats", "against", "test_games"];

/// A key, with the values that it takes.
pub struct VariedKey {
    pub key: &'static Key,
    pub values: Vec<Value>,
}

/// One model of a grid, with its own settings.
#[derive(Clone)]
pub struct Variant {
    pub name: String,
    /// Its value of each varied key.
    pub values: Vec<Value>,
    pub request: Request<TrainingSettings>,
}

pub struct Grid {
    pub varied: Vec<VariedKey>,
    /// The last key changes fastest. Without a varied key there is one variant.
    pub variants: Vec<Variant>,
    /// How often each variant is trained.
    pub repeats: usize,
}

/// The name of one repeat's model or tournament.
pub fn repeat_name(name: &str, repeat: usize, repeats: usize) -> String {
    if repeats > 1 { format!("{name}.{}", repeat + 1) } else { name.into() }
}

/// A key's name, also if it was written as its flag is.
pub(super) fn key_name(written: &str) -> String {
    written.trim().trim_start_matches('-').replace('-', "_").to_lowercase()
}

/// One value of a sweep. Commas part the values, so `+` joins the items within one.
fn swept_value(key: &Key, text: &str) -> Result<Value> {
    let items = text.split('+').map(str::trim);
    Ok(match key.holds {
        Holds::Switch => match text.to_lowercase().as_str() {
            "yes" | "true" => true.into(),
            "no" | "false" => false.into(),
            _ => return Err(bad_input!("`{}` is neither yes nor no", echo(text))),
        },
        Holds::Number => number(text)?,
        Holds::Numbers => {
            let numbers: Result<Vec<Value>> = items.map(number).collect();
            numbers.map_err(|error| bad_input!("{error}; write two layers as 64+32"))?.into()
        }
        Holds::Words => json!(items.collect::<Vec<_>>()),
        _ if key.name == "features" => text.replace('+', ",").into(),
        _ => text.into(),
    })
}

impl VariedKey {
    pub fn new(written: &str, values: Vec<Value>) -> Result<Self> {
        let name = key_name(written);
        require!(
            !SHARED_KEYS.contains(&name.as_str()),
            "`{name}` is the same for all models, so it cannot be varied; vary another key"
        );
        let keys = || TrainingSettings::keys().filter(|key| !SHARED_KEYS.contains(&key.name));
        match keys().find(|key| key.name == name) {
            Some(key) => Ok(Self { key, values }),
            None => Err(unknown("key", &name, keys().map(|key| key.name))),
        }
    }

    /// From `KEY=VALUES`, as a tournament's sweep is written.
    fn parse(text: &String) -> Result<Self> {
        require!(
            text.contains('='),
            "sweep `{}`: write KEY=VALUES, as in hidden=16,64+32 or games=1000..5000:2000",
            echo(text)
        );
        let dimension = sweep::dimensions(std::slice::from_ref(text))?.remove(0);
        let place = format!("sweep `{}`", echo(text));
        let mut varied =
            Self::new(&dimension.option, Vec::new()).map_err(|error| error.at(&place))?;
        for value in &dimension.values {
            varied.values.push(swept_value(varied.key, value).map_err(|error| error.at(&place))?);
        }
        Ok(varied)
    }

    /// The variant with each of the values.
    fn refine(&self, variant: &Variant) -> Result<Vec<Variant>> {
        let mut finer = Vec::new();
        for value in &self.values {
            let mut variant = variant.clone();
            variant.name += &format!("-{}", slug(&value.to_string().to_lowercase()));
            variant.values.push(value.clone());
            let was_set = variant.request.set(self.key, value);
            was_set.map_err(|error| error.at(format_args!("`{}`", self.key.name)))?;
            finer.push(variant);
        }
        Ok(finer)
    }
}

impl Grid {
    /// The grid of the settings' sweeps, and of `more` keys that a study varies.
    pub fn new(settings: &TrainingSettings, more: Vec<VariedKey>) -> Result<Self> {
        let mut varied = more;
        for text in &settings.sweep {
            varied.push(VariedKey::parse(text)?);
        }
        let mut count: usize = 1;
        for (index, VariedKey { key, values }) in varied.iter().enumerate() {
            let is_new = varied[..index].iter().all(|earlier| earlier.key.name != key.name);
            require!(is_new, "`{}` is varied twice; list all of its values at once", key.name);
            within(
                &format!("the number of values of `{}`", key.name),
                values.len(),
                1,
                limits::BOTS,
            )?;
            count = count.saturating_mul(values.len());
        }
        within("the number of combinations of the varied values", count, 1, limits::BOTS)?;

        let request = settings.as_request_without_sweep()?;
        let mut variants =
            vec![Variant { name: settings.model_name(), values: Vec::new(), request }];
        for key in &varied {
            let mut finer = Vec::new();
            for variant in &variants {
                finer.extend(key.refine(variant)?);
            }
            variants = finer;
        }
        for (index, Variant { name, .. }) in variants.iter().enumerate() {
            let is_new = variants[..index].iter().all(|earlier| earlier.name != *name);
            require!(is_new, "two varied values give the name `{name}`; list each once");
        }
        // Learners are compared on the same games, so a network gets no more than the others.
        if variants.iter().any(|variant| variant.request.settings.learner.kind != LearnerKind::Mlp)
        {
            for Variant { request, .. } in &mut variants {
                if !request.is_given("games") {
                    request.settings.recipe.games =
                        request.settings.recipe.games.min(SLOW_LEARNER_GAMES);
                }
            }
        }
        // In `features=control,control+mine`, the first model must not get `mine` too.
        let is_exact = varied.iter().any(|varied| varied.key.name == "features");
        for variant in &mut variants {
            variant.request.settings.recipe.columns.is_exact = is_exact;
        }
        Ok(Self { varied, variants, repeats: settings.repeats })
    }

    /// Refuses a sweep over features in which no list has any from the user's file.
    pub fn check_own_features(&self, context: &Context) -> Result<()> {
        if !self.varies("features") {
            return Ok(());
        }
        for variant in &self.variants {
            let choice = &variant.request.settings.recipe.columns;
            if !sets::is_joined_by_own(&choice.features, &choice.extras(context)?) {
                return Ok(());
            }
        }
        Err(bad_input!(
            "in a sweep, a list of features has just what it names, and none names one from your \
             feature file. Add `own` for all of them, as in features=control,control+own"
        ))
    }

    pub fn trainings(&self) -> usize {
        self.variants.len() * self.repeats
    }

    /// Whether each variant is trained several times on fresh games. Only that shows the luck of
    /// training: a repeat on the same table is no new observation.
    pub fn has_fresh_repeats(&self) -> bool {
        self.repeats > 1
            && self
                .variants
                .iter()
                .map(|variant| &variant.request.settings)
                .all(|settings| settings.data.is_empty() && settings.recipe.dealing.deals.is_none())
    }

    /// The names that the models are stored under, with the repeat changing fastest.
    pub fn stored_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for variant in &self.variants {
            for repeat in 0..self.repeats {
                names.push(repeat_name(&variant.name, repeat, self.repeats));
            }
        }
        names
    }

    /// Refuses more trainings than anyone would wait for.
    pub fn check_count(&self) -> Result<()> {
        within("repeats", self.repeats, 1, limits::REPEATS)?;
        within("repeats × varied values", self.trainings(), 1, limits::TRAININGS)?;
        for name in self.stored_names() {
            check_name(&name).map_err(|error| bad_input!("{error}, or give a shorter `name`"))?;
        }
        Ok(())
    }

    /// The same for the games. Call it once each variant has passed its own check.
    pub fn check_games(&self, test_games: u64) -> Result<()> {
        let mut games = 0;
        for variant in &self.variants {
            games += (variant.request.settings.watched_games() + test_games) * self.repeats as u64;
        }
        within("the games of all trainings", games, 0, limits::WATCHED_GAMES)?;
        Ok(())
    }

    pub fn varies(&self, key: &str) -> bool {
        self.varied.iter().any(|varied| varied.key.name == key)
    }

    /// From the keys without effect on each variant, those to tell the user of. A varied key must
    /// have some effect, or models would be named after values that they were not trained with.
    pub fn unused(&self, by_variant: &[Vec<Unused>]) -> Result<Vec<Unused>> {
        let mut told: Vec<Unused> = Vec::new();
        for (variant, all_unused) in self.variants.iter().zip(by_variant) {
            for unused in all_unused {
                let Unused { key, reason } = unused;
                if told.iter().any(|earlier| earlier.key == *key) {
                    continue;
                }
                let is_always = by_variant.iter().all(|all| all.iter().any(|one| one.key == *key));
                require!(
                    !(is_always && self.varies(key)),
                    "the models would be named after `{key}`, which has no effect: {reason}. Vary \
                     another key"
                );
                if is_always {
                    told.push(unused.clone());
                } else if self.varies(key) {
                    let reason = format!("in some models, such as {}, {reason}", variant.name);
                    told.push(Unused { key, reason });
                }
            }
        }
        Ok(told)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    fn swept(texts: &[&str]) -> Result<Grid> {
        let sweep = texts.iter().map(|&text| text.into()).collect();
        Grid::new(&TrainingSettings { sweep, ..TrainingSettings::default() }, Vec::new())
    }

    #[test]
    fn a_grid_has_every_combination_with_values_of_the_keys_own_kinds() {
        let grid = swept(&["hidden=8,64+32", "no-scale=no,yes", "features=turn+phase"]).unwrap();
        assert_eq!(grid.variants.len(), 4);
        let last = &grid.variants[3];
        assert_eq!(last.name, "tuned-64-32-true-turn-phase");
        assert_eq!(last.values, [json!([64, 32]), json!(true), json!("turn,phase")]);
        assert_eq!(last.request.settings.learner.shape.hidden, [64, 32]);
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&["hidden=8,4+2", "l2=0..0.2:0.1", "no_scale=yes"], |text| swept(&[text]));
    }
}
