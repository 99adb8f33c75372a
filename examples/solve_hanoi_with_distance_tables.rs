//! The Towers of Hanoi with four pegs and 14 discs, solved optimally with two pattern databases.
//!
//! Each move takes one disc. So the moves that the large discs need by themselves, and those that
//! the small ones need, add up to an admissible estimate.

use statewalk::heuristic::{Max, Sum};
use statewalk::{AStar, DistanceTable, Limits, Problem, Search, SearchError};

/// Moves all discs to peg 0. A state has two bits for each disc's peg, smallest first.
#[derive(Clone, Copy, Debug)]
pub struct Hanoi {
    /// How many discs there are, at most 15.
    pub discs: u32,
    /// Where they begin.
    pub start: u32,
}

impl Problem for Hanoi {
    type State = u32;
    type Action = ();
    type Cost = u8;

    fn starts(&self) -> Vec<u32> {
        vec![self.start]
    }

    fn is_goal(&self, &pegs: &u32) -> bool {
        pegs == 0
    }

    #[inline]
    fn successors(&self, &pegs: &u32, mut emit: impl FnMut((), u32, u8)) {
        // The bit at which each peg's smallest disc lies, or 32 if it has none.
        let low_bits = 0x5555_5555 & ((1 << (2 * self.discs)) - 1);
        let (low, high) = (pegs, pegs >> 1);
        let tops = [!high & !low, !high & low, high & !low, high & low];
        let tops = tops.map(|discs| (discs & low_bits).trailing_zeros());
        for (one, other) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let smaller = tops[one].min(tops[other]);
            if smaller < 32 {
                emit((), pegs ^ ((one ^ other) as u32) << smaller, 1);
            }
        }
    }

    /// With a dense index, a table takes a byte for each state. A* visits few states of the whole
    /// puzzle, so there the index would waste a gigabyte.
    fn state_count(&self) -> Option<usize> {
        (self.discs <= 12).then_some(1 << (2 * self.discs))
    }

    fn state_index(&self, &pegs: &u32) -> usize {
        pegs as usize
    }

    /// With this, building the table takes little memory beside its bytes.
    fn state_at(&self, index: usize) -> Option<u32> {
        Some(index as u32)
    }
}

/// The distances to the goal for `discs` discs. Every move can be undone, so these equal the
/// distances from the goal.
pub fn table(discs: u32) -> Result<DistanceTable<Hanoi>, SearchError> {
    DistanceTable::from_starts(Hanoi { discs, start: 0 }, Limits::new())
}

#[allow(dead_code, reason = "a benchmark includes this file for its problem")]
fn main() -> Result<(), SearchError> {
    let (many, few) = (table(12)?, table(2)?);
    println!("tables of {} and {} bytes", many.bytes(), few.bytes());

    // Any subset of the discs can be looked up, since only their order of size matters.
    let largest = Sum(many.heuristic(|pegs| pegs >> 4), few.heuristic(|pegs| pegs & 0xf));
    let smallest = Sum(many.heuristic(|pegs| pegs & 0xff_ffff), few.heuristic(|pegs| pegs >> 24));
    let hanoi = Hanoi { discs: 14, start: (1 << 28) - 1 };
    let report = Search::new(&hanoi).run(AStar::new(Max(largest, smallest)));

    let moves = report.result?.cost();
    println!("{moves} moves, {} states expanded", report.stats.expanded);
    assert_eq!(moves, 113);
    Ok(())
}
