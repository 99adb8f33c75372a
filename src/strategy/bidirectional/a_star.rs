//! BAE*: bidirectional A* with error (Sadhukhan, 2013).

use super::halves::{Backward, BackwardHeuristic};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::{Problem, Reversible};
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{Child, SearchSpace};
use crate::strategy::engine::Space;
use crate::strategy::priority::Priority;

/// BAE*: A* from the starts and from the goals, where each side also uses the other's heuristic.
///
/// A state's priority is `g + h`, plus the amount by which the opposite heuristic underestimates
/// the way back. The search ends once the mean of the two sides' lowest priorities reaches the cost
/// of the best solution found. With a weak heuristic it expands far fewer states than
/// [`AStar`](crate::AStar); with a nearly exact one, up to twice as many.
///
/// - **Optimal** if both heuristics are consistent, which its lower bound needs too. Otherwise the
///   solution is valid but may cost more.
/// - **Complete**, and ends as soon as either side has no states left.
/// - **Memory** for every state it has seen.
///
/// Costs cannot be subtracted, so priorities are worked out from [`Cost::approx_f64`], which must
/// keep the order and the sums of costs up to rounding. Its ties, and solutions, are compared
/// exactly.
/// Unless the costs are whole numbers below 2³⁰, the priorities must pass the best cost by a
/// margin, so tuples and huge integers stay optimal at the price of some more expansions.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{BidirectionalAStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(BidirectionalAStar::new(Manhattan, Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct BidirectionalAStar<F, B> {
    forward: F,
    backward: B,
}

impl<F, B> BidirectionalAStar<F, B> {
    /// BAE* guided by `forward`, a heuristic for the problem, and `backward`, one for the
    /// [reversed](Reversible::reversed) problem, which estimates the cost from a start.
    pub fn new(forward: F, backward: B) -> Self {
        Self { forward, backward }
    }
}

impl<P, F, B> SearchStrategy<P> for BidirectionalAStar<F, B>
where
    P: Reversible,
    F: Heuristic<P>,
    B: Heuristic<P::Reversed>,
{
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (reversed, behind) = (Backward::new(problem), BackwardHeuristic(&self.backward));
        self.forward.check(problem)?;
        behind.check(&reversed)?;
        let mut forward = Half::new(problem, &self.forward, SearchSpace::new(monitor));
        let mut backward = Half::new(&reversed, &behind, SearchSpace::new_backward(monitor));
        let result = match meet(&mut forward, &mut backward, monitor) {
            Ok(meeting) => reversed.join(&meeting, &forward.space, &backward.space, monitor),
            Err(error) => {
                forward.space.set_other_bytes(backward.bytes());
                forward.space.conclude(problem, Err(error), monitor)
            }
        };
        match (&result, monitor.least_dropped_cost()) {
            (Ok(solution), _) => monitor.report_lower_bound(solution.cost()),
            (Err(SearchError::Stopped(StopReason::Cost)), Some(cut)) => {
                monitor.report_lower_bound(cut)
            }
            _ => {}
        }
        forward.space.release(monitor);
        backward.space.release_backward(monitor);
        result
    }
}

/// Expands the half with fewer open states, a priority at a time, until the best meeting is proven
/// optimal.
fn meet<P: Problem, Q: Problem<State = P::State, Cost = P::Cost>>(
    forward: &mut Half<'_, P, impl Heuristic<P>>,
    backward: &mut Half<'_, Q, impl Heuristic<Q>>,
    monitor: &mut Monitor<'_, P>,
) -> Result<P::State, SearchError> {
    let mut best = Best { meeting: None, bound: monitor.cost_bound(), too_dear: None };
    forward.start(monitor.starts(forward.problem)?, backward, &mut best, monitor)?;
    monitor.backward(|monitor| {
        backward.start(backward.problem.starts(), forward, &mut best, monitor)?;
        backward.take(forward, &best, monitor)
    })?;
    forward.take(backward, &best, monitor)?;

    let (mut priorities, mut is_forward) = (f64::NEG_INFINITY, true);
    while !forward.batch.is_empty() && !backward.batch.is_empty() {
        // Only a priority that is finished raises the bound, so a half keeps its turn until then.
        if priorities != forward.priority + backward.priority {
            priorities = forward.priority + backward.priority;
            is_forward = forward.open_len() <= backward.open_len();
        }
        if best.meeting.as_ref().is_some_and(|&(_, cost)| Priority::proves(priorities, cost)) {
            break;
        }
        if is_forward {
            forward.expand(backward, &mut best, monitor)?;
        } else {
            monitor.backward(|monitor| backward.expand(forward, &mut best, monitor))?;
        }
    }
    if let Some(cost) = best.too_dear {
        monitor.admit(cost, Cost::ZERO)?;
    }
    best.meeting.map(|(state, _)| state).ok_or_else(|| monitor.exhausted())
}

/// The cheapest solution found so far.
struct Best<S, C> {
    /// A state on it that both halves hold, and its cost.
    meeting: Option<(S, C)>,
    bound: C,
    /// The cheapest that was found above the bound.
    too_dear: Option<C>,
}

