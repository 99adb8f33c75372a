//! The search space, and the calls that a strategy makes on it.

use std::fmt;
use std::hash::Hash;

use super::batch_size::BatchSize;
use super::child::Child;
use super::dominance::Dominance;
use super::kept_estimates::KeptEstimates;
use super::nodes::{Nodes, key};
use super::relaxing::{Estimates, Pending, Successors};
use super::rounding::Rounding;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{NodeId, OpenList, Queued};
use crate::platform::Buffer;
use crate::problem::Problem;
use crate::search::{SearchMonitor, SearchResult};
use crate::solution::Solution;

/// The search space for a problem's state, action and cost types.
pub(crate) type Space<P> =
    SearchSpace<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// The states that a search has seen, each with the cheapest known path to it.
///
/// It detects duplicates, relaxes and reopens nodes, and uses the problem's dense index and the
/// search's [`Workspace`](crate::Workspace). It tells the monitor of its memory, its sizes and each
/// child. Every reopening adds a node. If your strategy expands the lowest priority first,
/// [`BestFirst`](crate::BestFirst) makes these calls for you, and also bounds the cost of reopening.
/// Only `BestFirst` prunes by [dominance](Problem::dominates).
///
/// ```
/// use statewalk::heuristic::Zero;
/// use statewalk::{DefaultOpenList, Monitor, OpenList, Problem, SearchResult, SearchSpace};
/// use statewalk::{SearchStrategy, problem};
///
/// struct Dijkstra;
///
/// impl<P: Problem> SearchStrategy<P> for Dijkstra {
///     fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
///         let (mut space, mut open) = (SearchSpace::new(monitor), DefaultOpenList::new());
///         space.start(problem, &Zero, monitor, |start| open.push(start.g(), start.queued()))?;
///         while let Some(next) = space.next_open(&mut open, monitor)? {
///             if problem.is_goal(space.state(next.node)) {
///                 return Ok(space.path_to(next.node));
///             }
///             space.expand(problem, &Zero, next, monitor, |child| open.push(child.g(), child.queued()))?;
///         }
///         Err(monitor.exhausted())
///     }
/// }
///
/// let reach_ten = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 3)], |&n| n == 10);
/// assert_eq!(Dijkstra.solve(&reach_ten)?.cost(), 7);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// A method that takes a [`NodeId`] panics if the space has no such node. After a method has returned
/// an error, the nodes and their paths can still be read, but no more may be added.
pub struct SearchSpace<S, A, C> {
    pub(super) nodes: Nodes<S, A, C>,
    /// The children that wait to be relaxed.
    pub(crate) pending: Buffer<Pending<S, A, C>>,
    /// Most searches keep no estimates, and then this costs them one word.
    pub(super) kept: Option<Box<KeptEstimates<S, C>>>,
    /// The number of open nodes. An open list has stale entries too.
    pub(super) open: usize,
    pub(super) reopened: usize,
    /// Whether a node was reopened in place, so that paths have to be replayed.
    pub(super) has_stale_paths: bool,
    /// The first node with the lowest estimate.
    pub(super) closest: Queued<C>,
    pub(super) rounding: Rounding<C>,
    pub(super) dominance: Option<Box<Dominance>>,
    pub(super) batch_from: usize,
    batch_size: BatchSize<C>,
    /// The memory of the open list, and the number of nodes, when a node was last taken from it.
    pub(super) open_list_bytes: usize,
    pub(super) len_when_measured: usize,
    pub(super) other_bytes: usize,
}

