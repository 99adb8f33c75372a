//! The tables that a solver has made, shared by all its searches.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::ladder::{Kit, Ladder, lock};
use crate::npuzzle::tables::{Saving, Supply, Target};
use crate::npuzzle::{NPuzzle, TableCache, TableProgress};
use crate::{Monitor, SearchError, StopReason};

/// A search waits for tables that another thread is making only if its next iteration would take
/// at least their cost divided by this.
const PATIENCE: u64 = 50;

/// By target and memory limit.
type Ladders = FxHashMap<(Target, u64), Arc<Ladder>>;

/// A solver's tables for every goal, and its means of making more.
#[derive(Clone)]
pub(super) struct Store {
    pub threads: usize,
    pub cache: Option<TableCache>,
    pub progress: Arc<dyn Fn(TableProgress) + Send + Sync>,
    ladders: Arc<Mutex<Ladders>>,
}

impl Store {
    pub fn new(threads: usize) -> Self {
        Self { threads, cache: None, progress: Arc::new(drop), ladders: Arc::default() }
    }

    pub fn keeper(&self, target: Target, memory: Option<usize>) -> Result<Keeper<'_>, StopReason> {
        let memory = memory.map_or(u64::MAX, |bytes| bytes as u64);
        let mut ladders = lock(&self.ladders);
        let ladder = match ladders.entry((target, memory)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Arc::new(Ladder::new(target, memory)?)),
        };
        Ok(Keeper { store: self, ladder: Arc::clone(ladder) })
    }
}

/// One search's access to the store.
pub(super) struct Keeper<'a> {
    store: &'a Store,
    pub ladder: Arc<Ladder>,
}

impl Keeper<'_> {
    /// Whether there is a better kit than `kit`, after making or waiting for one if an iteration
    /// of `expected` expansions calls for it.
    pub fn has_better(
        &self,
        kit: &Kit,
        expected: u64,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<bool, SearchError> {
        if self.ladder.may_climb(kit, expected) {
            let began = Instant::now();
            let climbed = self.climb(expected, monitor);
            monitor.report_setup(began.elapsed());
            climbed?;
        }
        Ok(!std::ptr::eq(kit, &*self.ladder.kit()))
    }

    fn climb(&self, expected: u64, monitor: &mut Monitor<'_, NPuzzle>) -> Result<(), SearchError> {
        let Self { store, ladder } = self;
        // Symmetric goals, and rungs that keep a group, share tables.
        let at_hand: Vec<_> =
            lock(&store.ladders).values().flat_map(|ladder| ladder.tables()).collect();
        let (cache, threads) = (store.cache.as_ref(), store.threads);
        let supply = Supply { at_hand: &at_hand, cache, saving: Saving::Unasked, threads };
        loop {
            let kit = ladder.kit();
            let Some((rung, cost)) = ladder.choose(&kit, expected, &supply, monitor.time_left())
            else {
                return Ok(());
            };
            monitor.report_memory(ladder.peak_bytes(&kit, rung) as usize)?;
            let mut worker = monitor.worker();
            let climbed =
                ladder.climb(rung, &supply, &*store.progress, &mut || worker.count(0, 0))?;
            if climbed || expected < cost / PATIENCE {
                return Ok(());
            }
            monitor.check()?;
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
