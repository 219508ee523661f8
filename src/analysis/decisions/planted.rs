//! Tests that a fault planted in a strong bot comes out first, and that none is made up.

use super::costs::costliest;
use crate::analysis::{Appearance, Costs, Jury, Mistake, Phase, PlayedDeal, Topic};
use crate::arena::{Dealer, watch};
use crate::bots::{Bot, Forfeit, Player};
use crate::game::{BySeat, Move, Rules, Turn};
use crate::random::{GameRng, Purpose};

const RULES: Rules = Rules::Vu2019;
const STRONG: &str = "net+alphabeta";
/// It plays differently from the strong bot, but quickly.
const JUDGE: &str = "expert:worlds=4";

fn player(spec: &str) -> Player {
    Player::from_spec(spec, RULES).unwrap()
}

/// The strong bot, except that it plays a plain card instead of some moves.
struct Forgetful {
    strong: Box<dyn Bot>,
    forgets: fn(Move) -> bool,
}

impl Bot for Forgetful {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let wanted = self.strong.choose(turn, rng)?;
        if !(self.forgets)(wanted) {
            return Ok(wanted);
        }
        if let Some(card) = wanted.card() {
            return Ok(Move::play(card));
        }

        // It leads what it would have led after the exchange, or else its cheapest card.
        let view = turn.view();
        let next = self.strong.choose(&Turn::at(&view.after(wanted)), rng)?;
        let cheapest = view.hand().iter().min_by_key(|card| card.points()).unwrap();
        Ok(if turn.legal_moves().contains(next) { next } else { Move::play(cheapest) })
    }
}

fn forgetting(forgets: fn(Move) -> bool) -> Player {
    Player::new("forgetful", move || Forgetful { strong: player(STRONG).bot().unwrap(), forgets })
}

struct Diagnosis {
    costs: Costs,
    first_kind: Option<Mistake>,
    phase_of_first_kind: Option<Phase>,
}

/// Lets the bot play itself, so that each game shows it twice.
fn diagnose(bot: Player, judge: &str, games: u64, worlds: u32) -> Diagnosis {
    let dealer = Dealer::new(RULES, 1, Purpose::Tournament);
    let mut deals = Vec::new();
    for (round, game) in (0..).zip(watch::games(&dealer, &[bot.clone(), bot], games, 1).unwrap()) {
        deals.push(PlayedDeal {
            game,
            number: round + 1,
            number_in_pairing: round + 1,
            place_in_match: 0,
            round,
            bots: BySeat::default(),
            match_score: None,
            whys: Vec::new(),
        });
    }

    let mut jury = Jury::new(&player(judge), &player("net"), 1, worlds, 1).unwrap();
    let judged = jury.survey(&Appearance::all_of("", &deals), || ()).unwrap();
    let first = costliest(&judged).first().copied();
    Diagnosis {
        costs: Costs::of(&judged, RULES),
        first_kind: first.map(|weakness| weakness.kind),
        phase_of_first_kind: first.map(|weakness| weakness.phase),
    }
}

#[test]
fn random_play_in_one_phase_comes_out_first() {
    for (spec, weak, sound) in
        [("rand+alphabeta", Phase::One, Phase::Two), ("net+rand", Phase::Two, Phase::One)]
    {
        let found = diagnose(player(spec), JUDGE, 60, 6);
        let [least, _] = found.costs.lost(Topic::Phase(weak)).ends();
        let [_, most] = found.costs.lost(Topic::Phase(sound)).ends();
        assert!(least > most, "{spec}: {least} and {most}");
        assert_eq!(found.phase_of_first_kind, Some(weak), "{spec}");
    }
}

#[test]
fn never_marrying_comes_out_first() {
    let found = diagnose(forgetting(Move::is_marriage), JUDGE, 60, 6);
    assert_eq!(found.first_kind, Some(Mistake::MarriageNotDeclared));
}

#[test]
fn never_exchanging_comes_out_first() {
    let found = diagnose(forgetting(|action| action == Move::EXCHANGE), JUDGE, 100, 6);
    assert_eq!(found.first_kind, Some(Mistake::ExchangeMissed));
}

#[test]
fn a_bot_that_plays_the_judges_moves_is_charged_nothing() {
    let found = diagnose(player(STRONG), "net", 30, 2);
    assert_eq!(found.costs.lost(Topic::All).value, 0.0);
    assert_eq!(found.first_kind, None);
}

#[test]
fn a_bot_as_good_as_the_judge_is_not_charged_for_the_noise_of_two_worlds() {
    // The two rarely agree, and neither is better. The best of five noisy values would be.
    let found = diagnose(player("rand"), "rand", 300, 2);
    let [low, high] = found.costs.lost(Topic::Phase(Phase::One)).ends();
    assert!(low < 0.0 && 0.0 < high && high < 0.4, "{low} to {high}");
}
