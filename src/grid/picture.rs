//! A map and a search of it, drawn as SVG.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::bitmap::Bitmap;
use super::cell::Cell;
use super::map::Grid;
use super::sight::turns;
use super::trip::Trip;
use crate::problem::Problem;
use crate::search::{Event, Search, SearchStrategy};

/// A map, the cells that a search expanded and its path. `Display` writes it as SVG.
///
/// Walls are dark, terrain is brown where it costs more than 1 and green where less, expanded cells
/// are blue and the path is orange. A ring marks the start, and a dot marks the goal.
///
/// ```
/// use statewalk::grid::{Grid, JumpPointSearch, Picture};
///
/// let grid = Grid::from_rows(["..#..", "....."])?;
/// let svg = Picture::of_search(&grid.trip((0, 0), (4, 0))?, JumpPointSearch::new()).to_string();
/// assert!(svg.starts_with("<svg"));
/// # Ok::<(), statewalk::grid::GridError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Picture<'a> {
    grid: &'a Grid,
    expanded: Bitmap,
    path: Vec<Cell>,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
}

/// The intended length of the longer side, in pixels. A cell is always from 1 to 32 pixels wide.
const PIXELS: u32 = 640;
const PATH_COLOUR: &str = "#e8590c";

impl<'a> Picture<'a> {
    /// The map alone.
    pub fn new(grid: &'a Grid) -> Self {
        let (path, starts, goals) = Default::default();
        Self { grid, expanded: Bitmap::new(grid.width(), grid.height()), path, starts, goals }
    }

    /// Runs `strategy` without limits and draws what it did, with no path if it found none. To set
    /// limits or see the report, run a [`Search`] with an observer and use [`new`](Self::new).
    pub fn of_search(trip: &Trip<'a>, strategy: impl SearchStrategy<Trip<'a>>) -> Self {
        let mut picture = Self::new(trip.grid());
        let search = Search::new(trip).observer(|event| {
            if let Event::Expanded { state, .. } = event {
                picture.mark(*state);
            }
        });
        if let Ok(solution) = search.run(strategy).result {
            picture = picture.path(solution.states());
        }
        Self { starts: trip.starts(), goals: trip.goals().to_vec(), ..picture }
    }

    /// Marks `cells` as expanded. Any outside the map are left out.
    pub fn expanded(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        cells.into_iter().for_each(|cell| self.mark(cell));
        self
    }

    /// Sets the path, which may be every step or only waypoints.
    #[inline]
    pub fn path(self, cells: &[Cell]) -> Self {
        let end = |cell: Option<&Cell>| Vec::from_iter(cell.copied());
        let (starts, goals) = (end(cells.first()), end(cells.last()));
        Self { path: turns(cells).collect(), starts, goals, ..self }
    }

    fn mark(&mut self, cell: Cell) {
        if self.expanded.contains(cell) {
            self.expanded.set(cell, true);
        }
    }

    /// Paints the cells to which `shade` gives an opacity, in tenths. Each opacity is one element,
    /// and each run of cells in a row is one stroke of that element, which keeps the file small.
    #[inline]
    fn paint(
        &self,
        svg: &mut fmt::Formatter<'_>,
        colour: &str,
        shade: &dyn Fn(Cell) -> u8,
    ) -> fmt::Result {
        let mut strokes = BTreeMap::<u8, String>::new();
        for y in 0..self.grid.height() {
            let shades = Vec::from_iter((0..self.grid.width()).map(|x| shade((x, y))));
            let mut x = 0;
            for run in shades.chunk_by(u8::eq) {
                if run[0] > 0 {
                    write!(strokes.entry(run[0]).or_default(), "M{x} {y}.5h{}", run.len())?;
                }
                x += run.len();
            }
        }
        strokes.into_iter().try_for_each(|(tenths, strokes)| {
            let opacity = f64::from(tenths) / 10.0;
            writeln!(svg, r#"<path stroke="{colour}" opacity="{opacity}" d="{strokes}"/>"#)
        })
    }

    #[inline]
    fn draw_cells(&self, svg: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(svg, r#"<g shape-rendering="crispEdges">"#)?;
        if self.grid.terrain.costs().is_some() {
            let cost = |cell| self.grid.cost(cell).unwrap_or(1.0);
            let shade = |ratio: f64| (6.0 * (1.0 - ratio)).ceil() as u8;
            self.paint(svg, "#a9742f", &|cell| shade(1.0 / cost(cell).max(1.0)))?;
            self.paint(svg, "#40a057", &|cell| shade(cost(cell)))?;
        }
        self.paint(svg, "#1c7ed6", &|cell| 5 * u8::from(self.expanded.is_free(cell)))?;
        self.paint(svg, "#343a40", &|cell| 10 * u8::from(!self.grid.is_free(cell)))?;
        writeln!(svg, "</g>")
    }

    #[inline]
    fn draw_path(&self, svg: &mut fmt::Formatter<'_>, pen: f64) -> fmt::Result {
        let style = format!(r#"stroke="{PATH_COLOUR}" stroke-width="{pen}""#);
        writeln!(svg, r#"<g transform="translate(.5 .5)" {style} stroke-linejoin="round">"#)?;
        let points = Vec::from_iter(self.path.iter().map(|(x, y)| format!("{x},{y}")));
        writeln!(svg, r#"<polyline fill="none" points="{}"/>"#, points.join(" "))?;
        for (cells, fill) in [(&self.starts, "white"), (&self.goals, PATH_COLOUR)] {
            for (x, y) in cells {
                writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="{}" fill="{fill}"/>"#, 2.0 * pen)?;
            }
        }
        writeln!(svg, "</g>")
    }
}

impl fmt::Display for Picture<'_> {
    #[inline]
    fn fmt(&self, svg: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.grid.width(), self.grid.height());
        let side = width.max(height);
        let scale = (PIXELS / side).clamp(1, 32);
        let size = format!(r#"width="{}" height="{}""#, width * scale, height * scale);
        let view = format!(r#"viewBox="0 0 {width} {height}""#);
        writeln!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {view}>"#)?;
        writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#f8f9fa"/>"##)?;
        self.draw_cells(svg)?;
        self.draw_path(svg, f64::from(side.max(40)) / 256.0)?;
        writeln!(svg, "</svg>")
    }
}

impl fmt::Debug for Picture<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Picture").field("grid", self.grid).finish_non_exhaustive()
    }
}
