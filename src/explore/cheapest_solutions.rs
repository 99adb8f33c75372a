//! The cheapest solutions in order, by Yen's method in Lawler's form.
//!
//! The solutions not yet listed are split into branches. A branch is those that follow a listed
//! solution for some states and then leave it. Listing a branch's cheapest splits the rest again.

use std::fmt;
use std::iter::{self, FusedIterator};

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress, SearchResult, Stats};
use crate::solution::SolutionOf;
use crate::space::{Child, NodeId, SearchSpace};

/// Lists the solutions that repeat no state, cheapest first, given an admissible heuristic such as
/// [`Zero`](crate::heuristic::Zero).
///
/// Each is found only when it is asked for, so the space may be infinite. A solution ends at the
/// first goal it meets, and parallel edges make different solutions. `limits` hold for all together,
/// and the time between them does not count.
///
/// The iterator is empty if there is no solution. An error is the last item: a limit or
/// `InvalidCost` as soon as it is met, or `CostOverflow` after all the other solutions if a path was
/// dropped.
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
    let (space, open, branches, queue, listed, listed_bytes) = Default::default();
    let yen = Yen { problem, heuristic, space, open, branches, queue, listed, listed_bytes };
    let yen = Some(yen).filter(|_| !problem.is_known_unsolvable());
    CheapestSolutions { progress: Progress::new(&limits, P::Cost::INFINITY), yen }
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
    problem: &'a P,
    heuristic: H,
    /// For the search of one branch.
    space: SearchSpace<P::State, P::Action, P::Cost>,
    open: DefaultOpenList<P::Cost>,
    branches: Vec<Branch>,
    /// The branches by a lower bound on their cost, then by [`EXACT`] or [`BOUND`].
    queue: DefaultOpenList<P::Cost, u8>,
    /// Each with the branch that it was the cheapest of.
    listed: Vec<(SolutionOf<P>, Branch)>,
    listed_bytes: usize,
}

const EXACT: u8 = 0;
const BOUND: u8 = 1;

#[derive(Clone, Copy)]
struct Branch {
    /// The listed solution that it leaves. The first branch, which is all solutions, has none.
    trunk: Option<usize>,
    /// How many of that one's states it keeps.
    kept: usize,
    /// The expansions after which its search gives way to other branches. In an infinite space, a
    /// branch with no solution would otherwise hold them up for ever.
    allowance: u64,
}

enum Finding<C> {
    Goal(NodeId),
    AtLeast(C),
    Nothing,
}

