//! Brings all the tiles of a big grid near their goals at once.
//!
//! Carrying one tile costs three to five moves a cell, most of them spent going round it. On a
//! shuffled grid, nearly every move can instead slide some tile the right way. So the blank roams,
//! looking a few moves ahead for those that most reduce the sum of squared distances, for as long
//! as that is cheaper than carrying.

use super::budget::Budget;
use super::grid::{Grid, Point, append};
use crate::StopReason;
use crate::npuzzle::Move;
use crate::npuzzle::random::SplitMix;

/// Stirs `grid`, looking `depth` moves ahead, and returns the moves made.
pub(super) fn stir(
    grid: &mut Grid,
    depth: u32,
    seed: u64,
    budget: &mut Budget,
) -> Result<Vec<Move>, StopReason> {
    let size = grid.size();
    let mut moves = Vec::new();
    if size.row < 2 || size.column < 2 {
        return Ok(moves);
    }
    let mut stirrer = Stirrer {
        grid,
        depth,
        numbers: SplitMix(seed),
        expanded: 0,
        generated: 0,
        ramp: 0.02,
        tries: 3,
        commit: 2,
        pull0: 0.0,
    };
    let mut distance = stirrer.grid.distance();
    let worth = 0.15;
    loop {
        // About one move for each tile, kept only if it pays.
        let mut lap = Vec::new();
        while lap.len() < size.area() {
            stirrer.roam(f64::from(distance) / size.area() as f64, &mut lap, budget)?;
        }
        let before = std::mem::replace(&mut distance, stirrer.grid.distance());
        if f64::from(before - distance) < worth * lap.len() as f64 {
            lap.iter().rev().for_each(|step| stirrer.grid.slide(step.opposite()));
            return Ok(moves);
        }
        lap.into_iter().for_each(|step| append(&mut moves, step));
    }
}

struct Stirrer<'a> {
    grid: &'a mut Grid,
    depth: u32,
    numbers: SplitMix,
    expanded: usize,
    generated: usize,
    ramp: f64,
    tries: usize,
    commit: u32,
    pull0: f64,
}

impl Stirrer<'_> {
    /// Drifts to a tile that is far from its goal. Left alone, the blank would circle in one spot.
    fn roam(
        &mut self,
        spread: f64,
        moves: &mut Vec<Move>,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let size = self.grid.size();
        let mut below = |bound: i16| self.numbers.below(bound as usize) as i16;
        let cells = (0..self.tries).map(|_| Point::new(below(size.row), below(size.column)));
        let target =
            cells.max_by_key(|&cell| cell.distance(self.grid.goals[cell])).expect("a cell");
        let mut pull = self.pull0 * spread;
        loop {
            let before = self.grid.blank.distance(target);
            let back = moves.last().map(|step| step.opposite());
            let (_, route) = self.best_route(self.depth, back, target, (16.0 * pull) as i32);
            for index in 0..self.depth.div_ceil(self.commit) {
                let step = Move::ALL[(route >> (2 * index)) as usize % 4];
                self.grid.slide(step);
                moves.push(step);
            }
            budget.spend(std::mem::take(&mut self.expanded))?;
            budget.count_generated(std::mem::take(&mut self.generated));
            let after = self.grid.blank.distance(target);
            if after <= self.depth as i32 {
                return Ok(());
            }
            let change = self.ramp
                * (spread + 1.0)
                * f64::from(self.depth.div_ceil(self.commit) as i32 - 2 * (before - after));
            pull = (pull + change).max(0.0);
        }
    }

    /// The best route of `depth` moves: its worth, and its moves at two bits each.
    fn best_route(
        &mut self,
        depth: u32,
        back: Option<Move>,
        target: Point,
        pull: i32,
    ) -> (i32, u32) {
        let blank = self.grid.blank;
        let mut best = (i32::MIN, 0);
        self.expanded += 1;
        for step in Move::ALL {
            if Some(step) == back || !self.grid.size().contains(blank + step) {
                continue;
            }
            self.generated += 1;
            let gain = 16 * self.grid.gain(blank, step);
            let (worth, rest) = if depth == 1 {
                (-pull * (blank + step).distance(target), 0)
            } else {
                self.grid.slide(step);
                let best = self.best_route(depth - 1, Some(step.opposite()), target, pull);
                self.grid.slide(step.opposite());
                best
            };
            best = best.max((gain + worth, rest << 2 | step as u32));
        }
        best
    }
}
