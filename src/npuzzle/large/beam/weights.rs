//! The weights of the features, and the tables made of them that serve every board.

use std::sync::OnceLock;

use super::cells::Way;
use super::features::{self, BLANK, CLASSES, Class, FAMILIES, parts};
use crate::npuzzle::large::point::Point;

/// The longest side of a board whose ways fit a [`Way`].
pub const MAX_SIDE: i16 = 127;
/// A window's weight is kept in a byte, as a multiple of this, so that most stay in the cache.
pub const WINDOW_UNIT: i16 = 2;

/// A value for each [`Way`], so that no index needs checking. A search touches only a little of it.
type ByWay<T> = Box<[T; 1 << 16]>;

pub struct Weights {
    pub features: Vec<i16>,
    pub classes: ByWay<Class>,
    /// The weights of a tile that depend on its way alone, added up.
    pub ways: ByWay<i16>,
    /// The weight of a conflict, by whether the other tile is farther along, and by the gap between
    /// their goals as a byte.
    pub conflicts: [[i16; 256]; 2],
    /// The weights of each possible window, added up.
    pub windows: Box<[i8; 1 << 20]>,
    /// For each corner, a copy of the weights of the windows that have the blank there. Most
    /// lookups use these, and they are small enough to stay in the cache.
    pub beside_blank: Box<[[i8; 1 << 15]; 4]>,
}

#[inline]
pub fn trained() -> &'static Weights {
    static TRAINED: OnceLock<Weights> = OnceLock::new();
    TRAINED.get_or_init(|| Weights::new(parse(include_str!("weights.txt"))))
}

/// The numbers of a file that has a `[name]` line before each family, and comments after `#`.
#[inline]
pub fn parse(text: &str) -> Vec<i16> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let mut words = lines.flat_map(str::split_ascii_whitespace);
    let mut weights = Vec::new();
    for family in FAMILIES {
        assert_eq!(words.next(), Some(&*format!("[{}]", family.name)));
        let numbers = words.by_ref().take(family.numbers().len());
        weights.extend(numbers.map(|word| word.parse::<i16>().expect("a weight")));
    }
    weights
}

impl Weights {
    /// The memory that the weights and their numbering hold.
    pub const BYTES: usize = 7 << 18;

    #[inline]
    pub fn new(features: Vec<i16>) -> Self {
        assert_eq!(features.len(), features::COUNT, "a weight for each feature");
        let mut weights = Self {
            features,
            classes: boxed(0),
            ways: boxed(0),
            conflicts: [[0; 256]; 2],
            windows: boxed(0),
            beside_blank: boxed([0; 1 << 15]),
        };
        weights.conflicts = [-1, 1].map(|gap| {
            std::array::from_fn(|byte| weights.sum(features::of_conflict(gap, (byte as i8).into())))
        });
        weights.add_up_ways();
        weights.add_up_windows();
        weights
    }

    pub fn sum(&self, features: impl IntoIterator<Item = usize>) -> i16 {
        features.into_iter().map(|feature| self.features[feature]).fold(0, i16::wrapping_add)
    }

    /// A long way's sum wraps. Only differences between neighbours count, and they are small.
    #[inline]
    fn add_up_ways(&mut self) {
        let axes: Vec<_> =
            (-MAX_SIDE..MAX_SIDE).map(|way| (way, self.sum(features::of_axis(way)))).collect();
        for &(row, row_weight) in &axes {
            for &(column, column_weight) in &axes {
                let way = Point::new(row, column);
                let (index, both) = (Way::new(way).index(), self.sum([features::of_way(way)]));
                self.ways[index] = both.wrapping_add(row_weight).wrapping_add(column_weight);
                self.classes[index] = features::class_of(way);
            }
        }
    }

    #[inline]
    fn add_up_windows(&mut self) {
        let triples = || {
            let digits = |number: usize| [CLASSES * CLASSES, CLASSES, 1].map(|by| number / by);
            (0..CLASSES.pow(3)).map(move |number| digits(number).map(|at| (at % CLASSES) as Class))
        };
        let mut sums = vec![[0; CLASSES]; 1 << 15];
        for part in parts() {
            let weigh =
                |row: &[u16; CLASSES]| row.map(|feature| self.features[usize::from(feature)]);
            let rows: Vec<_> = part.rows.iter().map(weigh).collect();
            for triple in triples() {
                let sums = sums[place(triple)].iter_mut();
                sums.zip(&rows[part.row(triple)]).for_each(|(sum, weight)| *sum += weight);
            }
        }
        for (windows, sums) in self.windows.chunks_mut(32).zip(sums) {
            let bytes = sums.map(|sum: i16| (sum / WINDOW_UNIT).clamp(-128, 127) as i8);
            windows[..CLASSES].copy_from_slice(&bytes);
        }
        for (corner, beside_blank) in self.beside_blank.iter_mut().enumerate() {
            for [a, b, c] in triples() {
                let mut window = [a, b, c, BLANK];
                window[corner..].rotate_right(1);
                beside_blank[place([a, b, c])] = self.windows[place(window)];
            }
        }
    }
}

/// The index of `classes` in a table that has an entry for every combination.
#[inline(always)]
pub fn place<const COUNT: usize>(classes: [Class; COUNT]) -> usize {
    classes.into_iter().fold(0, |place, class| place << 5 | usize::from(class)) % (1 << (5 * COUNT))
}

/// An array that is never on the stack.
fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length it was given"))
}
