//! The paper's networks: their shapes, their training, and how often they are right.

use serde::{Deserialize, Serialize};

use super::coding::{DealCoding, SolvedDeal};
use super::deal::suit_orders;
use crate::error::Result;
use crate::learn::{
    Activation, Network, Optimizer, Predictor, Schedule, Scratch, Shape, Span, network,
};
use crate::stats::Estimate;
use crate::tables::Cell;

/// Adam's step sizes. When one gains no more, it goes on from its best weights with the next.
const ADAM_RATES: [f64; 2] = [0.01, 0.001];
const ADAM_PATIENCE: usize = 10;

/// How the networks are trained.
#[derive(Clone, Copy, Serialize)]
pub struct TrainingMethod {
    pub permute_suits: bool,
    pub centre_inputs: bool,
    pub optimizer: Optimizer,
    pub max_epochs: usize,
}

/// The deals that a network learns from. They are split before their suits are permuted, so the
/// copies of a deal stay on one side.
pub struct Lesson<'a> {
    pub training: &'a [SolvedDeal],
    pub validation: &'a [SolvedDeal],
    pub span: Span,
}

/// A network to be trained.
#[derive(Clone, Copy)]
pub struct Design {
    pub name: &'static str,
    coding: DealCoding,
    hidden: &'static [usize],
    /// How many of the hidden layers keep the four hands apart.
    grouped_layers: usize,
    /// The paper's percentages on test deals: within two tricks, within one, and exact.
    pub paper: Option<[f64; 3]>,
}

const DESIGNS: [Design; 9] = [
    Design::by_hand("(26x4)-(13x4)-1", &[52], 1, [94.77, 77.50, 32.05]),
    Design::by_hand("(26x4)-(13x4)-(7x4)-13-1", &[52, 28, 13], 2, [93.87, 75.70, 31.04]),
    Design::by_hand("(26x4)-(13x4)-(13x4)-26-13-1", &[52, 52, 26, 13], 2, [90.09, 69.17, 26.87]),
    Design::by_card("52-1", &[], [94.15, 76.15, 31.29]),
    Design::by_card("52-4-1", &[4], [94.44, 77.05, 32.13]),
    Design::by_card("52-8-1", &[8], [95.24, 78.53, 32.88]),
    Design::by_card("52-25-1", &[25], [95.81, 79.95, 34.02]),
    Design::by_card("52-52-1", &[52], [95.66, 79.46, 33.64]),
    // The point count alone, through one unit, is the yardstick that the paper mentions.
    Design {
        name: "4-3-2-1",
        coding: DealCoding::Points,
        hidden: &[],
        grouped_layers: 0,
        paper: None,
    },
];

/// A network, and how it is trained.
pub struct Trial {
    pub design: Design,
    pub method: TrainingMethod,
}

impl Trial {
    /// The paper's networks and the point count, all trained in one way.
    pub fn of_the_paper(method: TrainingMethod) -> Vec<Self> {
        DESIGNS.iter().map(|&design| Self { design, method }).collect()
    }

    /// Networks that show what each of the method's departures from the paper brings.
    pub fn controls(method: TrainingMethod) -> Vec<Self> {
        let control = |name, coding, hidden, grouped_layers| Design {
            name,
            coding,
            hidden,
            grouped_layers,
            paper: None,
        };

        // Without hidden units, a network can only take a weighted sum of the ranks.
        let design = control("(26x4)-1", DealCoding::ByHand, &[], 0);
        let mut trials = vec![Self { design, method }];
        if method.centre_inputs {
            trials.push(Self {
                design: control("(26x4)-(13x4)-1-uncentred", DealCoding::ByHand, &[52], 1),
                method: TrainingMethod { centre_inputs: false, ..method },
            });
        }
        if method.permute_suits {
            trials.push(Self {
                design: control("52-25-1-unpermuted", DealCoding::ByCard, &[25], 0),
                method: TrainingMethod { permute_suits: false, ..method },
            });
        }
        trials
    }

