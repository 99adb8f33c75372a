//! Brings all the tiles of a big board near their goals at once.
//!
//! Carrying one tile costs three to five moves a cell, most of them spent going round it. On a
//! shuffled board, nearly every move can instead slide some tile the right way. So the blank
//! crosses the board again and again, each time by the route that most reduces the tiles' squared
//! distances. A route that never turns back slides no tile twice, so dynamic programming finds the
//! best one exactly.

use std::array;

use super::permutation::{Permutation, append, append_all};
use super::point::Point;
use crate::error::StopReason;
use crate::npuzzle::moves::Move;
use crate::npuzzle::split_mix::SplitMix;

/// Transport goes on while a move takes this much off the Manhattan distance, on average.
const WORTHWHILE: f64 = 0.1;
/// What a move to the side must gain, as a part of the tiles' mean distance.
const SIDESTEP_COST: f64 = 0.6;
/// The blank heads for the tile that is farthest from its goal among this many random ones.
const CANDIDATES: usize = 8;
/// How many rows or columns wide a route may wander.
const LANES: usize = 16;

/// A gain in sixteenths of a cell, with a lane number in the lowest byte. The maximum of several
/// gains then also gives its lane, without a branch.
type Gain = i32;
const CELL: Gain = 16 << 8;
/// What it costs to step off the board, or to start in another lane: more than a step can gain.
const FORBIDDEN: Gain = 1 << 25;

/// A callback that receives the length of each crossing and the approximate Manhattan distance. An
/// error from it ends the work.
pub type Spend<'a> = &'a mut dyn FnMut(usize, i32) -> Result<(), StopReason>;

/// Moves the tiles of `board` while that is worthwhile and their mean distance is above `until`,
/// and adds the moves to `moves`.
#[inline]
pub fn transport(
    board: &mut Permutation,
    moves: &mut Vec<Move>,
    until: f64,
    seed: u64,
    spend: Spend<'_>,
) -> Result<(), StopReason> {
    let (size, mut numbers) = (board.size(), SplitMix(seed));
    let mean = |distance| f64::from(distance) / size.area() as f64;
    let (mut distance, mut lap, mut entries) = (board.distance(), Vec::new(), Vec::new());
    while mean(distance) > until && size.row.min(size.column) > 1 {
        let sidestep_cost = (SIDESTEP_COST * mean(distance) * 16.0) as Gain * (CELL / 16);
        // A lap is kept only if it pays as a whole. On a tiny board, its crossings may all cancel.
        for _ in 0..size.area() {
            if lap.len() >= size.area() / 2 {
                break;
            }
            let mut below = |bound: i16| numbers.below(bound as usize) as i16;
            let cells = (0..CANDIDATES).map(|_| Point::new(below(size.row), below(size.column)));
            let target = cells.max_by_key(|&cell| cell.distance(board.goals[cell]));
            let (target, first) = (target.expect("a cell"), below(2) == 0);
            for is_vertical in [first, !first] {
                let crossing = Crossing::new(board, target, is_vertical);
                spend(crossing.length, distance).inspect_err(|_| append_all(moves, &lap))?;
                let last_lane = match is_vertical {
                    true => crossing.plan::<true>(board, sidestep_cost, &mut entries),
                    false => crossing.plan::<false>(board, sidestep_cost, &mut entries),
                };
                for step in crossing.route(&entries, last_lane) {
                    board.slide(step);
                    append(&mut lap, step);
                }
            }
        }
        let before = std::mem::replace(&mut distance, board.distance());
        if f64::from(before - distance) <= WORTHWHILE * lap.len() as f64 {
            lap.iter().rev().for_each(|step| board.slide(step.opposite()));
            break;
        }
        append_all(moves, &lap);
        lap.clear();
    }
    Ok(())
}

/// The blank's way along one axis, in a band of lanes that it may change at every step.
struct Crossing {
    forward: Move,
    /// Towards higher lanes.
    side: Move,
    length: usize,
    /// How many of the lanes are on the board.
    lanes: usize,
    /// The blank's lane at the start.
    first_lane: usize,
}

