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
        let (mut count, mut all) = (0, Vec::new());
        for solution in optimal_solutions(puzzle, heuristic, limits)? {
            if cancel.is_cancelled() {
                return Err(StopReason::Cancelled.into());
            }
            count += 1;
            all.extend(keep_in_order.map(|_| solution.actions().to_vec()));
        }
        let all = keep_in_order.map(|order| {
            let place = |step| order.iter().position(|listed| *listed == step);
            all.sort_by_cached_key(|moves| Vec::from_iter(moves.iter().copied().map(place)));
            all
        });
        Ok(Self { count, all })
    }
}
