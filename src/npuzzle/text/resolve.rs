//! Resolves the cells whose meaning depends on their neighbours, so that only numbers and sizes
//! remain.

use super::block::square_side;
use super::error::ParseError;
use super::label::{Label, Role};
use super::scan::{Row, Sheet, stray_word};
use super::token::{Cell, digit, number_or_size};

#[inline]
pub(super) fn resolve(sheet: &mut Sheet) -> Result<(), ParseError> {
    let Sheet { cells, rows, .. } = sheet;
    spread_triples(cells, rows)?;
    let mut rest = &mut rows[..];
    while !rest.is_empty() {
        let table;
        (table, rest) = rest.split_at_mut(table_height(rest));
        if lacks_blanks(cells, table) {
            fill_empty_cells(cells, table);
        }
        table.iter_mut().for_each(|row| drop_margins(cells, row));
        if lacks_blanks(cells, table) {
            fill_gaps(cells, table);
        }
    }
    split_puzzles(cells, rows);
    mark_sizes(cells, rows);
    Ok(())
}

/// The cells of a row that are not empty.
fn filled<'a>(cells: &'a [Cell], row: &Row) -> impl Iterator<Item = Cell> + use<'a> {
    cells[row.range()].iter().copied().filter(|&cell| cell != Cell::Empty)
}

#[inline]
fn count(cells: &[Cell], rows: &[Row], number: u32) -> usize {
    let all = rows.iter().flat_map(|row| &cells[row.range()]);
    all.filter(|&&cell| cell == Cell::Number(number)).count()
}

/// Reads `283/104/765` and `283 104 765` as 3x3 boards, and any other triple as a number or a size.
#[inline]
fn spread_triples(cells: &mut Vec<Cell>, rows: &mut [Row]) -> Result<(), ParseError> {
    if !cells.iter().any(|cell| matches!(cell, Cell::Triple(_))) {
        return Ok(());
    }
    let mut spread = Vec::new();
    let alike = |above: &Row, row: &Row| {
        row.label.is_none() && filled(cells, above).count() == filled(cells, row).count()
    };
    for group in rows.chunk_by_mut(alike) {
        // A board with three-digit tiles has two-digit ones too.
        if count(cells, group, 10) > 0 && count(cells, group, 11) > 0 {
            continue;
        }
        let height = match filled(cells, &group[0]).count() {
            1 => 3,
            3 => 1,
            _ => continue,
        };
        let mut first = 0;
        while let Some(board) = group.get_mut(first..first + height) {
            let is_triple = |cell| matches!(cell, Cell::Triple(_));
            if !board.iter().flat_map(|row| filled(cells, row)).all(is_triple) {
                first += 1;
                continue;
            }
            for row in board {
                let start = (cells.len() + spread.len()) as u32;
                for cell in filled(cells, row) {
                    if let Cell::Triple(bytes) = cell {
                        spread.extend(bytes.into_iter().filter_map(digit).map(Cell::Number));
                    }
                }
                row.span = start..(cells.len() + spread.len()) as u32;
            }
            first += height;
        }
    }
    cells.append(&mut spread);
    for row in rows {
        for cell in &mut cells[row.range()] {
            if let Cell::Triple(bytes) = *cell {
                let word = String::from_utf8_lossy(&bytes);
                *cell = number_or_size(&word).ok_or_else(|| stray_word(row.line, &word))?;
            }
        }
    }
    Ok(())
}

/// How many of the rows share their margins. An empty line ends a table only if it separates two
/// rows from two others, since a row alone cannot tell a margin from the blank.
fn table_height(rows: &[Row]) -> usize {
    let continues = |index: usize| rows.get(index).is_some_and(|row| !row.after_gap);
    let starts_table = |&index: &usize| {
        rows[index].label.is_some()
            || rows[index].after_gap && index >= 2 && continues(index - 1) && continues(index + 1)
    };
    (1..rows.len()).find(starts_table).unwrap_or(rows.len())
}

#[inline]
fn lacks_blanks(cells: &[Cell], table: &[Row]) -> bool {
    count(cells, table, 0) < count(cells, table, 1).max(1)
}

/// Writes a blank into each row that has just one empty cell between the margins.
#[inline]
fn fill_empty_cells(cells: &mut [Cell], table: &[Row]) {
    let tiles = |row: &Row| filled(cells, row).count();
    let most = table.iter().map(tiles).max().unwrap_or(0);
    let (mut left, mut right, mut fields) = (usize::MAX, 0, 0);
    for row in table.iter().filter(|row| tiles(row) + 1 >= most) {
        let row = &cells[row.range()];
        let is_tile = |&cell: &Cell| cell != Cell::Empty;
        left = left.min(row.iter().position(is_tile).unwrap_or(0));
        right = right.max(row.iter().rposition(is_tile).unwrap_or(0));
        fields = fields.max(row.len());
    }
    if table.len() == 1 && fields == most + 1 && square_side(most).is_none() {
        (left, right) = (0, most);
    }
    // A spreadsheet pads the size line `3,3` to the width of its board.
    let is_size = tiles(&table[0]) == 2 && count(cells, &table[..1], 3) == 2;
    for row in &table[usize::from(is_size)..] {
        let Some(inside) = cells[row.range()].get_mut(left..=right) else { continue };
        let mut empty = (0..inside.len()).filter(|&index| inside[index] == Cell::Empty);
        if let (Some(index), None) = (empty.next(), empty.next()) {
            // In a row with fewer fields than the others, an empty last cell is a margin that moved in.
            if index + 1 < inside.len() || row.width() == fields {
                inside[index] = Cell::Number(0);
            }
        }
    }
}

