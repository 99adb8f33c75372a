//! The hot loop of iterative deepening: telling, as a child is generated, whether to visit it.

use std::hint::select_unpredictable;

use super::context::Step;
use super::frames::Node;
use super::measure::Measure;
use crate::{Cost, Heuristic, Monitor, Outcome, Problem};

pub(super) struct Sieve<'a, P: Problem, H, M: Measure<P>> {
    pub(super) problem: &'a P,
    pub(super) heuristic: &'a H,
    pub(super) measure: M,
    pub(super) bound: M::Bound,
    /// The lowest total above the bound.
    pub(super) next_bound: M::Bound,
    /// Children with a lower estimate are kept for a closer look.
    pub(super) least_plain_h: P::Cost,
    /// Children for which there was no place, since the stack cannot grow while a parent is on loan.
    pub(super) overflow: Vec<Node<P>>,
    /// Children that were not kept, if there is an observer to tell.
    pub(super) dropped: Vec<(Node<P>, Outcome)>,
}

impl<P: Problem, H: Heuristic<P>, M: Measure<P>> Sieve<'_, P, H, M> {
    /// Expands `parent` into `places`, dropping the step back and, usually, what is beyond the
    /// bound. Returns how many children it kept, and whether none needs a closer look.
    // Not `inline(always)`: that loses the knowledge that the arguments do not overlap.
    #[inline]
    pub(super) fn fill<const OBSERVED: bool>(
        &mut self,
        places: &mut [Node<P>],
        parent: &Node<P>,
        depth: usize,
        grandparent: &P::State,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<(usize, bool)> {
        // Lets the compiler leave the other case out of `expand`.
        assert!(OBSERVED == monitor.is_observed());
        let Self { problem, heuristic, .. } = *self;
        let (mut len, mut is_plain) = (0, true);
        monitor.expand(
            problem,
            &parent.state,
            parent.g,
            M::IS_INFORMED.then_some(parent.h),
            #[inline(always)]
            |action, state, g| {
                let is_step_back = state == *grandparent;
                if is_step_back && !OBSERVED {
                    return;
                }
                let h = heuristic.estimate_child(problem, &parent.state, parent.h, &action, &state);
                let spent = self.measure.spent(depth + 1, g);
                let total = self.measure.total(problem, &state, spent, h);
                let child = Node { state, action: Some(action), g, h };
                if is_step_back {
                    return self.dropped.push((child, Outcome::Duplicate));
                }
                let is_free = !self.measure.spent(depth, parent.g).improves_on(spent);
                let Some(total) = total.filter(|_| !is_free && h >= self.least_plain_h) else {
                    write_aside(places, &mut self.overflow, len, child);
                    (len, is_plain) = (len + 1, false);
                    return;
                };
                // Half the children are cut, at random, so this is arithmetic and not a branch.
                let is_cut = self.bound.improves_on(total);
                self.next_bound =
                    lower(self.next_bound, select_unpredictable(is_cut, total, self.next_bound));
                if OBSERVED && is_cut {
                    return self.dropped.push((child, Outcome::Dropped));
                }
                match places.get_mut(len) {
                    Some(place) => *place = child,
                    None => write_aside(places, &mut self.overflow, len, child),
                }
                len += usize::from(!is_cut);
            },
        )?;
        Ok((len, is_plain))
    }
}

/// Puts `item` at `index` of `places` as continued by `overflow`, away from the hot loop. The index
/// is at most one past the last that was written.
#[cold]
#[inline(never)]
fn write_aside<T>(places: &mut [T], overflow: &mut Vec<T>, index: usize, item: T) {
    match index.checked_sub(places.len()) {
        None => places[index] = item,
        Some(beyond) => {
            overflow.truncate(beyond);
            overflow.push(item);
        }
    }
}

#[inline(always)]
pub(super) fn lower<B: Cost>(left: B, right: B) -> B {
    if right.improves_on(left) { right } else { left }
}
