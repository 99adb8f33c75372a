//! The one loop of uniform-cost search, greedy search, A* and weighted A*.
//!
//! A node is closed when its batch is taken, and nothing the batch generates can change it. So
//! relaxing the children early, as a pause does, leaves the course of the search as it was.

use std::mem;

use super::depth_bound::DepthBound;
use crate::cost::{Cost, lower};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{BucketQueue, DefaultOpenList, OpenList, Queued};
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::space::{Child, NodeId};
use crate::strategy::engine::{Engine, Space};
use crate::strategy::priority::{Priority, check_weight};

/// What a best-first search takes the lowest of.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::strategy) enum Order {
    /// `g`.
    Cost,
    /// `g + h`.
    Sum,
    /// `h`.
    Estimate,
    /// `g + weight * h`, among paths of at most `max_depth` steps.
    Weighted { weight: f64, max_depth: Option<usize> },
}

pub(in crate::strategy) struct BestFirst<C> {
    pub(in crate::strategy) order: Order,
    open: DefaultOpenList<C>,
    /// Takes the place of `open` under a weight.
    weighted: Option<Box<DefaultOpenList<Priority<C>, C>>>,
    depth_bound: Option<DepthBound<C>>,
    /// The nodes taken together, of which those from `next` on are still to be expanded.
    batch: Vec<Queued<C>>,
    next: usize,
    /// The last node whose turn came, and whether a limit kept it from being expanded.
    latest: Option<Queued<C>>,
    was_refused: bool,
}

impl<C: Cost> BestFirst<C> {
    #[inline]
    pub(in crate::strategy) fn new(order: Order, open: DefaultOpenList<C>) -> Self {
        let (weighted, depth_bound) = match order {
            Order::Weighted { max_depth, .. } => {
                (Some(Box::default()), max_depth.map(DepthBound::new))
            }
            _ => (None, None),
        };
        let (batch, next, latest, was_refused) = Default::default();
        Self { order, open, weighted, depth_bound, batch, next, latest, was_refused }
    }

    /// Forgets the search, and keeps the memory of its open list.
    pub(in crate::strategy) fn clear(&mut self) {
        self.open.clear();
        *self = Self::new(self.order, mem::take(&mut self.open));
    }

