//! Curves, with error bars where their points have intervals.

use super::axis::short_number;
use crate::render::Axis;
use crate::stats::Estimate;

/// A curve with more points is drawn without dots.
pub const MOST_DOTS: usize = 30;

/// One curve.
#[derive(Clone)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
}

#[derive(Clone)]
pub struct LinePlot {
    pub x: Axis,
    pub y: Axis,
    /// Names for the places 0, 1, 2 and so on. Without them, x is shown as a number.
    pub places: Vec<String>,
    pub series: Vec<Series>,
}

fn number_in(name: &str) -> Option<f64> {
    name.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether sorted numbers, such as 0.001, 0.01, 0.1 and 1, would crowd together on a linear axis.
fn are_crowded(numbers: &[f64]) -> bool {
    let sizes = numbers.iter().map(|number| number.abs()).filter(|size| *size > 0.0);
    let gaps = numbers.array_windows().map(|[before, after]| after - before);
    // 1, 2, 3 … 1000 span three powers of ten too, but their gaps are even.
    spread(sizes.collect()) >= 99.9 && spread(gaps.collect()) > 5.0
}

/// How many times the largest of some positive numbers is the smallest.
fn spread(numbers: Vec<f64>) -> f64 {
    let largest = numbers.iter().copied().fold(0.0, f64::max);
    let smallest = numbers.iter().copied().fold(f64::INFINITY, f64::min);
    largest / smallest
}

/// How the names of places turn into positions along the x axis.
enum Spacing {
    /// They are numbers, and stand at their values.
    ByValue,
    /// They are numbers of very different sizes, and stand evenly in this order.
    BySize(Vec<f64>),
    /// They are words, and stand evenly in this order.
    AsGiven(Vec<String>),
}

impl Spacing {
    fn of(names: &[&String]) -> Self {
        let numbers: Option<Vec<f64>> = names.iter().map(|name| number_in(name)).collect();
        let Some(mut numbers) = numbers else {
            let mut words = Vec::new();
            for &name in names {
                if !words.contains(name) {
                    words.push(name.clone());
                }
            }
            return Self::AsGiven(words);
        };

        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        if are_crowded(&numbers) { Self::BySize(numbers) } else { Self::ByValue }
    }

    fn position(&self, name: &str) -> f64 {
        let number = number_in(name).unwrap_or_default();
        match self {
            Self::ByValue => number,
            Self::BySize(numbers) => numbers.partition_point(|other| *other < number) as f64,
            Self::AsGiven(words) => words.iter().take_while(|word| *word != name).count() as f64,
        }
    }

    fn into_places(self) -> Vec<String> {
        match self {
            Self::ByValue => Vec::new(),
            Self::BySize(numbers) => numbers.into_iter().map(short_number).collect(),
            Self::AsGiven(words) => words,
        }
    }
}

impl LinePlot {
    /// One curve over named places, which stand as in [`LinePlot::over_each`].
    pub fn over(x: Axis, y: Axis, points: Vec<(String, Estimate)>) -> Self {
        Self::over_each(x, y, vec![(String::new(), points)])
    }

    /// Named curves over the same named places. Names that are all numbers stand at their values,
    /// unless they span several powers of ten. Those, and words, stand evenly with a label each.
    pub fn over_each(x: Axis, y: Axis, series: Vec<(String, Vec<(String, Estimate)>)>) -> Self {
        let all_points = series.iter().flat_map(|(_, points)| points);
        let names: Vec<&String> = all_points.map(|(place, _)| place).collect();
        let spacing = Spacing::of(&names);

        let mut curves = Vec::new();
        for (name, named_points) in series {
            let mut points = Vec::new();
            for (place, estimate) in named_points {
                points.push((spacing.position(&place), estimate));
            }
            points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            curves.push(Series { name, points });
        }
        Self { x, y, places: spacing.into_places(), series: curves }
    }

    pub fn points(&self) -> impl Iterator<Item = &(f64, Estimate)> {
        self.series.iter().flat_map(|series| &series.points)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::Plot;

    fn curve(places: &[&str]) -> Vec<(String, Estimate)> {
        places.iter().map(|place| (place.to_string(), 0.5.into())).collect()
    }

    fn positions(series: &Series) -> Vec<f64> {
        series.points.iter().map(|(x, _)| *x).collect()
    }

    fn plot_over(places: &[&str]) -> LinePlot {
        LinePlot::over(Axis::plain("x"), Axis::plain("y"), curve(places))
    }

    #[test]
    fn numbers_stand_at_their_values_unless_they_would_crowd() {
        assert_eq!(positions(&plot_over(&["8", "1", "2"]).series[0]), [1.0, 2.0, 8.0]);
        assert!(!are_crowded(&(1..=2000).map(f64::from).collect::<Vec<_>>()));

        let wide = plot_over(&["0.1", "0", "0.00001", "1000000000"]);
        assert_eq!(wide.places, ["0", "0.00001", "0.1", "1e9"]);
        assert_eq!(positions(&wide.series[0]), [0.0, 1.0, 2.0, 3.0]);
        assert!(Plot::Lines(wide).svg().contains(">0.00001<"));
    }

    #[test]
    fn several_curves_share_their_places() {
        let curves = vec![("a".into(), curve(&["x", "y"])), ("b".into(), curve(&["z", "y"]))];
        let plot = LinePlot::over_each(Axis::plain("x"), Axis::plain("y"), curves);
        assert_eq!(plot.places, ["x", "y", "z"]);
        assert_eq!(positions(&plot.series[1]), [1.0, 2.0]);
    }
}
