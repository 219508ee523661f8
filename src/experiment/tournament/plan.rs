//! A tournament's settings, checked and turned into players and pairings.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::rounds_for;
use crate::bots::Player;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::experiment::context::Context;
use crate::experiment::players::{self, Lineup};
use crate::random::Purpose;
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
}

impl Default for Settings {
    fn default() -> Self {
        Self { bots: Vec::new(), against: None, games: 1000, matches: false, phase_two: false, record: false }
    }
}

pub struct Plan {
    pub name: String,
    pub players: Vec<Player>,
    pub pairings: Vec<[usize; 2]>,
    pub rounds: u64,
    pub conditions: Conditions,
    pub provenance: Provenance,
}

impl Settings {
    /// The entrants, with the common opponent last if there is one.
    fn specs(&self, context: &Context) -> Result<Vec<Spec>> {
        let against = self.against.as_deref().map(Spec::parse).transpose()?;
        let mut specs = self.bots.iter().map(|list| Spec::parse_list(list)).collect::<Result<Vec<_>>>()?.concat();
        if specs.is_empty() {
            specs = players::default_specs(context)?;
            specs.retain(|spec| Some(spec) != against.as_ref());
        }
        specs.extend(against);
        require!(specs.len() >= 2, "a tournament needs two bots; add one to --bots or name one with --against");
        Ok(specs)
    }

    pub fn plan(&self, context: &Context, name: Option<&str>) -> Result<Plan> {
        let rounds = rounds_for(self.games)?;
        name.map(check_name).transpose()?;
        let specs = self.specs(context)?;
        let Lineup { players, rules, inputs } = players::lineup(context, &specs)?;
        let count = players.len();
        let all_pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let pairings = all_pairs.filter(|&[_, b]| self.against.is_none() || b == count - 1).collect();

        let bots = specs[..count - usize::from(self.against.is_some())].iter().map(|spec| spec.text.clone()).collect();
        let mut settings = json!(Self { bots, ..self.clone() });
        settings["rules"] = json!(rules);
        let provenance = Provenance::new(TOURNAMENT, context.seed, settings, inputs);
        let entrants = || slug(&players.iter().map(Player::name).collect::<Vec<_>>().join(" "));
        let name = name.map_or_else(|| format!("{}-{}", entrants(), provenance.tag()), str::to_owned);
        let dealer =
            Dealer { starts_in_phase_two: self.phase_two, ..Dealer::new(rules, context.seed, Purpose::Tournament) };
        Ok(Plan {
            name,
            players,
            pairings,
            rounds,
            conditions: Conditions { dealer, matches: self.matches, record: self.record },
            provenance,
        })
    }
}
