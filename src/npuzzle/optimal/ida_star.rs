//! IDA*: one bound after another, with larger tables in between when they pay.

use super::depth_first::DepthFirst;
use super::iteration::{Depths, Iteration};
use super::node::{Context, PuzzleNode};
use super::progress::{Forecast, IterationProgress};
use super::store::Supply;
use super::table_set::TableSet;
use super::upper_bound::UpperBound;
use crate::error::SearchError;
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;
use crate::npuzzle::tables::{Labels, Position, Target};
use crate::search::Monitor;

/// About how much larger each iteration is than the last.
const GROWTH: u64 = 6;
/// About how many times fewer nodes the next tables need.
const GAIN: u64 = 4;

/// A search between two iterations, where it can change tables.
pub(super) struct Iterations<'a> {
    target: Target,
    position: Position,
    threads: usize,
    progress: &'a dyn Fn(IterationProgress),
    /// No solution is shorter.
    bound: u32,
    /// About how many expansions the next iteration will take.
    expected: u64,
    depths: Depths,
    upper_bound: UpperBound,
}

impl<'a> Iterations<'a> {
    pub fn new(
        puzzle: &'a NPuzzle,
        labels: &Labels,
        threads: usize,
        progress: &'a dyn Fn(IterationProgress),
    ) -> Self {
        let (target, position) = (labels.target, labels.position(puzzle.start()));
        let (bound, expected, depths) = Default::default();
        let upper_bound = UpperBound::new(puzzle);
        Self { target, position, threads, progress, bound, expected, depths, upper_bound }
    }

    /// Searches with `tables` until it has a solution, or until `supply` has better ones.
    pub fn run(
        &mut self,
        tables: &TableSet,
        supply: Option<&Supply<'_>>,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Option<Vec<Move>>, SearchError> {
        match tables.groups() {
            ..=4 => self.deepen::<4>(tables, supply, monitor),
            5..=8 => self.deepen::<8>(tables, supply, monitor),
            9..=16 => self.deepen::<16>(tables, supply, monitor),
            _ => self.deepen::<48>(tables, supply, monitor),
        }
    }

    fn deepen<const GROUPS: usize>(
        &mut self,
        tables: &TableSet,
        supply: Option<&Supply<'_>>,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Option<Vec<Move>>, SearchError> {
        let start = PuzzleNode::<GROUPS>::start(self.target, tables, &self.position);
        let (start, estimate) = start.ok_or_else(|| monitor.exhausted())?;
        self.bound = self.bound.max(estimate);
        let context = Context::new(self.target, tables);
        let mut search = DepthFirst::new(&context);
        // The expansions of the last two iterations with these tables.
        let (mut older, mut last) = (0, 0);
        loop {
            let bound = self.bound;
            monitor.report_lower_bound(bound);
            if !monitor.admit(0, bound)? {
                return Err(monitor.exhausted());
            }
            let (expected, held) = (self.expected, tables.bytes as usize);
            if let Some(moves) =
                self.upper_bound.reach(bound as usize, expected, self.threads, held, monitor)?
            {
                return Ok(Some(moves));
            }
            if let Some(supply) = supply
                && supply.has_better(tables, self.expected, monitor)?
            {
                self.expected /= GAIN;
                return Ok(None);
            }

            monitor.report_iteration(Some(bound));
            let iteration = Iteration::new::<GROUPS>(
                bound,
                self.expected,
                self.threads,
                tables.bytes,
                monitor,
            )?;
            let (worker, before) = (monitor.worker(), monitor.stats().expanded);
            let forecast = match older {
                0 => Forecast::new(bound, before, self.expected),
                _ => {
                    Forecast::new(bound, before, (last as f64 / older as f64 * last as f64) as u64)
                }
            };
            let report = || (self.progress)(forecast.progress(monitor.stats().expanded));
            let start = start.with_room(bound - estimate);
            let path = iteration.run(start, &mut search, &mut self.depths, worker, &report);
            (older, last) = (last, monitor.stats().expanded - before);
            supply.inspect(|supply| supply.upgrades.record(last));
            if let Some(path) = path? {
                return Ok(Some(path.into_iter().map(|way| Move::ALL[usize::from(way)]).collect()));
            }
            // Every solution has the parity of every estimate.
            (self.bound, self.expected) = (bound + 2, GROWTH * last);
        }
    }
}
