//! The gradient that one search gives.
//!
//! In each layer, the node that turned out to lead to the goal should have had the best score. The
//! loss is the cross-entropy of that node under a softmax of the layer's scores, whose gradient is
//! its features minus those of a node drawn from the softmax.

use std::sync::LazyLock;

use crate::npuzzle::large::beam::cells::{Cell, Strides, walled};
use crate::npuzzle::large::beam::features::{self, BLANK, Class, Geometry, HOME, parts};
use crate::npuzzle::large::beam::search::{Beam, BeamNode};
use crate::npuzzle::large::beam::weights::Weights;
use crate::npuzzle::large::permutation::Permutation;
use crate::npuzzle::large::point::Point;
use crate::npuzzle::moves::Move;
use crate::npuzzle::split_mix::SplitMix;

/// The difference in score that makes a node e times less likely to lead to the goal.
pub const UNIT: f32 = 64.0;
const WIDTH: usize = 256;

/// Searches from `board`, and adds to `slope` the direction in which the weights should change.
/// Returns the length of the solution, or `None` if the beam got stuck.
pub fn learn_from(
    mut board: Permutation,
    weights: &Weights,
    numbers: &mut SplitMix,
    slope: &mut [i32],
) -> Option<usize> {
    let strides = Strides::new(board.size());
    let mut beam = Beam::new(&board, weights, WIDTH, 0).expect("memory");
    let mut rivals = Vec::new();
    let solution = loop {
        let solution = beam.advance(WIDTH, usize::MAX, &mut |_, _| Ok(())).expect("memory");
        if solution.is_some() || beam.is_stuck() {
            break solution;
        }
        let rival = strides.start(draw(&beam.layer, numbers));
        rivals.extend_from_slice(&beam.boards[rival..][..strides.board]);
    };

    let geometry = Geometry { size: board.size(), home: board.home() };
    let length = solution.as_ref().map(Vec::len);
    let path = solution.unwrap_or_else(|| beam.best_path());
    for (step, rival) in path.into_iter().zip(rivals.chunks(strides.board)) {
        board.slide(step);
        // Neighbouring layers give nearly the same gradient, so only about half are used.
        if numbers.below(2) == 0 {
            let winner: Vec<Cell> = walled(&board).collect();
            features_apart(geometry, &winner, rival, |feature| slope[feature] -= 1);
            features_apart(geometry, rival, &winner, |feature| slope[feature] += 1);
        }
    }
    length
}

/// A node drawn from the softmax of a layer's scores.
fn draw(layer: &[BeamNode], numbers: &mut SplitMix) -> usize {
    // In whole numbers, because `exp` differs from one system to another.
    static ODDS: LazyLock<Vec<usize>> = LazyLock::new(|| {
        let less = |&odds: &usize| Some(odds - odds / UNIT as usize);
        std::iter::successors(Some(1 << 24), less).take(800).collect()
    });
    let best = layer.iter().map(|node| node.score).min().expect("a node");
    let sums = layer.iter().scan(0, |sum, node| {
        *sum += ODDS.get((node.score - best) as usize).unwrap_or(&0);
        Some(*sum)
    });
    let sums: Vec<usize> = sums.collect();
    let drawn = numbers.below(sums[sums.len() - 1]);
    sums.partition_point(|&sum| sum <= drawn)
}

/// Calls `each` with the features of `board`, apart from many that `other` has too.
fn features_apart(geometry: Geometry, board: &[Cell], other: &[Cell], mut each: impl FnMut(usize)) {
    let (size, strides) = (geometry.size, Strides::new(geometry.size));
    for corner in 0..strides.board {
        let window = |board: &[Cell]| {
            let cell = |back| *board.get(corner.wrapping_sub(back)).unwrap_or(&Cell::WALL);
            let cells = [cell(strides.row + 1), cell(strides.row), cell(1), cell(0)];
            [cells.map(|cell| cell.class), cells.map(|cell| cell.dual_class)]
        };
        for (own, others) in window(board).into_iter().zip(window(other)) {
            if own != others {
                of_window(own).for_each(&mut each);
            }
        }
    }
    for point in size.cells() {
        let at = strides.shift(0, point);
        let Cell { way, class, dual_class } = board[at];
        if board[at] == other[at] {
            continue;
        }
        if class == BLANK {
            each(geometry.of_blank(point));
        } else {
            let way = way.point();
            features::of_axis(way.row).chain(features::of_axis(way.column)).for_each(&mut each);
            each(features::of_way(way));
        }
        if ![BLANK, HOME].contains(&class) {
            geometry.of_tile(point, class).into_iter().for_each(&mut each);
        }
        if ![BLANK, HOME].contains(&dual_class) {
            geometry.of_goal(point, dual_class).into_iter().for_each(&mut each);
        }
    }
    conflicts(size, board, each);
}

fn of_window([a, b, c, d]: [Class; 4]) -> impl Iterator<Item = usize> {
    parts().iter().map(move |part| part.rows[part.row([a, b, c])][usize::from(d)].into())
}

fn conflicts(size: Point, board: &[Cell], mut each: impl FnMut(usize)) {
    let (strides, mut goals) = (Strides::new(size), Vec::new());
    for along in [Move::Right, Move::Down].map(Point::from) {
        let across = along.transposed();
        for line in 0..size.dot(across) as i16 {
            goals.clear();
            for at in 0..size.dot(along) as i16 {
                let way = board[strides.shift(0, across * line + along * at)].way.point();
                if way.dot(across) == 0 {
                    let goal = at + way.dot(along) as i16;
                    let conflict = |earlier| features::of_conflict(1, goal - earlier);
                    goals.iter().filter_map(conflict).for_each(&mut each);
                    goals.push(goal);
                }
            }
        }
    }
}

#[test]
fn the_beams_scores_are_sums_of_features() {
    use crate::npuzzle::large::beam::weights::{WINDOW_UNIT, trained};
    // Small multiples of the unit, which the table of windows neither rounds nor clamps.
    let exact = trained().features.iter().map(|weight| weight / 8 * WINDOW_UNIT);
    let (weights, mut numbers) = (&Weights::new(exact.collect()), SplitMix(2));
    let mut boards: Vec<_> = (0..40).map(|_| crate::boards::random(&mut numbers)).collect();
    boards.push(crate::boards::shuffled(Point::new(127, 3), Point::new(9, 1), &mut numbers));
    for board in boards {
        let geometry = Geometry { size: board.size(), home: board.home() };
        let score = |board: &[Cell], other: &[Cell]| {
            let mut sum = 0;
            features_apart(geometry, board, other, |at| sum += i32::from(weights.features[at]));
            sum
        };
        let start: Vec<Cell> = walled(&board).collect();
        let mut beam = Beam::new(&board, weights, 4, 0).unwrap();
        while beam.depth() < 60 && beam.advance(4, 100_000, &mut |_, _| Ok(())) == Ok(None) {
            let boards = beam.boards[Strides::new(board.size()).start(0)..].chunks(start.len());
            for (node, reached) in beam.layer.iter().zip(boards) {
                assert_eq!(node.score, score(reached, &start) - score(&start, reached));
            }
        }
    }
}
