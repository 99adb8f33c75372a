//! An entry of an open list, and the order of entries.

use std::cmp::Ordering;

use super::list::Queued;
use crate::cost::Cost;

/// The greatest entry is the one to take first, as the standard heap expects.
#[derive(Clone, Copy)]
pub(super) struct Entry<K, C> {
    pub(super) priority: K,
    pub(super) queued: Queued<C>,
}

impl<K: Cost, C: Cost> Entry<K, C> {
    /// Compares by priority, then by estimate, then by age.
    #[inline]
    pub(super) fn comes_before(&self, other: &Self) -> bool {
        if self.priority != other.priority {
            return self.priority < other.priority;
        }
        let (own, others) = (self.queued, other.queued);
        (own.h < others.h) | (own.h == others.h) & (own.node > others.node)
    }
}

impl<K: Cost, C: Cost> Ord for Entry<K, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.comes_before(other).cmp(&other.comes_before(self))
    }
}

impl<K: Cost, C: Cost> PartialOrd for Entry<K, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// The standard heap calls this, and it needs only one comparison.
    #[inline]
    fn le(&self, other: &Self) -> bool {
        !self.comes_before(other)
    }
}

impl<K: Cost, C: Cost> PartialEq for Entry<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<K: Cost, C: Cost> Eq for Entry<K, C> {}
