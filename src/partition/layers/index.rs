//! A hash table of the earlier layers, for directed graphs that are deep and narrow.
//!
//! Scanning every earlier layer for each new one takes time that is quadratic in the depth. Once
//! the scans have cost as much as entering their layers in this table would, the layers are
//! entered. The table is in the store, so it need not fit in memory. No later run reads it.

use super::Check;
use super::reader::Reader;
use super::store::{Pile, Store};
use crate::error::SearchError;
use crate::partition::encode::stable_hash;

/// The rough costs of one lookup and of starting to read a bucket, in records scanned.
const LOOKUP_COST: u64 = 512;
const BUCKET_COST: u64 = 128;
/// How many slots a lookup reads at once.
const WINDOW: u64 = 8;

/// A number of layers, counted from depth 0, and this rank's states in them.
#[derive(Clone, Copy, Default)]
struct Prefix {
    layers: usize,
    states: u64,
}

/// The table uses linear probing. A slot is a byte that is 1 if it is in use, and then a record.
#[derive(Default)]
pub(super) struct Index {
    width: usize,
    buckets: usize,
    slots: u64,
    entered: Prefix,
    known: Prefix,
    /// What narrow layers have spent on scanning the layers that are not in the table.
    spent: u64,
    window: Vec<u8>,
}

impl Index {
    pub(super) fn new(buckets: usize, width: usize) -> Self {
        Self { buckets, width, ..Self::default() }
    }

    /// Prepares to compare this many `children` with the layers before `depth`. Returns how many
    /// of those layers [`contains`](Self::contains) should answer for. The rest must be scanned.
    pub(super) fn prepare(
        &mut self,
        store: &mut dyn Store,
        depth: usize,
        children: u64,
        check: Check<'_>,
    ) -> Result<usize, SearchError> {
        for layer in self.known.layers..depth {
            let states = store.len(Pile::Layer(layer))? / self.width as u64;
            store.release(Pile::Layer(layer));
            check(store.bytes())?;
            self.known = Prefix { layers: layer + 1, states: self.known.states + states };
            let scan = self.scan_cost(self.known, states);
            if scan > states * LOOKUP_COST {
                self.spent = self.spent.saturating_add(scan - self.scan_cost(self.entered, states));
            }
        }
        if self.spent > (self.known.states - self.entered.states) * LOOKUP_COST {
            self.enter_known_layers(store, check)?;
        }
        let is_cheaper = children * LOOKUP_COST < self.scan_cost(self.entered, children);
        Ok(if is_cheaper { self.entered.layers } else { 0 })
    }

    /// A scan reads only the buckets that have children.
    fn scan_cost(&self, Prefix { layers, states }: Prefix, children: u64) -> u64 {
        let buckets = self.buckets as u64;
        children.min(buckets) * (layers as u64 * BUCKET_COST + states / buckets)
    }

    fn enter_known_layers(
        &mut self,
        store: &mut dyn Store,
        check: Check<'_>,
    ) -> Result<(), SearchError> {
        if self.known.states * 3 > self.slots * 2 {
            (self.slots, self.entered) = (self.known.states * 3, Prefix::default());
            store.reset_index(self.slots * self.slot_bytes(), check)?;
        }
        for layer in (self.entered.layers..self.known.layers).map(Pile::Layer) {
            let mut reader = Reader::new(layer, (0..self.buckets).collect(), self.width);
            while let Some(records) = reader.next(store, 1024)? {
                for record in records.chunks_exact(self.width) {
                    if let Some(slot) = self.free_slot(store, record)? {
                        store.write_index(slot * self.slot_bytes(), &[&[1], record].concat())?;
                    }
                }
                check(store.bytes())?;
            }
            store.release(layer);
        }
        (self.entered, self.spent) = (self.known, 0);
        Ok(())
    }

    pub(super) fn contains(
        &mut self,
        store: &mut dyn Store,
        record: &[u8],
    ) -> Result<bool, SearchError> {
        Ok(self.slots > 0 && self.free_slot(store, record)?.is_none())
    }

    /// The slot that `record` would take, or `None` if it is in the table.
    fn free_slot(
        &mut self,
        store: &mut dyn Store,
        record: &[u8],
    ) -> Result<Option<u64>, SearchError> {
        // The records of one rank share some bits of the stable hash, so it is mixed again.
        let mut first = stable_hash(&stable_hash(record).to_le_bytes()) % self.slots;
        loop {
            let (end, bytes) = (self.slots.min(first + WINDOW), self.slot_bytes());
            self.window.resize(((end - first) * bytes) as usize, 0);
            store.read_index(first * bytes, &mut self.window)?;
            for (number, slot) in (first..).zip(self.window.chunks_exact(bytes as usize)) {
                if slot[0] == 0 || slot[1..] == *record {
                    return Ok((slot[0] == 0).then_some(number));
                }
            }
            first = end % self.slots;
        }
    }

    fn slot_bytes(&self) -> u64 {
        self.width as u64 + 1
    }
}
