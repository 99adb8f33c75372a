//! The boards that the trainer learns from. It shuffles its own, and uses none from a benchmark.

use crate::npuzzle::large::permutation::Permutation;
use crate::npuzzle::large::point::Point;
use crate::npuzzle::moves::Move;
use crate::npuzzle::split_mix::SplitMix;

/// Mostly squares of middling size, with the blank's goal in a corner.
pub fn random(numbers: &mut SplitMix) -> Permutation {
    const SIDES: [i16; 16] = [5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8, 9];
    let mut below = |bound: i16| numbers.below(bound as usize) as i16;
    let side = SIDES[below(16) as usize];
    let size = match below(16) {
        0 => Point::new(2 + below(7), 4 + below(7)),
        _ => Point::new(side, side),
    };
    let home = match below(6) {
        0 => Point::new(below(size.row), below(size.column)),
        _ => Point::default(),
    };
    shuffled(size, home, numbers)
}

pub fn shuffled(size: Point, home: Point, numbers: &mut SplitMix) -> Permutation {
    let mut board = Permutation::solved_by(size, home, &[]);
    let tiles: Vec<Point> = size.cells().filter(|&cell| cell != home).collect();
    // An even number of exchanges keeps it solvable.
    for _ in 0..4 * tiles.len() {
        let one = numbers.below(tiles.len());
        let other = (one + 1 + numbers.below(tiles.len() - 1)) % tiles.len();
        board.goals.values.swap(size.number(tiles[one]), size.number(tiles[other]));
    }
    for _ in 0..4 * size.area() {
        let step = Move::ALL[numbers.below(4)];
        if size.contains(board.blank + step) {
            board.slide(step);
        }
    }
    board
}
