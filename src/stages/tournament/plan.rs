//! From a tournament's settings to its entrants, pairings and players.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::sweep::{self, Dimension};
use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::rounds_for;
use crate::bots::spec::Spec;
use crate::bots::{Player, registry};
use crate::error::{Result, require};
use crate::game::{Deal, Rules};
use crate::input::limits::{self, within};
use crate::input::names::unknown;
use crate::random::Purpose;
use crate::stages::context::Context;
use crate::stages::players;
use crate::stats::sprt::Sprt;
use crate::store::document::{Provenance, TOURNAMENT};
use crate::store::folder::{check_name, slug};

/// The settings that decide a tournament's games and how they are judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Programme {
    pub bots: Vec<String>,
    pub against: Option<String>,
    pub games: u64,
    pub matches: bool,
    pub phase_two: bool,
    pub record: bool,
    pub sweep: Vec<String>,
    pub sprt: Option<Sprt>,
    pub baseline: Option<String>,
    pub deal: Option<Deal>,
}

impl Default for Programme {
    fn default() -> Self {
        Self {
            bots: Vec::new(),
            against: None,
            games: 1000,
            matches: false,
            phase_two: false,
            record: false,
            sweep: Vec::new(),
            sprt: None,
            baseline: None,
            deal: None,
        }
    }
}

/// Who meets whom. It is known from the specs alone, before any bot is built.
pub struct Entrants {
    /// The bots as the user listed them, with the common opponent last if there is one.
    listed: Vec<Spec>,
    /// The same, but with a bot for each value of a sweep.
    pub specs: Vec<Spec>,
    pub names: Vec<String>,
    /// Places in `specs`.
    pub pairings: Vec<[usize; 2]>,
    pub sweep: Vec<Dimension>,
    /// The pairing that the others are tested against.
    pub baseline: Option<usize>,
}

/// Who meets whom and how that is judged: all that a summary needs beside the tallies.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draw {
    pub name: String,
    pub rules: Rules,
    pub bots: Vec<String>,
    pub pairings: Vec<[usize; 2]>,
    pub sweep: Vec<Dimension>,
    pub sprt: Option<Sprt>,
    /// The pairing that the others are tested against.
    pub baseline: Option<usize>,
}

impl Draw {
    /// The two names of each pairing.
    pub fn names(&self) -> impl Iterator<Item = [&str; 2]> {
        self.pairings.iter().map(|pairing| pairing.map(|bot| self.bots[bot].as_str()))
    }
}

/// A tournament that is ready to be played.
pub struct Plan {
    pub draw: Draw,
    pub players: Vec<Player>,
    pub rounds: u64,
    pub conditions: Conditions,
    /// Whether `records.jsonl` is written.
    pub is_recorded: bool,
    /// Whether `moves.txt` is written.
    pub keeps_moves: bool,
    pub provenance: Provenance,
}

impl Programme {
    /// The specs in `bots`, each of which may be a list.
    pub fn given_bots(&self) -> Result<Vec<Spec>> {
        let mut specs = Vec::new();
        for list in &self.bots {
            specs.extend(Spec::parse_list(list)?);
        }
        within("the number of bots", specs.len(), 0, limits::BOTS)?;
        Ok(specs)
    }

    pub fn opponent(&self) -> Result<Option<Spec>> {
        match &self.against {
            Some(text) => Ok(Some(Spec::parse(text)?)),
            None => Ok(None),
        }
    }

    fn listed(&self, context: &Context) -> Result<Vec<Spec>> {
        let opponent = self.opponent()?;
        let mut specs = self.given_bots()?;
        if specs.is_empty() {
            let context = context.preferring(players::implied_rules(context, opponent.as_slice()));
            specs = players::default_specs(&context)?;
            specs.retain(|spec| Some(spec) != opponent.as_ref());
        }
        specs.extend(opponent);
        require!(
            specs.len() >= 2,
            "a tournament needs two bots; add one to --bots or name one with --against"
        );
        Ok(specs)
    }

    /// Each bot against the common opponent, or else against each later bot.
    fn plain_pairings(&self, bots: usize) -> Vec<[usize; 2]> {
        let mut pairings = Vec::new();
        for a in 0..bots - 1 {
            let first_opponent = if self.against.is_some() { bots - 1 } else { a + 1 };
            for b in first_opponent..bots {
                pairings.push([a, b]);
            }
        }
        pairings
    }

    fn find_baseline(&self, names: &[String], pairings: &[[usize; 2]]) -> Result<Option<usize>> {
        let Some(wanted) = &self.baseline else { return Ok(None) };
        require!(
            self.against.is_some(),
            "a baseline needs a common opponent; name one with --against"
        );
        let firsts: Vec<&String> = pairings.iter().map(|&[a, _]| &names[a]).collect();
        let exact = firsts.iter().position(|name| *name == wanted);
        match exact.or(firsts.iter().position(|name| name.eq_ignore_ascii_case(wanted))) {
            Some(pairing) => Ok(Some(pairing)),
            None => Err(unknown("baseline", wanted, firsts)),
        }
    }

    pub fn entrants(&self, context: &Context) -> Result<Entrants> {
        let listed = self.listed(context)?;
        let sweep = sweep::dimensions(&self.sweep)?;
        let (specs, pairings) = if sweep.is_empty() {
            (listed.clone(), self.plain_pairings(listed.len()))
        } else {
            sweep::grid(&listed, &sweep, &|message| context.console.warn(message))?
        };
        let names = registry::names(&specs);
        let baseline = self.find_baseline(&names, &pairings)?;
        Ok(Entrants { listed, specs, names, pairings, sweep, baseline })
    }

    pub fn conditions(&self, rules: Rules, seed: u64) -> Conditions {
        let mut dealer = Dealer::new(rules, seed, Purpose::Tournament);
        dealer.starts_in_phase_two = self.phase_two;
        dealer.fixed = self.deal;
        Conditions { dealer, matches: self.matches, record: self.record }
    }

    /// Builds the bots. Without a name, the tournament is named after them and its settings.
    pub fn plan(&self, context: &Context, name: Option<&str>) -> Result<Plan> {
        let rounds = rounds_for(self.games)?;
        let entrants = self.entrants(context)?;
        let lineup = players::lineup_for(context, &entrants.specs, self.phase_two)?;

        let mut bots: Vec<String> = entrants.listed.iter().map(|spec| spec.text.clone()).collect();
        if self.against.is_some() {
            bots.pop();
        }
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
        let draw = Draw {
            name,
            rules: lineup.rules,
            bots: entrants.names,
            pairings: entrants.pairings,
            sweep: entrants.sweep,
            sprt: self.sprt,
            baseline: entrants.baseline,
        };

        let keeps_moves = lineup.players.iter().any(Player::is_outside);
        let mut conditions = self.conditions(lineup.rules, context.seed());
        conditions.record |= keeps_moves;
        let is_recorded = self.record;
        Ok(Plan {
            draw,
            players: lineup.players,
            rounds,
            conditions,
            is_recorded,
            keeps_moves,
            provenance,
        })
    }
}
