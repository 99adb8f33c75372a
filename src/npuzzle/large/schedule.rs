//! The order in which a [`Shortener`](crate::npuzzle::Shortener) tries its methods.

use std::convert::Infallible;

use super::attempt::{Attempt, MAX_WIDTH, fits_beam};
use super::construct::construct;
use super::permutation::Permutation;
use super::retrace::{is_light, retrace};
use super::round::Round;
use super::segment::{cut, splice};
use super::share::Share;
use super::shortened::Shortened;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::npuzzle::heuristics::LinearConflict;
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;
use crate::npuzzle::split_mix::SplitMix;
use crate::search::{Limits, Monitor, Progress, Search};
use crate::strategy::IdaStar;

/// The work done when neither time nor expansions are limited: a few seconds' worth.
const DEFAULT_EXPANSIONS: u64 = 50_000_000;
/// The memory used when it is not limited.
const DEFAULT_BYTES: usize = 1 << 30;
/// Proving optimality is tried only if the best solution is at most this far above the lower bound.
const PROVABLE_GAP: usize = 12;
/// The segments that are solved again have from this many moves to twice as many.
const SEGMENT: usize = 60;

/// The shortest solution found within `limits`.
#[inline]
pub fn shorten(
    puzzle: &NPuzzle,
    limits: &Limits,
    threads: usize,
    progress: &dyn Fn(&Shortened),
) -> Result<Shortened, SearchError> {
    let is_limited = limits.time.is_some() || limits.expansions.is_some();
    let limits = match is_limited {
        true => limits.clone(),
        false => limits.clone().expansions(DEFAULT_EXPANSIONS),
    };
    Progress::new(&limits, u32::INFINITY).run(|monitor| {
        let is_late = &mut |needed| {
            monitor.check().is_err() || monitor.time_left().is_some_and(|left| left < needed)
        };
        let best = Shortened {
            moves: construct(puzzle, is_late)?,
            lower_bound: LinearConflict.estimate(puzzle, puzzle.start()),
            stats: monitor.stats(),
            stopped: None,
        };
        progress(&best);
        let (board, limits) = (&Permutation::new(puzzle), &limits);
        let mut schedule = Schedule {
            puzzle,
            board,
            limits,
            threads,
            progress,
            monitor,
            best,
            seed: 0,
            has_tried_proof: false,
        };
        let Err(end) = schedule.improve();
        let stopped = match end {
            SearchError::Stopped(StopReason::Expansions) if !is_limited => Some(StopReason::Pruned),
            SearchError::Stopped(reason) => Some(reason),
            SearchError::NoSolution => None,
            error => return Err(error),
        };
        Ok(Shortened { stats: schedule.monitor.stats(), stopped, ..schedule.best })
    })
}

struct Schedule<'a, 'm> {
    puzzle: &'a NPuzzle,
    board: &'a Permutation,
    limits: &'a Limits,
    threads: usize,
    progress: &'a dyn Fn(&Shortened),
    monitor: &'a mut Monitor<'m, NPuzzle>,
    best: Shortened,
    /// The next seed that no search has had.
    seed: u64,
    has_tried_proof: bool,
}

impl Schedule<'_, '_> {
    /// Ends at a limit, or with `NoSolution` when there is no shorter one.
    #[inline]
    fn improve(&mut self) -> Result<Infallible, SearchError> {
        self.prove(0.02, 1_000_000)?;
        let is_retraced = is_light(self.board) && self.retrace()?;
        // Reducing a board to fit a beam would take far more moves than retracing did.
        let is_promising = !is_retraced || fits_beam(self.board.size());
        // A thread that cannot afford the whole board, in expansions or in memory, can still
        // shorten segments.
        let each = self.monitor.worker().expansions_left() / self.threads as u64;
        if is_promising && each >= self.best.moves.len() as u64 / 2 {
            match self.widen() {
                Ok(()) | Err(SearchError::Stopped(StopReason::Memory)) => {}
                Err(end) => return Err(end),
            }
        }
        // Each pass cuts the solution in other places, and searches wider.
        let (mut numbers, mut width) = (SplitMix(0), 16);
        loop {
            let length = SEGMENT + numbers.below(SEGMENT);
            self.polish(1 + numbers.below(length), length, width)?;
            width = MAX_WIDTH.min(width + width / 2);
        }
    }

