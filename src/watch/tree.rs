//! The tree that a search's events describe.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::cost::Cost;
use crate::outcome::Outcome;
use crate::search::Event;
use crate::solution::Solution;

/// Records the tree that any strategy explores, and writes it for Graphviz.
///
/// It holds the first nodes up to a limit, and leaves out duplicates. If a strategy starts over,
/// the tree keeps only the last pass. For a bidirectional strategy, it keeps the forward half.
///
/// ```
/// use statewalk::{Search, SearchTree, UniformCost, problem};
///
/// let reach_six = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 3, 1)], |&n| n == 6);
/// let mut tree = SearchTree::new(100);
/// let search = Search::new(&reach_six).observer(|event| tree.record(event));
/// let solution = search.run(UniformCost::new()).result?;
/// tree.mark(&solution);
///
/// let dot = tree.to_dot(u32::to_string, char::to_string);
/// assert!(dot.starts_with("digraph") && dot.contains(r##""#1\n1\ng=0""##));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SearchTree<S, A, C> {
    /// Each node comes after its parent.
    pub(super) nodes: Vec<TreeNode<S, A, C>>,
    by_state: FxHashMap<S, Vec<usize>>,
    max_nodes: usize,
    /// The nodes that are not duplicates.
    count: usize,
    is_truncated: bool,
    is_between_passes: bool,
    /// The node being expanded, if it was recorded.
    current: Option<usize>,
    expansions: u64,
    /// Whether the strategy sends `Placed` events, which are optional.
    places_children: bool,
}

#[derive(Clone, Debug)]
pub(super) struct TreeNode<S, A, C> {
    pub(super) state: S,
    /// The parent and the action from it, unless this is a root.
    pub(super) arrival: Option<(usize, A)>,
    pub(super) g: C,
    pub(super) h: Option<C>,
    pub(super) outcome: Option<Outcome>,
    /// Its place among the expansions of its pass, from 1.
    pub(super) order: Option<u64>,
    pub(super) is_marked: bool,
}

impl<S, A, C> SearchTree<S, A, C> {
    /// An empty tree that will record at most `max_nodes` nodes. A few hundred make a legible
    /// picture.
    pub fn new(max_nodes: usize) -> Self {
        Self {
            nodes: Vec::new(),
            by_state: FxHashMap::default(),
            max_nodes,
            count: 0,
            is_truncated: false,
            is_between_passes: false,
            current: None,
            expansions: 0,
            places_children: false,
        }
    }

