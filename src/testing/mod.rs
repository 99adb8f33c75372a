//! Generators and checks for testing your own problems, heuristics and strategies.
//!
//! This module needs the feature `proptest`. Its generators are [`proptest`] strategies, so to use
//! them, also add the crate `proptest` to your `[dev-dependencies]`. A [`Checker`] looks for a
//! counterexample on one problem, and a property test can return its [`Failure`] with `?`.
//!
//! ```
//! use proptest::test_runner::TestRunner;
//! use statewalk::npuzzle::LinearConflict;
//! use statewalk::testing::{Checker, boards, scrambled_puzzles};
//!
//! let puzzles = scrambled_puzzles(boards(2..=4, 2..=4), 5);
//! TestRunner::deterministic().run(&puzzles, |puzzle| {
//!     let checker = Checker::new(&puzzle).max_states(300);
//!     checker.admissible(LinearConflict)?;
//!     checker.incremental(LinearConflict)?;
//!     Ok(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod dominance_check;
mod failure;
mod graphs;
mod oracle;
mod part_checks;
mod pruning_checks;
mod puzzles;
mod region;
mod space_checks;
mod strategy_checks;

pub use checker::Checker;
pub use failure::Failure;
pub use graphs::{AdmissibleEstimates, ConsistentEstimates, WeightedGraph, graphs};
pub use part_checks::{check_cost, check_open_list, check_open_list_in_any_order};
pub use puzzles::{boards, scrambled_puzzles, solvable_puzzles, unsolvable_puzzles};
pub use strategy_checks::as_if_large;

/// The number of rounded sums to allow for where a path may be of any length.
const ANY_PATH: u32 = u32::MAX;
