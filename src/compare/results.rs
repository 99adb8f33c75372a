//! The outcome of a comparison, and the columns of its two tables.

use super::cell::{Cell, Unit};
use super::run::Run;
use super::summary::Summary;
use super::table::Format;
use super::table::{Column, Table};

/// What a [`Comparison`](super::Comparison) found.
///
/// ```
/// use statewalk::compare::{Comparison, Format};
/// use statewalk::{Bfs, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// let results = Comparison::new().strategy("BFS", Bfs::new()).problem("three", &counting).run();
/// assert!(results.summary_table(Format::Markdown).starts_with("| strategy |"));
/// assert!(results.run_table(Format::Csv).contains("\nthree,BFS,,solved,"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
#[must_use]
pub struct Results {
    /// One for each strategy and set of limits, in the order they were added.
    pub summaries: Vec<Summary>,
    /// Every run: for each problem, one for each summary, in the same order.
    pub runs: Vec<Run>,
}

impl Results {
    /// A table with a row for each [`Summary`].
    ///
    /// If some runs did not finish, text and Markdown show the work done so far as a lower bound,
    /// as in `>1,000`.
    #[inline]
    pub fn summary_table(&self, format: Format) -> String {
        fn peak(whole: Option<u64>, spent: Option<u64>, unit: Unit) -> Cell {
            let [whole, spent] = [whole, spent].map(|peak| peak.map(|peak| peak as f64));
            Cell::number(whole, unit).or_floor(spent, unit)
        }
        let has_limits = self.has_several_limits();
        let has = |count: fn(&Summary) -> usize| self.summaries.iter().any(|row| count(row) > 0);
        let columns = [
            Column::new("strategy", |row: &Summary| Cell::text(&row.strategy)),
            Column::new("limits", |row: &Summary| Cell::text(&row.limits)).shown(has_limits),
            Column::new("problems", |row: &Summary| Cell::count(row.problems)),
            Column::new("solved", |row: &Summary| Cell::count(row.solved)),
            Column::new("unsolvable", |row: &Summary| Cell::count(row.unsolvable))
                .shown(has(|row| row.unsolvable)),
            Column::new("stopped", |row: &Summary| Cell::count(row.stopped))
                .shown(has(|row| row.stopped)),
            Column::new("failed", |row: &Summary| Cell::count(row.failed))
                .shown(has(|row| row.failed)),
            Column::new("cost", |row: &Summary| Cell::number(row.cost, Unit::Cost)),
            Column::new("cost_ratio", |row: &Summary| Cell::number(row.cost_ratio, Unit::Ratio))
                .titled("vs best"),
            Column::new("expanded", |row: &Summary| {
                Cell::number(row.expanded, Unit::Count).or_floor(row.spent.expanded, Unit::Count)
            }),
            Column::new("generated", |row: &Summary| {
                Cell::number(row.generated, Unit::Count).or_floor(row.spent.generated, Unit::Count)
            }),
            Column::new("peak_bytes", |row: &Summary| {
                peak(row.peak_bytes, row.spent.peak_bytes, Unit::Bytes)
            })
            .titled("peak memory"),
            Column::new("seconds", |row: &Summary| {
                Cell::number(row.seconds, Unit::Seconds).or_floor(row.spent.seconds, Unit::Seconds)
            })
            .titled("time"),
            Column::new("branching", |row: &Summary| Cell::number(row.branching, Unit::Ratio)),
            Column::new("peak_open", |row: &Summary| {
                peak(row.peak_open, row.spent.peak_open, Unit::Count)
            })
            .titled("peak open"),
            Column::new("peak_stored", |row: &Summary| {
                peak(row.peak_stored, row.spent.peak_stored, Unit::Count)
            })
            .titled("peak stored"),
        ];
        Table::new(&columns, &self.summaries).write(format)
    }

    /// A table with a row for each [`Run`].
    #[inline]
    pub fn run_table(&self, format: Format) -> String {
        fn whole(number: u64, unit: Unit) -> Cell {
            Cell::number(Some(number as f64), unit)
        }
        let has_reasons = self.runs.iter().any(|run| run.reason.is_some());
        let columns = [
            Column::new("problem", |run: &Run| Cell::text(&run.problem)),
            Column::new("strategy", |run: &Run| Cell::text(&run.strategy)),
            Column::new("limits", |run: &Run| Cell::text(&run.limits))
                .shown(self.has_several_limits()),
            Column::new("status", |run: &Run| Cell::text(run.status)),
            Column::new("reason", |run: &Run| run.reason.as_ref().map_or(Cell::Empty, Cell::text))
                .shown(has_reasons),
            Column::new("length", |run: &Run| run.length.map_or(Cell::Empty, Cell::count)),
            Column::new("cost", |run: &Run| Cell::number(run.cost, Unit::Cost)),
            Column::new("best_cost", |run: &Run| Cell::number(run.best_cost, Unit::Cost))
                .titled("best"),
            Column::new("expanded", |run: &Run| whole(run.expanded, Unit::Count)),
            Column::new("generated", |run: &Run| whole(run.generated, Unit::Count)),
            Column::new("peak_bytes", |run: &Run| whole(run.peak_bytes, Unit::Bytes))
                .titled("peak memory"),
            Column::new("seconds", |run: &Run| Cell::number(Some(run.seconds), Unit::Seconds))
                .titled("time"),
            Column::new("branching", |run: &Run| Cell::number(run.branching, Unit::Ratio)),
            Column::new("peak_open", |run: &Run| whole(run.peak_open, Unit::Count))
                .titled("peak open"),
            Column::new("peak_stored", |run: &Run| whole(run.peak_stored, Unit::Count))
                .titled("peak stored"),
        ];
        Table::new(&columns, &self.runs).write(format)
    }

    pub(super) fn has_several_limits(&self) -> bool {
        self.summaries.windows(2).any(|pair| pair[0].limits != pair[1].limits)
    }
}