/// Writes a blank into each row that leaves just one of the table's aligned columns empty.
#[inline]
fn fill_gaps(cells: &mut Vec<Cell>, table: &mut [Row]) {
    let Some(widest) = table.iter().max_by_key(|row| row.width()) else { return };
    let (width, length) = (widest.width(), widest.length);
    let full = table.iter().filter(|row| row.width() == width);
    let mut shared = full.fold(u64::MAX, |shared, row| shared & row.ink);
    let mut columns = Vec::new();
    while shared != 0 {
        // Adding the lowest bit clears the run of bits that it begins.
        let rest = shared & shared.wrapping_add(1 << shared.trailing_zeros());
        columns.push(shared ^ rest);
        shared = rest;
    }
    for row in table.iter_mut().filter(|row| columns.len() == width && row.width() + 1 == width) {
        let mut empty = (0..width).filter(|&index| row.ink & columns[index] == 0);
        let (Some(gap), None) = (empty.next(), empty.next()) else { continue };
        // A row that only ends early may have had its gap closed up.
        if gap + 1 < width || row.length == length {
            let start = cells.len();
            cells.extend_from_within(row.range());
            cells.insert(start + gap, Cell::Number(0));
            row.span = start as u32..cells.len() as u32;
        }
    }
}

/// Makes three rows of each row that holds a size, a start and a goal.
fn split_puzzles(cells: &mut [Cell], rows: &mut Vec<Row>) {
    let size_of_puzzle = |row: &[Cell]| {
        let (height, width) = match row[0] {
            Cell::Size(height, width) => (height, width),
            // The row of a wide board does not repeat its first tile.
            Cell::Number(side @ 2..=255) if row[1..].contains(&row[0]) => {
                (side as u16, side as u16)
            }
            _ => return None,
        };
        let area = u64::from(height) * u64::from(width);
        (area > 1 && row.len() as u64 == 1 + 2 * area).then_some(Cell::Size(height, width))
    };
    if rows.iter().all(|row| size_of_puzzle(&cells[row.range()]).is_none()) {
        return;
    }
    for row in std::mem::take(rows) {
        let Some(size) = size_of_puzzle(&cells[row.range()]) else {
            rows.push(row);
            continue;
        };
        cells[row.range().start] = size;
        let (start, end) = (row.span.start + 1, row.span.end);
        let goal = start.midpoint(end);
        let part = |span, role: Option<Role>| {
            let label =
                role.map(|role| Label { role, line: row.line, is_name: true, is_plain: true });
            Row { span, label, ..row }
        };
        rows.push(part(row.span.start..start, None));
        rows.push(part(start..goal, Some(Role::Start)));
        rows.push(part(goal..end, Some(Role::Goal)));
    }
}

/// Reads `3 3` as a size where it cannot be a row, since the board below has its tiles too.
#[inline]
fn mark_sizes(cells: &mut [Cell], rows: &mut [Row]) {
    let alike = |above: &Row, row: &Row| above.width() == row.width() && row.label.is_none();
    let mut groups = rows.chunk_by_mut(alike).enumerate().peekable();
    while let Some((index, group)) = groups.next() {
        let [Cell::Number(height @ 1..=255), Cell::Number(width @ 1..=255)] =
            cells[group[0].range()]
        else {
            continue;
        };
        let is_size = match (group.len() - 1, groups.peek()) {
            (0, Some((_, below))) => {
                let fits = [width, height * width, 1].contains(&(below[0].width() as u32));
                // At the top, a size that does not fit is reported as such.
                (fits || index == 0) && (height == width || count(cells, below, height) > 0)
            }
            (below, _) => {
                let has_extra_two = count(cells, group, 2) > count(cells, group, 1);
                let fits = width == 2 && height > 1 && below.is_multiple_of(height as usize);
                fits && below > 0 && has_extra_two
            }
        };
        if is_size {
            let span = &mut group[0].span;
            cells[span.start as usize] = Cell::Size(height as u16, width as u16);
            span.end -= 1;
        }
    }
}

fn drop_margins(cells: &mut [Cell], row: &mut Row) {
    let mut end = row.span.start;
    for index in row.range() {
        if cells[index] != Cell::Empty {
            cells[end as usize] = cells[index];
            end += 1;
        }
    }
    row.span.end = end;
}
