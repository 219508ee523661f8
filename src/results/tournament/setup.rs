//! What a tournament plays: its settings, and the entrants and pairings that follow from them.

use crate::arena::SpecialConditions;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::comparison::Wanted;
use super::sweep;
use crate::arena::{Conditions, Dealer};
use crate::bots::{Spec, registry};
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::input::json::comma_separated;
use crate::input::{echo, limits, unknown, within};
use crate::outside::python::engine::EngineRecord;
use crate::random::Purpose;
use crate::results::{DealChoice, Dimension, LuckSources, ModelRecord, SavedDeals};
use crate::stats::{Measure, Sprt};
use crate::store::Provenance;

/// The settings that decide a tournament's games and how they are judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub bots: Vec<String>,
    /// One opponent, or several with commas between them.
    #[serde(default, deserialize_with = "comma_separated")]
    pub against: Option<String>,
    pub games: u64,
    pub matches: bool,
    pub phase_two: bool,
    pub record: bool,
    pub sweep: Vec<String>,
    pub sprt: Option<Sprt>,
    pub baseline: Option<String>,
    #[serde(flatten)]
    pub dealing: DealChoice,
    #[serde(default)]
    pub luck: bool,
    pub rolls: Option<u32>,
    pub critic: Option<PathBuf>,
    /// The engine that the user named, as `FILE` or `FILE:class=NAME`.
    #[serde(default)]
    pub engine: Option<String>,
    #[serde(default, skip_serializing_if = "Measure::is_wins")]
    pub measure: Measure,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub race: bool,
}

impl Default for Setup {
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
            dealing: DealChoice::default(),
            luck: false,
            rolls: None,
            critic: None,
            engine: None,
            measure: Measure::Wins,
            race: false,
        }
    }
}

/// Who meets whom. It is known from the specs alone, before any bot is built.
pub struct Entrants {
    /// The bots as the user listed them, with those of `against` last.
    pub listed: Vec<Spec>,
    /// The same, but with a bot for each value of a sweep.
    pub specs: Vec<Spec>,
    pub names: Vec<String>,
    /// Places in `specs`.
    pub pairings: Vec<[usize; 2]>,
    pub sweep: Vec<Dimension>,
    /// The pairing that the others are tested against.
    pub baseline: Option<usize>,
}

impl Entrants {
    /// The two names of each pairing.
    pub fn paired_names(&self) -> Vec<[&str; 2]> {
        self.pairings.iter().map(|pairing| pairing.map(|bot| self.names[bot].as_str())).collect()
    }

    /// Whether building a pairing's bots would start a program, or run a file of the user's. A
    /// stored tournament may come from anyone, so only reading it must not do that.
    pub fn runs_code(&self, names: [&str; 2]) -> bool {
        self.specs_of(names).iter().flatten().any(Spec::runs_code)
    }

    /// Those of the bots with these names, if they meet.
    pub fn specs_of(&self, names: [&str; 2]) -> Option<[Spec; 2]> {
        let place = self.paired_names().iter().position(|paired| *paired == names)?;
        Some(self.pairings[place].map(|bot| self.specs[bot].clone()))
    }

    /// The comparisons that their tournament will make.
    pub fn comparisons(&self, setup: &Setup) -> Wanted<'_> {
        let names = self.paired_names();
        let baseline = self.baseline.map(|pairing| names[pairing][0]);
        Wanted::new(setup, &names, &self.sweep, baseline)
    }
}

/// Who meets whom and how that is judged: all that a summary needs beside the tallies.
#[derive(Clone, Serialize, Deserialize)]
pub struct PairingList {
    pub name: String,
    /// Absent if a project's own engine referees.
    pub rules: Option<Rules>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<EngineRecord>,
    pub bots: Vec<String>,
    pub pairings: Vec<[usize; 2]>,
    pub sweep: Vec<Dimension>,
    pub sprt: Option<Sprt>,
    /// The pairing that the others are tested against.
    pub baseline: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck: Option<LuckSources>,
    #[serde(default)]
    pub models: Vec<ModelRecord>,
}

impl PairingList {
    /// The bot that `--baseline` names.
    pub fn baseline_bot(&self) -> Option<&str> {
        let [bot, _] = self.names().nth(self.baseline?)?;
        Some(bot)
    }

