//! Strategies side by side: run each on the same problems and get a table.
//!
//! ```
//! use statewalk::compare::{Comparison, Format};
//! use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
//! use statewalk::{AStar, Bfs, Limits};
//!
//! let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
//! let results = Comparison::new()
//!     .strategy("BFS", Bfs::new())
//!     .strategy("A*", AStar::new(Manhattan))
//!     .problem("hardest", &puzzle)
//!     .limits("50,000 expansions", Limits::new().expansions(50_000))
//!     .run();
//! print!("{}", results.summary_table(Format::Text));
//!
//! let [bfs, a_star] = &results.summaries[..] else { unreachable!() };
//! assert_eq!((bfs.stopped, bfs.cost, bfs.expanded), (1, None, None));
//! assert_eq!((a_star.solved, a_star.cost), (1, Some(31.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod comparison;
#[cfg(feature = "plot")]
mod plot;
mod results;
mod run;
mod summary;
mod table;

pub use comparison::{Comparison, Progress};
pub use results::Results;
pub use run::{Run, Status};
pub use summary::Summary;
pub use table::Format;
