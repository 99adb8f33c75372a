//! The checks that run a strategy.

use std::time::Duration;

use super::checker::Checker;
use super::failure::{Checked, Failure};
use super::oracle::bellman_ford;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::problem::Problem;
use crate::search::{CancelToken, Limits, Report, Search, SearchStrategy, Thresholds};
use crate::strategy::UniformCost;

type ReportOf<P> = Report<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// Returns `limits`, changed so that a small search runs the same code as a large one. Almost at
/// once, it expands in batches, grows its index and changes how it checks for cycles. The search is
/// slower and may break ties differently, but keeps all its guarantees.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, Limits, Search, testing};
///
/// let puzzle = NPuzzle::new("4 1 2/5 0 3".parse()?, Goal::BlankLast.board(2, 3)?)?;
/// let search = Search::new(&puzzle).limits(testing::as_if_large(Limits::new()));
/// assert_eq!(search.run(AStar::new(Manhattan)).result?.cost(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn as_if_large(limits: Limits) -> Limits {
    Limits { thresholds: Some(Thresholds::LOW), ..limits }
}

/// Checks of a strategy. Each is inconclusive if a search that it needs exceeds
/// [`max_expansions`](Self::max_expansions), or if the strategy refuses the problem.
impl<P: Problem<Action: PartialEq>> Checker<'_, P> {
    /// Checks that what `strategy` says is true: a solution replays, and
    /// [`NoSolution`](SearchError::NoSolution) is returned only if there is no solution. The
    /// strategy may give up.
    ///
    /// # Errors
    ///
    /// The false claim.
    pub fn sound(&self, strategy: impl SearchStrategy<P>) -> Result<(), Failure<P::State>> {
        self.sound_report(&strategy).map(drop)
    }

    /// Checks that `strategy` is [sound](Self::sound) and does not give up: it finds a solution if
    /// there is one, and otherwise says that there is none.
    ///
    /// # Errors
    ///
    /// What the strategy returned instead.
    pub fn complete(&self, strategy: impl SearchStrategy<P>) -> Result<(), Failure<P::State>> {
        self.complete_report(&strategy).map(drop)
    }

    /// Checks that `strategy` is [complete](Self::complete), that no solution is cheaper than its
    /// own, and that its lower bound, if it gives one, is true. It is run once more
    /// [as if the problem were large](as_if_large).
    ///
    /// # Errors
    ///
    /// The cost or bound that the strategy gave, and the cost of the cheapest solution.
    pub fn optimal(&self, strategy: impl SearchStrategy<P>) -> Result<(), Failure<P::State>> {
        self.is_cheapest(&self.complete_report(&strategy)?)?;
        let report = Search::new(self.problem).limits(as_if_large(self.patience())).run(&strategy);
        self.is_sound(&report)?;
        if report.stopped.is_some() { Ok(()) } else { self.is_cheapest(&report) }
    }

    fn is_cheapest(&self, report: &ReportOf<P>) -> Checked<P> {
        let Ok(solution) = &report.result else { return Ok(()) };
        let Some(cheapest) = self.cheapest()? else { return Ok(()) };
        let claims =
            [("solution's cost", Some(solution.cost())), ("lower bound", report.lower_bound)];
        for (name, cost) in claims {
            if let Some(cost) = cost.filter(|&cost| cheapest.is_below(cost, super::ANY_PATH)) {
                let reason = format!("its {name} is {cost:?}, but a solution costs {cheapest:?}");
                return Err(Failure::whole(reason));
            }
        }
        Ok(())
    }

    /// Checks that `strategy` is [sound](Self::sound), counts its expansions and its memory, keeps
    /// within a cost bound, and stops for each kind of limit and names it.
    ///
    /// # Errors
    ///
    /// The limit that it did not obey.
    pub fn obeys_limits(&self, strategy: impl SearchStrategy<P>) -> Result<(), Failure<P::State>> {
        let whole = self.sound_report(&strategy)?;
        let (expanded, peak_bytes) = (whole.stats.expanded, whole.stats.peak_bytes);
        if expanded == 0 {
            return match whole.result {
                Ok(solution) if !solution.actions().is_empty() => {
                    Err(Failure::whole("it found a path without expanding through the monitor"))
                }
                _ => Ok(()),
            };
        }
        if expanded > 1 && peak_bytes == 0 {
            return Err(Failure::whole("it reports no memory, so no memory limit can stop it"));
        }

        let token = CancelToken::new();
        token.cancel();
        let mut cases = vec![
            (self.patience().time(Duration::ZERO), StopReason::Time),
            (self.patience().cancel(token), StopReason::Cancelled),
        ];
        cases.extend((peak_bytes > 0).then(|| (self.patience().memory(0), StopReason::Memory)));
        // Threads need not do the same work twice, so these limits are well below the work of the
        // whole search.
        let allowances = [0, expanded / 8, expanded / 2];
        cases.extend(
            allowances.map(|most| (Limits::new().expansions(most), StopReason::Expansions)),
        );
        for (limits, reason) in cases {
            self.stops(&strategy, limits, reason)?;
        }

        let free = Search::new(self.problem).limits(self.patience()).max_cost(P::Cost::ZERO);
        match free.run(&strategy).result.map(|solution| solution.cost()) {
            Ok(cost) if P::Cost::ZERO.improves_on(cost) => Err(Failure::whole(format!(
                "under a cost bound of zero, its solution costs {cost:?}"
            ))),
            _ => Ok(()),
        }
    }

    /// Checks that `limits`, which allow less than the whole search, stop it for `reason`.
    fn stops(
        &self,
        strategy: &impl SearchStrategy<P>,
        limits: Limits,
        reason: StopReason,
    ) -> Checked<P> {
        let allowed = limits.expansions.unwrap_or(u64::MAX);
        let report = Search::new(self.problem).limits(limits).run(strategy);
        self.replay(&report)?;
        let fault = if report.stats.expanded > allowed {
            format!("it made {} expansions where {allowed} were allowed", report.stats.expanded)
        } else if report.stopped != Some(reason) {
            let result = report.result.map(|solution| solution.cost());
            format!("it should have stopped ({reason}), but gave {result:?}")
        } else {
            return Ok(());
        };
        Err(Failure::whole(fault))
    }

    fn complete_report(&self, strategy: &impl SearchStrategy<P>) -> Checked<P, ReportOf<P>> {
        let report = self.sound_report(strategy)?;
        match &report.result {
            Ok(_) | Err(SearchError::NoSolution) => Ok(report),
            Err(error) => Err(Failure::whole(match self.cheapest()? {
                Some(cost) => format!("a solution costs {cost:?}, but it says: {error}"),
                None => format!("there is no solution, but it says only: {error}"),
            })),
        }
    }

    fn sound_report(&self, strategy: &impl SearchStrategy<P>) -> Checked<P, ReportOf<P>> {
        let report = self.finish(strategy, "the strategy")?;
        self.is_sound(&report).map(|()| report)
    }

    fn is_sound(&self, report: &ReportOf<P>) -> Checked<P> {
        self.replay(report)?;
        if matches!(report.result, Err(SearchError::NoSolution))
            && let Some(cost) = self.cheapest()?
        {
            let reason = format!("it says that there is no solution, but one costs {cost:?}");
            return Err(Failure::whole(reason));
        }
        Ok(())
    }

    fn replay(&self, report: &ReportOf<P>) -> Checked<P> {
        let Ok(solution) = &report.result else { return Ok(()) };
        let verdict = solution.verify(self.problem);
        verdict.map_err(|error| Failure::whole(format!("its solution does not replay: {error}")))
    }

    /// The cost of the cheapest solution, if there is one.
    fn cheapest(&self) -> Checked<P, Option<P::Cost>> {
        let search = || {
            bellman_ford(self.problem, self.max_expansions)
                .map_or_else(|| self.cheapest_first(), Ok)
        };
        self.cheapest.get_or_init(search).clone()
    }

    /// Uses uniform-cost search when a cheap goal is too many steps away for Bellman-Ford, or a
    /// cost is invalid.
    fn cheapest_first(&self) -> Checked<P, Option<P::Cost>> {
        match self.finish(&UniformCost::new(), "uniform-cost search")?.result {
            Ok(solution) => Ok(Some(solution.cost())),
            Err(SearchError::NoSolution) => Ok(None),
            Err(error) => Err(Failure::Inconclusive(format!("uniform-cost search says: {error}"))),
        }
    }

    fn finish(&self, strategy: &impl SearchStrategy<P>, name: &str) -> Checked<P, ReportOf<P>> {
        // A search trusts these two methods, and may never meet the state for which they are wrong.
        if self.problem.is_known_unsolvable() || self.problem.state_count().is_some() {
            self.well_formed()?;
        }
        let report = Search::new(self.problem).limits(self.patience()).run(strategy);
        let reason = match &report.result {
            Err(SearchError::Unsupported(reason)) if reason.starts_with("`state_index`") => {
                return Err(Failure::whole(reason));
            }
            Err(SearchError::Unsupported(reason)) => {
                format!("{name} refuses the problem: {reason}")
            }
            _ if report.stopped == Some(StopReason::Expansions) => {
                format!("{name} did not end within {} expansions", self.max_expansions)
            }
            _ => return Ok(report),
        };
        Err(Failure::Inconclusive(reason))
    }

    fn patience(&self) -> Limits {
        Limits::new().expansions(self.max_expansions)
    }
}
