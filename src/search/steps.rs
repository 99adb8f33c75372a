//! The one place that calls `successors` and checks its costs, and the check on estimates.

use super::omissions::Dropped;
use crate::cost::Cost;
use crate::error::ProblemError;
use crate::problem::Problem;

/// What checks the steps of an expansion: a monitor or a worker.
pub(super) trait Accounts<C> {
    fn max_cost(&self) -> C;

    /// How many sums have been rounded so far.
    fn rounded_sums(&mut self) -> &mut u32;

    fn drop_path(&mut self, dropped: Dropped<C>);

    /// Keeps the error of a successor function.
    fn keep_failure(&mut self, error: ProblemError);
}

/// Calls `each(action, child, child_g)` for the steps out of `state` that are valid, passable and
/// within the cost bound. Returns how many steps there were in all.
#[inline]
pub(super) fn generate<P: Problem>(
    problem: &P,
    (state, g): (&P::State, P::Cost),
    arrival: Option<&P::Action>,
    accounts: &mut impl Accounts<P::Cost>,
    mut each: impl FnMut(P::Action, P::State, P::Cost),
) -> u64 {
    let (mut generated, mut is_exact, max_cost) = (0, true, accounts.max_cost());
    problem.canonical_successors(
        state,
        arrival,
        // A problem that emits in several places would otherwise make a call for each child.
        #[inline(always)]
        |action, child, step| {
            generated += 1;
            let total = match g.try_add(step) {
                Some(total) if step.is_valid() && total < max_cost => Some(total),
                _ => check_unusual_step(g, step, accounts),
            };
            if let Some(total) = total {
                is_exact &= g.adds_exactly(step);
                each(action, child, total);
            }
        },
    );
    if let Some(error) = problem.failure() {
        // The search ends as it does at an invalid cost, but with this error.
        accounts.keep_failure(error);
        accounts.drop_path(Dropped::InvalidCost);
    }
    // A path takes only one of these steps.
    if !is_exact {
        *accounts.rounded_sums() = accounts.rounded_sums().saturating_add(1);
    }
    generated
}

/// Drops a step that is invalid, overflows or passes the cost bound by more than rounding explains.
#[cold]
fn check_unusual_step<C: Cost>(g: C, step: C, accounts: &mut impl Accounts<C>) -> Option<C> {
    let sums = accounts.rounded_sums().saturating_add(u32::from(!g.adds_exactly(step)));
    accounts.drop_path(match g.try_add(step) {
        _ if !step.is_valid() => Dropped::InvalidCost,
        Some(total) if accounts.max_cost().is_below(total, sums) => Dropped::AboveBound(total),
        Some(total) => return Some(total),
        None if step.is_impassable() => return None,
        None => Dropped::Overflow(g.add_or_bound(step)),
    });
    None
}

/// Whether a state reached at cost `g` and estimated at `h` is worth keeping.
#[inline]
pub(super) fn admit<C: Cost>(g: C, h: C, accounts: &mut impl Accounts<C>) -> bool {
    let is_usual = h.is_valid() && g.try_add(h).is_some_and(|f| f < accounts.max_cost());
    is_usual || admit_unusual(g, h, accounts)
}

#[cold]
fn admit_unusual<C: Cost>(g: C, h: C, accounts: &mut impl Accounts<C>) -> bool {
    if !h.is_valid() {
        accounts.drop_path(Dropped::InvalidCost);
        return false;
    }
    // The estimate may have been rounded too.
    let (f, sums) = (g.add_or_bound(h), accounts.rounded_sums().saturating_add(1));
    let is_above = h < C::INFINITY && accounts.max_cost().is_below(f, sums);
    if is_above {
        accounts.drop_path(Dropped::AboveBound(f));
    }
    h < C::INFINITY && !is_above
}
