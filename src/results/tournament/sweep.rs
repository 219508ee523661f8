//! Sweeps: a pairing for each combination of the values of some bot options.

use serde::{Deserialize, Serialize};

use crate::bots::{Spec, quoted};
use crate::error::{Result, bad_input, require};
use crate::input::{echo, limits, within};

const OPPONENT: &str = "against.";
/// What stands for an option where the values are the bots in `--against`.
const OPPONENTS: &str = "the opponent";
/// These pick one bot of `A+B`.
const PHASES: [&str; 2] = ["phase1.", "phase2."];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    /// An option of the first bot, or of the opponent if it starts with `against.`.
    pub option: String,
    pub values: Vec<String>,
}

/// The values of `FROM..TO[:STEP]`, with both ends.
fn range(from: &str, rest: &str) -> Result<Vec<String>> {
    let malformed =
        || bad_input!("write a range as FROM..TO or FROM..TO:STEP, rising, as in 0..1:0.1");
    let number = |text: &str| match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(malformed()),
    };
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let from = number(from)?;
    let to = number(to)?;
    let step = number(step)?;
    if from > to || step <= 0.0 {
        return Err(malformed());
    }

    // Decimals are not exact in a computer: 0.3 / 0.1 is just under 3, and 3 × 0.1 just over 0.3.
    let count = ((to - from) / step + 1e-9).floor() + 1.0;
    within("the number of values", count, 1.0, limits::SWEEP as f64)?;
    let mut values = Vec::new();
    for index in 0..count as u32 {
        let value = from + f64::from(index) * step;
        values.push(((value * 1e9).round() / 1e9).to_string());
    }
    Ok(values)
}

/// One item of a list: a range of numbers, or a single value.
fn item_values(item: &str) -> Result<Vec<String>> {
    let starts_as_number = item.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    match item.split_once("..") {
        Some((from, rest)) if starts_as_number => range(from, rest),
        _ => Ok(vec![item.into()]),
    }
}

