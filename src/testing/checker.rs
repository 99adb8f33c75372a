//! The problem that is checked, and how much work the checks may do.

use std::cell::OnceCell;
use std::fmt;

use super::failure::{Checked, Failure};
use super::region::Region;
use crate::problem::Problem;

/// Looks for counterexamples on one problem.
///
/// Checks of a heuristic, and of [`reversed`](Self::reversed), visit the states nearest to the
/// starts, up to [`max_states`](Self::max_states). If that covers all states, passing is a proof
/// for this problem. Checks of a strategy run it, and compare the result with a plain Bellman-Ford
/// search that shares no code with any strategy.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::testing::Checker;
/// use statewalk::{AStar, Dfs};
///
/// let puzzle = NPuzzle::new("4 1 2/5 0 3".parse()?, Goal::BlankLast.board(2, 3)?)?;
/// let checker = Checker::new(&puzzle);
/// checker.consistent(Manhattan)?;
/// checker.optimal(AStar::new(Manhattan))?;
/// checker.complete(Dfs::new())?;
/// assert!(checker.optimal(Dfs::new()).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a checker does nothing until it is asked"]
pub struct Checker<'a, P: Problem> {
    pub(super) problem: &'a P,
    pub(super) max_states: usize,
    pub(super) max_expansions: u64,
    region: OnceCell<Checked<P, Region<P>>>,
    pub(super) cheapest: OnceCell<Checked<P, Option<P::Cost>>>,
}

impl<'a, P: Problem> Checker<'a, P> {
    /// A checker for `problem`.
    pub fn new(problem: &'a P) -> Self {
        let (region, cheapest) = Default::default();
        Self { problem, max_states: 200_000, max_expansions: 2_000_000, region, cheapest }
    }

    /// Sets how many states are visited. The default, 200,000, covers a whole 8-puzzle.
    pub fn max_states(self, states: usize) -> Self {
        Self { max_states: states, region: OnceCell::new(), ..self }
    }

    /// Sets how many expansions a search may make before its check is
    /// [inconclusive](Failure::Inconclusive). The default is 2,000,000.
    pub fn max_expansions(self, expansions: u64) -> Self {
        Self { max_expansions: expansions, cheapest: OnceCell::new(), ..self }
    }

    /// Checks the problem itself: no step's cost is invalid, the dense index, if any, is in range
    /// and never shared, and [`is_known_unsolvable`](Problem::is_known_unsolvable) is false if a
    /// goal can be reached. The other checks fail for a bad index or a false claim too.
    ///
    /// It also checks that [`onward_successors`](Problem::onward_successors),
    /// [`filtered_successors`](Problem::filtered_successors) and
    /// [`canonical_successors`](Problem::canonical_successors) emit only real steps, and lose no
    /// path that they must keep. For the first two it follows paths of any length from the starts,
    /// and of three steps from other states. For the last it tries four ways of choosing among
    /// equally cheap arrivals. The check of `canonical_successors` visits up to
    /// [`max_states`](Self::max_states) states, and each other part stops after about
    /// [`max_expansions`](Self::max_expansions) steps.
    ///
    /// # Errors
    ///
    /// The first state at which a check fails.
    pub fn well_formed(&self) -> Result<(), Failure<P::State>> {
        self.check_pruning(&self.region()?.states)
    }

    pub(super) fn region(&self) -> Checked<P, &Region<P>> {
        let region = self.region.get_or_init(|| {
            let region = Region::explore(self.problem, self.problem.starts(), self.max_states)?;
            self.check_claim(&region.states).map(|()| region)
        });
        region.as_ref().map_err(Failure::clone)
    }

    /// Checks that `is_known_unsolvable` is false if any of the `reached` states is a goal.
    pub(super) fn check_claim(&self, reached: &[P::State]) -> Checked<P> {
        let is_claimed = self.problem.is_known_unsolvable();
        match reached.iter().find(|state| is_claimed && self.problem.is_goal(state)) {
            Some(goal) => {
                Err(Failure::at(goal, "this goal can be reached, but `is_known_unsolvable`"))
            }
            None => Ok(()),
        }
    }
}

impl<P: Problem> fmt::Debug for Checker<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Checker");
        fields.field("max_states", &self.max_states).field("max_expansions", &self.max_expansions);
        fields.finish_non_exhaustive()
    }
}
