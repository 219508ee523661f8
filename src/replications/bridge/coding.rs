//! Solved deals as the rows that a network learns from.

use super::deal::{BridgeDeal, suit_orders};
use crate::learn::{Examples, Scaling, Span};
use crate::tables::{Cell, SparseRows, Table};

/// The inputs by hand lie around this value, and spread about a quarter to each side.
const BY_HAND_CENTRE: f64 = 0.5;
const BY_HAND_SPREAD: f64 = 0.25;

/// A deal with the tricks that North and South take.
#[derive(Debug)]
pub struct SolvedDeal {
    pub deal: BridgeDeal,
    pub tricks: u8,
}

/// How a deal becomes a network's inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DealCoding {
    ByCard,
    ByHand,
    /// The same, moved and stretched to lie around 0. A network's first weights could do that too,
    /// so it can learn nothing more from these inputs, but it learns much sooner.
    ByHandCentred,
    Points,
}

impl DealCoding {
    pub fn width(self) -> usize {
        match self {
            Self::ByCard => 52,
            Self::ByHand | Self::ByHandCentred => 104,
            Self::Points => 1,
        }
    }

    pub fn cells(self, deal: &BridgeDeal) -> Vec<Cell> {
        let mut inputs = match self {
            Self::ByCard => deal.by_card(),
            Self::ByHand | Self::ByHandCentred => deal.by_hand(),
            Self::Points => vec![deal.points()],
        };
        if self == Self::ByHandCentred {
            for input in &mut inputs {
                *input = (*input - BY_HAND_CENTRE) / BY_HAND_SPREAD;
            }
        }
        (0..).zip(inputs).collect()
    }

    /// Only the point count is standardised. The other codings are in range as they are.
    pub fn scaling(self, training: &[SolvedDeal]) -> Scaling {
        if self != Self::Points {
            return Scaling::default();
        }
        let mut table = Table::of_games(&["points".to_owned()]);
        for solved in training {
            table.push(&self.cells(&solved.deal), 0.0, 0);
        }
        Scaling::fit(&table, &Vec::from_iter(0..table.len()))
    }

    /// A row for each deal, or with `permute_suits` one for each order of its suits.
    pub fn examples(
        self,
        deals: &[SolvedDeal],
        permute_suits: bool,
        scaling: &Scaling,
        span: Span,
    ) -> Examples {
        let orders = suit_orders(permute_suits);
        let mut examples = Examples { rows: SparseRows::default(), targets: Vec::new() };
        for solved in deals {
            for &order in &orders {
                let cells = self.cells(&solved.deal.with_suits(order));
                let scaled = scaling.apply(&cells);
                examples.rows.push(scaled.map(|(column, value)| (column, value as f32)));
                examples.targets.push(span.shrink(solved.tricks.into()) as f32);
            }
        }
        examples
    }
}
