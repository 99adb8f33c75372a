//! BAE*: bidirectional A* with error (Sadhukhan, 2013).

use std::mem;

use super::engine::{BATCH, Backward, Direction, Forward, Meeting, Rank, Side, SideChild, Step};
use crate::cost::saturating_add;
use crate::platform::prefetch;
use crate::store::{NodeId, OpenList, Priority, Queued};
use crate::{Cost, Heuristic, Monitor, Outcome, Problem, Reversible, SearchResult, SearchStrategy};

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
/// keep the order and the sums of costs up to rounding. Solutions are still compared exactly.
/// Unless the costs are whole numbers below 2⁵⁰, the priorities must pass the best cost by a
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
        let reversed = problem.reversed();
        self.forward.check(problem)?;
        self.backward.check(&reversed)?;
        let starts = monitor.starts(problem)?;
        let side = Side::<P, Forward>::new(problem, problem, monitor, 0)?;
        let mut forward = Frontier::new(side, &self.forward);
        let side = Side::<P, Backward>::new(problem, &reversed, monitor, forward.bytes())?;
        let mut backward = Frontier::new(side, &self.backward);

        let mut best = None;
        forward.seed(starts, &backward, &mut best, monitor)?;
        let result = backward.seed(reversed.starts(), &forward, &mut best, monitor);
        let result = result
            .and_then(|()| search(&mut forward, &mut backward, best, monitor))
            .and_then(|meeting| meeting.join(&forward.side, &backward.side, monitor));
        match (&result, forward.closest) {
            (Ok(solution), _) => monitor.report_lower_bound(solution.cost()),
            (Err(_), Some(closest)) => {
                monitor.report_closest(forward.side.graph.path(closest.node))
            }
            (Err(_), None) => {}
        }
        result
    }
}

/// Expands the side with fewer open states, a priority at a time, until `best` is proven optimal.
fn search<P: Reversible>(
    forward: &mut Frontier<'_, P, Forward, impl Heuristic<P>>,
    backward: &mut Frontier<'_, P, Backward, impl Heuristic<P::Reversed>>,
    mut best: Best<P>,
    monitor: &mut Monitor<'_, P>,
) -> Step<Meeting<P::Cost>> {
    forward.take(backward, best, monitor)?;
    backward.take(forward, best, monitor)?;
    let (mut priorities, mut is_forward) = (f64::NEG_INFINITY, true);
    while !forward.batch.is_empty() && !backward.batch.is_empty() {
        // Only a priority that is finished raises the bound, so a side keeps its turn until then.
        if priorities != forward.priority + backward.priority {
            priorities = forward.priority + backward.priority;
            is_forward = forward.open <= backward.open;
        }
        if best.is_some_and(|best| Rank::proves(priorities, best.cost)) {
            break;
        }
        if is_forward {
            forward.expand_batch(backward, &mut best, monitor)?;
        } else {
            backward.expand_batch(forward, &mut best, monitor)?;
        }
    }
    best.ok_or_else(|| monitor.exhausted())
}

/// The cheapest solution found so far.
type Best<P> = Option<Meeting<<P as Problem>::Cost>>;

/// Whether a solution that costs `cost` would be the best so far.
#[inline(always)]
fn beats<C: Cost>(cost: C, best: Option<Meeting<C>>) -> bool {
    best.is_none_or(|best| cost.improves_on(best.cost))
}

/// One side's search.
struct Frontier<'a, P: Problem, D: Direction<P>, H> {
    side: Side<'a, P, D>,
    heuristic: &'a H,
    queue: OpenList<Rank<P::Cost>>,
    /// The nodes to expand next, which tie for the lowest priority and are already marked closed.
    batch: Vec<Queued<Rank<P::Cost>>>,
    /// The priority of the batch.
    priority: f64,
    /// Open nodes, the batch among them.
    open: usize,
    /// Children that wait to be looked up, each with its parent's estimate.
    children: Vec<(SideChild<P, D>, P::Cost)>,
    closest: Option<Queued<P::Cost>>,
}

impl<'a, P: Problem, D: Direction<P>, H: Heuristic<D::Problem>> Frontier<'a, P, D, H> {
    fn new(side: Side<'a, P, D>, heuristic: &'a H) -> Self {
        let (mut queue, batch, children) = (OpenList::new(), Vec::new(), Vec::new());
        queue.reset(Priority::Sum);
        Self { side, heuristic, queue, batch, priority: 0.0, open: 0, children, closest: None }
    }

    #[inline(always)]
    fn estimate(&self, state: &P::State) -> P::Cost {
        self.heuristic.estimate(self.side.steps, state)
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.side.graph.bytes() + self.queue.bytes()
    }

    fn seed<E: Direction<P>>(
        &mut self,
        roots: Vec<P::State>,
        other: &Frontier<'_, P, E, impl Heuristic<E::Problem>>,
        best: &mut Best<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        let zero = P::Cost::ZERO;
        for root in roots {
            let (h, behind) = (self.estimate(&root), other.estimate(&root));
            let opposite = other.side.find(&root)?;
            let other_bytes = self.queue.bytes() + other.bytes();
            if monitor.admit(zero, h)?
                && monitor.admit(zero, behind)?
                && let Some(node) = self.side.add_root(monitor, root, Some(h), other_bytes)?
            {
                self.open += 1;
                self.enqueue(node, zero, h, behind)?;
                self.meet(node, (&other.side, opposite), best, monitor)?;
            }
        }
        if let Some(closest) = self.closest {
            monitor.report_lower_bound(closest.h);
        }
        self.account(other, monitor)
    }

