//! A sliding puzzle as a competent user writes it: a `u64` state and a table-driven heuristic.
//! `pathfinding` and `statewalk` both search it through the same two functions.

use statewalk::npuzzle::{Board, NPuzzle};
use statewalk::{Heuristic, Problem};

pub struct Packed {
    pub start: u64,
    pub goal: u64,
    /// For each cell, how many neighbours it has and which.
    neighbours: [(usize, [u8; 4]); 16],
    /// The Manhattan distance of the two tiles in each byte of a state.
    distances: [[u8; 256]; 8],
}

pub fn pack(board: &Board) -> u64 {
    board.tiles().rev().fold(0, |word, tile| word << 4 | u64::from(tile))
}

impl Packed {
    pub fn new(puzzle: &NPuzzle) -> Self {
        let (cols, goal) = (puzzle.goal().cols(), Vec::from_iter(puzzle.goal().tiles()));
        let apart =
            |a: usize, b: usize| (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols);
        let distance = |tile: usize, cell: usize| {
            let home = goal.iter().position(|&other| tile != 0 && usize::from(other) == tile);
            home.map_or(0, |home| apart(home, cell) as u8)
        };
        let neighbours = std::array::from_fn(|cell| {
            let mut near: Vec<u8> = (0..goal.len() as u8).collect();
            near.retain(|&other| apart(cell, other.into()) == 1);
            (near.len(), std::array::from_fn(|index| near.get(index).copied().unwrap_or(0)))
        });
        let distances = std::array::from_fn(|pair| {
            std::array::from_fn(|byte| {
                distance(byte % 16, 2 * pair) + distance(byte / 16, 2 * pair + 1)
            })
        });
        Self { start: pack(puzzle.start()), goal: pack(puzzle.goal()), neighbours, distances }
    }

    /// The states one move away. Allocates nothing.
    #[inline]
    pub fn moves(&self, state: u64) -> impl Iterator<Item = u64> + use<> {
        const LOW_BITS: u64 = u64::MAX / 15;
        let blank = (state.wrapping_sub(LOW_BITS) & !state & LOW_BITS << 3).trailing_zeros() / 4;
        let (count, cells) = self.neighbours[blank as usize];
        cells.into_iter().take(count).map(move |cell| {
            let tile = state >> (4 * cell) & 15;
            state ^ tile << (4 * cell) ^ tile << (4 * blank)
        })
    }

    #[inline]
    pub fn manhattan(&self, state: u64) -> u32 {
        let pairs = self.distances.iter().zip(state.to_le_bytes());
        pairs.map(|(table, byte)| u32::from(table[usize::from(byte)])).sum()
    }

    /// The optimal length by `pathfinding::astar`.
    pub fn peer_a_star(&self) -> u32 {
        let successors = |&state: &u64| self.moves(state).map(|next| (next, 1));
        let (estimate, is_goal) =
            (|&state: &u64| self.manhattan(state), |&state: &u64| state == self.goal);
        pathfinding::prelude::astar(&self.start, successors, estimate, is_goal).expect("solvable").1
    }

    /// The optimal length by `pathfinding::idastar`.
    pub fn peer_ida_star(&self) -> u32 {
        let successors = |&state: &u64| self.moves(state).map(|next| (next, 1));
        let (estimate, is_goal) =
            (|&state: &u64| self.manhattan(state), |&state: &u64| state == self.goal);
        pathfinding::prelude::idastar(&self.start, successors, estimate, is_goal)
            .expect("solvable")
            .1
    }
}

impl Problem for Packed {
    type State = u64;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<u64> {
        vec![self.start]
    }

    fn is_goal(&self, &state: &u64) -> bool {
        state == self.goal
    }

    #[inline]
    fn successors(&self, &state: &u64, mut emit: impl FnMut((), u64, u32)) {
        for next in self.moves(state) {
            emit((), next, 1);
        }
    }
}

/// Manhattan distance, worked out afresh for each state.
pub struct PackedManhattan;

impl Heuristic<Packed> for PackedManhattan {
    fn estimate(&self, puzzle: &Packed, &state: &u64) -> u32 {
        puzzle.manhattan(state)
    }
}
