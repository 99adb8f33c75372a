//! The least that it can cost to cover a distance to a goal.
//!
//! Multiplying every distance by the lowest cost on the map would let one cheap cell weaken all
//! estimates. Instead, the lowest cost applies only within rings: the ranges of distance from the
//! goal that contain a cheap cell. A step changes the distance by at most its length, which keeps
//! the estimates consistent.

use std::f64::consts::SQRT_2;

use super::cell::Cell;
use super::terrain::Cheapest;

#[derive(Clone, Debug)]
pub(super) struct Rings {
    /// The cost of a unit of distance outside the rings, and inside them.
    floor: f64,
    least: f64,
    /// From the goal outwards, without overlaps.
    rings: Vec<Ring>,
}

#[derive(Clone, Copy, Debug)]
struct Ring {
    inner: f64,
    outer: f64,
    /// The cost of the distance `inner`.
    cost: f64,
}

impl Rings {
    #[inline]
    pub(super) fn new(cheapest: &Cheapest, distance: impl Fn(Cell) -> f64) -> Self {
        let least = cheapest.cells.iter().fold(cheapest.floor, |least, cheap| least.min(cheap.1));
        let mut all = Self { floor: cheapest.floor, least, rings: Vec::new() };
        let mut radii = Vec::from_iter(cheapest.cells.iter().map(|cheap| distance(cheap.0)));
        radii.sort_by(f64::total_cmp);
        for radius in radii {
            // A ring holds every step into or out of its cell.
            let (inner, outer) = ((radius - SQRT_2).max(0.0), radius + SQRT_2);
            match all.rings.last_mut() {
                Some(last) if inner <= last.outer => last.outer = outer,
                _ => {
                    let cost = all.cost(inner);
                    all.rings.push(Ring { inner, outer, cost });
                }
            }
        }
        all
    }

    #[inline(always)]
    pub(super) fn cost(&self, distance: f64) -> f64 {
        match self.rings[..self.rings.partition_point(|ring| ring.inner < distance)].last() {
            None => self.floor * distance,
            Some(&Ring { inner, outer, cost }) => {
                let left_at = distance.min(outer);
                cost + self.least * (left_at - inner) + self.floor * (distance - left_at)
            }
        }
    }
}
