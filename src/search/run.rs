//! One run of a strategy on a problem.

use std::fmt;

use super::monitor::Observer;
use super::{Event, Ledger, Limits, Report, SearchMonitor, SearchStrategy};
use crate::store::Workspace;
use crate::{Cost, Problem};

/// One run of a strategy on a problem, with limits, an observer and a full [`Report`].
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, Limits, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let report = Search::new(&puzzle)
///     .limits(Limits::new().memory(100 << 20))
///     .max_cost(40)
///     .run(AStar::new(Manhattan));
/// println!("{} states expanded in {:?}", report.stats.expanded, report.stats.elapsed);
/// assert_eq!(report.result?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<'a, P: Problem> {
    problem: &'a P,
    limits: Limits,
    max_cost: P::Cost,
    observer: Option<Observer<'a, P::State, P::Action, P::Cost>>,
    workspace: Option<&'a mut Workspace<P::State, P::Action, P::Cost>>,
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search of `problem` with no limits.
    pub fn new(problem: &'a P) -> Self {
        let max_cost = P::Cost::INFINITY;
        Self { problem, limits: Limits::new(), max_cost, observer: None, workspace: None }
    }

    /// Sets what the search may spend.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Drops every path that costs more than `cost`, or is estimated to.
    pub fn max_cost(mut self, cost: P::Cost) -> Self {
        self.max_cost = cost;
        self
    }

    /// Calls `observer` with each [`Event`]. This changes neither the result nor the counts.
    pub fn observer(
        mut self,
        observer: impl FnMut(Event<'_, P::State, P::Action, P::Cost>) + 'a,
    ) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }

    /// Reuses the memory of earlier searches.
    pub fn workspace(mut self, workspace: &'a mut Workspace<P::State, P::Action, P::Cost>) -> Self {
        self.workspace = Some(workspace);
        self
    }

    /// Runs `strategy` until it ends or a limit stops it.
    pub fn run(self, strategy: impl SearchStrategy<P>) -> Report<P::State, P::Action, P::Cost> {
        let Self { problem, limits, max_cost, observer, workspace } = self;
        let ledger = Ledger::new(&limits, max_cost);
        let mut monitor = SearchMonitor { ledger, observer, workspace };
        let result = if problem.is_known_unsolvable() {
            Err(monitor.exhausted())
        } else {
            strategy.run(problem, &mut monitor)
        };
        monitor.ledger.into_report(result)
    }
}

impl<P: Problem> fmt::Debug for Search<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Search");
        fields.field("limits", &self.limits).field("max_cost", &self.max_cost);
        fields.finish_non_exhaustive()
    }
}
