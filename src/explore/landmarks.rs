//! Many queries between any two states, guided by landmarks (Goldberg and Harrelson, 2005).

use std::fmt;

use super::landmark_table::LandmarkTable;
use super::sweep::Sweep;
use crate::cost::Cost;
use crate::error::{ProblemError, SearchError};
use crate::heuristic::Heuristic;
use crate::problem::{Backward, Problem, Reversible};
use crate::search::{Limits, Progress, Search, SearchResult, Workspace};
use crate::space::bad_index;
use crate::strategy::AStar;

/// Prepares a problem once, and then finds cheapest paths between any two of its states quickly.
///
/// It stores the distances from and to a few far-apart states, the landmarks. By the triangle
/// inequality, those give A* a lower bound on any other distance. Steps may be one-way. Each
/// landmark takes two searches of the whole space and four bytes per state. Memory is allocated for
/// four landmarks at a time.
///
/// The landmarks are chosen among the states that are connected to the problem's starts. Queries
/// about other states are still correct, but no faster than Dijkstra's algorithm. Goals are
/// ignored.
///
/// ```
/// use statewalk::{Landmarks, Limits, problem};
///
/// // A one-way ring road with 100 junctions.
/// let ring = problem::from_edges(0_usize, |&at| [((at + 1) % 100, 2)], |_| false)
///     .with_index(100, |&at| at)
///     .with_reverse([], |&at| [((at + 99) % 100, 2)]);
/// let mut landmarks = Landmarks::new(&ring, 4, Limits::new())?;
/// assert_eq!(landmarks.path(&10, &15)?.cost(), 10);
/// assert_eq!(landmarks.path(&15, &10)?.cost(), 190);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[doc(alias("ALT", "DifferentialHeuristic"))]
pub struct Landmarks<'a, P: Problem> {
    problem: &'a P,
    table: LandmarkTable,
    workspace: Workspace<P::State, P::Action, P::Cost>,
}

impl<'a, P: Problem> Landmarks<'a, P> {
    /// Chooses up to `count` landmarks and measures their distances, under `limits`. Sixteen suit most
    /// problems.
    ///
    /// # Errors
    ///
    /// A limit or `InvalidCost`. `Unsupported` if the [dense index](Problem::state_count) is missing
    /// or out of range, or if the cost type has no [`Cost::at_most`].
    pub fn new(problem: &'a P, count: usize, limits: Limits) -> Result<Self, SearchError>
    where
        P: Reversible,
    {
        let lacks = |what| SearchError::Unsupported(format!("landmarks need {what}"));
        problem.state_count().ok_or_else(|| lacks("a dense index: see `Problem::state_count`"))?;
        P::Cost::at_most(0.0).ok_or_else(|| lacks("a cost type that has `Cost::at_most`"))?;
        let reversed = Backward::new(problem);
        let table = Progress::new(&limits, P::Cost::INFINITY).run(|monitor| {
            LandmarkTable::new(problem, Some(&reversed), count, Sweep::new(0.0), monitor)
        })?;
        Ok(Self { problem, table, workspace: Workspace::new() })
    }

    /// A cheapest path from `from` to `to`. To set limits, or to search from several threads, give
    /// [`heuristic`](Self::heuristic) to a search of your own.
    ///
    /// # Errors
    ///
    /// `NoSolution` if there is none, and otherwise as for a search.
    pub fn path(&mut self, from: &P::State, to: &P::State) -> SearchResult<P> {
        let Self { problem, table, workspace } = self;
        let (goal, count) = (problem.state_index(to), problem.state_count().unwrap_or(0));
        if goal >= count {
            return Err(bad_index(goal, count));
        }
        let heuristic = LandmarkHeuristic { problem: *problem, table, goal };
        let query = Query { problem: *problem, from, to };
        Search::new(&query).workspace(workspace).run(AStar::new(heuristic)).result
    }

    /// An admissible heuristic for any problem that has the same steps, or more expensive ones, and
    /// whose goal is `goal`. Its distances are rounded, so it is not always consistent.
    pub fn heuristic(&self, goal: &P::State) -> LandmarkHeuristic<'_, P> {
        let goal = self.problem.state_index(goal);
        LandmarkHeuristic { problem: self.problem, table: &self.table, goal }
    }

    /// The memory that the distances take.
    pub fn bytes(&self) -> usize {
        self.table.bytes()
    }
}

impl<P: Problem> fmt::Debug for Landmarks<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Landmarks").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}

/// The estimate of the cost to one goal, from [`Landmarks::heuristic`].
pub struct LandmarkHeuristic<'a, P> {
    problem: &'a P,
    table: &'a LandmarkTable,
    goal: usize,
}

impl<P: Problem, Q: Problem<State = P::State, Cost = P::Cost>> Heuristic<Q>
    for LandmarkHeuristic<'_, P>
{
    #[inline]
    fn estimate(&self, _: &Q, state: &P::State) -> P::Cost {
        let bound = self.table.bound(self.problem.state_index(state), self.goal);
        match bound.is_finite() {
            true => P::Cost::at_most(bound).unwrap_or(P::Cost::ZERO),
            false => P::Cost::INFINITY,
        }
    }
}

impl<P> Clone for LandmarkHeuristic<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for LandmarkHeuristic<'_, P> {}

impl<P> fmt::Debug for LandmarkHeuristic<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LandmarkHeuristic").finish_non_exhaustive()
    }
}

/// A problem with another start and goal.
struct Query<'a, P: Problem> {
    problem: &'a P,
    from: &'a P::State,
    to: &'a P::State,
}

impl<P: Problem> Problem for Query<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        vec![self.from.clone()]
    }
    fn is_goal(&self, state: &P::State) -> bool {
        state == self.to
    }
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State, P::Cost)) {
        self.problem.successors(state, emit);
    }
    #[inline]
    fn canonical_successors(
        &self,
        state: &P::State,
        arrival: Option<&P::Action>,
        emit: impl FnMut(P::Action, P::State, P::Cost),
    ) {
        self.problem.canonical_successors(state, arrival, emit);
    }
    fn failure(&self) -> Option<ProblemError> {
        self.problem.failure()
    }
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.problem.heap_bytes(state)
    }
    fn state_count(&self) -> Option<usize> {
        self.problem.state_count()
    }
    fn state_index(&self, state: &P::State) -> usize {
        self.problem.state_index(state)
    }
}
