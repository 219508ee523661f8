//! A ranking's outcome: each feature's and column's place over the repeats.

use serde::{Deserialize, Serialize};

use super::method::{Approach, NamedRank, TableRanks};
use crate::features::FeatureSide;
use crate::report::page::Section;
use crate::report::plot::{Axis, Intervals};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::strength::{ONE_TRAINING, Strength};
use crate::stats::estimate::Estimate;
use crate::stats::mean::Mean;
use crate::stats::{ALPHA, open_verdict, sample};
use crate::tables::csv_out;

const TIES: &str = "near tie with";
const LOSS_IN_PLAY: &str = "loss in play";

/// The mean rank of a column or a feature over the repeats, and its spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub rank: f64,
    pub sd: f64,
    pub best: f64,
    pub worst: f64,
    /// What is lost without the feature: in log loss, or for a ranking by play in win rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Estimate>,
    /// For a ranking by play, the test of that loss, with Holm's correction over the features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_holm: Option<f64>,
}

/// Both lists have the best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    #[serde(default)]
    pub method: Approach,
    #[serde(default = "FeatureSide::unnamed")]
    pub side: FeatureSide,
    pub repeats: usize,
    /// For a ranking by play, how the model with all features did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_all: Option<Strength>,
    pub features: Vec<Place>,
    pub columns: Vec<Place>,
}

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

impl Place {
    /// From the rank that one feature or column got in each repeat.
    fn over_repeats(repeats: Vec<&NamedRank>) -> Self {
        let ranks: Vec<f64> = repeats.iter().map(|repeat| repeat.rank).collect();
        Self {
            name: repeats[0].name.clone(),
            rank: sample::mean(&ranks),
            sd: sample::deviation(&ranks),
            best: ranks.iter().copied().fold(f64::MAX, f64::min),
            worst: ranks.iter().copied().fold(0.0, f64::max),
            importance: None,
            p_holm: None,
        }
    }

    fn csv_line(&self, kind: &str) -> Vec<u8> {
        csv_out::line([
            kind.to_owned(),
            csv_out::inert(&self.name).into_owned(),
            self.rank.to_string(),
            self.sd.to_string(),
            self.best.to_string(),
            self.worst.to_string(),
            self.importance.map(|rise| rise.value.to_string()).unwrap_or_default(),
        ])
    }
}

impl Ranking {
    pub(super) fn new(method: Approach, side: FeatureSide, repeats: &[TableRanks]) -> Self {
        let mut features = Vec::new();
        for index in 0..repeats[0].features.len() {
            let ranks = repeats.iter().map(|repeat| &repeat.features[index]).collect();
            let rises: Option<Vec<f64>> =
                repeats.iter().map(|repeat| Some(repeat.importances.as_ref()?[index])).collect();
            let importance = rises.map(|rises| Estimate::of_repeats(&rises));
            features.push(Place { importance, ..Place::over_repeats(ranks) });
        }

        let mut columns = Vec::new();
        for index in 0..repeats[0].columns.len() {
            let ranks = repeats.iter().map(|repeat| &repeat.columns[index]).collect();
            columns.push(Place::over_repeats(ranks));
        }

        features.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        columns.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        Self { method, side, repeats: repeats.len(), with_all: None, features, columns }
    }

    /// For each of the places, the others that lie too near for their order to be trusted.
    pub fn near_ties(&self, places: &[Place]) -> Vec<Vec<usize>> {
        let is_near = |a: &Place, b: &Place| match (a.importance, b.importance) {
            // Two features' models differ by as much luck as one of them and the full model do.
            (Some(a), Some(b)) if self.method == Approach::Play => {
                let [a_margin, b_margin] = [a, b].map(|loss| loss.ends()[1] - loss.value);
                (a.value - b.value).abs() <= (a_margin + b_margin) / 2.0
            }
            _ if self.repeats <= 1 => a.rank == b.rank,
            // One gains the place that the other loses, so their errors may add up in full.
            _ => self.mean_over_datasets(a.rank - b.rank, a.sd + b.sd).p_value(0.0) >= ALPHA,
        };

        let mut ties = Vec::new();
        for (index, place) in places.iter().enumerate() {
            let others = (0..places.len()).filter(|&other| other != index);
            ties.push(others.filter(|&other| is_near(place, &places[other])).collect());
        }
        ties
    }

