//! What the searches that can pause have in common.

use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::space::{NodeId, SearchSpace};

pub(super) type Space<P> =
    SearchSpace<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// A graph search that can pause between any two expansions without changing its course.
pub(super) trait Engine<P: Problem> {
    /// Adds and queues the starts.
    fn start(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError>;

    /// Searches until it has a goal's node, or `None` if `should_pause` said so. That is asked once
    /// before each expansion.
    fn advance(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
        should_pause: impl FnMut() -> bool,
    ) -> Result<Option<NodeId>, SearchError>;

    /// The open nodes, in the order they will be taken.
    fn open(&self, space: &Space<P>) -> Vec<NodeId>;

    /// Runs from start to end.
    #[inline]
    fn solve(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let mut space = SearchSpace::new(monitor);
        let goal = self.start(problem, heuristic, &mut space, monitor).and_then(|()| {
            let goal = self.advance(problem, heuristic, &mut space, monitor, || false)?;
            Ok(goal.expect("it was never asked to pause"))
        });
        let result = space.conclude(problem, goal, monitor);
        space.release(monitor);
        result
    }
}
