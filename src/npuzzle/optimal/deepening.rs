//! Iterative deepening: the bounds, and how threads share an iteration.
//!
//! A large iteration is cut into subtrees that threads take in turn. Those that came nearest the
//! goal last time go first, which finds a solution early in the last iteration.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::keeper::Keeper;
use super::ladder::Kit;
use super::meter::{Budget, Meter};
use super::sweep::{Guide, MAX_BATCH, Root, Sweeper};
use crate::npuzzle::tables::{Position, Target};
use crate::npuzzle::{Move, NPuzzle};
use crate::{Monitor, SearchError, StopReason, Worker};

/// About how much larger each iteration is than the last.
const GROWTH: u64 = 6;
/// About how many times fewer nodes the next tables need.
const GAIN: u64 = 4;
/// Subtrees are about this many expansions, enough to keep their batches full.
const SUBTREE: u64 = 8_000;
/// More subtrees than this for each thread balance no better.
const MAX_SUBTREES: u64 = 2_000;
/// An iteration gets a thread for each so many expansions, which repay starting it.
const WORK_PER_THREAD: u64 = 20_000;

/// The directions of the blank from the start.
type Path = Vec<u8>;

/// A search between two iterations, where it can change tables.
pub(super) struct Deepening {
    target: Target,
    position: Position,
    threads: usize,
    /// No solution is shorter.
    bound: u32,
    /// About how many expansions the next iteration will take.
    expected: u64,
    /// For the subtrees of earlier iterations and their ancestors, the greatest depth reached.
    reach: FxHashMap<Path, usize>,
}

impl Deepening {
    pub fn new(target: Target, position: Position, threads: usize) -> Self {
        Self { target, position, threads, bound: 0, expected: 0, reach: FxHashMap::default() }
    }

    /// Searches with `kit` until it has a solution, or until `keeper` has a better kit.
    pub fn run(
        &mut self,
        kit: &Kit,
        monitor: &mut Monitor<'_, NPuzzle>,
        keeper: Option<&Keeper<'_>>,
    ) -> Result<Option<Vec<Move>>, SearchError> {
        match kit.views[0].groups.len() {
            ..=2 => self.run_padded::<2>(kit, monitor, keeper),
            3..=4 => self.run_padded::<4>(kit, monitor, keeper),
            5..=8 => self.run_padded::<8>(kit, monitor, keeper),
            _ => self.run_padded::<24>(kit, monitor, keeper),
        }
    }

    fn run_padded<const GROUPS: usize>(
        &mut self,
        kit: &Kit,
        monitor: &mut Monitor<'_, NPuzzle>,
        keeper: Option<&Keeper<'_>>,
    ) -> Result<Option<Vec<Move>>, SearchError> {
        let estimates: Option<Vec<_>> =
            kit.views.iter().map(|view| view.distance(&self.position)).collect();
        let estimates = estimates.ok_or_else(|| monitor.exhausted())?;
        self.bound = estimates.iter().copied().fold(self.bound, u32::max);
        let guide = Guide::<GROUPS>::new(self.target.grid, &kit.views, &kit.pruner);
        let mut sweeper = Sweeper::new(&guide);
        let blank = self.position.cell(self.target.blank);
        loop {
            monitor.report_lower_bound(self.bound);
            if !monitor.admit(0, self.bound)? {
                return Err(monitor.exhausted());
            }
            if let Some(keeper) = keeper
                && keeper.has_better(kit, self.expected, monitor)?
            {
                self.expected /= GAIN;
                return Ok(None);
            }
            monitor.report_iteration(Some(self.bound));
            let pace = self.pace(kit, &guide, monitor)?;
            let start = Root::new(&kit.views, &self.position, blank, &estimates, self.bound);
            let before = monitor.stats().expanded;
            let path = self.iterate(start, pace, &mut sweeper, &monitor.worker());
            let expanded = monitor.stats().expanded - before;
            keeper.inspect(|keeper| keeper.ladder.record(expanded));
            self.expected = GROWTH * expanded;
            if let Some(path) = path? {
                let moves = path.into_iter().map(|direction| Move::ALL[usize::from(direction)]);
                return Ok(Some(moves.collect()));
            }
            // Every solution has the parity of every estimate.
            self.bound += 2;
        }
    }

