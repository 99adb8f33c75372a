//! A* written from outside the crate, twice: on `BestFirst`, and on the `SearchSpace` below it.
//!
//! Both get limits, events, reopening, the dense index and the workspace from the library.

use std::error::Error;

use statewalk::npuzzle::{Goal, Manhattan, NPuzzle, RandomBoards};
use statewalk::space::{ByF, NodeId};
use statewalk::{
    AStar, BestFirst, DefaultOpenList, Heuristic, Monitor, OpenList, Problem, Search, SearchError,
    SearchResult, SearchSpace, SearchStrategy,
};

/// The loop of the textbooks. Replace `ByF` with an `Order` of your own to get another search.
#[derive(Clone, Debug)]
pub struct TextbookAStar<H>(pub H);

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for TextbookAStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let mut search = BestFirst::new(problem, &self.0, ByF, monitor)?;
        while let Some(node) = search.pop(monitor)? {
            if problem.is_goal(search.state(node)) {
                return search.solution(node, monitor);
            }
            search.expand(node, monitor)?;
        }
        Err(search.exhausted(monitor))
    }
}

/// A* that does by hand what `BestFirst` hides. It keeps the open list, reports the lower bound, and
/// expands nodes of equal `f` together so that their cache misses overlap.
#[derive(Clone, Debug)]
pub struct BatchedAStar<H>(pub H);

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for BatchedAStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (mut space, mut open) = (SearchSpace::new(monitor), DefaultOpenList::new());
        let mut batch = Vec::new();
        let mut search = || -> Result<NodeId, SearchError> {
            space.start(problem, &self.0, monitor, |start| open.push(start.f(), start.queued()))?;
            while space.next_batch(&mut open, &mut batch, monitor)? {
                monitor.report_lower_bound(space.f(batch[0]));
                if let Some(goal) = batch.iter().find(|it| problem.is_goal(space.state(it.node))) {
                    return Ok(goal.node);
                }
                // The closure is called only for children that are new or cheaper.
                space.expand_batch(problem, &self.0, &batch, monitor, |child| {
                    open.push(child.f(), child.queued())
                })?;
            }
            Err(monitor.exhausted())
        };
        let goal = search();
        // This builds the path to the goal or, after an error, to the closest state.
        space.conclude(problem, goal, monitor)
    }
}

#[allow(dead_code, reason = "tests and benchmarks include this file for its strategies")]
fn main() -> Result<(), Box<dyn Error>> {
    let goal = Goal::BlankLast.board(4, 4)?;
    let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 3).scrambled(70), goal)?;
    let strategies: [(&str, &dyn SearchStrategy<NPuzzle>); 3] = [
        ("TextbookAStar", &TextbookAStar(Manhattan)),
        ("BatchedAStar", &BatchedAStar(Manhattan)),
        ("AStar", &AStar::new(Manhattan)),
    ];
    for (name, strategy) in strategies {
        let report = Search::new(&puzzle).run(strategy);
        let (expanded, elapsed) = (report.stats.expanded, report.stats.elapsed);
        println!(
            "{name:13}  {} moves, {expanded} expanded in {elapsed:.1?}",
            report.result?.cost()
        );
    }
    Ok(())
}
