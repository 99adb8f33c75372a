//! Splits a text into rows of cells, leaving out titles, labels and rule lines.

use std::mem::take;
use std::ops::Range;

use super::error::{ParseError, quote};
use super::label::{Label, Role, Setting};
use super::letters::{Letters, has_letter_board};
use super::line::{
    Census, begins_with_row, is_lone_b, is_rule, is_unreadable, split_call, split_label,
    split_remark, without_dashes,
};
use super::token::{Cell, Token, digit, for_each_line, tokens};
use crate::npuzzle::board::Board;

const MAX_SIDE: usize = Board::MAX_SIDE;

/// What a dash between two tiles is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Dashes {
    #[default]
    Blanks,
    Separators,
}

#[derive(Debug)]
pub(super) struct Row {
    pub(super) line: u32,
    /// Its place in [`Sheet::cells`].
    pub(super) span: Range<u32>,
    /// Whether an empty line or a title stands between this row and the last.
    pub(super) after_gap: bool,
    pub(super) label: Option<Label>,
    /// A bit for each of the line's first 64 columns that holds part of a tile.
    pub(super) ink: u64,
    /// The length of its line, up to 255.
    pub(super) length: u8,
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
    /// The line of each remark after a row, and any label in the remark. Such a label belongs to
    /// the board that has already begun.
    pub(super) remarks: Vec<(u32, Option<Label>)>,
    /// The line and the numbers of each title that has three digits or more.
    pub(super) titles: Vec<(u32, Vec<u32>)>,
}

#[inline]
pub(super) fn scan(text: &str, dashes: Dashes) -> Result<Sheet, ParseError> {
    let mut scanner = Scanner { dashes, ..Scanner::default() };
    for_each_line(text, |number, line| scanner.line(number, line))?;
    scanner.end_row();
    // In a text that ends with `end` or `solved`, such words close boards and do not name them.
    let may_close = |label: &Label| label.role == Role::Goal && !label.is_plain;
    if scanner.label.as_ref().is_some_and(may_close) {
        let labels = scanner.sheet.rows.iter_mut().filter_map(|row| row.label.as_mut());
        labels.filter(|label| may_close(label)).for_each(|label| label.is_name = false);
    }
    scanner.drop_label()?;
    Ok(scanner.sheet)
}

#[derive(Default)]
struct Scanner {
    sheet: Sheet,
    dashes: Dashes,
    line: u32,
    /// The line's length, and where in it the text being read begins.
    length: usize,
    column: usize,
    /// The label that waits for its board.
    label: Option<Label>,
    after_gap: bool,
    /// How many square brackets are open.
    depth: usize,
    row: OpenRow,
    letters: Letters,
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
    ink: u64,
}

