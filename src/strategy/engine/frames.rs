//! The explicit stack of a depth-first pass, and the paths read from it.

use crate::{Cost, Problem, Solution};

pub(super) struct Node<P: Problem> {
    pub(super) state: P::State,
    /// `None` at a start.
    pub(super) action: Option<P::Action>,
    pub(super) g: P::Cost,
    pub(super) h: P::Cost,
}

impl<P: Problem> Clone for Node<P> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), action: self.action.clone(), ..*self }
    }
}

/// The children of one node on the path. They stay where they were generated, and are never moved.
pub(super) struct Frame<P: Problem> {
    /// Those beyond `len` are left over, and dropped when they are overwritten.
    nodes: Vec<Node<P>>,
    pub(super) len: usize,
    /// How many have been visited. The last of those is the current one, on the path.
    pub(super) visited: usize,
    /// Whether all are known to be within the bound, no repeats and no closer to a goal than before.
    pub(super) is_plain: bool,
    /// Whether the current one is in the table of repeats only for as long as it is on the path.
    pub(super) has_lodger: bool,
}

impl<P: Problem> Frame<P> {
    pub(super) fn new(nodes: Vec<Node<P>>) -> Self {
        Self { len: nodes.len(), nodes, visited: 0, is_plain: false, has_lodger: false }
    }

    #[inline(always)]
    pub(super) fn current(&self) -> &Node<P> {
        &self.nodes[self.visited - 1]
    }

    /// Puts `node` at `index`, which is at most one past the last that was written.
    #[inline(always)]
    pub(super) fn write(&mut self, index: usize, node: Node<P>) {
        match self.nodes.get_mut(index) {
            Some(place) => *place = node,
            None => self.write_aside(index, node),
        }
    }

    /// [`write`](Self::write) for the rare cases, kept out of the hot loop.
    #[cold]
    #[inline(never)]
    pub(super) fn write_aside(&mut self, index: usize, node: Node<P>) {
        self.nodes.truncate(index);
        self.nodes.push(node);
    }
}

/// The path to the lowest estimate so far.
pub(super) struct Closest<P: Problem> {
    nodes: Vec<Node<P>>,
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

    /// Keeps the path through `frames` if it ends closer. Only the part that differs is copied, or
    /// a long descent would take quadratic time.
    pub(super) fn offer(&mut self, frames: &[Frame<P>]) {
        let Some(end) = frames.last().map(Frame::current).filter(|end| end.h < self.h) else {
            return;
        };
        let is_shared = |&depth: &usize| {
            let (new, old) = (frames[depth].current(), &self.nodes[depth]);
            new.g == old.g && new.state == old.state
        };
        let shared = (0..frames.len().min(self.len())).rfind(is_shared).map_or(0, |last| last + 1);
        self.nodes.truncate(shared);
        self.nodes.extend(frames[shared..].iter().map(Frame::current).cloned());
        self.h = end.h;
    }

    pub(super) fn solution(&self) -> Option<Solution<P::State, P::Action, P::Cost>> {
        (!self.nodes.is_empty()).then(|| solution(self.nodes.iter()))
    }
}

/// The solution through `nodes`, of which there is at least one.
pub(super) fn solution<'a, P: Problem + 'a>(
    mut nodes: impl Iterator<Item = &'a Node<P>>,
) -> Solution<P::State, P::Action, P::Cost> {
    let start = nodes.next().expect("a path has a start").state.clone();
    let steps = nodes.filter_map(|node| Some((node.action.clone()?, node.state.clone(), node.g)));
    Solution::new(start, steps)
}
