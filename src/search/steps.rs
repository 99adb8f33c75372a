//! The checks on each step and each estimate, which a monitor and its workers share.

use crate::cost::{Cost, saturating_add};

/// Why a path was not followed.
#[derive(Clone, Copy)]
pub(super) enum Loss<C> {
    InvalidCost,
    Overflow,
    /// It costs, or is estimated to cost, this much.
    AboveBound(C),
}

/// The cost of a path that costs `g` and then takes a step, unless that is no step or is lost.
#[inline(always)]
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
