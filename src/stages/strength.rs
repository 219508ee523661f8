//! How well a model plays, measured on deals that neither a dataset nor a tournament has.

use std::ops::Range;

use super::{Context, players};
use crate::arena::{Arena, Conditions, Dealer, Tally, rounds_for};
use crate::bots::{Player, Spec};
use crate::error::{Result, failed};
use crate::features::Model;
use crate::input::{limits, within};
use crate::random::Purpose;
use crate::results::Strength;
use crate::stats::{Pairs, STEP, Scores, Tested};

/// Whom a model meets unless the user names another bot.
pub const USUAL_OPPONENT: &str = "rdeep";

/// Games against one opponent. With the same seed, every model gets the same deals.
#[derive(Clone)]
pub struct StrengthTest {
    pub opponent: Spec,
    deals: Range<u64>,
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

/// The first player's results against the second. `on_deal` is called after each deal.
pub fn test_games(
    context: &Context,
    purpose: Purpose,
    players: &[Player; 2],
    deals: Range<u64>,
    on_deal: impl Fn() + Sync,
) -> Result<(Tally, Scores)> {
    let dealer = Dealer::new(context.rules(), context.seed(), purpose);
    let mut tally = Tally::default();
    let mut scores = Scores::default();
    let arena = Arena::new(Conditions::of_deals(dealer), players, context.threads);
    arena.for_each([0, 1], deals, |round| {
        tally.add(round);
        scores.add(round.wins(), round.margin() as i32);
        on_deal();
    })?;
    require_few_forfeits(&players[1], tally.forfeits()[1], tally.games())?;
    Ok((tally, scores))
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
    pub fn play(&self, context: &Context, name: &str, model: &Model) -> Result<TestGames> {
        let chosen_rules = model.rules.or(context.chosen_rules);
        let context = Context { chosen_rules, ..context.clone() };
        let lineup = players::lineup(&context, std::slice::from_ref(&self.opponent))?;
        let context = &lineup.context(&context);
        let candidate = players::with_candidate(context, &Spec::of_model(name), name, model)?;
        let both = [candidate, lineup.players[0].clone()];

        let (tally, scores) =
            test_games(context, Purpose::Tuning, &both, self.deals.clone(), || ())?;
        let forfeits = tally.forfeits()[1];
        if forfeits > 0 {
            context.console.warn(format_args!(
                "`{}` forfeited test games, and they count as wins; `schnap bots --check` shows \
                 why",
                self.opponent.label()
            ));
        }
        Ok(TestGames { against: self.opponent.label().into(), trainings: vec![scores], forfeits })
    }
}

/// A model's test games against one opponent.
#[derive(Clone, Default)]
pub struct TestGames {
    against: String,
    /// Those of each of its trainings, on deals of their own.
    trainings: Vec<Scores>,
    forfeits: u64,
}

impl TestGames {
    /// Adds the games of further trainings.
    pub fn add(&mut self, more: Self) {
        self.against = more.against;
        self.trainings.extend(more.trainings);
        self.forfeits += more.forfeits;
    }

    /// The share of each deal's games that was won, for each training.
    pub fn shares(&self) -> Vec<Vec<f64>> {
        self.trainings.iter().map(|scores| scores.alone().shares()).collect()
    }

    pub fn strength(&self) -> Strength {
        let pairs: Vec<Pairs> = self.trainings.iter().map(Scores::pairs).collect();
        let rate = Tested::pooled_wins(&pairs).estimate;
        Strength {
            against: self.against.clone(),
            games: pairs.iter().map(|pairs| 2 * pairs.deals()).sum(),
            win_rate: rate.value,
            ci95: rate.ends(),
            forfeits: self.forfeits,
        }
    }

    /// Compares deal by deal with a model that played the same deals.
    pub fn lead_over(&self, other: &Self) -> Tested {
        let both = self.trainings.iter().zip(&other.trainings);
        let leads: Vec<Vec<f64>> = both.map(|(own, theirs)| own.less(theirs).shares()).collect();
        Tested::pooled_scores(&leads, STEP).cut_to(-1.0, 1.0)
    }
}
