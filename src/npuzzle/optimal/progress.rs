//! How long an iteration has left.

use std::time::{Duration, Instant};

/// The progress of a long iteration of [`Optimal`](crate::npuzzle::Optimal).
///
/// ```
/// use statewalk::npuzzle::Optimal;
///
/// let solver = Optimal::new().iteration_progress(|now| {
///     eprintln!("at least {} moves; this bound takes {:?} more", now.bound, now.time_left);
/// });
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IterationProgress {
    /// The length of the solutions that it looks for. None is shorter.
    pub bound: u32,
    /// About how long it will take if it finds none, from the growth of the iterations before it.
    pub time_left: Duration,
}

/// Extrapolates one iteration.
pub(super) struct Forecast {
    bound: u32,
    /// The search's expansions before it, and those that it is expected to add.
    before: u64,
    expected: u64,
    began: Instant,
}

impl Forecast {
    pub fn new(bound: u32, before: u64, expected: u64) -> Self {
        Self { bound, before, expected, began: Instant::now() }
    }

    /// `expanded` is the whole search's count.
    pub fn progress(&self, expanded: u64) -> IterationProgress {
        let done = (expanded - self.before).max(1);
        // An iteration that has exceeded the forecast is assumed to have a little left.
        let left = self.expected.saturating_sub(done).max(done / 50);
        let time_left = self.began.elapsed().mul_f64(left as f64 / done as f64);
        IterationProgress { bound: self.bound, time_left }
    }
}