    #[inline]
    pub(super) fn run<P: Problem<Cost = C>>(
        order: Order,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        // The workspace's list cannot hold weighted priorities.
        let is_plain = !matches!(order, Order::Weighted { .. });
        let open = if is_plain { monitor.take_open_list() } else { DefaultOpenList::new() };
        let mut search = Self::new(order, open);
        let result = search.solve(problem, heuristic, monitor);
        if is_plain {
            monitor.release_open_list(search.open);
        }
        result
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search<P: Problem<Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<Option<NodeId>, SearchError> {
        while !should_pause() {
            let Some(next) = self.take::<P>(space, monitor)? else {
                return Err(monitor.exhausted());
            };
            self.latest = Some(next);
            if problem.is_goal(space.state(next.node)) {
                return Ok(Some(next.node));
            }
            if self.batch.is_empty() {
                space.expand(
                    problem,
                    heuristic,
                    next,
                    monitor,
                    #[inline(always)]
                    |child| self.queue(child),
                )?;
            } else if self.generate_in_batch(problem, next, space, monitor)? {
                self.relax(problem, heuristic, space, monitor)?;
                space.report_memory(monitor)?;
            }
        }
        Ok(None)
    }

    /// The next node to expand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take<P: Problem<Cost = C>>(
        &mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<C>>, SearchError> {
        if self.next >= self.batch.len() {
            if self.weighted.is_some() {
                return self.take_weighted::<P>(space, monitor);
            }
            // Where the priority is not `g + h`, the order among ties decides how soon a goal is met.
            if space.full_batch() == 1 || self.order == Order::Estimate {
                return space.next_open(&mut self.open, monitor);
            }
            self.take_batch::<P>(space, monitor)?;
        }
        self.next += 1;
        Ok(self.batch.get(self.next - 1).copied())
    }

    #[inline(never)]
    fn take_weighted<P: Problem<Cost = C>>(
        &mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<C>>, SearchError> {
        space.set_other_bytes(self.depth_bound.as_ref().map_or(0, DepthBound::bytes));
        let next = space.next_open(&mut **self.weighted.get_or_insert_default(), monitor)?;
        if next.is_none() {
            self.latest = None;
            if self.depth_bound.as_ref().is_some_and(|bound| bound.is_cut_off) {
                monitor.report_dropped(StopReason::Depth);
            }
        }
        Ok(next)
    }

    #[inline(never)]
    fn take_batch<P: Problem<Cost = C>>(
        &mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let used = mem::take(&mut self.next);
        // Costs too many for buckets seldom tie, so uniform-cost search takes nodes beyond the ties.
        if space.next_batch(&mut self.open, &mut self.batch, monitor)?
            && self.order == Order::Cost
            && !BucketQueue::can_hold(space.g(self.batch[0].node), C::ZERO)
        {
            let more = space.full_batch().min(used + 2).saturating_sub(self.batch.len());
            space.extend_batch(&mut self.open, &mut self.batch, more, monitor)?;
        }
        Ok(())
    }

    /// Returns whether it is time to relax the batch's children.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn generate_in_batch<P: Problem<Cost = C>>(
        &mut self,
        problem: &P,
        parent: Queued<C>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<bool, SearchError> {
        let is_due = match self.order {
            Order::Cost => space.generate_cheapest(
                problem,
                &mut self.open,
                &mut self.batch,
                self.next - 1,
                monitor,
            )?,
            _ => space.generate(problem, parent, monitor)?,
        };
        Ok(is_due || self.next == self.batch.len())
    }

    #[inline(never)]
    fn relax<P: Problem<Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        space.relax(
            problem,
            heuristic,
            monitor,
            #[inline(always)]
            |child| self.queue(child),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn queue<S, A>(&mut self, child: &mut Child<'_, S, A, C>) -> Result<(), SearchError> {
        let priority = match self.order {
            Order::Cost | Order::Sum => child.f(),
            // Greedy search promises no cost, so it would reopen for nothing.
            Order::Estimate if child.outcome() == Outcome::Reopened => {
                child.skip();
                return Ok(());
            }
            Order::Estimate => child.h(),
            Order::Weighted { weight, .. } => {
                if let Some(bound) = &mut self.depth_bound {
                    let (parent, known) =
                        (child.arrival().map(|it| it.0), child.known().map(|it| it.0));
                    match bound.judge(parent, known, (child.g(), child.f()), child.outcome())? {
                        Outcome::Duplicate => child.skip(),
                        Outcome::Dropped => child.prune(),
                        Outcome::Reopened => child.keep_beside(),
                        Outcome::New | Outcome::Improved => {}
                    }
                    if matches!(child.outcome(), Outcome::Duplicate | Outcome::Dropped) {
                        return Ok(());
                    }
                }
                return self.queue_weighted(child.g(), child.queued(), weight);
            }
        };
        self.open.push(priority, child.queued())
    }

    #[inline(never)]
    fn queue_weighted(&mut self, g: C, queued: Queued<C>, weight: f64) -> Result<(), SearchError> {
        self.weighted.get_or_insert_default().push(Priority::weighted(g, queued.h, weight), queued)
    }

    /// What no solution is below. `cut` is the least that the cost bound dropped, where that may be
    /// the lowest.
    pub(in crate::strategy) fn lower_bound<P: Problem<Cost = C>>(
        &self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &Space<P>,
        cut: Option<C>,
    ) -> Option<C> {
        let f = |queued| space.f(queued);
        let starts = (0..space.len() as NodeId).take_while(|&it| space.arrival(it).is_none());
        let at_starts = starts.map(|start| heuristic.estimate(problem, space.state(start)));
        match (&self.weighted, self.order) {
            // A cheapest solution passes through an open node, at its cheapest, or was cut off.
            (Some(open), _) => {
                let is_open =
                    |it: &Queued<C>| (it.node as usize) < space.len() && !space.is_closed(it.node);
                let too_deep = self.depth_bound.as_ref().map(|bound| bound.least_cut);
                let bounds = open.iter().filter(is_open).chain(self.latest).map(f).chain(cut);
                bounds.chain(too_deep.filter(|&cut| cut < C::INFINITY)).reduce(lower)
            }
            (None, Order::Estimate) => cut.map(|cut| at_starts.fold(cut, lower)),
            (None, _) => cut.or(self.latest.map(f)).or_else(|| at_starts.reduce(lower)),
        }
    }
}

impl<P: Problem> Engine<P> for BestFirst<P::Cost> {
    fn start(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        match self.order {
            Order::Cost => space.hide_estimates(),
            Order::Weighted { weight, .. } => check_weight(weight)?,
            Order::Sum => space.follow_canonical_paths(),
            Order::Estimate => {}
        }
        if self.depth_bound.is_some() {
            space.show_duplicates();
        }
        space.start(problem, heuristic, monitor, |start| self.queue(start))
    }

    fn advance(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
        should_pause: impl FnMut() -> bool,
    ) -> Result<Option<NodeId>, SearchError> {
        let mut result = self.search(problem, heuristic, space, monitor, should_pause);
        self.was_refused =
            result.is_err() && self.latest.is_some_and(|it| space.last_expanded() != Some(it.node));
        if space.pending().len() > 0 {
            let relaxed = self.relax(problem, heuristic, space, monitor);
            if result == Ok(None) {
                result = relaxed.map(|()| None);
            }
        }
        if result != Ok(None) {
            let is_cut_off = result == Err(StopReason::Cost.into());
            let cut =
                monitor.least_dropped_cost().filter(|_| is_cut_off || self.weighted.is_some());
            if let Some(bound) = self.lower_bound(problem, heuristic, space, cut) {
                monitor.report_lower_bound(bound);
            }
        }
        result
    }

    fn open(&self, space: &Space<P>) -> Vec<NodeId> {
        let mut queued = match &self.weighted {
            Some(weighted) => weighted.to_sorted_vec(),
            None => self.open.to_sorted_vec(),
        };
        // An improved node has several entries, of which the first counts.
        let mut is_listed = vec![false; space.len()];
        queued.retain(|&Queued { node, .. }| {
            let is_listed = is_listed.get_mut(node as usize);
            is_listed.is_some_and(|it| !mem::replace(it, true)) && !space.is_closed(node)
        });
        let refused = self.latest.filter(|_| self.was_refused);
        let taken = self.batch.iter().skip(self.next).copied();
        refused.into_iter().chain(taken).chain(queued).map(|queued| queued.node).collect()
    }
}