    fn play_sheet(&self) -> Sheet {
        let ties = self.near_ties(&self.features);
        let mut rows = Vec::new();
        for (index, place) in self.features.iter().enumerate() {
            let loss = place.importance.unwrap_or(0.0.into());
            let is_repeated = self.repeats > 1;
            let verdict = match place.p_holm {
                _ if !is_repeated => ONE_TRAINING.into(),
                Some(p) if p < ALPHA && loss.value > 0.0 => "helps".into(),
                Some(p) if p < ALPHA => "harms".into(),
                _ => open_verdict("no clear effect", loss.excludes(0.0), "Holm"),
            };
            rows.push(row![
                index + 1,
                &place.name,
                Cell::Number(100.0 * loss.value, 1),
                is_repeated.then(|| Cell::Range(loss.ends().map(|end| 100.0 * end), 1)),
                place.p_holm.filter(|_| is_repeated).map(Cell::PValue),
                verdict,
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
        let how = match self.method {
            Approach::Rfe => {
                "RFE drops one column at a time; a feature's rank is the mean over its columns"
            }
            Approach::Grouped => "Grouped RFE drops a whole feature at a time",
            Approach::Permutation => {
                "Features rank by the rise in log loss on held-out games when their values are \
                 shuffled"
            }
            Approach::Ablation => {
                "Features rank by the rise in log loss on held-out games when the model is \
                 trained without them"
            }
            Approach::Play => {
                "Features rank by how much the win rate falls when the model is trained without \
                 them"
            }
        };
        let mut caption = format!("{how}. Lower ranks are better.");
        if self.repeats > 1 {
            caption += &format!(" Means of {} datasets.", self.repeats);
        }
        if self.side == FeatureSide::Mover {
            caption += " The features are taken from the mover's side.";
        }
        if let Some(Strength { against, games, win_rate, ci95 }) = &self.with_all {
            caption += &format!(
                " With all of them it wins {} ({}) of {games} games against {against}.",
                Cell::Rate(*win_rate),
                Cell::RateRange(*ci95)
            );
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

    /// A few datasets may all give the same rank by chance, which the step of one rank allows for.
    fn mean_over_datasets(&self, value: f64, sd: f64) -> Mean {
        let count = self.repeats as u64;
        Mean { value, count, squares: sd * sd * (count - 1) as f64, step: 1.0 }
    }

    /// A feature's mean rank with its interval, cut to the ranks that are possible.
    pub fn estimate(&self, place: &Place) -> Estimate {
        if self.repeats <= 1 {
            return place.rank.into();
        }
        let mean = self.mean_over_datasets(place.rank, place.sd);
        let ranked = if self.method == Approach::Rfe { &self.columns } else { &self.features };
        Estimate::within(place.rank, mean.interval([1.0, ranked.len() as f64]))
    }

    pub fn show(&self, section: &mut Section) {
        let mut rows = Vec::new();
        for place in &self.features {
            let shown = place.importance.unwrap_or_else(|| self.estimate(place));
            rows.push((place.name.clone(), shown));
        }
        let axis = if self.method.eliminates() {
            Axis::rank("mean rank")
        } else if self.method == Approach::Play {
            Axis { reference: Some(0.0), floor: None, ..Axis::rate("win rate lost without it") }
        } else {
            Axis { reference: Some(0.0), ..Axis::plain("rise in log loss") }
        };
        section.plot("ranking", self.caption(), &Intervals { axis, rows });
        let sheet = self.sheet(&self.features, "feature");
        section.table("features", "The features, the best first.", sheet);
    }

    pub(super) fn csv(&self) -> Vec<u8> {
        let mut text = csv_out::line(["kind", "name", "rank", "sd", "best", "worst", "importance"]);
        for place in &self.features {
            text.extend(place.csv_line("feature"));
        }
        for place in &self.columns {
            text.extend(place.csv_line("column"));
        }
        text
    }
}
