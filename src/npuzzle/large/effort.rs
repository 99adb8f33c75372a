//! The order in which a [`Shortener`](super::Shortener) tries its methods.

use super::budget::Budget;
use super::descent::{Descent, MAX_CELLS, MAX_WIDTH};
use super::grid::{Grid, append};
use super::peel::peel;
use super::stir::stir;
use super::stretch::{Stretch, cut};
use super::{FIRST_DEPTH, Shortened, construct};
use crate::npuzzle::random::SplitMix;
use crate::npuzzle::{LinearConflict, Move, NPuzzle};
use crate::{Heuristic, IdaStar, Search, SearchError, StopReason};

/// A proof is worth trying for only if the best solution is this near the lower bound.
const PROVABLE_GAP: usize = 12;

/// Why there is nothing more to do.
enum End {
    Optimal,
    Stopped(StopReason),
}

impl From<StopReason> for End {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

pub(super) struct Effort<'a> {
    puzzle: &'a NPuzzle,
    grid: Grid,
    threads: usize,
    budget: Budget,
    progress: &'a dyn Fn(&Shortened),
    best: Shortened,
    /// The next seed that no search has had.
    seed: u64,
}

impl<'a> Effort<'a> {
    pub(super) fn run(
        puzzle: &'a NPuzzle,
        threads: usize,
        budget: Budget,
        progress: &'a dyn Fn(&Shortened),
    ) -> Shortened {
        let grid = Grid::new(puzzle);
        let best = Shortened {
            moves: construct(grid.clone()),
            lower_bound: LinearConflict.estimate(puzzle, puzzle.start()),
            stats: budget.stats(),
            stopped: None,
        };
        progress(&best);
        let mut effort = Self { puzzle, grid, threads, budget, progress, best, seed: 0 };
        let stopped = match effort.improve() {
            Err(End::Optimal) => None,
            Err(End::Stopped(reason)) => Some(reason),
            Ok(()) => Some(effort.budget.final_reason()),
        };
        Shortened { stats: effort.budget.stats(), stopped, ..effort.best }
    }

    fn improve(&mut self) -> Result<(), End> {
        self.prove(0.02, 1_000_000)?;
        if self.grid.size().area() <= MAX_CELLS {
            self.widen()?;
        } else {
            self.deepen()?;
        }
        let mut numbers = SplitMix(0);
        let mut width = 16;
        while self.budget.used() < 1.0 {
            let length = 60 + numbers.below(60);
            self.polish(1 + numbers.below(length), length, width)?;
            width = MAX_WIDTH.min(width * 150 / 100);
        }
        Ok(())
    }

    /// Gives an optimal search `share` of the budget, but no more than `most` expansions.
    fn prove(&mut self, share: f64, most: u64) -> Result<(), End> {
        self.check()?;
        // Each expansion copies the board.
        let slowness = 1 + self.grid.size().area() as u64 / 256;
        let report = Search::new(self.puzzle)
            .limits(self.budget.lend(share, slowness, most))
            .max_cost(self.best.moves.len() as u32 - 2)
            .run(IdaStar::new(LinearConflict));
        self.budget.add(&report.stats);
        let bound = match &report.result {
            Ok(solution) => solution.cost(),
            Err(SearchError::Stopped(StopReason::Cost)) => self.best.moves.len() as u32,
            Err(_) => report.lower_bound.unwrap_or(0),
        };
        self.best.lower_bound = self.best.lower_bound.max(bound);
        self.offer(report.result.map(|solution| solution.actions().to_vec()).ok());
        self.check()
    }

    /// Solves the whole board with ever wider beams, a different one on each thread. The last
    /// takes most of the budget, since one wide beam does better than many narrow ones.
    fn widen(&mut self) -> Result<(), End> {
        const GROWTH: usize = 16;
        let (mut max_width, mut has_tried_proof) = (64, false);
        loop {
            let (used, until) = (self.budget.used(), self.budget.after(0.9));
            let (known, seed, grid) = (self.best.moves.len(), self.take_seeds(), &self.grid);
            let results = self.budget.round(self.threads, |index, budget| {
                Descent { known, max_width, until, seed: (seed + index as u64) }.run(grid, budget)
            });
            self.offer_all(results)?;
            let (cost, left) = (self.budget.used() - used, 1.0 - self.budget.used());
            if cost > left {
                return Ok(());
            }
            let gap = self.best.moves.len() - self.best.lower_bound as usize;
            if gap <= PROVABLE_GAP && !std::mem::replace(&mut has_tried_proof, true) {
                self.prove(0.3, u64::MAX)?;
            }
            // Another step is worth taking only if it leaves room for a much wider one.
            let affordable = (max_width as f64 * left / cost) as usize;
            let is_last = affordable < GROWTH * GROWTH;
            max_width = MAX_WIDTH.min(if is_last { 2 * affordable } else { GROWTH * max_width });
        }
    }

