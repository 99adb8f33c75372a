//! Uniform-cost search that can go on from where it stopped.
//!
//! It expands several of the nearest nodes together, so that their waits for memory overlap. One
//! that was taken too soon is reopened, which is rare while a batch is a small part of the frontier.

use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{NodeId, SearchSpace};

const MAX_LOOKAHEAD: usize = 32;
/// A batch looks ahead by at most one in so many open nodes.
const FRONTIER_SHARE: usize = 8;

pub(super) struct Dijkstra<P: Problem> {
    pub(super) space: SearchSpace<P::State, P::Action, P::Cost>,
    open: DefaultOpenList<P::Cost>,
    /// The nodes last closed, which are still to be expanded.
    batch: Vec<Queued<P::Cost>>,
    /// How many of them it takes beyond the nearest.
    lookahead: usize,
    /// No node that is still to be expanded is nearer, so a path that costs no more is the cheapest.
    radius: P::Cost,
}

impl<P: Problem> Dijkstra<P> {
    pub(super) fn new() -> Self {
        let (space, open, batch, lookahead) = Default::default();
        Self { space, open, batch, lookahead, radius: P::Cost::ZERO }
    }

    /// The node of `state`, if its path is known to be the cheapest.
    pub(super) fn settled(&self, problem: &P, state: &P::State) -> Option<NodeId> {
        self.space.find(problem, state).filter(|&node| self.space.g(node) <= self.radius)
    }

    /// Searches until `target` is settled, or else is [exhausted](crate::SearchMonitor::exhausted).
    pub(super) fn settle(
        &mut self,
        problem: &P,
        target: Option<&P::State>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<NodeId, SearchError> {
        if self.space.is_empty() {
            self.space.hide_estimates();
            self.space.start_from(problem.starts(), problem, &Zero, monitor, |start| {
                self.open.push(start.g(), start.queued())
            })?;
        }
        loop {
            self.space.expand_batch(problem, &Zero, &self.batch, monitor, |child| {
                self.open.push(child.g(), child.queued())
            })?;
            // A successor function that failed has left edges out, so no more paths are certain.
            monitor.check()?;
            self.take_batch(monitor)?;
            match target.and_then(|state| self.settled(problem, state)) {
                Some(node) => return Ok(node),
                None if self.batch.is_empty() => return Err(monitor.exhausted()),
                None => {}
            }
        }
    }

    fn take_batch(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let Self { space, open, batch, lookahead, radius } = self;
        let middle = batch.get(batch.len() / 2).map_or(*radius, |next| space.g(next.node));
        space.next_batch(open, batch, monitor)?;
        *radius = batch.first().map_or(P::Cost::INFINITY, |next| space.g(next.node));
        // A child that comes before half of the last batch shows that it looked too far.
        *lookahead = if *radius < middle { *lookahead / 2 } else { *lookahead + 1 };
        *lookahead = MAX_LOOKAHEAD.min(space.open_len() / FRONTIER_SHARE).min(*lookahead);
        space.extend_batch(open, batch, (*lookahead + 1).saturating_sub(batch.len()), monitor)
    }
}