/// Searching.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// An empty space, with the memory of the search's [`Workspace`](crate::Workspace) if it has
    /// one. The memory goes back there when the space is dropped.
    #[inline]
    pub fn new(monitor: &mut SearchMonitor<'_, S, A, C>) -> Self {
        let mut space = Self::default();
        space.use_workspace(monitor);
        space
    }

    #[inline]
    pub(crate) fn use_workspace(&mut self, monitor: &mut SearchMonitor<'_, S, A, C>) {
        if let Some((workspace, spare)) = monitor.take_spare() {
            self.nodes.attach(workspace, spare);
        }
    }

    /// Empties the space and adds the monitor's [`starts`](SearchMonitor::starts). It calls `each`
    /// for every start that is not a dead end, beyond the cost bound or a duplicate.
    ///
    /// # Errors
    ///
    /// What the monitor, the heuristic or `each` gives, or `Unsupported` for a bad dense index.
    pub fn start<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        // The old nodes return their memory to the workspace before the new ones take it.
        *self = Self::default();
        *self = Self::new(monitor);
        self.add_starts(
            monitor.starts(problem)?,
            problem,
            Estimates::From(heuristic),
            monitor,
            each,
        )
    }

    /// Takes the first entry of `open` whose node is open, and closes that node.
    ///
    /// # Errors
    ///
    /// `Stopped`, if this space and `open` are over the memory limit, or another limit is reached.
    #[inline]
    pub fn next_open(
        &mut self,
        open: &mut impl OpenList<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<Option<Queued<C>>, SearchError> {
        Ok(self.take_first(open, 0, monitor)?.map(|(_, first)| first))
    }

    /// As [`next_open`](Self::next_open), but fills `batch` with nodes that tie for the first
    /// priority, and returns whether there are any. It takes one node while the space is small, and
    /// few while the tie-break is leading towards a goal.
    ///
    /// # Errors
    ///
    /// As for `next_open`.
    pub fn next_batch(
        &mut self,
        open: &mut impl OpenList<C>,
        batch: &mut Vec<Queued<C>>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<bool, SearchError> {
        batch.clear();
        if let Some((priority, first)) = self.take_first(open, 0, monitor)? {
            batch.push(first);
            if self.is_large() {
                self.take_ties(open, (priority, first.h), batch, monitor);
            }
        }
        Ok(!batch.is_empty())
    }

    /// Closes and expands `parent`. It calls `each` for every child that is new or cheaper than the
    /// known path to its state, unless the child is a dead end or beyond the cost bound.
    ///
    /// # Errors
    ///
    /// What the monitor or `each` gives, or `Unsupported` for a bad dense index.
    #[inline]
    pub fn expand<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        parent: Queued<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        self.expand_batch(problem, heuristic, &[parent], monitor, each)
    }

    /// As [`expand`](Self::expand) for each of `batch`. The children are looked up together, so that
    /// their loads from memory overlap.
    ///
    /// # Errors
    ///
    /// As for `expand`.
    pub fn expand_batch<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        batch: &[Queued<C>],
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let mode = (Estimates::From(heuristic), Successors::Cheaper);
        for (index, &parent) in batch.iter().enumerate() {
            self.close(parent.node);
            self.generate(problem, parent, mode, monitor)?;
            if index + 1 == batch.len() || self.is_buffer_full(monitor) {
                self.relax(problem, mode, monitor, &mut each)?;
                self.report_memory(monitor)?;
            }
        }
        Ok(())
    }

    /// The path to `goal`. For an error, it first reports the path to the node with the lowest
    /// estimate, unless that is too long to build within the memory limit.
    ///
    /// # Errors
    ///
    /// The one in `goal`.
    #[inline]
    pub fn conclude<P: Problem<State = S, Action = A, Cost = C>>(
        &self,
        problem: &P,
        goal: Result<NodeId, SearchError>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> SearchResult<P> {
        match goal {
            Ok(goal) => {
                monitor.report_size(self.open, self.len());
                Ok(self.path_to(goal))
            }
            Err(error) => Err(self.fail(problem, error, monitor)),
        }
    }

    /// Gives its memory back to the search's [`Workspace`](crate::Workspace), as dropping it does.
    pub fn release(self, monitor: &mut SearchMonitor<'_, S, A, C>) {
        monitor.report_size(self.open, self.len());
    }

    #[inline(always)]
    pub(crate) fn take_first<L: OpenList<C>>(
        &mut self,
        open: &mut L,
        order_bytes: usize,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<Option<(L::Priority, Queued<C>)>, SearchError> {
        loop {
            // The open list may grow while it prepares, so it is measured again after each part.
            if monitor.is_measured() {
                (self.open_list_bytes, self.len_when_measured) =
                    (open.bytes() + order_bytes, self.len());
                monitor.report_size(self.open, self.len());
                // A start that is a goal is a solution under any limit.
                if self.len() > 1 {
                    monitor
                        .update_memory(self.bytes() + self.open_list_bytes + self.other_bytes)?;
                }
            }
            let has_more_to_prepare = open.prepare(|node| !self.is_closed(node))?;
            if !has_more_to_prepare {
                match open.pop()? {
                    Some((_, stale)) if !self.close(stale.node) => {}
                    next => return Ok(next),
                }
            }
            monitor.check()?;
        }
    }

    /// Adds to `batch` open nodes that tie with the one last taken, and closes them.
    #[inline(never)]
    pub(crate) fn take_ties<L: OpenList<C>>(
        &mut self,
        open: &mut L,
        (priority, h): (L::Priority, C),
        batch: &mut Vec<Queued<C>>,
        monitor: &SearchMonitor<'_, S, A, C>,
    ) {
        let size = self.batch_size.next(priority.approx_f64(), h);
        let first = batch.len();
        pop_ties(open, priority, size.max(monitor.thresholds().least_batch) - 1, batch);
        for tie in &batch[first..] {
            self.nodes.prefetch_node(tie.node);
        }
        let mut len = first;
        for index in first..batch.len() {
            let tie = batch[index];
            self.nodes.prefetch_node(self.nodes.get(tie.node).parent());
            batch[len] = tie;
            len += usize::from(self.close(tie.node));
        }
        batch.truncate(len);
        // Where priorities seldom tie, this is the only way to overlap the loads of several nodes.
        if let Some(next) = open.upcoming(0) {
            self.nodes.prefetch_node(self.nodes.get(next).parent());
            self.nodes.prefetch_node(open.upcoming(1).unwrap_or(next));
        }
    }

    /// Whether the space has outgrown the processor's cache, so that batches are faster.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        self.len() >= self.batch_from
    }

    /// Whether the buffer is so full that its children should be relaxed before the batch ends.
    #[inline]
    pub(crate) fn is_buffer_full(&self, monitor: &SearchMonitor<'_, S, A, C>) -> bool {
        self.pending.len() >= monitor.thresholds().most_pending
    }

    /// Puts a child that the strategy has made itself in the buffer.
    #[inline]
    pub(crate) fn offer<P: Problem<State = S>>(
        &mut self,
        problem: &P,
        parent: Queued<C>,
        (action, state, g): (A, S, C),
    ) -> Result<(), StopReason> {
        let key = key(problem, &state);
        self.pending.push(Pending { state, action, g, parent, key })
    }
}

