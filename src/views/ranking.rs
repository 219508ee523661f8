//! A ranking of features as a table, a plot and sentences.

use serde::Deserialize;
use serde_json::json;

use super::making::{MOST_NAMED, games_of, origin};
use super::tournament::methods::padded_test;
use super::tournament::repeats::about_pooling;
use super::training::about_strength;
use super::{Show, Shown};
use crate::error::Result;
use crate::features::FeatureSide;
use crate::render::{
    Axis, Cell, HOLM, Intervals, PERMUTATION, Paragraph, Plot, RFE, Role, Section, Sentence, Sheet,
    counted, in_points, list, p_value, row,
};
use crate::results::{
    Approach, MethodSettings, ONE_TRAINING, Place, Ranking, RankingOrigin, SplitUnit, Strength,
};
use crate::stages::ranking::Ranked;
use crate::stages::{Context, RankingSettings};
use crate::stats::{ALPHA, Estimate, open_verdict};
use crate::store::Document;

const TIES: &str = "near tie with";

const LOSS_IN_PLAY: &str = "loss in play";

/// Rising indices as places, counted from 1: `2–4, 7`.
fn as_runs(indices: &[usize]) -> Cell {
    let mut runs = Vec::new();
    for run in indices.chunk_by(|index, next| index + 1 == *next) {
        runs.push(match run {
            [first, .., last] => format!("{}–{}", first + 1, last + 1),
            _ => (run[0] + 1).to_string(),
        });
    }
    if runs.is_empty() { Cell::Empty } else { runs.join(", ").into() }
}

impl Ranking {
    /// On a feature of a ranking by play.
    fn verdict(&self, place: &Place) -> String {
        let loss = place.importance.unwrap_or(0.0.into());
        match place.p_holm {
            _ if self.repeats == 1 => ONE_TRAINING.into(),
            Some(p) if p < ALPHA && loss.value > 0.0 => "helps".into(),
            Some(p) if p < ALPHA => "harms".into(),
            _ => open_verdict("no clear effect", loss.excludes(0.0), "Holm"),
        }
    }

    fn play_sheet(&self) -> Sheet {
        let ties = self.near_ties(&self.features);
        let mut rows = Vec::new();
        for (index, place) in self.features.iter().enumerate() {
            let loss = place.importance.unwrap_or(0.0.into());
            let is_repeated = self.repeats > 1;

            rows.push(row![
                index + 1,
                &place.name,
                Cell::points(loss.value),
                is_repeated.then(|| Cell::range_of_points(loss.ends())),
                place.p_holm.filter(|_| is_repeated).map(Cell::PValue),
                self.verdict(place),
                as_runs(&ties[index]),
            ]);
        }
        let header =
            ["place", "feature", LOSS_IN_PLAY, "95% interval", "p (Holm)", "verdict", TIES];
        Sheet::new(header, rows).without_empty_columns()
    }

    /// `kind` is the heading over the names.
    pub fn sheet(&self, places: &[Place], kind: &str) -> Sheet {
        if self.method == Approach::Play && places.iter().any(|place| place.importance.is_some()) {
            return self.play_sheet();
        }
        let ties = self.near_ties(places);
        let spread = |figure: f64| (self.repeats > 1).then_some(Cell::Number(figure, 1));
        let mut rows = Vec::new();
        for (index, place) in places.iter().enumerate() {
            rows.push(row![
                index + 1,
                &place.name,
                Cell::Number(place.rank, 1),
                spread(place.sd),
                spread(place.best),
                spread(place.worst),
                place.importance.map(|rise| Cell::Number(rise.value, 4)),
                place.importance.and_then(|rise| rise.ci95).map(|ends| Cell::Range(ends, 4)),
                as_runs(&ties[index]),
            ]);
        }
        let header = [
            "place",
            kind,
            "rank",
            "sd",
            "best",
            "worst",
            "rise in log loss",
            "95% interval",
            TIES,
        ];
        Sheet::new(header, rows).without_empty_columns()
    }

