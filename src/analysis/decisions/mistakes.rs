//! The kinds of mistake. Every move that differs from the better one is of exactly one kind.

use super::assessor::Assessment;
use crate::game::{CardSet, Move, Rules, View};
use crate::input::names::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    ExchangeMissed,
    MarriageNotDeclared,
    MarriageBroken,
    Closing,
    ClosingMissed,
    LeadingTrumps,
    /// Any other mistake of the leader.
    Leading,
    Trumping,
    Ducking,
    /// Any other mistake of the follower.
    Following,
}

named!(Mistake, "kind of mistake", {
    ExchangeMissed => "exchange_missed",
    MarriageNotDeclared => "marriage_not_declared",
    MarriageBroken => "marriage_broken",
    Closing => "closing",
    ClosingMissed => "closing_missed",
    LeadingTrumps => "leading_trumps",
    Leading => "leading",
    Trumping => "trumping",
    Ducking => "ducking",
    Following => "following",
});

/// Whether the move puts one of these cards on the table.
pub fn plays_from(action: Move, cards: CardSet) -> bool {
    action.card().is_some_and(|card| cards.contains(card))
}

/// The kings and queens in the hand that have their partner.
pub fn married_cards(view: &View) -> CardSet {
    let mut cards = CardSet::EMPTY;
    for king in view.hand().married_kings().iter() {
        cards |= CardSet::couple(king.suit());
    }
    cards
}

/// Whether the move gives up a king or a queen of a marriage without declaring it.
pub fn breaks_marriage(view: &View, action: Move) -> bool {
    !action.is_marriage() && plays_from(action, married_cards(view))
}

impl Mistake {
    /// The kind of a decision, or `None` if the better move was played.
    pub fn of(assessment: &Assessment) -> Option<Self> {
        let Assessment { view, played, better, .. } = *assessment;
        if played == better { None } else { Some(Self::between(&view, played, better)) }
    }

    fn between(view: &View, played: Move, better: Move) -> Self {
        let trumps = CardSet::of_suit(view.trump());
        let wastes_trump = plays_from(played, trumps) && !plays_from(better, trumps);
        let is_break = breaks_marriage(view, played) && !breaks_marriage(view, better);

        if let Some(lead) = view.led() {
            let winners = CardSet::beating(lead, view.trump());
            return if is_break {
                Self::MarriageBroken
            } else if wastes_trump && !trumps.contains(lead) {
                Self::Trumping
            } else if plays_from(better, winners) && !plays_from(played, winners) {
                Self::Ducking
            } else {
                Self::Following
            };
        }

        if better == Move::EXCHANGE {
            Self::ExchangeMissed
        } else if played == Move::EXCHANGE {
            // The bot is still to move, so it has missed nothing yet.
            Self::Leading
        } else if played == Move::CLOSE {
            Self::Closing
        } else if better == Move::CLOSE {
            Self::ClosingMissed
        } else if better.is_marriage() && !played.is_marriage() {
            Self::MarriageNotDeclared
        } else if is_break {
            Self::MarriageBroken
        } else if wastes_trump && !played.is_marriage() {
            Self::LeadingTrumps
        } else {
            Self::Leading
        }
    }

    pub fn is_possible_under(self, rules: Rules) -> bool {
        rules.allows_closing() || !matches!(self, Self::Closing | Self::ClosingMissed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, State};

    /// Hearts are trumps. The leader can marry and exchange, and the follower holds a marriage.
    const DEAL: &str = "AH JH KC QC JD / TH AD KS QS JC / AC TC TD KD QD KH AS TS JS QH";

    fn kind(lead: Option<&str>, played: &str, better: &str) -> Mistake {
        let mut state = State::new(Rules::Standard, &DEAL.parse::<Deal>().unwrap());
        if let Some(lead) = lead {
            state.play(lead.parse().unwrap()).unwrap();
        }
        let view = state.view(state.to_move());
        Mistake::between(&view, played.parse().unwrap(), better.parse().unwrap())
    }

    #[test]
    fn each_kind_is_told_from_the_others() {
        for (lead, played, better, expected) in [
            (None, "marry:KC", "exchange", Mistake::ExchangeMissed),
            (None, "JD", "marry:QC", Mistake::MarriageNotDeclared),
            (None, "QC", "marry:QC", Mistake::MarriageNotDeclared),
            (None, "QC", "JD", Mistake::MarriageBroken),
            (None, "close", "JD", Mistake::Closing),
            (None, "AH", "close", Mistake::ClosingMissed),
            (None, "AH", "JD", Mistake::LeadingTrumps),
            (None, "AH", "JH", Mistake::Leading),
            (None, "exchange", "marry:KC", Mistake::Leading),
            (None, "marry:KC", "marry:QC", Mistake::Leading),
            (Some("JD"), "TH", "AD", Mistake::Trumping),
            (Some("JD"), "JC", "AD", Mistake::Ducking),
            (Some("JD"), "QS", "JC", Mistake::MarriageBroken),
            (Some("JD"), "AD", "JC", Mistake::Following),
            (Some("JH"), "TH", "JC", Mistake::Following),
        ] {
            assert_eq!(kind(lead, played, better), expected, "{played} for {better}");
        }
    }
}
