//! A study's tournament that was played once for each training of its models.
//!
//! Its single tournaments would each look surer than they are, since they miss the luck of the
//! training. So only the study's own means and intervals are given.

use super::figures::Step;
use super::sources::figure_of;
use crate::report::paper::references::HOLM;
use crate::report::paper::{Chapter, PaperTable, Sentence};
use crate::report::plot::{Axis, Intervals, Printable};
use crate::report::sheet::{Sheet, row};
use crate::stages::paper::contest::{Contest, Stored};
use crate::stages::paper::labels::Labels;
use crate::stages::paper::words::{NOT_A_TEST, counted, including, rate_interval, thousands};
use crate::stages::tournament::summary::Summary;
use crate::stats::estimate::Estimate;

fn conclusion(win_rate: Estimate, summary: &Summary) -> &'static str {
    let [low, high] = win_rate.ends();
    if !summary.forfeiters.is_empty() {
        "which says nothing about strength, since a bot forfeited most games"
    } else if summary.is_sequential() {
        NOT_A_TEST
    } else if low > 0.5 {
        "an interval that lies above 50%"
    } else if high < 0.5 {
        "an interval that lies below 50%"
    } else {
        "which leaves undecided which of the two is stronger"
    }
}

fn about_tests(step: &Step, pairings: usize) -> Sentence {
    let wins = step.count("significant_wins");
    let losses = step.count("significant_losses");
    if pairings == 1 {
        let not = if wins + losses == 0 { " not" } else { "" };
        return format!("Its difference from 50% is{not} significant.").into();
    }
    Sentence::from(format!(
        "The intervals are not corrected for their number; by Holm-corrected tests, the first bot \
         won significantly more than half in {wins} of the {pairings} pairings, and significantly \
         less in {losses}."
    ))
}

fn add_methods(chapter: &mut Chapter, contest: &Contest, trainings: usize) {
    contest.add_setup(chapter);
    chapter.setup.push(Sentence::from(format!(
        "It was played {trainings} times, each time with newly trained models and other deals."
    )));
    chapter.statistics.push(Sentence::citing(
        "A mean over several trainings has Student's 95% confidence interval (CI), widened where \
         the sampling error of all their games is larger; its p-value is the larger of those over \
         the trainings and over the games, corrected for the number of pairings.",
        &[HOLM],
    ));
}

pub fn chapter(step: &Step, repeats: &[Stored], labels: &Labels) -> Chapter {
    let contest = Contest::new(&repeats[0], labels);
    let summary = repeats[0].summary();
    let trainings = repeats.len();
    let mut chapter = Chapter::new(contest.name(), format!("Tournament {}", contest.name()));
    add_methods(&mut chapter, &contest, trainings);

    let mut sentences = Vec::new();
    let mut table_rows = Vec::new();
    let mut plot_rows = Vec::new();
    for (index, pairing) in summary.pairings.iter().enumerate() {
        let Some(figure) = figure_of(step, pairing, "win_rate") else { continue };
        let own = repeats.iter().filter_map(|repeat| repeat.summary().pairings.get(index));
        let forfeits = own.flat_map(|pairing| pairing.forfeits).sum();
        let bot = contest.called(&pairing.a);
        let opponent = contest.called(&pairing.b);
        sentences.push(Sentence::from(format!(
            "Over {trainings} trainings, {bot} won {} of its {} against {opponent} ({}), {}{}.",
            figure.value(),
            contest.games(),
            rate_interval(figure.estimate.ends()),
            conclusion(figure.estimate, summary),
            including(forfeits)
        )));
        table_rows.push(row![bot, opponent, figure.value(), figure.interval()]);
        plot_rows.push((contest.pairing_label(pairing), figure.estimate));
    }
    if !summary.is_sequential() && summary.forfeiters.is_empty() {
        sentences.push(about_tests(step, summary.pairings.len()));
    }
    chapter.results.push(sentences);

    let against = contest.only_opponent().map(|bot| format!(" against {bot}")).unwrap_or_default();
    let mut caption = format!(
        "Mean win rates{against} over {trainings} trainings, with 95% intervals. Each training \
         played {}{} {} for each pairing, under {} rules.",
        if summary.is_sequential() { "until a sequential test stopped it, at most " } else { "" },
        thousands(contest.games_planned()),
        contest.games(),
        summary.rules
    );
    if step.forfeits() > 0 {
        caption += &format!(" They include {}.", counted(step.forfeits(), "forfeited deal"));
    }
    let sheet = Sheet::new(["bot", "opponent", "win rate", "95% CI"], table_rows);
    chapter
        .tables
        .push(PaperTable { naming_columns: 2, ..PaperTable::new("pairings", &caption, sheet) });
    let plot = Intervals { axis: Axis::win_rate("win rate"), rows: plot_rows };
    chapter.plot("win-rates", caption, Printable::Intervals(plot));

    // These are the differences and the like, which an older study may lack.
    if step.has_measure("margin") {
        chapter.tables.extend(step.chapter(contest.name()).tables);
    }
    chapter
}
