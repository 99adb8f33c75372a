//! The result for one board.

use std::time::Duration;

use statewalk::npuzzle::Move;
use statewalk::{Stats, StopReason};

use crate::Exit;
use crate::shortest::Shortest;

pub enum Status {
    Solved(Vec<Move>),
    Unsolvable,
    Stopped(StopReason),
}

pub struct Answer {
    pub status: Status,
    /// No solution is shorter. It equals the length when the solution is proven optimal.
    pub lower_bound: Option<usize>,
    pub stats: Stats,
    /// Present if `--solutions` asks for more than one.
    pub shortest: Option<Shortest>,
}

impl Answer {
    /// An answer that took no search.
    pub fn at_once(status: Status) -> Self {
        Self::new(status, None, Stats::default())
    }

    pub fn new(status: Status, lower_bound: Option<usize>, stats: Stats) -> Self {
        Self { status, lower_bound, stats, shortest: None }
    }

    /// Adds the work and the bound of an earlier attempt on the same board.
    pub fn after(mut self, earlier: &Self) -> Self {
        let (stats, before) = (&mut self.stats, &earlier.stats);
        stats.expanded += before.expanded;
        stats.generated += before.generated;
        stats.estimated += before.estimated;
        stats.peak_open = stats.peak_open.max(before.peak_open);
        stats.peak_stored = stats.peak_stored.max(before.peak_stored);
        stats.peak_bytes = stats.peak_bytes.max(before.peak_bytes);
        stats.elapsed += before.elapsed;
        stats.setup += before.setup;
        Self { lower_bound: self.lower_bound.max(earlier.lower_bound), ..self }
    }

    pub fn moves(&self) -> Option<&[Move]> {
        match &self.status {
            Status::Solved(moves) => Some(moves),
            _ => None,
        }
    }

    pub fn is_optimal(&self) -> bool {
        self.moves().is_some_and(|moves| moves.len() == self.lower_bound.unwrap_or(0))
    }

    /// The time spent, without the time for tables.
    pub fn search_time(&self) -> Duration {
        self.stats.elapsed.saturating_sub(self.stats.setup)
    }

    pub fn exit(&self) -> Exit {
        match self.status {
            Status::Solved(_) => Exit::Success,
            Status::Unsolvable => Exit::Unsolved,
            Status::Stopped(_) => Exit::Stopped,
        }
    }
}
