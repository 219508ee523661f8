//! Turns the words of a label column into classes or numbers.

use std::cmp::Ordering;

use super::words::Words;
use super::{Column, LABEL, Table, numbers};
use crate::error::{Result, bad_input, require};
use crate::input::{echo, limits};

/// Replaces each label, which is still the number of one of `words`, with its class or its value.
pub fn settle(table: &mut Table, words: &Words, origin: &str, is_regression: bool) -> Result<()> {
    let name = table.label.name.clone();
    let is_usual_label = name.eq_ignore_ascii_case(LABEL);

    let values = if is_regression {
        as_numbers(words, origin, &name)?
    } else if let Some(truths) = words.truths() {
        table.label = Column::binary(if is_usual_label { LABEL } else { &name });
        truths
    } else {
        for word in &words.distinct {
            require!(
                !is_usual_label || numbers::truth(&word.text).is_some(),
                "{} is no label. Write 0 or 1, true or false, yes or no, won or lost",
                word.located(origin, &name)
            );
        }
        let is_numeric = words.distinct.iter().all(|word| numbers::looks_numeric(&word.text));
        require_few_classes(&name, words.distinct.len(), is_numeric)
            .map_err(|error| error.at(origin))?;
        as_classes(words, &mut table.label)
    };

    for label in &mut table.labels {
        *label = values[*label as usize];
    }
    Ok(())
}

/// Refuses a label with more classes than a model can have.
pub fn require_few_classes(name: &str, classes: usize, is_numeric: bool) -> Result<()> {
    let other_way =
        if is_numeric { ", or train a network to predict a number with --regression" } else { "" };
    require!(
        classes <= limits::CLASSES,
        "the label `{}` has {classes} classes, over the limit of {}. \
         Name the label's column with --label{other_way}",
        echo(name),
        limits::CLASSES
    );
    Ok(())
}

fn as_numbers(words: &Words, origin: &str, name: &str) -> Result<Vec<f64>> {
    let mut values = Vec::new();
    for word in &words.distinct {
        match numbers::with_either_mark(&word.text) {
            Some(number) if number.abs() < numbers::LARGEST => values.push(number),
            _ => {
                return Err(bad_input!(
                    "{} is not a number; correct it, or drop --regression",
                    word.located(origin, name)
                ));
            }
        }
    }
    Ok(values)
}

/// Gives the label its levels in sorted order, and returns the level of each word.
fn as_classes(words: &Words, label: &mut Column) -> Vec<f64> {
    let classes: Vec<String> =
        words.distinct.iter().map(|word| numbers::usual_spelling(&word.text)).collect();

    // Numbers sort by their value, and words by the alphabet.
    let key = |class: &str| (class.parse().unwrap_or(0.0), class.to_lowercase());
    label.levels = classes.clone();
    label.levels.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
    label.levels.dedup();

    let level_of = |class| label.levels.iter().position(|level| level == class).unwrap_or(0);
    classes.iter().map(|class| level_of(class) as f64).collect()
}
