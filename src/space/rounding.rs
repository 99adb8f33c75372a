//! How A* keeps its ties when sums of floats are rounded.
//!
//! Along a straight way to the goal, `g + h` should stay the same, but rounding moves it up and
//! down. An exact order would then follow those errors instead of the lowest estimate. A tolerance
//! in the open list would fix that, but would also mix up costs that really differ, and those
//! errors add up along a path. So the order stays exact, and a child inherits its parent's value if
//! the rounding of that one step explains the difference.

use crate::cost::{self, Cost, is_scalar};

/// One step rounds `g`, the estimate, and `g + h` on either side.
const SUMS_IN_A_STEP: u32 = 2;

pub(super) struct Rounding<C> {
    /// The value of `g + h` that a child last inherited.
    inherited: C,
    /// Whether `g + h` has really fallen along a step, which shows an inconsistent heuristic.
    has_fallen: bool,
}

impl<C: Cost> Rounding<C> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { inherited: C::INFINITY, has_fallen: false }
    }

    /// The value to queue a child by, given its own `g + h`, and its parent's if ties matter.
    #[inline]
    pub(super) fn child_f(&mut self, f: C, parent_f: Option<C>, rounded_sums: u32) -> C {
        self.has_fallen |= parent_f.is_some_and(|parent_f| f.is_below(parent_f, SUMS_IN_A_STEP));
        let Some(parent_f) = parent_f.filter(|_| is_scalar::<C>()) else {
            return if is_scalar::<C>() { f } else { f.rounded() };
        };
        // The errors of many steps may have moved the parent's own value away from the inherited one.
        let is_same_level = !self.inherited.is_below(parent_f, rounded_sums);
        self.inherited = if is_same_level { cost::min(self.inherited, parent_f) } else { parent_f };
        // Ties come at random, so `&` saves a branch that could not be predicted.
        let is_tie = !parent_f.is_below(f, SUMS_IN_A_STEP) & !f.is_below(parent_f, SUMS_IN_A_STEP);
        if is_tie { self.inherited } else { f }
    }

    /// Whether a cheaper path, of cost `new`, is a reason to reopen a node that costs `old`.
    ///
    /// With a consistent heuristic, such a path can only come from the errors of whole paths.
    #[inline]
    pub(super) fn is_worth_reopening(&self, new: C, old: C, h: C, rounded_sums: u32) -> bool {
        let sums = if self.has_fallen { rounded_sums.min(SUMS_IN_A_STEP) } else { rounded_sums };
        rounded_sums == 0 || new.add_or_bound(h).is_below(old.add_or_bound(h), sums)
    }
}
