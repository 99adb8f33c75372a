//! What a move does to the score, in four parts of a few table lookups each.
//!
//! They are inlined for one move at a time, which turns all their offsets into constants. `at` is
//! always the blank's index in `boards`, and `blank` its index within its own board.

use std::array;
use std::hint::select_unpredictable;

use super::cells::{Cell, Strides, Way};
use super::features::{self, BLANK, Class, Geometry, opposite};
use super::weights::{WINDOW_UNIT, Weights, place};
use crate::npuzzle::large::point::Point;
use crate::npuzzle::moves::Move;

/// What is known of one cell of every board.
#[derive(Clone, Copy, Default)]
struct Site {
    /// By class, the weight of what lies here, and of the tile that belongs here.
    weights: [i16; 32],
    dual_weights: [i16; 32],
    point: Point,
    /// A bit for each move that the blank can make from here.
    legal_moves: u8,
}

pub struct Scorer<'a> {
    weights: &'a Weights,
    size: Point,
    strides: Strides,
    sites: Vec<Site>,
}

impl<'a> Scorer<'a> {
    pub fn bytes(size: Point) -> usize {
        Strides::new(size).board * size_of::<Site>()
    }

    /// `noise` is added to the weights of tiles, so that beams go different ways.
    pub fn new(geometry: Geometry, weights: &'a Weights, mut noise: impl FnMut() -> i16) -> Self {
        let (size, strides) = (geometry.size, Strides::new(geometry.size));
        let mut sites = vec![Site::default(); strides.board];
        for point in size.cells() {
            let site = &mut sites[strides.shift(0, point)];
            for class in (0..BLANK).filter(|&class| class != features::HOME) {
                let at = usize::from(class);
                site.weights[at] = weights.sum(geometry.of_tile(point, class)) + noise();
                site.dual_weights[at] = weights.sum(geometry.of_goal(point, class));
            }
            site.weights[usize::from(BLANK)] = weights.sum([geometry.of_blank(point)]);
            let legal = Move::ALL.map(|step| u8::from(size.contains(point + step)) << step as u8);
            (site.point, site.legal_moves) = (point, legal.iter().sum());
        }
        Self { weights, size, strides, sites }
    }

    #[inline(always)]
    pub fn legal_moves(&self, blank: usize) -> u8 {
        self.sites[blank].legal_moves
    }

    /// Makes the move on one board.
    #[inline(always)]
    pub fn slide(&self, board: &mut [Cell], blank: usize, step: Move) {
        let from = self.strides.shift(blank, step);
        let way = board[from].way.after(step);
        let class = self.weights.classes[way.index()];
        (board[blank].way, board[blank].class) = (way, class);
        (board[from].way, board[from].class) = (Way::NONE, BLANK);
        board[self.strides.shift(blank, way.point())].dual_class = opposite(class);
    }

    /// The change in the weights of the blank and of `tile`, which slides.
    #[inline(always)]
    pub fn tile(&self, blank: usize, tile: Cell, step: Move) -> i32 {
        let Weights { classes, ways, .. } = self.weights;
        let (to, from) = (&self.sites[blank], &self.sites[self.strides.shift(blank, step)]);
        let on = |site: &Site, class: Class| i32::from(site.weights[usize::from(class) % 32]);
        let (before, after) = (tile.way.index(), tile.way.after(step).index());
        let way = i32::from(ways[after].wrapping_sub(ways[before]));
        way + on(to, classes[after]) - on(from, tile.class) + on(from, BLANK) - on(to, BLANK)
    }

    /// The change in the weights of the six windows that hold the tile or the blank.
    #[inline(always)]
    pub fn windows(&self, boards: &[Cell], at: usize, step: Move) -> i32 {
        match step {
            Move::Up => self.windows_within::<4, 3>(boards, at, (2, 1), (1, 1), step),
            Move::Down => self.windows_within::<4, 3>(boards, at, (1, 1), (2, 1), step),
            Move::Left => self.windows_within::<3, 4>(boards, at, (1, 2), (1, 1), step),
            Move::Right => self.windows_within::<3, 4>(boards, at, (1, 1), (1, 2), step),
        }
    }

