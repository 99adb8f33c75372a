//! Runs the chosen strategy on one board after another, sharing its tables.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use anyhow::Result;
use statewalk::npuzzle::{
    Board, Manhattan, Move, NPuzzle, Optimal, Partition, PatternDatabase, PatternDatabaseBuilder,
    Shortener, TableError,
};
use statewalk::{
    CancelToken, Event, Heuristic, Limits, Report, Search, SearchError, Stats, StopReason,
};

use crate::answer::{Answer, Status};
use crate::format::Record;
use crate::options::Options;
use crate::progress::{Display, News};
use crate::resources::Resources;
use crate::shortest::{Shortest, Wanted};
use crate::strategies::{AnyHeuristic, Recipe, Strategy, StrategyName};
use crate::watch::Recorder;

/// Up to this many cells, a shortest solution is usually a matter of seconds.
const MAX_EASY_CELLS: usize = 16;
/// What `auto` spends without `--time-limit`, on boards up to that size and on larger ones.
const EASY_BUDGET: Duration = Duration::from_secs(60);
const LARGE_BUDGET: Duration = Duration::from_secs(5);
const MAX_TABLE_CELLS: usize = 25;
/// Beyond this Manhattan distance, where most random 24-puzzles lie, a proof takes too long to try.
const MAX_PROVABLE_DISTANCE: u32 = 60;

pub struct Solver<'a> {
    options: &'a Options,
    description: String,
    /// For each goal that needs tables, its engine or the reason why the tables were not finished.
    /// The key `None` serves all other goals.
    engines: HashMap<Option<Board>, Result<Engine, StopReason>>,
    limits: Limits,
    cancel: CancelToken,
    /// What the memory limit leaves for searching.
    memory: usize,
    boards_at_once: usize,
    threads_per_board: usize,
    news: News,
}

struct Engine {
    strategy: Strategy,
    /// Gives the h that text shows.
    heuristic: AnyHeuristic,
}

