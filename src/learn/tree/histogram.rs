//! How the classes of a sample are spread over the values of one column.

use super::sample::{Bins, CodedColumn, Sample, TrainingRows, WeightedRow};

pub struct Histogram {
    /// The codes of the values that it counts, in ascending order.
    pub codes: Vec<usize>,
    /// The rows' weights, by value and then by class.
    pub weights: Vec<f64>,
    /// The number of rows whose value is not missing.
    pub known_rows: usize,
}

impl Histogram {
    /// Counts the sample's rows one by one.
    pub fn of_rows(data: &TrainingRows, column: usize, sample: &Sample) -> Self {
        let coded = &data.coded[column];
        // Deep in a tree, a small sample has few of a numeric column's values. Count only those.
        let counts_every_value =
            !data.columns[column].is_numeric() || coded.values.len() <= sample.len();
        let mut codes = Vec::new();
        if counts_every_value {
            codes.extend(0..coded.values.len());
        } else {
            codes.extend(sample.iter().filter_map(|weighted| coded.code(weighted.row)));
            codes.sort_unstable();
            codes.dedup();
        }

        let mut weights = vec![0.0; codes.len() * data.classes];
        let mut known_rows = 0;
        for &WeightedRow { row, weight } in sample {
            let Some(code) = coded.code(row) else { continue };
            let place =
                if counts_every_value { code } else { codes.partition_point(|&x| x < code) };
            weights[place * data.classes + data.class_of(row)] += weight;
            known_rows += 1;
        }
        Self { codes, weights, known_rows }
    }

    /// Reads it from the bins of a sample with `size` rows and these class counts. `None` if all of
    /// the rows have the same value.
    pub fn of_bins(
        coded: &CodedColumn,
        first_bin: usize,
        bins: &Bins,
        class_counts: &[f64],
        size: usize,
    ) -> Option<Self> {
        let values = coded.values.len();
        let classes = class_counts.len();
        let missing_bin = first_bin + values;
        let rows = &bins.rows[first_bin..=missing_bin];
        let zeros = size - rows.iter().sum::<u32>() as usize;
        if zeros == size || rows.contains(&(size as u32)) {
            return None;
        }

        // The bins leave out the value 0. It has whatever weight the other bins do not have.
        let mut weights = bins.weights[first_bin * classes..(missing_bin + 1) * classes].to_vec();
        if zeros > 0
            && let Some(zero) = coded.values.iter().position(|&value| value == 0.0)
        {
            for (class, count) in class_counts.iter().enumerate() {
                let elsewhere = class_weight(&weights, class, classes);
                weights[zero * classes + class] = (count - elsewhere).max(0.0);
            }
        }

        weights.truncate(values * classes);
        let known_rows = size - bins.rows[missing_bin] as usize;
        Some(Self { codes: (0..values).collect(), weights, known_rows })
    }
}

/// One class's total, from weights that are laid out by value and then by class.
pub fn class_weight(weights: &[f64], class: usize, classes: usize) -> f64 {
    weights.iter().skip(class).step_by(classes).sum()
}
