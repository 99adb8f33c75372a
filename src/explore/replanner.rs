//! D* Lite (Koenig and Likhachev, 2002): a search from the goals that is repaired after changes.

use std::hash::Hash;
use std::{fmt, mem};

use super::replanning::{Distance, Graph, Step};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::problem::{Problem, Reversible};
use crate::search::SearchResult;
use crate::solution::Solution;
use crate::strategy::Budget;

/// D* Lite: finds cheapest paths repeatedly while the start moves and steps change.
///
/// It keeps its search between calls, and repairs only what a change affects. It borrows nothing.
/// Each call takes the current problem, which must have exactly one start. It detects a new start
/// or new goals by itself, but you must call [`changed`](Self::changed) for each state whose steps
/// have changed.
///
/// The search runs from the goals, so the heuristic is one for the reversed problem: it estimates
/// the cost between the start and a state. It must be consistent. If you have no such heuristic,
/// use [`Zero`](crate::heuristic::Zero).
///
/// ```
/// use statewalk::heuristic::Zero;
/// use statewalk::{Replanner, problem};
///
/// // A ring of ten places. Entering place 1 costs a toll.
/// let ring = |toll: u32| {
///     let cost = move |place| if place == 1 { toll } else { 1 };
///     let around = |place: u8| [(place + 1) % 10, (place + 9) % 10];
///     problem::from_edges(0, move |&at| around(at).map(|to| (to, cost(to))), |&at| at == 3)
///         .with_reverse([3], move |&at| around(at).map(|from| (from, cost(at))))
/// };
/// let mut replanner = Replanner::new();
/// assert_eq!(replanner.path(&ring(1), Zero)?.cost(), 3);
///
/// replanner.changed(0); // The steps into place 1 begin at 0 and 2.
/// replanner.changed(2);
/// assert_eq!(replanner.path(&ring(50), Zero)?.cost(), 7);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[doc(alias("D* Lite", "DStarLite"))]
#[derive(Clone)]
pub struct Replanner<S, C> {
    graph: Graph<S, C>,
    goals: Vec<S>,
    changed: Vec<S>,
    /// The start for which the open list is ordered.
    ordered_for: Option<usize>,
    /// Counts the rounds of changes. A node that was confirmed in this round needs no search.
    round: u64,
    expanded: u64,
}

impl<S: Clone + Eq + Hash, C: Cost> Replanner<S, C> {
    /// A replanner that has searched nothing yet.
    pub fn new() -> Self {
        let (graph, goals, changed) = (Graph::new(), Vec::new(), Vec::new());
        Self { graph, goals, changed, ordered_for: None, round: 1, expanded: 0 }
    }

    /// Records that a step out of `state` was added or removed, or has a new cost.
    pub fn changed(&mut self, state: S) {
        self.changed.push(state);
    }

    /// Forgets the search. That is quicker than repairing it if most steps have changed.
    pub fn clear(&mut self) {
        *self = Self { expanded: self.expanded, ..Self::new() };
    }