impl<'a> Solver<'a> {
    /// Prepares to solve a board for each of `goals`, while the caller holds `held` bytes.
    pub fn new<'g>(
        options: &'a Options,
        goals: impl ExactSizeIterator<Item = &'g Board> + Clone,
        held: usize,
        cancel: &CancelToken,
        display: &Display,
    ) -> Result<Self> {
        let Options { recipe, resources, .. } = options;
        let threads = resources.threads();
        let is_threaded = !recipe.strategy.is_generic();
        // One large board keeps every thread busy. On a single thread, it would hold up the batch.
        let boards_at_once =
            match is_threaded && !goals.clone().all(is_easy) || recipe.strategy.is_parallel() {
                true => 1,
                false => goals.len().clamp(1, threads),
            };
        let threads_per_board = threads / boards_at_once;
        let (limits, memory) = (resources.limits(cancel), resources.memory().saturating_sub(held));
        let optimal = optimal_solver(resources, threads_per_board, display);

        let (mut engines, mut room) = (HashMap::new(), memory);
        for goal in goals {
            let Entry::Vacant(entry) = engines.entry(tables_goal(recipe, goal)) else { continue };
            let build =
                || make_tables(goal, recipe, resources, limits.clone().memory(room), display);
            let engine = match recipe.needs_tables().then(build).transpose() {
                Err(TableError::Stopped(reason)) => Err(reason),
                tables => {
                    let tables = tables?;
                    room = room
                        .saturating_sub(tables.as_ref().map_or(0, PatternDatabase::bytes) as usize);
                    let strategy = recipe.make(tables.as_ref(), threads_per_board, &optimal);
                    Ok(Engine { strategy, heuristic: recipe.heuristic(tables.as_ref()) })
                }
            };
            entry.insert(engine);
        }
        // The optimal solver counts its tables, which all boards share, as its own memory.
        let memory_per_board = if is_threaded { memory } else { room / boards_at_once };
        Ok(Self {
            options,
            description: recipe.description(),
            engines,
            limits: limits.memory(memory_per_board),
            cancel: cancel.clone(),
            memory,
            boards_at_once,
            threads_per_board,
            news: display.news(),
        })
    }

    /// How many threads should call [`solve`](Self::solve).
    pub fn boards_at_once(&self) -> usize {
        self.boards_at_once
    }

    /// Solves `puzzle`, and shows the search of a generic strategy to `recorder`.
    pub fn solve(&self, puzzle: &NPuzzle, recorder: Option<&mut Recorder>) -> Result<Answer> {
        if !puzzle.is_solvable() {
            return Ok(Answer::at_once(Status::Unsolvable));
        }
        let answer = match (self.engine(puzzle), recorder) {
            (Err(reason), _) => Answer::at_once(Status::Stopped(reason)),
            (Ok(engine), Some(recorder)) => {
                let search = Search::new(puzzle)
                    .limits(self.limits.clone())
                    .max_cost(self.options.recipe.max_cost());
                let report = search.observer(|event| recorder.record(event)).run(&engine.strategy);
                let is_informed = self.options.recipe.strategy.uses_heuristic();
                let h =
                    |board: &Board| is_informed.then(|| engine.heuristic.estimate(puzzle, board));
                report.result.iter().for_each(|solution| recorder.mark(solution, h));
                self.answer(report)?
            }
            (Ok(engine), None) if self.options.recipe.strategy == StrategyName::Auto => {
                self.auto(puzzle, engine)?
            }
            (Ok(engine), None) => self.search(puzzle, engine, self.limits.clone())?,
        };
        match self.options.solutions {
            Some(wanted @ (Wanted::All | Wanted::Count)) if answer.moves().is_some() => {
                self.add_shortest(puzzle, answer, wanted)
            }
            _ => Ok(answer),
        }
    }

    fn engine(&self, puzzle: &NPuzzle) -> Result<&Engine, StopReason> {
        self.engines[&tables_goal(&self.options.recipe, puzzle.goal())]
            .as_ref()
            .map_err(|&reason| reason)
    }

    fn heuristic(&self, puzzle: &NPuzzle) -> &dyn Heuristic<NPuzzle> {
        match puzzle.is_solvable().then(|| self.engine(puzzle)) {
            Some(Ok(engine)) => &*engine.heuristic,
            _ => &Manhattan,
        }
    }

    /// Finds the other shortest solutions, in the time that finding the first has left.
    fn add_shortest(&self, puzzle: &NPuzzle, mut first: Answer, wanted: Wanted) -> Result<Answer> {
        let Options { recipe, resources, .. } = self.options;
        let time = resources.time_limit.map(|time| time.saturating_sub(first.stats.elapsed));
        let limits = time.into_iter().fold(self.limits.clone(), Limits::time);
        let order = recipe.order.as_ref().filter(|_| wanted == Wanted::All).map(|order| &order[..]);
        let began = Instant::now();
        let shortest = Shortest::find(puzzle, self.heuristic(puzzle), limits, &self.cancel, order);
        first.stats.elapsed += began.elapsed();
        match shortest {
            Ok(shortest) => Ok(Answer { shortest: Some(shortest), ..first }),
            Err(SearchError::Stopped(reason)) => {
                Ok(Answer { status: Status::Stopped(reason), ..first })
            }
            Err(error) => Err(error.into()),
        }
    }

    pub fn record<'r>(
        &'r self,
        index: Option<usize>,
        puzzle: &'r NPuzzle,
        answer: &'r Answer,
    ) -> Record<'r> {
        let (mover, style) = (self.options.notation.mover, self.options.style);
        let (heuristic, method) = (self.heuristic(puzzle), &self.description);
        Record { index, puzzle, answer, mover, style, heuristic, method }
    }

    fn search(&self, puzzle: &NPuzzle, engine: &Engine, limits: Limits) -> Result<Answer> {
        let is_optimal_solver = !self.options.recipe.strategy.is_generic();
        let mut search =
            Search::new(puzzle).limits(limits).max_cost(self.options.recipe.max_cost());
        // Any search without tables shows an observer every node, and is slowed by that.
        if is_optimal_solver && has_tables(puzzle.goal()) && self.boards_at_once == 1 {
            search = search.observer(|event| {
                if let Event::LowerBound { bound, .. } = event {
                    self.news.lower_bound(bound);
                }
            });
        }
        let report = search.run(&engine.strategy);
        self.news.clear();
        self.answer(report)
    }

    fn answer(&self, report: Report<Board, Move, u32>) -> Result<Answer> {
        let recipe = &self.options.recipe;
        let mut lower_bound = report.lower_bound.map(|bound| bound as usize);
        let status = match report.result {
            Ok(solution) => {
                if !recipe.strategy.is_generic() || recipe.is_optimal() {
                    lower_bound = Some(solution.actions().len());
                }
                Status::Solved(solution.actions().to_vec())
            }
            Err(SearchError::Stopped(StopReason::Cost)) => Status::Stopped(StopReason::Depth),
            Err(SearchError::Stopped(reason)) => Status::Stopped(reason),
            Err(error) => return Err(error.into()),
        };
        let stats =
            if recipe.strategy.is_generic() { report.stats } else { no_lists(report.stats) };
        Ok(Answer::new(status, lower_bound, stats))
    }

    /// A shortest solution if there is time to find one, and otherwise a short one.
    fn auto(&self, puzzle: &NPuzzle, engine: &Engine) -> Result<Answer> {
        let goal = puzzle.goal();
        let default = if is_easy(goal) { EASY_BUDGET } else { LARGE_BUDGET };
        let tenth = self.options.resources.time_limit.unwrap_or(default) / 10;
        let is_near = || Manhattan.estimate(puzzle, puzzle.start()) <= MAX_PROVABLE_DISTANCE;
        let tenths_for_proof = match is_easy(goal) {
            true => 9,
            false if has_tables(goal) && is_near() => 4,
            false => return self.shorten(puzzle, tenth * 10),
        };
        let limits = self.limits.clone().time(tenth * tenths_for_proof);
        let attempt = self.search(puzzle, engine, limits)?;
        match attempt.status {
            Status::Stopped(_) => {
                Ok(self.shorten(puzzle, tenth * (10 - tenths_for_proof))?.after(&attempt))
            }
            _ => Ok(attempt),
        }
    }

    fn shorten(&self, puzzle: &NPuzzle, time: Duration) -> Result<Answer> {
        let memory = self.memory / self.boards_at_once;
        let news = self.news.clone();
        let best = Shortener::new()
            .threads(self.threads_per_board)
            .limits(self.limits.clone().time(time).memory(memory))
            .progress(move |best| news.length(best.moves.len()))
            .solve(puzzle)?;
        self.news.clear();
        let lower_bound = Some(best.lower_bound as usize);
        Ok(Answer::new(Status::Solved(best.moves), lower_bound, no_lists(best.stats)))
    }
}

