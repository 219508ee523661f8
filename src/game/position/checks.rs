//! Whether a written position can arise in play.

use super::{Closed, Position, Side, set};
use crate::error::{Result, bad_input, require};
use crate::game::{CardSet, Closing, Rules, Suit, WINNING_POINTS};

impl Position {
    /// The unseen cards and those in tricks.
    pub(super) fn unseen_and_gone(&self) -> Result<(CardSet, CardSet)> {
        let lists = [&self.hand, &self.opponent_known]
            .into_iter()
            .chain(&self.unseen)
            .chain(self.won.iter().flatten());
        let mut named = CardSet::EMPTY;
        for &card in lists.flatten().chain(&self.trump_card).chain(&self.led) {
            require!(
                !named.contains(card),
                "{card} is in two places; list it once (a led card is in no hand)"
            );
            named |= CardSet::only(card);
        }
        let (rest, won) = (CardSet::DECK - named, self.won.as_ref().map(|won| set(&won.concat())));
        require!(
            self.unseen.is_none() || won.is_none() || rest.is_empty(),
            "{rest} is nowhere; add it to the unseen cards or those won"
        );
        Ok(self
            .unseen
            .as_ref()
            .map_or((rest, won.unwrap_or_default()), |unseen| (set(unseen), won.unwrap_or(rest))))
    }

    pub(super) fn check_counts(&self, stock: u8, unseen: CardSet) -> Result<()> {
        let (held, is_open) = (self.hand.len(), stock > 0 && self.closed.is_none());
        require!(
            stock <= 10 && stock.is_multiple_of(2),
            "the stock has {stock} cards, but holds 0, 2, 4, 6, 8 or 10, the face-up one included"
        );
        require!(
            self.trump_card.is_some() == (stock > 0),
            "a stock has a face-up card until it is used up; check `trump_card` and `stock_size`"
        );
        require!(
            (1..=5).contains(&held) && (held == 5 || !is_open),
            "the hand has {held} cards, but holds 5 while the stock is open, and 1 to 5 afterwards"
        );
        let theirs = held - usize::from(self.led.is_some());
        let hidden = theirs.checked_sub(self.opponent_known.len()).ok_or_else(|| {
            bad_input!("more of the opponent's cards are known than the {theirs} they hold")
        })?;
        let (face_down, found) = (usize::from(stock.saturating_sub(1)), unseen.len());
        require!(
            found == hidden + face_down,
            "{found} cards are unseen, but the opponent hides {hidden} and the stock {face_down}; list the unseen cards, or those won"
        );
        Ok(())
    }

    /// A way to share the cards of the tricks that explains the points, with marriages for the rest.
    pub(super) fn tricks(&self, gone: CardSet, trump: Suit, rules: Rules) -> Result<[CardSet; 2]> {
        let total = |side: usize| u32::from(self.points[side]) + u32::from(self.pending[side]);
        require!(
            self.points.iter().all(|&points| points < WINNING_POINTS),
            "someone has 66 points, so the deal is over"
        );
        require!(
            self.pending.iter().all(|&points| points <= 100 && points % 20 == 0),
            "pending points come from marriages: 20, 40 and so on, up to 100"
        );
        let seen = gone | self.led.into_iter().collect();
        let declarable =
            Suit::ALL.iter().filter(|&&suit| !(CardSet::couple(suit) & seen).is_empty());
        let most_declared: u32 = declarable.map(|&suit| if suit == trump { 40 } else { 20 }).sum();
        let (cards, stated) = (u32::from(gone.points()), total(0) + total(1));
        require!(
            self.phase_two_start
                || stated
                    .checked_sub(cards)
                    .is_some_and(|declared| declared % 20 == 0 && declared <= most_declared),
            "the players have {stated} points with those pending, but the tricks hold {cards}, and no marriages make up the difference"
        );
        let (may_lead_anyway, leader) = (gone.is_empty(), usize::from(self.led.is_some()));
        let explains = |sides: &[CardSet; 2]| {
            let fits = |side: usize| {
                let declared = self.points[side].checked_sub(sides[side].points());
                let may_wait = !rules.counts_marriage_at_once() || sides[side].is_empty();
                declared.is_some_and(|declared| {
                    declared % 20 == 0 && (declared == 0 || !sides[side].is_empty())
                }) && (may_wait || self.pending[side] == 0)
            };
            sides[0].len().is_multiple_of(2)
                && (self.phase_two_start
                    || fits(0) && fits(1) && (may_lead_anyway || !sides[leader].is_empty()))
        };
        let subsets = std::iter::successors(Some(gone.0), |&subset| {
            subset.checked_sub(1).map(|lower| lower & gone.0)
        });
        let mut splits = subsets
            .map(CardSet)
            .filter(|&own| self.won.as_ref().is_none_or(|won| set(&won[0]) == own))
            .map(|own| [own, gone - own]);
        let [own, other] = self.points;
        splits.find(explains).ok_or_else(|| bad_input!("no tricks of the cards played ({gone}) give {own} and {other} points, these pending points and this leader"))
    }

    pub(super) fn closing(&self, rules: Rules, stock: u8) -> Result<Option<Closing>> {
        let Some(Closed { by, other_points }) = self.closed else { return Ok(None) };
        require!(
            rules.allows_closing(),
            "the stock cannot be closed under {rules} rules; use the standard rules"
        );
        require!(
            stock > 0,
            "a closed stock still has its cards; give their number and the face-up one"
        );
        let (now, is_closers_turn) =
            (self.points[usize::from(by == Side::Me)], (by == Side::Me) == self.led.is_none());
        require!(
            other_points <= now,
            "the closer's opponent had {other_points} points at the closing, but has only {now} now"
        );
        require!(
            self.hand.len() < 5 || is_closers_turn,
            "no trick was played since the closing, so the closer must be the leader"
        );
        Ok(Some(Closing { by: self.seat_of(by), other_points }))
    }
}
