//! What the beam's evaluation looks at. A board's score is the sum of the weights of its features.
//!
//! No feature names a shape, a tile or a side, so one set of weights serves every rectangle and
//! goal. `training.rs` learns them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::grid::Point;

/// What a cell holds, coarsely: a tile's way to its goal, cut off at two cells along each axis.
pub(super) type Class = u8;
pub(super) const BLANK: Class = 25;
pub(super) const WALL: Class = 26;
const CLASSES: usize = 27;
const IGNORED: Class = 27;

pub(super) fn class_of(way: Point) -> Class {
    ((way.row.clamp(-2, 2) + 2) * 5 + way.column.clamp(-2, 2) + 2) as Class
}

/// The class of the way that `change` makes of a class's way.
fn map_class(class: Class, change: impl Fn(Point) -> Point) -> Class {
    let way = Point::new(i16::from(class / 5) - 2, i16::from(class % 5) - 2);
    if class < BLANK { class_of(change(way)) } else { class }
}

/// The classes of a 2x2 square of cells, row by row.
pub(super) type Window = [Class; 4];

/// The least of a window's rotations and reflections.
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

/// Numbers the features. Each kind takes a range of numbers, as a table of these dimensions.
#[derive(Clone, Copy)]
pub(super) struct Table {
    first: usize,
    rows: usize,
    columns: usize,
}

impl Table {
    const fn then(self, rows: usize, columns: usize) -> Self {
        Self { first: self.end(), rows, columns }
    }

    pub(super) const fn end(self) -> usize {
        self.first + self.rows * self.columns
    }

    /// The last row and column stand for all beyond them.
    fn at(self, row: impl Into<i32>, column: impl Into<i32>) -> usize {
        let (row, column) = (row.into() as usize, column.into() as usize);
        self.first + row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)
    }

    /// For a table that is the same both ways round.
    fn at_either(self, one: i16, other: i16) -> usize {
        self.at(one.min(other), one.max(other))
    }
}

/// The first, second, ... step that a tile has to make along one axis.
pub(super) const STEP: Table = Table { first: 0, rows: 1, columns: 10 };
/// A tile's way to its goal.
const WAY: Table = STEP.then(6, 6);
/// The blank's way home.
const BLANK_WAY: Table = WAY.then(8, 8);
/// How far from the blank's home a tile's goal lies, by the tile's own distance; the same as a
/// part of the greatest such distance; and both again for the cell the tile is on.
const REMOTENESS: [Table; 4] = {
    let goal = BLANK_WAY.then(9, 4);
    [goal, goal.then(9, 4), goal.then(9, 4).then(9, 4), goal.then(9, 4).then(9, 4).then(9, 4)]
};
/// How a tile lies towards the wall that is nearest its goal, along each of the two axes.
const EDGE: Table = REMOTENESS[3].then(15, 15);
/// Two tiles on their goal line in the wrong order, by how far apart their goals are. How far
/// apart the tiles are must not count, or sliding along the line would change it.
const CONFLICT: Table = EDGE.then(1, 3);

/// The features of windows come last.
pub(super) const FIRST_OF_WINDOWS: usize = CONFLICT.end();

/// The features that one tile has by itself, on a grid of `size` whose blank belongs on `home`.
pub(super) fn of_tile(
    size: Point,
    home: Point,
    cell: Point,
    goal: Point,
    mut each: impl FnMut(usize),
) {
    let Point { row: rows, column: columns } = cell.zip(goal, |from, to| (to - from).abs());
    if goal == home {
        return each(BLANK_WAY.at_either(rows, columns));
    }
    if cell == goal {
        return;
    }
    (0..rows).chain(0..columns).for_each(|step| each(STEP.at(0, step)));
    each(WAY.at_either(rows, columns));

    let farthest =
        home.distance(size.zip(home, |side, at| if 2 * at < side { side - 1 } else { 0 }));
    let remoteness = [goal, cell].map(|point| point.distance(home));
    let measures = remoteness.into_iter().flat_map(|far| [far, 8 * far / farthest]);
    for (table, measure) in REMOTENESS.into_iter().zip(measures) {
        each(table.at(measure, rows + columns - 1));
    }

    let edge = |side: i16, cell: i16, goal: i16| {
        let seen = |cell: i16, goal: i16| goal.min(2) * 5 + (cell - goal).clamp(-2, 2) + 2;
        seen(cell, goal).min(seen(side - 1 - cell, side - 1 - goal))
    };
    each(EDGE.at_either(
        edge(size.row, cell.row, goal.row),
        edge(size.column, cell.column, goal.column),
    ));
}

/// The feature of two tiles on their goal line, if they must pass each other. The gaps are from
/// the one to the other, and from its goal to the other's.
pub(super) fn of_conflict(gap: i16, goal_gap: i16) -> Option<usize> {
    (gap * goal_gap < 0).then(|| CONFLICT.at(0, goal_gap.abs() - 1))
}

