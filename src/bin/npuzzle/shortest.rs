//! `--solutions`: the first, all, or the number of the shortest solutions.

use anyhow::Result;
use clap::ValueEnum;
use statewalk::npuzzle::{Move, NPuzzle};
use statewalk::{CancelToken, Heuristic, Limits, SearchError, StopReason, optimal_solutions};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Wanted {
    /// The first in alphabetical order, or in that of --order
    First,
    /// All of them, in that order
    All,
    /// Their number
    Count,
}

/// The shortest solutions of a puzzle.
pub struct Shortest {
    pub count: u64,
    /// In order, if they are wanted.
    pub all: Option<Vec<Vec<Move>>>,
}

impl Shortest {
    pub fn find(
        puzzle: &NPuzzle,
        heuristic: &dyn Heuristic<NPuzzle>,
        limits: Limits,
        cancel: &CancelToken,
        keep_in_order: Option<&[Move]>,
    ) -> Result<Self, SearchError> {
        let solutions = optimal_solutions(puzzle, heuristic, limits)?;
        let count = solutions.total().ok().and_then(|count| count.try_into().ok());
        let too_many = || SearchError::Unsupported("there are too many solutions to count".into());
        let (count, mut all) = (count.ok_or_else(too_many)?, Vec::new());
        let Some(order) = keep_in_order else { return Ok(Self { count, all: None }) };
        for solution in solutions {
            if cancel.is_cancelled() {
                return Err(StopReason::Cancelled.into());
            }
            all.push(solution.into_actions());
        }
        let place = |step| order.iter().position(|listed| *listed == step);
        all.sort_by_cached_key(|moves| Vec::from_iter(moves.iter().copied().map(place)));
        Ok(Self { count, all: Some(all) })
    }
}