impl Scanner {
    #[inline]
    fn line(&mut self, number: u32, line: &str) -> Result<(), ParseError> {
        (self.line, self.length, self.column) = (number, line.len(), 0);
        if is_rule(line) {
            return Ok(());
        }
        if is_unreadable(line) {
            let cause =
                "the line cannot be read, and may label a goal; save the file as UTF-8 text";
            return Err(ParseError::at(number, cause));
        }
        // A lone B is a title, unless it continues a board that has one tile to a line.
        let is_in_column = |row: &Row| row.width() == 1 && !self.after_gap;
        if is_lone_b(line)
            && !self.row.is_nested
            && !self.sheet.rows.last().is_some_and(is_in_column)
        {
            self.after_gap = true;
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
        self.column = line.len() - value.len();
        self.value(value, is_labelled)?;
        if !self.row.is_nested {
            self.end_row();
        }
        self.after_gap |= before == (self.sheet.rows.len(), self.row.cells.len());
        Ok(())
    }

    #[inline]
    fn label(&mut self, text: &str) -> Result<(), ParseError> {
        if text.is_empty() {
            return Ok(());
        }
        if has_letter_board(text) {
            return Err(letter_board(self.line));
        }
        if Census::of(text).hides_board {
            return Err(self.stray_word(text));
        }
        self.record_label(text, Setting::BeforeColon)
    }

    /// Reads text that is not a label: tiles, a title, or a labelled value such as the 2 of
    /// `Moves: 2`.
    #[inline]
    fn value(&mut self, text: &str, is_labelled: bool) -> Result<(), ParseError> {
        let undashed = (self.dashes == Dashes::Separators).then(|| without_dashes(text)).flatten();
        let text = undashed.as_deref().unwrap_or(text);
        // Most lines of a long file need no closer look.
        if !is_labelled && !tokens(text).any(|(token, ..)| token.is_stray()) {
            return self.cells(text);
        }
        let census = Census::of(text);
        if census.strays > 0 {
            self.refuse_letters(text)?;
        }
        if census.strays == 0 {
            // One number, or a date or a score.
            let is_value =
                census.cells == 1 || text.trim().split('/').all(|part| part.parse::<u16>().is_ok());
            if !is_value || census.has_size || census.hides_board {
                return self.cells(text);
            }
        } else if begins_with_row(text) {
            let (row, remark) = split_remark(text).ok_or_else(|| self.stray_word(text))?;
            let label = Label::read(remark, self.line, title(&Census::of(remark)));
            self.sheet.remarks.push((self.line, label));
            return self.cells(row);
        } else if census.hides_board || census.numbers > census.words + usize::from(is_labelled) {
            return Err(self.stray_word(text));
        } else if !is_labelled {
            if text.bytes().filter(u8::is_ascii_digit).count() >= 3 {
                let numbers = text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
                self.sheet.titles.push((self.line, numbers.collect()));
            }
            return self.record_label(text, title(&census));
        }
        // `Solved: yes` has had its value, and labels no board.
        self.label.take_if(|label| label.line == self.line && !label.is_plain);
        Ok(())
    }

    fn refuse_letters(&mut self, text: &str) -> Result<(), ParseError> {
        if self.letters.ends_board(text) { Err(letter_board(self.line)) } else { Ok(()) }
    }

    #[inline]
    fn record_label(&mut self, text: &str, setting: Setting) -> Result<(), ParseError> {
        let Some(label) = Label::read(text, self.line, setting) else { return Ok(()) };
        self.end_row();
        if label.outranks(self.label) {
            if self.label.is_some_and(|waiting| waiting.role != label.role) {
                self.drop_label()?;
            }
            self.label = Some(label);
        }
        Ok(())
    }

    /// Discards the label that is waiting for a board. That is an error for a goal label, since the
    /// puzzle would silently get another goal.
    fn drop_label(&mut self) -> Result<(), ParseError> {
        match self.label.take().filter(Label::promises_goal) {
            Some(label) => Err(ParseError::at(
                label.line,
                "no board follows the goal label; write the goal's tiles, or start the line with #",
            )),
            None => Ok(()),
        }
    }

    #[inline]
    fn cells(&mut self, text: &str) -> Result<(), ParseError> {
        for (token, offset, word) in tokens(text) {
            match token {
                Token::Cell(cell) => {
                    self.push(cell);
                    let columns = (self.column + offset..64).take(word.len());
                    self.row.ink |= columns.map(|column| 1 << column).sum::<u64>();
                }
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
            self.letters.clear();
            // The size limit on texts keeps these within 32 bits.
            let start = self.sheet.cells.len() as u32;
            self.sheet.cells.extend_from_slice(&cells);
            self.sheet.rows.push(Row {
                line,
                span: start..self.sheet.cells.len() as u32,
                after_gap: take(&mut self.after_gap),
                label: self.label.take(),
                ink: self.row.ink,
                length: self.length.try_into().unwrap_or(u8::MAX),
            });
        }
        cells.clear();
        self.row = OpenRow { cells, ..OpenRow::default() };
    }

    #[inline]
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

fn letter_board(line: u32) -> ParseError {
    let cause = "this looks like a board in letters; write its tiles as numbers, \
                 or start the line with # if it is a title";
    ParseError::at(line, cause)
}

fn title(census: &Census) -> Setting {
    if census.is_name() { Setting::ShortTitle } else { Setting::Sentence }
}
