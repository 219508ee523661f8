//! `[bridge.NAME]`: Mossakowski and Mańdziuk's networks for the double-dummy problem.

mod deal;
mod files;
mod networks;
mod pbn;
mod show;

use std::path::PathBuf;

use contract_bridge::Strain;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::deal::BridgeDeal;
use self::files::{DealList, ListedDeal};
use self::networks::{CodedDeals, DESIGNS, SolvedDeal};
use self::show::{MEASURES, NetworkResult};
use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::input::text::Lines;
use crate::learn::split::Split;
use crate::parallel;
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
}

impl Default for Bridge {
    fn default() -> Self {
        Self { file: None, training: 10_000, validation: 1000, test: 9000, max_epochs: 4000 }
    }
}

impl Bridge {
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
        Ok(Outline::new(format!("{deals} deals, eight networks"))
            .measuring(DESIGNS.iter().map(|design| design.name), &MEASURES)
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
        let coded = CodedDeals::new(&deals);
        let first_test = self.training + self.validation;
        let split = Split {
            training: (0..self.training).collect(),
            held_out: (self.training..first_test).collect(),
        };
        let test: Vec<usize> = (first_test..deals.len()).collect();

        let settings = json!({
            "deals": digest::of_bytes(format!("{:?}", &deals[..first_test]).as_bytes()),
            "training": self.training,
            "max_epochs": self.max_epochs,
        });
        let bar = job.context.console.bar("training", DESIGNS.len() as u64, "networks");
        let results = parallel::map(job.context.threads, DESIGNS.len(), |nth| {
            let design = &DESIGNS[nth];
            let table = coded.table(design.coding);
            let trained = job.kept(design.name, settings.clone(), || {
                design.train(table, &split, self.max_epochs, job.context.seed())
            })?;
            bar.inc(1);
            Ok(NetworkResult {
                design,
                training_hits: trained.hits(table, &split.training),
                test_hits: trained.hits(table, &test),
                trained,
            })
        })?;

        let caption = format!(
            "Table 1, from {} training deals, with {} to stop by and {} to test on.",
            self.training,
            self.validation,
            test.len()
        );
        show::hits(&results, caption, findings);
        show::weights(&results, findings);
        Ok(())
    }
}
