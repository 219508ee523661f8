//! The bots that `View.choice` has loaded.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;

use crate::bots::{Bot, Player, Spec};
use crate::error::{Result, failed};
use crate::game::{Move, Rules, Turn};
use crate::random::GameRng;
use crate::stages::{Context, players};

const MOST_KEPT: usize = 16;

/// All that decides which bot a spec means.
#[derive(PartialEq)]
struct Meaning {
    spec: Spec,
    rules: Rules,
    /// Each file that it may name, with the time of its last change if it exists.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    /// A forked process must not talk to its parent's bots.
    process: u32,
}

struct Loaded {
    meaning: Meaning,
    player: Player,
    bot: Box<dyn Bot>,
}

/// The one that was used last comes last.
static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());

impl Meaning {
    fn of(context: &Context, spec: Spec) -> Self {
        let values = spec.parts.iter().flat_map(|part| part.value.clone());
        let words: Vec<String> = values
            .chain(spec.options().into_iter().map(|(_, value)| value))
            .chain(spec.advice.clone())
            .collect();
        let paths = words.iter().flat_map(|word| std::path::absolute(Path::new(word)));
        let models = spec.models().map(|model| context.folder.model(model));
        let dated = |path: PathBuf| {
            let changed = path.metadata().and_then(|about| about.modified()).ok();
            (path, changed)
        };
        let files = paths.chain(models).map(dated).collect();
        Self { spec, rules: context.rules(), files, process: std::process::id() }
    }
}

/// Ends the bots of this process, and leaves those of a parent alone.
fn end(bots: impl Iterator<Item = Loaded>) {
    bots.filter(|one| one.meaning.process != std::process::id()).for_each(std::mem::forget);
}

pub fn forget_all() {
    end(LOADED.lock().drain(..));
}

pub fn ask(context: &Context, spec: Spec, turn: &Turn, rng: &mut GameRng) -> Result<Move> {
    let meaning = Meaning::of(context, spec);
    // It is taken out while it thinks, so that another thread gets one of its own.
    let kept = LOADED.lock().extract_if(.., |one| one.meaning == meaning).next();
    let mut loaded = match kept {
        Some(loaded) => loaded,
        None => {
            let player =
                players::lineup(context, std::slice::from_ref(&meaning.spec))?.players.remove(0);
            Loaded { meaning, bot: player.bot()?, player }
        }
    };
    let choice = loaded.bot.choose(turn, rng);
    crate::interrupt::check()?;
    loaded.player.require_sound()?;
    let action = choice.map_err(|forfeit| failed!("the bot did not move: {forfeit}"))?;

    loaded.bot.leave_deal();
    let mut all = LOADED.lock();
    all.push(loaded);
    let too_many = all.len().saturating_sub(MOST_KEPT);
    end(all.drain(..too_many));
    Ok(action)
}
