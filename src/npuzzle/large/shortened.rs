//! What a shortener returns.

use crate::error::StopReason;
use crate::npuzzle::moves::Move;
use crate::search::Stats;

/// The best solution that a [`Shortener`](crate::npuzzle::Shortener) has found.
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
    /// Why the search ended without proving the solution optimal: the limit that it reached, or
    /// [`StopReason::Pruned`] if it had no limit on time or expansions. It is `None` if the
    /// solution is optimal, and in a progress report.
    pub stopped: Option<StopReason>,
}

impl Shortened {
    /// Whether it is proven that no solution is shorter.
    pub fn is_optimal(&self) -> bool {
        self.moves.len() == self.lower_bound as usize
    }
}
