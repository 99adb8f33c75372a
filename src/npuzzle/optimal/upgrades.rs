//! When to stop searching and make better tables.
//!
//! Each upgrade has larger groups than the last. It is made once the search has spent, or is about
//! to spend, a fair part of what its tables cost. So the total stays within a small factor of what
//! the best choice in hindsight would have taken.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use super::pruning::Pruner;
use super::table_set::{TableSet, pruned_length};
use crate::error::StopReason;
use crate::npuzzle::tables::{Plan, Saving, Sources, Table, Target};
use crate::npuzzle::tables::{TableError, TableProgress, compact_groups, largest_group};
use crate::search::{Limits, Worker};

/// What an expansion is reckoned at. Counts and not clocks decide, so that runs repeat.
const EXPANSION_NANOS: u64 = 50;
/// What listing a string for the pruner is reckoned at.
const STRING_NANOS: u64 = 50;
/// Tables are made when the work has reached their cost divided by this. Each upgrade saves most of
/// the work that follows, and work so far is the best sign of work to come.
const EAGERNESS: u64 = 4;
/// Before this much work, even planning would not pay.
const MIN_WORK_NANOS: u64 = 200_000;

/// Tables that could be made.
pub(super) struct Upgrade {
    size: usize,
    plan: Plan,
}

/// The tables for one target and memory limit, and the work done with them on all boards.
pub(super) struct Upgrades {
    target: Target,
    memory: u64,
    current: Mutex<Arc<TableSet>>,
    expanded: AtomicU64,
    all: OnceLock<Vec<Upgrade>>,
    /// The system has refused memory to an upgrade of this size.
    ceiling: AtomicUsize,
    making: Mutex<()>,
}

impl Upgrades {
    /// Starts with groups of one tile, which is Manhattan distance.
    pub fn new(target: Target, memory: u64) -> Result<Self, StopReason> {
        let sources = Sources { at_hand: &[], cache: None, saving: Saving::Unasked, threads: 1 };
        let plan = Plan::new(target, compact_groups(target, 1));
        let worker = &mut Worker::alone(&Limits::new());
        let view = plan.carry_out(&sources, worker, &mut drop).map_err(stop_reason)?;
        Ok(Self {
            target,
            memory,
            current: Mutex::new(Arc::new(TableSet::new(target, view, worker)?)),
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

    pub fn tables(&self) -> Vec<Arc<Table>> {
        self.current().views[0].tables()
    }

    pub fn record(&self, expanded: u64) {
        self.expanded.fetch_add(expanded, Relaxed);
    }

    /// Whether there has been enough work to ask [`Upgrades::choose`], and an upgrade is left.
    pub fn may_pay(&self, current: &TableSet, expected: u64) -> bool {
        self.work(expected) >= MIN_WORK_NANOS
            && self.all().last().is_some_and(|top| top.size > current.group_size)
    }

    /// The largest upgrade that the work so far and `expected` more expansions justify, and that
    /// fits the memory and half of `time_left`; with what it costs, in expansions.
    pub fn choose(
        &self,
        current: &TableSet,
        expected: u64,
        sources: &Sources<'_>,
        time_left: Option<Duration>,
    ) -> Option<(&Upgrade, u64)> {
        let larger =
            self.all().iter().rev().take_while(|upgrade| upgrade.size > current.group_size);
        let fits = |upgrade: &&Upgrade| {
            upgrade.size < self.ceiling.load(Relaxed)
                && self.peak_bytes(current, upgrade) <= self.memory
        };
        larger.filter(fits).find_map(|upgrade| {
            let cost = upgrade.plan.cost(sources) + STRING_NANOS * self.strings(upgrade);
            let time = Duration::from_nanos(2 * cost / sources.threads as u64);
            let pays = cost / EAGERNESS <= self.work(expected);
            (pays && time_left.is_none_or(|left| time < left))
                .then_some((upgrade, cost / EXPANSION_NANOS))
        })
    }

    /// The most memory held on the way from `current` to `upgrade`.
    pub fn peak_bytes(&self, current: &TableSet, upgrade: &Upgrade) -> u64 {
        current.bytes + upgrade.plan.peak_bytes() + 40 * self.strings(upgrade)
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
        if upgrade.size <= self.current().group_size {
            return Ok(true);
        }
        let view = upgrade.plan.carry_out(sources, worker, &mut |report| {
            if !upgrade.plan.is_trivial() {
                progress(report);
            }
        });
        match view.map_err(stop_reason).and_then(|view| TableSet::new(self.target, view, worker)) {
            Ok(made) => {
                *lock(&self.current) = Arc::new(TableSet { group_size: upgrade.size, ..made })
            }
            // The search goes on with the tables it has.
            Err(StopReason::Memory) => self.ceiling.store(upgrade.size, Relaxed),
            Err(reason) => return Err(reason),
        }
        Ok(true)
    }

    fn work(&self, expected: u64) -> u64 {
        (self.expanded.load(Relaxed) + expected).saturating_mul(EXPANSION_NANOS)
    }

    fn strings(&self, upgrade: &Upgrade) -> u64 {
        Pruner::strings(self.target.shape, pruned_length(upgrade.size))
    }

    fn all(&self) -> &[Upgrade] {
        self.all.get_or_init(|| {
            let sizes = 3..=largest_group(self.target.shape);
            let mut layouts: Vec<_> =
                sizes.map(|size| (size, compact_groups(self.target, size))).collect();
            layouts.dedup_by(|(_, larger), (_, smaller)| larger == smaller);
            let upgrade = |(size, groups)| Upgrade { size, plan: Plan::new(self.target, groups) };
            layouts.into_iter().map(upgrade).collect()
        })
    }
}

/// Tables that nobody asked for fail in no other way.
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
