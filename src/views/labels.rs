//! Short labels for bots with long names, and the key that says what they stand for.

use std::collections::BTreeMap;

use crate::bots::{Spec, SpecPart};
use crate::error::{Result, require};
use crate::input::{echo, limits, unknown, within};
use crate::render::sentence::add_new;
use crate::render::{ResultTable, Sheet, row};

/// A name with more characters gets a label.
const LONGEST_NAME: usize = 20;
/// A label that saves fewer characters is not worth looking up.
const LEAST_SAVING: usize = 3;
const LONGEST_STEM: usize = 14;

/// A bot as it was entered in a tournament. The variants of a sweep are one entry.
pub struct Entry<'a> {
    pub name: &'a str,
    pub spec: &'a Spec,
    pub tournament: &'a str,
}

/// The default one calls each bot by its name.
#[derive(Default)]
pub struct Labels<'a> {
    entries: Vec<Entry<'a>>,
    /// Only the bots that do not keep their names are here.
    by_name: BTreeMap<&'a str, String>,
}

/// What tells most about one part of a bot: its class, its file, its model, or else its kind.
fn stem_of_part(part: &SpecPart) -> &str {
    if let Some((_, class)) = part.options.iter().find(|(key, _)| key == "class") {
        return class;
    }
    let names_a_file = matches!(part.kind.as_str(), "py" | "exec" | "ml" | "sklearn");
    let Some(value) = part.value.as_deref().filter(|_| names_a_file) else { return &part.kind };

    // In `python3 bots/mine.py --deep`, this finds `mine`.
    let path = value.split(' ').find(|word| word.contains(['.', '/', '\\'])).unwrap_or(value);
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.split('.').find(|stem| !stem.is_empty()).unwrap_or(&part.kind)
}

fn stem_of(spec: &Spec) -> String {
    let whole = match &spec.name {
        Some(name) => name.clone(),
        None => spec.parts.iter().map(stem_of_part).collect::<Vec<_>>().join("+"),
    };
    if whole.chars().count() <= LONGEST_NAME - 2 {
        return whole;
    }
    let start: String = whole.chars().take(LONGEST_STEM).collect();
    let words = start.rsplit_once([' ', '-', '_']).map_or(start.as_str(), |(words, _)| words);
    if words.is_empty() { start } else { words.into() }
}

/// `A` to `Z`, and then numbers.
fn suffix(index: usize) -> String {
    ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from)
}

impl<'a> Labels<'a> {
    /// `chosen` has the user's own labels, each as `BOT=LABEL`.
    pub fn new(entries: Vec<Entry<'a>>, chosen: &[String]) -> Result<Self> {
        let mut labels = Self { entries, by_name: BTreeMap::new() };
        for text in chosen {
            labels.choose(text).map_err(|error| error.at("--label"))?;
        }
        for (name, label) in &labels.by_name {
            let mut others = labels.names().filter(|other| other != name);
            require!(
                others.all(|other| labels.of(other) != label),
                "--label: two bots would be called `{}`; give each its own label",
                echo(label)
            );
        }

        for index in 0..labels.entries.len() {
            let Entry { name, spec, .. } = labels.entries[index];
            if name.chars().count() > LONGEST_NAME && !labels.by_name.contains_key(name) {
                let label = labels.free_label(&stem_of(spec));
                if label.chars().count() + LEAST_SAVING <= name.chars().count() {
                    labels.by_name.insert(name, label);
                }
            }
        }
        Ok(labels)
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|entry| entry.name)
    }

    fn choose(&mut self, text: &str) -> Result<()> {
        // Both the name and the label may hold `=`, so the longest name that fits counts.
        let fits = |name: &&str| text.strip_prefix(name).is_some_and(|rest| rest.starts_with('='));
        let Some(name) = self.names().filter(fits).max_by_key(|name| name.len()) else {
            require!(text.contains('='), "write BOT=LABEL, as in rdeep:samples=8=deep");
            let (given, _) = text.rsplit_once('=').unwrap_or_default();
            let mut known: Vec<&str> = self.names().collect();
            known.sort_unstable();
            known.dedup();
            return Err(unknown("bot", given, known));
        };

        let label = text[name.len() + 1..].trim();
        within("the length of a label", label.len(), 1, limits::NAME_BYTES)?;
        let is_new = self.by_name.insert(name, label.into()).is_none();
        require!(is_new, "`{}` gets two labels; keep one", echo(name));
        Ok(())
    }

    /// Even a label that is alone gets a letter. A bare `rdeep` would be taken for the usual one.
    fn free_label(&self, stem: &str) -> String {
        let mut labels = (0..).map(|index| format!("{stem}-{}", suffix(index)));
        labels.find(|label| self.names().all(|name| self.of(name) != label)).unwrap_or_default()
    }

    /// What the paper calls a bot.
    pub fn of<'b>(&'b self, name: &'b str) -> &'b str {
        self.by_name.get(name).map_or(name, String::as_str)
    }

    /// A row for each bot whose label does not say all about it.
    pub fn key(&self) -> Option<ResultTable> {
        let mut tournaments = BTreeMap::<[&str; 2], Vec<&str>>::new();
        for Entry { name, spec, tournament } in &self.entries {
            add_new(tournaments.entry([self.of(name), &spec.text]).or_default(), &[tournament]);
        }

        let mut rows = Vec::new();
        for (&[label, spec], own) in &tournaments {
            // Two tournaments may give the same `name=` to different bots.
            let meanings = tournaments.keys().filter(|[other, _]| *other == label).count();
            if label != spec || meanings > 1 {
                rows.push(row![label, spec, (meanings > 1).then(|| own.join(", "))]);
            }
        }
        if rows.is_empty() {
            return None;
        }
        let sheet = Sheet::new(["label", "bot", "in the tournament"], rows).without_empty_columns();
        Some(ResultTable::new("key", "The bots that the labels stand for.", sheet))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labelled(bots: &str, chosen: &[&str]) -> Result<Vec<String>> {
        let specs = Spec::parse_list(bots)?;
        let entries = specs.iter().map(|spec| Entry { name: spec.label(), spec, tournament: "t" });
        let chosen: Vec<String> = chosen.iter().map(|&text| text.into()).collect();
        let labels = Labels::new(entries.collect(), &chosen)?;
        Ok(specs.iter().map(|spec| labels.of(spec.label()).into()).collect())
    }

    #[test]
    fn long_names_get_labels_that_no_other_bot_has() {
        let bots = r#"rand:name=rdeep-A,rdeep:samples=8:depth=4,rdeep:samples=8:depth=6,
            py:bots/mine.py:class=MyBot,exec:"python3 bots/mine.py --deep",
            rdeep:samples=8+alphabeta,rand:name="the one that we trained last""#;
        let expected = [
            "rdeep-A",
            "rdeep-B",
            "rdeep-C",
            "MyBot-A",
            "mine-A",
            "rdeep+alphabeta-A",
            "the one that-A",
        ];
        assert_eq!(labelled(bots, &[]).unwrap(), expected);
    }

    #[test]
    fn a_chosen_label_must_be_for_one_bot_only() {
        let bots = "rdeep,rdeep:samples=8";
        assert_eq!(labelled(bots, &["rdeep:samples=8=n=8"]).unwrap(), ["rdeep", "n=8"]);
        for wrong in ["rdeep", "rdeep=", "rand=x", "rdeep:samples=8=rdeep"] {
            assert!(labelled(bots, &[wrong]).is_err(), "{wrong}");
        }
        assert!(labelled(bots, &["rdeep=a", "rdeep=b"]).is_err());
    }
}
