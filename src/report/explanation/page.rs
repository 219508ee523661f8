//! An explanation as one HTML file that needs no other.

use super::{bars, breakdown, sentences, viewer};
use crate::analysis::decisions::explanation::Explanation;
use crate::report::export::html_text;
use crate::store::document::BUILD;

/// A part of the page, with a link to it at the top.
struct Chapter {
    anchor: &'static str,
    title: &'static str,
    html: String,
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", html_text(text))
}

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
    html + "</ol>\n"
}

fn worst_games(explanation: &Explanation) -> Chapter {
    let mut html = String::new();
    if !explanation.worst.is_empty() {
        html = format!(
            "{}<script type=\"application/json\" id=\"games\">{}</script>\n<script>\n{}</script>\n",
            include_str!("viewer.html"),
            viewer::data(explanation),
            include_str!("page.js")
        );
    }
    Chapter { anchor: "worst", title: "Worst decisions", html }
}

fn costs(explanation: &Explanation) -> Chapter {
    let mut html = paragraph(
        "A decision's cost is how many game points a better move would have gained, on average. \
         Turning a win of 1 into a loss of 1 costs 2. A dot is the estimate, and its line the 95% \
         interval. Where the line of a difference stays clear of 0, the two bots really differ.",
    );
    html += &paragraph(&sentences::method(explanation));
    html.extend(breakdown::costs(explanation).iter().map(bars::figure));
    Chapter { anchor: "costs", title: "What decisions cost", html }
}

fn habits(explanation: &Explanation) -> Chapter {
    let mut html = bars::figure(&breakdown::habits(explanation));
    if !html.is_empty() {
        let about = format!(
            "The judge, {}, was put in the place of {} at each of its decisions. \"Early\" means \
             in phase one, and to duck is to let the opponent have a trick.",
            explanation.judging.bot, explanation.profile.bot
        );
        html = paragraph(&about) + &html;
    }
    Chapter { anchor: "habits", title: "Habits", html }
}

fn win_rates(explanation: &Explanation) -> Chapter {
    let mut html = paragraph(
        "Each bot's share of deals won, by the hand that it was dealt itself. Good cards help \
         everyone, so look at the gap between the two bots.",
    );
    html.extend(breakdown::win_rates(explanation).iter().map(bars::figure));
    Chapter { anchor: "hands", title: "Win rates by hand", html }
}

pub fn html(explanation: &Explanation) -> String {
    let mut links = String::new();
    let mut chapters = String::new();
    for make in [worst_games, costs, habits, win_rates] {
        let Chapter { anchor, title, html } = make(explanation);
        if !html.is_empty() {
            links += &format!("<a href=\"#{anchor}\">{title}</a>");
            chapters += &format!("<section id=\"{anchor}\"><h2>{title}</h2>\n{html}</section>\n");
        }
    }

    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n\
         <title>Why {bot} wins and loses</title>\n<style>\n{style}</style></head>\n<body>\n\
         <header><p class=\"origin\">Tournament {tournament}, {rules} rules</p>\n\
         <h1>Why <span class=\"bot\">{bot}</span> wins and loses</h1>\n\
         {findings}<nav>{links}</nav></header>\n<main>\n{chapters}</main>\n\
         <footer>Made by schnap {BUILD}, with seed {seed}.</footer>\n</body></html>\n",
        bot = html_text(&explanation.profile.bot),
        tournament = html_text(&explanation.tournament),
        rules = explanation.rules,
        style = include_str!("page.css"),
        findings = findings(explanation),
        seed = explanation.judging.seed,
    )
}
