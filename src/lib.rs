//! State-space search: describe a [`Problem`] once, then swap strategies and [`Heuristic`]s.
//!
//! ```
//! use statewalk::{AStar, Bfs, SearchStrategy, heuristic, problem};
//!
//! // Travel from 0 to 9. Each step is an action, the next state and a cost.
//! let road = problem::from_fn(
//!     0_u32,
//!     |&place| [("walk", place + 1, 1), ("taxi", place + 3, 5)],
//!     |&place| place == 9,
//! );
//! let distance = heuristic::from_fn(|_, place: &u32| place.abs_diff(9));
//!
//! assert_eq!(Bfs::new().solve(&road)?.actions(), ["taxi"; 3]); // the fewest steps
//! assert_eq!(AStar::new(distance).solve(&road)?.actions(), ["walk"; 9]); // the lowest cost
//! # Ok::<(), statewalk::SearchError>(())
//! ```
//!
//! [`solve`](SearchStrategy::solve) gives a [`Solution`] or a [`SearchError`], which tells "there is
//! none" from "the search stopped". For [`Limits`] and a full [`Report`], use a [`Search`]:
//!
//! ```
//! use std::time::Duration;
//! use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
//! use statewalk::{IdaStar, Limits, Search};
//!
//! let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
//! let limits = Limits::new().time(Duration::from_secs(60)).memory(1 << 30);
//! let report = Search::new(&puzzle).limits(limits).run(IdaStar::new(Manhattan));
//! println!("{} states expanded", report.stats.expanded);
//! assert_eq!(report.result?.cost(), 31);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Strategies
//!
//! Each is a [`SearchStrategy`], and its page says what it guarantees, and when.
//!
//! | You need | With no heuristic | With one |
//! |---|---|---|
//! | The cheapest path | [`UniformCost`] | [`AStar`], [`BidirectionalAStar`], and in little memory [`IdaStar`] or [`AStarIdaStar`] |
//! | The fewest steps | [`Bfs`], [`BidirectionalBfs`], and in little memory [`IterativeDeepening`] | |
//! | A good path sooner | | [`AStar::weight`], [`Focal`], [`AnytimeAStar`], [`Beam`] |
//! | Any path | [`Dfs`] | [`Greedy`] |
//!
//! # The rest of the API
//!
//! | To | See |
//! |---|---|
//! | Describe a problem | [`Problem`] or [`problem::from_fn`]; [`Cost`]; [`Reversible`] to search from both ends |
//! | Guide a search | [`Heuristic`] or [`heuristic::from_fn`]; [`DistanceTable`] for a pattern database |
//! | Stop it | [`Limits`], [`CancelToken`], [`Search::max_cost`] |
//! | Pause it, and list OPEN and CLOSED | [`Resumable`] |
//! | Watch it | [`Search::observer`], [`Event`], [`SearchTree`] |
//! | Speed up many queries | [`Workspace`], [`Problem::state_count`] |
//! | Get more than one answer | [`shortest_paths`], [`cheapest_solutions`], [`optimal_solutions`], [`reachable`] |
//! | Compare strategies in a table | [`compare`] |
//! | Write a strategy | [`BestFirst`], [`SearchSpace`], [`OpenList`], [`SearchMonitor`] |
//! | Plan paths on a map | [`grid`] |
//! | Solve sliding puzzles | [`npuzzle`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `tables` | `npuzzle::Optimal`, a threaded solver, and `npuzzle::PatternDatabase` with its cache |
//! | `proptest` | The module `testing`: generators and checks for your own problems, heuristics and strategies |
//! | `serde` | `Serialize` and `Deserialize` for boards, moves, [`Solution`] and [`Stats`]; `Serialize` for [`compare::Results`] |
//! | `plot` | `compare::Results::plot`, which draws a comparison as SVG |
//! | `parallel` | `ParallelBfs`, `ParallelAStar` and `ParallelIdaStar` |
//! | `disk` | `DiskBfs`, which keeps its layers in files, and `Encode` for its states |
//! | `distributed` | The module `partition`: searches across processes, on which `statewalk-mpi` is built |
//! | `cli` | The program `npuzzle`, and the features that it needs |

// On docs.rs, this labels each item with the feature it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod bits;
pub mod compare;
mod cost;
mod error;
mod explore;
pub mod grid;
pub mod heuristic;
pub mod npuzzle;
pub mod open;
mod outcome;
#[cfg(any(feature = "parallel", feature = "disk"))]
pub mod partition;
mod platform;
pub mod problem;
mod search;
mod solution;
pub mod space;
mod strategy;
#[cfg(feature = "proptest")]
pub mod testing;
mod watch;

pub use cost::Cost;
pub use error::{SearchError, StopReason};
pub use explore::{
    Abstraction, CheapestSolutions, CountError, DistanceTable, OptimalSolutions, Reachable,
    Reached, ShortestPaths, cheapest_solutions, optimal_solutions, reachable, shortest_paths,
};
#[doc(inline)]
pub use heuristic::Heuristic;
#[doc(inline)]
pub use open::{DefaultOpenList, OpenList};
pub use outcome::Outcome;
#[cfg(feature = "disk")]
#[doc(inline)]
pub use partition::{DiskBfs, Encode};
#[doc(inline)]
pub use problem::{Problem, Reversible};
pub use search::{
    CancelToken, Event, Fork, Limits, Monitor, Progress, Report, Search, SearchMonitor,
    SearchResult, SearchStrategy, Stats, Worker, Workspace,
};
pub use solution::{Solution, VerifyError};
#[doc(inline)]
pub use space::{BestFirst, SearchSpace};
pub use strategy::{
    AStar, AStarIdaStar, AnytimeAStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs, Budget,
    Dfs, Focal, Greedy, IdaStar, IterativeDeepening, NodeView, Resumable, Tuned, UniformCost,
};
#[cfg(feature = "parallel")]
pub use strategy::{ParallelAStar, ParallelBfs, ParallelIdaStar};
pub use watch::SearchTree;

/// Runs the examples in the manual's pages.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/choosing-a-strategy.md")]
    struct ChoosingAStrategy;
    #[doc = include_str!("../docs/comparing.md")]
    struct Comparing;
    #[doc = include_str!("../docs/large-boards.md")]
    struct LargeBoards;
    #[doc = include_str!("../docs/maps.md")]
    struct Maps;
    #[doc = include_str!("../docs/more-answers.md")]
    struct MoreAnswers;
    #[doc = include_str!("../docs/results.md")]
    struct Results;
    #[cfg(all(feature = "parallel", feature = "disk"))]
    #[doc = include_str!("../docs/scaling.md")]
    struct Scaling;
    #[cfg(feature = "tables")]
    #[doc = include_str!("../docs/tables.md")]
    struct Tables;
    #[cfg(feature = "proptest")]
    #[doc = include_str!("../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../docs/watching.md")]
    struct Watching;
    #[doc = include_str!("../docs/writing-your-own.md")]
    struct WritingYourOwn;
}
