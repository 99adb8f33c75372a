//! A child, as a strategy sees it.

use crate::cost::{Cost, saturating_add};
use crate::open::Queued;
use crate::outcome::Outcome;
use crate::store::NodeId;

/// A start or a child that a [`SearchSpace`](crate::SearchSpace) is about to keep. The strategy
/// queues it, or overrules the space.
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
    pub(super) known: Option<Known<C>>,
    /// The id of the next node to be added.
    pub(super) fresh: NodeId,
    pub(super) outcome: Outcome,
    pub(super) is_last: bool,
}

/// The node that a child's state has already.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known<C> {
    pub(super) node: NodeId,
    pub(super) g: C,
    pub(super) is_closed: bool,
}

/// What keeping a child comes to.
#[inline(always)]
pub(super) fn if_kept<C>(known: Option<Known<C>>) -> Outcome {
    match known {
        None => Outcome::New,
        Some(Known { is_closed: true, .. }) => Outcome::Reopened,
        Some(_) => Outcome::Improved,
    }
}

impl<'a, S, A, C: Cost> Child<'a, S, A, C> {
    /// Its state.
    #[inline(always)]
    pub fn state(&self) -> &'a S {
        self.state
    }

    /// Its parent and the action from there, unless it is a start.
    #[inline(always)]
    pub fn arrival(&self) -> Option<(NodeId, &'a A)> {
        self.arrival
    }

    /// The cost of its path.
    #[inline(always)]
    pub fn g(&self) -> C {
        self.g
    }

    /// Its estimate.
    #[inline(always)]
    pub fn h(&self) -> C {
        self.h
    }

    /// `g + h`, or a cost no higher if that overflows.
    #[inline(always)]
    pub fn f(&self) -> C {
        saturating_add(self.g, self.h)
    }

    /// The node that its state has so far, and the cost of that one's path.
    #[inline(always)]
    pub fn known(&self) -> Option<(NodeId, C)> {
        self.known.map(|known| (known.node, known.g))
    }

    /// What will become of it.
    #[inline(always)]
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The node that its state will have. A reopened state gets a new one.
    #[inline(always)]
    pub fn node(&self) -> NodeId {
        match self.known {
            Some(known) if self.outcome != Outcome::Reopened => known.node,
            _ => self.fresh,
        }
    }

    /// Its entry for an open list.
    #[inline(always)]
    pub fn queued(&self) -> Queued<C> {
        Queued { node: self.node(), h: self.h }
    }

    /// Discards it as a [`Duplicate`](Outcome::Duplicate), though it is cheaper.
    #[inline(always)]
    pub fn skip(&mut self) {
        self.outcome = Outcome::Duplicate;
    }

    /// Discards it as [`Dropped`](Outcome::Dropped). If that could hide the only solution, tell
    /// [`report_dropped`](crate::SearchMonitor::report_dropped).
    #[inline(always)]
    pub fn prune(&mut self) {
        self.outcome = Outcome::Dropped;
    }

    /// Keeps it, though it is a [duplicate](crate::SearchSpace::show_duplicates) by cost. A duplicate's
    /// estimate has not been [admitted](crate::SearchMonitor::admit).
    #[inline(always)]
    pub fn keep(&mut self) {
        self.outcome = if_kept(self.known);
    }

    /// Keeps it as [`Reopened`](Outcome::Reopened) if its state is known: with a node of its own,
    /// while the known one stays as it is, even if open. That suits a path that is better in one
    /// way and worse in another.
    #[inline(always)]
    pub fn keep_beside(&mut self) {
        self.outcome = if self.known.is_some() { Outcome::Reopened } else { Outcome::New };
    }

    /// Discards, unseen, the children that wait after this one, as at a goal. Starts never wait.
    #[inline(always)]
    pub fn discard_rest(&mut self) {
        self.is_last = true;
    }

    #[inline(always)]
    pub(super) fn is_kept(&self) -> bool {
        !matches!(self.outcome, Outcome::Duplicate | Outcome::Dropped)
    }
}
