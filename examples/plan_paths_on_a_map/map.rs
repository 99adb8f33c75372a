//! A map in the Moving AI format, and a trip across it as a search problem.

use std::f64::consts::SQRT_2;
use std::str::FromStr;

use statewalk::{Heuristic, Problem};

/// A column and a row, counted from the top left.
pub type Cell = (u16, u16);

pub struct Map {
    pub width: u16,
    pub height: u16,
    is_free: Vec<bool>,
}

impl Map {
    pub fn is_free(&self, (x, y): Cell) -> bool {
        x < self.width && y < self.height && self.is_free[self.index((x, y))]
    }

    fn index(&self, (x, y): Cell) -> usize {
        usize::from(y) * usize::from(self.width) + usize::from(x)
    }
}

impl FromStr for Map {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words: Vec<_> = text.split_whitespace().collect();
        let ["type", "octile", "height", height, "width", width, "map", rows @ ..] = &words[..]
        else {
            return Err("a map begins with `type octile`, `height N`, `width N` and `map`".into());
        };
        let side =
            |word: &str| word.parse::<u16>().map_err(|error| format!("side {word}: {error}"));
        let (width, height) = (side(width)?, side(height)?);
        if rows.len() != height.into() || rows.iter().any(|row| row.len() != width.into()) {
            return Err(format!("the map is not {height} rows of {width} cells"));
        }
        let is_free = rows.concat().bytes().map(|cell| matches!(cell, b'.' | b'G')).collect();
        Ok(Self { width, height, is_free })
    }
}

/// Steps go to the eight neighbours, and cut no corners.
pub struct Trip<'a> {
    pub map: &'a Map,
    pub from: Cell,
    pub to: Cell,
}

impl Problem for Trip<'_> {
    type State = Cell;
    type Action = ();
    type Cost = f64;

    fn starts(&self) -> Vec<Cell> {
        Vec::from_iter(self.map.is_free(self.from).then_some(self.from))
    }

    fn is_goal(&self, cell: &Cell) -> bool {
        *cell == self.to
    }

    fn successors(&self, &(x, y): &Cell, mut emit: impl FnMut((), Cell, f64)) {
        // One step before column or row 0 wraps round to a cell that is off the map.
        let free = |cell| Some(cell).filter(|&cell| self.map.is_free(cell));
        let beside = [free((x.wrapping_sub(1), y)), free((x + 1, y))];
        let above_and_below = [free((x, y.wrapping_sub(1))), free((x, y + 1))];
        for &cell in beside.iter().chain(&above_and_below).flatten() {
            emit((), cell, 1.0);
        }
        for &(x, _) in beside.iter().flatten() {
            for &(_, y) in above_and_below.iter().flatten() {
                if self.map.is_free((x, y)) {
                    emit((), (x, y), SQRT_2);
                }
            }
        }
    }

    fn is_known_unsolvable(&self) -> bool {
        !self.map.is_free(self.to)
    }

    // With a dense index, the search finds cells in an array instead of hashing them.
    fn state_count(&self) -> Option<usize> {
        Some(self.map.is_free.len())
    }

    fn state_index(&self, cell: &Cell) -> usize {
        self.map.index(*cell)
    }
}

/// The length of the trip if nothing were in the way.
pub struct Octile;

impl Heuristic<Trip<'_>> for Octile {
    fn estimate(&self, trip: &Trip<'_>, &(x, y): &Cell) -> f64 {
        let (across, down) = (x.abs_diff(trip.to.0), y.abs_diff(trip.to.1));
        f64::from(across.abs_diff(down)) + SQRT_2 * f64::from(across.min(down))
    }
}
