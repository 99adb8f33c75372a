//! Breadth-first search.

use std::ops::Deref;

use super::pausable::Pausable;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::open::Queued;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy, solve_untimed};
use crate::solution::SolutionOf;
use crate::space::{Estimates, FULL_BATCH, NodeId, Prune, Space, Successors};

/// Breadth-first search, which tests each state for a goal as it is generated.
///
/// - Finds the **fewest steps**, so it is optimal when all steps cost the same.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen.
///
/// ```
/// use statewalk::{Bfs, SearchStrategy, problem};
///
/// let reach_ten = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 1)], |&n| n == 10);
/// assert_eq!(Bfs::new().solve(&reach_ten)?.states(), [1, 2, 4, 5, 10]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[doc(alias = "BreadthFirstSearch")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Bfs {
    pub(super) max_depth: Option<usize>,
}

impl Bfs {
    /// Breadth-first search with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }
}

impl<P: Problem> SearchStrategy<P> for Bfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        BreadthFirst::new(problem, self.max_depth).solve(monitor)
    }

    fn solve(&self, problem: &P) -> SearchResult<P> {
        solve_untimed(self, problem)
    }
}

/// Expands nodes in the order they were added, so the space is its own queue.
pub(super) struct BreadthFirst<R: Deref<Target: Problem + Sized>> {
    pub(super) problem: R,
    pub(super) space: Space<R::Target>,
    /// A layer at this depth is expanded only to learn whether anything lies beyond it.
    pub(super) max_depth: Option<usize>,
    /// The next node to expand, and its depth.
    next: usize,
    pub(super) depth: usize,
    /// The end of the nodes of that depth, and the end of the batch whose children are relaxed
    /// together.
    layer_end: usize,
    batch_end: usize,
    /// The first node that the search was looking for.
    found: Option<NodeId>,
}

impl<P: Problem, R: Deref<Target = P>> BreadthFirst<R> {
    #[inline]
    pub(super) fn new(problem: R, max_depth: Option<usize>) -> Self {
        let (space, next, depth, layer_end, batch_end, found) = Default::default();
        Self { problem, space, max_depth, next, depth, layer_end, batch_end, found }
    }

    /// Forgets all nodes.
    pub(super) fn clear(&mut self) {
        (self.space, self.next, self.depth, self.batch_end, self.found) = Default::default();
    }

    /// Makes `starts` the first layer of a search that has no nodes yet.
    #[inline]
    pub(super) fn start(
        &mut self,
        starts: Vec<P::State>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        self.space.use_workspace(monitor);
        self.space.add_starts(starts, &*self.problem, Estimates::NONE, monitor, |_| Ok(()))?;
        self.layer_end = self.space.len();
        monitor.report_size(self.space.len(), self.space.len());
        Ok(())
    }

    /// Generates the children of the next node, and returns whether they should be relaxed now.
    #[inline]
    pub(super) fn generate(&mut self, monitor: &mut Monitor<'_, P>) -> Result<bool, SearchError> {
        if self.is_between_batches() {
            let is_batched = self.space.is_large() && self.max_depth != Some(self.depth);
            // There is no tie-break to follow, so only the last batch can do needless work.
            self.batch_end =
                self.layer_end.min(self.next + if is_batched { 4 * FULL_BATCH } else { 1 });
        }
        let parent = Queued { node: self.next as NodeId, h: Cost::ZERO };
        self.space.generate(
            &*self.problem,
            parent,
            (Estimates::NONE, Successors::Cheaper),
            monitor,
        )?;
        self.space.close(parent.node);
        self.next += 1;
        Ok(self.is_between_batches() || self.space.is_buffer_full(monitor))
    }

    /// Keeps the waiting children whose states are new, up to the first that `is_target`. That one is
    /// returned once its batch has ended, so that a pause within the batch changes no count.
    #[inline]
    pub(super) fn relax(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        mut is_target: impl FnMut(&P, &P::State, P::Cost) -> bool,
    ) -> Result<Option<NodeId>, SearchError> {
        let Self { problem, space, found, .. } = self;
        let (is_at_bound, mut is_cut_off) = (self.max_depth == Some(self.depth), false);
        if found.is_some() {
            space.pending.clear();
        }
        space.relax(&**problem, (Estimates::NONE, Successors::Cheaper), monitor, |child| {
            if child.outcome() != Outcome::New {
                child.skip();
            } else if is_at_bound {
                is_cut_off = true;
                child.prune();
                child.discard_rest();
            } else if is_target(problem, child.state(), child.g()) {
                *found = Some(child.node());
                child.discard_rest();
            }
            Ok(())
        })?;
        if is_cut_off {
            return Err(StopReason::Depth.into());
        }
        if self.next == self.layer_end {
            (self.depth, self.layer_end) = (self.depth + 1, space.len());
        }
        if found.is_none() {
            space.report_memory(monitor)?;
        }
        if !self.is_between_batches() {
            return Ok(None);
        }
        monitor.report_size(self.space.open_len(), self.space.len());
        Ok(self.found)
    }

    /// Whether the last batch has ended. Sizes are reported only between batches, since an observer
    /// changes when the buffer fills within a batch.
    #[inline]
    pub(super) fn is_between_batches(&self) -> bool {
        self.next == self.batch_end
    }
}

impl<P: Problem, R: Deref<Target = P>> Pausable<P> for BreadthFirst<R> {
    #[inline]
    fn begin(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.start(monitor.starts(&*self.problem)?, monitor)?;
        Ok(self.space.use_dominance(&*self.problem, Prune::Children)?)
    }

    #[inline]
    fn advance(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<Option<SolutionOf<P>>, SearchError> {
        // If any start is a goal, it is the only one.
        let mut goal =
            Some(0).filter(|_| self.space.len() == 1 && self.problem.is_goal(self.space.state(0)));
        let mut is_paused = false;
        while goal.is_none() && !is_paused {
            is_paused = should_pause();
            let is_due = match is_paused {
                true => !self.space.pending.is_empty(),
                false if self.next == self.space.len() => return Err(monitor.exhausted()),
                false => self.generate(monitor)?,
            };
            if is_due {
                goal = self.relax(monitor, |problem, state, _| problem.is_goal(state))?;
            }
        }
        Ok(goal.map(|goal| self.space.path_to(goal)))
    }

    fn space(&self) -> &Space<P> {
        &self.space
    }

    fn open(&self) -> Vec<NodeId> {
        (self.next as NodeId..self.space.len() as NodeId).collect()
    }
}
