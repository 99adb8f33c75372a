//! What partitions of nodes send each other.

use crate::cost::Cost;
use crate::partition::exchange::Status;
use crate::problem::Problem;
use crate::space::{Foreign, NodeId};

/// Where a node is, among all partitions.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed(2))]
pub(crate) struct Address {
    pub(crate) partition: u16,
    pub(crate) node: NodeId,
}

impl Address {
    /// The parent of a node that the search began with.
    pub(crate) const NONE: Self = Self { partition: u16::MAX, node: NodeId::MAX };
}

/// A child on its way to its owner, with the address of its parent.
pub(crate) type Message<P> =
    Foreign<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost, Address>;

/// How one partition stands after a round, or all do.
#[derive(Clone)]
pub(crate) struct Standing<C> {
    /// Whether the search must go on: children were sent, or nodes wait that may matter.
    pub(crate) is_active: bool,
    /// Whether the goal is known to be the best, whatever waits.
    pub(crate) is_settled: bool,
    /// The nodes that may be expanded next: all open ones, or those left in a layer.
    pub(crate) waiting: u64,
    /// The lowest `g + h` that was open when the round began.
    pub(crate) least_f: Option<C>,
    /// The cheapest goal so far and its cost or, once the search has failed, the closest node and
    /// its estimate.
    pub(crate) best: Option<(C, Address)>,
}

impl<C> Default for Standing<C> {
    fn default() -> Self {
        Self { is_active: false, is_settled: false, waiting: 0, least_f: None, best: None }
    }
}

impl<C: Cost> Status for Standing<C> {
    fn merge(self, other: Self) -> Self {
        Self {
            is_active: self.is_active || other.is_active,
            is_settled: self.is_settled || other.is_settled,
            waiting: self.waiting + other.waiting,
            least_f: least(self.least_f, other.least_f, |f| f),
            best: least(self.best, other.best, |(cost, _)| cost),
        }
    }

    fn is_final(&self) -> bool {
        self.is_settled || !self.is_active
    }
}

/// The one with the lower `cost`, or the first if they tie.
pub(super) fn least<T: Copy, C: Cost>(
    left: Option<T>,
    right: Option<T>,
    cost: impl Fn(T) -> C,
) -> Option<T> {
    match left.zip(right) {
        Some((left, right)) if cost(right).improves_on(cost(left)) => Some(right),
        _ => left.or(right),
    }
}
