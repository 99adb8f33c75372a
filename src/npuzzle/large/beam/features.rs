//! What the beam's evaluation looks at. A board's score is the sum of the weights of its features.
//!
//! No feature names a shape, a tile or a side, so one set of weights serves every rectangle and
//! goal.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::npuzzle::large::point::Point;

/// What a cell holds, coarsely: a tile's way to its goal, cut off at two cells along each axis.
pub type Class = u8;
pub const HOME: Class = 12;
pub const BLANK: Class = 25;
pub const WALL: Class = 26;
pub const CLASSES: usize = 27;
const IGNORED: Class = 27;

pub fn class_of(way: Point) -> Class {
    ((way.row.clamp(-2, 2) + 2) * 5 + way.column.clamp(-2, 2) + 2) as Class
}

/// The shortest way that has this class.
fn way_of(class: Class) -> Point {
    Point::new(i16::from(class / 5) - 2, i16::from(class % 5) - 2)
}

/// The class of the way back.
#[inline(always)]
pub fn opposite(class: Class) -> Class {
    2 * HOME - class
}

/// Applies `change` to the way of `class`, and returns the class of the result.
fn map_class(class: Class, change: impl Fn(Point) -> Point) -> Class {
    if class < BLANK { class_of(change(way_of(class))) } else { class }
}

/// Features of one kind, which have a range of numbers and are laid out as a table.
#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    first: usize,
    rows: usize,
    pub columns: usize,
}

impl Family {
    const fn then(self, name: &'static str, rows: usize, columns: usize) -> Self {
        Self { name, first: self.numbers().end, rows, columns }
    }

    pub const fn numbers(self) -> Range<usize> {
        self.first..self.first + self.rows * self.columns
    }

    /// The last row and column stand for all beyond them.
    fn at(self, row: impl Into<i32>, column: impl Into<i32>) -> usize {
        let (row, column) = (row.into() as usize, column.into() as usize);
        self.first + row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)
    }

    /// As `at`, for a symmetric table.
    fn at_either(self, one: i16, other: i16) -> usize {
        self.at(one.min(other), one.max(other))
    }
}

// `weights.txt` says what the rows and columns of each family are.
pub const STEP: Family = Family { name: "step", first: 0, rows: 1, columns: 10 };
pub const WAY: Family = STEP.then("way", 6, 6);
pub const BLANK_WAY: Family = WAY.then("blank", 8, 8);
pub const TILE_PLACE: Family = BLANK_WAY.then("tile-place", 9, 12);
pub const GOAL_PLACE: Family = TILE_PLACE.then("goal-place", 9, 12);
pub const GOAL_REMOTENESS: Family = GOAL_PLACE.then("goal-remoteness", 9, 12);
pub const EDGE: Family = GOAL_REMOTENESS.then("edge", 15, 15);
pub const CONFLICT: Family = EDGE.then("conflict", 1, 3);
pub const WINDOW: Family = CONFLICT.then("window", 1, 12_469);

pub const FAMILIES: [Family; 9] =
    [STEP, WAY, BLANK_WAY, TILE_PLACE, GOAL_PLACE, GOAL_REMOTENESS, EDGE, CONFLICT, WINDOW];
pub const COUNT: usize = WINDOW.numbers().end;

/// The features of a tile that has to go `length` cells along one axis.
pub fn of_axis(length: i16) -> impl Iterator<Item = usize> {
    (0..length.abs()).map(|step| STEP.at(0, step))
}

/// The feature of a tile's way along both axes.
pub fn of_way(way: Point) -> usize {
    WAY.at_either(way.row.abs(), way.column.abs())
}

/// The feature of two tiles on their goal line, if they must pass each other. `gap` is the offset
/// between the tiles, and `goal_gap` the offset between their goals. Only the sign of `gap` may
/// count, or sliding along the line would change the feature.
pub fn of_conflict(gap: i16, goal_gap: i16) -> Option<usize> {
    (gap * goal_gap < 0).then(|| CONFLICT.at(0, goal_gap.abs() - 1))
}

/// The features that depend on where things are: a board's size, and the blank's goal.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub size: Point,
    pub home: Point,
}

impl Geometry {
    pub fn of_blank(self, cell: Point) -> usize {
        let way = self.home - cell;
        BLANK_WAY.at_either(way.row.abs(), way.column.abs())
    }

