//! Breadth-first search from both ends.

use super::halves::Backward;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::problem::{Problem, Reversible};
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::SearchSpace;
use crate::strategy::breadth_first::Layers;
use crate::strategy::engine::Space;

/// Breadth-first search from the starts and from the goals, until the two meet. The side with
/// fewer open states takes the next layer.
///
/// - Finds the **fewest steps**, so it is optimal when all steps cost the same.
/// - **Complete**, and ends as soon as either side has no states left.
/// - **Memory** for every state it has seen: often near the square root of what
///   [`Bfs`](crate::Bfs) sees.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::{BidirectionalBfs, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let report = Search::new(&puzzle).run(BidirectionalBfs::new());
/// assert_eq!(report.result?.cost(), 31);
/// assert!(report.stats.expanded < 181_440 / 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct BidirectionalBfs {
    max_depth: Option<usize>,
}

impl BidirectionalBfs {
    /// Bidirectional breadth-first search with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps, both halves together.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }
}

impl<P: Reversible> SearchStrategy<P> for BidirectionalBfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let reversed = Backward::new(problem);
        let (mut forward, mut backward) =
            (SearchSpace::new(monitor), SearchSpace::new_backward(monitor));
        let result = self
            .meet(problem, &mut forward, &reversed, &mut backward, monitor)
            .and_then(|meeting| reversed.join(&meeting, &forward, &backward, monitor));
        forward.release(monitor);
        backward.release_backward(monitor);
        result
    }
}

impl BidirectionalBfs {
    /// A state that both halves hold, on a solution of the fewest steps.
    fn meet<'a, P: Reversible>(
        &self,
        problem: &P,
        forward: &mut Space<P>,
        reversed: &Backward<'a, P>,
        backward: &mut Space<Backward<'a, P>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<P::State, SearchError> {
        let mut out = Layers::new(monitor.starts(problem)?, problem, forward, monitor)?;
        backward.set_other_bytes(forward.bytes());
        let mut back = monitor
            .backward(|monitor| Layers::new(reversed.starts(), reversed, backward, monitor))?;
        monitor.report_size(forward.len() + backward.len(), forward.len() + backward.len());

        // If any start is a goal, it is the only one.
        if !forward.is_empty() && backward.find(reversed, forward.state(0)).is_some() {
            return Ok(forward.state(0).clone());
        }
        while forward.open_len() > 0 && backward.open_len() > 0 {
            // No solution has this many steps or fewer, so any that the next layer finds is shortest.
            let is_at_bound = self.max_depth == Some(out.depth + back.depth);
            let meeting = if forward.open_len() <= backward.open_len() {
                expand_layer(
                    &mut out,
                    (problem, forward),
                    (reversed, backward),
                    is_at_bound,
                    monitor,
                )
            } else {
                monitor.backward(|monitor| {
                    expand_layer(
                        &mut back,
                        (reversed, backward),
                        (problem, forward),
                        is_at_bound,
                        monitor,
                    )
                })
            };
            if let Some(meeting) = meeting? {
                return Ok(meeting);
            }
        }
        Err(monitor.exhausted())
    }
}

/// Expands one layer of a half, or as much of it as it takes to meet the other.
fn expand_layer<P: Problem, Q: Problem<State = P::State, Cost = P::Cost>>(
    layers: &mut Layers,
    (problem, space): (&P, &mut Space<P>),
    (opposite, other): (&Q, &Space<Q>),
    is_at_bound: bool,
    monitor: &mut Monitor<'_, P>,
) -> Result<Option<P::State>, SearchError> {
    space.set_other_bytes(other.bytes());
    let (depth, bound) = (layers.depth, monitor.cost_bound());
    let (mut meeting, mut is_cut_off) = (None, false);
    while meeting.is_none() && layers.depth == depth {
        let prefetch = |state: &P::State| {
            other.prefetch(opposite, state);
            false
        };
        // An overflow need not be noted: before a half runs out of nodes it walks the whole path.
        let meets = |state: &P::State, g: P::Cost, _| {
            let cost = other.find(opposite, state).and_then(|node| g.try_add(other.g(node)));
            let is_too_dear = cost.is_some_and(|cost| bound.improves_on(cost));
            is_cut_off |= is_too_dear;
            cost.is_some() && !is_too_dear
        };
        meeting = layers.expand_next(problem, space, monitor, is_at_bound, prefetch, meets)?;
        if layers.is_between_batches() {
            monitor.report_size(space.open_len() + other.open_len(), space.len() + other.len());
        }
    }
    if is_cut_off {
        monitor.report_dropped(StopReason::Cost);
    }
    Ok(meeting.map(|node| space.state(node).clone()))
}
