//! Which lines of a map's text are its rows, and which are a header or a size.

use super::cell::Cell;
use super::error::GridError;
use super::layouts::{Row, split};
use super::lines::{Line, fault, quoted, trimmed};
use super::map::check_size;
use super::moving_ai::{Header, begins_header, read_header};

/// A rectangle of symbols.
pub(super) struct Rows<'a> {
    rows: Vec<Row<'a>>,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl<'a> Rows<'a> {
    pub(super) fn read(lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Self, GridError> {
        let mut filled = trimmed(lines.clone());
        let Some((first_line, first)) = filled.clone().next() else {
            return Err(fault(1, "the map is empty: it has no rows"));
        };
        let after =
            |last| Vec::from_iter(lines.clone().filter(|it| it.0 > last && !it.1.is_empty()));
        if begins_header(first) {
            let header = read_header(&mut filled)?;
            // The format has no blank cells, and its header tells where each row ends.
            let rows = filled.map(|(line, text)| (line, text.into())).collect();
            return Self::new(rows, Some(header));
        }
        let whole = || split(after(0)).and_then(|rows| Self::new(rows, None));
        let numbers = first.split([' ', '\t', ',', ';']).filter(|it| !it.is_empty());
        let size = match numbers.map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[side]) => (side, side),
            Ok(&[one, other]) => (one, other),
            _ => return whole(),
        };
        // People give the height first or the width first. A single number may be either side.
        let fits = |it: &Self| match size.0 == size.1 && !first.contains([' ', '\t', ',', ';']) {
            true => it.height == size.0 || it.width == size.0,
            false => [(it.width, it.height), (it.height, it.width)].contains(&size),
        };
        let below = split(after(first_line)).and_then(|rows| Self::new(rows, None));
        let whole = whole();
        // A first row such as `0010` is not a size.
        if first.starts_with('0') {
            return whole;
        }
        // A line that has a separator is no row of a map that has none.
        let separators = |text: &str| text.contains([' ', '\t', ',', ';']);
        let is_size = separators(first) && filled.clone().skip(1).all(|it| !separators(it.1));
        let has_digits = |rows: &Self, first_row| {
            rows.symbols().any(|(_, (_, y), symbol)| y >= first_row && symbol.is_ascii_digit())
        };
        let reason = match (below, &whole) {
            (Ok(below), Ok(_)) if !is_size && fits(&below) && has_digits(&below, 0) => {
                "could be the size or the first row; put the size of all the rows above it"
                    .to_owned()
            }
            (Ok(below), _) if fits(&below) => return Ok(below),
            (_, Ok(all)) if all.height == 1 || !is_size && has_digits(all, 1) => return whole,
            (Ok(Self { width, height, .. }), _) => {
                format!(
                    "is not the size of the map below it, which has {height} rows of {width} cells"
                )
            }
            // In a map of digits, the first line is a row too.
            (Err(_), _)
                if !separators(first)
                    && filled.nth(1).is_some_and(|it| it.1.starts_with(char::is_numeric)) =>
            {
                return whole;
            }
            (Err(error), _) => return Err(error),
        };
        Err(fault(first_line, format!("{} {reason}", quoted(first))))
    }

    /// The line, the cell and the symbol of every cell, row by row.
    pub(super) fn symbols(&self) -> impl Iterator<Item = (usize, Cell, char)> {
        self.rows.iter().zip(0..).flat_map(|((line, row), y)| {
            row.chars().zip(0..).map(move |(symbol, x)| (*line, (x, y), symbol))
        })
    }

    fn new(rows: Vec<Row<'a>>, header: Option<Header>) -> Result<Self, GridError> {
        let (width, source, mut last_line) = match (&header, rows.first()) {
            (Some(header), _) => (header.width, "the header gives a width of", header.last_line),
            (None, Some((line, first))) => (first.chars().count(), "the first row has", *line),
            (None, None) => return Err(fault(1, "the map is empty: it has no rows")),
        };
        for (y, (line, row)) in rows.iter().enumerate() {
            if header.as_ref().is_some_and(|header| header.height == y) {
                return Err(fault(
                    *line,
                    format!("there are more rows than the header's height of {y}"),
                ));
            }
            let cells = row.chars().count();
            if cells != width {
                let has_spaces = header.is_none() && rows.iter().any(|it| it.1.contains(' '));
                let hint =
                    if has_spaces { "; a space is a cell, also at the end of a row" } else { "" };
                return Err(fault(
                    *line,
                    format!("this row has {cells} cells, but {source} {width}{hint}"),
                ));
            }
            last_line = *line;
        }
        let height = rows.len();
        if let Some(Header { height: stated, .. }) = header.filter(|header| header.height > height)
        {
            let reason =
                format!("the file ends after {height} rows, but the header's height is {stated}");
            return Err(fault(last_line, reason));
        }
        let (width, height) = check_size(width as u64, height as u64)?;
        Ok(Self { rows, width, height })
    }
}
