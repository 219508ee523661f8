//! How well a model plays, measured on deals that neither a dataset nor a tournament has.

use crate::stats::Blend;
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
        round.add_to(&mut scores);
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
        Ok(TestGames(vec![Against {
            opponent: self.opponent.label().into(),
            trainings: vec![scores],
            forfeits,
        }]))
    }
}

/// A model's test games against one opponent.
#[derive(Clone)]
struct Against {
    opponent: String,
    /// Those of each of its trainings, on deals of their own.
    trainings: Vec<Scores>,
    forfeits: u64,
}

impl Against {
    fn strength(&self) -> Strength {
        let pairs: Vec<Pairs> = self.trainings.iter().map(Scores::pairs).collect();
        let rate = Tested::pooled_wins(&pairs).estimate;
        Strength {
            against: self.opponent.clone(),
            games: pairs.iter().map(|pairs| 2 * pairs.deals()).sum(),
            win_rate: rate.value,
            ci95: rate.ends(),
            forfeits: self.forfeits,
            by_opponent: Vec::new(),
        }
    }
}

/// A model's test games. It met all its opponents on the same deals, and each counts the same.
#[derive(Clone, Default)]
pub struct TestGames(Vec<Against>);

impl TestGames {
    /// Adds the games of further trainings, or against further opponents.
    pub fn add(&mut self, more: Self) {
        for games in more.0 {
            match self.0.iter_mut().find(|known| known.opponent == games.opponent) {
                Some(known) => {
                    known.trainings.extend(games.trainings);
                    known.forfeits += games.forfeits;
                }
                None => self.0.push(games),
            }
        }
    }

    /// The results of each training.
    fn blends(&self) -> impl Iterator<Item = Blend<'_>> {
        let trainings = 0..self.0.first().map_or(0, |games| games.trainings.len());
        trainings.map(|training| {
            Blend::mean_of(&Vec::from_iter(self.0.iter().map(|games| &games.trainings[training])))
        })
    }

    /// The share of each deal's games that was won, for each training.
    pub fn shares(&self) -> Vec<Vec<f64>> {
        self.blends().map(|blend| blend.shares()).collect()
    }

    /// How far one more win moves a deal's share.
    pub fn step(&self) -> f64 {
        STEP / self.0.len() as f64
    }

    pub fn strength(&self) -> Strength {
        let mut parts: Vec<Strength> = self.0.iter().map(Against::strength).collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let rate = Tested::pooled_scores(&self.shares(), self.step()).estimate.cut_to(0.0, 1.0);
        Strength {
            against: Vec::from_iter(parts.iter().map(|part| part.against.as_str())).join(" and "),
            games: parts.iter().map(|part| part.games).sum(),
            win_rate: rate.value,
            ci95: rate.ends(),
            forfeits: parts.iter().map(|part| part.forfeits).sum(),
            by_opponent: parts,
        }
    }

    /// Compares deal by deal with a model that played the same deals.
    pub fn lead_over(&self, other: &Self) -> Tested {
        let both = self.blends().zip(other.blends());
        let leads: Vec<Vec<f64>> =
            both.map(|(own, theirs)| own.plus(-1.0, &theirs).shares()).collect();
        Tested::pooled_scores(&leads, self.step()).cut_to(-1.0, 1.0)
    }
}
