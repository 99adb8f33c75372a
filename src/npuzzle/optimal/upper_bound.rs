//! A solution found by beams, which can replace the last iteration.
//!
//! The last iteration is the largest, and proves nothing: those before it have ruled out every
//! shorter solution. A beam usually finds one of that length for a small part of the work.

use crate::error::SearchError;
use crate::npuzzle::large::{Attempt, Permutation, Round, Share};
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;
use crate::search::Monitor;

/// The beams get this part of the expansions that the next iteration is expected to take.
const SHARE: f64 = 0.02;
/// The most memory for all the beams.
const MAX_BYTES: usize = 256 << 20;
/// More threads would leave each too little of that memory.
const MAX_THREADS: usize = 32;

pub(super) struct UpperBound {
    board: Permutation,
    best: Option<Vec<Move>>,
    /// The next seed that no beam has had.
    seed: u64,
}

impl UpperBound {
    pub fn new(puzzle: &NPuzzle) -> Self {
        Self { board: Permutation::new(puzzle), best: None, seed: 0 }
    }

    /// A solution of `bound` moves, if one is known, or is found for a part of the `expected`
    /// expansions. `held` bytes are in use.
    pub fn reach(
        &mut self,
        bound: usize,
        expected: u64,
        threads: usize,
        held: usize,
        monitor: &mut Monitor<'_, NPuzzle>,
    ) -> Result<Option<Vec<Move>>, SearchError> {
        let known = self.best.as_ref().map_or(2 * bound + 2, Vec::len);
        if known > bound && expected >= monitor.thresholds().beam_from {
            // One beam from each end does better than one of twice the width.
            let threads = threads.min(MAX_THREADS);
            let beams = threads.max(2);
            let max_width = (SHARE * expected as f64) as usize / (beams * bound.max(1)) + 1;
            let room = monitor.memory_limit().map_or(MAX_BYTES, |limit| limit.saturating_sub(held));
            for _ in 0..beams / threads {
                let share = Share::new(monitor.worker(), None, room.min(MAX_BYTES), threads);
                let round = Round::run(threads, share, |index, share| {
                    let seed = self.seed + index as u64;
                    Attempt { known, max_width, until: 1.0, seed }.run(&self.board, share)
                });
                self.seed += threads as u64;
                monitor.report_memory(held + round.bytes)?;
                // A limit that stopped a beam stops the iteration too, unless the beam only used up
                // its own share.
                let found = round.results.into_iter().flatten().flatten();
                self.best = self.best.take().into_iter().chain(found).min_by_key(Vec::len);
            }
        }
        Ok(self.best.take_if(|moves| moves.len() == bound))
    }
}
