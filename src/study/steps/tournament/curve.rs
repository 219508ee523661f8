//! Finds the x of each pairing for a `curve`: the value that was varied between the bots.

use crate::bots::Spec;
use crate::results::Entrants;
use crate::results::tournament::sweep::values_of;
use crate::study::Job;

/// Where a pairing lies in the plot.
#[derive(Clone)]
pub struct Spot {
    /// Empty if there is only one curve.
    pub curve: String,
    pub x: String,
}

fn on_one_curve(x: String) -> Spot {
    Spot { curve: String::new(), x }
}

/// A spot for each pairing. `None` for a bot that has no such value, as a baseline has not.
/// `title` is that of the x axis.
pub fn spots(job: &Job, entrants: &Entrants, title: &str) -> Vec<Option<Spot>> {
    if !entrants.sweep.is_empty() {
        return of_sweep(entrants, title).into_iter().map(Some).collect();
    }
    let bots: Vec<&Spec> = entrants.pairings.iter().map(|&[a, _]| &entrants.specs[a]).collect();
    let mut spots = of_models(job, &bots);
    if spots.iter().all(Option::is_none) {
        spots = of_options(&bots);
    }
    if spots.iter().all(Option::is_none) {
        spots = bots.iter().map(|bot| Some(on_one_curve(bot.label().into()))).collect();
    }
    reduce_to_numbers(&mut spots);
    spots
}

/// In a grid, x is the option that the title names, or else the first, with a curve for each
/// combination of the others' values.
fn of_sweep(entrants: &Entrants, title: &str) -> Vec<Spot> {
    let sweep = &entrants.sweep;
    let on_axis = sweep.iter().position(|one| one.option.eq_ignore_ascii_case(title)).unwrap_or(0);
    let mut spots = Vec::new();
    for pairing in 0..entrants.pairings.len() {
        let values = values_of(sweep, pairing);
        let mut settings: Vec<String> = sweep
            .iter()
            .zip(&values)
            .map(|(one, value)| format!("{}={value}", one.option))
            .collect();
        settings.remove(on_axis);
        spots.push(Spot { curve: settings.join(", "), x: values[on_axis].into() });
    }
    spots
}

/// From the study's own models, with a curve for each step that trains some.
fn of_models(job: &Job, bots: &[&Spec]) -> Vec<Option<Spot>> {
    let mut spots = Vec::new();
    for &bot in bots {
        let mut spot = None;
        for (step, makes) in job.makers_of(std::slice::from_ref(bot)) {
            for model in &makes.models {
                if let Some(x) = &model.varied
                    && bot.models().any(|name| name.eq_ignore_ascii_case(&model.name))
                {
                    spot = Some(Spot { curve: step.clone(), x: x.clone() });
                }
            }
        }
        spots.push(spot);
    }
    spots
}

/// From the one option that has several values among the bots, with a curve for each kind of bot.
fn of_options(bots: &[&Spec]) -> Vec<Option<Spot>> {
    let given: Vec<(String, String)> = bots.iter().flat_map(|bot| bot.options()).collect();
    let mut varied = Vec::new();
    for (key, value) in &given {
        let differs = given.iter().any(|other| other.0 == *key && other.1 != *value);
        if differs && !varied.contains(&key) {
            varied.push(key);
        }
    }
    let [varied] = varied[..] else { return vec![None; bots.len()] };

    let mut spots = Vec::new();
    for bot in bots {
        let kinds: Vec<&str> = bot.parts.iter().map(|part| part.kind.as_str()).collect();
        let value = bot.options().into_iter().rfind(|(key, _)| key == varied);
        spots.push(value.map(|(_, x)| Spot { curve: kinds.join("+"), x }));
    }
    spots
}

/// The text before the number that ends a label, and that number.
fn split_number(label: &str) -> Option<(&str, &str)> {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &label[stem.len()..];
    // After other digits it is only a part of a value: the 32 of `64,32`, or the 25 of `m-0-25`.
    let mut before = stem.trim_end_matches(['-', ',', '_', 'e']).chars();
    let is_whole_value = !before.next_back().is_some_and(|c| c.is_ascii_digit());
    (is_whole_value && number.parse::<f64>().is_ok()).then_some((stem, number))
}

/// Turns `top2`, `top5` and `top8` into 2, 5 and 8. Other labels stay as they are.
fn reduce_to_numbers(spots: &mut [Option<Spot>]) {
    let labels: Vec<String> = spots.iter().flatten().map(|spot| spot.x.clone()).collect();
    if labels.iter().all(|label| label.parse::<f64>().is_ok()) {
        return;
    }
    let splits: Option<Vec<_>> = labels.iter().map(|label| split_number(label)).collect();
    if let Some(splits) = splits
        && splits.iter().all(|(stem, _)| *stem == splits[0].0)
    {
        for (spot, (_, number)) in spots.iter_mut().flatten().zip(splits) {
            spot.x = number.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduced(labels: &[&str]) -> Vec<String> {
        let mut spots: Vec<_> = labels.iter().map(|&x| Some(on_one_curve(x.into()))).collect();
        reduce_to_numbers(&mut spots);
        spots.into_iter().flatten().map(|spot| spot.x).collect()
    }

    #[test]
    fn only_a_whole_value_becomes_a_number() {
        assert_eq!(reduced(&["top2", "top11"]), ["2", "11"]);
        assert_eq!(reduced(&["rdeep:samples=2", "rdeep:samples=0.5"]), ["2", "0.5"]);
        for kept in [["64,32", "64,16"], ["m-0-25", "m-0-5"], ["top2", "bottom2"], ["1e-5", "1e-4"]]
        {
            assert_eq!(reduced(&kept), kept);
        }
    }
}
