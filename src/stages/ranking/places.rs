//! A ranking's outcome: each feature's and column's place over the repeats.

use serde::{Deserialize, Serialize};

use super::method::{Kind, Run};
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
    pub method: Kind,
    pub repeats: usize,
    pub features: Vec<Place>,
    pub columns: Vec<Place>,
}

fn places(
    runs: &[Run],
    part: impl Fn(&Run) -> &[(String, f64)],
    importance: impl Fn(usize) -> Option<Estimate>,
) -> Vec<Place> {
    let place = |(index, (name, _)): (usize, &(String, f64))| {
        let ranks: Vec<f64> = runs.iter().map(|run| part(run)[index].1).collect();
        let (best, worst) = (
            ranks.iter().copied().fold(f64::MAX, f64::min),
            ranks.iter().copied().fold(0.0, f64::max),
        );
        Place {
            name: name.clone(),
            rank: sample::mean(&ranks),
            sd: sample::deviation(&ranks),
            best,
            worst,
            importance: importance(index),
        }
    };
    let mut places: Vec<Place> = part(&runs[0]).iter().enumerate().map(place).collect();
    places.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    places
}

impl Ranking {
    pub(super) fn new(method: Kind, runs: &[Run]) -> Self {
        let importance = |feature: usize| {
            let rises: Option<Vec<f64>> =
                runs.iter().map(|run| run.importances.get(feature).copied()).collect();
            rises.map(|rises| Estimate::of_repeats(&rises))
        };
        let features = places(runs, |run| &run.features, importance);
        Self {
            method,
            repeats: runs.len(),
            features,
            columns: places(runs, |run| &run.columns, |_| None),
        }
    }

    pub fn sheet(&self, places: &[Place], kind: &str) -> Sheet {
        let rows = places.iter().enumerate().map(|(index, place)| {
            let spread = [place.sd, place.best, place.worst]
                .map(|figure| Cell::from((self.repeats > 1).then_some(Cell::Number(figure, 1))));
            let rise = place.importance.map(|rise| Cell::Number(rise.value, 4));
            let interval =
                place.importance.and_then(|rise| rise.ci95).map(|ends| Cell::Range(ends, 4));
            [
                row![index + 1, &place.name, Cell::Number(place.rank, 1)],
                spread.into(),
                row![rise, interval],
            ]
            .concat()
        });
        Sheet::new(
            ["place", kind, "rank", "sd", "best", "worst", "rise in log loss", "95% interval"],
            rows,
        )
        .without_empty_columns()
    }

    pub fn caption(&self) -> String {
        let how = match self.method {
            Kind::Rfe => {
                "RFE drops one column at a time; a feature's rank is the mean over its columns"
            }
            Kind::Grouped => "Grouped RFE drops a whole feature at a time",
            Kind::Permutation => {
                "Features rank by the rise in log loss on held-out games when their values are shuffled"
            }
            Kind::Ablation => {
                "Features rank by the rise in log loss on held-out games when the model is trained without them"
            }
        };
        let over = if self.repeats > 1 {
            format!(" Means of {} datasets.", self.repeats)
        } else {
            String::new()
        };
        format!("{how}. Lower ranks are better.{over}")
    }

    /// A feature's mean rank with its interval.
    pub fn estimate(&self, place: &Place) -> Estimate {
        let margin = (self.repeats > 1).then(|| {
            sample::t95(self.repeats as f64 - 1.0) * place.sd / (self.repeats as f64).sqrt()
        });
        Estimate {
            value: place.rank,
            ci95: margin.map(|margin| [place.rank - margin, place.rank + margin]),
        }
    }

    pub fn show(&self, section: &mut Section) {
        let rows = self.features.iter().map(|place| {
            (place.name.clone(), place.importance.unwrap_or_else(|| self.estimate(place)))
        });
        let has_rises = self.features.iter().any(|place| place.importance.is_some());
        let axis = if has_rises {
            Axis { reference: Some(0.0), ..Axis::plain("rise in log loss") }
        } else {
            Axis::plain("mean rank")
        };
        section.plot("ranking", self.caption(), &Intervals { axis, rows: rows.collect() });
        section.table(
            "features",
            "The features, the best first.",
            self.sheet(&self.features, "feature"),
        );
    }

    pub(super) fn csv(&self) -> Vec<u8> {
        let mut text = csv_out::line(["kind", "name", "rank", "sd", "best", "worst", "importance"]);
        for (kind, places) in [("feature", &self.features), ("column", &self.columns)] {
            for place in places {
                let figures = [place.rank, place.sd, place.best, place.worst]
                    .map(|figure| figure.to_string());
                let importance =
                    place.importance.map_or(String::new(), |rise| rise.value.to_string());
                text.extend(csv_out::line(
                    [kind.into(), csv_out::inert(&place.name).into_owned()]
                        .into_iter()
                        .chain(figures)
                        .chain([importance]),
                ));
            }
        }
        text
    }
}
