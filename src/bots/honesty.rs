//! Tests that hold for every bot: its move is legal, and does not depend on cards it cannot see.

use super::registry::build;
use super::{BOTS, Bot, Factory, ModelUse, Options, ProgramKind, Resources, Spec};
use crate::error::{Result, bad_input};
use crate::features::{Definitions, Extras, FeatureSide, Model, sets};
use crate::game::testing::{rearranged, unfinished_games};
use crate::game::{Game, Rules, Turn};
use crate::random::GameRng;

/// Takes a model's name for a set of features, and gives an untrained network over them. Its
/// random weights react to every column.
struct Untrained(Rules);

impl Resources for Untrained {
    fn rules(&self) -> Rules {
        self.0
    }

    fn model(&self, set: &str, _: ModelUse) -> Result<Model> {
        let definitions =
            Definitions::parse("guess = points(opponent_known) - count(unseen & trumps)", "")?
                .stored()
                .to_vec();
        let side = if set == "paper-top11" { FeatureSide::Mover } else { FeatureSide::Paper };
        let extras = Extras { definitions, sampled_world: set == "control", python: None, side };
        Model::untrained(&sets::encoder(set, &extras, &|| unreachable!())?)
    }

    fn text(&self, _: &str) -> Result<String> {
        Ok("when count(unseen & trumps) > 1: play highest(playable - below(opponent_may_hold))"
            .into())
    }

    fn program(&self, _: ProgramKind, _: &Options) -> Result<Factory> {
        Err(bad_input!("only built-in bots are tested here"))
    }

    fn note(&self, _: String) {}
}

const SPECS: &[&str] = &[
    "rand:close=yes",
    "bully:style=2019",
    "bully:style=2023",
    "rdeep:style=2019:close=yes",
    "rdeep:style=2023",
    "minimax:depth=2:heuristic=hand",
    "bully+alphabeta:depth=3",
    "rule",
    "rule:advice=any",
    "nontrump",
    "kb",
    "ml:all",
    "ml:control",
    "ml:own",
    "ml:paper-top11",
    "rdeep:samples=1:heuristic=paper-top11",
    "rdeep:samples=2:heuristic=own",
    "alphabeta:depth=2:heuristic=all",
    "ml:relative",
    "pimc:worlds=1",
    "ismcts:iterations=30",
    "net",
    "expert:worlds=6",
    "champion:worlds=12",
    "ml:state-action",
];

fn bots(spec: &str) -> Vec<Box<dyn Bot>> {
    let spec = Spec::parse(spec).unwrap();
    Rules::ALL
        .iter()
        .map(|&rules| build(&spec, &Untrained(rules)).unwrap().bot().unwrap())
        .collect()
}

#[test]
fn every_bot_is_under_test() {
    // Outside bots see only the protocol's messages, which have a test of their own.
    for entry in BOTS.iter().filter(|entry| !["exec", "py", "sklearn"].contains(&entry.name)) {
        let is_in = |spec: &&str| {
            Spec::parse(spec).unwrap().parts.iter().any(|part| part.kind == entry.name)
        };
        assert!(SPECS.iter().any(is_in), "add {} to SPECS", entry.name);
    }
}

#[test]
fn rearranging_hidden_cards_never_changes_a_move() {
    let mut rng = GameRng::new(1);
    let twins: Vec<(Game, Game)> =
        unfinished_games(45).map(|game| (game, rearranged(&game, &mut rng))).collect();
    assert!(twins.iter().filter(|(game, twin)| game.state != twin.state).count() > twins.len() / 2);
    for spec in SPECS {
        let mut bots = bots(spec);
        for (seed, (game, twin)) in (0..).zip(&twins) {
            let bot = &mut bots[game.state.board.rules as usize];
            let [first, second] = [game, twin].map(|game| {
                bot.choose(&Turn::in_game(game, None), &mut GameRng::new(seed)).unwrap()
            });
            assert_eq!(first, second, "{spec} in {game:?}");
            assert!(game.state.legal_moves().contains(first), "{spec} played {first} in {game:?}");
        }
    }
}

#[test]
fn minimax_and_alphabeta_make_the_same_moves() {
    for options in ["", ":depth=3:heuristic=hand"] {
        let [mut plain, mut pruned] =
            ["minimax", "alphabeta"].map(|name| bots(&format!("{name}{options}")).remove(0));
        for game in unfinished_games(60)
            .filter(|game| game.state.view(game.state.to_move()).unseen().len() <= 9)
        {
            let turn = Turn::in_game(&game, None);
            assert_eq!(
                plain.choose(&turn, &mut GameRng::new(1)),
                pruned.choose(&turn, &mut GameRng::new(1))
            );
        }
    }
}
