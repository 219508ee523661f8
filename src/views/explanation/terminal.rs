//! An explanation as text.

use super::breakdown::{self, Owner};
use super::sentences;
use crate::analysis::{Explanation, Phase, trick_of};
use crate::render::{Cell, Section, Sheet, row};
use crate::views::advice::{ABOUT_LINES, lines_sheet};

const LINE_WIDTH: usize = 100;

/// The text in lines that fit, with `marker` in front of the first and the others indented.
pub fn wrapped(marker: &str, text: &str) -> String {
    let indent = " ".repeat(marker.len());
    let options = textwrap::Options::new(LINE_WIDTH)
        .initial_indent(marker)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&text.replace(char::is_control, " "), options) + "\n"
}

fn worst_decisions(explanation: &Explanation) -> Sheet {
    let mut rows = Vec::new();
    for worst in &explanation.worst {
        let view = &worst.assessment.view;
        let is_match = explanation.profile.deals > explanation.profile.games;
        rows.push(row![
            worst.deal.number,
            is_match.then_some(worst.deal.place_in_match + 1),
            trick_of(view),
            if Phase::of(view) == Phase::One { "one" } else { "two" },
            view.trump().name(),
            view.hand().to_string(),
            view.led().map(|card| card.to_string()),
            worst.assessment.played.to_string(),
            worst.assessment.better.to_string(),
            Cell::Number(worst.assessment.cost, 2),
        ]);
    }
    let header =
        ["game", "deal", "trick", "phase", "trumps", "hand", "led", "played", "better", "cost"];
    Sheet::new(header, rows).without_empty_columns()
}

/// `page` is where the page was written.
pub fn text(explanation: &Explanation, page: &str) -> String {
    let mut section = Section::default();
    section.text(wrapped("", &sentences::results(explanation)));
    section.text(wrapped("", &sentences::total_cost(explanation)));

    let mut list = String::new();
    for (place, weakness) in (1..).zip(&explanation.costliest) {
        let sentence = sentences::weakness(weakness, &explanation.profile);
        list += &wrapped(&format!("{place}. "), &sentence);
    }
    section.text(if list.is_empty() {
        sentences::no_weakness(&explanation.profile)
    } else {
        &list
    });

    section.text(wrapped("", sentences::OBSERVATIONS));
    if !explanation.lines.is_empty() {
        section.text(wrapped("", ABOUT_LINES));
        section.table("", "", lines_sheet(&explanation.lines));
    }

    // The lines would be too long with every interval. The page and the JSON have them all.
    let has_interval = |owner| matches!(owner, Owner::Bot | Owner::Difference);
    let method = sentences::method(explanation);
    section.text(wrapped("", &format!("Game points lost a deal. {method}")));
    for costs in breakdown::costs(explanation).iter().filter(|it| !it.rows.is_empty()) {
        section.table("", "", costs.sheet(has_interval));
    }

    let habits = breakdown::habits(explanation);
    if !habits.rows.is_empty() {
        section
            .text("How often each does it, given the chance. The judge is put in the bot's place.");
        section.table("", "", habits.sheet(has_interval));
    }

    section.text("Deals won, by the cards that each bot held itself.");
    for win_rates in breakdown::win_rates(explanation) {
        section.table("", "", win_rates.sheet(|_| true));
    }

    if !explanation.worst.is_empty() {
        section.text("Its worst decisions.");
        section.table("", "", worst_decisions(explanation));
    }
    section.text(format!("The page with the plots and these games is {page}"));
    section.plain()
}
