//! A square of the map, split into the parts that are connected within it.

use super::bitmap::{Bitmap, SPAN};
use super::cell::Cell;
use super::movement::Movement;
use super::union_find::UnionFind;
use crate::bits::ones;

/// The side of a chunk, so that each of its rows is one word.
pub(super) const SIDE: u32 = SPAN;

/// The top left cell of the chunk that holds a cell.
pub(super) fn corner_of((x, y): Cell) -> Cell {
    (x / SIDE * SIDE, y / SIDE * SIDE)
}

/// Parts are found by joining *runs*, the stretches of free cells in a row.
pub(super) struct Chunk {
    corner: Cell,
    /// A bit for each free cell.
    rows: [u64; SIDE as usize],
    /// How many runs lie above each row.
    runs_above: [u16; SIDE as usize],
    /// The part of each run. Parts are numbered from zero.
    parts: Vec<u16>,
    pub(super) part_count: u16,
    /// One entry for each opening in the border: a part, and a cell outside the chunk that the part
    /// has a step to.
    pub(super) exits: Vec<(u16, Cell)>,
}

impl Chunk {
    #[inline]
    pub(super) fn new(map: &Bitmap, movement: Movement, corner: Cell) -> Self {
        let size = (SIDE.min(map.width - corner.0), SIDE.min(map.height - corner.1));
        let (mut rows, mut runs_above, mut runs) = ([0; _], [0; _], 0);
        for y in 0..size.1 {
            let row = map.rightwards(map.bit((corner.0, corner.1 + y)))[1] & ((1 << size.0) - 1);
            (rows[y as usize], runs_above[y as usize]) = (row, runs);
            runs += run_starts(row).count_ones() as u16;
        }
        let (parts, exits) = Default::default();
        let mut chunk = Self { corner, rows, runs_above, parts, part_count: 0, exits };
        chunk.find_parts(runs.into(), movement);
        chunk.find_exits(map, movement, size);
        chunk
    }

    /// The part of a free cell of this chunk.
    pub(super) fn part(&self, (x, y): Cell) -> u16 {
        self.parts[self.run(x - self.corner.0, y - self.corner.1) as usize]
    }

    /// The part, first cell and last column of each run.
    pub(super) fn runs(&self) -> impl Iterator<Item = (u16, Cell, u32)> {
        let (left, top) = self.corner;
        let runs = (top..).zip(self.rows).flat_map(move |(y, row)| {
            let last = move |x: u32| left + x + (row >> x).trailing_ones() - 1;
            ones(run_starts(row)).map(|x| x as u32).map(move |x| ((left + x, y), last(x)))
        });
        self.parts.iter().zip(runs).map(|(&part, (first, last))| (part, first, last))
    }

    fn run(&self, x: u32, y: u32) -> u32 {
        let so_far = run_starts(self.rows[y as usize]) << (63 - x);
        u32::from(self.runs_above[y as usize]) + so_far.count_ones() - 1
    }

    #[inline]
    fn find_parts(&mut self, runs: u32, movement: Movement) {
        // Any other diagonal step could be made as two straight ones.
        let shifts: &[i32] = if movement == Movement::Squeeze { &[-1, 0, 1] } else { &[0] };
        let mut sets = UnionFind::new(runs);
        for (y, pair) in (1..).zip(self.rows.windows(2)) {
            for &dx in shifts {
                let contacts = pair[1] & pair[0] << 1 >> (1 + dx);
                for x in ones(run_starts(contacts)).map(|x| x as u32) {
                    sets.join(self.run(x.wrapping_add_signed(dx), y - 1), self.run(x, y));
                }
            }
        }
        let mut by_root = vec![None; runs as usize];
        for run in 0..runs {
            let part = *by_root[sets.root(run) as usize].get_or_insert(self.part_count);
            self.part_count = self.part_count.max(part + 1);
            self.parts.push(part);
        }
    }

    #[inline]
    fn find_exits(&mut self, map: &Bitmap, movement: Movement, (width, height): (u32, u32)) {
        // Only under `Squeeze` can a diagonal step reach a cell that straight steps cannot.
        let movement = if movement == Movement::Squeeze { movement } else { Movement::Four };
        let rows = [0, height - 1].into_iter().flat_map(|y| (0..width).map(move |x| (x, y)));
        let columns = [0, width - 1].into_iter().flat_map(|x| (0..height).map(move |y| (x, y)));
        let mut last = None;
        for cell in rows.chain(columns).map(|(x, y)| (self.corner.0 + x, self.corner.1 + y)) {
            let steps = movement.exits(map.around(cell)).map(|direction| direction.walk(cell, 1));
            for next in steps.filter(|&next| corner_of(next) != self.corner) {
                let exit = (self.part(cell), next);
                if !last.replace(exit).is_some_and(|last| is_same_gap(last, exit)) {
                    self.exits.push(exit);
                }
            }
        }
    }
}

/// Whether two exits are sure to join the same two parts.
fn is_same_gap((part, cell): (u16, Cell), (other_part, other): (u16, Cell)) -> bool {
    let distance = cell.0.abs_diff(other.0) + cell.1.abs_diff(other.1);
    part == other_part && distance <= 1 && corner_of(cell) == corner_of(other)
}

fn run_starts(row: u64) -> u64 {
    row & !(row << 1)
}
