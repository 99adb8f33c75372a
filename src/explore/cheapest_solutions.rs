//! The cheapest solutions in order, by Yen's method run backwards.
//!
//! An *ending* is a suffix of a listed solution. The solutions that are not yet listed are split
//! into *branches*. A branch holds the solutions that reach one ending by one edge that no listed
//! solution uses there. After a branch's cheapest solution is listed, the rest of that branch is
//! split again. One A* search explores the graph for all branches. Its path to a branch's edge
//! usually avoids the ending, and then gives the branch's cheapest solution. Otherwise a short
//! search runs backwards from that edge, with the path costs of A* as its heuristic.

use std::fmt;
use std::iter::FusedIterator;

use super::endings::{EndingId, Endings};
use super::explored_graph::{EdgeId, ExploredGraph, NONE, SOURCE, VertexId};
use super::replayer::Replayer;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::{self, Heuristic};
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::platform::Block;
use crate::problem::{self, Problem};
use crate::search::{Limits, Monitor, Progress, SearchMonitor, SearchResult, Stats};
use crate::space::{BestFirst, ByF};

/// Lists the solutions that repeat no state, cheapest first, given an admissible heuristic such as
/// [`Zero`](crate::heuristic::Zero).
///
/// Each solution is found only when it is asked for, so the space may be infinite. The first takes
/// one A* search, which keeps every edge. When later solutions need more of the graph, that search
/// continues until the graph has grown by about a quarter. Most solutions take time in proportion
/// to their length. At worst, one takes a search of the kept edges for each edge into the previous
/// solution. Each solution is replayed with `successors`, since equal states may differ by a
/// symmetry.
///
/// A solution ends at the first goal it meets, and parallel edges make different solutions.
/// `limits` apply to all the solutions together, and only the time spent inside `next` counts.
///
/// The iterator is empty if there is no solution. An error is always the last item. A limit or
/// `InvalidCost` is returned as soon as it occurs, and `CostOverflow` once a path that overflowed
/// could be the next solution.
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
#[doc(alias("yen", "k_shortest_paths"))]
pub fn cheapest_solutions<P: Problem, H: Heuristic<P>>(
    problem: &P,
    heuristic: H,
    limits: Limits,
) -> CheapestSolutions<'_, P, H> {
    let progress = Progress::new(&limits, P::Cost::INFINITY);
    let yen = (!problem.is_known_unsolvable()).then(|| Yen {
        graph: ExploredGraph::new(problem, heuristic),
        limits,
        endings: Endings::new(),
        branches: Block::new(),
        open: DefaultOpenList::new(),
        last: (0, Block::new()),
        replayer: Replayer::new(),
        wasted: Some(0),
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
    endings: Endings<P::Cost>,
    branches: Block<Branch>,
    /// The branches that may have a solution within the graph's horizon, ordered by a lower bound
    /// on its cost.
    open: DefaultOpenList<P::Cost>,
    /// The last solution, until the next is asked for: an ending, and the edges back from there.
    last: (EndingId, Block<EdgeId>),
    replayer: Replayer<P>,
    /// The work of the searches that listed nothing, until the graph's useless edges are marked.
    wasted: Option<usize>,
}

/// The solutions that come to an ending by an edge.
#[derive(Clone, Copy)]
struct Branch {
    ending: EndingId,
    edge: EdgeId,
    /// Whether the branch for the next edge into the same ending has been queued.
    has_sibling: bool,
}

/// The cost of a branch's cheapest solution, and its edges from the ending back to some vertex. The
/// cheapest path to that vertex is the rest of the solution.
type Detour<C> = (C, Vec<EdgeId>);

impl<P: Problem, H: Heuristic<P>> Yen<'_, P, H> {
    fn next(&mut self, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        self.split(monitor)?;
        loop {
            while let Some((bound, Queued { node: id, .. })) = self.open.pop()? {
                let branch @ Branch { ending, edge, has_sibling } = self.branches[id as usize];
                if !has_sibling {
                    self.branches[id as usize].has_sibling = true;
                    let sibling = self.graph.edges_from(edge).nth(1).unwrap_or(NONE);
                    self.add_branch(ending, sibling, monitor)?;
                }
                let (detour, work) = self.find_detour(branch, bound, monitor)?;
                match detour {
                    Some((cost, _)) if bound < cost => self.push(id, cost)?,
                    Some(detour) => return self.list(ending, detour, monitor),
                    None => {}
                }
                // Finding the useless edges takes about as long as this much searching.
                self.wasted = self.wasted.map(|wasted| wasted + work);
                if self.wasted > Some(self.graph.edge_count() + self.endings.len()) {
                    self.graph.mark_useless_edges(self.bytes(), monitor)?;
                    self.wasted = None;
                    self.requeue(monitor)?;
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
            self.replayer.clear();
            // A new edge may help any ending, so all are checked again. The graph grows enough to
            // make that worthwhile.
            self.graph.grow(self.endings.len() + self.graph.len() / 4, self.bytes(), monitor)?;
            self.endings.update(&self.graph)?;
            self.wasted = Some(0);
            self.requeue(monitor)?;
        }
    }

    /// The cheapest solution of `branch`, if that is within the horizon, and the work that it took.
    /// A backward search gets the time and memory that are left. Its steps do not count as
    /// expansions.
    fn find_detour(
        &mut self,
        branch: Branch,
        bound: P::Cost,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(Option<Detour<P::Cost>>, usize), SearchError> {
        monitor.check()?;
        let from = self.graph.edge(branch.edge).from;
        if self.is_clear(from, branch.ending) {
            return Ok((Some((bound, vec![branch.edge])), 1));
        } else if self.endings.contains(&self.graph, branch.ending, from) {
            return Ok((None, 1));
        }
        let held = self.graph.bytes() + self.bytes();
        let limits = self.limits.clone().expansions(u64::MAX);
        let limits = monitor.time_left().into_iter().fold(limits, Limits::time);
        let room = monitor.memory_limit().map(|limit| limit.saturating_sub(held));
        let mut progress =
            Progress::new(&room.into_iter().fold(limits, Limits::memory), P::Cost::INFINITY);
        let (found, end) = progress.run(|monitor| {
            let found = self.search(branch, monitor)?;
            monitor.check_overflow(found.as_ref().map_or(P::Cost::INFINITY, |it| it.0))?;
            Ok((found, monitor.exhausted()))
        })?;
        self.graph.has_overflowed |= end == SearchError::CostOverflow;
        monitor.report_memory(held + progress.stats().peak_bytes as usize)?;
        Ok((found, progress.stats().generated as usize))
    }

    /// Whether it is certain that the cheapest path to `vertex` avoids `ending`.
    fn is_clear(&self, vertex: VertexId, ending: EndingId) -> bool {
        vertex == SOURCE || self.graph.precedes(vertex, self.endings.get(ending).earliest)
    }

    /// Runs A* backwards until it reaches a vertex that [is clear](Self::is_clear). It starts at
    /// [`NONE`], whose only step stands for the ending and the edge of `branch`.
    fn search(
        &self,
        Branch { ending, edge, .. }: Branch,
        monitor: &mut SearchMonitor<'_, VertexId, EdgeId, P::Cost>,
    ) -> Result<Option<Detour<P::Cost>>, SearchError> {
        let graph = &self.graph;
        let cost = graph.edge(edge).cost.add_or_bound(self.endings.get(ending).cost);
        let steps = |&vertex: &VertexId| {
            let steps =
                graph.edges_into(vertex).map(|id| (id, graph.edge(id).from, graph.edge(id).cost));
            let steps = steps.filter(|&(_, from, _)| !self.endings.contains(graph, ending, from));
            steps.chain((vertex == NONE).then_some((edge, graph.edge(edge).from, cost)))
        };
        let is_goal = |&vertex: &VertexId| vertex != NONE && self.is_clear(vertex, ending);
        let problem = &problem::from_fn(NONE, steps, is_goal);
        let heuristic = &heuristic::from_fn(|_, &vertex: &VertexId| graph.g(vertex));

        let mut search = BestFirst::new(problem, heuristic, ByF, monitor)?;
        while let Some(next) = search.pop(monitor)? {
            let f = search.space.g(next.node).add_or_bound(next.h);
            if graph.horizon < f {
                break;
            } else if problem.is_goal(search.state(next)) {
                return Ok(Some((f, search.solution(next, monitor)?.into_actions())));
            }
            search.expand(next, monitor)?;
        }
        Ok(None)
    }

    /// Returns the solution that `detour` and `ending` make, and keeps it to be split.
    fn list(
        &mut self,
        ending: EndingId,
        (cost, detour): Detour<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        monitor.check_overflow(cost)?;
        if self.graph.least_overflow < cost {
            return Err(SearchError::CostOverflow);
        }
        let clear = self.graph.edge(detour[detour.len() - 1]).from;
        self.last.0 = ending;
        for edge in detour.into_iter().chain(self.graph.path_back(clear)) {
            self.last.1.push(edge)?;
        }
        let mut path = Block::new();
        for edge in self.last.1.iter().rev().copied().chain(self.endings.edges(ending)) {
            path.push(edge)?;
        }
        let held = self.graph.bytes() + self.bytes() - self.replayer.bytes() + path.bytes();
        self.replayer.solution(&self.graph, &path, held, monitor)
    }

    /// Splits the rest of the last solution's branch, by the point at which each path joins that
    /// solution.
    fn split(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        if self.last.1.is_empty() {
            return Ok(());
        }
        let (first, held) = (self.endings.len(), self.graph.bytes() + self.bytes());
        let held = held - self.endings.bytes();
        self.endings.add(&self.graph, self.last.0, &self.last.1, |bytes| {
            monitor.report_memory(held + bytes)?;
            monitor.check()
        })?;
        self.last.1.clear();
        self.add_first_branches(first, monitor)
    }

    /// Queues the branches anew, after the graph has changed.
    fn requeue(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.open = DefaultOpenList::new();
        self.branches.clear();
        self.add_first_branches(0, monitor)
    }

    /// Queues the most promising branch of each ending from `first` on.
    fn add_first_branches(
        &mut self,
        first: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        (first as EndingId..self.endings.len() as EndingId).try_for_each(|ending| {
            let edge = self.graph.cheapest_into(self.endings.get(ending).vertex);
            self.add_branch(ending, edge, monitor)
        })
    }

    /// Queues the branch for the first edge from `first` on by which no listed solution comes to
    /// `ending`. Its bound is what its cheapest solution would cost if it could cross the ending.
    fn add_branch(
        &mut self,
        ending: EndingId,
        first: EdgeId,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let edge = self.graph.edges_from(first).find(|&edge| !self.endings.is_taken(ending, edge));
        let Some(edge) = edge else { return Ok(()) };
        let bound = self.graph.cost_through(edge).add_or_bound(self.endings.get(ending).cost);
        if bound <= self.graph.horizon {
            let id = u32::try_from(self.branches.len()).or(Err(StopReason::Memory))?;
            self.branches.push(Branch { ending, edge, has_sibling: false })?;
            self.push(id, bound)?;
            monitor.report_memory(self.graph.bytes() + self.bytes())?;
        }
        monitor.check()
    }

    fn push(&mut self, branch: u32, bound: P::Cost) -> Result<(), SearchError> {
        self.open.push(bound, Queued { node: branch, h: P::Cost::ZERO })
    }

    /// The memory held beside the graph.
    fn bytes(&self) -> usize {
        let queue = self.branches.bytes() + self.open.bytes();
        self.endings.bytes() + queue + self.last.1.bytes() + self.replayer.bytes()
    }
}
