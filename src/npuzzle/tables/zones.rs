//! Numbers for a pattern's *zones*: the cells that its tiles occupy, with the region of the other
//! cells that holds the blank.

use super::pattern::Pattern;
use super::shape::{Cells, MAX_CELLS, Shape};
use crate::bits::ones;
use crate::error::StopReason;
use crate::platform::Block;
use crate::search::Worker;

/// A set's rank is looked up in two parts, of which this many cells make the first.
const LOW_CELLS: usize = 13;
const LOW_SETS: usize = 1 << LOW_CELLS;
const HIGH_SETS: usize = 1 << (MAX_CELLS - LOW_CELLS);
/// How many sets of cells are numbered between two checks of the limits.
const CHECK_EVERY: usize = 4096;

/// The rank of each set of low cells among the sets of its size.
static LOW_RANKS: [u16; LOW_SETS] = {
    let (mut ranks, mut counts, mut set) = ([0; LOW_SETS], [0; LOW_CELLS + 1], 0);
    while set < LOW_SETS {
        ranks[set] = counts[set.count_ones() as usize];
        counts[set.count_ones() as usize] += 1;
        set += 1;
    }
    ranks
};

/// The zones of one set of cells: the number of the first, and which of them each cell is in.
/// Four bits for each cell and 24 for the number fill a quarter of a cache line.
pub(crate) type Regions = [u8; 16];

/// The zone with the blank on `cell`.
#[inline(always)]
pub(crate) fn zone_at(regions: &Regions, cell: usize) -> usize {
    let first = u32::from_le_bytes(*regions.last_chunk().expect("16 bytes")) >> 8;
    first as usize + usize::from(regions[cell / 2 % 16] >> (cell % 2 * 4) & 15)
}

/// One zone.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Zone {
    pub tiles: Cells,
    pub blank: Cells,
}

/// The numbering for one pattern. Zones an even number of moves from the goal come first.
pub(crate) struct Zones {
    /// The rank of the first set with these high cells.
    high_ranks: [u32; HIGH_SETS],
    regions: Block<Regions>,
    /// How many zones are an even number of moves from the goal.
    pub even: usize,
    pub len: usize,
}

impl Zones {
    /// The numbering and the zones in its order.
    pub fn new(pattern: Pattern, worker: &mut Worker) -> Result<(Self, Vec<Zone>), StopReason> {
        let Pattern { shape, tiles: goal, .. } = pattern;
        // Every move changes the colour that one tile stands on.
        let black: Cells = (0..shape.len())
            .filter(|cell| (cell / shape.cols + cell % shape.cols) % 2 == 0)
            .map(|cell| 1 << cell)
            .sum();
        let parity = |tiles: Cells| ((tiles ^ goal) & black).count_ones() as usize % 2;

        let mut high_ranks = [0; HIGH_SETS];
        let mut regions = Block::zeroed(choose(shape.len(), pattern.tile_count()) as usize)?;
        // Reserve all the room now, so that no copy of megabytes delays a check of the limits.
        let mut lists = [(); 2].map(|()| Vec::new());
        for list in &mut lists {
            list.try_reserve(Self::estimate(pattern) as usize * 9 / 8)
                .or(Err(StopReason::Memory))?;
        }
        for (rank, tiles) in sets(shape, pattern.tile_count()).enumerate() {
            if rank % CHECK_EVERY == 0 {
                worker.check()?;
            }
            let low_rank = LOW_RANKS[tiles as usize % LOW_SETS];
            high_ranks[tiles as usize / LOW_SETS] = rank as u32 - u32::from(low_rank);
            let list = &mut lists[parity(tiles)];
            let mut packed = (list.len() as u128) << 104;
            for (index, blank) in free_regions(shape, tiles).enumerate() {
                list.push(Zone { tiles, blank });
                if index > 0 {
                    packed |= ones(blank).map(|cell| (index as u128) << (4 * cell)).sum::<u128>();
                }
            }
            regions[rank] = packed.to_le_bytes();
        }

        let [mut list, odd] = lists;
        let even = list.len();
        for zones in odd.chunks(CHECK_EVERY) {
            worker.check()?;
            list.extend(zones);
        }
        for (rank, tiles) in sets(shape, pattern.tile_count()).enumerate() {
            if rank % CHECK_EVERY == 0 {
                worker.check()?;
            }
            let offset = ((even * parity(tiles)) as u128) << 104;
            regions[rank] = (u128::from_le_bytes(regions[rank]) + offset).to_le_bytes();
        }
        Ok((Self { high_ranks, regions, even, len: list.len() }, list))
    }

