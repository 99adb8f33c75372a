//! The checks on each step and each estimate, which a monitor and its workers share.

use crate::cost::{Cost, saturating_add};
use crate::error::SearchError;
use crate::problem::Problem;

/// Why a path was not followed.
#[derive(Clone, Copy)]
pub(super) enum Loss<C> {
    InvalidCost,
    Overflow,
    /// It costs, or is estimated to cost, this much.
    AboveBound(C),
}

/// The cost of a path that costs `g` and then takes a step, unless that is no step or is lost.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn extend<C: Cost>(g: C, step: C, bound: C, lose: impl FnOnce(Loss<C>)) -> Option<C> {
    #[cold]
    fn explain<C: Cost>(step: C, total: Option<C>) -> Option<Loss<C>> {
        match total {
            _ if !step.is_valid() => Some(Loss::InvalidCost),
            Some(total) => Some(Loss::AboveBound(total)),
            None => (!step.is_impassable()).then_some(Loss::Overflow),
        }
    }
    match g.try_add(step) {
        Some(total) if step.is_valid() && !bound.improves_on(total) => Some(total),
        total => {
            explain(step, total).map(lose);
            None
        }
    }
}

/// Whether a state reached at cost `g` and estimated at `h` is no dead end, or why it is lost.
#[inline(always)]
pub(super) fn admit<C: Cost>(g: C, h: C, bound: C) -> Result<bool, Loss<C>> {
    if !h.is_valid() {
        return Err(Loss::InvalidCost);
    }
    let total = saturating_add(g, h);
    match h < C::INFINITY {
        true if bound.improves_on(total) => Err(Loss::AboveBound(total)),
        is_alive => Ok(is_alive),
    }
}

/// The action and cost of the cheapest step between two states, for a path known by its states.
pub(crate) fn cheapest_step<P: Problem>(
    problem: &P,
    from: &P::State,
    to: &P::State,
) -> Result<Option<(P::Action, P::Cost)>, SearchError> {
    let (mut cheapest, mut is_valid) = (None, true);
    problem.successors(from, |action, child, cost| {
        is_valid &= cost.is_valid();
        let is_cheaper = cheapest.as_ref().is_none_or(|&(_, lowest)| cost < lowest);
        if child == *to && is_cheaper && !cost.is_impassable() {
            cheapest = Some((action, cost));
        }
    });
    if is_valid { Ok(cheapest) } else { Err(SearchError::InvalidCost) }
}
