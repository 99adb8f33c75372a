//! Splits a text into rows of cells, leaving out titles, labels and rule lines.

use std::mem::take;
use std::ops::Range;

use super::error::quote;
use super::label::{Census, Label, role, split_call, split_label};
use super::token::{Cell, Token, digit, for_each_line, tokens};
use super::{MAX_SIDE, ParseError};

#[derive(Debug)]
pub(super) struct Row {
    pub(super) line: u32,
    /// Its place in [`Sheet::cells`].
    pub(super) span: Range<u32>,
    /// Whether an empty line or a title stands between this row and the last.
    pub(super) after_gap: bool,
    pub(super) label: Option<Label>,
}

impl Row {
    pub(super) fn range(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    pub(super) fn width(&self) -> usize {
        self.span.len()
    }
}

/// All rows of a text. Each has at least one cell that is not empty.
#[derive(Debug, Default)]
pub(super) struct Sheet {
    pub(super) cells: Vec<Cell>,
    pub(super) rows: Vec<Row>,
}

pub(super) fn scan(text: &str) -> Result<Sheet, ParseError> {
    let mut scanner = Scanner::default();
    for_each_line(text, |number, line| scanner.line(number, line))?;
    scanner.end_row();
    scanner.drop_label()?;
    Ok(scanner.sheet)
}

#[derive(Default)]
struct Scanner {
    sheet: Sheet,
    line: u32,
    /// The label that waits for its board.
    label: Option<Label>,
    after_gap: bool,
    /// How many square brackets are open.
    depth: usize,
    row: OpenRow,
}

/// The row being read.
#[derive(Default)]
struct OpenRow {
    cells: Vec<Cell>,
    /// The line of its first tile, once it has one.
    line: Option<u32>,
    /// Tiles since the last `;` or closing bracket.
    group: usize,
    /// What came last, which tells whether a field is empty.
    last: Option<Token>,
    /// Whether it is an inner list, which numpy and JSON printers may spread over several lines.
    is_nested: bool,
}

impl Scanner {
    fn line(&mut self, number: u32, line: &str) -> Result<(), ParseError> {
        self.line = number;
        if is_rule(line) {
            return Ok(());
        }
        let before = (self.sheet.rows.len(), self.row.cells.len());
        let mut parts = line.split([':', '=']);
        let last = parts.next_back().unwrap_or_default();
        let mut is_labelled = false;
        for part in parts {
            let (value, label) = split_label(part);
            // A lone number here belongs to the label, as in `1. Start:`.
            self.value(value, true)?;
            self.end_row();
            self.label(label)?;
            is_labelled = true;
        }
        let (name, value) = split_call(last);
        self.label(name)?;
        self.value(value, is_labelled)?;
        if !self.row.is_nested {
            self.end_row();
        }
        self.after_gap |= before == (self.sheet.rows.len(), self.row.cells.len());
        Ok(())
    }

    fn label(&mut self, text: &str) -> Result<(), ParseError> {
        if text.is_empty() {
            return Ok(());
        }
        if Census::of(text).hides_board {
            return Err(self.stray_word(text));
        }
        self.note_role(text, true)
    }

    /// Reads text that is no label: tiles, a title, or a labelled value such as the 2 of `Moves: 2`.
    fn value(&mut self, text: &str, is_labelled: bool) -> Result<(), ParseError> {
        // Most lines of a long file need no closer look.
        if !is_labelled && !tokens(text).any(|(token, ..)| token.is_stray()) {
            return self.cells(text);
        }
        let census = Census::of(text);
        if census.strays == 0 {
            // One number, or a date or a score.
            let is_value =
                census.cells == 1 || text.trim().split('/').all(|part| part.parse::<u16>().is_ok());
            let is_skipped = is_value && !census.has_size && !census.hides_board;
            return if is_skipped { Ok(()) } else { self.cells(text) };
        }
        if census.hides_board || census.numbers > census.words + usize::from(is_labelled) {
            return Err(self.stray_word(text));
        }
        if is_labelled {
            return Ok(());
        }
        self.note_role(text, census.words <= 2 && census.numbers == 0)
    }

