//! Fast state-space search. Describe a [`Problem`] once, and then swap strategies and [`Heuristic`]s:
//! breadth-first search, Dijkstra's algorithm, A*, IDA* and more.
//!
//! Add the crate to your `Cargo.toml`, with the path of your copy or its `git` URL:
//!
//! ```toml
//! [dependencies]
//! statewalk = { path = "../statewalk" }
//! ```
//!
//! The [`guide`] is the manual, and it begins with a [tutorial](guide::tutorial). Each example below
//! can be pasted into a `main`.
//!
//! # Example: find the cheapest path
//!
//! A problem needs a start, the steps out of a state, and a test for the goal. A state can be of any
//! type that is `Clone + Eq + Hash`. [`bfs`], [`dijkstra`] and [`astar`] each search in one call.
//!
//! ```
//! // Get from 1 to 10. Adding one costs 1, and doubling costs 3.
//! let solution = statewalk::dijkstra(1, |&n| [(n + 1, 1), (n * 2, 3)], |&n| n == 10).unwrap();
//! assert_eq!(solution.states(), [1, 2, 3, 4, 5, 10]);
//! assert_eq!(solution.cost(), 7);
//! ```
//!
//! # Example: add a heuristic, and swap strategies
//!
//! ```
//! use statewalk::{AStar, Bfs, SearchStrategy, heuristic, problem};
//!
//! // Travel from 0 to 9. Each step has an action, the next state and a cost.
//! let road = problem::from_fn(
//!     0_u32,
//!     |&place| [("walk", place + 1, 1), ("taxi", place + 3, 5)],
//!     |&place| place == 9,
//! );
//! let distance = heuristic::from_state_fn(|place: &u32| place.abs_diff(9));
//!
//! assert_eq!(Bfs::new().solve(&road).unwrap().actions(), ["taxi"; 3]); // the fewest steps
//! assert_eq!(AStar::new(distance).solve(&road).unwrap().actions(), ["walk"; 9]); // the lowest cost
//! ```
//!
//! # Example: limit a search, and read its statistics
//!
//! A [`Search`] takes [`Limits`] and gives a [`Report`]. A [`SearchError`] tells you whether there is no
//! solution or the search stopped early.
//!
//! ```
//! use std::time::Duration;
//! use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
//! use statewalk::{IdaStar, Limits, Search};
//!
//! let goal = Goal::BlankLast.board(3, 3).unwrap();
//! let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse().unwrap(), goal).unwrap();
//! let limits = Limits::new().time(Duration::from_secs(60)).memory(1 << 30);
//!
//! let report = Search::new(&puzzle).limits(limits).run(IdaStar::new(Manhattan));
//! println!("{} states expanded", report.stats.expanded);
//! assert_eq!(report.result.unwrap().cost(), 31);
//! ```
//!
//! # Example: find a path on a map
//!
//! ```
//! use statewalk::SearchStrategy;
//! use statewalk::grid::{Grid, JumpPointSearch};
//!
//! let grid = Grid::from_rows([".#.", "..."]).unwrap();
//! let trip = grid.trip((0, 0), (2, 0)).unwrap();
//! let path = JumpPointSearch::new().solve(&trip).unwrap();
//! assert_eq!(path.states(), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]);
//! ```
//!
//! # Strategies
//!
//! Each one is a [`SearchStrategy`]. [Choosing a strategy](guide::choosing_a_strategy) compares their
//! guarantees.
//!
//! | You need | With no heuristic | With one |
//! |---|---|---|
//! | The cheapest path | [`UniformCost`] (Dijkstra) | [`AStar`], [`BidirectionalAStar`], [`Fringe`], and in little memory [`IdaStar`], [`AStarIdaStar`], [`Rbfs`] or [`BranchAndBound`] |
//! | The fewest steps | [`Bfs`], [`BidirectionalBfs`], and in little memory [`IterativeDeepening`] | |
//! | A good path sooner | | [`AStar::weight`], [`Focal`], [`AnytimeAStar`], [`AnytimeBeam`], [`Beam`] |
//! | Any path | [`Dfs`] | [`Greedy`], or [`Greedy::lazy`] if the heuristic is slow |
//!
//! # The rest of the API
//!
//! | To | See |
//! |---|---|
//! | Describe a problem | [`Problem`], or the module [`problem`] for closures and existing graphs; [`Cost`]; [`Reversible`] to search from both ends |
//! | Guide a search | [`Heuristic`] or [`heuristic::from_state_fn`]; [`DistanceTable`] for a pattern database |
//! | Skip needless states and steps | [Dominance](guide::recipes#dominance), [symmetry](guide::recipes#symmetry) and [move pruning](guide::recipes#move-pruning) |
//! | Stop a search | [`Limits`], [`CancelToken`], [`Search::max_cost`] |
//! | Pause it, and list its open and closed nodes | [`Resumable`] |
//! | Watch it | [`Search::observer`], [`Event`], [`SearchTree`] |
//! | Speed up many queries | [`Workspace`], [`Problem::state_count`], [`Landmarks`] |
//! | Plan again after a change | [`Replanner`] |
//! | Get more than one answer | [`shortest_paths`], [`cheapest_solutions`], [`optimal_solutions`], [`reachable`], [`distances`], [`flood_fill`] |
//! | Compare strategies in a table | [`compare`] |
//! | Write a strategy | [`BestFirst`] and [`Order`](space::Order); for more control, [`SearchSpace`], [`OpenList`], [`SearchMonitor`] |
//! | Plan paths on a map | [`grid::Grid::path`]; [`grid::PathSearch`] to search over several frames; [`grid::Navigator`] to replan after edits |
//! | Solve sliding puzzles | [`npuzzle`] |
//!
//! # Features
//!
//! No feature is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `tables` | `DistanceTable::save` and `load`; `npuzzle::Optimal`, a threaded solver, and `npuzzle::PatternDatabase` with its cache |
//! | `proptest` | The module `testing`: generators and checks for your own problems, heuristics and strategies |
//! | `serde` | `Serialize` and `Deserialize` for boards, moves, [`Solution`] and [`Stats`]; `Serialize` for [`compare::Results`] |
//! | `petgraph` | `problem::from_petgraph`, a problem over a graph of that crate |
//! | `plot` | `compare::Results::plot`, which draws a comparison as SVG |
//! | `parallel` | `ParallelBfs`, `ParallelAStar`, `ParallelIdaStar` and `AnytimeBeam::threads` |
//! | `disk` | `DiskBfs`, which keeps its layers in files, and `Encode` for its states |
//! | `distributed` | The module `partition`: searches across processes, on which `statewalk-mpi` is built |
//! | `cli` | The program `npuzzle`, and the features that it needs |
//!
//! The crate needs Rust 1.89. The guide lists the [supported platforms](guide::running_a_search#platforms).

