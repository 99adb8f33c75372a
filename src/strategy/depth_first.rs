//! Depth-first search.

use super::engine::{Engine, Space};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::{Heuristic, Zero};
use crate::open::Queued;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{Child, NodeId};

/// Depth-first graph search. It explores the first successor first, skips states that are open or
/// closed, and tests each state for a goal as it is generated.
///
/// - **Not optimal**: its solutions can be very long.
/// - **Complete** on finite spaces, and within a depth bound.
/// - **Memory** for every state it has seen. For less, use
///   [`IterativeDeepening`](crate::IterativeDeepening).
///
/// ```
/// use statewalk::{Dfs, SearchStrategy, problem};
///
/// let reach_ten = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 1)], |&n| n == 10);
/// assert!(Dfs::new().max_depth(6).solve(&reach_ten)?.actions().len() <= 6);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Dfs {
    pub(super) max_depth: Option<usize>,
}

impl Dfs {
    /// Depth-first search with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps. To miss none, it reopens a state
    /// that it reaches again by fewer.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }
}

impl<P: Problem> SearchStrategy<P> for Dfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        DepthFirst::new(self.max_depth).solve(problem, &Zero, monitor)
    }
}

#[derive(Default)]
pub(super) struct DepthFirst {
    max_depth: Option<usize>,
    stack: Block<NodeId>,
    /// Each node's depth, kept only under a bound.
    depths: Block<u32>,
    is_cut_off: bool,
    goal: Option<NodeId>,
}

impl DepthFirst {
    pub(super) fn new(max_depth: Option<usize>) -> Self {
        Self { max_depth, ..Self::default() }
    }

    fn visit<P: Problem>(
        &mut self,
        problem: &P,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
        depth: u32,
    ) -> Result<(), SearchError> {
        // Under a bound, a state first met deep down may hide goals that a shorter path reaches.
        // Such a state is always closed: those on the stack are no deeper than this child.
        let is_shallower = |node| self.depths.get(node as usize).is_some_and(|&old| depth < old);
        if child.known().is_some_and(|(node, _)| !is_shallower(node)) {
            child.skip();
        } else if self.max_depth.is_some_and(|most| depth as usize > most) {
            child.prune();
            self.is_cut_off = true;
        } else {
            child.keep();
            self.stack.push(child.node())?;
            if self.max_depth.is_some() {
                self.depths.push(depth)?;
            }
            if problem.is_goal(child.state()) {
                self.goal = Some(child.node());
                child.discard_rest();
            }
        }
        Ok(())
    }
}

impl<P: Problem> Engine<P> for DepthFirst {
    fn start(
        &mut self,
        problem: &P,
        _: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        *self = Self::new(self.max_depth);
        space.hide_estimates();
        if self.max_depth.is_some() {
            space.show_duplicates();
        }
        space.start(problem, &Zero, monitor, |start| self.visit(problem, start, 0))?;
        self.stack.reverse();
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
        while self.goal.is_none() && !should_pause() {
            let &node = self.stack.last().ok_or_else(|| monitor.exhausted())?;
            space.generate(problem, Queued { node, h: Cost::ZERO }, monitor)?;
            self.stack.pop();

            let (below, depth) =
                (self.stack.len(), self.depths.get(node as usize).map_or(0, |it| it + 1));
            space.relax(problem, &Zero, monitor, |child| self.visit(problem, child, depth))?;
            // The first successor is explored first.
            self.stack[below..].reverse();
            if self.is_cut_off {
                monitor.report_dropped(StopReason::Depth);
            }
            if self.goal.is_none() {
                space.set_other_bytes(self.stack.bytes() + self.depths.bytes());
                monitor.report_size(self.stack.len(), space.len());
                space.report_memory(monitor)?;
            }
        }
        Ok(self.goal)
    }

    fn open(&self, space: &Space<P>) -> Vec<NodeId> {
        // The last may have been refused its memory.
        self.stack.iter().rev().copied().filter(|&node| (node as usize) < space.len()).collect()
    }
}
