//! The solvers for large boards.

#[path = "support/data.rs"]
mod data;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::npuzzle::{
    Board, Goal, Manhattan, Move, NPuzzle, RandomBoards, Shortened, Shortener, construct_solution,
};
use statewalk::{AStar, CancelToken, Limits, SearchError, SearchStrategy, StopReason};

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Puzzles with any goal, shuffled or lightly scrambled, and turned either way.
fn puzzles(
    rows: impl Strategy<Value = usize>,
    cols: impl Strategy<Value = usize>,
) -> impl Strategy<Value = NPuzzle> {
    let shapes = (rows, cols, any::<bool>())
        .prop_map(|(rows, cols, turned)| if turned { (cols, rows) } else { (rows, cols) });
    let goals = shapes.prop_flat_map(|(rows, cols)| {
        let tiles = Just((0..(rows * cols) as u16).collect::<Vec<_>>()).prop_shuffle();
        tiles.prop_map(move |tiles| Board::new(rows, cols, tiles).unwrap())
    });
    (goals, any::<u64>(), prop::option::weighted(0.3, 0..200_usize)).prop_map(
        |(goal, seed, scramble)| {
            let mut boards = RandomBoards::new(goal.clone(), seed);
            let start = match scramble {
                Some(moves) => boards.scrambled(moves),
                None => boards.solvable(),
            };
            NPuzzle::new(start, goal).unwrap()
        },
    )
}

fn shuffled(rows: usize, cols: usize) -> NPuzzle {
    let goal = Goal::BlankLast.board(rows, cols).unwrap();
    NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal).unwrap()
}

#[track_caller]
fn assert_solves(puzzle: &NPuzzle, moves: &[Move]) {
    assert!(puzzle.start().apply_all(moves).as_ref() == Ok(puzzle.goal()), "{puzzle:?}");
}

