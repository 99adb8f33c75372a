//! Taking the next nodes from an open list.

use std::hash::Hash;

use super::batch_size::FULL_BATCH;
use super::search_space::SearchSpace;
use crate::cost::{Cost, lower};
use crate::error::SearchError;
use crate::open::{OpenList, Queued};
use crate::platform::prefetch;
use crate::problem::Problem;
use crate::search::SearchMonitor;
use crate::store::NodeId;

/// Choosing what to expand.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// Takes the first entry of `open` whose node is open, and closes that node.
    ///
    /// # Errors
    ///
    /// `Stopped`, if this space and `open` are over the memory limit, or another limit comes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_open(
        &mut self,
        open: &mut impl OpenList<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<Option<Queued<C>>, SearchError> {
        self.report_with(open, monitor)?;
        loop {
            if !open.prepare(|node| !self.is_closed(node))? {
                let Some((_, next)) = open.pop()? else { return Ok(None) };
                if self.close(next.node) {
                    return Ok(Some(next));
                }
            }
            monitor.check()?;
        }
    }

    /// As [`next_open`](Self::next_open), but fills `batch` with nodes that tie for the first
    /// priority, and returns whether there are any. It takes one while the space is small, and few
    /// while the tie-break is leading towards a goal.
    ///
    /// # Errors
    ///
    /// As for `next_open`.
    #[inline]
    pub fn next_batch(
        &mut self,
        open: &mut impl OpenList<C>,
        batch: &mut Vec<Queued<C>>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<bool, SearchError> {
        batch.clear();
        if self.full_batch() == 1 {
            batch.extend(self.next_open(open, monitor)?);
            return Ok(!batch.is_empty());
        }
        self.report_with(open, monitor)?;
        loop {
            if !open.prepare(|_| true)? {
                let Some((priority, first)) = open.pop()? else { return Ok(false) };
                let size = self.batch_size.next(priority.approx_f64(), first.h);
                batch.push(first);
                while batch.len() < size.max(self.thresholds.least_batch)
                    && let Some(tie) = open.pop_tie(priority)
                {
                    batch.push(tie);
                }
                self.close_all(batch, 0);
                if !batch.is_empty() {
                    return Ok(true);
                }
            }
            monitor.check()?;
        }
    }

    /// Takes up to `more` further entries into `batch`, whatever their priorities. The strategy must
    /// [`put_back`](Self::put_back) those that a child should come before, as
    /// [`generate_cheapest`](Self::generate_cheapest) does.
    ///
    /// # Errors
    ///
    /// As for `next_open`.
    #[inline]
    pub fn extend_batch(
        &mut self,
        open: &mut impl OpenList<C>,
        batch: &mut Vec<Queued<C>>,
        more: usize,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        let closed = batch.len();
        let mut fill = || {
            for _ in 0..more {
                while open.prepare(|_| true)? {
                    monitor.check()?;
                }
                batch.extend(open.pop()?.map(|(_, next)| next));
            }
            Ok(())
        };
        let result = fill();
        self.close_all(batch, closed);
        result
    }

    /// As [`generate`](Self::generate) for the node at `index`, in a `batch` that is in order of
    /// `g`. The later nodes that one of its children undercuts go back to `open`.
    ///
    /// # Errors
    ///
    /// What `generate` or `open` gives.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate_cheapest<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        open: &mut impl OpenList<C, Priority = C>,
        batch: &mut Vec<Queued<C>>,
        index: usize,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<bool, SearchError> {
        let (parent, earlier) = (batch[index], self.pending.len());
        let is_due = self.generate(problem, parent, monitor)?;
        // The step back is pending only for an observer, who must change nothing.
        let previous = || self.state(self.nodes.get(parent.node).parent());
        let is_onward = |state| !monitor.is_observed() || state != previous();
        let children = self.pending[earlier..].iter().filter(|child| is_onward(&child.state));
        let cheapest = children.map(|child| child.g).fold(C::INFINITY, lower);
        while let Some(&last) = batch[index + 1..].last()
            && cheapest.improves_on(self.g(last.node))
        {
            batch.pop();
            self.put_back(last.node);
            open.push(self.g(last.node), last)?;
        }
        Ok(is_due)
    }

    /// How many nodes it pays to expand before their children are relaxed: one, until the space
    /// outgrows the processor's cache.
    #[inline(always)]
    pub fn full_batch(&self) -> usize {
        if self.len() < self.thresholds.batch_from { 1 } else { FULL_BATCH }
    }

    /// Closes `node`, and returns whether it was open.
    #[inline(always)]
    pub fn close(&mut self, node: NodeId) -> bool {
        let was_open = self.nodes.get_mut(node).set_closed(true);
        self.open -= usize::from(was_open);
        was_open
    }

    /// Opens a node that was closed but not expanded. The strategy queues it again.
    #[inline]
    pub fn put_back(&mut self, node: NodeId) {
        self.open += usize::from(self.nodes.get_mut(node).set_closed(false));
    }

    /// Closes the nodes of `batch` from `first` on, and removes those that were closed already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_all(&mut self, batch: &mut Vec<Queued<C>>, first: usize) {
        batch[first..].iter().for_each(|next| prefetch(self.nodes.get(next.node)));
        let mut len = first;
        for index in first..batch.len() {
            let next = batch[index];
            prefetch(self.nodes.get(self.nodes.get(next.node).parent()));
            batch[len] = next;
            len += usize::from(self.close(next.node));
        }
        batch.truncate(len);
    }

    #[inline(always)]
    fn report_with(
        &mut self,
        open: &impl OpenList<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        (self.open_list_bytes, self.len_when_taken) = (open.bytes(), self.len());
        monitor.report_size(self.open, self.len());
        // A start that is a goal is a solution under any limit.
        if self.len() > 1 { self.report_memory(monitor) } else { Ok(()) }
    }
}
