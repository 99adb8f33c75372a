//! The one loop of uniform-cost search, greedy search, A* and weighted A*.
//!
//! A node is closed when its batch is taken, and nothing the batch generates can change it. So
//! relaxing the children early, as a pause does, leaves the course of the search as it was.

use std::mem;

use crate::cost::{Cost, lower, saturating_add};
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
    /// `g + weight * h`.
    Weighted(f64),
}

impl Order {
    pub(in crate::strategy) fn weighted(weight: f64) -> Self {
        if weight == 1.0 { Self::Sum } else { Self::Weighted(weight) }
    }
}

pub(in crate::strategy) struct BestFirst<C> {
    pub(in crate::strategy) order: Order,
    open: DefaultOpenList<C>,
    /// Takes the place of `open` under a weight.
    weighted: Option<Box<DefaultOpenList<Priority<C>, C>>>,
    /// The nodes taken together, of which those from `next` on are still to be expanded.
    batch: Vec<Queued<C>>,
    next: usize,
    /// How many nodes uniform-cost search takes for its next batch.
    lookahead: usize,
    /// The last node whose turn came, and whether a limit kept it from being expanded.
    latest: Option<Queued<C>>,
    was_refused: bool,
}

impl<C: Cost> BestFirst<C> {
    #[inline]
    pub(in crate::strategy) fn new(order: Order, open: DefaultOpenList<C>) -> Self {
        let weighted = matches!(order, Order::Weighted(_)).then(Box::default);
        let (batch, next, latest, was_refused) = Default::default();
        Self { order, open, weighted, batch, next, lookahead: usize::MAX, latest, was_refused }
    }

    #[inline]
    pub(super) fn run<P: Problem<Cost = C>>(
        order: Order,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let mut search = Self::new(order, monitor.take_open_list());
        let result = search.solve(problem, heuristic, monitor);
        monitor.release_open_list(search.open);
        result
    }

    #[inline(always)]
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
    #[inline(always)]
    fn take<P: Problem<Cost = C>>(
        &mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<C>>, SearchError> {
        if self.next >= self.batch.len() {
            if let Some(weighted) = &mut self.weighted {
                return Self::take_weighted::<P>(weighted, space, monitor);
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
        open: &mut DefaultOpenList<Priority<C>, C>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<C>>, SearchError> {
        space.next_open(open, monitor)
    }

    #[inline(never)]
    fn take_batch<P: Problem<Cost = C>>(
        &mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        self.next = 0;
        // Costs too many for buckets seldom tie, so uniform-cost search takes nodes beyond the ties.
        if space.next_batch(&mut self.open, &mut self.batch, monitor)?
            && self.order == Order::Cost
            && !BucketQueue::can_hold(space.g(self.batch[0].node), C::ZERO)
        {
            self.lookahead = self.lookahead.saturating_add(1).min(space.full_batch());
            let more = self.lookahead.saturating_sub(self.batch.len());
            space.extend_batch(&mut self.open, &mut self.batch, more, monitor)?;
        }
        Ok(())
    }

    /// Returns whether it is time to relax the batch's children.
    #[inline(always)]
    fn generate_in_batch<P: Problem<Cost = C>>(
        &mut self,
        problem: &P,
        parent: Queued<C>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<bool, SearchError> {
        let earlier = space.pending().len();
        let is_due = space.generate(problem, parent, monitor)?;
        if self.order == Order::Cost {
            // Nodes beyond the ties go back if a child undercuts them.
            let cheapest = space.pending().skip(earlier).map(|(_, g)| g).fold(C::INFINITY, lower);
            while let Some(&last) = self.batch[self.next..].last()
                && cheapest.improves_on(space.g(last.node))
            {
                self.batch.pop();
                space.put_back(last.node);
                self.open.push(space.g(last.node), last)?;
                self.lookahead = self.batch.len();
            }
        }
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

    #[inline(always)]
    fn queue<S, A>(&mut self, child: &mut Child<'_, S, A, C>) -> Result<(), SearchError> {
        let priority = match self.order {
            Order::Cost | Order::Sum => child.f(),
            // Greedy search promises no cost, so it would reopen for nothing.
            Order::Estimate if child.outcome() == Outcome::Reopened => {
                child.skip();
                return Ok(());
            }
            Order::Estimate => child.h(),
            Order::Weighted(weight) => {
                return self.queue_weighted(child.g(), child.queued(), weight);
            }
        };
        self.open.push(priority, child.queued())
    }

    #[inline(never)]
    fn queue_weighted(&mut self, g: C, queued: Queued<C>, weight: f64) -> Result<(), SearchError> {
        self.weighted.get_or_insert_default().push(Priority::weighted(g, queued.h, weight), queued)
    }

    /// What a search that has ended knows no solution to be below.
    fn lower_bound<P: Problem<Cost = C>>(
        &self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &Space<P>,
        cut: Option<C>,
    ) -> Option<C> {
        match self.order {
            Order::Estimate => {
                let starts =
                    (0..space.len() as NodeId).take_while(|&it| space.arrival(it).is_none());
                let estimates = starts.map(|start| heuristic.estimate(problem, space.state(start)));
                cut.map(|cut| estimates.fold(cut, lower))
            }
            Order::Weighted(_) => cut,
            Order::Cost | Order::Sum => {
                cut.or(self.latest.map(|latest| saturating_add(space.g(latest.node), latest.h)))
            }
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
            Order::Weighted(weight) => check_weight(weight)?,
            Order::Sum | Order::Estimate => {}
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
            let cut = monitor.least_dropped_cost().filter(|_| is_cut_off);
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
