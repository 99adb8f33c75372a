//! When to stop searching and make better tables.
//!
//! Each upgrade has larger groups than the last, or more partitions. It is made once the search has
//! spent, or is about to spend, a fair part of what its tables cost. So the total stays within a
//! small factor of what the best choice in hindsight would have taken.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use super::pruning::Pruner;
use super::table_set::{TableSet, pruned_length};
use crate::error::StopReason;
use crate::npuzzle::tables::{Cells, Plan, Saving, Sources, TableError, TableProgress, Target};
use crate::npuzzle::tables::{compact_groups, largest_group, other_partitions};
use crate::search::{Limits, Worker};

/// The assumed time of an expansion. Decisions use counts instead of clocks, so that runs are
/// repeatable.
const EXPANSION_NANOS: u64 = 50;
/// The assumed time to list one string for the pruner.
const STRING_NANOS: u64 = 50;
/// Larger tables are made when the work has reached their cost divided by this. They save most of
/// the work that follows, and work so far is the best sign of work to come. More partitions save
/// only half of the work, so they are made when the work has reached twice their cost.
const EAGERNESS: u64 = 4;
/// Below this much work, even planning an upgrade would waste time.
const MIN_WORK_NANOS: u64 = 200_000;

/// Tables that could be made.
pub(super) struct Upgrade {
    /// A better one has a higher number.
    number: usize,
    partitions: Vec<Vec<Cells>>,
    plan: Plan,
}

impl Upgrade {
    fn new(target: Target, number: usize, partitions: Vec<Vec<Cells>>) -> Self {
        Self { number, plan: Plan::new(target, &partitions.concat()), partitions }
    }

    fn make(
        &self,
        target: Target,
        sources: &Sources<'_>,
        progress: &dyn Fn(TableProgress),
        worker: &mut Worker,
    ) -> Result<Arc<TableSet>, StopReason> {
        let tables = self.plan.carry_out(sources, worker, &mut |report| {
            if !self.plan.is_trivial() {
                progress(report);
            }
        });
        let set = TableSet::new(target, &self.partitions, tables.map_err(stop_reason)?, worker)?;
        Ok(Arc::new(TableSet { upgrade: self.number, ..set }))
    }
}

/// The tables for one target and memory limit, and the work done with them on all boards.
pub(super) struct Upgrades {
    target: Target,
    memory: u64,
    current: Mutex<Arc<TableSet>>,
    expanded: AtomicU64,
    all: OnceLock<Vec<Upgrade>>,
    /// The system has refused memory to the upgrade of this number.
    ceiling: AtomicUsize,
    making: Mutex<()>,
}

impl Upgrades {
    /// Starts with groups of one tile, which is Manhattan distance.
    pub fn new(target: Target, memory: u64) -> Result<Self, StopReason> {
        let sources = Sources { at_hand: &[], cache: None, saving: Saving::Unasked, threads: 1 };
        let first = Upgrade::new(target, 0, vec![compact_groups(target, 1)]);
        let current = first.make(target, &sources, &drop, &mut Worker::alone(&Limits::new()))?;
        Ok(Self {
            target,
            memory,
            current: Mutex::new(current),
            expanded: AtomicU64::new(0),
            all: OnceLock::new(),
            ceiling: AtomicUsize::new(usize::MAX),
            making: Mutex::new(()),
        })
    }

    /// The best so far.
    pub fn current(&self) -> Arc<TableSet> {
        Arc::clone(&lock(&self.current))
    }

    pub fn record(&self, expanded: u64) {
        self.expanded.fetch_add(expanded, Relaxed);
    }

    /// Whether there has been enough work to ask [`Upgrades::choose`], and an upgrade is left.
    pub fn may_pay(&self, current: &TableSet, expected: u64) -> bool {
        self.work(expected) >= MIN_WORK_NANOS && self.all().len() > current.upgrade
    }

