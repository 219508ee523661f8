//! Weka's ARFF: typed attributes, `?` for a missing value, dense and sparse rows, and weights.

mod attribute;
mod dates;
mod pieces;
mod write;

use std::collections::HashMap;

use self::attribute::{Attribute, AttributeType};
use self::pieces::Token;
use super::draft::Draft;
use super::roles::Role;
use super::{Column, Format, LABEL, Remark, Roles, Table, TableFile, labels, numbers};
use crate::error::{Result, bad_input, require};
use crate::input::{Lines, echo};

pub use self::write::{arff_without_groups, header};

/// A row is stored once for each unit of its weight, so the weight must stay small.
const HEAVIEST_ROW: f64 = 1000.0;

/// Whether a line is one that an ARFF file can start with.
pub fn is_declaration(line: &str) -> bool {
    let line = line.trim().to_lowercase();
    line.starts_with("@relation") || line.starts_with("@attribute")
}

pub fn read(mut lines: Lines, wanted: &Roles, tell: &dyn Fn(Remark)) -> Result<TableFile> {
    let attributes = attribute::read_header(&mut lines, tell)?;
    let names: Vec<String> = attributes.iter().map(|one| one.column.name.clone()).collect();
    let draft = Draft::new(lines.origin(), Format::Arff, &names, wanted)
        .map_err(|error| error.at(lines.origin()))?;

    let mut reader =
        RowReader { attributes, draft, groups: HashMap::new(), unlabelled: 0, weighted: 0 };
    while let Some(line) = lines.next() {
        reader.push(&line?, lines.number()).map_err(|error| error.at(lines.place()))?;
    }
    reader.finish(wanted.regression, tell)
}

struct RowReader {
    attributes: Vec<Attribute>,
    draft: Draft,
    /// The number of each group, by the bits of its value.
    groups: HashMap<u64, u32>,
    /// How many rows had no class.
    unlabelled: usize,
    /// How many rows had a weight above 1.
    weighted: usize,
}

impl RowReader {
    fn push(&mut self, text: &str, line: usize) -> Result<()> {
        let pieces = pieces::split(text)?;
        if pieces.is_empty() {
            return Ok(());
        }
        let (pieces, weight) = split_off_weight(&pieces)?;
        let cells = cells(pieces, self.attributes.len())?;

        let Draft { origin, roles, table, first_non_numbers, .. } = &mut self.draft;
        let mut row = Vec::new();
        let mut label = f64::NAN;
        let mut group = None;
        for (place, attribute) in self.attributes.iter_mut().enumerate() {
            match roles[place] {
                Role::Feature(column) => row.push((column, attribute.value(cells[place])?)),
                Role::Label => label = attribute.value(cells[place])?,
                Role::Group => group = Some(attribute.value(cells[place])?),
                Role::RowNames | Role::Spacer | Role::Ignored => {}
            }
        }
        if label.is_nan() {
            self.unlabelled += 1;
            return Ok(());
        }

        row.retain(|&(_, value)| value != 0.0);
        for &(column, value) in &row {
            if value.is_nan() {
                first_non_numbers[column as usize].get_or_insert_with(|| {
                    let name = echo(&table.columns[column as usize].name);
                    format!("{origin}, line {line}, attribute `{name}`: the value is missing")
                });
            }
        }

        let next_group = self.groups.len() as u32;
        let group = match group {
            Some(value) if value.is_nan() => {
                return Err(bad_input!("the group is missing. Fill it in or remove the row"));
            }
            Some(value) => *self.groups.entry(value.to_bits()).or_insert(next_group),
            None => table.len() as u32,
        };
        // The copies share a group, so that none is held out while another is learned.
        for _ in 0..weight {
            table.push(&row, label, group);
        }
        self.weighted += usize::from(weight > 1);
        Ok(())
    }

