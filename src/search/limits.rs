//! What a search may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::thresholds::Thresholds;
use crate::error::StopReason;
use crate::platform::{Instant, coarse_tick};

/// What a search may spend before it stops. There are no limits by default.
///
/// ```
/// use std::time::Duration;
/// use statewalk::{Bfs, Limits, Search, StopReason, problem};
///
/// let endless = problem::from_fn(0_u64, |&number| [((), number + 1, 1)], |_| false);
/// let limits = Limits::new().time(Duration::from_secs(60)).memory(1 << 30).expansions(500);
/// let report = Search::new(&endless).limits(limits).run(Bfs::new());
/// assert_eq!(report.stopped, Some(StopReason::Expansions));
/// assert_eq!(report.stats.expanded, 500);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) memory: Option<usize>,
    pub(crate) expansions: Option<u64>,
    pub(crate) cancel: Option<CancelToken>,
    /// Set only by the test kit.
    pub(crate) thresholds: Option<&'static Thresholds>,
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops after this much time, give or take a few milliseconds and one call of your code.
    ///
    /// `wasm32-unknown-unknown` has no clock. There a search with a time limit ends at once, as
    /// [`Unsupported`](crate::SearchError::Unsupported): limit its expansions instead.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Stops when the search's own structures need more than this many bytes. States that own
    /// memory must say how much in [`Problem::heap_bytes`](crate::Problem::heap_bytes). The
    /// children of one expansion, and the solution, are not counted.
    ///
    /// On Linux, blocks of 2 MiB and more are mapped directly, so a global allocator does not see
    /// them.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Stops rather than expand more than this many states.
    pub fn expansions(mut self, expansions: u64) -> Self {
        self.expansions = Some(expansions);
        self
    }

    /// Stops at the first expansion after `token` is cancelled.
    pub fn cancel(mut self, token: CancelToken) -> Self {
        self.cancel = Some(token);
        self
    }
}

/// Stops searches from another thread, a signal handler or a successor function. Cancelling a clone
/// cancels the original too.
///
/// ```
/// use statewalk::{Bfs, CancelToken, Limits, Search, StopReason, problem};
///
/// let token = CancelToken::new();
/// let limits = Limits::new().cancel(token.clone());
/// std::thread::spawn(move || token.cancel());
///
/// let endless = problem::from_fn(0_u64, |&number| [((), number + 1, 1_u64)], |_| false);
/// let report = Search::new(&endless).limits(limits).run(Bfs::new());
/// assert_eq!(report.stopped, Some(StopReason::Cancelled));
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this token, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Release);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

/// A deadline and a cancel token, cheap enough to check at every expansion. Checking less often
/// would overrun the deadline when successor functions are slow.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alarm {
    deadline: Option<Instant>,
    cancel: Option<CancelToken>,
    /// The coarse clock when the deadline was last seen to be ahead.
    tick: Option<u64>,
    /// One for each group of forks that this thread belongs to.
    pub(super) stop_signals: Vec<CancelToken>,
}

impl Alarm {
    /// The alarm for a search that begins at `began`.
    pub(crate) fn new(limits: &Limits, began: Instant) -> Self {
        let deadline = limits.time.and_then(|time| began.checked_add(time));
        Self { deadline, cancel: limits.cancel.clone(), ..Self::default() }
    }

    /// Whether there is a deadline or a cancel token.
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.deadline.is_some() || self.cancel.is_some()
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(CancelToken::is_cancelled)
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Leaves `pause` out of the time spent.
    pub(crate) fn postpone(&mut self, pause: Duration) {
        self.deadline = self.deadline.and_then(|deadline| deadline.checked_add(pause));
    }

    #[inline]
    pub(crate) fn check(&mut self) -> Result<(), StopReason> {
        if self.is_cancelled() {
            return Err(StopReason::Cancelled);
        }
        if self.stop_signals.iter().any(CancelToken::is_cancelled) {
            return Err(StopReason::Expansions);
        }
        let Some(deadline) = self.deadline else { return Ok(()) };
        let tick = coarse_tick();
        if tick.is_none() || tick != self.tick {
            if Instant::now() >= deadline {
                return Err(StopReason::Time);
            }
            self.tick = tick;
        }
        Ok(())
    }
}
