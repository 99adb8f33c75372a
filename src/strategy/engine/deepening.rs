//! Iterative deepening, by cost or by depth: depth-first passes under a rising bound, on an
//! explicit stack.

use std::hint::select_unpredictable;

use super::context::Step;
use super::frames::{Closest, Frame, Node, solution};
use super::repeats::{Check, Repeats};
use crate::{Cost, Heuristic, Monitor, Outcome, Problem, SearchResult};

/// What the passes bound.
pub(crate) trait Measure<P: Problem> {
    type Bound: Cost;
    /// Whether the estimates are worth reporting.
    const IS_INFORMED: bool;

    /// What a path of `depth` steps that costs `g` has used up.
    fn spent(&self, depth: usize, g: P::Cost) -> Self::Bound;

    /// The least that a solution through `state` can use up. `None` if that is out of the ordinary:
    /// invalid, infinite or too deep.
    fn total(
        &self,
        problem: &P,
        state: &P::State,
        spent: Self::Bound,
        h: P::Cost,
    ) -> Option<Self::Bound>;

    /// Ends the search if a new state may not lie at `depth`.
    fn check_depth(&self, depth: usize) -> Step<()>;

    /// The bound as a cost, if it is one.
    fn as_cost(&self, bound: Self::Bound) -> Option<P::Cost>;
}

struct Deepening<'a, 'm, P: Problem, H, M: Measure<P>> {
    problem: &'a P,
    heuristic: &'a H,
    measure: M,
    monitor: &'a mut Monitor<'m, P>,
    /// By depth; the first holds the starts.
    frames: Vec<Frame<P>>,
    repeats: Repeats<P::State, M::Bound>,
    pass: u64,
    bound: M::Bound,
    /// The lowest total above the bound, and whether an infinite one was met.
    next_bound: M::Bound,
    met_infinite: bool,
    closest: Closest<P>,
    until_sample: u32,
    /// Nodes in the frames on the path, now and at most.
    held: usize,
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
        problem,
        heuristic,
        measure,
        repeats: Repeats::new(monitor.memory_limit()),
        monitor,
        pass: 0,
        bound,
        next_bound: bound,
        met_infinite: false,
        closest: Closest::new(M::IS_INFORMED),
        until_sample: 1,
        held: roots.len(),
        most_held: 0,
        frames: vec![Frame::new(roots)],
    };
    search.run().inspect_err(|_| {
        if let Some(path) = search.closest.solution() {
            search.monitor.report_closest(path);
        }
    })
}

impl<P: Problem, H: Heuristic<P>, M: Measure<P>> Deepening<'_, '_, P, H, M> {
    fn run(&mut self) -> SearchResult<P> {
        self.monitor.report_size(self.held, self.held);
        loop {
            let bound = self.measure.as_cost(self.bound);
            if let Some(bound) = bound {
                self.monitor.report_lower_bound(bound);
                if !self.monitor.admit(bound, P::Cost::ZERO)? {
                    return Err(self.monitor.exhausted());
                }
            }
            self.monitor.report_iteration(bound);
            self.pass += 1;
            (self.next_bound, self.met_infinite) = (M::Bound::INFINITY, false);
            let goal_depth = match self.monitor.is_observed() {
                true => self.run_pass::<true>()?,
                false => self.run_pass::<false>()?,
            };
            if let Some(depth) = goal_depth {
                return Ok(solution(self.frames[..=depth].iter().map(Frame::current)));
            }
            if self.next_bound == M::Bound::INFINITY && !self.met_infinite {
                return Err(self.monitor.exhausted());
            }
            self.bound = self.next_bound;
        }
    }

    /// Returns the depth of the goal that the frames lead to, if one is within the bound.
    #[inline(never)]
    fn run_pass<const OBSERVED: bool>(&mut self) -> Step<Option<usize>> {
        self.frames[0].visited = 0;
        let mut depth = 0;
        loop {
            let frame = &mut self.frames[depth];
            if frame.visited == frame.len {
                if depth == 0 {
                    self.evict_lodger(0);
                    return Ok(None);
                }
                self.held -= frame.len;
                self.evict_lodger(depth);
                depth -= 1;
                continue;
            }
            if frame.is_plain && !OBSERVED {
                frame.visited += 1;
            } else if !self.examine_next(depth)? {
                continue;
            }
            if self.problem.is_goal(&self.frames[depth].current().state) {
                return Ok(Some(depth));
            }
            depth += usize::from(self.expand::<OBSERVED>(depth)?);
        }
    }

    /// Called as the current node leaves the path.
    #[inline(always)]
    fn evict_lodger(&mut self, depth: usize) {
        let frame = &mut self.frames[depth];
        if frame.has_lodger {
            let state = &frame.current().state;
            self.repeats.forget(state, self.problem.heap_bytes(state));
            frame.has_lodger = false;
        }
    }

    /// Moves on to the frame's next node, and decides whether it is to be expanded.
    #[inline(never)]
    fn examine_next(&mut self, depth: usize) -> Step<bool> {
        self.evict_lodger(depth);
        self.frames[depth].visited += 1;
        let is_plain = self.frames[depth].is_plain;
        let outcome = if is_plain { Outcome::New } else { self.judge(depth)? };
        let node = self.frames[depth].current();
        if depth > 0 {
            report::<P, M>(self.monitor, self.frames[depth - 1].current(), node, outcome);
        }
        if outcome == Outcome::New && !is_plain {
            self.closest.offer(&self.frames[..=depth]);
            if self.repeats.check == Check::Table {
                let heap_bytes = self.problem.heap_bytes(&node.state);
                let spent = self.measure.spent(depth, node.g);
                let is_lodger = self.repeats.remember(&node.state, heap_bytes, spent, self.pass);
                self.frames[depth].has_lodger = is_lodger;
            }
        }
        Ok(outcome == Outcome::New)
    }

