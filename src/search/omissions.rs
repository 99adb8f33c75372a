//! What keeps a search that found no goal from proving that there is none.

use crate::error::StopReason;

/// Why a path was dropped.
#[derive(Clone, Copy)]
pub(super) enum Dropped<C> {
    InvalidCost,
    /// Its cost overflowed, and is at least this.
    Overflow(C),
    /// Its cost, or its `g + h`, is this, which is above the cost bound.
    AboveBound(C),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Omissions {
    pub(super) is_invalid: bool,
    pub(super) has_overflowed: bool,
    pub(super) dropped: Option<StopReason>,
}

impl Omissions {
    pub(super) fn add<C>(&mut self, dropped: Dropped<C>) {
        match dropped {
            Dropped::InvalidCost => self.is_invalid = true,
            Dropped::Overflow(_) => self.has_overflowed = true,
            Dropped::AboveBound(_) => _ = self.dropped.get_or_insert(StopReason::Cost),
        }
    }

    /// An invalid cost is a fault of the problem, so it is never forgotten.
    pub(super) fn forget(&mut self) {
        *self = Self { is_invalid: self.is_invalid, ..Self::default() };
    }

    /// Both together. A limit that was reached takes precedence over the cost bound.
    pub(super) fn or(self, other: Self) -> Self {
        let limit = self.dropped.filter(|&reason| reason != StopReason::Cost);
        Self {
            is_invalid: self.is_invalid || other.is_invalid,
            has_overflowed: self.has_overflowed || other.has_overflowed,
            dropped: limit.or(other.dropped).or(self.dropped),
        }
    }
}