/// Shortens on two threads, and checks what must hold of every result.
#[track_caller]
fn shorten(puzzle: &NPuzzle, limits: Limits) -> Shortened {
    let best = Shortener::new().threads(2).limits(limits).solve(puzzle).unwrap();
    assert_solves(puzzle, &best.moves);
    assert!(best.lower_bound as usize <= best.moves.len());
    assert_eq!(best.is_optimal(), best.stopped.is_none());
    best
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn constructed_solutions_replay(puzzle in puzzles(1..=9_usize, 2..=12_usize)) {
        assert_solves(&puzzle, &construct_solution(&puzzle).unwrap());
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn constructed_solutions_of_narrow_boards_replay(puzzle in puzzles(1..=3_usize, 2..=255_usize)) {
        assert_solves(&puzzle, &construct_solution(&puzzle).unwrap());
    }

    #[test]
    fn shortened_solutions_replay(
        puzzle in prop_oneof![puzzles(1..=20_usize, 2..=20_usize), puzzles(Just(2), 2..=140_usize)],
        expansions in 0..100_000_u64,
    ) {
        let best = shorten(&puzzle, Limits::new().expansions(expansions));
        prop_assert!(best.moves.len() <= construct_solution(&puzzle).unwrap().len());
        prop_assert!(best.stats.expanded <= expansions);
        prop_assert!(matches!(best.stopped, None | Some(StopReason::Expansions)));
    }
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn bounds_and_proofs_agree_with_a_star(
        puzzle in prop_oneof![puzzles(1..=3_usize, 2..=3_usize), puzzles(1..=2_usize, Just(4))],
        expansions in 0..20_000_u64,
    ) {
        let optimal = AStar::new(Manhattan).solve(&puzzle).unwrap().cost();
        let best = shorten(&puzzle, Limits::new().expansions(expansions));
        prop_assert!(best.lower_bound <= optimal);
        prop_assert_eq!(shorten(&puzzle, Limits::new()).lower_bound, optimal);
    }
}

#[test]
fn an_unsolvable_board_has_no_solution() {
    for (rows, cols) in [(1, 5), (2, 2), (7, 2), (40, 40)] {
        let goal = Goal::Snail.board(rows, cols).unwrap();
        let start = RandomBoards::new(goal.clone(), 1).unsolvable().unwrap();
        let puzzle = NPuzzle::new(start, goal).unwrap();
        assert_eq!(construct_solution(&puzzle), Err(SearchError::NoSolution));
        assert_eq!(Shortener::new().solve(&puzzle), Err(SearchError::NoSolution));
    }
}

#[test]
fn only_a_large_first_solution_is_hurried_by_time_or_a_cancel() {
    let token = CancelToken::new();
    token.cancel();
    for (side, is_hurried) in [(30, false), (70, true)] {
        let puzzle = shuffled(side, side);
        let careful = construct_solution(&puzzle).unwrap().len();
        for limits in [Limits::new().time(Duration::ZERO), Limits::new().cancel(token.clone())] {
            assert_eq!(shorten(&puzzle, limits).moves.len() > careful, is_hurried);
        }
        assert_eq!(shorten(&puzzle, Limits::new().expansions(0)).moves.len(), careful);
    }
}

#[test]
fn lightly_scrambled_boards_of_any_size_come_out_optimal() {
    for (side, moves) in [(5, 0), (5, 30), (12, 30), (60, 30), (255, 12)] {
        let goal = Goal::Snail.board(side, side).unwrap();
        let start = RandomBoards::new(goal.clone(), 1).scrambled(moves);
        let best = shorten(&NPuzzle::new(start, goal).unwrap(), Limits::new());
        assert!(best.is_optimal() && best.moves.len() <= moves, "{side}: {}", best.moves.len());
    }
}

#[test]
#[ignore = "slow"]
fn a_lightly_scrambled_large_board_takes_at_most_twice_its_scramble() {
    let cases = [(100, 100, Goal::BlankLast), (70, 150, Goal::Snail), (20, 255, Goal::BlankFirst)];
    for (rows, cols, goal) in cases {
        let goal = goal.board(rows, cols).unwrap();
        let mut boards = RandomBoards::new(goal.clone(), 1);
        for _ in 0..2 {
            let puzzle = NPuzzle::new(boards.scrambled(1000), goal.clone()).unwrap();
            let moves = shorten(&puzzle, Limits::new().expansions(2_000_000)).moves.len();
            assert!(moves <= 2000, "{rows}x{cols}: {moves}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn two_swaps_far_apart_take_far_fewer_moves_than_the_first_solution() {
    let goal = Goal::BlankLast.board(80, 80).unwrap();
    let mut tiles = Vec::from_iter(goal.tiles());
    tiles.swap(0, 1);
    tiles.swap(3240, 3320);
    let puzzle = NPuzzle::new(Board::new(80, 80, tiles).unwrap(), goal).unwrap();
    let moves = shorten(&puzzle, Limits::new().expansions(600_000)).moves.len();
    assert!(3 * moves < construct_solution(&puzzle).unwrap().len(), "{moves}");
}

#[test]
#[ignore = "slow"]
fn boards_of_every_size_get_shorter() {
    for (side, percent) in [(6, 60), (10, 70), (18, 95)] {
        let puzzle = shuffled(side, side);
        let first = construct_solution(&puzzle).unwrap().len();
        let best = shorten(&puzzle, Limits::new().expansions(1_000_000)).moves.len();
        assert!(100 * best < percent * first, "{side}: from {first} to {best}");
    }
}

#[test]
fn without_a_time_limit_the_result_repeats() {
    let run = || {
        let best = shorten(&shuffled(6, 7), Limits::new().expansions(300_000));
        (best.moves, best.stats.expanded, best.stats.generated)
    };
    assert_eq!(run(), run());
}

#[test]
fn every_limit_still_gives_a_solution() {
    let cancelled = CancelToken::new();
    cancelled.cancel();
    for puzzle in [shuffled(7, 7), shuffled(20, 20)] {
        for (limits, reason) in [
            (Limits::new().time(Duration::ZERO), StopReason::Time),
            (Limits::new().time(Duration::from_millis(30)), StopReason::Time),
            (Limits::new().expansions(0), StopReason::Expansions),
            (Limits::new().memory(1000), StopReason::Memory),
            (Limits::new().time(Duration::MAX).cancel(cancelled.clone()), StopReason::Cancelled),
        ] {
            assert_eq!(shorten(&puzzle, limits).stopped, Some(reason));
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_memory_limit_narrows_the_beam() {
    let limits = Limits::new().expansions(400_000);
    let peak = |limits| shorten(&shuffled(7, 7), limits).stats.peak_bytes;
    let tight = peak(limits.clone()) - 100_000;
    assert!((1..=tight).contains(&peak(limits.memory(tight as usize))));
}

#[test]
fn progress_shows_ever_shorter_solutions_and_a_cancel_keeps_the_last() {
    let (token, reports) = (CancelToken::new(), Arc::new(Mutex::new(Vec::new())));
    let limits = Limits::new().time(Duration::from_secs(3600)).cancel(token.clone());
    let seen = Arc::clone(&reports);
    let shortener = Shortener::new().threads(1).limits(limits).progress(move |best| {
        let mut seen = seen.lock().unwrap();
        seen.push(best.moves.clone());
        if seen.len() == 3 {
            token.cancel();
        }
    });
    let puzzle = shuffled(7, 7);
    let best = shortener.solve(&puzzle).unwrap();
    let reports = reports.lock().unwrap();
    reports.iter().for_each(|moves| assert_solves(&puzzle, moves));
    assert!(reports.is_sorted_by(|earlier, later| earlier.len() > later.len()));
    assert_eq!((&best.moves, best.stopped), (&reports[2], Some(StopReason::Cancelled)));
}

#[test]
#[ignore = "slow"]
fn a_random_100x100_board_takes_under_two_million_moves() {
    let puzzle = shuffled(100, 100);
    let moves = construct_solution(&puzzle).unwrap();
    assert_solves(&puzzle, &moves);
    assert!(moves.len() < 2_000_000, "{}", moves.len());
}

#[test]
#[ignore = "slow"]
fn the_largest_board_is_solved() {
    let limits = Limits::new().time(Duration::from_millis(500));
    let best = shorten(&shuffled(Board::MAX_SIDE, Board::MAX_SIDE), limits);
    assert_eq!(best.stopped, Some(StopReason::Time));
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn published_24_puzzles_come_within_three_percent_of_optimal() {
    let (mut found, mut optimal) = (0, 0);
    for row in &data::table("large/deepcubea_24.tsv")[..10] {
        let best = shorten(&row.puzzle(Goal::BlankLast), Limits::new().expansions(500_000));
        assert!(u64::from(best.lower_bound) <= row.number("optimal"));
        found += best.moves.len() as u64;
        optimal += row.number("optimal");
    }
    assert!(100 * found <= 103 * optimal, "{found} against {optimal}");
}

#[test]
fn beams_that_die_at_once_are_not_tried_for_ever() {
    let goal = Goal::BlankLast.board(2, 129).unwrap();
    let start = Board::new(2, 129, [2, 3, 1].into_iter().chain(goal.tiles().skip(3))).unwrap();
    let best = shorten(&NPuzzle::new(start, goal).unwrap(), Limits::new().expansions(100_000));
    assert!(best.stats.iterations < 1000, "{}", best.stats.iterations);
}

#[test]
#[ignore = "slow"]
fn too_little_for_the_whole_board_still_shortens_its_parts() {
    let (puzzle, limits) = (shuffled(64, 64), Limits::new().expansions(1_000_000));
    let first = construct_solution(&puzzle).unwrap().len();
    assert!(shorten(&puzzle, limits.memory(8 << 20)).moves.len() < first);
}
