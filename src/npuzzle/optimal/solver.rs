//! The strategy that users see.

use std::fmt;
use std::sync::Arc;

use super::deepening::Deepening;
use super::keeper::Store;
use super::ladder::Kit;
use crate::npuzzle::tables::Labels;
use crate::npuzzle::threads::thread_count;
use crate::npuzzle::{
    Board, LinearConflict, Move, NPuzzle, PatternDatabase, TableCache, TableProgress,
};
use crate::{Heuristic, IdaStar, Monitor, SearchError, SearchResult, SearchStrategy, Solution};

/// The fastest way to a shortest solution of a sliding puzzle: threaded IDA* on pattern databases.
///
/// It starts with no tables and makes ever larger ones as the work on this board and earlier ones
/// justifies, within the search's limits. So keep one value for all your boards; threads can share
/// it, and clones share its tables. Beyond 25 cells it is [`IdaStar`] with [`LinearConflict`].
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
    fixed: Option<(PatternDatabase, Arc<Kit>)>,
}

impl Optimal {
    /// A solver that uses every core and keeps its tables in memory only.
    pub fn new() -> Self {
        let threads = thread_count(0);
        Self { threads, store: Store::new(threads), fixed: None }
    }

    /// Sets how many threads search one board. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = thread_count(threads);
        self
    }

    /// Sets how many threads build tables. The default, 0, is one for each core.
    pub fn table_threads(mut self, threads: usize) -> Self {
        self.store.threads = thread_count(threads);
        self
    }

    /// Loads tables from `cache`, and saves there those it builds, which stay below 500 MB for a
    /// goal. A cache that is damaged or cannot be written costs only time.
    pub fn cache(mut self, cache: TableCache) -> Self {
        self.store.cache = Some(cache);
        self
    }

    /// Uses `tables` and no others, and so refuses any other goal.
    pub fn tables(mut self, tables: PatternDatabase) -> Self {
        let (labels, view) = tables.parts();
        let kit = Kit::new(labels.target, view.clone(), &mut || Ok(())).expect("nothing stops it");
        self.fixed = Some((tables, Arc::new(kit)));
        self
    }

    /// Calls `progress`, up to several times a millisecond, on the thread whose search is making
    /// tables. It starts afresh for each larger set, and skips those that take milliseconds.
    pub fn progress(mut self, progress: impl Fn(TableProgress) + Send + Sync + 'static) -> Self {
        self.store.progress = Arc::new(progress);
        self
    }

    fn search(
        &self,
        labels: &Labels,
        start: &Board,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Vec<Move>, SearchError> {
        let mut search = Deepening::new(labels.target, labels.position(start), self.threads);
        if let Some((_, kit)) = &self.fixed {
            return Ok(search.run(kit, monitor, None)?.expect("only a keeper interrupts it"));
        }
        let keeper = self.store.keeper(labels.target, monitor.memory_limit())?;
        loop {
            if let Some(moves) = search.run(&keeper.ladder.kit(), monitor, Some(&keeper))? {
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
        let moves =
            if start == puzzle.goal() { Vec::new() } else { self.search(&labels, start, monitor)? };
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
