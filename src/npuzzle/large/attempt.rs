//! One try at a shorter solution: transport, and then beams as wide as the limits allow.

use super::beam::search::Beam;
use super::beam::weights::{MAX_SIDE, trained};
use super::construct::shrink;
use super::permutation::{Permutation, append, undo};
use super::point::Point;
use super::reduction::{Routes, reduce};
use super::share::Share;
use super::transport::transport;
use crate::error::StopReason;
use crate::npuzzle::moves::Move;

/// With a wider beam, one layer would take so long that the search could not stop promptly.
pub const MAX_WIDTH: usize = 1 << 20;
/// A narrower beam finds nothing.
const MIN_WIDTH: usize = 8;
/// The largest board for a beam, each of whose nodes is a copy of it.
const MAX_CELLS: usize = 4096;
/// The tiles' mean distance from their goals at which a beam takes over from transport.
const HANDOVER_DISTANCE: f64 = 6.0;
/// The beam narrows over this many final layers. Scores are more reliable near the goal, so width
/// helps more before that.
const TAPER: usize = 100;

#[derive(Clone, Copy)]
pub struct Attempt {
    /// The length of the solution to beat.
    pub known: usize,
    pub max_width: usize,
    /// The fraction of its `Share` of the limits that the attempt plans to use.
    pub until: f64,
    /// An odd seed searches from the goal to the start.
    pub seed: u64,
}

impl Attempt {
    /// A solution of `board` that is shorter than the known one, if this finds one.
    #[inline]
    pub fn run(
        self,
        board: &Permutation,
        share: &mut Share,
    ) -> Result<Option<Vec<Move>>, StopReason> {
        let mut moves = match self.seed % 2 {
            0 => self.solve(&mut board.clone(), share)?,
            _ => self.solve(&mut board.reversed(), share)?.map(undo),
        };
        Ok(moves.take_if(|moves| moves.len() < self.known))
    }

    #[inline]
    fn solve(
        self,
        board: &mut Permutation,
        share: &mut Share,
    ) -> Result<Option<Vec<Move>>, StopReason> {
        let (mut moves, seed) = (Vec::new(), self.seed);
        let spend = &mut |steps, _| share.spend(steps, steps);
        shrink(board, &mut moves, fits_beam, seed, spend)?;
        transport(board, &mut moves, HANDOVER_DISTANCE, seed, spend)?;
        // Whenever a beam is stuck, reduction solves one row or column.
        while board.distance() > 0 {
            share.spend(0, 0)?;
            // All solutions have the same parity.
            let bound = self.known.saturating_sub(moves.len() + 2);
            let Some(path) = self.search(board, bound, usize::MAX, share)? else { return Ok(None) };
            for step in path {
                board.slide(step);
                append(&mut moves, step);
            }
            reduce(board, &mut moves, Routes::Careful, |_, lines| lines > 0);
        }
        Ok(Some(moves))
    }

    /// The moves to the goal or, if the beam gets stuck or reaches `max_depth`, to its best node.
    /// `None` if it cannot find a solution within `bound`.
    #[inline]
    pub(super) fn search(
        self,
        board: &Permutation,
        bound: usize,
        max_depth: usize,
        share: &mut Share,
    ) -> Result<Option<Vec<Move>>, StopReason> {
        let size = board.size();
        let depth = bound.min(max_depth).min(4 * (board.distance() as usize + size.area()));
        let bytes = |width| Beam::bytes(size, width, depth);
        let max_width = share.max_bytes.saturating_sub(bytes(0)) / (bytes(1) - bytes(0));
        if max_width < MIN_WIDTH {
            return Err(StopReason::Memory);
        }
        let max_width = max_width.min(self.max_width.max(MIN_WIDTH));
        let mut beam = Beam::new(board, trained(), max_width, self.seed / 2)?;
        let mut pace = Pace::new(share);
        while !beam.is_stuck() && beam.depth() < depth {
            let nodes = pace.affordable(beam.layer.len(), self.until, share);
            let width = width_for(nodes, depth - beam.depth()).max(MIN_WIDTH).min(max_width);
            let spend = &mut |expanded, generated| share.spend(expanded, generated);
            if let Some(moves) = beam.advance(width, bound, spend)? {
                return Ok(Some(moves));
            }
            share.hold(beam.layer.len(), bytes(beam.layer.len()));
        }
        Ok((beam.depth() < bound && !beam.layer.is_empty()).then(|| beam.best_path()))
    }
}

/// Whether one beam can search a whole board of `size`.
pub fn fits_beam(size: Point) -> bool {
    size.row.max(size.column) <= MAX_SIDE && size.area() <= MAX_CELLS
}

/// The width of the next layer, if `nodes` are spread over `layers` that narrow to zero at the end.
fn width_for(nodes: usize, layers: usize) -> usize {
    nodes / (layers - layers.min(TAPER) / 2)
}

/// Measures what a node costs, weighing recent layers most.
struct Pace {
    used: f64,
    cost: f64,
    nodes: f64,
    /// The size of the layer that was expanded last.
    last: usize,
}

impl Pace {
    fn new(share: &Share) -> Self {
        Self { used: share.used(), cost: 0.0, nodes: 0.0, last: 0 }
    }

    /// How many more nodes the budget allows. Call it before expanding each layer, with that
    /// layer's `size`.
    fn affordable(&mut self, size: usize, until: f64, share: &Share) -> usize {
        const MEMORY: f64 = 0.9;
        let used = share.used();
        self.cost = MEMORY * self.cost + (used - self.used);
        self.nodes = MEMORY * self.nodes + self.last as f64;
        (self.used, self.last) = (used, size);
        ((until - used) * self.nodes / self.cost) as usize
    }
}
