//! The hot loop of iterative deepening: deciding, as a child is generated, whether to visit it.

use std::hint::select_unpredictable;
use std::mem;

use super::metric::Metric;
use super::stack::Visit;
use crate::cost::{Cost, cheaper};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Monitor, Onward};

pub(super) struct Cutoff<'a, P: Problem, H, M: Metric<P>> {
    pub(super) problem: &'a P,
    pub(super) heuristic: &'a H,
    pub(super) metric: M,
    pub(super) bound: M::Bound,
    /// The lowest total above the bound.
    pub(super) next_bound: M::Bound,
    /// The monitor's count of rounded sums, when it last expanded a node.
    pub(super) rounded_sums: u32,
    /// Children with a lower estimate are not plain, because they may be the closest so far.
    pub(super) least_plain_h: P::Cost,
    /// Cleared once the problem has declined to give onward successors.
    pub(super) has_onward: bool,
    /// Whether to prune moves. That is unsound once states are entered in the table.
    pub(super) may_prune: bool,
    /// Whether the problem has pruned more than the step back.
    pub(super) has_pruned: bool,
    /// What `successors` emitted. The heuristic runs afterwards, because it may need a lock or a
    /// borrow that `successors` holds.
    pub(super) children: Vec<(P::Action, P::State, P::Cost)>,
    /// Children that did not fit on the stack, which cannot grow while their parent is borrowed.
    pub(super) overflow: Vec<Visit<P>>,
    /// Children that were not kept, if there is an observer to tell.
    pub(super) dropped: Vec<(Visit<P>, Outcome)>,
}

/// The children of one node, as they are written to the stack.
struct Siblings<'a, P: Problem> {
    parent: &'a Visit<P>,
    depth: usize,
    places: &'a mut [Visit<P>],
    len: usize,
    /// Whether all of them are [plain](super::stack::Frame::is_plain).
    is_plain: bool,
}

impl<P: Problem, H: Heuristic<P>, M: Metric<P>> Cutoff<'_, P, H, M> {
    /// Expands `parent` into `places`, dropping pruned moves or the step back and, usually, what is
    /// beyond the bound. Returns how many children it kept, and whether all of them are plain.
    // Not `inline(always)`: that loses the knowledge that the arguments do not overlap.
    #[inline]
    pub(super) fn fill<const OBSERVED: bool>(
        &mut self,
        places: &mut [Visit<P>],
        parent: &Visit<P>,
        depth: usize,
        grandparent: &P::State,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(usize, bool), SearchError> {
        // Lets the compiler leave the other case out of `expand`.
        assert!(OBSERVED == monitor.is_observed());
        let Visit { state, action, g, h } = parent;
        let may_prune = self.may_prune && !self.problem.prunes_only_step_back();
        let onward = Onward::new(self.problem, action.as_ref().filter(|_| may_prune));
        // As on the fast path, a problem that prunes decides for itself about the step back.
        let is_step_back = |child: &P::State| !onward.has_pruned() && child == grandparent;
        let mut siblings = Siblings { parent, depth, places, len: 0, is_plain: true };
        let mut children = mem::take(&mut self.children);
        monitor.expand(
            &onward,
            state,
            *g,
            M::IS_INFORMED.then_some(*h),
            #[inline(always)]
            |action, state, g| {
                if OBSERVED || !is_step_back(&state) {
                    children.push((action, state, g));
                }
            },
        )?;
        self.rounded_sums = monitor.rounded_sums();
        self.has_pruned |= onward.has_pruned();
        for (action, state, g) in children.drain(..) {
            monitor.check()?;
            if OBSERVED && is_step_back(&state) {
                let child = self.estimated(parent, action, state, g);
                self.dropped.push((child, Outcome::Duplicate));
            } else {
                monitor.report_estimates(M::IS_INFORMED.into());
                self.place::<OBSERVED>(&mut siblings, action, state, g);
            }
        }
        self.children = children;
        Ok((siblings.len, siblings.is_plain))
    }

    #[inline(always)]
    pub(super) fn estimated(
        &self,
        parent: &Visit<P>,
        action: P::Action,
        state: P::State,
        g: P::Cost,
    ) -> Visit<P> {
        let h =
            self.heuristic.estimate_child(self.problem, &parent.state, parent.h, &action, &state);
        Visit { state, action: Some(action), g, h }
    }

    /// Whether `total` passes the bound by more than rounding can explain on a path of `depth` steps.
    #[inline]
    pub(super) fn is_beyond_bound(&self, total: M::Bound, depth: usize) -> bool {
        self.bound.is_below(total, self.rounded_sums.min(depth as u32 + 1))
    }

    /// Makes `total` the bound of the next iteration, unless a cheaper one is known.
    #[inline]
    pub(super) fn lower_next_bound(&mut self, total: M::Bound) {
        self.next_bound = cheaper(self.next_bound, total, self.rounded_sums);
    }

    /// The total of `child`, to compare with the bound, or `None` if it needs further checks.
    #[inline(always)]
    pub(super) fn plain_total(
        &self,
        parent: &Visit<P>,
        child: &Visit<P>,
        depth: usize,
    ) -> Option<M::Bound> {
        let spent = self.metric.spent(depth + 1, child.g);
        let total = self.metric.total(self.problem, &child.state, spent, child.h);
        total.filter(|_| self.is_plain(parent, child.g, child.h, depth))
    }

    /// Whether a child with this `g` and `h` can neither close a cycle of zero cost nor be the
    /// closest so far.
    #[inline(always)]
    pub(super) fn is_plain(&self, parent: &Visit<P>, g: P::Cost, h: P::Cost, depth: usize) -> bool {
        let spent = self.metric.spent(depth + 1, g);
        self.metric.spent(depth, parent.g).improves_on(spent) && h >= self.least_plain_h
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn place<const OBSERVED: bool>(
        &mut self,
        siblings: &mut Siblings<'_, P>,
        action: P::Action,
        state: P::State,
        g: P::Cost,
    ) {
        let Siblings { parent, depth, places, len, is_plain } = siblings;
        let child = self.estimated(parent, action, state, g);
        let Some(total) = self.plain_total(parent, &child, *depth) else {
            write_aside(places, &mut self.overflow, *len, child);
            (*len, *is_plain) = (*len + 1, false);
            return;
        };
        // About half the children are cut off, unpredictably, so this avoids a branch.
        let is_cut = self.is_beyond_bound(total, *depth + 1);
        self.lower_next_bound(select_unpredictable(is_cut, total, self.next_bound));
        if OBSERVED && is_cut {
            return self.dropped.push((child, Outcome::Dropped));
        }
        match places.get_mut(*len) {
            Some(place) => *place = child,
            None => write_aside(places, &mut self.overflow, *len, child),
        }
        *len += usize::from(!is_cut);
    }
}

/// Writes `item` at `index`, where `overflow` continues `places`. It is kept out of the hot loop.
/// The index is at most one past the last that was written.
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
