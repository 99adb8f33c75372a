//! The sliding-tile puzzle: boards, goals, solvability, heuristics and published results.

mod boards;
#[path = "../support/data.rs"]
mod data;
#[cfg(feature = "proptest")]
mod exhaustive;
mod heuristics;
#[cfg(feature = "proptest")]
mod properties;
mod published;
mod random;
#[cfg(feature = "serde")]
mod serialization;
mod solvability;

use std::collections::{HashMap, VecDeque};

use statewalk::npuzzle::{Board, Move, NPuzzle};

/// Each packed layout at its extremes, and shapes on either side of them.
const SHAPES: [(usize, usize); 16] = [
    (1, 2),
    (2, 1),
    (2, 2),
    (2, 3),
    (3, 3),
    (4, 4),
    (2, 8),
    (8, 2),
    (1, 16),
    (16, 1),
    (1, 17),
    (3, 6),
    (5, 5),
    (1, 25),
    (25, 1),
    (9, 7),
];

/// The board with these rows, whatever its shape.
fn board(text: &str) -> Board {
    let tiles: Vec<u16> = text.split([' ', '/']).map(|tile| tile.parse().unwrap()).collect();
    let rows = text.split('/').count();
    Board::new(rows, tiles.len() / rows, tiles).unwrap()
}

fn puzzle(start: &Board, goal: &Board) -> NPuzzle {
    NPuzzle::new(start.clone(), goal.clone()).unwrap()
}

/// The moves from `goal` to every board that it can reach, found without the library's searches.
fn distances(goal: &Board) -> HashMap<Board, u32> {
    let mut distances = HashMap::from([(goal.clone(), 0)]);
    let mut queue = VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        for child in Move::ALL.iter().filter_map(|&step| board.apply(step)) {
            distances.entry(child).or_insert_with_key(|child| {
                queue.push_back((child.clone(), distance + 1));
                distance + 1
            });
        }
    }
    distances
}
