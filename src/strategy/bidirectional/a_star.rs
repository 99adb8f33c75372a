//! Bidirectional A*: BAE* (Sadhukhan, 2013), or MM (Holte et al., 2016) where BAE* could miss the optimum.

use super::halves::BackwardHeuristic;
use crate::cost::{Cost, Incumbent};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::Queued;
use crate::problem::{Backward, Problem, Reversible};
use crate::search::{Monitor, SearchResult, SearchStrategy, solve_untimed};
use crate::space::{BestFirst, Child, Order, Popped, SecondEstimates};
use crate::strategy::priority::Priority;

/// A* from the starts and from the goals, until the two searches prove a meeting optimal. With a weak
/// heuristic it expands far fewer states than [`AStar`](crate::AStar), and with a nearly exact one up
/// to twice as many.
///
/// - **Optimal** if both heuristics are admissible.
/// - **Complete**, and ends as soon as either side has no states left.
/// - **Memory** for every state it has seen.
///
/// If both heuristics are [known to be consistent](Heuristic::is_consistent), it is BAE*. A state's
/// priority is then `g + h`, plus the amount by which the opposite heuristic underestimates the way
/// back. Otherwise it is MM, whose priority is the higher of `g + h` and `2 * g`, and which usually
/// expands more.
///
/// Priorities are computed from [`Cost::approx_f64`], which must preserve the order and the sums of
/// costs, apart from rounding. Ties and solutions are compared exactly. Unless the costs are whole
/// numbers below 2³⁰, the search continues until the priorities exceed the best cost by a margin.
/// So it stays optimal for tuples and huge integers, at the price of some more expansions.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{BidirectionalAStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(BidirectionalAStar::new(Manhattan, Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("BAE*", "MM"))]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct BidirectionalAStar<F, B> {
    forward: F,
    backward: B,
}

impl<F, B> BidirectionalAStar<F, B> {
    /// Bidirectional A* guided by `forward`, a heuristic for the problem, and `backward`, one for the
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
        let (reversed, from_start) = (Backward::new(problem), BackwardHeuristic(&self.backward));
        self.forward.check(problem)?;
        from_start.check(&reversed)?;
        let is_consistent = self.forward.is_consistent() && self.backward.is_consistent();
        let order = Towards::new(&reversed, &from_start, is_consistent);
        let mut forward = BestFirst::empty(problem, &self.forward, order);
        let order = Towards::new(problem, &self.forward, is_consistent);
        let mut backward = BestFirst::empty(&reversed, &from_start, order);

        let meeting = meet(&mut forward, &mut backward, monitor);
        let [out, back] = [&forward.queue.order.ways_back, &backward.queue.order.ways_back];
        monitor.report_estimates(out.count + back.count);
        let meeting = meeting.map_err(|error| forward.fail(error, monitor))?;
        let middle = forward.space.find(problem, &meeting).expect("both halves hold the meeting");
        let solution = reversed.join(forward.path_to(middle)?, &backward.space, monitor)?;
        monitor.report_lower_bound(solution.cost());
        Ok(solution)
    }

    fn solve(&self, problem: &P) -> SearchResult<P> {
        solve_untimed(self, problem)
    }
}

/// The search of `P`, guided by `H`. The other half searches `Q`, guided by `G`.
type Half<'a, P, H, Q, G> = BestFirst<&'a P, &'a H, Towards<'a, Q, G>>;
type Next<C> = Option<Popped<Priority<C>, C>>;

/// Expands one half or the other until the best meeting is proven optimal, and returns its state.
fn meet<
    P: Problem,
    Q: Problem<State = P::State, Cost = P::Cost>,
    H: Heuristic<P>,
    G: Heuristic<Q>,
>(
    forward: &mut Half<'_, P, H, Q, G>,
    backward: &mut Half<'_, Q, G, P, H>,
    monitor: &mut Monitor<'_, P>,
) -> Result<P::State, SearchError> {
    forward.start(monitor.starts(forward.problem)?, monitor)?;
    monitor.backward(|monitor| backward.start(backward.problem.starts(), monitor))?;
    let mut ahead = pop(forward, backward, monitor)?;
    let mut behind = monitor.backward(|monitor| pop(backward, forward, monitor))?;

    let (mut meeting, mut last_priorities, mut is_forward) = (None, None, true);
    while let (Some(out), Some(back)) = (ahead, behind) {
        let (out_priority, back_priority) = (out.priority.approx_f64(), back.priority.approx_f64());
        let is_consistent = forward.queue.order.is_consistent;
        let bound = match is_consistent {
            true => f64::midpoint(out_priority, back_priority),
            false => out_priority.min(back_priority),
        };
        // The bound rises only when all nodes of a priority have been expanded, so a half keeps its
        // turn until then. That also means that the other half has no children waiting in its
        // buffer.
        if last_priorities != Some((out_priority, back_priority)) {
            last_priorities = Some((out_priority, back_priority));
            is_forward = match is_consistent || out_priority == back_priority {
                true => forward.space.open_len() <= backward.space.open_len(),
                false => out_priority < back_priority,
            };
        }
        let is_proven = match is_forward {
            true => visit(&mut ahead, forward, backward, bound, &mut meeting, monitor)?,
            false => monitor
                .backward(|it| visit(&mut behind, backward, forward, bound, &mut meeting, it))?,
        };
        if is_proven {
            break;
        }
    }
    meeting.ok_or_else(|| monitor.exhausted())
}