    /// The largest upgrade that the work so far and `expected` more expansions justify, and that
    /// fits the memory and half of `time_left`. Also returns its cost, in expansions.
    pub fn choose(
        &self,
        current: &TableSet,
        expected: u64,
        sources: &Sources<'_>,
        time_left: Option<Duration>,
    ) -> Option<(&Upgrade, u64)> {
        let fits = |upgrade: &&Upgrade| {
            upgrade.number < self.ceiling.load(Relaxed)
                && self.peak_bytes(current, upgrade) <= self.memory
        };
        self.all()[current.upgrade..].iter().rev().filter(fits).find_map(|upgrade| {
            let cost = upgrade.plan.cost(sources) + STRING_NANOS * self.strings(upgrade);
            let time = Duration::from_nanos(2 * cost / sources.threads as u64);
            let due = if upgrade.partitions.len() == 1 { cost / EAGERNESS } else { 2 * cost };
            let pays = due <= self.work(expected);
            (pays && time_left.is_none_or(|left| time < left))
                .then_some((upgrade, cost / EXPANSION_NANOS))
        })
    }

    /// The most memory held on the way from `current` to `upgrade`.
    pub fn peak_bytes(&self, current: &TableSet, upgrade: &Upgrade) -> u64 {
        let shared = current.tables.iter().filter(|table| upgrade.plan.has(table));
        current.bytes - shared.map(|table| table.bytes()).sum::<u64>()
            + upgrade.plan.peak_bytes(40 * self.strings(upgrade))
    }

    /// Makes the tables of `upgrade`. Returns false at once if another thread is making any.
    pub fn make(
        &self,
        upgrade: &Upgrade,
        sources: &Sources<'_>,
        progress: &dyn Fn(TableProgress),
        worker: &mut Worker,
    ) -> Result<bool, StopReason> {
        let _making = match self.making.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(guard)) => guard.into_inner(),
            Err(TryLockError::WouldBlock) => return Ok(false),
        };
        if upgrade.number <= self.current().upgrade {
            return Ok(true);
        }
        match upgrade.make(self.target, sources, progress, worker) {
            Ok(made) => *lock(&self.current) = made,
            // The search goes on with the tables it has.
            Err(StopReason::Memory) => self.ceiling.store(upgrade.number, Relaxed),
            Err(reason) => return Err(reason),
        }
        Ok(true)
    }

    fn work(&self, expected: u64) -> u64 {
        (self.expanded.load(Relaxed) + expected).saturating_mul(EXPANSION_NANOS)
    }

    fn strings(&self, upgrade: &Upgrade) -> u64 {
        Pruner::strings(self.target.shape, pruned_length(&upgrade.partitions[0]))
    }

    fn all(&self) -> &[Upgrade] {
        self.all.get_or_init(|| {
            let (target, others) = (self.target, other_partitions(self.target));
            let sizes = 3..=largest_group(target.shape);
            let mut sets = Vec::from_iter(sizes.map(|size| vec![compact_groups(target, size)]));
            sets.extend(sets.last().map(|standard| [&standard[..], &others].concat()));
            sets.dedup();
            (1..).zip(sets).map(|(number, set)| Upgrade::new(target, number, set)).collect()
        })
    }
}

/// Tables that the solver makes by itself fail only by being stopped, since cache errors are
/// ignored for them.
fn stop_reason(error: TableError) -> StopReason {
    match error {
        TableError::Stopped(reason) => reason,
        _ => StopReason::Memory,
    }
}

/// A panic elsewhere, as in a progress callback, leaves nothing half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::npuzzle::tables::Shape;

    #[test]
    fn a_long_search_of_5x5_comes_to_more_partitions_wherever_the_blank_belongs() {
        let sources = Sources { at_hand: &[], cache: None, saving: Saving::Unasked, threads: 1 };
        for (blank, partitions) in [(0, 5), (24, 5), (3, 5), (10, 5), (17, 5), (12, 1)] {
            let target = Target { shape: Shape::new(5, 5).unwrap(), blank };
            let upgrades = Upgrades::new(target, u64::MAX).unwrap();
            let chosen =
                |work| upgrades.choose(&upgrades.current(), work, &sources, None).unwrap().0;
            let (early, late) = (chosen(50_000_000), chosen(1_000_000_000));
            assert_eq!((early.partitions.len(), late.partitions.len()), (1, partitions));
            assert!(late.plan.peak_bytes(0) < 500_000_000);
            for groups in &late.partitions {
                assert!(groups.iter().all(|group| group.count_ones() == 6));
                assert_eq!(groups.iter().fold(1 << blank, |all, group| all | group), (1 << 25) - 1);
            }
        }
    }
}
