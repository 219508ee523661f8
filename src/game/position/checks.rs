//! Whether a written position can arise in play.

use super::{Closed, Position, set};
use crate::error::{Result, bad_input, require};
use crate::game::{BySeat, Card, CardSet, Closing, Move, Rules, Seat, Suit, WINNING_POINTS};

impl Position {
    /// The unseen cards and those in tricks. The cards that no list names fill the one left out.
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

        let rest = CardSet::DECK - named;
        match (&self.unseen, &self.won) {
            (None, None) => Ok((rest, CardSet::EMPTY)),
            (None, Some(won)) => Ok((rest, set(&won.concat()))),
            (Some(unseen), None) => Ok((set(unseen), rest)),
            (Some(unseen), Some(won)) => {
                require!(
                    rest.is_empty(),
                    "{rest} is nowhere; add it to the unseen cards or those won"
                );
                Ok((set(unseen), set(&won.concat())))
            }
        }
    }

    pub(super) fn trump_suit(&self) -> Result<Suit> {
        let Some(trump) = self.trump.or(self.trump_card.map(Card::suit)) else {
            return Err(bad_input!("name the trump suit or the face-up card"));
        };
        require!(
            self.trump_card.is_none_or(|card| card.suit() == trump),
            "the face-up card names trumps, so it must be of suit {trump}"
        );
        Ok(trump)
    }

    /// Checks that the hands and the stock have as many cards as they should.
    pub(super) fn check_counts(&self, stock: u8, unseen: CardSet) -> Result<()> {
        let held = self.hand.len();
        let is_open = stock > 0 && self.closed.is_none();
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
        let face_down = usize::from(stock.saturating_sub(1));
        let found = unseen.len();
        require!(
            found == hidden + face_down,
            "{found} cards are unseen, but the opponent hides {hidden} and the stock {face_down}; \
             list the unseen cards, or those won"
        );
        Ok(())
    }

    /// Checks that the cards in tricks and some marriages add up to both players' points.
    pub(super) fn check_points(&self, gone: CardSet, trump: Suit) -> Result<()> {
        require!(
            self.points.iter().all(|&points| points < WINNING_POINTS),
            "someone has 66 points, so the deal is over"
        );
        require!(
            self.pending.iter().all(|&points| points <= 100 && points % 20 == 0),
            "pending points come from marriages: 20, 40 and so on, up to 100"
        );
        if self.phase_two_start {
            return Ok(());
        }

        // Declaring a marriage leads its king or queen, so one of the two must have been played.
        let played = gone | CardSet::from_iter(self.led);
        let mut most_declared = 0;
        for &suit in Suit::ALL {
            if !(CardSet::couple(suit) & played).is_empty() {
                most_declared += if suit == trump { 40 } else { 20 };
            }
        }

        let in_tricks = u32::from(gone.points());
        let stated: u32 = self.points.into_iter().chain(self.pending).map(u32::from).sum();
        let declared = stated.checked_sub(in_tricks);
        require!(
            declared.is_some_and(|declared| declared % 20 == 0 && declared <= most_declared),
            "the players have {stated} points with those pending, but the tricks hold \
             {in_tricks}, and no marriages make up the difference"
        );
        Ok(())
    }

    /// A way to share the cards in tricks between the players that explains their points.
    pub(super) fn tricks(&self, gone: CardSet, rules: Rules) -> Result<BySeat<CardSet>> {
        let stated = self.won.as_ref().map(|[own, _]| set(own));
        for own in subsets(gone) {
            let won = self.by_seat([own, gone - own]);
            if stated.is_none_or(|stated| stated == own) && self.is_explained_by(won, rules) {
                return Ok(won);
            }
        }

        let [own, other] = self.points;
        Err(bad_input!(
            "no tricks of the cards played ({gone}) give {own} and {other} points, \
             these pending points and this leader"
        ))
    }

    fn is_explained_by(&self, won: BySeat<CardSet>, rules: Rules) -> bool {
        if !won[self.seat()].len().is_multiple_of(2) {
            return false;
        }
        if self.phase_two_start {
            return true;
        }
        // After the first trick, only a player who has taken one can lead.
        let leader = self.leader();
        let may_lead = !won[leader].is_empty() || won[leader.other()].is_empty();
        may_lead && Seat::BOTH.into_iter().all(|seat| self.has_score_of(seat, won[seat], rules))
    }

    /// Whether a player who has won these cards can have the stated counted and pending points.
    fn has_score_of(&self, seat: Seat, won: CardSet, rules: Rules) -> bool {
        let points = self.by_seat(self.points)[seat];
        let pending = self.by_seat(self.pending)[seat];
        if won.is_empty() {
            return points == 0;
        }
        let Some(from_marriages) = points.checked_sub(won.points()) else { return false };
        from_marriages % 20 == 0 && (pending == 0 || !rules.counts_marriage_at_once())
    }

    pub(super) fn check_led_marriage(&self, opponent_known: CardSet) -> Result<()> {
        let is_partner_shown = self.led.is_some_and(|card| {
            Move::marry(card).is_some()
                && !(CardSet::couple(card.suit()) & opponent_known).is_empty()
        });
        require!(
            !self.led_marriage || is_partner_shown,
            "a led marriage needs a led king or queen, with its partner among the opponent's \
             known cards"
        );
        Ok(())
    }

    /// The closing of the stock, if there was one and it was possible.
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

        let closer = self.seat_of(by);
        let now = self.by_seat(self.points)[closer.other()];
        require!(
            other_points <= now,
            "the closer's opponent had {other_points} points at the closing, but has only {now} now"
        );
        require!(
            self.hand.len() < 5 || closer == self.leader(),
            "no trick was played since the closing, so the closer must be the leader"
        );
        Ok(Some(Closing { by: closer, other_points }))
    }
}

/// Every subset of the cards, from all of them down to none.
fn subsets(cards: CardSet) -> impl Iterator<Item = CardSet> {
    // Counting down, and dropping the bits of other cards, reaches each subset once.
    std::iter::successors(Some(cards), move |subset| {
        Some(CardSet(subset.0.checked_sub(1)?) & cards)
    })
}
