//! A puzzle as one mutable board, where each tile is known only by the cell it must reach.

use super::point::{Field, Point};
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;

#[derive(Clone, Debug)]
pub struct Permutation {
    /// For each cell, the goal cell of the tile or blank on it.
    pub goals: Field<Point>,
    pub blank: Point,
}

impl Permutation {
    #[inline]
    pub fn new(puzzle: &NPuzzle) -> Self {
        let (start, goal) = (puzzle.start(), puzzle.goal());
        let size = Point::new(start.rows() as i16, start.cols() as i16);
        let mut homes = vec![Point::default(); size.area()];
        size.cells().zip(goal.tiles()).for_each(|(cell, tile)| homes[usize::from(tile)] = cell);
        let values = start.tiles().map(|tile| homes[usize::from(tile)]).collect();
        let blank = size.cells().zip(start.tiles()).find(|&(_, tile)| tile == 0);
        Self { goals: Field { size, values }, blank: blank.expect("every board has a blank").0 }
    }

    /// The board that `moves` solve, leaving the blank at `home`.
    pub fn solved_by(size: Point, home: Point, moves: &[Move]) -> Self {
        let mut board = Self { goals: Field::new(size, |cell| cell), blank: home };
        moves.iter().rev().for_each(|step| board.slide(step.opposite()));
        board
    }

    /// The same puzzle with start and goal exchanged.
    pub fn reversed(&self) -> Self {
        let mut goals = self.goals.clone();
        self.size().cells().for_each(|cell| goals[self.goals[cell]] = cell);
        Self { goals, blank: self.home() }
    }

    /// The rectangle of `size` from `corner`, which holds the blank. A tile whose goal is outside
    /// gets as its goal the next cell of its cycle that is inside.
    pub fn cropped(&self, corner: Point, size: Point) -> Self {
        let goals = Field::new(size, |cell| {
            let mut goal = self.goals[cell + corner];
            while !size.contains(goal - corner) {
                goal = self.goals[goal];
            }
            goal - corner
        });
        Self { goals, blank: self.blank - corner }
    }

    #[inline]
    pub fn size(&self) -> Point {
        self.goals.size
    }

    /// Where the blank must go.
    pub fn home(&self) -> Point {
        self.goals[self.blank]
    }

    /// The sum of the tiles' Manhattan distances.
    #[inline]
    pub fn distance(&self) -> i32 {
        let row_distance = |(row, goals): (i16, &[Point])| -> i32 {
            (0..).zip(goals).map(|(column, &goal)| Point { row, column }.distance(goal)).sum()
        };
        let rows = (0..).zip(self.goals.values.chunks(self.size().column as usize));
        rows.map(row_distance).sum::<i32>() - self.blank.distance(self.home())
    }

    #[inline]
    pub fn slide(&mut self, step: Move) {
        let (size, next) = (self.size(), self.blank + step);
        self.goals.values.swap(size.number(self.blank), size.number(next));
        self.blank = next;
    }

    /// Makes `step` on the goal board instead of this one.
    pub fn slide_goal(&mut self, step: Move) {
        self.swap_goals(self.home(), self.home() + step);
    }

    /// Exchanges what belongs on two cells.
    pub fn swap_goals(&mut self, first: Point, second: Point) {
        let [first, second] = [first, second].map(|goal| {
            let mut cell = goal;
            while self.goals[cell] != goal {
                cell = self.goals[cell];
            }
            self.size().number(cell)
        });
        self.goals.values.swap(first, second);
    }

    /// The cells of the misplaced tiles, in cycles in which each cell is followed by its tile's goal.
    pub fn cycles(&self) -> Vec<Vec<Point>> {
        let (mut goals, mut cycles) = (self.goals.clone(), Vec::new());
        for mut cell in self.size().cells() {
            let mut cycle = Vec::new();
            while goals[cell] != cell {
                cycle.push(cell);
                cell = std::mem::replace(&mut goals[cell], cell);
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }

    /// How far the tile that `step` from `from` would slide still has to go in the direction of
    /// that slide. It is negative if the slide takes the tile away from its goal.
    #[inline]
    pub fn gain(&self, from: Point, step: Move) -> i32 {
        let tile = from + step;
        (tile - self.goals[tile]).dot(step.into())
    }
}

/// Adds `step` to `moves`, or takes off the last move if `step` undoes it.
#[inline]
pub fn append(moves: &mut Vec<Move>, step: Move) {
    if moves.pop_if(|last| *last == step.opposite()).is_none() {
        moves.push(step);
    }
}

/// As [`append`], for many steps of which none undoes the one before it.
pub fn append_all(moves: &mut Vec<Move>, steps: &[Move]) {
    let undone =
        steps.iter().take_while(|step| moves.pop_if(|last| *last == step.opposite()).is_some());
    let undone = undone.count();
    moves.extend_from_slice(&steps[undone..]);
}

/// The moves that undo `moves`.
pub fn undo(mut moves: Vec<Move>) -> Vec<Move> {
    moves.reverse();
    moves.iter_mut().for_each(|step| *step = step.opposite());
    moves
}
