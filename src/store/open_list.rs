//! The queue of a best-first search, which picks its structure by the priorities it is given.

use super::NodeId;
use super::buckets::Buckets;
use super::heap::Entry;
use super::radix::RadixQueue;
use crate::cost::saturating_add;
use crate::{Cost, StopReason};

/// What a best-first search takes the lowest of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Priority {
    /// `g + h`.
    Sum,
    /// `h`.
    Estimate,
    /// `g + weight * h`.
    Weighted(f64),
}

/// A queued node and its estimate, which is kept here since closed nodes have no use for it.
#[derive(Clone, Copy)]
pub(crate) struct Queued<C> {
    pub(crate) node: NodeId,
    pub(crate) h: C,
}

/// Gives the lowest priority first, then the lowest estimate, then the newest.
///
/// Entries are never updated: an improved node is pushed again, and its old entry is met once the
/// node is closed.
pub(crate) struct OpenList<C> {
    priority: Priority,
    small: Buckets<C>,
    /// Everything here comes after everything in `small`.
    large: RadixQueue<C, C>,
    weighted: RadixQueue<f64, C>,
}

impl<C> OpenList<C> {
    pub(crate) fn new() -> Self {
        let (large, weighted) = (RadixQueue::new(), RadixQueue::new());
        Self { priority: Priority::Sum, small: Buckets::new(), large, weighted }
    }

    /// Empties the list, keeping its memory.
    pub(crate) fn reset(&mut self, priority: Priority) {
        self.priority = priority;
        self.small.clear();
        self.large.clear();
        self.weighted.clear();
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        self.small.bytes() + self.large.bytes() + self.weighted.bytes()
    }
}

impl<C: Cost> OpenList<C> {
    #[inline(always)]
    pub(crate) fn push(&mut self, node: NodeId, g: C, h: C) -> Result<(), StopReason> {
        let priority = match self.priority {
            Priority::Sum => saturating_add(g, h),
            Priority::Estimate => h,
            Priority::Weighted(weight) => return self.push_weighted(node, g, h, weight),
        };
        match Buckets::place(priority, h) {
            Some(place) => self.small.push(place, Queued { node, h }),
            None => self.large.push(Entry { priority: priority.rounded(), h, node }),
        }
    }

    #[inline(never)]
    fn push_weighted(&mut self, node: NodeId, g: C, h: C, weight: f64) -> Result<(), StopReason> {
        let priority = g.approx_f64() + weight * h.approx_f64();
        self.weighted.push(Entry { priority: priority.rounded(), h, node })
    }

    /// Takes up to `most` entries that tie for the lowest priority, in order. Returns whether there
    /// were any.
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        most: usize,
        into: &mut Vec<Queued<C>>,
    ) -> Result<bool, StopReason> {
        into.clear();
        if !self.small.is_empty() {
            self.small.take(most, |queued| into.push(queued));
        } else if let Priority::Weighted(_) = self.priority {
            self.weighted.take(most, |entry| into.push(entry.into()))?;
        } else {
            self.large.take(most, |entry| into.push(entry.into()))?;
        }
        Ok(!into.is_empty())
    }

    /// Every entry, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Queued<C>> {
        let rest =
            self.large.iter().map(Queued::from).chain(self.weighted.iter().map(Queued::from));
        self.small.iter().chain(rest)
    }

    /// Every entry, in the order it would be taken.
    pub(crate) fn sorted(&self) -> impl Iterator<Item = Queued<C>> {
        let large = self.large.sorted().into_iter().map(Queued::from);
        self.small.iter().chain(large).chain(self.weighted.sorted().into_iter().map(Queued::from))
    }
}

impl<K, C> From<Entry<K, C>> for Queued<C> {
    #[inline(always)]
    fn from(Entry { node, h, .. }: Entry<K, C>) -> Self {
        Self { node, h }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A push of `g` and `h`, or a take of that many.
    fn operations() -> impl Strategy<Value = Vec<Result<(u64, u64), usize>>> {
        (0..40_u32).prop_flat_map(|bits| {
            let push = (0..=1_u64 << bits, 0..4_u64).prop_map(Ok);
            vec(prop_oneof![3 => push, 1 => (1..4_usize).prop_map(Err)], 0..600)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn entries_leave_in_the_order_of_a_sorted_set(operations in operations(), rises: bool) {
            let (mut open, mut model) = (OpenList::new(), BTreeSet::new());
            let (mut taken, mut floor) = (Vec::new(), 0);
            for (node, operation) in (0..).zip(operations) {
                match operation {
                    Ok((g, h)) => {
                        open.push(node, floor + g, h).unwrap();
                        model.insert((floor + g + h, h, Reverse(node)));
                    }
                    Err(most) => {
                        let lowest = model.first().map_or(0, |first| first.0);
                        let tied = model.iter().take_while(|entry| entry.0 == lowest).take(most);
                        let expected: Vec<_> = tied.map(|&(_, h, node)| (node.0, h)).collect();
                        prop_assert_eq!(open.take(most, &mut taken), Ok(!expected.is_empty()));
                        let found: Vec<_> = taken.iter().map(|queued| (queued.node, queued.h)).collect();
                        prop_assert_eq!(&found, &expected);
                        model.retain(|entry| !expected.contains(&(entry.2.0, entry.1)));
                        floor = if rises { lowest } else { 0 };
                    }
                }
            }
            prop_assert_eq!(open.iter().count(), model.len());
            prop_assert!(open.sorted().map(|queued| queued.node).eq(model.iter().map(|entry| entry.2.0)));
        }
    }
}
