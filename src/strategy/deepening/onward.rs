//! The fast path of iterative deepening, for problems that have
//! [`onward_successors`](Problem::onward_successors).
//!
//! It handles only expansions in which every child is [plain](Frame::is_plain). At the first other
//! expansion it returns, and the general path redoes that expansion. So its loop makes no calls,
//! and its values stay in registers.

use std::cell::Cell;
use std::hint::select_unpredictable;

use super::cutoff::Cutoff;
use super::metric::Metric;
use super::stack::{Frame, Place, Visit};
use crate::cost::{Cost, cheaper, is_cheaper};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::Monitor;

impl<P: Problem, H: Heuristic<P>, M: Metric<P>> Cutoff<'_, P, H, M> {
    /// Expands nodes from `place` on until `countdown` is zero, or an expansion does not fit in
    /// `nodes` and `frames`. Returns the node to sample, if a sample is due, and the first node
    /// that it did not expand.
    #[inline(never)]
    pub(super) fn expand_onward(
        &mut self,
        nodes: &mut [Visit<P>],
        frames: &mut [Frame],
        mut place: Place,
        countdown: &mut u32,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(Option<Place>, Place), SearchError> {
        let max_cost = monitor.cost_bound();
        let mut left = *countdown;
        while let Some([frame, next_frame]) = frames.get_mut(place.depth..place.depth + 2)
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
            // A step straight back is counted as generated, but it is not estimated.
            let estimated = generated - u64::from(self.problem.prunes_only_step_back());
            monitor.report_estimates(if M::IS_INFORMED { estimated } else { 0 });
            if let Some(error) = self.problem.failure() {
                return Err(SearchError::Failed(error));
            }
            let expanded = place;
            (*next_frame, place) = frame.push(place, len, true);
            left -= 1;
            if left == 0 {
                *countdown = 0;
                return Ok((Some(expanded), place));
            }
        }
        *countdown = left;
        Ok((None, place))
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
        let generated = Cell::new(u64::from(self.problem.prunes_only_step_back()));
        let (mut len, mut is_plain, lowest_cut) = (0, true, Cell::new(self.next_bound));
        let child_g = |step: P::Cost| {
            // The general path counts rounded sums, until there are as many as this path can have.
            let is_counted = parent.g.adds_exactly(step) || self.rounded_sums as usize > depth + 1;
            parent.g.try_add(step).filter(|&g| step.is_valid() && g <= max_cost && is_counted)
        };
        let cut_early = |action: &P::Action, step| {
            let h = self.heuristic.estimate_step(self.problem, &parent.state, parent.h, action)?;
            let g = child_g(step)?;
            let total = self.metric.total_by_estimate(g, h)?;
            if !self.is_beyond_bound(total, depth + 1) || !self.is_plain(parent, g, h, depth) {
                return None;
            }
            if is_cheaper(total, lowest_cut.get(), self.rounded_sums) {
                lowest_cut.set(total);
            }
            generated.set(generated.get() + 1);
            Some(())
        };
        let mut place = |action, state, step: P::Cost| {
            let child = self.estimated(parent, action, state, child_g(step)?);
            let total = self.plain_total(parent, &child, depth)?;
            let is_cut = self.is_beyond_bound(total, depth + 1);
            // About half the children are cut off, unpredictably, so this avoids a branch.
            let cut = select_unpredictable(is_cut, total, lowest_cut.get());
            lowest_cut.set(cheaper(lowest_cut.get(), cut, self.rounded_sums));
            *places.get_mut(len)? = child;
            len += usize::from(!is_cut);
            Some(())
        };
        let is_offered = self.problem.filtered_successors(
            &parent.state,
            parent.action.as_ref()?,
            #[inline(always)]
            |action, step| cut_early(action, step).is_none(),
            #[inline(always)]
            |action, state, step| match place(action, state, step) {
                Some(()) => generated.set(generated.get() + 1),
                None => is_plain = false,
            },
        );
        self.next_bound = lowest_cut.get();
        if !is_offered {
            self.has_onward = false;
        }
        (is_offered && is_plain).then_some((len, generated.get()))
    }
}
