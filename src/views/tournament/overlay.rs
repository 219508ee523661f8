//! Several sweeps over the same option in one plot.

use super::TournamentView;
use crate::error::{Result, bad_input, require};
use crate::render::{Axis, LinePlot, Plot, Section, list};

/// The tournaments that one `--overlay` names.
pub fn names(text: &str) -> Vec<String> {
    text.split(',').map(|name| name.trim().to_owned()).collect()
}

/// `phase1.depth` and `depth` are the same option, but `against.depth` is the other bot's.
fn bare(option: &str) -> String {
    option.replace("phase1.", "").replace("phase2.", "").to_lowercase()
}

fn choose<'a>(text: &str, views: &'a [TournamentView<'a>]) -> Result<Vec<&'a TournamentView<'a>>> {
    let mut chosen: Vec<&TournamentView> = Vec::new();
    for name in names(text) {
        let is_new = chosen.iter().all(|view| view.name() != name);
        require!(is_new, "`{name}` is named twice; name each sweep once");
        chosen.extend(views.iter().find(|view| view.name() == name));
    }
    require!(chosen.len() > 1, "name two or more sweeps, with commas between them");
    Ok(chosen)
}

fn shared_option<'a>(sweeps: &[&'a TournamentView]) -> Result<&'a str> {
    let mut shared = "";
    for sweep in sweeps {
        let Some(option) = sweep.only_option() else {
            return Err(bad_input!(
                "`{}` is not a sweep over one option; name tournaments that had one --sweep",
                sweep.name()
            ));
        };
        if shared.is_empty() {
            shared = option;
        }
        require!(
            bare(option) == bare(shared),
            "`{}` varies {shared} but `{}` varies {option}, so they cannot share an axis; name \
             sweeps over the same option",
            sweeps[0].name(),
            sweep.name()
        );
    }
    Ok(shared)
}

fn overlaid(text: &str, views: &[TournamentView]) -> Result<Section> {
    let sweeps = choose(text, views)?;
    let option = shared_option(&sweeps)?;

    let mut curves = Vec::new();
    let mut sources = Vec::new();
    let measure = sweeps[0].measure();
    require!(
        sweeps.iter().all(|sweep| sweep.measure() == measure),
        "these sweeps go by different measures, so they cannot share an axis; play them with the \
         same --measure"
    );
    let mut caption = format!("{} over {option}, with 95% intervals.", measure.title());
    for sweep in &sweeps {
        for curve in sweep.curves() {
            curves
                .push((format!("{} against {}", sweep.swept_bot(), curve.opponent), curve.points));
            sources.push(sweep.name());
        }
        caption += &format!(" In {}: {}", sweep.name(), sweep.conditions(sweep.played.forfeits()));
    }

    // The same bots may have met twice, say under other rules.
    let legends: Vec<String> = curves.iter().map(|(legend, _)| legend.clone()).collect();
    for ((legend, _), source) in curves.iter_mut().zip(sources) {
        if legends.iter().filter(|other| *other == legend).count() > 1 {
            *legend += &format!(" ({source})");
        }
    }

    let names = names(text);
    let mut section = Section::new(&names.join("-"), format!("Sweeps {}", list(&names)));
    let plot = LinePlot::over_each(Axis::plain(option), measure.axis(measure.noun()), curves);
    section.plot("overlay", caption, Plot::Lines(plot));
    Ok(section)
}

/// `text` is the value of one `--overlay`.
pub fn section(text: &str, views: &[TournamentView]) -> Result<Section> {
    overlaid(text, views).map_err(|error| error.at("--overlay"))
}
