//! What a search space holds, and how it begins and ends.

use std::hash::Hash;
use std::{fmt, mem};

use super::batch_size::BatchSize;
use crate::cost::{Cost, saturating_add};
use crate::error::{SearchError, StopReason};
use crate::open::Queued;
use crate::problem::Problem;
use crate::search::{SearchMonitor, SearchResult, Thresholds};
use crate::solution::Solution;
use crate::store::{NodeId, Nodes};

/// Fewer children than this take too little memory to count before the next node is taken.
const MANY_CHILDREN: usize = 1 << 14;

/// The states that a search has seen, each with the cheapest known path to it.
///
/// It detects duplicates, relaxes and reopens nodes, uses the problem's dense index and the search's
/// [`Workspace`](crate::Workspace), and tells the monitor of its memory, its sizes and each child.
/// The strategy chooses the order. The [module](crate::space) lists the calls by task.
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
/// A method that takes a [`NodeId`] panics if the space has no such node. After one has returned an
/// error, the nodes and their paths can still be read, but no more may be added.
pub struct SearchSpace<S, A, C> {
    pub(super) nodes: Nodes<S, A, C>,
    /// Children that wait to be relaxed.
    pub(super) pending: Vec<Pending<S, A, C>>,
    /// The monitor's count of children when they were last relaxed.
    pub(super) generated_when_relaxed: u64,
    /// Open nodes, which stale entries make fewer than an open list's.
    pub(super) open: usize,
    /// The first node with the lowest estimate.
    pub(super) closest: Queued<C>,
    pub(super) last_expanded: Option<NodeId>,
    pub(super) is_informed: bool,
    pub(super) shows_duplicates: bool,
    pub(super) is_canonical: bool,
    /// What the strategy holds elsewhere: in its open list, and besides.
    pub(super) open_list_bytes: usize,
    other_bytes: usize,
    /// The number of nodes when the open list was last seen.
    pub(super) len_when_taken: usize,
    pub(super) batch_size: BatchSize<C>,
    pub(super) thresholds: &'static Thresholds,
}

pub(super) struct Pending<S, A, C> {
    pub(super) parent: Queued<C>,
    pub(super) action: A,
    pub(super) state: S,
    pub(super) g: C,
    /// What its state is found by, once that has been worked out.
    pub(super) key: u64,
}

/// Beginning and ending.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// An empty space, with the memory of the search's [`Workspace`](crate::Workspace) if it has
    /// one. `default` gives one without.
    #[inline]
    pub fn new(monitor: &mut SearchMonitor<'_, S, A, C>) -> Self {
        let nodes = monitor.with_workspace(|kept| {
            kept.forward.clear();
            mem::take(&mut kept.forward)
        });
        Self::of(nodes.unwrap_or_default())
    }

    /// As [`new`](Self::new), for the [backward](SearchMonitor::backward) half of a search.
    pub fn new_backward<F>(monitor: &mut SearchMonitor<'_, S, F, C>) -> Self {
        let nodes = monitor.with_workspace(|kept| mem::take(&mut kept.backward).retyped());
        Self::of(nodes.unwrap_or_default())
    }

    /// Tells the observer of no estimates and keeps no closest node, for a strategy that has no
    /// heuristic and passes [`Zero`](crate::heuristic::Zero).
    pub fn hide_estimates(&mut self) {
        self.is_informed = false;
    }

    /// Shows the strategy every child, not only those that are new or cheaper.
    pub fn show_duplicates(&mut self) {
        self.shows_duplicates = true;
    }

    /// Generates only a node's [`canonical_successors`](Problem::canonical_successors), for a strategy
    /// that keeps every cheaper child and seeks one cheapest path.
    pub fn follow_canonical_paths(&mut self) {
        self.is_canonical = true;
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
        monitor.report_size(self.open, self.len());
        // The monitor has not seen it if it was the system that refused.
        if matches!(goal, Err(SearchError::Stopped(StopReason::Memory))) {
            monitor.report_dropped(StopReason::Memory);
        }
        if goal.is_err()
            && let Some(Queued { node, .. }) = self.closest()
            && monitor
                .memory_limit()
                .is_none_or(|limit| self.has_room_for_path(problem, node, limit))
        {
            monitor.report_closest(self.path_to(node));
        }
        Ok(self.path_to(goal?))
    }

    /// A search that the limit stopped has nothing to spare, so a short path may always pass it.
    fn has_room_for_path(
        &self,
        problem: &impl Problem<State = S>,
        end: NodeId,
        limit: usize,
    ) -> bool {
        let room = limit.saturating_sub(self.all_bytes()).max(limit / 32).max(64 << 10);
        let step = size_of::<S>() + size_of::<A>() + size_of::<C>();
        let steps =
            self.nodes.ancestry(end).map(|node| step + problem.heap_bytes(self.state(node)));
        steps.sum::<usize>() <= room
    }

    /// Makes it as new, without nodes or settings, but keeps its memory.
    pub fn clear(&mut self) {
        self.nodes.clear();
        *self = Self::of(mem::take(&mut self.nodes));
    }

    /// Gives its memory to the search's [`Workspace`](crate::Workspace), if it has one. The states
    /// are dropped by the next search, so that this one returns at once.
    #[inline]
    pub fn release(mut self, monitor: &mut SearchMonitor<'_, S, A, C>) {
        monitor.with_workspace(|kept| mem::swap(&mut kept.forward, &mut self.nodes));
    }

    /// As [`release`](Self::release), for a space from [`new_backward`](Self::new_backward), whose
    /// states are dropped now.
    pub fn release_backward<F>(self, monitor: &mut SearchMonitor<'_, S, F, C>) {
        monitor.with_workspace(|kept| kept.backward = self.nodes.retyped());
    }
}

