//! Iterative deepening, by cost or by depth: depth-first passes under a rising bound, on an
//! explicit stack.

use std::mem;

use super::context::Step;
use super::frames::{Closest, Frame, Node, Place, Stack, solution};
use super::measure::Measure;
use super::repeats::{Check, Repeats};
use super::sieve::{Sieve, lower};
use crate::{Cost, Heuristic, Monitor, Outcome, Problem, SearchResult};

struct Deepening<'a, 'm, P: Problem, H, M: Measure<P>> {
    sieve: Sieve<'a, P, H, M>,
    monitor: &'a mut Monitor<'m, P>,
    stack: Stack<P>,
    repeats: Repeats<P::State, M::Bound>,
    /// No frame at this depth or beyond has a lodger.
    lodged_above: usize,
    pass: u64,
    /// Whether this pass met an infinite total.
    met_infinite: bool,
    closest: Closest<P>,
    until_sample: u32,
    /// The most nodes that the frames on a path have held.
    most_held: usize,
}

/// Runs passes until one meets a goal or leaves nothing out.
pub(crate) fn deepen<P: Problem, H: Heuristic<P>, M: Measure<P>>(
    measure: M,
    problem: &P,
    heuristic: &H,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    heuristic.check(problem)?;
    let mut roots = Vec::new();
    let mut bound = M::Bound::INFINITY;
    for state in monitor.starts(problem)? {
        let (g, h) = (P::Cost::ZERO, heuristic.estimate(problem, &state));
        if monitor.admit(g, h)? {
            monitor.report_start(&state, M::IS_INFORMED.then_some(h));
            bound =
                lower(bound, measure.total(problem, &state, M::Bound::ZERO, h).unwrap_or(bound));
            roots.push(Node { state, action: None, g, h });
        }
    }
    if roots.is_empty() {
        return Err(monitor.exhausted());
    }
    let mut search = Deepening {
        sieve: Sieve {
            problem,
            heuristic,
            measure,
            bound,
            next_bound: bound,
            least_plain_h: P::Cost::INFINITY,
            overflow: Vec::new(),
            dropped: Vec::new(),
        },
        repeats: Repeats::new(monitor.memory_limit()),
        monitor,
        stack: Stack::new(roots),
        lodged_above: 0,
        pass: 0,
        met_infinite: false,
        closest: Closest::new(M::IS_INFORMED),
        until_sample: 1,
        most_held: 0,
    };
    search.run().inspect_err(|_| {
        if let Some(path) = search.closest.solution() {
            search.monitor.report_closest(path);
        }
    })
}

impl<P: Problem, H: Heuristic<P>, M: Measure<P>> Deepening<'_, '_, P, H, M> {
    fn run(&mut self) -> SearchResult<P> {
        self.monitor.report_size(self.stack.nodes.len(), self.stack.nodes.len());
        loop {
            let bound = self.sieve.measure.as_cost(self.sieve.bound);
            if let Some(bound) = bound {
                self.monitor.report_lower_bound(bound);
                if !self.monitor.admit(bound, P::Cost::ZERO)? {
                    return Err(self.monitor.exhausted());
                }
            }
            self.monitor.report_iteration(bound);
            self.pass += 1;
            (self.sieve.next_bound, self.met_infinite) = (M::Bound::INFINITY, false);
            let goal = match self.monitor.is_observed() {
                true => self.run_pass::<true>()?,
                false => self.run_pass::<false>()?,
            };
            if let Some(goal) = goal {
                return Ok(solution(self.stack.path(goal)));
            }
            if self.sieve.next_bound == M::Bound::INFINITY && !self.met_infinite {
                return Err(self.monitor.exhausted());
            }
            self.sieve.bound = self.sieve.next_bound;
        }
    }

    /// Returns the place of the first goal within the bound, if there is one.
    #[inline(never)]
    fn run_pass<const OBSERVED: bool>(&mut self) -> Step<Option<Place>> {
        let mut place = Place::default();
        loop {
            if OBSERVED || !self.stack.frames[place.depth].is_plain {
                let Some(next) = self.skip_to_new(place)? else { return Ok(None) };
                place = next;
            }
            if self.sieve.problem.is_goal(&self.stack.nodes[place.index].state) {
                return Ok(Some(place));
            }
            place = self.expand::<OBSERVED>(place)?;
        }
    }

    /// The first node from `place` on that is to be expanded.
    #[inline(never)]
    fn skip_to_new(&mut self, mut place: Place) -> Step<Option<Place>> {
        while place.index < self.stack.frames[place.depth].end {
            if self.examine(place)? == Outcome::New {
                return Ok(Some(place));
            }
            place = self.stack.frames[place.depth].after(place);
        }
        Ok(None)
    }

    fn examine(&mut self, place: Place) -> Step<Outcome> {
        self.evict_lodgers(place.depth);
        let Frame { parent, is_plain, .. } = self.stack.frames[place.depth];
        let outcome = if is_plain { Outcome::New } else { self.judge(place)? };
        let node = &self.stack.nodes[place.index];
        report::<P, M>(self.monitor, &self.stack.nodes[parent], node, outcome);
        if place.depth == 0 {
            // A start stands in for its own parent.
            self.stack.frames[0].parent = place.index;
        }
        if outcome == Outcome::New && !is_plain {
            self.closest.offer(&self.stack, place);
            if self.repeats.check == Check::Table {
                let heap_bytes = self.sieve.problem.heap_bytes(&node.state);
                let spent = self.sieve.measure.spent(place.depth, node.g);
                if self.repeats.remember(&node.state, heap_bytes, spent, self.pass) {
                    self.stack.frames[place.depth].has_lodger = true;
                    self.lodged_above = place.depth + 1;
                }
            }
            self.set_least_plain_h();
        }
        Ok(outcome)
    }

