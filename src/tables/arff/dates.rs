//! ARFF dates, whose patterns are those of Java's `SimpleDateFormat`.

use chrono::NaiveDate;
use chrono::format::{Parsed, StrftimeItems};

use crate::error::{Result, bad_input};
use crate::input::echo;

/// The pattern of a date attribute that states none.
pub const ISO_PATTERN: &str = "yyyy-MM-dd'T'HH:mm:ss";

pub struct DatePattern {
    java: String,
    /// The same pattern as chrono writes it.
    strftime: String,
}

impl DatePattern {
    pub fn new(java: &str) -> Result<Self> {
        let characters: Vec<char> = java.chars().collect();
        let mut strftime = String::new();
        let mut is_quoted = false;

        for run in characters.chunk_by(|a, b| a == b) {
            let symbol = run[0];
            if symbol == '\'' {
                // Two apostrophes stand for one. A single one starts or ends plain text.
                strftime += &"'".repeat(run.len() / 2);
                is_quoted ^= run.len() % 2 == 1;
            } else if is_quoted || !symbol.is_ascii_alphabetic() {
                strftime += &String::from_iter(run).replace('%', "%%");
            } else {
                strftime += field(symbol, run.len()).ok_or_else(|| {
                    bad_input!(
                        "`{symbol}` in the date pattern `{}` cannot be read; \
                         write the dates as {ISO_PATTERN}",
                        echo(java)
                    )
                })?;
            }
        }
        Ok(Self { java: java.into(), strftime })
    }

    /// The milliseconds since 1970, as in Weka. A date without a time zone is in UTC.
    pub fn milliseconds(&self, text: &str) -> Result<f64> {
        self.parse(text).ok_or_else(|| {
            bad_input!("`{}` is not a date like {}; correct it", echo(text), echo(&self.java))
        })
    }

    fn parse(&self, text: &str) -> Option<f64> {
        let mut parts = Parsed::new();
        chrono::format::parse(&mut parts, text, StrftimeItems::new(&self.strftime)).ok()?;

        // A pattern may leave out any part, which then has its lowest value.
        let short_year =
            parts.year_mod_100().map(|year| year + if year < 70 { 2000 } else { 1900 });
        let year = parts.year().or(short_year).unwrap_or(1970);
        let date = match parts.ordinal() {
            Some(day) => NaiveDate::from_yo_opt(year, day)?,
            None => {
                NaiveDate::from_ymd_opt(year, parts.month().unwrap_or(1), parts.day().unwrap_or(1))?
            }
        };
        let time = date.and_hms_nano_opt(
            12 * parts.hour_div_12().unwrap_or(0) + parts.hour_mod_12().unwrap_or(0),
            parts.minute().unwrap_or(0),
            parts.second().unwrap_or(0),
            parts.nanosecond().unwrap_or(0),
        )?;
        let offset = 1000 * i64::from(parts.offset().unwrap_or(0));
        Some((time.and_utc().timestamp_millis() - offset) as f64)
    }
}

/// chrono's code for a letter that is repeated `count` times in a Java pattern.
fn field(letter: char, count: usize) -> Option<&'static str> {
    Some(match (letter, count) {
        ('y', 2) => "%y",
        ('y', _) => "%Y",
        ('M', 1 | 2) => "%m",
        ('M', _) => "%B",
        ('d', _) => "%d",
        ('D', _) => "%j",
        ('E', _) => "%A",
        ('H', _) => "%H",
        ('h', _) => "%I",
        ('a', _) => "%p",
        ('m', _) => "%M",
        ('s', _) => "%S",
        ('S', _) => "%3f",
        ('Z' | 'X', _) => "%#z",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_gives_the_milliseconds_since_1970() {
        for (pattern, text, expected) in [
            (ISO_PATTERN, "1970-01-02T00:00:01", 86_401_000.0),
            ("yyyyMMdd", "20200101", 1_577_836_800_000.0),
            ("MMM yy", "Jan 20", 1_577_836_800_000.0),
            ("h:mm a", "1:30 PM", 48_600_000.0),
            ("HH:mm:ss.SSSZ", "01:00:00.250+0100", 250.0),
        ] {
            assert_eq!(DatePattern::new(pattern).unwrap().milliseconds(text).unwrap(), expected);
        }
        assert!(DatePattern::new("yyyy-MM-dd").unwrap().milliseconds("2021-02-30").is_err());
    }
}
