//! Whether one board can reach another, decided without searching.

use std::mem;

use super::board::Board;

/// The counts by which textbooks tell whether one board can reach another.
///
/// Two boards of one shape, with two rows and two columns at least, can reach each other exactly
/// if their [`sum`](Self::sum)s are both odd or both even. In a single row or column, the tiles
/// must be in the same order.
///
/// ```
/// use statewalk::npuzzle::Parity;
///
/// let parity = Parity::of(&"1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0".parse()?);
/// assert_eq!((parity.inversions(), parity.blank_row(), parity.sum()), (1, 4, 5));
/// assert_eq!(parity.inversions_by_tile()[12..], [0, 1, 0]);
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parity {
    inversions_by_tile: Vec<usize>,
    blank_row: usize,
    is_width_even: bool,
}

impl Parity {
    /// Computes the counts for `board`.
    #[inline]
    pub fn of(board: &Board) -> Self {
        // Among the tiles still to come, in order, a tile's place is the number of lower ones.
        let mut later: Vec<u16> = (1..board.tiles().len() as u16).collect();
        let lower_after = |tile| {
            let place = later.binary_search(&tile).ok()?;
            later.remove(place);
            Some(place)
        };
        Self {
            inversions_by_tile: board.tiles().filter_map(lower_after).collect(),
            blank_row: board.blank() / board.cols() + 1,
            is_width_even: board.cols().is_multiple_of(2),
        }
    }

    /// For each tile, row by row and without the blank: how many lower tiles come after it.
    pub fn inversions_by_tile(&self) -> &[usize] {
        &self.inversions_by_tile
    }

    /// The pairs of tiles in which the higher comes first.
    pub fn inversions(&self) -> usize {
        self.inversions_by_tile.iter().sum()
    }

    /// The blank's row, counted from 1 at the top.
    pub fn blank_row(&self) -> usize {
        self.blank_row
    }

    /// The inversions, plus the blank's row if the width is even. No move turns it from odd to even.
    pub fn sum(&self) -> usize {
        self.inversions() + if self.is_width_even { self.blank_row } else { 0 }
    }
}

/// Whether moves lead from `start` to `goal`, which has the same shape. Takes linear time.
#[inline]
pub(super) fn is_solvable(start: &Board, goal: &Board) -> bool {
    let (rows, cols) = start.shape();
    if rows == 1 || cols == 1 {
        // In a single line, tiles cannot pass each other.
        let is_tile = |tile: &u16| *tile != 0;
        return start.tiles().filter(is_tile).eq(goal.tiles().filter(is_tile));
    }
    // A move is one swap and takes the blank one cell, so the two counts agree in parity. Johnson
    // and Story (1879) showed that this condition is also sufficient.
    let (from, to) = (start.blank(), goal.blank());
    let blank_distance = (from / cols).abs_diff(to / cols) + (from % cols).abs_diff(to % cols);
    swaps_between(start, goal) % 2 == blank_distance % 2
}

/// The fewest swaps of any two cells that turn one board into the other.
fn swaps_between(start: &Board, goal: &Board) -> usize {
    let homes = goal.cells_by_tile();
    let mut is_visited = vec![false; homes.len()];
    let mut cycles = 0;
    for first in 0..homes.len() {
        cycles += usize::from(!is_visited[first]);
        let mut cell = first;
        while !mem::replace(&mut is_visited[cell], true) {
            cell = usize::from(homes[usize::from(start.tile(cell))]);
        }
    }
    homes.len() - cycles
}
