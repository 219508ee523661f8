//! Numbers and truth values as spreadsheets write them.

use crate::error::{Result, bad_input};

/// Larger numbers overflow the networks' single precision when they are squared.
const LARGEST: f64 = 1e18;

pub fn is_missing(cell: &str) -> bool {
    ["", "?", "na", "nan", "n/a", "#n/a", "null"].iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

pub fn looks_numeric(cell: &str) -> bool {
    cell.replacen(',', ".", 1).parse::<f64>().is_ok_and(f64::is_finite)
}

pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "won" | "win" | "y" | "t" => Some(true),
        "false" | "no" | "lost" | "loss" | "lose" | "n" | "f" => Some(false),
        other => other
            .replacen(',', ".", 1)
            .parse()
            .ok()
            .filter(|&number: &f64| number == 0.0 || number == 1.0)
            .map(|one| one == 1.0),
    }
}

/// Reads the numbers of one file, and watches that its commas can only be decimal marks.
#[derive(Default)]
pub struct Numbers {
    has_point: bool,
    /// The first number with a comma, and its place.
    first_comma: Option<String>,
    /// Whether some comma, as in `0,5`, cannot be a separator of thousands.
    comma_is_decimal: bool,
}

impl Numbers {
    /// For a file whose delimiter is the semicolon, which is how countries with a decimal comma save.
    pub fn with_decimal_commas() -> Self {
        Self { comma_is_decimal: true, ..Self::default() }
    }

    /// The cell's number, or `None` for text.
    pub fn parse(&mut self, cell: &str, place: impl Fn() -> String) -> Result<Option<f64>> {
        let number = match cell.split_once(',') {
            None => cell.parse::<f64>().ok().inspect(|_| self.has_point |= cell.contains('.')),
            Some((whole, fraction)) => format!("{whole}.{fraction}").parse().ok().inspect(|_| {
                let whole = whole.trim_start_matches(['-', '+']);
                self.comma_is_decimal |=
                    fraction.len() != 3 || whole.len() > 3 || whole.starts_with('0');
                self.first_comma.get_or_insert_with(|| format!("{}: `{cell}`", place()));
            }),
        };
        match number {
            Some(number) if number.abs() > LARGEST => Err(bad_input!(
                "{}: `{cell}` is too large; numbers must stay within ±{LARGEST:e}",
                place()
            )),
            _ => Ok(number),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.first_comma {
            Some(cell) if self.has_point || !self.comma_is_decimal => Err(bad_input!(
                "{cell} is ambiguous: its comma may mark decimals or thousands. \
                 Save the table with one decimal mark and no separators of thousands"
            )),
            _ => Ok(()),
        }
    }
}
