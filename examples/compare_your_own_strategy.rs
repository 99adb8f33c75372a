//! Write a strategy of your own, and compare it with the built-in ones.
//!
//! `cargo run --release --example compare_your_own_strategy`

use std::collections::HashSet;
use std::error::Error;

use statewalk::compare::{Comparison, Format};
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle, RandomBoards};
use statewalk::{
    AStar, Beam, Bfs, Cost, Greedy, Heuristic, Limits, Monitor, Problem, SearchResult,
    SearchStrategy, Solution,
};

/// Steps to the unseen successor that looks nearest the goal, and backs up from a dead end.
struct HillClimbing<H>(H);

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for HillClimbing<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let mut seen = HashSet::new();
        for start in monitor.starts(problem)? {
            let mut path: Vec<(P::Action, P::State, P::Cost)> = Vec::new();
            loop {
                let (state, g) =
                    path.last().map_or((&start, P::Cost::ZERO), |step| (&step.1, step.2));
                if problem.is_goal(state) {
                    return Ok(Solution::new(start, path));
                }
                seen.insert(state.clone());
                monitor.report_memory(seen.capacity() * size_of::<P::State>())?;

                // The monitor obeys the limits, checks the costs and does the counting.
                let mut best = None;
                monitor.expand(problem, state, g, None, |action, child, child_g| {
                    let h = self.0.estimate(problem, &child);
                    if !seen.contains(&child) && best.as_ref().is_none_or(|&(low, _)| h < low) {
                        best = Some((h, (action, child, child_g)));
                    }
                })?;
                match best {
                    Some((_, step)) => path.push(step),
                    None if path.pop().is_some() => {}
                    None => break,
                }
            }
        }
        Err(monitor.exhausted())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let goal = Goal::BlankLast.board(3, 3)?;
    let mut boards = RandomBoards::new(goal.clone(), 1);
    let puzzles = (0..20).map(|_| NPuzzle::new(boards.solvable(), goal.clone()));
    let puzzles: Vec<NPuzzle> = puzzles.collect::<Result<_, _>>()?;

    let results = Comparison::new()
        .strategy("hill climbing", HillClimbing(Manhattan))
        .strategy("greedy", Greedy::new(Manhattan))
        .strategy("beam of 20", Beam::new(Manhattan, 20))
        .strategy("A*", AStar::new(Manhattan))
        .strategy("BFS", Bfs::new())
        .problems(&puzzles)
        .limits("100,000 expansions", Limits::new().expansions(100_000))
        .run();
    print!("{}", results.summary_table(Format::Text));
    Ok(())
}