impl Crossing {
    fn new(board: &Permutation, target: Point, is_vertical: bool) -> Self {
        let (ahead, side) =
            if is_vertical { (Move::Down, Move::Right) } else { (Move::Right, Move::Down) };
        let length = (target - board.blank).dot(ahead.into());
        let [width, at] = [board.size(), board.blank].map(|point| point.dot(side.into()) as usize);
        let lanes = LANES.min(width);
        Self {
            forward: if length < 0 { ahead.opposite() } else { ahead },
            side,
            length: length.unsigned_abs() as usize,
            lanes,
            first_lane: at - at.saturating_sub(lanes / 2).min(width - lanes),
        }
    }

    /// Finds the best route. For each step and the lane in which it is made, `entries` gets the
    /// lane of the step before. Returns the lane of the last.
    fn plan<const IS_VERTICAL: bool>(
        &self,
        board: &Permutation,
        sidestep_cost: Gain,
        entries: &mut Vec<[u8; LANES]>,
    ) -> usize {
        let (size, side) = (board.size(), Point::from(self.side));
        let sign = if matches!(self.forward, Move::Down | Move::Right) { CELL } else { -CELL };
        let offsets: [usize; LANES] =
            array::from_fn(|lane| lane.min(self.lanes - 1) * size.number(side));
        let costs: [Gain; LANES] =
            array::from_fn(|lane| if lane < self.lanes { sidestep_cost } else { FORBIDDEN });
        // How far the tiles across the band from `edge` have to go: to the side, and forward.
        let ways = |edge: Point| {
            let goals = &board.goals.values[size.number(edge)..];
            let (mut sideways, mut onward) = ([0; LANES], [0; LANES]);
            for lane in 0..LANES {
                let way = goals[offsets[lane]] - edge;
                let way = if IS_VERTICAL { way } else { way.transposed() };
                sideways[lane] = CELL * (Gain::from(way.column) - lane as Gain);
                onward[lane] = sign * Gain::from(way.row);
            }
            (sideways, onward)
        };

        let mut edge = board.blank - side * self.first_lane as i16;
        let (mut sideways, _) = ways(edge);
        let mut best: [Gain; LANES] = array::from_fn(|lane| lane as Gain - FORBIDDEN);
        best[self.first_lane] += FORBIDDEN;
        entries.clear();
        for _ in 0..self.length {
            // A tile slides against the blank, so it gains if it has to go the other way.
            let (mut rising, mut falling) = (best, best);
            for high in 1..LANES {
                let low = LANES - 1 - high;
                rising[high] = best[high].max(rising[high - 1] - (sideways[high] + costs[high]));
                falling[low] = best[low].max(falling[low + 1] + (sideways[low] - costs[low + 1]));
            }
            let reached: [Gain; LANES] = array::from_fn(|lane| rising[lane].max(falling[lane]));
            entries.push(array::from_fn(|lane| reached[lane] as u8));
            edge = edge + self.forward;
            let onward;
            (sideways, onward) = ways(edge);
            best = array::from_fn(|lane| (reached[lane] & !0xff) - onward[lane] + lane as Gain);
        }
        usize::from(best.into_iter().fold(Gain::MIN, Gain::max) as u8)
    }

    /// The moves of the route that ends in `lane`.
    fn route(
        &self,
        entries: &[[u8; LANES]],
        mut lane: usize,
    ) -> impl Iterator<Item = Move> + use<> {
        let mut backwards = Vec::with_capacity(2 * self.length + LANES);
        for entries in entries.iter().rev() {
            let entry = usize::from(entries[lane]);
            let sidestep = if entry < lane { self.side } else { self.side.opposite() };
            // Writing the maximum number of sidesteps and then truncating needs no branch.
            let length = backwards.len() + 1 + entry.abs_diff(lane);
            backwards.push(self.forward);
            backwards.extend_from_slice(&[sidestep; LANES]);
            backwards.truncate(length);
            lane = entry;
        }
        backwards.into_iter().rev()
    }
}
