//! Iterative deepening, by cost or by depth: depth-first iterations under a rising bound, on an
//! explicit stack.

use std::mem;

use super::cutoff::Cutoff;
use super::cycles::{CycleCheck, Scope};
use super::metric::Metric;
use super::stack::{Closest, Frame, Place, Stack, Visit, solution};
use crate::cost::{self, Cost};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::solution::SolutionOf;

/// The path to a goal if there is one within the bound, or what stopped the search for it.
pub(super) type Found<P> = Result<Option<SolutionOf<P>>, SearchError>;

pub(super) struct Deepening<'a, 'm, P: Problem, H, M: Metric<P>> {
    cutoff: Cutoff<'a, P, H, M>,
    pub(super) monitor: &'a mut Monitor<'m, P>,
    stack: Stack<P>,
    cycles: CycleCheck<P::State, M::Bound>,
    /// No frame at this depth or beyond has a temporary entry in the table.
    temporary_above: usize,
    iteration: u64,
    /// Whether this iteration met an infinite total.
    met_infinite: bool,
    pub(super) closest: Closest<P>,
    until_sample: u32,
    /// The most nodes that the frames on a path have held.
    most_held: usize,
    /// The other memory that the strategy holds.
    pub(super) other_bytes: usize,
}

/// Runs iterations until one meets a goal or leaves nothing out.
pub(super) fn deepen<P: Problem, H: Heuristic<P>, M: Metric<P>>(
    metric: M,
    problem: &P,
    heuristic: &H,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    deepen_with(metric, problem, heuristic, monitor, |search| search.search_from_starts())
}

/// The same, where `iterate` makes each iteration.
pub(super) fn deepen_with<P: Problem, H: Heuristic<P>, M: Metric<P>>(
    metric: M,
    problem: &P,
    heuristic: &H,
    monitor: &mut Monitor<'_, P>,
    iterate: impl FnMut(&mut Deepening<'_, '_, P, H, M>) -> Found<P>,
) -> SearchResult<P> {
    let (mut roots, mut bound) = (Vec::new(), M::Bound::INFINITY);
    monitor.admit_starts(
        problem,
        M::IS_INFORMED.then_some(heuristic),
        monitor.starts(problem)?,
        |monitor, state, h| {
            monitor.report_start(&state, M::IS_INFORMED.then_some(h));
            let total = metric.total(problem, &state, M::Bound::ZERO, h);
            bound =
                cost::min(bound, total.or(metric.overflowed(P::Cost::ZERO, h)).unwrap_or(bound));
            roots.push(Visit { state, action: None, g: P::Cost::ZERO, h });
            Ok(())
        },
    )?;
    if roots.is_empty() {
        return Err(monitor.exhausted());
    }
    let mut search = Deepening::new(metric, problem, heuristic, roots, 0, monitor);
    search.cutoff.bound = bound;
    let result = search.run(iterate);
    // The stack is larger than the closest path, so freeing it first keeps within the memory limit.
    let Deepening { monitor, mut closest, stack, .. } = search;
    drop(stack);
    if result.is_err()
        && let Some(path) = closest.take()
    {
        monitor.report_closest(path);
    }
    result
}

impl<'a, 'm, P: Problem, H: Heuristic<P>, M: Metric<P>> Deepening<'a, 'm, P, H, M> {
    pub(super) fn new(
        metric: M,
        problem: &'a P,
        heuristic: &'a H,
        roots: Vec<Visit<P>>,
        other_bytes: usize,
        monitor: &'a mut Monitor<'m, P>,
    ) -> Self {
        let room = monitor.memory_limit().map(|limit| limit.saturating_sub(other_bytes));
        Self {
            cutoff: Cutoff {
                problem,
                heuristic,
                metric,
                bound: M::Bound::ZERO,
                next_bound: M::Bound::INFINITY,
                rounded_sums: monitor.rounded_sums(),
                least_plain_h: P::Cost::INFINITY,
                has_onward: true,
                may_prune: true,
                has_pruned: false,
                overflow: Vec::new(),
                children: Vec::new(),
                dropped: Vec::new(),
            },
            cycles: CycleCheck::new(room, monitor.thresholds()),
            monitor,
            stack: Stack::new(roots),
            temporary_above: 0,
            iteration: 0,
            met_infinite: false,
            closest: Closest::new(M::IS_INFORMED),
            until_sample: 1,
            most_held: 0,
            other_bytes,
        }
    }

