//! Depth-first search.

use std::ops::Deref;

use super::pausable::Pausable;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::open::Queued;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::SolutionOf;
use crate::space::{Child, Estimates, NodeId, Prune, Space, Successors};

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
#[doc(alias = "DepthFirstSearch")]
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

    /// Looks only for solutions of at most this many steps. To miss none, it reopens a state that
    /// it reaches again in fewer steps.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }
}

impl<P: Problem> SearchStrategy<P> for Dfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        DepthFirst::new(problem, self.max_depth).solve(monitor)
    }
}

pub(super) struct DepthFirst<R: Deref<Target: Problem + Sized>> {
    pub(super) problem: R,
    space: Space<R::Target>,
    frontier: Frontier,
}

impl<P: Problem, R: Deref<Target = P>> DepthFirst<R> {
    pub(super) fn new(problem: R, max_depth: Option<usize>) -> Self {
        Self {
            problem,
            space: Space::<P>::default(),
            frontier: Frontier { max_depth, ..Frontier::default() },
        }
    }

    /// Forgets all nodes.
    pub(super) fn clear(&mut self) {
        self.frontier = Frontier { max_depth: self.frontier.max_depth, ..Frontier::default() };
        self.space = Space::<P>::default();
    }
}

#[derive(Default)]
struct Frontier {
    max_depth: Option<usize>,
    stack: Block<NodeId>,
    /// Each node's depth, kept only under a bound.
    depths: Block<u32>,
    is_cut_off: bool,
    goal: Option<NodeId>,
}

impl Frontier {
    fn push<P: Problem>(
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
            child.keep_beside();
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

impl<P: Problem, R: Deref<Target = P>> Pausable<P> for DepthFirst<R> {
    fn begin(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let (problem, space, frontier) = (&*self.problem, &mut self.space, &mut self.frontier);
        space.use_workspace(monitor);
        let starts = monitor.starts(problem)?;
        space.add_starts(starts, problem, Estimates::NONE, monitor, |it| {
            frontier.push(problem, it, 0)
        })?;
        // Under a bound, a dominating node may lie too deep to finish.
        if frontier.max_depth.is_none() {
            space.use_dominance(problem, Prune::Children)?;
        }
        frontier.stack.reverse();
        monitor.report_size(space.len(), space.len());
        Ok(())
    }

    fn advance(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<Option<SolutionOf<P>>, SearchError> {
        let (problem, space, frontier) = (&*self.problem, &mut self.space, &mut self.frontier);
        let wanted =
            if frontier.max_depth.is_some() { Successors::All } else { Successors::Cheaper };
        while frontier.goal.is_none() && !should_pause() {
            let &node = frontier.stack.last().ok_or_else(|| monitor.exhausted())?;
            space.generate(
                problem,
                Queued { node, h: Cost::ZERO },
                (Estimates::NONE, wanted),
                monitor,
            )?;
            space.close(node);
            frontier.stack.pop();

            let below = frontier.stack.len();
            let depth = frontier.depths.get(node as usize).map_or(0, |depth| depth + 1);
            space.relax(problem, (Estimates::NONE, wanted), monitor, |it| {
                frontier.push(problem, it, depth)
            })?;
            // The first successor is explored first.
            frontier.stack[below..].reverse();
            if frontier.is_cut_off {
                monitor.report_dropped(StopReason::Depth);
            }
            monitor.report_size(frontier.stack.len(), space.len());
            if frontier.goal.is_none() {
                space.set_other_bytes(frontier.stack.bytes() + frontier.depths.bytes());
                space.report_memory(monitor)?;
            }
        }
        Ok(frontier.goal.map(|goal| space.path_to(goal)))
    }

    fn space(&self) -> &Space<P> {
        &self.space
    }

    fn open(&self) -> Vec<NodeId> {
        self.frontier.stack.iter().rev().copied().collect()
    }
}
