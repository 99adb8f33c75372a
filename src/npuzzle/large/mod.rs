//! Solutions for boards too big to solve optimally. `docs/large-boards.md` has the methods.

mod beam;
mod budget;
mod descent;
mod effort;
mod features;
mod grid;
mod peel;
mod scorer;
mod stir;
mod stretch;
#[cfg(test)]
mod training;

use std::fmt;
use std::sync::Arc;

use self::budget::Budget;
use self::effort::Effort;
use self::grid::Grid;
use super::{Move, NPuzzle};
use crate::platform::threads;
use crate::{Limits, SearchError, Stats, StopReason};

/// How far ahead the first solution's stirring looks.
const FIRST_DEPTH: u32 = 4;

/// Solves any solvable puzzle quickly, though not in the fewest moves. It needs memory only for
/// the board and the moves. [`Shortener`] starts from this answer and improves it.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards, construct_solution};
///
/// let goal = Goal::Snail.board(20, 30)?;
/// let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal)?;
/// let moves = construct_solution(&puzzle)?;
/// assert_eq!(puzzle.start().apply_all(&moves).as_ref(), Ok(puzzle.goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`SearchError::NoSolution`], if the puzzle is unsolvable.
pub fn construct_solution(puzzle: &NPuzzle) -> Result<Vec<Move>, SearchError> {
    puzzle
        .is_solvable()
        .then(|| construct(Grid::new(puzzle), &Limits::new()))
        .ok_or(SearchError::NoSolution)
}

/// Of the limits, only the time and the cancel token count. They cut the stirring short.
fn construct(mut grid: Grid, limits: &Limits) -> Vec<Move> {
    let mut budget = Budget::new(&limits.clone().expansions(u64::MAX));
    let mut moves = Vec::new();
    stir::stir(&mut grid, &mut moves, (FIRST_DEPTH, 0), &mut budget).ok();
    peel::peel(grid, &mut moves);
    moves
}

type Progress = dyn Fn(&Shortened) + Send + Sync;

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
    progress: Option<Arc<Progress>>,
}

impl Shortener {
    /// Uses all cores, and makes 50 million expansions in at most 1 GiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what it may spend. It plans to use all the time or expansions that it is given. With no
    /// time limit, the same puzzle, limits and number of threads give the same result.
    ///
    /// The first solution is always finished, whatever the limits: on 255x255 that can take a
    /// second or two. The memory limit covers the searches, not the board and the moves.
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

    /// The shortest solution found. A limit or a cancel is no error: it gives the best so far.
    ///
    /// # Errors
    ///
    /// [`SearchError::NoSolution`], if the puzzle is unsolvable.
    pub fn solve(&self, puzzle: &NPuzzle) -> Result<Shortened, SearchError> {
        /// More would only slow each other down.
        const MAX_THREADS: usize = 256;
        if !puzzle.is_solvable() {
            return Err(SearchError::NoSolution);
        }
        let threads = threads::count(self.threads).min(MAX_THREADS);
        let progress = self.progress.as_deref().unwrap_or(&|_| {});
        Ok(Effort::run(puzzle, threads, Budget::new(&self.limits), progress))
    }
}

impl fmt::Debug for Shortener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Shortener");
        fields.field("limits", &self.limits).field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// The best solution that a [`Shortener`] has found.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards, Shortener};
///
/// let goal = Goal::BlankLast.board(50, 50)?;
/// let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).scrambled(20), goal)?;
/// let best = Shortener::new().solve(&puzzle)?;
/// assert!(best.is_optimal() && best.moves.len() <= 20);
/// assert_eq!(best.stopped, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Shortened {
    /// The moves from the start to the goal.
    pub moves: Vec<Move>,
    /// No solution is shorter than this.
    pub lower_bound: u32,
    /// The work done after the first solution. `elapsed` includes the first solution too.
    pub stats: Stats,
    /// Why it ended without a proof: the limit it met, or [`StopReason::Pruned`] if it had no limit
    /// on time or expansions. `None` if the solution is optimal, and in a progress report.
    pub stopped: Option<StopReason>,
}

impl Shortened {
    /// Whether it is proven that no solution is shorter.
    pub fn is_optimal(&self) -> bool {
        self.moves.len() == self.lower_bound as usize
    }
}
