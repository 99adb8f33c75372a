//! A board's cells as the bits of one word, and its symmetries.

use crate::bits::ones;

/// The most cells that a board with tables can have.
pub(crate) const MAX_CELLS: usize = 25;

/// A set of cells: bit `row * cols + col` for each.
pub(crate) type Cells = u32;

/// How many members of `cells` come before the one cell in `cell`.
#[inline(always)]
pub(crate) fn count_before(cells: Cells, cell: Cells) -> usize {
    (cells & cell.wrapping_sub(1)).count_ones() as usize
}

/// The shape of a board of at most [`MAX_CELLS`] cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shape {
    pub rows: usize,
    pub cols: usize,
    first_column: Cells,
}

impl Shape {
    pub fn new(rows: usize, cols: usize) -> Option<Self> {
        (1..=MAX_CELLS).contains(&rows.checked_mul(cols)?).then(|| Self {
            rows,
            cols,
            first_column: (0..rows).map(|row| 1 << (row * cols)).sum(),
        })
    }

    pub fn len(self) -> usize {
        self.rows * self.cols
    }

    pub fn all(self) -> Cells {
        (1 << self.len()) - 1
    }

    /// The cell above, left of, right of or below `cell`, for `direction` 0 to 3.
    pub fn neighbour(self, cell: usize, direction: usize) -> Option<usize> {
        let (row, col) = (cell / self.cols, cell % self.cols);
        match direction {
            0 => (row > 0).then(|| cell - self.cols),
            1 => (col > 0).then(|| cell - 1),
            2 => (col + 1 < self.cols).then_some(cell + 1),
            _ => (row + 1 < self.rows).then_some(cell + self.cols),
        }
    }

    /// The Manhattan distance between two cells.
    pub fn distance(self, one: usize, other: usize) -> usize {
        let cols = self.cols;
        (one / cols).abs_diff(other / cols) + (one % cols).abs_diff(other % cols)
    }

    /// Every cell that shares a side with one of `cells`.
    #[inline]
    pub fn around(self, cells: Cells) -> Cells {
        let sideways = (cells & !self.first_column) >> 1 | (cells << 1) & !self.first_column;
        (sideways | cells >> self.cols | cells << self.cols) & self.all()
    }

    /// The cells that the blank can reach from `start` without moving any of `tiles`.
    pub fn region(self, tiles: Cells, start: Cells) -> Cells {
        let mut region = start;
        loop {
            let grown = region | self.around(region) & !tiles;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// Every way to slide one of `tiles` into `region`, as the cells `(from, to)`.
    pub fn slides(self, tiles: Cells, region: Cells) -> impl Iterator<Item = (Cells, Cells)> {
        ones(self.around(region) & tiles).flat_map(move |from| {
            ones(self.around(1 << from) & region).map(move |to| (1 << from, 1 << to))
        })
    }

    /// The same shape, turned if need be so that it is no wider than tall.
    pub fn upright(self) -> Self {
        if self.cols > self.rows { self.transposed() } else { self }
    }

    fn transposed(self) -> Self {
        Self::new(self.cols, self.rows).expect("as many cells")
    }

    /// The rotations and reflections that turn this shape into `image`, the identity first.
    pub fn symmetries(self, image: Self) -> impl Iterator<Item = Symmetry> {
        (0..8).filter_map(move |choice| {
            let [flip_rows, flip_cols, transpose] = [1, 2, 4].map(|bit| choice & bit != 0);
            if image != if transpose { self.transposed() } else { self } {
                return None;
            }
            let mut map = [0; MAX_CELLS];
            for (cell, target) in map.iter_mut().enumerate().take(self.len()) {
                let (row, col) = (cell / self.cols, cell % self.cols);
                let row = if flip_rows { self.rows - 1 - row } else { row };
                let col = if flip_cols { self.cols - 1 - col } else { col };
                let (row, col) = if transpose { (col, row) } else { (row, col) };
                *target = (row * image.cols + col) as u8;
            }
            Some(Symmetry(map))
        })
    }
}

/// Where a rotation or reflection sends each cell.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Symmetry([u8; MAX_CELLS]);

impl Symmetry {
    pub fn cell(&self, cell: usize) -> usize {
        self.0[cell].into()
    }

    pub fn cells(&self, cells: Cells) -> Cells {
        ones(cells).map(|cell| 1 << self.cell(cell)).sum()
    }
}