impl<S: Clone, C: Cost> Best<S, C> {
    #[inline(always)]
    fn is_beaten_by(&self, cost: C) -> bool {
        self.meeting.as_ref().is_none_or(|&(_, best)| cost.improves_on(best))
    }

    fn offer(&mut self, state: &S, cost: C) {
        if self.bound.improves_on(cost) {
            self.too_dear = self.too_dear.filter(|&known| known < cost).or(Some(cost));
        } else if self.is_beaten_by(cost) {
            self.meeting = Some((state.clone(), cost));
        }
    }
}

type OpenOf<P> = DefaultOpenList<Priority<<P as Problem>::Cost>, <P as Problem>::Cost>;

/// The search in one direction.
struct Half<'a, P: Problem, H> {
    problem: &'a P,
    heuristic: &'a H,
    space: Space<P>,
    open: OpenOf<P>,
    /// The nodes to expand next, which tie for the lowest priority.
    batch: Vec<Queued<P::Cost>>,
    priority: f64,
}

impl<'a, P: Problem, H: Heuristic<P>> Half<'a, P, H> {
    fn new(problem: &'a P, heuristic: &'a H, space: Space<P>) -> Self {
        Self {
            problem,
            heuristic,
            space,
            open: DefaultOpenList::new(),
            batch: Vec::new(),
            priority: 0.0,
        }
    }

    fn open_len(&self) -> usize {
        self.space.open_len() + self.batch.len()
    }

    fn bytes(&self) -> usize {
        self.space.bytes() + self.open.bytes()
    }

    fn start<Q: Problem<State = P::State, Cost = P::Cost>>(
        &mut self,
        starts: Vec<P::State>,
        other: &Half<'_, Q, impl Heuristic<Q>>,
        best: &mut Best<P::State, P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, open, .. } = self;
        space.set_other_bytes(other.bytes());
        space.start_from(starts, *problem, *heuristic, monitor, |start| {
            Self::queue(start, open, other, best)
        })?;
        if let Some(nearest) = space.closest() {
            monitor.report_lower_bound(nearest.h);
        }
        monitor
            .report_size(self.open_len() + other.open_len(), self.space.len() + other.space.len());
        Ok(())
    }

    /// Takes the next batch, which is empty if no open node could lead to a better solution.
    fn take<Q: Problem<State = P::State, Cost = P::Cost>>(
        &mut self,
        other: &Half<'_, Q, impl Heuristic<Q>>,
        best: &Best<P::State, P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { space, open, batch, .. } = self;
        space.set_other_bytes(other.bytes());
        while space.next_batch(open, batch, monitor)? {
            batch.retain(|&next| best.is_beaten_by(space.f(next)));
            if let Some(first) = batch.first() {
                let behind = other.heuristic.estimate(other.problem, space.state(first.node));
                self.priority =
                    Priority::with_error(space.g(first.node), first.h, behind).approx_f64();
                break;
            }
            monitor.check()?;
        }
        Ok(())
    }

    /// Expands the batch, and takes the next.
    fn expand<Q: Problem<State = P::State, Cost = P::Cost>>(
        &mut self,
        other: &Half<'_, Q, impl Heuristic<Q>>,
        best: &mut Best<P::State, P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, open, batch, priority } = self;
        // An `f64` cannot be made a cost, so the bound reported is a cost that was seen below it.
        let f = space.f(batch[0]);
        if best.is_beaten_by(f) && Priority::proves(*priority + other.priority, f) {
            monitor.report_lower_bound(f);
        }

        space.set_other_bytes(other.bytes());
        for (rest, next) in (0..batch.len()).rev().zip(batch.drain(..)) {
            if space.generate(*problem, next, monitor)? || rest == 0 {
                space.pending().for_each(|(state, _)| other.space.prefetch(other.problem, state));
                space.relax(
                    *problem,
                    *heuristic,
                    monitor,
                    #[inline(always)]
                    |child| Self::queue(child, open, other, best),
                )?;
                space.report_memory(monitor)?;
            }
        }
        monitor
            .report_size(self.open_len() + other.open_len(), self.space.len() + other.space.len());
        self.take(other, best, monitor)
    }

    /// Queues `child` unless it cannot beat `best`, and looks for its state in the other half.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn queue<Q: Problem<State = P::State, Cost = P::Cost>>(
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
        open: &mut OpenOf<P>,
        other: &Half<'_, Q, impl Heuristic<Q>>,
        best: &mut Best<P::State, P::Cost>,
    ) -> Result<(), SearchError> {
        let (state, g) = (child.state(), child.g());
        let behind = other.heuristic.estimate(other.problem, state);
        if !behind.is_valid() {
            return Err(SearchError::InvalidCost);
        }
        if behind >= Cost::INFINITY || !best.is_beaten_by(child.f()) {
            child.prune();
            return Ok(());
        }
        // An overflow need not be noted: before a half runs out of nodes it walks the whole path.
        let opposite = other.space.find(other.problem, state);
        if let Some(cost) = opposite.and_then(|node| g.try_add(other.space.g(node))) {
            best.offer(state, cost);
        }
        open.push(Priority::with_error(g, child.h(), behind), child.queued())
    }
}
