//! `kb`: plays a move that follows from a file of logical clauses and the present view.

mod clauses;
mod prover;

use std::sync::Arc;

use self::clauses::Clause;
use self::prover::{Prover, contradiction};
use super::bot::factory;
use super::options::{BotType, FILE};
use super::{Bot, Factory, Forfeit, Options, Resources};
use crate::error::{Error, Result, require};
use crate::game::{Deal, Move, Rules, Seat, State, Turn};
use crate::input::unknown;
use crate::random::GameRng;

pub const KB: BotType = BotType {
    name: "kb",
    meaning: "plays a move that its clauses entail, else as rand",
    options: &[FILE.option(
        "file",
        "chain",
        "a file of clauses, or jacks, aces, cheap, expensive or chain",
    )],
    build,
};

const SHIPPED: [(&str, &str); 5] = [
    ("jacks", include_str!("../../../configs/kb/jacks.kb")),
    ("aces", include_str!("../../../configs/kb/aces.kb")),
    ("cheap", include_str!("../../../configs/kb/cheap.kb")),
    ("expensive", include_str!("../../../configs/kb/expensive.kb")),
    ("chain", include_str!("../../../configs/kb/chain.kb")),
];

/// Deals played before the real ones, to find clauses that contradict a position.
const TRIAL_DEALS: u64 = 40;

fn build(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let name = options.required("file")?;
    let text = match SHIPPED.iter().find(|(shipped, _)| shipped.eq_ignore_ascii_case(name)) {
        Some((_, text)) => (*text).to_owned(),
        None => resources.text(name).map_err(|error| {
            let is_file_name = name.contains(['.', '/']);
            if is_file_name {
                error
            } else {
                unknown("file or built-in strategy", name, SHIPPED.map(|(name, _)| name))
            }
        })?,
    };
    let strategies = checked(&text, resources.rules()).map_err(|error| error.at(name))?;
    Ok(factory(move || Kb::new(strategies.clone())))
}

/// The strategies of a file, once they have played some deals without a contradiction.
fn checked(text: &str, rules: Rules) -> Result<Arc<Vec<Vec<Clause>>>> {
    let strategies = Arc::new(clauses::parse(text)?);
    let mut bot = Kb::new(strategies.clone());
    for (prover, clauses) in bot.provers.iter_mut().zip(strategies.iter()) {
        require!(prover.is_consistent(None), "{}", contradiction(clauses, None));
    }
    for mut rng in (0..TRIAL_DEALS).map(GameRng::new) {
        let mut state = State::new(rules, &Deal::shuffled(&mut rng, Seat::P1));
        while state.outcome().is_none() {
            let choice = bot.choose(&Turn::at(&state.view(state.to_move())), &mut rng);
            state.play_unchecked(choice.map_err(|forfeit| Error::Input(forfeit.reason))?);
        }
    }
    clauses::require_useful(&strategies)?;
    Ok(strategies)
}

struct Kb {
    strategies: Arc<Vec<Vec<Clause>>>,
    provers: Vec<Prover>,
}

impl Kb {
    fn new(strategies: Arc<Vec<Vec<Clause>>>) -> Self {
        Self { provers: strategies.iter().map(Prover::new).collect(), strategies }
    }
}

impl Bot for Kb {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let view = turn.view();
        for (prover, clauses) in self.provers.iter_mut().zip(self.strategies.iter()) {
            let entailed = prover
                .entailed(&view)
                .ok_or_else(|| Forfeit::new(contradiction(clauses, Some(&view))))?;
            if !entailed.is_empty() {
                return Ok(entailed.choose(rng));
            }
        }
        Ok(turn.legal_moves().without_closing().choose(rng))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;
    use crate::game::{CardSet, Rank};
    use crate::input::mutations::fuzz;

    #[test]
    fn a_proof_by_cases_is_found_and_strategies_are_tried_in_order() {
        let text = "a | b\n[first]\njack(X) & a -> play(X)\n~JACKS(x) | ~b | play(x)\n\
                    [second]\nace(X) & leading -> play(X)";
        let mut bot = Kb::new(checked(text, Rules::Vu2019).unwrap());
        for view in random_states(30).map(|state| state.view(state.to_move())) {
            let [jacks, aces] = [Rank::Jack, Rank::Ace]
                .map(|rank| view.legal_moves().plain_cards() & CardSet::of_rank(rank));
            let wanted = if view.led().is_none() { jacks.or(aces) } else { jacks };
            let card = bot.choose(&Turn::at(&view), &mut GameRng::new(1)).unwrap().card();
            assert!(wanted.is_empty() || wanted.contains(card.unwrap()));
        }
    }

    #[test]
    fn faults_name_their_lines() {
        for (text, expected) in [
            ("a\nace(X) -> play(X)\n# why\na -> b\n~b", "lines 1, 4, 5 are contradictory"),
            (
                "ace(X) -> play(X)\ntrump(X) -> ~play(X)",
                "lines 1, 2 are contradictory with the hand",
            ),
            (
                "\njakc(X) -> play(X)",
                "line 2: no clause concludes `jakc`, so this one has no effect; did you mean \
                 `jacks`?",
            ),
            ("ace(9H) -> play(X)", "line 1: `9h` is not a card"),
            ("ace(X) & play(X)", "line 1"),
            ("", "no clause concludes a move"),
        ] {
            let message = checked(text, Rules::Vu2019).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(
            &["a | ~b # why\nb\n[one]\njack(X) & a -> play(X) | marry(KH)\n~leading | exchange"],
            |text| checked(text, Rules::Standard),
        );
    }
}
