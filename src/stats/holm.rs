//! Holm's step-down correction for several tests (Holm 1979).

/// Raises p-values to allow for their number. If the adjusted ones below 5% count as findings, the
/// chance of any false finding is at most 5%.
pub fn adjust(p_values: &[f64]) -> Vec<f64> {
    let mut smallest_first: Vec<usize> = (0..p_values.len()).collect();
    smallest_first.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));

    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest: f64 = 0.0;
    for (done, &index) in smallest_first.iter().enumerate() {
        let tests_left = (p_values.len() - done) as f64;
        highest = highest.max(p_values[index] * tests_left).min(1.0);
        adjusted[index] = highest;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use crate::stats::assert_close;

    #[test]
    fn agrees_with_statsmodels_multipletests() {
        let adjusted = super::adjust(&[0.01, 0.04, 0.03, 0.005, 0.7]);
        for (found, known) in adjusted.into_iter().zip([0.04, 0.09, 0.09, 0.025, 0.7]) {
            assert_close(found, known);
        }
    }
}
