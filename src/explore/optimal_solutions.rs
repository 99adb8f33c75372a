//! Every cheapest solution.

use std::error::Error;
use std::fmt;
use std::hash::Hash;
use std::iter::{self, FusedIterator};

use crate::cost::{Cost, saturating_add};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress};
use crate::solution::Solution;
use crate::space::{Child, NodeId, SearchSpace};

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
    Progress::new(&limits, P::Cost::INFINITY).run(|monitor| search(problem, &heuristic, monitor))
}

/// A* that keeps every tie, and goes on until `g + h` passes the cheapest goal.
fn search<P: Problem>(
    problem: &P,
    heuristic: &impl Heuristic<P>,
    monitor: &mut Monitor<'_, P>,
) -> Result<SolutionsOf<P>, SearchError> {
    let (mut space, mut open) = (SearchSpace::default(), DefaultOpenList::new());
    let mut edges = Edges { all: Block::new(), newest: Block::new() };
    space.show_duplicates();
    space.start_from(problem.starts(), problem, heuristic, monitor, |start| {
        edges.add(start, &mut open)
    })?;

    let (mut goals, mut lowest) = (Vec::new(), None::<P::Cost>);
    while let Some(next) = space.next_open(&mut open, monitor)? {
        let g = space.g(next.node);
        if lowest.is_some_and(|lowest| lowest.improves_on(saturating_add(g, next.h))) {
            break;
        }
        if problem.is_goal(space.state(next.node)) {
            // Only a heuristic that overestimates lets a cheaper goal come later.
            if lowest.is_none_or(|lowest| g.improves_on(lowest)) {
                lowest = Some(g);
                goals.clear();
            }
            goals.push(next.node);
            continue;
        }
        space.expand(problem, heuristic, next, monitor, |child| edges.add(child, &mut open))?;
        space.set_other_bytes(edges.bytes());
    }
    let cost = lowest.ok_or_else(|| monitor.exhausted())?;
    // A successor function that failed has left edges out.
    monitor.check()?;

    let is_blocked = (0..space.len() as NodeId).map(|node| space.is_superseded(node)).collect();
    let (walked_goals, path, blocked) = Default::default();
    Ok(OptimalSolutions { space, edges, cost, goals, walked_goals, path, is_blocked, blocked })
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

    /// Queues `child`, whose edge replaces the others into its node, or only adds it if it ties.
    fn add<S>(
        &mut self,
        child: &Child<'_, S, A, C>,
        open: &mut DefaultOpenList<C>,
    ) -> Result<(), SearchError>
    where
        A: Clone,
        C: Cost,
    {
        let (node, g, is_tie) =
            (child.node() as usize, child.g(), child.outcome() == Outcome::Duplicate);
        if child.known().is_some_and(|(_, known)| known.improves_on(g)) {
            return Ok(());
        }
        if self.all.len() >= NONE as usize {
            return Err(StopReason::Memory.into());
        }
        if node == self.newest.len() {
            self.newest.push(NONE)?;
        }
        if let Some((parent, action)) = child.arrival() {
            let older = if is_tie { self.newest[node] } else { NONE };
            self.newest[node] = self.all.len() as u32;
            self.all.push(Edge { parent, action: action.clone(), g, older })?;
        }
        if is_tie { Ok(()) } else { open.push(child.f(), child.queued()) }
    }
}

/// The iterator of [`optimal_solutions`]. Its own methods speak of all the solutions, listed yet or
/// not, and take time in proportion to the graph.
///
/// ```
/// use statewalk::{Limits, heuristic, optimal_solutions, problem};
///
/// let steps = |&(x, y): &(u32, u32)| [('→', (x + 1, y), 1), ('↓', (x, y + 1), 1)];
/// let grid = problem::from_fn((0, 0), steps, |&cell| cell == (2, 2));
/// let solutions = optimal_solutions(&grid, heuristic::Zero, Limits::new())?;
/// assert_eq!((solutions.cost(), solutions.states().count(), solutions.total()), (4, 9, Ok(6)));
/// assert_eq!(solutions.count(), 6);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
//
// It walks depth first from each goal back to the starts. A node that led to no start stays
// blocked until the path that blocked it changes, so a tangle of zero-cost cycles is walked once
// for each solution, not once for each way through it.
#[must_use = "iterators are lazy"]
pub struct OptimalSolutions<S, A, C> {
    space: SearchSpace<S, A, C>,
    edges: Edges<A, C>,
    cost: C,
    goals: Vec<NodeId>,
    /// How many goals the walk has begun from.
    walked_goals: usize,
    /// From a goal backwards.
    path: Vec<Frame>,
    /// By node: whether it is on the path, leads nowhere, or has been superseded.
    is_blocked: Vec<bool>,
    /// The nodes that the walk has blocked, in order.
    blocked: Vec<NodeId>,
}

