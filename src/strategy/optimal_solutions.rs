//! Every cheapest solution.

use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use super::engine::{Step, Sweep};
use crate::cost::saturating_add;
use crate::platform::Block;
use crate::store::{Graph, NodeId};
use crate::{Cost, Heuristic, Limits, Outcome, Problem, SearchError, Solution, StopReason};

/// Finds every cheapest solution, given an admissible heuristic such as
/// [`Zero`](crate::heuristic::Zero).
///
/// This runs A* under `limits` until it has expanded every state that could be on one. The
/// solutions are then built one at a time, so there may be more than could ever be listed.
///
/// A solution visits no state twice, which keeps their number finite with cycles of zero cost, and
/// ends at the first goal it meets. Parallel edges make different solutions.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{Limits, optimal_solutions};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let solutions: Vec<_> = optimal_solutions(&puzzle, Manhattan, Limits::new())?.collect();
/// assert_eq!(solutions.len(), 40);
/// assert!(solutions.iter().all(|solution| solution.cost() == 31));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for a search, so the iterator is never empty.
pub fn optimal_solutions<P: Problem>(
    problem: &P,
    heuristic: impl Heuristic<P>,
    limits: Limits,
) -> Result<SolutionsOf<P>, SearchError> {
    if problem.is_known_unsolvable() {
        return Err(SearchError::NoSolution);
    }
    let mut sweep = Sweep::new(problem, heuristic, &limits)?;
    let mut edges = Edges { all: Block::new(), newest: Block::new() };
    (0..sweep.side.graph.len()).try_for_each(|_| edges.newest.push(NONE))?;

    let (mut goals, mut lowest) = (Vec::new(), None::<P::Cost>);
    while let Some(queued) = sweep.take()? {
        let node = sweep.side.graph.node(queued.node);
        if lowest.is_some_and(|lowest| lowest.improves_on(saturating_add(node.g, queued.h))) {
            break;
        }
        if problem.is_goal(&node.state) {
            // Only a heuristic that overestimates lets a cheaper goal come later.
            if lowest.is_none_or(|lowest| node.g.improves_on(lowest)) {
                lowest = Some(node.g);
                goals.clear();
            }
            goals.push(queued.node);
            continue;
        }
        sweep.expand(queued, edges.bytes(), |node, child, outcome| {
            let action = child.action.clone();
            edges.add(node, Edge { parent: child.parent, action, g: child.g, older: NONE }, outcome)
        })?;
    }
    if goals.is_empty() {
        return Err(sweep.monitor.exhausted());
    }
    // A successor function that failed has left edges out.
    sweep.monitor.check()?;

    let graph = sweep.side.graph;
    let mut is_blocked = vec![true; graph.len()];
    graph.current().for_each(|node| is_blocked[node as usize] = false);
    goals.reverse();
    Ok(OptimalSolutions { graph, edges, goals, path: Vec::new(), is_blocked, blocked: Vec::new() })
}

type SolutionsOf<P> =
    OptimalSolutions<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// The end of a list of edges.
const NONE: u32 = u32::MAX;

/// The last step of a cheapest path to a node.
struct Edge<A, C> {
    parent: NodeId,
    action: A,
    g: C,
    /// The next edge into the same node.
    older: u32,
}

struct Edges<A, C> {
    all: Block<Edge<A, C>>,
    /// By node: where the list of its edges begins.
    newest: Block<u32>,
}

impl<A, C> Edges<A, C> {
    fn bytes(&self) -> usize {
        self.all.bytes() + self.newest.bytes()
    }

    /// Adds an edge into `node`, which replaces the others unless it ties with them.
    fn add(&mut self, node: NodeId, mut edge: Edge<A, C>, outcome: Outcome) -> Step<()> {
        if self.all.len() >= NONE as usize {
            return Err(StopReason::Memory.into());
        }
        if node as usize == self.newest.len() {
            self.newest.push(NONE)?;
        }
        if outcome == Outcome::Duplicate {
            edge.older = self.newest[node as usize];
        }
        self.newest[node as usize] = self.all.len() as u32;
        Ok(self.all.push(edge)?)
    }
}

/// The iterator of [`optimal_solutions`].
///
/// ```
/// use statewalk::{Limits, heuristic, optimal_solutions, problem};
///
/// let steps = |&(x, y): &(u32, u32)| [('→', (x + 1, y), 1), ('↓', (x, y + 1), 1)];
/// let grid = problem::from_fn((0, 0), steps, |&cell| cell == (2, 2));
/// assert_eq!(optimal_solutions(&grid, heuristic::Zero, Limits::new())?.count(), 6);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
//
// It walks depth first from each goal back to the starts. A node that led to no start stays
// blocked until the path that blocked it changes, so a tangle of zero-cost cycles is walked once
// for each solution, not once for each way through it.
#[must_use = "iterators are lazy"]
pub struct OptimalSolutions<S, A, C> {
    graph: Graph<S, A, C>,
    edges: Edges<A, C>,
    /// The goals still to walk from, last first.
    goals: Vec<NodeId>,
    /// From a goal backwards.
    path: Vec<Visit>,
    /// By node: whether it is on the path, leads nowhere, or has been superseded.
    is_blocked: Vec<bool>,
    /// The nodes that the walk has blocked, in order.
    blocked: Vec<NodeId>,
}

struct Visit {
    node: NodeId,
    /// The edge that the path goes on by, and the one to try after it.
    edge: u32,
    next_edge: u32,
    /// How many nodes were blocked before this one.
    blocked_before: usize,
    has_led_to_start: bool,
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> OptimalSolutions<S, A, C> {
    /// The next node to visit, after backing out of those with no edges left.
    fn next_node(&mut self) -> Option<NodeId> {
        while let Some(visit) = self.path.last_mut() {
            if let Some(edge) = self.edges.all.get(visit.next_edge as usize) {
                (visit.edge, visit.next_edge) = (visit.next_edge, edge.older);
                return Some(edge.parent);
            }
            if visit.has_led_to_start {
                for node in self.blocked.drain(visit.blocked_before..) {
                    self.is_blocked[node as usize] = false;
                }
            }
            self.path.pop();
        }
        self.goals.pop()
    }

    /// The solution that the path makes, now that it has come to `start`.
    fn solution(&self, start: NodeId) -> Solution<S, A, C> {
        let state = |node| self.graph.node(node).state.clone();
        let steps = self.path.iter().rev().skip(1).map(|visit| {
            let edge = &self.edges.all[visit.edge as usize];
            (edge.action.clone(), state(visit.node), edge.g)
        });
        Solution::new(state(start), steps)
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> Iterator for OptimalSolutions<S, A, C> {
    type Item = Solution<S, A, C>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let node = self.next_node()?;
            if std::mem::replace(&mut self.is_blocked[node as usize], true) {
                continue;
            }
            self.path.push(Visit {
                node,
                edge: NONE,
                next_edge: self.edges.newest[node as usize],
                blocked_before: self.blocked.len(),
                has_led_to_start: false,
            });
            self.blocked.push(node);
            if self.graph.action(node).is_none() {
                self.path.iter_mut().for_each(|visit| visit.has_led_to_start = true);
                return Some(self.solution(node));
            }
        }
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> FusedIterator for OptimalSolutions<S, A, C> {}

impl<S, A, C> fmt::Debug for OptimalSolutions<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OptimalSolutions").finish_non_exhaustive()
    }
}
