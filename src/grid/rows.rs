//! The layout of a map's text: which lines are rows, and which characters are cells.

use std::borrow::Cow;

use super::cell::Cell;
use super::error::GridError;
use super::lines::{Line, fault, quoted, trimmed};
use super::map::check_size;
use super::moving_ai::{Header, begins_header, read_header};

/// A line's number, and one character for each of its cells.
type Row<'a> = (usize, Cow<'a, str>);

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

/// Removes the separators from `lines`, and any white space that cannot be cells.
fn split(mut lines: Vec<Line<'_>>) -> Result<Vec<Row<'_>>, GridError> {
    let filled = Vec::from_iter(trimmed(lines.iter().copied()));
    for separator in [',', ';', '\t'] {
        // A comma is a map symbol if some row has none, or if it stands beside several symbols that
        // are not a number.
        let is_cell = |field: &str| field.chars().count() <= 1 || is_number(field);
        let separates =
            |text: &str| text.contains(separator) && text.split(separator).map(bare).all(is_cell);
        let is_used = lines.iter().all(|it| it.1.trim().is_empty() || separates(it.1))
            || separator == '\t' && filled.iter().any(|it| it.1.contains(separator));
        if is_used && !filled.is_empty() {
            lines.retain(|it| it.1.contains(separator) || !it.1.trim().is_empty());
            return fields(&lines, separator);
        }
    }
    let is_spaced = |text: &str| text.chars().skip(1).step_by(2).all(|it| it == ' ');
    let indent = |text: &str| text.len() - text.trim_start().len();
    let mut indents = lines.iter().filter(|it| !it.1.trim().is_empty()).map(|it| indent(it.1));
    let margin = indents.clone().min().unwrap_or(0);
    if filled.iter().all(|it| is_spaced(it.1))
        && filled.iter().any(|it| it.1.contains(' ') && !it.1.contains("  "))
        && indents.all(|it| it % 2 == margin % 2)
    {
        let width = lines.iter().map(|it| it.1.trim_end().chars().count()).max().unwrap_or(0);
        lines.retain(|it| !it.1.trim().is_empty() || it.1.len() >= width);
        let cells = |text: &str| text.chars().take(width).skip(margin % 2).step_by(2).collect();
        return Ok(lines.iter().map(|&(line, text)| (line, Cow::Owned(cells(text)))).collect());
    }
    // A table of numbers would be misread as one cell for each digit.
    let columns = filled.first().map_or(0, |it| it.1.split_whitespace().count());
    let is_numbers = |text: &str| {
        text.split_whitespace().count() == columns && text.split_whitespace().all(is_number)
    };
    if columns > 1 && filled.iter().all(|it| is_numbers(it.1)) {
        let joined = |text: &str| Vec::from_iter(text.split_whitespace()).join(",");
        let texts = Vec::from_iter(filled.iter().map(|&(line, text)| (line, joined(text))));
        return fields(&Vec::from_iter(texts.iter().map(|it| (it.0, &*it.1))), ',');
    }
    // A blank line is a row only if it is as long as the others.
    let len = |text: &str| text.chars().count();
    let width = lines.iter().find(|it| !it.1.trim().is_empty()).map_or(0, |it| len(it.1));
    lines.retain(|it| !it.1.trim().is_empty() || len(it.1) == width);
    // Where spaces are cells, a gap between only some rows may be a row that an editor has trimmed.
    let gaps = || lines.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[0].0 + 1));
    if filled.iter().any(|it| it.1.contains(' '))
        && let Some((widest, line)) = gaps().max()
        && gaps().any(|(gap, _)| gap < widest) | (lines.len() == 2 && widest > 1)
    {
        return Err(fault(line, "this line is blank; remove it, or give it a space for each cell"));
    }
    // If the map has no other blank cells, white space at the ends of only some rows is ignored.
    let is_rectangle = lines.iter().all(|it| len(it.1) == width && !it.1.contains('\t'));
    if !is_rectangle
        && lines.iter().any(|it| !it.1.ends_with(' '))
        && lines.iter().all(|it| !it.1.trim_end().contains(char::is_whitespace))
    {
        lines = filled;
    }
    Ok(lines.into_iter().map(|(line, text)| (line, text.into())).collect())
}

fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok()
}

/// A field without the spaces and the quotation marks around it.
fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

/// An empty field is a blank cell. But if the map has no others, a spreadsheet's empty rows at the
/// end are ignored, and so is a separator at the end of every row.
fn fields<'a>(mut lines: &[Line<'_>], separator: char) -> Result<Vec<Row<'a>>, GridError> {
    let is_blank = |field: &str| bare(field).is_empty();
    let used = lines.iter().rposition(|it| !it.1.split(separator).all(is_blank));
    let used = &lines[..used.map_or(lines.len(), |last| last + 1)];
    let ends_empty = |it: &Line<'_>| it.1.trim_end_matches(' ').ends_with(separator);
    let all_end_empty = used.iter().all(ends_empty);
    let has_blanks =
        |it: &Line<'_>| it.1.rsplit(separator).skip(all_end_empty.into()).any(is_blank);
    let is_full = !used.iter().any(has_blanks);
    if is_full {
        lines = used;
    }
    let is_terminated = is_full && all_end_empty;
    let row = |&(line, text): &Line<'_>| {
        let text = text.trim_end_matches(' ');
        let cell = |field: &str| match bare(field) {
            "" => Ok(' '),
            field => field.parse().map_err(|_| {
                let (field, advice) = (quoted(field), "use `Grid::new` and `set_cost`");
                fault(line, format!("a cell must be one symbol, but this is {field}; {advice}"))
            }),
        };
        let cells = text[..text.len() - usize::from(is_terminated)].split(separator).map(cell);
        Ok((line, Cow::Owned(cells.collect::<Result<_, _>>()?)))
    };
    lines.iter().map(row).collect()
}
