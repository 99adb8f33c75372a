//! Numbers for the orders in which a pattern's tiles can appear, read row by row.
//!
//! The first six tiles form three pairs. An order's low three bits say which pairs appear
//! reversed, and the rest, its *class*, where each pair and each other tile stands. A move acts on
//! places and not on labels, so it sends all eight orders of a class to one class and flips the
//! same low bits in each. That lets the builder move a byte at a time, and makes the table of
//! moves an eighth as large.

use super::pattern::MAX_TILES;
use super::shape::count_before;
use crate::bits::ones;
use crate::error::StopReason;
use crate::search::Worker;

/// The numbering for one size of pattern, with what every move does to it.
#[derive(Debug)]
pub(crate) struct Orders {
    tiles: usize,
    classes: usize,
    /// Where `moves` holds the row for taking the tile at place `i` to place `j`, at `16 * i + j`.
    rows: [u32; 256],
    /// By row and class, what becomes of the order with no pair reversed.
    moves: Vec<u32>,
}

impl Orders {
    /// For boards `cols` wide, where a move passes fewer than `cols` tiles.
    pub fn new(tiles: usize, cols: usize, worker: &mut Worker) -> Result<Self, StopReason> {
        let classes = Self::classes(tiles);
        let mut rows = [0; 256];
        // Row 0 changes nothing, as a move within a row of the board does.
        let mut moves = Vec::with_capacity(Self::bytes(tiles, cols) as usize / size_of::<u32>());
        moves.extend((0..classes as u32).map(|class| class << 3));
        for (from, to) in Self::shifts(tiles, cols) {
            // A long shift is a shorter one, which has its row already, and then a swap.
            let last = if from < to { to - 1 } else { to + 1 };
            let [shorter, swap] =
                [(from, last), (last, to)].map(|(i, j)| rows[16 * i + j] as usize);
            rows[16 * from + to] = moves.len() as u32;
            for class in 0..classes {
                if class % 4096 == 0 {
                    worker.check()?;
                }
                moves.push(if last == from {
                    let mut places = places_in(tiles, class);
                    for place in &mut places[..tiles] {
                        if *place == from || *place == to {
                            *place = from + to - *place;
                        }
                    }
                    number(&places[..tiles])
                } else {
                    let order = moves[shorter + class];
                    moves[swap + (order >> 3) as usize] ^ order & 7
                });
            }
        }
        Ok(Self { tiles, classes, rows, moves })
    }

    /// Every change of place that a move can cause, the shortest first.
    fn shifts(tiles: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
        (1..cols).flat_map(move |span| {
            (span..tiles).flat_map(move |high| [(high - span, high), (high, high - span)])
        })
    }

    /// How many classes `tiles` tiles have. A class takes one byte of a table.
    pub fn classes(tiles: usize) -> usize {
        (1..=tiles).product::<usize>() >> pairs(tiles)
    }

    /// The memory that [`Orders::new`] takes.
    pub fn bytes(tiles: usize, cols: usize) -> u64 {
        let rows = 1 + Self::shifts(tiles, cols).count();
        (rows * size_of::<u32>()) as u64 * Self::classes(tiles) as u64
    }

    /// The order in which the goal has the tiles.
    pub fn goal(&self) -> u32 {
        let places: [usize; MAX_TILES] = std::array::from_fn(|tile| tile);
        number(&places[..self.tiles])
    }

    /// The byte in which every order of a class is set.
    pub fn whole_class(&self) -> u8 {
        u8::MAX >> (8 - (1 << pairs(self.tiles)))
    }

    /// The order after the tile at place `from` has moved to place `to`.
    #[inline(always)]
    pub fn shift(&self, order: u32, from: usize, to: usize) -> u32 {
        self.moves[self.rows[(16 * from + to) % 256] as usize + (order >> 3) as usize] ^ order & 7
    }

    /// [`Orders::shift`] of the first order of each class.
    pub fn shift_all(&self, from: usize, to: usize) -> &[u32] {
        &self.moves[self.rows[16 * from + to] as usize..][..self.classes]
    }
}

fn pairs(tiles: usize) -> usize {
    (tiles / 2).min(3)
}

/// The number of the order in which tile `t` stands at `places[t]`.
pub(crate) fn number(places: &[usize]) -> u32 {
    let (paired, single) = places.split_at(2 * pairs(places.len()));
    let mut free = (1_u32 << places.len()) - 1;
    let (mut class, mut scale, mut reversed) = (0, 1, 0);
    for (pair, places) in paired.chunks_exact(2).enumerate() {
        let [first, second] = [places[0], places[1]].map(|place| count_before(free, 1 << place));
        reversed |= usize::from(first > second) << pair;
        class += scale * (triangle(first.max(second)) + first.min(second));
        scale *= triangle(free.count_ones() as usize);
        free ^= 1 << places[0] | 1 << places[1];
    }
    for place in single {
        class += scale * count_before(free, 1 << place);
        scale *= free.count_ones() as usize;
        free ^= 1 << place;
    }
    (class << 3 | reversed) as u32
}

/// The inverse of [`number`], for the order of `class` with no pair reversed.
fn places_in(tiles: usize, mut class: usize) -> [usize; MAX_TILES] {
    let mut places = [0; MAX_TILES];
    let mut free = (1_u32 << tiles) - 1;
    let mut take = |index| {
        let place = ones(free).nth(index).expect("a digit is below its radix");
        free ^= 1 << place;
        place
    };
    let mut digit = |radix| {
        let digit = class % radix;
        class /= radix;
        digit
    };
    for tile in (0..2 * pairs(tiles)).step_by(2) {
        let both = digit(triangle(tiles - tile));
        let later = (1..tiles).take_while(|&later| triangle(later) <= both).count();
        places[tile + 1] = take(later);
        places[tile] = take(both - triangle(later));
    }
    for (tile, place) in places.iter_mut().enumerate().take(tiles).skip(2 * pairs(tiles)) {
        *place = take(digit(tiles - tile));
    }
    places
}

/// The number of pairs among `count` things.
fn triangle(count: usize) -> usize {
    count * count.saturating_sub(1) / 2
}
