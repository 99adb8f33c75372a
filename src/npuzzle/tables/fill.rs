//! Fills a table by breadth-first search from the goal, a whole zone at a time.
//!
//! Moves lead from even zones to odd ones and back. So each layer reads one half of the table and
//! writes the other, every zone pulls from its neighbours alone, and threads share no writes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::orders::Orders;
use super::pattern::Pattern;
use super::shape::{Shape, count_before};
use super::zones::{Zone, Zones};
use crate::error::StopReason;
use crate::platform::{threads, with_best_instructions};
use crate::search::Worker;

/// About how much of the table a thread takes at once: a millisecond's work or less.
const CHUNK_BYTES: usize = 64 << 10;
/// Smaller tables are done before a thread could start.
const MIN_THREADED_BYTES: usize = 1 << 20;

/// `FLIPPED[byte][pairs]` is a class's set of orders with `pairs` reversed in each.
static FLIPPED: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < 8 * 256 * 8 {
        let (pairs, byte, bit) = (index / 2048, index / 8 % 256, index % 8);
        table[byte][pairs] |= (byte as u8 >> bit & 1) << (bit ^ pairs);
        index += 1;
    }
    table
};

/// What the search knows of a zone. Threads synchronise at the end of each layer, so relaxed
/// accesses are enough.
#[derive(Default)]
struct Status {
    /// A neighbour grew at the last layer.
    due: AtomicBool,
    /// It gained orders at its own last layer.
    grew: AtomicBool,
    started: AtomicBool,
    /// All its orders have been reached.
    full: AtomicBool,
}

/// The search, apart from the memory that it writes.
pub(crate) struct Fill<'a> {
    pattern: Pattern,
    zones: &'a Zones,
    list: &'a [Zone],
    orders: &'a Orders,
    classes: usize,
    statuses: Vec<Status>,
    /// Counts each zone once when it is started and once when it is full.
    milestones: AtomicUsize,
}

/// The part of one layer that a thread takes.
struct Chunk<'a> {
    first_zone: usize,
    reached: &'a mut [u8],
    bits: &'a mut [u8],
}

/// What every chunk of one layer reads.
#[derive(Clone, Copy)]
struct Layer<'a> {
    distance: u32,
    first_source_zone: usize,
    source: &'a [u8],
}

impl<'a> Fill<'a> {
    /// The memory of a [`Zone`] and its status, with room for their lists to grow.
    pub const BYTES_PER_ZONE: u64 = 20;

    pub fn new(pattern: Pattern, zones: &'a Zones, list: &'a [Zone], orders: &'a Orders) -> Self {
        Self {
            pattern,
            zones,
            list,
            orders,
            classes: Orders::classes(pattern.tile_count()),
            statuses: list.iter().map(|_| Status::default()).collect(),
            milestones: AtomicUsize::new(0),
        }
    }

    /// Fills `bits`, using `reached` as scratch, and returns the greatest distance. Both start as
    /// zeros. `report` is called often, on this thread, with the fraction done.
    pub fn run(
        &self,
        bits: &mut [u8],
        reached: &mut [u8],
        threads: usize,
        worker: &Worker,
        report: &mut dyn FnMut(f64),
    ) -> Result<u32, StopReason> {
        let Pattern { tiles, blank, .. } = self.pattern;
        let goal = self.zones.number(tiles, blank.trailing_zeros() as usize);
        reached[goal * self.classes + (self.orders.goal() >> 3) as usize] = 1;
        self.statuses[goal].grew.store(true, Relaxed);
        self.neighbours(goal).for_each(|(zone, ..)| self.statuses[zone].due.store(true, Relaxed));

        let threads = threads.min(bits.len().div_ceil(MIN_THREADED_BYTES));
        let (even_reached, odd_reached) = reached.split_at_mut(self.zones.even * self.classes);
        let (even_bits, odd_bits) = bits.split_at_mut(even_reached.len());
        let mut last = Chunk { first_zone: 0, reached: even_reached, bits: even_bits };
        let mut next = Chunk { first_zone: self.zones.even, reached: odd_reached, bits: odd_bits };
        for distance in 1.. {
            let layer =
                Layer { distance, first_source_zone: last.first_zone, source: last.reached };
            if !self.fill_layer(layer, &mut next, threads, worker, report)? {
                return Ok(distance - 1);
            }
            std::mem::swap(&mut last, &mut next);
        }
        unreachable!("a table is finite")
    }

