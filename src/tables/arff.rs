//! Weka's ARFF: numeric and nominal attributes, `?` for a missing value, dense and sparse rows.

use std::collections::HashMap;

use super::Roles;
use super::builder::{Role, assign_roles};
use super::numbers::{self, Numbers};
use crate::error::{Result, bad_input, require};
use crate::input::limits::{self, within};
use crate::input::names::{echo, unknown};
use crate::input::text::Lines;
use crate::tables::table::{Column, GROUP, LABEL, Table};

fn quoted(name: &str) -> String {
    let is_plain =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    if is_plain {
        name.into()
    } else {
        format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'"))
    }
}

pub fn header(table: &Table) -> String {
    let attribute = |column: &Column| {
        let levels = column.levels.iter().map(|level| quoted(level)).collect::<Vec<_>>().join(",");
        format!(
            "@attribute {} {}\n",
            quoted(&column.name),
            if column.is_numeric() { "numeric".into() } else { format!("{{{levels}}}") }
        )
    };
    let attributes: String = [&Column::numeric(GROUP)]
        .into_iter()
        .chain(&table.columns)
        .chain([&table.label])
        .map(attribute)
        .collect();
    format!("@relation games\n\n{attributes}\n@data\n")
}

/// The words of a line up to a `%` comment. Each brace is a word, and quotes hold anything.
/// With `has_gaps`, two commas in a row have an empty word between them.
fn words(line: &str, has_gaps: bool) -> Result<Vec<String>> {
    let (mut words, mut characters, mut awaits_word) = (Vec::new(), line.chars().peekable(), true);
    while let Some(first) = characters.next().filter(|&c| c != '%') {
        match first {
            ',' => words
                .extend((std::mem::replace(&mut awaits_word, true) && has_gaps).then(String::new)),
            _ if first.is_whitespace() => {}
            '{' | '}' => words.push(first.into()),
            '\'' | '"' => {
                let (mut word, unclosed) =
                    (String::new(), || bad_input!("a quote is not closed; close it"));
                while let Some(next) =
                    Some(characters.next().ok_or_else(unclosed)?).filter(|&next| next != first)
                {
                    word.push(if next == '\\' {
                        characters.next().ok_or_else(unclosed)?
                    } else {
                        next
                    });
                }
                words.push(word);
            }
            _ => words.push(
                [first]
                    .into_iter()
                    .chain(std::iter::from_fn(|| {
                        characters.next_if(|&c| !c.is_whitespace() && !",{}%".contains(c))
                    }))
                    .collect(),
            ),
        }
        awaits_word &= first == ',' || first.is_whitespace();
    }
    Ok(words)
}

fn attribute(words: &[String]) -> Result<Column> {
    match words {
        [name, kind, ..]
            if ["numeric", "real", "integer"].contains(&kind.to_lowercase().as_str()) =>
        {
            Ok(Column::numeric(name))
        }
        [name, open, levels @ .., close] if open == "{" && close == "}" && !levels.is_empty() => {
            within("the number of values", levels.len(), 1, limits::COLUMNS)?;
            let doubled =
                levels.iter().enumerate().find(|(index, level)| levels[..*index].contains(level));
            require!(
                doubled.is_none(),
                "the value `{}` is listed twice; keep one",
                echo(doubled.map_or("", |(_, level)| level))
            );
            Ok(Column { name: name.clone(), levels: levels.to_vec() })
        }
        _ => Err(bad_input!(
            "write @attribute NAME numeric, or @attribute NAME {{a,b,c}}; other types cannot be learned from"
        )),
    }
}