/// The puzzle's own solvers keep no OPEN list, and their peaks count only reserved space, so those
/// figures are cleared.
fn no_lists(mut stats: Stats) -> Stats {
    (stats.peak_open, stats.peak_stored) = (0, 0);
    stats
}

/// An engine without tables of its own serves every goal.
fn tables_goal(recipe: &Recipe, goal: &Board) -> Option<Board> {
    recipe.needs_tables().then(|| goal.clone())
}

fn is_easy(goal: &Board) -> bool {
    goal.tiles().len() <= MAX_EASY_CELLS
}

fn has_tables(goal: &Board) -> bool {
    goal.tiles().len() <= MAX_TABLE_CELLS
}

/// The optimal solver, with `threads` for each board and the user's cache.
pub fn optimal_solver(resources: &Resources, threads: usize, display: &Display) -> Optimal {
    let (tables, search) = (display.news(), display.news());
    let optimal = Optimal::new()
        .threads(threads)
        .table_threads(resources.threads())
        .progress(move |progress| tables.tables(progress))
        .iteration_progress(move |progress| search.iteration(progress));
    resources.cache.cache().into_iter().fold(optimal, Optimal::cache)
}

/// Loads or builds the tables that `recipe` needs for `goal`.
pub fn make_tables(
    goal: &Board,
    recipe: &Recipe,
    resources: &Resources,
    limits: Limits,
    display: &Display,
) -> Result<PatternDatabase, TableError> {
    let builder =
        || table_builder(goal, recipe.partition.as_ref(), resources, limits.clone(), display);
    match resources.cache.cache().ok().map(|cache| builder().cache(cache).build()) {
        // If the cache cannot be written, build the tables without it.
        None | Some(Err(TableError::Io { .. })) => builder().build(),
        Some(built) => built,
    }
}

/// Tables for `goal` as the options ask for them, with no cache yet.
pub fn table_builder<'a>(
    goal: &'a Board,
    partition: Option<&Partition>,
    resources: &Resources,
    limits: Limits,
    display: &Display,
) -> PatternDatabaseBuilder<'a> {
    let news = display.news();
    let builder = PatternDatabase::builder(goal).threads(resources.threads()).limits(limits);
    let builder = builder.progress(move |progress| news.tables(progress));
    partition.cloned().into_iter().fold(builder, PatternDatabaseBuilder::partition)
}
