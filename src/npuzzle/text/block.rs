//! Cuts a block of equally wide rows into boards.

use std::collections::HashSet;

use super::error::ParseError;
use super::scan::Row;
use super::token::Cell;
use crate::npuzzle::board::Board;

const MAX_SIDE: usize = Board::MAX_SIDE;

/// Rows and columns.
pub(super) type Shape = (usize, usize);

/// One or more consecutive rows of one width, holding only numbers.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) cells: &'a [Cell],
    pub(super) rows: &'a [Row],
    /// Whether the number of cells may stand for the blank, because no neighbouring board has a
    /// written blank.
    highest_is_blank: bool,
}

impl<'a> Block<'a> {
    pub(super) fn new(cells: &'a [Cell], rows: &'a [Row]) -> Self {
        let block = Self { cells, rows, highest_is_blank: false };
        Self { highest_is_blank: !block.has_blank(), ..block }
    }

    pub(super) fn line(self) -> u32 {
        self.rows[0].line
    }

    pub(super) fn width(self) -> usize {
        self.rows[0].width()
    }

    pub(super) fn with(self, rows: &'a [Row]) -> Self {
        Self { rows, ..self }
    }

    /// Each number with its line.
    fn placed(self) -> impl Iterator<Item = (u32, u32)> {
        self.rows.iter().flat_map(move |row| {
            self.cells[row.range()].iter().filter_map(|cell| match cell {
                Cell::Number(number) => Some((*number, row.line)),
                _ => None,
            })
        })
    }

    pub(super) fn numbers(self) -> impl Iterator<Item = u32> {
        self.placed().map(|(number, _)| number)
    }

    pub(super) fn has_blank(self) -> bool {
        self.numbers().any(|number| number == 0)
    }

    /// The number of boards: the median of the counts of 0, 1 and 2. Counting only blanks would
    /// report a mistyped blank as a board cut in two.
    #[inline]
    pub(super) fn board_count(self) -> usize {
        let mut counts = [0; 3];
        for number in self.numbers().filter(|&number| number < 3) {
            counts[number as usize] += 1;
        }
        counts.sort_unstable();
        counts[1].max(1)
    }

    /// The boards, each with its first line.
    #[inline]
    pub(super) fn boards(self, size: Option<Shape>) -> Result<Vec<(Board, u32)>, ParseError> {
        // Empty lines may separate boards of different heights, or merely space the rows out.
        let mut boards = Vec::new();
        let mut paragraphs = self.rows.chunk_by(|_, row| !row.after_gap);
        let Err(apart) = paragraphs.try_for_each(|rows| self.with(rows).cut(size, &mut boards))
        else {
            return Ok(boards);
        };
        boards.clear();
        match self.cut(size, &mut boards) {
            Ok(()) => Ok(boards),
            // The reading that got further is likelier the one that was meant.
            Err(together) if together.line() > apart.line() => Err(together),
            Err(_) => Err(apart),
        }
    }

    /// Cuts the block into boards of one height.
    #[inline]
    fn cut(self, size: Option<Shape>, boards: &mut Vec<(Board, u32)>) -> Result<(), ParseError> {
        let count = self.board_count();
        let height = self.rows.len().div_ceil(count);
        let is_even = height * count == self.rows.len();
        for rows in self.rows.chunks(height) {
            let block = self.with(rows);
            match block.board(size) {
                Ok(board) if rows.len() == height => boards.push((board, block.line())),
                _ if self.is_side_by_side(count) => {
                    let cause = "two boards side by side; put one below the other";
                    return Err(ParseError::at(self.line(), cause));
                }
                _ if self.is_numbered_list() => {
                    let cause = format!(
                        "{} cells make no square; if the first number only names the board, \
                         end it with a colon",
                        self.width()
                    );
                    return Err(ParseError::at(self.line(), cause));
                }
                // A square with one blank at most is one board, however often its tiles repeat.
                _ if block.line() == self.line() && self.is_one_square() => {
                    return self.board(size).map(|board| boards.push((board, self.line())));
                }
                Err(error) if is_even => return Err(error),
                _ => return Err(self.uneven(count, block.line())),
            }
        }
        Ok(())
    }

    fn uneven(self, count: usize, line: u32) -> ParseError {
        let cause = format!(
            "the {} rows from line {} do not make {count} boards of one height; \
             look for a missing row, or put an empty line between the boards",
            self.rows.len(),
            self.line()
        );
        ParseError::at(line, cause)
    }

    #[inline]
    fn is_one_square(self) -> bool {
        self.rows.len() == self.width() && self.numbers().filter(|&tile| tile == 0).count() <= 1
    }

    #[inline]
    fn is_side_by_side(self, count: usize) -> bool {
        let width = self.width();
        if count < 2 || !width.is_multiple_of(count) {
            return false;
        }
        let is_leftmost = |(index, tile)| (index % width < width / count).then_some(tile);
        is_permutation(self.numbers().enumerate().filter_map(is_leftmost))
    }

