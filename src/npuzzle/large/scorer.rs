//! The evaluation, laid out for one grid so that a move's effect takes a few dozen table lookups.

use std::hint::select_unpredictable;

use super::features::{self, BLANK, Class, WALL, Weights, boxed};
use super::grid::{Grid, Point};
use crate::npuzzle::Move;

/// A grid of fewer than `N` cells: the number of each cell's goal. The last cell stands for all
/// that lies off the board. `N` is a power of two, so `% N` spares every bounds check.
pub(super) type Goals<const N: usize> = [u8; N];

/// The cells that matter to one move from one cell.
#[derive(Clone, Copy, Default)]
struct Slide {
    /// Four cells in a line: behind the blank, the blank, the tile and beyond the tile.
    line: [u8; 4],
    /// The four cells on each side of those.
    sides: [[u8; 4]; 2],
}

/// What a move changes.
pub(super) struct Change {
    /// Where the blank goes.
    pub(super) blank: u8,
    pub(super) score: i32,
    /// In Manhattan distance: 1 or -1.
    pub(super) distance: i16,
    /// Whether the tile joins or leaves its goal line, so that the score lacks
    /// [`conflicts`](Scorer::conflicts).
    pub(super) has_conflicts: bool,
}

/// In place of a position along a line.
const ELSEWHERE: u8 = u8::MAX;

pub(super) struct Scorer<'a, const N: usize> {
    weights: &'a Weights,
    size: Point,
    home: u8,
    points: [Point; N],
    /// A bit for each move that the blank can make from each cell.
    legal: [u8; N],
    slides: Box<[[Slide; 4]; N]>,
    /// By cell and goal, the weight of a tile's own features.
    tiles: Box<[[i16; N]; N]>,
    /// By cell, move and goal, with the board turned so that the move goes right. The weights of
    /// windows are the same from every side, so one piece of code serves all four moves.
    classes: Box<[[[Class; N]; 4]; N]>,
    /// By cell, whether the line is a row, and goal: the goal's position along the line through
    /// the cell.
    positions: Box<[[[u8; N]; 2]; N]>,
    /// The weight of a conflict, by whether the other tile is farther along, and by the gap between
    /// their goals plus 127. [`ELSEWHERE`] leads past all real gaps, to zeros.
    conflicts: Box<[[i16; 512]; 2]>,
}

impl<'a, const N: usize> Scorer<'a, N> {
    pub(super) const BYTES: usize = 8 * N * N + 64 * N + 2 * 1024;

    pub(super) fn new(grid: &Grid, weights: &'a Weights) -> Self {
        let (size, home) = (grid.size(), grid.home());
        let number = |cell| if size.contains(cell) { size.number(cell) } else { N - 1 } as u8;
        let mut conflicts = boxed([0; 512]);
        for (row, gap) in conflicts.iter_mut().zip([-1, 1]) {
            for (weight, goal_gap) in row.iter_mut().zip(-127..=127) {
                let feature = features::of_conflict(gap, goal_gap);
                *weight = feature.map_or(0, |feature| weights.features[feature]);
            }
        }
        let mut scorer = Self {
            weights,
            size,
            home: number(home),
            points: [Point::default(); N],
            legal: [0; N],
            slides: boxed(Default::default()),
            tiles: boxed([0; N]),
            classes: boxed([[WALL; N]; 4]),
            positions: boxed([[ELSEWHERE; N]; 2]),
            conflicts,
        };
        for (at, cell) in size.cells().enumerate() {
            scorer.points[at] = cell;
            for (to, goal) in size.cells().enumerate() {
                let add = |feature: usize| scorer.tiles[at][to] += weights.features[feature];
                features::of_tile(size, home, cell, goal, add);
                if goal != home && goal.column == cell.column {
                    scorer.positions[at][0][to] = goal.row as u8;
                }
                if goal != home && goal.row == cell.row {
                    scorer.positions[at][1][to] = goal.column as u8;
                }
            }
            for step in Move::ALL {
                let (forward, side) = (Point::from(step), Point::from(step).transposed());
                let line = |cell: Point| [-1, 0, 1, 2].map(|count| number(cell + forward * count));
                scorer.legal[at] |= u8::from(size.contains(cell + step)) << step as u8;
                scorer.slides[at][step as usize] =
                    Slide { line: line(cell), sides: [line(cell - side), line(cell + side)] };
                for (class, goal) in scorer.classes[at][step as usize].iter_mut().zip(size.cells())
                {
                    let way = [side, forward].map(|axis| (goal - cell).dot(axis) as i16);
                    let turned = features::class_of(Point::new(way[0], way[1]));
                    *class = if goal == home { BLANK } else { turned };
                }
            }
        }
        scorer
    }

