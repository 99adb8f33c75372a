//! Groups rows into boards, and checks the size lines against them.

use super::block::{Block, Shape, check_shape, square_side};
use super::error::ParseError;
use super::label::Label;
use super::note::Note;
use super::scan::{Row, Sheet};
use super::token::{Cell, different_digits};
use crate::npuzzle::board::Board;

pub(super) struct Grouped {
    /// At least one.
    pub(super) found: Vec<Found>,
    pub(super) count: Option<Count>,
    pub(super) notes: Vec<Note>,
}

/// A number at the top that may count the boards, or pairs of them.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) number: usize,
    pub(super) line: u32,
    pub(super) may_be_side: bool,
}

/// A board and where it stood.
pub(super) struct Found {
    pub(super) board: Board,
    pub(super) line: u32,
    pub(super) label: Option<Label>,
}

#[derive(Clone, Copy)]
enum Size {
    Shape(Shape),
    /// The side of a square or, first in the text, the number of boards.
    Number(usize),
}

/// A size line, which holds until the next one.
struct Heading {
    size: Size,
    line: u32,
    first_board: usize,
}

/// The boards of a sheet whose cells have been resolved.
#[inline]
pub(super) fn group(Sheet { cells, rows, remarks, titles }: &Sheet) -> Result<Grouped, ParseError> {
    let mut grouped = group_rows(cells, rows)
        .or_else(|error| without_last_number(cells, rows).ok_or(error))
        .map_err(|error| suspect_title(error, remarks))?;
    // A long list may number its boards, and so have any title.
    if grouped.found.len() <= 2 {
        grouped.found.iter().try_for_each(|found| refuse_lost_row(found, titles))?;
    }
    for remark in remarks.iter().filter_map(|&(_, label)| label) {
        let boards_begun = grouped.found.partition_point(|found| found.line <= remark.line);
        if let Some(found) = grouped.found[..boards_begun].last_mut() {
            found.label.get_or_insert(remark);
        }
    }
    Ok(grouped)
}

/// A board that loses a row is still valid only if that row had its highest tiles. So a title next
/// to a board is suspect if it has exactly the tiles of one more row.
#[inline]
fn refuse_lost_row(found: &Found, titles: &[(u32, Vec<u32>)]) -> Result<(), ParseError> {
    let (height, width) = found.board.shape();
    let further = (height * width) as u32..((height + 1) * width) as u32;
    let is_row = |numbers: &[u32]| {
        let is_run = |number: &u32| {
            let digits = number.to_string();
            digits.len() == width && further.clone().all(|tile| digits.contains(&tile.to_string()))
        };
        further.clone().all(|tile| numbers.contains(&tile)) || numbers.iter().any(is_run)
    };
    let is_next = |line: u32| line + 1 == found.line || line == found.line + height as u32;
    match titles.iter().find(|(line, numbers)| height < width && is_next(*line) && is_row(numbers))
    {
        Some(&(line, _)) => Err(ParseError::at(
            line,
            "this may be a row of the board; write only its tiles, or start the line with #",
        )),
        None => Ok(()),
    }
}

/// A row with a remark, at the fault or just above it, may have been meant as a title.
fn suspect_title(error: ParseError, remarks: &[(u32, Option<Label>)]) -> ParseError {
    let is_near =
        |line: usize| error.line().is_some_and(|fault| fault == line || fault == line + 1);
    match remarks.iter().rfind(|&&(line, _)| is_near(line as usize)) {
        Some((line, _)) => error.with_cure(&format!("if line {line} is a title, start it with #")),
        None => error,
    }
}

/// The boards before a lone number, unless that may be a mistyped board or what is left of a row.
#[inline]
fn without_last_number(cells: &[Cell], rows: &[Row]) -> Option<Grouped> {
    let (last, rest) = rows.split_last().filter(|(last, _)| last.label.is_none())?;
    let [Cell::Number(number)] = cells[last.range()] else { return None };
    let mut grouped = group_rows(cells, rest).ok()?;
    let (height, width) = grouped.found.last()?.board.shape();
    let digits = number.to_string();
    let is_further_tile =
        |tile: u32| (height * width..=(height + 1) * width).contains(&(tile as usize));
    let may_be_row = (height != width || width == 2)
        && (is_further_tile(number)
            || digits.bytes().all(|digit| is_further_tile((digit - b'0').into())));
    grouped.notes.push(Note::SkippedNumber { line: last.line as usize });
    (!may_be_row && different_digits(&digits) < 7).then_some(grouped)
}

