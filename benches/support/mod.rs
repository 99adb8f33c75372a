//! What the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses only part of this")]

#[path = "../../tests/support/data.rs"]
pub mod data;
pub mod packed;
pub mod process;

use statewalk::npuzzle::{Goal, NPuzzle};

/// The boards of Korf's 100 that the peers are timed on.
pub const REFERENCE_BOARDS: [u64; 4] = [2, 5, 6, 9];

/// Those of Korf's 100 boards with the given numbers, each with its optimal length.
pub fn korf(numbers: &[u64]) -> Vec<(NPuzzle, u32)> {
    let rows = data::table("korf100.tsv").into_iter();
    rows.filter(|row| numbers.contains(&row.number("id")))
        .map(|row| (row.puzzle(Goal::BlankFirst), row.number("optimal") as u32))
        .collect()
}

/// A seeded stream of numbers, for making workloads.
pub struct Numbers(pub u64);

impl Numbers {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }
}
