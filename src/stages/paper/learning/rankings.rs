//! A ranking of features as a chapter.

use serde_json::Value;

use super::{MOST_NAMED, games_of, origin, shown};
use crate::error::Result;
use crate::report::page::Section;
use crate::report::paper::references::{PERMUTATION, RFE};
use crate::report::paper::{Chapter, Paragraph, Sentence};
use crate::stages::context::Context;
use crate::stages::paper::words::{counted, list};
use crate::stages::ranking::Ranking;
use crate::store::document::{Document, RANKING};

pub fn read_ranking(context: &Context, name: &str) -> Result<Document<Ranking>> {
    Document::read(&context.folder.ranking(name), RANKING)
}

fn ranking_method(ranking: &Ranking, method: &Value) -> Sentence {
    let elimination = "The method was recursive feature elimination with a logistic regression";
    let keep = shown(&method["keep"]);
    let rise = format!(
        "The measure was the rise in the log loss of the learner {} on held-out data when a \
         feature was",
        shown(&method["learner"])
    );
    match ranking.method.name() {
        "rfe" => Sentence::citing(
            format!(
                "{elimination}, which dropped one column at a time down to {keep}, all of rank \
                 1; a feature's rank is the mean over its columns."
            ),
            &[RFE],
        ),
        "grouped" => Sentence::citing(
            format!("{elimination}, which dropped one whole feature at a time down to {keep}."),
            &[RFE],
        ),
        "permutation" => Sentence::citing(format!("{rise} shuffled."), &[PERMUTATION]),
        "play" => format!(
            "The measure was the fall in the win rate of the learner {} when a feature was left \
             out of the training, with all models playing the same deals.",
            shown(&method["learner"])
        )
        .into(),
        _ => format!("{rise} left out of the training.").into(),
    }
}

fn ranking_results(ranking: &Ranking) -> Paragraph {
    let mut sentences = Vec::new();
    let ends = [("best", ranking.features.first()), ("worst", ranking.features.last())];
    for (end, place) in ends {
        let Some(rank) = place.map(|place| place.rank) else { continue };
        // The order of features with equal ranks means nothing, so all of them are named.
        let equals = ranking.features.iter().filter(|place| place.rank == rank);
        let names: Vec<&String> = equals.map(|place| &place.name).collect();
        if names.len() == ranking.features.len() {
            sentences.push("No feature ranked above another.".into());
            break;
        }
        let holders = match &names[..] {
            [only] => format!("went to {only}"),
            many if many.len() > MOST_NAMED => format!("was shared by {} features", many.len()),
            some => format!("was shared by {}", list(some)),
        };
        let kind = if ranking.repeats > 1 { "mean rank" } else { "rank" };
        sentences.push(format!("The {end} {kind}, {rank:.1}, {holders}.").into());
    }
    sentences.push(if ranking.repeats > 1 {
        "No test was made of the order, and features with similar ranks could change places.".into()
    } else {
        "This rests on one dataset, and another could give another order.".into()
    });
    sentences
}

pub fn ranking(name: &str, Document { provenance, body: ranking }: &Document<Ranking>) -> Chapter {
    let mut section = Section::new(name, format!("Ranking {name}"));
    ranking.show(&mut section);
    let mut chapter = Chapter::of_section(section);
    for table in &mut chapter.tables {
        table.caption = format!("{} {}", table.caption, ranking.caption());
        table.naming_columns = 2;
    }
    for plot in chapter.plots.iter_mut().filter(|_| ranking.repeats > 1) {
        plot.caption += " The bars are 95% intervals.";
    }

    let settings = &provenance.settings;
    let data = match settings.get("dataset") {
        Some(dataset) => {
            format!("{} of {}", counted(ranking.repeats as u64, "dataset"), games_of(dataset))
        }
        None => "one given table".into(),
    };
    let features = counted(ranking.features.len() as u64, "feature");
    chapter.setup = vec![
        format!("In the ranking {name}, we ranked {features} on {data} {}.", origin(provenance))
            .into(),
        ranking_method(ranking, &settings["method"]),
    ];
    chapter.results = vec![ranking_results(ranking)];
    chapter
}
