//! Runs a beam to the end, as wide as its part of the budget allows.

use super::beam::Beam;
use super::budget::Budget;
use super::features::TRAINED;
use super::grid::{Grid, undo};
use super::peel::peel;
use crate::StopReason;
use crate::npuzzle::Move;

/// The most cells that a beam can take.
pub(super) const MAX_CELLS: usize = 255;
/// Beyond this, one layer takes too long to leave promptly.
pub(super) const MAX_WIDTH: usize = 1 << 20;
/// A narrower beam finds nothing.
const MIN_WIDTH: usize = 8;
/// A beam that comes no nearer for this many layers is stuck.
const PATIENCE: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Descent {
    /// The length of the solution to beat.
    pub(super) known: usize,
    pub(super) max_width: usize,
    /// How much of the budget may be used when the descent ends.
    pub(super) until: f64,
    /// An odd seed searches from the goal to the start.
    pub(super) seed: u64,
}

impl Descent {
    /// A solution of `grid` that is shorter than the known one, if this finds one.
    pub(super) fn run(
        self,
        grid: &Grid,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Move>>, StopReason> {
        if grid.distance() == 0 {
            return Ok(Some(Vec::new()));
        }
        let search = match grid.size().area() {
            ..32 => Self::search::<32>,
            32..64 => Self::search::<64>,
            64..128 => Self::search::<128>,
            _ => Self::search::<256>,
        };
        let moves = if self.seed % 2 == 1 {
            undo(&search(self, grid.reversed(), budget)?)
        } else {
            search(self, grid.clone(), budget)?
        };
        Ok(Some(moves).filter(|moves| moves.len() < self.known))
    }

    /// Some solution: if the beam fails, the nearest that it came is finished without search.
    fn search<const N: usize>(
        self,
        mut grid: Grid,
        budget: &mut Budget,
    ) -> Result<Vec<Move>, StopReason> {
        // All solutions have the same parity.
        let bound = self.known.saturating_sub(2).max(1);
        let depth = bound.min(3 * grid.distance() as usize + PATIENCE);
        let bytes = budget.bytes().saturating_sub(Beam::<N>::FIXED_BYTES);
        let max_width = (bytes / (Beam::<N>::NODE_BYTES + depth)).min(self.max_width);
        if max_width < MIN_WIDTH.min(self.max_width) {
            return Err(StopReason::Memory);
        }
        let mut beam = Beam::<N>::new(&grid, &TRAINED, max_width, self.seed / 2);
        let mut pace = Pace::new(budget);
        let (mut nearest, mut nearest_depth) = (i16::MAX, 0);
        let mut moves = Vec::new();
        while beam.depth() < depth.min(nearest_depth + PATIENCE) {
            let nodes = pace.affordable(beam.layer.len(), self.until, budget);
            let width = (nodes / (depth - beam.depth())).max(MIN_WIDTH).min(max_width);
            if let Some(moves) = beam.advance(width, bound, budget)? {
                return Ok(moves);
            }
            let Some(distance) = beam.layer.iter().map(|node| node.distance).min() else { break };
            if distance < nearest {
                (nearest, nearest_depth) = (distance, beam.depth());
            }
            if beam.depth() == nearest_depth + PATIENCE {
                let best = (0..beam.layer.len()).min_by_key(|&node| beam.layer[node].score);
                moves = beam.path_to(best.expect("a node"));
            }
        }
        moves.iter().for_each(|&step| grid.slide(step));
        peel(grid, &mut moves);
        Ok(moves)
    }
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
    fn new(budget: &Budget) -> Self {
        Self { used: budget.used(), cost: 0.0, nodes: 0.0, last: 0 }
    }

    /// How many more nodes can be expanded, before a layer of `size` is.
    fn affordable(&mut self, size: usize, until: f64, budget: &Budget) -> usize {
        const MEMORY: f64 = 0.9;
        let used = budget.used();
        self.cost = MEMORY * self.cost + (used - self.used);
        self.nodes = MEMORY * self.nodes + self.last as f64;
        (self.used, self.last) = (used, size);
        ((until - used) * self.nodes / self.cost) as usize
    }
}
