//! The cheapest solutions in order, by Yen's method run backwards.
//!
//! The solutions not yet listed are split into branches. A branch is those that end as a listed
//! solution does, but come to that ending by another edge. Listing a branch's cheapest splits the
//! rest again. One A* search explores the graph for all of them, and its path costs are the exact
//! heuristic for a search back from the ending. So most branches are never searched at all.

use std::fmt;
use std::iter::{self, FusedIterator};

use rustc_hash::FxHashSet;

use super::explored_graph::{EdgeId, ExploredGraph, NONE, SINK, SOURCE, VertexId};
use crate::cost::{Cost, lower};
use crate::error::{SearchError, StopReason};
use crate::heuristic::{self, Heuristic};
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::{self, Problem};
use crate::search::{Limits, Monitor, Progress, SearchMonitor, SearchResult, Stats};
use crate::solution::Solution;
use crate::space::{BestFirst, ByF};

/// Lists the solutions that repeat no state, cheapest first, given an admissible heuristic such as
/// [`Zero`](crate::heuristic::Zero).
///
/// Each is found only when it is asked for, so the space may be infinite. The first takes one A*
/// search, which keeps every edge. For later ones it goes on as needed, by a quarter at a time, and
/// at worst searches those edges once for each step of the last solution.
///
/// A solution ends at the first goal it meets, and parallel edges make different solutions. `limits`
/// hold for all together, and the time between them does not count.
///
/// The iterator is empty if there is no solution. An error is the last item: a limit or
/// `InvalidCost` as soon as it is met, or `CostOverflow` after all the other solutions if a path was
/// dropped. Where only a later part of a tuple overflowed, others may then be missing or out of order.
///
/// ```
/// use statewalk::{Limits, cheapest_solutions, heuristic, problem};
///
/// let reach_six = problem::from_fn(1, |&n| [('+', n + 1, 2), ('*', n * 2, 3)], |&n| n == 6);
/// let mut found = Vec::new();
/// for solution in cheapest_solutions(&reach_six, heuristic::Zero, Limits::new()).take(2) {
///     let solution = solution?;
///     found.push((String::from_iter(solution.actions()), solution.cost()));
/// }
/// assert_eq!(found, [("++*".into(), 7), ("*+*".into(), 8)]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn cheapest_solutions<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: H,
    limits: Limits,
) -> CheapestSolutions<'_, P, H> {
    let progress = Progress::new(&limits, P::Cost::INFINITY);
    let yen = (!problem.is_known_unsolvable()).then(|| Yen {
        graph: ExploredGraph::new(problem, heuristic),
        limits,
        branches: vec![Branch { vertex: SINK, cost: P::Cost::ZERO, onward: None }],
        taken: FxHashSet::default(),
        open: DefaultOpenList::new(),
    });
    CheapestSolutions { progress, yen }
}

/// The iterator of [`cheapest_solutions`].
///
/// ```
/// use statewalk::npuzzle::{Manhattan, NPuzzle};
/// use statewalk::{Limits, cheapest_solutions};
///
/// // The boards of a 2x2 puzzle lie on a ring, so there are two ways round.
/// let puzzle = NPuzzle::new("1 2/0 3".parse()?, "1 2/3 0".parse()?)?;
/// let costs = cheapest_solutions(&puzzle, Manhattan, Limits::new()).map(|it| Ok(it?.cost()));
/// assert_eq!(costs.collect::<Result<Vec<_>, statewalk::SearchError>>()?, [1, 11]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "iterators are lazy"]
pub struct CheapestSolutions<'a, P: Problem, H> {
    progress: Progress<P::State, P::Action, P::Cost>,
    /// `None` once it has ended.
    yen: Option<Yen<'a, P, H>>,
}

impl<P: Problem, H> CheapestSolutions<'_, P, H> {
    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.progress.stats()
    }
}

impl<P: Problem, H: Heuristic<P>> Iterator for CheapestSolutions<'_, P, H> {
    type Item = SearchResult<P>;

    fn next(&mut self) -> Option<Self::Item> {
        let yen = self.yen.as_mut()?;
        let item = self.progress.run(|monitor| yen.next(monitor));
        if item.is_err() {
            self.yen = None;
        }
        Some(item).filter(|item| !matches!(item, Err(SearchError::NoSolution)))
    }
}

impl<P: Problem, H: Heuristic<P>> FusedIterator for CheapestSolutions<'_, P, H> {}

impl<P: Problem, H> fmt::Debug for CheapestSolutions<'_, P, H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("CheapestSolutions")
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}

struct Yen<'a, P: Problem, H> {
    graph: ExploredGraph<'a, P, H>,
    limits: Limits,
    /// A tree of the listed solutions' endings. Its root is the sink alone.
    branches: Vec<Branch<P::Cost>>,
    /// The edges by which listed solutions come to the ending of a branch.
    taken: FxHashSet<(BranchId, EdgeId)>,
    /// The branches that may have a solution within the graph's horizon, by a lower bound on it.
    open: DefaultOpenList<P::Cost>,
}

type BranchId = u32;

struct Branch<C> {
    /// Where its ending begins, and what that costs.
    vertex: VertexId,
    cost: C,
    /// The ending's first edge, and the branch that has the rest of it.
    onward: Option<(EdgeId, BranchId)>,
}

/// From [`NONE`] by one step for the whole ending of a branch, and then back to the source.
type BackwardPath<C> = Solution<VertexId, EdgeId, C>;

