//! Units that are wider than a point.

use super::cell::{Cell, rectangle};
use super::error::GridError;
use super::map::Grid;

/// Wide units.
impl Grid {
    /// The map for a unit of `size` by `size` cells, whose position is its top left cell. A
    /// position is free if all the cells under the unit are free, and its cost is the highest of
    /// their costs.
    ///
    /// The result is a copy. After you edit this grid, call
    /// [`update_for_unit`](Self::update_for_unit) to update the copy.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let mut grid = Grid::from_rows(["..#..", ".....", "..#.."])?;
    /// let mut for_tanks = grid.for_unit(2)?;
    /// assert!(!for_tanks.is_reachable((0, 0), (3, 0)));
    ///
    /// grid.unblock((2, 0))?;
    /// grid.update_for_unit(2, &mut for_tanks, (2, 0))?;
    /// assert_eq!(for_tanks.path((0, 0), (3, 0))?.cost(), 3.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `size` is zero.
    pub fn for_unit(&self, size: u32) -> Result<Self, GridError> {
        let (mut wide, mut covered) = (self.clone(), 1);
        wide.prepared = None;
        // Each pass joins four squares, so that the time grows with the logarithm of the size.
        while covered < check_unit(size)?.min(self.width().min(self.height()) + 1) {
            let shift = covered.min(size - covered);
            for (x, y) in self.cells() {
                let corners = [(x, y), (x + shift, y), (x, y + shift), (x + shift, y + shift)];
                wide.set_cell((x, y), wide.dearest(corners))?;
            }
            covered += shift;
        }
        Ok(wide)
    }

    /// Brings `wide`, which [`for_unit(size)`](Self::for_unit) made from this grid, up to date with an
    /// edit of `cell`.
    ///
    /// # Errors
    ///
    /// If `size` is zero, or `cell` is outside either map.
    pub fn update_for_unit(&self, size: u32, wide: &mut Self, cell: Cell) -> Result<(), GridError> {
        self.check_inside("cell", cell).and(wide.check_inside("cell", cell))?;
        let reach = check_unit(size)?.min(Self::MAX_SIDE + 1) - 1;
        let first = (cell.0.saturating_sub(reach), cell.1.saturating_sub(reach));
        let last =
            ((cell.0 + reach).min(self.width() - 1), (cell.1 + reach).min(self.height() - 1));
        // The positions that cover `cell` depend on only this part of the map.
        let within = |(x, y): Cell| (x - first.0, y - first.1);
        let mut part = Self::new(within(last).0 + 1, within(last).1 + 1, |_| true)?;
        rectangle(first, last).try_for_each(|it| part.set_cell(within(it), self.cost(it)))?;
        let part = part.for_unit(size)?;
        rectangle(first, cell).try_for_each(|it| wide.set_cell(it, part.cost(within(it))))
    }

    /// The highest cost of `cells`, if all are free.
    fn dearest(&self, cells: [Cell; 4]) -> Option<f64> {
        cells.into_iter().try_fold(0.0, |dearest, cell| Some(self.cost(cell)?.max(dearest)))
    }

    /// Whether the line between the centres of two cells stays `clearance` away from every wall and from
    /// the edge of the map. The line must cross no wall.
    pub(super) fn is_clear(&self, from: Cell, to: Cell, clearance: f64) -> bool {
        let point = |(x, y): Cell| [f64::from(x), f64::from(y)];
        let ([ax, ay], [bx, by]) = (point(from), point(to));
        let [width, height] = point((self.width(), self.height()));
        let to_edge =
            ax.min(bx).min(ay.min(by)).min(width - 1.0 - ax.max(bx)).min(height - 1.0 - ay.max(by));
        let (dx, dy, reach) = (bx - ax, by - ay, clearance + 0.5);
        // If a line misses a square, their closest points include an end of the line or a corner of
        // the square.
        let is_near = |wall: Cell| {
            let [x, y] = point(wall);
            let from_end = |ex: f64, ey: f64| {
                ((ex - x).abs() - 0.5).max(0.0).hypot(((ey - y).abs() - 0.5).max(0.0))
            };
            let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].map(|(cx, cy)| {
                let (px, py) = (x + cx - ax, y + cy - ay);
                let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
                (px - along * dx).hypot(py - along * dy)
            });
            let least = corners.into_iter().fold(from_end(ax, ay).min(from_end(bx, by)), f64::min);
            least < clearance - 1e-9
        };
        let span = |a: f64, b: f64| (a.min(b) - reach).ceil() as u32..=(a.max(b) + reach) as u32;
        to_edge + 0.5 >= clearance
            && span(ay, by).all(|y| {
                // The stretch of the line that is within reach of this row.
                let x_at = |y: f64| ax + dx * ((y - ay) / dy).clamp(0.0, 1.0);
                let (above, below) = (f64::from(y) - reach, f64::from(y) + reach);
                let mut columns =
                    if dy == 0.0 { span(ax, bx) } else { span(x_at(above), x_at(below)) };
                columns.all(|x| self.is_free((x, y)) || !is_near((x, y)))
            })
    }
}

fn check_unit(size: u32) -> Result<u32, GridError> {
    if size == 0 { Err(GridError::UnitSize { size: 0.0 }) } else { Ok(size) }
}
