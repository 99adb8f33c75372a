//! The cheapest cost by Bellman and Ford's method. It uses no queue, index or monitor of the
//! crate's, so that their faults cannot hide those of the code under test.

use std::collections::{HashMap, VecDeque};

use super::region::steps;
use crate::cost::Cost;
use crate::problem::Problem;

/// The cost of the cheapest solution, or `Some(None)` if there is no solution. Returns `None` if
/// the search takes more than `max_expansions`, a step is invalid, or an overflow may hide the only
/// solution.
pub(super) fn bellman_ford<P: Problem>(
    problem: &P,
    max_expansions: u64,
) -> Option<Option<P::Cost>> {
    let mut costs = HashMap::new();
    let mut offers: VecDeque<_> =
        problem.starts().into_iter().map(|it| (it, P::Cost::ZERO)).collect();
    let (mut best, mut expansions, mut has_overflowed) = (None::<P::Cost>, 0, false);
    while let Some((state, g)) = offers.pop_front() {
        if best.into_iter().chain(costs.get(&state).copied()).any(|known| !g.improves_on(known)) {
            continue;
        }
        costs.insert(state.clone(), g);
        if problem.is_goal(&state) {
            best = Some(g);
            continue;
        }
        expansions += 1;
        if expansions > max_expansions {
            // Trust the problem's claim that it is unsolvable, unless a solution has been found.
            return problem.is_known_unsolvable().then_some(best);
        }
        for (_, child, cost) in steps(problem, &state) {
            match g.try_add(cost) {
                _ if !cost.is_valid() => return None,
                Some(total) => offers.push_back((child, total)),
                None => has_overflowed |= !cost.is_impassable(),
            }
        }
    }
    (best.is_some() || !has_overflowed).then_some(best)
}
