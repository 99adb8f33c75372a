//! Every cheapest solution.

use std::error::Error;
use std::hash::Hash;
use std::iter::{self, FusedIterator};
use std::{fmt, mem};

use super::real_paths::RealPaths;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress};
use crate::solution::Solution;
use crate::space::{BestFirst, Child, NodeId, Order, SearchSpace, Successors};

/// Finds every cheapest solution, given an admissible heuristic such as
/// [`Zero`](crate::heuristic::Zero).
///
/// This runs A* under `limits` until it has expanded every state that could be on a cheapest
/// solution. The solutions are then built one at a time, so there may be more than could ever be
/// listed.
///
/// A solution visits no state twice, so there are finitely many even with cycles of zero cost. It
/// ends at the first goal it meets. Parallel edges make different solutions.
///
/// Equal states may differ by a symmetry. The edges of the solutions are therefore replayed from the
/// starts, which calls `successors` a few more times for each state on them. If there are too
/// many solutions to replay each one, paths that meet in a state and find the same actions there are
/// taken to have the same state. The result is `Unsupported` if any such paths are seen to differ later.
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
/// As for a search. Having no solution is an error, so the iterator is never empty.
#[doc(alias("astar_bag", "all_shortest_paths"))]
pub fn optimal_solutions<P: Problem<Action: PartialEq>>(
    problem: &P,
    heuristic: impl Heuristic<P>,
    limits: Limits,
) -> Result<SolutionsOf<P>, SearchError> {
    if problem.is_known_unsolvable() {
        return Err(SearchError::NoSolution);
    }
    Progress::new(&limits, P::Cost::INFINITY).run(|monitor| search(problem, heuristic, monitor))
}

/// A* that keeps every tie, and goes on until `g + h` passes the cheapest goal.
fn search<P: Problem<Action: PartialEq>>(
    problem: &P,
    heuristic: impl Heuristic<P>,
    monitor: &mut Monitor<'_, P>,
) -> Result<SolutionsOf<P>, SearchError> {
    let edges = Edges { all: Block::new(), newest: Block::new(), depths: Block::new() };
    let mut search = BestFirst::empty(problem, heuristic, edges);
    search.start(problem.starts(), monitor)?;

    let (mut goals, mut lowest) = (Vec::new(), None::<(P::Cost, u32)>);
    while let Some(next) = search.pop(monitor)? {
        let (g, depth) = (search.space.g(next.node), search.queue.order.depths[next.node as usize]);
        let sums = |others: u32| depth.saturating_add(others).min(monitor.rounded_sums());
        if lowest.is_some_and(|(cost, others)| cost.is_below(next.priority, sums(others))) {
            break;
        }
        if !problem.is_goal(search.state(next)) {
            search.expand(next, monitor)?;
            continue;
        }
        // Only a heuristic that overestimates lets a cheaper goal come later.
        if lowest.is_none_or(|(cost, others)| g.is_below(cost, sums(others))) {
            lowest = Some((g, depth));
            goals.clear();
        }
        goals.push(next.node);
    }
    let (cost, _) = lowest.ok_or_else(|| monitor.exhausted())?;
    monitor.check_overflow(cost)?;

    let (space, mut edges) = (search.space, search.queue.order);
    edges.remove_repeats();
    // The walk takes a flag and a number for each node.
    let held = space.bytes() + Order::<P>::bytes(&edges) + 5 * space.len();
    monitor.report_memory(held)?;
    let uses = (0..).zip(edges.uses(&goals)).filter(|&(_, uses)| uses > 0);
    let mut used = Block::new();
    for (node, _) in uses {
        edges.leading_to(node).try_for_each(|(number, from)| used.push((from, node, number)))?;
        monitor.report_memory(held + used.bytes())?;
    }
    let real = RealPaths::new(problem, &space, &mut used, held, monitor)?;

    let (is_blocked, (walked_goals, path, blocked)) =
        (vec![false; space.len()], Default::default());
    Ok(OptimalSolutions {
        space,
        edges,
        real,
        cost,
        goals,
        walked_goals,
        path,
        is_blocked,
        blocked,
    })
}

type SolutionsOf<P> =
    OptimalSolutions<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// The end of a list of edges.
const NONE: u32 = u32::MAX;

/// The last step of a cheapest path to a node.
struct Edge {
    parent: NodeId,
    /// The next edge into the same node.
    older: u32,
}

/// The order of A*. It keeps every edge by which a cheapest path comes to a node.
struct Edges {
    all: Block<Edge>,
    /// By node: where the list of its edges begins.
    newest: Block<u32>,
    /// By node: the steps of its path, each of which may have been rounded.
    depths: Block<u32>,
}

impl Edges {
    /// The number and the parent of each edge by which a cheapest path comes to `node` from another.
    fn leading_to(&self, node: NodeId) -> impl Iterator<Item = (u32, NodeId)> {
        let edge = |number: u32| Some((number, self.all.get(number as usize)?));
        let edges = iter::successors(edge(self.newest[node as usize]), move |it| edge(it.1.older));
        edges.map(|(number, edge)| (number, edge.parent)).filter(move |edge| edge.1 != node)
    }

