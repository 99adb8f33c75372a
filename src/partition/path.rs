//! From the states of a path to a solution, since partitions need not keep actions.

use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;
use crate::search::{SearchResult, cheapest_step};
use crate::solution::Solution;

/// The cheapest solution through `states`, of which there is at least one.
pub(crate) fn replay<P: Problem>(problem: &P, states: Vec<P::State>) -> SearchResult<P> {
    let (mut steps, mut g) = (Vec::new(), P::Cost::ZERO);
    for pair in states.windows(2) {
        let (action, cost) = cheapest_step(problem, &pair[0], &pair[1])?.ok_or_else(lost_step)?;
        g = g.try_add(cost).ok_or(SearchError::CostOverflow)?;
        steps.push((action, pair[1].clone(), g));
    }
    Ok(Solution::new(states[0].clone(), steps))
}

pub(super) fn lost_step() -> SearchError {
    SearchError::Unsupported("`successors` no longer gives a step that the search took".into())
}
