//! The order in which a [`Shortener`](super::Shortener) tries its methods.

use super::budget::Budget;
use super::descent::{Descent, MAX_CELLS, MAX_WIDTH};
use super::grid::Grid;
use super::peel::peel;
use super::stir::stir;
use super::stretch::{cut, splice};
use super::{FIRST_DEPTH, Shortened, construct};
use crate::npuzzle::split_mix::SplitMix;
use crate::npuzzle::{LinearConflict, Move, NPuzzle};
use crate::{Heuristic, IdaStar, Search, SearchError, StopReason};

/// A proof is worth trying for only if the best solution is this near the lower bound.
const PROVABLE_GAP: usize = 12;
/// The stretches that are solved again have from this many moves to twice as many.
const STRETCH: usize = 60;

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
            moves: construct(grid.clone(), &budget.lend(0.7, 1, 0)),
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
        let first_cost = self.budget.used();
        self.prove(0.02, 1_000_000)?;
        if self.grid.size().area() <= MAX_CELLS {
            self.widen()?;
        } else {
            let expansions = (self.best.moves.len() * self.threads) << (FIRST_DEPTH - 1);
            self.deepen(first_cost.max(self.budget.part_for(expansions as u64)))?;
        }
        // Each pass cuts the solution in other places, and searches wider.
        let (mut numbers, mut width) = (SplitMix(0), 16);
        while self.budget.used() < 1.0 {
            let length = STRETCH + numbers.below(STRETCH);
            self.polish(1 + numbers.below(length), length, width)?;
            width = MAX_WIDTH.min(width + width / 2);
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

    /// Solves the whole board with ever wider beams. The last take most of the budget, since a
    /// wide beam does better than many narrow ones.
    fn widen(&mut self) -> Result<(), End> {
        const GROWTH: usize = 8;
        let (mut max_width, mut has_tried_proof) = (64, false);
        loop {
            let used = self.budget.used();
            self.descend(max_width)?;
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
            let is_last = affordable < 20 * GROWTH * max_width;
            // The last beams set their own pace, so theirs is only a generous cap.
            max_width = MAX_WIDTH.min(if is_last { 2 * affordable } else { GROWTH * max_width });
        }
    }

    /// Runs a different beam on each thread. One from each end does better than one of twice the
    /// width, so a lone thread runs two in turn.
    fn descend(&mut self, max_width: usize) -> Result<(), End> {
        /// Of what is left of the budget. The rest is a margin for a machine that slows down.
        const SHARE: f64 = 0.96;
        let shares: &[f64] = if self.threads == 1 { &[SHARE / 2.0, SHARE] } else { &[SHARE] };
        let seed = self.take_seeds();
        for (&share, seed) in shares.iter().zip(seed..) {
            let (known, until, grid) =
                (self.best.moves.len(), self.budget.after(share), &self.grid);
            let results = self.budget.round(self.threads, |index, budget| {
                Descent { known, max_width, until, seed: seed + index as u64 }.run(grid, budget)
            });
            self.offer_all(results)?;
        }
        Ok(())
    }

    /// Stirs the board afresh, looking ever farther ahead. `cost` is the part of the budget that
    /// the first solution took, or would have if its expansions counted.
    fn deepen(&mut self, mut cost: f64) -> Result<(), End> {
        /// Looking farther gains next to nothing.
        const LAST_DEPTH: u32 = 10;
        for depth in (FIRST_DEPTH + 2..=LAST_DEPTH).step_by(2) {
            // Two more moves ahead take four times as long.
            let used = self.budget.used();
            if 4.0 * cost > 0.7 * (1.0 - used) {
                break;
            }
            let (seed, grid) = (self.take_seeds(), &self.grid);
            let results = self.budget.round(self.threads, |index, budget| {
                let mut grid = grid.clone();
                let mut moves = Vec::new();
                stir(&mut grid, &mut moves, (depth, seed + index as u64), budget)?;
                peel(grid, &mut moves);
                Ok(Some(moves))
            });
            self.offer_all(results)?;
            cost = self.budget.used() - used;
        }
        Ok(())
    }

    /// Solves each stretch of the best solution again.
    fn polish(&mut self, first: usize, length: usize, max_width: usize) -> Result<(), End> {
        let (seed, threads, solution) = (self.take_seeds(), self.threads, &self.best.moves);
        let results = self.budget.round(threads, |index, budget| {
            let mut found = Vec::new();
            let mut stretches =
                cut(solution, first, length).skip(index).step_by(threads).zip(seed..);
            let outcome = stretches.try_for_each(|(stretch, seed)| {
                let descent = Descent { known: stretch.moves.len(), max_width, until: 1.0, seed };
                let shortcut = descent.run(&stretch.grid(solution), budget)?;
                found.extend(shortcut.map(|shortcut| (stretch.moves, shortcut)));
                Ok(())
            });
            (found, outcome.map(|()| None))
        });
        let (found, mut outcomes): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let moves = splice(solution, found.concat());
        outcomes.push(Ok(Some(moves)));
        self.offer_all(outcomes)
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
