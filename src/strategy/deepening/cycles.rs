//! Cycle detection for iterative deepening, which is only as thorough as the problem needs.
//!
//! In a space like the 15-puzzle's, refusing to step straight back removes nearly every repeat,
//! and anything more halves the speed. In a maze, or a small graph with no goal, that alone would
//! take exponential time or never end. So the search watches a sample of its states, and turns to
//! a table of bounded size when it meets the same ones over and over.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::cost::Cost;
use crate::search::Thresholds;
use crate::space::hash;

/// What a child is compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Every state on its path. Every search begins with this scope, so that tiny searches end as
    /// soon as possible.
    Path,
    /// Its grandparent, and after steps that cost nothing, the states they came from.
    Grandparent,
    /// A table of the states seen.
    Table,
}

pub(super) struct CycleCheck<S, B> {
    pub(super) scope: Scope,
    samples: usize,
    /// A bit for each sampled hash.
    sampled: Vec<u64>,
    /// The samples since `sampled` was cleared, and how many of them set a bit.
    recent: usize,
    distinct: usize,
    /// For each state, the least spent to reach it and the last iteration that did so.
    table: FxHashMap<S, (B, u64)>,
    heap_bytes: usize,
    pub(super) max_bytes: usize,
    thresholds: &'static Thresholds,
}

impl<S: Clone + Eq + Hash, B: Cost> CycleCheck<S, B> {
    const SAMPLE_BITS: usize = 1 << 20;
    /// The search switches to the table once it has this many samples for each distinct state.
    const TOO_OFTEN: usize = 4;
    const MAX_TABLE_BYTES: usize = 64 << 20;

