//! An explanation as one HTML file that needs no other.

use super::breakdown::{self, Breakdown};
use super::{sentences, viewer};
use crate::analysis::Explanation;
use crate::render::page::{self, paragraph};
use crate::render::{Section, html_text};
use crate::store::BUILD;
use crate::views::advice::{ABOUT_LINES, lines_sheet};

fn findings(explanation: &Explanation) -> String {
    let mut html = paragraph(&sentences::results(explanation));
    html += &paragraph(&sentences::total_cost(explanation));
    if explanation.costliest.is_empty() {
        return html + &paragraph(sentences::no_weakness(&explanation.profile));
    }

    html += "<ol class=\"findings\">\n";
    for weakness in &explanation.costliest {
        let sentence = sentences::weakness(weakness, &explanation.profile);
        html += &format!("<li>{}</li>\n", html_text(&sentence));
    }
    html + "</ol>\n" + &paragraph(&sentences::OBSERVATIONS.replace('`', ""))
}

fn lines(explanation: &Explanation) -> String {
    if explanation.lines.is_empty() {
        return String::new();
    }
    let mut section = Section::default();
    section.table("lines", ABOUT_LINES, lines_sheet(&explanation.lines));
    page::self_contained(&section)
}

fn worst_games(explanation: &Explanation) -> String {
    if explanation.worst.is_empty() {
        return String::new();
    }
    format!(
        "{}<script type=\"application/json\" id=\"games\">{}</script>\n<script>\n\
 {}</script>\n",
        include_str!("viewer.html"),
        viewer::data(explanation),
        include_str!("page.js")
    )
}

/// Some texts, and below them their breakdowns. It is empty if none of those has a row.
fn part(texts: &[&str], breakdowns: &[Breakdown]) -> String {
    if breakdowns.iter().all(|breakdown| breakdown.rows.is_empty()) {
        return String::new();
    }
    let mut section = Section::default();
    texts.iter().for_each(|&text| section.text(text));
    breakdowns.iter().for_each(|breakdown| breakdown.add_to(&mut section));
    page::self_contained(&section)
}

pub fn html(explanation: &Explanation) -> String {
    let bot = &explanation.profile.bot;
    let about_costs = "A decision's cost is how many game points a better move would have \
 gained, on average. Turning a win of 1 into a loss of 1 costs 2. A dot \
 is the estimate, and its line the 95% interval. Where the line of a \
 difference stays clear of 0, the two bots really differ.";
    let about_habits = format!(
        "The judge, {}, was put in the place of {bot} at each of its decisions. \"Early\" means \
         in phase one, and to duck is to let the opponent have a trick.",
        explanation.judging.bot
    );
    let about_hands = "Each bot's share of deals won, by the hand that it was dealt itself. \
 Good cards help everyone, so look at the gap between the two bots.";
    let parts = [
        ("worst", "Worst decisions", worst_games(explanation)),
        (
            "costs",
            "What decisions cost",
            part(&[about_costs, &sentences::method(explanation)], &breakdown::costs(explanation)),
        ),
        ("lines", "Lines of code", lines(explanation)),
        ("habits", "Habits", part(&[&about_habits], &[breakdown::habits(explanation)])),
        ("hands", "Win rates by hand", part(&[about_hands], &breakdown::win_rates(explanation))),
    ];

    let mut links = String::new();
    let mut main = String::new();
    for (anchor, title, html) in parts.iter().filter(|(.., html)| !html.is_empty()) {
        links += &format!("<a href=\"#{anchor}\">{title}</a>");
        main += &format!("<section id=\"{anchor}\"><h2>{title}</h2>\n{html}</section>\n");
    }
    let body = format!(
        "<header><p class=\"origin\">Tournament {}, {} rules</p>\n<h1>Why <span \
 class=\"bot\">{}</span> wins and \
 loses</h1>\n{}<nav>{links}</nav></header>\n<main>\n{main}</main>\n<footer>Made \
 by schnap {BUILD}, with seed {}.</footer>\n",
        html_text(&explanation.tournament),
        explanation.rules,
        html_text(bot),
        findings(explanation),
        explanation.judging.seed
    );
    page::web_page(&format!("Why {bot} wins and loses"), include_str!("page.css"), &body)
}
