//! Which rules a project's own engine plays. The adapter finds out by playing scripted deals on it.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::entry::Entry;
use super::pool::{Interpreter, Need};
use super::{adapter, script};
use crate::error::{Result, bad_input, failed, require};
use crate::game::{MoveSet, Rules};
use crate::input::{limits, text};
use crate::outside::launch::cannot_start;
use crate::outside::{BotConsole, Host};

static KING_SCRIPT: LazyLock<String> = LazyLock::new(|| script::lines(Rules::Vu2023));
static QUEEN_SCRIPT: LazyLock<String> = LazyLock::new(|| script::lines(Rules::Vu2023Queen));

/// A study builds the same bot many times, and each examination reads its files.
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

/// What a bot's files tell without being run.
#[derive(Clone, Deserialize)]
pub struct Examination {
    /// Absent for a `schnap.Bot`.
    pub framework: Option<Arc<Framework>>,
    /// The bot's file, and the user's files that it imports.
    pub code: Vec<PathBuf>,
}

struct Examined {
    interpreter: Interpreter,
    whereabouts: Value,
    found: Examination,
    /// When each file of its code was last changed.
    changed: Vec<Option<SystemTime>>,
}

impl Examination {
    pub fn of(entry: &Entry, resources: &dyn Host) -> Result<Self> {
        let is_same = |known: &Examined| {
            known.whereabouts == entry.whereabouts && known.interpreter == entry.interpreter
        };
        let mut examined = EXAMINED.lock();
        examined.retain(|known| !is_same(known) || known.changed == known.found.times_of_change());
        if let Some(known) = examined.iter().find(|known| is_same(known)) {
            return Ok(known.found.clone());
        }

        let task = json!({
            "task": "examine",
            "bot": entry.whereabouts,
            "king_script": *KING_SCRIPT,
            "queen_script": *QUEEN_SCRIPT,
        });
        let mut launch = adapter::launch(task, entry.interpreter.clone(), resources);
        launch.console = BotConsole::Captured;
        let (_, welcome) = launch.start(Need::Trial).map_err(cannot_start)?;
        let found = Self::deserialize(Value::from(welcome.fields))
            .map_err(|cause| failed!("its framework could not be examined: {cause}"))?;
        examined.push(Examined {
            interpreter: entry.interpreter.clone(),
            whereabouts: entry.whereabouts.clone(),
            changed: found.times_of_change(),
            found: found.clone(),
        });
        Ok(found)
    }

    fn times_of_change(&self) -> Vec<Option<SystemTime>> {
        let files = self.framework.iter().flat_map(|framework| &framework.code).chain(&self.code);
        files.map(|file| file.metadata().ok()?.modified().ok()).collect()
    }
}

impl Framework {
    /// Whether both have the same engine, be it in two copies.
    pub fn has_code_of(&self, other: &Self) -> bool {
        let lines = |file: &PathBuf| {
            let text = text::read(file, limits::SOURCE_BYTES).ok()?;
            Some(text.lines().map(String::from).collect::<Vec<_>>())
        };
        self.code == other.code || self.code.iter().map(lines).eq(other.code.iter().map(lines))
    }

    /// The file that is most likely to have its rules.
    pub fn main_file(&self) -> PathBuf {
        let is_main = |file: &&PathBuf| file.ends_with("game.py") || file.ends_with("_state.py");
        self.code.iter().find(is_main).or(self.code.last()).cloned().unwrap_or_default()
    }

    /// How the engine differs from the rule set that it comes closest to, if it does.
    pub fn other_rules(&self) -> Option<String> {
        let differences = self.differences().join("; ");
        self.obstacle().cloned().or((!differences.is_empty()).then_some(differences))
    }

    fn obstacle(&self) -> Option<&String> {
        self.comparisons(self.rules()).into_iter().find_map(|one| one.obstacle.as_ref())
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
        if let Some(obstacle) = self.obstacle() {
            return Err(bad_input!(
                "its project's engine plays none of our rule sets: {obstacle}. So it plays only \
                 in a tournament without --rules, which that engine then referees"
            ));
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

    /// Those that its bots can play with on our engine.
    fn differences(&self) -> &[String] {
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
                "the engine of {title} plays none of our rule sets: {}. These games follow \
                 {rules}, and offer it no other moves",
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