struct Frame {
    node: NodeId,
    /// The edge that the path goes on by, and the one to try after it.
    edge: u32,
    next_edge: u32,
    /// How many nodes were blocked before this one.
    blocked_before: usize,
    has_led_to_start: bool,
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> OptimalSolutions<S, A, C> {
    /// What each solution costs.
    pub fn cost(&self) -> C {
        self.cost
    }

    /// Each state that lies on a cheapest path, once. Here a path may go round a cycle of zero cost.
    pub fn states(&self) -> impl Iterator<Item = &S> {
        let uses = (0..).zip(self.uses());
        uses.filter(|&(_, uses)| uses > 0).map(|(node, _)| self.space.state(node))
    }

    /// The number of solutions, without listing them.
    ///
    /// # Errors
    ///
    /// If the number overflows, or a cheapest path meets a cycle of zero cost.
    pub fn total(&self) -> Result<u128, CountError> {
        // A node passes its ways to a goal on once it has them from every edge out of it.
        let (mut uses, mut ways) = (self.uses(), vec![0_u128; self.space.len()]);
        let mut offers = Vec::from_iter(self.goals.iter().map(|&goal| (goal, 1)));
        let mut total = 0_u128;
        while let Some((node, more)) = offers.pop() {
            let (uses, ways) = (&mut uses[node as usize], &mut ways[node as usize]);
            (*uses, *ways) = (*uses - 1, ways.checked_add(more).ok_or(CountError::Overflow)?);
            if *uses == 0 {
                offers.extend(self.parents(node).map(|parent| (parent, *ways)));
                if self.space.arrival(node).is_none() {
                    total = total.checked_add(*ways).ok_or(CountError::Overflow)?;
                }
            }
        }
        if uses.iter().any(|&uses| uses > 0) { Err(CountError::FreeCycle) } else { Ok(total) }
    }

    /// By node: how many edges out of it lead on to a goal, or one if it is a goal.
    fn uses(&self) -> Vec<u32> {
        let (mut uses, mut stack) = (vec![0; self.space.len()], self.goals.clone());
        while let Some(node) = stack.pop() {
            uses[node as usize] += 1;
            if uses[node as usize] == 1 {
                stack.extend(self.parents(node));
            }
        }
        uses
    }

    /// The other end of each edge by which a cheapest path comes to `node`.
    fn parents(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let edge = |index: u32| self.edges.all.get(index as usize);
        let edges =
            iter::successors(edge(self.edges.newest[node as usize]), move |it| edge(it.older));
        edges
            .map(|edge| edge.parent)
            .filter(move |&parent| parent != node && !self.space.is_superseded(parent))
    }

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
        let goal = *self.goals.get(self.walked_goals)?;
        self.walked_goals += 1;
        Some(goal)
    }

    /// The solution that the path makes, now that it has come to `start`.
    fn solution(&self, start: NodeId) -> Solution<S, A, C> {
        let state = |node| self.space.state(node).clone();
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
            self.path.push(Frame {
                node,
                edge: NONE,
                next_edge: self.edges.newest[node as usize],
                blocked_before: self.blocked.len(),
                has_led_to_start: false,
            });
            self.blocked.push(node);
            if self.space.arrival(node).is_none() {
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

/// Why [`OptimalSolutions::total`] has no number.
///
/// ```
/// use statewalk::{CountError, Limits, heuristic, optimal_solutions, problem};
///
/// let two_lanes = problem::from_edges(0, |&km| [(km + 1, 1); 2], |&km| km == 128);
/// let solutions = optimal_solutions(&two_lanes, heuristic::Zero, Limits::new())?;
/// assert_eq!(solutions.total(), Err(CountError::Overflow));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CountError {
    /// There are more than `u128::MAX`.
    Overflow,
    /// A cheapest path meets a cycle of zero cost (for floats, one within rounding noise) through two
    /// or more states. Counting the paths that repeat no state is then as hard as listing them, which
    /// the iterator still does.
    FreeCycle,
}

impl fmt::Display for CountError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Overflow => "the number of solutions overflows 128 bits",
            Self::FreeCycle => "a cycle of zero cost, or within float rounding of it, keeps solutions from being counted; list them",
        })
    }
}

impl Error for CountError {}
