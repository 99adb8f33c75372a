//! Best-first search: uniform-cost, greedy, weighted A* and A*.
//!
//! Once the graph outgrows the cache, several nodes are taken as a batch, so that their loads
//! overlap. A node is closed when it is taken, and nothing its batch generates can change it, so a
//! pause inside a batch leaves the course of the search as it was.

use std::mem;

use super::context::{BATCH, ChildOf, Context, Engine, Space, Step, wide_bytes};
use crate::cost::saturating_add;
use crate::platform::prefetch;
use crate::store::{NodeId, Priority, Queued};
use crate::{Cost, Heuristic, Outcome, Problem, SearchError};

pub(crate) struct BestFirst<C> {
    priority: Priority,
    /// Whether the estimates are worth reporting.
    pub(crate) is_informed: bool,
    /// Where the nodes that are still to be expanded begin in the workspace's `taken`.
    next: usize,
    /// How many nodes uniform-cost search takes for its next batch.
    lookahead: usize,
    /// Open nodes, which the stale entries make fewer than the open list's.
    open: usize,
    /// The last node whose turn came.
    latest: Option<Queued<C>>,
    /// Whether a limit kept that one from being expanded.
    was_refused: bool,
    closest: Option<Queued<C>>,
}

impl<C: Cost> BestFirst<C> {
    pub(crate) fn uniform_cost() -> Self {
        Self { is_informed: false, ..Self::informed(Priority::Sum) }
    }

    pub(crate) fn greedy() -> Self {
        Self::informed(Priority::Estimate)
    }

    pub(crate) fn a_star(weight: f64) -> Self {
        Self::informed(if weight == 1.0 { Priority::Sum } else { Priority::Weighted(weight) })
    }

    fn informed(priority: Priority) -> Self {
        Self {
            priority,
            is_informed: true,
            next: 0,
            lookahead: BATCH,
            open: 0,
            latest: None,
            was_refused: false,
            closest: None,
        }
    }

    #[inline(always)]
    fn shown(&self, h: C) -> Option<C> {
        self.is_informed.then_some(h)
    }

    #[inline(always)]
    fn search<P: Problem<Cost = C>, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        children: &mut Vec<(ChildOf<P>, C)>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Step<Option<NodeId>> {
        while !should_pause() {
            let next = match context.space.taken.get(self.next) {
                Some(&next) => next,
                None => self.take(context)?,
            };
            self.next += 1;
            let node = context.space.graph.node(next.node);
            let g = node.g;
            self.latest = Some(next);
            if context.problem.is_goal(&node.state) {
                return Ok(Some(next.node));
            }
            let is_alone = context.space.taken.len() <= 1;
            let expanded = match is_alone {
                true => self.expand_alone(context, next, g, children),
                false => self.expand_in_batch(context, next, g, children),
            };
            expanded.inspect_err(|_| self.was_refused = true)?;
            if !is_alone {
                if self.next < context.space.taken.len() {
                    continue;
                }
                context.fetch(children);
            }
            self.place_all(context, children)?;
            context.account(self.open, wide_bytes(children))?;
        }
        Ok(None)
    }

    /// Drops duplicates as they come, since nothing is gained by waiting.
    #[inline(always)]
    fn expand_alone<P: Problem<Cost = C>, H: Heuristic<P>>(
        &self,
        context: &mut Context<'_, '_, P, H>,
        Queued { node, h }: Queued<C>,
        g: C,
        children: &mut Vec<(ChildOf<P>, C)>,
    ) -> Step<()> {
        let (problem, is_observed) = (context.problem, context.monitor.is_observed());
        context.expand(
            node,
            (g, self.shown(h)),
            children,
            #[inline(always)]
            move |graph, child| {
                is_observed
                    || graph.best_g(problem, child).is_none_or(|best| child.g.improves_on(best))
            },
        )
    }

