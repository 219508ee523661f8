//! What one decision cost, in game points, going only by what the bot could know.
//!
//! In phase two, every world that fits the bot's view is solved. In phase one that would take too
//! long, so a judge names its own move, and the two moves are played out in a sample of worlds.
//!
//! The judge chooses before those worlds are drawn. If we took the move that did best in the
//! sample instead, we would pick the luckiest, and even a perfect bot would seem to lose points.

use super::deal::ChosenMove;
use crate::analysis::PlayedDeal;
use crate::bots::{Bot, Player};
use crate::error::{Result, failed};
use crate::game::{Move, MoveSet, Seat, State, Turn, View};
use crate::random::{GameRng, repeat_seed};
use crate::search::averages::solved;
use crate::search::{ByMove, Solver, Worlds};

/// Each look at a decision has random numbers of its own, so that none inherits another's luck.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// The judge chooses its move.
    Advice,
    /// A quick look at every decision.
    Survey,
    /// A closer look at those that seemed worst.
    Shortlist,
    /// A close look at every legal move, for a game that is shown.
    Display,
}

/// A close look takes this many times the worlds of a quick one.
const CLOSER: u32 = 8;

/// A decision with its cost.
#[derive(Clone, Copy)]
pub struct Assessment {
    pub step: usize,
    pub view: View,
    pub played: Move,
    /// What the judge would have played.
    pub judges_move: Move,
    /// What the played move is measured against: the judge's in phase one, a best one in phase two.
    pub better: Move,
    /// In phase one it is an estimate, and below 0 if the played move did better.
    pub cost: f64,
}

/// The same with the values that the cost comes from.
pub struct Valuation {
    pub assessment: Assessment,
    /// Of all legal moves for [`Look::Display`], and else of at least the two that are compared.
    pub values: ByMove,
}

/// Assesses decisions on one thread.
pub struct Assessor {
    judge: Box<dyn Bot>,
    /// Plays both sides of a world, each from its own view.
    stand_in: Box<dyn Bot>,
    solver: Solver,
    seed: u64,
    worlds: u32,
}

fn ask(bot: &mut dyn Bot, turn: &Turn, rng: &mut GameRng) -> Result<Move> {
    bot.choose(turn, rng)
        .map_err(|fault| failed!("the judge made no move: {fault}. Choose another --judge"))
}

/// Of equally good moves, the one most like the played one, which shows best what went wrong.
fn most_alike(best: MoveSet, played: Move) -> Move {
    if best.contains(played) {
        return played;
    }
    let same_card = best.iter().find(|action| action.card() == played.card());
    // Plain cards come first in a set, so a marriage is named only if nothing else is as good.
    same_card.or(best.first()).unwrap_or(played)
}

impl Assessor {
    pub fn new(judge: &Player, stand_in: &Player, seed: u64, worlds: u32) -> Result<Self> {
        Ok(Self {
            judge: judge.bot()?,
            stand_in: stand_in.bot()?,
            solver: Solver::new(),
            seed,
            worlds,
        })
    }

    /// Random numbers that depend on the decision's place alone, and so on no hidden card.
    /// Every pairing gets the same ones, so two bots that make the same move pay the same for it.
    fn rng(&self, deal: &PlayedDeal, step: usize, look: Look) -> GameRng {
        // A match has fewer than 16 deals, a deal fewer than 32 moves, and there are 4 looks.
        let deal_index = deal.number_in_pairing as usize * 16 + deal.place_in_match;
        GameRng::new(repeat_seed(self.seed, (deal_index * 32 + step) * 4 + look as usize))
    }

    fn judges_move(&mut self, deal: &PlayedDeal, chosen: &ChosenMove) -> Result<Move> {
        let game = deal.until(chosen.step);
        let seat = chosen.before.to_move();
        let turn = Turn::in_game(&game, deal.match_score.map(|score| score.seen_by(seat)));
        let mut rng = self.rng(deal, chosen.step, Look::Advice);
        ask(self.judge.as_mut(), &turn, &mut rng)
    }

    /// The game points for `seat` when the stand-in plays until no card is hidden any more, and
    /// both sides play perfectly from there.
    fn play_out(&mut self, mut state: State, seat: Seat, rng: &mut GameRng) -> Result<f64> {
        while state.outcome().is_none() && state.board.stock_size > 0 {
            let view = state.view(state.to_move());
            state.play_unchecked(ask(self.stand_in.as_mut(), &Turn::at(&view), rng)?);
        }
        Ok(self.solver.value(&state, seat).into())
    }

