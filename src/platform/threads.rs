//! The one place where threads are started.

use std::panic;
use std::thread::{self, Thread};

use super::block::Block;

#[cfg(feature = "parallel")]
mod team;
#[cfg(feature = "parallel")]
pub(crate) use team::{Team, with_team};

/// The address space that a thread may take before it does any work: its stack, and the 128 MiB
/// that glibc maps to carve out its arena.
const THREAD_BYTES: usize = 144 << 20;

/// The number of threads to use when a user asks for `threads`. Zero means one for each core.
pub(crate) fn count(threads: usize) -> usize {
    match threads {
        0 => thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    }
}

/// How many threads a search gets when a user asks for `threads`. It is at least one.
#[cfg(feature = "parallel")]
pub(crate) fn usable(threads: usize) -> usize {
    /// Every pair of partitions has a buffer, so more threads than this would spend their time on
    /// empty ones.
    const MOST: usize = 256;
    with_room(count(threads).min(MOST), 0).max(1)
}

/// Runs `own()` on this thread and `other(index)` on up to `threads - 1` more, numbered from 1, and
/// returns their results in that order. Each will allocate about `bytes_each`.
///
/// There are fewer results if the system has no room for more threads, so the work must not depend
/// on any thread but this one.
pub(crate) fn run<T: Send>(
    threads: usize,
    bytes_each: usize,
    own: impl FnOnce() -> T,
    other: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    if threads <= 1 {
        return vec![own()];
    }
    let (own, others) = scoped(with_room(threads, bytes_each), |_| own(), other);
    [own].into_iter().chain(others).collect()
}

/// As [`run`], but `own` is given the other threads. A panic is passed on once all have ended.
fn scoped<R, T: Send>(
    threads: usize,
    own: impl FnOnce(Vec<Thread>) -> R,
    other: impl Fn(usize) -> T + Sync,
) -> (R, Vec<T>) {
    thread::scope(|scope| {
        let other = &other;
        let spawn = |index| thread::Builder::new().spawn_scoped(scope, move || other(index)).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let own = own(others.iter().map(|other| other.thread().clone()).collect());
        let joined = others.into_iter().map(|thread| thread.join());
        (own, joined.map(|result| result.unwrap_or_else(|why| panic::resume_unwind(why))).collect())
    })
}

/// How many of `threads` fit in the address space. It finds out by mapping their memory without
/// touching it. Starting threads until one is refused would use up the address space, and the next
/// allocation would abort.
pub(crate) fn with_room(threads: usize, bytes_each: usize) -> usize {
    let reserve = |_| Block::<u8>::zeroed(THREAD_BYTES.saturating_add(bytes_each)).ok();
    (0..threads).map_while(reserve).collect::<Vec<_>>().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_threads_with_no_room_are_left_out() {
        assert_eq!(run(3, 0, || 0, |index| index), [0, 1, 2]);
        assert_eq!(run(3, usize::MAX, || 0, |index| index), [0]);
    }
}
