//! The fast path of iterative deepening, for problems that have
//! [`onward_successors`](Problem::onward_successors).
//!
//! It takes only expansions in which nothing special happens, and leaves the first other one, as if
//! untouched, to the general path. So its loop calls nothing, and its values stay in registers.

use std::hint::select_unpredictable;

use super::cutoff::Cutoff;
use super::metric::Metric;
use super::stack::{Frame, Place, Visit};
use crate::cost::{Cost, cheaper};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::Monitor;

impl<P: Problem, H: Heuristic<P>, M: Metric<P>> Cutoff<'_, P, H, M> {
    /// Expands nodes from `place` on while `countdown` stays above one and they need no more than
    /// the `nodes` and `frames` there are. Returns the first node that it leaves.
    #[inline(never)]
    pub(super) fn expand_onward(
        &mut self,
        nodes: &mut [Visit<P>],
        frames: &mut [Frame],
        mut place: Place,
        countdown: &mut u32,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Place, SearchError> {
        let max_cost = monitor.cost_bound();
        let mut left = *countdown;
        while left > 1
            && let Some([frame, next_frame]) = frames.get_mut(place.depth..place.depth + 2)
            && frame.is_plain
            && let Some((held, places)) = nodes.split_at_mut_checked(frame.end)
            && let Some(parent) = held.get(place.index)
            && !self.problem.is_goal(&parent.state)
        {
            monitor.allow_expansion()?;
            let Some((len, generated)) = self.fill_onward(places, parent, place.depth, max_cost)
            else {
                break;
            };
            monitor.count_expansion(generated);
            (*next_frame, place) = frame.push(place, len, true);
            left -= 1;
        }
        *countdown = left;
        Ok(place)
    }

    /// As `fill`, if every child is plain and has a place. Returns how many it kept and generated.
    #[inline]
    fn fill_onward(
        &mut self,
        places: &mut [Visit<P>],
        parent: &Visit<P>,
        depth: usize,
        max_cost: P::Cost,
    ) -> Option<(usize, u64)> {
        // The step back counts as generated.
        let (mut len, mut generated, mut is_plain) = (0, 1, true);
        let mut lowest_cut = self.next_bound;
        let mut place = |action, state, step: P::Cost| {
            let g = parent.g.try_add(step).filter(|&g| step.is_valid() && g <= max_cost)?;
            let child = self.estimated(parent, action, state, g);
            let total = self.plain_total(parent, &child, depth)?;
            let is_cut = self.is_beyond_bound(total, depth + 1);
            // Half the children are cut, at random, so this is arithmetic and not a branch.
            let cut = select_unpredictable(is_cut, total, lowest_cut);
            lowest_cut = cheaper(lowest_cut, cut, self.rounded_sums);
            *places.get_mut(len)? = child;
            len += usize::from(!is_cut);
            Some(())
        };
        let is_offered = self.problem.onward_successors(
            &parent.state,
            parent.action.as_ref()?,
            #[inline(always)]
            |action, state, step| match place(action, state, step) {
                Some(()) => generated += 1,
                None => is_plain = false,
            },
        );
        self.next_bound = lowest_cut;
        if !is_offered {
            self.has_onward = false;
        }
        (is_offered && is_plain).then_some((len, generated))
    }
}
