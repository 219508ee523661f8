//! The advice stage: short rules that make a bot win more, each proven in real games.

mod measure;
mod search;
mod trials;

use std::path::PathBuf;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use self::trials::Trials;
use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::{Context, ExplanationSettings, Stage, bot_lists, players, strength};
use crate::analysis::Appearance;
use crate::analysis::advice::ideas::advice_of;
use crate::analysis::advice::watching::{WATCHED, Watch, Watched};
use crate::analysis::decisions::lines::{Line, lines};
use crate::bots::{Player, Spec};
use crate::error::{Error, Result, bad_input, require};
use crate::features::expression::advice::Advice;
use crate::input::{limits, within};
use crate::outside::code::is_code;
use crate::results::advice::AdviceRecord;
use crate::store::Staged;
use crate::store::folder::slug;

/// The share of the budget that measures what was found.
const MEASURING: f64 = 0.25;
/// The first games show whether the bot plays at all, and what its lines decide.
const MOST_FIRST_GAMES: u64 = 1500;
/// These take milliseconds for a move.
const SEARCHING_BOTS: [&str; 4] = ["expert", "champion", "pimc", "ismcts"];
const FEWEST_GAMES: u64 = 1000;
const MOST_RULES: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct AdviceSettings {
    pub bot: Option<String>,
    against: Vec<String>,
    games: Option<u64>,
    max_rules: usize,
    pub out: Option<PathBuf>,
}

impl Default for AdviceSettings {
    fn default() -> Self {
        let against = vec![strength::USUAL_OPPONENT.into()];
        Self { bot: None, against, games: None, max_rules: 5, out: None }
    }
}

keys! { ADVICE_KEYS, "Advice":
    /// The bot to make better, such as bully or py:mybot.py
    bot: Bot "BOT",
    /// The opponents that it should beat more often, comma-separated. They count alike
    against: Texts "BOTS",
    /// The budget: the most games to play [default: 1000000; with an outside bot 300000, and with
    /// expert, champion, pimc or ismcts 30000]
    games: Number "N",
    /// The most rules to give
    max_rules: Number "N",
    /// The file of rules to write [default: DIR/advice/BOT.advice]
    out: File "FILE",
}

pub struct Advised {
    pub found: AdviceRecord,
    pub path: PathBuf,
    /// The bot with the advice.
    pub spec: String,
}

fn file_text(found: &AdviceRecord) -> String {
    let mut text = format!(
        "# Advice for {} against {}. The first rule that applies decides.\n",
        found.bot,
        found.against.join(", ")
    );
    for rule in &found.rules {
        text += &format!("\n# {}\n{}\n", rule.sentence, rule.rule);
    }
    text
}

impl AdviceSettings {
    /// The bot, and then its opponents.
    pub fn specs(&self, context: &Context) -> Result<Vec<Spec>> {
        let bot = self
            .bot
            .as_ref()
            .ok_or_else(|| bad_input!("it needs a `bot` to advise, such as bully"))?;
        let bot = Spec::parse(bot)?;
        require!(
            bot.advice.is_none(),
            "the bot has advice already, and can take only one file; leave advice= out"
        );
        let opponents =
            bot_lists::read(context, &self.against)?.into_iter().collect::<Result<Vec<_>>>()?;
        require!(!opponents.is_empty(), "it needs an opponent; name one with --against");
        Ok([vec![bot], opponents].concat())
    }

    pub fn budget(&self, specs: &[Spec]) -> u64 {
        let mut parts = specs.iter().flat_map(|spec| &spec.parts);
        let usual = if parts.any(|part| SEARCHING_BOTS.contains(&part.kind.as_str())) {
            30_000
        } else if specs.iter().any(Spec::runs_code) {
            300_000
        } else {
            1_000_000
        };
        self.games.unwrap_or(usual)
    }
}

/// Watches the bot as it is.
fn first_games(trials: &mut Trials, telling: &Player, budget: u64) -> Result<Watched> {
    let deals = trials.fresh_deals((budget / 100).min(MOST_FIRST_GAMES));
    let Trials { context, opponents, .. } = *trials;
    let watch =
        Watch { dealer: trials.dealer(), bot: telling, opponents, threads: context.threads };
    let watched = watch.run(&Advice::default(), deals, |games| trials.count(games))?;
    let own = Appearance::all_of(WATCHED, &watched.deals);
    let forfeits = own.iter().filter(|one| one.has_forfeited()).count();
    strength::require_few_forfeits(telling, forfeits as u64, own.len() as u64)?;
    Ok(watched)
}

