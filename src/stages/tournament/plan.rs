//! From a tournament's settings to its players.

use serde_json::json;

use super::luck::LuckPlan;
use crate::arena::{Conditions, rounds_for};
use crate::bots::{Player, Spec};
use crate::error::Result;
use crate::results::{PairingList, Setup};
use crate::stages::{Context, players};
use crate::store::{Provenance, TOURNAMENT, check_name, slug};

/// A tournament that is ready to be played.
pub struct Plan {
    pub list: PairingList,
    pub players: Vec<Player>,
    pub rounds: u64,
    pub conditions: Conditions,
    /// Whether `records.jsonl` is written.
    pub is_recorded: bool,
    /// Whether `moves.txt` is written.
    pub keeps_moves: bool,
    pub luck: Option<LuckPlan>,
    pub provenance: Provenance,
}

impl Setup {
    /// The same with the baselines and the user's models, if it names no bots.
    fn with_usual_bots(&self, context: &Context) -> Result<Self> {
        let mut setup = self.clone();
        if self.bots.is_empty() {
            let opponents = self.opponents()?;
            let usual = players::default_specs(context)?.into_iter();
            setup.bots =
                usual.filter(|spec| !opponents.contains(spec)).map(|spec| spec.text).collect();
        }
        Ok(setup)
    }

    /// Builds the bots. Without a name, the tournament is named after them and its settings.
    pub fn plan(&self, context: &Context, name: Option<&str>) -> Result<Plan> {
        let rounds = rounds_for(self.games)?;
        let entrants = self.with_usual_bots(context)?.entrants()?;
        let mut lineup = players::lineup_for(context, &entrants.specs, self.phase_two)?;

        let keeps_moves = lineup.players.iter().any(Player::is_outside);
        let mut conditions = self.conditions(lineup.rules, context.seed());
        conditions.record |= keeps_moves || self.luck;
        let mut luck = None;
        if self.luck {
            let bots = lineup.players.iter().cloned().zip(entrants.specs.iter().cloned());
            luck = Some(LuckPlan::new(context, self, conditions, bots, &mut lineup.inputs)?);
        }

        let mut bots: Vec<String> = entrants.listed.iter().map(|spec| spec.text.clone()).collect();
        bots.truncate(bots.len() - self.opponents()?.len());
        let mut settings = json!(Self { bots, ..self.clone() });
        settings["rules"] = json!(lineup.rules);
        let provenance = Provenance::new(TOURNAMENT, context.seed(), settings, lineup.inputs);

        let name = match name {
            Some(name) => check_name(name)?.to_owned(),
            None => {
                let labels: Vec<&str> = entrants.listed.iter().map(Spec::label).collect();
                format!("{}-{}", slug(&labels.join(" ")), provenance.tag())
            }
        };
        let list = PairingList {
            name,
            rules: lineup.rules,
            bots: entrants.names,
            pairings: entrants.pairings,
            sweep: entrants.sweep,
            sprt: self.sprt,
            baseline: entrants.baseline,
            luck: luck.as_ref().map(LuckPlan::sources),
            models: lineup.models,
        };

        let is_recorded = self.record;
        Ok(Plan {
            list,
            players: lineup.players,
            rounds,
            conditions,
            is_recorded,
            keeps_moves,
            luck,
            provenance,
        })
    }
}