    /// The two names of each pairing.
    pub fn names(&self) -> impl Iterator<Item = [&str; 2]> {
        self.pairings.iter().map(|pairing| pairing.map(|bot| self.bots[bot].as_str()))
    }
}

/// Each bot against each of the `opponents`, which come last among the `bots`. Without any, each
/// bot against each later one.
fn plain_pairings(bots: usize, opponents: usize) -> Vec<[usize; 2]> {
    let mut pairings = Vec::new();
    for a in 0..bots - opponents {
        let first_opponent = if opponents > 0 { bots - opponents } else { a + 1 };
        for b in first_opponent..bots {
            pairings.push([a, b]);
        }
    }
    pairings
}

impl Setup {
    /// The specs in `bots`, each of which may be a list.
    pub fn given_bots(&self) -> Result<Vec<Spec>> {
        let mut specs = Vec::new();
        for list in &self.bots {
            specs.extend(Spec::parse_list(list)?);
        }
        within("the number of bots", specs.len(), 0, limits::BOTS)?;
        Ok(specs)
    }

    /// The settings that a stored tournament or shard was played with.
    pub fn stored(provenance: &Provenance) -> Result<Self> {
        Self::deserialize(&provenance.settings).map_err(|cause| {
            bad_input!("the tournament's settings are damaged: {cause}. Play it again")
        })
    }

    /// The specs in `against`.
    pub fn opponents(&self) -> Result<Vec<Spec>> {
        let Some(list) = &self.against else { return Ok(Vec::new()) };
        let opponents = Spec::parse_list(list)?;
        for (index, opponent) in opponents.iter().enumerate() {
            require!(
                !opponents[..index].contains(opponent),
                "the opponent `{}` is given twice, and would play the same games; list it once",
                echo(&opponent.text)
            );
        }
        Ok(opponents)
    }

    pub fn has_several_opponents(&self) -> bool {
        self.opponents().is_ok_and(|opponents| opponents.len() > 1)
    }

    fn listed(&self, opponents: &[Spec]) -> Result<Vec<Spec>> {
        let mut specs = self.given_bots()?;

        require!(
            !specs.is_empty() && specs.len() + opponents.len() >= 2,
            "a tournament needs two bots; add one to --bots or name one with --against"
        );
        specs.extend_from_slice(opponents);
        Ok(specs)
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

    pub fn entrants(&self) -> Result<Entrants> {
        let opponents = self.opponents()?;
        let listed = self.listed(&opponents)?;
        let mut sweep = sweep::dimensions(&self.sweep)?;
        let (specs, pairings) = if sweep.is_empty() {
            (listed.clone(), plain_pairings(listed.len(), opponents.len()))
        } else {
            require!(
                listed.len() == 1 + opponents.len().max(1),
                "a sweep needs one bot in --bots and its opponent in --against"
            );
            require!(
                opponents.len() <= 1 || !sweep.iter().any(Dimension::varies_opponent),
                "against several opponents, a sweep can vary only the bot in --bots; keep one \
                 opponent, or drop that --sweep"
            );
            sweep::grid(&listed[0], &listed[1..], &sweep)?
        };
        if !sweep.is_empty() && opponents.len() > 1 {
            sweep.push(Dimension::of_opponents(&opponents));
        }
        let names = registry::names(&specs);
        let baseline = self.find_baseline(&names, &pairings)?;
        Ok(Entrants { listed, specs, names, pairings, sweep, baseline })
    }

    /// `saved` has the deals of `--deals`.
    pub fn conditions(
        &self,
        rules: Rules,
        seed: u64,
        saved: Option<SavedDeals>,
    ) -> Result<Conditions> {
        let mut dealer =
            self.dealing.applied_to(Dealer::new(rules, seed, Purpose::Tournament), saved)?;
        dealer.starts_in_phase_two = self.phase_two;
        Ok(Conditions { dealer, matches: self.matches, record: self.record })
    }

    pub fn special(&self) -> SpecialConditions {
        SpecialConditions {
            is_one_deal: self.dealing.is_one_deal(),
            starts_in_phase_two: self.phase_two,
            is_sequential: self.sprt.is_some() || self.race,
            is_race: self.race,
            deals: self.dealing.in_words(),
        }
    }
}
