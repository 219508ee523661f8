//! Refuses a job that cannot fit in the memory, before it starts.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::{Result, require};
use crate::learn::{Learner, LearnerKind, LogisticSolver};
use crate::platform::job_memory;
use crate::tables::{Cell, Table};

/// Every job this small is taken to fit, which spares asking the system.
const SMALL_JOB: f64 = 30e6;

/// The size of a table, counted or expected.
#[derive(Clone, Copy)]
pub struct TableSize {
    pub rows: f64,
    /// The values that are not 0. Only they are kept.
    pub cells: f64,
    pub columns: f64,
}

impl TableSize {
    pub fn of(table: &Table) -> Self {
        Self {
            rows: table.len() as f64,
            cells: table.rows.cell_count() as f64,
            columns: table.columns.len() as f64,
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { rows: self.rows * factor, cells: self.cells * factor, ..self }
    }

    fn bytes(self) -> f64 {
        // Each row also has a label, a group and the place where its cells end.
        self.cells * size_of::<Cell>() as f64 + self.rows * 20.0
    }

    /// The bytes that a ranking needs if it makes copies of the table. The factors here and below
    /// are measured peaks, as multiples of the table.
    pub fn to_rank(self) -> f64 {
        3.2 * self.bytes()
    }

    /// The bytes that an elimination by Newton's method needs. It replaces the table's rows with
    /// smaller ones.
    pub fn to_eliminate(self) -> f64 {
        1.1 * self.bytes()
    }

    /// The bytes that this learner needs, with its solver.
    pub fn to_train_by(self, learner: &Learner) -> f64 {
        if learner.kind == LearnerKind::Logistic && learner.solver == Some(LogisticSolver::Newton) {
            // Coded rows are small, but columns with many different values are copied.
            2.0 * self.bytes()
        } else {
            self.to_train(learner.kind)
        }
    }

    /// The bytes that a training of this kind needs.
    pub fn to_train(self, learner: LearnerKind) -> f64 {
        match learner {
            LearnerKind::Mlp => 1.6 * self.bytes(),
            // linfa takes a matrix with all the zeros written out.
            LearnerKind::Logistic => 2.0 * self.bytes() + 8.0 * self.rows * self.columns,
            LearnerKind::C45 | LearnerKind::Id3 | LearnerKind::Vote => 3.5 * self.bytes(),
        }
    }
}

/// What fits under a limit on the address space, as `ulimit -v` and some clusters set.
#[cfg(unix)]
fn under_address_limit() -> Option<f64> {
    /// The program, its stacks and the allocator's reserves count against that limit too.
    const RESERVED: f64 = 150e6;
    /// A growing list asks for up to twice the room that it fills.
    const GROWTH: f64 = 1.6;

    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current?;
    Some((limit as f64 - RESERVED).max(SMALL_JOB) / GROWTH)
}

#[cfg(not(unix))]
fn under_address_limit() -> Option<f64> {
    None
}

/// The most bytes that this process could have, even with every other program closed.
fn capacity() -> f64 {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    let system = System::new_with_specifics(wanted);
    let machine = match system.total_memory() {
        // The system does not say.
        0 => f64::INFINITY,
        bytes => (bytes + system.total_swap()) as f64,
    };
    let of_the_job = job_memory::limit().map(|bytes| bytes as f64);
    [of_the_job, under_address_limit()].into_iter().flatten().fold(machine, f64::min)
}

fn in_words(bytes: f64) -> String {
    if bytes < 1e9 { format!("{:.0} MB", bytes / 1e6) } else { format!("{:.1} GB", bytes / 1e9) }
}

/// Refuses a job of this many bytes if they cannot be had.
pub fn require(bytes: f64) -> Result<()> {
    if bytes <= SMALL_JOB {
        return Ok(());
    }
    let capacity = capacity();
    require!(
        bytes <= capacity,
        "this would need about {} of memory, but only {} can be had here; use fewer games, rows \
         or features",
        in_words(bytes),
        in_words(capacity)
    );
    Ok(())
}

/// How many jobs of this many bytes each to run side by side. Together they take at most half of
/// the memory, since other programs need some too.
pub fn side_by_side(bytes: f64, threads: usize) -> usize {
    ((capacity() / 2.0 / bytes) as usize).clamp(1, threads)
}
