//! Breadth-first search from both ends.

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::problem::{Backward, Problem, Reversible};
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::strategy::breadth_first::BreadthFirst;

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
            (BreadthFirst::new(problem, None), BreadthFirst::new(&reversed, None));
        let meeting = self.meet(&mut forward, &mut backward, monitor)?;
        let middle = forward.space.find(problem, &meeting).expect("both halves hold the meeting");
        reversed.join(forward.space.path_to(middle), &backward.space, monitor)
    }
}

impl BidirectionalBfs {
    /// A state that both halves hold, on a solution of the fewest steps.
    fn meet<P: Problem, Q: Problem<State = P::State, Cost = P::Cost>>(
        &self,
        forward: &mut BreadthFirst<&P>,
        backward: &mut BreadthFirst<&Q>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<P::State, SearchError> {
        forward.start(monitor.starts(forward.problem)?, monitor)?;
        backward.space.set_other_bytes(forward.space.bytes());
        monitor.backward(|monitor| backward.start(backward.problem.starts(), monitor))?;
        let stored = forward.space.len() + backward.space.len();
        monitor.report_size(stored, stored);

        // If any start is a goal, it is the only one.
        let first = (!forward.space.is_empty()).then(|| forward.space.state(0));
        if let Some(start) = first.filter(|it| backward.space.find(backward.problem, it).is_some())
        {
            return Ok(start.clone());
        }
        while forward.space.open_len() > 0 && backward.space.open_len() > 0 {
            // No solution is as short as the two depths together, so the next one found is shortest.
            let meeting = match forward.space.open_len() <= backward.space.open_len() {
                true => self.expand_layer(forward, backward, monitor)?,
                false => {
                    monitor.backward(|monitor| self.expand_layer(backward, forward, monitor))?
                }
            };
            if let Some(meeting) = meeting {
                return Ok(meeting);
            }
        }
        Err(monitor.exhausted())
    }

    /// Expands one layer of `half`, or as much of it as is needed to meet `other`.
    fn expand_layer<P: Problem, Q: Problem<State = P::State, Cost = P::Cost>>(
        &self,
        half: &mut BreadthFirst<&P>,
        other: &BreadthFirst<&Q>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<P::State>, SearchError> {
        half.max_depth = self.max_depth.map(|most| most - other.depth);
        let (opposite, other, depth) = (other.problem, &other.space, half.depth);
        half.space.set_other_bytes(other.bytes());
        let (mut meeting, mut is_cut_off) = (None, false);
        while meeting.is_none() && half.depth == depth {
            if !half.generate(monitor)? {
                continue;
            }
            half.space.pending.iter().for_each(|child| other.prefetch(opposite, child.key));
            let (bound, sums) = (monitor.cost_bound(), monitor.rounded_sums());
            // If the sum overflows, one half will later meet that overflow in a step, and report it there.
            meeting = half.relax(monitor, |_, state, g| {
                let Some(rest) = other.find(opposite, state).map(|node| other.g(node)) else {
                    return false;
                };
                let sums = sums.saturating_add(u32::from(!g.adds_exactly(rest)));
                let is_too_dear = g.try_add(rest).map(|cost| bound.is_below(cost, sums));
                is_cut_off |= is_too_dear == Some(true);
                is_too_dear == Some(false)
            })?;
            if half.is_between_batches() {
                let open = half.space.open_len() + other.open_len();
                monitor.report_size(open, half.space.len() + other.len());
            }
        }
        if is_cut_off {
            monitor.report_dropped(StopReason::Cost);
        }
        Ok(meeting.map(|node| half.space.state(node).clone()))
    }
}
