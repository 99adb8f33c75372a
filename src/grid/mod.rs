//! Path planning on maps of square cells.
//!
//! ```
//! use statewalk::grid::{Grid, JumpPointSearch, Octile};
//! use statewalk::{AStar, SearchStrategy};
//!
//! let grid = Grid::from_rows([
//!     "...#...", //
//!     "...#...", //
//!     ".......",
//! ])?;
//! let trip = grid.trip((0, 0), (6, 0))?;
//! assert_eq!(JumpPointSearch::new().solve(&trip)?.actions().len(), 6);
//! assert_eq!(AStar::new(Octile).solve(&trip)?.actions().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Make, read or edit a map | [`Grid`], [`Movement`], [`read_scenarios`] |
//! | Find a path fastest | [`Grid::trip`] and [`JumpPointSearch`] |
//! | Guide any other strategy | [`Octile`], or [`Manhattan`] for four neighbours |
//! | Deal with a goal that cannot be reached | [`Grid::is_reachable`], [`Grid::nearest_reachable`] |
//! | Move at any angle | [`Grid::waypoints`], [`Grid::has_line_of_sight`] |
//! | Send many units to one goal | [`Grid::routes_to`] |
//! | Draw a search | [`Picture`] |

mod bitmap;
mod canonical;
mod cell;
mod chunk;
mod error;
mod heuristics;
mod jump_point_search;
mod jumps;
mod map;
mod movement;
mod picture;
mod ray;
mod regions;
mod routes;
mod scenario;
mod sight;
mod terrain;
mod text;
mod trip;
mod union_find;

pub use cell::{Cell, Direction};
pub use error::GridError;
pub use heuristics::{Manhattan, Octile};
pub use jump_point_search::JumpPointSearch;
pub use map::Grid;
pub use movement::Movement;
pub use picture::Picture;
pub use routes::Routes;
pub use scenario::{Scenario, read_scenarios};
pub use trip::Trip;
