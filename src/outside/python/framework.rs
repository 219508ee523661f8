//! Which rules a project's own engine plays. The adapter finds out by playing scripted deals on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use super::{adapter, script};
use crate::bots::Forfeit;
use crate::error::{Result, bad_input, require};
use crate::game::{MoveSet, Rules};
use crate::outside::process::{Process, Silence};
use crate::outside::{BotConsole, Host, protocol};

pub static KING_SCRIPT: LazyLock<String> = LazyLock::new(|| script::lines(Rules::Vu2023));
pub static QUEEN_SCRIPT: LazyLock<String> = LazyLock::new(|| script::lines(Rules::Vu2023Queen));

/// A study builds the same bot many times, and each examination costs a start of Python.
static EXAMINED: Mutex<Vec<Examined>> = Mutex::new(Vec::new());

/// The card that an engine leads with a marriage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MarriageLead {
    King,
    Queen,
    Either,
}

/// How an engine differed from ours in the scripted deals.
#[derive(Deserialize)]
struct Comparison {
    /// A difference that would show the bot another game than the one that is played.
    obstacle: Option<String>,
    /// Those that the bot can play with.
    differences: Vec<String>,
}

/// A project's copy of the course framework.
#[derive(Deserialize)]
pub struct Framework {
    marriage_lead: MarriageLead,
    with_king_leads: Comparison,
    with_queen_leads: Comparison,
    code: Vec<PathBuf>,
}

/// Everything that decides which framework a bot gets.
#[derive(PartialEq)]
struct Whereabouts {
    python: String,
    source: PathBuf,
    folder: Option<PathBuf>,
}

struct Examined {
    whereabouts: Whereabouts,
    framework: Arc<Framework>,
    /// When each file of its code was last changed.
    changed: Vec<Option<SystemTime>>,
}

impl Framework {
    /// The framework of the bot in this file, folder or module.
    pub fn of(source: &Path, resources: &dyn Host) -> Result<Arc<Self>> {
        let whereabouts = Whereabouts {
            python: adapter::program(resources).path,
            source: source.to_owned(),
            folder: std::env::current_dir().ok(),
        };
        let mut examined = EXAMINED.lock();
        examined.retain(|known| known.changed == known.framework.times_of_change());
        if let Some(known) = examined.iter().find(|known| known.whereabouts == whereabouts) {
            return Ok(Arc::clone(&known.framework));
        }

        let framework = Self::examine(source, resources)
            .map_err(|forfeit| bad_input!("it cannot start: {forfeit}"))?;
        let framework = Arc::new(framework);
        let changed = framework.times_of_change();
        examined.push(Examined { whereabouts, framework: Arc::clone(&framework), changed });
        Ok(framework)
    }

    fn times_of_change(&self) -> Vec<Option<SystemTime>> {
        self.code.iter().map(|file| file.metadata().ok()?.modified().ok()).collect()
    }

    fn examine(source: &Path, resources: &dyn Host) -> Result<Self, Forfeit> {
        let settings = json!({
            "task": "examine",
            "source": source.to_string_lossy(),
            "king_script": *KING_SCRIPT,
            "queen_script": *QUEEN_SCRIPT,
        });
        let limit = adapter::loading_time(resources.move_time());
        let greeting = adapter::greeting(settings, BotConsole::Captured, limit);
        let program = adapter::program(resources);
        let mut process = Process::start(&program, BotConsole::Captured).map_err(Forfeit::new)?;

        let answer = match process.exchange(greeting.as_bytes(), limit) {
            Ok(()) => protocol::read_reply(process.answer()),
            Err(Silence::Late) => {
                Err(format!("its framework did not load within {} s", limit.as_secs_f64()))
            }
            Err(Silence::Broken(reason)) => Err(reason),
        };
        process.kill();
        let framework = answer.and_then(|fields| {
            serde_json::from_value(fields.into()).map_err(|cause| cause.to_string())
        });
        framework.map_err(|reason| {
            let output = process.take_output();
            let end = &output[output.len().saturating_sub(4096)..];
            Forfeit { reason, stderr: String::from_utf8_lossy(end).into() }
        })
    }