fn read_header(lines: &mut Lines) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    while let Some(line) = lines.next().transpose()? {
        let read = words(&line, false).and_then(|words| {
            match words.first().map(|word| word.to_lowercase()).as_deref() {
                None | Some("@relation") => Ok(false),
                Some("@attribute") => {
                    attribute(&words[1..]).map(|column| columns.push(column)).map(|()| false)
                }
                Some("@data") => {
                    within("the number of attributes", columns.len(), 2, limits::COLUMNS)
                        .map(|_| true)
                }
                Some(other) => {
                    Err(unknown("declaration", other, ["@relation", "@attribute", "@data"]))
                }
            }
        });
        if read.map_err(|error| error.at(lines.place()))? {
            return Ok(columns);
        }
    }
    Err(bad_input!("{}: the file ends before @data; add that line and the rows", lines.place()))
}

fn value(column: &Column, word: &str) -> Result<f64> {
    let place = || format!("attribute `{}`", echo(&column.name));
    let level = |is_same: &dyn Fn(&String) -> bool| column.levels.iter().position(is_same);
    match level(&|level| level == word).or_else(|| level(&|level| level.eq_ignore_ascii_case(word)))
    {
        Some(level) => Ok(level as f64),
        None if word == "?" => Ok(f64::NAN),
        None if word.is_empty() => {
            Err(bad_input!("{}: the value is empty; write ? for a missing one", place()))
        }
        None if column.is_numeric() => Numbers::default()
            .parse(word, place)?
            .ok_or_else(|| bad_input!("{}: `{}` is not a number; correct it", place(), echo(word))),
        None => Err(unknown("value", word, &column.levels).at(place())),
    }
}

fn row(columns: &[Column], words: &[String]) -> Result<Vec<f64>> {
    if words[0] != "{" {
        require!(
            words.len() == columns.len(),
            "the row has {} values for {} attributes. Give it one for each",
            words.len(),
            columns.len()
        );
        return columns.iter().zip(words).map(|(column, word)| value(column, word)).collect();
    }
    let malformed = || {
        bad_input!(
            "write a sparse row as {{INDEX VALUE, …}}, with indices from 0 to {}",
            columns.len() - 1
        )
    };
    let (mut values, (pairs, rest)) = (vec![0.0; columns.len()], words[1..].as_chunks());
    (rest == ["}"]).then_some(()).ok_or_else(malformed)?;
    for [index, word] in pairs {
        let index: usize =
            index.parse().ok().filter(|&index| index < columns.len()).ok_or_else(malformed)?;
        values[index] = value(&columns[index], word)?;
    }
    Ok(values)
}

/// Makes a numeric label one of classes, unless it is wanted as a number.
fn settle_label(table: &mut Table, is_regression: bool) -> Result<()> {
    let truths: Option<Vec<bool>> =
        table.label.levels.iter().map(|level| numbers::truth(level)).collect();
    if let Some(truths) =
        truths.filter(|truths| truths.len() == 2 && table.label.name.eq_ignore_ascii_case(LABEL))
    {
        table.labels.iter_mut().for_each(|label| *label = truths[*label as usize].into());
        table.label = Column::binary(LABEL);
    }
    require!(
        !is_regression || table.label.is_numeric(),
        "the label `{}` is nominal, so it has no number to predict; drop --regression",
        table.label.name
    );
    if table.label.is_numeric() && !is_regression {
        table.classify_labels()?;
    }
    within("the number of classes", table.label.levels.len(), 0, limits::CLASSES).map(drop)
}

