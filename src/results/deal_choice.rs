//! The settings that choose which deals are played, in a tournament or for a table.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::records;
use crate::arena::{ChosenDeals, DealPattern, Dealer};
use crate::error::{Result, require};
use crate::features::{Definitions, Term};
use crate::game::{Card, Deal, Seat};
use crate::input::json::from_loose_value;
use crate::input::limits;
use crate::input::text::Lines;

/// A tournament's own copy of the saved deals that it played.
pub const DEALS_FILE: &str = "deals.txt";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DealChoice {
    pub deal: Option<DealPattern>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deal_if: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deals: Option<PathBuf>,
    /// Whether the user gave no number of games, so that a file of deals decides it.
    #[serde(skip)]
    pub takes_all: bool,
}

/// The part of a game record that tells its deal.
#[derive(Deserialize)]
struct Dealt {
    hands: [[Card; 5]; 2],
    stock: [Card; 10],
    leader: Seat,
    #[serde(default)]
    phase_two_start: bool,
}

/// The deals of a file, each once, and with its leader in seat 0.
#[derive(Clone, Default)]
pub struct SavedDeals(pub Vec<Deal>);

impl SavedDeals {
    /// The file has game records, or a deal on each line.
    pub fn read(path: &Path) -> Result<Self> {
        let mut seen = BTreeSet::new();
        let mut deals = Vec::new();
        // A tournament records each deal from both seats, and once more for each pairing.
        let mut keep = |deal: Deal| {
            if seen.insert(deal.deck().map(|card| card.index())) {
                deals.push(Deal::of_deck(deal.deck(), Seat::P1));
            }
        };
        let mut lines = Lines::open(path, limits::STREAM_BYTES)?;
        while let Some(line) = lines.next().transpose()? {
            if line.trim_start().starts_with(['{', '[']) {
                records::for_each_value(path, |_, mut record| {
                    // They are most of a record, and would only take time.
                    record.as_object_mut().map(|fields| fields.swap_remove("steps"));
                    let Dealt { hands, stock, leader, phase_two_start } = from_loose_value(record)?;
                    require!(
                        !phase_two_start,
                        "this game began in phase two, and a saved deal is played from its first \
                         trick; use --phase-two with the same --seed instead"
                    );
                    Deal::new(hands, stock, leader).map(&mut keep)
                })?;
                break;
            }
            let cards = line.split('#').next().unwrap_or_default().replace('"', " ");
            if !cards.trim().is_empty() {
                keep(cards.parse::<Deal>().map_err(|error| error.at(lines.place()))?);
            }
        }
        require!(
            !deals.is_empty(),
            "{} has no deal; write one on each line, as \"leader's hand / follower's / stock\"",
            path.display()
        );
        Ok(Self(deals))
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|deal| format!("{deal}\n")).collect()
    }
}

impl DealChoice {
    pub fn is_usual(&self) -> bool {
        self.deal.is_none() && self.deal_if.is_none() && self.deals.is_none()
    }

    /// Whether every game has the same cards.
    pub fn is_one_deal(&self) -> bool {
        self.deal.is_some_and(|pattern| pattern.is_whole())
    }

    /// The seat of the hand that the choice is about, if there is a choice.
    pub fn chosen_seat(&self) -> Option<Seat> {
        (!self.is_usual()).then(|| self.deal.map_or(Seat::P1, |pattern| pattern.chosen_seat()))
    }

    pub fn condition(&self) -> Result<Option<Term>> {
        let parse = |text: &String| Definitions::expression(text, "--deal-if");
        self.deal_if.as_ref().map(parse).transpose()
    }

    /// The games to play, where the user or a default asks for `wanted` and each deal gives so many.
    pub fn games(&self, saved: Option<&SavedDeals>, wanted: u64, per_deal: u64) -> Result<u64> {
        let Some(SavedDeals(deals)) = saved else { return Ok(wanted) };
        let most = per_deal * deals.len() as u64;
        require!(
            self.takes_all || wanted <= most,
            "the {} different deals of --deals give {most} games, and playing one again is no new \
             evidence. Leave out --games, or save more deals",
            deals.len()
        );
        Ok(if self.takes_all { most } else { wanted })
    }

    /// The dealer, made to deal what is chosen. `saved` has the deals of the file, if there is one.
    pub fn applied_to(&self, mut dealer: Dealer, saved: Option<SavedDeals>) -> Result<Dealer> {
        let chosen = match saved {
            _ if self.is_usual() => return Ok(dealer),
            Some(SavedDeals(deals)) => ChosenDeals::Saved(deals),
            None => ChosenDeals::fitting(self.deal, self.condition()?, dealer.rules)?,
        };
        dealer.chosen = Some(Arc::new(chosen));
        Ok(dealer)
    }

    /// Whose hand [`Self::chosen_seat`] means.
    pub fn chosen_hand(&self) -> &'static str {
        match self.chosen_seat() {
            _ if self.deal.is_none() && self.deal_if.is_some() => {
                "the hand that meets the condition"
            }
            Some(Seat::P2) => "the follower's hand",
            _ => "the leader's hand",
        }
    }

    /// The deals in words that can follow "played on", unless they are the usual ones.
    pub fn in_words(&self) -> Option<String> {
        if let Some(file) = &self.deals {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            return Some(format!("the saved deals of {name}"));
        }
        let order = "leader / follower / stock";
        let deals = match self.deal {
            Some(whole) if whole.is_whole() => format!("the one deal {whole} ({order})"),
            Some(pattern) => {
                format!("deals of the form {pattern} ({order}, with ? dealt at random)")
            }
            None => "deals".into(),
        };
        let Some(condition) = &self.deal_if else { return self.deal.and(Some(deals)) };
        let whose = if self.deal.is_some() { self.chosen_hand() } else { "one hand" };
        Some(format!("{deals} in which {whose} met the condition {}", condition.trim()))
    }
}