    fn finish(self, is_regression: bool, tell: &dyn Fn(Remark)) -> Result<TableFile> {
        let mut draft = self.draft;
        let origin = draft.origin.clone();
        let note = |text: String| tell(Remark::Note(format!("{origin}: {text}")));
        require!(draft.table.len() > 0, "{origin} has no row with a class; add some under @data");
        if self.unlabelled > 0 {
            note(format!("rows whose class is missing are skipped: {}", self.unlabelled));
        }
        if self.weighted > 0 {
            note(format!("rows with a weight count that many times: {}", self.weighted));
        }

        for (Attribute { column, kind, .. }, role) in self.attributes.into_iter().zip(&draft.roles)
        {
            let name = echo(&column.name);
            match *role {
                Role::Feature(place) => {
                    if matches!(kind, AttributeType::Date(_)) {
                        note(format!("the dates in `{name}` count as milliseconds since 1970"));
                    }
                    if !column.is_numeric() {
                        draft.first_non_numbers[place as usize] =
                            Some(format!("{origin}: attribute `{name}` is nominal"));
                    }
                    draft.table.columns[place as usize] = column;
                }
                Role::Label => draft.table.label = column,
                Role::Spacer => note("an attribute without a name is left out".into()),
                Role::Group | Role::RowNames | Role::Ignored => {}
            }
        }

        settle_label(&mut draft.table, is_regression).map_err(|error| error.at(&origin))?;
        draft.finish(tell)
    }
}

/// A row without the `{5}` at its end, and that weight.
fn split_off_weight(pieces: &[Token]) -> Result<(&[Token], usize)> {
    let [row @ .., Token::Open, Token::Text(text), Token::Close] = pieces else {
        return Ok((pieces, 1));
    };
    if row.is_empty() {
        return Ok((pieces, 1));
    }
    let weight: f64 = text.parse().unwrap_or(f64::NAN);
    require!(
        weight.fract() == 0.0 && (1.0..=HEAVIEST_ROW).contains(&weight),
        "the row's weight is `{}`, but only whole weights from 1 to {HEAVIEST_ROW} can be used. \
         Scale and round the weights, or remove them",
        echo(text)
    );
    Ok((row, weight as usize))
}

/// A row's cell for each attribute, with `None` for those that a sparse row omits.
fn cells(pieces: &[Token], width: usize) -> Result<Vec<Option<&Token>>> {
    let [Token::Open, rest @ ..] = pieces else {
        require!(
            pieces.len() == width,
            "the row has {} values for {width} attributes. Give it one for each",
            pieces.len()
        );
        return Ok(pieces.iter().map(Some).collect());
    };

    let malformed = || {
        bad_input!("write a sparse row as {{INDEX VALUE, …}}, with indices from 0 to {}", width - 1)
    };
    let (pairs, [Token::Close]) = rest.as_chunks() else { return Err(malformed()) };
    let mut cells = vec![None; width];
    for [index, value] in pairs {
        let Token::Text(index) = index else { return Err(malformed()) };
        match index.parse::<usize>() {
            Ok(index) if index < width => cells[index] = Some(value),
            _ => return Err(malformed()),
        }
    }
    Ok(cells)
}