impl Dimension {
    fn parse(text: &str) -> Result<Self> {
        let Some((option, list)) = text.split_once('=') else {
            return Err(bad_input!("write OPTION=VALUES, as in samples=1,2,4 or depth=1..8"));
        };
        let mut values: Vec<String> = Vec::new();
        for item in list.split(',') {
            for value in item_values(item.trim())? {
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

    pub fn varies_opponent(&self) -> bool {
        self.option.starts_with(OPPONENT) || self.lists_opponents()
    }

    /// A sweep against several opponents is a grid, and they are its last dimension.
    pub fn of_opponents(opponents: &[Spec]) -> Self {
        let values = opponents.iter().map(|spec| spec.label().into()).collect();
        Self { option: OPPONENTS.into(), values }
    }

    pub fn lists_opponents(&self) -> bool {
        self.option == OPPONENTS
    }

    /// Whether it is an option with several values, whose effect can be tested.
    pub fn has_effect(&self) -> bool {
        self.values.len() > 1 && !self.lists_opponents()
    }

    /// The values as numbers, if all are.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let number = |text: &String| text.parse::<f64>().ok().filter(|value| value.is_finite());
        self.values.iter().map(number).collect()
    }

    pub fn vary_only_opponent(sweep: &[Self]) -> bool {
        !sweep.is_empty() && sweep.iter().all(Self::varies_opponent)
    }

    /// The option's key, and the part of the bot that it goes to.
    fn target(&self, bot: &Spec) -> Result<(&str, usize)> {
        let key = self.option.strip_prefix(OPPONENT).unwrap_or(&self.option);
        for (part, prefix) in PHASES.iter().enumerate() {
            if let Some(key) = key.strip_prefix(prefix) {
                require!(
                    bot.parts.len() == 2,
                    "`{prefix}` picks one bot of A+B, but `{}` is a single bot; leave it out",
                    echo(&bot.text)
                );
                return Ok((key, part));
            }
        }

        let takers = bot.parts_taking(key);
        let whose = if self.varies_opponent() { OPPONENT } else { "" };
        require!(
            takers.len() <= 1,
            "both bots in `{}` have the option `{key}`; write {whose}phase1.{key} to vary the \
             first, or {whose}phase2.{key} for the second",
            echo(&bot.text)
        );
        // If no part takes the option, building the last one says which options it has.
        Ok((key, takers.last().copied().unwrap_or(bot.parts.len() - 1)))
    }

    /// The bot with each of the values.
    fn variants(&self, bot: &Spec) -> Result<Vec<Spec>> {
        let (key, part) = self.target(bot)?;
        let mut variants = Vec::new();
        for value in &self.values {
            let mut variant = bot
                .with_option(part, key, value)
                .map_err(|error| error.at(format_args!("sweep over `{}`", echo(key))))?;
            if let Some(name) = &bot.name {
                let option = self.option.strip_prefix(OPPONENT).unwrap_or(&self.option);
                variant.name = Some(format!("{name} {option}={}", quoted(value)));
            }
            variants.push(variant);
        }
        Ok(variants)
    }
}

pub fn dimensions(texts: &[String]) -> Result<Vec<Dimension>> {
    let mut dimensions: Vec<Dimension> = Vec::new();
    let mut pairings: usize = 1;
    for text in texts {
        let dimension = Dimension::parse(text)
            .map_err(|error| error.at(format_args!("sweep `{}`", echo(text))))?;
        require!(
            dimensions.iter().all(|earlier| earlier.option != dimension.option),
            "`{}` is swept twice; list all of its values at once",
            echo(&dimension.option)
        );
        pairings = pairings.saturating_mul(dimension.values.len());
        dimensions.push(dimension);
    }
    within("the sweep's number of pairings", pairings, 1, limits::SWEEP)?;
    Ok(dimensions)
}

/// The entrants and their pairings, with the opponent changing fastest, and then the last
/// dimension.
pub fn grid(
    bot: &Spec,
    opponents: &[Spec],
    dimensions: &[Dimension],
) -> Result<(Vec<Spec>, Vec<[usize; 2]>)> {
    let mut cells = vec![[bot.clone(), opponents[0].clone()]];
    for dimension in dimensions {
        let side = usize::from(dimension.varies_opponent());
        let mut finer = Vec::new();
        for cell in &cells {
            for variant in dimension.variants(&cell[side])? {
                let mut cell = cell.clone();
                cell[side] = variant;
                finer.push(cell);
            }
        }
        cells = finer;
    }

    if opponents.len() > 1 {
        let mut finer = Vec::new();
        for [variant, _] in &cells {
            finer.extend(opponents.iter().map(|opponent| [variant.clone(), opponent.clone()]));
        }
        cells = finer;
    }

    // A bot enters once for each side that it plays on, however many cells it is in.
    let mut entrants: Vec<(usize, Spec)> = Vec::new();
    let mut pairings = Vec::new();
    for cell in cells {
        let mut pairing = [0; 2];
        for entrant in cell.into_iter().enumerate() {
            let side = entrant.0;
            let known = entrants.iter().position(|other| *other == entrant);
            pairing[side] = known.unwrap_or(entrants.len());
            if known.is_none() {
                entrants.push(entrant);
            }
        }
        pairings.push(pairing);
    }
    for side in 0..2 {
        let bots = entrants.iter().filter(|(own_side, _)| *own_side == side).count();
        within("the sweep's number of bots", bots, 1, limits::BOTS)?;
    }
    Ok((entrants.into_iter().map(|(_, spec)| spec).collect(), pairings))
}

/// The value of each dimension in a sweep's pairing. The last one changes fastest.
pub fn values_of(sweep: &[Dimension], pairing: usize) -> Vec<&str> {
    let mut values = Vec::new();
    let mut rest = pairing;
    for dimension in sweep.iter().rev() {
        values.insert(0, dimension.values[rest % dimension.values.len()].as_str());
        rest /= dimension.values.len();
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    fn swept(bots: &str, sweeps: &[&str]) -> Result<(Vec<Spec>, Vec<[usize; 2]>)> {
        let texts: Vec<String> = sweeps.iter().map(|&text| text.into()).collect();
        let bots = Spec::parse_list(bots)?;
        grid(&bots[0], &bots[1..], &dimensions(&texts)?)
    }

    #[test]
    fn two_dimensions_give_a_grid_and_ranges_include_both_ends() {
        let (bots, pairings) =
            swept("nontrump:name=n,rdeep", &["p=0..0.3:0.1", "against.depth=2,4"]).unwrap();
        assert_eq!(bots.len(), 6);
        assert_eq!(pairings.len(), 8);
        assert_eq!(pairings[7].map(|bot| bots[bot].label()), ["n p=0.3", "rdeep:depth=4"]);
        for wrong in ["p", "p=", "p=1,1", "p=3..1", "p=0..1:0", "p=0..1e99", "p=0..nan"] {
            assert!(dimensions(&[wrong.into()]).is_err(), "{wrong}");
        }
    }

    #[test]
    fn an_option_goes_to_the_bot_that_has_it_or_to_the_phase_named() {
        for (sweep, expected) in [
            ("samples=2", "rdeep:samples=2+alphabeta"),
            ("phase1.depth=2", "rdeep:depth=2+alphabeta"),
            ("phase2.depth=2", "rdeep+alphabeta:depth=2"),
        ] {
            let (bots, _) = swept("rdeep+alphabeta,rand", &[sweep]).unwrap();
            assert_eq!(bots[0].label(), expected);
        }
        let refusal = swept("rand,rdeep+alphabeta", &["against.depth=2"]).unwrap_err().to_string();
        assert!(refusal.contains("against.phase1.depth"), "{refusal}");
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&["p=0..0.3:0.1,2", "against.depth=2,4..6"], |text| {
            swept("rand,rdeep:name=x", &[text])
        });
    }

    #[test]
    fn the_limit_on_bots_does_not_count_the_opponent() {
        assert_eq!(swept("rdeep,rand", &["depth=1..500"]).unwrap().1.len(), 500);
        assert!(swept("rdeep,rand", &["depth=1..501"]).is_err());
    }
}