    /// Whether the limit has left nodes out.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// Whether `node` belongs in the picture. Duplicates do not. If the strategy sends `Placed`
    /// events, neither do children that got no such event and were not expanded.
    pub(super) fn shows(&self, node: &TreeNode<S, A, C>) -> bool {
        match node.outcome {
            Some(outcome) => outcome != Outcome::Duplicate,
            None => !self.places_children || node.order.is_some(),
        }
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchTree<S, A, C> {
    /// Records one event. Call it from [`Search::observer`](crate::Search::observer).
    pub fn record(&mut self, event: Event<'_, S, A, C>) {
        self.forget_if_restarted(&event);
        match event {
            Event::Started { state, h } => {
                if let Some(root) = self.add(state, None, C::ZERO) {
                    (self.nodes[root].h, self.nodes[root].outcome) = (h, Some(Outcome::New));
                }
            }
            Event::Expanded { state, g, h, backward } => {
                self.expansions += 1;
                self.current = if backward { None } else { self.expanded_node(state, g) };
                if let Some(node) = self.current {
                    (self.nodes[node].order, self.nodes[node].h) = (Some(self.expansions), h);
                }
            }
            Event::Generated { action, state, g, .. } => {
                if let Some(parent) = self.current {
                    self.add(state, Some((parent, action.clone())), g);
                }
            }
            Event::Placed { parent, action, state, g, h, outcome } => {
                self.places_children = true;
                self.place(parent, action, state, (g, h), outcome);
            }
            Event::Iteration { .. } => self.is_between_passes = true,
            Event::Incumbent { .. } | Event::LowerBound { .. } => {}
        }
    }

    /// Highlights the path of `solution`. Nodes of the path that the tree lacks are added, up to
    /// the limit.
    pub fn mark(&mut self, solution: &Solution<S, A, C>) {
        self.mark_path(solution, |tree, state, g| tree.add(state, None, g));
    }

    /// As [`mark`](Self::mark), but adds the whole path, whatever the limit. `estimate` gives the
    /// `h` of those of its nodes for which the tree has none.
    ///
    /// ```
    /// use statewalk::{SearchTree, Solution};
    ///
    /// let mut tree = SearchTree::new(1);
    /// tree.mark_whole(&Solution::new(0, [('+', 1, 1), ('+', 2, 2)]), |&number| Some(2 - number));
    /// assert!(tree.to_dot(u32::to_string, char::to_string).contains("g=2 h=0"));
    /// ```
    pub fn mark_whole(
        &mut self,
        solution: &Solution<S, A, C>,
        mut estimate: impl FnMut(&S) -> Option<C>,
    ) {
        self.mark_path(solution, |tree, state, g| Some(tree.push(state, None, g)));
        for node in self.nodes.iter_mut().filter(|node| node.is_marked) {
            node.h = node.h.or_else(|| estimate(&node.state));
        }
    }

    /// Marks the path, as far as `add` supplies the nodes that the tree lacks.
    fn mark_path(
        &mut self,
        solution: &Solution<S, A, C>,
        add: fn(&mut Self, &S, C) -> Option<usize>,
    ) {
        let steps = solution.steps().map(|(action, state, g)| (Some(action), state, g));
        let mut parent = None;
        for (action, state, g) in [(None, &solution.states()[0], C::ZERO)].into_iter().chain(steps)
        {
            let children = self.nodes_of(state, g).filter(|&id| self.parent(id) == parent);
            let known = children.filter(|&id| self.nodes[id].outcome != Some(Outcome::Duplicate));
            let known = known.min_by_key(|&id| self.nodes[id].order.is_none());
            let Some(id) = known.or_else(|| add(self, state, g)) else { return };
            let node = &mut self.nodes[id];
            node.arrival = parent.zip(action.cloned());
            (node.outcome, node.is_marked) = (Some(Outcome::New), true);
            parent = Some(id);
        }
    }

    fn add(&mut self, state: &S, arrival: Option<(usize, A)>, g: C) -> Option<usize> {
        // Once one node is missing, later ones could be taken for it.
        self.is_truncated |= self.count >= self.max_nodes;
        (!self.is_truncated).then(|| self.push(state, arrival, g))
    }

    fn push(&mut self, state: &S, arrival: Option<(usize, A)>, g: C) -> usize {
        let (id, state) = (self.nodes.len(), state.clone());
        self.by_state.entry(state.clone()).or_default().push(id);
        let (h, outcome, order) = (None, None, None);
        self.nodes.push(TreeNode { state, arrival, g, h, outcome, order, is_marked: false });
        self.count += 1;
        id
    }

    /// The nodes that reach `state` at cost `g`, oldest first.
    fn nodes_of(&self, state: &S, g: C) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let nodes = self.by_state.get(state).into_iter().flatten().copied();
        nodes.filter(move |&id| self.nodes[id].g == g)
    }

    fn parent(&self, id: usize) -> Option<usize> {
        self.nodes[id].arrival.as_ref().map(|&(parent, _)| parent)
    }

    /// The node that an `Expanded` event refers to. In a tree search, many nodes can have the same
    /// state.
    fn expanded_node(&mut self, state: &S, g: C) -> Option<usize> {
        let waiting = self.nodes_of(state, g).filter(|&id| self.nodes[id].order.is_none());
        let is_queued = |&id: &usize| {
            matches!(
                self.nodes[id].outcome,
                Some(Outcome::New | Outcome::Improved | Outcome::Reopened)
            )
        };
        // Without `Placed` events, guess: a child of the current node, or else the oldest node.
        let mut unplaced = waiting.clone().filter(|&id| self.nodes[id].outcome.is_none());
        let deeper = unplaced.clone().find(|&id| self.parent(id) == self.current);
        let found = waiting.rev().find(is_queued).or(deeper).or(unplaced.next());
        drop(unplaced);
        found.or_else(|| self.add(state, None, g))
    }

    fn place(
        &mut self,
        parent: &S,
        action: &A,
        state: &S,
        (g, h): (C, Option<C>),
        outcome: Outcome,
    ) {
        let unplaced = self.nodes_of(state, g).filter(|&id| self.nodes[id].outcome.is_none());
        let mut arrivals = unplaced.filter_map(|id| Some((id, self.parent(id)?)));
        let found = arrivals.rfind(|&(_, from)| self.nodes[from].state == *parent);
        drop(arrivals);
        let Some((id, from)) = found else { return };
        let node = &mut self.nodes[id];
        (node.arrival, node.h, node.outcome) = (Some((from, action.clone())), h, Some(outcome));
        self.count -= usize::from(outcome == Outcome::Duplicate);
    }

    /// Forgets the last pass if the next begins at a root. An anytime search goes on from its open
    /// nodes instead.
    fn forget_if_restarted(&mut self, event: &Event<'_, S, A, C>) {
        let is_at_root = match *event {
            Event::Started { .. } => true,
            Event::Expanded { g, .. } => g == C::ZERO,
            _ => return,
        };
        if std::mem::take(&mut self.is_between_passes) && is_at_root {
            *self = Self { places_children: self.places_children, ..Self::new(self.max_nodes) };
        }
    }
}
