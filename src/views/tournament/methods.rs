//! How a tournament was played and judged, from its settings.

use super::TournamentView;
use crate::bots::BOTS;
use crate::game::Rules;
use crate::render::words::program;
use crate::render::{
    AIVAT, ALPHA_BETA, BRADLEY_TERRY, HOLM, ISMCTS, MCNEMAR, MIVAT, PIMC, Section, Sentence, TANGO,
    WALD, counted, list, percent, thousands,
};
use crate::stages::tournament::race::LARGE_GRID;
use crate::stats::Measure;
use crate::stats::{BATCHES, EXACT_BELOW, MOST_FREEDOM};

fn about_rules(rules: Rules) -> Sentence {
    let course = "Schnapsen as in the course framework of VU Amsterdam";
    let meaning = match rules {
        Rules::Vu2019 => format!("{course} of 2017 to 2022, where the stock cannot be closed"),
        Rules::Vu2023 => format!(
            "{course} since 2024, where the stock cannot be closed and a marriage leads its king"
        ),
        Rules::Vu2023Queen => format!(
            "{course} of 2023, where the stock cannot be closed and a marriage leads its queen"
        ),
        Rules::Standard => "Schnapsen as people play it, with closing the stock".into(),
    };
    format!("The {rules} rules are {meaning}.").into()
}

/// `None` for the user's own bots, which only the user can describe.
fn about_bot(kind: &str) -> Option<Sentence> {
    let text = match kind {
        "rand" => "plays a random legal move",
        "bully" => "plays a trump if it can, else the suit that was led, else a high card",
        "rdeep" => "guesses the hidden cards, and scores each move by random play from there",
        "minimax" => "searches the game tree in phase two, and plays at random before",
        "alphabeta" => {
            "plays at random in phase one, and then searches the game tree with alpha-beta pruning"
        }
        "rule" => {
            "leads its highest card, and follows with its lowest of the suit that was led, else \
             of trumps, else of all"
        }
        "nontrump" => "plays its highest card outside trumps with the chance p, and else at random",
        "kb" => "plays a move that its knowledge base entails, and else at random",
        "ml" => "plays the move that a trained model rates best",
        "pimc" => "guesses the hidden cards several times, and solves each guess with open cards",
        "ismcts" => "uses information set Monte Carlo tree search",
        "net" => "plays the move that a network trained by self-play rates best, without search",
        "expert" => {
            "combines a network trained by self-play with play-outs from likely guesses of the \
             hidden cards, and solves the endings"
        }
        "champion" => {
            "weighs every hand that the opponent may hold, searches two tricks ahead with two \
             networks trained by self-play, and solves the endings"
        }
        _ => return None,
    };
    let sources = match kind {
        "alphabeta" => vec![ALPHA_BETA],
        "pimc" => vec![PIMC],
        "ismcts" => vec![ISMCTS],
        _ => Vec::new(),
    };
    let options = BOTS.iter().filter(|bot| bot.name == kind).flat_map(|bot| bot.options);
    let numbers = options.filter(|option| option.default.parse::<f64>().is_ok());
    let mut usual = list(numbers.map(|option| format!("{}={}", option.key, option.default)));
    if !usual.is_empty() {
        usual = format!(" (by default with {usual})");
    }
    Some(Sentence::citing(format!("The bot {kind} {text}{usual}."), &sources))
}

/// Beside a project's own engine, these names mean the framework's bots.
fn about_course_bot(kind: &str) -> Option<Sentence> {
    let usual = match kind {
        "rand" => "",
        "rdeep" => ", by default with 4 samples and a depth of 8",
        _ => return None,
    };
    Some(format!("On that engine, {kind} is the framework's own bot of that name{usual}.").into())
}

pub fn about_win_rates() -> Sentence {
    Sentence::citing(
        "The two games of a deal are not independent, so a win rate has Tango's 95% confidence \
         interval (CI) for paired proportions, stretched to 50% where McNemar's exact test cannot \
         rule that out.",
        &[TANGO],
    )
}

/// The test of [`Mean`](crate::stats::mean::Mean), in enough detail to compute it again.
pub fn padded_test() -> Vec<Sentence> {
    let score = "A deal's score is the mean over its two games: of 1 for a win and 0 for \
     a loss, or for a margin of a bot's game points, or card points, less its opponent's.";
    let test = format!(
        "Margins and differences have a padded t-test and its interval: Student's t over the n \
         deals, with n − 1 degrees of freedom (at most {}), but with the variance (S + P)/(n − \
         1), where S is the sum of the squared deviations of the scores from their mean.",
        thousands(MOST_FREEDOM as u64)
    );
    let padding = "The padding P keeps a few deals that agree by chance from looking \
     certain; it is half the mean of the squared weights that the pairings \
     have in a score, so 0.5 against one opponent.";
    vec![score.into(), test.into(), padding.into()]
}

