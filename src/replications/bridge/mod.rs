//! `[bridge.NAME]`: Mossakowski and Mańdziuk's networks for the double-dummy problem.

mod coding;
mod deal;
mod files;
mod networks;
mod pbn;
mod show;
mod units;

use std::path::PathBuf;

use contract_bridge::Strain;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::coding::SolvedDeal;
use self::deal::BridgeDeal;
use self::files::{DealList, ListedDeal};
use self::networks::{Lesson, TrainingMethod, Trial};
use self::show::{MEASURES, NetworkResult};
use self::units::{READABLE, UNIT_MEASURES};
use crate::error::{Result, require};
use crate::input::{Lines, limits, within};
use crate::learn::{Optimizer, Span};
use crate::parallel;
use crate::stages::memory;
use crate::store::digest;
use crate::study::{Findings, Job, Outline, Step};
use crate::tables::Remark;

/// Deals are solved and stored in blocks, so that a run that is cut off loses little.
const BLOCK: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct Bridge {
    /// Deals as PBN, CSV or GIB, instead of random ones.
    file: Option<PathBuf>,
    training: usize,
    validation: usize,
    test: usize,
    max_epochs: usize,
    /// Learn from each deal in all 24 orders of its suits.
    permute_suits: bool,
    /// Move the inputs of the 26 × 4 networks to lie around 0.
    centre_inputs: bool,
    optimizer: Optimizer,
    /// Also train networks that show what the permuting and the centring bring.
    controls: bool,
}

impl Default for Bridge {
    fn default() -> Self {
        Self {
            file: None,
            training: 10_000,
            validation: 1000,
            test: 9000,
            max_epochs: 4000,
            permute_suits: false,
            centre_inputs: false,
            optimizer: Optimizer::Rprop,
            controls: false,
        }
    }
}

impl Bridge {
    fn trials(&self) -> Vec<Trial> {
        let Self { permute_suits, centre_inputs, optimizer, max_epochs, .. } = *self;
        let method = TrainingMethod { permute_suits, centre_inputs, optimizer, max_epochs };
        let mut trials = Trial::of_the_paper(method);
        if self.controls {
            trials.extend(Trial::controls(method));
        }
        trials
    }

    /// The bytes that the largest training needs.
    fn bytes(&self) -> f64 {
        let deals = self.training + self.validation;
        self.trials().iter().map(|trial| trial.bytes(deals)).fold(0.0, f64::max)
    }

    fn caption(&self, test_deals: usize) -> String {
        let mut caption = format!(
            "Table 1, from {} training deals, with {} to stop by and {test_deals} to test on.",
            self.training, self.validation
        );
        if self.permute_suits {
            caption += " Each deal is learned in all 24 orders of its suits, and scored as dealt.";
        }
        if self.centre_inputs {
            caption += " The 26 × 4 inputs are centred on 0.";
        }
        if self.optimizer == Optimizer::Adam {
            caption += " The optimizer is Adam; the paper's is Rprop.";
        }
        caption
    }

    /// The deals for training, validation and the test, in that order.
    fn deals(&self, job: &Job) -> Result<DealList> {
        let wanted = self.training.saturating_add(self.validation).saturating_add(self.test);
        within("the number of deals", wanted, 3, limits::DATASET_GAMES as usize)?;
        require!(
            self.training.min(self.validation).min(self.test) > 0,
            "training, validation and test each need a deal or more"
        );

        let Some(file) = &self.file else {
            let deals = (0..wanted as u64).map(|number| ListedDeal {
                deal: BridgeDeal::numbered(job.context.seed(), number),
                tricks: None,
            });
            return Ok(DealList { deals: deals.collect(), remarks: Vec::new() });
        };

        let lines = Lines::open(&job.context.locate(file), limits::STREAM_BYTES);
        let mut list = job.at("file", lines.and_then(files::read))?;
        let file = file.display();
        let found = list.deals.len();
        let before_test = self.training + self.validation;
        require!(
            found > before_test,
            "{file} has {found} deals, but {} or more are needed; \
             lower `training` and `validation`",
            before_test + 1
        );
        if found < wanted {
            list.remarks.push(Remark::Warning(format!(
                "`test` is {}, but {file} leaves only {} deals to test on",
                self.test,
                found - before_test
            )));
        } else if found > wanted {
            list.remarks.push(Remark::Note(format!(
                "only the first {wanted} of the {found} deals in {file} are used; \
                 raise `training` or `test` to use more"
            )));
        }
        list.deals.truncate(wanted);
        Ok(list)
    }
}

