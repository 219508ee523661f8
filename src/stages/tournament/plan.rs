//! A tournament's settings, checked and turned into players and pairings.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::sweep::{self, Dimension};
use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::rounds_for;
use crate::bots::Player;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::game::{Deal, Rules};
use crate::input::names::unknown;
use crate::random::Purpose;
use crate::stages::context::Context;
use crate::stages::players::{self, Lineup};
use crate::stats::sprt::Sprt;
use crate::store::document::{Provenance, TOURNAMENT};
use crate::store::folder::{check_name, slug};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Settings {
    /// The bots, comma-separated; `schnap bots` lists them [default: rand, bully, rdeep and your models]
    #[arg(long, value_name = "BOTS")]
    pub bots: Vec<String>,
    /// Play each bot against this one only, instead of a round robin
    #[arg(long, value_name = "BOT")]
    pub against: Option<String>,
    /// Games for each pairing: half as many deals, each played from both seats
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    pub games: u64,
    /// Make each game a match to 7 game points
    #[arg(long)]
    pub matches: bool,
    /// Start each deal in phase two, with level points
    #[arg(long)]
    pub phase_two: bool,
    /// Keep every game in records.jsonl, for `schnap replay`
    #[arg(long)]
    pub record: bool,
    /// Vary an option of the one bot in --bots: samples=1,2,4 or p=0..1:0.1; against.OPTION varies the opponent's.
    /// Give it twice for a grid
    #[arg(long, value_name = "OPTION=VALUES")]
    pub sweep: Vec<String>,
    /// Stop a pairing once a sequential test decides between these two win rates; --games is the most to play
    #[arg(long, value_name = "LOW,HIGH", num_args = 0..=1, default_missing_value = "0.5,0.55")]
    pub sprt: Option<Sprt>,
    /// Test the other bots' wins over --against against this bot's, with z-tests and an ANOVA
    #[arg(long, value_name = "BOT", requires = "against")]
    pub baseline: Option<String>,
    /// Play only this deal, to see what a study without fresh deals sees: "leader's hand / follower's / stock"
    #[arg(long, value_name = "CARDS")]
    pub deal: Option<Deal>,
}

impl Default for Settings {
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
    pub fn names(&self) -> impl Iterator<Item = [&str; 2]> {
        self.pairings.iter().map(|pairing| pairing.map(|bot| self.bots[bot].as_str()))
    }
}

pub struct Plan {
    pub draw: Draw,
    pub players: Vec<Player>,
    pub rounds: u64,
    pub conditions: Conditions,
    pub provenance: Provenance,
}

impl Settings {
    /// The entrants, with the common opponent last if there is one.
    fn specs(&self, context: &Context) -> Result<Vec<Spec>> {
        let against = self.against.as_deref().map(Spec::parse).transpose()?;
        let mut specs = self
            .bots
            .iter()
            .map(|list| Spec::parse_list(list))
            .collect::<Result<Vec<_>>>()?
            .concat();
        if specs.is_empty() {
            specs = players::default_specs(
                &context.preferring(players::implied_rules(against.as_slice())),
            )?;
            specs.retain(|spec| Some(spec) != against.as_ref());
        }
        specs.extend(against);
        require!(
            specs.len() >= 2,
            "a tournament needs two bots; add one to --bots or name one with --against"
        );
        Ok(specs)
    }

    pub fn plan(&self, context: &Context, name: Option<&str>) -> Result<Plan> {
        let rounds = rounds_for(self.games)?;
        name.map(check_name).transpose()?;
        require!(
            self.deal.is_none() || !self.phase_two,
            "a start in phase two needs fresh deals; drop --deal or --phase-two"
        );
        let (specs, sweep) = (self.specs(context)?, sweep::dimensions(&self.sweep)?);
        let count = specs.len();
        let (entrants, pairings) = if sweep.is_empty() {
            let all_pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
            (
                specs.clone(),
                all_pairs.filter(|&[_, b]| self.against.is_none() || b == count - 1).collect(),
            )
        } else {
            sweep::grid(&specs, &sweep)?
        };
        let Lineup { players, rules, inputs } = players::lineup(context, &entrants)?;
        require!(
            self.baseline.is_none() || self.against.is_some(),
            "a baseline needs a common opponent; name one with --against"
        );
        let firsts = || pairings.iter().map(|&[a, _]| players[a].name());
        let find = |name: &String| {
            firsts()
                .position(|first| first.eq_ignore_ascii_case(name))
                .ok_or_else(|| unknown("baseline", name, firsts()))
        };
        let baseline = self.baseline.as_ref().map(find).transpose()?;

        let bots = specs[..count - usize::from(self.against.is_some())]
            .iter()
            .map(|spec| spec.text.clone())
            .collect();
        let mut settings = json!(Self { bots, ..self.clone() });
        settings["rules"] = json!(rules);
        let provenance = Provenance::new(TOURNAMENT, context.seed(), settings, inputs);
        let entrants = || slug(&specs.iter().map(Spec::label).collect::<Vec<_>>().join(" "));
        let name =
            name.map_or_else(|| format!("{}-{}", entrants(), provenance.tag()), str::to_owned);
        let dealer = Dealer {
            starts_in_phase_two: self.phase_two,
            fixed: self.deal,
            ..Dealer::new(rules, context.seed(), Purpose::Tournament)
        };
        let bots = players.iter().map(|player| player.name().into()).collect();
        Ok(Plan {
            draw: Draw { name, rules, bots, pairings, sweep, sprt: self.sprt, baseline },
            players,
            rounds,
            conditions: Conditions { dealer, matches: self.matches, record: self.record },
            provenance,
        })
    }
}
