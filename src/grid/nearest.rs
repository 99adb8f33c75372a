//! Where to go instead of a cell that cannot be used.

use super::cell::Cell;
use super::error::GridError;
use super::map::Grid;

/// The nearest cells.
impl Grid {
    /// The cell that is nearest to `target` in a straight line, among those that can be reached
    /// from `from`. Use it for a unit that was ordered into a wall or a locked room. If several
    /// cells are equally near, it returns the one with the cheapest path.
    ///
    /// # Errors
    ///
    /// If `from` is not free, or `target` is outside the map.
    #[inline]
    pub fn nearest_reachable(&self, from: Cell, target: Cell) -> Result<Cell, GridError> {
        self.check_free("start", from)?;
        self.check_inside("goal", target)?;
        if self.is_reachable(from, target) {
            return Ok(target);
        }
        let nearest = self.survey(|it| it.nearest(from, target));
        if let [only] = nearest[..] {
            return Ok(only);
        }
        // The search fails only if the system refuses memory, and then any of them will do.
        let path = self.solve(&self.trip_to_any(from, nearest.iter().copied())?);
        Ok(path.ok().and_then(|path| path.into_states().pop()).unwrap_or(nearest[0]))
    }

    /// The free cell that is nearest to `cell` in a straight line, if the map has any. Use it to
    /// place a unit that is inside a wall or off the map.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let grid = Grid::from_rows(["..###", "..###", "..###"])?;
    /// assert_eq!(grid.nearest_free((3, 1)), Some((1, 1)));
    /// # Ok::<(), statewalk::grid::GridError>(())
    /// ```
    pub fn nearest_free(&self, cell: Cell) -> Option<Cell> {
        let (x, y) = (cell.0.min(self.width() - 1), cell.1.min(self.height() - 1));
        let distance = |other: Cell| {
            u128::from(other.0.abs_diff(cell.0)).pow(2)
                + u128::from(other.1.abs_diff(cell.1)).pow(2)
        };
        // Doubling the radius keeps the work in proportion to the area that must be scanned.
        (0..=Self::MAX_SIDE.ilog2() + 1).map(|power| 1 << power).find_map(|radius: u32| {
            let span = move |at: u32, len: u32| at.saturating_sub(radius)..len.min(at + radius + 1);
            let square =
                span(y, self.height()).flat_map(|y| span(x, self.width()).map(move |x| (x, y)));
            let nearest = square.filter(|&it| self.is_free(it)).min_by_key(|&it| distance(it))?;
            let is_certain = distance(nearest) <= distance((x, y)) + u128::from(radius).pow(2);
            (is_certain || radius >= self.width().max(self.height())).then_some(nearest)
        })
    }
}
