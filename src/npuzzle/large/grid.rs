//! A puzzle as one mutable board, where each tile is known only by the cell it must reach.

use std::ops::{Add, Index, IndexMut, Mul, Sub};

use crate::npuzzle::{Move, NPuzzle};

/// A cell, or the way from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point {
    pub(super) row: i16,
    pub(super) column: i16,
}

impl Point {
    pub(super) const fn new(row: i16, column: i16) -> Self {
        Self { row, column }
    }

    /// The Manhattan distance.
    #[inline]
    pub(super) fn distance(self, other: Self) -> i32 {
        i32::from((self.row - other.row).abs() + (self.column - other.column).abs())
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> i32 {
        i32::from(self.row) * i32::from(other.row)
            + i32::from(self.column) * i32::from(other.column)
    }

    /// Combines the rows, and the columns.
    #[inline]
    pub(super) fn zip(self, other: Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        Self::new(combine(self.row, other.row), combine(self.column, other.column))
    }

    pub(super) fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }

    /// The number of cells in a rectangle of this size.
    pub(super) fn area(self) -> usize {
        self.row as usize * self.column as usize
    }

    /// Whether a rectangle of this size has the cell `point`.
    #[inline]
    pub(super) fn contains(self, point: Self) -> bool {
        (0..self.row).contains(&point.row) && (0..self.column).contains(&point.column)
    }

    /// The cells of a rectangle of this size, row by row.
    pub(super) fn cells(self) -> impl Iterator<Item = Self> {
        (0..self.row).flat_map(move |row| (0..self.column).map(move |column| Self { row, column }))
    }

    /// The place of `point` among [`cells`](Self::cells).
    #[inline]
    pub(super) fn number(self, point: Self) -> usize {
        point.row as usize * self.column as usize + point.column as usize
    }
}

impl From<Move> for Point {
    #[inline]
    fn from(step: Move) -> Self {
        const STEPS: [Point; 4] =
            [Point::new(-1, 0), Point::new(0, -1), Point::new(0, 1), Point::new(1, 0)];
        STEPS[step as usize]
    }
}

impl<T: Into<Self>> Add<T> for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: T) -> Self {
        self.zip(other.into(), i16::add)
    }
}

impl<T: Into<Self>> Sub<T> for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: T) -> Self {
        self.zip(other.into(), i16::sub)
    }
}

impl Mul<i16> for Point {
    type Output = Self;

    fn mul(self, factor: i16) -> Self {
        Self::new(self.row * factor, self.column * factor)
    }
}

/// A value for each cell of a rectangle.
#[derive(Clone, Debug)]
pub(super) struct Field<T> {
    size: Point,
    values: Vec<T>,
}

impl<T> Field<T> {
    pub(super) fn new(size: Point, value: impl FnMut(Point) -> T) -> Self {
        Self { size, values: size.cells().map(value).collect() }
    }
}

impl<T> Index<Point> for Field<T> {
    type Output = T;

    #[inline]
    fn index(&self, point: Point) -> &T {
        &self.values[self.size.number(point)]
    }
}

impl<T> IndexMut<Point> for Field<T> {
    #[inline]
    fn index_mut(&mut self, point: Point) -> &mut T {
        &mut self.values[self.size.number(point)]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// For each cell, where what lies on it must go.
    pub(super) goals: Field<Point>,
    pub(super) blank: Point,
}

impl Grid {
    pub(super) fn new(puzzle: &NPuzzle) -> Self {
        let start = puzzle.start();
        let size = Point::new(start.rows() as i16, start.cols() as i16);
        let goals = Field::new(size, |cell| {
            let home = puzzle.home(start.tile(size.number(cell)));
            Point::new(home.row.into(), home.column.into())
        });
        let blank = puzzle.place(start.blank());
        Self { goals, blank: Point::new(blank.row.into(), blank.column.into()) }
    }

    /// The grid that `moves` solve, leaving the blank at `home`.
    pub(super) fn solved_by(size: Point, home: Point, moves: &[Move]) -> Self {
        let mut grid = Self { goals: Field::new(size, |cell| cell), blank: home };
        moves.iter().rev().for_each(|step| grid.slide(step.opposite()));
        grid
    }

    /// The same puzzle with start and goal exchanged.
    pub(super) fn reversed(&self) -> Self {
        let mut goals = self.goals.clone();
        self.size().cells().for_each(|cell| goals[self.goals[cell]] = cell);
        Self { goals, blank: self.home() }
    }

    #[inline]
    pub(super) fn size(&self) -> Point {
        self.goals.size
    }

    /// Where the blank must go.
    pub(super) fn home(&self) -> Point {
        self.goals[self.blank]
    }

    /// The sum of the tiles' Manhattan distances.
    pub(super) fn distance(&self) -> i32 {
        let tiles = self.size().cells().filter(|&cell| cell != self.blank);
        tiles.map(|cell| cell.distance(self.goals[cell])).sum()
    }

    #[inline]
    pub(super) fn slide(&mut self, step: Move) {
        let (size, next) = (self.size(), self.blank + step);
        self.goals.values.swap(size.number(self.blank), size.number(next));
        self.blank = next;
    }

    /// How far the tile that a blank at `from` would slide has yet to go the way it slides:
    /// negative if it would go the wrong way.
    #[inline]
    pub(super) fn gain(&self, from: Point, step: Move) -> i32 {
        let tile = from + step;
        (tile - self.goals[tile]).dot(step.into())
    }
}

/// Adds `step` to `moves`, or takes off the last move if `step` undoes it.
#[inline]
pub(super) fn append(moves: &mut Vec<Move>, step: Move) {
    if moves.pop_if(|last| *last == step.opposite()).is_none() {
        moves.push(step);
    }
}

/// The moves that undo `moves`.
pub(super) fn undo(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|step| step.opposite()).collect()
}