    /// Stirs the board afresh, looking ever farther ahead.
    fn deepen(&mut self) -> Result<(), End> {
        let mut depth = FIRST_DEPTH + 1;
        loop {
            let used = self.budget.used();
            let (seed, grid) = (self.take_seeds(), &self.grid);
            let results = self.budget.round(self.threads, |index, budget| {
                let mut grid = grid.clone();
                let mut moves = stir(&mut grid, depth, seed + index as u64, budget)?;
                peel(grid, &mut moves);
                Ok(Some(moves))
            });
            self.offer_all(results)?;
            depth += 2;
            if depth > 16 || self.budget.used() + 6.0 * (self.budget.used() - used) > 0.4 {
                return Ok(());
            }
        }
    }

    /// Solves each stretch of the best solution again.
    fn polish(&mut self, first: usize, length: usize, max_width: usize) -> Result<(), End> {
        let (seed, threads, solution) = (self.take_seeds(), self.threads, &self.best.moves);
        let mut shortcuts: Vec<(Stretch, Vec<Move>)> = Vec::new();
        let results = self.budget.round(threads, |index, budget| {
            let mut found = Vec::new();
            let stretches = cut(solution, first, length).skip(index).step_by(threads);
            let outcome = stretches.into_iter().try_for_each(|stretch| {
                let (known, seed) =
                    (stretch.moves.len(), seed + (stretch.moves.start as u64 / 2) % 2);
                let descent = Descent { known, max_width, until: 1.0, seed };
                let moves = descent.run(&stretch.grid(solution), budget)?;
                found.extend(moves.map(|moves| (stretch, moves)));
                Ok::<_, StopReason>(())
            });
            (found, outcome)
        });
        let mut outcome = Ok(());
        for (found, result) in results {
            shortcuts.extend(found);
            outcome = outcome.and(result);
        }
        shortcuts.sort_by_key(|(stretch, _)| stretch.moves.start);
        let (mut moves, mut done) = (Vec::with_capacity(solution.len()), 0);
        for (stretch, shortcut) in &shortcuts {
            let steps = solution[done..stretch.moves.start].iter().chain(shortcut);
            steps.for_each(|&step| append(&mut moves, step));
            done = stretch.moves.end;
        }
        solution[done..].iter().for_each(|&step| append(&mut moves, step));
        self.offer_all(vec![Ok(Some(moves)), outcome.map(|()| None)])
    }

    /// The first of an even number of seeds, enough for a round.
    fn take_seeds(&mut self) -> u64 {
        let next = self.seed + self.threads.next_multiple_of(2) as u64;
        std::mem::replace(&mut self.seed, next)
    }

    /// Takes the best of a round's solutions, even if some of its threads were stopped.
    fn offer_all(
        &mut self,
        results: Vec<Result<Option<Vec<Move>>, StopReason>>,
    ) -> Result<(), End> {
        let stopped = results.iter().find_map(|result| result.as_ref().err().copied());
        self.offer(results.into_iter().flatten().flatten().min_by_key(Vec::len));
        self.check()?;
        stopped.map_or(Ok(()), |reason| Err(reason.into()))
    }

    fn offer(&mut self, moves: Option<Vec<Move>>) {
        if let Some(moves) = moves.filter(|moves| moves.len() < self.best.moves.len()) {
            (self.best.moves, self.best.stats) = (moves, self.budget.stats());
            (self.progress)(&self.best);
        }
    }

    fn check(&mut self) -> Result<(), End> {
        if self.best.is_optimal() {
            return Err(End::Optimal);
        }
        Ok(self.budget.spend(0)?)
    }
}
