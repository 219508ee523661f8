//! Assessors on several threads. Their number changes no result.

use super::assessor::{Assessment, Assessor, Look};
use crate::analysis::Appearance;
use crate::bots::Player;
use crate::error::Result;
use crate::parallel;

const ITEMS_PER_CHUNK: u64 = 16;

/// One bot's part in a deal, with the cost of each of its decisions.
pub struct JudgedDeal<'a> {
    pub appearance: Appearance<'a>,
    pub assessments: Vec<Assessment>,
}

pub struct Jury {
    assessors: Vec<Assessor>,
}

impl Jury {
    pub fn new(
        judge: &Player,
        stand_in: &Player,
        seed: u64,
        worlds: u32,
        threads: usize,
    ) -> Result<Self> {
        let assessors = (0..threads).map(|_| Assessor::new(judge, stand_in, seed, worlds));
        Ok(Self { assessors: assessors.collect::<Result<_>>()? })
    }

    /// What `work` makes of each item, in their order.
    pub fn map<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&mut Assessor, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        parallel::map_with(&mut self.assessors, items, ITEMS_PER_CHUNK, work)
    }

    /// Takes a quick look at every decision. `on_deal` is called as each deal is done.
    pub fn survey<'a>(
        &mut self,
        appearances: &[Appearance<'a>],
        on_deal: impl Fn() + Sync,
    ) -> Result<Vec<JudgedDeal<'a>>> {
        self.map(appearances, |assessor, &appearance| {
            let mut assessments = Vec::new();
            for chosen in appearance.decisions() {
                let valuation = assessor.assess(appearance.deal, &chosen, Look::Survey)?;
                assessments.push(valuation.assessment);
            }
            on_deal();
            Ok(JudgedDeal { appearance, assessments })
        })
    }
}
