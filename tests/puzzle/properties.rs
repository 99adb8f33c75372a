//! What holds for random shapes, goals and starts.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::Heuristic;
use statewalk::npuzzle::{Board, LinearConflict, Manhattan, Misplaced, NPuzzle};
use statewalk::testing::{
    Checker, boards, scrambled_puzzles, solvable_puzzles, unsolvable_puzzles,
};

use crate::{distances, puzzle};

const HEURISTICS: [&dyn Heuristic<NPuzzle>; 3] = [&Misplaced, &Manhattan, &LinearConflict];

/// Goals of every layout.
fn goals() -> impl Strategy<Value = Board> {
    prop_oneof![3 => boards(1..=7, 1..=7), 1 => boards(5..=5, 5..=5), 1 => boards(1..=2, 8..=18)]
}

/// Goals that at most 360 boards can reach.
fn tiny_goals() -> impl Strategy<Value = Board> {
    prop_oneof![
        boards(1..=2, 1..=3),
        boards(3..=3, 2..=2),
        boards(1..=1, 3..=20),
        boards(3..=20, 1..=1)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(128)
    })]

    #[test]
    fn incremental_estimates_equal_recomputed_ones(
        puzzle in prop_oneof![solvable_puzzles(goals()), unsolvable_puzzles(goals())],
    ) {
        let checker = Checker::new(&puzzle).max_states(50);
        for heuristic in HEURISTICS {
            checker.incremental(heuristic)?;
            checker.consistent(heuristic)?;
        }
    }

    #[test]
    fn heuristics_are_admissible_near_any_goal(puzzle in scrambled_puzzles(goals(), 4)) {
        let checker = Checker::new(&puzzle).max_states(200);
        HEURISTICS.iter().try_for_each(|heuristic| checker.admissible(heuristic))?;
    }

    #[test]
    fn a_puzzle_mirrors_its_reverse(puzzle in scrambled_puzzles(goals(), 3)) {
        Checker::new(&puzzle).max_states(60).reversed()?;
    }

    #[test]
    fn solvable_puzzles_reach_their_goal(puzzle in solvable_puzzles(tiny_goals())) {
        prop_assert!(puzzle.is_solvable() && distances(puzzle.goal()).contains_key(puzzle.start()));
    }

    #[test]
    fn unsolvable_puzzles_do_not(puzzle in unsolvable_puzzles(tiny_goals())) {
        prop_assert!(!puzzle.is_solvable());
        prop_assert!(!distances(puzzle.goal()).contains_key(puzzle.start()));
    }

    #[test]
    fn scrambles_stay_within_their_moves(puzzle in scrambled_puzzles(tiny_goals(), 9)) {
        prop_assert!(distances(puzzle.goal())[puzzle.start()] <= 9);
    }

    #[test]
    fn moves_keep_solvability_and_a_swap_breaks_it(walk in scrambled_puzzles(goals(), 200)) {
        let (start, goal) = (walk.start(), walk.goal());
        prop_assume!(goal.tiles().len() > 2);
        let swapped = start.tiles().map(|tile| if matches!(tile, 1 | 2) { 3 - tile } else { tile });
        let swapped = Board::new(goal.rows(), goal.cols(), swapped)?;
        prop_assert!(puzzle(start, goal).is_solvable() && !puzzle(&swapped, goal).is_solvable());
    }

    #[test]
    #[cfg(feature = "tables")]
    fn the_optimal_solver_passes_the_kit(puzzle in scrambled_puzzles(goals(), 9)) {
        let (checker, solver) = (Checker::new(&puzzle), statewalk::npuzzle::Optimal::new());
        checker.optimal(&solver)?;
        checker.obeys_limits(&solver)?;
    }

    #[test]
    fn text_round_trips(board in goals()) {
        prop_assert_eq!(&board.to_string().parse::<Board>()?, &board);
        prop_assert_eq!(&format!("{board:#}").parse::<Board>()?, &board);
    }
}