    /// Takes the next batch, which is empty if no open node could lead to a better solution.
    #[inline(always)]
    fn take<E: Direction<P>>(
        &mut self,
        other: &Frontier<'_, P, E, impl Heuristic<E::Problem>>,
        best: Best<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        let graph = &mut self.side.graph;
        let most = if graph.outgrows_cache() { BATCH } else { 1 };
        while self.queue.take(most, &mut self.batch)? {
            self.batch.iter().for_each(|queued| prefetch(graph.node(queued.node)));
            self.batch.retain(|queued| {
                let node = graph.node(queued.node);
                let is_open = !node.is_closed();
                let is_promising = beats(saturating_add(node.g, queued.h.exact()), best);
                self.open -= usize::from(is_open && !is_promising);
                graph.close(queued.node);
                is_open && is_promising
            });
            if let Some(first) = self.batch.first() {
                let node = graph.node(first.node);
                self.priority =
                    Rank::priority(node.g, first.h.exact(), other.estimate(&node.state));
                break;
            }
            monitor.check()?;
        }
        Ok(())
    }

    /// Expands the batch, and takes the next.
    fn expand_batch<E: Direction<P>>(
        &mut self,
        other: &Frontier<'_, P, E, impl Heuristic<E::Problem>>,
        best: &mut Best<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        // An `f64` cannot be made a cost, so the bound reported is a cost that was seen below it.
        let first = self.batch[0];
        let total = saturating_add(self.side.graph.node(first.node).g, first.h.exact());
        if beats(total, *best) && Rank::proves(self.priority + other.priority, total) {
            monitor.report_lower_bound(total);
        }

        let mut children = mem::take(&mut self.children);
        for queued in &self.batch {
            let h = queued.h.exact();
            self.side.expand(monitor, queued.node, Some(h), |child| {
                other.side.graph.prefetch_slot(other.side.problem, child.key);
                children.push((child, h));
            })?;
        }
        self.open -= self.batch.len();
        if self.batch.len() > 1 {
            children.iter().for_each(|(child, _)| {
                self.side.graph.prefetch_match(self.side.problem, child.key)
            });
        }
        let other_bytes = other.bytes();
        for (child, parent_h) in children.drain(..) {
            self.side.make_room(monitor, self.queue.bytes() + other_bytes)?;
            self.place(child, parent_h, other, best, monitor)?;
        }
        self.children = children;
        self.account(other, monitor)?;
        self.take(other, *best, monitor)
    }

    /// Queues `child`, unless its state is known by a path as good or it cannot beat `best`.
    #[inline(always)]
    fn place<E: Direction<P>>(
        &mut self,
        child: SideChild<P, D>,
        parent_h: P::Cost,
        other: &Frontier<'_, P, E, impl Heuristic<E::Problem>>,
        best: &mut Best<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        let (side, g) = (&mut self.side, child.g);
        let lookup = side.graph.find(side.problem, child.key, &child.state)?;
        let outcome = side.graph.judge(lookup.node, g);
        if outcome == Outcome::Duplicate && !monitor.is_observed() {
            return Ok(());
        }
        let (parent, state) = (&side.graph.node(child.parent).state, &child.state);
        let h = self.heuristic.estimate_child(side.steps, parent, parent_h, &child.action, state);
        if outcome == Outcome::Duplicate {
            side.report(monitor, &child, Some(h), outcome);
            return Ok(());
        }
        let behind = other.estimate(state);
        let is_admitted = monitor.admit(g, h)? && monitor.admit(P::Cost::ZERO, behind)?;
        if !is_admitted || !beats(saturating_add(g, h), *best) {
            side.report(monitor, &child, Some(h), Outcome::Dropped);
            return Ok(());
        }
        side.report(monitor, &child, Some(h), outcome);
        let opposite = other.side.graph.find(other.side.problem, child.key, state)?.node;
        let node = match lookup.node {
            Some(node) if outcome == Outcome::Improved => {
                side.graph.reroute(node, child);
                node
            }
            _ => {
                self.open += 1;
                side.graph.add(side.problem, lookup, child)?
            }
        };
        self.enqueue(node, g, h, behind)?;
        self.meet(node, (&other.side, opposite), best, monitor)
    }

    #[inline(always)]
    fn enqueue(&mut self, node: NodeId, g: P::Cost, h: P::Cost, behind: P::Cost) -> Step<()> {
        if self.closest.is_none_or(|closest| h < closest.h) {
            self.closest = Some(Queued { node, h });
        }
        let (spent, ahead) = Rank::parts(g, h, behind);
        Ok(self.queue.push(node, spent, ahead)?)
    }

    /// Keeps the solution through `node` if the other side has its state and it is the best yet.
    #[inline(always)]
    fn meet(
        &self,
        node: NodeId,
        (other, opposite): (&Side<'_, P, impl Direction<P>>, Option<NodeId>),
        best: &mut Best<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        if let Some(opposite) = opposite
            && let Some(meeting) = Meeting::new(monitor, (&self.side, node), (other, opposite))?
            && beats(meeting.cost, *best)
        {
            *best = Some(meeting);
        }
        Ok(())
    }

    #[inline(always)]
    fn account<E: Direction<P>>(
        &self,
        other: &Frontier<'_, P, E, impl Heuristic<E::Problem>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        monitor.report_size(self.open + other.open, self.side.graph.len() + other.side.graph.len());
        monitor.report_memory(self.bytes() + other.bytes())
    }
}
