//! Limits, while searching and while building.

use std::time::Duration;

use statewalk::npuzzle::{Goal, Manhattan, Optimal, PatternDatabase, TableError};
use statewalk::{CancelToken, Heuristic, Limits, Search, SearchError, StopReason};

use crate::{hard_puzzle, middling_puzzle};

#[test]
fn the_expansion_limit_is_exact_on_one_thread_and_never_passed_on_more() {
    let puzzle = hard_puzzle();
    for limit in [0, 1, 1000, 2048, 300_001] {
        for threads in [1, 3] {
            let search = Search::new(&puzzle).limits(Limits::new().expansions(limit));
            let report = search.run(Optimal::new().threads(threads));
            assert_eq!(report.result, Err(SearchError::Stopped(StopReason::Expansions)));
            let expanded = report.stats.expanded;
            assert!(expanded == limit || threads > 1 && expanded < limit, "{expanded} of {limit}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_search_that_just_fits_its_expansion_limit_succeeds() {
    let puzzle = middling_puzzle();
    let run = |limits| Search::new(&puzzle).limits(limits).run(Optimal::new().threads(1));
    let free = run(Limits::new());
    assert_eq!(run(Limits::new().expansions(free.stats.expanded)).result, free.result);
    let short = run(Limits::new().expansions(free.stats.expanded - 1));
    assert_eq!((short.stopped, short.lower_bound), (Some(StopReason::Expansions), Some(55)));
}

#[test]
fn a_time_limit_gives_a_lower_bound() {
    let puzzle = hard_puzzle();
    let limits = Limits::new().time(Duration::from_millis(200));
    let report = Search::new(&puzzle).limits(limits).run(Optimal::new());
    assert_eq!(report.stopped, Some(StopReason::Time));
    assert!(report.lower_bound >= Some(Manhattan.estimate(&puzzle, puzzle.start())));
}

#[test]
fn a_cost_bound_is_obeyed() {
    let (puzzle, solver) = (middling_puzzle(), Optimal::new());
    assert_eq!(Search::new(&puzzle).max_cost(55).run(&solver).result.unwrap().cost(), 55);
    let report = Search::new(&puzzle).max_cost(54).run(&solver);
    assert_eq!((report.stopped, report.lower_bound), (Some(StopReason::Cost), Some(55)));
}

#[test]
fn a_memory_limit_means_smaller_tables() {
    let (puzzle, solver) = (middling_puzzle(), Optimal::new());
    let run = |limits| Search::new(&puzzle).limits(limits).run(&solver);
    let (free, limit) = (run(Limits::new()), 1 << 20);
    assert!(free.stats.peak_bytes > limit as u64);
    let report = run(Limits::new().memory(limit));
    assert!(report.stats.peak_bytes <= limit as u64);
    assert_eq!(report.result.unwrap().cost(), 55);
    assert_eq!(run(Limits::new().memory(1000)).stopped, Some(StopReason::Memory));
}

#[test]
fn a_cancel_stops_a_solver_that_is_building_and_leaves_it_usable() {
    let (puzzle, token) = (middling_puzzle(), CancelToken::new());
    let limits = Limits::new().cancel(token.clone());
    let solver = Optimal::new().progress(move |_| token.cancel());
    let report = Search::new(&puzzle).limits(limits).run(&solver);
    assert_eq!(report.stopped, Some(StopReason::Cancelled));
    assert!(report.stats.setup > Duration::ZERO && report.stats.setup <= report.stats.elapsed);
    assert_eq!(Search::new(&puzzle).run(&solver).result.unwrap().cost(), 55);
}

#[test]
fn a_cancel_stops_a_build_midway() {
    let (goal, token) = (Goal::BlankLast.board(4, 4).unwrap(), CancelToken::new());
    let mut later_reports = 0;
    let builder = PatternDatabase::builder(&goal).limits(Limits::new().cancel(token.clone()));
    let result = builder
        .progress(|progress| {
            later_reports += u32::from(token.is_cancelled());
            if progress.done > 0 {
                token.cancel();
            }
        })
        .build();
    assert_eq!(result.unwrap_err(), TableError::Stopped(StopReason::Cancelled));
    assert_eq!(later_reports, 0);
}
