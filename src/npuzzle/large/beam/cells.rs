//! How the beam stores boards: one after another, with walls between them. Each tile is stored as
//! its *way*, the offset from its cell to its goal.

use std::hint::select_unpredictable;

use super::features::{BLANK, Class, WALL, class_of};
use crate::npuzzle::large::permutation::Permutation;
use crate::npuzzle::large::point::Point;
use crate::npuzzle::moves::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The way of the tile on this cell.
    pub way: Way,
    pub class: Class,
    /// The class of the way from here to the tile that belongs here. These are the classes of the
    /// reversed puzzle, which needs the same number of moves, and so gives a second estimate.
    pub dual_class: Class,
}

impl Cell {
    pub const WALL: Self = Self { way: Way::NONE, class: WALL, dual_class: WALL };
}

/// A tile's way to its goal, at a byte for each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way(u16);

impl Way {
    /// The value for a wall or the blank. No tile has it.
    pub const NONE: Self = Self(0);
    /// The byte that stands for an offset of zero.
    pub const ZERO: u8 = 128;

    pub fn new(way: Point) -> Self {
        Self(u16::from_be_bytes(
            [way.row, way.column].map(|way| Self::ZERO.wrapping_add(way as u8)),
        ))
    }

    #[inline(always)]
    pub fn point(self) -> Point {
        let axis = |byte: u16| byte as i16 - i16::from(Self::ZERO);
        Point::new(axis(self.0 >> 8), axis(self.0 & 0xff))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its bytes along the axis of `step`, and across it.
    #[inline(always)]
    pub fn split(self, step: Move) -> [u8; 2] {
        let is_vertical = matches!(step, Move::Up | Move::Down);
        select_unpredictable(is_vertical, self.0, self.0.swap_bytes()).to_be_bytes()
    }

    /// The way once the blank has made `step` into the tile's cell.
    #[inline(always)]
    pub fn after(self, step: Move) -> Self {
        const CHANGES: [i16; 4] = [-256, -1, 1, 256];
        Self(self.0.wrapping_add_signed(CHANGES[step as usize]))
    }

    /// The tile's distance along the axis of `step`, before it and after.
    #[inline(always)]
    pub fn lengths(self, step: Move) -> [i32; 2] {
        let length = |way: Self| i32::from(way.split(step)[0].abs_diff(Self::ZERO));
        [length(self), length(self.after(step))]
    }
}

/// Each row ends with a wall and each board with a row of them, which are also the walls before the
/// next. So every cell has eight neighbours, at fixed offsets.
#[derive(Clone, Copy)]
pub struct Strides {
    /// From one row to the next.
    pub row: usize,
    /// From one board to the next.
    pub board: usize,
}

impl Strides {
    pub fn new(size: Point) -> Self {
        let walled = size + Point::new(1, 1);
        Self { row: walled.column as usize, board: walled.area() }
    }

    /// Where a board begins. The first has walls of its own before it.
    #[inline(always)]
    pub fn start(self, board: usize) -> usize {
        self.row + 1 + board * self.board
    }

    /// The index that lies `way` from `at`.
    #[inline(always)]
    pub fn shift(self, at: usize, way: impl Into<Point>) -> usize {
        let Point { row, column } = way.into();
        at.wrapping_add_signed(isize::from(row) * self.row as isize + isize::from(column))
    }
}

/// The cells of `board`, with its walls.
pub fn walled(board: &Permutation) -> impl Iterator<Item = Cell> {
    let places = board.reversed().goals;
    (board.size() + Point::new(1, 1)).cells().map(move |cell| {
        if !board.size().contains(cell) {
            return Cell::WALL;
        }
        let (way, class) = match board.goals[cell] - cell {
            _ if cell == board.blank => (Way::NONE, BLANK),
            way => (Way::new(way), class_of(way)),
        };
        let dual_class = if cell == board.home() { BLANK } else { class_of(places[cell] - cell) };
        Cell { way, class, dual_class }
    })
}