    /// The zone with tiles on `tiles` and the blank on `blank_cell`.
    #[inline(always)]
    pub fn number(&self, tiles: Cells, blank_cell: usize) -> usize {
        zone_at(self.regions(tiles), blank_cell)
    }

    /// The zones with tiles on `tiles`, whose bits beyond [`MAX_CELLS`] are ignored.
    #[inline(always)]
    pub fn regions(&self, tiles: Cells) -> &Regions {
        let high = self.high_ranks[tiles as usize / LOW_SETS % HIGH_SETS];
        let low = LOW_RANKS[tiles as usize % LOW_SETS];
        &self.regions[high as usize + usize::from(low)]
    }

    /// How many zones there are, without storing any: exact for up to 1,024 sets of cells, and
    /// from an even sample of that many beyond.
    pub fn estimate(pattern: Pattern) -> u64 {
        let (cells, tiles) = (pattern.shape.len(), pattern.tile_count());
        let total = choose(cells, tiles);
        let samples = total.min(1024);
        let sampled = (0..samples).map(|sample| set_at(sample * total / samples, cells, tiles));
        let zones: usize = sampled.map(|tiles| free_regions(pattern.shape, tiles).count()).sum();
        zones as u64 * total / samples
    }

    /// The memory that the numbering keeps.
    pub fn bytes(pattern: Pattern) -> u64 {
        let sets = choose(pattern.shape.len(), pattern.tile_count());
        size_of::<Self>() as u64 + sets * size_of::<Regions>() as u64
    }
}

/// Every set of `count` cells, in rising order.
fn sets(shape: Shape, count: usize) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some((1 << count) - 1), move |&set: &Cells| {
        // Carry the lowest run of ones, and drop what is left of it to the bottom.
        let carried = set + (1 << set.trailing_zeros());
        let next = carried | (set ^ carried) >> (set.trailing_zeros() + 2);
        (next <= shape.all()).then_some(next)
    })
}

/// Item `rank` of [`sets`].
fn set_at(mut rank: u64, cells: usize, mut count: usize) -> Cells {
    let mut set = 0;
    for cell in (0..cells).rev() {
        let without = choose(cell, count);
        if count > 0 && rank >= without {
            set |= 1 << cell;
            rank -= without;
            count -= 1;
        }
    }
    set
}

/// The regions into which `tiles` cut the other cells.
fn free_regions(shape: Shape, tiles: Cells) -> impl Iterator<Item = Cells> {
    let mut free = shape.all() & !tiles;
    std::iter::from_fn(move || {
        let region = shape.region(tiles, 1 << ones(free).next()?);
        free ^= region;
        Some(region)
    })
}

/// The number of ways to choose `count` of `cells` cells.
fn choose(cells: usize, count: usize) -> u64 {
    const PASCAL: [[u32; MAX_CELLS + 1]; MAX_CELLS + 1] = {
        let (mut rows, mut cells) = ([[0; MAX_CELLS + 1]; MAX_CELLS + 1], 0);
        while cells <= MAX_CELLS {
            rows[cells][0] = 1;
            let mut count = 1;
            while count <= cells {
                rows[cells][count] = rows[cells - 1][count - 1] + rows[cells - 1][count];
                count += 1;
            }
            cells += 1;
        }
        rows
    };
    PASCAL[cells][count].into()
}
