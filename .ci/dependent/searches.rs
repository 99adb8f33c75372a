//! Searches for `run.mjs` to call. One that goes wrong traps.

use std::time::Duration;

use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
use statewalk::{AStar, Budget, IdaStar, Limits, Search, SearchError, SearchStrategy};

fn puzzle() -> NPuzzle {
    NPuzzle::new("8 6 7/2 5 4/3 0 1".parse().unwrap(), Goal::BlankLast.board(3, 3).unwrap()).unwrap()
}

#[unsafe(no_mangle)]
extern "C" fn a_star() -> u32 {
    AStar::new(Manhattan).solve(&puzzle()).unwrap().cost()
}

#[unsafe(no_mangle)]
extern "C" fn ida_star() -> u32 {
    IdaStar::new(Manhattan).solve(&puzzle()).unwrap().cost()
}

#[unsafe(no_mangle)]
extern "C" fn expansions_in_a_budget_of_time() -> u32 {
    let mut search = AStar::new(Manhattan).start(puzzle());
    search.advance(Budget::Time(Duration::from_secs(60)));
    search.stats().expanded as u32
}

#[unsafe(no_mangle)]
extern "C" fn refuses_a_time_limit() -> bool {
    let limits = Limits::new().time(Duration::from_secs(60));
    let result = Search::new(&puzzle()).limits(limits).run(AStar::new(Manhattan)).result;
    matches!(result, Err(SearchError::Unsupported(reason)) if reason.contains("clock"))
}