    fn judge(&mut self, depth: usize) -> Step<Outcome> {
        let node = self.frames[depth].current();
        let spent = self.measure.spent(depth, node.g);
        let mut ancestors = self.frames[..depth].iter().map(Frame::current).enumerate().rev();
        let is_repeat = match self.repeats.check {
            Check::Path => ancestors.any(|(_, ancestor)| ancestor.state == node.state),
            Check::Grandparent => ancestors
                .take_while(|(depth, above)| {
                    !self.measure.spent(*depth, above.g).improves_on(spent)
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
        self.measure.check_depth(depth)?;
        let total = self.measure.total(self.problem, &node.state, spent, node.h);
        if self.bound.improves_on(total.unwrap_or(M::Bound::INFINITY)) {
            match total {
                Some(total) => self.next_bound = lower(self.next_bound, total),
                None => self.met_infinite = true,
            }
            return Ok(Outcome::Dropped);
        }
        Ok(Outcome::New)
    }

    /// Fills the next frame with the current node's children, and returns whether it keeps any.
    #[inline(always)]
    fn expand<const OBSERVED: bool>(&mut self, depth: usize) -> Step<bool> {
        if self.frames.len() == depth + 1 {
            self.frames.push(Frame::new(Vec::new()));
        }
        let (above, below) = self.frames.split_at_mut(depth + 1);
        let sieve = Sieve {
            problem: self.problem,
            heuristic: self.heuristic,
            measure: &self.measure,
            depth,
            bound: self.bound,
            // Under a closer check, a repeat must be known for one before it may raise the bound.
            least_plain_h: match self.repeats.check {
                Check::Grandparent => self.closest.h,
                Check::Path | Check::Table => P::Cost::INFINITY,
            },
        };
        let (parent, grandparent) =
            (above[depth].current(), above[depth.saturating_sub(1)].current());
        let frame = &mut below[0];
        sieve.fill::<OBSERVED>(
            frame,
            parent,
            &grandparent.state,
            &mut self.next_bound,
            self.monitor,
        )?;

        let stored = frame.len;
        self.held += stored;
        self.until_sample -= 1;
        if self.until_sample == 0 || self.held > self.most_held {
            self.take_stock(depth)?;
        }
        Ok(stored > 0)
    }

    /// Samples the current node if that is due, and reports sizes and memory.
    #[cold]
    fn take_stock(&mut self, depth: usize) -> Step<()> {
        let state = &self.frames[depth].current().state;
        if self.until_sample == 0 {
            self.until_sample = Repeats::<P::State, M::Bound>::INTERVAL;
            self.repeats.sample(state, depth);
        }
        self.most_held = self.most_held.max(self.held);
        self.monitor.report_size(self.held - (depth + 1), self.held);
        // Adding up every frame would take time in proportion to the depth, so this one stands
        // for all. A vector's least capacity is four.
        let places = self.most_held.max(4 * self.frames.len()) + self.closest.len();
        let owned = (self.most_held + self.closest.len()) * self.problem.heap_bytes(state);
        let frames = places * size_of::<Node<P>>() + size_of_val(&*self.frames);
        self.monitor.report_memory(frames + owned + self.repeats.bytes())
    }
}

/// What is needed to tell, as a child is generated, whether it is worth a visit.
struct Sieve<'a, P: Problem, H, M: Measure<P>> {
    problem: &'a P,
    heuristic: &'a H,
    measure: &'a M,
    /// The parent's.
    depth: usize,
    bound: M::Bound,
    /// Children with a lower estimate are left for [`Deepening::examine_next`] to judge.
    least_plain_h: P::Cost,
}

impl<P: Problem, H: Heuristic<P>, M: Measure<P>> Sieve<'_, P, H, M> {
    /// Expands `parent` into `frame`, dropping the step back and, usually, what is beyond the bound.
    #[inline]
    fn fill<const OBSERVED: bool>(
        self,
        frame: &mut Frame<P>,
        parent: &Node<P>,
        grandparent: &P::State,
        next_bound: &mut M::Bound,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        let Self { problem, heuristic, measure, depth, bound, .. } = self;
        let (mut len, mut is_plain, mut lowest_cut) = (0, true, *next_bound);
        let mut dropped = Vec::new();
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
                let spent = measure.spent(depth + 1, g);
                let total = measure.total(problem, &state, spent, h);
                let child = Node { state, action: Some(action), g, h };
                if is_step_back {
                    return dropped.push((child, Outcome::Duplicate));
                }
                let is_free = !measure.spent(depth, parent.g).improves_on(spent);
                let Some(total) = total.filter(|_| !is_free && h >= self.least_plain_h) else {
                    frame.write_aside(len, child);
                    (len, is_plain) = (len + 1, false);
                    return;
                };
                // Half the children are cut, at random, so this is arithmetic and not a branch.
                let is_cut = bound.improves_on(total);
                lowest_cut = lower(lowest_cut, select_unpredictable(is_cut, total, lowest_cut));
                if OBSERVED && is_cut {
                    return dropped.push((child, Outcome::Dropped));
                }
                frame.write(len, child);
                len += usize::from(!is_cut);
            },
        )?;
        for (child, outcome) in &dropped {
            report::<P, M>(monitor, parent, child, *outcome);
        }
        (frame.len, frame.visited, frame.is_plain, *next_bound) = (len, 0, is_plain, lowest_cut);
        Ok(())
    }
}

#[inline(always)]
fn lower<B: Cost>(left: B, right: B) -> B {
    if right.improves_on(left) { right } else { left }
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
