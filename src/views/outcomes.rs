//! What each stage shows when it has run, for the command line and for Python alike.

use std::path::Path;

use serde_json::{Value, json};

use super::labels::Labels;
use super::{advice, explanation, exploit, models, tournament};
use crate::bots::{Spec, quoted};
use crate::error::{Error, Result};
use crate::render::words::counted;
use crate::render::{Cell, Section, Sheet, row};
use crate::results::{Milestone, Played, Training};
use crate::stages::{
    AdviceSettings, Advised, ChampionSettings, Context, CriticSettings, Dataset, DatasetSettings,
    EvolutionSettings, Evolved, Explained, ExplanationSettings, ExploitSettings, Exploited,
    Imitated, ImitationSettings, Iterated, IterationSettings, Request, SelfPlaySettings, Stage,
    TestTournament, TournamentOutcome, TournamentSettings, TrainedChampion, TrainedCritic, Unused,
};
use crate::store::{Staged, parent_of};

/// A result in both of its forms.
pub struct Shown {
    pub json: Value,
    pub text: String,
    /// The error to end with once the result is shown, as after a missed gate.
    pub failure: Option<Error>,
}

impl Shown {
    pub fn new(json: Value, text: String) -> Self {
        Self { json, text, failure: None }
    }
}

pub trait Show: Stage {
    fn show(&self, outcome: Self::Outcome, context: &Context) -> Result<Shown>;
}

/// Checks a stage's settings, warns of those that have no effect, and runs it.
pub fn run<S: Show>(request: &Request<S>, context: &Context) -> Result<Shown> {
    for Unused { key, reason } in request.check(context).map_err(|refusal| refusal.error)? {
        context.console.warn(format_args!("--{} has no effect: {reason}", key.replace('_', "-")));
    }
    request.settings.show(request.settings.run(context)?, context)
}

pub fn of_dataset(Dataset { path, meta, format, .. }: &Dataset) -> Shown {
    let json = json!({
        "path": path.to_string_lossy(),
        "rows": meta.rows,
        "columns": meta.columns,
        "format": format,
        "side": meta.extras.side,
    });
    Shown::new(
        json,
        format!("{} rows of {} columns: {}\n", meta.rows, meta.columns, path.display()),
    )
}

impl Show for DatasetSettings {
    fn show(&self, dataset: Dataset, _: &Context) -> Result<Shown> {
        Ok(of_dataset(&dataset))
    }
}

fn in_plain(played: &Played) -> String {
    tournament::section(played, &Labels::default()).plain()
}

pub fn of_tournament(played: &Played, with_timing: bool) -> Shown {
    let mut json = json!(played.summary);
    for (index, bot) in played.summary.body.bots.iter().enumerate().filter(|_| with_timing) {
        let seconds = played.timing.microseconds(&bot.name).map(|time| time / 1e6);
        json["bots"][index]["seconds_per_move"] = json!(seconds);
        json["bots"][index]["cpu_seconds_per_move"] = json!(seconds);
    }
    let text = format!("{}\nStored in {}\n", in_plain(played), played.folder.display());
    Shown { json, text, failure: played.summary.body.failure() }
}

impl Show for TournamentSettings {
    fn show(&self, outcome: TournamentOutcome, context: &Context) -> Result<Shown> {
        match outcome {
            TournamentOutcome::Shard { shard, path } => {
                let text = format!(
                    "Shard {shard} is in {}. When all are done: schnap merge {}\n",
                    path.display(),
                    parent_of(&path).display()
                );
                Ok(Shown::new(json!({ "shard": shard, "path": path.to_string_lossy() }), text))
            }
            TournamentOutcome::Whole { played, shortfall } => {
                // In JSON, forfeits are easy to miss.
                for bot in played.summary.body.bots.iter().filter(|bot| bot.forfeits > 0) {
                    context.console.warn(format_args!(
                        "{} FORFEITED {}; see forfeits.jsonl in {}",
                        bot.name,
                        counted(bot.forfeits, "deal"),
                        played.folder.display()
                    ));
                }
                Ok(Shown { failure: shortfall, ..of_tournament(&played, self.timing) })
            }
        }
    }
}

fn stored_in(path: &Path, name: &str) -> String {
    format!("Stored in {}; it plays as {}\n", path.display(), Spec::of_model(name).text)
}

impl Show for ExploitSettings {
    fn show(&self, Exploited { path, found }: Exploited, _: &Context) -> Result<Shown> {
        let mut json = json!(found);
        json["verdict"] = found.verdict().into();
        json["bound"] = json!(found.bound());
        json["model"] = path.to_string_lossy().into();
        let mut section = Section::default();
        exploit::one(&found, &mut section);
        Ok(Shown::new(json, format!("{}\n{}", section.plain(), stored_in(&path, &self.name))))
    }
}

