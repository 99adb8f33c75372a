//! IDA*: one bound after another, with larger tables in between when they save time.

use super::depth_first::DepthFirst;
use super::iteration::{Depths, Iteration};
use super::node::{Context, Pair, VIEWS};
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
/// About how many times fewer nodes larger tables need.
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
        let groups = tables.views.iter().map(|view| view.groups.len()).fold(0, usize::max);
        match groups * tables.views.len().min(VIEWS) {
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
        let mut pair = [0, 1];
        let mut context = self.context::<GROUPS>(tables, pair, monitor)?;
        let mut search = DepthFirst::new(&context);
        self.bound = self.bound.max(context.estimate);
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
                let is_larger =
                    supply.upgrades.current().views[0].partition() != tables.views[0].partition();
                self.expected /= if is_larger { GAIN } else { 1 };
                return Ok(None);
            }
            if tables.views.len() > VIEWS && expected >= monitor.thresholds().trials_from {
                let gain;
                (pair, gain) = self.best_pair::<GROUPS>(tables, pair, monitor)?;
                context = self.context(tables, pair, monitor)?;
                [self.expected, older, last] =
                    [expected, older, last].map(|count| (count as f64 / gain) as u64);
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
            let path = iteration.run(&context, &mut search, &mut self.depths, worker, &report);
            (older, last) = (last, monitor.stats().expanded - before);
            supply.inspect(|supply| supply.upgrades.record(last));
            if let Some(path) = path? {
                return Ok(Some(path.into_iter().map(|way| Move::ALL[usize::from(way)]).collect()));
            }
            // Every solution has the parity of every estimate.
            (self.bound, self.expected) = (bound + 2, GROWTH * last);
        }
    }

    /// Finds the pair of views that suits this board best, and how many times fewer expansions it
    /// needs than `pair`. The best pair differs from board to board but hardly from bound to bound,
    /// so a much smaller iteration is enough to find it. Each of the two views in turn is replaced
    /// by the best alternative.
    fn best_pair<const GROUPS: usize>(
        &self,
        tables: &TableSet,
        pair: Pair,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<(Pair, f64), SearchError> {
        let below = monitor.thresholds().trial_iterations_below;
        let (bound, expected) =
            (self.bound.saturating_sub(2 * below), self.expected / GROWTH.pow(below));
        let mut trial =
            |pair| -> Result<u64, SearchError> {
                let (context, before) =
                    (self.context::<GROUPS>(tables, pair, monitor)?, monitor.stats());
                let (search, depths) = (&mut DepthFirst::new(&context), &mut Depths::default());
                Iteration::new::<GROUPS>(bound, expected, self.threads, tables.bytes, monitor)?
                    .run(&context, search, depths, monitor.worker(), &|| {})?;
                Ok(1 + monitor.stats().expanded - before.expanded)
            };
        let first = trial(pair)?;
        let mut best = (first, pair);
        for side in 0..VIEWS {
            let mut pair = best.1;
            for view in 0..tables.views.len() {
                if !best.1.contains(&view) {
                    pair[side] = view;
                    best = best.min((trial(pair)?, pair));
                }
            }
        }
        Ok((best.1, first as f64 / best.0 as f64))
    }

    fn context<'t, const GROUPS: usize>(
        &self,
        tables: &'t TableSet,
        pair: Pair,
        monitor: &Monitor<'_, NPuzzle>,
    ) -> Result<Context<'t, GROUPS>, SearchError> {
        Context::new(self.target, tables, pair, &self.position).ok_or_else(|| monitor.exhausted())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::npuzzle::tables::{Plan, Saving, Sources, compact_groups};
    use crate::npuzzle::{Goal, RandomBoards};
    use crate::search::{Limits, Progress, Worker};

    #[test]
    fn trials_find_the_strong_views_among_weak_ones() {
        let goal = Goal::BlankFirst.board(4, 4).unwrap();
        let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal).unwrap();
        let (labels, limits) = (Labels::new(puzzle.goal()).unwrap(), Limits::new());
        let partitions = [1, 2, 4, 3].map(|size| compact_groups(labels.target, size));
        let sources = Sources { at_hand: &[], cache: None, saving: Saving::Unasked, threads: 1 };
        let (plan, worker) =
            (Plan::new(labels.target, &partitions.concat()), &mut Worker::alone(&limits));
        let tables = plan.carry_out(&sources, worker, &mut drop).unwrap();
        let set = TableSet::new(labels.target, &partitions, tables, worker).unwrap();

        let mut search = Iterations::new(&puzzle, &labels, 1, &drop);
        let best = Progress::new(&limits, u32::MAX).run(|monitor| {
            search.bound = search.context::<48>(&set, [0, 1], monitor)?.estimate + 16;
            search.best_pair::<48>(&set, [0, 1], monitor)
        });
        let (pair, gain) = best.unwrap();
        assert!(pair.iter().any(|&view| set.views[view].groups.len() == 4) && gain > 2.0);
    }
}
