//! The tables that a solver has made, shared by all its searches.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::table_set::TableSet;
use super::upgrades::{Upgrades, lock};
use crate::error::{SearchError, StopReason};
use crate::npuzzle::puzzle::NPuzzle;
use crate::npuzzle::tables::{Saving, Sources, TableCache, TableProgress, Target};
use crate::search::Monitor;

/// A search waits for tables that another thread is making only if its next iteration would take
/// at least their cost divided by this.
const PATIENCE: u64 = 50;

/// The tables for each target and memory limit.
type Made = FxHashMap<(Target, u64), Arc<Upgrades>>;

/// A solver's tables for every goal, and its means of making more.
#[derive(Clone)]
pub(super) struct Store {
    pub threads: usize,
    pub cache: Option<TableCache>,
    pub progress: Arc<dyn Fn(TableProgress) + Send + Sync>,
    made: Arc<Mutex<Made>>,
}

impl Store {
    pub fn new(threads: usize) -> Self {
        Self { threads, cache: None, progress: Arc::new(drop), made: Arc::default() }
    }

    pub fn supply(&self, target: Target, memory: Option<usize>) -> Result<Supply<'_>, StopReason> {
        let memory = memory.map_or(u64::MAX, |bytes| bytes as u64);
        let mut made = lock(&self.made);
        let upgrades = match made.entry((target, memory)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Arc::new(Upgrades::new(target, memory)?)),
        };
        Ok(Supply { store: self, upgrades: Arc::clone(upgrades) })
    }
}

/// One search's access to the store.
pub(super) struct Supply<'a> {
    store: &'a Store,
    pub upgrades: Arc<Upgrades>,
}

impl Supply<'_> {
    /// Whether there are better tables than `current`, after making or waiting for them if an iteration
    /// of `expected` expansions calls for them.
    pub fn has_better(
        &self,
        current: &TableSet,
        expected: u64,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<bool, SearchError> {
        if self.upgrades.may_pay(current, expected) {
            let began = Instant::now();
            let result = self.upgrade(expected, monitor);
            monitor.report_setup(began.elapsed());
            result?;
        }
        Ok(!std::ptr::eq(current, &*self.upgrades.current()))
    }

    fn upgrade(
        &self,
        expected: u64,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<(), SearchError> {
        let Self { store, upgrades } = self;
        // Symmetric goals, and upgrades that keep a group, share tables.
        let at_hand: Vec<_> =
            lock(&store.made).values().flat_map(|it| it.current().tables.clone()).collect();
        let (cache, threads) = (store.cache.as_ref(), store.threads);
        let sources = Sources { at_hand: &at_hand, cache, saving: Saving::Unasked, threads };
        loop {
            let current = upgrades.current();
            let Some((upgrade, cost)) =
                upgrades.choose(&current, expected, &sources, monitor.time_left())
            else {
                return Ok(());
            };
            monitor.report_memory(upgrades.peak_bytes(&current, upgrade) as usize)?;
            let is_made =
                upgrades.make(upgrade, &sources, &*store.progress, &mut monitor.worker())?;
            if is_made || expected < cost / PATIENCE {
                return Ok(());
            }
            monitor.check()?;
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