impl Show for AdviceSettings {
    fn show(&self, Advised { found, path, spec }: Advised, _: &Context) -> Result<Shown> {
        let mut json = json!(found);
        json["sentence"] = advice::sentence(&found).into();
        json["path"] = path.to_string_lossy().into();
        json["spec"] = spec.as_str().into();
        let mut section = Section::default();
        advice::add(&found, &mut section);
        if !found.rules.is_empty() {
            section.hint(explanation::terminal::wrapped(
                "",
                &format!("For your paper: {}", advice::sentence(&found)),
            ));
            section.hint(format!(
                "The rules are in {}. With them, it plays as {spec}",
                path.display()
            ));
        }
        Ok(Shown::new(json, section.plain()))
    }
}

impl Show for SelfPlaySettings {
    fn show(&self, curve: Vec<Milestone>, context: &Context) -> Result<Shown> {
        let path = context.folder.model(&self.name);
        let json =
            json!({ "model": path.to_string_lossy(), "games": self.course.games, "curve": curve });
        let text = format!(
            "Against {}:\n\n{}\n{}",
            self.course.against,
            models::curve_sheet(&curve),
            stored_in(&path, &self.name)
        );
        Ok(Shown::new(json, text))
    }
}

impl Show for ChampionSettings {
    fn show(&self, TrainedChampion { path, curve }: TrainedChampion, _: &Context) -> Result<Shown> {
        let path = path.to_string_lossy();
        let text = format!(
            "The actor without search, against net:\n\n{}\nStored in {path}; it \
 plays as champion:networks={}\n",
            models::curve_sheet(&curve),
            quoted(&path)
        );
        Ok(Shown::new(json!({ "path": path, "games": self.games, "curve": curve }), text))
    }
}

impl Show for CriticSettings {
    fn show(&self, TrainedCritic { path, curve }: TrainedCritic, _: &Context) -> Result<Shown> {
        let path = path.to_string_lossy();
        let rows = curve.iter().map(|at| row![at.games, Cell::Number(at.mean_squared_error, 4)]);
        let text = format!(
            "{}\nAlways saying 50% would give 0.25.\nStored in {path}; a tournament \
 takes it with --luck --critic\n",
            Sheet::new(["games", "mean squared error"], rows)
        );
        Ok(Shown::new(json!({ "path": path, "games": self.games, "curve": curve }), text))
    }
}

impl Show for ImitationSettings {
    fn show(&self, imitators: Vec<Imitated>, context: &Context) -> Result<Shown> {
        let mut all = Vec::new();
        let mut bots = Vec::new();
        for Imitated { name, agreement } in &imitators {
            let [agreement, forced, unforced] = agreement.shares();
            all.push(json!({
                "name": name,
                "model": context.folder.model(name).to_string_lossy(),
                "agreement": agreement,
                "forced": forced,
                "unforced": unforced,
            }));
            bots.push(Spec::of_model(name).text);
        }
        let mut section = Section::default();
        models::add_agreements(&imitators, &mut section);
        let text = format!(
            "{}\nAgreement is on held-out games. They play as {}\n",
            section.plain(),
            bots.join(",")
        );
        Ok(Shown::new(json!({ "models": all }), text))
    }
}

impl Show for EvolutionSettings {
    fn show(&self, Evolved { model, test }: Evolved, context: &Context) -> Result<Shown> {
        let path = context.folder.model(&self.name);
        let fitness =
            if let Training::Evolved(fitness) = &model.training { &fitness[..] } else { &[] };
        let pairings = test.as_ref().map(|test| &test.summary.body.pairings[..]);
        let json = json!({
            "model": path.to_string_lossy(),
            "weights": Value::from_iter(model.weights.clone()),
            "fitness": fitness,
            "pairings": pairings.unwrap_or_default(),
        });
        let parts: Vec<String> = [models::section(&model).plain()]
            .into_iter()
            .chain(test.iter().map(in_plain))
            .collect();
        Ok(Shown::new(json, format!("{}\nStored in {}\n", parts.join("\n"), path.display())))
    }
}

impl Show for IterationSettings {
    fn show(&self, Iterated { lineage, tests }: Iterated, context: &Context) -> Result<Shown> {
        let mut json = json!(lineage);
        let mut text = models::generations(&self.name, &lineage).plain();
        for TestTournament { name, played } in &tests {
            json["tournaments"][name] = json!(played.summary.body);
            text += &format!("\nTournament {}\n\n{}", played.summary.body.name, in_plain(played));
        }
        Ok(Shown::new(json, format!("{text}\nStored in {}\n", context.folder.0.display())))
    }
}

impl Show for ExplanationSettings {
    fn show(&self, Explained { explanation, page }: Explained, context: &Context) -> Result<Shown> {
        // Nobody named this file, so its name must not be that of a table of the user's.
        let table = page.with_extension("decisions.csv");
        context.store(vec![
            Staged::holding(&page, explanation::page::html(&explanation).as_bytes())?,
            Staged::holding(&table, &explanation.decisions)?,
        ])?;
        let page = page.to_string_lossy();
        let mut json = explanation::json::of(&explanation);
        json["page"] = page.as_ref().into();
        json["decisions"] = table.to_string_lossy().into();
        let text = explanation::terminal::text(&explanation, &page);
        Ok(Shown::new(
            json,
            format!("{text}All its decisions, with their costs, are in {}\n", table.display()),
        ))
    }
}
