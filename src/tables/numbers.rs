//! Numbers and truth values as spreadsheets write them.

use crate::error::{Result, bad_input, require};

/// Larger numbers overflow the networks' single precision when they are squared.
pub const LARGEST: f64 = 1e18;

const MISSING: [&str; 8] = ["", "?", "na", "<na>", "nan", "n/a", "#n/a", "null"];

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// The cell's number, whether its decimal mark is a point or a comma.
pub fn with_either_mark(cell: &str) -> Option<f64> {
    cell.replacen(',', ".", 1).parse().ok()
}

pub fn looks_numeric(cell: &str) -> bool {
    with_either_mark(cell).is_some_and(f64::is_finite)
}

/// One spelling for `2`, `2.0` and `2,0`. Text stays as it is.
pub fn usual_spelling(cell: &str) -> String {
    match with_either_mark(cell) {
        Some(number) => number.to_string(),
        None => cell.to_owned(),
    }
}

/// What a cell such as `yes`, `lost` or `1.0` says, if it is a truth value.
pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "won" | "win" | "y" | "t" => Some(true),
        "false" | "no" | "lost" | "loss" | "lose" | "n" | "f" => Some(false),
        other => match with_either_mark(other) {
            Some(1.0) => Some(true),
            Some(0.0) => Some(false),
            _ => None,
        },
    }
}

/// Reads the numbers of one file, and checks that its commas can only be decimal marks.
#[derive(Default)]
pub struct NumberReader {
    has_point: bool,
    /// The first number with a comma, and its place.
    first_comma: Option<String>,
    /// Whether some comma, as in `0,5`, cannot be a separator of thousands.
    comma_is_decimal: bool,
}

impl NumberReader {
    /// For a file with semicolons, which is how countries with a decimal comma save a CSV.
    pub fn with_decimal_commas() -> Self {
        Self { comma_is_decimal: true, ..Self::default() }
    }

    /// The cell's number, or `None` for text.
    pub fn parse(&mut self, cell: &str, place: impl Fn() -> String) -> Result<Option<f64>> {
        let comma = cell.split_once(',');
        let number = if comma.is_some() { with_either_mark(cell) } else { cell.parse().ok() };
        let Some(number) = number else { return Ok(None) };

        if let Some((whole, fraction)) = comma {
            let whole = whole.trim_start_matches(['-', '+']);
            self.comma_is_decimal |=
                fraction.len() != 3 || whole.len() > 3 || whole.starts_with('0');
            self.first_comma.get_or_insert_with(|| format!("{}: `{cell}`", place()));
        } else {
            self.has_point |= cell.contains('.');
        }

        require!(
            number.is_nan() || number.abs() <= LARGEST,
            "{}: `{cell}` is too large; numbers must stay within ±{LARGEST:e}",
            place()
        );
        Ok(Some(number))
    }

    /// Refuses a file whose commas could also separate thousands.
    pub fn require_clear_commas(&self) -> Result<()> {
        match &self.first_comma {
            Some(cell) if self.has_point || !self.comma_is_decimal => Err(bad_input!(
                "{cell} is ambiguous: its comma may mark decimals or thousands. \
                 Save the table with one decimal mark and no separators of thousands"
            )),
            _ => Ok(()),
        }
    }
}
