//! A* and then IDA* below its frontier (Bu and Korf, 2019).

use super::ida_star::ByCost;
use super::search::{Deepening, deepen};
use super::stack::{Visit, join};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::Solution;
use crate::space::{NodeId, SearchSpace};
use crate::strategy::engine::Space;

const OUT_OF_MEMORY: SearchError = SearchError::Stopped(StopReason::Memory);

/// A* until it fills four fifths of the [memory limit](crate::Limits::memory), then IDA* below each
/// open state. That repeats less than [`IdaStar`](crate::IdaStar) does, and its last iteration tries
/// the most promising states first.
///
/// - **Optimal** if the heuristic is admissible, consistent or not.
/// - **Complete**, and ends on every finite space.
/// - **Memory** up to the limit; with none, it is plain A*. Where the limit leaves no room below the
///   frontier, it begins again as plain IDA*, so it runs out of memory only where that would.
///
/// Its second part suits what `IdaStar` suits: few distinct costs, and few paths to each state.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, AStarIdaStar, Limits, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let search = || Search::new(&puzzle).limits(Limits::new().memory(200_000));
/// assert!(search().run(AStar::new(Manhattan)).result.is_err());
/// assert_eq!(search().run(AStarIdaStar::new(Manhattan)).result?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct AStarIdaStar<H> {
    heuristic: H,
    max_stored: usize,
}

impl<H> AStarIdaStar<H> {
    /// A* and then IDA*, both guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, max_stored: usize::MAX }
    }

    /// Turns to IDA* once A* holds this many nodes, even if there is memory left. A node costs A*
    /// many times what it costs IDA*, so a smaller frontier can be the quicker.
    pub fn max_stored(mut self, nodes: usize) -> Self {
        self.max_stored = nodes;
        self
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AStarIdaStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (mut space, mut open) = (SearchSpace::new(monitor), DefaultOpenList::new());
        let result = match self.a_star(problem, &mut space, &mut open, monitor).transpose() {
            Some(goal) => space.conclude(problem, goal, monitor),
            None => frontier::<P>(&mut space, open, monitor).and_then(|frontier| {
                deepen_below(frontier, &space, problem, &self.heuristic, monitor)
            }),
        };
        match result.as_ref().err() {
            Some(&OUT_OF_MEMORY) => {
                drop(space);
                monitor.forget_dropped();
                return deepen(ByCost, problem, &self.heuristic, monitor);
            }
            Some(SearchError::Stopped(StopReason::Cost)) => {
                monitor.least_dropped_cost().inspect(|&cut| monitor.report_lower_bound(cut));
            }
            _ => {}
        }
        space.release(monitor);
        result
    }
}

impl<H> AStarIdaStar<H> {
    /// Returns a goal, or `None` once it has no room to go on.
    fn a_star<P: Problem>(
        &self,
        problem: &P,
        space: &mut Space<P>,
        open: &mut DefaultOpenList<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<NodeId>, SearchError>
    where
        H: Heuristic<P>,
    {
        let heuristic = &self.heuristic;
        // The rest is for one more step of growth, and for IDA*.
        let max_bytes = monitor.memory_limit().map_or(usize::MAX, |limit| limit / 5 * 4);
        let mut batch = Vec::new();
        space.start(problem, heuristic, monitor, |start| open.push(start.f(), start.queued()))?;
        let mut search = || {
            while space.next_batch(open, &mut batch, monitor)? {
                monitor.report_lower_bound(space.f(batch[0]));
                if let Some(goal) = batch.iter().find(|it| problem.is_goal(space.state(it.node))) {
                    return Ok(Some(goal.node));
                }
                // The frontier is a copy of the open list.
                if space.len() >= self.max_stored || space.bytes() + 2 * open.bytes() > max_bytes {
                    return Ok(None);
                }
                space.expand_batch(problem, heuristic, &batch, monitor, |child| {
                    open.push(child.f(), child.queued())
                })?;
            }
            Err(monitor.exhausted())
        };
        match search() {
            Ok(None) | Err(OUT_OF_MEMORY) => monitor.forget_refused_memory(),
            ending => return ending,
        }
        // Some of the last batch's children may be lost, so it joins the frontier.
        for next in batch {
            space.put_back(next.node);
            open.push(space.f(next), next)?;
        }
        Ok(None)
    }
}

/// One entry for each open node, where `open` has stale ones too.
fn frontier<P: Problem>(
    space: &mut Space<P>,
    open: DefaultOpenList<P::Cost>,
    monitor: &mut Monitor<'_, P>,
) -> Result<DefaultOpenList<P::Cost>, SearchError> {
    let mut frontier = DefaultOpenList::new();
    for next in open.iter() {
        // The last child may have been queued and then refused its node.
        if (next.node as usize) < space.len() && space.close(next.node) {
            frontier.push(space.f(next), next)?;
            monitor.report_memory(space.bytes() + open.bytes() + frontier.bytes())?;
            monitor.check()?;
        }
    }
    // A list that the system refused memory may have lost entries.
    if space.open_len() == 0 { Ok(frontier) } else { Err(OUT_OF_MEMORY) }
}

/// Searches below the first node of `frontier` within its priority, and queues it again by the
/// least `g + h` that was cut off there.
fn deepen_below<P: Problem>(
    mut frontier: DefaultOpenList<P::Cost>,
    space: &Space<P>,
    problem: &P,
    heuristic: &impl Heuristic<P>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    let visit = |Queued { node, h }| Visit {
        state: space.state(node).clone(),
        action: None,
        g: space.g(node),
        h,
    };
    let through = |node, below| join(&space.path_to(node), &below);
    let Some(nearest) = space.closest() else { return Err(monitor.exhausted()) };
    let mut closest = (nearest.node, Solution::new(space.state(nearest.node).clone(), []));

    let held = space.bytes() + frontier.bytes();
    let mut ida =
        Deepening::new(ByCost, problem, heuristic, vec![visit(nearest); 2], held, monitor);
    ida.closest.h = nearest.h;
    let mut search = || {
        let mut again = None;
        while let Some((bound, next)) =
            again.take().map_or_else(|| frontier.pop(), |it| Ok(Some(it)))?
        {
            let parent = space.arrival(next.node).map_or(next.node, |(parent, _)| parent);
            ida.other_bytes = space.bytes() + frontier.bytes();
            let found =
                ida.iterate_below(visit(Queued { node: parent, ..next }), visit(next), bound);
            if let Some(path) = ida.closest.take() {
                closest = (next.node, path);
            }
            if let Some(path) = found? {
                return Ok(Some(through(next.node, path)));
            }
            match ida.next_bound()? {
                // The queue would round it down, and give the same bound for ever.
                Some(higher) if higher.rounded() <= bound => again = Some((higher, next)),
                Some(higher) => frontier.push(higher, next)?,
                None => {}
            }
        }
        Ok(None)
    };
    let result = search().transpose().unwrap_or_else(|| Err(monitor.exhausted()));
    if result.as_ref().is_err_and(|error| *error != OUT_OF_MEMORY) {
        monitor.report_closest(through(closest.0, closest.1));
    }
    result
}