    #[inline(always)]
    fn expand_in_batch<P: Problem<Cost = C>, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        Queued { node, h }: Queued<C>,
        g: C,
        children: &mut Vec<(ChildOf<P>, C)>,
    ) -> Step<()> {
        let mut cheapest = C::INFINITY;
        context.expand_in_batch(node, (g, self.shown(h)), children, |_, child_g| {
            cheapest = if child_g < cheapest { child_g } else { cheapest };
            true
        })?;
        let Space::<P> { graph, open, taken, .. } = context.space;
        // Uniform-cost search took nodes beyond the ties. Any that a child undercuts go back.
        while !self.is_informed && self.next < taken.len() {
            let Queued { node, h } = taken[taken.len() - 1];
            if !cheapest.improves_on(graph.node(node).g) {
                break;
            }
            taken.pop();
            graph.unclose(node);
            open.push(node, graph.node(node).g, h)?;
            (self.open, self.lookahead) = (self.open + 1, taken.len());
        }
        Ok(())
    }

    /// Takes and closes the next node to expand, and the rest of its batch if it has one.
    #[inline(always)]
    fn take<P: Problem<Cost = C>, H>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
    ) -> Step<Queued<C>> {
        // Where the priority is not `g + h`, the order among ties decides how soon a goal is met.
        if context.space.graph.outgrows_cache() && self.priority == Priority::Sum {
            return self.take_batch(context);
        }
        let Space::<P> { graph, open, .. } = context.space;
        loop {
            if !open.prepare(|node| !graph.node(node).is_closed())? {
                let next = open.pop().ok_or_else(|| context.monitor.exhausted())?;
                if !graph.node(next.node).is_closed() {
                    graph.close(next.node);
                    self.open -= 1;
                    return Ok(next);
                }
            }
            context.monitor.check()?;
        }
    }

    #[inline(never)]
    fn take_batch<P: Problem<Cost = C>, H>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
    ) -> Step<Queued<C>> {
        let Space::<P> { graph, open, taken, .. } = context.space;
        taken.clear();
        self.next = 0;
        while taken.is_empty() {
            context.monitor.check()?;
            if open.prepare(|_| true)? {
                continue;
            }
            if !open.take(BATCH, taken)? {
                return Err(context.monitor.exhausted());
            }
            while !self.is_informed && taken.len() < self.lookahead && !open.prepare(|_| true)? {
                let Some(next) = open.pop() else { break };
                taken.push(next);
            }
            taken.iter().for_each(|queued| prefetch(graph.node(queued.node)));
            taken.retain(|queued| {
                let node = graph.node(queued.node);
                let is_open = !node.is_closed();
                prefetch(graph.node(node.parent()));
                graph.close(queued.node);
                is_open
            });
        }
        self.lookahead = BATCH.min(self.lookahead + 1);
        self.open -= taken.len();
        Ok(taken[0])
    }

    #[inline(always)]
    fn place_all<P: Problem<Cost = C>, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        children: &mut Vec<(ChildOf<P>, C)>,
    ) -> Step<()> {
        // Each child is judged where it lies. Copying one that was just written stalls the processor.
        let mut children = children.drain(..);
        while let Some((child, parent_h)) = children.as_slice().first() {
            context.make_room(0)?;
            let lookup = context.space.graph.find(context.problem, child.key, &child.state)?;
            let mut outcome = context.space.graph.judge(lookup.node, child.g);
            // Greedy search promises no cost, so it would reopen for nothing.
            if outcome == Outcome::Reopened && self.priority == Priority::Estimate {
                outcome = Outcome::Duplicate;
            }
            if outcome == Outcome::Duplicate {
                if context.monitor.is_observed() {
                    let h = context.estimate(child, *parent_h);
                    context.report(child, self.shown(h), outcome);
                }
                children.next();
                continue;
            }
            let h = context.estimate(child, *parent_h);
            if !context.monitor.admit(child.g, h)? {
                context.report(child, self.shown(h), Outcome::Dropped);
                children.next();
                continue;
            }
            context.report(child, self.shown(h), outcome);

            let Some((child, _)) = children.next() else { break };
            let g = child.g;
            let graph = &mut context.space.graph;
            let node = match lookup.node {
                Some(node) if outcome == Outcome::Improved => {
                    graph.reroute(node, child);
                    node
                }
                _ => {
                    self.open += 1;
                    graph.add(context.problem, lookup, child)?
                }
            };
            self.queue::<P>(context.space, Queued { node, h }, g)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn queue<P: Problem<Cost = C>>(
        &mut self,
        space: &mut Space<P>,
        queued: Queued<C>,
        g: C,
    ) -> Step<()> {
        if self.is_informed && self.closest.is_none_or(|closest| queued.h < closest.h) {
            self.closest = Some(queued);
        }
        Ok(space.open.push(queued.node, g, queued.h)?)
    }

    /// Places the children of a batch that was cut short.
    #[cold]
    fn finish_batch<P: Problem<Cost = C>, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        children: &mut Vec<(ChildOf<P>, C)>,
    ) -> Step<()> {
        context.fetch(children);
        self.place_all(context, children)
    }

    /// Reports what the search learnt besides its result.
    fn conclude<P: Problem<Cost = C>, H>(&self, context: &mut Context<'_, '_, P, H>, solved: bool) {
        if let (Priority::Sum, Some(Queued { node, h })) = (self.priority, self.latest) {
            context.monitor.report_lower_bound(saturating_add(context.space.graph.node(node).g, h));
        }
        if let (false, Some(closest)) = (solved, self.closest) {
            context.monitor.report_closest(context.space.graph.path(closest.node));
        }
    }
}

