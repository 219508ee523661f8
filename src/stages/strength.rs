//! How well a model plays, measured on deals that neither a dataset nor a tournament has.

use std::ops::{ControlFlow, Range};

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::players;
use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::Player;
use crate::bots::spec::Spec;
use crate::error::{Result, failed};
use crate::features::Model;
use crate::input::limits::{self, within};
use crate::random::Purpose;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::stats::mean::Mean;
use crate::stats::paired::Pairs;

/// Whom a model meets unless the user names another bot.
pub const USUAL_OPPONENT: &str = "rdeep";

/// What stands for a verdict on a setting while the luck of training is unknown.
pub const ONE_TRAINING: &str = "no verdict from one dataset";

/// Games against one opponent. With the same seed, every model gets the same deals.
#[derive(Clone)]
pub struct StrengthTest {
    pub opponent: Spec,
    deals: Range<u64>,
}

/// How many of each deal's two games a model won, for each of its trainings.
#[derive(Clone, Default)]
pub struct DealWins(Vec<Vec<u8>>);

/// How a model did in a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    pub against: String,
    pub games: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
}

/// By how much one model's win rate lies above another's.
#[derive(Clone, Copy)]
pub struct Lead {
    pub estimate: Estimate,
    pub p_value: f64,
}

/// The deals that a number of test games takes.
pub fn deals_for(games: u64) -> Result<u64> {
    within("the number of test games", games, 2, limits::DATASET_GAMES)?;
    rounds_for(games).map_err(|error| error.at("the test games"))
}

/// Games against an opponent that gives most of them up measure nothing.
pub fn require_few_forfeits(opponent: &Player, forfeits: u64, games: u64) -> Result<()> {
    if 2 * forfeits <= games {
        return Ok(());
    }
    Err(failed!(
        "`{}` forfeited {forfeits} of {games} test games, so they tell nothing about strength; \
         `schnap bots --check` shows why",
        opponent.name()
    ))
}

impl StrengthTest {
    pub fn new(opponent: &str, games: u64) -> Result<Self> {
        Ok(Self { opponent: Spec::parse(opponent)?, deals: 0..deals_for(games)? })
    }

    pub fn games(&self) -> u64 {
        2 * (self.deals.end - self.deals.start)
    }

    /// The same test on as many other deals.
    #[must_use]
    pub fn on_fresh_deals(&self) -> Self {
        let Range { start, end } = self.deals;
        Self { opponent: self.opponent.clone(), deals: end..end + (end - start) }
    }

    /// Plays under the rules that the model was trained for. `name` is for messages.
    pub fn play(&self, context: &Context, name: &str, model: &Model) -> Result<DealWins> {
        let chosen_rules = model.rules.or(context.chosen_rules);
        let context = Context { chosen_rules, ..context.clone() };
        let lineup = players::lineup(&context, std::slice::from_ref(&self.opponent))?;
        let context = &lineup.context(&context);
        let candidate = players::with_candidate(context, &Spec::of_model(name), name, model)?;
        let both = [candidate, lineup.players[0].clone()];

        let dealer = Dealer::new(lineup.rules, context.seed(), Purpose::Tuning);
        let hall = Hall::new(Conditions::of_deals(dealer), &both, context.threads);
        let mut wins = Vec::new();
        let mut forfeits = 0;
        hall.play([0, 1], self.deals.clone(), |rounds, _| {
            for round in rounds {
                wins.push(round.games.iter().filter(|game| game.winner() == 0).count() as u8);
                forfeits +=
                    round.games.iter().map(|game| u64::from(game.sides[1].forfeits)).sum::<u64>();
            }
            Ok(ControlFlow::Continue(()))
        })?;

        require_few_forfeits(&both[1], forfeits, self.games())?;
        if forfeits > 0 {
            context.console.warn(format_args!(
                "`{}` forfeited test games, and they count as wins; `schnap bots --check` \
                 shows why",
                self.opponent.label()
            ));
        }
        Ok(DealWins(vec![wins]))
    }

    pub fn strength(&self, wins: &DealWins) -> Strength {
        let rate = wins.win_rate();
        Strength {
            against: self.opponent.label().into(),
            games: self.games() * wins.0.len() as u64,
            win_rate: rate.value,
            ci95: rate.ends(),
        }
    }
}

