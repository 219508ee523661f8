//! From a tournament's settings to its players.

use crate::results::SavedDeals;
use crate::store::digest;
use serde_json::json;

use super::luck::LuckPlan;
use crate::arena::{Arena, Conditions, rounds_for};
use crate::bots::{Player, Spec};
use crate::error::{Result, bad_input};
use crate::outside::python::engine::Engine;
use crate::results::{PairingList, Setup};
use crate::stages::{Context, bot_lists, players};
use crate::store::{Provenance, TOURNAMENT, check_name, slug};

/// A tournament that is ready to be played.
pub struct Plan {
    pub setup: Setup,
    pub list: PairingList,
    pub players: Vec<Player>,
    pub rounds: u64,
    pub conditions: Conditions,
    pub is_round_robin: bool,
    /// The pairings of each variant that may be the best of a sweep.
    pub candidates: Vec<Vec<usize>>,
    /// The text of the tournament's own copy of its saved deals.
    pub saved_deals: Option<String>,
    /// Whether `moves.txt` is written.
    pub keeps_moves: bool,
    pub luck: Option<LuckPlan>,
    pub provenance: Provenance,
    /// Present if a project's own engine referees.
    pub engine: Option<Engine>,
}

impl Plan {
    pub fn arena(&self, context: &Context) -> Arena<'_> {
        Arena::new(self.conditions.clone(), &self.players, context.threads)
            .refereed_by(self.engine.as_ref())
    }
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

    /// The same with the bots of each `@FILE` written out, since the file may change or go.
    pub fn with_listed_bots(&self, context: &Context) -> Result<Self> {
        let against = bot_lists::written_out(context, self.against.as_slice())?;
        Ok(Self {
            bots: bot_lists::written_out(context, &self.bots)?,
            against: self.against.as_ref().map(|_| against.join(",")),
            ..self.clone()
        })
    }

    /// Refuses the settings that only our own engine can serve.
    fn require_fit_for(&self, engine: &Engine) -> Result<()> {
        let settings = [
            (self.luck, "--luck", "judge its positions"),
            (self.record, "--record", "follow its moves"),
            (self.dealing.deal.is_some(), "--deal", "deal its cards"),
            (self.dealing.deal_if.is_some(), "--deal-if", "deal its cards"),
            (self.dealing.deals.is_some(), "--deals", "deal its cards"),
            (self.phase_two, "--phase-two", "deal its cards"),
            (self.matches, "--matches", "tell what wins a match there"),
        ];
        match settings.into_iter().find(|(is_given, ..)| *is_given) {
            None => Ok(()),
            Some((_, flag, task)) => Err(bad_input!(
                "{flag} needs schnap's own engine: {} referees, and schnap cannot {task}. Drop \
                 {flag}, or have ours referee with --rules",
                engine.record
            )),
        }
    }

    /// Builds the bots. Without a name, the tournament is named after them and its settings.
    pub fn plan(&self, context: &Context, name: Option<&str>) -> Result<Plan> {
        let mut setup = self.with_listed_bots(context)?;
        let saved = self.dealing.saved(context)?;
        setup.games = self.dealing.games(saved.as_ref(), self.games, 2)?;
        setup.plan_of_listed(context, name, saved)
    }

    fn plan_of_listed(
        &self,
        context: &Context,
        name: Option<&str>,
        saved: Option<SavedDeals>,
    ) -> Result<Plan> {
        let rounds = rounds_for(self.games)?;
        let entrants = self.with_usual_bots(context)?.entrants()?;
        let mut lineup =
            match players::on_own_engine(context, &entrants.specs, self.engine.as_deref())? {
                Some(lineup) => lineup,
                None => players::lineup_for(
                    &context.asking_why(self.record),
                    &entrants.specs,
                    self.phase_two,
                )?,
            };
        if let Some(engine) = &lineup.engine {
            self.require_fit_for(engine)?;
        }
        let rules = lineup.engine.is_none().then_some(lineup.rules);

        let keeps_moves = rules.is_some() && lineup.players.iter().any(Player::is_outside);
        let saved_deals = saved.as_ref().map(SavedDeals::text);
        if let Some(text) = &saved_deals {
            lineup.inputs.insert("deals".into(), digest::of_bytes(text.as_bytes()));
        }
        let mut conditions = self.conditions(lineup.rules, context.seed(), saved)?;
        conditions.record |= keeps_moves || self.luck;
        let mut luck = None;
        if self.luck {
            let bots = lineup.players.iter().cloned().zip(entrants.specs.iter().cloned());
            luck =
                Some(LuckPlan::new(context, self, conditions.clone(), bots, &mut lineup.inputs)?);
        }

        let mut bots: Vec<String> = entrants.listed.iter().map(|spec| spec.text.clone()).collect();
        bots.truncate(bots.len() - self.opponents()?.len());
        let mut settings = json!(Self { bots, ..self.clone() });
        settings["rules"] = json!(rules);
        if self.engine.is_none() {
            // The settings name the tournament, so a key that is not in use stays out of them.
            settings.as_object_mut().map(|settings| settings.shift_remove("engine"));
        }
        let provenance = Provenance::new(TOURNAMENT, context.seed(), settings, lineup.inputs);

        let name = match name {
            Some(name) => check_name(name)?.to_owned(),
            None => {
                let labels: Vec<&str> = entrants.listed.iter().map(Spec::label).collect();
                format!("{}-{}", slug(&labels.join(" ")), provenance.tag())
            }
        };
        let candidates = entrants.comparisons(self).candidates();
        let list = PairingList {
            name,
            rules,
            engine: lineup.engine.as_ref().map(|engine| engine.record.clone()),
            bots: entrants.names,
            pairings: entrants.pairings,
            sweep: entrants.sweep,
            sprt: self.sprt,
            baseline: entrants.baseline,
            luck: luck.as_ref().map(LuckPlan::sources),
            models: lineup.models,
        };

        let is_round_robin = self.against.is_none() && list.sweep.is_empty();
        Ok(Plan {
            list,
            players: lineup.players,
            rounds,
            conditions,
            is_round_robin,
            candidates,
            saved_deals,
            setup: self.clone(),
            keeps_moves,
            luck,
            provenance,
            engine: lineup.engine,
        })
    }
}