    /// Whether the first row is a number and then a square board, as in `1. 283104765`.
    #[inline]
    fn is_numbered_list(self) -> bool {
        square_side(self.width() - 1).is_some_and(|side| side > 2)
            && is_permutation(self.with(&self.rows[..1]).numbers().skip(1))
    }

    /// The block as exactly one board.
    #[inline]
    fn board(self, size: Option<Shape>) -> Result<Board, ParseError> {
        let fault = |cause| ParseError::at(self.line(), cause);
        let cells = (self.rows.len() * self.width()) as u32;
        let blank = match self.has_blank() {
            true => 0,
            false
                if self.highest_is_blank && self.lacks_only_blank() && self.shape(size).is_ok() =>
            {
                cells
            }
            false => return Err(self.no_blank()),
        };
        let (rows, cols) = self.shape(size).map_err(fault)?;
        check_shape((rows, cols)).map_err(fault)?;
        let tiles = self.numbers().map(|number| if number == blank { 0 } else { number });
        let tiles = tiles.map(|tile| u16::try_from(tile).unwrap_or(u16::MAX));
        Board::new(rows, cols, tiles).map_err(|error| {
            self.wrong_tile((rows, cols)).unwrap_or_else(|| fault(error.to_string()))
        })
    }

    fn shape(self, size: Option<Shape>) -> Result<Shape, String> {
        let written @ (height, width) = (self.rows.len(), self.width());
        let cells = height * width;
        let is_flat = height == 1 || width == 1;
        match size {
            Some(size @ (rows, cols)) if size == written || is_flat && rows * cols == cells => {
                Ok(size)
            }
            Some((rows, cols)) if is_flat => {
                Err(format!("the size says {rows}x{cols}, but the board has {cells} cells"))
            }
            Some((rows, cols)) => Err(format!(
                "the size says {rows}x{cols} (rows x columns), but the board is {height}x{width}"
            )),
            None if !is_flat => Ok(written),
            None => square_side(cells).map(|side| (side, side)).ok_or_else(|| {
                format!(
                    "{cells} cells make no square; look for a missing tile, or give the shape by \
                     writing one row to a line or a size line such as 2x3"
                )
            }),
        }
    }

    /// Whether the tiles run from 1 to the number of cells.
    #[inline]
    fn lacks_only_blank(self) -> bool {
        is_permutation(self.numbers().map(|tile| tile.wrapping_sub(1)))
    }

    #[inline]
    fn no_blank(self) -> ParseError {
        let cells = self.rows.len() * self.width();
        let mut seen = HashSet::new();
        if let Some((tile, line)) = self.placed().find(|&(tile, _)| !seen.insert(tile)) {
            return ParseError::at(line, format!("tile {tile} is repeated, and there is no blank"));
        }
        match self.placed().max() {
            Some((largest, line))
                if largest as usize == cells && square_side(cells + 1).is_none() =>
            {
                ParseError::at(line, format!("no blank; if {largest} stands for it, write 0"))
            }
            Some((largest, line)) if largest >= 100 && cells <= 4 => ParseError::at(
                line,
                format!("no blank, and {largest} is too large; put spaces between the tiles"),
            ),
            _ => ParseError::at(self.line(), "no blank; write 0 where it is"),
        }
    }

    /// The first tile that is too large or repeated.
    #[inline]
    fn wrong_tile(self, (rows, cols): Shape) -> Option<ParseError> {
        let cells = rows * cols;
        let mut seen = vec![false; cells];
        let mut first = None;
        for (tile, line) in self.placed() {
            match seen.get_mut(tile as usize) {
                Some(seen @ false) => *seen = true,
                _ => first = first.or(Some((tile, line))),
            }
        }
        let (tile, line) = first?;
        let missing = seen.iter().position(|seen| !seen)?;
        let cause = match tile as usize {
            0 => "there is a second blank".to_owned(),
            tile if tile < cells => format!("tile {tile} is repeated"),
            tile => format!("tile {tile} is too large for a {rows}x{cols} board"),
        };
        Some(ParseError::at(line, format!("{cause}, and {missing} is missing")))
    }
}

fn is_permutation(tiles: impl Iterator<Item = u32>) -> bool {
    let mut tiles: Vec<u32> = tiles.collect();
    tiles.sort_unstable();
    tiles.iter().copied().eq(0..tiles.len() as u32)
}

pub(super) fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells)
}

pub(super) fn check_shape((rows, cols): Shape) -> Result<(), String> {
    if rows > MAX_SIDE || cols > MAX_SIDE {
        Err(format!("{rows}x{cols} is too large: a board has at most {MAX_SIDE} rows and columns"))
    } else if rows * cols < 2 {
        Err("a board needs two cells at least".to_owned())
    } else {
        Ok(())
    }
}
