//! The list of bots, and the way from a spec to a player.

use super::advised::advised;
use super::options::{BotType, Duty};
use super::{
    Factory, Options, Player, Resources, Spec, SpecPart, bully, champion, expert, ismcts, kb,
    minimax, ml, net, phases, pimc, programs, rand, rdeep, rule,
};
use crate::error::{Error, Result, bad_input, require};
use crate::features::expression::advice::Advice;
use crate::input::{echo, unknown};
use crate::interrupt;

pub const BOTS: &[BotType] = &[
    rand::RAND,
    bully::BULLY,
    rdeep::RDEEP,
    minimax::MINIMAX,
    minimax::ALPHABETA,
    rule::RULE,
    rule::NONTRUMP,
    kb::KB,
    ml::ML,
    pimc::PIMC,
    ismcts::ISMCTS,
    net::NET,
    expert::EXPERT,
    champion::CHAMPION,
    programs::EXEC,
    programs::PY,
    programs::SKLEARN,
];

pub(super) fn find(name: &str) -> Option<&'static BotType> {
    BOTS.iter().chain([&programs::OBJECT]).find(|bot| bot.name == name)
}

/// Builds players, and gives each warning once, however many of them earn it.
struct PlayerBuilder<'a> {
    resources: &'a dyn Resources,
    warnings: Vec<String>,
}

impl PlayerBuilder<'_> {
    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.resources.warn(warning.clone());
            self.warnings.push(warning);
        }
    }

    fn factory(&mut self, bot: &'static BotType, part: &SpecPart, duty: Duty) -> Result<Factory> {
        let options = Options::new(bot, part)?;
        let factory = (bot.build)(&options, self.resources)?;
        if !duty.plays_phase_one && !duty.plays_phase_two {
            let name = bot.name;
            self.warn(format!("`{name}` before a + has no effect: deals start in phase two"));
            return Ok(factory);
        }
        for warning in options.idle(duty) {
            self.warn(warning);
        }
        Ok(factory)
    }

    fn part(&mut self, spec: &Spec, index: usize) -> Result<Factory> {
        let part = &spec.parts[index];
        require!(
            part.kind != programs::OBJECT.name || part.options.is_empty(),
            "a bot object takes no options; make an object for each value instead"
        );
        let Some(bot) = find(&part.kind) else {
            require!(
                !part.kind.ends_with(".py"),
                "`{0}` is a file, not a bot's name; write py:{0}",
                echo(&part.kind)
            );
            return Err(unknown("bot", &part.kind, BOTS.iter().map(|bot| bot.name)));
        };

        let mut duty = spec.duty(index, self.resources.rules());
        duty.plays_phase_one &= !self.resources.starts_in_phase_two();
        let title = match &part.value {
            Some(value) => format!("{}:{value}", part.kind),
            None => part.kind.clone(),
        };
        self.factory(bot, part, duty)
            .map_err(|error| error.at(format_args!("bot `{}`", echo(&title))))
    }

    fn player(&mut self, spec: &Spec, name: String) -> Result<Player> {
        let mut factory = self.part(spec, 0)?;
        let mut advice = spec.advice.as_ref().map(|file| self.advice(file)).transpose()?;
        if let Some(advice) = advice.take_if(|_| spec.advises_first_part) {
            factory = advised(factory, advice);
        }
        if spec.parts.len() > 1 {
            factory = phases::join(factory, self.part(spec, 1)?);
        }
        if let Some(advice) = advice {
            factory = advised(factory, advice);
        }
        Ok(Player::of_factory(name, factory))
    }

    fn advice(&mut self, file: &str) -> Result<Advice> {
        let advice = Advice::parse(&self.resources.text(file)?, file)?;
        if advice.0.is_empty() {
            self.warn(format!("`advice` has no effect: {file} has no rule"));
        }
        Ok(advice)
    }
}

pub fn build(spec: &Spec, resources: &dyn Resources) -> Result<Player> {
    PlayerBuilder { resources, warnings: Vec::new() }.player(spec, spec.label().into())
}

/// Builds each spec under the name that [`names`] gives it.
pub fn build_all(specs: &[Spec], resources: &dyn Resources) -> Result<Vec<Player>> {
    let mut builder = PlayerBuilder { resources, warnings: Vec::new() };
    all_or_every_fault(
        specs.iter().zip(names(specs)).map(|(spec, name)| builder.player(spec, name)),
    )
}

/// The names that results use for these bots. A name that is taken gets `#2`, `#3` and so on.
pub fn names(specs: &[Spec]) -> Vec<String> {
    let mut names = Vec::new();
    for spec in specs {
        let mut name = spec.label().to_owned();
        let mut copies = 1;
        while names.contains(&name) {
            copies += 1;
            name = format!("{}#{copies}", spec.label());
        }
        names.push(name);
    }
    names
}

/// Names all bots that are broken at once, so that a long list need not be tried again for each.
pub fn all_or_every_fault<T>(bots: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut sound = Vec::new();
    let mut faults: Vec<Error> = Vec::new();
    for bot in bots {
        interrupt::check()?;
        match bot {
            Ok(bot) => sound.push(bot),
            // The values of a sweep share most faults.
            Err(fault) if faults.iter().any(|known| known.to_string() == fault.to_string()) => {}
            Err(fault) => faults.push(fault),
        }
    }
    if faults.len() > 1 {
        let listed: String = faults.iter().map(|fault| format!("\n- {fault}")).collect();
        return Err(bad_input!("{} bots cannot play:{listed}", faults.len()));
    }
    faults.pop().map_or(Ok(sound), Err)
}
