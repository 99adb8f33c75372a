//! Maps as text: plain rows, and the format of the Moving AI benchmarks.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::error::GridError;
use super::map::{Grid, check_size};

/// A line's number, and its text without the white space around it.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines of a file that are not blank.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    (1..).zip(lines).filter(|(_, text)| !text.is_empty())
}

pub(super) fn fault(line: usize, reason: impl Into<String>) -> GridError {
    GridError::Text { line, reason: reason.into() }
}

/// The beginning of some text, quoted for a message.
pub(super) fn quoted(text: &str) -> String {
    let end = text.char_indices().nth(24).map_or(text.len(), |(end, _)| end);
    format!("{:?}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

/// Whether a symbol is a free cell, if it is a cell at all.
#[inline]
fn is_free(symbol: u8) -> Option<bool> {
    match symbol {
        b'.' | b'G' | b'S' => Some(true),
        b'#' | b'@' | b'O' | b'T' | b'W' => Some(false),
        _ => None,
    }
}

/// Text.
impl Grid {
    /// A grid from rows in which `.` is free and `#` a wall. The symbols of Moving AI maps serve too:
    /// `G` and `S` (swamp) are free, and `@`, `O`, `T` and `W` (water) are walls.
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
    /// If there are no rows, they differ in length, a symbol is unknown or a side is past the limit.
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, GridError> {
        let rows = Vec::from_iter(rows);
        read_rows((1..).zip(rows.iter().map(|row| row.as_ref().trim())), None)
    }
}

/// Reads a Moving AI map, or plain [rows](Grid::from_rows). Blank lines, white space around a line and
/// a byte-order mark are ignored. All is checked before the grid takes any memory.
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
        let mut lines = lines(text);
        let first_word = lines.clone().next().and_then(|(_, text)| text.split_whitespace().next());
        let is_keyword = |word: &str| KEYWORDS.contains(&&*word.to_ascii_lowercase());
        let header = first_word.is_some_and(is_keyword).then(|| read_header(&mut lines));
        read_rows(lines, header.transpose()?)
    }
}

const KEYWORDS: [&str; 4] = ["type", "height", "width", "map"];

struct Header {
    width: usize,
    height: usize,
    last_line: usize,
}

fn read_header<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Header, GridError> {
    let (mut width, mut height, mut last_line) = (None, None, 1);
    for (line, text) in lines {
        last_line = line;
        let (keyword, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (keyword, value) = (keyword.to_ascii_lowercase(), value.trim());
        let side = match &*keyword {
            "type" if value.eq_ignore_ascii_case("octile") => continue,
            "type" => {
                let reason = format!("the type must be `octile`, but is {}", quoted(value));
                return Err(fault(line, reason));
            }
            "width" => &mut width,
            "height" => &mut height,
            "map" if value.is_empty() => {
                let missing = |side| fault(line, format!("the header gives no {side}"));
                let width = width.ok_or_else(|| missing("width"))?;
                let (width, height) = check_size(width, height.ok_or_else(|| missing("height"))?)?;
                return Ok(Header { width: width as usize, height: height as usize, last_line });
            }
            _ => {
                let expected = "`type`, `height`, `width` or `map`";
                let reason = format!("the header needs {expected} here, not {}", quoted(text));
                return Err(fault(line, reason));
            }
        };
        let number = value.parse().map_err(|_| {
            let range = format!("a whole number from 1 to {}", Grid::MAX_SIDE);
            fault(line, format!("the {keyword} must be {range}, but is {}", quoted(value)))
        })?;
        if side.replace(number).is_some() {
            return Err(fault(line, format!("the header gives the {keyword} twice")));
        }
    }
    Err(fault(last_line, "the file ends in its header, before the line `map`"))
}

fn read_rows<'a>(
    rows: impl Iterator<Item = Line<'a>> + Clone,
    header: Option<Header>,
) -> Result<Grid, GridError> {
    let (width, source, mut last_line) = match (&header, rows.clone().next()) {
        (Some(header), _) => (header.width, "the header gives a width of", header.last_line),
        (None, Some((line, first))) => (first.len(), "the first row has", line),
        (None, None) => return Err(fault(1, "the map is empty: it has no rows")),
    };
    let mut height = 0;
    for (line, row) in rows.clone() {
        check_symbols((line, row))?;
        if header.as_ref().is_some_and(|header| header.height == height) {
            let reason = format!("there are more rows than the header's height of {height}");
            return Err(fault(line, reason));
        }
        if row.len() != width {
            let reason = format!("this row has {} cells, but {source} {width}", row.len());
            return Err(fault(line, reason));
        }
        (height, last_line) = (height + 1, line);
    }
    if let Some(Header { height: stated, .. }) = header.filter(|header| header.height > height) {
        let reason =
            format!("the file ends after {height} rows, but the header's height is {stated}");
        return Err(fault(last_line, reason));
    }
    let (width, height) = check_size(width as u64, height as u64)?;
    let rows = Vec::from_iter(rows.map(|(_, row)| row.as_bytes()));
    Grid::new(width, height, |(x, y)| is_free(rows[y as usize][x as usize]) == Some(true))
}

fn check_symbols((line, row): Line<'_>) -> Result<(), GridError> {
    let Some(place) = row.bytes().position(|symbol| is_free(symbol).is_none()) else {
        return Ok(());
    };
    let symbol = row[place..].chars().next().unwrap_or_default();
    let known = "free cells are `.`, `G` and `S`, and walls `#`, `@`, `O`, `T` and `W`";
    Err(fault(line, format!("unknown symbol {symbol:?} in column {}: {known}", place + 1)))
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