    /// Gives an optimal search the fraction `share` of the remaining budget, but no more than
    /// `most` expansions.
    #[inline]
    fn prove(&mut self, share: f64, most: u64) -> Result<(), SearchError> {
        self.check()?;
        let mut worker = self.monitor.worker();
        let expansions = most.min((worker.expansions_left() as f64 * share) as u64);
        // Each expansion copies the board.
        let slowness = 1 + self.board.size().area() as u64 / 256;
        let mut limits = self.limits.clone().expansions(expansions / slowness);
        limits.time = self.monitor.time_left().map(|left| left.mul_f64(share));
        let report = Search::new(self.puzzle)
            .limits(limits.memory(self.bytes()))
            .max_cost(self.best.moves.len() as u32 - 2)
            .run(IdaStar::new(LinearConflict));
        let bound = match &report.result {
            Ok(solution) => solution.cost(),
            Err(SearchError::Stopped(StopReason::Cost)) => self.best.moves.len() as u32,
            Err(_) => report.lower_bound.unwrap_or(0),
        };
        self.best.lower_bound = self.best.lower_bound.max(bound);
        let counted = worker.count(report.stats.expanded, report.stats.generated);
        self.monitor.report_memory(report.stats.peak_bytes as usize)?;
        self.offer(report.result.map(|solution| solution.actions().to_vec()).ok())?;
        Ok(counted?)
    }

    /// Tries for a proof, once, when the best solution has come near the lower bound.
    fn prove_if_near(&mut self) -> Result<(), SearchError> {
        let gap = self.best.moves.len() - self.best.lower_bound as usize;
        if gap <= PROVABLE_GAP && !std::mem::replace(&mut self.has_tried_proof, true) {
            self.prove(0.3, u64::MAX)?;
        }
        Ok(())
    }

    /// Retraces a light scramble with ever wider beams, and returns whether that gave a shorter
    /// solution.
    #[inline]
    fn retrace(&mut self) -> Result<bool, SearchError> {
        let (board, first) = (self.board, self.best.moves.len());
        // If a beam over the whole board comes next, it gets most of the budget.
        let until = if fits_beam(board.size()) { 0.25 } else { 0.9 };
        let (mut max_width, mut left) = (32, 1.0);
        // The next round takes about as long as all the earlier ones together.
        while 1.0 - left < until / 2.0 && max_width <= MAX_WIDTH {
            let (known, (seed, share)) = (self.best.moves.len(), self.begin_round());
            let round = Round::run(self.threads, share, |index, share| {
                retrace(
                    board,
                    Attempt { known, max_width, until, seed: seed + index as u64 },
                    share,
                )
            });
            (max_width, left) = (2 * max_width, left * (1.0 - round.used));
            let results = self.end_round(round)?;
            self.offer(results.into_iter().flatten().flatten().min_by_key(Vec::len))?;
            if self.best.moves.len() == first {
                return Ok(false);
            }
            self.prove_if_near()?;
        }
        Ok(true)
    }

    /// Solves the whole board with ever wider beams. The last take most of the budget, since a
    /// wide beam does better than many narrow ones.
    #[inline]
    fn widen(&mut self) -> Result<(), SearchError> {
        const GROWTH: usize = 8;
        let mut max_width = 64;
        loop {
            let before = self.monitor.stats().expanded;
            let used = self.attempt(max_width)?;
            if used > 0.5 {
                return Ok(());
            }
            self.prove_if_near()?;
            // If no beam was ever full, a wider one finds no more.
            if self.monitor.stats().expanded - before < max_width as u64 {
                return Ok(());
            }
            // Another step is worth taking only if it leaves room for a much wider one.
            let affordable = (max_width as f64 * (1.0 - used) / used).min(1e9) as usize;
            let is_last = affordable < 20 * GROWTH * max_width;
            // The last beams set their own pace, so this width is only a generous upper limit.
            max_width = MAX_WIDTH.min(if is_last { 2 * affordable } else { GROWTH * max_width });
        }
    }

