//! What the course frameworks of some bots mean for the rules and for the referee.

use std::sync::Arc;

use super::Context;
use crate::bots::Spec;
use crate::error::{Result, bad_input};
use crate::game::Rules;
use crate::outside::Host;
use crate::outside::python::entry::Entry;
use crate::outside::python::framework::{Examination, Framework};

/// Each bot of a course framework, with that framework.
pub struct Projects(Vec<(Entry, Arc<Framework>)>);

impl Projects {
    pub fn of(specs: &[Spec], resources: &dyn Host) -> Self {
        let mut bots = Vec::new();
        for part in specs.iter().flat_map(|spec| &spec.parts) {
            // Building the bot reports whatever goes wrong here.
            if let Ok(Some(entry)) = Entry::of_part(part, resources)
                && let Ok(Examination { framework: Some(framework), .. }) =
                    Examination::of(&entry, resources)
            {
                bots.push((entry, framework));
            }
        }
        Self(bots)
    }

    pub fn first_bot(&self) -> Option<&Entry> {
        self.0.first().map(|(entry, _)| entry)
    }

    /// The first bot whose engine plays none of our rule sets, with how it differs.
    fn first_changed(&self) -> Option<(&Entry, &Framework, String)> {
        self.0
            .iter()
            .find_map(|(entry, framework)| Some((entry, &**framework, framework.other_rules()?)))
    }

    /// The same, if that engine can referee: it must be the engine of all the bots.
    pub fn changed_engine(&self) -> Result<Option<(&Entry, String)>> {
        let Some((entry, framework, how)) = self.first_changed() else { return Ok(None) };
        // A module such as `schnapsen.bots` belongs to whichever framework is in use.
        let mut others = self.0.iter().filter(|(other, _)| !other.is_part_of_framework());
        match others.find(|(_, other)| !other.has_code_of(framework)) {
            None => Ok(Some((entry, how))),
            Some((other, _)) => Err(bad_input!(
                "the engine of {} plays none of our rule sets ({how}), and {} has another engine. \
                 Choose the referee: --engine {} for the first, or --rules {} for ours",
                entry.title,
                other.title,
                framework.main_file().display(),
                framework.rules()
            )),
        }
    }

    /// Fails if games on our engine would be another game than a bot's own.
    pub fn require_our_rules(&self) -> Result<()> {
        let Some((entry, framework, how)) = self.first_changed() else { return Ok(()) };
        framework
            .require_fit(framework.rules())
            .map_err(|error| error.at(format_args!("bot `{}`", entry.title)))?;
        Err(bad_input!(
            "the engine of {} plays none of our rule sets: {how}. It can referee a tournament, \
             but this needs schnap's own engine. To use ours all the same, add --rules {}",
            entry.title,
            framework.rules()
        ))
    }

    /// The rules of the engines, without repeats.
    fn rules(&self) -> Vec<Rules> {
        let mut found = Vec::new();
        for (_, framework) in &self.0 {
            if !found.contains(&framework.rules()) {
                found.push(framework.rules());
            }
        }
        found
    }

    /// The rules that the bots play under if the user chose none. A changed engine implies none.
    pub fn implied_rules(&self) -> Option<Rules> {
        match self.rules()[..] {
            _ if self.first_changed().is_some() => None,
            [] => None,
            [rules] => Some(rules),
            // Only here can every bot lead the card of a marriage that it leads at home.
            _ => Some(Rules::Vu2019),
        }
    }

    pub fn note_implied_rules(&self, context: &Context, rules: Rules) {
        let engines: Vec<String> = self.rules().iter().map(Rules::to_string).collect();
        if engines.len() > 1 {
            context.console.note(format_args!(
                "the frameworks of the py: bots play different rules ({}); these games follow \
                 {rules}",
                engines.join(", ")
            ));
        } else if rules != context.rules() {
            context.console.note(format_args!(
                "a py: bot implies the {rules} rules of its framework; --rules chooses others"
            ));
        }
    }
}
