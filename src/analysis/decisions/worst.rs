//! A bot's worst decisions, each with the values of all moves in its deal.

use super::assessor::{Assessment, Look};
use super::jury::JudgedDeal;
use crate::analysis::{Appearance, Jury, NEGLIGIBLE, Phase, PlayedDeal, Valuation};
use crate::error::Result;
use crate::game::Seat;

/// This many times the wanted number of decisions get a closer look.
const SHORTLIST: usize = 4;

pub struct WorstDecision {
    pub deal: PlayedDeal,
    pub seat: Seat,
    pub assessment: Assessment,
    /// Every decision of both bots in that deal.
    pub valuations: Vec<Valuation>,
}

#[derive(Clone, Copy)]
struct Suspect<'a> {
    appearance: Appearance<'a>,
    assessment: Assessment,
}

fn keep_worst(suspects: &mut Vec<Suspect>, count: usize) {
    suspects.retain(|suspect| suspect.assessment.cost >= NEGLIGIBLE);
    suspects.sort_by(|a, b| b.assessment.cost.total_cmp(&a.assessment.cost));
    suspects.truncate(count);
}

/// The decision of each deal that seemed worst in this phase.
fn suspects_in<'a>(deals: &[JudgedDeal<'a>], phase: Phase) -> Vec<Suspect<'a>> {
    let mut suspects = Vec::new();
    for judged in deals {
        let in_phase = judged.assessments.iter().filter(|it| Phase::of(&it.view) == phase);
        if let Some(&assessment) = in_phase.max_by(|a, b| a.cost.total_cmp(&b.cost)) {
            suspects.push(Suspect { appearance: judged.appearance, assessment });
        }
    }
    suspects
}

/// Up to `count` decisions of a phase, from different deals, the worst first.
///
/// Among thousands of estimates, the largest are partly luck. So those get a closer look in new
/// worlds, and the costs that are shown come from new worlds once more.
pub fn in_phase(
    jury: &mut Jury,
    deals: &[JudgedDeal],
    phase: Phase,
    count: usize,
) -> Result<Vec<WorstDecision>> {
    let mut shortlist = suspects_in(deals, phase);
    keep_worst(&mut shortlist, SHORTLIST * count);

    let mut confirmed = jury.map(&shortlist, |assessor, suspect| {
        let mut suspect = *suspect;
        for chosen in suspect.appearance.decisions() {
            if chosen.step == suspect.assessment.step {
                let closer = assessor.assess(suspect.appearance.deal, &chosen, Look::Shortlist)?;
                suspect.assessment = closer.assessment;
            }
        }
        Ok(suspect)
    })?;
    keep_worst(&mut confirmed, count);

    let mut worst = jury.map(&confirmed, |assessor, suspect| {
        let Appearance { deal, seat } = suspect.appearance;
        let mut assessment = suspect.assessment;
        let mut valuations = Vec::new();
        for chosen in deal.chosen_moves() {
            let valuation = assessor.assess(deal, &chosen, Look::Display)?;
            if chosen.step == assessment.step {
                assessment = valuation.assessment;
            }
            valuations.push(valuation);
        }
        Ok(WorstDecision { deal: deal.clone(), seat, assessment, valuations })
    })?;
    worst.retain(|decision| decision.assessment.cost >= NEGLIGIBLE);
    worst.sort_by(|a, b| b.assessment.cost.total_cmp(&a.assessment.cost));
    Ok(worst)
}
