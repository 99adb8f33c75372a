//! Breadth-first search.

use super::engine::{Engine, Space};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::{Heuristic, Zero};
use crate::open::Queued;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::NodeId;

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
        BreadthFirst::new(self.max_depth).solve(problem, &Zero, monitor)
    }
}

/// Expands nodes in the order they were added, so the space is its own queue.
#[derive(Default)]
pub(super) struct Layers {
    /// The next node to expand, and its depth.
    next: usize,
    pub(super) depth: usize,
    /// Where the nodes of that depth end, and those whose children are relaxed together.
    layer_end: usize,
    batch_end: usize,
}

impl Layers {
    /// Adds `starts` as the first layer.
    pub(super) fn new<P: Problem>(
        starts: Vec<P::State>,
        problem: &P,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError> {
        space.hide_estimates();
        space.start_from(starts, problem, &Zero, monitor, |_| Ok(()))?;
        Ok(Self { layer_end: space.len(), ..Self::default() })
    }

    /// Sizes are reported only here, where they do not depend on when children were relaxed.
    pub(super) fn is_between_batches(&self) -> bool {
        self.next == self.batch_end
    }

    /// Expands the next node, and returns a new child that `is_target`. Children are looked up at
    /// the end of a batch, or at once if one `may_be_target`.
    ///
    /// A layer that `is_at_bound` is expanded only to learn whether anything lies beyond it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn expand_next<P: Problem>(
        &mut self,
        problem: &P,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
        is_at_bound: bool,
        mut may_be_target: impl FnMut(&P::State) -> bool,
        mut is_target: impl FnMut(&P::State, P::Cost, bool) -> bool,
    ) -> Result<Option<NodeId>, SearchError> {
        if self.is_between_batches() {
            let size = if is_at_bound { 1 } else { space.full_batch() };
            self.batch_end = self.layer_end.min(self.next + size);
        }
        let (parent, earlier) =
            (Queued { node: self.next as NodeId, h: Cost::ZERO }, space.pending().len());
        let is_due = space.generate(problem, parent, monitor)?;
        self.next += 1;
        let mut children = space.pending().rev().take(space.pending().len() - earlier);
        let is_likely = children.any(|(state, _)| may_be_target(state));
        drop(children);
        if !(is_likely || is_due || self.is_between_batches()) {
            return Ok(None);
        }
        let target =
            relax(problem, space, monitor, is_at_bound, |state, g| is_target(state, g, is_likely))?;
        if self.next == self.layer_end {
            (self.depth, self.layer_end) = (self.depth + 1, space.len());
        }
        if self.is_between_batches() {
            monitor.report_size(space.open_len(), space.len());
        }
        if target.is_none() {
            space.report_memory(monitor)?;
        }
        Ok(target)
    }
}

/// Keeps the pending children whose states are new, up to the first that `is_target`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn relax<P: Problem>(
    problem: &P,
    space: &mut Space<P>,
    monitor: &mut Monitor<'_, P>,
    is_at_bound: bool,
    mut is_target: impl FnMut(&P::State, P::Cost) -> bool,
) -> Result<Option<NodeId>, SearchError> {
    let mut result = Ok(None);
    space.relax(
        problem,
        &Zero,
        monitor,
        #[inline(always)]
        |child| {
            if child.outcome() != Outcome::New {
                child.skip();
            } else if is_at_bound {
                result = Err(StopReason::Depth);
                child.prune();
                child.discard_rest();
            } else if is_target(child.state(), child.g()) {
                result = Ok(Some(child.node()));
                child.discard_rest();
            }
            Ok(())
        },
    )?;
    Ok(result?)
}

pub(super) struct BreadthFirst {
    max_depth: Option<usize>,
    layers: Layers,
}

impl BreadthFirst {
    pub(super) fn new(max_depth: Option<usize>) -> Self {
        Self { max_depth, layers: Layers::default() }
    }
}

impl<P: Problem> Engine<P> for BreadthFirst {
    fn start(
        &mut self,
        problem: &P,
        _: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        self.layers = Layers::default();
        self.layers = Layers::new(monitor.starts(problem)?, problem, space, monitor)?;
        Ok(())
    }

    fn advance(
        &mut self,
        problem: &P,
        _: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<Option<NodeId>, SearchError> {
        // If any start is a goal, it is the only one.
        if space.len() == 1 && problem.is_goal(space.state(0)) {
            return Ok(Some(0));
        }
        let mut search = || {
            while !should_pause() {
                if space.open_len() == 0 {
                    return Err(monitor.exhausted());
                }
                // Testing children as they are generated keeps batches out of the counts.
                let is_at_bound = self.max_depth == Some(self.layers.depth);
                let is_goal = |state: &P::State| problem.is_goal(state);
                let is_first = |state: &P::State, _, has_goal| has_goal && is_goal(state);
                let layers = &mut self.layers;
                let goal =
                    layers.expand_next(problem, space, monitor, is_at_bound, is_goal, is_first)?;
                if goal.is_some() {
                    return Ok(goal);
                }
            }
            Ok(None)
        };
        let mut result = search();
        if space.pending().len() > 0 {
            result = result.and(relax(problem, space, monitor, false, |_, _| false));
        }
        result
    }

    fn open(&self, space: &Space<P>) -> Vec<NodeId> {
        (self.layers.next as NodeId..space.len() as NodeId).collect()
    }
}
