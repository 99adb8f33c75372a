//! Breadth-first search on disk.

use std::path::PathBuf;

use super::encode::Encode;
use super::layers::Settings;
use super::transport::Alone;
use crate::error::SearchError;
use crate::search::{Limits, Monitor, SearchResult, SearchStrategy};

/// Breadth-first search that keeps its layers in files. It [counts](Self::count) the states at each
/// depth or, as a strategy, finds a path with the **fewest steps**.
///
/// It stays within the memory limit, or 256 MiB without one, by making more passes over its files.
/// A run that was stopped or killed can be [resumed](Self::resume). It takes no cost bound, and
/// keeps no costs, so an observer is told that `g` is zero at every expansion.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::{DiskBfs, Limits, SearchStrategy};
///
/// let puzzle = NPuzzle::new("0 3/2 1".parse()?, Goal::BlankLast.board(2, 2)?)?;
/// let folder = tempfile::tempdir()?; // from the crate `tempfile`; any folder will do
///
/// let search = DiskBfs::new(folder.path().join("count")).undirected();
/// let counts = search.count(&puzzle, Limits::new(), |depth, states| println!("{depth}: {states}"))?;
/// assert_eq!(counts, [1, 2, 2, 2, 2, 2, 1]);
///
/// assert_eq!(DiskBfs::new(folder.path().join("path")).solve(&puzzle)?.cost(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct DiskBfs(Settings);

impl DiskBfs {
    /// A search that keeps its files in `folder`, which it creates if necessary. Their names begin
    /// with `statewalk-`, and it touches no other files.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(Settings { folder: Some(folder.into()), ..Settings::default() })
    }

    /// Declares that every step can be undone by one step. A child is then compared with only two
    /// layers, and a count keeps only those two.
    ///
    /// If the search finds a step that cannot be undone, it ends with `Unsupported` and names it.
    pub fn undirected(mut self) -> Self {
        self.0.is_undirected = true;
        self
    }

    /// Continues the unfinished search in the folder, if there is one. Without this call, such a
    /// folder is refused and left as it is. A finished search is always run again from the starts.
    ///
    /// Call it only if the problem is the same as before. The search checks the problem's
    /// [`name`](Encode::name) and a sample of the stored layers, but a sample can miss a change.
    ///
    /// ```
    /// use statewalk::npuzzle::{Goal, NPuzzle};
    /// use statewalk::{DiskBfs, Limits};
    ///
    /// let folder = tempfile::tempdir()?; // from the crate `tempfile`; any folder will do
    /// let goal = Goal::BlankLast.board(2, 2)?;
    /// let puzzle = NPuzzle::new(goal.clone(), goal)?;
    /// let search = DiskBfs::new(folder.path()).resume();
    /// assert!(search.count(&puzzle, Limits::new().expansions(8), |_, _| {}).is_err());
    /// assert_eq!(search.count(&puzzle, Limits::new().expansions(8), |_, _| {})?.len(), 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(mut self) -> Self {
        self.0.resumes = true;
        self
    }

    /// Goes no further than this many steps from the starts.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.0.max_depth = Some(steps);
        self
    }

    /// The number of states at each distance from the starts, whether or not they are goals. Calls
    /// `each(depth, states)` as each depth is completed, starting with those that it resumes from.
    ///
    /// When no states are left, it removes the layers and leaves only the counts in the folder.
    ///
    /// # Errors
    ///
    /// `Stopped` for a limit, but not for [`max_depth`](Self::max_depth). `Storage` if the disk is
    /// full, a file is damaged, or the folder is in use or holds another search. `Unsupported` if
    /// a state cannot be decoded, or an undirected search finds a one-way step. `CostOverflow` if
    /// the cost of a step overflows its type, and `InvalidCost` as in any search.
    pub fn count<P: Encode>(
        &self,
        problem: &P,
        limits: Limits,
        mut each: impl FnMut(usize, u64),
    ) -> Result<Vec<u64>, SearchError> {
        self.0.count(problem, &Alone, &limits, &mut each)
    }
}

impl<P: Encode> SearchStrategy<P> for DiskBfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        self.0.solve(problem, &Alone, monitor)
    }
}
