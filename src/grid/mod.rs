//! Path planning on maps of square cells.
//!
//! ```
//! use statewalk::grid::{Grid, Octile};
//! use statewalk::{AStar, SearchStrategy};
//!
//! let grid = Grid::from_rows([
//!     "...#...", //
//!     "...#...", //
//!     ".......",
//! ])?;
//! assert_eq!(grid.path((0, 0), (6, 0))?.actions().len(), 6);
//!
//! let trip = grid.trip((0, 0), (6, 0))?; // a `Problem` for any strategy
//! assert_eq!(AStar::new(Octile).solve(&trip)?.actions().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Make, read or edit a map | [`Grid`], [`Grid::from_text`], [`Movement`], [`read_scenarios`] |
//! | Find a path fastest | [`Grid::path`], and [`Grid::prepare`] for many |
//! | Spread a search over frames | [`PathSearch`] |
//! | Plan again as the map changes | [`Navigator`] |
//! | Use a strategy of your choice | [`Grid::trip`], with [`JumpPointSearch`], [`Octile`] or [`Manhattan`] |
//! | Plan for a wide unit | [`Grid::for_unit`], [`Grid::waypoints_with_clearance`] |
//! | Deal with a goal that cannot be reached | [`Grid::is_reachable`], [`Grid::nearest_reachable`], [`Grid::nearest_free`] |
//! | Move at any angle | [`Grid::waypoints`], [`Grid::has_line_of_sight`] |
//! | Send many units to one goal | [`Navigator`], [`Grid::routes_to`], [`Grid::distances_to`] |
//! | Draw a search | [`Picture`] |

mod bitmap;
mod canonical;
mod cell;
mod chunk;
mod clearance;
mod edits;
mod error;
mod heuristics;
mod jump_point_search;
mod jumps;
mod layouts;
mod lines;
mod map;
mod movement;
mod moving_ai;
mod navigator;
mod nearest;
mod path;
mod path_search;
mod picture;
mod prepared;
mod ray;
mod regions;
mod rings;
mod routes;
mod rows;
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
pub use navigator::Navigator;
pub use path::Path;
pub use path_search::PathSearch;
pub use picture::Picture;
pub use routes::Routes;
pub use scenario::{Scenario, read_scenarios};
pub use trip::Trip;
