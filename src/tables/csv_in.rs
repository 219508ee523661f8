//! Reads a CSV file, however a spreadsheet, pandas, NumPy or R saved it.

use std::io::{self, Cursor, Read};

use csv::StringRecord;

use super::builder::Builder;
use super::dialect::{self, Dialect, tidy};
use super::numbers::{NumberReader, looks_numeric};
use super::{Format, Remark, Roles, TableFile};
use crate::error::{Error, Result, bad_input, require};
use crate::input::{Lines, echo};

/// How many lines are looked at to find the delimiter and the header.
const SAMPLED_LINES: usize = 60;

/// Decoded lines joined up again for the CSV reader, which must see a quoted line break whole.
struct JoinedLines<I> {
    lines: I,
    delimiter: u8,
    current: Cursor<String>,
}

impl<I: Iterator<Item = Result<String>>> Read for JoinedLines<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.current.position() == self.current.get_ref().len() as u64;
        if is_used_up && let Some(line) = self.lines.next() {
            let mut line = line.map_err(io::Error::other)?;
            if self.delimiter == b' ' {
                line = dialect::with_single_spaces(&line);
            }
            self.current = Cursor::new(line + "\n");
        }
        self.current.read(buffer)
    }
}

/// Reads the next row that is not blank into `record`, and returns its line.
fn next_row(reader: &mut csv::Reader<impl Read>, record: &mut StringRecord) -> Result<Option<u64>> {
    while reader.read_record(record).map_err(|cause| Error::Input(cause.to_string()))? {
        if record.iter().any(|cell| !tidy(cell).is_empty()) {
            return Ok(Some(reader.position().line() - 1));
        }
    }
    Ok(None)
}

/// Blanks the lines above the header, so that the later ones keep their numbers.
fn skip_to_header(sample: &mut [String], dialect: &Dialect, origin: &str, tell: &dyn Fn(Remark)) {
    for (index, line) in sample[..dialect.lines_above].iter_mut().enumerate() {
        if line.chars().any(char::is_alphanumeric) && !line.starts_with("sep=") {
            tell(Remark::Note(format!(
                "{origin}, line {}: `{}` is taken for a title and skipped",
                index + 1,
                echo(line)
            )));
        }
        line.clear();
    }
    if let Some(header) = sample.get_mut(dialect.lines_above) {
        *header = dialect::without_comment_mark(header).to_owned();
    }
}

pub fn read(mut lines: Lines, roles: &Roles, tell: &dyn Fn(Remark)) -> Result<TableFile> {
    let origin = lines.origin().to_owned();
    let mut sample = lines.by_ref().take(SAMPLED_LINES).collect::<Result<Vec<_>>>()?;
    let dialect = dialect::detect(&sample);
    skip_to_header(&mut sample, &dialect, &origin, tell);

    let mut reader = dialect::reader_settings(dialect.delimiter).from_reader(JoinedLines {
        lines: sample.into_iter().map(Ok).chain(lines),
        delimiter: dialect.delimiter,
        current: Cursor::default(),
    });
    let mut record = StringRecord::new();
    let Some(line) = next_row(&mut reader, &mut record)? else {
        return Err(bad_input!("{origin} is empty; it needs a header and rows"));
    };

    let mut header: Vec<String> = record.iter().map(|cell| tidy(cell).to_owned()).collect();
    require!(
        !header.iter().all(|name| name.is_empty() || looks_numeric(name)),
        "{origin}, line {line}: the table has no header; \
         add a first row with a name for each column"
    );
    if dialect.has_row_names {
        header.insert(0, String::new());
    }

    let numbers = match dialect.delimiter {
        b';' => NumberReader::with_decimal_commas(),
        _ => NumberReader::default(),
    };
    let mut builder = Builder::new(&origin, Format::Csv, header, roles, numbers)
        .map_err(|error| error.at(format!("{origin}, line {line}")))?;
    while let Some(line) = next_row(&mut reader, &mut record)? {
        let is_comment = record[0] == *"#" || record[0].starts_with("# ");
        if is_comment && !builder.fits(record.len()) {
            tell(Remark::Note(format!("{origin}, line {line}: the comment is skipped")));
        } else {
            builder.push((0..record.len()).map(|index| &record[index]), line)?;
        }
    }
    builder.finish(tell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;
    use crate::tables::Table;

    fn parse(text: &str) -> Result<Table> {
        let lines = Lines::new(text.as_bytes(), encoding_rs::UTF_8, "t.csv".into(), 1 << 20);
        Ok(read(lines, &Roles::default(), &|_| ())?.table)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_table() {
        let plain = parse("game,a,b,won\n7,0.5,1,1\n7,-2.25,0,0\n9,3,1,1\n").unwrap();
        assert_eq!(plain.rows.row(1), [(0, -2.25)]);
        assert_eq!(plain.labels, [1.0, 0.0, 1.0]);
        assert_eq!(plain.groups, [0, 0, 1]);
        for saved in [
            "\u{feff}game;a;b;won\r\n7;0,5;1;1\r\n7;-2,25;0;0\r\n9;3;1;1",
            "sep=;\ngame;a;b;won;\n7;0,5;1;1;\n7;-2,25;0;0;\n9;3;1;1;\n",
            "GAME\ta\tb\tWon\n7\t0,5\tTRUE\tyes\n7\t-2,25\tFALSE\tNo\n9\t3\ttrue\tWON\n",
            "My games, May\n\n game , \"a\" ,b,won\n7,\"0,5\", 1 ,1.0\n\n\
             ,,,\n7,\"-2,25\",0,0.0\n9,3e0,1,1\n",
            "Title,,,,\n,game,a,b,won\n0,7,0.5,1,True\n1,7,-2.25,0,False\n2,9,3,1,True\n",
            "Unnamed: 0,won,a,game,b\n0,1,0.5,7,1\n1,0,-2.25,7,0\n2,1,3,9,1\n",
            "# game,a,b,won\n7.0e+00,5.0e-01,1,1\n7.0e+00,-2.25,0,0\n9.0e+00,3,1,1\n# end\n",
            "# game a b won\n7  0.50 1 1\n7 -2.25 0 0\n9  3.00 1 1\n",
            "\"game\" \"a\" \"b\" \"won\"\n\"4\" 7 0.5 1 1\n\"2\" 7 -2.25 0 0\n\"8\" 9 3 1 1\n",
            "game,a,b,won\n1,7,0.5,1,1\n2,7,-2.25,0,0\n3,9,3,1,1\n",
            ",,game,a,,b,note,won\nu,0,7,0.5,,1,,1\nu,1,7,-2.25,,0,NA,0\nv,0,9,3,,1,,1\n",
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
            ("a,a,won\n1,2,1\n", "two columns are named"),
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
        assert_eq!(table.label.levels, ["cat", "Dog"]);
        assert_eq!(table.labels, [0.0, 1.0, 1.0]);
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
