//! The best test on one column, with its information gain.

use super::sample::{Bins, Coded, Data, MISSING, Sample};
use super::{Growth, Node, SLACK, Test};

/// Values closer than this are not cut apart.
const LEAST_GAP: f64 = 1e-5;

pub struct Cut {
    pub test: Test,
    pub gain: f64,
    pub gain_ratio: f64,
}

fn bits(weight: f64) -> f64 {
    if weight < SLACK { 0.0 } else { weight * libm::log(weight) / std::f64::consts::LN_2 }
}

/// The entropy of class counts, times their sum.
fn disorder(counts: &[f64]) -> f64 {
    bits(counts.iter().sum()) - counts.iter().map(|&count| bits(count)).sum::<f64>()
}

/// The class counts of the rows with each value that occurs, in ascending order, and the number of those rows.
fn histogram(
    data: &Data,
    Coded { values, codes, .. }: &Coded,
    sample: &Sample,
    wants_all: bool,
) -> (Vec<u32>, Vec<f64>, usize) {
    let known = || {
        sample
            .iter()
            .map(|&(row, weight)| (codes[row as usize], data.labels[row as usize] as usize, weight))
            .filter(|row| row.0 != MISSING)
    };
    let is_dense = wants_all || values.len() <= sample.len();
    let mut occurring: Vec<u32> = if is_dense {
        (0..values.len() as u32).collect()
    } else {
        known().map(|row| row.0).collect()
    };
    occurring.sort_unstable();
    occurring.dedup();
    let (mut counts, mut rows) = (vec![0.0; occurring.len() * data.classes], 0);
    for (code, class, weight) in known() {
        let place =
            if is_dense { code as usize } else { occurring.partition_point(|&other| other < code) };
        counts[place * data.classes + class] += weight;
        rows += 1;
    }
    (occurring, counts, rows)
}

/// The same from a sample's bins, with the value 0 as what the others leave. `None` if all rows have one value.
fn binned_histogram(
    coded: &Coded,
    first: usize,
    bins: &Bins,
    counts: &[f64],
    size: usize,
) -> Option<(Vec<u32>, Vec<f64>, usize)> {
    let (values, classes) = (coded.values.len(), counts.len());
    let rows = &bins.rows[first..=first + values];
    let zeros = size - rows.iter().sum::<u32>() as usize;
    (zeros < size && !rows.contains(&(size as u32))).then_some(())?;
    let mut weights = bins.weights[first * classes..(first + values + 1) * classes].to_vec();
    if let Some(zero) = coded.values.iter().position(|&value| value == 0.0).filter(|_| zeros > 0) {
        for (class, count) in counts.iter().enumerate() {
            weights[zero * classes + class] =
                (count - weights.iter().skip(class).step_by(classes).sum::<f64>()).max(0.0);
        }
    }
    weights.truncate(values * classes);
    Some(((0..values as u32).collect(), weights, size - rows[values] as usize))
}

/// One column in one node.
struct Tally<'a> {
    /// By value, then by class.
    bins: std::slice::ChunksExact<'a, f64>,
    /// By class, of the rows whose value is known.
    known: Vec<f64>,
    /// With the other rows.
    total: f64,
}

impl Tally<'_> {
    /// The gain over the known rows, scaled by their share.
    fn gain(&self, disorder_before: f64, disorder_after: f64) -> f64 {
        let known: f64 = self.known.iter().sum();
        let saved = (disorder_before - disorder_after) * known / self.total;
        if saved.abs() < SLACK { 0.0 } else { saved / known }
    }

    /// The unknown rows count as one more branch.
    fn cut(&self, test: Test, gain: f64, branches: &[f64]) -> Cut {
        let spread = disorder(&[branches, &[self.total - branches.iter().sum::<f64>()]].concat());
        Cut {
            test,
            gain,
            gain_ratio: if spread.abs() < SLACK { 0.0 } else { gain / (spread / self.total) },
        }
    }

    fn by_level(&self, column: u32, least: f64) -> Option<Cut> {
        let branches: Vec<f64> = self.bins.clone().map(|bin| bin.iter().sum()).collect();
        let gain = self.gain(disorder(&self.known), self.bins.clone().map(disorder).sum());
        (branches.iter().filter(|&&weight| weight > least - SLACK).count() > 1)
            .then(|| self.cut(Test { column, threshold: None }, gain, &branches))
    }

    /// The gain, the midpoint and the weight below it of the best cut, and the number of cuts tried.
    fn best_cut(
        &self,
        values: impl Iterator<Item = f64>,
        least: f64,
    ) -> (Option<(f64, f64, f64)>, usize) {
        let (mut low, mut high, mut last) =
            (vec![0.0; self.known.len()], self.known.clone(), None::<f64>);
        let (mut best, mut tried, mut before) = (None::<(f64, f64, f64)>, 0, None);
        for (value, bin) in
            values.zip(self.bins.clone()).filter(|(_, bin)| bin.iter().any(|&count| count > 0.0))
        {
            let [below, above] = [&low, &high].map(|side| side.iter().sum::<f64>());
            if let Some(last) =
                last.filter(|last| last + LEAST_GAP < value && below.min(above) > least - SLACK)
            {
                let gain = self.gain(
                    *before.get_or_insert_with(|| disorder(&self.known)),
                    disorder(&low) + disorder(&high),
                );
                if gain - best.map_or(0.0, |best| best.0) > SLACK {
                    best = Some((
                        gain,
                        Some((last + value) / 2.0).filter(|&middle| middle < value).unwrap_or(last),
                        below,
                    ));
                }
                tried += 1;
            }
            low.iter_mut()
                .zip(&mut high)
                .zip(bin)
                .for_each(|((low, high), count)| (*low, *high) = (*low + count, *high - count));
            last = Some(value);
        }
        (best, tried)
    }
}

pub fn best(
    data: &Data,
    column: usize,
    (sample, bins): (&Sample, &Bins),
    node: &Node,
    growth: Growth,
) -> Option<Cut> {
    let (coded, is_nominal, total) =
        (&data.coded[column], !data.columns[column].is_numeric(), node.total());
    let (codes, counts, rows) = match coded.first_bin {
        Some(first) => binned_histogram(coded, first, bins, &node.counts, sample.len())?,
        None => histogram(data, coded, sample, is_nominal),
    };
    let known = (0..data.classes)
        .map(|class| counts.iter().skip(class).step_by(data.classes).sum())
        .collect();
    let tally = Tally { bins: counts.chunks_exact(data.classes), known, total };
    if is_nominal {
        return tally.by_level(column as u32, growth.least_rows());
    }
    let (known, is_c45) = (tally.known.iter().sum::<f64>(), growth == Growth::C45);
    let least = if is_c45 {
        (0.1 * known / data.classes as f64).clamp(growth.least_rows(), 25.0)
    } else {
        growth.least_rows()
    };
    let (best, tried) =
        tally.best_cut(codes.iter().map(|&code| coded.values[code as usize]), least);
    let (gain, middle, below) = best.filter(|_| rows as f64 > 2.0 * least - SLACK)?;
    // C4.5 charges for the choice among the cuts, and moves the threshold down to a value of the training rows.
    let gain = gain - if is_c45 { libm::log2(tried as f64) / total } else { 0.0 };
    let threshold =
        Some(coded.values[coded.values.partition_point(|&value| value - middle < SLACK) - 1]);
    (gain >= SLACK).then(|| {
        tally.cut(Test { column: column as u32, threshold }, gain, &[below, known - below])
    })
}
