//! Which cells can reach each other. Each query computes only what it needs, and the results are
//! kept for later queries.
//!
//! The map is cut into [`Chunk`]s, and a region is a set of their parts. A query grows the regions
//! of its two cells until they meet or one is complete. An edit discards the regions, which are
//! quick to grow again, and only the chunks that it touches.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, VecDeque};
use std::mem;

use rustc_hash::FxHashMap;

use super::bitmap::Bitmap;
use super::cell::{Cell, Direction};
use super::chunk::{Chunk, SIDE, corner_of};
use super::movement::Movement;
use super::union_find::UnionFind;

/// The corner of a chunk, and the number of one of its parts.
type Part = (Cell, u16);

/// What is known so far of one map under one kind of movement.
#[derive(Default)]
pub(super) struct Regions {
    chunks: FxHashMap<Cell, Box<Chunk>>,
    /// The number in `sets` of each part that has been seen.
    members: FxHashMap<Part, u32>,
    sets: UnionFind,
    /// For the root of each region, the parts whose exits have not been followed yet.
    frontiers: Vec<VecDeque<Part>>,
}

impl Regions {
    /// Discards everything that a change to `cell` may have made wrong.
    #[inline]
    pub(super) fn forget(&mut self, cell: Cell) {
        let mut chunks = mem::take(self).chunks;
        if !chunks.is_empty() {
            // A chunk's exits depend on the cells just outside it.
            for direction in Direction::ALL.into_iter().filter(|it| it.is_diagonal()) {
                chunks.remove(&corner_of(direction.walk(cell, 1)));
            }
        }
        self.chunks = chunks;
    }

    pub(super) fn of<'a>(&'a mut self, map: &'a Bitmap, movement: Movement) -> Survey<'a> {
        Survey { known: self, map, movement }
    }
}

/// [`Regions`] together with their map. The cells that are passed to it as starts must be free.
pub(super) struct Survey<'a> {
    known: &'a mut Regions,
    map: &'a Bitmap,
    movement: Movement,
}

impl Survey<'_> {
    #[inline]
    pub(super) fn are_connected(
        &mut self,
        from: Cell,
        to: Cell,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Option<bool> {
        let (from, to) = (self.part(from), self.part(to));
        self.are_joined(from, to, should_pause)
    }

    /// The cells of the region of `from` that are nearest to `target`.
    #[inline]
    pub(super) fn nearest(&mut self, from: Cell, target: Cell) -> Vec<Cell> {
        let (home, mut best) = (self.part(from), vec![from]);
        let mut chunks = self.chunks_by_distance(target);
        while let Some(Reverse((distance, corner))) = chunks.pop()
            && distance <= squared_distance(best[0], target)
        {
            for part in 0..self.chunk(corner).part_count {
                if self.are_joined(home, (corner, part), &mut || false) == Some(true) {
                    let runs = self.chunk(corner).runs().filter(|run| run.0 == part);
                    let cells = runs.map(|(_, (first, y), last)| (target.0.clamp(first, last), y));
                    for cell in cells.filter(|&cell| cell != from) {
                        match squared_distance(cell, target).cmp(&squared_distance(best[0], target))
                        {
                            Ordering::Less => best = vec![cell],
                            Ordering::Equal => best.push(cell),
                            Ordering::Greater => {}
                        }
                    }
                }
            }
        }
        best
    }

    #[inline]
    fn chunks_by_distance(&self, (x, y): Cell) -> BinaryHeap<Reverse<(u64, Cell)>> {
        let edges = |length| (0..length).step_by(SIDE as usize);
        let entry = |(left, top): Cell| {
            let nearest = (x.clamp(left, left + SIDE - 1), y.clamp(top, top + SIDE - 1));
            Reverse((squared_distance(nearest, (x, y)), (left, top)))
        };
        let row = |top| edges(self.map.width).map(move |left| entry((left, top)));
        edges(self.map.height).flat_map(row).collect()
    }

    #[inline]
    fn are_joined(
        &mut self,
        one: Part,
        other: Part,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Option<bool> {
        if one == other {
            return Some(true);
        }
        let (mut one, mut other) = (self.region(one), self.region(other));
        while one != other {
            if self.known.frontiers[other as usize].is_empty() || !self.grow(one) {
                return Some(false);
            }
            // Taking turns bounds the work by the smaller region.
            (one, other) = (self.known.sets.root(other), one);
            if one != other && should_pause() {
                return None;
            }
        }
        Some(true)
    }

    /// Follows the exits of one part of `region`, or returns `false` if the region is complete.
    #[inline]
    fn grow(&mut self, region: u32) -> bool {
        let Some((corner, part)) = self.known.frontiers[region as usize].pop_front() else {
            return false;
        };
        let exits = self.chunk(corner).exits.iter().filter(|exit| exit.0 == part);
        for cell in Vec::from_iter(exits.map(|exit| exit.1)) {
            let beyond = self.part(cell);
            let beyond = self.region(beyond);
            self.merge(region, beyond);
        }
        true
    }

    #[inline]
    fn merge(&mut self, region: u32, other: u32) {
        if other != region {
            self.known.sets.join(region, other);
            let mut added = mem::take(&mut self.known.frontiers[other as usize]);
            let frontier = &mut self.known.frontiers[region as usize];
            if added.len() > frontier.len() {
                mem::swap(&mut added, frontier);
            }
            frontier.extend(added);
        }
    }

    /// The root of the region that holds `part`.
    #[inline]
    fn region(&mut self, part: Part) -> u32 {
        let Regions { members, sets, frontiers, .. } = self.known;
        let member = *members.entry(part).or_insert_with(|| {
            frontiers.push([part].into());
            sets.add()
        });
        sets.root(member)
    }

    #[inline]
    fn part(&mut self, cell: Cell) -> Part {
        let corner = corner_of(cell);
        (corner, self.chunk(corner).part(cell))
    }

    #[inline]
    fn chunk(&mut self, corner: Cell) -> &Chunk {
        let new = || Box::new(Chunk::new(self.map, self.movement, corner));
        self.known.chunks.entry(corner).or_insert_with(new)
    }
}

fn squared_distance(one: Cell, other: Cell) -> u64 {
    u64::from(one.0.abs_diff(other.0)).pow(2) + u64::from(one.1.abs_diff(other.1)).pow(2)
}
