//! Self-play, the search bots, analysis and playing by hand.

use std::io::Write;
use std::process::Stdio;

use schnap::GameRng;
use schnap::game::{Card, CardSet, Deal, Move, Rules, Seat, State, View};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, reference};

#[test]
fn self_play_learns_and_gives_the_same_model_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let [one, three] = [1, 3].map(|threads| {
        sandbox.json(&format!(
            "selfplay --games 15000 --test-games 200 --threads {threads} --dir on{threads}"
        ))
    });
    assert!(one["curve"] == three["curve"] && sandbox.files("on1") == sandbox.files("on3"));
    let command = "tournament --bots ml:selfplay,net:model=selfplay --against rand --dir on1";
    let pairings = &sandbox.json(command)["pairings"];
    assert!(pairings[0]["ci95"][0].as_f64() > Some(0.75));
    assert_eq!(pairings[0]["wins"], pairings[1]["wins"]);
}

#[test]
fn search_bots_repeat_at_any_thread_count_and_close_the_stock() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots pimc:worlds=4,ismcts:iterations=60,net,expert:worlds=8 \
                   --against rand --rules standard --games 60";
    let summary = sandbox.json(&format!("{command} --threads 1"));
    assert_eq!(summary, sandbox.json(&format!("{command} --threads 3")));
    for bot in 0..4 {
        assert!(
            summary["pairings"][bot]["ci95"][0].as_f64() > Some(0.5)
                && summary["bots"][bot]["closings"].as_u64() > Some(0),
            "{bot}"
        );
    }
}

#[test]
fn the_built_in_network_beats_rdeep_under_every_rule_set() {
    for rules in ["vu2019", "vu2023", "standard"] {
        let command = format!("tournament --bots net,rdeep --games 4000 --rules {rules}");
        let pairing = &Sandbox::new().json(&command)["pairings"][0];
        assert!(pairing["ci95"][0].as_f64() > Some(0.68), "{rules}: {pairing}");
    }
}

/// A seat's game points under perfect play, found by trying every move to the end of the deal.
fn exhaustive_value(state: &State, seat: Seat) -> i8 {
    if let Some(outcome) = state.outcome() {
        return outcome.value_for(seat);
    }
    let values = state.legal_moves().iter().map(|action| {
        let mut next = *state;
        next.play(action).unwrap();
        exhaustive_value(&next, seat)
    });
    if state.to_move() == seat { values.max().unwrap() } else { values.min().unwrap() }
}

/// The state after some moves. The deck holds the two hands, then the stock.
fn replayed(rules: Rules, deck: &[Card], moves: &[Move]) -> State {
    let hands = [deck[..5].try_into().unwrap(), deck[5..10].try_into().unwrap()];
    let deal = Deal::new(hands, deck[10..].try_into().unwrap(), Seat::P1).unwrap();
    let mut state = State::new(rules, &deal);
    for &action in moves {
        state.play(action).unwrap();
    }
    state
}

/// A view as `analyze` reads it.
fn written(view: &View) -> Value {
    let list = |cards: CardSet| cards.iter().collect::<Vec<_>>();
    let seats = [view.seat(), view.seat().other()];
    json!({
        "rules": view.rules(),
        "hand": list(view.hand()),
        "opponent_known": list(view.opponent_known()),
        "unseen": list(view.unseen()),
        "trump_card": view.face_up(),
        "stock_size": view.stock_size(),
        "points": seats.map(|seat| view.points(seat)),
        "pending": seats.map(|seat| view.pending(seat)),
        "led": view.led(),
    })
}

/// The last reply before the stock runs out in a random game, with each move's mean value.
/// `None` if the game ends sooner, or if all moves are equally good.
fn own_endgame(rules: Rules, seed: u64) -> Option<Value> {
    const LAST_FACE_DOWN: usize = 18;
    let mut rng = GameRng::new(seed);
    let mut deck: Vec<Card> = CardSet::DECK.iter().collect();
    deck.sort_by_cached_key(|_| rng.below(u32::MAX));

    let mut moves = Vec::new();
    let view = loop {
        let state = replayed(rules, &deck, &moves);
        let view = state.view(state.to_move());
        if state.outcome().is_some() {
            return None;
        }
        if view.stock_size() == 2 && view.led().is_some() {
            break view;
        }
        moves.push(state.legal_moves().without_closing().choose(&mut rng));
    };

    // Any unseen card may be the one that lies face down.
    let mut values = std::collections::BTreeMap::new();
    for action in view.legal_moves().iter() {
        let line = [&moves[..], &[action]].concat();
        let mut total = 0.0;
        for card in view.unseen().iter() {
            let mut world = deck.clone();
            world.swap(LAST_FACE_DOWN, deck.iter().position(|&other| other == card).unwrap());
            total += f64::from(exhaustive_value(&replayed(rules, &world, &line), view.seat()));
        }
        values.insert(action.to_string(), total / view.unseen().len() as f64);
    }

    let highest = values.values().copied().fold(f64::MIN, f64::max);
    let best: Vec<&String> = values.keys().filter(|action| values[*action] == highest).collect();
    if best.len() == values.len() {
        return None;
    }
    Some(json!({ "position": written(&view), "best": best, "values": values }))
}

