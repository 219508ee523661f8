//! What a tournament's figure is about, and its score in each deal.

use crate::error::Result;
use crate::results::tournament::scores;
use crate::results::{Pairing, Played, Summary};
use crate::stats::Measure;
use crate::stats::{Batches, Blend, STEP, Scores, rating};

/// What is taken from each deal of a pairing.
#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Plain(Measure),
    AdjustedWins,
}

#[derive(Clone)]
pub enum Subject {
    /// A bot's mean against some opponents, less that of a baseline if there is one.
    Result {
        score: Score,
        bot: String,
        baseline: Option<String>,
        against: Vec<String>,
    },
    /// A bot's sum in a column of `games.csv`, against one opponent or against all.
    Total {
        column: &'static str,
        bot: String,
        against: Option<String>,
    },
    Rating {
        bot: String,
    },
    /// The effect of a sweep's option.
    Sweep,
}

/// A score for each deal whose mean is the figure, and the least by which two scores can differ.
pub struct DealScores {
    pub scores: Vec<f64>,
    pub step: f64,
}

fn read(played: &Played) -> Result<Vec<Scores>> {
    let summary = &played.summary.body;
    scores::read(&played.folder, &summary.pairings, summary.luck.is_some())
}

/// The mean of a bot's pairings with some opponents. One in which it came second counts backward.
fn blend_of<'a>(
    summary: &Summary,
    scores: &'a [Scores],
    bot: &str,
    against: &[String],
) -> Blend<'a> {
    let weight = 1.0 / against.len() as f64;
    let mut blend = Blend::default();
    for (Pairing { a, b, .. }, scores) in summary.pairings.iter().zip(scores) {
        if a == bot && against.contains(b) {
            blend = blend.plus(weight, &scores.alone());
        } else if b == bot && against.contains(a) {
            blend = blend.plus(-weight, &scores.alone());
        }
    }
    blend
}

fn totals(
    played: &Played,
    column: &str,
    bot: &str,
    against: Option<&String>,
) -> Result<DealScores> {
    let pairings = &played.summary.body.pairings;
    let sums = scores::read_sums(&played.folder, pairings, column)?;
    // The figure is a sum, so it is the mean of scores that are this many times larger.
    let deals = sums[0].len();
    let mut scores = vec![0.0; deals];
    for (Pairing { a, b, .. }, sums) in pairings.iter().zip(sums) {
        for (side, [own, other]) in [[a, b], [b, a]].into_iter().enumerate() {
            if own == bot && against.is_none_or(|opponent| opponent == other) {
                for (score, sum) in scores.iter_mut().zip(&sums) {
                    *score += deals as f64 * sum[side];
                }
            }
        }
    }
    Ok(DealScores { scores, step: deals as f64 })
}

/// The rating that each deal would give if all deals were like it, to a first approximation.
fn ratings(played: &Played, bot: &str) -> Result<DealScores> {
    let Summary { bots, pairings, .. } = &played.summary.body;
    let place = |name: &str| bots.iter().take_while(|bot| bot.name != name).count();
    let all_scores = read(played)?;
    let mut batches = vec![Batches::default(); pairings.len()];
    for (batches, scores) in batches.iter_mut().zip(&all_scores) {
        for (deal, &wins) in (0..).zip(&scores.wins) {
            batches.add(deal, wins.into());
        }
    }
    let players = pairings.iter().map(|pairing| [place(&pairing.a), place(&pairing.b)]);
    let worths =
        rating::worth_of_a_win(bots.len(), &Vec::from_iter(players.zip(&batches)), place(bot));

    let deals = all_scores[0].wins.len();
    let mut scores = vec![bots[place(bot)].elo.unwrap_or_default(); deals];
    let mut step: f64 = 0.0;
    for ((pairing, played), worth) in pairings.iter().zip(&all_scores).zip(worths) {
        let worth = deals as f64 * worth;
        for (score, &wins) in scores.iter_mut().zip(&played.wins) {
            *score += worth * (f64::from(wins) - 2.0 * pairing.win_rate);
        }
        step = step.max(worth.abs());
    }
    Ok(DealScores { scores, step })
}

impl Subject {
    pub fn of_result(
        score: Score,
        bot: &str,
        baseline: Option<&String>,
        against: &[String],
    ) -> Self {
        Self::Result {
            score,
            bot: bot.into(),
            baseline: baseline.cloned(),
            against: against.into(),
        }
    }

    /// A pairing's result for its first bot.
    pub fn of_pairing(score: Score, a: &str, b: &str) -> Self {
        Self::of_result(score, a, None, &[b.into()])
    }

    /// The names of the bots that it is about, out of `all`.
    pub fn bots<'a>(&'a self, all: &'a [String]) -> Vec<&'a String> {
        match self {
            Self::Result { bot, baseline, against, .. } => {
                [bot].into_iter().chain(baseline).chain(against).collect()
            }
            Self::Total { bot, against, .. } => [bot].into_iter().chain(against).collect(),
            Self::Rating { bot } => vec![bot],
            Self::Sweep => all.iter().collect(),
        }
    }

    /// `None` for a figure that is no mean over the deals. All pairings must have the same deals.
    pub fn by_deal(&self, played: &Played) -> Result<Option<DealScores>> {
        let (score, bot, baseline, against) = match self {
            Self::Result { score, bot, baseline, against } => (score, bot, baseline, against),
            Self::Total { column, bot, against } => {
                return totals(played, column, bot, against.as_ref()).map(Some);
            }
            Self::Rating { bot } => return ratings(played, bot).map(Some),
            Self::Sweep => return Ok(None),
        };
        let summary = &played.summary.body;
        let all_scores = read(played)?;
        let mut blend = blend_of(summary, &all_scores, bot, against);
        if let Some(baseline) = baseline {
            blend = blend.plus(-1.0, &blend_of(summary, &all_scores, baseline, against));
        }
        let scores = match *score {
            Score::Plain(measure) => blend.scores(measure),
            Score::AdjustedWins => blend.adjusted_shares(),
        };
        Ok(Some(DealScores { scores, step: STEP / against.len() as f64 }))
    }
}
