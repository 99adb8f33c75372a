//! The public strategy.

use std::fmt;
use std::sync::Arc;

use super::ida_star::Iterations;
use super::progress::IterationProgress;
use super::store::Store;
use super::table_set::TableSet;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::npuzzle::heuristics::LinearConflict;
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;
use crate::npuzzle::tables::{Labels, PatternDatabase, TableCache, TableProgress};
use crate::platform::threads;
use crate::search::{Limits, Monitor, SearchResult, SearchStrategy, Worker};
use crate::solution::Solution;
use crate::strategy::IdaStar;

/// The fastest way to a shortest solution of a sliding puzzle: threaded IDA* on pattern databases.
///
/// It starts with no tables and makes larger ones when the work on this board and earlier boards
/// justifies them, within the search's limits. So reuse one solver for all your boards. Threads can
/// share it, and clones share its tables. Beyond 25 cells it is [`IdaStar`] with
/// [`LinearConflict`].
///
/// Every solution is optimal. When stopped it reports a lower bound. Observers see its iterations
/// and bounds but no single nodes. With one thread and the same tables, its solution and counts
/// are the same every time.
///
/// ```
/// use statewalk::SearchStrategy;
/// use statewalk::npuzzle::{Goal, NPuzzle, Optimal};
///
/// let start = "14 1 9 6/4 8 12 5/7 2 3 0/10 11 13 15".parse()?;
/// let puzzle = NPuzzle::new(start, Goal::BlankFirst.board(4, 4)?)?;
/// assert_eq!(Optimal::new().solve(&puzzle)?.cost(), 45);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone)]
#[must_use]
pub struct Optimal {
    threads: usize,
    store: Store,
    fixed: Option<(PatternDatabase, Arc<TableSet>)>,
    iteration_progress: Arc<dyn Fn(IterationProgress) + Send + Sync>,
}

impl Optimal {
    /// A solver that uses every core and keeps its tables in memory only.
    pub fn new() -> Self {
        let threads = threads::count(0);
        Self {
            threads,
            store: Store::new(threads),
            fixed: None,
            iteration_progress: Arc::new(drop),
        }
    }

    /// Sets how many threads search one board. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads::count(threads);
        self
    }

    /// Sets how many threads build tables. The default, 0, is one for each core.
    pub fn table_threads(mut self, threads: usize) -> Self {
        self.store.threads = threads::count(threads);
        self
    }

    /// Loads tables from `cache`, and saves the tables that it builds there. They stay below 500 MB
    /// for one goal. If the cache is damaged or cannot be written, the tables are rebuilt.
    pub fn cache(mut self, cache: TableCache) -> Self {
        self.store.cache = Some(cache);
        self
    }

    /// Uses `tables` and no others, and so refuses any other goal.
    pub fn tables(mut self, tables: PatternDatabase) -> Self {
        let (labels, view) = tables.parts();
        let worker = &mut Worker::alone(&Limits::new());
        let set = TableSet::new(labels.target, &[view.partition()], view.tables(), worker);
        self.fixed = Some((tables, Arc::new(set.expect("nothing stops it"))));
        self
    }

    /// Calls `progress`, up to several times a millisecond, on the thread whose search is making
    /// tables. The count restarts for each larger set of tables. Sets that take only milliseconds
    /// are not reported.
    pub fn progress(mut self, progress: impl Fn(TableProgress) + Send + Sync + 'static) -> Self {
        self.store.progress = Arc::new(progress);
        self
    }

    /// Calls `progress` some tens of times a second during a long iteration, on the thread that
    /// began the search.
    pub fn iteration_progress(
        mut self,
        progress: impl Fn(IterationProgress) + Send + Sync + 'static,
    ) -> Self {
        self.iteration_progress = Arc::new(progress);
        self
    }

    fn search(
        &self,
        puzzle: &NPuzzle,
        labels: &Labels,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Vec<Move>, SearchError> {
        let mut search = Iterations::new(puzzle, labels, self.threads, &*self.iteration_progress);
        if let Some((_, tables)) = &self.fixed {
            return Ok(search.run(tables, None, monitor)?.expect("only new tables interrupt it"));
        }
        let supply = self.store.supply(labels.target, monitor.memory_limit())?;
        loop {
            if let Some(moves) = search.run(&supply.upgrades.current(), Some(&supply), monitor)? {
                return Ok(moves);
            }
        }
    }
}

impl Default for Optimal {
    fn default() -> Self {
        Self::new()
    }
}

impl SearchStrategy<NPuzzle> for Optimal {
    fn run(&self, puzzle: &NPuzzle, monitor: &mut Monitor<'_, NPuzzle>) -> SearchResult<NPuzzle> {
        if let Some((tables, _)) = &self.fixed {
            tables.check(puzzle)?;
        }
        let Ok(labels) = Labels::new(puzzle.goal()) else {
            return IdaStar::new(LinearConflict).run(puzzle, monitor);
        };
        if !puzzle.is_solvable() {
            return Err(monitor.exhausted());
        }
        let start = puzzle.start();
        let moves = if start == puzzle.goal() {
            Vec::new()
        } else {
            self.search(puzzle, &labels, monitor)?
        };
        monitor.report_lower_bound(moves.len() as u32);
        let mut board = start.clone();
        let steps = moves.into_iter().zip(1..).map(|(step, cost)| {
            board = board.apply(step).expect("the pruner allows only legal moves");
            (step, board.clone(), cost)
        });
        Ok(Solution::new(start.clone(), steps))
    }
}

impl fmt::Debug for Optimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = self.fixed.as_ref().map(|(tables, _)| tables);
        let mut fields = formatter.debug_struct("Optimal");
        fields
            .field("threads", &self.threads)
            .field("cache", &self.store.cache)
            .field("tables", &tables);
        fields.finish_non_exhaustive()
    }
}