    pub fn coding(&self) -> DealCoding {
        match self.design.coding {
            DealCoding::ByHand if self.method.centre_inputs => DealCoding::ByHandCentred,
            coding => coding,
        }
    }

    /// About how many bytes the rows of so many deals take.
    pub fn bytes(&self, deals: usize) -> f64 {
        let rows = deals * suit_orders(self.method.permute_suits).len();
        // Each row also has a target, a place where it ends and a place in the shuffled order.
        rows as f64 * (self.coding().width() * size_of::<Cell<f32>>() + 20) as f64
    }

    /// The stages of the training, one after another.
    fn schedules(&self) -> Vec<Schedule> {
        let usual = Schedule { optimizer: self.method.optimizer, ..Schedule::default() };
        if usual.optimizer == Optimizer::Rprop {
            let patience = if self.design.grouped_layers > 0 { 1000 } else { 200 };
            return vec![Schedule { patience, ..usual }];
        }
        let stage = |learning_rate| Schedule { learning_rate, patience: ADAM_PATIENCE, ..usual };
        ADAM_RATES.map(stage).into()
    }

    pub fn train(&self, lesson: &Lesson, seed: u64) -> Result<TrickPredictor> {
        let TrainingMethod { permute_suits, max_epochs, .. } = self.method;
        let coding = self.coding();
        let scaling = coding.scaling(lesson.training);
        let span = lesson.span;
        let training = coding.examples(lesson.training, permute_suits, &scaling, span);
        let validation = coding.examples(lesson.validation, permute_suits, &scaling, span);

        let shape = self.design.shape();
        let mut network = Network::random_for_a_number(coding.width(), &shape, seed)?;
        let mut epochs = 0;
        for mut schedule in self.schedules() {
            schedule.max_epochs = max_epochs - epochs;
            let (trained, curve) =
                network::train(network, &training, &validation, &shape, &schedule, seed, |_| ())?;
            network = trained;
            epochs += curve.len();
        }
        Ok(TrickPredictor { predictor: Predictor::Regressor { scaling, network, span }, epochs })
    }
}

impl Design {
    const fn by_hand(
        name: &'static str,
        hidden: &'static [usize],
        grouped_layers: usize,
        paper: [f64; 3],
    ) -> Self {
        Self { name, coding: DealCoding::ByHand, hidden, grouped_layers, paper: Some(paper) }
    }

    const fn by_card(name: &'static str, hidden: &'static [usize], paper: [f64; 3]) -> Self {
        Self { name, coding: DealCoding::ByCard, hidden, grouped_layers: 0, paper: Some(paper) }
    }

    fn shape(&self) -> Shape {
        Shape {
            hidden: self.hidden.to_vec(),
            activation: Activation::Sigmoid,
            groups: if self.grouped_layers > 0 { 4 } else { 1 },
            grouped_layers: self.grouped_layers,
        }
    }
}

/// A trained network.
#[derive(Serialize, Deserialize)]
pub struct TrickPredictor {
    pub predictor: Predictor,
    pub epochs: usize,
}

impl TrickPredictor {
    /// The shares of some deals that are predicted within two tricks, within one, and exactly.
    pub fn hits(&self, coding: DealCoding, deals: &[SolvedDeal]) -> [Estimate; 3] {
        let mut scratch = Scratch::default();
        let mut misses = Vec::new();
        for solved in deals {
            let output = self.predictor.predict(&coding.cells(&solved.deal), &mut scratch)[0];
            let tricks = output.round().clamp(0.0, 13.0);
            misses.push((tricks - f64::from(solved.tricks)).abs());
        }

        [2.0, 1.0, 0.0].map(|tolerance| {
            let right = misses.iter().filter(|&&miss| miss <= tolerance).count() as u64;
            Estimate::of_hits(right, deals.len() as u64)
        })
    }
}
