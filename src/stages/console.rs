//! Notes, warnings and progress bars. All go to stderr, and bars only to a terminal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::Arc;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

const BAR: &str = "{msg} [{bar:30}] {human_pos}/{human_len} {prefix}, {eta} left";

/// What a console has been told so far.
#[derive(Clone, Default)]
pub struct Log {
    pub notes: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
    /// How many results of each kind, such as "model", were reused.
    pub reused: BTreeMap<String, usize>,
}

/// A note or a warning that is held for a front end to show.
#[cfg_attr(not(feature = "python"), allow(dead_code))]
pub struct Remark {
    pub is_warning: bool,
    pub text: String,
}

/// Copies share one log, so the same note from several threads shows once.
#[derive(Clone)]
pub struct Console {
    quiet: bool,
    /// The stage of a study that it speaks for.
    stage: Option<String>,
    bars: MultiProgress,
    log: Arc<Mutex<Log>>,
    /// If present, remarks go here instead of to stderr.
    held: Option<Arc<Mutex<Vec<Remark>>>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let target = if !quiet && std::io::stderr().is_terminal() {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        let bars = MultiProgress::with_draw_target(target);
        Self { quiet, stage: None, bars, log: Arc::default(), held: None }
    }

    /// A console that prints only its bars, and keeps all else for `take_remarks`.
    #[cfg(feature = "python")]
    pub fn holding_remarks(quiet: bool) -> Self {
        Self { held: Some(Arc::default()), ..Self::new(quiet) }
    }

    #[cfg(feature = "python")]
    pub fn take_remarks(&self) -> Vec<Remark> {
        match &self.held {
            Some(held) => std::mem::take(&mut held.lock()),
            None => Vec::new(),
        }
    }

    /// A console for one stage of a study. It has a log of its own, and names the stage.
    pub fn for_stage(&self, stage: String) -> Self {
        Self { stage: Some(stage), log: Arc::default(), ..self.clone() }
    }

    pub fn log(&self) -> Log {
        self.log.lock().clone()
    }

    fn print(&self, is_warning: bool, message: impl Display) {
        let text = match &self.stage {
            Some(stage) => format!("{stage}: {message}"),
            None => message.to_string(),
        };
        if let Some(held) = &self.held {
            held.lock().push(Remark { is_warning, text });
            return;
        }
        let label = if is_warning { "warning" } else { "note" };
        let line = format!("{label}: {text}");
        // If stderr is closed, there is nobody to tell about that either.
        let line = crate::platform::text_for(&std::io::stderr(), &line);
        self.bars.suspend(|| writeln!(std::io::stderr(), "{line}").ok());
    }

    /// Tells something that helps to read the result.
    pub fn note(&self, message: impl Display) {
        let is_new = self.log.lock().notes.insert(message.to_string());
        if is_new && !self.quiet {
            self.print(false, message);
        }
    }

    /// Says that a result may not be what the user thinks it is. Even `--quiet` shows this.
    pub fn warn(&self, message: impl Display) {
        let is_new = self.log.lock().warnings.insert(message.to_string());
        if is_new {
            self.print(true, message);
        }
    }

    /// Tells of routine work, such as a backup or a resumed run. A study's stages leave this out.
    pub fn progress(&self, message: impl Display) {
        if !self.quiet && self.stage.is_none() {
            self.print(false, message);
        }
    }

    /// Tells that a stored result stands in for new work. A study sums these up for each stage.
    pub fn reused(&self, what: impl Display) {
        *self.log.lock().reused.entry(what.to_string()).or_default() += 1;
        self.progress(format_args!("this {what} is stored already, and is reused"));
    }

    /// A bar that disappears when it is dropped.
    pub fn bar(&self, task: impl Into<String>, total: u64, unit: &'static str) -> ProgressBar {
        let style = ProgressStyle::with_template(BAR).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_message(task.into())
            .with_prefix(unit)
            .with_finish(ProgressFinish::AndClear);
        self.bars.add(bar)
    }
}
