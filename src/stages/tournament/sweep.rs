//! Sweeps: a pairing for each value of one bot option, or for each pair of values of two.

use serde::{Deserialize, Serialize};

use crate::bots::spec::{Spec, quoted};
use crate::error::{Result, bad_input, require};
use crate::input::limits::{self, within};
use crate::input::names::echo;

const OPPONENT: &str = "against.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    /// An option of the first bot, or of the opponent if it starts with `against.`.
    pub option: String,
    pub values: Vec<String>,
}

/// `FROM..TO[:STEP]`, both ends included.
fn range(from: &str, rest: &str) -> Result<Vec<String>> {
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let range = number(from)
        .zip(number(to))
        .zip(number(step))
        .filter(|((from, to), step)| from <= to && *step > 0.0);
    let ((from, to), step) = range.ok_or_else(|| {
        bad_input!("write a range as FROM..TO or FROM..TO:STEP, rising, as in 0..1:0.1")
    })?;
    let count = within(
        "the number of values",
        ((to - from) / step + 1e-9).floor() + 1.0,
        1.0,
        limits::SWEEP as f64,
    )?;
    Ok((0..count as u32)
        .map(|nth| (((from + f64::from(nth) * step) * 1e9).round() / 1e9).to_string())
        .collect())
}

impl Dimension {
    fn parse(text: &str) -> Result<Self> {
        let (option, list) = text
            .split_once('=')
            .ok_or_else(|| bad_input!("write OPTION=VALUES, as in samples=1,2,4 or depth=1..8"))?;
        let mut values: Vec<String> = Vec::new();
        for item in list.split(',').map(str::trim) {
            let ends = item
                .split_once("..")
                .filter(|_| item.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
            for value in
                ends.map_or_else(|| Ok(vec![item.into()]), |(from, rest)| range(from, rest))?
            {
                require!(
                    !value.is_empty() && !values.contains(&value),
                    "a value is empty or given twice; list each once"
                );
                values.push(value);
            }
            within("the number of values", values.len(), 1, limits::SWEEP)?;
        }
        Ok(Self { option: option.trim().into(), values })
    }
}

pub fn dimensions(texts: &[String]) -> Result<Vec<Dimension>> {
    require!(texts.len() <= 2, "a sweep varies one or two options; this one has {}", texts.len());
    let parsed = |text: &String| {
        Dimension::parse(text).map_err(|error| error.at(format_args!("sweep `{}`", echo(text))))
    };
    let dimensions = texts.iter().map(parsed).collect::<Result<Vec<_>>>()?;
    within(
        "the sweep's number of pairings",
        dimensions.iter().map(|dimension| dimension.values.len()).product(),
        1,
        limits::SWEEP,
    )?;
    Ok(dimensions)
}

/// The entrants and their pairings, with the last dimension changing fastest.
pub fn grid(bots: &[Spec], dimensions: &[Dimension]) -> Result<(Vec<Spec>, Vec<[usize; 2]>)> {
    let [first, second] = bots else {
        return Err(bad_input!("a sweep needs one bot in --bots and its opponent in --against"));
    };
    let mut cells = vec![[first.clone(), second.clone()]];
    for Dimension { option, values } in dimensions {
        let (side, key) =
            option.strip_prefix(OPPONENT).map_or((0, option.as_str()), |key| (1, key));
        let varied = |(cell, value): (&[Spec; 2], &String)| {
            let (mut cell, setting) = (cell.clone(), format!("{key}={}", quoted(value)));
            let name = cell[side].name.as_ref().map(|name| format!("{name} {setting}"));
            cell[side] = Spec { name, ..Spec::parse(&format!("{}:{setting}", cell[side].text))? };
            Ok(cell)
        };
        cells = cells
            .iter()
            .flat_map(|cell| values.iter().map(move |value| (cell, value)))
            .map(varied)
            .collect::<Result<_>>()?;
    }
    let mut entrants: Vec<(usize, Spec)> = Vec::new();
    let mut enter = |entrant: (usize, Spec)| {
        entrants.iter().position(|known| *known == entrant).unwrap_or_else(|| {
            entrants.push(entrant);
            entrants.len() - 1
        })
    };
    let pairings = cells.into_iter().map(|[a, b]| [enter((0, a)), enter((1, b))]).collect();
    within("the sweep's number of bots", entrants.len(), 2, limits::BOTS)?;
    Ok((entrants.into_iter().map(|(_, spec)| spec).collect(), pairings))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    #[test]
    fn two_dimensions_give_a_grid_and_ranges_include_both_ends() {
        let dimensions = dimensions(&["p=0..0.3:0.1".into(), "against.depth=2,4".into()]).unwrap();
        let (bots, pairings) =
            grid(&Spec::parse_list("nontrump:name=n,rdeep").unwrap(), &dimensions).unwrap();
        assert_eq!((bots.len(), pairings.len()), (6, 8));
        assert_eq!(pairings[7].map(|bot| bots[bot].label()), ["n p=0.3", "rdeep:depth=4"]);
        for wrong in ["p", "p=", "p=1,1", "p=3..1", "p=0..1:0", "p=0..1e99", "p=0..nan"] {
            assert!(super::dimensions(&[wrong.into()]).is_err(), "{wrong}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&["p=0..0.3:0.1,2", "against.depth=2,4..6"], |text| {
            grid(&Spec::parse_list("rand,rdeep:name=x")?, &dimensions(&[text.into()])?)
        });
    }
}
