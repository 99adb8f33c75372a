//! Uniform-cost search that can go on from where it stopped.
//!
//! It takes several of the nearest nodes together, so that their waits for memory overlap, but
//! expands none before its turn.

use std::mem;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{NodeId, SearchSpace};

const MAX_BATCH: usize = 32;

pub(super) struct Dijkstra<P: Problem> {
    pub(super) space: SearchSpace<P::State, P::Action, P::Cost>,
    open: DefaultOpenList<P::Cost>,
    /// The nodes last closed, of which those from `next` on are still to be expanded.
    batch: Vec<Queued<P::Cost>>,
    next: usize,
    /// No node that is still to be expanded is nearer, so a path that costs no more is the cheapest.
    /// It is rounded as the open list's priorities are.
    radius: P::Cost,
}

impl<P: Problem> Dijkstra<P> {
    pub(super) fn new() -> Self {
        let (space, open, batch, next) = Default::default();
        Self { space, open, batch, next, radius: P::Cost::ZERO }
    }

    /// The node of `state`, if its path is known to be the cheapest.
    pub(super) fn settled(&self, problem: &P, state: &P::State) -> Option<NodeId> {
        self.space.find(problem, state).filter(|&node| self.space.g(node).rounded() <= self.radius)
    }

    /// Searches until `target` is settled, or else is [exhausted](crate::SearchMonitor::exhausted).
    pub(super) fn settle(
        &mut self,
        problem: &P,
        target: Option<&P::State>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<NodeId, SearchError> {
        let Self { space, open, batch, next, radius } = self;
        if space.is_empty() {
            space.hide_estimates();
            space.start_from(problem.starts(), problem, &Zero, monitor, |start| {
                open.push(start.g(), start.queued())
            })?;
        }
        loop {
            // A successor function that failed has left edges out, so no more paths are certain.
            monitor.check()?;
            if *next == batch.len() {
                if !space.next_batch(open, batch, monitor)? {
                    return Err(monitor.exhausted());
                }
                let size = MAX_BATCH.min(mem::take(next) + 2);
                space.extend_batch(open, batch, size.saturating_sub(batch.len()), monitor)?;
            }
            let node = batch[*next].node;
            if *radius < space.g(node).rounded() {
                *radius = space.g(node).rounded();
            }
            if Some(space.state(node)) == target {
                return Ok(node);
            }
            let is_due = space.generate_cheapest(problem, open, batch, *next, monitor)?;
            *next += 1;
            if is_due || *next == batch.len() {
                space
                    .relax(problem, &Zero, monitor, |child| open.push(child.g(), child.queued()))?;
                space.report_memory(monitor)?;
            }
        }
    }
}
