//! A* written from outside the crate, twice: as in a textbook, and in batches for speed.
//!
//! Both get limits, events, reopening, the dense index and the workspace from the `SearchSpace`.

use std::error::Error;

use statewalk::npuzzle::{Goal, Manhattan, NPuzzle, RandomBoards};
use statewalk::space::NodeId;
use statewalk::{
    AStar, DefaultOpenList, Heuristic, Monitor, OpenList, Problem, Search, SearchError,
    SearchResult, SearchSpace, SearchStrategy,
};

/// A* that expands one node at a time.
#[derive(Clone, Debug)]
pub struct TextbookAStar<H>(pub H);

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for TextbookAStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (mut space, mut open) = (SearchSpace::new(monitor), DefaultOpenList::new());
        let mut search = || -> Result<NodeId, SearchError> {
            space.start(problem, &self.0, monitor, |start| open.push(start.f(), start.queued()))?;
            while let Some(next) = space.next_open(&mut open, monitor)? {
                monitor.report_lower_bound(space.f(next));
                if problem.is_goal(space.state(next.node)) {
                    return Ok(next.node);
                }
                // Only new or cheaper children come here.
                space.expand(problem, &self.0, next, monitor, |child| {
                    open.push(child.f(), child.queued())
                })?;
            }
            Err(monitor.exhausted())
        };
        let goal = search();
        // The path to the goal or, with an error, to the closest state.
        let result = space.conclude(problem, goal, monitor);
        space.release(monitor);
        result
    }
}

/// A* that expands nodes of equal `f` together, so that their waits for memory overlap.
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
                space.expand_batch(problem, &self.0, &batch, monitor, |child| {
                    open.push(child.f(), child.queued())
                })?;
            }
            Err(monitor.exhausted())
        };
        let goal = search();
        let result = space.conclude(problem, goal, monitor);
        space.release(monitor);
        result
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
