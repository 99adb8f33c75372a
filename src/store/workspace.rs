//! The memory of a search, kept for the next.

use std::fmt;

use super::{Child, Graph, OpenList, Queued};
use crate::Cost;

/// Keeps a search's memory for the next one, which pays off over many queries.
///
/// [`Bfs`](crate::Bfs), [`Dfs`](crate::Dfs), [`UniformCost`](crate::UniformCost),
/// [`Greedy`](crate::Greedy), [`AStar`](crate::AStar) and [`AnytimeAStar`](crate::AnytimeAStar) use
/// it; others ignore it. It changes no result, and what it holds counts towards a memory limit.
///
/// ```
/// use statewalk::{Search, UniformCost, Workspace, problem};
///
/// let mut workspace = Workspace::new();
/// for target in 1..100 {
///     let counting = problem::from_fn(0, |&n| [((), n + 1, 1)], |&n| n == target);
///     let report = Search::new(&counting).workspace(&mut workspace).run(UniformCost::new());
///     assert_eq!(report.result?.cost(), target);
/// }
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct Workspace<S, A, C> {
    pub(crate) graph: Graph<S, A, C>,
    pub(crate) open: OpenList<C>,
    /// The entries last taken from `open`.
    pub(crate) taken: Vec<Queued<C>>,
    /// Children that wait to be looked up, each with its parent's estimate.
    pub(crate) children: Vec<(Child<S, A, C>, C)>,
}

impl<S, A, C: Cost> Workspace<S, A, C> {
    /// A workspace that holds no memory yet.
    pub fn new() -> Self {
        Self { graph: Graph::new(), open: OpenList::new(), taken: Vec::new(), children: Vec::new() }
    }

    /// This workspace, emptied if what earlier searches left would use up a limit of `bytes`.
    pub(crate) fn within(&mut self, bytes: usize) -> &mut Self {
        if self.bytes() > bytes / 2 {
            *self = Self::new();
        }
        self
    }
}

impl<S, A, C> Workspace<S, A, C> {
    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        self.graph.bytes() + self.open.bytes()
    }
}

impl<S, A, C: Cost> Default for Workspace<S, A, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, A, C> fmt::Debug for Workspace<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Workspace").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
