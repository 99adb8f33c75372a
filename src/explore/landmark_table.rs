//! The distances between all states and a few landmarks, in two bytes each.

use std::array;

use super::sweep::{Sweep, refill};
use crate::error::SearchError;
use crate::problem::Problem;
use crate::search::Monitor;

/// The number of entries that one vector instruction compares.
const LANES: usize = 8;
const NO_PATH: u16 = u16::MAX;

/// A row for each state, and a column for each landmark and direction.
///
/// An entry is a distance in whole units, minus an offset, and clamped to the range of `u16`.
/// Neither operation can widen the difference between two entries, so that difference stays a lower
/// bound.
pub(crate) struct LandmarkTable {
    entries: Vec<[u16; LANES]>,
    row_len: usize,
    /// A power of two, or zero until the first column is filled.
    unit: f64,
    is_rounded: bool,
    is_symmetric: bool,
}

impl LandmarkTable {
    /// Chooses `count` landmarks among the states that are connected to the starts of `problem`.
    /// Without `reversed`, every step must cost the same both ways.
    pub(crate) fn new<P: Problem>(
        problem: &P,
        reversed: Option<&impl Problem<State = P::State, Cost = P::Cost>>,
        count: usize,
        mut sweep: Sweep,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError> {
        let (states, is_symmetric) = (problem.state_count().unwrap_or(0), reversed.is_none());
        let (count, directions) = (count.min(states), if is_symmetric { 1 } else { 2 });
        let row_len = count.saturating_mul(directions).div_ceil(LANES);
        let mut table =
            Self { entries: Vec::new(), row_len, unit: 0.0, is_rounded: false, is_symmetric };
        sweep.other_bytes = states.saturating_mul(row_len.saturating_mul(2 * LANES) + 8);
        monitor.report_memory(sweep.other_bytes)?;
        refill(&mut table.entries, states.saturating_mul(row_len), [0; LANES])?;
        // For each state, its distance to the nearest landmark and the sum of those to all.
        let mut spread = Vec::new();
        refill(&mut spread, states, (f32::INFINITY, 0.0))?;
        let mut sources = problem.starts();
        // The sweep from the starts only finds the first landmark.
        for landmark in [None].into_iter().chain((0..count).map(Some)) {
            let mut best = (0.0, None);
            let mut visit = |state: &P::State, index: usize, distance: f64| {
                let mut score = distance as f32;
                if let (Some(_), Some((nearest, sum))) = (landmark, spread.get_mut(index)) {
                    (*nearest, *sum) = (nearest.min(score), *sum + score);
                    // A good landmark is far from the others, and at the edge of the space.
                    score = *nearest * *sum * *sum;
                }
                if score > best.0 {
                    best = (score, Some(state.clone()));
                }
            };
            sweep.run(problem, sources.clone(), monitor, &mut visit)?;
            if let Some(landmark) = landmark {
                table.fill(landmark * directions, &sweep.distances);
            }
            if let Some(reversed) = reversed {
                monitor.backward(|monitor| sweep.run(reversed, sources, monitor, visit))?;
                if let Some(landmark) = landmark {
                    table.fill(landmark * directions + 1, &sweep.distances);
                }
            }
            let Some(next) = best.1 else { break };
            sources = vec![next];
        }
        Ok(table)
    }

    /// A lower bound on the distance between the states with these indices. It is infinite if a
    /// landmark shows that there is no path.
    #[inline]
    pub(crate) fn bound(&self, from: usize, to: usize) -> f64 {
        let row = |index: usize| {
            self.entries.get(index.checked_mul(self.row_len)?..)?.get(..self.row_len)
        };
        let (Some(from), Some(to)) = (row(from), row(to)) else { return 0.0 };
        // Even columns hold distances from a landmark, and odd columns distances to it. In a
        // symmetric table, each column serves both directions.
        let both = if self.is_symmetric { u16::MAX } else { 0 };
        let outward: [u16; LANES] = array::from_fn(|lane| [u16::MAX, both][lane % 2]);
        let inward: [u16; LANES] = array::from_fn(|lane| [both, u16::MAX][lane % 2]);
        let gap = |near: u16, far: u16| match far.saturating_sub(near) {
            1.. if far == NO_PATH => NO_PATH,
            gap => gap,
        };
        let mut most = [0; LANES];
        for (from, to) in from.iter().zip(to) {
            for lane in 0..LANES {
                let (from, to) = (from[lane], to[lane]);
                let gap = gap(from, to) & outward[lane] | gap(to, from) & inward[lane];
                most[lane] = most[lane].max(gap);
            }
        }
        match most.into_iter().fold(0, u16::max) {
            NO_PATH => f64::INFINITY,
            most => f64::from(most.saturating_sub(self.is_rounded.into())) * self.unit,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    fn fill(&mut self, column: usize, distances: &[f64]) {
        // The range leaves out the extremes, or one very expensive step would make the unit too
        // coarse.
        let sample = distances.iter().step_by((distances.len() / 4096) | 1);
        let mut sample = Vec::from_iter(sample.copied().filter(|it| it.is_finite()));
        sample.sort_by(f64::total_cmp);
        let usual = &sample[sample.len() / 100..sample.len() - sample.len() / 100];
        let (low, high) = (usual.first().unwrap_or(&0.0), usual.last().unwrap_or(&0.0));
        let margin = (high - low) / 8.0;
        let unit =
            2_f64.powi((10.0 * margin / f64::from(u16::MAX)).log2().ceil().max(-900.0) as i32);
        // A landmark in a small dead end says little about the size of the space.
        if unit > self.unit {
            self.coarsen(unit);
        }
        let scale = self.unit.recip();
        let offset = ((low - margin).max(0.0) * scale).floor();
        for (row, distance) in self.entries.chunks_exact_mut(self.row_len).zip(distances) {
            let units = (distance * scale - offset).clamp(0.0, (NO_PATH - 1).into());
            self.is_rounded |= f64::from(units as u16) != units;
            row[column / LANES][column % LANES] =
                if distance.is_finite() { units as u16 } else { NO_PATH };
        }
        // Beyond this, the sums of the sweep may have been rounded.
        self.is_rounded |= *high > 2_f64.powi(52);
    }

    fn coarsen(&mut self, unit: f64) {
        if self.unit > 0.0 {
            let shift = (unit / self.unit).log2().round() as u32;
            for entry in self.entries.as_flattened_mut().iter_mut().filter(|it| **it != NO_PATH) {
                *entry = entry.checked_shr(shift).unwrap_or(0);
            }
            self.is_rounded = true;
        }
        self.unit = unit;
    }
}
