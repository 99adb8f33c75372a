//! Shortens a solution by solving parts of it again, each as a puzzle of its own.

use std::ops::Range;

use super::descent::MAX_CELLS;
use super::grid::{Grid, Point, append};
use crate::npuzzle::Move;

/// Consecutive moves, during which the blank stays in a rectangle small enough for a beam.
pub(super) struct Stretch {
    pub(super) moves: Range<usize>,
    size: Point,
    /// Where in the rectangle the blank ends.
    home: Point,
}

impl Stretch {
    /// The puzzle that these moves of `solution` solve.
    pub(super) fn grid(&self, solution: &[Move]) -> Grid {
        Grid::solved_by(self.size, self.home, &solution[self.moves.clone()])
    }
}

/// Cuts a solution into stretches from its end, the first of at most `first` moves and the others
/// of at most `length`.
pub(super) fn cut(solution: &[Move], first: usize, length: usize) -> impl Iterator<Item = Stretch> {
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
        (!moves.is_empty()).then(|| Stretch { moves, size: size(low, high), home: low * -1 })
    })
}

/// `solution` with each of these stretches of it, which do not overlap, replaced by its shortcut.
pub(super) fn splice(
    solution: &[Move],
    mut shortcuts: Vec<(Range<usize>, Vec<Move>)>,
) -> Vec<Move> {
    shortcuts.sort_by_key(|(stretch, _)| stretch.start);
    let (mut moves, mut done) = (Vec::with_capacity(solution.len()), 0);
    for (stretch, shortcut) in &shortcuts {
        let steps = solution[done..stretch.start].iter().chain(shortcut);
        steps.for_each(|&step| append(&mut moves, step));
        done = stretch.end;
    }
    solution[done..].iter().for_each(|&step| append(&mut moves, step));
    moves
}