    fn run(&mut self, mut iterate: impl FnMut(&mut Self) -> Found<P>) -> SearchResult<P> {
        self.monitor.report_size(self.stack.nodes.len(), self.stack.nodes.len());
        let mut bound = Some(self.cutoff.bound);
        while let Some(next) = bound {
            self.begin_iteration(next);
            if let Some(path) = iterate(self)? {
                return Ok(path);
            }
            bound = self.next_bound()?;
        }
        if let (true, Some(cut)) = (M::IS_INFORMED, self.monitor.least_dropped_cost()) {
            self.monitor.report_lower_bound(cut);
        }
        Err(self.monitor.exhausted())
    }

    pub(super) fn search_from_starts(&mut self) -> Found<P> {
        self.search_from(Place::default(), false)
    }

    /// Searches below `root` within `bound`, which is no lower than the last, and returns the path
    /// from there to a goal. It takes no step back to `parent`. The stack must have two roots.
    pub(super) fn iterate_below(
        &mut self,
        parent: Visit<P>,
        root: Visit<P>,
        bound: M::Bound,
    ) -> Found<P> {
        if self.iteration == 0 || self.cutoff.bound < bound {
            self.begin_iteration(bound);
        }
        self.forget_temporary(0);
        self.cutoff.bound = bound;
        (self.stack.nodes[0], self.stack.nodes[1]) = (parent, root);
        self.search_from(Place { index: 1, depth: 0 }, true)
    }

    /// The least total that the last search cut off, unless there is none within the cost bound.
    pub(super) fn next_bound(&mut self) -> Result<Option<M::Bound>, SearchError> {
        let bound = self.cutoff.next_bound;
        let is_left = (bound < M::Bound::INFINITY || self.met_infinite)
            && match self.cutoff.metric.as_cost(bound) {
                Some(cost) => self.monitor.admit(cost, P::Cost::ZERO)?,
                None => true,
            };
        Ok(is_left.then_some(bound))
    }

    fn begin_iteration(&mut self, bound: M::Bound) {
        let cost = self.cutoff.metric.as_cost(bound);
        if let Some(cost) = cost {
            let cut = self.monitor.least_dropped_cost();
            self.monitor.report_lower_bound(cut.map_or(cost, |cut| cost::min(cost, cut)));
        }
        self.monitor.report_iteration(cost);
        (self.cutoff.bound, self.iteration) = (bound, self.iteration + 1);
    }

    /// The path to the first goal within the bound. With `is_examined`, the first node is not
    /// checked for cycles or against the bound.
    fn search_from(&mut self, place: Place, is_examined: bool) -> Found<P> {
        (self.cutoff.next_bound, self.met_infinite) = (M::Bound::INFINITY, false);
        let goal = match self.monitor.is_observed() {
            true => self.iterate::<true>(place, is_examined)?,
            false => self.iterate::<false>(place, is_examined)?,
        };
        // `onward_successors` may have failed and cancelled the search.
        self.monitor.check_successors()?;
        Ok(goal.map(|goal| solution(self.stack.path(goal).cloned())))
    }

    /// Returns the place of the first goal within the bound, if there is one.
    #[inline(never)]
    fn iterate<const OBSERVED: bool>(
        &mut self,
        mut place: Place,
        mut is_examined: bool,
    ) -> Result<Option<Place>, SearchError> {
        loop {
            if !OBSERVED && self.cutoff.has_onward {
                let Self { cutoff, stack, most_held, until_sample, monitor, .. } = self;
                let (nodes, frames) = (&mut stack.nodes[..*most_held], &mut stack.frames);
                let due;
                (due, place) = cutoff.expand_onward(nodes, frames, place, until_sample, monitor)?;
                if let Some(due) = due {
                    self.grow_and_report(due, self.stack.frames[due.depth + 1].end)?;
                    continue;
                }
            }
            if !mem::take(&mut is_examined)
                && (OBSERVED || !self.stack.frames[place.depth].is_plain)
            {
                let Some(next) = self.skip_to_new(place)? else { return Ok(None) };
                place = next;
            }
            if self.cutoff.problem.is_goal(&self.stack.nodes[place.index].state) {
                return Ok(Some(place));
            }
            place = self.expand::<OBSERVED>(place)?;
        }
    }