    fn note_role(&mut self, text: &str, promises_board: bool) -> Result<(), ParseError> {
        let Some(role) = role(text) else { return Ok(()) };
        self.end_row();
        let label = Label { role, line: self.line, promises_board };
        if label.outranks(self.label) {
            if self.label.is_some_and(|waiting| waiting.role != role) {
                self.drop_label()?;
            }
            self.label = Some(label);
        }
        Ok(())
    }

    /// Gives up on the waiting label. Without its board, the puzzle would get another goal.
    fn drop_label(&mut self) -> Result<(), ParseError> {
        match self.label.take().filter(Label::promises_goal) {
            Some(label) => Err(ParseError::at(
                label.line,
                "no board follows the goal label; write the goal's tiles, or start the line with #",
            )),
            None => Ok(()),
        }
    }

    fn cells(&mut self, text: &str) -> Result<(), ParseError> {
        for (token, _, word) in tokens(text) {
            match token {
                Token::Cell(cell) => self.push(cell),
                Token::Run => {
                    word.bytes().filter_map(digit).for_each(|tile| self.push(Cell::Number(tile)));
                }
                Token::Open => {
                    self.depth += usize::from(word == "[");
                    if self.row.line.is_none() {
                        self.row.cells.clear();
                        self.row.is_nested = self.depth >= 2;
                    }
                }
                Token::Close => {
                    self.depth = self.depth.saturating_sub(usize::from(word == "]"));
                    self.row.is_nested = false;
                    self.end_field(true);
                }
                _ => self.end_field(false),
            }
            self.row.last = Some(token);
            let ends_group = token == Token::Close || word == ";";
            if token == Token::Slash || ends_group && take(&mut self.row.group) > 1 {
                self.end_row();
            }
            // Twice the largest board on one line leaves room for any margin.
            if self.row.cells.len() > 2 * MAX_SIDE * MAX_SIDE {
                let cause =
                    format!("the row is too long: the largest board is {MAX_SIDE}x{MAX_SIDE}");
                return Err(ParseError::at(self.line, cause));
            }
        }
        Ok(())
    }

    fn push(&mut self, cell: Cell) {
        self.row.line.get_or_insert(self.line);
        self.row.cells.push(cell);
        self.row.group += 1;
    }

    fn end_field(&mut self, by_bracket: bool) {
        let is_empty = match self.row.last {
            Some(Token::Delimiter | Token::Open) => true,
            None => !by_bracket,
            _ => false,
        };
        if is_empty {
            self.row.cells.push(Cell::Empty);
        }
    }

    fn end_row(&mut self) {
        if self.row.last == Some(Token::Delimiter) {
            self.row.cells.push(Cell::Empty);
        }
        let mut cells = take(&mut self.row.cells);
        if let Some(line) = self.row.line {
            // The size limit on texts keeps these within 32 bits.
            let start = self.sheet.cells.len() as u32;
            self.sheet.cells.extend_from_slice(&cells);
            self.sheet.rows.push(Row {
                line,
                span: start..self.sheet.cells.len() as u32,
                after_gap: take(&mut self.after_gap),
                label: self.label.take(),
            });
        }
        cells.clear();
        self.row = OpenRow { cells, ..OpenRow::default() };
    }

    fn stray_word(&self, text: &str) -> ParseError {
        let word = tokens(text).find(|(token, ..)| token.is_stray());
        stray_word(self.line, word.map_or(text, |(.., word)| word))
    }
}

pub(super) fn stray_word(line: u32, word: &str) -> ParseError {
    let cure = if word.contains(['\0', '\u{fffd}']) {
        "save the file as UTF-8 text"
    } else if word.len() > 3
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && word.starts_with(|c: char| c.is_ascii_digit())
    {
        "put spaces between the tiles"
    } else {
        "write tiles as whole numbers and the blank as 0, end a label with a colon, \
         and start a remark with #"
    };
    ParseError::at(line, format!("stray word {} among the tiles; {cure}", quote(word)))
}

/// Whether a line only draws, like `+---+`, `|:-:|` or `- - -`. One mark alone is a blank.
fn is_rule(line: &str) -> bool {
    if line.contains(char::is_alphanumeric) || line.contains('\u{fffd}') {
        return false;
    }
    let census = Census::of(line);
    census.strays > 0 || census.cells > 1
}