    /// The features of a tile that is on `cell`, and not yet on its goal. A far goal is taken to
    /// be as near as the tile's class allows.
    pub fn of_tile(self, cell: Point, class: Class) -> [usize; 2] {
        let (size, way) = (self.size, way_of(class));
        let goal = cell + way;
        let edge = |side: i16, goal: i16, way: i16| {
            let seen = |goal: i16, way: i16| goal.clamp(0, 2) * 5 + 2 - way;
            seen(goal, way).min(seen(side - 1 - goal, -way))
        };
        let edges = (edge(size.row, goal.row, way.row), edge(size.column, goal.column, way.column));
        [
            TILE_PLACE.at(self.eighths(cell), self.heading(cell, class)),
            EDGE.at_either(edges.0, edges.1),
        ]
    }

    /// The features of a cell whose own tile is elsewhere. `class` gives the way from the cell to
    /// that tile.
    pub fn of_goal(self, cell: Point, class: Class) -> [usize; 2] {
        let heading = self.heading(cell, class);
        [
            GOAL_PLACE.at(self.eighths(cell), heading),
            GOAL_REMOTENESS.at(cell.distance(self.home), heading),
        ]
    }

    /// How far `cell` is from the blank's goal, as a part of the greatest such distance.
    fn eighths(self, cell: Point) -> i32 {
        let corner = self.size.zip(self.home, |side, at| if 2 * at < side { side - 1 } else { 0 });
        8 * cell.distance(self.home) / corner.distance(self.home)
    }

    /// The length of a class's way from `cell`, and whether it leads towards the blank's goal.
    fn heading(self, cell: Point, class: Class) -> i32 {
        let end = cell + way_of(class);
        let outward = (end.distance(self.home) - cell.distance(self.home)).signum();
        3 * (end.distance(cell) - 1) + outward + 1
    }
}

/// The classes of a 2x2 square of cells, row by row.
pub type Window = [Class; 4];

/// Some cells of a window, whose classes together are a feature.
pub struct Part {
    /// What each class on each of the first three cells adds to the index into `rows`.
    offsets: [[usize; CLASSES]; 3],
    /// A feature for each class on the fourth cell.
    pub rows: Vec<[u16; CLASSES]>,
}

/// Every two and three cells of a window, and all four by direction alone.
#[inline]
pub fn parts() -> &'static [Part] {
    static PARTS: OnceLock<Vec<Part>> = OnceLock::new();
    PARTS.get_or_init(|| {
        let mut numbers = FxHashMap::default();
        let subsets = (0..16_u8).filter(|cells| cells.count_ones() > 1);
        let parts = subsets.map(|cells| Part::new(cells, &mut numbers)).collect();
        assert_eq!(numbers.len(), WINDOW.numbers().len());
        parts
    })
}

impl Part {
    /// `cells` has a bit for each cell. `numbers` holds the patterns that have been numbered.
    #[inline]
    fn new(cells: u8, numbers: &mut FxHashMap<Window, u16>) -> Self {
        let direction = |way: Point| Point::new(way.row.signum(), way.column.signum());
        let seen = |cell: usize, class: usize| match cells {
            0b1111 => map_class(class as Class, direction),
            _ if cells >> cell & 1 == 1 => class as Class,
            _ => IGNORED,
        };
        let mut offsets = [[0; CLASSES]; 3];
        let mut patterns = vec![[IGNORED; 4]];
        for (cell, offsets) in offsets.iter_mut().enumerate() {
            let shorter = std::mem::take(&mut patterns);
            let mut starts = FxHashMap::default();
            for (class, offset) in offsets.iter_mut().enumerate() {
                *offset = *starts.entry(seen(cell, class)).or_insert_with(|| {
                    patterns.extend(shorter.iter().map(|&(mut pattern)| {
                        pattern[cell] = seen(cell, class);
                        pattern
                    }));
                    patterns.len() - shorter.len()
                });
            }
        }
        let mut number = |pattern| {
            let next = (WINDOW.first + numbers.len()) as u16;
            *numbers.entry(canonical(pattern)).or_insert(next)
        };
        let row = |[a, b, c, _]: Window| match seen(3, 0) {
            IGNORED => [number([a, b, c, IGNORED]); CLASSES],
            _ => std::array::from_fn(|class| number([a, b, c, seen(3, class)])),
        };
        Self { offsets, rows: patterns.into_iter().map(row).collect() }
    }

    /// The index into `rows` for the first three cells of a window.
    #[inline]
    pub fn row(&self, classes: [Class; 3]) -> usize {
        (0..3).map(|cell| self.offsets[cell][usize::from(classes[cell])]).sum()
    }
}

/// The least of a window's rotations and reflections.
#[inline]
fn canonical(mut window: Window) -> Window {
    let mut least = window;
    for _ in 0..4 {
        window = [1, 0, 3, 2]
            .map(|cell| map_class(window[cell], |way| Point::new(way.row, -way.column)));
        least = least.min(window);
        window = [0, 2, 1, 3].map(|cell| map_class(window[cell], Point::transposed));
        least = least.min(window);
    }
    least
}