    /// How many expansions all calls together have made.
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Searches within `budget`, and returns whether the search is complete. If so,
    /// [`path`](Self::path) and [`next_step`](Self::next_step) need no further search.
    ///
    /// # Errors
    ///
    /// `NoSolution`, `CostOverflow`, `InvalidCost`, or `Unsupported` if there is not exactly one start
    /// or the dense index is bad. The replanner can be used again after any of them.
    pub fn advance<P: Reversible<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: impl Heuristic<P::Reversed>,
        budget: Budget,
    ) -> Result<bool, SearchError> {
        Ok(self.search(problem, heuristic, budget)?.is_some())
    }

    /// A cheapest path from the start.
    ///
    /// # Errors
    ///
    /// As for [`advance`](Self::advance). It is also `Unsupported` if the path meets a change that
    /// was not reported with [`changed`](Self::changed).
    pub fn path<P: Reversible<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: impl Heuristic<P::Reversed>,
    ) -> SearchResult<P> {
        let mut node = self.complete(problem, heuristic)?;
        let (mut path, mut g) = (Solution::new(self.graph.nodes[node].state.clone(), []), C::ZERO);
        while let Some((action, state, cost)) = self.descend(problem, &mut node)? {
            g = g.try_add(cost).ok_or(SearchError::CostOverflow)?;
            path.push(action, state, g);
        }
        Ok(path)
    }

    /// The action, the next state and the cost of a cheapest path's first step, or `None` at a goal.
    ///
    /// # Errors
    ///
    /// As for [`path`](Self::path).
    pub fn next_step<P: Reversible<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: impl Heuristic<P::Reversed>,
    ) -> Result<Option<Step<P>>, SearchError> {
        let mut node = self.complete(problem, heuristic)?;
        self.descend(problem, &mut node)
    }

    fn complete<P: Reversible<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: impl Heuristic<P::Reversed>,
    ) -> Result<usize, SearchError> {
        let start = self.search(problem, heuristic, Budget::Expansions(u64::MAX))?;
        Ok(start.ok_or(StopReason::Expansions)?)
    }

    /// The node of the start, once its distance is certain.
    fn search<P: Reversible<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: impl Heuristic<P::Reversed>,
        budget: Budget,
    ) -> Result<Option<usize>, SearchError> {
        let Ok([start]) = <[S; 1]>::try_from(problem.starts()) else {
            return Err(SearchError::Unsupported("a replanner needs exactly one start".into()));
        };
        if problem.is_known_unsolvable() {
            return Err(SearchError::NoSolution);
        }
        // After an error or a panic, the half-updated graph is not put back.
        let mut taken = mem::replace(self, Self { expanded: self.expanded, ..Self::new() });
        let start = taken.repair(problem, &heuristic, start, budget)?;
        *self = taken;
        match start {
            Some(node) if self.graph.is_undercut(node) => {
                // The first round only added the goals. A later one may have removed that path.
                if self.round <= 2 {
                    return Err(SearchError::CostOverflow);
                }
                self.clear();
                self.search(problem, heuristic, budget)
            }
            Some(node) if self.graph.nodes[node].g == Distance::NONE => {
                Err(SearchError::NoSolution)
            }
            _ => Ok(start),
        }
    }

    fn repair<P: Reversible<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P::Reversed>,
        start: S,
        budget: Budget,
    ) -> Result<Option<usize>, SearchError> {
        let (mut should_pause, reversed) = (budget.timer(), problem.reversed());
        heuristic.check(&reversed)?;
        let estimate = |state: &S| heuristic.estimate(&reversed, state);
        if !self.graph.fits(problem) {
            self.clear();
        }
        let goals = reversed.starts();
        if goals != self.goals {
            self.changed
                .extend(mem::replace(&mut self.goals, goals.clone()).into_iter().chain(goals));
        }
        if !self.changed.is_empty() {
            (self.round, self.ordered_for) = (self.round + 1, None);
        }
        let start = self.graph.node(problem, start)?;
        for state in mem::take(&mut self.changed) {
            let node = self.graph.node(problem, state)?;
            self.graph.look_ahead(problem, node, &estimate)?;
        }
        if self.graph.nodes[start].confirmed_in == self.round {
            return Ok(Some(start));
        }
        // The published algorithm adds an offset to new keys instead. That needs the triangle
        // inequality between estimates for different starts, which a `Heuristic` does not promise.
        if self.ordered_for.replace(start) != Some(start) {
            self.graph.reorder(&estimate)?;
        }
        while self.graph.can_affect(start) {
            if should_pause() {
                return Ok(None);
            }
            self.expanded += 1;
            self.graph.expand(problem, &reversed, &estimate)?;
        }
        self.graph.nodes[start].confirmed_in = self.round;
        Ok(Some(start))
    }

    /// Moves `node`, whose distance is certain, one step towards a goal.
    fn descend<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        node: &mut usize,
    ) -> Result<Option<Step<P>>, SearchError> {
        let g = self.graph.nodes[*node].g;
        if g == Distance::ZERO {
            return Ok(None);
        }
        let Some((_, next, step)) =
            self.graph.best_step(problem, *node)?.filter(|it| it.0.agrees_with(g))
        else {
            self.clear();
            return Err(SearchError::Unsupported(
                "the replanner's path is out of date: a change was not reported with `changed`, \
                 the heuristic is not consistent, or the reversed steps differ"
                    .into(),
            ));
        };
        (*node, self.graph.nodes[next].confirmed_in) = (next, self.round);
        Ok(Some(step))
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Default for Replanner<S, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C> fmt::Debug for Replanner<S, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Replanner")
            .field("expanded", &self.expanded)
            .finish_non_exhaustive()
    }
}
