//! When to stop searching and make better tables.
//!
//! Each rung of a ladder has larger groups than the last. It is climbed once the search has
//! spent, or is about to spend, a fair part of what its tables cost. So the total stays within a
//! small factor of what the best choice in hindsight would have taken.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use super::pruning::Pruner;
use crate::StopReason;
use crate::npuzzle::tables::{Plan, Proceed, Saving, Supply, Table, Target, View};
use crate::npuzzle::tables::{TableError, TableProgress, compact_groups, largest_group};

/// What an expansion is reckoned at. Counts and not clocks decide, so that runs repeat.
const EXPANSION_NANOS: u64 = 50;
/// What listing a string for the pruner is reckoned at.
const STRING_NANOS: u64 = 50;
/// Tables are made when the work has reached their cost divided by this. Each rung saves most of
/// the work that follows, and work so far is the best sign of work to come.
const EAGERNESS: u64 = 4;
/// Before this much work, even planning would not pay.
const MIN_WORK_NANOS: u64 = 200_000;

/// Everything that a search for one target looks up.
pub(super) struct Kit {
    /// The partition, and its mirror image if it has one.
    pub views: Vec<View>,
    pub pruner: Pruner,
    /// The most tiles in a group.
    size: usize,
    pub bytes: u64,
}

impl Kit {
    pub fn new(target: Target, view: View, proceed: Proceed<'_>) -> Result<Self, StopReason> {
        let groups = view.partition();
        let size = groups.iter().map(|group| group.count_ones() as usize).max().unwrap_or(0);
        let pruner = Pruner::new(target.grid, pruned_length(size), proceed)?;
        let bytes = view.bytes() + pruner.bytes();
        let mirror =
            target.mirror(&groups).map(|mirror| View::new(target, &mirror, &view.tables()));
        Ok(Self { views: [view].into_iter().chain(mirror).collect(), pruner, size, bytes })
    }
}

/// The longest redundant strings worth refusing beside groups of `size` tiles. Beyond 12, the
/// automaton grows fivefold for 6% fewer nodes.
fn pruned_length(size: usize) -> usize {
    (2 * size).clamp(6, 12)
}

/// A set of tables that a ladder could climb to.
pub(super) struct Rung {
    size: usize,
    plan: Plan,
}

/// The tables for one target and memory limit, and the work done with them on all boards.
pub(super) struct Ladder {
    target: Target,
    memory: u64,
    kit: Mutex<Arc<Kit>>,
    expanded: AtomicU64,
    rungs: OnceLock<Vec<Rung>>,
    /// The system has refused memory to a rung of this size.
    ceiling: AtomicUsize,
    climbing: Mutex<()>,
}

impl Ladder {
    /// Starts with groups of one tile, which is Manhattan distance.
    pub fn new(target: Target, memory: u64) -> Result<Self, StopReason> {
        let supply = Supply { at_hand: &[], cache: None, saving: Saving::Unasked, threads: 1 };
        let plan = Plan::new(target, compact_groups(target, 1));
        let view = plan.carry_out(&supply, &mut |_| Ok(())).map_err(stop_reason)?;
        Ok(Self {
            target,
            memory,
            kit: Mutex::new(Arc::new(Kit::new(target, view, &mut || Ok(()))?)),
            expanded: AtomicU64::new(0),
            rungs: OnceLock::new(),
            ceiling: AtomicUsize::new(usize::MAX),
            climbing: Mutex::new(()),
        })
    }

    /// The best so far.
    pub fn kit(&self) -> Arc<Kit> {
        Arc::clone(&lock(&self.kit))
    }

    pub fn tables(&self) -> Vec<Arc<Table>> {
        self.kit().views[0].tables()
    }

    pub fn record(&self, expanded: u64) {
        self.expanded.fetch_add(expanded, Relaxed);
    }

    /// Whether there has been enough work to ask [`Ladder::choose`], and a rung is left.
    pub fn may_climb(&self, kit: &Kit, expected: u64) -> bool {
        self.work(expected) >= MIN_WORK_NANOS
            && self.rungs().last().is_some_and(|top| top.size > kit.size)
    }

    /// The highest rung that the work so far and `expected` more expansions justify, and that
    /// fits the memory and half of `time_left`; with what it costs, in expansions.
    pub fn choose(
        &self,
        kit: &Kit,
        expected: u64,
        supply: &Supply<'_>,
        time_left: Option<Duration>,
    ) -> Option<(&Rung, u64)> {
        let higher = self.rungs().iter().rev().take_while(|rung| rung.size > kit.size);
        let fits = |rung: &&Rung| {
            rung.size < self.ceiling.load(Relaxed) && self.peak_bytes(kit, rung) <= self.memory
        };
        higher.filter(fits).find_map(|rung| {
            let cost = rung.plan.cost(supply) + STRING_NANOS * self.strings(rung);
            let time = Duration::from_nanos(2 * cost / supply.threads as u64);
            let pays = cost / EAGERNESS <= self.work(expected);
            (pays && time_left.is_none_or(|left| time < left))
                .then_some((rung, cost / EXPANSION_NANOS))
        })
    }

    /// The most memory held on the way from `kit` to `rung`.
    pub fn peak_bytes(&self, kit: &Kit, rung: &Rung) -> u64 {
        kit.bytes + rung.plan.peak_bytes() + 40 * self.strings(rung)
    }

    /// Makes `rung` the ladder's kit. Returns false at once if another thread is climbing.
    pub fn climb(
        &self,
        rung: &Rung,
        supply: &Supply<'_>,
        progress: &dyn Fn(TableProgress),
        proceed: Proceed<'_>,
    ) -> Result<bool, StopReason> {
        let _climbing = match self.climbing.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(guard)) => guard.into_inner(),
            Err(TryLockError::WouldBlock) => return Ok(false),
        };
        if rung.size <= self.kit().size {
            return Ok(true);
        }
        let view = rung.plan.carry_out(supply, &mut |report| {
            if !rung.plan.is_trivial() {
                progress(report);
            }
            proceed()
        });
        match view.map_err(stop_reason).and_then(|view| Kit::new(self.target, view, proceed)) {
            Ok(kit) => *lock(&self.kit) = Arc::new(Kit { size: rung.size, ..kit }),
            // The search goes on with the tables it has.
            Err(StopReason::Memory) => self.ceiling.store(rung.size, Relaxed),
            Err(reason) => return Err(reason),
        }
        Ok(true)
    }

    fn work(&self, expected: u64) -> u64 {
        (self.expanded.load(Relaxed) + expected).saturating_mul(EXPANSION_NANOS)
    }

    fn strings(&self, rung: &Rung) -> u64 {
        Pruner::strings(self.target.grid, pruned_length(rung.size))
    }

    fn rungs(&self) -> &[Rung] {
        self.rungs.get_or_init(|| {
            let sizes = 3..=largest_group(self.target.grid);
            let mut layouts: Vec<_> =
                sizes.map(|size| (size, compact_groups(self.target, size))).collect();
            layouts.dedup_by(|(_, larger), (_, smaller)| larger == smaller);
            let rung = |(size, groups)| Rung { size, plan: Plan::new(self.target, groups) };
            layouts.into_iter().map(rung).collect()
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
