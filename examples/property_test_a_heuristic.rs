//! Tests two heuristics of your own on random puzzles. One has a fault, which the test finds and
//! shrinks to a small board.
//!
//! `cargo run --features proptest --example property_test_a_heuristic`

use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use statewalk::npuzzle::{Board, NPuzzle};
use statewalk::testing::{Checker, boards, scrambled_puzzles};
use statewalk::{AStar, Heuristic};

/// One move for each tile outside its own row, and one for each outside its own column.
struct WrongLines {
    counts_the_blank: bool,
}

impl Heuristic<NPuzzle> for WrongLines {
    fn estimate(&self, puzzle: &NPuzzle, board: &Board) -> u32 {
        let cols = board.cols();
        let mut moves = 0;
        for (cell, tile) in board.tiles().enumerate() {
            let home = puzzle.goal().tiles().position(|other| other == tile).unwrap_or(cell);
            if tile != 0 || self.counts_the_blank {
                moves +=
                    u32::from(cell / cols != home / cols) + u32::from(cell % cols != home % cols);
            }
        }
        moves
    }
}

fn main() {
    let rng_seed = RngSeed::Fixed(1);
    let config = Config { rng_seed, failure_persistence: None, ..Config::default() };
    let puzzles = scrambled_puzzles(boards(2..=4, 2..=4), 6);
    for (name, counts_the_blank) in [("Without the blank", false), ("With the blank", true)] {
        let heuristic = WrongLines { counts_the_blank };
        // In a test file, this is `proptest! { #[test] fn holds(puzzle in puzzles) { .. } }`.
        let outcome = TestRunner::new(config.clone()).run(&puzzles, |puzzle| {
            let checker = Checker::new(&puzzle).max_states(1000);
            checker.admissible(&heuristic)?;
            checker.consistent(&heuristic)?;
            checker.optimal(AStar::new(&heuristic))?;
            Ok(())
        });
        match outcome {
            Ok(()) => println!("{name}: every case passes."),
            Err(TestError::Fail(why, puzzle)) => println!("{name}: fails on {puzzle:?}\n  {why}"),
            Err(TestError::Abort(why)) => println!("{name}: could not be tested: {why}"),
        }
    }
}