/// Reading nodes.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// The number of nodes. A reopened state has one for each time it was opened.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it has no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of nodes that are not closed.
    #[inline(always)]
    pub fn open_len(&self) -> usize {
        self.open
    }

    /// The state of `node`.
    #[inline(always)]
    pub fn state(&self, node: NodeId) -> &S {
        &self.nodes.get(node).state
    }

    /// The cost of the path to `node`.
    #[inline(always)]
    pub fn g(&self, node: NodeId) -> C {
        self.nodes.get(node).g
    }

    /// `g + h` of an entry, or a cost no higher if that overflows.
    #[inline(always)]
    pub fn f(&self, queued: Queued<C>) -> C {
        saturating_add(self.g(queued.node), queued.h)
    }

    /// The parent of `node` and the action from there, unless it is a start.
    #[inline(always)]
    pub fn arrival(&self, node: NodeId) -> Option<(NodeId, &A)> {
        Some((self.nodes.get(node).parent(), self.nodes.action(node)?))
    }

    /// Whether `node` has been taken for expansion.
    #[inline(always)]
    pub fn is_closed(&self, node: NodeId) -> bool {
        self.nodes.get(node).is_closed()
    }

    /// Whether the state of `node` was reopened, so that a later node has a better path to it.
    pub fn is_superseded(&self, node: NodeId) -> bool {
        self.nodes.is_superseded(node)
    }

    /// The last node whose children were generated. After an error, this tells whether a limit
    /// refused an expansion or came after it.
    pub fn last_expanded(&self) -> Option<NodeId> {
        self.last_expanded
    }

    /// The first node with the lowest estimate, and that estimate.
    pub fn closest(&self) -> Option<Queued<C>> {
        Some(self.closest).filter(|closest| self.is_informed && closest.h < C::INFINITY)
    }

    /// The node with the best known path to `state`, if it has been seen.
    #[inline(always)]
    pub fn find(&self, problem: &impl Problem<State = S>, state: &S) -> Option<NodeId> {
        if !self.nodes.is_indexed() {
            return self.nodes.scan(state);
        }
        self.nodes.find(problem, Nodes::<S, A, C>::key(problem, state), state)?.node
    }

    /// Starts loading what [`find`](Self::find) will read, so that several lookups can overlap.
    #[inline(always)]
    pub fn prefetch(&self, problem: &impl Problem<State = S>, state: &S) {
        if self.nodes.is_indexed() {
            self.nodes.prefetch_slot(problem, Nodes::<S, A, C>::key(problem, state));
        }
    }

    /// The path from a start to `node`.
    pub fn path_to(&self, node: NodeId) -> Solution<S, A, C> {
        self.nodes.path(node)
    }
}

/// Counting memory.
impl<S, A, C: Cost> SearchSpace<S, A, C> {
    /// The memory it holds, with what its states [own](Problem::heap_bytes).
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        // An ordinary buffer is left out, since an observer, who sees duplicates, changes its size.
        let pending = Some(self.pending.capacity()).filter(|&children| children > MANY_CHILDREN);
        self.nodes.bytes() + pending.unwrap_or(0) * size_of::<Pending<S, A, C>>()
    }

    /// States what the strategy holds outside this space and the open list that it takes from.
    #[inline(always)]
    pub fn set_other_bytes(&mut self, bytes: usize) {
        self.other_bytes = bytes;
    }

    /// Tells the monitor of all the memory held. Taking from an open list does this, and reports the
    /// sizes too.
    ///
    /// # Errors
    ///
    /// `Stopped`, if that is over the memory limit.
    #[inline(always)]
    pub fn report_memory(
        &self,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        monitor.report_memory(self.all_bytes())
    }

    #[inline(always)]
    pub(super) fn all_bytes(&self) -> usize {
        // A batch of wide expansions fills the open list while it is out of sight.
        let queued = self.nodes.len().saturating_sub(self.len_when_taken);
        let queued = queued.saturating_sub(MANY_CHILDREN);
        let open_list = self.open_list_bytes + queued * size_of::<(C, Queued<C>)>();
        self.bytes() + open_list + self.other_bytes
    }

    #[inline]
    fn of(nodes: Nodes<S, A, C>) -> Self {
        Self {
            nodes,
            pending: Vec::new(),
            generated_when_relaxed: 0,
            open: 0,
            closest: Queued { node: 0, h: C::INFINITY },
            last_expanded: None,
            is_informed: true,
            shows_duplicates: false,
            is_canonical: false,
            open_list_bytes: 0,
            other_bytes: 0,
            len_when_taken: usize::MAX,
            batch_size: BatchSize::new(),
            thresholds: Thresholds::MEASURED,
        }
    }
}

impl<S, A, C: Cost> Default for SearchSpace<S, A, C> {
    fn default() -> Self {
        Self::of(Nodes::default())
    }
}

impl<S, A, C> fmt::Debug for SearchSpace<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SearchSpace");
        fields.field("len", &self.nodes.len()).field("open", &self.open).finish_non_exhaustive()
    }
}
