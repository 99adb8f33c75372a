//! The public solver for large boards.

use std::fmt;
use std::sync::Arc;

use super::schedule::shorten;
use super::shortened::Shortened;
use crate::error::SearchError;
use crate::npuzzle::puzzle::NPuzzle;
use crate::platform::threads;
use crate::search::Limits;

type ProgressCallback = dyn Fn(&Shortened) + Send + Sync;

/// Finds a short solution to a puzzle of any size, within limits.
///
/// It constructs a solution, gives an optimal search a share of the budget, and spends the rest
/// looking for shorter solutions. It ends early only if it proves one optimal. It is not a
/// [`SearchStrategy`](crate::SearchStrategy), whose solutions hold a board for every step.
///
/// ```
/// use std::time::Duration;
/// use statewalk::Limits;
/// use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards, Shortener};
///
/// let goal = Goal::BlankLast.board(6, 6)?;
/// let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal)?;
/// let best = Shortener::new()
///     .limits(Limits::new().time(Duration::from_millis(200)))
///     .progress(|best| eprintln!("{} moves", best.moves.len()))
///     .solve(&puzzle)?;
/// assert_eq!(puzzle.start().apply_all(&best.moves).as_ref(), Ok(puzzle.goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Shortener {
    limits: Limits,
    threads: usize,
    progress: Option<Arc<ProgressCallback>>,
}

impl Shortener {
    /// Uses all cores, and makes 50 million expansions in at most 1 GiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what it may spend. It plans to use all the time or expansions that it is given. With no
    /// time limit, the same puzzle, limits and number of threads give the same result.
    ///
    /// There is always a first solution. If time runs short or it is cancelled, the first solution
    /// of a very large board is finished by a faster method, and may be 2.5 times as long. The
    /// memory limit covers the searches, not the board and the moves.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sets how many threads search. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Calls `progress` with the first solution and each shorter one, on the calling thread.
    pub fn progress(mut self, progress: impl Fn(&Shortened) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// The shortest solution found. If a limit is reached or the search is cancelled, it returns
    /// the best solution so far and no error.
    ///
    /// # Errors
    ///
    /// [`SearchError::NoSolution`], if the puzzle is unsolvable.
    #[inline]
    pub fn solve(&self, puzzle: &NPuzzle) -> Result<Shortened, SearchError> {
        /// More threads would only slow each other down.
        const MAX_THREADS: usize = 256;
        let threads = threads::count(self.threads).min(MAX_THREADS);
        shorten(puzzle, &self.limits, threads, self.progress.as_deref().unwrap_or(&|_| {}))
    }
}

impl fmt::Debug for Shortener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Shortener");
        fields.field("limits", &self.limits).field("threads", &self.threads).finish_non_exhaustive()
    }
}