#[inline]
fn group_rows(cells: &[Cell], all_rows: &[Row]) -> Result<Grouped, ParseError> {
    let is_plain = |row: &Row| size_line(&cells[row.range()]).is_none();
    let alike = |above: &Row, row: &Row| {
        above.width() == row.width() && row.label.is_none() && is_plain(above) && is_plain(row)
    };
    let mut blocks = all_rows.chunk_by(alike).map(|rows| Block::new(cells, rows));
    let (mut found, mut headings) = (Vec::new(), Vec::<Heading>::new());
    let (mut label, mut above, mut note) = (None, None, None);
    while let Some(mut block) = blocks.next() {
        let heading = |size, line| Heading { size, line, first_board: found.len() };
        label = block.rows[0].label.or(label);
        if let Some(shape) = size_line(&cells[block.rows[0].range()]) {
            check_shape(shape).map_err(|cause| ParseError::at(block.line(), cause))?;
            headings.push(heading(Size::Shape(shape), block.line()));
            above = None;
            continue;
        }
        refuse_sizes(block)?;

        let is_last = std::ptr::eq(block.rows.as_ptr_range().end, all_rows.as_ptr_range().end);
        let (lone, rows) = block.rows.split_at(leading_numbers(block, shape(&headings), is_last));
        for (row, number) in lone.iter().zip(block.numbers()) {
            headings.push(heading(Size::Number(number as usize), row.line));
            above = None;
        }
        if rows.is_empty() {
            continue;
        }
        let with_lone = block;
        block = block.with(rows);

        let boards = block.boards(shape(&headings)).map_err(|error| {
            let below = blocks.next().filter(|below| is_plain(&below.rows[0]));
            stray_numbers(above, with_lone, below)
                .or_else(|| misfit(above, block, below, blocks.next()))
                .unwrap_or(error)
        })?;
        if !block.has_blank() {
            note.get_or_insert(Note::HighestIsBlank { tile: boards[0].0.tiles().len() });
        }
        found.extend(boards.into_iter().map(|(board, line)| Found {
            board,
            line,
            label: label.take(),
        }));
        above = Some(block);
    }
    if found.is_empty() {
        return Err(ParseError::of_text("no board found; write one like 1 2 3/4 0 6/7 5 8"));
    }
    let count = check_headings(&headings, &found)?;
    Ok(Grouped { found, count, notes: Vec::from_iter(note) })
}

/// The shape that a row gives, if it is `RxC`, or `N x N`, which no board can have as a row.
fn size_line(row: &[Cell]) -> Option<Shape> {
    match *row {
        [Cell::Size(rows, cols)] => Some((rows.into(), cols.into())),
        [Cell::Number(rows), Cell::Number(0), Cell::Number(cols)] if rows == cols && rows > 1 => {
            Some((rows as usize, cols as usize))
        }
        _ => None,
    }
}

fn refuse_sizes(block: Block<'_>) -> Result<(), ParseError> {
    for row in block.rows {
        for cell in &block.cells[row.range()] {
            if let Cell::Size(rows, cols) = cell {
                let cause = format!("the size {rows}x{cols} needs a line of its own");
                return Err(ParseError::at(row.line, cause));
            }
        }
    }
    Ok(())
}

/// The shape that the latest size line gives.
fn shape(headings: &[Heading]) -> Option<Shape> {
    match headings.last()?.size {
        Size::Shape(shape) => Some(shape),
        Size::Number(_) => None,
    }
}

/// How many of a block's first rows are a count or a side rather than tiles, one to a line.
#[inline]
fn leading_numbers(block: Block<'_>, shape: Option<Shape>, is_last: bool) -> usize {
    let height = block.rows.len();
    if block.width() > 1 {
        return 0;
    }
    if height <= 2 && !is_last && !block.has_blank() {
        return height;
    }
    let boards = block.board_count();
    let leaves_squares = |lone: &usize| {
        let cells = height - lone;
        cells.is_multiple_of(boards) && square_side(cells / boards).is_some()
    };
    let candidates = block.numbers().take_while(|&number| number > 0).take(2).count();
    let fewest = (0..=candidates.min(height - 1)).find(leaves_squares);
    fewest.filter(|_| shape.is_none()).unwrap_or(0)
}