    /// True if anything new was reached.
    fn fill_layer(
        &self,
        layer: Layer<'_>,
        half: &mut Chunk<'_>,
        threads: usize,
        worker: &Worker,
        report: &mut dyn FnMut(f64),
    ) -> Result<bool, StopReason> {
        let zones = (CHUNK_BYTES / self.classes).clamp(1, 1024);
        let bytes = zones * self.classes;
        let firsts = (half.first_zone..).step_by(zones);
        let chunks = half.reached.chunks_mut(bytes).zip(half.bits.chunks_mut(bytes)).zip(firsts);
        let chunks = Mutex::new(chunks);
        let take = || {
            let ((reached, bits), first_zone) = chunks.lock().ok()?.next()?;
            Some(Chunk { first_zone, reached, bits })
        };
        let work = |mut worker: Worker, report: &mut dyn FnMut(f64)| {
            let mut grew = false;
            while let Some(chunk) = take() {
                grew |= with_best_instructions(
                    #[inline(always)]
                    || self.fill_chunk(layer, chunk),
                );
                report(self.milestones.load(Relaxed) as f64 / (2 * self.list.len()) as f64);
                worker.check()?;
            }
            Ok(grew)
        };
        let own = || work(worker.clone(), report);
        let results = threads::run(threads, self.classes, own, |_| work(worker.clone(), &mut drop));
        results.into_iter().try_fold(false, |any, grew| grew.map(|grew| any | grew))
    }

    #[inline(always)]
    fn fill_chunk(&self, layer: Layer<'_>, chunk: Chunk<'_>) -> bool {
        let mut pulled = vec![0; self.classes];
        let mut neighbours = Vec::new();
        let (mut chunk_grew, mut milestones) = (false, 0);
        let reached = chunk.reached.chunks_exact_mut(self.classes);
        let blocks = reached.zip(chunk.bits.chunks_exact_mut(self.classes));
        for (zone, (reached, bits)) in (chunk.first_zone..).zip(blocks) {
            let status = &self.statuses[zone];
            status.grew.store(false, Relaxed);
            if !status.due.load(Relaxed) || status.full.load(Relaxed) {
                continue;
            }
            status.due.store(false, Relaxed);

            neighbours.clear();
            self.neighbours(zone).for_each(|neighbour| neighbours.push(neighbour));
            self.pull(layer, &neighbours, &mut pulled);

            let bit = if layer.distance & 2 == 0 { 0 } else { u8::MAX };
            let (mut any_new, mut all_reached) = (0, u8::MAX);
            for ((pulled, reached), bits) in pulled.iter().zip(reached).zip(bits) {
                let new = pulled & !*reached;
                *bits |= new & bit;
                *reached |= new;
                any_new |= new;
                all_reached &= *reached;
            }
            if any_new != 0 {
                chunk_grew = true;
                let full = all_reached == self.orders.whole_class();
                milestones += usize::from(!status.started.load(Relaxed)) + usize::from(full);
                status.started.store(true, Relaxed);
                status.grew.store(true, Relaxed);
                status.full.store(full, Relaxed);
                for &(neighbour, ..) in &neighbours {
                    self.statuses[neighbour].due.store(true, Relaxed);
                }
            }
        }
        self.milestones.fetch_add(milestones, Relaxed);
        chunk_grew
    }

    /// Sets `pulled` to the orders that are one move from those reached in a neighbour that grew.
    #[inline(always)]
    fn pull(&self, layer: Layer<'_>, neighbours: &[(usize, usize, usize)], pulled: &mut [u8]) {
        if neighbours.iter().any(|&(zone, ..)| self.statuses[zone].full.load(Relaxed)) {
            return pulled.fill(self.orders.whole_class());
        }
        pulled.fill(0);
        for &(zone, old_place, new_place) in neighbours {
            if !self.statuses[zone].grew.load(Relaxed) {
                continue;
            }
            let start = (zone - layer.first_source_zone) * self.classes;
            let source = &layer.source[start..][..self.classes];
            if old_place == new_place {
                pulled.iter_mut().zip(source).for_each(|(pulled, source)| *pulled |= source);
            } else {
                pull_shifted(pulled, source, self.orders.shift_all(old_place, new_place));
            }
        }
    }

    /// The zones one move away, each with the moved tile's place in the order before and after.
    #[inline(always)]
    fn neighbours(&self, zone: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let Zone { tiles, blank } = self.list[zone];
        Shape::slides(self.pattern.shape, tiles, blank).map(move |(from, to)| {
            let moved = tiles ^ from ^ to;
            let neighbour = self.zones.number(moved, from.trailing_zeros() as usize);
            (neighbour, count_before(tiles, from), count_before(moved, to))
        })
    }
}

/// Adds to `pulled` each order that `shifted` turns into one in `source`. This is most of a build's
/// time, and as a separate function it keeps everything in registers.
#[inline(never)]
fn pull_shifted(pulled: &mut [u8], source: &[u8], shifted: &[u32]) {
    let pull = |(pulled, &order): (&mut u8, &u32)| {
        *pulled |= FLIPPED[usize::from(source[order as usize >> 3])][order as usize & 7];
    };
    // Unrolled by six, which divides the number of classes from four tiles up.
    let ((sixes, rest), (orders, other_orders)) =
        (pulled.as_chunks_mut::<6>(), shifted.as_chunks::<6>());
    for (six, orders) in sixes.iter_mut().zip(orders) {
        six.iter_mut().zip(orders).for_each(pull);
    }
    rest.iter_mut().zip(other_orders).for_each(pull);
}
