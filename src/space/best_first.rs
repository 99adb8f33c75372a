//! The one best-first loop.

use std::ops::Deref;
use std::{fmt, mem};

use super::child::Child;
use super::dominance::Prune;
use super::order::Order;
use super::queue::Queue;
use super::relaxing::Estimates;
use super::search_space::{SearchSpace, Space};
use crate::cost::{self, Cost};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, NodeId, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};

type CostOf<R> = <<R as Deref>::Target as Problem>::Cost;
type PriorityOf<R, O> = <O as Order<<R as Deref>::Target>>::Priority;

/// A node that [`BestFirst::pop`] has taken from the open list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Popped<K, C> {
    /// The node in the search's [`space`](BestFirst::space).
    pub node: NodeId,
    /// The priority that the order gave it.
    pub priority: K,
    /// Its estimate.
    pub h: C,
}

/// A best-first search in progress. A*, uniform-cost search and most other strategies are this loop
/// with another [`Order`].
///
/// `R` is a reference or another pointer to the problem, `H` the heuristic, `O` the order and `L`
/// the open list. The search reports its limits, counts, lower bound and closest path to the monitor.
/// To pause it, leave the loop.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::space::ByF;
/// use statewalk::{BestFirst, Heuristic, Monitor, Problem, SearchResult, SearchStrategy};
///
/// struct MyAStar<H>(H);
///
/// impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for MyAStar<H> {
///     fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
///         let mut search = BestFirst::new(problem, &self.0, ByF, monitor)?;
///         while let Some(node) = search.pop(monitor)? {
///             if problem.is_goal(search.state(node)) {
///                 return search.solution(node, monitor);
///             }
///             search.expand(node, monitor)?;
///         }
///         Err(search.exhausted(monitor))
///     }
/// }
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(MyAStar(Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// After a method has returned an error, the nodes can still be read, but the search cannot go on.
pub struct BestFirst<R, H, O, L = DefaultOpenList<PriorityOf<R, O>, CostOf<R>>>
where
    R: Deref<Target: Problem + Sized>,
    O: Order<R::Target>,
{
    pub(crate) problem: R,
    pub(crate) heuristic: H,
    pub(crate) space: Space<R::Target>,
    pub(crate) queue: Queue<O, L, CostOf<R>>,
    /// The node last taken from the open list. A large search takes the nodes that tie with it at the
    /// same time, and relaxes their children together.
    first: Option<Popped<O::Priority, CostOf<R>>>,
    ties: Vec<Queued<CostOf<R>>>,
    popped_ties: usize,
    /// The node that a limit kept from being expanded, if the caller has recorded it.
    pub(crate) refused: Option<NodeId>,
    /// The best lower bound that a popped priority has given. An empty open list needs none.
    pub(super) proven_bound: Option<CostOf<R>>,
}

impl<P: Problem, R: Deref<Target = P>, H: Heuristic<P>, O: Order<P>> BestFirst<R, H, O> {
    /// A search whose open list holds the problem's [starts](crate::SearchMonitor::starts).
    ///
    /// # Errors
    ///
    /// What the monitor, the heuristic or the order gives, or `Unsupported` for a bad dense index.
    #[inline]
    pub fn new(
        problem: R,
        heuristic: H,
        order: O,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError> {
        Self::with_open_list(problem, heuristic, order, DefaultOpenList::new(), monitor)
    }

    /// Runs a whole search. It builds the search in place, which makes tiny searches faster.
    #[inline]
    pub(crate) fn search(
        problem: R,
        heuristic: H,
        order: O,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let mut search = Self::empty(problem, heuristic, order);
        search.start(monitor.starts(&*search.problem)?, monitor)?;
        search.run(monitor)
    }

    /// A search that has no nodes until it is [started](Self::start).
    #[inline]
    pub(crate) fn empty(problem: R, heuristic: H, order: O) -> Self {
        Self::from_parts(problem, heuristic, order, DefaultOpenList::new())
    }

    /// Forgets all nodes, and keeps the problem, the heuristic and the order.
    pub(crate) fn clear(&mut self) {
        (self.space, self.queue.open, self.ties, self.popped_ties) = Default::default();
        (self.first, self.refused, self.proven_bound) = (None, None, None);
        (self.queue.least_rejected, self.queue.has_rejected_new_state) = (P::Cost::INFINITY, false);
    }

    /// Queues every open node again, after the order has changed.
    pub(crate) fn reorder(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.relax(monitor)?;
        let Self { space, queue, .. } = self;
        let old = mem::take(&mut queue.open);
        old.try_for_each(|Queued { node, h }| {
            // The order sees each open node as if it were new.
            let mut child = Child::new(space.state(node), space.g(node), h, node);
            if !space.is_closed(node) {
                queue.push(&mut child)?;
            }
            if !child.is_kept() {
                space.close(node);
            }
            monitor.update_memory(space.bytes() + old.bytes() + queue.open.bytes())?;
            monitor.check()
        })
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
    /// As [`new`](BestFirst::new), with an empty open list of your own.
    ///
    /// # Errors
    ///
    /// As for `new`.
    #[inline]
    pub fn with_open_list(
        problem: R,
        heuristic: H,
        order: O,
        open: L,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError> {
        let mut search = Self::from_parts(problem, heuristic, order, open);
        search.start(monitor.starts(&*search.problem)?, monitor)?;
        Ok(search)
    }

    /// Searches until it pops a goal.
    ///
    /// # Errors
    ///
    /// Why no solution was found.
    #[inline]
    pub fn run(&mut self, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        // With `pop` and `?`, the compiler may pass each node through memory, which makes the search
        // about 10% slower.
        loop {
            match self.next_node(monitor) {
                Ok(Some(node)) if self.problem.is_goal(self.state(node)) => {
                    return self.solution(node, monitor);
                }
                Ok(Some(node)) => self.expand(node, monitor)?,
                Ok(None) => return Err(self.exhausted(monitor)),
                Err(error) => return Err(self.fail(error, monitor)),
            }
        }
    }

    /// Takes and closes the open node with the lowest priority, if there is one. The lower bound holds
    /// only if every node that could lead to a goal is then expanded.
    ///
    /// # Errors
    ///
    /// `Stopped` at a limit, and otherwise as for [`expand`](Self::expand).
    #[inline]
    pub fn pop(
        &mut self,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Popped<O::Priority, P::Cost>>, SearchError> {
        self.next_node(monitor).map_err(|error| self.fail(error, monitor))
    }

    /// Generates the children of `node`. They are queued before the next priority is chosen.
    ///
    /// # Errors
    ///
    /// What the monitor, the order or the open list gives, or `Unsupported` for a bad dense index.
    #[inline]
    pub fn expand(
        &mut self,
        node: Popped<O::Priority, P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let parent = Queued { node: node.node, h: node.h };
        let mode = (Self::estimates(&self.heuristic), O::SUCCESSORS);
        let result = self.space.generate(&*self.problem, parent, mode, monitor);
        result.map_err(|error| self.fail(error, monitor))
    }

    /// The state of `node`.
    #[inline]
    pub fn state<'a>(&'a self, node: Popped<O::Priority, P::Cost>) -> &'a P::State
    where
        P: 'a,
    {
        self.space.state(node.node)
    }

    /// The path to `node`, which is a goal. It reports the lower bound too.
    ///
    /// # Errors
    ///
    /// `Unsupported`, if the path has to be replayed and `successors` has changed.
    pub fn solution(
        &self,
        node: Popped<O::Priority, P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        self.report_lower_bound(monitor);
        // The goal's priority may be below its cost only because it was inherited or rounded.
        let (g, bound) = (self.space.g(node.node), self.proven_bound.unwrap_or(P::Cost::ZERO));
        if monitor.rounded_sums() > 0
            && !bound.is_below(g, u32::MAX)
            && g < self.queue.least_rejected
        {
            monitor.report_lower_bound(g);
        }
        if !O::PROMISES_COST {
            monitor.accept_overflow();
        }
        // A replay fails if `successors` has cancelled the search, which is then the error to give.
        self.path_to(node.node).map_err(|error| monitor.check().err().unwrap_or(error))
    }

    /// The error for a search with no open nodes. It reports the lower bound and the closest path too.
    #[must_use]
    pub fn exhausted(&self, monitor: &mut Monitor<'_, P>) -> SearchError {
        if let Some(reason) = O::REJECTION.filter(|_| self.queue.has_rejected_new_state) {
            monitor.report_dropped(reason);
        }
        self.fail(monitor.exhausted(), monitor)
    }

    /// The nodes so far. The children of the last expansions may not be among them yet.
    pub fn space(&self) -> &SearchSpace<P::State, P::Action, P::Cost> {
        &self.space
    }

    /// The order, which may be changed for the children that are still to come.
    pub fn order_mut(&mut self) -> &mut O {
        &mut self.queue.order
    }

    #[inline]
    pub(crate) fn from_parts(problem: R, heuristic: H, order: O, open: L) -> Self {
        let queue =
            Queue { order, open, least_rejected: P::Cost::INFINITY, has_rejected_new_state: false };
        let (space, ties) = (SearchSpace::default(), Vec::new());
        let (first, popped_ties, refused, proven_bound) = (None, 0, None, None);
        Self { problem, heuristic, space, queue, first, ties, popped_ties, refused, proven_bound }
    }

    /// The same search, to go on with another problem and heuristic.
    #[inline]
    pub(crate) fn with_problem<Q, G>(self, problem: &Q, heuristic: G) -> BestFirst<&Q, G, O, L>
    where
        Q: Problem<State = P::State, Action = P::Action, Cost = P::Cost>,
        O: Order<Q, Priority = L::Priority>,
    {
        let Self { space, queue, first, ties, popped_ties, refused, proven_bound, .. } = self;
        BestFirst {
            problem,
            heuristic,
            space,
            queue,
            first,
            ties,
            popped_ties,
            refused,
            proven_bound,
        }
    }

    /// Queues `starts` in a search that has no nodes yet.
    pub(crate) fn start(
        &mut self,
        starts: Vec<P::State>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, queue, .. } = self;
        space.use_workspace(monitor);
        let estimates = Self::estimates(heuristic);
        space.add_starts(starts, &**problem, estimates, monitor, |start| queue.push(start))?;
        if O::USES_DOMINANCE {
            space.use_dominance(&**problem, Prune::ChildrenAndOpenNodes)?;
        }
        Ok(())
    }

    #[inline]
    fn estimates(heuristic: &H) -> Estimates<'_, H> {
        match O::IS_INFORMED {
            true if O::KEEPS_ESTIMATES || heuristic.is_expensive() => Estimates::Kept(heuristic),
            true => Estimates::From(heuristic),
            false => Estimates::Absent,
        }
    }

    /// As [`pop`](Self::pop), but an error reports nothing.
    #[inline]
    pub(crate) fn next_node(
        &mut self,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Popped<O::Priority, P::Cost>>, SearchError> {
        let tie = self.ties.get(self.popped_ties).copied();
        if tie.is_none() || self.space.is_buffer_full(monitor) {
            self.relax(monitor)?;
        }
        if let (Some(Queued { node, h }), Some(first)) = (tie, self.first) {
            self.popped_ties += 1;
            return Ok(Some(Popped { node, h, ..first }));
        }

        let Self { space, queue, ties, .. } = self;
        ties.clear();
        self.popped_ties = 0;
        let Some((priority, Queued { node, h })) =
            space.take_first(&mut queue.open, queue.order.bytes(), monitor)?
        else {
            (self.first, self.proven_bound) = (None, None);
            return Ok(None);
        };
        if let Some(lower_bound) = O::LOWER_BOUND {
            let bound = lower_bound(priority);
            self.proven_bound = Some(self.proven_bound.map_or(bound, |it| cost::max(it, bound)));
        }
        if space.is_large() && queue.order.allows_batches() && !space.has_stale_paths {
            space.take_ties(&mut queue.open, (priority, h), ties, monitor);
        }
        // Reading `first` back would make the processor wait for these stores.
        let popped = Popped { node, priority, h };
        self.first = Some(popped);
        Ok(Some(popped))
    }

    /// Queues the children that wait in the buffer. Doing so early changes nothing about the search,
    /// because the nodes of a batch are closed already.
    #[inline]
    pub(crate) fn relax(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, queue, .. } = self;
        let mode = (Self::estimates(heuristic), O::SUCCESSORS);
        space.relax(
            &**problem,
            mode,
            monitor,
            #[inline(always)]
            |child| queue.push(child),
        )
    }

    /// As [`relax`](Self::relax), between batches, for children that come with their estimates and
    /// whose parents lie in other spaces. The caller traces and replays their paths.
    #[cfg(any(feature = "parallel", feature = "distributed"))]
    #[inline]
    pub(crate) fn relax_given(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let Self { problem, space, queue, .. } = self;
        space.relax(
            &**problem,
            (Estimates::GIVEN, O::SUCCESSORS),
            monitor,
            #[inline(always)]
            |child| {
                child.reopen_in_place();
                queue.push(child)
            },
        )?;
        space.has_stale_paths = false;
        Ok(())
    }

    /// The priority and the estimate of the node that would begin the next batch. Calling `take_first`
    /// and reopening the node would be simpler, but would count the memory twice for every batch.
    #[cfg(any(feature = "parallel", feature = "distributed"))]
    #[inline]
    pub(crate) fn peek(
        &mut self,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<(O::Priority, P::Cost)>, SearchError> {
        let Self { space, queue: Queue { open, .. }, .. } = self;
        loop {
            if open.prepare(|node| !space.is_closed(node))? {
                monitor.update_memory(space.bytes() + space.other_bytes + open.bytes())?;
                monitor.check()?;
                continue;
            }
            let Some((priority, queued)) = open.pop()? else { return Ok(None) };
            if !space.is_closed(queued.node) {
                open.push(priority, queued)?;
                return Ok(Some((priority, queued.h)));
            }
        }
    }

    /// Caps the lower bound at `cost`, the cost of a solution whose nodes may be discarded.
    pub(crate) fn cap_lower_bound(&mut self, cost: P::Cost) {
        self.queue.least_rejected = cost::min(self.queue.least_rejected, cost);
    }

    /// All the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.space.bytes() + self.queue.open.bytes() + self.queue.order.bytes()
    }

    /// The nodes of the current batch, popped or not. Their children may not all be queued yet.
    pub(crate) fn batch<'a>(&'a self) -> impl Iterator<Item = Queued<P::Cost>>
    where
        P: 'a,
    {
        let first = self.first.map(|Popped { node, h, .. }| Queued { node, h });
        first.into_iter().chain(self.ties.iter().copied())
    }

    /// Whether the last node popped was the first of its batch.
    pub(crate) fn is_at_start_of_batch(&self) -> bool {
        self.popped_ties == 0
    }

    /// The nodes of the current batch that have not been popped.
    pub(crate) fn rest_of_batch(&self) -> &[Queued<P::Cost>] {
        &self.ties[self.popped_ties..]
    }
}

impl<R: Deref<Target: Problem + Sized>, H, O: Order<R::Target>, L> fmt::Debug
    for BestFirst<R, H, O, L>
{
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BestFirst").field("space", &self.space).finish_non_exhaustive()
    }
}
