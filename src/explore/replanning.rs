//! The nodes and the open list of D* Lite. Unlike those of a best-first search, their costs can rise.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::mem;

use rustc_hash::FxHashMap;

use crate::cost::{self, Cost, agree};
use crate::error::{SearchError, StopReason};
use crate::problem::Problem;
use crate::space::bad_index;

/// An action, the state that it leads to, and its cost.
pub(super) type Step<P> = (<P as Problem>::Action, <P as Problem>::State, <P as Problem>::Cost);
/// The distance that a step gives, the node that it leads to, and the step itself.
type BestStep<P> = (Distance<<P as Problem>::Cost>, usize, Step<P>);

/// The cost and the number of steps to a goal. The steps are counted because of cycles of zero
/// cost. Otherwise the states of such a cycle would keep each other's old distances after their
/// path to a goal has gone.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Distance<C>(C, u32);

impl<C: Cost> Distance<C> {
    pub(super) const ZERO: Self = Self(C::ZERO, 0);
    pub(super) const NONE: Self = Self(C::INFINITY, u32::MAX);

    /// Whether the two differ only by rounding.
    pub(super) fn agrees_with(self, other: Self) -> bool {
        self.1 == other.1 && agree(self.0, other.0, u32::MAX)
    }

    /// The distance of a predecessor whose step to here costs `step`.
    #[inline]
    fn after(self, step: C, faults: &mut Faults<C>) -> Self {
        faults.is_invalid |= !step.is_valid();
        if self.1 == u32::MAX || step.is_impassable() {
            return Self::NONE;
        }
        let sum = self.0.try_add(step);
        if sum.is_none() {
            let least = faults.least_overflow.unwrap_or(C::INFINITY);
            faults.least_overflow = Some(cost::min(least, self.0.add_or_bound(step)));
        }
        sum.map_or(Self::NONE, |sum| Self(sum, self.1 + 1))
    }
}

#[derive(Clone, Copy)]
struct Faults<C> {
    is_invalid: bool,
    /// No path that overflowed costs less than this.
    least_overflow: Option<C>,
}

impl<C> Faults<C> {
    /// Fails if the last steps that `problem` gave were faulty.
    #[inline]
    fn check(&self, problem: &impl Problem) -> Result<(), SearchError> {
        problem.failure().map_or(Ok(()), |error| Err(SearchError::Failed(error)))?;
        if self.is_invalid { Err(SearchError::InvalidCost) } else { Ok(()) }
    }
}

const NO_NODE: u32 = u32::MAX;

/// A node is open while `g` and `rhs` differ.
#[derive(Clone)]
pub(super) struct Node<S, C> {
    pub(super) state: S,
    /// Its distance when it was last expanded.
    pub(super) g: Distance<C>,
    /// Its distance as computed from the `g` of its successors.
    rhs: Distance<C>,
    /// The successor that gives `rhs`. Expanding any other successor cannot raise `rhs`.
    via: u32,
    pub(super) confirmed_in: u64,
    /// Counts its updates. Only the open list's entry for the latest update is valid.
    version: u32,
}

#[derive(Clone)]
pub(super) struct Graph<S, C> {
    pub(super) nodes: Vec<Node<S, C>>,
    /// Each state's node plus one, by its dense index or else by its hash.
    dense: Vec<u32>,
    hashed: FxHashMap<S, u32>,
    open: BinaryHeap<Entry<C>>,
    faults: Faults<C>,
    /// The predecessors of the node being expanded.
    buffer: Vec<(S, C)>,
}

impl<S: Clone + Eq + Hash, C: Cost> Graph<S, C> {
    pub(super) fn new() -> Self {
        let (nodes, dense, hashed, open, buffer) = Default::default();
        let faults = Faults { is_invalid: false, least_overflow: None };
        Self { nodes, dense, hashed, open, faults, buffer }
    }

    /// Whether the nodes were indexed as `problem` indexes its states.
    pub(super) fn fits(&self, problem: &impl Problem) -> bool {
        self.nodes.is_empty() || self.dense.len() == dense_len(problem)
    }

    /// Whether a path that overflowed could be cheaper than the one that `node` has.
    pub(super) fn is_undercut(&self, node: usize) -> bool {
        let g = self.nodes[node].g;
        self.faults.least_overflow.is_some_and(|least| g == Distance::NONE || least < g.0)
    }

    /// The node of `state`, which is added if it is new.
    #[inline]
    pub(super) fn node(
        &mut self,
        problem: &impl Problem<State = S>,
        state: S,
    ) -> Result<usize, SearchError> {
        if self.nodes.is_empty() {
            self.dense = vec![0; dense_len(problem)];
        }
        let count = self.dense.len();
        let slot = if count == 0 {
            self.hashed.entry(state.clone()).or_default()
        } else {
            let index = problem.state_index(&state);
            self.dense.get_mut(index).ok_or_else(|| bad_index(index, count))?
        };
        if *slot == 0 {
            *slot = u32::try_from(self.nodes.len() + 1).map_err(|_| StopReason::Memory)?;
            self.nodes.try_reserve(1).map_err(|_| StopReason::Memory)?;
            let (g, rhs) = (Distance::NONE, Distance::NONE);
            self.nodes.push(Node { state, g, rhs, via: NO_NODE, confirmed_in: 0, version: 0 });
        } else if self.nodes[*slot as usize - 1].state != state {
            return Err(SearchError::Unsupported("two states share a dense index".into()));
        }
        Ok(*slot as usize - 1)
    }

