//! What one strategy did on one problem.

use std::fmt;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::search::Report;

/// What one strategy did on one problem, under one set of limits.
///
/// ```
/// use statewalk::compare::{Comparison, Status};
/// use statewalk::{Bfs, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 5)], |&number| number == 3);
/// let results = Comparison::new().strategy("BFS", Bfs::new()).problem("three", &counting).run();
/// let run = &results.runs[0];
/// assert_eq!((run.status, run.length, run.cost), (Status::Solved, Some(3), Some(15.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Run {
    /// The problem's label.
    pub problem: String,
    /// The strategy's label.
    pub strategy: String,
    /// The label of the limits, or empty if there were none.
    pub limits: String,
    /// How it ended.
    pub status: Status,
    /// What stopped it or why it failed. A solved run has one if it is an anytime search that was
    /// cut short.
    pub reason: Option<String>,
    /// The steps in its solution.
    pub length: Option<usize>,
    /// The cost of its solution, by [`Cost::approx_f64`].
    pub cost: Option<f64>,
    /// The lowest cost that any run found for this problem.
    pub best_cost: Option<f64>,
    /// As in [`Stats`](crate::Stats).
    pub expanded: u64,
    /// As in `Stats`.
    pub generated: u64,
    /// As in `Stats`.
    pub peak_bytes: u64,
    /// The time it took, without [`setup`](crate::Stats::setup).
    pub seconds: f64,
    /// The effective branching factor: the `b` for which `b + b² + … + b^length` is `generated`.
    pub branching: Option<f64>,
    /// The most states that waited to be expanded at once.
    pub peak_open: u64,
    /// The most nodes held at once.
    pub peak_stored: u64,
}

/// How a [`Run`] ended.
///
/// ```
/// use statewalk::compare::{Comparison, Status};
/// use statewalk::{Bfs, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 9);
/// let shallow = Bfs::new().max_depth(5);
/// let results = Comparison::new().strategy("BFS", shallow).problem("nine", &counting).run();
/// assert_eq!(results.runs[0].status, Status::Stopped);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Status {
    /// It gave a solution.
    Solved,
    /// It gave [`SearchError::NoSolution`].
    Unsolvable,
    /// It gave [`SearchError::Stopped`].
    Stopped,
    /// It gave another error.
    Failed,
}

impl Run {
    pub(super) fn new<S, A, C: Cost>(labels: [&String; 3], report: &Report<S, A, C>) -> Self {
        let [problem, strategy, limits] = labels.map(String::clone);
        let stop = report.stopped.map(|reason| reason.to_string());
        let (status, reason) = match &report.result {
            Ok(_) => (Status::Solved, stop),
            Err(SearchError::NoSolution) => (Status::Unsolvable, None),
            Err(SearchError::Stopped(_)) => (Status::Stopped, stop),
            Err(error) => (Status::Failed, Some(error.to_string())),
        };
        let (solution, stats) = (report.result.as_ref().ok(), report.stats);
        let length = solution.map(|solution| solution.actions().len());
        Self {
            problem,
            strategy,
            limits,
            status,
            reason,
            length,
            cost: solution.map(|solution| solution.cost().approx_f64()),
            best_cost: None,
            expanded: stats.expanded,
            generated: stats.generated,
            peak_bytes: stats.peak_bytes,
            seconds: stats.elapsed.saturating_sub(stats.setup).as_secs_f64(),
            branching: length.and_then(|length| branching(stats.generated, length)),
            peak_open: stats.peak_open,
            peak_stored: stats.peak_stored,
        }
    }

    /// Sets `best_cost` in the runs of one problem.
    pub(super) fn rank(runs: &mut [Self]) {
        let best_cost = runs.iter().filter_map(|run| run.cost).reduce(f64::min);
        runs.iter_mut().for_each(|run| run.best_cost = best_cost);
    }

    /// Whether something cut it short, with a solution or without.
    pub(super) fn was_stopped(&self) -> bool {
        self.reason.is_some() && self.status != Status::Failed
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
        })
    }
}

/// The branching factor of the uniform tree that has `generated` nodes below its root and is
/// `depth` deep, by bisection. Returns `None` if the search generated fewer nodes than its path has
/// steps.
fn branching(generated: u64, depth: usize) -> Option<f64> {
    let (nodes, depth) = (generated as f64, depth as f64);
    if depth == 0.0 || nodes < depth {
        return None;
    }
    // In terms of `b - 1`, which keeps its precision on a long path with few branches.
    let size = |excess: f64| (1.0 + excess) * (depth * excess.ln_1p()).exp_m1() / excess;
    let (mut low, mut high) = (0.0, nodes.powf(depth.recip()));
    for _ in 0..64 {
        let middle = f64::midpoint(low, high);
        if size(middle) < nodes { low = middle } else { high = middle }
    }
    Some(1.0 + low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn branching_is_that_of_the_uniform_tree() {
        let trees = [(14, 3, 2.0), (1110, 3, 10.0), (7, 1, 7.0), (1 << 20, 1 << 20, 1.0)];
        for (generated, depth, expected) in trees {
            let found = branching(generated, depth).unwrap();
            assert!((found - expected).abs() < 1e-9, "{generated} nodes, {depth} deep: {found}");
        }
        assert_eq!((branching(0, 0), branching(3, 4)), (None, None));
    }
}