    /// Makes a different attempt on each thread, and returns the fraction of the remaining budget
    /// that they used. One beam from each end does better than one of twice the width, so a single
    /// thread makes two attempts.
    #[inline]
    fn attempt(&mut self, max_width: usize) -> Result<f64, SearchError> {
        /// The rest is a margin for a machine that slows down.
        const SHARE: f64 = 0.96;
        let shares: &[f64] = if self.threads == 1 { &[SHARE / 2.0, SHARE] } else { &[SHARE] };
        let (board, mut left) = (self.board, 1.0);
        for &until in shares {
            let (known, (seed, share)) = (self.best.moves.len(), self.begin_round());
            let round = Round::run(self.threads, share, |index, share| {
                Attempt { known, max_width, until, seed: seed + index as u64 }.run(board, share)
            });
            left *= 1.0 - round.used;
            let results = self.end_round(round)?;
            let stopped = results.iter().find_map(|result| result.as_ref().err().copied());
            self.offer(results.into_iter().flatten().flatten().min_by_key(Vec::len))?;
            stopped.map_or(Ok(()), Err)?;
        }
        Ok(1.0 - left)
    }

    /// Solves each segment of the best solution again.
    #[inline]
    fn polish(&mut self, first: usize, length: usize, max_width: usize) -> Result<(), SearchError> {
        let (seed, share) = self.begin_round();
        let (solution, threads) = (&self.best.moves, self.threads);
        let round = Round::run(threads, share, |index, share| {
            let mut found = Vec::new();
            let segments = cut(solution, first, length).skip(index).step_by(threads);
            let outcome = segments.zip(seed..).try_for_each(|(segment, seed)| {
                let attempt = Attempt { known: segment.moves.len(), max_width, until: 1.0, seed };
                let shortcut = attempt.run(&segment.board(solution), share)?;
                found.extend(shortcut.map(|shortcut| (segment.moves, shortcut)));
                Ok(())
            });
            (found, outcome)
        });
        let (found, outcomes): (Vec<_>, Vec<_>) = self.end_round(round)?.into_iter().unzip();
        self.offer(Some(splice(&self.best.moves, found.concat())))?;
        Ok(outcomes.into_iter().collect::<Result<(), StopReason>>()?)
    }

    /// Returns the first thread's seed, and each thread's share of the limits. The other threads
    /// take the next seeds.
    fn begin_round(&mut self) -> (u64, Share) {
        self.monitor.report_iteration(None);
        self.seed += self.threads as u64;
        let (time, bytes) = (self.monitor.time_left(), self.bytes());
        (
            self.seed - self.threads as u64,
            Share::new(self.monitor.worker(), time, bytes, self.threads),
        )
    }

    fn end_round<T>(&mut self, round: Round<T>) -> Result<Vec<T>, SearchError> {
        self.monitor.report_size(round.nodes, round.nodes);
        self.monitor.report_memory(round.bytes)?;
        Ok(round.results)
    }

    fn bytes(&self) -> usize {
        self.monitor.memory_limit().unwrap_or(DEFAULT_BYTES)
    }

    /// Keeps `moves` if they are the shortest so far, and then checks whether to continue.
    fn offer(&mut self, moves: Option<Vec<Move>>) -> Result<(), SearchError> {
        if let Some(moves) = moves.filter(|moves| moves.len() < self.best.moves.len()) {
            (self.best.moves, self.best.stats) = (moves, self.monitor.stats());
            (self.progress)(&self.best);
        }
        self.check()
    }

    fn check(&mut self) -> Result<(), SearchError> {
        if self.best.is_optimal() { Err(SearchError::NoSolution) } else { self.monitor.check() }
    }
}
