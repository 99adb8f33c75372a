//! The optimal solver against plain IDA* and published lengths.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use statewalk::npuzzle::{
    Board, Goal, LinearConflict, NPuzzle, Optimal, Partition, PatternDatabase, RandomBoards,
};
use statewalk::{IdaStar, Search, SearchError, SearchStrategy};

use crate::{board, data, middling_puzzle, puzzle, random_goal, tables};

fn length(solver: &Optimal, puzzle: &NPuzzle) -> u32 {
    let solution = solver.solve(puzzle).unwrap();
    solution.verify(puzzle).unwrap();
    solution.cost()
}

fn with_groups_of(size: usize, goal: &Board) -> Optimal {
    let partition = Partition::compact(goal, size).unwrap();
    Optimal::new().tables(PatternDatabase::builder(goal).partition(partition).build().unwrap())
}

#[test]
fn it_agrees_with_plain_ida_star_on_any_shape_and_goal() {
    let shapes = [
        (1, 7),
        (25, 1),
        (2, 2),
        (2, 3),
        (4, 2),
        (3, 3),
        (2, 6),
        (12, 2),
        (3, 4),
        (5, 3),
        (3, 8),
        (4, 4),
        (5, 4),
        (4, 6),
        (5, 5),
    ];
    let shared = Optimal::new();
    for (seed, (rows, cols)) in (0..).zip(shapes) {
        let cells = (rows * cols) as u16;
        let middle =
            Board::new(rows, cols, (0..cells).map(|cell| (cell + cells.div_ceil(2)) % cells));
        let named = [Goal::Snail, Goal::BlankLast].map(|goal| goal.board(rows, cols).unwrap());
        for goal in named.into_iter().chain([middle.unwrap(), random_goal(rows, cols, seed)]) {
            let fixed = with_groups_of(if cells > 16 { 3 } else { 4 }, &goal);
            let mut boards = RandomBoards::new(goal.clone(), seed);
            for moves in [0, 1, 2, 13, 24, 31, 34] {
                let puzzle = puzzle(&boards.scrambled(moves), &goal);
                let expected = IdaStar::new(LinearConflict).solve(&puzzle).unwrap().cost();
                assert_eq!(length(&shared, &puzzle), expected, "{puzzle:?}");
                assert_eq!(length(&fixed, &puzzle), expected, "{puzzle:?} with fixed tables");
            }
        }
    }
}

#[test]
fn it_is_optimal_at_any_thread_count() {
    let puzzle = middling_puzzle();
    let solver = with_groups_of(3, puzzle.goal());
    for threads in [1, 2, 3, 16, usize::MAX] {
        assert_eq!(length(&solver.clone().threads(threads), &puzzle), 55);
    }
}

#[test]
fn one_thread_repeats_itself() {
    let [first, second] =
        [(); 2].map(|()| Search::new(&middling_puzzle()).run(Optimal::new().threads(1)));
    assert_eq!(first.result, second.result);
    assert_eq!(first.stats.expanded, second.stats.expanded);
    assert!(first.stats.generated > first.stats.expanded && first.stats.iterations > 1);
}

#[test]
fn threads_share_one_solver_and_its_tables() {
    let finished = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&finished);
    let solver = Optimal::new().threads(1).progress(move |progress| {
        counter.fetch_add(usize::from(progress.done == progress.total), Relaxed);
    });
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(length(&solver, &middling_puzzle()), 55));
        }
    });
    // At most groups of 5 and of 6, once each.
    assert!((1..=2).contains(&finished.load(Relaxed)));
}

#[test]
fn an_easy_board_makes_no_large_tables() {
    let solver = || Optimal::new().progress(|_| panic!("tables for an easy board"));
    let hardest = puzzle(&board("8 6 7/2 5 4/3 0 1"), &Goal::BlankLast.board(3, 3).unwrap());
    assert_eq!(length(&solver(), &hardest), 31);
    let goal = Goal::BlankLast.board(4, 4).unwrap();
    let mut boards = RandomBoards::new(goal.clone(), 0);
    for _ in 0..20 {
        assert!(length(&solver(), &puzzle(&boards.scrambled(30), &goal)) <= 30);
    }
}

