//! Cells of a rectangle, and a value for each.

use std::ops::{Add, Index, IndexMut, Mul, Sub};

use crate::npuzzle::moves::Move;

/// A cell, or the offset from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub row: i16,
    pub column: i16,
}

impl Point {
    pub const fn new(row: i16, column: i16) -> Self {
        Self { row, column }
    }

    /// The Manhattan distance.
    #[inline]
    pub fn distance(self, other: Self) -> i32 {
        i32::from((self.row - other.row).abs() + (self.column - other.column).abs())
    }

    #[inline]
    pub fn dot(self, other: Self) -> i32 {
        i32::from(self.row) * i32::from(other.row)
            + i32::from(self.column) * i32::from(other.column)
    }

    /// Combines the rows, and the columns.
    #[inline]
    pub fn zip(self, other: Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        Self::new(combine(self.row, other.row), combine(self.column, other.column))
    }

    pub fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }

    /// The number of cells in a rectangle of this size.
    pub fn area(self) -> usize {
        self.row as usize * self.column as usize
    }

    /// Whether a rectangle of this size has the cell `point`.
    #[inline]
    pub fn contains(self, point: Self) -> bool {
        (0..self.row).contains(&point.row) && (0..self.column).contains(&point.column)
    }

    /// The cells of a rectangle of this size, row by row.
    pub fn cells(self) -> impl Iterator<Item = Self> {
        (0..self.row).flat_map(move |row| (0..self.column).map(move |column| Self { row, column }))
    }

    /// The place of `point` among [`cells`](Self::cells).
    #[inline]
    pub fn number(self, point: Self) -> usize {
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
pub struct Field<T> {
    pub size: Point,
    pub values: Vec<T>,
}

impl<T> Field<T> {
    pub fn new(size: Point, value: impl FnMut(Point) -> T) -> Self {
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
