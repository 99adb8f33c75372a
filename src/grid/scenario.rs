//! The scenario files of the Moving AI benchmarks.

use std::str::FromStr;

use super::cell::Cell;
use super::error::GridError;
use super::lines::{all_lines, fault, quoted, trimmed};
use super::map::{Grid, check_size};
use super::trip::Trip;

/// One line of a Moving AI scenario file, from [`read_scenarios`]: a trip and its shortest length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The number of its group. The trips in a group have about the same length.
    pub bucket: u32,
    /// The name of the map's file.
    pub map: String,
    /// The map's width.
    pub width: u32,
    /// The map's height.
    pub height: u32,
    /// Where the trip begins.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The published length, which usually has six significant digits.
    pub length: f64,
}

impl Scenario {
    /// Its trip across `grid`.
    ///
    /// # Errors
    ///
    /// If `grid` has another size, or a wall at the start or the goal.
    #[inline]
    pub fn trip<'a>(&self, grid: &'a Grid) -> Result<Trip<'a>, GridError> {
        let (scenario, size) = ((self.width, self.height), (grid.width(), grid.height()));
        if scenario != size {
            return Err(GridError::OtherMap { scenario, grid: size });
        }
        grid.trip(self.start, self.goal)
    }
}

/// Reads a Moving AI scenario file of version 1, with tabs or spaces between its fields.
///
/// ```
/// use statewalk::SearchStrategy;
/// use statewalk::grid::{Grid, JumpPointSearch, read_scenarios};
///
/// let grid = Grid::from_rows(["...."])?;
/// for scenario in read_scenarios("version 1\n0\thall.map\t4\t1\t0\t0\t3\t0\t3\n")? {
///     assert_eq!(JumpPointSearch::new().solve(&scenario.trip(&grid)?)?.cost(), scenario.length);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`GridError::Text`], with the first line that is wrong and the reason.
#[inline]
pub fn read_scenarios(text: &str) -> Result<Vec<Scenario>, GridError> {
    let mut lines = trimmed(all_lines(text));
    let (line, first) = lines.next().unwrap_or((1, ""));
    let version = first.to_ascii_lowercase();
    if !matches!(version.strip_prefix("version").map(str::trim), Some("1" | "1.0")) {
        let reason = format!("a scenario file begins with `version 1`, not {}", quoted(first));
        return Err(fault(line, reason));
    }
    lines.map(|(line, text)| read_scenario(text).map_err(|reason| fault(line, reason))).collect()
}

#[inline]
fn read_scenario(text: &str) -> Result<Scenario, String> {
    // A map's name may contain spaces only if tabs separate the fields.
    let fields: Vec<_> = match text.matches('\t').count() {
        8 => text.split('\t').map(str::trim).collect(),
        _ => text.split_whitespace().collect(),
    };
    let [bucket, map, width, height, x, y, goal_x, goal_y, length] = fields[..] else {
        return Err(format!(
            "a scenario has 9 fields (bucket, map, width, height, start x and y, goal x and y, \
             length), but this has {}",
            fields.len()
        ));
    };
    let (width, height) = check_size(whole("width", width)?, whole("height", height)?)
        .map_err(|error| error.to_string())?;
    let cell = |role, x, y| match (whole(role, x)?, whole(role, y)?) {
        (x, y) if x < width && y < height => Ok((x, y)),
        cell => Err(GridError::Outside { role, cell, width, height }.to_string()),
    };
    let (start, goal) = (cell("start", x, y)?, cell("goal", goal_x, goal_y)?);
    let Some(length) = length.parse().ok().filter(|it| (0.0..f64::INFINITY).contains(it)) else {
        return Err(format!("the length must be a number such as 2.5, not {}", quoted(length)));
    };
    let (bucket, map) = (whole("bucket", bucket)?, map.to_owned());
    Ok(Scenario { bucket, map, width, height, start, goal, length })
}

fn whole<T: FromStr>(name: &str, field: &str) -> Result<T, String> {
    field
        .parse()
        .map_err(|_| format!("the {name} needs a whole number in range, not {}", quoted(field)))
}