/// The error for a block that is not a board, if the block is a few lone numbers above a board.
fn stray_numbers(
    above: Option<Block<'_>>,
    block: Block<'_>,
    below: Option<Block<'_>>,
) -> Option<ParseError> {
    let is_apart = above.is_none() || block.rows[0].after_gap;
    let is_above_board = below.is_some_and(|below| below.width() > 1);
    // Four lines or more may be a mistyped board with one tile to a line.
    (block.width() == 1 && block.rows.len() < 4 && is_apart && is_above_board).then(|| {
        let cause = "a lone number above a board must be its size or the number of boards";
        let last = block.rows[block.rows.len() - 1].line;
        ParseError::at(block.line(), cause).with_cure(&how_to_skip(block.line(), last))
    })
}

fn how_to_skip(first: u32, last: u32) -> String {
    match first == last {
        true => format!("to skip line {first}, start it with #"),
        false => format!("to skip lines {first} to {last}, start each with #"),
    }
}

/// The error for a block that is not a board, if one row is narrower or wider than its neighbours.
#[inline]
fn misfit(
    above: Option<Block<'_>>,
    block: Block<'_>,
    below: Option<Block<'_>>,
    further: Option<Block<'_>>,
) -> Option<ParseError> {
    let below = below.filter(|below| below.rows[0].label.is_none());
    let is_size_of_further = |lone: Block<'_>| {
        let side = further.map(|further| further.width() as u32);
        lone.width() == 1 && lone.numbers().next() == side
    };
    let above = above.filter(|_| block.rows[0].label.is_none());
    let (odd, usual) = match (block.rows.len(), above, below) {
        (1, Some(above), _) => (block, above),
        (_, _, Some(below)) if below.rows.len() == 1 && !is_size_of_further(below) => {
            // Of two rows that differ, a third decides.
            match further
                .filter(|further| block.rows.len() == 1 && further.width() == below.width())
            {
                Some(further) => (block, further),
                None => (below, block),
            }
        }
        (1, _, Some(below)) if below.rows.len() > 1 => (block, below),
        (_, _, Some(below)) if !below.rows[0].after_gap && below.width() > 1 => (below, block),
        _ => return None,
    };
    // A whole board on one line is not a row of the wrong width, however wide the boards around it
    // are.
    if odd.rows.len() == 1 && odd.width() == usual.width() * usual.width() {
        return None;
    }
    let (has, needs) = (odd.width(), usual.width());
    let (kind, cure) = match has < needs {
        true if has + 1 == needs => ("short", "; if the blank is left out, write 0"),
        true => ("short", ""),
        false => ("long", ""),
    };
    let cause = format!("{kind} row: {has} wide, but line {} is {needs} wide{cure}", usual.line());
    Some(ParseError::at(odd.line(), cause))
}

/// Checks each size line against its boards, and returns the first if it may be a count.
#[inline]
fn check_headings(headings: &[Heading], found: &[Found]) -> Result<Option<Count>, ParseError> {
    let mut count = None;
    for (index, heading) in headings.iter().enumerate() {
        let end = headings.get(index + 1).map_or(found.len(), |next| next.first_board);
        let boards = &found[heading.first_board..end];
        let may_count = index == 0 && heading.first_board == 0;
        let cause = match heading.size {
            Size::Number(number) if may_count && [number, 2 * number].contains(&found.len()) => {
                let is_side = |found: &Found| found.board.shape() == (number, number);
                let may_be_side = !boards.is_empty() && boards.iter().all(is_side);
                count = Some(Count { number, line: heading.line, may_be_side });
                continue;
            }
            Size::Number(side) => {
                let mut shapes =
                    boards.iter().map(|found| (found.board.rows(), found.board.cols()));
                match shapes.find(|&shape| shape != (side, side)) {
                    Some((rows, cols)) if may_count => format!(
                        "{side} is neither the size nor the number of boards: \
                         the size is {rows}x{cols} and the number is {}",
                        found.len()
                    ),
                    Some((rows, cols)) => {
                        format!("the size says {side}x{side}, but the board is {rows}x{cols}")
                    }
                    None if boards.is_empty() => {
                        format!("{side} is neither the size nor the number of the boards after it")
                    }
                    None => continue,
                }
            }
            Size::Shape(_) if boards.is_empty() => "no board follows the size line".to_owned(),
            Size::Shape(_) => continue,
        };
        let error = ParseError::at(heading.line, cause);
        let lone_numbers = headings[index..].iter().take_while(|next| {
            matches!(next.size, Size::Number(_)) && next.first_board == heading.first_board
        });
        return Err(match lone_numbers.last() {
            Some(last) => error.with_cure(&how_to_skip(heading.line, last.line)),
            None => error,
        });
    }
    Ok(count)
}
