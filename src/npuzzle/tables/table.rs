//! One pattern's distances, at one bit each.
//!
//! A move changes a distance by exactly one, so the second lowest bit of the new distance tells
//! whether it rose or fell, and a whole distance is found by walking downhill to the goal.

use super::orders::{self, Orders};
use super::pattern::Pattern;
use super::shape::{Cells, MAX_CELLS, count_before};
use super::zones::{Regions, Zones, zone_at};
use crate::platform::Block;

/// Where a pattern's tiles stand, and their distance modulo 4.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Placement {
    /// The occupied cells, with the distance in the top two bits.
    cells: u32,
    order: u32,
}

impl Placement {
    const ONE_MOVE: u32 = 1 << 30;

    /// Completes [`Table::slide`] with its [`Table::byte`]. True if the distance rose.
    #[inline(always)]
    pub fn apply_entry(&mut self, byte: u8) -> bool {
        let fell = (self.cells >> 31 ^ u32::from(byte) >> (self.order & 7)) & 1;
        self.cells ^= fell << 31;
        fell == 0
    }

    fn tiles(self) -> Cells {
        self.cells % (1 << MAX_CELLS)
    }
}

/// The table of one pattern.
pub(crate) struct Table {
    pub pattern: Pattern,
    pub zones: Zones,
    pub orders: Orders,
    /// Bytes for each zone.
    pub classes: usize,
    /// No distance is greater.
    pub depth: u32,
    /// Bit 1 of each distance, by zone and then by order.
    pub bits: Block<u8>,
}

impl Table {
    /// Slides the tile on `from` into the blank on `to`. The result assumes that the distance rose
    /// until [`Placement::apply_entry`] corrects it.
    ///
    /// A lookup calls this method, [`Table::regions`], [`Table::byte`] and
    /// [`Placement::apply_entry`] in turn. The middle two return references without reading them,
    /// so that a caller can prefetch the memory for many lookups at once.
    #[inline(always)]
    pub fn slide(&self, placement: Placement, from: Cells, to: Cells) -> Placement {
        let cells = (placement.cells ^ from ^ to).wrapping_add(Placement::ONE_MOVE);
        let (old_place, new_place) = (count_before(placement.cells, from), count_before(cells, to));
        Placement { cells, order: self.orders.shift(placement.order, old_place, new_place) }
    }

    #[inline(always)]
    pub fn regions(&self, placement: Placement) -> &Regions {
        self.zones.regions(placement.cells)
    }

    #[inline(always)]
    pub fn byte(&self, placement: Placement, regions: &Regions, blank_cell: usize) -> &u8 {
        &self.bits[zone_at(regions, blank_cell) * self.classes + (placement.order >> 3) as usize]
    }

    /// The rest of a lookup, all at once. True if the distance rose.
    pub fn finish_lookup(&self, placement: &mut Placement, blank_cell: usize) -> bool {
        placement.apply_entry(*self.byte(*placement, self.regions(*placement), blank_cell))
    }

    /// The placement with tile `t` on `cells[t]`, tiles being counted in their goal order.
    pub fn place(&self, cells: &[usize], blank_cell: usize) -> Placement {
        let tiles: Cells = cells.iter().map(|cell| 1 << cell).sum();
        let mut places = [0; MAX_CELLS];
        for (place, cell) in places.iter_mut().zip(cells) {
            *place = count_before(tiles, 1 << cell);
        }
        let odd = self.zones.number(tiles, blank_cell) >= self.zones.even;
        let mut placement = Placement {
            cells: tiles + u32::from(odd) * Placement::ONE_MOVE,
            order: orders::number(&places[..cells.len()]),
        };
        self.finish_lookup(&mut placement, blank_cell);
        placement
    }

    /// The moves that the pattern's tiles need, or `None` if they cannot reach their goal.
    pub fn distance(&self, mut placement: Placement, blank_cell: usize) -> Option<u32> {
        let Pattern { shape, tiles: goal, blank: goal_blank } = self.pattern;
        let goal_order = self.orders.goal();
        let mut blank = 1 << blank_cell;
        for distance in 0..=self.depth {
            let tiles = placement.tiles();
            if tiles == goal && placement.order == goal_order && blank & goal_blank != 0 {
                return Some(distance);
            }
            (placement, blank) =
                shape.slides(tiles, shape.region(tiles, blank)).find_map(|(from, to)| {
                    let mut moved = self.slide(placement, from, to);
                    (!self.finish_lookup(&mut moved, from.trailing_zeros() as usize))
                        .then_some((moved, from))
                })?;
        }
        None
    }

    /// The memory that the table holds.
    pub fn bytes(&self) -> u64 {
        self.bits.len() as u64 + Self::index_bytes(self.pattern)
    }

    /// The memory of the arrays that lead to an entry of `pattern`'s table.
    pub fn index_bytes(pattern: Pattern) -> u64 {
        Zones::bytes(pattern) + Orders::bytes(pattern.tile_count(), pattern.shape.cols)
    }

    /// About how many bytes its entries take.
    pub fn entry_bytes(pattern: Pattern) -> u64 {
        Zones::estimate(pattern) * Orders::classes(pattern.tile_count()) as u64
    }
}