    /// Each move's mean over play-outs. All moves meet the same worlds, so luck mostly cancels.
    fn played_out(
        &mut self,
        view: &View,
        moves: MoveSet,
        samples: u32,
        rng: &mut GameRng,
    ) -> Result<ByMove> {
        let worlds = Worlds::new(view).all_or_sample(0, samples, rng);
        let mut sums = ByMove::default();
        for world in &worlds {
            for action in moves.iter() {
                sums[action] += self.play_out(world.after(action), view.seat(), rng)?;
            }
        }
        Ok(ByMove::new(moves, |action| sums[action] / worlds.len() as f64))
    }

    /// Each legal move's mean over all worlds. Only a closed stock leaves more than one.
    fn solved_everywhere(&mut self, view: &View) -> ByMove {
        let mut worlds = Vec::new();
        Worlds::new(view).for_each(|world| worlds.push(*world));
        let equally_likely = worlds.iter().map(|world| (world, 1.0));
        solved(&mut self.solver, equally_likely, view.legal_moves(), f64::from)
    }

    pub fn assess(
        &mut self,
        deal: &PlayedDeal,
        chosen: &ChosenMove,
        look: Look,
    ) -> Result<Valuation> {
        let view = chosen.view();
        let played = chosen.action;
        let judges_move = self.judges_move(deal, chosen)?;

        let mut better = judges_move;
        let mut values = ByMove::default();
        let mut rng = self.rng(deal, chosen.step, look);
        if !view.is_stock_open() {
            values = self.solved_everywhere(&view);
            better = most_alike(values.best(view.legal_moves()), played);
        } else if look == Look::Display {
            values = self.played_out(&view, view.legal_moves(), CLOSER * self.worlds, &mut rng)?;
        } else if played != better {
            let samples = if look == Look::Survey { self.worlds } else { CLOSER * self.worlds };
            let both = MoveSet::from_iter([played, better]);
            values = self.played_out(&view, both, samples, &mut rng)?;
        }

        let cost = values[better] - values[played];
        let assessment = Assessment { step: chosen.step, view, played, judges_move, better, cost };
        Ok(Valuation { assessment, values })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{random_games, rearranged};
    use crate::game::{BySeat, Game};
    use crate::search::exact_move_value;

    fn deal_of(game: Game) -> PlayedDeal {
        PlayedDeal {
            game,
            number: 1,
            number_in_pairing: 1,
            place_in_match: 0,
            round: 0,
            bots: BySeat::default(),
            match_score: None,
            whys: Vec::new(),
        }
    }

    fn assessor_for(game: &Game, judge: &str) -> Assessor {
        let player = |spec| Player::from_spec(spec, game.state.board.rules).unwrap();
        Assessor::new(&player(judge), &player("net"), 1, 4).unwrap()
    }

    #[test]
    fn other_hidden_cards_give_the_same_cost() {
        let mut rng = GameRng::new(1);
        let mut telling_cases = 0;
        for game in random_games(8) {
            let deal = deal_of(game);
            let mut assessor = assessor_for(&game, "expert:worlds=4");
            for chosen in deal.chosen_moves() {
                let mut twin = rearranged(&deal.until(chosen.step), &mut rng);
                let in_twin = ChosenMove { before: twin.state, ..chosen };
                twin.play(chosen.action).unwrap();

                let real = assessor.assess(&deal, &chosen, Look::Survey).unwrap().assessment;
                let other = assessor.assess(&deal_of(twin), &in_twin, Look::Survey).unwrap();
                assert_eq!(real.better, other.assessment.better);
                assert_eq!(real.cost, other.assessment.cost);
                telling_cases += usize::from(real.cost != 0.0 && in_twin.before != chosen.before);
            }
        }
        assert!(telling_cases > 30, "{telling_cases}");
    }

    #[test]
    fn once_the_stock_is_used_up_the_cost_is_that_of_minimax() {
        let mut mistakes = 0;
        for game in random_games(60) {
            let deal = deal_of(game);
            // The judge has no say here.
            let mut assessor = assessor_for(&game, "rand");
            for chosen in deal.chosen_moves().iter().filter(|it| it.before.board.stock_size == 0) {
                let value = |action| exact_move_value(&chosen.before, action);
                let best = chosen.before.legal_moves().iter().map(value).max().unwrap();
                let found = assessor.assess(&deal, chosen, Look::Survey).unwrap().assessment;
                assert_eq!(found.cost, f64::from(best - value(chosen.action)));
                assert_eq!(value(found.better), best);
                mistakes += usize::from(found.cost > 0.0);
            }
        }
        assert!(mistakes > 10, "{mistakes}");
    }
}
