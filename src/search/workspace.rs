//! The memory of a search, kept for the next.

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::platform::{Allocation, Block};

/// Keeps a search's memory for the next one, which saves time over many queries.
///
/// Every strategy that has a [`SearchSpace`](crate::SearchSpace) uses it.
/// [`IdaStar`](crate::IdaStar), [`IterativeDeepening`](crate::IterativeDeepening),
/// [`Rbfs`](crate::Rbfs), [`BranchAndBound`](crate::BranchAndBound) and
/// [`AnytimeBeam`](crate::AnytimeBeam) do not. A workspace changes no result, and the memory that
/// it holds counts towards the memory limit.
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
    pub(super) spares: Spares,
    /// The memory is best reused by searches with the same types.
    types: PhantomData<fn(S, A, C)>,
}

impl<S, A, C> Workspace<S, A, C> {
    /// A workspace that holds no memory yet.
    pub fn new() -> Self {
        Self { spares: Spares::default(), types: PhantomData }
    }
}

impl<S, A, C> Default for Workspace<S, A, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, A, C> fmt::Debug for Workspace<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Workspace").field("bytes", &self.spares.bytes()).finish()
    }
}

/// The memory of one search space.
pub(crate) struct Spare {
    pub(crate) nodes: Allocation,
    pub(crate) actions: Allocation,
    /// The array of a dense index, and the highest value in it.
    pub(crate) dense: (Block<u32>, u32),
}

/// A handle to the memory in a workspace. A search space keeps one, to return its memory when it is
/// dropped.
#[derive(Clone, Default)]
pub(crate) struct Spares(Arc<Mutex<Vec<Spare>>>);

impl Spares {
    pub(crate) fn put(&self, spare: Spare) {
        self.lock().push(spare);
    }

    pub(super) fn take(&self) -> Option<Spare> {
        self.lock().pop()
    }

    pub(super) fn clear(&self) {
        self.lock().clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.lock()
            .iter()
            .map(|it| it.nodes.bytes() + it.actions.bytes() + it.dense.0.bytes())
            .sum()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Spare>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
