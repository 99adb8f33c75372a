//! The queue of a best-first search, which picks its structure by the priorities it is given.

use std::cmp::Ordering;

use super::NodeId;
use super::buckets::Buckets;
use super::heap::Heap;
use super::radix::{Entry, RadixQueue};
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
    /// Each of the three holds only priorities above those of the one before.
    small: Buckets<C>,
    keyed: RadixQueue<C>,
    unkeyed: Heap<Unkeyed<C>>,
}

/// An entry whose priority can only be compared.
#[derive(Clone, Copy)]
struct Unkeyed<C> {
    priority: C,
    queued: Queued<C>,
}

impl<C: Cost> Ord for Unkeyed<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (own, others) = ((self.priority, self.queued.h), (other.priority, other.queued.h));
        // Costs that do not compare are invalid, and never queued.
        let order = own.partial_cmp(&others).unwrap_or(Ordering::Equal);
        order.then(other.queued.node.cmp(&self.queued.node))
    }
}

order_by_cmp!(Unkeyed);

impl<C> OpenList<C> {
    pub(crate) fn new() -> Self
    where
        C: Cost,
    {
        let (small, keyed, unkeyed) = (Buckets::new(), RadixQueue::new(), Heap::new());
        Self { priority: Priority::Sum, small, keyed, unkeyed }
    }

    /// Empties the list, keeping its memory.
    pub(crate) fn reset(&mut self, priority: Priority) {
        self.priority = priority;
        self.small.clear();
        self.keyed.clear();
        self.unkeyed.clear();
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        self.small.bytes() + self.keyed.bytes() + self.unkeyed.bytes()
    }
}

impl<C: Cost> OpenList<C> {
    #[inline(always)]
    pub(crate) fn push(&mut self, node: NodeId, g: C, h: C) -> Result<(), StopReason> {
        let queued = Queued { node, h };
        let priority = match self.priority {
            Priority::Sum => saturating_add(g, h),
            Priority::Estimate => h,
            Priority::Weighted(weight) => return self.push_weighted(queued, g, weight),
        };
        match (Buckets::place(priority, h), priority.sort_key()) {
            (Some(place), _) => self.small.push(place, queued),
            (None, u64::MAX) => self.unkeyed.push(Unkeyed { priority: priority.rounded(), queued }),
            (None, key) => self.keyed.push(Entry::new(key, queued)),
        }
    }

    #[inline(never)]
    fn push_weighted(&mut self, queued: Queued<C>, g: C, weight: f64) -> Result<(), StopReason> {
        let key = (g.approx_f64() + weight * queued.h.approx_f64()).sort_key();
        self.keyed.push(Entry::new(key, queued))
    }

    /// Does a bounded part of the work that taking the next entry needs, and returns whether more
    /// is left. It lets limits be checked while millions of entries move, and
    /// entries that are not `is_live` be dropped before they are sorted.
    #[inline(always)]
    pub(crate) fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, StopReason> {
        if self.small.is_empty() { self.keyed.prepare(is_live) } else { Ok(false) }
    }

    /// Takes the next entry, once [`prepare`](Self::prepare) has nothing left to do.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Queued<C>> {
        if self.small.is_empty() {
            let keyed = self.keyed.pop().map(Entry::queued);
            return keyed.or_else(|| self.unkeyed.pop().map(|entry| entry.queued));
        }
        let mut next = None;
        self.small.take(1, |queued| next = Some(queued));
        next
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
            return Ok(true);
        }
        while self.keyed.prepare(|_| true)? {}
        while let Some(entry) = self.keyed.pop() {
            into.push(entry.queued());
            if into.len() == most || !self.keyed.has_tie(entry.key) {
                return Ok(true);
            }
        }
        while let Some(Unkeyed { priority, queued }) = self.unkeyed.pop() {
            into.push(queued);
            let has_tie = self.unkeyed.peek().is_some_and(|next| next.priority == priority);
            if into.len() == most || !has_tie {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every entry, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Queued<C>> {
        let keyed = self.keyed.iter().map(Entry::queued);
        self.small.iter().chain(keyed).chain(self.unkeyed.iter().map(|entry| entry.queued))
    }

    /// Every entry, in the order it would be taken.
    pub(crate) fn sorted(&self) -> impl Iterator<Item = Queued<C>> {
        let keyed = sorted(self.keyed.iter()).map(Entry::queued);
        self.small.iter().chain(keyed).chain(sorted(self.unkeyed.iter()).map(|entry| entry.queued))
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.into_iter()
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
    fn operations() -> impl Strategy<Value = Vec<Result<(u128, u128), usize>>> {
        (0..70_u32).prop_flat_map(|bits| {
            let push = (0..=1_u128 << bits, 0..4_u128).prop_map(Ok);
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

    /// For each of the three structures, its lowest priority and the size of an entry.
    const STRUCTURES: [(u128, usize); 3] = [
        (0, size_of::<NodeId>()),
        (1 << 20, size_of::<Entry<u128>>()),
        (1 << 64, size_of::<Unkeyed<u128>>()),
    ];
    const ENTRIES: usize = 6000;

    fn fill(open: &mut OpenList<u128>, lowest: u128) {
        for node in 0..ENTRIES as NodeId {
            open.push(node, lowest + u128::from(node % 3), 0).unwrap();
        }
    }

    #[test]
    fn memory_is_in_proportion_to_the_entries() {
        for (lowest, size) in STRUCTURES {
            let mut open = OpenList::new();
            assert_eq!(open.bytes(), 0);
            fill(&mut open, lowest);
            assert!((ENTRIES * size..2 * ENTRIES * size).contains(&open.bytes()), "from {lowest}");
        }
    }

    #[test]
    fn a_list_that_was_reset_or_drained_is_empty_and_its_memory_is_used_again() {
        for (lowest, size) in STRUCTURES {
            let (mut open, mut taken) = (OpenList::new(), Vec::new());
            for _ in 0..4 {
                fill(&mut open, lowest);
                open.reset(Priority::Sum);
                assert_eq!((open.iter().count(), open.take(1, &mut taken)), (0, Ok(false)));
            }
            for _ in 0..4 {
                fill(&mut open, lowest);
                let mut count = 0;
                while open.take(100, &mut taken).unwrap() {
                    count += taken.len();
                }
                assert_eq!(count, ENTRIES);
            }
            assert!(open.bytes() < 3 * ENTRIES * size, "from {lowest}");
        }
    }
}