impl<P: Problem> Engine<P> for BestFirst<P::Cost> {
    fn seed<H: Heuristic<P>>(&mut self, context: &mut Context<'_, '_, P, H>) -> Step<()> {
        *self = Self { is_informed: self.is_informed, ..Self::informed(self.priority) };
        if let Priority::Weighted(weight) = self.priority
            && !(weight.is_finite() && weight >= 0.0)
        {
            let reason = format!("a weight must be finite and not negative, but is {weight}");
            return Err(SearchError::Unsupported(reason));
        }
        context.space.open.reset(self.priority);
        context.space.taken.clear();
        for start in context.reset()? {
            let h = context.heuristic.estimate(context.problem, &start);
            if context.monitor.admit(P::Cost::ZERO, h)?
                && let Some(node) = context.add_root(start, self.shown(h))?
            {
                self.open += 1;
                self.queue::<P>(context.space, Queued { node, h }, P::Cost::ZERO)?;
            }
        }
        context.monitor.report_size(self.open, self.open);
        Ok(())
    }

    fn advance<H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        should_pause: impl FnMut() -> bool,
    ) -> Step<Option<NodeId>> {
        let mut children = mem::take(&mut context.space.children);
        let mut result = self.search(context, &mut children, should_pause);
        if let Err(error) = self.finish_batch(context, &mut children) {
            result = result.and(Err(error));
        }
        context.space.children = children;
        if !matches!(result, Ok(None)) {
            context.monitor.report_size(self.open, context.space.graph.len());
            self.conclude(context, result.is_ok());
        }
        result
    }

    fn open(&self, space: &Space<P>) -> Vec<NodeId> {
        // An improved node has several entries, of which the first counts.
        let mut is_listed = vec![false; space.graph.len()];
        let queued = space.open.sorted().filter(|queued| {
            let is_first = !mem::replace(&mut is_listed[queued.node as usize], true);
            is_first && !space.graph.node(queued.node).is_closed()
        });
        let taken = space.taken.iter().skip(self.next).copied();
        let refused = self.latest.filter(|_| self.was_refused);
        refused.into_iter().chain(taken).chain(queued).map(|queued| queued.node).collect()
    }
}
