//! Straight lines between the centres of cells, and paths reduced to them.

use super::cell::{Cell, Direction};
use super::error::GridError;
use super::map::Grid;
use super::movement::Movement;
use crate::cost::Cost;

/// A path with no more turns than this is straightened in one pass.
const FEW_TURNS: usize = 64;

/// Straight lines.
impl Grid {
    /// Whether the line between the centres of two cells crosses only free cells. Where it passes
    /// exactly through a corner, the rule for a diagonal step applies. Under [`Movement::Four`],
    /// both cells beside the corner must be free.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let grid = Grid::from_rows([".#...", "....."])?;
    /// assert!(grid.has_line_of_sight((0, 1), (4, 0)));
    /// assert!(!grid.has_line_of_sight((0, 0), (4, 1)));
    /// # Ok::<(), statewalk::grid::GridError>(())
    /// ```
    #[inline]
    pub fn has_line_of_sight(&self, from: Cell, to: Cell) -> bool {
        self.line_cost(from, to).is_some()
    }

    /// Reduces `path` to the cells where a unit that moves at any angle must turn, and the two ends
    /// of the path.
    ///
    /// Each waypoint has [line of sight](Self::has_line_of_sight) to the next. No line costs more
    /// than the part of the path that it replaces, so a detour around costly terrain is kept. The
    /// result is not always the shortest any-angle path.
    ///
    /// ```
    /// use statewalk::SearchStrategy;
    /// use statewalk::grid::{Grid, JumpPointSearch};
    ///
    /// let grid = Grid::new(30, 30, |_| true)?;
    /// let path = JumpPointSearch::new().solve(&grid.trip((0, 0), (29, 11))?)?;
    /// assert_eq!(grid.waypoints(path.states())?, [(0, 0), (29, 11)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `path` leaves the map or crosses a wall, as it may after an edit.
    #[inline]
    pub fn waypoints(&self, path: &[Cell]) -> Result<Vec<Cell>, GridError> {
        self.waypoints_with_clearance(path, 0.0)
    }

    /// The [`waypoints`](Self::waypoints) for a round unit of radius `clearance`: no line comes nearer
    /// than that to a wall or to the edge of the map. A cell is 1 wide.
    ///
    /// Every path under [`Movement::Four`] or [`Movement::Eight`] has a clearance of 0.5. For a wider
    /// unit, use 0.5 on the grid that [`for_unit`](Self::for_unit) gives.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let grid = Grid::from_rows(["......", "......", "...#.."])?;
    /// let path = grid.path((0, 0), (5, 2))?;
    /// assert_eq!(grid.waypoints(path.states())?.len(), 2);
    /// assert_eq!(grid.waypoints_with_clearance(path.states(), 0.5)?.len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `clearance` is negative or NaN, or if `path` itself does not keep it.
    #[inline]
    pub fn waypoints_with_clearance(
        &self,
        path: &[Cell],
        clearance: f64,
    ) -> Result<Vec<Cell>, GridError> {
        if !clearance.is_valid() {
            return Err(GridError::UnitSize { size: clearance });
        }
        path.iter().try_for_each(|&cell| self.check_free("cell", cell))?;
        self.straighten_halves(&Vec::from_iter(turns(path)), clearance)
    }

    /// Extending one line a turn at a time would trace it again for every turn, which is quadratic.
    /// So each half of a long path is straightened first, and long lines are made of two halves.
    fn straighten_halves(&self, turns: &[Cell], clearance: f64) -> Result<Vec<Cell>, GridError> {
        if turns.len() <= FEW_TURNS {
            return self.straighten(turns, clearance);
        }
        let middle = turns.len() / 2;
        let first = self.straighten_halves(&turns[..=middle], clearance)?;
        let second = self.straighten_halves(&turns[middle..], clearance)?;
        self.straighten(&[&first, &second[1..]].concat(), clearance)
    }

    /// Drops each turn whose neighbours can be joined by a line that costs no more.
    fn straighten(&self, turns: &[Cell], clearance: f64) -> Result<Vec<Cell>, GridError> {
        let line_cost = |from, to| {
            self.line_cost(from, to)
                .filter(|_| clearance == 0.0 || self.is_clear(from, to, clearance))
        };
        // The waypoints so far, each with the cost of the lines that lead to it.
        let mut kept: Vec<(Cell, f64)> = Vec::new();
        for &to in turns {
            let mut g = 0.0;
            if let Some(&(from, so_far)) = kept.last() {
                let fault = || match self.line_cost(from, to) {
                    Some(_) => GridError::Clearance { from, to, clearance },
                    None => GridError::Obstructed { from, to },
                };
                g = so_far + line_cost(from, to).ok_or_else(fault)?;
            }
            while let [.., (earlier, so_far), _] = kept[..]
                && let Some(direct) = line_cost(earlier, to).map(|cost| so_far + cost)
                && !g.is_below(direct, u32::MAX)
            {
                kept.pop();
                g = direct;
            }
            kept.push((to, g));
        }
        Ok(kept.into_iter().map(|(cell, _)| cell).collect())
    }

    /// The sum of each crossed cell's cost times the length of the line within it, unless a wall is in
    /// the way. Between neighbours that is the cost of the step.
    #[inline]
    fn line_cost(&self, from: Cell, to: Cell) -> Option<f64> {
        let (mut cost, last_cost) = (self.cost(from)?, self.cost(to)?);
        let movement = Some(self.movement()).filter(|&it| it != Movement::Four).unwrap_or_default();
        let (across, down) = (u64::from(from.0.abs_diff(to.0)), u64::from(from.1.abs_diff(to.1)));
        // In these units the line enters a new column every `2 * column`, and a new row likewise.
        let (column, row) = (down.max(1), across.max(1));
        let whole = 2 * column * row;
        let first = |distance, half| if distance == 0 { whole } else { half };
        let (mut next_column, mut next_row) = (first(across, column), first(down, row));
        let (mut cell, mut done, mut sum) = (from, 0, 0.0);
        while cell != to {
            let border = next_column.min(next_row);
            let mut aim = cell;
            if next_column == border {
                (aim.0, next_column) = (to.0, border + 2 * column);
            }
            if next_row == border {
                (aim.1, next_row) = (to.1, border + 2 * row);
            }
            let exits = movement.exits(self.rows.around(cell));
            cell = Direction::towards(cell, aim).filter(|&it| exits.contains(it))?.walk(cell, 1);
            sum += cost * (border - done) as f64;
            (cost, done) = (self.cost(cell)?, border);
        }
        sum += last_cost * (whole - done) as f64;
        Some(sum / whole as f64 * (across as f64).hypot(down as f64))
    }
}

/// The ends of `path`, and the cells where its steps change.
pub(super) fn turns(path: &[Cell]) -> impl Iterator<Item = Cell> {
    let step = |from: Cell, to: Cell| (to.0.wrapping_sub(from.0), to.1.wrapping_sub(from.1));
    let is_turn = move |&at: &usize| {
        at == 0
            || at + 1 == path.len()
            || step(path[at - 1], path[at]) != step(path[at], path[at + 1])
    };
    (0..path.len()).filter(is_turn).map(|at| path[at])
}
