//! Reads the course framework's replay memory: lines such as `1, 0, 0 || 1`.

use super::builder::Builder;
use super::numbers::NumberReader;
use super::{Format, LABEL, Remark, Roles, TableFile, roles};
use crate::error::{Result, bad_input};
use crate::input::{Lines, echo};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Whether a line looks like a row of a replay memory.
pub fn is_row(line: &str) -> bool {
    let Some((values, label)) = line.split_once("||") else { return false };
    !values.contains('|') && !label.contains('|') && values.contains(DELIMITERS)
}

/// The columns are named `x1`, `x2` and so on.
pub fn read(mut lines: Lines, wanted: &Roles, tell: &dyn Fn(Remark)) -> Result<TableFile> {
    let mut builder: Option<Builder> = None;
    while let Some(line) = lines.next() {
        let line = line?;
        if !line.contains(char::is_alphanumeric) {
            continue;
        }
        let Some((values, label)) = line.split_once("||") else {
            return Err(bad_input!(
                "{}: the `||` and the label are missing. Complete the line or remove it",
                lines.place()
            ));
        };
        let cells = values.split(DELIMITERS).chain([label]);
        let cells: Vec<&str> = cells.map(|cell| cell.trim_matches([' ', '\t', '"'])).collect();

        let builder = match &mut builder {
            Some(builder) => builder,
            None => builder.insert(start(lines.origin(), cells.len() - 1, wanted, tell)?),
        };
        builder.push(cells.into_iter(), lines.number() as u64)?;
    }

    match builder {
        Some(builder) => builder.finish(tell),
        None => Err(bad_input!("{} is empty", lines.origin())),
    }
}

fn start(origin: &str, width: usize, wanted: &Roles, tell: &dyn Fn(Remark)) -> Result<Builder> {
    let mut header: Vec<String> = (1..=width).map(|column| format!("x{column}")).collect();
    header.push(LABEL.into());

    let mut usable = wanted.clone();
    for (flag, column) in [("--label", &mut usable.label), ("--group", &mut usable.group)] {
        if let Some(name) = column.take_if(|name| roles::find(&header, name).is_none()) {
            tell(Remark::Warning(format!(
                "{origin}: {flag} {} is not used. A replay memory has no header, \
                 so its columns are x1 to x{width} and {LABEL}",
                echo(&name)
            )));
        }
    }
    Builder::new(origin, Format::Memory, header, &usable, NumberReader::default())
        .map_err(|error| error.at(origin))
}
