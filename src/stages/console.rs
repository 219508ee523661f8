//! Notes and progress bars. Both go to stderr, and bars only to a terminal.

use std::io::{IsTerminal, Write};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const BAR: &str = "{msg} [{bar:30}] {human_pos}/{human_len} {prefix}, {eta} left";

#[derive(Clone)]
pub struct Console {
    quiet: bool,
    bars: MultiProgress,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let shows_bars = !quiet && std::io::stderr().is_terminal();
        let target =
            if shows_bars { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        Self { quiet, bars: MultiProgress::with_draw_target(target) }
    }

    /// The same console for work whose notes would only repeat each other.
    pub fn without_notes(&self) -> Self {
        Self { quiet: true, ..self.clone() }
    }

    pub fn note(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            // Nobody is left to tell if stderr is closed.
            self.bars.suspend(|| writeln!(std::io::stderr(), "note: {message}").ok());
        }
    }

    /// Says that a result may not be what the user thinks it is. Even `--quiet` shows this.
    pub fn warn(&self, message: impl std::fmt::Display) {
        self.bars.suspend(|| writeln!(std::io::stderr(), "warning: {message}").ok());
    }

    /// Tells of routine work, such as a backup or a resumed run. A study leaves this out.
    pub fn progress(&self, message: impl std::fmt::Display) {
        self.note(message);
    }

    /// Tells that a stored result stands in for new work.
    pub fn reused(&self, what: impl std::fmt::Display) {
        self.note(format_args!("this {what} is stored already, and is reused"));
    }

    /// A bar that disappears when it is dropped.
    pub fn bar(&self, task: impl Into<String>, total: u64, unit: &'static str) -> ProgressBar {
        let style =
            ProgressStyle::with_template(BAR).expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style);
        self.bars.add(
            bar.with_message(task.into()).with_prefix(unit).with_finish(ProgressFinish::AndClear),
        )
    }
}
