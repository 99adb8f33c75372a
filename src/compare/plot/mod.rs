//! The picture of a comparison.

mod bars;
mod lines;
mod style;

use super::results::Results;

impl Results {
    /// The comparison as an SVG picture, unless no run found a solution.
    ///
    /// One problem gives bar charts of cost, expansions, stored nodes and time. Several give
    /// expansions and time against the best cost found, as means over the problems of each cost.
    ///
    /// ```
    /// use statewalk::compare::Comparison;
    /// use statewalk::{Bfs, problem};
    ///
    /// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
    /// let results = Comparison::new().strategy("BFS", Bfs::new()).problem("three", &counting).run();
    /// assert!(results.plot().is_some_and(|svg| svg.contains("Nodes expanded")));
    /// ```
    ///
    /// Needs the feature `plot`.
    #[must_use]
    pub fn plot(&self) -> Option<String> {
        if self.summaries.is_empty() || self.runs.iter().all(|run| run.cost.is_none()) {
            return None;
        }
        let draw = if self.runs.len() == self.summaries.len() { bars::draw } else { lines::draw };
        Some(draw(self))
    }
}
