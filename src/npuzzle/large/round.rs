//! One round of work, in which each thread has its own seed and share of the limits.

use super::share::Share;
use crate::platform::threads;

/// What the threads of one round did.
pub struct Round<T> {
    /// One result for each thread.
    pub results: Vec<T>,
    /// The fraction of the remaining budget that the round used.
    pub used: f64,
    /// The most nodes and memory that it held.
    pub nodes: usize,
    pub bytes: usize,
}

impl<T: Send> Round<T> {
    /// Runs `work(index, share)` on each of `threads` threads.
    pub fn run(threads: usize, share: Share, work: impl Fn(usize, &mut Share) -> T + Sync) -> Self {
        let run = |index| {
            let mut share = share.clone();
            (work(index, &mut share), share.peak, share.used())
        };
        let mut round = Self { results: Vec::new(), used: 0.0, nodes: 0, bytes: 0 };
        for (result, (nodes, bytes), used) in threads::run(threads, 0, || run(0), run) {
            round.results.push(result);
            (round.nodes, round.bytes) = (round.nodes + nodes, round.bytes + bytes);
            round.used = round.used.max(used);
        }
        round
    }
}
