//! A ranking's outcome: each feature's and column's place over the repeats.

use serde::{Deserialize, Serialize};

use super::method::{Approach, NamedRank, TableRanks};
use crate::report::page::Section;
use crate::report::plot::{Axis, Intervals};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::stats::sample;
use crate::tables::csv_out;

/// The mean rank of a column or a feature over the repeats, and its spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub rank: f64,
    pub sd: f64,
    pub best: f64,
    pub worst: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Estimate>,
}

/// Both lists have the best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    #[serde(default)]
    pub method: Approach,
    pub repeats: usize,
    pub features: Vec<Place>,
    pub columns: Vec<Place>,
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
    pub(super) fn new(method: Approach, repeats: &[TableRanks]) -> Self {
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
        Self { method, repeats: repeats.len(), features, columns }
    }

    /// `kind` is the heading over the names.
    pub fn sheet(&self, places: &[Place], kind: &str) -> Sheet {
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
            ]);
        }
        let header =
            ["place", kind, "rank", "sd", "best", "worst", "rise in log loss", "95% interval"];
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
        };
        let mut caption = format!("{how}. Lower ranks are better.");
        if self.repeats > 1 {
            caption += &format!(" Means of {} datasets.", self.repeats);
        }
        caption
    }

    /// A feature's mean rank with its interval, cut to the ranks that are possible.
    pub fn estimate(&self, place: &Place) -> Estimate {
        if self.repeats <= 1 {
            return place.rank.into();
        }
        let repeats = self.repeats as f64;
        let margin = sample::t95(repeats - 1.0) * place.sd / repeats.sqrt();
        let ranked = if self.method == Approach::Rfe { &self.columns } else { &self.features };
        let low = (place.rank - margin).max(1.0);
        let high = (place.rank + margin).min(ranked.len() as f64);
        Estimate::within(place.rank, [low, high])
    }

    pub fn show(&self, section: &mut Section) {
        let mut rows = Vec::new();
        for place in &self.features {
            let shown = place.importance.unwrap_or_else(|| self.estimate(place));
            rows.push((place.name.clone(), shown));
        }
        let axis = if self.method.eliminates() {
            Axis::rank("mean rank")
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