    /// The first node from `place` on that is to be expanded.
    #[inline(never)]
    fn skip_to_new(&mut self, mut place: Place) -> Result<Option<Place>, SearchError> {
        while place.index < self.stack.frames[place.depth].end {
            if self.examine(place)? == Outcome::New {
                return Ok(Some(place));
            }
            place = self.stack.frames[place.depth].after(place);
        }
        Ok(None)
    }

    fn examine(&mut self, place: Place) -> Result<Outcome, SearchError> {
        self.forget_temporary(place.depth);
        let Frame { parent, is_plain, .. } = self.stack.frames[place.depth];
        let outcome = if is_plain { Outcome::New } else { self.classify(place)? };
        let node = &self.stack.nodes[place.index];
        report::<P, M>(self.monitor, &self.stack.nodes[parent], node, outcome);
        if place.depth == 0 {
            // A start stands in for its own parent.
            self.stack.frames[0].parent = place.index;
        }
        if outcome == Outcome::New && !is_plain {
            self.closest.offer(place.depth, |depth| self.stack.on_path(place, depth));
            if self.cycles.scope == Scope::Table {
                let heap_bytes = self.cutoff.problem.heap_bytes(&node.state);
                let spent = self.cutoff.metric.spent(place.depth, node.g);
                if self.cycles.remember(&node.state, heap_bytes, spent, self.iteration) {
                    self.stack.frames[place.depth].is_temporary = true;
                    self.temporary_above = place.depth + 1;
                }
            }
            self.set_least_plain_h();
        }
        Ok(outcome)
    }

    /// Forgets the temporary entries that leave the path as it turns to another node at `depth`.
    fn forget_temporary(&mut self, depth: usize) {
        while self.temporary_above > depth {
            let node = &self.stack.nodes[self.stack.frames[self.temporary_above].parent];
            self.temporary_above -= 1;
            if mem::take(&mut self.stack.frames[self.temporary_above].is_temporary) {
                self.cycles.forget(&node.state, self.cutoff.problem.heap_bytes(&node.state));
            }
        }
    }

    fn set_least_plain_h(&mut self) {
        // With the stricter cycle checks, every child is examined, because a duplicate must not set
        // the next bound.
        self.cutoff.least_plain_h = match self.cycles.scope {
            Scope::Grandparent => self.closest.h,
            Scope::Path | Scope::Table => P::Cost::INFINITY,
        };
    }

    fn classify(&mut self, place: Place) -> Result<Outcome, SearchError> {
        let (node, depth) = (&self.stack.nodes[place.index], place.depth);
        let spent = self.cutoff.metric.spent(depth, node.g);
        let mut ancestors = self.stack.path(place).enumerate().rev().skip(1);
        let is_cycle = match self.cycles.scope {
            Scope::Path => ancestors.any(|(_, ancestor)| ancestor.state == node.state),
            Scope::Grandparent => ancestors
                .take_while(|(depth, above)| {
                    !self.cutoff.metric.spent(*depth, above.g).improves_on(spent)
                })
                .any(|(_, ancestor)| ancestor.state == node.state),
            Scope::Table => {
                self.cycles.is_known(&node.state, spent, self.iteration, self.cutoff.rounded_sums)
            }
        };
        if is_cycle {
            return Ok(Outcome::Duplicate);
        }
        if !self.monitor.admit(node.g, node.h)? {
            return Ok(Outcome::Dropped);
        }
        self.cutoff.metric.check_depth(depth)?;
        let total = self.cutoff.metric.total(self.cutoff.problem, &node.state, spent, node.h);
        let total = total.or_else(|| self.cutoff.metric.overflowed(node.g, node.h));
        if self.cutoff.is_beyond_bound(total.unwrap_or(M::Bound::INFINITY), depth) {
            match total {
                Some(total) => self.cutoff.lower_next_bound(total),
                None => self.met_infinite = true,
            }
            return Ok(Outcome::Dropped);
        }
        Ok(Outcome::New)
    }

