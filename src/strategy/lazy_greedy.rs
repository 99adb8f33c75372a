//! Greedy search with lazy evaluation and preferred actions (Richter and Helmert, 2009).

use std::cell::RefCell;
use std::hash::Hash;
use std::mem;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::{self, Heuristic};
use crate::open::{DefaultOpenList, NodeId, OpenList, Queued};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchMonitor, SearchResult, SearchStrategy};
use crate::space::{Estimates, Prune, SearchSpace, Space, Successors};

/// The extra turns that the preferred list gets at each new lowest estimate, as in Fast Downward.
const BOOST: i64 = 1000;

/// Greedy search that estimates a state only when it is about to expand it, made by
/// [`Greedy::lazy`](crate::Greedy::lazy).
///
/// A child is queued with its parent's estimate, and ties go to the oldest. The children of
/// [preferred actions](Heuristic::estimate_and_prefer) also wait on a second open list. The two
/// lists take turns, and each new lowest estimate gives the second 1,000 extra turns. Actions must
/// be `PartialEq`.
///
/// - **Not optimal**. It estimates each state at most once, and never reopens one.
/// - **Complete** on finite spaces, whichever actions are preferred.
/// - **Memory** for every state it has seen.
///
/// ```
/// use statewalk::{Greedy, Search, heuristic, problem};
///
/// let hops = problem::from_edges(0, |&x: &u32| (1..=50).map(move |n| (x + n, 1)), |&x| x == 3);
/// let distance = heuristic::from_fn(|_, x: &u32| x.abs_diff(3));
/// assert_eq!(Search::new(&hops).run(Greedy::new(distance)).stats.estimated, 51);
/// assert_eq!(Search::new(&hops).run(Greedy::new(distance).lazy()).stats.estimated, 4);
/// ```
#[doc(alias("DeferredEvaluation", "PreferredOperators"))]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct LazyGreedy<H> {
    pub(super) heuristic: H,
}

impl<P: Problem<Action: PartialEq>, H: Heuristic<P>> SearchStrategy<P> for LazyGreedy<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let mut space = SearchSpace::new(monitor);
        let goal = search(problem, &self.heuristic, &mut space, monitor);
        monitor.accept_overflow();
        space.conclude(problem, goal, monitor)
    }
}

/// Returns a goal's node.
fn search<P: Problem<Action: PartialEq>>(
    problem: &P,
    heuristic: &impl Heuristic<P>,
    space: &mut Space<P>,
    monitor: &mut Monitor<'_, P>,
) -> Result<NodeId, SearchError> {
    let (starts, mut open) = (monitor.starts(problem)?, OpenLists::new());
    heuristic.check(problem)?;
    // Starts have no parent, so they are estimated at once, and keep their preferred actions.
    let (last, mut of_starts) = (RefCell::new(Vec::new()), Vec::new());
    let at_start = heuristic::from_fn(|problem, start| {
        last.take();
        heuristic.estimate_and_prefer(problem, start, &mut last.borrow_mut())
    });
    space.add_starts(starts, problem, Estimates::From(&at_start), monitor, |start| {
        of_starts.push((start.h(), last.take()));
        open.push(start.node(), start.h(), false)
    })?;
    let Some(Queued { h: mut lowest_h, .. }) = space.closest() else {
        return Err(monitor.exhausted());
    };
    monitor.report_lower_bound(lowest_h);
    space.use_dominance(problem, Prune::Children)?;

    while let Some(node) = open.pop(space, monitor)? {
        let mut preferred = Vec::new();
        let h = if let Some((h, actions)) = of_starts.get_mut(node as usize) {
            preferred = mem::take(actions);
            *h
        } else {
            monitor.check()?;
            monitor.report_estimates(1);
            heuristic.estimate_and_prefer(problem, space.state(node), &mut preferred)
        };
        if !monitor.admit(space.g(node), h)? {
            continue;
        }
        if problem.is_goal(space.state(node)) {
            return Ok(node);
        }
        if h < lowest_h {
            (lowest_h, open.preferred_turns) = (h, open.preferred_turns + BOOST);
            space.update_closest(Queued { node, h });
        }
        // A duplicate matters too, since this parent may rank it higher or prefer it.
        space.generate(
            problem,
            Queued { node, h },
            (Estimates::GIVEN, Successors::All),
            monitor,
        )?;
        space.relax(problem, (Estimates::NONE, Successors::All), monitor, |child| {
            if child.outcome() == Outcome::Reopened {
                child.skip();
                return Ok(());
            }
            let is_preferred =
                child.arrival().is_some_and(|(_, action)| preferred.contains(action));
            open.push(child.node(), h, is_preferred)
        })?;
    }
    Err(monitor.exhausted())
}

/// The list of all open nodes, and that of the preferred ones. Both are ordered by estimate and
/// then by age.
struct OpenLists<C> {
    lists: [DefaultOpenList<(C, u64), C>; 2],
    /// Each node's lowest priority on each list, so that it is queued again only to move up.
    priorities: Block<[C; 2]>,
    pushed: u64,
    /// How many turns the preferred list is owed.
    preferred_turns: i64,
}

impl<C: Cost> OpenLists<C> {
    fn new() -> Self {
        Self { lists: Default::default(), priorities: Block::new(), pushed: 0, preferred_turns: 0 }
    }

    fn push(&mut self, node: NodeId, h: C, is_preferred: bool) -> Result<(), SearchError> {
        if node as usize == self.priorities.len() {
            self.priorities.push([C::INFINITY; 2])?;
        }
        let lists = self.lists.iter_mut().zip(&mut self.priorities[node as usize]);
        for (list, priority) in lists.take(1 + usize::from(is_preferred)) {
            if h < *priority {
                (*priority, self.pushed) = (h, self.pushed + 1);
                list.push((h, self.pushed), Queued { node, h })?;
            }
        }
        Ok(())
    }

    /// Takes and closes the next node of the list whose turn it is.
    fn pop<S: Clone + Eq + Hash, A: Clone>(
        &mut self,
        space: &mut SearchSpace<S, A, C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<Option<NodeId>, SearchError> {
        for list in (0..=usize::from(self.preferred_turns > 0)).rev() {
            space.set_other_bytes(self.lists[1 - list].bytes() + self.priorities.bytes());
            if let Some(Queued { node, .. }) = space.next_open(&mut self.lists[list], monitor)? {
                self.preferred_turns += if list == 1 { -1 } else { 1 };
                // No estimate is below zero, so the node is never queued again.
                self.priorities[node as usize] = [C::ZERO; 2];
                return Ok(Some(node));
            }
        }
        Ok(None)
    }
}