    /// The windows fill a rectangle, which has the blank on `blank` and the tile on `tile`.
    #[inline(always)]
    fn windows_within<const ROWS: usize, const COLUMNS: usize>(
        &self,
        boards: &[Cell],
        at: usize,
        blank: (usize, usize),
        tile: (usize, usize),
        step: Move,
    ) -> i32 {
        let Weights { classes, windows, beside_blank, .. } = self.weights;
        let corner = at - blank.0 * self.strides.row - blank.1;
        let before = self.rectangle::<ROWS, COLUMNS>(boards, corner, |cell| cell.class);
        let mut after = before;
        let way = boards[self.strides.shift(at, step)].way.after(step);
        after[blank.0][blank.1] = classes[way.index()];

        let mut change = 0;
        for row in 0..ROWS - 1 {
            for column in 0..COLUMNS - 1 {
                let weight = |classes: &[[Class; COLUMNS]; ROWS], blank: (usize, usize)| {
                    let (top, bottom) = (&classes[row][column..], &classes[row + 1][column..]);
                    let [a, b, c, d] = [top[0], top[1], bottom[0], bottom[1]];
                    i32::from(match (blank.0.wrapping_sub(row), blank.1.wrapping_sub(column)) {
                        (0, 0) => beside_blank[0][place([b, c, d])],
                        (0, 1) => beside_blank[1][place([a, c, d])],
                        (1, 0) => beside_blank[2][place([a, b, d])],
                        (1, 1) => beside_blank[3][place([a, b, c])],
                        _ => windows[place([a, b, c, d])],
                    })
                };
                change += weight(&after, tile) - weight(&before, blank);
            }
        }
        change * i32::from(WINDOW_UNIT)
    }

    /// The change around the tile's goal, for a move that changes its class.
    #[inline(always)]
    pub fn dual(&self, boards: &[Cell], at: usize, blank: usize, step: Move) -> i32 {
        let way = boards[self.strides.shift(at, step)].way.after(step);
        let site = &self.sites[self.strides.shift(blank, way.point())];
        let corner = self.strides.shift(at, way.point()) - self.strides.row - 1;
        let [[a, b, c], [d, before, e], [f, g, h]] =
            self.rectangle(boards, corner, |cell| cell.dual_class);
        let weight = |own: Class| {
            let window = |classes| i32::from(self.weights.windows[place(classes)]);
            let above = window([a, b, d, own]) + window([b, c, own, e]);
            let below = window([d, own, f, g]) + window([own, e, g, h]);
            (above + below) * i32::from(WINDOW_UNIT)
                + i32::from(site.dual_weights[usize::from(own) % 32])
        };
        weight(opposite(self.weights.classes[way.index()])) - weight(before)
    }

    /// The change in the weight of conflicts, for a move onto or off the tile's goal line.
    #[inline(always)]
    pub fn conflicts(&self, boards: &[Cell], at: usize, blank: usize, step: Move) -> i32 {
        // The line lies across the move.
        let along = if matches!(step, Move::Up | Move::Down) { Move::Right } else { Move::Down };
        let own = self.sites[blank].point.dot(along.into()) as usize;
        let (from, stride) = (self.strides.shift(at, step), self.strides.shift(0, along));
        let [off, to_go] = boards[from].way.split(step);
        let (leaves, goal) = (off == Way::ZERO, to_go.wrapping_add(own as u8));
        let first = select_unpredictable(leaves, from, at) - own * stride;
        let weights = (0..self.size.dot(along.into()) as usize).map(|position| {
            let [off, to_go] = boards[first + position * stride].way.split(step);
            let gap = to_go.wrapping_add(position as u8).wrapping_sub(goal);
            let gap = select_unpredictable(off == Way::ZERO, gap, 0);
            i32::from(self.weights.conflicts[usize::from(position > own)][usize::from(gap)])
        });
        select_unpredictable(leaves, -1, 1) * weights.sum::<i32>()
    }

    #[inline(always)]
    fn rectangle<const ROWS: usize, const COLUMNS: usize>(
        &self,
        boards: &[Cell],
        corner: usize,
        class: impl Fn(&Cell) -> Class,
    ) -> [[Class; COLUMNS]; ROWS] {
        let mut classes = [[0; COLUMNS]; ROWS];
        for (row, classes) in classes.iter_mut().enumerate() {
            let cells = &boards[corner + row * self.strides.row..][..COLUMNS];
            *classes = array::from_fn(|column| class(&cells[column]));
        }
        classes
    }
}