/// Some cells of a window, whose classes together are a feature.
struct Part {
    /// What each class on each cell adds to the place in `features`.
    offsets: [[usize; CLASSES]; 4],
    features: Vec<u16>,
}

/// The features of windows: of every two and three cells, and of all four by direction alone.
pub(super) struct Windows {
    parts: Vec<Part>,
    /// The number of features of every kind.
    pub(super) feature_count: usize,
}

pub(super) static WINDOWS: LazyLock<Windows> = LazyLock::new(|| {
    let mut numbers = FxHashMap::default();
    let subsets = (0..16_u8).filter(|cells| cells.count_ones() > 1);
    let parts = subsets.map(|cells| Part::new(cells, &mut numbers)).collect();
    Windows { parts, feature_count: FIRST_OF_WINDOWS + numbers.len() }
});

impl Part {
    /// `cells` has a bit for each cell. `numbers` holds the patterns that have been numbered.
    fn new(cells: u8, numbers: &mut FxHashMap<Window, u16>) -> Self {
        let direction = |way: Point| Point::new(way.row.signum(), way.column.signum());
        let mut offsets = [[0; CLASSES]; 4];
        let mut patterns = vec![[IGNORED; 4]];
        for cell in (0..4).filter(|cell| cells >> cell & 1 == 1) {
            let shorter = std::mem::take(&mut patterns);
            let mut starts = FxHashMap::default();
            for class in 0..CLASSES as Class {
                let seen = if cells == 0b1111 { map_class(class, direction) } else { class };
                offsets[cell][usize::from(class)] = *starts.entry(seen).or_insert_with(|| {
                    patterns.extend(shorter.iter().map(|&(mut pattern)| {
                        pattern[cell] = seen;
                        pattern
                    }));
                    patterns.len() - shorter.len()
                });
            }
        }
        let features = patterns.into_iter().map(|pattern| {
            let next = (FIRST_OF_WINDOWS + numbers.len()) as u16;
            *numbers.entry(canonical(pattern)).or_insert(next)
        });
        Self { offsets, features: features.collect() }
    }

    #[inline]
    fn feature(&self, window: Window) -> usize {
        let place: usize = (0..4).map(|cell| self.offsets[cell][usize::from(window[cell])]).sum();
        self.features[place].into()
    }
}

impl Windows {
    #[inline]
    pub(super) fn features(&self, window: Window) -> impl Iterator<Item = usize> {
        self.parts.iter().map(move |part| part.feature(window))
    }
}

/// The weights of the features, with those of each possible window added up.
pub(super) struct Weights {
    pub(super) features: Vec<i16>,
    windows: Box<[i16; 1 << 20]>,
    /// A copy of those with the blank in each corner. Most lookups are of these, and together they
    /// stay in the cache.
    beside_blank: Box<[[i16; 1 << 15]; 4]>,
}

pub(super) static TRAINED: LazyLock<Weights> = LazyLock::new(|| {
    let words = include_str!("weights.txt").split_ascii_whitespace();
    Weights::new(words.map(|word| word.parse().expect("a weight")).collect())
});

impl Weights {
    /// The memory that the weights and their numbering hold.
    pub(super) const BYTES: usize = 5 << 19;

    pub(super) fn new(features: Vec<i16>) -> Self {
        assert_eq!(features.len(), WINDOWS.feature_count, "a weight for each feature");
        let (mut windows, mut beside_blank) = (boxed(0), boxed([0; 1 << 15]));
        let pairs = || {
            (0..CLASSES.pow(2))
                .map(|pair| [pair / CLASSES, pair % CLASSES].map(|class| class as Class))
        };
        for [first, second] in pairs() {
            for [third, fourth] in pairs() {
                let window = [first, second, third, fourth];
                let weight = WINDOWS.features(window).map(|feature| features[feature]).sum();
                windows[place(window)] = weight;
                if let Some(corner) = window.iter().position(|&class| class == BLANK) {
                    beside_blank[corner][place(others(window, corner))] = weight;
                }
            }
        }
        Self { features, windows, beside_blank }
    }

    /// `blank` is the corner that holds the blank, if one does.
    #[inline(always)]
    pub(super) fn of_window(&self, window: Window, blank: Option<usize>) -> i32 {
        i32::from(match blank {
            Some(corner) => self.beside_blank[corner][place(others(window, corner))],
            None => self.windows[place(window)],
        })
    }
}

#[inline(always)]
fn place<const COUNT: usize>(classes: [Class; COUNT]) -> usize {
    classes.into_iter().fold(0, |place, class| place << 5 | usize::from(class)) % (1 << (5 * COUNT))
}

#[inline(always)]
fn others(window: Window, corner: usize) -> [Class; 3] {
    [window[corner ^ 1], window[corner ^ 2], window[corner ^ 3]]
}

/// An array that is never on the stack.
pub(super) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length it was given"))
}
