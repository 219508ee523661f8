//! No damage to a stored tournament may get past its checks and make a view panic.

use std::path::Path;

use serde_json::json;

use crate::arena::{Tally, Tournament};
use crate::bots::Player;
use crate::error::Error;
use crate::game::Rules;
use crate::input::mutations::fuzz;
use crate::results::tournament::consistency::{damaged, of_summary};
use crate::results::{Dimension, GameFile, PairingList, Played, Setup, Summary, Timing};
use crate::stages::Progress;
use crate::stages::tournament::progress_checks::of_progress;
use crate::store::{Document, DocumentKind, PROGRESS, Provenance, TOURNAMENT};
use crate::views::labels::Labels;

/// A finished sweep with a baseline.
fn progress() -> Progress {
    let rules = Rules::Vu2019;
    let bots = ["nontrump:p=0", "rand", "nontrump:p=1"];
    let list = PairingList {
        name: "t".into(),
        rules: Some(rules),
        engine: None,
        bots: bots.map(String::from).into(),
        pairings: vec![[0, 1], [2, 1]],
        sweep: vec![Dimension { option: "p".into(), values: vec!["0".into(), "1".into()] }],
        sprt: None,
        baseline: Some(0),
        luck: None,
        models: Vec::new(),
    };
    let players = bots.map(|spec| Player::from_spec(spec, rules).unwrap());
    let mut progress = Progress::new(list.clone(), None);
    for (played, [a, b]) in progress.pairings.iter_mut().zip(list.pairings) {
        played.tally = Tournament::new(rules).play(&players[a], &players[b], 20).unwrap();
        played.totals.as_mut().unwrap().wins_by_seat =
            [played.tally.pairs.0[1] + played.tally.pairs.0[2], played.tally.pairs.0[2]];
        played.bytes[GameFile::Games] = 1000;
    }
    progress
}

fn setup() -> Setup {
    Setup { games: 20, ..Setup::default() }
}

fn summarized(progress: &Progress) -> Summary {
    let tallies: Vec<Tally> = progress.pairings.iter().map(|one| one.tally.clone()).collect();
    let mut summary = Summary::new(&progress.list, &tallies, &setup());
    summary.judge(&setup());
    summary
}

fn document<T>(kind: DocumentKind, body: T) -> Document<T> {
    let provenance = Provenance::new(kind, 1, json!(setup()), Default::default());
    Document { provenance, body }
}

fn show(summary: &Summary) {
    let setup = Setup { bots: vec!["nontrump".into()], against: Some("rand".into()), ..setup() };
    let provenance = Provenance::new(TOURNAMENT, 1, json!(setup), Default::default());
    let played =
        Played::new("".into(), Document { provenance, body: summary.clone() }, Timing::default());
    super::section(&played.unwrap(), &Labels::default());
}

#[test]
fn a_summary_whose_parts_disagree_is_refused() {
    let edits: [fn(&mut Summary); 8] = [
        |summary| summary.pairings[0].test.verdict = "rand is stronger".into(),
        |summary| summary.sweep[0].values.clear(),
        |summary| summary.sweep[0].values.reverse(),
        |summary| summary.sweep[0].option = "depth".into(),
        |summary| summary.bots.truncate(2),
        |summary| summary.bots[0].wins += 1,
        |summary| summary.pairings[0].win_rate = 0.99,
        |summary| summary.pairings[0].test.ci95.reverse(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut stored = document(TOURNAMENT, summarized(&progress()));
        assert_eq!(of_summary(&stored), Ok(()));
        edit(&mut stored.body);
        assert!(of_summary(&stored).is_err(), "edit {index}");
    }
}

#[test]
fn no_mutation_of_a_summary_makes_it_panic() {
    let sample = document(TOURNAMENT, summarized(&progress())).compact();
    fuzz(&[&String::from_utf8(sample).unwrap()], |text| {
        let stored = Document::<Summary>::parse(text, "", TOURNAMENT)?;
        of_summary(&stored).map_err(|flaw| damaged(Path::new(""), flaw))?;
        show(&stored.body);
        Ok::<(), Error>(())
    });
}

#[test]
fn no_mutation_of_a_progress_file_makes_it_panic() {
    let sample = document(PROGRESS, progress()).compact();
    fuzz(&[&String::from_utf8(sample).unwrap()], |text| {
        let stored = Document::<Progress>::parse(text, "", PROGRESS)?;
        of_progress(&stored).map_err(|flaw| damaged(Path::new(""), flaw))?;
        show(&summarized(&stored.body));
        Ok::<(), Error>(())
    });
}