    /// Forgets the lodgers that leave the path as it turns to another node at `depth`.
    fn evict_lodgers(&mut self, depth: usize) {
        while self.lodged_above > depth {
            let node = &self.stack.nodes[self.stack.frames[self.lodged_above].parent];
            self.lodged_above -= 1;
            if mem::take(&mut self.stack.frames[self.lodged_above].has_lodger) {
                self.repeats.forget(&node.state, self.sieve.problem.heap_bytes(&node.state));
            }
        }
    }

    fn set_least_plain_h(&mut self) {
        // Under a closer check, a repeat must be known for one before it may raise the bound.
        self.sieve.least_plain_h = match self.repeats.check {
            Check::Grandparent => self.closest.h,
            Check::Path | Check::Table => P::Cost::INFINITY,
        };
    }

    fn judge(&mut self, place: Place) -> Step<Outcome> {
        let (node, depth) = (&self.stack.nodes[place.index], place.depth);
        let spent = self.sieve.measure.spent(depth, node.g);
        let mut ancestors = self.stack.path(place).enumerate().rev().skip(1);
        let is_repeat = match self.repeats.check {
            Check::Path => ancestors.any(|(_, ancestor)| ancestor.state == node.state),
            Check::Grandparent => ancestors
                .take_while(|(depth, above)| {
                    !self.sieve.measure.spent(*depth, above.g).improves_on(spent)
                })
                .any(|(_, ancestor)| ancestor.state == node.state),
            Check::Table => self.repeats.is_known(&node.state, spent, self.pass),
        };
        if is_repeat {
            return Ok(Outcome::Duplicate);
        }
        if !self.monitor.admit(node.g, node.h)? {
            return Ok(Outcome::Dropped);
        }
        self.sieve.measure.check_depth(depth)?;
        let total = self.sieve.measure.total(self.sieve.problem, &node.state, spent, node.h);
        if self.sieve.bound.improves_on(total.unwrap_or(M::Bound::INFINITY)) {
            match total {
                Some(total) => self.sieve.next_bound = lower(self.sieve.next_bound, total),
                None => self.met_infinite = true,
            }
            return Ok(Outcome::Dropped);
        }
        Ok(Outcome::New)
    }

    /// Fills the next frame with a node's children, and returns the node to visit next.
    #[inline(always)]
    fn expand<const OBSERVED: bool>(&mut self, place: Place) -> Step<Place> {
        let depth = place.depth;
        let frame = &self.stack.frames[depth];
        let (held, places) = self.stack.nodes.split_at_mut(frame.end);
        let (parent, grandparent) = (&held[place.index], &held[frame.parent].state);
        let (len, is_plain) =
            self.sieve.fill::<OBSERVED>(places, parent, depth, grandparent, self.monitor)?;
        if OBSERVED {
            for (child, outcome) in self.sieve.dropped.drain(..) {
                report::<P, M>(self.monitor, parent, &child, outcome);
            }
        }

        let (first, resume) = (Place { index: frame.end, depth: depth + 1 }, frame.after(place));
        let end = first.index + len;
        let children = Frame { parent: place.index, end, resume, is_plain, has_lodger: false };
        self.stack.set_frame(first.depth, children);
        self.until_sample -= 1;
        if self.until_sample == 0 || end > self.most_held || !self.sieve.overflow.is_empty() {
            self.take_stock(place, end)?;
        }
        Ok(Place::choose(len > 0, first, resume))
    }

    /// Grows the stack, samples the node just expanded if that is due, and reports sizes and memory.
    #[cold]
    #[inline(never)]
    fn take_stock(&mut self, place: Place, held: usize) -> Step<()> {
        self.most_held = self.most_held.max(held);
        self.stack.nodes.append(&mut self.sieve.overflow);
        let state = &self.stack.nodes[place.index].state;
        if self.until_sample == 0 {
            self.until_sample = Repeats::<P::State, M::Bound>::INTERVAL;
            if self.repeats.sample(state, place.depth) {
                // A lodger must be evicted before it is overwritten, so every node is examined now.
                self.stack.frames.iter_mut().for_each(|frame| frame.is_plain = false);
            }
        }
        // Asking every state would take time in proportion to the depth, so this one stands for all.
        let owned = (self.most_held + self.closest.len()) * self.sieve.problem.heap_bytes(state);
        let spare = (self.closest.len() + self.sieve.overflow.capacity()) * size_of::<Node<P>>();
        self.set_least_plain_h();
        self.monitor.report_size(held - (place.depth + 1), held);
        self.monitor.report_memory(self.stack.bytes() + spare + owned + self.repeats.bytes())
    }
}

fn report<P: Problem, M: Measure<P>>(
    monitor: &mut Monitor<'_, P>,
    parent: &Node<P>,
    child: &Node<P>,
    outcome: Outcome,
) {
    if let Some(action) = &child.action {
        let h = M::IS_INFORMED.then_some(child.h);
        monitor.report_child(&parent.state, action, &child.state, child.g, h, outcome);
    }
}
