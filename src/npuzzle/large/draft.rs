//! A solution with a gap in it, which can be moved to any point of the solution.

use super::permutation::{Permutation, append, append_all};
use super::point::Point;
use crate::npuzzle::moves::Move;

/// The moves `before`, then any solution of `gap`, then the moves `after` solve the board.
#[derive(Clone)]
pub struct Draft {
    before: Vec<Move>,
    pub gap: Permutation,
    /// The last move comes first.
    after: Vec<Move>,
}

impl Draft {
    pub fn new(board: Permutation) -> Self {
        Self { before: Vec::new(), gap: board, after: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.before.len() + self.after.len()
    }

    /// Makes a move at the start of the gap.
    pub fn play(&mut self, step: Move) {
        self.gap.slide(step);
        append(&mut self.before, step);
    }

    /// Widens the gap by up to `before` moves at its start and `after` moves at its end.
    pub fn erase(&mut self, before: usize, after: usize) {
        for step in self.before.drain(self.before.len().saturating_sub(before)..).rev() {
            self.gap.slide(step.opposite());
        }
        for step in self.after.drain(self.after.len().saturating_sub(after)..).rev() {
            self.gap.slide_goal(step);
        }
    }

    /// Shifts the gap one move later, unless it is at the end. The blank must be at its goal.
    pub fn advance(&mut self) -> bool {
        let Some(step) = self.after.pop() else { return false };
        self.gap.slide_goal(step);
        self.play(step);
        true
    }

    /// Shifts the gap to the start. The blank must be at its goal.
    pub fn rewind(&mut self) {
        while let Some(step) = self.before.pop() {
            self.gap.slide(step.opposite());
            self.gap.slide_goal(step.opposite());
            append(&mut self.after, step);
        }
    }

    /// Shifts the gap to where the blank comes nearest to `cell`. The blank must be at its goal.
    pub fn seek(&mut self, cell: Point) {
        self.rewind();
        let (mut blank, mut nearest) = (self.gap.blank, (self.gap.blank.distance(cell), 0));
        for (moves, &step) in (1..).zip(self.after.iter().rev()) {
            blank = blank + step;
            nearest = nearest.min((blank.distance(cell), moves));
        }
        (0..nearest.1).for_each(|_| _ = self.advance());
    }

    /// All the moves, which are a solution once the gap is solved.
    pub fn into_moves(mut self) -> Vec<Move> {
        self.after.reverse();
        append_all(&mut self.before, &self.after);
        self.before
    }
}
