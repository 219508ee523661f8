//! Work on several threads whose results arrive in order, so that the number of threads never shows
//! in them.

mod crew;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::error::Result;
use crate::interrupt::{self, Interrupt};

pub use self::crew::with_crew;

/// A chunk should take about this long: enough to hide the locking, little enough to lose when a
/// run is cut off.
const CHUNK_TIME: Duration = Duration::from_millis(10);
/// How many finished chunks for each thread may wait for a slow earlier one. This bounds the
/// memory.
const BACKLOG: usize = 16;

/// How many threads the machine can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A chunk whose work is done.
struct DoneChunk<T> {
    end: u64,
    result: Result<T>,
}

/// The work that is left, and the results that wait for their turn.
struct Queue<T, C> {
    unclaimed: Range<u64>,
    /// Finished chunks by their start.
    finished: BTreeMap<u64, DoneChunk<T>>,
    /// Where the next chunk for the consumer starts.
    consumed: u64,
    /// Absent while a thread is using it.
    consumer: Option<C>,
    /// Set when the consumer has had enough or something has failed.
    ended: Option<Result<()>>,
}

/// What all threads share.
struct Shared<T, C> {
    queue: Mutex<Queue<T, C>>,
    progressed: Condvar,
}

/// Releases the other threads when one leaves, also by a panic in a library user's bot.
struct Leaving<'a, T, C>(&'a Shared<T, C>);

impl<T, C> Drop for Leaving<'_, T, C> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.queue.lock().ended = Some(Ok(()));
        }
        self.0.progressed.notify_all();
    }
}

impl<T, C: FnMut(T) -> Result<ControlFlow<()>>> Shared<T, C> {
    /// Takes up to `wanted` items to work on. `None` when there is nothing more to do.
    fn claim(&self, wanted: u64, threads: usize) -> Option<Range<u64>> {
        let is_behind = |queue: &mut Queue<T, C>| {
            queue.ended.is_none() && queue.finished.len() >= BACKLOG * threads
        };
        let mut queue = self.queue.lock();
        self.progressed.wait_while(&mut queue, is_behind);
        let Range { start, end } = queue.unclaimed;
        if queue.ended.is_some() || start >= end {
            return None;
        }
        // Chunks shrink toward the end, so that all threads finish at about the same time.
        queue.unclaimed.start += wanted.min((end - start).div_ceil(2 * threads as u64));
        Some(start..queue.unclaimed.start)
    }

    /// Files a result, and hands on all that are due unless another thread is doing so.
    fn deliver(&self, chunk: Range<u64>, result: Result<T>) {
        let mut queue = self.queue.lock();
        if result.is_err() {
            queue.unclaimed.end = 0;
        }
        queue.finished.insert(chunk.start, DoneChunk { end: chunk.end, result });

        let Some(mut consume) = queue.consumer.take() else { return };
        while queue.ended.is_none() {
            let due = queue.consumed;
            let Some(DoneChunk { end, result }) = queue.finished.remove(&due) else { break };

            // The consumer may be slow, so the other threads get the queue meanwhile.
            drop(queue);
            let verdict = result.and_then(&mut consume);
            queue = self.queue.lock();
            queue.consumed = end;
            match verdict {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => queue.ended = Some(Ok(())),
                Err(error) => queue.ended = Some(Err(error)),
            }
            self.progressed.notify_all();
        }
        queue.consumer = Some(consume);
    }
}

/// Cuts `items` into chunks of at most `largest_chunk`, runs `work` on each with one thread for
/// each worker, and passes the results to `consume` in order, until it breaks or something fails.
pub fn in_order<W: Send, T: Send>(
    workers: &mut [W],
    items: Range<u64>,
    largest_chunk: u64,
    work: impl Fn(&mut W, Range<u64>) -> Result<T> + Sync,
    consume: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let queue = Queue {
        consumed: items.start,
        unclaimed: items,
        finished: BTreeMap::new(),
        consumer: Some(consume),
        ended: None,
    };
    let shared = Shared { queue: Mutex::new(queue), progressed: Condvar::new() };
    let threads = workers.len();
    let parents_interrupt = Interrupt::of_this_thread();
    let run = |worker: &mut W| {
        parents_interrupt.watch();
        let _leaving = Leaving(&shared);
        let mut size = 1;
        while let Some(chunk) = shared.claim(size, threads) {
            let started = Instant::now();
            let result = interrupt::check().and_then(|()| work(worker, chunk.clone()));
            // An interruption may have cut a bot's move short, so that game must not count.
            let result = interrupt::check().and(result);
            size = if started.elapsed() < CHUNK_TIME {
                (2 * size).min(largest_chunk)
            } else {
                size.div_ceil(2)
            };
            shared.deliver(chunk, result);
        }
    };

    if let Some((first, others)) = workers.split_first_mut() {
        std::thread::scope(|scope| {
            for worker in others {
                // If the system has no thread to spare, the others do its share.
                drop(std::thread::Builder::new().spawn_scoped(scope, || run(worker)));
            }
            run(first);
        });
    }
    shared.queue.lock().ended.take().unwrap_or(Ok(()))
}

/// What `work` makes of each item, in their order, with a thread for each worker.
pub fn map_with<W: Send, I: Sync, T: Send>(
    workers: &mut [W],
    items: &[I],
    largest_chunk: u64,
    work: impl Fn(&mut W, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let work_on_chunk = |worker: &mut W, chunk: Range<u64>| {
        chunk.map(|index| work(worker, &items[index as usize])).collect::<Result<Vec<T>>>()
    };
    let mut results = Vec::with_capacity(items.len());
    in_order(workers, 0..items.len() as u64, largest_chunk, work_on_chunk, |chunk| {
        results.extend(chunk);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(results)
}

/// Applies `work` to each of `count` indices on up to `threads` threads.
pub fn map<T: Send>(
    threads: usize,
    count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut workers = vec![(); threads.min(count)];
    map_with(&mut workers, &Vec::from_iter(0..count), 1, |(), &index| work(index))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::failed;

    #[test]
    fn results_arrive_in_order_until_the_consumer_breaks() {
        let mut seen = Vec::new();
        let consume = |chunk: Range<u64>| {
            seen.extend(chunk);
            Ok(if seen.len() >= 50_000 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        in_order(&mut [(); 5], 3..u64::MAX, 64, |(), chunk| Ok(chunk), consume).unwrap();
        assert!(
            (50_000..50_064).contains(&seen.len())
                && seen.iter().copied().eq(3..3 + seen.len() as u64)
        );
    }

    #[test]
    fn the_earliest_failure_is_the_one_reported() {
        let outcome =
            map(4, 100, |index| if index < 40 { Ok(index) } else { Err(failed!("item {index}")) });
        assert_eq!(outcome.unwrap_err().to_string(), "item 40");
    }
}
