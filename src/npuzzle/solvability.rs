//! Whether one board can reach another, decided without searching.

use std::mem;

use super::Board;

/// Whether moves lead from `start` to `goal`, which has the same shape. Takes linear time.
pub(super) fn is_solvable(start: &Board, goal: &Board) -> bool {
    let (rows, cols) = start.shape();
    if rows == 1 || cols == 1 {
        // In a single line, tiles cannot pass each other.
        let is_tile = |tile: &u16| *tile != 0;
        return start.tiles().filter(is_tile).eq(goal.tiles().filter(is_tile));
    }
    // A move is one swap and takes the blank one cell, so the two counts agree in parity. Johnson
    // and Story (1879) showed that nothing else stands in the way.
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
