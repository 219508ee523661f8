//! Choosing the columns of a paper's tables.

use crate::error::{Result, bad_input, require};
use crate::input::{echo, unknown};
use crate::render::{Paper, ResultTable, Role, Section};

/// What a heading is called on the command line: `win-rate` for "win rate", `interval` for
/// "95% CI", and `p` for "p (Holm)". The fields of the JSON, such as `ci95`, work too.
fn name_of(heading: &str) -> String {
    let lowercase = heading.to_lowercase();
    let words = lowercase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").replace("µs", "microseconds");
    match name.as_str() {
        "p-holm" | "p-value" => "p".into(),
        "ci" | "ci95" => "interval".into(),
        _ => name.replace("95-ci", "interval").replace("95-interval", "interval"),
    }
}

impl ResultTable {
    /// The names by which its columns can be chosen.
    pub fn column_names(&self) -> Vec<String> {
        self.sheet.header.iter().map(|heading| name_of(heading)).collect()
    }

    /// The naming columns and then the wanted ones, if it has them all.
    fn places_of(&self, wanted: &[String]) -> Option<Vec<usize>> {
        let names = self.column_names();
        let mut places: Vec<usize> = (0..self.naming_columns()).collect();
        for name in wanted {
            let place = names.iter().rposition(|other| other == name)?;
            if !places.contains(&place) {
                places.push(place);
            }
        }
        Some(places)
    }
}

/// The names in a list such as `win-rate,interval`, each of which some table has.
fn parse(list: &str, tables: &[&mut ResultTable]) -> Result<Vec<String>> {
    let mut known: Vec<String> = tables.iter().flat_map(|table| table.column_names()).collect();
    known.sort();
    known.dedup();

    let mut names = Vec::new();
    for given in list.split(',') {
        let name = name_of(given);
        require!(!name.is_empty(), "--columns has an empty name; write it as win-rate,interval");
        if !known.contains(&name) {
            return Err(unknown("column", given.trim(), &known).at("--columns"));
        }
        names.push(name);
    }
    Ok(names)
}

impl Paper {
    /// Each table gets the first of the lists whose columns it has, or else its usual columns.
    pub fn choose_columns(&mut self, lists: &[String]) -> Result<()> {
        let mut tables: Vec<&mut ResultTable> =
            self.sections.iter_mut().flat_map(Section::tables).collect();

        let mut chosen = vec![None; tables.len()];
        for list in lists {
            let wanted = parse(list, &tables)?;
            let mut is_used = false;
            for (table, choice) in tables.iter().zip(&mut chosen) {
                if choice.is_none() {
                    *choice = table.places_of(&wanted);
                    is_used |= choice.is_some();
                }
            }
            if !is_used {
                return Err(bad_input!(
                    "--columns {}: no table has all of these, or an earlier --columns has taken \
                     it. Give --columns once for each kind of table; without the flag, the \
                     output lists each table's columns",
                    echo(list)
                ));
            }
        }

        for (table, choice) in tables.iter_mut().zip(chosen) {
            let usual =
                (0..table.roles.len()).filter(|&place| table.roles[place] != Role::OnRequest);
            let places = choice.unwrap_or_else(|| usual.collect());
            table.keep(&places);
            for (heading, note) in &table.notes {
                if table.sheet.header.iter().any(|shown| shown == heading) {
                    table.caption += &format!(" {note}");
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_has_one_name_however_it_is_spelled() {
        for (name, spellings) in [
            ("win-rate", ["win rate", "win_rate", " Win-Rate"]),
            ("interval", ["95% CI", "ci95", "95% interval"]),
            ("p", ["p (Holm)", "p_value", "p"]),
        ] {
            assert_eq!(spellings.map(name_of), [name; 3]);
        }
    }
}