/// Looks for the `next` node of `half` in the other half. Returns `true` if `bound` then proves the
/// best meeting optimal. Otherwise it expands the node and pops the following one.
fn visit<
    P: Problem,
    Q: Problem<State = P::State, Cost = P::Cost>,
    H: Heuristic<P>,
    G: Heuristic<Q>,
>(
    next: &mut Next<P::Cost>,
    half: &mut Half<'_, P, H, Q, G>,
    other: &mut Half<'_, Q, G, P, H>,
    bound: f64,
    meeting: &mut Option<P::State>,
    monitor: &mut Monitor<'_, P>,
) -> Result<bool, SearchError> {
    let Some(node) = *next else { return Ok(true) };
    // If the sum overflows, one half will later meet that overflow in a step, and report it there.
    let (state, g) = (half.state(node), half.space.g(node.node));
    if let Some(opposite) = other.space.find(other.problem, state)
        && let Some(cost) = g.try_add(other.space.g(opposite))
        && half.queue.order.incumbent.is_beaten_by(cost)
        && monitor.admit(cost, Cost::ZERO)?
    {
        *meeting = Some(state.clone());
        // An observer fills the buffer sooner, and must not change which incumbent a child meets.
        half.relax(monitor)?;
        let incumbent = Incumbent { cost: Some(cost), rounded_sums: monitor.rounded_sums() };
        (half.queue.order.incumbent, other.queue.order.incumbent) = (incumbent, incumbent);
        half.cap_lower_bound(cost);
        other.cap_lower_bound(cost);
    }
    let incumbent = half.queue.order.incumbent;
    if incumbent.cost.is_some_and(|cost| Priority::proves(bound, cost)) {
        return Ok(true);
    }
    if incumbent.is_beaten_by(half.space.f(Queued { node: node.node, h: node.h })) {
        half.expand(node, monitor)?;
    }
    *next = pop(half, other, monitor)?;
    Ok(false)
}

/// Pops the next node of `half`, and reports the memory and the sizes of both halves.
fn pop<
    P: Problem,
    Q: Problem<State = P::State, Cost = P::Cost>,
    H: Heuristic<P>,
    G: Heuristic<Q>,
>(
    half: &mut Half<'_, P, H, Q, G>,
    other: &Half<'_, Q, G, P, H>,
    monitor: &mut Monitor<'_, P>,
) -> Result<Next<P::Cost>, SearchError> {
    if !monitor.is_measured() {
        return half.next_node(monitor);
    }
    half.space.set_other_bytes(other.bytes());
    let next = half.next_node(monitor)?;
    // Each half holds one node that is closed and not yet expanded.
    let open = half.space.open_len()
        + usize::from(next.is_some())
        + other.space.open_len()
        + other.batch().take(1).count();
    // Within a batch, an observer changes how many children have been relaxed.
    if half.is_at_start_of_batch() {
        monitor.report_size(open, half.space.len() + other.space.len());
    }
    monitor.check()?;
    Ok(next)
}

/// The order of one half, which knows the problem and the heuristic of the other.
struct Towards<'a, Q: Problem, G> {
    opposite: &'a Q,
    opposite_heuristic: &'a G,
    ways_back: SecondEstimates<Q::Cost>,
    is_consistent: bool,
    incumbent: Incumbent<Q::Cost>,
}

impl<'a, Q: Problem, G: Heuristic<Q>> Towards<'a, Q, G> {
    fn new(opposite: &'a Q, opposite_heuristic: &'a G, is_consistent: bool) -> Self {
        let ways_back = SecondEstimates::new(opposite_heuristic.is_expensive());
        Self { opposite, opposite_heuristic, ways_back, is_consistent, incumbent: Incumbent::NONE }
    }
}

impl<P: Problem, Q: Problem<State = P::State, Cost = P::Cost>, G: Heuristic<Q>> Order<P>
    for Towards<'_, Q, G>
{
    type Priority = Priority<P::Cost>;
    const REJECTION: Option<StopReason> = None;

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<Self::Priority>, SearchError> {
        let way_back = self.ways_back.get(self.opposite, self.opposite_heuristic, child)?;
        if !way_back.is_valid() {
            return Err(SearchError::InvalidCost);
        }
        if way_back >= Cost::INFINITY || !self.incumbent.is_beaten_by(child.f()) {
            child.prune();
            return Ok(None);
        }
        Ok(Some(match self.is_consistent {
            true => Priority::with_error(child.g(), child.h(), way_back),
            false => Priority::to_the_middle(child.g(), child.h()),
        }))
    }

    fn priority_in_place(
        &self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Option<Self::Priority> {
        let is_wanted = !self.is_consistent && self.incumbent.is_beaten_by(child.f());
        is_wanted.then(|| Priority::weighted(child.g(), Cost::ZERO, 1.0))
    }

    fn allows_batches(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.ways_back.bytes()
    }
}
