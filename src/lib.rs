//! State-space search: describe a [`Problem`] once, then swap strategies and [`Heuristic`]s.
//!
//! ```
//! use statewalk::npuzzle::{Board, Goal, Manhattan, NPuzzle};
//! use statewalk::{AStar, SearchStrategy};
//!
//! let start: Board = "8 6 7/2 5 4/3 0 1".parse()?;
//! let puzzle = NPuzzle::new(start, Goal::BlankLast.board(3, 3)?)?;
//! let solution = AStar::new(Manhattan).solve(&puzzle)?;
//! assert_eq!(solution.cost(), 31);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod compare;
mod cost;
mod error;
pub mod heuristic;
pub mod npuzzle;
mod outcome;
mod platform;
pub mod problem;
mod search;
mod solution;
mod store;
mod strategy;
#[cfg(feature = "proptest")]
pub mod testing;
mod watch;

pub use cost::Cost;
pub use error::{SearchError, StopReason};
#[doc(inline)]
pub use heuristic::Heuristic;
pub use outcome::Outcome;
#[doc(inline)]
pub use problem::{Problem, Reversible};
pub use search::{
    CancelToken, Event, Limits, Monitor, Report, Search, SearchMonitor, SearchResult,
    SearchStrategy, Stats, Worker,
};
pub use solution::{Solution, VerifyError};
pub use store::Workspace;
pub use strategy::*;
pub use watch::SearchTree;

/// Runs the examples in the manual's pages.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/choosing-a-strategy.md")]
    struct ChoosingAStrategy;
    #[doc = include_str!("../docs/results.md")]
    struct Results;
    #[cfg(feature = "proptest")]
    #[doc = include_str!("../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../docs/writing-your-own.md")]
    struct WritingYourOwn;
}