pub fn read(mut lines: Lines, wanted: &Roles) -> Result<Table> {
    let columns = read_header(&mut lines)?;
    let roles =
        assign_roles(&columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>(), wanted)
            .map_err(|error| error.at(lines.place()))?;
    let with_role = |is_wanted: fn(&Role) -> bool| {
        columns
            .iter()
            .zip(&roles)
            .filter(move |(_, role)| is_wanted(role))
            .map(|(column, _)| column.clone())
    };
    let label = with_role(|role| *role == Role::Label).next().unwrap_or_default();
    let mut table = Table {
        columns: with_role(|role| matches!(role, Role::Feature(_))).collect(),
        label,
        ..Table::default()
    };
    let nominal = table.columns.iter().find(|column| !column.is_numeric());
    table.first_non_number = nominal
        .map(|column| format!("{}: attribute `{}` is nominal", lines.origin(), echo(&column.name)));
    let mut groups = HashMap::new();
    while let Some(line) = lines.next().transpose()? {
        let words = words(&line, true).map_err(|error| error.at(lines.place()))?;
        if words.is_empty() {
            continue;
        }
        let (mut cells, mut label, mut group) = (Vec::new(), 0.0, table.len() as u32);
        for ((value, role), column) in row(&columns, &words)
            .map_err(|error| error.at(lines.place()))?
            .into_iter()
            .zip(&roles)
            .zip(&columns)
        {
            if value.is_nan() {
                let gap = format!(
                    "{}, attribute `{}`: the value is missing",
                    lines.place(),
                    echo(&column.name)
                );
                require!(matches!(role, Role::Feature(_)), "{gap}. Fill it in or remove the row");
                table.first_non_number.get_or_insert(gap);
            }
            let next_group = groups.len() as u32;
            match *role {
                Role::Feature(column) => cells.extend((value != 0.0).then_some((column, value))),
                Role::Label => label = value,
                Role::Group => group = *groups.entry(value.to_bits()).or_insert(next_group),
                Role::Index | Role::Blank => {}
            }
        }
        table.push(&cells, label, group);
    }
    require!(
        !table.columns.is_empty(),
        "{} has no attribute to learn from; add one",
        lines.origin()
    );
    settle_label(&mut table, wanted.regression).map_err(|error| error.at(lines.origin()))?;
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    const HEADER: &str = "% note\n@RELATION 'a b'\n@attribute 'x y' REAL\n@attribute kind {'a, b',c}\n@attribute class{p,q}\n@data\n";

    fn parse(text: &str) -> Result<Table> {
        read(Lines::new(text.as_bytes(), "t.arff".into(), 1 << 20).unwrap(), &Roles::default())
    }

    #[test]
    fn dense_and_sparse_rows_read_alike() {
        let table = parse(&format!("{HEADER}1.5, 'a, b', q % why\n\n0,c,p\n")).unwrap();
        assert_eq!(
            (table.rows.row(0), table.rows.row(1), &table.labels[..]),
            (&[(0, 1.5)][..], &[(1, 1.0)][..], &[1.0, 0.0][..])
        );
        assert_eq!(parse(&format!("{HEADER}{{0 1.5, 2 q}}\n{{1 c}}")).unwrap(), table);
    }

    #[test]
    fn faults_name_their_line_and_cause() {
        for (text, expected) in [
            (format!("{HEADER}1,c"), "line 7: the row has 2 values"),
            (format!("{HEADER}1,d,p"), "line 7: attribute `kind`: unknown value `d`"),
            (format!("{HEADER}\nx,c,p"), "line 8: attribute `x y`: `x` is not a number"),
            (format!("{HEADER}1,,p"), "the value is empty"),
            (format!("{HEADER}1,c,?"), "line 7, attribute `class`: the value is missing"),
            (format!("{HEADER}1,'c,p"), "line 7: a quote is not closed"),
            (format!("{HEADER}{{9 1}}"), "line 7: write a sparse row"),
            (
                "@relation r\n@atribute a real".into(),
                "line 2: unknown declaration `@atribute`; did you mean `@attribute`?",
            ),
            ("@attribute a string".into(), "line 1: write @attribute"),
            ("@attribute a real".into(), "ends before @data"),
        ] {
            let message = parse(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&[&format!("{HEADER}1.5,'a, b',q\n?,c,p\n{{0 2, 1 c}}\n3,?,q\n4,c,p")], |text| {
            let table = parse(text)?;
            table.require_varied_labels()?;
            Ok::<_, crate::error::Error>(
                crate::learn::tree::Tree::fit(
                    &table,
                    &(0..table.len()).collect::<Vec<_>>(),
                    crate::learn::tree::Growth::C45,
                )
                .text(&table.columns, &table.label),
            )
        });
    }
}