impl TournamentView<'_> {
    fn who_met(&self) -> String {
        let listed = self.listed();
        let mut opponents = self.setup.opponents().map_or(0, |opponents| opponents.len());
        if listed.len() == 2 {
            opponents = 1;
        }
        let (bots, opponents) = listed.split_at(listed.len() - opponents);
        if opponents.is_empty() {
            return format!("{} each played all the others", list(bots));
        }
        let each = if bots.len() > 1 { " each" } else { "" };
        format!("{}{each} played against {}", list(bots), list(opponents))
    }

    fn about_sweep(&self) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        for dimension in self.summary.sweep.iter().filter(|one| !one.lists_opponents()) {
            let whose = match dimension.option.strip_prefix("against.") {
                Some(option) => format!("The opponent's option {option}"),
                None => format!("The option {} of {}", dimension.option, self.swept_bot()),
            };
            let values = match &dimension.values[..] {
                [only] => format!("the value {only}"),
                [first, .., last] if dimension.values.len() > 12 => {
                    format!("{} values from {first} to {last}", dimension.values.len())
                }
                all => format!("the values {}", list(all)),
            };
            sentences.push(format!("{whose} took {values}.").into());
        }
        if sentences.len() > 1 {
            sentences.push("Every combination of these values was played.".into());
        }
        if self.summary.is_race {
            sentences.push(format!(
"The settings raced in heats that ended after 1/16, 1/8, 1/4, 1/2 and all of the deals, but not \
 before deal 20. After each heat, those behind the leader with p < 0.01 were dropped, and in a \
 grid of {LARGE_GRID} or more at most half went on, or two."
).into());
        }
        if self.summary.best.is_some() {
            sentences.push(format!(
"The setting with the highest {} played again on fresh deals, with the interval of the padded \
 t-test.",
self.measure().noun()
).into());
        }
        sentences
    }

    fn about_games(&self) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        if self.setup.matches {
            sentences.push("A match went to 7 game points.".into());
        }
        if self.setup.phase_two {
            sentences.push(
                "Random moves brought each deal to phase two, where the points were made level."
                    .into(),
            );
        }
        if let Some(deals) = self.setup.dealing.in_words() {
            sentences.push(format!("The games were played on {deals}.").into());
        }
        if !self.measure().is_wins() {
            sentences
                .push(format!("Its results were judged by the {}.", self.measure().noun()).into());
        }
        if let Some(test) = self.setup.sprt {
            let text = format!(
                "A pairing stopped once a sequential probability ratio test had decided between \
                 win rates of {}, with error rates of 5%.",
                list(test.0.map(percent))
            );
            sentences.push(Sentence::citing(text, &[WALD]));
        }
        sentences
    }

    /// What was played, and by which bots.
    pub fn add_setup(&self, section: &mut Section, forfeits: u64) {
        let provenance = &self.played.summary.provenance;
        let at_most = if self.summary.is_sequential() { "at most " } else { "" };
        let each = if self.summary.pairings.len() > 1 { " for each pairing" } else { "" };
        section.setup.push(Sentence::from(format!(
            "In the tournament {}, {}, in {at_most}{} {}{each} {} ({}, seed {}).",
            self.name(),
            self.who_met(),
            thousands(self.games_planned()),
            self.unit(),
            self.summary.refereed().replacen(
                "under",
                "under the",
                usize::from(self.summary.engine.is_none())
            ),
            program(&provenance.build),
            provenance.seed
        )));
        section.setup.extend(self.about_sweep());
        section.setup.extend(self.about_games());

        section.setup.extend(self.about_luck());

        if forfeits > 0 {
            section.setup.push(Sentence::from(format!(
                "A bot that crashed, ran out of time or made an illegal move forfeited the deal \
                 and lost it, which happened in {}.",
                counted(forfeits, "deal")
            )));
        }

        section.players.extend(self.summary.rules.map(about_rules));
        let has_own_engine = self.summary.engine.is_some();
        if let Some(engine) = &self.summary.engine {
            let text = format!(
                "The cards were dealt and the games refereed by {engine}, which is written for \
                 the course framework of VU Amsterdam."
            );
            section.players.push(text.into());
        }
        for (_, spec) in &self.played.listed {
            let about = if has_own_engine { about_course_bot } else { about_bot };
            section.players.extend(spec.parts.iter().filter_map(|part| about(&part.kind)));
            if spec.advice.is_some() {
                section.players.push(
                    "A bot with advice=FILE is overruled wherever one of that file's rules \
                     applies."
                        .into(),
                );
            }
            if spec.parts.len() > 1 {
                section.players.push("In a bot A+B, A plays phase one and B phase two.".into());
            }
        }

        if self
            .listed()
            .iter()
            .zip(&self.played.listed)
            .any(|(label, (_, spec))| *label != spec.text)
        {
            section.players.push("Where a bot goes by a label, a table gives it in full.".into());
        }

        section.statistics.push(
            "Each deal was played twice, with the bots in each other's seats, and all pairings of \
             a tournament got the same deals."
                .into(),
        );
    }

    fn about_luck(&self) -> Option<Sentence> {
        let luck = self.summary.luck.as_ref()?;
        let mut sources = Vec::new();
        if luck.cards {
            sources.push("the cards".to_owned());
        }
        match &luck.dice_of[..] {
            [] => {}
            bots @ ([_] | [_, _] | [_, _, _]) => {
                let bots = list(bots.iter().map(|bot| self.called(bot)));
                sources.push(format!("any random choices of {bots}"));
            }
            bots => sources.push(format!("any random choices of {} bots", bots.len())),
        }
        if sources.is_empty() {
            return Some("It had no luck that could be taken out.".into());
        }
        let text = format!(
            "Its adjusted results have the estimated luck of {} taken out, which keeps their \
             expected value.",
            sources.join(" and of ")
        );
        Some(Sentence::citing(text, &[MIVAT, AIVAT]))
    }

    /// How the results that are compared deal by deal were tested.
    pub fn about_comparisons(&self) -> Vec<Sentence> {
        let summary = self.summary;
        let mut sentences = padded_test();
        sentences.push("An interval is cut off at the values that are possible.".into());
        if !summary.differences.is_empty() {
            sentences.push(
                "To compare a bot with a baseline, we took the difference of their scores in each \
                 deal, and applied the padded t-test to those."
                    .into(),
            );
        }
        if !summary.together.is_empty() {
            sentences.push(
                "Against several opponents together, a deal's score is the mean over them, and \
                 the padded t-test applies; for Holm's method these tests are of another kind \
                 than those against single opponents."
                    .into(),
            );
        }
        if summary.luck.is_some() {
            sentences.push(
                "An adjusted score is a deal's score, or its difference of two scores, less \
                 multiples of its luck, which were fitted on all other deals; it gets the padded \
                 t-test, with P shrunk in the same proportion as S."
                    .into(),
            );
        }
        if !summary.effects.is_empty() {
            sentences.push(
                "Whether an option matters was tested with a repeated-measures analysis of \
                 variance over the deals, with the Huynh-Feldt correction; for k values, (I − \
                 J/k)P/2 was added to the residual sums of products, where I is the identity \
                 matrix and J a matrix of ones."
                    .into(),
            );
        }
        if summary.effects.iter().any(|effect| effect.plain.trend.is_some()) {
            sentences.push(
                "A trend is the least-squares slope of a deal's scores over the ranks of an \
                 option's values, with the padded t-test over the deals."
                    .into(),
            );
        }
        sentences
    }

    pub fn add_statistics(&self, section: &mut Section) {
        let statistics = &mut section.statistics;
        statistics.push(about_win_rates());
        if self.measure() == Measure::CardPoints {
            statistics.push(
                "A bot's card points are those that it had counted toward 66 when the deal ended."
                    .into(),
            );
        }
        if self.summary.pairings.iter().any(|pairing| pairing.by_side.is_some()) {
            statistics.push(
                "With the chosen hand, or against it, each game is of another deal, so those win \
                 rates have Wilson's interval."
                    .into(),
            );
        }
        if self.setup.matches {
            statistics.push("For matches, the unit is a pair of matches on the same deals.".into());
        }
        if self.summary.is_race {
            statistics.push(
                "The figures of a race decided which settings played on, so only that of the best \
                 setting's fresh games can be trusted."
                    .into(),
            );
        } else if self.summary.is_sequential() {
            statistics.push(
                "A win rate from a sequential test leans toward its verdict, and its interval \
                 does not allow for the stopping."
                    .into(),
            );
        } else {
            statistics.push(Sentence::citing(
                format!(
                    "A win rate was tested against 50% with McNemar's test, without a continuity \
                     correction, and in its exact form if fewer than {EXACT_BELOW} deals were won \
                     twice by either bot."
                ),
                &[MCNEMAR],
            ));
            statistics.push("Tests are two-sided, at the 5% level.".into());
            if self.summary.pairings.len() > 1 {
                statistics.push(Sentence::citing(
                    "Where a tournament has several tests of one kind, their p-values, but not \
                     their intervals, are corrected with Holm's method.",
                    &[HOLM],
                ));
            }
        }
        if self.summary.pairings.iter().any(|pairing| pairing.game_point_margin.is_some()) {
            statistics.extend(self.about_comparisons());
        }
        if self.is_round_robin() {
            statistics.push(Sentence::citing(
                format!(
                    "Elo ratings are a Bradley-Terry fit with a mean of 0, in which each pairing \
                     also counts one drawn game; their intervals are a sandwich estimate over up \
                     to {BATCHES} batches of deals."
                ),
                &[BRADLEY_TERRY],
            ));
        }
        if self.summary.bots.iter().any(|bot| bot.level_with.is_some()) {
            statistics.push(
                "Two ratings were told apart by a t-test of their difference with the same \
                 sandwich estimate, corrected for all pairs of bots with Holm's method."
                    .into(),
            );
        }
    }

    pub fn is_round_robin(&self) -> bool {
        self.setup.against.is_none() && self.listed().len() > 2
    }
}
