//! The sliding-tile puzzle, on any rectangle and for any goal.
//!
//! ```
//! use statewalk::npuzzle::{Board, Goal, Manhattan, NPuzzle};
//! use statewalk::{AStar, SearchStrategy};
//!
//! let start: Board = "8 6 7/2 5 4/3 0 1".parse()?;
//! let puzzle = NPuzzle::new(start, Goal::BlankLast.board(3, 3)?)?;
//! assert_eq!(AStar::new(Manhattan).solve(&puzzle)?.cost(), 31);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Make a puzzle | [`NPuzzle`], [`Board`], [`Goal`], [`RandomBoards`] |
//! | Read and write text | [`read_puzzles`], [`read_boards`], and [`Notation`] for moves |
//! | Choose the order of moves, or explain an unsolvable board | [`OrderedPuzzle`], [`Parity`] |
//! | Guide any strategy | [`Misplaced`], [`Manhattan`], [`LinearConflict`], and with the feature `tables`, `PatternDatabase` |
//! | Find a shortest solution fastest | `Optimal`, with the feature `tables` |
//! | Solve a board too large for that | [`Shortener`], or [`construct_solution`] for a first answer at once |

mod board;
#[cfg(feature = "disk")]
mod encode;
mod error;
mod goal;
mod heuristics;
mod large;
mod layout;
mod moves;
#[cfg(feature = "tables")]
mod optimal;
mod ordered;
mod puzzle;
mod random;
#[cfg(feature = "serde")]
mod serialization;
mod solvability;
mod split_mix;
#[cfg(feature = "tables")]
mod tables;
mod text;

pub use board::Board;
pub use error::{BoardError, IllegalMove};
pub use goal::Goal;
pub use heuristics::{LinearConflict, Manhattan, Misplaced};
pub use large::{Shortened, Shortener, construct_solution};
pub use moves::Move;
#[cfg(feature = "tables")]
pub use optimal::{IterationProgress, Optimal};
pub use ordered::OrderedPuzzle;
pub use puzzle::NPuzzle;
pub use random::RandomBoards;
pub use solvability::Parity;
#[cfg(feature = "tables")]
pub use tables::{
    Partition, PatternDatabase, PatternDatabaseBuilder, TableCache, TableError, TableFile,
    TableProgress,
};
pub use text::{
    Grouping, Notation, Note, ParseError, Reading, read_boards, read_moved_tiles, read_puzzles,
    read_start_and_goal,
};
