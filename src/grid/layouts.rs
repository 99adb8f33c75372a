//! Which characters of a map's rows are cells: the layouts that people write maps in.

use std::borrow::Cow;

use super::error::GridError;
use super::lines::{Line, fault, quoted, trimmed};

/// A line's number, and one character for each of its cells.
pub(super) type Row<'a> = (usize, Cow<'a, str>);

/// Removes the separators from `lines`, and any white space that cannot be cells.
pub(super) fn split(mut lines: Vec<Line<'_>>) -> Result<Vec<Row<'_>>, GridError> {
    let filled = Vec::from_iter(trimmed(lines.iter().copied()));
    if let Some(separator) = separator(&lines, &filled) {
        lines.retain(|it| it.1.contains(separator) || !it.1.trim().is_empty());
        fields(&lines, separator)
    } else if let Some(rows) = spaced_symbols(&lines, &filled) {
        Ok(rows)
    } else if is_table_of_numbers(&filled) {
        let joined = |text: &str| Vec::from_iter(text.split_whitespace()).join(",");
        let texts = Vec::from_iter(filled.iter().map(|&(line, text)| (line, joined(text))));
        fields(&Vec::from_iter(texts.iter().map(|it| (it.0, &*it.1))), ',')
    } else {
        adjacent_symbols(lines, filled)
    }
}

/// The character between the cells, if the map is a spreadsheet. Here and below, `filled` is the
/// lines that are not blank, with their ends trimmed.
fn separator(lines: &[Line<'_>], filled: &[Line<'_>]) -> Option<char> {
    // A comma is a map symbol if some row has none, or if it stands beside several symbols that are
    // not a number.
    let is_cell = |field: &str| field.chars().count() <= 1 || is_number(field);
    [',', ';', '\t'].into_iter().filter(|_| !filled.is_empty()).find(|&separator| {
        let separates =
            |text: &str| text.contains(separator) && text.split(separator).map(bare).all(is_cell);
        lines.iter().all(|it| it.1.trim().is_empty() || separates(it.1))
            || separator == '\t' && filled.iter().any(|it| it.1.contains(separator))
    })
}

/// The rows, if every second character is a space between two cells.
fn spaced_symbols<'a>(lines: &[Line<'_>], filled: &[Line<'_>]) -> Option<Vec<Row<'a>>> {
    let is_spaced = |text: &str| text.chars().skip(1).step_by(2).all(|it| it == ' ');
    let indent = |text: &str| text.len() - text.trim_start().len();
    let mut indents = lines.iter().filter(|it| !it.1.trim().is_empty()).map(|it| indent(it.1));
    let margin = indents.clone().min()? % 2;
    let has_layout = filled.iter().all(|it| is_spaced(it.1))
        && filled.iter().any(|it| it.1.contains(' ') && !it.1.contains("  "))
        && indents.all(|it| it % 2 == margin);
    let width = lines.iter().map(|it| it.1.trim_end().chars().count()).max()?;
    let cells = |text: &str| text.chars().take(width).skip(margin).step_by(2).collect();
    let rows = lines.iter().filter(|it| !it.1.trim().is_empty() || it.1.len() >= width);
    has_layout.then(|| rows.map(|&(line, text)| (line, Cow::Owned(cells(text)))).collect())
}

/// Such a table would otherwise be misread as one cell for each digit.
fn is_table_of_numbers(filled: &[Line<'_>]) -> bool {
    let columns = filled.first().map_or(0, |it| it.1.split_whitespace().count());
    let is_numbers = |text: &str| {
        text.split_whitespace().count() == columns && text.split_whitespace().all(is_number)
    };
    columns > 1 && filled.iter().all(|it| is_numbers(it.1))
}

/// The rows of a map in which every character is a cell.
fn adjacent_symbols<'a>(
    mut lines: Vec<Line<'a>>,
    filled: Vec<Line<'a>>,
) -> Result<Vec<Row<'a>>, GridError> {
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