    /// The step out of `node` that gives it the lowest distance.
    pub(super) fn best_step<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        node: usize,
    ) -> Result<Option<BestStep<P>>, SearchError> {
        let Self { nodes, dense, hashed, faults, .. } = self;
        let (mut least, mut best) = (Distance::NONE, None);
        problem.successors(&nodes[node].state, |action, state, cost| {
            let slot = match dense.is_empty() {
                true => hashed.get(&state),
                false => dense.get(problem.state_index(&state)),
            };
            let next = slot.map_or(usize::MAX, |&slot| (slot as usize).wrapping_sub(1));
            let distance = nodes.get(next).map_or(Distance::NONE, |it| it.g).after(cost, faults);
            if distance < least {
                (least, best) = (distance, Some((distance, next, (action, state, cost))));
            }
        });
        faults.check(problem).map(|()| best)
    }

    /// Recomputes the `rhs` of `node`.
    pub(super) fn look_ahead(
        &mut self,
        problem: &impl Problem<State = S, Cost = C>,
        node: usize,
        estimate: &impl Fn(&S) -> C,
    ) -> Result<(), SearchError> {
        let (rhs, via) = match problem.is_goal(&self.nodes[node].state) {
            true => (Distance::ZERO, NO_NODE),
            false => match self.best_step(problem, node)? {
                Some((distance, next, _)) => (distance, next as u32),
                None => (Distance::NONE, NO_NODE),
            },
        };
        self.nodes[node].via = via;
        if mem::replace(&mut self.nodes[node].rhs, rhs) == rhs {
            return Ok(());
        }
        self.update(node, estimate)
    }

    /// Gives every open node its key under a new heuristic.
    pub(super) fn reorder(&mut self, estimate: &impl Fn(&S) -> C) -> Result<(), SearchError> {
        let mut entries = mem::take(&mut self.open).into_vec();
        entries.retain(|entry| entry.version == self.nodes[entry.node as usize].version);
        for entry in &mut entries {
            entry.f = key(entry.g, estimate(&self.nodes[entry.node as usize].state))?;
        }
        self.open = entries.into();
        Ok(())
    }

    /// Whether the next open node could change the distance of `start`. Nodes that tie with it count,
    /// so that a rounding error cannot leave an outdated node on its path.
    pub(super) fn can_affect(&mut self, start: usize) -> bool {
        while let Some(entry) = self.open.peek() {
            if entry.version == self.nodes[entry.node as usize].version {
                let Node { g, rhs, .. } = self.nodes[start];
                return g != rhs || !g.0.is_below(entry.f, u32::MAX);
            }
            self.open.pop();
        }
        false
    }

    /// Expands the node that [`can_affect`](Self::can_affect) has found.
    pub(super) fn expand(
        &mut self,
        problem: &impl Problem<State = S, Cost = C>,
        reversed: &impl Problem<State = S, Cost = C>,
        estimate: &impl Fn(&S) -> C,
    ) -> Result<(), SearchError> {
        let Some(entry) = self.open.pop() else { return Ok(()) };
        let (node, mut buffer) =
            (&mut self.nodes[entry.node as usize], mem::take(&mut self.buffer));
        let new = if node.rhs < node.g { node.rhs } else { Distance::NONE };
        node.g = new;
        reversed.successors(&node.state, |_, state, cost| buffer.push((state, cost)));
        self.update(entry.node as usize, estimate)?;
        for (state, cost) in buffer.drain(..) {
            let predecessor = self.node(problem, state)?;
            let (Node { rhs, via, .. }, offered) =
                (&mut self.nodes[predecessor], new.after(cost, &mut self.faults));
            if offered < *rhs {
                (*rhs, *via) = (offered, entry.node);
                self.update(predecessor, estimate)?;
            } else if *via == entry.node && offered != *rhs {
                self.look_ahead(problem, predecessor, estimate)?;
            }
        }
        self.buffer = buffer;
        self.faults.check(reversed)
    }

    /// Opens or closes a node after its `g` or its `rhs` has changed.
    #[inline]
    fn update(&mut self, index: usize, estimate: &impl Fn(&S) -> C) -> Result<(), SearchError> {
        let node = &mut self.nodes[index];
        node.version = node.version.wrapping_add(1);
        if node.g != node.rhs {
            let g = if node.g < node.rhs { node.g } else { node.rhs };
            let f = key(g, estimate(&node.state))?;
            self.open.push(Entry { f, g, node: index as u32, version: node.version });
        }
        Ok(())
    }
}

/// The length of the array for a dense index, or zero if there is none or it would take over 1 GiB.
fn dense_len(problem: &impl Problem) -> usize {
    problem.state_count().filter(|&count| count <= 1 << 28).unwrap_or(0)
}

/// Rounding lets keys tie, so that a node is expanded after those that it depends on.
#[inline]
fn key<C: Cost>(g: Distance<C>, h: C) -> Result<C, SearchError> {
    if h.is_valid() { Ok(g.0.add_or_bound(h).rounded()) } else { Err(SearchError::InvalidCost) }
}

/// The entry to take first is the greatest, as the standard heap expects.
#[derive(Clone, PartialEq)]
struct Entry<C> {
    f: C,
    g: Distance<C>,
    node: u32,
    version: u32,
}

impl<C: Cost> Ord for Entry<C> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.f, other.g).partial_cmp(&(self.f, self.g)).unwrap_or(Ordering::Equal)
    }
}

impl<C: Cost> PartialOrd for Entry<C> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// The standard heap calls this. Most keys differ, and it then needs no other branch.
    #[inline]
    fn le(&self, other: &Self) -> bool {
        if self.f != other.f { other.f < self.f } else { other.g <= self.g }
    }
}

impl<C: Cost> Eq for Entry<C> {}
