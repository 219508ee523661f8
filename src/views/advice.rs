//! What `advise` found, as sentences and tables.

use crate::analysis::decisions::lines::Line;
use crate::render::{Cell, Section, Sheet, counted, in_points, list, p_value, row, thousands};
use crate::results::Gap;
use crate::results::advice::{AdviceRecord, AdvisedRule, Example};

use super::explanation::terminal::wrapped;

/// Such as `+4.1 points (3.5 to 4.7)`.
fn gain(gap: &Gap) -> String {
    format!("{} points ({})", Cell::points(gap.difference), Cell::range_of_points(gap.test.ci95))
}

fn about_example(example: &Example) -> String {
    let Example { hand, trump, stock, points: [own, other], led, played, advised } = example;
    let hand: Vec<String> = hand.iter().map(ToString::to_string).collect();
    let led = led.map(|card| format!(", and {card} was led")).unwrap_or_default();
    format!(
        "For example, it held {} with trumps {trump}, {stock} cards in the stock and \
         {own}:{other} points{led}. It played {played}, and the rule plays {advised}.",
        hand.join(" ")
    )
}

fn about_rule(number: usize, rule: &AdvisedRule) -> String {
    let figures = format!(
        "It gains {}. In 100 games it applies {:.0} times, and changes the move {:.0} times.",
        gain(&rule.gain),
        100.0 * rule.applies,
        100.0 * rule.changes
    );
    let example = rule.example.as_ref().map(|example| wrapped("   ", &about_example(example)));
    wrapped(&format!("{number}. "), &rule.sentence)
        + &wrapped("   ", &figures)
        + &example.unwrap_or_default()
}

/// A row for each line of the bot's code, or for each reason that it gave.
pub fn lines_sheet(lines: &[Line]) -> Sheet {
    let rows = lines.iter().map(|line| {
        let noticeable = line.overruled_by.iter().filter(|one| one.share >= 0.005);
        let rules: Vec<String> =
            noticeable.map(|one| format!("{} ({:.0}%)", one.rule, 100.0 * one.share)).collect();
        row![
            &line.why,
            Cell::Rate(line.share),
            Cell::Number(line.lost_per_deal, 2),
            line.ci95.map(|ends| Cell::Range(ends, 2)),
            (!rules.is_empty()).then(|| rules.join(", ")),
        ]
    });
    Sheet::new(["line", "decides", "costs", "95% interval", "overruled by rule"], rows)
        .without_empty_columns()
}

pub const ABOUT_LINES: &str = "Where in the code? Each line's share of the decisions, and the game \
 points that they lose in the average deal.";

/// For a paper.
pub fn sentence(found: &AdviceRecord) -> String {
    let AdviceRecord { bot, win_rates: [before, after], gain, .. } = found;
    let against = format!("{} under the {} rules", list(&found.against), found.rule_set);
    let searched = thousands(found.search_games);
    let forfeits = match found.forfeits {
        0 => String::new(),
        count => {
            format!("; of all these games, {} were forfeited and count as lost", thousands(count))
        }
    };
    if found.rules.is_empty() {
        return format!(
            "A search in {searched} games against {against} found no rule that clearly made {bot} \
             win more often{forfeits}."
        );
    }
    let [difference, interval] = in_points(gain.difference, gain.test.ci95);
    format!(
        "With {}, chosen in {searched} other games, {bot} won {} of {} games against {against} \
         instead of {}, a difference of {difference} percentage points on the same deals \
         ({interval}, {}){forfeits}.",
        counted(found.rules.len() as u64, "rule"),
        Cell::Rate(*after),
        thousands(found.test_games),
        Cell::Rate(*before),
        p_value(gain.test.p_value, 1),
    )
}

pub fn add(found: &AdviceRecord, section: &mut Section) {
    if found.forfeits > 0 {
        section.conditions = format!(
            "The games include {}, which count as losses.",
            counted(found.forfeits, "forfeit")
        );
    }
    section.setup.push(
        format!(
            "The rules for {} were searched and tested under the {} rules, with seed {}.",
            found.bot, found.rule_set, found.seed
        )
        .into(),
    );
    section.statistics.extend(super::tournament::methods::padded_test());
    section.findings.push(vec![sentence(found).into()]);

    let AdviceRecord { bot, win_rates: [before, after], .. } = found;
    if found.rules.is_empty() {
        let text = format!(
            "Nothing found: no rule clearly made {bot} win more than its {} against {}. A larger \
             --games can show smaller gains.",
            Cell::Rate(*before),
            list(&found.against)
        );
        section.listing(wrapped("", &text));
    } else {
        let text = format!(
            "Against {}, {bot} wins {} with this advice, and {} without: a gain of {}, in {} \
             games on deals that picked nothing. Each rule's gain is what it adds to those above \
             it.",
            list(&found.against),
            Cell::Rate(*after),
            Cell::Rate(*before),
            gain(&found.gain),
            thousands(found.test_games)
        );
        section.listing(wrapped("", &text));
        for (number, rule) in (1..).zip(&found.rules) {
            section.listing(about_rule(number, rule));
        }
    }

    let exact = &found.exact_phase_two;
    let after_advice =
        exact.after_advice.as_ref().map(|gap| format!(", or {} on top of the advice", gain(gap)));
    let text = format!(
        "Apart from that, exact play in phase two, as in BOT+alphabeta, would gain {}{}.",
        gain(&exact.alone),
        after_advice.unwrap_or_default()
    );
    section.listing(wrapped("", &text));
    if !found.lines.is_empty() {
        section.hint(wrapped("", ABOUT_LINES));
        section.table(
            "lines",
            format!("What each line of {bot} decides, and its cost in game points a deal."),
            lines_sheet(&found.lines),
        );
    }
}
