//! Path planning on maps.

mod edits;
mod graphs;
mod picture;
mod published;
mod reach;
mod search;
mod sight;
mod text;
mod units;

use statewalk::grid::{Cell, Grid, Movement};

const MOVEMENTS: [Movement; 4] =
    [Movement::Four, Movement::Eight, Movement::CutCorners, Movement::Squeeze];

/// A seeded source of grids and cells.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// One side is on either side of the end of a byte, a scan or a word.
    fn grid(&mut self) -> Grid {
        let long =
            self.pick(&[1, 7, 8, 9, 55, 56, 57, 58, 63, 64, 65, 111, 112, 113, 127, 128, 129]);
        let short = self.pick(&[1, 2, 3, 5, 12, 30, 60]);
        let (width, height) = self.pick(&[(long, short), (short, long)]);
        let per_mille = self.pick(&[0, 3, 20, 100, 250, 400]);
        Grid::new(width, height, |cell| cell == (0, 0) || self.below(1000) >= per_mille).unwrap()
    }

    fn cell(&mut self, grid: &Grid) -> Cell {
        (self.below(grid.width()), self.below(grid.height()))
    }

    fn free_cell(&mut self, grid: &Grid) -> Cell {
        (0..99).map(|_| self.cell(grid)).find(|&cell| grid.is_free(cell)).unwrap_or((0, 0))
    }

    /// Blocks or frees a cell, or a stretch of a row or column. `(0, 0)` stays free.
    fn edit(&mut self, grid: &mut Grid) {
        let ((x, y), is_free) = (self.cell(grid), self.below(2) == 0);
        let ((dx, dy), length) = (self.pick(&[(1, 0), (0, 1)]), self.pick(&[1, 1, 5, 200]));
        for cell in (0..length).map(|step| (x + dx * step, y + dy * step)) {
            if cell != (0, 0) && cell.0 < grid.width() && cell.1 < grid.height() {
                if is_free { grid.unblock(cell) } else { grid.block(cell) }.unwrap();
                assert_eq!(grid.is_free(cell), is_free);
            }
        }
    }

    fn add_terrain(&mut self, grid: &mut Grid) {
        for _ in 0..grid.width() * grid.height() / 2 {
            grid.set_cost(self.cell(grid), self.pick(&[0.25, 1.0, 1.5, 9.0])).unwrap();
        }
    }
}

fn is_close(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-9 * right
}