    /// Fills the next frame with a node's children, and returns the node to visit next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand<const OBSERVED: bool>(&mut self, place: Place) -> Result<Place, SearchError> {
        let depth = place.depth;
        let frame = &self.stack.frames[depth];
        let (held, places) = self.stack.nodes.split_at_mut(frame.end);
        let (parent, grandparent) = (&held[place.index], &held[frame.parent].state);
        let (len, is_plain) =
            self.cutoff.fill::<OBSERVED>(places, parent, depth, grandparent, self.monitor)?;
        if OBSERVED {
            for (child, outcome) in self.cutoff.dropped.drain(..) {
                report::<P, M>(self.monitor, parent, &child, outcome);
            }
        }

        let (children, next) = frame.push(place, len, is_plain);
        let end = children.end;
        self.stack.set_frame(depth + 1, children);
        self.until_sample -= 1;
        if self.until_sample == 0 || end > self.most_held || !self.cutoff.overflow.is_empty() {
            self.grow_and_report(place, end)?;
        }
        Ok(next)
    }

    /// Grows the stack, samples the node just expanded if that is due, and reports sizes and memory.
    #[cold]
    #[inline(never)]
    fn grow_and_report(&mut self, place: Place, held: usize) -> Result<(), SearchError> {
        self.most_held = self.most_held.max(held);
        self.stack.nodes.append(&mut self.cutoff.overflow);
        let state = &self.stack.nodes[place.index].state;
        if self.until_sample == 0 {
            self.until_sample = self.monitor.thresholds().sample_interval;
            // The fast path checks the time only between expansions, so it is not used with a slow
            // heuristic.
            if self.cycles.scope == Scope::Path && self.monitor.time_left().is_some() {
                let stats = self.monitor.stats();
                self.cutoff.has_onward =
                    stats.elapsed.as_micros() < 1000 * u128::from(stats.expanded);
            }
            if self.cutoff.has_pruned {
                self.cycles.shorten_path_checks();
            }
            if self.cycles.sample(state, place.depth) {
                // Each state in the table is then expanded in full, so any path to it can stand for all.
                self.cutoff.may_prune = false;
                // A temporary entry must go before its node is overwritten, so all are examined now.
                self.stack.frames.iter_mut().for_each(|frame| frame.is_plain = false);
            }
        }
        // Measuring every state would take time in proportion to the depth, so all are assumed to
        // be as large as this one.
        let owned = (self.most_held + self.closest.len()) * self.cutoff.problem.heap_bytes(state);
        let spare = (self.closest.len() + self.cutoff.overflow.capacity()) * size_of::<Visit<P>>();
        self.set_least_plain_h();
        self.monitor.report_size(held - (place.depth + 1), held);
        let own = self.stack.bytes() + spare + owned + self.cycles.bytes();
        self.monitor.report_memory(own + self.other_bytes)
    }
}

/// For an iteration that is made on other threads.
#[cfg(feature = "parallel")]
impl<P: Problem, H: Heuristic<P>, M: Metric<P>> Deepening<'_, '_, P, H, M> {
    pub(super) fn starts(&self) -> Vec<Visit<P>> {
        self.stack.nodes[..self.stack.frames[0].end].to_vec()
    }

    pub(super) fn bound(&self) -> M::Bound {
        self.cutoff.bound
    }

    pub(super) fn set_next_bound(&mut self, bound: Option<M::Bound>) {
        self.cutoff.next_bound = bound.unwrap_or(M::Bound::INFINITY);
        self.met_infinite = bound.is_some_and(|bound| bound >= M::Bound::INFINITY);
    }

    pub(super) fn has_table(&self) -> bool {
        self.cycles.scope == Scope::Table
    }

    pub(super) fn bytes(&self) -> usize {
        self.stack.bytes() + self.closest.len() * size_of::<Visit<P>>() + self.cycles.bytes()
    }
}

fn report<P: Problem, M: Metric<P>>(
    monitor: &mut Monitor<'_, P>,
    parent: &Visit<P>,
    child: &Visit<P>,
    outcome: Outcome,
) {
    if let Some(action) = &child.action {
        let h = M::IS_INFORMED.then_some(child.h);
        monitor.report_child(&parent.state, action, &child.state, child.g, h, outcome);
    }
}
