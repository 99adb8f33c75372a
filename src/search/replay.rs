//! From the states of a path to a solution, for searches that do not keep the right actions.

use super::run::SearchResult;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;
use crate::solution::{Solution, SolutionOf};

/// Extends `path` by the cheapest step to each of `rest` in turn. It is `None` if a step is missing.
///
/// Equal states may differ by a symmetry, so each step leaves from the state that the last one gave.
pub(crate) fn replay<'a, P: Problem<State: 'a>>(
    problem: &P,
    mut path: SolutionOf<P>,
    rest: impl IntoIterator<Item = &'a P::State>,
) -> Option<SearchResult<P>> {
    for next in rest {
        let (here, g) = (&path.states()[path.actions().len()], path.cost());
        let (mut cheapest, mut is_valid) = (None, true);
        problem.successors(here, |action, child, cost| {
            is_valid &= cost.is_valid();
            let is_cheaper = cheapest.as_ref().is_none_or(|&(_, _, lowest)| cost < lowest);
            if child == *next && is_cheaper && !cost.is_impassable() {
                cheapest = Some((action, child, cost));
            }
        });
        if let Some(error) = problem.failure() {
            return Some(Err(SearchError::Failed(error)));
        }
        if !is_valid {
            return Some(Err(SearchError::InvalidCost));
        }
        let (action, child, cost) = cheapest?;
        let Some(g) = g.try_add(cost) else { return Some(Err(SearchError::CostOverflow)) };
        path.push(action, child, g);
    }
    Some(Ok(path))
}

/// The solution through `states`, of which there is at least one.
#[cold]
pub(crate) fn replay_states<P: Problem>(problem: &P, states: &[P::State]) -> SearchResult<P> {
    let start = Solution::with_capacity(states[0].clone(), 0);
    replay(problem, start, &states[1..]).unwrap_or_else(|| Err(lost_step()))
}

/// The error for a path that cannot be replayed.
pub(crate) fn lost_step() -> SearchError {
    SearchError::Unsupported("`successors` no longer gives a step that the search took".into())
}