/// Makes a numeric label one of classes, unless it is wanted as a number.
fn settle_label(table: &mut Table, is_regression: bool) -> Result<()> {
    if is_regression {
        require!(
            table.label.is_numeric(),
            "the label `{}` is nominal, so it has no number to predict; drop --regression",
            echo(&table.label.name)
        );
        return Ok(());
    }
    if table.label.is_numeric() {
        return table.classify_labels();
    }

    // For `won`, class 1 must mean a win, in whichever order the header lists the two.
    let truths: Option<Vec<bool>> =
        table.label.levels.iter().map(|level| numbers::truth(level)).collect();
    if let Some(truths) = truths
        && truths.len() == 2
        && table.label.name.eq_ignore_ascii_case(LABEL)
    {
        for label in &mut table.labels {
            *label = truths[*label as usize].into();
        }
        table.label = Column::binary(LABEL);
    }
    labels::require_few_classes(&table.label.name, table.label.levels.len(), false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;
    use crate::learn::{Growth, Tree};

    const HEADER: &str = "% note\n@RELATION 'a b'\n@attribute 'x y' REAL\n\
                          @attribute kind {'a, b',c}\n@attribute class{p,q}\n@data\n";

    fn parse(text: &str) -> Result<Table> {
        let lines = Lines::new(text.as_bytes(), encoding_rs::UTF_8, "t.arff".into(), 1 << 20);
        Ok(read(lines, &Roles::default(), &|_| ())?.table)
    }

    #[test]
    fn dense_and_sparse_rows_read_alike() {
        let table = parse(&format!("{HEADER}1.5, 'a, b', q % why\n\n0,c,p\n")).unwrap();
        assert_eq!(table.rows.row(0), [(0, 1.5)]);
        assert_eq!(table.rows.row(1), [(1, 1.0)]);
        assert_eq!(table.labels, [1.0, 0.0]);
        assert_eq!(parse(&format!("{HEADER}{{0 1.5, 2 q}}\n{{1 c}}")).unwrap(), table);
    }

    #[test]
    fn a_weight_repeats_its_row_within_one_group_and_a_row_without_a_class_is_skipped() {
        let table = parse(&format!("{HEADER}1,c,p,{{3}}\n2,c,?\n{{0 3, 2 q}}, {{2}}")).unwrap();
        assert_eq!(table.labels, [0.0, 0.0, 0.0, 1.0, 1.0]);
        assert_eq!(table.groups, [0, 0, 0, 3, 3]);
    }

    #[test]
    fn groups_are_read_from_a_string_and_from_a_number() {
        for kind in ["string", "numeric"] {
            let header =
                format!("@attribute game {kind}\n@attribute x real\n@attribute won {{0,1}}");
            let table = parse(&format!("{header}\n@data\n7,1,0\n7,2,1\n9,3,1")).unwrap();
            assert_eq!(table.groups, [0, 0, 1]);
            assert_eq!(table.names(), ["x"]);
        }
    }

    #[test]
    fn faults_name_their_line_and_cause() {
        for (text, expected) in [
            (format!("{HEADER}1,c"), "line 7: the row has 2 values"),
            (format!("{HEADER}1,d,p"), "line 7: attribute `kind`: unknown value `d`"),
            (format!("{HEADER}\nx,c,p"), "line 8: attribute `x y`: `x` is not a number"),
            (format!("{HEADER}1,,p"), "the value is empty"),
            (format!("{HEADER}1,c,?"), "no row with a class"),
            (format!("{HEADER}1,c,p,{{0.5}}"), "line 7: the row's weight is `0.5`"),
            (format!("{HEADER}1,'c,p"), "line 7: a quote is not closed"),
            (format!("{HEADER}{{9 1}}"), "line 7: write a sparse row"),
            (
                "@relation r\n@atribute a real".into(),
                "line 2: unknown declaration `@atribute`; did you mean `@attribute`?",
            ),
            ("@attribute a relational".into(), "line 1: write @attribute"),
            ("@attribute a real".into(), "ends before @data"),
        ] {
            let message = parse(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        let plain = format!("{HEADER}1.5,'a, b',q\n?,c,p\n{{0 2, 1 c}}\n3,?,q\n4,c,p,{{2}}");
        let dated = "@attribute d date yyyy-MM\n@attribute s string\n@attribute c {p,q}\n@data\n\
                     2020-01,u,p\n2021-02,v,q";
        fuzz(&[&plain, dated], |text| -> Result<String> {
            let table = parse(text)?;
            table.require_varied_labels()?;
            let rows: Vec<usize> = (0..table.len()).collect();
            Ok(Tree::fit(&table, &rows, Growth::C45).text(&table.columns, &table.label))
        });
    }
}