#[test]
fn beyond_25_cells_it_searches_without_tables() {
    let goal = Goal::Snail.board(6, 7).unwrap();
    let puzzle = puzzle(&RandomBoards::new(goal.clone(), 3).scrambled(24), &goal);
    let expected = IdaStar::new(statewalk::npuzzle::Manhattan).solve(&puzzle).unwrap().cost();
    assert_eq!(length(&Optimal::new(), &puzzle), expected);
}

#[test]
fn unsolvable_boards_and_other_goals_are_refused() {
    let goal = board("1 2 3/4 5 0");
    let swapped = puzzle(&board("2 1 3/4 5 0"), &goal);
    assert_eq!(Optimal::new().solve(&swapped), Err(SearchError::NoSolution));
    let result = Optimal::new().tables(tables(&goal, "1-5")).solve(&middling_puzzle());
    assert!(matches!(result, Err(SearchError::Unsupported(_))));
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn korfs_hundred_have_their_published_lengths() {
    let solver = Optimal::new();
    let rows = data::table("korf100.tsv");
    assert_eq!(rows.len(), 100);
    for row in rows {
        assert_eq!(
            u64::from(length(&solver, &row.puzzle(Goal::BlankFirst))),
            row.number("optimal")
        );
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn a_24_puzzle_has_its_published_length() {
    let row =
        data::table("korf_felner50.tsv").into_iter().find(|row| row.number("id") == 40).unwrap();
    let puzzle = row.puzzle(Goal::BlankFirst);
    let tables = PatternDatabase::builder(puzzle.goal()).build().unwrap();
    assert_eq!(u64::from(length(&Optimal::new().tables(tables), &puzzle)), row.number("optimal"));
}

#[test]
#[cfg(feature = "proptest")]
fn beams_spare_the_last_iteration_and_neither_they_nor_trials_change_a_length() {
    let (mut spared, forced) = (0, statewalk::testing::as_if_large(statewalk::Limits::new()));
    for (seed, (rows, cols)) in (0..).zip([(1, 6), (2, 2), (2, 5), (3, 3), (4, 3)].repeat(4)) {
        // With the blank in the middle, a partition has many images to try.
        let snail = Goal::Snail.board(rows, cols).unwrap();
        let goal = if seed % 2 == 0 { random_goal(rows, cols, seed) } else { snail };
        let puzzle = puzzle(&RandomBoards::new(goal.clone(), seed).solvable(), &goal);
        let solver = with_groups_of(2, &goal).threads(1 + seed as usize % 3);
        let plain = Search::new(&puzzle).run(&solver);
        let report = Search::new(&puzzle).limits(forced.clone()).run(&solver);
        let solution = report.result.unwrap();
        let shortest = plain.result.unwrap().cost();
        assert_eq!((solution.verify(&puzzle), solution.cost()), (Ok(()), shortest));
        assert_eq!(report.lower_bound, Some(shortest));
        spared += plain.stats.iterations - report.stats.iterations;
    }
    assert!(spared >= 10, "{spared}");
}

#[test]
fn a_long_iteration_says_how_long_it_has_left() {
    let (token, puzzle) = (statewalk::CancelToken::new(), crate::hard_puzzle());
    let (limits, told) =
        (statewalk::Limits::new().cancel(token.clone()), Arc::new(OnceLock::new()));
    let tell = Arc::clone(&told);
    let solver = with_groups_of(2, puzzle.goal()).threads(1).iteration_progress(move |now| {
        tell.get_or_init(|| now);
        token.cancel();
    });
    let (report, told) = (Search::new(&puzzle).limits(limits).run(solver), told.get().unwrap());
    assert!(report.lower_bound >= Some(told.bound) && !told.time_left.is_zero());
}

#[test]
fn a_search_that_made_do_with_less_memory_names_the_cost_bound_that_ended_it() {
    let (puzzle, mut ended) = (middling_puzzle(), 0);
    let solver = with_groups_of(3, puzzle.goal()).threads(1);
    let most = Search::new(&puzzle).max_cost(49).run(&solver).stats.peak_bytes as usize;
    for less in [1, 50_000, 100_000] {
        let limits = statewalk::Limits::new().memory(most - less);
        let report = Search::new(&puzzle).limits(limits).max_cost(49).run(&solver);
        ended += usize::from(report.stopped == Some(statewalk::StopReason::Cost));
    }
    assert_eq!(ended, 3);
}
