//! What one strategy did on all the problems.

use super::run::{Run, Status};

/// What one strategy did on all the problems, under one set of limits.
///
/// A mean covers every problem or is `None`, so a strategy cannot improve it by stopping on the
/// hard problems. The figures of work are given only if no run was stopped. The figures of cost
/// need only an answer to every problem, so an anytime search that was stopped still has them.
///
/// ```
/// use statewalk::compare::Comparison;
/// use statewalk::{Bfs, problem};
///
/// let count_to = |end| problem::from_fn(0, |&n| [((), n + 1, 1)], move |&n| n == end);
/// let problems = [count_to(2), count_to(10)];
/// let results = Comparison::new()
///     .strategy("whole", Bfs::new())
///     .strategy("shallow", Bfs::new().max_depth(5))
///     .problems(&problems)
///     .run();
/// let [whole, shallow] = &results.summaries[..] else { unreachable!() };
/// assert_eq!((whole.solved, whole.stopped, whole.expanded), (2, 0, Some(6.0)));
/// assert_eq!((shallow.solved, shallow.stopped, shallow.expanded), (1, 1, None));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Summary {
    /// The strategy's label.
    pub strategy: String,
    /// The label of the limits, or empty if there were none.
    pub limits: String,
    /// How many problems there were.
    pub problems: usize,
    /// The runs that gave a solution.
    pub solved: usize,
    /// The runs that found there is none.
    pub unsolvable: usize,
    /// The runs that were cut short, even with a solution.
    pub stopped: usize,
    /// The runs that gave another error.
    pub failed: usize,
    /// The mean cost of the solutions.
    pub cost: Option<f64>,
    /// Their total cost, divided by the total of the [best costs](Run::best_cost).
    pub cost_ratio: Option<f64>,
    /// The mean number of expansions.
    pub expanded: Option<f64>,
    /// The mean number of successors.
    pub generated: Option<f64>,
    /// The most memory that any run held.
    pub peak_bytes: Option<u64>,
    /// The mean time.
    pub seconds: Option<f64>,
    /// The mean [effective branching factor](Run::branching) of the runs that have one.
    pub branching: Option<f64>,
    /// The most states that waited to be expanded at once, in any run.
    pub peak_open: Option<u64>,
    /// The most nodes that any run held at once.
    pub peak_stored: Option<u64>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) spent: Work,
}

/// The work that the runs did. These figures are lower bounds if any run was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Work {
    pub(super) expanded: Option<f64>,
    pub(super) generated: Option<f64>,
    pub(super) peak_bytes: Option<u64>,
    pub(super) seconds: Option<f64>,
    pub(super) peak_open: Option<u64>,
    pub(super) peak_stored: Option<u64>,
}

impl Summary {
    #[inline]
    pub(super) fn new(strategy: &str, limits: &str, runs: &[&Run]) -> Self {
        let count = |status| runs.iter().filter(|run| run.status == status).count();
        let mean = |figure: fn(&Run) -> Option<f64>| {
            let values: Vec<f64> = runs.iter().filter_map(|run| figure(run)).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        // Reporting no solution does not count as an answer if another strategy found one.
        let is_answered = runs.iter().all(|run| match run.status {
            Status::Solved => true,
            Status::Unsolvable => run.best_cost.is_none(),
            Status::Stopped | Status::Failed => false,
        });
        let stopped = runs.iter().filter(|run| run.was_stopped()).count();
        let is_whole = is_answered && stopped == 0;

        let cost = mean(|run| run.cost).filter(|_| is_answered);
        let spent = Work {
            expanded: mean(|run| Some(run.expanded as f64)),
            generated: mean(|run| Some(run.generated as f64)),
            peak_bytes: runs.iter().map(|run| run.peak_bytes).max(),
            seconds: mean(|run| Some(run.seconds)),
            peak_open: runs.iter().map(|run| run.peak_open).max(),
            peak_stored: runs.iter().map(|run| run.peak_stored).max(),
        };
        Self {
            strategy: strategy.to_owned(),
            limits: limits.to_owned(),
            problems: runs.len(),
            solved: count(Status::Solved),
            unsolvable: count(Status::Unsolvable),
            stopped,
            failed: count(Status::Failed),
            cost,
            cost_ratio: cost.zip(mean(|run| run.best_cost)).and_then(ratio),
            expanded: spent.expanded.filter(|_| is_whole),
            generated: spent.generated.filter(|_| is_whole),
            peak_bytes: spent.peak_bytes.filter(|_| is_whole),
            seconds: spent.seconds.filter(|_| is_whole),
            branching: mean(|run| run.branching).filter(|_| is_whole),
            peak_open: spent.peak_open.filter(|_| is_whole),
            peak_stored: spent.peak_stored.filter(|_| is_whole),
            spent,
        }
    }
}

/// If the best cost is zero, a cost of zero has the ratio 1, and any other cost has no ratio.
fn ratio((cost, best): (f64, f64)) -> Option<f64> {
    Some(if cost == best { 1.0 } else { cost / best }).filter(|ratio| ratio.is_finite())
}