// On docs.rs, this labels each item with the feature it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod bits;
#[cfg(feature = "tables")]
mod checked_file;
pub mod compare;
pub mod cost;
mod error;
mod explore;
pub mod grid;
#[cfg(doc)]
pub mod guide;
pub mod heuristic;
pub mod npuzzle;
pub mod open;
mod outcome;
#[cfg(any(feature = "parallel", feature = "disk"))]
pub mod partition;
mod platform;
pub mod problem;
mod search;
mod single_calls;
mod solution;
pub mod space;
mod strategy;
#[cfg(feature = "proptest")]
pub mod testing;
mod watch;
#[cfg(any(feature = "tables", feature = "disk"))]
mod wire;

#[doc(inline)]
pub use cost::Cost;
pub use error::{ProblemError, SearchError, StopReason};
pub use explore::{
    Abstraction, CheapestSolutions, CountError, DistanceTable, LandmarkHeuristic, Landmarks,
    OptimalSolutions, Reachable, Reached, Replanner, ShortestPaths, cheapest_solutions,
    optimal_solutions, reachable, shortest_paths,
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
pub use single_calls::{astar, bfs, dijkstra, distances, flood_fill};
pub use solution::{Solution, VerifyError};
#[doc(inline)]
pub use space::{BestFirst, SearchSpace};
pub use strategy::{
    AStar, AStarIdaStar, AnytimeAStar, AnytimeBeam, Beam, Bfs, BidirectionalAStar,
    BidirectionalBfs, BranchAndBound, Budget, Dfs, Focal, Fringe, Greedy, IdaStar,
    IterativeDeepening, LazyGreedy, NodeView, Rbfs, Resumable, Tuned, UniformCost,
};
#[cfg(feature = "parallel")]
pub use strategy::{ParallelAStar, ParallelBfs, ParallelIdaStar, Threads};
pub use watch::SearchTree;
#[cfg(any(feature = "tables", feature = "distributed"))]
pub use wire::Wire;
