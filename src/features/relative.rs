//! The inputs of self-play networks: a position and a move, both from the mover's side.
//!
//! Suits are numbered by their role, trumps first, so that positions that differ only in the suits'
//! names are alike.

use super::Feature;
use super::feature::{Layout, Reading, crossed, names};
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

/// A group of columns of which at most one is 1.
struct OneHot {
    name: &'static str,
    size: usize,
}

const PLACES: [&str; 6] = ["hand", "known", "unseen", "face_up", "in_stock", "led"];

/// The groups that follow the cards' places, in the order in which they are filled.
const SITUATION: &[OneHot] = &[
    OneHot { name: "holding0", size: 32 },
    OneHot { name: "holding1", size: 32 },
    OneHot { name: "holding2", size: 32 },
    OneHot { name: "holding3", size: 32 },
    OneHot { name: "threat", size: 4 },
    OneHot { name: "points", size: 34 },
    OneHot { name: "total", size: 12 },
    OneHot { name: "opponent_points", size: 34 },
    OneHot { name: "opponent_total", size: 12 },
    OneHot { name: "pending", size: 4 },
    OneHot { name: "turn", size: 16 },
    OneHot { name: "closed", size: 7 },
];

const OPTION: &[OneHot] = &[
    OneHot { name: "move", size: 66 },
    OneHot { name: "higher", size: 15 },
    OneHot { name: "partner", size: 8 },
    OneHot { name: "taker_points", size: 46 },
];

// The `move` group starts with the twenty leads. Its other parts start at these places.
const LOSING_REPLIES: usize = 20;
const MARRIAGES: usize = 60;
const EXCHANGE_AND_CLOSE: usize = 64;

const fn size(blocks: &[OneHot]) -> usize {
    match blocks {
        [] => 0,
        [first, rest @ ..] => first.size + size(rest),
    }
}

const CARD_COLUMNS: usize = 20 * PLACES.len();
pub const SITUATION_COLUMNS: usize = CARD_COLUMNS + size(SITUATION);
pub const COLUMNS: usize = SITUATION_COLUMNS + size(OPTION);

