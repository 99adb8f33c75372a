//! What partitions tell each other after a round.

use super::partition::Address;
use crate::cost::{self, Cost};
use crate::problem::Problem;
use crate::search::Monitor;

/// The state of one partition after a round, or of all.
#[derive(Clone, Copy)]
pub(crate) struct Status<C> {
    /// The messages sent, and the nodes that are sure to be expanded. The search ends when this is
    /// zero.
    pub(crate) work: u64,
    /// The nodes that may be expanded next: all open ones, or those left in a layer.
    pub(crate) waiting: u64,
    /// The lowest `g + h` that is open or in a message, and the `h` of that node.
    pub(crate) first: (C, C),
    /// The cheapest goal so far, with its cost.
    pub(crate) goal: Option<(C, Address)>,
    /// Whether that goal is known to be the best, whatever work is left.
    pub(crate) is_solved: bool,
    pub(crate) rounded_sums: u32,
}

impl<C: Cost> Status<C> {
    /// The status of a partition with no open nodes.
    pub(crate) const IDLE: Self = Self {
        work: 0,
        waiting: 0,
        first: (C::INFINITY, C::INFINITY),
        goal: None,
        is_solved: false,
        rounded_sums: 0,
    };

    #[inline]
    pub(crate) fn merge(self, other: Self) -> Self {
        Self {
            work: self.work + other.work,
            waiting: self.waiting + other.waiting,
            first: if other.first < self.first { other.first } else { self.first },
            goal: Address::cheaper(self.goal, other.goal),
            is_solved: self.is_solved || other.is_solved,
            rounded_sums: self.rounded_sums.max(other.rounded_sums),
        }
    }
}

/// What every partition knows of the whole search between two rounds.
#[derive(Clone, Copy)]
pub(crate) struct Overview<C> {
    /// The merged status of the last round.
    pub(crate) last: Status<C>,
    /// How many rounds have begun with no node waiting. Breadth-first search begins a layer then.
    pub(super) layers: usize,
    /// For how many rounds in a row the first node's estimate has fallen.
    pub(super) falls: usize,
    lower_bound: Option<C>,
}

impl<C: Cost> Overview<C> {
    /// The overview before the first round, with `open` nodes in the partitions.
    pub(crate) fn new(open: usize) -> Self {
        let last = Status { work: open as u64, ..Status::IDLE };
        Self { last, layers: 0, falls: 0, lower_bound: None }
    }

    /// Takes in the merged status of a round, and returns whether another is needed.
    #[inline]
    pub(crate) fn advance(&mut self, all: Status<C>) -> bool {
        let (before, (f, h)) = (self.last, all.first);
        self.layers += usize::from(before.waiting == 0);
        self.falls = if h < before.first.1 { self.falls + 1 } else { 0 };
        self.last = Status { goal: Address::cheaper(before.goal, all.goal), ..all };
        let bound = self.last.goal.map_or(f, |(cost, _)| cost::min(f, cost));
        self.lower_bound = Some(self.lower_bound.map_or(bound, |known| cost::max(known, bound)));
        all.work > 0 && !all.is_solved
    }

    /// Reports the lower bound of an A* search in which no dropped path costs less than `dropped`.
    pub(crate) fn report_lower_bound<P: Problem<Cost = C>>(
        &self,
        dropped: C,
        monitor: &mut Monitor<'_, P>,
    ) {
        // Nodes that are below the goal only by a rounding error are not expanded.
        let solved = self.last.goal.filter(|_| self.last.work == 0).map(|(cost, _)| cost);
        let bound = solved.or(self.lower_bound).map(|bound| cost::min(bound, dropped));
        if let Some(bound) = bound.filter(|&bound| bound < C::INFINITY) {
            monitor.report_lower_bound(bound);
        }
    }
}