/// Tells the user how long the budget will take, if that is long. These games count for nothing else.
fn tell_of_duration(trials: &Trials, budget: u64) -> Result<()> {
    const PATIENCE: f64 = 60.0;
    let threads = trials.context.threads as u64;
    let watch = Watch {
        dealer: trials.dealer(),
        bot: trials.bot,
        opponents: trials.opponents,
        threads: trials.context.threads,
    };
    // The first games of each thread wait for its bots to start.
    let mut times = Vec::new();
    watch.run(&Advice::default(), 0..(16 * threads).min(budget / 20), |games| {
        times.push((Instant::now(), games))
    })?;
    let later = &times[times.len().min(threads as usize) - 1..];
    let games: u64 = later[1..].iter().map(|(_, games)| games).sum();
    let seconds =
        (later[later.len() - 1].0 - later[0].0).as_secs_f64() * budget as f64 / games.max(1) as f64;
    if seconds > PATIENCE {
        trials.context.console.note(format_args!(
            "{budget} games will take up to about {:.0} minutes; --games sets a smaller budget",
            (seconds / 60.0).ceil()
        ));
    }
    Ok(())
}

fn lines_of(context: &Context, watched: &Watched, advice: &Advice) -> Result<Vec<Line>> {
    if watched.deals.iter().all(|deal| deal.whys.is_empty()) {
        return Ok(Vec::new());
    }
    let appearances = Appearance::all_of(WATCHED, &watched.deals);
    let bar = context.console.bar("judging its lines", appearances.len() as u64, "deals");
    let judged =
        ExplanationSettings::default().jury(context)?.survey(&appearances, || bar.inc(1))?;
    Ok(lines(&judged, advice))
}

impl Stage for AdviceSettings {
    type Outcome = Advised;

    const KEYS: &[KeyGroup] = &[ADVICE_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let specs = checks.at("bot", self.specs(checks.context))?;
        checks.at(
            "games",
            within("--games", self.budget(&specs), FEWEST_GAMES, limits::WATCHED_GAMES),
        )?;
        if self.out.as_deref().is_some_and(is_code) {
            checks.conflict("out", "it names a program's source, which the rules would replace");
        }
        checks.at("max_rules", within("--max-rules", self.max_rules, 1, MOST_RULES))?;
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Advised> {
        let specs = self.specs(context)?;
        let usual = || context.folder.advice(&slug(specs[0].label()));
        let path = self.out.clone().unwrap_or_else(usual);
        // A place that cannot be written should show before the work, not after it.
        Staged::new(&path)?;

        let lineup = players::lineup(context, &specs)?;
        let context = &context.under(lineup.rules);
        let only = |context: &Context, spec: &Spec| {
            Ok::<_, Error>(players::lineup(context, std::slice::from_ref(spec))?.players.remove(0))
        };
        let (bot, opponents) = (&lineup.players[0], &lineup.players[1..]);
        let telling = if bot.is_outside() {
            only(&context.asking_why(true), &specs[0])?
        } else {
            bot.clone()
        };

        let budget = self.budget(&specs);
        let bar = context.console.bar("trying rules", budget, "games");
        let mut trials = Trials {
            context,
            bot,
            opponents,
            bar,
            next_deal: 0,
            games: 0.into(),
            forfeits: 0.into(),
        };
        tell_of_duration(&trials, budget)?;
        let watched = first_games(&mut trials, &telling, budget)?;
        let measuring = (MEASURING * budget as f64) as u64;
        let mut rules =
            trials.search(self.max_rules, budget - measuring - trials.games_played())?;
        let mut found =
            trials.measure(&mut rules, &only(context, &Spec::parse("alphabeta")?)?, measuring)?;
        drop(trials);
        // A lineup numbers equal bots, as in `rdeep#2`, which a sentence about one of them does not need.
        found.against = specs[1..].iter().map(|spec| spec.label().into()).collect();
        found.lines = lines_of(context, &watched, &advice_of(&rules))?;

        context.store(vec![Staged::holding(&path, file_text(&found).as_bytes())?])?;
        let file = path.to_string_lossy();
        let spec = match specs[0].parts[0].kind.as_str() {
            // No text can name an object.
            "object" => format!("schnap.with_advice(bot, {file:?})"),
            _ => specs[0].with_option(specs[0].parts.len() - 1, "advice", &file)?.text,
        };
        Ok(Advised { found, path, spec })
    }
}
