//! The memory of a search, kept for the next.

use std::fmt;

use crate::cost::Cost;
use crate::open::{DefaultOpenList, OpenList};
use crate::store::Nodes;

/// Keeps a search's memory for the next one, which pays off over many queries.
///
/// Every strategy that has a [`SearchSpace`](crate::SearchSpace) uses it, which is all the built-in
/// ones but [`IdaStar`](crate::IdaStar) and [`IterativeDeepening`](crate::IterativeDeepening). It
/// changes no result, and what it holds counts towards their memory limit. A search's states may
/// stay in it until the next one, which drops them before its clock starts.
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
    pub(crate) forward: Nodes<S, A, C>,
    /// A reversed problem has actions of its own, so these come without any.
    pub(crate) backward: Nodes<S, (), C>,
    pub(crate) open: DefaultOpenList<C>,
}

impl<S, A, C: Cost> Workspace<S, A, C> {
    /// A workspace that holds no memory yet.
    pub fn new() -> Self {
        Self { forward: Nodes::default(), backward: Nodes::default(), open: DefaultOpenList::new() }
    }

    /// This workspace without the last search's states, and without its memory if that would use
    /// up a limit.
    pub(super) fn within(&mut self, max_bytes: Option<usize>) -> &mut Self {
        self.forward.clear();
        if max_bytes.is_some_and(|bytes| self.bytes() > bytes / 2) {
            *self = Self::new();
        }
        self
    }

    pub(super) fn bytes(&self) -> usize {
        self.forward.bytes() + self.backward.bytes() + self.open.bytes()
    }
}

impl<S, A, C: Cost> Default for Workspace<S, A, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, A, C> fmt::Debug for Workspace<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Workspace").finish_non_exhaustive()
    }
}
