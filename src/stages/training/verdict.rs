//! What a tuning found, as a table, in words and as JSON.

use serde_json::{Map, Value, json};

use super::grid::as_label;
use super::show::measure_name;
use super::tuning::{Standing, Tuning};
use crate::report::page::Section;
use crate::report::plot::{Axis, Intervals};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::strength::ONE_TRAINING;
use crate::stats::{ALPHA, open_verdict};

impl Standing {
    fn verdict(&self) -> String {
        match (self.behind, self.p_value) {
            (None, _) => "the best here".into(),
            (Some(_), None) => ONE_TRAINING.into(),
            (Some(_), Some(p)) if p < ALPHA => "weaker".into(),
            (Some(gap), Some(_)) => {
                open_verdict("no clear difference", gap.excludes(0.0), "Bonferroni")
            }
        }
    }

    fn cells(&self) -> Vec<Cell> {
        let in_points = |share: f64| 100.0 * share;
        row![
            Cell::Rate(self.strength.win_rate),
            Cell::RateRange(self.strength.ci95),
            self.behind.map(|gap| Cell::Number(in_points(gap.value), 1)),
            self.behind.and_then(|gap| gap.ci95).map(|ends| Cell::Range(ends.map(in_points), 1)),
            self.p_value.map(Cell::PValue),
        ]
    }
}

impl Tuning {
    fn measure(&self) -> &'static str {
        measure_name(self.models[self.best_variant].repeats[0].predicts_number)
    }

    /// A row for each variant.
    pub fn sheet(&self) -> Sheet {
        let mut header = vec!["model".to_owned()];
        header.extend(self.grid.varied.iter().map(|varied| varied.key.name.to_owned()));
        header.push(format!("validation {}", self.measure()));
        let last_columns: &[&str] = match self.contest {
            Some(_) => &["win rate", "95% interval", "behind", "behind 95%", "p", "verdict"],
            None => &["95% interval"],
        };
        header.extend(last_columns.iter().map(|&name| name.to_owned()));

        let mut rows = Vec::new();
        for (index, variant) in self.grid.variants.iter().enumerate() {
            let score = self.models[index].score();
            let mut row = row![&variant.name];
            row.extend(variant.values.iter().map(|value| Cell::from(as_label(value))));
            row.push(Cell::Rate(score.value));
            match &self.contest {
                Some(contest) => {
                    let standing = &contest.standings[index];
                    row.extend(standing.cells());
                    row.push((self.models.len() > 1).then(|| standing.verdict()).into());
                }
                None => row.push(score.ci95.map(Cell::RateRange).into()),
            }
            rows.push(row);
        }
        Sheet::new(header, rows).without_empty_columns()
    }

    /// How to read the table, and what came of it.
    pub fn sentences(&self) -> Vec<String> {
        let best = &self.best_model;
        let Some(contest) = &self.contest else {
            let measure = self.measure();
            let mut text =
                format!("No games were played, so {best} is picked for its validation {measure}.");
            if let Some(test) = self.test_score {
                text += &format!(
                    " On rows that had no part in that, its {measure} is {} ({}). Report this \
                     figure, because picking the best flatters the one in the table.",
                    Cell::Rate(test.value),
                    Cell::RateRange(test.ends())
                );
            }
            return vec![text];
        };

        let first = &contest.standings[0].strength;
        let repeats = self.grid.repeats;
        let mut sentences = vec![match repeats {
            1 => format!(
                "Each model played the same {} games against {}.",
                first.games, first.against
            ),
            _ => format!(
                "Each row sums up {repeats} trainings, with {} games against {} in all.",
                first.games, first.against
            ),
        }];
        if self.models.len() > 1 {
            sentences.push(
                "`behind` is the gap to the best in percentage points, compared deal by deal."
                    .into(),
            );
            sentences.push(if self.grid.has_fresh_repeats() {
                "p allows for picking the best.".into()
            } else {
                "Two trainings differ by luck, so a verdict on a setting needs --repeats 5 or so, \
                 on fresh games and not on --data."
                    .into()
            });
        }
        if let Some(retest) = &contest.retest {
            sentences.push(format!(
                "The best model is {best}. On {} fresh games it wins {} ({}). Report this figure, \
                 because picking the best flatters the one in the table.",
                retest.games,
                Cell::Rate(retest.win_rate),
                Cell::RateRange(retest.ci95)
            ));
        }
        sentences
    }

    /// Shows the test games, if there were any.
    pub fn show(&self, section: &mut Section) {
        let Some(contest) = &self.contest else { return };
        let mut rows = Vec::new();
        for (model, standing) in self.models.iter().zip(&contest.standings) {
            rows.push((model.name.clone(), standing.strength.estimate()));
        }
        let caption = format!("Wins against {}.", contest.standings[0].strength.against);
        section.plot("strength", &caption, &Intervals { axis: Axis::win_rate("win rate"), rows });
        section.table("strength", caption, self.sheet());
        section.text(self.sentences().join(" "));
    }

    pub fn as_json(&self) -> Value {
        let mut variants = Vec::new();
        for (index, variant) in self.grid.variants.iter().enumerate() {
            let mut values = Map::new();
            for (varied, value) in self.grid.varied.iter().zip(&variant.values) {
                values.insert(varied.key.name.into(), value.clone());
            }
            let mut entry = json!({
                "name": variant.name,
                "values": values,
                "validation_accuracy": self.models[index].score().value,
            });
            if let Some(contest) = &self.contest {
                let standing = &contest.standings[index];
                entry["strength"] = json!(standing.strength);
                entry["behind"] = json!(standing.behind);
                entry["p_value"] = json!(standing.p_value);
                entry["verdict"] = json!(standing.verdict());
            }
            variants.push(entry);
        }
        json!({
            "repeats": self.grid.repeats,
            "variants": variants,
            "best": self.best_model,
            "retest": self.contest.as_ref().and_then(|contest| contest.retest.as_ref()),
        })
    }
}