    pub fn caption(&self) -> String {
        let held_out = if self.held_out == Some(SplitUnit::Games) { "games" } else { "data" };
        let rise = format!("Features rank by the rise in log loss on held-out {held_out} when");
        let mut caption = match self.method {
            Approach::Rfe => {
                "RFE drops one column at a time; a feature's rank is the mean over its columns"
                    .into()
            }
            Approach::Grouped => "Grouped RFE drops a whole feature at a time".into(),
            Approach::Permutation => format!("{rise} their values are shuffled"),
            Approach::Ablation => format!("{rise} the model is trained without them"),
            Approach::Play => {
                "Features rank by how much the win rate falls when the model is trained without \
                 them"
                    .into()
            }
        };
        caption += ". Lower ranks are better.";
        if self.repeats > 1 {
            caption += &format!(" Means of {} datasets.", self.repeats);
        }
        if self.side == FeatureSide::Mover {
            caption += " The features are taken from the mover's side.";
        }
        if let Some(Strength { against, games, win_rate, ci95, .. }) = &self.with_all {
            caption += &format!(
                " With all of them it wins {} ({}) of {games} games against {against}.",
                Cell::Rate(*win_rate),
                Cell::RateRange(*ci95)
            );
            if self.forfeits > 0 {
                caption += &format!(
                    " Over all models, {against} forfeited {}, which count as wins.",
                    counted(self.forfeits, "game")
                );
            }
        }
        caption
    }

    /// What each figure of the table means, a line each.
    pub fn legend(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut say = |line: &str| lines.push(line.into());
        match self.method {
            Approach::Rfe | Approach::Grouped => {
                say("rank: 1 for what was kept to the end, 2 for what was dropped last, and so on");
            }
            Approach::Permutation | Approach::Ablation => {
                say("rise in log loss: how much worse the model's chances get; near 0, it can do \
                 without")
            }
            Approach::Play => {
                say("loss in play: in percentage points of the win rate; below 0, it is better \
                     without");
                if self.repeats > 1 {
                    say("p (Holm): how often luck alone gives such a loss, allowing for the many \
                         features");
                }
            }
        }
        if self.repeats > 1 && self.method != Approach::Play {
            say("sd, best, worst: the spread of the rank over the datasets, and its two extremes");
        }
        if self.near_ties(&self.features).iter().any(|ties| !ties.is_empty()) {
            say("near tie with: places that are too close to tell apart, so ignore their order");
        }

        if self.repeats == 1 {
            say("This is one dataset, and another may give another order.");
        }
        say(if self.method == Approach::Play {
            "Features that tell the same thing cover for each other, so each of them loses little."
        } else {
            "This ranks how well features foretell the winner. --play ranks what they do for a bot."
        });
        lines
    }
}

fn ranking_method(ranking: &Ranking, method: &MethodSettings) -> Sentence {
    let elimination = "The method was recursive feature elimination with a logistic regression";
    let keep = method.keep.map(|keep| format!(" down to {keep}")).unwrap_or_default();
    let learner =
        method.learner.map_or("a model".into(), |learner| format!("the learner {learner}"));
    let rise = format!(
        "The measure was the rise in the log loss of {learner} on held-out data when a \
         feature was"
    );
    match ranking.method {
        Approach::Rfe => Sentence::citing(
            format!(
                "{elimination}, which dropped one column at a time{keep}, all of rank \
                 1; a feature's rank is the mean over its columns."
            ),
            &[RFE],
        ),
        Approach::Grouped => Sentence::citing(
            format!("{elimination}, which dropped one whole feature at a time{keep}."),
            &[RFE],
        ),
        Approach::Permutation => Sentence::citing(format!("{rise} shuffled."), &[PERMUTATION]),
        Approach::Play => format!(
            "The measure was the fall in the win rate of {learner} when a feature was left \
             out of the training, with all models playing the same deals."
        )
        .into(),
        Approach::Ablation => format!("{rise} left out of the training.").into(),
    }
}

