//! Reads a CSV file, however a spreadsheet or pandas saved it.

use std::io::{self, Cursor, Read};

use csv::StringRecord;

use super::Roles;
use super::builder::Builder;
use super::layout::{self, tidy};
use super::numbers::{Numbers, looks_numeric};
use crate::error::{Error, Result, bad_input, require};
use crate::input::names::echo;
use crate::input::text::Lines;
use crate::tables::table::Table;

const SAMPLED_LINES: usize = 60;

/// Decoded lines joined up again for the CSV reader, which must see a quoted line break whole.
struct Joined<I> {
    lines: I,
    current: Cursor<String>,
}

impl<I: Iterator<Item = Result<String>>> Read for Joined<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let line = self.lines.next().transpose().map_err(io::Error::other)?;
            self.current = Cursor::new(line.map_or(String::new(), |line| line + "\n"));
        }
        self.current.read(buffer)
    }
}

pub fn read(mut lines: Lines, roles: &Roles, note: &dyn Fn(String)) -> Result<Table> {
    let origin = lines.origin().to_owned();
    let mut sample = lines.by_ref().take(SAMPLED_LINES).collect::<Result<Vec<_>>>()?;
    let layout = layout::detect(&sample);
    for (index, line) in sample[..layout.lines_above].iter_mut().enumerate() {
        if line.chars().any(char::is_alphanumeric) && !line.starts_with("sep=") {
            note(format!(
                "{origin}, line {}: `{}` is taken for a title and skipped",
                index + 1,
                echo(line)
            ));
        }
        line.clear();
    }
    let joined =
        Joined { lines: sample.into_iter().map(Ok).chain(lines), current: Cursor::default() };
    let mut reader = layout::reader_settings(layout.delimiter).from_reader(joined);
    let mut next_row = |record: &mut StringRecord| loop {
        if !reader.read_record(record).map_err(|cause| Error::Input(cause.to_string()))? {
            return Ok::<_, Error>(None);
        }
        if record.iter().any(|cell| !tidy(cell).is_empty()) {
            return Ok(Some(reader.position().line() - 1));
        }
    };

    let mut record = StringRecord::new();
    let line = next_row(&mut record)?
        .ok_or_else(|| bad_input!("{origin} is empty; it needs a header and rows"))?;
    let header: Vec<String> = record.iter().map(|cell| tidy(cell).to_owned()).collect();
    require!(
        !header.iter().all(|name| name.is_empty() || looks_numeric(name)),
        "{origin}, line {line}: the table has no header; add a first row with a name for each column"
    );
    let numbers =
        if layout.delimiter == b';' { Numbers::with_decimal_commas() } else { Numbers::default() };
    let mut builder = Builder::new(&origin, header, roles, numbers)
        .map_err(|error| error.at(format!("{origin}, line {line}")))?;
    if builder.has_index_column() {
        note(format!("{origin}: the column of row numbers is not used as a feature"));
    }
    while let Some(line) = next_row(&mut record)? {
        builder.push((0..record.len()).map(|index| &record[index]), line)?;
    }
    builder.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    fn parse(text: &str) -> Result<Table> {
        read(
            Lines::new(text.as_bytes(), "t.csv".into(), 1 << 20).unwrap(),
            &Roles::default(),
            &|_| (),
        )
    }

    #[test]
    fn every_way_of_saving_gives_the_same_table() {
        let plain = parse("game,a,b,won\n7,0.5,1,1\n7,-2.25,0,0\n9,3,1,1\n").unwrap();
        assert_eq!(
            (plain.rows.row(1), &plain.labels[..], &plain.groups[..]),
            (&[(0, -2.25)][..], &[1.0, 0.0, 1.0][..], &[0, 0, 1][..])
        );
        for saved in [
            "\u{feff}game;a;b;won\r\n7;0,5;1;1\r\n7;-2,25;0;0\r\n9;3;1;1",
            "sep=;\ngame;a;b;won;\n7;0,5;1;1;\n7;-2,25;0;0;\n9;3;1;1;\n",
            "GAME\ta\tb\tWon\n7\t0,5\tTRUE\tyes\n7\t-2,25\tFALSE\tNo\n9\t3\ttrue\tWON\n",
            "My games, May\n\n game , \"a\" ,b,won\n7,\"0,5\", 1 ,1.0\n\n,,,\n7,\"-2,25\",0,0.0\n9,3e0,1,1\n",
            "Title,,,,\n,game,a,b,won\n0,7,0.5,1,True\n1,7,-2.25,0,False\n2,9,3,1,True\n",
            "Unnamed: 0,won,a,game,b\n0,1,0.5,7,1\n1,0,-2.25,7,0\n2,1,3,9,1\n",
        ] {
            assert_eq!(parse(saved).unwrap(), plain, "{saved}");
        }
    }

    #[test]
    fn faults_name_their_place() {
        for (text, expected) in [
            ("a,b,won\n1,2,1\n\n3,0\n", "t.csv, line 4: the row has 2 cells"),
            ("a,won\n1,2,1\n3,0,1\n4,0,0\n", "line 2: the row has 3 cells"),
            ("a,b,won\n1,2,1\n3,x,0\n", "line 3, column `b`: `x` is not a number"),
            ("a,b,won\n1,2,1\n3,inf,0\n", "line 3, column `b`: `inf` is too large"),
            ("a,b,won\n1,2,1\n3,4,2\n", "line 3, column `won`: `2` is no label"),
            ("a,b,won\n1,2,\n", "line 2, column `won`: the value is missing"),
            ("a,b,won\n\"1,234\",2,1\n", "line 2, column `a`: `1,234` is ambiguous"),
            ("a;b;won\n1,5;2.5;1\n", "`1,5` is ambiguous"),
            ("a,A,won\n1,2,1\n", "two columns are named"),
            ("1,2,1\n3,4,0\n", "no header"),
            ("a,won\n", "no rows"),
            ("", "is empty"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text:?} gave: {message}");
        }
    }

    #[test]
    fn a_gap_is_kept_and_refused_only_by_learners_that_need_numbers() {
        let table = parse("a,b,kind\n1,2,cat\n3,NaN,Dog\n4,,dog\n").unwrap();
        assert_eq!(
            (&table.label.levels[..], &table.labels[..]),
            (&["cat", "Dog"].map(String::from)[..], &[0.0, 1.0, 1.0][..])
        );
        assert!(
            table.require_numbers("mlp").unwrap_err().to_string().contains("line 3, column `b`")
        );
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(
            &["Title\ngame,a,b,won\n7,0.5,x,1\n7,\"2\",y,no\n", ";a;kind\n0;1,5;cat\n1;;dog\n"],
            parse,
        );
    }
}
