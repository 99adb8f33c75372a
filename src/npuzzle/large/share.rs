//! One thread's share of the limits, for one round of work.

use std::time::Duration;

use crate::error::StopReason;
use crate::platform::Instant;
use crate::search::Worker;

/// A [`Worker`] with expansions and memory of its own. So threads do not race for them, and without
/// a time limit the result does not depend on how they are scheduled.
#[derive(Clone)]
pub struct Share {
    worker: Worker,
    began: Instant,
    time: Option<Duration>,
    max_expanded: u64,
    expanded: u64,
    pub max_bytes: usize,
    /// The most nodes in a layer, and the most memory, so far.
    pub peak: (usize, usize),
}

impl Share {
    /// The share of one of `threads` threads, which have `time` and `bytes` in all.
    pub fn new(worker: Worker, time: Option<Duration>, bytes: usize, threads: usize) -> Self {
        let max_expanded = worker.expansions_left() / threads as u64;
        let (began, max_bytes) = (Instant::now(), bytes / threads);
        Self { worker, began, time, max_expanded, expanded: 0, max_bytes, peak: (0, 0) }
    }

    /// The fraction of the share that has been used, from 0 to 1.
    pub fn used(&self) -> f64 {
        let time = self.time.map_or(0.0, |time| self.began.elapsed().div_duration_f64(time));
        time.max(self.expanded as f64 / self.max_expanded.max(1) as f64).min(1.0)
    }

    /// Counts nodes about to be expanded and children generated, if the limits allow.
    pub fn spend(&mut self, expanded: usize, generated: usize) -> Result<(), StopReason> {
        self.worker.count_generated(generated);
        if expanded == 0 {
            return self.worker.check();
        }
        if expanded as u64 > self.max_expanded - self.expanded {
            return Err(StopReason::Expansions);
        }
        self.expanded += self.worker.claim(expanded)? as u64;
        Ok(())
    }

    pub fn hold(&mut self, nodes: usize, bytes: usize) {
        self.peak = (self.peak.0.max(nodes), self.peak.1.max(bytes));
    }
}