/// A row for each opponent.
pub fn sheet(strengths: &[Strength]) -> Sheet {
    let mut rows = Vec::new();
    for Strength { against, games, win_rate, ci95 } in strengths {
        rows.push(row![against, *games, Cell::Rate(*win_rate), Cell::RateRange(*ci95)]);
    }
    Sheet::new(["against", "games", "win rate", "95% interval"], rows)
}

impl Strength {
    pub fn estimate(&self) -> Estimate {
        Estimate::within(self.win_rate, self.ci95)
    }
}

impl DealWins {
    /// Adds the games of further trainings, each on deals of its own.
    pub fn add(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// The share of each deal's games that was won, for each training.
    pub fn shares(&self) -> Vec<Vec<f64>> {
        let shares = |wins: &Vec<u8>| wins.iter().map(|&wins| f64::from(wins) / 2.0).collect();
        self.0.iter().map(shares).collect()
    }

    /// With several trainings, the interval covers their luck as well as that of the cards.
    pub fn win_rate(&self) -> Estimate {
        let mut all = Pairs::default();
        let mut rates = Vec::new();
        for training in &self.0 {
            let mut own = Pairs::default();
            for &wins in training {
                own.0[usize::from(wins)] += 1;
                all.0[usize::from(wins)] += 1;
            }
            rates.push(own.win_rate());
        }
        Estimate::of_shares(&rates).at_least_as_wide_as(all.interval())
    }

    /// Compares deal by deal with a model that played the same deals. With several trainings, a
    /// lead must hold up over them too, so the wider of the two intervals counts.
    pub fn lead_over(&self, other: &Self) -> Lead {
        const POSSIBLE: [f64; 2] = [-1.0, 1.0];
        /// One game is half of a deal.
        const STEP: f64 = 0.5;

        let mut deals = 0;
        let mut sum = 0.0;
        let mut squares = 0.0;
        let mut by_training = Vec::new();
        for (own, theirs) in self.0.iter().zip(&other.0) {
            let mut own_sum = 0.0;
            for (&own, &theirs) in own.iter().zip(theirs) {
                let difference = STEP * (f64::from(own) - f64::from(theirs));
                own_sum += difference;
                squares += difference * difference;
            }
            deals += own.len() as u64;
            sum += own_sum;
            by_training.push(own_sum / own.len() as f64);
        }

        let over_deals = Mean::of_sums(deals, sum, squares, STEP);
        let mut lead = Lead {
            estimate: Estimate::within(over_deals.value, over_deals.interval(POSSIBLE)),
            p_value: over_deals.p_value(0.0),
        };
        if by_training.len() > 1 {
            let over_trainings = Mean::of(&by_training, 0.0);
            lead.estimate = lead.estimate.at_least_as_wide_as(over_trainings.interval(POSSIBLE));
            lead.p_value = lead.p_value.max(over_trainings.p_value(0.0));
        }
        lead
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::assert_covers;

    #[test]
    fn a_lead_is_judged_deal_by_deal() {
        let base: Vec<u8> = (0..300).map(|deal| (deal % 3) as u8).collect();
        let mut better = base.clone();
        for deal in 0..12 {
            better[3 * deal] += 1;
        }
        let [base, better] = [base, better].map(|wins| DealWins(vec![wins]));
        assert!(better.win_rate().ends()[0] < base.win_rate().value);
        let lead = better.lead_over(&base);
        assert!((lead.estimate.value - 0.02).abs() < 1e-12 && lead.p_value < 0.01);
        assert_eq!(base.lead_over(&base).p_value, 1.0);
    }

    #[test]
    fn the_interval_of_a_lead_covers_the_luck_of_training() {
        let mut rng = GameRng::new(1);
        let mut trainings = || {
            let mut wins = DealWins::default();
            for _ in 0..5 {
                let rate = 0.2 + 0.6 * rng.fraction();
                let mut game = || u8::from(rng.fraction() < rate);
                wins.add(DealWins(vec![(0..100).map(|_| game() + game()).collect()]));
            }
            wins
        };
        assert_covers(0.0, || trainings().lead_over(&trainings()).estimate.ends());
    }

    #[test]
    fn fresh_deals_follow_the_first() {
        let fresh = StrengthTest::new("rand", 10).unwrap().on_fresh_deals();
        assert_eq!(fresh.deals, 5..10);
    }
}
