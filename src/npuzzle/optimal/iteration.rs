//! How threads share one iteration.
//!
//! A large iteration is cut into subtrees that threads take in turn. Those that came nearest the
//! goal last time go first, which finds a solution early in the last iteration.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::depth_first::{DepthFirst, MAX_BATCH, Path, Subtree};
use super::node::{Context, PuzzleNode};
use crate::error::{SearchError, StopReason};
use crate::npuzzle::puzzle::NPuzzle;
use crate::platform::threads;
use crate::search::{Monitor, Worker};

/// Subtrees are about this many expansions, enough to keep their batches full.
const SUBTREE: u64 = 8_000;
/// More subtrees than this for each thread balance no better.
const MAX_SUBTREES: u64 = 2_000;
/// An iteration gets a thread for every this many expansions, which is enough work to be worth
/// starting one.
const WORK_PER_THREAD: u64 = 20_000;
/// How many batches come between two reports of progress: some tens of milliseconds.
const REPORT_EVERY: u64 = 1 << 13;

/// How one iteration is divided.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    bound: usize,
    threads: usize,
    subtrees: usize,
    batch: usize,
}

impl Iteration {
    /// Divides about `expected` expansions so that they fit the memory limit beside the tables.
    pub fn new<const GROUPS: usize>(
        bound: u32,
        expected: u64,
        threads: usize,
        table_bytes: u64,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Self, SearchError> {
        let bound = bound as usize;
        let mut threads = threads.min((expected / WORK_PER_THREAD).max(1) as usize);
        let mut subtrees = (expected / SUBTREE).clamp(1, MAX_SUBTREES * threads as u64) as usize;
        // The last iteration runs a batch past the goal at every depth.
        let mut batch = (expected / 64).clamp(32, MAX_BATCH as u64) as usize;
        loop {
            let nodes = 2 * (threads * bound * batch + subtrees);
            let bytes =
                threads * DepthFirst::<GROUPS>::BYTES + nodes * size_of::<PuzzleNode<GROUPS>>();
            match monitor.report_memory(table_bytes as usize + bytes) {
                Ok(()) => {
                    monitor.report_size(nodes, nodes);
                    return Ok(Self { bound, threads, subtrees, batch });
                }
                Err(error) if batch == 1 => return Err(error),
                Err(_) => {
                    monitor.forget_refused_memory();
                    (threads, subtrees) = (threads.div_ceil(2), subtrees.div_ceil(2));
                    batch /= 2;
                }
            }
        }
    }

    /// A path from the start to the goal that is as long as the bound. `depths` orders the
    /// subtrees, and is replaced by the depths that they reach. `report` is called now and then, on
    /// this thread.
    pub fn run<'a, const GROUPS: usize>(
        self,
        context: &Context<'a, GROUPS>,
        search: &mut DepthFirst<'a, GROUPS>,
        depths: &mut Depths,
        mut worker: Worker,
        report: &dyn Fn(),
    ) -> Result<Option<Path>, StopReason> {
        let mut subtrees = self.split(context, search, &mut worker)?;
        subtrees.sort_by_cached_key(|subtree| Reverse(depths.nearest(&subtree.path)));

        let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = |search: &mut DepthFirst<'a, GROUPS>, report: &dyn Fn()| {
            let _guard = EndOnPanic(&is_over);
            let (mut worker, mut reached, mut batches) = (worker.clone(), Vec::new(), 0);
            let mut goes_on = || {
                batches += 1;
                if batches % REPORT_EVERY == 0 {
                    report();
                }
                !is_over.load(Relaxed)
            };
            while let Some(subtree) = subtrees.get(next.fetch_add(1, Relaxed)) {
                let result = search.search(context, subtree, self.batch, &mut worker, &mut goes_on);
                if result != Ok(None) || is_over.load(Relaxed) {
                    is_over.store(true, Relaxed);
                    return (result, Vec::new());
                }
                reached.push((&subtree.path, subtree.path.len() + search.deepest));
            }
            (Ok(None), reached)
        };
        let help = |_| work(&mut DepthFirst::new(context), &|| {});
        let shares = threads::run(self.threads, 0, || work(search, report), help);

        let (results, reached): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
        depths.0.clear();
        reached.into_iter().flatten().for_each(|(path, depth)| depths.record(path, depth));
        // A solution is returned even if another thread reached a limit.
        let found = results.iter().flatten().flatten().next().cloned();
        results.into_iter().find(|result| found.is_none() && result.is_err()).unwrap_or(Ok(found))
    }

    /// Expands layer after layer from the start, until one has enough nodes.
    fn split<'a, const GROUPS: usize>(
        self,
        context: &Context<'a, GROUPS>,
        search: &mut DepthFirst<'a, GROUPS>,
        worker: &mut Worker,
    ) -> Result<Vec<Subtree<GROUPS>>, StopReason> {
        let whole = |root| Subtree { root, path: Path::new(), remaining: self.bound };
        let mut layer = Vec::from_iter(context.start(self.bound as u32).map(whole));
        while layer.len() < self.subtrees && layer.first().is_some_and(|it| it.remaining > 1) {
            for subtree in std::mem::take(&mut layer) {
                layer.extend(search.split(context, &subtree, worker)?);
            }
        }
        Ok(layer)
    }
}

/// Stops the other threads if `report` panics, so that the caller need not wait for the whole
/// iteration.
struct EndOnPanic<'a>(&'a AtomicBool);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// For the subtrees of an iteration and their ancestors, the greatest depth reached.
#[derive(Default)]
pub(super) struct Depths(FxHashMap<Path, usize>);

impl Depths {
    /// The depth for `path` or else its nearest ancestor, and the length of the path that has it.
    fn nearest(&self, path: &[u8]) -> (usize, usize) {
        let known = |len| Some((*self.0.get(&path[..len])?, len));
        (0..=path.len()).rev().find_map(known).unwrap_or_default()
    }

    fn record(&mut self, path: &[u8], depth: usize) {
        for len in (0..=path.len()).rev() {
            match self.0.get(&path[..len]) {
                Some(&known) if known >= depth => return,
                _ => self.0.insert(path[..len].to_vec(), depth),
            };
        }
    }
}
