//! What can be wrong with a map or a request, and the limits behind that.

use std::error::Error;
use std::fmt;

use super::cell::Cell;
use crate::error::SearchError;

/// With this limit, a search can hold a node for every cell of a grid.
pub(super) const MAX_SIDE: u32 = 1 << 15;
/// With this limit, a step of cost 1 is larger than the rounding error of the most expensive step.
pub(super) const MAX_COST: f64 = 1e9;

/// Why a grid could not be made, read, changed or searched.
///
/// ```
/// use statewalk::grid::Grid;
///
/// let error = Grid::from_rows(["..#"])?.trip((0, 0), (2, 0)).unwrap_err();
/// assert_eq!(error.to_string(), "the goal (2, 0) is blocked by a wall");
/// # Ok::<(), statewalk::grid::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained with their variants")]
pub enum GridError {
    /// A side is zero or above [`Grid::MAX_SIDE`](super::Grid::MAX_SIDE).
    #[non_exhaustive]
    Size { width: u64, height: u64 },
    /// A cell is not on a map of this size. Its `role` is `"start"`, `"goal"` or `"cell"`.
    #[non_exhaustive]
    Outside { role: &'static str, cell: Cell, width: u32, height: u32 },
    /// A cell that must be free is a wall.
    #[non_exhaustive]
    Blocked { role: &'static str, cell: Cell },
    /// A wall stands between two cells that follow each other on a path.
    #[non_exhaustive]
    Obstructed { from: Cell, to: Cell },
    /// The path between these cells comes nearer to a wall or an edge of the map than `clearance`.
    #[non_exhaustive]
    Clearance { from: Cell, to: Cell, clearance: f64 },
    /// A trip was given no goal.
    NoGoal,
    /// A terrain cost is not a number from 0 to [`Grid::MAX_COST`](super::Grid::MAX_COST).
    #[non_exhaustive]
    Cost { cell: Cell, cost: f64 },
    /// A unit's size is zero, or its clearance is negative or NaN.
    #[non_exhaustive]
    UnitSize { size: f64 },
    /// A scenario is for a map of another width and height.
    #[non_exhaustive]
    OtherMap { scenario: (u32, u32), grid: (u32, u32) },
    /// A map or scenario file has an error on this line, counted from 1.
    #[non_exhaustive]
    Text { line: usize, reason: String },
}

impl GridError {
    /// Converts this error to the one that a search returns.
    pub(super) fn unsupported(self) -> SearchError {
        SearchError::Unsupported(self.to_string())
    }
}

impl fmt::Display for GridError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size { width, height } => write!(
                formatter,
                "a map of {width}x{height} is past the limit: \
                 its width and height must be from 1 to {MAX_SIDE}"
            ),
            Self::Outside { role, cell, width, height } => {
                write!(formatter, "the {role} {cell:?} is outside the {width}x{height} map")
            }
            Self::Blocked { role, cell } => {
                write!(formatter, "the {role} {cell:?} is blocked by a wall")
            }
            Self::Obstructed { from, to } => {
                write!(formatter, "a wall blocks the path from {from:?} to {to:?}")
            }
            Self::Clearance { from, to, clearance } => write!(
                formatter,
                "the path from {from:?} to {to:?} comes nearer than {clearance} to a wall or an edge"
            ),
            Self::NoGoal => formatter.write_str("a trip needs at least one goal"),
            Self::Cost { cell, cost } => write!(
                formatter,
                "the cost of {cell:?} must be from 0 to {MAX_COST:e}, but is {cost:?}; \
                 block a cell that cannot be entered"
            ),
            Self::UnitSize { size } => write!(
                formatter,
                "a unit's size must be at least 1 and its clearance at least 0, but this is {size}"
            ),
            Self::OtherMap { scenario, grid } => write!(
                formatter,
                "the scenario is for a {}x{} map, but this one is {}x{}; \
                 the format says to scale the map to the size of the scenario first",
                scenario.0, scenario.1, grid.0, grid.1
            ),
            Self::Text { line, reason } => write!(formatter, "line {line}: {reason}"),
        }
    }
}

impl Error for GridError {}