fn play_results(ranking: &Ranking, with_all: &Strength) -> Paragraph {
    let mut sentences = vec![about_strength("the model with all features", with_all)];
    if ranking.forfeits > 0 {
        let games = counted(ranking.forfeits, "game");
        sentences
            .push(format!("Against all models together, {} forfeited {games}.", with_all.against));
    }
    for place in ranking.features.iter().take(MOST_NAMED) {
        let Some(loss) = place.importance else { continue };
        let [points, interval] = in_points(loss.value, loss.ends());
        let evidence = match place.p_holm.filter(|_| ranking.repeats > 1) {
            Some(p_holm) => format!(" ({interval}, {})", p_value(p_holm, ranking.features.len())),
            None => String::new(),
        };
        sentences.push(format!(
            "Leaving out {} cost {points} percentage points{evidence}: {}.",
            place.name,
            ranking.verdict(place)
        ));
    }
    sentences.into_iter().map(Sentence::from).collect()
}

fn ranking_results(ranking: &Ranking) -> Paragraph {
    if let Some(with_all) = &ranking.with_all {
        return play_results(ranking, with_all);
    }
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

pub fn section(name: &str, Document { provenance, body: ranking }: &Document<Ranking>) -> Section {
    let mut section = Section::new(name, format!("Ranking {name}"));
    section.conditions = ranking.caption();

    let (axis, scale) = match ranking.method {
        Approach::Rfe | Approach::Grouped => (Axis::rank("mean rank"), 1.0),
        Approach::Play => (
            Axis { reference: Some(0.0), ..Axis::plain("percentage points lost without it") },
            100.0,
        ),
        _ => (Axis { reference: Some(0.0), ..Axis::plain("rise in log loss") }, 1.0),
    };
    let mut rows = Vec::new();
    for place in &ranking.features {
        let Estimate { value, ci95 } = place.importance.unwrap_or_else(|| ranking.estimate(place));
        rows.push((
            place.name.clone(),
            Estimate { value: scale * value, ci95: ci95.map(|ends| ends.map(|end| scale * end)) },
        ));
    }
    let bars = if ranking.repeats > 1 { ", with 95% intervals" } else { "" };
    section.plot(
        "ranking",
        format!("The ranking{bars}."),
        Plot::Intervals(Intervals { axis, rows }),
    );
    let unit =
        if ranking.method == Approach::Play { " A loss is in percentage points." } else { "" };
    let table = section.table(
        "features",
        format!("The features, the best first.{unit}"),
        ranking.sheet(&ranking.features, "feature"),
    );
    table.roles[1] = Role::Naming;

    let RankingOrigin { method, dataset } =
        RankingOrigin::deserialize(&provenance.settings).unwrap_or_default();
    let data = match dataset {
        Some(games) => {
            format!("{} of {}", counted(ranking.repeats as u64, "dataset"), games_of(&games))
        }
        None => "one given table".into(),
    };
    let features = counted(ranking.features.len() as u64, "feature");
    section.setup = vec![
        format!(
            "In the ranking {name}, we ranked {features} on {data} {}.",
            origin(&provenance.build, provenance.seed)
        )
        .into(),
        ranking_method(ranking, &method),
    ];
    if ranking.features.iter().any(|place| place.p_holm.is_some()) && ranking.repeats > 1 {
        section.statistics.extend(padded_test());
        section.statistics.extend([
            about_pooling(),
            Sentence::citing(
                "The loss without a feature has the padded t-test, corrected over the features \
                 with Holm's method.",
                &[HOLM],
            ),
        ]);
    }
    section.findings = vec![ranking_results(ranking)];
    section
}

pub fn as_json(document: &Document<Ranking>) -> serde_json::Value {
    let ranking = &document.body;
    let mut result = json!(document);
    for (index, ties) in ranking.near_ties(&ranking.features).into_iter().enumerate() {
        let names: Vec<&String> = ties.iter().map(|&tie| &ranking.features[tie].name).collect();
        result["features"][index]["near_ties"] = json!(names);
    }
    result
}

impl Show for RankingSettings {
    fn show(&self, ranked: Ranked, _: &Context) -> Result<Shown> {
        let ranking = &ranked.document.body;
        let result = as_json(&ranked.document);

        let columns = if self.columns {
            format!("{}\n", ranking.sheet(&ranking.columns, "column"))
        } else {
            String::new()
        };
        let text = format!(
            "{columns}{}\n{}\n{}\nStored in {}\n",
            ranking.sheet(&ranking.features, "feature"),
            ranking.caption(),
            ranking.legend().join("\n"),
            ranked.path.display()
        );
        Ok(Shown::new(result, text))
    }
}