impl<P: Problem, H: Heuristic<P>> Yen<'_, P, H> {
    fn next(&mut self, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        if self.branches.is_empty() {
            self.add(Branch { trunk: None, kept: 0, allowance: u64::MAX }, P::Cost::ZERO)?;
        }
        // A branch keeps only its cost, so it is searched again unless it is still in the space.
        let mut in_space = None;
        while let Some((_, Queued { node: id, h: kind })) = self.queue.pop()? {
            let branch = self.branches[id as usize];
            let finding = match in_space.take() {
                Some((searched, goal)) if searched == id => Finding::Goal(goal),
                _ => self.search(branch, monitor)?,
            };
            // A successor function that failed has left edges out.
            monitor.check()?;
            match finding {
                Finding::Goal(goal) if kind == EXACT => return self.list(goal, branch),
                Finding::Goal(goal) => {
                    in_space = Some((id, goal));
                    self.queue.push(self.space.g(goal), Queued { node: id, h: EXACT })?;
                }
                Finding::AtLeast(cost) => {
                    self.branches[id as usize].allowance = branch.allowance.saturating_mul(2);
                    self.queue.push(cost, Queued { node: id, h: BOUND })?;
                }
                Finding::Nothing => {}
            }
        }
        Err(monitor.exhausted())
    }

    /// Returns the cheapest solution of `branch`, and splits the others by where they leave it.
    fn list(&mut self, goal: NodeId, branch: Branch) -> SearchResult<P> {
        let solution = self.space.path_to(goal);
        let (trunk, needed) = (Some(self.listed.len()), 4 * self.space.len() as u64);
        let allowance = if branch.trunk.is_some() { needed.max(branch.allowance) } else { needed };
        for kept in branch.kept..solution.states().len() {
            self.add(Branch { trunk, kept, allowance }, solution.cost())?;
        }
        let step = size_of::<P::State>() + size_of::<P::Action>() + size_of::<P::Cost>();
        let steps = solution.states().iter().map(|state| step + self.problem.heap_bytes(state));
        self.listed_bytes += steps.sum::<usize>();
        self.listed.push((solution.clone(), branch));
        Ok(solution)
    }

    fn add(&mut self, branch: Branch, bound: P::Cost) -> Result<(), SearchError> {
        let id = NodeId::try_from(self.branches.len()).map_err(|_| StopReason::Memory)?;
        self.branches.push(branch);
        self.queue.push(bound, Queued { node: id, h: BOUND })
    }

    /// A* among the solutions of `branch`.
    fn search(
        &mut self,
        branch: Branch,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Finding<P::Cost>, SearchError> {
        let lists = self.branches.capacity() * size_of::<Branch>() + size_of_val(&*self.listed);
        self.space.set_other_bytes(lists + self.queue.bytes() + self.listed_bytes);
        self.open.clear();
        self.enter(branch, monitor)?;

        let Self { problem, heuristic, space, open, .. } = self;
        let mut expansions = 0;
        while let Some(next) = space.next_open(open, monitor)? {
            if problem.is_goal(space.state(next.node)) {
                return Ok(Finding::Goal(next.node));
            }
            if expansions == branch.allowance {
                return Ok(Finding::AtLeast(space.f(next)));
            }
            expansions += 1;
            space.expand(*problem, heuristic, next, monitor, |child| {
                open.push(child.f(), child.queued())
            })?;
        }
        Ok(Finding::Nothing)
    }

    /// Closes the states that `branch` keeps, and queues the steps by which it may leave them. No
    /// later path is cheaper to a kept state, so none returns to one.
    fn enter(&mut self, branch: Branch, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, open, listed, .. } = self;
        let (problem, kept) = (*problem, branch.kept);
        // The solutions that have left these same states, each by a step that is now used up.
        let before = |&trunk: &usize| Some(listed[trunk].1).filter(|it| it.kept == kept)?.trunk;
        let earlier = iter::successors(branch.trunk, before).map(|trunk| &listed[trunk].0);
        let Some(trunk) = branch.trunk.filter(|_| kept > 0).map(|trunk| &listed[trunk].0) else {
            let mut starts = problem.starts();
            earlier.for_each(|solution| starts.retain(|start| *start != solution.states()[0]));
            return space.start_from(starts, problem, heuristic, monitor, |start| {
                open.push(start.f(), start.queued())
            });
        };

        let mut last = Queued { node: 0, h: P::Cost::ZERO };
        space.start_from(
            trunk.states()[..1].to_vec(),
            problem,
            heuristic,
            monitor,
            note(&mut last),
        )?;
        for (action, state, g) in trunk.steps().take(kept - 1) {
            space.close(last.node);
            space.offer(last, action.clone(), state.clone(), g);
            space.relax(problem, heuristic, monitor, note(&mut last))?;
        }
        space.close(last.node);

        // Actions cannot be compared. But a search takes the first of equal parallel edges, so the
        // used ones are the first with their states and costs.
        let mut used: Vec<_> =
            earlier.filter_map(|solution| solution.steps().nth(kept - 1)).collect();
        let (fork, mut steps) = (space.state(last.node), Vec::new());
        monitor.expand(problem, fork, space.g(last.node), None, |action, state, g| {
            match used.iter().position(|step| *step.1 == state && step.2 == g) {
                Some(place) => _ = used.swap_remove(place),
                None => steps.push((action, state, g)),
            }
        })?;
        steps.into_iter().for_each(|(action, state, g)| space.offer(last, action, state, g));
        space.relax(problem, heuristic, monitor, |child| open.push(child.f(), child.queued()))
    }
}

/// Keeps a child without queueing it, and notes it in `last`.
fn note<S, A, C: Cost>(
    last: &mut Queued<C>,
) -> impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError> {
    |child| {
        *last = child.queued();
        Ok(())
    }
}
