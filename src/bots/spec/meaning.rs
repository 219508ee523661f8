//! What a spec's options mean, going by what each bot declares, and how to add one.

use super::{is_key, split};
use crate::bots::heuristic::HEURISTIC;
use crate::bots::options::{BotType, Duty};
use crate::bots::programs::OBJECT;
use crate::bots::programs::{EXEC, SKLEARN};
use crate::bots::{Options, PY, Spec, SpecPart, quoted, registry};
use crate::error::{Result, require};
use crate::game::Rules;
use crate::input::echo;

impl SpecPart {
    /// Absent if no bot has that name, which building it reports.
    fn bot(&self) -> Option<&'static BotType> {
        registry::find(&self.kind)
    }

    /// The key as the bot spells it. A key that the bot does not know stays as it is.
    fn spelled<'a>(&self, key: &'a str) -> &'a str {
        self.bot().and_then(|bot| bot.accepted_key(key)).unwrap_or(key)
    }

    /// Each key with its value. A bare value goes under the key of the bot's first option.
    pub(in crate::bots) fn given(&self) -> Vec<(&str, &str)> {
        let mut given = Vec::new();
        if let Some(value) = &self.value {
            let first = self.bot().and_then(|bot| bot.options.first());
            given.push((first.map_or("value", |option| option.key), value.as_str()));
        }
        for (key, value) in &self.options {
            given.push((self.spelled(key), value.as_str()));
        }
        given
    }
}

impl Spec {
    /// `ml:NAME`, the bot that plays by a model.
    pub fn of_model(name: &str) -> Self {
        let part = SpecPart { kind: "ml".into(), value: Some(name.into()), options: Vec::new() };
        Self {
            text: format!("ml:{}", quoted(name)),
            name: None,
            advice: None,
            advises_first_part: false,
            parts: vec![part],
        }
    }

    /// The same spec with one more option for one of its parts. It keeps its `name`.
    pub fn with_option(&self, part: usize, key: &str, value: &str) -> Result<Self> {
        let bot = echo(&self.text);
        require!(part < self.parts.len(), "bot `{bot}` has no part {}", part + 1);
        require!(is_key(key), "`{}` is not the name of an option, such as depth", echo(key));
        let spelled = self.parts[part].spelled(key);
        require!(
            self.parts[part].given().iter().all(|(other, _)| *other != spelled),
            "bot `{bot}`: `{spelled}` is given twice; keep one"
        );

        let option = format!("{key}={}", quoted(value));
        let text = if part + 1 == self.parts.len() {
            format!("{}:{option}", self.text)
        } else {
            let first_part = split(&self.text, '+').next().unwrap_or_default();
            self.text.replacen(first_part, &format!("{first_part}:{option}"), 1)
        };
        Ok(Self { name: self.name.clone(), ..Self::parse(&text)? })
    }

    /// The numbers of the parts whose bot takes this option. A `py:` bot takes any.
    pub fn parts_taking(&self, key: &str) -> Vec<usize> {
        if key == "advice" {
            return vec![self.parts.len() - 1];
        }
        let takes = |part: &SpecPart| part.bot().is_some_and(|bot| bot.accepted_key(key).is_some());
        (0..self.parts.len()).filter(|&index| takes(&self.parts[index])).collect()
    }

    /// The options that the user gave, to either part. A bare value comes under its key.
    pub fn options(&self) -> Vec<(String, String)> {
        let given = self.parts.iter().flat_map(SpecPart::given);
        given.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
    }

    /// Whether it names a program or a Python file, which building the bot would run.
    pub fn runs_code(&self) -> bool {
        let is_outside =
            |part: &SpecPart| [EXEC, PY, SKLEARN, OBJECT].iter().any(|bot| bot.name == part.kind);
        let names_features = self.options().iter().any(|(key, _)| key == "feature_file");
        self.parts.iter().any(is_outside) || names_features
    }

    /// The models that it names.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let mut models = Vec::new();
        for part in &self.parts {
            for (key, value) in part.given() {
                let option = part.bot().and_then(|bot| bot.option(key));
                if option.is_some_and(|option| option.kind.names_model(value)) {
                    models.push(value);
                }
            }
        }
        models.into_iter()
    }

    /// Whether another `heuristic=` could change the moves of this part.
    pub fn consults_heuristic(&self, part: usize) -> bool {
        let Some(written) = self.parts.get(part) else { return false };
        let Some(bot) = written.bot() else { return false };
        let Some(heuristic) = bot.option(HEURISTIC.key) else { return false };
        // Building the bot reports faulty options, with a better message than a "no" from here.
        let Ok(options) = Options::new(bot, written) else { return true };
        (heuristic.why_idle)(&options, self.duty(part, Rules::default())).is_none()
    }

    pub(in crate::bots) fn duty(&self, part: usize, rules: Rules) -> Duty {
        Duty { rules, plays_phase_one: part == 0, plays_phase_two: part + 1 == self.parts.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(text: &str) -> Spec {
        Spec::parse(text).unwrap()
    }

    #[test]
    fn only_options_of_that_kind_name_models() {
        for (text, models) in [
            ("net:sp", &["sp"][..]),
            ("ml:a+expert:Model=b", &["a", "b"]),
            ("rdeep:heuristic=Hand+alphabeta:heuristic=h", &["h"]),
            ("py:bot.py:model=m:heuristic=h", &[]),
            ("expert:20", &[]),
        ] {
            assert_eq!(spec(text).models().collect::<Vec<_>>(), models, "{text}");
        }
        assert_eq!(Spec::of_model("a b"), spec("ml:\"a b\""));
    }

    #[test]
    fn an_option_goes_to_the_part_that_is_named_and_is_never_set_twice() {
        let both = spec("rdeep:8:name=x + alphabeta");
        assert_eq!(both.parts_taking("samples"), [0]);
        assert_eq!(both.parts_taking("depth"), [0, 1]);
        let first = both.with_option(0, "depth", "2").unwrap();
        assert_eq!(first, spec("rdeep:8:name=x:depth=2 + alphabeta"));
        assert_eq!(first.options(), [("samples".into(), "8".into()), ("depth".into(), "2".into())]);
        assert!(both.with_option(0, "Samples", "2").is_err());

        assert!(both.consults_heuristic(0) && !both.consults_heuristic(1));
        assert!(both.with_option(1, "depth", "2").unwrap().consults_heuristic(1));
    }
}
