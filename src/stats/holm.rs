//! Holm's step-down correction for several tests (Holm 1979).

/// Adjusts p-values so that the chance of any false finding among them stays at the level they are compared with.
pub fn adjust(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest: f64 = 0.0;
    for (smaller, &index) in order.iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - smaller) as f64).min(1.0);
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
        adjusted
            .into_iter()
            .zip([0.04, 0.09, 0.09, 0.025, 0.7])
            .for_each(|(found, known)| assert_close(found, known));
    }
}