/// Reading nodes.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// The number of nodes. A reopened state may have several.
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it has no nodes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of nodes that are not closed.
    #[inline]
    pub fn open_len(&self) -> usize {
        self.open
    }

    /// The state of `node`.
    #[inline]
    pub fn state(&self, node: NodeId) -> &S {
        &self.nodes.get(node).state
    }

    /// The cost of the path to `node`.
    #[inline]
    pub fn g(&self, node: NodeId) -> C {
        self.nodes.get(node).g
    }

    /// `g + h` of an entry, or a cost no higher if that overflows.
    #[inline]
    pub fn f(&self, queued: Queued<C>) -> C {
        self.g(queued.node).add_or_bound(queued.h)
    }

    /// The parent of `node` and the action from there, unless it is a start.
    #[inline]
    pub fn arrival(&self, node: NodeId) -> Option<(NodeId, &A)> {
        Some((self.nodes.get(node).parent(), self.nodes.action(node)?))
    }

    /// Whether `node` has been taken for expansion.
    #[inline]
    pub fn is_closed(&self, node: NodeId) -> bool {
        self.nodes.get(node).is_closed()
    }

    /// The newest node of `state`, if it has been seen. After a limit has stopped the search, this may
    /// have to scan all nodes.
    #[inline]
    pub fn find(&self, problem: &impl Problem<State = S>, state: &S) -> Option<NodeId> {
        self.nodes.node_of(problem, state)
    }

    /// The path from a start to `node`.
    pub fn path_to(&self, mut node: NodeId) -> Solution<S, A, C> {
        let steps = self.nodes.ancestry(node).count() - 1;
        let mut states = Vec::with_capacity(steps + 1);
        let (mut actions, mut costs) = (Vec::with_capacity(steps), Vec::with_capacity(steps));
        loop {
            states.push(self.state(node).clone());
            let Some((parent, action)) = self.arrival(node) else { break };
            actions.push(action.clone());
            costs.push(self.g(node));
            node = parent;
        }
        Solution::from_reversed(states, actions, costs)
    }

    /// Whether the state of `node` was reopened, so that a later node has a better path to it.
    pub(crate) fn is_superseded(&self, node: NodeId) -> bool {
        self.nodes.is_superseded(node)
    }

    /// The first node with the lowest estimate, and that estimate, if the search has a heuristic.
    #[inline]
    pub(crate) fn closest(&self) -> Option<Queued<C>> {
        Some(self.closest).filter(|closest| closest.h < C::INFINITY)
    }

    /// Makes `node` the closest if it has the lowest estimate so far. This is for nodes that were
    /// added without an estimate.
    #[inline]
    pub(crate) fn update_closest(&mut self, node: Queued<C>) {
        if node.h < self.closest.h {
            self.closest = node;
        }
    }

    /// Starts loading what [`find`](Self::find) will read, so that several lookups can overlap.
    #[inline]
    pub(crate) fn prefetch(&self, problem: &impl Problem<State = S>, key: u64) {
        self.nodes.prefetch_slot(problem, key);
    }

    /// Starts loading the action that [`arrival`](Self::arrival) will read.
    #[cfg(any(feature = "parallel", feature = "distributed"))]
    #[inline]
    pub(crate) fn prefetch_arrival(&self, node: NodeId) {
        self.nodes.prefetch_action(node);
    }

    /// Closes `node`, and returns whether it was open.
    #[inline]
    pub(crate) fn close(&mut self, node: NodeId) -> bool {
        let was_open = self.nodes.get_mut(node).close();
        self.open -= usize::from(was_open);
        was_open
    }
}

/// This does not depend on the type of state, so searches share its code.
#[inline(never)]
fn pop_ties<C, L: OpenList<C>>(
    open: &mut L,
    priority: L::Priority,
    most: usize,
    batch: &mut Vec<Queued<C>>,
) {
    for _ in 0..most {
        let Some(tie) = open.pop_tie(priority) else { break };
        batch.push(tie);
    }
}

impl<S, A, C: Cost> Default for SearchSpace<S, A, C> {
    /// An empty space that uses no workspace.
    #[inline]
    fn default() -> Self {
        Self {
            nodes: Nodes::new(),
            pending: Buffer::default(),
            kept: None,
            open: 0,
            reopened: 0,
            has_stale_paths: false,
            closest: Queued { node: 0, h: C::INFINITY },
            rounding: Rounding::new(),
            dominance: None,
            batch_from: usize::MAX,
            batch_size: BatchSize::new(),
            open_list_bytes: 0,
            len_when_measured: usize::MAX,
            other_bytes: 0,
        }
    }
}

impl<S, A, C> fmt::Debug for SearchSpace<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SearchSpace");
        fields.field("len", &self.nodes.len()).field("open", &self.open).finish_non_exhaustive()
    }
}
