//! What a search reports when it ends: its path, its lower bound and its closest node.

use std::hash::Hash;
use std::ops::Deref;

use super::best_first::BestFirst;
use super::order::Order;
use super::search_space::SearchSpace;
use crate::cost::{self, Cost};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{NodeId, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchMonitor, SearchResult, replay_states};
use crate::solution::SolutionOf;

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// Reports what a search that ends with `error` has learnt, and returns the error.
    #[cold]
    pub(crate) fn fail(
        &self,
        problem: &impl Problem<State = S>,
        error: SearchError,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> SearchError {
        if let Some(closest) = self.closest_after_failure(problem, &error, monitor) {
            monitor.report_closest(self.path_to(closest));
        }
        error
    }

    /// Reports the sizes, and returns the closest node if there is the memory to build its path.
    #[cold]
    pub(crate) fn closest_after_failure(
        &self,
        problem: &impl Problem<State = S>,
        error: &SearchError,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Option<NodeId> {
        monitor.report_size(self.open, self.len());
        // If it was the system that refused memory, the monitor has not seen that.
        if matches!(error, SearchError::Stopped(StopReason::Memory)) {
            monitor.report_dropped(StopReason::Memory);
        }
        let closest = self.closest()?.node;
        let Some(limit) = monitor.memory_limit() else { return Some(closest) };
        let step = size_of::<S>() + size_of::<A>() + size_of::<C>();
        let mut bytes = 0;
        for node in self.nodes.ancestry(closest) {
            bytes += step + problem.heap_bytes(self.state(node));
        }
        (bytes <= self.room_for_path(limit)).then_some(closest)
    }

    /// The memory that a closest path may take. A search that the limit has stopped has none to
    /// spare, so a short path is always allowed to exceed the limit.
    pub(crate) fn room_for_path(&self, limit: usize) -> usize {
        limit.saturating_sub(self.all_bytes()).max(limit / 32).max(64 << 10)
    }
}

impl<P, R, H, O, L> BestFirst<R, H, O, L>
where
    P: Problem,
    R: Deref<Target = P>,
    H: Heuristic<P>,
    O: Order<P>,
    L: OpenList<P::Cost, Priority = O::Priority>,
{
    /// The path from a start to `node`.
    pub(crate) fn path_to(&self, node: NodeId) -> SearchResult<P> {
        self.up_to_date(self.space.path_to(node))
    }

    /// `path` with the right actions and costs, which reopening in place may have changed.
    pub(crate) fn up_to_date(&self, path: SolutionOf<P>) -> SearchResult<P> {
        if !self.space.has_stale_paths {
            return Ok(path);
        }
        replay_states(&*self.problem, path.states())
    }

    /// A lower bound on the cost of every solution, if the heuristic is admissible. A cheapest
    /// solution passes through an open node at that node's lowest cost, unless the order rejected
    /// its path.
    pub(crate) fn lower_bound(&self) -> Option<P::Cost> {
        let mut least = self.queue.least_rejected;
        if let Some(bound) = self.proven_bound {
            least = cost::min(least, bound);
        } else {
            for queued in self.batch() {
                least = cost::min(least, self.space.f(queued));
            }
            let mut visit = |queued: Queued<P::Cost>| {
                if !self.space.is_closed(queued.node) {
                    least = cost::min(least, self.space.f(queued));
                }
            };
            self.queue.open.for_each(&mut visit).then_some(())?;
        }
        Some(least)
    }

    /// Reports the [`lower_bound`](Self::lower_bound), or what the cost bound dropped if that is lower.
    pub(crate) fn report_lower_bound(&self, monitor: &mut Monitor<'_, P>) {
        let cut = monitor.least_dropped_cost().unwrap_or(P::Cost::INFINITY);
        let bound = self.lower_bound().map(|bound| cost::min(bound, cut));
        if let Some(bound) = bound.filter(|&bound| bound < P::Cost::INFINITY) {
            monitor.report_lower_bound(bound);
        }
    }

    /// Reports what a search that ends with `error` has learnt, and returns the error.
    #[cold]
    pub(crate) fn fail(&self, error: SearchError, monitor: &mut Monitor<'_, P>) -> SearchError {
        self.report_lower_bound(monitor);
        if let Some(closest) = self.space.closest_after_failure(&*self.problem, &error, monitor)
            && let Ok(path) = self.path_to(closest)
        {
            monitor.report_closest(path);
        }
        error
    }
}
