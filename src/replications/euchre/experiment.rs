//! One run of the experiment: teach four learners, test them, and let them play each other.

use serde::{Deserialize, Serialize};

use super::game::EuchreHand;
use super::teachers::{self, DOMAIN, TEACHERS};
use crate::error::Result;
use crate::learn::{Imitator, Lesson, Method, Pupil, Skill};
use crate::random::GameRng;

/// One for each of [`Method::ALL`], in that order.
pub const LEARNERS: usize = 4;

/// The share of the test cases in which a learner chose as a teacher did, by learner and teacher.
pub type AgreementShares = [[f64; TEACHERS]; LEARNERS];
/// The share of the hands that a learner won, by learner and opponent.
pub type WinShares = [[f64; LEARNERS]; LEARNERS];

#[derive(Default, Serialize, Deserialize)]
pub struct EuchreScores {
    pub agreement: AgreementShares,
    /// On the cases with more than one legal card.
    pub unforced_agreement: AgreementShares,
    /// When an illegal card loses the hand.
    pub wins: WinShares,
    /// When illegal cards are ruled out.
    pub refereed_wins: WinShares,
    /// What the last learner made of the first teacher.
    pub rules: String,
}

pub fn run(cases: usize, hands: usize, seed: u64) -> Result<EuchreScores> {
    let mut rng = GameRng::new(seed);
    let training_positions = teachers::positions(cases, &mut rng);
    let test_positions = teachers::positions(cases, &mut rng);
    let mut training = Vec::new();
    let mut tests = Vec::new();
    for teacher in 0..TEACHERS {
        training.push(teachers::lessons(teacher, &training_positions, &mut rng));
        tests.push(teachers::lessons(teacher, &test_positions, &mut rng));
    }

    let imitators = learn(&training, seed)?;
    let mut scores = EuchreScores::default();
    for (learner, by_teacher) in imitators.iter().enumerate() {
        for (teacher, imitator) in by_teacher.iter().enumerate() {
            let pupil = Pupil::new(imitator, &DOMAIN)?;
            let [all, _, unforced] = pupil.agreement(&tests[teacher]).shares();
            scores.agreement[learner][teacher] = all;
            scores.unforced_agreement[learner][teacher] = unforced;
        }
    }

    // Each learner plays as it learned from the first teacher, who is the best.
    let mut pupils = Vec::new();
    for by_teacher in &imitators {
        pupils.push(Pupil::new(&by_teacher[0], &DOMAIN)?);
    }
    let dealt: Vec<EuchreHand> = (0..hands).map(|_| EuchreHand::shuffled(&mut rng)).collect();
    scores.wins = play_all(&pupils, &dealt, false);
    scores.refereed_wins = play_all(&pupils, &dealt, true);

    if let Imitator::Rules(text) = &imitators[LEARNERS - 1][0] {
        // The learned rules follow the theory that they started from.
        scores.rules = text[DOMAIN.theory.trim_end().len()..].trim().into();
    }
    Ok(scores)
}

/// What each learner makes of each teacher's lessons.
fn learn(training: &[Vec<Lesson>], seed: u64) -> Result<[Vec<Imitator>; LEARNERS]> {
    let by_teacher = |method| -> Result<Vec<Imitator>> {
        training.iter().map(|lessons| DOMAIN.learn(method, DOMAIN.theory, lessons, seed)).collect()
    };
    let trees = by_teacher(Method::Tree)?;

    // The paper's vote is among the trees of all ten teachers.
    let mut voters = Vec::new();
    for imitator in &trees {
        voters.extend_from_slice(Skill::Imitates(imitator.clone()).trees().unwrap_or_default());
    }
    let votes = vec![Imitator::Trees(voters); TEACHERS];

    Ok([trees, votes, by_teacher(Method::Rules)?, by_teacher(Method::Concepts)?])
}

/// Lets each pair of learners play each hand from both sides.
fn play_all(pupils: &[Pupil], hands: &[EuchreHand], is_refereed: bool) -> WinShares {
    let one_win = 0.5 / hands.len() as f64;
    let mut wins = WinShares::default();
    for hand in hands {
        for first in 0..LEARNERS {
            for second in (0..LEARNERS).filter(|&second| second != first) {
                if first_team_wins(hand.clone(), [&pupils[first], &pupils[second]], is_refereed) {
                    wins[first][second] += one_win;
                } else {
                    wins[second][first] += one_win;
                }
            }
        }
    }
    wins
}

/// Whether the team in seats 0 and 2 wins.
fn first_team_wins(mut hand: EuchreHand, teams: [&Pupil; 2], is_refereed: bool) -> bool {
    while !hand.held().is_empty() {
        let team = hand.seat() % 2;
        let place = teams[team].choose(&teachers::case(&hand), is_refereed);
        if !hand.is_legal(hand.held()[place]) {
            return team == 1;
        }
        hand.play(place);
    }
    hand.tricks[0] + hand.tricks[2] >= 3
}
