//! A child, as a strategy sees it.

use crate::cost::Cost;
use crate::open::{NodeId, Queued};
use crate::outcome::Outcome;

/// A start or a child that a [`SearchSpace`](crate::SearchSpace) is about to keep. The strategy
/// queues it or discards it.
///
/// ```
/// use statewalk::heuristic::Zero;
/// use statewalk::open::Queued;
/// use statewalk::{Cost, Limits, Progress, SearchSpace, problem};
///
/// let fork = problem::from_fn(0, |&n| [((), n + 1, 1), ((), n + 2, 1)], |_| false);
/// let mut space = SearchSpace::default();
/// Progress::new(&Limits::new(), u32::INFINITY).run(|monitor| {
///     space.start(&fork, &Zero, monitor, |_| Ok(()))?;
///     space.expand(&fork, &Zero, Queued { node: 0, h: 0 }, monitor, |child| {
///         if child.state() % 2 == 1 {
///             child.prune();
///         }
///         Ok(())
///     })
/// })?;
/// assert_eq!((space.len(), space.state(1)), (2, &2));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Debug)]
pub struct Child<'a, S, A, C> {
    pub(super) state: &'a S,
    pub(super) arrival: Option<(NodeId, &'a A)>,
    pub(super) g: C,
    pub(super) h: C,
    pub(super) f: C,
    pub(super) known: Option<(NodeId, C)>,
    pub(super) outcome: Outcome,
    /// The node that it will have: the known one, or `fresh`, which is the next to be added.
    pub(super) node: NodeId,
    pub(super) fresh: NodeId,
    /// Whether it improves a known state, in a search with more reopenings than half its nodes.
    pub(super) is_often_reopened: bool,
    pub(super) discards_rest: bool,
    pub(super) rounded_sums: u32,
}

impl<'a, S, A, C: Cost> Child<'a, S, A, C> {
    /// A child whose state is new.
    #[inline]
    pub(super) fn new(state: &'a S, g: C, h: C, fresh: NodeId) -> Self {
        let (f, outcome) = (g.add_or_bound(h), Outcome::New);
        let (arrival, known, is_often_reopened, discards_rest, node) =
            (None, None, false, false, fresh);
        Self {
            state,
            arrival,
            g,
            h,
            f,
            known,
            outcome,
            fresh,
            node,
            is_often_reopened,
            discards_rest,
            rounded_sums: 0,
        }
    }

    /// Its state.
    #[inline]
    pub fn state(&self) -> &'a S {
        self.state
    }

    /// Its parent and the action from there, unless it is a start.
    #[inline]
    pub fn arrival(&self) -> Option<(NodeId, &'a A)> {
        self.arrival
    }

    /// The cost of its path.
    #[inline]
    pub fn g(&self) -> C {
        self.g
    }

    /// Its estimate.
    #[inline]
    pub fn h(&self) -> C {
        self.h
    }

    /// `g + h`, or a cost no higher if that overflows. If it differs from its parent's value only
    /// by rounding, the parent's value is returned, so that an open list sees the tie.
    #[inline]
    pub fn f(&self) -> C {
        self.f
    }

    /// The node that its state has so far, and the cost of that node's path.
    #[inline]
    pub fn known(&self) -> Option<(NodeId, C)> {
        self.known
    }

    /// Whether it is new, improves an open node, reopens a closed one or is to be discarded.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The node that its state will have. A reopened state gets a new one, so that the paths through
    /// the old one stay as they are. To bound its memory, a [`BestFirst`](crate::BestFirst) search
    /// reopens the [known](Self::known) node in place once half of its nodes are such copies.
    #[inline]
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Its entry for an open list.
    #[inline]
    pub fn queued(&self) -> Queued<C> {
        Queued { node: self.node(), h: self.h }
    }

    /// Discards it as a [`Duplicate`](Outcome::Duplicate), even if it is cheaper.
    #[inline]
    pub fn skip(&mut self) {
        self.outcome = Outcome::Duplicate;
    }

    /// Discards it as [`Dropped`](Outcome::Dropped). If that could hide the only solution, call
    /// [`report_dropped`](crate::SearchMonitor::report_dropped).
    #[inline]
    pub fn prune(&mut self) {
        self.outcome = Outcome::Dropped;
    }

    /// Gives it a new node even if its state is known, which counts as a reopening. The known node
    /// keeps its path and its place on the open list. That suits a path that is better in one way and
    /// worse in another.
    #[inline]
    pub fn keep_beside(&mut self) {
        self.outcome = if self.known.is_some() { Outcome::Reopened } else { Outcome::New };
        self.node = self.fresh;
    }

    /// How many sums the search has rounded so far.
    #[inline]
    pub(crate) fn rounded_sums(&self) -> u32 {
        self.rounded_sums
    }

    /// Reopens the known node itself. That saves a node, but the costs and actions of its descendants
    /// are then out of date, so a path has to be replayed.
    #[inline]
    pub(crate) fn reopen_in_place(&mut self) {
        self.node = self.known.map_or(self.node, |(node, _)| node);
    }

    /// Discards the rest of the buffered children, for example because this one is a goal.
    #[inline]
    pub(crate) fn discard_rest(&mut self) {
        self.discards_rest = true;
    }

    #[inline]
    pub(crate) fn is_kept(&self) -> bool {
        !matches!(self.outcome, Outcome::Duplicate | Outcome::Dropped)
    }
}