impl<P: Problem, H: Heuristic<P>> Yen<'_, P, H> {
    fn next(&mut self, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        loop {
            while let Some((bound, Queued { node: branch, .. })) = self.open.pop()? {
                match self.search_aside(branch, monitor)? {
                    Some(path) if bound < path.cost() => self.push(branch, path.cost())?,
                    Some(path) if self.graph.least_overflow < path.cost() => {
                        return Err(SearchError::CostOverflow);
                    }
                    Some(path) => return self.list(branch, &path),
                    None => {}
                }
            }
            if self.graph.is_whole {
                return Err(match monitor.exhausted() {
                    SearchError::NoSolution if self.graph.has_overflowed => {
                        SearchError::CostOverflow
                    }
                    error => error,
                });
            }
            // Any branch may gain by a new edge, so the graph grows enough to repay a look at all.
            self.graph.grow(self.branches.len() + self.graph.len() / 4, self.bytes(), monitor)?;
            (0..self.branches.len() as BranchId).try_for_each(|branch| self.reconsider(branch))?;
        }
    }

    /// Searches in the time and memory that are left. Its steps are no expansions of the problem.
    fn search_aside(
        &mut self,
        branch: BranchId,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<BackwardPath<P::Cost>>, SearchError> {
        let held = self.graph.bytes() + self.bytes();
        let limits = self.limits.clone().expansions(u64::MAX);
        let limits = monitor.time_left().into_iter().fold(limits, Limits::time);
        let room = monitor.memory_limit().map(|limit| limit.saturating_sub(held));
        let mut progress =
            Progress::new(&room.into_iter().fold(limits, Limits::memory), P::Cost::INFINITY);
        let (found, end) =
            progress.run(|monitor| Ok((self.search(branch, monitor)?, monitor.exhausted())))?;
        self.graph.has_overflowed |= end == SearchError::CostOverflow;
        monitor.report_memory(held + progress.stats().peak_bytes as usize)?;
        Ok(found)
    }

    /// A* for the cheapest solution of `branch`, if that is within the horizon.
    fn search(
        &self,
        branch: BranchId,
        monitor: &mut SearchMonitor<'_, VertexId, EdgeId, P::Cost>,
    ) -> Result<Option<BackwardPath<P::Cost>>, SearchError> {
        let (graph, &Branch { vertex: fork, cost, .. }) = (&self.graph, self.branch(branch));
        let ending = &FxHashSet::from_iter(self.ending(branch).map(|rest| rest.vertex));
        let steps = |&vertex: &VertexId| {
            let is_free =
                move |&edge: &EdgeId| vertex != fork || !self.taken.contains(&(branch, edge));
            let edges = graph.edges_into(vertex).filter(is_free);
            let steps = edges.map(|id| (id, graph.edge(id).from, graph.edge(id).cost));
            let steps = steps.filter(|(_, from, _)| !ending.contains(from));
            steps.chain((vertex == NONE).then_some((NONE, fork, cost)))
        };
        let problem = &problem::from_fn(NONE, steps, |&vertex| vertex == SOURCE);
        let heuristic = &heuristic::from_fn(|_, &vertex: &VertexId| graph.g(vertex));

        let mut search = BestFirst::new(problem, heuristic, ByF, monitor)?;
        while let Some(next) = search.pop(monitor)?
            && !graph.horizon.improves_on(next.priority)
        {
            if problem.is_goal(search.state(next)) {
                return search.solution(next, monitor).map(Some);
            }
            search.expand(next, monitor)?;
        }
        Ok(None)
    }

    /// Returns the cheapest solution of `branch`, and splits the others by where they join it.
    fn list(&mut self, mut branch: BranchId, path: &BackwardPath<P::Cost>) -> SearchResult<P> {
        for (&edge, &vertex, cost) in path.steps().skip(1) {
            self.taken.insert((branch, edge));
            self.reconsider(branch)?;
            self.branches.push(Branch { vertex, cost, onward: Some((edge, branch)) });
            branch = BranchId::try_from(self.branches.len() - 1).or(Err(StopReason::Memory))?;
        }
        let edges = self.ending(branch).filter_map(|rest| Some(rest.onward?.0));
        self.graph.solution(&Vec::from_iter(edges))
    }

    /// Queues `branch` by what its cheapest solution would cost if it could cross its own ending.
    fn reconsider(&mut self, branch: BranchId) -> Result<(), SearchError> {
        let (graph, &Branch { vertex, cost, .. }) = (&self.graph, self.branch(branch));
        // The commonest crossing is a step there and back.
        let after = self.ending(branch).nth(1).map(|rest| rest.vertex);
        let edges = graph.edges_into(vertex).filter(|&edge| !self.taken.contains(&(branch, edge)));
        let edges = edges.map(|id| graph.edge(id)).filter(|edge| Some(edge.from) != after);
        let least = edges.map(|edge| graph.g(edge.from).add_or_bound(edge.cost)).reduce(lower);
        match least.map(|least| least.add_or_bound(cost)) {
            Some(bound) if !graph.horizon.improves_on(bound) => self.push(branch, bound),
            _ => Ok(()),
        }
    }

    fn push(&mut self, branch: BranchId, bound: P::Cost) -> Result<(), SearchError> {
        self.open.push(bound, Queued { node: branch, h: P::Cost::ZERO })
    }

    fn branch(&self, id: BranchId) -> &Branch<P::Cost> {
        &self.branches[id as usize]
    }

    /// `branch`, and those that have ever less of its ending.
    fn ending(&self, branch: BranchId) -> impl Iterator<Item = &Branch<P::Cost>> {
        iter::successors(Some(self.branch(branch)), |it| Some(self.branch(it.onward?.1)))
    }

    /// The memory held beside the graph.
    fn bytes(&self) -> usize {
        let taken = self.taken.capacity() * size_of::<(BranchId, EdgeId)>() * 4 / 3;
        self.branches.capacity() * size_of::<Branch<P::Cost>>() + taken + self.open.bytes()
    }
}