    pub(super) fn new(memory_limit: Option<usize>, thresholds: &'static Thresholds) -> Self {
        Self {
            scope: Scope::Path,
            samples: 0,
            sampled: Vec::new(),
            recent: 0,
            distinct: 0,
            table: FxHashMap::default(),
            heap_bytes: 0,
            thresholds,
            // A table that doubles holds three times its old size for a moment.
            max_bytes: Self::MAX_TABLE_BYTES.min(memory_limit.unwrap_or(usize::MAX) / 4),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let slot = size_of::<(S, (B, u64))>() + 1;
        self.table.capacity() / 7 * 8 * slot + self.heap_bytes + size_of_val(&*self.sampled)
    }

    /// Looks at one expanded state, and changes [`scope`](Self::scope) if it is time. Returns
    /// whether it has just turned to the table.
    pub(super) fn sample(&mut self, state: &S, depth: usize) -> bool {
        self.samples += 1;
        if self.scope == Scope::Table || self.samples < self.thresholds.samples_checking_paths {
            return false;
        }
        let bits = Self::SAMPLE_BITS.min(self.max_bytes.max(64) / 64 * 64);
        if self.sampled.is_empty() || self.distinct > bits / 4 {
            (self.sampled, self.recent, self.distinct) = (vec![0; bits / 64], 0, 0);
        }
        let bit = hash(state) as usize % bits;
        let word = &mut self.sampled[bit / 64];
        self.recent += 1;
        self.distinct += usize::from(*word >> (bit % 64) & 1 == 0);
        *word |= 1 << (bit % 64);

        self.scope = Scope::Grandparent;
        if self.recent > Self::TOO_OFTEN * self.distinct || depth > self.thresholds.too_deep {
            (self.scope, self.sampled) = (Scope::Table, Vec::new());
        }
        self.scope == Scope::Table
    }

    /// Ends the comparisons with whole paths at the next sample. A problem that prunes moves has
    /// removed its short cycles already.
    pub(super) fn shorten_path_checks(&mut self) {
        self.samples = self.samples.max(self.thresholds.samples_checking_paths);
    }

    /// Whether the table has a better way to `state`, or one as good that this iteration took.
    pub(super) fn is_known(&self, state: &S, spent: B, iteration: u64, rounded_sums: u32) -> bool {
        // A tolerance here adds up along a path, so it allows for the rounding of one step only.
        let sums = rounded_sums.min(1);
        self.table.get(state).is_some_and(|&(best, last_iteration)| {
            best.is_below(spent, sums)
                || (last_iteration == iteration && !spent.is_below(best, sums))
        })
    }

    /// Adds a state that is about to be expanded to the table. Returns whether the table was full,
    /// so that the state may stay only while it is on the path.
    pub(super) fn remember(
        &mut self,
        state: &S,
        heap_bytes: usize,
        spent: B,
        iteration: u64,
    ) -> bool {
        if let Some(entry) = self.table.get_mut(state) {
            *entry = (spent, iteration);
            return false;
        }
        let slot = size_of::<(S, (B, u64))>() + 1;
        let is_full = 2 * self.table.len() * slot + self.heap_bytes > self.max_bytes;
        self.table.insert(state.clone(), (spent, iteration));
        self.heap_bytes += heap_bytes;
        is_full
    }

    pub(super) fn forget(&mut self, state: &S, heap_bytes: usize) {
        self.table.remove(state);
        self.heap_bytes = self.heap_bytes.saturating_sub(heap_bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Numbers = CycleCheck<u64, u64>;
    /// An entry and its control byte.
    const SLOT: usize = 25;

    /// How many of `states` are sampled before the search turns to its table, if it does.
    fn samples_until_table(limit: Option<usize>, states: impl Iterator<Item = u64>) -> Option<u64> {
        let mut cycles = Numbers::new(limit, Thresholds::MEASURED);
        states.zip(1..).find_map(|(state, count)| {
            cycles.sample(&state, 0);
            assert_eq!(cycles.scope == Scope::Path, count < 16);
            (cycles.scope == Scope::Table).then_some(count)
        })
    }

    #[test]
    fn the_table_is_taken_up_once_states_come_more_than_four_times_each() {
        for limit in [None, Some(40_000)] {
            assert_eq!(samples_until_table(limit, (0..10).cycle().take(999)), Some(15 + 41));
            // So many would fill every bit under the limit, were the bits never cleared.
            assert_eq!(samples_until_table(limit, (0..60_000).map(|number| number / 2)), None);
            assert_eq!(samples_until_table(limit, (0..4000).map(|number| number << 52)), None);
        }
    }

    #[test]
    fn the_table_is_taken_up_for_good_once_a_path_is_too_deep_to_scan() {
        let mut cycles = Numbers::new(None, Thresholds::MEASURED);
        assert!((0..20).all(|state| !cycles.sample(&state, Thresholds::MEASURED.too_deep)));
        assert!(cycles.scope == Scope::Grandparent);
        assert_eq!(cycles.bytes(), Numbers::SAMPLE_BITS / 8);
        for (state, depth) in [(20, Thresholds::MEASURED.too_deep + 1), (21, 0)] {
            assert_eq!(cycles.sample(&state, depth), state == 20);
            assert!(cycles.scope == Scope::Table && cycles.bytes() == 0);
        }
    }

    #[test]
    fn the_table_fills_a_quarter_of_the_limit_and_counts_what_its_states_own() {
        const OWNED: usize = 30;
        let mut cycles = Numbers::new(Some(4 * 100 * (2 * SLOT + OWNED)), Thresholds::MEASURED);
        let temporary = (0..1000).find(|state| cycles.remember(state, OWNED, 5, 1));
        assert_eq!((temporary, cycles.bytes()), (Some(101), 128 * SLOT + 102 * OWNED));
        assert!(!cycles.remember(&0, OWNED, 4, 1));

        assert!(cycles.is_known(&101, 5, 1, 0));
        cycles.forget(&101, OWNED);
        assert_eq!((cycles.is_known(&101, 5, 1, 0), cycles.heap_bytes), (false, 101 * OWNED));
    }
}
