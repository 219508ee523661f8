//! The order of a study's stages, found after every reference has been checked.

use std::collections::BTreeMap;

use super::config::{Entry, Study};
use super::source::joined;
use super::step::{Job, Member, Outline};
use crate::error::{Result, bad_input, require};
use crate::input::names::unknown;
use crate::stages::context::Context;
use crate::store::folder::{Folder, check_name};

pub struct Schedule<'a> {
    study: &'a Study,
    /// The study's own folder, seed and models.
    pub context: Context,
    /// The rules on the command line, which override the file's.
    forced_rules: Option<crate::game::Rules>,
    pub(super) cast: BTreeMap<String, Member>,
    pub(super) outlines: Vec<Outline>,
    /// Places in the study's entries.
    pub(super) order: Vec<usize>,
}

fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    pattern
        .split_once('*')
        .map_or(pattern == name, |(start, end)| name.starts_with(start) && name.ends_with(end))
}

impl<'a> Schedule<'a> {
    pub fn new(study: &'a Study, outer: &Context) -> Result<Self> {
        let home = outer.folder.study(&study.name);
        let context = Context {
            folder: Folder(if study.quick { home.join("quick") } else { home }),
            chosen_seed: outer.chosen_seed.or(study.header.seed),
            aliases: outer
                .folder
                .models()
                .into_iter()
                .map(|name| (name.to_lowercase(), Some(outer.folder.model(&name))))
                .collect(),
            ..outer.preferring(study.header.rules)
        };
        let mut schedule = Self {
            study,
            context,
            forced_rules: outer.chosen_rules,
            cast: BTreeMap::new(),
            outlines: Vec::new(),
            order: Vec::new(),
        };
        for entry in &study.entries {
            let (models, repeats) =
                schedule.placed(entry, entry.stage.models(&schedule.job(entry)))?;
            for model in &models {
                schedule.placed(entry, check_name(model))?;
                let is_free = schedule.cast.values().all(|member| !member.models.contains(model));
                require!(
                    is_free,
                    "{}: another stage trains a model `{model}`; rename one",
                    study.source.place(&entry.path())
                );
            }
            schedule.cast.insert(
                entry.name.clone(),
                Member { kind: entry.kind, models, repeats, ..Member::default() },
            );
        }
        let outline =
            |entry: &Entry| schedule.placed(entry, entry.stage.outline(&schedule.job(entry)));
        schedule.outlines = study.entries.iter().map(outline).collect::<Result<_>>()?;
        (0..study.entries.len()).try_for_each(|index| schedule.visit(index, &mut Vec::new()))?;
        schedule.check_claims()?;
        Ok(schedule)
    }

    pub(super) fn job<'b>(&'b self, entry: &'b Entry) -> Job<'b> {
        let chosen_rules = self.forced_rules.or(entry.common.rules).or(self.context.chosen_rules);
        let context = Context { chosen_rules, ..self.context.clone() };
        Job {
            name: &entry.name,
            context,
            path: entry.path(),
            source: &self.study.source,
            cast: &self.cast,
        }
    }

    /// Gives an error the stage's line, unless it has a line of the file already.
    pub(super) fn placed<T>(&self, entry: &Entry, result: Result<T>) -> Result<T> {
        let source = &self.study.source;
        result.map_err(|error| {
            if error.to_string().starts_with(&source.origin) {
                error
            } else {
                error.at(source.place(&entry.path()))
            }
        })
    }

    /// Adds a stage to the order after all that it needs. `waiting` holds the stages that wait for it.
    fn visit(&mut self, index: usize, waiting: &mut Vec<usize>) -> Result<()> {
        if self.order.contains(&index) {
            return Ok(());
        }
        let entries = &self.study.entries;
        waiting.push(index);
        for (key, name) in self.outlines[index].after.clone() {
            let needed = entries.iter().take_while(|entry| entry.name != name).count();
            if let Some(start) = waiting.iter().position(|&other| other == needed) {
                let cycle: Vec<&str> = waiting[start..]
                    .iter()
                    .chain([&needed])
                    .map(|&other| entries[other].name.as_str())
                    .collect();
                let place = self.study.source.place(&joined(&entries[index].path(), key));
                return Err(bad_input!(
                    "{place}: the stages form a cycle: {}. Give `{key}` something that comes earlier",
                    cycle.join(" needs ")
                ));
            }
            self.visit(needed, waiting)?;
        }
        waiting.pop();
        self.order.push(index);
        Ok(())
    }

    fn check_claims(&self) -> Result<()> {
        let stages = self.study.entries.iter().zip(&self.outlines);
        let promised: Vec<String> = stages
            .flat_map(|(entry, outline)| {
                outline.figures.iter().map(|figure| format!("{}/{figure}", entry.name))
            })
            .collect();
        for (index, claim) in self.study.claims.iter().enumerate() {
            let place = |key: &str| self.study.source.place(&format!("claim.{index}.{key}"));
            claim.validate().map_err(|error| error.at(place("")))?;
            if let Some((key, name)) = claim
                .figures()
                .into_iter()
                .find(|(_, name)| !promised.iter().any(|pattern| matches(pattern, name)))
            {
                return Err(unknown("figure", name, &promised).at(place(key)));
            }
        }
        Ok(())
    }

    /// Each stage's kind, name and work, in the order of running.
    pub fn plan(&self) -> Vec<[&str; 3]> {
        let entries = &self.study.entries;
        self.order
            .iter()
            .map(|&index| [entries[index].kind, &entries[index].name, &self.outlines[index].work])
            .collect()
    }

    pub fn study(&self) -> &'a Study {
        self.study
    }
}