    /// The rule set that the engine plays, or comes closest to.
    pub fn rules(&self) -> Rules {
        match self.marriage_lead {
            MarriageLead::King => Rules::Vu2023,
            MarriageLead::Queen => Rules::Vu2023Queen,
            MarriageLead::Either => Rules::Vu2019,
        }
    }

    fn comparisons(&self, rules: Rules) -> Vec<&Comparison> {
        let mut comparisons = Vec::new();
        if rules.allows_king_lead() {
            comparisons.push(&self.with_king_leads);
        }
        if rules.allows_queen_lead() {
            comparisons.push(&self.with_queen_leads);
        }
        comparisons
    }

    /// Fails if games under these rules could not be shown truthfully on this engine.
    pub fn require_fit(&self, rules: Rules) -> Result<()> {
        let own_rules = self.rules();
        for comparison in self.comparisons(own_rules) {
            if let Some(obstacle) = &comparison.obstacle {
                return Err(bad_input!(
                    "its project's engine plays none of our rule sets: {obstacle}. Use a copy of \
                     the framework whose rules are unchanged"
                ));
            }
        }
        require!(
            !rules.allows_closing(),
            "the course framework has no closed stock, so it cannot play under standard rules; use \
             --rules {own_rules}"
        );
        require!(
            self.comparisons(rules).iter().all(|comparison| comparison.obstacle.is_none()),
            "its project's engine cannot be shown a marriage that leads the other card; use \
             --rules {own_rules}"
        );
        Ok(())
    }

    /// How the engine differs from the rule set that it comes closest to.
    pub fn differences(&self) -> &[String] {
        match self.marriage_lead {
            MarriageLead::Queen => &self.with_queen_leads.differences,
            MarriageLead::King | MarriageLead::Either => &self.with_king_leads.differences,
        }
    }

    /// What the user should know if the bot with this title plays under these rules.
    pub fn warnings(&self, title: &str, rules: Rules) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.differences().is_empty() {
            warnings.push(format!(
                "the engine of {title} plays none of our rule sets: {}. These games follow {rules}",
                self.differences().join("; ")
            ));
        }
        if !self.keeps_its_leads(rules) {
            let card = if rules.allows_king_lead() { "king" } else { "queen" };
            warnings.push(format!(
                "under {rules} the marriages of {title} lead the {card}, but its own engine, \
                 which it may search with, plays {}",
                self.rules()
            ));
        }
        warnings
    }

    /// Whether these rules have every marriage that the engine has.
    pub fn keeps_its_leads(&self, rules: Rules) -> bool {
        rules == Rules::Vu2019 || rules == self.rules()
    }

    /// The legal moves that the bot chooses from: a marriage only with the engine's own lead, if
    /// the rules allow that one.
    pub fn offer(&self, legal: MoveSet) -> MoveSet {
        let one_lead = legal.with_one_lead_a_marriage();
        match self.marriage_lead {
            MarriageLead::Either => legal,
            MarriageLead::King => one_lead,
            MarriageLead::Queen => {
                let spare_queen_leads = legal - one_lead;
                let king_leads = spare_queen_leads.iter().filter_map(super::wire::with_other_lead);
                legal - king_leads.collect()
            }
        }
    }

    /// The scripted deals with the marriages that the bot is offered under these rules.
    pub fn script(&self, rules: Rules) -> &'static str {
        let leads_queen = match self.marriage_lead {
            MarriageLead::Queen => rules.allows_queen_lead(),
            MarriageLead::King | MarriageLead::Either => !rules.allows_king_lead(),
        };
        if leads_queen { &QUEEN_SCRIPT } else { &KING_SCRIPT }
    }
}
