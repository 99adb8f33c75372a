//! Time, expansions and memory, shared out among rounds of work and the threads in each.

use std::time::Duration;
use std::{panic, thread};

use crate::platform::Instant;
use crate::search::Alarm;
use crate::{Limits, Stats, StopReason};

/// The work done when neither time nor expansions are limited: a few seconds' worth.
const DEFAULT_EXPANSIONS: u64 = 50_000_000;
/// The memory used when it is not limited.
const DEFAULT_BYTES: usize = 1 << 30;

#[derive(Clone, Debug)]
pub(super) struct Budget {
    limits: Limits,
    began: Instant,
    alarm: Alarm,
    max_expanded: u64,
    /// The expansions made before this round.
    earlier: u64,
    /// How many threads spend from copies of this budget, each at about the same rate.
    sharers: u64,
    stats: Stats,
}

impl Budget {
    pub(super) fn new(limits: &Limits) -> Self {
        let began = Instant::now();
        let unlimited = if limits.time.is_some() { u64::MAX } else { DEFAULT_EXPANSIONS };
        Self {
            limits: limits.clone(),
            began,
            alarm: Alarm::new(limits, began),
            max_expanded: limits.expansions.unwrap_or(unlimited),
            earlier: 0,
            sharers: 1,
            stats: Stats::default(),
        }
    }

    pub(super) fn stats(&self) -> Stats {
        Stats { elapsed: self.began.elapsed(), ..self.stats }
    }

    fn expanded(&self) -> u64 {
        self.earlier + self.stats.expanded * self.sharers
    }

    /// The part of the budget that is gone, from 0 to 1.
    pub(super) fn used(&self) -> f64 {
        let time = self.limits.time.map_or(0.0, |time| self.began.elapsed().div_duration_f64(time));
        time.max(self.part_for(self.expanded())).min(1.0)
    }

    /// The part of the budget that so many expansions are, leaving their time aside.
    pub(super) fn part_for(&self, expansions: u64) -> f64 {
        expansions as f64 / self.max_expanded.max(1) as f64
    }

    /// What [`used`](Self::used) will be once `share` of what is left has gone.
    pub(super) fn after(&self, share: f64) -> f64 {
        share + (1.0 - share) * self.used()
    }

    /// Why the work ends if it is left to use up the budget.
    pub(super) fn final_reason(&self) -> StopReason {
        if self.limits.time.is_some() && self.used() > self.part_for(self.expanded()) {
            StopReason::Time
        } else if self.limits.expansions.is_some() {
            StopReason::Expansions
        } else {
            StopReason::Pruned
        }
    }

    /// Takes `expansions` from the budget, before they are made.
    pub(super) fn spend(&mut self, expansions: usize) -> Result<(), StopReason> {
        self.alarm.check()?;
        if expansions as u64 * self.sharers > self.max_expanded - self.expanded() {
            return Err(self.final_reason());
        }
        self.stats.expanded += expansions as u64;
        Ok(())
    }

    pub(super) fn count_generated(&mut self, generated: usize) {
        self.stats.generated += generated as u64;
    }

    pub(super) fn count_held(&mut self, states: usize, bytes: usize) {
        self.add(&Stats {
            peak_open: states as u64,
            peak_stored: states as u64,
            peak_bytes: bytes as u64,
            ..Stats::default()
        });
    }

    /// The memory that this thread may use.
    pub(super) fn bytes(&self) -> usize {
        self.limits.memory.unwrap_or(DEFAULT_BYTES) / self.sharers as usize
    }

    /// Limits that give another search `share` of what is left, but no more than `most`
    /// expansions, where each of them is `slowness` times as slow as ours.
    pub(super) fn lend(&self, share: f64, slowness: u64, most: u64) -> Limits {
        let expansions = ((self.max_expanded - self.expanded()) as f64 * share) as u64;
        let time = |left: Duration| left.mul_f64(share);
        Limits {
            time: self.alarm.time_left().map(time),
            expansions: Some(expansions.min(most) / slowness),
            memory: Some(self.bytes()),
            ..self.limits.clone()
        }
    }

    /// Counts work that came after all that is counted so far.
    pub(super) fn add(&mut self, later: &Stats) {
        let stats = &mut self.stats;
        stats.expanded += later.expanded;
        stats.generated += later.generated;
        stats.iterations += later.iterations;
        stats.peak_open = stats.peak_open.max(later.peak_open);
        stats.peak_stored = stats.peak_stored.max(later.peak_stored);
        stats.peak_bytes = stats.peak_bytes.max(later.peak_bytes);
    }

    /// Runs `work(index, budget)` on each of `threads` threads. They share nothing meanwhile, so
    /// without a time limit the outcome does not depend on how they are scheduled.
    pub(super) fn round<T: Send>(
        &mut self,
        threads: usize,
        work: impl Fn(usize, &mut Self) -> T + Sync,
    ) -> Vec<T> {
        let run = |index| {
            let (earlier, sharers) = (self.expanded(), threads as u64);
            let mut share = Self { earlier, sharers, stats: Stats::default(), ..self.clone() };
            (work(index, &mut share), share.stats)
        };
        let (results, shares): (Vec<T>, Vec<Stats>) = thread::scope(|scope| {
            // If the system has no more threads to give, the others' results will do.
            let spawn = |index| thread::Builder::new().spawn_scoped(scope, move || run(index)).ok();
            let others: Vec<_> = (1..threads).map_while(spawn).collect();
            let joined = others.into_iter().map(|other| other.join());
            let joined =
                joined.map(|result| result.unwrap_or_else(|why| panic::resume_unwind(why)));
            [run(0)].into_iter().chain(joined).unzip()
        });
        let sum = |count: fn(&Stats) -> u64| shares.iter().map(count).sum();
        self.add(&Stats {
            expanded: sum(|stats| stats.expanded),
            generated: sum(|stats| stats.generated),
            iterations: 1,
            peak_open: sum(|stats| stats.peak_open),
            peak_stored: sum(|stats| stats.peak_stored),
            peak_bytes: sum(|stats| stats.peak_bytes),
            ..Stats::default()
        });
        results
    }
}
