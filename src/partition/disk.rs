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
/// A run that was stopped or killed resumes from its last whole layer. It takes no cost bound, and
/// keeps no costs, so an observer is told that `g` is zero at every expansion.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::{DiskBfs, Limits, SearchStrategy};
///
/// let puzzle = NPuzzle::new("0 3/2 1".parse()?, Goal::BlankLast.board(2, 2)?)?;
/// let folder = tempfile::tempdir()?;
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
    /// A search that keeps its files in `folder`, and makes it if need be. Their names begin with
    /// `statewalk-`, and it touches no others.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(Settings { folder: Some(folder.into()), ..Settings::default() })
    }

    /// States that every step can be undone by one step. A child is then compared with two layers,
    /// not with all, and a count keeps only those.
    ///
    /// This is checked only near the starts. If it is false elsewhere, states are counted again.
    pub fn undirected(mut self) -> Self {
        self.0.is_undirected = true;
        self
    }

    /// Goes no further than this many steps from the starts.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.0.max_depth = Some(steps);
        self
    }

    /// The number of states at each distance from the starts, goals or not. Calls
    /// `each(depth, states)` as each is known, and first for those of the run that it resumes.
    ///
    /// Once there are no more states it removes the layers, and leaves only the counts in the folder.
    ///
    /// # Errors
    ///
    /// `Stopped` for a limit, but not for [`max_depth`](Self::max_depth). `Storage` if the disk is
    /// full, a file is damaged, or the folder is in use or holds another search. `Unsupported` if
    /// the problem is seen to break a promise, and `InvalidCost` as in any search.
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
