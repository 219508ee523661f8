//! Figures and lists as they stand in a sentence.

use super::Cell;

/// What follows a figure in place of a verdict, if its games were stopped early.
pub const NOT_A_TEST: &str = "which is no test, because a sequential test chose when to stop";

/// `12,000`
pub fn thousands(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// `1 deal` or `2 deals`
pub fn counted(count: u64, thing: &str) -> String {
    format!("{} {thing}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// `a, b and c`
pub fn list<S: ToString>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `+1.5` or `−1.5`
pub fn signed(value: f64, decimals: usize) -> String {
    let size = format!("{:.decimals$}", value.abs());
    let sign = if value == 0.0 {
        ""
    } else if value < 0.0 {
        "−"
    } else {
        "+"
    };
    format!("{sign}{size}")
}

/// `95% CI 48.0–52.0%`
pub fn rate_interval(ci95: [f64; 2]) -> String {
    format!("95%\u{a0}CI {}", Cell::RateRange(ci95))
}

/// `95% CI −1.0 to +2.5`
pub fn signed_interval([low, high]: [f64; 2], decimals: usize) -> String {
    format!("95%\u{a0}CI {} to {}", signed(low, decimals), signed(high, decimals))
}

/// `p = 0.031` or `p < 0.001`, for one of so many tests that were corrected together.
pub fn p_value(p_value: f64, tests: usize) -> String {
    let corrected = if tests > 1 { "Holm-corrected " } else { "" };
    let figure = Cell::PValue(p_value).to_string();
    match figure.strip_prefix('<') {
        Some(limit) => format!("{corrected}p\u{a0}<\u{a0}{limit}"),
        None => format!("{corrected}p\u{a0}=\u{a0}{figure}"),
    }
}

/// A share that the user set, without needless decimals: `55%`.
pub fn percent(share: f64) -> String {
    format!("{}%", (1e6 * share).round() / 1e4)
}

/// The end of a sentence about games of which so many deals were forfeited.
pub fn including(forfeits: u64) -> String {
    if forfeits == 0 {
        return String::new();
    }
    format!("; this includes {}", counted(forfeits, "forfeited deal"))
}

/// The release that made a result, from a build such as `0.1.0+3fcde412`.
pub fn program(build: &str) -> String {
    format!("schnap\u{a0}{}", build.split('+').next().unwrap_or_default())
}

/// A difference of rates in percentage points, with its interval: `+3.2`, `95% CI −1.0 to +7.4`.
pub fn in_points(difference: f64, ci95: [f64; 2]) -> [String; 2] {
    [signed(100.0 * difference, 1), signed_interval(ci95.map(|end| 100.0 * end), 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_as_in_a_paper() {
        assert_eq!([0, 999, 1000, 1_234_567].map(thousands), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([list(["a"]), list(["a", "b", "c"])], ["a", "a, b and c"]);
        assert_eq!(p_value(0.0001, 1).replace('\u{a0}', " "), "p < 0.001");
        assert_eq!(p_value(0.04999, 2).replace('\u{a0}', " "), "Holm-corrected p = 0.0499");
    }
}