#[test]
fn own_and_reference_endgames_have_their_values_and_the_expert_solves_them() {
    let mut problems = Vec::new();
    for &rules in Rules::ALL {
        let first_seed = 100 * problems.len() as u64;
        problems.extend((first_seed..).filter_map(|seed| own_endgame(rules, seed)).take(6));
    }
    // Published endgames are not ours to ship, so only `SCHNAP_REFERENCE` can add them.
    if let Ok(published) = std::fs::read_to_string(reference("endgames.jsonl")) {
        problems.extend(published.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    }

    let sandbox = Sandbox::new();
    for problem in problems {
        sandbox.write("p.json", problem["position"].to_string());
        let found = sandbox.json("analyze p.json --bot expert");
        assert_eq!(found["all_worlds"], true, "{problem}");
        assert_eq!(found["exact"], problem["position"]["stock_size"] == 0, "{problem}");

        let best = problem["best"].as_array().unwrap();
        assert_eq!(found["best"].as_array().unwrap().len(), best.len(), "{problem}");
        for action in found["best"].as_array().unwrap() {
            assert!(best.contains(action), "{action} in {problem}");
        }
        assert!(best.contains(&found["choice"]), "{} in {problem}", found["choice"]);

        let moves = found["moves"].as_array().unwrap();
        assert_eq!(moves.len(), problem["values"].as_object().unwrap().len());
        for valued in moves {
            let expected = problem["values"][valued["move"].as_str().unwrap()].as_f64().unwrap();
            let error = (valued["value"].as_f64().unwrap() - expected).abs();
            assert!(error < 1e-5, "{valued} in {problem}");
        }
    }
}

#[test]
fn a_recorded_game_loses_what_its_exact_values_say() {
    let sandbox = Sandbox::new();
    let games: Vec<Value> = std::fs::read_to_string(reference("vu2019.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let loss = |step: &Value| {
        Some(
            step["values"].as_object()?.values().filter_map(Value::as_i64).max()?
                - step["values"][step["move"].as_str()?].as_i64()?,
        )
    };
    let game = games
        .iter()
        .find(|game| game["steps"].as_array().unwrap().iter().any(|step| loss(step) > Some(0)))
        .unwrap();
    sandbox.write("g.jsonl", game.to_string());
    let review = sandbox.json("analyze g.jsonl --worlds 4");
    for (step, reviewed) in
        game["steps"].as_array().unwrap().iter().zip(review["steps"].as_array().unwrap())
    {
        if let Some(loss) = loss(step) {
            assert_eq!(reviewed["loss"], loss as f64);
            assert_eq!(reviewed["blunder"], loss > 0);
        }
    }
}

#[test]
fn a_position_that_cannot_arise_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    let start = "analyze --worlds 2 --hand 'AH TH KC QC JD'";
    assert_eq!(sandbox.json(&format!("{start} --trump-card QH"))["exact"], false);
    for (flags, expected) in [
        ("--trump-card AH", "AH is in two places"),
        ("--trump-card QH --trump S", "must be of suit S"),
        ("--trump-card QH --stock-size 7", "holds 0, 2, 4"),
        ("--trump-card QH --stock-size 8", "14 cards are unseen"),
        ("--trump-card QH --points 13,0", "the tricks hold 0"),
        ("--trump-card QH --won 'AS JS/' --points 11,2", "no tricks of the cards played"),
        ("--trump-card QH --points 66,0", "the deal is over"),
        ("--trump-card QH --closed me", "cannot be closed under vu2023"),
    ] {
        sandbox.fails(2, &format!("{start} {flags}"), expected);
    }
    let mut position = json!({
        "hand": ["AH", "TH", "KC", "QC", "JD"],
        "trump_card": "QH",
        "points": [13, 0],
        "unseen": ["AC", "TC", "JC", "AD", "TD", "KD", "QD", "KH", "JH", "TS", "KS", "QS"],
    });
    sandbox.write("p.json", position.to_string());
    sandbox.ok("train --features control --games 20 --epochs 1");
    sandbox.fails(2, "analyze p.json --bot ml:control", "needs to know who won which cards");
    position["history"] = json!({ "leader": "me", "trump_card": "QH", "moves": ["AS", "JS"] });
    sandbox.write("p.json", position.to_string());
    assert!(sandbox.json("analyze p.json --bot ml:control --worlds 2")["choice"].is_string());
}

#[test]
fn a_person_plays_a_match_that_is_saved_for_replay() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("play --bot bully --hints net --match --seed 3")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(format!("what?\nhelp\nhint\ntricks\n{}", "1\n".repeat(200)).as_bytes())
        .unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        [
            "The rules in short",
            "Hint: ",
            "You won none",
            "took the trick",
            "The match stands at",
            "schnap analyze"
        ]
        .iter()
        .all(|text| shown.contains(text)),
        "{shown}"
    );
    assert!(sandbox.ok("replay results/local/games/1.jsonl --json").stdout.lines().count() >= 3);
    assert!(sandbox.json("play")["record"].as_str().unwrap().ends_with("2.jsonl"));
}
