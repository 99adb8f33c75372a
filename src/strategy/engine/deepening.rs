//! Iterative deepening, by cost or by depth: depth-first passes under a rising bound, on an
//! explicit stack.

use super::context::Step;
use super::repeats::{Check, Repeats};
use crate::{Cost, Heuristic, Monitor, Outcome, Problem, SearchResult, Solution};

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

struct Node<P: Problem> {
    state: P::State,
    /// `None` at a start.
    action: Option<P::Action>,
    g: P::Cost,
    h: P::Cost,
}

impl<P: Problem> Clone for Node<P> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), action: self.action.clone(), ..*self }
    }
}

/// The children of one node on the path. They stay where they were generated, and are never moved.
struct Frame<P: Problem> {
    nodes: Vec<Node<P>>,
    /// How many have been visited. The last of those is on the path.
    visited: usize,
    /// Whether that one is in the table of repeats only for as long as it is on the path.
    is_lodger: bool,
}

impl<P: Problem> Frame<P> {
    fn new(nodes: Vec<Node<P>>) -> Self {
        Self { nodes, visited: 0, is_lodger: false }
    }

    #[inline(always)]
    fn current(&self) -> &Node<P> {
        &self.nodes[self.visited - 1]
    }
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
    /// The path to the lowest estimate so far, and that estimate.
    closest: Vec<Node<P>>,
    lowest_h: P::Cost,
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
        closest: Vec::new(),
        lowest_h: if M::IS_INFORMED { P::Cost::INFINITY } else { P::Cost::ZERO },
        until_sample: 1,
        held: roots.len(),
        most_held: 0,
        frames: vec![Frame::new(roots)],
    };
    search.run().inspect_err(|_| {
        if !search.closest.is_empty() {
            search.monitor.report_closest(path(search.closest.iter()));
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
                return Ok(path(self.frames[..=depth].iter().map(Frame::current)));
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
            if frame.is_lodger {
                let state = &frame.current().state;
                self.repeats.forget(state, self.problem.heap_bytes(state));
                frame.is_lodger = false;
            }
            if frame.visited == frame.nodes.len() {
                if depth == 0 {
                    return Ok(None);
                }
                self.held -= frame.nodes.len();
                depth -= 1;
                continue;
            }
            frame.visited += 1;
            if (OBSERVED || !self.is_plain(depth)) && !self.examine(depth)? {
                continue;
            }
            if self.problem.is_goal(&self.frames[depth].current().state) {
                return Ok(Some(depth));
            }
            depth += usize::from(self.expand::<OBSERVED>(depth)?);
        }
    }

    /// Whether [`examine`](Self::examine) would pass the current node and note nothing.
    #[inline(always)]
    fn is_plain(&self, depth: usize) -> bool {
        let [.., above, frame] = &self.frames[..=depth] else { return false };
        let node = frame.current();
        let spent = self.measure.spent(depth, node.g);
        let total = self.measure.total(self.problem, &node.state, spent, node.h);
        self.repeats.check == Check::Grandparent
            && total.is_some_and(|total| !self.bound.improves_on(total))
            && self.measure.spent(depth - 1, above.current().g).improves_on(spent)
            && node.h >= self.lowest_h
    }

    /// Decides whether the current node is to be expanded.
    #[inline(never)]
    fn examine(&mut self, depth: usize) -> Step<bool> {
        let outcome = self.judge(depth)?;
        let node = self.frames[depth].current();
        if depth > 0 {
            report::<P, M>(self.monitor, self.frames[depth - 1].current(), node, outcome);
        }
        if outcome != Outcome::New {
            return Ok(false);
        }
        if self.repeats.check == Check::Table {
            let heap_bytes = self.problem.heap_bytes(&node.state);
            let spent = self.measure.spent(depth, node.g);
            let is_lodger = self.repeats.remember(&node.state, heap_bytes, spent, self.pass);
            self.frames[depth].is_lodger = is_lodger;
        }
        if self.frames[depth].current().h < self.lowest_h {
            self.keep_as_closest(depth);
        }
        Ok(true)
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

    /// Fills the next frame with the current node's children, and returns whether there are any.
    /// Most are beyond the bound, and are dropped here without ever being stored.
    #[inline(always)]
    fn expand<const OBSERVED: bool>(&mut self, depth: usize) -> Step<bool> {
        if self.frames.len() == depth + 1 {
            self.frames.push(Frame::new(Vec::new()));
        }
        let Self { problem, heuristic, ref measure, bound, .. } = *self;
        let (above, below) = self.frames.split_at_mut(depth + 1);
        let (parent, frame) = (above[depth].current(), &mut below[0]);
        let grandparent = &above[depth.saturating_sub(1)].current().state;
        // Under a closer check, a repeat must be known for one before it may raise the bound.
        let drops_early = self.repeats.check == Check::Grandparent;
        let mut next_bound = self.next_bound;
        let mut unstored = Vec::new();

        frame.nodes.clear();
        frame.visited = 0;
        self.monitor.expand(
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
                let total = measure.total(problem, &state, measure.spent(depth + 1, g), h);
                let child = Node { state, action: Some(action), g, h };
                match total {
                    _ if is_step_back => unstored.push((child, Outcome::Duplicate)),
                    Some(total) if drops_early && bound.improves_on(total) => {
                        next_bound = lower(next_bound, total);
                        if OBSERVED {
                            unstored.push((child, Outcome::Dropped));
                        }
                    }
                    _ => frame.nodes.push(child),
                }
            },
        )?;
        for (child, outcome) in &unstored {
            report::<P, M>(self.monitor, parent, child, *outcome);
        }

        let stored = frame.nodes.len();
        self.next_bound = next_bound;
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

    /// Copies only the part of the path that differs from the last, or a long descent would take
    /// quadratic time.
    fn keep_as_closest(&mut self, depth: usize) {
        let path = self.frames[..=depth].iter().map(Frame::current);
        let is_same = |(new, old): (&Node<P>, &Node<P>)| new.g == old.g && new.state == old.state;
        let shared = path.clone().zip(&self.closest).rposition(is_same).map_or(0, |last| last + 1);
        self.closest.truncate(shared);
        self.closest.extend(self.frames[shared..=depth].iter().map(Frame::current).cloned());
        self.lowest_h = self.frames[depth].current().h;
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

/// The solution through `nodes`, of which there is at least one.
fn path<'a, P: Problem + 'a>(
    mut nodes: impl Iterator<Item = &'a Node<P>>,
) -> Solution<P::State, P::Action, P::Cost> {
    let start = nodes.next().expect("a path has a start").state.clone();
    let steps = nodes.filter_map(|node| Some((node.action.clone()?, node.state.clone(), node.g)));
    Solution::new(start, steps)
}
