//! What the searches that can pause have in common.

use std::mem;
use std::ops::Deref;

use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::solution::SolutionOf;
use crate::space::{BestFirst, NodeId, Order, Space};

/// A graph search that can pause between any two expansions without changing its course.
pub(crate) trait Pausable<P: Problem> {
    /// Queues the starts of a search that has no nodes yet.
    fn begin(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError>;

    /// Searches until it has a solution, or returns `None` once `should_pause` says so. That is asked
    /// once before each expansion.
    fn advance(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        should_pause: impl FnMut() -> bool,
    ) -> Result<Option<SolutionOf<P>>, SearchError>;

    fn space(&self) -> &Space<P>;

    /// The open nodes, in the order they will be taken.
    fn open(&self) -> Vec<NodeId>;

    fn path_to(&self, node: NodeId) -> Option<SolutionOf<P>> {
        Some(self.space().path_to(node))
    }

    fn estimate(&self, _: &P::State) -> Option<P::Cost> {
        None
    }

    fn lower_bound(&self) -> Option<P::Cost> {
        None
    }

    /// Runs from start to end.
    #[inline]
    fn solve(&mut self, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        self.begin(monitor)?;
        Ok(self.advance(monitor, || false)?.expect("it was never asked to pause"))
    }
}

impl<P: Problem, R: Deref<Target = P>, H: Heuristic<P>, O: Order<P>> Pausable<P>
    for BestFirst<R, H, O>
{
    fn begin(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.start(monitor.starts(&*self.problem)?, monitor)
    }

    fn advance(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<Option<SolutionOf<P>>, SearchError> {
        while !should_pause() {
            let Some(node) = self.pop(monitor)? else { return Err(self.exhausted(monitor)) };
            if self.problem.is_goal(self.state(node)) {
                return self.solution(node, monitor).map(Some);
            }
            self.expand(node, monitor).inspect_err(|_| self.refused = Some(node.node))?;
        }
        self.relax(monitor).map_err(|error| self.fail(error, monitor))?;
        Ok(None)
    }

    fn space(&self) -> &Space<P> {
        &self.space
    }

    fn open(&self) -> Vec<NodeId> {
        // An improved node has several entries, of which the first counts.
        let mut is_listed = vec![false; self.space.len()];
        let queued = self.queue.open.to_sorted_vec().into_iter().map(|queued| queued.node);
        let queued = queued.filter(|&node| {
            !self.space.is_closed(node) && !mem::replace(&mut is_listed[node as usize], true)
        });
        let taken = self.rest_of_batch().iter().map(|queued| queued.node);
        self.refused.into_iter().chain(taken).chain(queued).collect()
    }

    fn path_to(&self, node: NodeId) -> Option<SolutionOf<P>> {
        BestFirst::path_to(self, node).ok()
    }

    fn estimate(&self, state: &P::State) -> Option<P::Cost> {
        O::IS_INFORMED.then(|| self.heuristic.estimate(&self.problem, state))
    }

    fn lower_bound(&self) -> Option<P::Cost> {
        BestFirst::lower_bound(self)
    }
}
