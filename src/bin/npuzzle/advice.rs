//! What to tell a user who got no solution.

use statewalk::StopReason;
use statewalk::npuzzle::NPuzzle;

use crate::answer::Status;
use crate::goal::reachable_goals;
use crate::options::Options;
use crate::strategies::StrategyName;

/// What to try next, after a run without a solution.
pub fn advice(status: &Status, puzzle: &NPuzzle, options: &Options) -> Option<String> {
    let reason = match status {
        Status::Solved(_) => return None,
        Status::Stopped(reason) => reason,
        Status::Unsolvable => {
            let goals = reachable_goals(puzzle.start());
            let goals = (!goals.is_empty()).then(|| goals.join(" or --goal "))?;
            return Some(format!("the board is solvable for another goal: --goal {goals}"));
        }
    };
    let cure = match reason {
        StopReason::Time => "the time limit passed; raise --time-limit".to_owned(),
        StopReason::Memory => format!(
            "memory ran out (--memory-limit is {}); allow more",
            bytesize::ByteSize(options.resources.memory() as u64)
        ),
        StopReason::Depth => "no solution was found within the depth; raise --max-depth".to_owned(),
        StopReason::Pruned => "the beam lost every path; raise --beam-width".to_owned(),
        _ => return None,
    };
    let other = match (options.recipe.strategy, reason) {
        _ if options.solutions.is_some() && !options.recipe.needs_tables() => {
            ", or use --strategy idastar --heuristic pattern-database"
        }
        _ if options.solutions.is_some() => "",
        (StrategyName::Auto, _) => "",
        (StrategyName::Optimal, _) => {
            ", or use --strategy auto, which settles for a longer solution"
        }
        (_, StopReason::Memory) => ", or use --strategy auto or idastar, which need little",
        _ => ", or use --strategy auto",
    };
    Some(cure + other)
}
