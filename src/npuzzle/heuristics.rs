//! The three textbook heuristics. All are consistent and incremental, and none counts the blank.

use super::board::Board;
use super::moves::Move;
use super::puzzle::NPuzzle;
use super::puzzle::Place;
use crate::heuristic::Heuristic;

/// The number of tiles that are not where they belong.
///
/// ```
/// use statewalk::Heuristic;
/// use statewalk::npuzzle::{Misplaced, NPuzzle};
///
/// let puzzle = NPuzzle::new("0 3/2 1".parse()?, "1 2/3 0".parse()?)?;
/// assert_eq!(Misplaced.estimate(&puzzle, puzzle.start()), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Misplaced;

/// The rows and columns between each tile and where it belongs, summed.
///
/// ```
/// use statewalk::Heuristic;
/// use statewalk::npuzzle::{Manhattan, NPuzzle};
///
/// let puzzle = NPuzzle::new("0 3/2 1".parse()?, "1 2/3 0".parse()?)?;
/// assert_eq!(Manhattan.estimate(&puzzle, puzzle.start()), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Manhattan;

/// [`Manhattan`], plus two moves for each tile that must leave its own row or column to let the
/// others there pass.
///
/// ```
/// use statewalk::Heuristic;
/// use statewalk::npuzzle::{LinearConflict, Manhattan, NPuzzle};
///
/// let puzzle = NPuzzle::new("3 1 2/4 5 0".parse()?, "1 2 3/4 5 0".parse()?)?;
/// assert_eq!(Manhattan.estimate(&puzzle, puzzle.start()), 4);
/// assert_eq!(LinearConflict.estimate(&puzzle, puzzle.start()), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LinearConflict;

/// What a move did to the one tile it moved.
struct Slide {
    tile: u16,
    from: usize,
    to: usize,
}

impl Slide {
    #[inline(always)]
    fn between(parent: &Board, child: &Board) -> Self {
        let from = child.blank();
        Self { tile: parent.tile(from), from, to: parent.blank() }
    }
}

/// Each tile but the blank, and its cell.
fn placed_tiles(board: &Board) -> impl Iterator<Item = (u16, usize)> {
    board.tiles().zip(0..).filter(|&(tile, _)| tile != 0)
}

impl Heuristic<NPuzzle> for Misplaced {
    fn estimate(&self, puzzle: &NPuzzle, board: &Board) -> u32 {
        placed_tiles(board).filter(|&(tile, cell)| puzzle.goal().tile(cell) != tile).count() as u32
    }

    #[inline(always)]
    fn estimate_child(
        &self,
        puzzle: &NPuzzle,
        parent: &Board,
        parent_estimate: u32,
        _: &Move,
        child: &Board,
    ) -> u32 {
        let Slide { tile, from, to } = Slide::between(parent, child);
        let is_home = |cell| u32::from(puzzle.goal().tile(cell) == tile);
        parent_estimate + is_home(from) - is_home(to)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

impl Heuristic<NPuzzle> for Manhattan {
    fn estimate(&self, puzzle: &NPuzzle, board: &Board) -> u32 {
        placed_tiles(board).map(|(tile, cell)| puzzle.distance(tile, cell)).sum()
    }

    #[inline(always)]
    fn estimate_child(
        &self,
        puzzle: &NPuzzle,
        parent: &Board,
        parent_estimate: u32,
        _: &Move,
        child: &Board,
    ) -> u32 {
        if let (Some(parent), Some(child)) = (parent.as_small(), child.as_small()) {
            let (from, to) = (child.blank(), parent.blank());
            let tile = parent.tile(from);
            let [before, after] = [from, to].map(|cell| puzzle.small_distance(tile, cell));
            return parent_estimate + after - before;
        }
        let Slide { tile, from, to } = Slide::between(parent, child);
        parent_estimate + puzzle.distance(tile, to) - puzzle.distance(tile, from)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

impl Heuristic<NPuzzle> for LinearConflict {
    fn estimate(&self, puzzle: &NPuzzle, board: &Board) -> u32 {
        let rows = (0..board.rows() as u8).map(Line::Row);
        let columns = (0..board.cols() as u8).map(Line::Column);
        let detours: u32 = rows.chain(columns).map(|line| line.detours(puzzle, board)).sum();
        Manhattan.estimate(puzzle, board) + detours
    }

    #[inline]
    fn estimate_child(
        &self,
        puzzle: &NPuzzle,
        parent: &Board,
        parent_estimate: u32,
        step: &Move,
        child: &Board,
    ) -> u32 {
        let estimate = Manhattan.estimate_child(puzzle, parent, parent_estimate, step, child);
        // A slide keeps the order of the tiles in the line along which it moves. Among the lines
        // across the move, only the tile's goal line can gain or lose conflicts.
        let Slide { tile, from, to } = Slide::between(parent, child);
        let home = puzzle.home(tile);
        let line = if step.is_vertical() { Line::Row(home.row) } else { Line::Column(home.column) };
        if [from, to].iter().all(|&cell| line.position(puzzle.place(cell)).is_none()) {
            return estimate;
        }
        estimate + line.detours(puzzle, child) - line.detours(puzzle, parent)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
enum Line {
    Row(u8),
    Column(u8),
}

impl Line {
    /// How far along this line `place` is, if it is on it.
    #[inline]
    fn position(self, place: Place) -> Option<u8> {
        match self {
            Self::Row(row) => (place.row == row).then_some(place.column),
            Self::Column(column) => (place.column == column).then_some(place.row),
        }
    }

    /// Two moves for each tile that must step out of this line. Those that stay are a longest
    /// increasing subsequence; counting conflicting pairs instead would overestimate.
    fn detours(self, puzzle: &NPuzzle, board: &Board) -> u32 {
        let (rows, cols) = board.shape();
        let (first, stride, length) = match self {
            Self::Row(row) => (usize::from(row) * cols, 1, cols),
            Self::Column(column) => (usize::from(column), cols, rows),
        };
        let tiles = (0..length).map(|index| board.tile(first + index * stride));
        let homes =
            tiles.filter(|&tile| tile != 0).filter_map(|tile| self.position(puzzle.home(tile)));
        let mut piles = Piles::default();
        homes.map(|position| if piles.place_on_existing(position) { 2 } else { 0 }).sum()
    }
}

/// The top cards of patience sorting, as a set of bits. There is a pile for each member of a
/// longest increasing subsequence.
#[derive(Default)]
struct Piles([u64; 4]);

impl Piles {
    /// Puts `card` on the pile with the lowest top card above it, and returns `true`. If there is
    /// no such pile, starts a new one and returns `false`.
    #[inline]
    fn place_on_existing(&mut self, card: u8) -> bool {
        let (word, bit) = (usize::from(card / 64), 1 << (card % 64));
        self.0[word] |= bit;
        let mut higher = !(bit | (bit - 1));
        for tops in &mut self.0[word..] {
            let above = *tops & higher;
            if above != 0 {
                *tops ^= 1 << above.trailing_zeros();
                return true;
            }
            higher = u64::MAX;
        }
        false
    }
}
