//! Shortens a solution by solving parts of it again, each as a puzzle of its own.

use std::ops::Range;

use super::permutation::{Permutation, append_all};
use super::point::Point;
use crate::npuzzle::moves::Move;

/// The most cells of a segment's rectangle.
const MAX_CELLS: usize = 255;

/// Consecutive moves, during which the blank stays in a small rectangle.
pub struct Segment {
    pub moves: Range<usize>,
    size: Point,
    /// Where in the rectangle the blank ends.
    home: Point,
}

impl Segment {
    /// The puzzle that these moves of `solution` solve.
    pub fn board(&self, solution: &[Move]) -> Permutation {
        Permutation::solved_by(self.size, self.home, &solution[self.moves.clone()])
    }
}

/// Cuts a solution into segments from its end, the first of at most `first` moves and the others
/// of at most `length`.
pub fn cut(solution: &[Move], first: usize, length: usize) -> impl Iterator<Item = Segment> {
    let (mut end, mut most) = (solution.len(), first);
    std::iter::from_fn(move || {
        // Relative to where the blank ends.
        let [mut blank, mut low, mut high] = [Point::default(); 3];
        let size = |low: Point, high: Point| high - low + Point::new(1, 1);
        let fitting = solution[..end].iter().rev().take(most).take_while(|&&step| {
            blank = blank - step;
            let wider = (low.zip(blank, i16::min), high.zip(blank, i16::max));
            let fits = size(wider.0, wider.1).area() <= MAX_CELLS;
            if fits {
                (low, high) = wider;
            }
            fits
        });
        let moves = end - fitting.count()..end;
        (end, most) = (moves.start, length);
        (!moves.is_empty()).then(|| Segment { moves, size: size(low, high), home: low * -1 })
    })
}

/// `solution` with each of these segments of it, which do not overlap, replaced by its shortcut.
#[inline]
pub fn splice(solution: &[Move], mut shortcuts: Vec<(Range<usize>, Vec<Move>)>) -> Vec<Move> {
    shortcuts.sort_by_key(|(segment, _)| segment.start);
    let (mut moves, mut done) = (Vec::with_capacity(solution.len()), 0);
    for (segment, shortcut) in &shortcuts {
        append_all(&mut moves, &solution[done..segment.start]);
        append_all(&mut moves, shortcut);
        done = segment.end;
    }
    append_all(&mut moves, &solution[done..]);
    moves
}