fn block_items(blocks: &[OneHot]) -> Vec<String> {
    blocks
        .iter()
        .flat_map(|&OneHot { name, size }| (0..size).map(move |item| format!("{name}_{item}")))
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
    blocks: &[OneHot],
    mut start: usize,
    items: [Option<usize>; N],
    mark: &mut impl FnMut(usize),
) {
    for (&OneHot { size, .. }, item) in blocks.iter().zip(items) {
        debug_assert!(item.is_none_or(|item| item < size));
        if let Some(item) = item {
            mark(start + item);
        }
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

/// The five bits of one suit, the ace lowest.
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

        // Each suit gets a number to sort by. From its highest bits down, it says: trumps first,
        // then the suit led, then the suits of which more cards are held. The cards themselves
        // break ties. The lowest two bits name the suit.
        let mut keys = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades].map(|suit| {
            let held = in_suit(view.hand(), suit);
            let role = u32::from(suit == view.trump()) << 4
                | u32::from(in_suit(led, suit) != 0) << 3
                | held.count_ones();
            let priority = role << 17
                | (31 - held) << 12
                | in_suit(threats, suit) << 7
                | in_suit(view.opponent_known(), suit) << 2;
            !priority & !3 | suit as u32
        });

        // These five swaps sort any four numbers, and need no branch.
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            let lower = keys[a].min(keys[b]);
            let higher = keys[a].max(keys[b]);
            keys[a] = lower;
            keys[b] = higher;
        }
        Self { view, order: keys.map(|key| Suit::ALL[key as usize % 4]), threats }
    }

    #[cfg(feature = "python")]
    pub(crate) fn suit_order(&self) -> crate::game::SuitOrder {
        crate::game::SuitOrder(self.order)
    }

    /// The same cards with each suit moved to the place of its role, so trumps are cards 0 to 4.
    #[inline(always)]
    pub fn renamed(&self, cards: CardSet) -> CardSet {
        let mut renamed = 0;
        for role in 0..4 {
            renamed |= in_suit(cards, self.order[role]) << (5 * role);
        }
        CardSet(renamed)
    }

    /// The same move with its suit moved likewise.
    #[inline]
    pub fn renamed_move(&self, action: Move) -> Move {
        let Some(card) = action.card() else { return action };
        let card = Card::from_index(self.renamed(CardSet::only(card)).0.trailing_zeros());
        Move::marry(card).filter(|_| action.is_marriage()).unwrap_or(Move::play(card))
    }

    /// The cards that the opponent may hold, known ones among them.
    pub fn threats(&self) -> CardSet {
        self.threats
    }

    /// Marks the position's columns, in ascending order.
    #[inline]
    pub fn situation(&self, mut mark: impl FnMut(usize)) {
        let view = self.view;
        let me = view.seat();
        let other = me.other();

        let places = [
            view.hand(),
            view.opponent_known(),
            view.unseen() & self.threats,
            CardSet::from_iter(view.face_up()),
            view.unseen() - self.threats,
            CardSet::from_iter(view.led()),
        ];
        for (place, cards) in places.into_iter().enumerate() {
            for card in self.renamed(cards).iter() {
                mark(20 * place + card.index());
            }
        }

        let holding = |role: usize| in_suit(view.hand(), self.order[role]) as usize;
        // Whether the opponent may have the marriage in trumps, and whether another.
        let marriages = self.renamed(self.threats).married_kings().0;
        let threat = usize::from(marriages & 31 != 0) + 2 * usize::from(marriages > 31);
        // Counted points go in steps of 2. With the pending ones, they go in steps of 5.5.
        let points = |seat| usize::from(view.points(seat).min(65).div_ceil(2));
        let total = |seat| {
            let total = (view.points(seat) + view.pending(seat)).min(WINNING_POINTS);
            usize::from(total * 2 / 11).min(11)
        };
        let pending = usize::from(view.pending(me) > 0) + 2 * usize::from(view.pending(other) > 0);
        // Stages 0 to 5 count the draws left. After closing, 7 is early and 6 is late.
        let stage = if view.closed().is_some() {
            6 + usize::from(view.hand().len() > 3)
        } else {
            usize::from(view.stock_size() / 2)
        };
        let turn = 2 * stage + usize::from(view.led().is_some());
        // Who closed, and for how many game points.
        let closed = view.closed().map_or(0, |closing| {
            3 * usize::from(closing.by == me)
                + usize::from(game_points_against(closing.other_points))
        });

        let items = [
            Some(holding(0)),
            Some(holding(1)),
            Some(holding(2)),
            Some(holding(3)),
            Some(threat),
            Some(points(me)),
            Some(total(me)),
            Some(points(other)),
            Some(total(other)),
            Some(pending),
            Some(turn),
            Some(closed),
        ];
        mark_blocks(SITUATION, CARD_COLUMNS, items, &mut mark);
    }

    /// Marks the columns of a move, in ascending order and counted from the first of them.
    #[inline]
    pub fn option(&self, action: Move, mut mark: impl FnMut(usize)) {
        let view = self.view;
        let Some(card) = action.card() else {
            mark(EXCHANGE_AND_CLOSE + usize::from(action == Move::CLOSE));
            return;
        };
        let place = self.renamed(CardSet::only(card)).0.trailing_zeros() as usize;
        let is_trump = place < 5;
        // Whether a reply takes the trick; `None` for a lead.
        let takes = view.led().map(|lead| CardSet::beating(lead, view.trump()).contains(card));

        let kind = match (action.kind(), takes) {
            (MoveKind::Marry(_), _) => {
                MARRIAGES + 2 * usize::from(is_trump) + usize::from(card.rank() == Rank::Queen)
            }
            (_, None) => place,
            (_, Some(takes)) => LOSING_REPLIES + 20 * usize::from(takes) + place,
        };
        // How many higher cards the opponent may hold. Side-suit leads, trump leads and replies
        // each have their own columns.
        let role = if takes.is_some() { 2 } else { usize::from(is_trump) };
        let higher = 5 * role + (CardSet::above(card) & self.threats).len();
        // For a king or queen played alone: is the partner in the hand, unseen, face up or
        // elsewhere?
        let couple = CardSet::couple(card.suit());
        let partner = (couple.contains(card) && !action.is_marriage()).then(|| {
            let partner = couple - CardSet::only(card);
            let places = [view.hand(), view.unseen(), CardSet::from_iter(view.face_up())];
            let place = places.iter().take_while(|&&cards| (cards & partner).is_empty()).count();
            4 * usize::from(is_trump) + place
        });
        let taker_points = self.taker_points(action, card, takes);

        mark_blocks(OPTION, 0, [Some(kind), Some(higher), partner, Some(taker_points)], &mut mark);
    }

    /// The points that the taker of the trick will have, in steps of 3, and whether that is the
    /// opponent. A lead is counted as if it took the trick and the reply were worth nothing.
    #[inline(always)]
    fn taker_points(&self, action: Move, card: Card, takes: Option<bool>) -> usize {
        let view = self.view;
        let loses = takes == Some(false);
        let taker = view.seat().flipped_if(loses);
        let marriage =
            if action.is_marriage() { view.board.marriage_points(card.suit()) } else { 0 };
        let points = view.points(taker)
            + view.pending(taker)
            + marriage
            + card.points()
            + view.led().map_or(0, Card::points);
        23 * usize::from(loses) + usize::from(points.min(WINNING_POINTS) / 3)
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
            let view = game.state.view(game.state.to_move());
            let mut marked = Vec::new();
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
                let twin_action = match action.kind() {
                    MoveKind::Play(card) => Move::play(turned(card)),
                    MoveKind::Marry(card) => Move::marry(turned(card)).unwrap(),
                    MoveKind::Exchange | MoveKind::Close => action,
                };
                twin.play(twin_action).unwrap();
                game.play(action).unwrap();
            }
        }
    }
}