    /// How to run the next iteration within the memory limit.
    fn pace<const GROUPS: usize>(
        &self,
        kit: &Kit,
        guide: &Guide<'_, GROUPS>,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Pace, SearchError> {
        let expected = self.expected;
        let threads = (expected / WORK_PER_THREAD).clamp(1, self.threads as u64);
        let mut pace = Pace {
            threads: threads as usize,
            subtrees: (expected / SUBTREE).clamp(1, MAX_SUBTREES * threads) as usize,
            // The last iteration runs a batch past the goal at every level.
            batch: (expected / 64).clamp(32, MAX_BATCH as u64) as usize,
        };
        loop {
            let waiting = pace.threads * self.bound as usize * 2 * pace.batch + 2 * pace.subtrees;
            let bytes = kit.bytes as usize + guide.bytes(pace.threads, waiting);
            match monitor.report_memory(bytes) {
                Err(_) if pace.batch > 1 => {
                    pace = Pace {
                        threads: pace.threads.div_ceil(2),
                        subtrees: pace.subtrees.div_ceil(2),
                        batch: pace.batch / 2,
                    };
                }
                fits => {
                    fits?;
                    monitor.report_size(waiting, waiting);
                    return Ok(pace);
                }
            }
        }
    }

    fn iterate<const GROUPS: usize>(
        &mut self,
        start: Root<GROUPS>,
        pace: Pace,
        sweeper: &mut Sweeper<'_, GROUPS>,
        worker: &Worker,
    ) -> Result<Option<Path>, StopReason> {
        let budget = Budget::new(worker);
        let mut meter = Meter::new(worker, &budget);
        let mut roots = vec![start];
        while roots.len() < pace.subtrees && roots.first().is_some_and(|root| root.remaining > 1) {
            let mut children = Vec::new();
            for root in &roots {
                children.extend(sweeper.split(root, &mut meter)?);
            }
            roots = children;
        }
        roots.sort_by_cached_key(|root| Reverse(self.promise(&root.path)));

        let next = AtomicUsize::new(0);
        let work = |sweeper: &mut Sweeper<'_, GROUPS>, mut meter: Meter<'_>| {
            let mut reached = Vec::new();
            while let Some(root) = roots.get(next.fetch_add(1, Relaxed)) {
                match sweeper.sweep(root, pace.batch, &mut meter) {
                    Ok(None) => reached.push((&root.path, root.path.len() + sweeper.deepest)),
                    ended => {
                        budget.end();
                        return (ended, reached);
                    }
                }
            }
            (Ok(None), reached)
        };
        let guide = sweeper.guide;
        let shares = std::thread::scope(|scope| {
            let help = || work(&mut Sweeper::new(guide), Meter::new(worker, &budget));
            // If the system refuses a thread, the others do its share.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, help).ok();
            let helpers: Vec<_> = (1..pace.threads).filter_map(spawn).collect();
            let mut shares = vec![work(sweeper, meter)];
            for helper in helpers {
                shares.push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            shares
        });

        self.reach.clear();
        let mut outcome = Ok(None);
        for (ended, reached) in shares {
            match ended {
                Ok(Some(path)) => return Ok(Some(path)),
                Ok(None) | Err(StopReason::Pruned) => {}
                Err(reason) => outcome = Err(reason),
            }
            for (path, depth) in reached {
                self.remember(path, depth);
            }
        }
        outcome
    }

    /// The depth reached last time below `path`, or below its nearest ancestor that was searched.
    fn promise(&self, path: &[u8]) -> (usize, usize) {
        let known = |len| Some((*self.reach.get(&path[..len])?, len));
        (0..=path.len()).rev().find_map(known).unwrap_or_default()
    }

    fn remember(&mut self, path: &[u8], depth: usize) {
        for len in (0..=path.len()).rev() {
            match self.reach.get(&path[..len]) {
                Some(&known) if known >= depth => return,
                _ => self.reach.insert(path[..len].to_vec(), depth),
            };
        }
    }
}

/// How one iteration is divided.
#[derive(Clone, Copy)]
struct Pace {
    threads: usize,
    subtrees: usize,
    batch: usize,
}
