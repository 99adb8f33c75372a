//! Maps as text: what their symbols mean.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::cell::Cell;
use super::error::GridError;
use super::lines::{Line, all_lines, fault};
use super::map::Grid;
use super::rows::Rows;

/// Text.
impl Grid {
    /// A grid from rows in which `.` and a space are free, and `#` is a wall. The symbols of Moving
    /// AI maps are accepted too: `G`, `E` and `S` (swamp) are free, and `@`, `O`, `T` and `W`
    /// (water) are walls.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let grid = Grid::from_rows(["..#", "..."])?;
    /// assert_eq!((grid.width(), grid.height(), grid.is_free((2, 0))), (3, 2, false));
    /// # Ok::<(), statewalk::grid::GridError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no rows, they differ in length, a symbol is unknown or a side is above
    /// [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, GridError> {
        let rows = Vec::from_iter(rows);
        with_usual_legend(
            (1..).zip(rows.iter().map(|row| row.as_ref().trim_end_matches(['\r', '\n']))),
        )
    }

    /// Reads a map in any [layout](crate::guide::maps#maps-as-text) that `parse` reads, with symbols of
    /// your own. `legend` gives the terrain cost of a symbol, or `None` for a wall.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let text = "S~X\n.|.\n";
    /// let grid = Grid::from_text(text, |symbol| match symbol {
    ///     '|' => None,
    ///     '~' => Some(3.0),
    ///     _ => Some(1.0),
    /// })?;
    /// let (start, exit) = (Grid::find_in_text(text, 'S')?[0], Grid::find_in_text(text, 'X')?[0]);
    /// assert_eq!(grid.path(start, exit)?.cost(), 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`GridError::Text`] with the line that is wrong and the reason, or [`GridError::Cost`] if a
    /// cost is out of range.
    pub fn from_text(
        text: &str,
        mut legend: impl FnMut(char) -> Option<f64>,
    ) -> Result<Self, GridError> {
        let rows = Rows::read(all_lines(text))?;
        let mut grid = Self::new(rows.width, rows.height, |_| true)?;
        rows.symbols().try_for_each(|(_, cell, symbol)| grid.set_cell(cell, legend(symbol)))?;
        // The walls of the text are not edits.
        grid.edits = Default::default();
        Ok(grid)
    }

    /// The cells that hold `symbol` in a map's text, row by row.
    ///
    /// # Errors
    ///
    /// [`GridError::Text`], with the line that is wrong and the reason.
    pub fn find_in_text(text: &str, symbol: char) -> Result<Vec<Cell>, GridError> {
        let rows = Rows::read(all_lines(text))?;
        Ok(rows.symbols().filter(|it| it.2 == symbol).map(|it| it.1).collect())
    }
}

/// Reads a Moving AI map or plain rows, with the symbols of [`Grid::from_rows`]. The guide lists
/// the [layouts](crate::guide::maps#maps-as-text). The whole text is checked before the grid takes
/// any memory.
///
/// ```
/// use statewalk::grid::Grid;
///
/// let grid: Grid = "type octile\nheight 2\nwidth 3\nmap\n..T\n...\n".parse()?;
/// assert_eq!(grid.to_string(), "..#\n...\n");
/// # Ok::<(), statewalk::grid::GridError>(())
/// ```
impl FromStr for Grid {
    type Err = GridError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, GridError> {
        with_usual_legend(all_lines(text))
    }
}

fn with_usual_legend<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Grid, GridError> {
    let is_free = |symbol| matches!(symbol, '.' | ' ' | 'G' | 'S' | 'E');
    let is_known = |symbol| is_free(symbol) || matches!(symbol, '#' | '@' | 'O' | 'T' | 'W');
    let rows = Rows::read(lines)?;
    if let Some((line, (x, _), symbol)) = rows.symbols().find(|it| !is_known(it.2)) {
        let reason = format!(
            "unknown symbol {symbol:?} in column {}: free cells are `.`, `G`, `S`, `E` and spaces, \
             and walls `#`, `@`, `O`, `T` and `W`; for other symbols, use `Grid::from_text`",
            x + 1
        );
        return Err(fault(line, reason));
    }
    let mut symbols = rows.symbols();
    Grid::new(rows.width, rows.height, |_| symbols.next().is_some_and(|it| is_free(it.2)))
}

/// Writes the walls as rows of `.` and `#`, which `parse` reads back.
impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..self.height() {
            for x in 0..self.width() {
                formatter.write_char(if self.is_free((x, y)) { '.' } else { '#' })?;
            }
            formatter.write_char('\n')?;
        }
        Ok(())
    }
}
