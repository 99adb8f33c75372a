//! What to compare, and the loop that runs it.

use std::fmt;

use super::results::Results;
use super::run::Run;
use super::summary::Summary;
use crate::problem::Problem;
use crate::search::{Limits, Search, SearchStrategy};

/// Runs every strategy on every problem under every set of limits, one run at a time.
///
/// ```
/// use statewalk::compare::Comparison;
/// use statewalk::{Bfs, UniformCost, problem};
///
/// let reach = |target| {
///     problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 9)], move |&n| n == target)
/// };
/// let problems = [reach(6), reach(8)];
/// let results = Comparison::new()
///     .strategy("fewest steps", Bfs::new())
///     .strategy("cheapest", UniformCost::new())
///     .problems(&problems)
///     .run();
/// assert_eq!(results.summaries[0].cost_ratio, Some(2.5));
/// assert_eq!(results.summaries[1].cost_ratio, Some(1.0));
/// ```
#[must_use = "a comparison does nothing until it is run"]
pub struct Comparison<'a, P: Problem> {
    strategies: Vec<(String, Box<dyn SearchStrategy<P> + 'a>)>,
    problems: Vec<(String, &'a P)>,
    limits: Vec<(String, Limits)>,
    progress: Box<dyn FnMut(Progress<'_>) + 'a>,
}

/// How far a [`Comparison`] has come.
///
/// ```
/// use statewalk::compare::Comparison;
/// use statewalk::{Bfs, Dfs, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// let mut lines = Vec::new();
/// let _ = Comparison::new()
///     .strategy("BFS", Bfs::new())
///     .strategy("DFS", Dfs::new())
///     .problem("three", &counting)
///     .progress(|now| lines.push(format!("{}/{} {}", now.done, now.total, now.strategy)))
///     .run();
/// assert_eq!(lines, ["1/2 BFS", "2/2 DFS"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The runs that have ended.
    pub done: usize,
    /// The runs there are in all.
    pub total: usize,
    /// The strategy of the run that has just ended.
    pub strategy: &'a str,
    /// Its problem.
    pub problem: &'a str,
}

impl<'a, P: Problem> Comparison<'a, P> {
    /// An empty comparison.
    pub fn new() -> Self {
        let (strategies, problems, limits) = Default::default();
        Self { strategies, problems, limits, progress: Box::new(|_| {}) }
    }

    /// Adds a strategy.
    pub fn strategy(
        mut self,
        label: impl Into<String>,
        strategy: impl SearchStrategy<P> + 'a,
    ) -> Self {
        self.strategies.push((label.into(), Box::new(strategy)));
        self
    }

    /// Adds a problem.
    pub fn problem(mut self, label: impl Into<String>, problem: &'a P) -> Self {
        self.problems.push((label.into(), problem));
        self
    }

    /// Adds problems, each labelled with its position among all problems, counted from 1.
    pub fn problems(self, problems: impl IntoIterator<Item = &'a P>) -> Self {
        problems.into_iter().fold(self, |comparison, problem| {
            let number = comparison.problems.len() + 1;
            comparison.problem(number.to_string(), problem)
        })
    }

    /// Adds a set of limits, which hold for each run on its own. Each set gives every strategy one
    /// more row. If there is no set, the runs have no limits.
    pub fn limits(mut self, label: impl Into<String>, limits: Limits) -> Self {
        self.limits.push((label.into(), limits));
        self
    }

    /// Calls `progress` after each run.
    pub fn progress(mut self, progress: impl FnMut(Progress<'_>) + 'a) -> Self {
        self.progress = Box::new(progress);
        self
    }

    /// Does every run. The strategies take turns on each problem, so that a machine whose speed
    /// drifts treats them alike.
    pub fn run(mut self) -> Results {
        if self.limits.is_empty() {
            self.limits.push(Default::default());
        }
        let strategies = self.strategies.iter();
        let rows: Vec<_> = strategies
            .flat_map(|strategy| self.limits.iter().map(move |limits| (strategy, limits)))
            .collect();
        let total = rows.len() * self.problems.len();

        let mut runs = Vec::with_capacity(total);
        for (problem_label, problem) in &self.problems {
            let first = runs.len();
            for ((label, strategy), (limits_label, limits)) in &rows {
                let report = Search::new(*problem).limits(limits.clone()).run(strategy);
                runs.push(Run::new([problem_label, label, limits_label], &report));
                let done = runs.len();
                (self.progress)(Progress { done, total, strategy: label, problem: problem_label });
            }
            Run::rank(&mut runs[first..]);
        }

        let summaries = rows.iter().enumerate().map(|(row, ((strategy, _), (limits, _)))| {
            let own: Vec<&Run> = runs.iter().skip(row).step_by(rows.len()).collect();
            Summary::new(strategy, limits, &own)
        });
        Results { summaries: summaries.collect(), runs }
    }
}

impl<P: Problem> Default for Comparison<'_, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Problem> fmt::Debug for Comparison<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strategies: Vec<_> = self.strategies.iter().map(|(label, _)| label).collect();
        let mut fields = formatter.debug_struct("Comparison");
        fields.field("strategies", &strategies).field("problems", &self.problems.len());
        fields.field("limits", &self.limits).finish_non_exhaustive()
    }
}
