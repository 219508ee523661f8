//! The inputs of self-play networks: a position and a move, both from the mover's side.
//!
//! Suits are numbered by their role, trumps first, so that positions that differ only in the suits' names are alike.

use super::feature::{Feature, Layout, Reading, crossed, names};
use crate::game::{
    Card, CardSet, Move, MoveKind, Rank, Suit, View, WINNING_POINTS, game_points_against,
};

pub const FEATURES: &[Feature] = &[
    Feature {
        name: "situation",
        meaning: "cards, points and stock from the mover's side, with trumps as suit 0",
        layout: Layout::Choice,
        reading: Reading::Group {
            items: situation_items,
            fill: |view, cells| Relative::new(view).situation(|item| cells.mark(item)),
        },
    },
    Feature {
        name: "option",
        meaning: "the move, and what it does to the trick and the hand",
        layout: Layout::Choice,
        reading: Reading::MoveGroup {
            items: option_items,
            fill: |view, action, cells| Relative::new(view).option(action, |item| cells.mark(item)),
        },
    },
];

/// One-hot blocks, each a name and a size, in the order in which they are filled.
type Blocks = [(&'static str, usize)];

const PLACES: [&str; 6] = ["hand", "known", "unseen", "face_up", "in_stock", "led"];

const SITUATION: &Blocks = &[
    ("holding0", 32),
    ("holding1", 32),
    ("holding2", 32),
    ("holding3", 32),
    ("threat", 4),
    ("points", 34),
    ("total", 12),
    ("opponent_points", 34),
    ("opponent_total", 12),
    ("pending", 4),
    ("turn", 16),
    ("closed", 7),
];

const OPTION: &Blocks = &[("move", 66), ("higher", 15), ("partner", 8), ("taker_points", 46)];

const fn size(blocks: &Blocks) -> usize {
    match blocks {
        [] => 0,
        [(_, first), rest @ ..] => *first + size(rest),
    }
}

const CARD_COLUMNS: usize = 20 * PLACES.len();
pub const SITUATION_COLUMNS: usize = CARD_COLUMNS + size(SITUATION);
pub const COLUMNS: usize = SITUATION_COLUMNS + size(OPTION);

fn block_items(blocks: &Blocks) -> Vec<String> {
    blocks
        .iter()
        .flat_map(|&(name, size)| (0..size).map(move |item| format!("{name}_{item}")))
        .collect()
}

fn situation_items() -> Vec<String> {
    let cards: Vec<String> =
        (0..20).map(|card| format!("{}{}", Rank::ALL[card % 5], card / 5)).collect();
    [
        crossed(names(PLACES), &cards.iter().map(String::as_str).collect::<Vec<_>>()),
        block_items(SITUATION),
    ]
    .concat()
}

fn option_items() -> Vec<String> {
    block_items(OPTION)
}

/// Marks at most one item in each block.
#[inline(always)]
fn mark_blocks<const N: usize>(
    blocks: &Blocks,
    mut start: usize,
    items: [Option<usize>; N],
    mark: &mut impl FnMut(usize),
) {
    for (&(_, size), item) in blocks.iter().zip(items) {
        debug_assert!(item.is_none_or(|item| item < size));
        item.into_iter().for_each(|item| mark(start + item));
        start += size;
    }
}

/// A view with its suits in the order of their roles.
pub struct Relative<'a> {
    view: &'a View,
    /// The suits, trumps first.
    order: [Suit; 4],
    /// The cards that the opponent may hold, known ones among them.
    threats: CardSet,
}

#[inline(always)]
fn in_suit(cards: CardSet, suit: Suit) -> u32 {
    cards.0 >> (5 * suit as u32) & 31
}

impl<'a> Relative<'a> {
    #[inline]
    pub fn new(view: &'a View) -> Self {
        let threats =
            view.opponent_known() | (view.unseen() - view.board.lacks[view.seat().other()]);
        let led: CardSet = view.led().into_iter().collect();
        let mut keys = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades].map(|suit| {
            let held = in_suit(view.hand(), suit);
            let role = u32::from(suit == view.trump()) << 4
                | u32::from(in_suit(led, suit) != 0) << 3
                | held.count_ones();
            !(role << 17
                | (31 - held) << 12
                | in_suit(threats, suit) << 7
                | in_suit(view.opponent_known(), suit) << 2)
                & !3
                | suit as u32
        });
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (keys[a], keys[b]) = (keys[a].min(keys[b]), keys[a].max(keys[b]));
        }
        Self { view, order: keys.map(|key| Suit::ALL[key as usize % 4]), threats }
    }

    #[inline(always)]
    fn renamed(&self, cards: CardSet) -> CardSet {
        CardSet(
            (0..4)
                .fold(0, |renamed, role| renamed | in_suit(cards, self.order[role]) << (5 * role)),
        )
    }

    /// Marks the position's columns, in ascending order.
    #[inline]
    pub fn situation(&self, mut mark: impl FnMut(usize)) {
        let (view, me, other) = (self.view, self.view.seat(), self.view.seat().other());
        let [face_up, led] = [view.face_up(), view.led()].map(|card| card.into_iter().collect());
        let places = [
            view.hand(),
            view.opponent_known(),
            view.unseen() & self.threats,
            face_up,
            view.unseen() - self.threats,
            led,
        ];
        for (place, cards) in places.into_iter().enumerate() {
            self.renamed(cards).iter().for_each(|card| mark(20 * place + card.index()));
        }
        let holding = |role: usize| Some(in_suit(view.hand(), self.order[role]) as usize);
        let marriages = self.renamed(self.threats).married_kings().0;
        let points = |seat| Some(usize::from(view.points(seat).min(65).div_ceil(2)));
        let total = |seat| {
            Some(
                usize::from((view.points(seat) + view.pending(seat)).min(WINNING_POINTS) * 2 / 11)
                    .min(11),
            )
        };
        let stage = if view.closed().is_some() {
            6 + usize::from(view.hand().len() > 3)
        } else {
            usize::from(view.stock_size() / 2)
        };
        let closed = view.closed().map_or(0, |closing| {
            3 * usize::from(closing.by == me)
                + usize::from(game_points_against(closing.other_points))
        });
        let items = [
            holding(0),
            holding(1),
            holding(2),
            holding(3),
            Some(usize::from(marriages & 31 != 0) + 2 * usize::from(marriages > 31)),
            points(me),
            total(me),
            points(other),
            total(other),
            Some(usize::from(view.pending(me) > 0) + 2 * usize::from(view.pending(other) > 0)),
            Some(2 * stage + usize::from(view.led().is_some())),
            Some(closed),
        ];
        mark_blocks(SITUATION, CARD_COLUMNS, items, &mut mark);
    }

    /// Marks the columns of a move, in ascending order and counted from the first of them.
    #[inline]
    pub fn option(&self, action: Move, mut mark: impl FnMut(usize)) {
        let view = self.view;
        let Some(card) = action.card() else {
            return mark(64 + usize::from(action == Move::CLOSE));
        };
        let place = self.renamed(CardSet::only(card)).0.trailing_zeros() as usize;
        let takes = view.led().map(|lead| CardSet::beating(lead, view.trump()).contains(card));
        let kind = match (action.kind(), takes) {
            (MoveKind::Marry(_), _) => {
                60 + 2 * usize::from(place < 5) + usize::from(card.rank() == Rank::Queen)
            }
            (_, None) => place,
            (_, Some(takes)) => 20 + 20 * usize::from(takes) + place,
        };
        let role = if takes.is_some() { 2 } else { usize::from(place < 5) };
        let higher = 5 * role + (CardSet::above(card) & self.threats).len();
        let partner =
            (CardSet::couple(card.suit()).contains(card) && !action.is_marriage()).then(|| {
                let partner = CardSet::couple(card.suit()) - CardSet::only(card);
                let places = [view.hand(), view.unseen(), view.face_up().into_iter().collect()];
                4 * usize::from(place < 5)
                    + places.iter().take_while(|&&cards| (cards & partner).is_empty()).count()
            });
        mark_blocks(
            OPTION,
            0,
            [Some(kind), Some(higher), partner, self.taker_points(action, card, takes)],
            &mut mark,
        );
    }

    /// The points, in threes, of whoever takes the trick; for a lead, the mover's if they take it with no gain.
    #[inline(always)]
    fn taker_points(&self, action: Move, card: Card, takes: Option<bool>) -> Option<usize> {
        let (view, loses) = (self.view, takes == Some(false));
        let taker = view.seat().flipped_if(loses);
        let marriage =
            if action.is_marriage() { view.board.marriage_points(card.suit()) } else { 0 };
        let points = view.points(taker)
            + view.pending(taker)
            + marriage
            + card.points()
            + view.led().map_or(0, Card::points);
        Some(23 * usize::from(loses) + usize::from(points.min(WINNING_POINTS) / 3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_games;
    use crate::game::{Deal, Game};

    #[test]
    fn renaming_the_suits_changes_no_input() {
        let turned = |card: Card| Card::new(card.rank(), Suit::ALL[(card.suit() as usize + 1) % 4]);
        let inputs = |game: &Game| {
            let (view, mut marked) = (game.state.view(game.state.to_move()), Vec::new());
            Relative::new(&view).situation(|item| marked.push(item));
            assert!(marked.is_sorted() && marked.last() < Some(&SITUATION_COLUMNS));
            marked
        };
        for whole in random_games(200).filter(|game| game.state.board.closed.is_none()) {
            let Deal { hands, stock, leader } = whole.deal;
            let twin =
                Deal::new(hands.0.map(|hand| hand.map(turned)), stock.map(turned), leader).unwrap();
            let [mut game, mut twin] =
                [whole.deal, twin].map(|deal| Game::new(whole.state.board.rules, deal));
            for &action in whole.moves() {
                assert_eq!(inputs(&game), inputs(&twin));
                let card = action.card().map(turned);
                twin.play(card.map_or(action, |card| {
                    Move::marry(card).filter(|_| action.is_marriage()).unwrap_or(Move::play(card))
                }))
                .unwrap();
                game.play(action).unwrap();
            }
        }
    }
}
