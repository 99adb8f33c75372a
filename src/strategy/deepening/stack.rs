//! The explicit stack of a depth-first iteration, and the paths read from it.

use std::hint::select_unpredictable;

use crate::cost::Cost;
use crate::problem::Problem;
use crate::solution::{Solution, SolutionOf};

pub(super) struct Visit<P: Problem> {
    pub(super) state: P::State,
    /// `None` at a start.
    pub(super) action: Option<P::Action>,
    pub(super) g: P::Cost,
    pub(super) h: P::Cost,
}

impl<P: Problem> Clone for Visit<P> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), action: self.action.clone(), ..*self }
    }
}

/// Where a node is on the stack.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) index: usize,
    pub(super) depth: usize,
}

impl Place {
    /// Chooses without a branch, because the processor cannot predict which node comes next.
    #[inline(always)]
    fn choose(is_first: bool, first: Self, second: Self) -> Self {
        Self {
            index: select_unpredictable(is_first, first.index, second.index),
            depth: select_unpredictable(is_first, first.depth, second.depth),
        }
    }
}

/// The children of one node on the path. They lie just above the frame before.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub(super) parent: usize,
    /// The index past the last child.
    pub(super) end: usize,
    /// Where the iteration goes on after the last child, however many levels up that is.
    pub(super) resume: Place,
    /// Whether every child is *plain*: known to be within the bound, not a duplicate, and no closer
    /// to a goal than the closest node so far. Plain children need no further checks.
    pub(super) is_plain: bool,
    /// Whether the child on the path must be removed from the table of states when it leaves the
    /// path.
    pub(super) is_temporary: bool,
}

impl Frame {
    /// The node that comes after `place` and all that is below it.
    #[inline(always)]
    pub(super) fn after(&self, place: Place) -> Place {
        let sibling = Place { index: place.index + 1, ..place };
        Place::choose(sibling.index < self.end, sibling, self.resume)
    }

    /// The frame for `len` children of the node at `place`, and the node to visit next.
    #[inline(always)]
    pub(super) fn push(&self, place: Place, len: usize, is_plain: bool) -> (Self, Place) {
        let (first, resume) =
            (Place { index: self.end, depth: place.depth + 1 }, self.after(place));
        let (parent, end) = (place.index, self.end + len);
        let frame = Self { parent, end, resume, is_plain, is_temporary: false };
        (frame, Place::choose(len > 0, first, resume))
    }
}

/// Nothing is ever popped: what lies above the current frame is left over, until it is overwritten.
pub(super) struct Stack<P: Problem> {
    pub(super) nodes: Vec<Visit<P>>,
    /// By depth. The first holds the starts, and resumes just past them.
    pub(super) frames: Vec<Frame>,
}

impl<P: Problem> Stack<P> {
    pub(super) fn new(starts: Vec<Visit<P>>) -> Self {
        let end = starts.len();
        let first = Frame { end, resume: Place { index: end, depth: 0 }, ..Frame::default() };
        Self { nodes: starts, frames: vec![first] }
    }

    /// Puts `frame` at `depth`, which is at most one below the deepest so far.
    #[inline(always)]
    pub(super) fn set_frame(&mut self, depth: usize, frame: Frame) {
        match self.frames.get_mut(depth) {
            Some(old) => *old = frame,
            None => self.frames.push(frame),
        }
    }

    /// The nodes from a start to `place`.
    pub(super) fn path(
        &self,
        place: Place,
    ) -> impl DoubleEndedIterator<Item = &Visit<P>> + ExactSizeIterator {
        (0..place.depth + 1).map(move |depth| self.on_path(place, depth))
    }

    pub(super) fn on_path(&self, end: Place, depth: usize) -> &Visit<P> {
        &self.nodes[if depth == end.depth { end.index } else { self.frames[depth + 1].parent }]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.frames)
    }
}

/// The path to the lowest estimate so far.
pub(super) struct Closest<P: Problem> {
    nodes: Vec<Visit<P>>,
    /// The estimate to beat.
    pub(super) h: P::Cost,
}

impl<P: Problem> Closest<P> {
    pub(super) fn new(is_informed: bool) -> Self {
        Self { nodes: Vec::new(), h: if is_informed { P::Cost::INFINITY } else { P::Cost::ZERO } }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Keeps a path of `steps` steps if it ends at a lower estimate. Only the part that differs is
    /// copied, or a long descent would take quadratic time.
    pub(super) fn offer<'a>(&mut self, steps: usize, on_path: impl Fn(usize) -> &'a Visit<P>)
    where
        P: 'a,
    {
        let Some(h) = Some(on_path(steps).h).filter(|&h| h < self.h) else {
            return;
        };
        let is_shared = |&depth: &usize| {
            let (new, old) = (on_path(depth), &self.nodes[depth]);
            new.g == old.g && new.state == old.state
        };
        let shared = (0..self.len().min(steps + 1)).rfind(is_shared).map_or(0, |last| last + 1);
        self.nodes.truncate(shared);
        self.nodes.extend((shared..=steps).map(|depth| on_path(depth).clone()));
        self.h = h;
    }

    /// Keeps a `path` that was found elsewhere, if the estimate `h` at its end is lower.
    #[cfg(feature = "parallel")]
    pub(super) fn offer_path(&mut self, path: &SolutionOf<P>, h: P::Cost) {
        if h < self.h {
            let visit = |action, state: &P::State, g| Visit { state: state.clone(), action, g, h };
            self.nodes = vec![visit(None, &path.states()[0], P::Cost::ZERO)];
            self.nodes
                .extend(path.steps().map(|(action, to, g)| visit(Some(action.clone()), to, g)));
            self.h = h;
        }
    }

    /// Gives up the path, and keeps the estimate to beat.
    pub(super) fn take(&mut self) -> Option<SolutionOf<P>> {
        (!self.nodes.is_empty()).then(|| solution(self.nodes.drain(..)))
    }
}

/// The solution through `nodes`, of which there is at least one.
pub(super) fn solution<P: Problem>(mut nodes: impl Iterator<Item = Visit<P>>) -> SolutionOf<P> {
    let start = nodes.next().expect("a path has a start").state;
    let step = |node: Visit<P>| (node.action.expect("only a start has none"), node.state, node.g);
    Solution::new(start, nodes.map(step))
}

/// The path `above` and then the path `below`, whose costs count from the same start.
pub(super) fn join<S: Clone, A: Clone, C: Cost>(
    above: &Solution<S, A, C>,
    below: &Solution<S, A, C>,
) -> Solution<S, A, C> {
    let steps = above.steps().chain(below.steps());
    let steps = steps.map(|(action, state, g)| (action.clone(), state.clone(), g));
    Solution::new(above.states()[0].clone(), steps)
}