    /// Shifts the weights of tiles a little, so that beams with different seeds go different ways.
    pub(super) fn jitter(&mut self, mut noise: impl FnMut() -> i16) {
        self.tiles.as_flattened_mut().iter_mut().for_each(|weight| *weight += noise());
    }

    #[inline(always)]
    pub(super) fn legal_moves(&self, blank: u8) -> u8 {
        self.legal[usize::from(blank) % N]
    }

    #[inline(always)]
    pub(super) fn change(&self, goals: &Goals<N>, blank: u8, step: Move) -> Change {
        let index = |cell: u8| usize::from(cell) % N;
        let Slide { line: [behind, _, next, beyond], sides } =
            self.slides[index(blank)][step as usize];
        let goal = goals[index(next)];
        let class_on = |cell, goal| self.classes[index(cell)][step as usize][index(goal)];
        let class = |cell| class_on(cell, goals[index(cell)]);

        let alone = |cell, goal| i32::from(self.tiles[index(cell)][index(goal)]);
        let mut score = alone(blank, goal) - alone(next, goal);
        score += alone(next, self.home) - alone(blank, self.home);

        let (old, new) = (class_on(next, goal), class_on(blank, goal));
        let before = [class(behind), BLANK, old, class(beyond)];
        let after = [before[0], new, BLANK, before[3]];
        let [above, below] = sides.map(|[a, b, c, d]| [class(a), class(b), class(c), class(d)]);
        // The six windows that hold the blank's cell or the tile's, before and after.
        let weight = |top: [Class; 4], bottom: [Class; 4], left: usize, blank| {
            self.weights
                .of_window([top[left], top[left + 1], bottom[left], bottom[left + 1]], blank)
        };
        let both = |middle, left, blank: Option<usize>| {
            weight(above, middle, left, blank.map(|column| column + 2))
                + weight(middle, below, left, blank)
        };
        score -= both(before, 0, Some(1)) + both(before, 1, Some(0)) + both(before, 2, None);
        score += both(after, 0, None) + both(after, 1, Some(1)) + both(after, 2, Some(0));

        let to_go = slides_to_go(old);
        let distance = if to_go > 0 { -1 } else { 1 };
        Change { blank: next, score, distance, has_conflicts: matches!(to_go, 0 | 1) }
    }

    /// The change in the weight of conflicts, for a move that has them.
    #[inline(always)]
    pub(super) fn conflicts(&self, goals: &Goals<N>, blank: u8, next: u8, step: Move) -> i32 {
        let (blank, next) = (usize::from(blank) % N, usize::from(next) % N);
        let (goal, is_row) = (usize::from(goals[next]) % N, step.is_vertical());
        let positions_from = |cell: usize| &self.positions[cell % N][usize::from(is_row)];
        let leaves = positions_from(next)[goal] != ELSEWHERE;
        let cell = select_unpredictable(leaves, next, blank);
        let (positions, size, point) = (positions_from(cell), self.size, self.points[cell]);
        let along = |point: Point| select_unpredictable(is_row, point.column, point.row);
        let stride = select_unpredictable(is_row, 1, size.column as usize);

        let first = cell - along(point) as usize * stride;
        let shift = 127 - usize::from(positions[goal]);
        let weights = (0..along(size)).map(|position| {
            let other = usize::from(goals[(first + position as usize * stride) % N]) % N;
            let weights = &self.conflicts[usize::from(position > along(point))];
            i32::from(weights[(usize::from(positions[other]) + shift) % 512])
        });
        select_unpredictable(leaves, -1, 1) * weights.sum::<i32>()
    }
}

/// How many cells, up to two, a tile of this class has to go to the left.
#[inline(always)]
fn slides_to_go(class: Class) -> i16 {
    2 - i16::from(class % 5)
}