/// The deals with their tricks. Those that come without any are solved.
fn solve_all(job: &Job, deals: &[ListedDeal]) -> Result<Vec<SolvedDeal>> {
    let blocks: Vec<&[ListedDeal]> = deals.chunks(BLOCK).collect();
    let bar = job.context.console.bar("solving", deals.len() as u64, "deals");
    let tricks = parallel::map(job.context.threads, blocks.len(), |block| {
        let tricks = solve_block(job, blocks[block])?;
        bar.inc(tricks.len() as u64);
        Ok(tricks)
    })?;

    let solved = deals.iter().zip(tricks.concat());
    Ok(solved.map(|(listed, tricks)| SolvedDeal { deal: listed.deal, tricks }).collect())
}

fn solve_block(job: &Job, block: &[ListedDeal]) -> Result<Vec<u8>> {
    let stated: Option<Vec<u8>> = block.iter().map(|listed| listed.tricks).collect();
    if let Some(tricks) = stated {
        return Ok(tricks);
    }

    let settings = json!({ "deals": digest::of_bytes(format!("{block:?}").as_bytes()) });
    job.kept("bridge-deals", settings, || {
        let mut solver = pons_dds::Solver::with_memory(Strain::Notrump, 64, 128);
        let mut tricks = Vec::new();
        for listed in block {
            tricks.push(match listed.tricks {
                Some(stated) => stated,
                None => listed.deal.solve(&mut solver)?,
            });
        }
        Ok(tricks)
    })
}

impl Step for Bridge {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("max_epochs", within("the number of epochs", self.max_epochs, 1, limits::EPOCHS))?;
        let deals = self.deals(job)?.deals.len();
        job.at("training", memory::require(self.bytes()))?;
        Ok(Outline::new(format!("{deals} deals, eight networks"))
            .measuring(self.trials().iter().map(|trial| trial.design.name), &MEASURES)
            .measuring(READABLE, &UNIT_MEASURES)
            .measuring(["weights"], &["paper", "count"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        super::warn_of_unused_rules(job, "bridge");
        let list = self.deals(job)?;
        for remark in list.remarks {
            match remark {
                Remark::Note(text) => job.context.console.note(text),
                Remark::Warning(text) => job.context.console.warn(text),
            }
        }

        let deals = solve_all(job, &list.deals)?;
        let (seen, test) = deals.split_at(self.training + self.validation);
        let (training, validation) = seen.split_at(self.training);
        let tricks: Vec<f64> = deals.iter().map(|solved| solved.tricks.into()).collect();
        let lesson = Lesson { training, validation, span: Span::of(&tricks) };
        let seen_digest = digest::of_bytes(format!("{seen:?}").as_bytes());

        let trials = self.trials();
        let at_once = memory::side_by_side(self.bytes(), job.context.threads);
        let bar = job.context.console.bar("training", trials.len() as u64, "networks");
        let results = parallel::map(at_once, trials.len(), |nth| {
            let trial = &trials[nth];
            let settings = json!({
                "deals": seen_digest,
                "training": self.training,
                "span": lesson.span,
                "method": trial.method,
            });
            let train = || trial.train(&lesson, job.context.seed());
            let trained = job.kept(trial.design.name, settings, train)?;
            bar.inc(1);
            Ok(NetworkResult {
                design: trial.design,
                training_hits: trained.hits(trial.coding(), training),
                test_hits: trained.hits(trial.coding(), test),
                trained,
            })
        })?;

        show::hits(&results, self.caption(test.len()), findings);
        show::weights(&results, findings);
        Ok(())
    }
}