    /// Removes the edges that a reopened node made before it was expanded again. Rounding can keep
    /// them, and each would then stand for a step twice.
    fn remove_repeats(&mut self) {
        let nodes = 0..self.newest.len() as NodeId;
        let since = Vec::from_iter(
            nodes.clone().map(|node| self.leading_to(node).last().map_or(0, |it| it.0)),
        );
        let mut has_current_edge_to = vec![NONE; since.len()];
        for node in nodes {
            let (mut last, mut number) = (NONE, self.newest[node as usize]);
            while let Some(&Edge { parent, older }) = self.all.get(number as usize) {
                let is_current = number >= since[parent as usize];
                if is_current {
                    has_current_edge_to[parent as usize] = node;
                }
                match !is_current && has_current_edge_to[parent as usize] == node {
                    true => self.all[last as usize].older = older,
                    false => last = number,
                }
                number = older;
            }
        }
    }

    /// By node: how many edges out of it lead on to one of `goals`, or one if it is a goal.
    fn uses(&self, goals: &[NodeId]) -> Vec<u32> {
        let (mut uses, mut stack) = (vec![0; self.newest.len()], goals.to_vec());
        while let Some(node) = stack.pop() {
            uses[node as usize] += 1;
            if uses[node as usize] == 1 {
                stack.extend(self.leading_to(node).map(|(_, parent)| parent));
            }
        }
        uses
    }
}

impl<P: Problem> Order<P> for Edges {
    type Priority = P::Cost;
    const SUCCESSORS: Successors = Successors::All;

    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        // Solutions are built from the edges, so a state needs only one node.
        child.reopen_in_place();
        let (node, g) = (child.node() as usize, child.g());
        let steps = child.arrival().map_or(0, |(parent, _)| self.depths[parent as usize] + 1);
        let is_tie = match child.known() {
            None => false,
            Some((_, known)) => {
                let sums = steps.max(self.depths[node]).min(child.rounded_sums());
                if known.is_below(g, sums) {
                    return Ok(None);
                }
                !child.is_kept() || !g.is_below(known, sums)
            }
        };
        if self.all.len() >= NONE as usize {
            return Err(StopReason::Memory.into());
        }
        if !is_tie {
            self.newest.set(node, NONE)?;
            self.depths.set(node, steps)?;
        }
        if let Some((parent, _)) = child.arrival() {
            let older = mem::replace(&mut self.newest[node], self.all.len() as u32);
            self.all.push(Edge { parent, older })?;
        }
        Ok((!is_tie).then_some(child.f()))
    }

    fn bytes(&self) -> usize {
        self.all.bytes() + self.newest.bytes() + self.depths.bytes()
    }
}

/// The iterator of [`optimal_solutions`]. Its own methods cover all the solutions, including those
/// already listed, and take time in proportion to the size of the graph.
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
    edges: Edges,
    real: RealPaths<S, A, C>,
    cost: C,
    goals: Vec<NodeId>,
    /// How many goals the walk has begun from.
    walked_goals: usize,
    /// From a goal backwards.
    path: Vec<Frame>,
    /// By node: whether it is on the path or leads nowhere.
    is_blocked: Vec<bool>,
    /// The nodes that the walk has blocked, in order.
    blocked: Vec<NodeId>,
}

struct Frame {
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
        let uses = (0..).zip(self.edges.uses(&self.goals));
        uses.filter(|&(_, uses)| uses > 0).map(|(node, _)| self.space.state(node))
    }

    /// The number of solutions, without listing them.
    ///
    /// # Errors
    ///
    /// If the number overflows, or a cheapest path meets a cycle of zero cost.
    pub fn total(&self) -> Result<u128, CountError> {
        // A node passes its count of paths to a goal on to its parents, once it has the counts from
        // all its outgoing edges.
        let (mut uses, mut ways) = (self.edges.uses(&self.goals), vec![0_u128; self.space.len()]);
        let mut offers = Vec::from_iter(self.goals.iter().map(|&goal| (goal, 1)));
        let mut total = 0_u128;
        while let Some((node, more)) = offers.pop() {
            let (uses, ways) = (&mut uses[node as usize], &mut ways[node as usize]);
            (*uses, *ways) = (*uses - 1, ways.checked_add(more).ok_or(CountError::Overflow)?);
            if *uses == 0 {
                offers.extend(self.edges.leading_to(node).map(|(_, parent)| (parent, *ways)));
                if self.space.arrival(node).is_none() {
                    total = total.checked_add(*ways).ok_or(CountError::Overflow)?;
                }
            }
        }
        if uses.iter().any(|&uses| uses > 0) { Err(CountError::FreeCycle) } else { Ok(total) }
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
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> Iterator for OptimalSolutions<S, A, C> {
    type Item = Solution<S, A, C>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let node = self.next_node()?;
            if mem::replace(&mut self.is_blocked[node as usize], true) {
                continue;
            }
            self.path.push(Frame {
                edge: NONE,
                next_edge: self.edges.newest[node as usize],
                blocked_before: self.blocked.len(),
                has_led_to_start: false,
            });
            self.blocked.push(node);
            if self.space.arrival(node).is_none() {
                self.path.iter_mut().for_each(|visit| visit.has_led_to_start = true);
                let edges = self.path.iter().rev().skip(1).map(|visit| visit.edge);
                return Some(self.real.solution(node, edges));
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
            Self::FreeCycle => "the solutions cannot be counted because of a cycle whose cost is zero, or within float rounding of zero; iterate over them instead",
        })
    }
}

impl Error for CountError {}
