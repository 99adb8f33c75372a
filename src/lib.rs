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
