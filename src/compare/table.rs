//! Rows and columns, laid out in each format.

use std::iter::once;

use super::cell::Cell;

/// How [`Results`](super::Results) writes a table.
///
/// Text and Markdown round their numbers, and leave out columns that do not apply. JSON and CSV
/// always have every field of the row's type, by the same name and unrounded. New CSV columns come
/// at the end.
///
/// ```
/// use statewalk::compare::{Comparison, Format};
/// use statewalk::{Bfs, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// let results = Comparison::new().strategy("BFS", Bfs::new()).problem("three", &counting).run();
/// assert!(results.summary_table(Format::Json).contains(r#""solved":1"#));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns, for a terminal.
    #[default]
    Text,
    /// A table as GitHub renders it.
    Markdown,
    /// A header line and a line for each row. A label that a spreadsheet would take for a formula
    /// gets a `'` in front.
    Csv,
    /// An array with an object for each row.
    Json,
}

pub(super) struct Column<R> {
    /// The column's name in CSV and JSON. `title` is its name in text and Markdown.
    key: &'static str,
    title: &'static str,
    /// Whether text and Markdown show it.
    is_shown: bool,
    cell: fn(&R) -> Cell,
}

impl<R> Column<R> {
    pub(super) fn new(key: &'static str, cell: fn(&R) -> Cell) -> Self {
        Self { key, title: key, is_shown: true, cell }
    }

    pub(super) fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    pub(super) fn shown(self, is_shown: bool) -> Self {
        Self { is_shown, ..self }
    }
}

pub(super) struct Table<'a, R> {
    columns: &'a [Column<R>],
    rows: &'a [R],
}

/// A column's title and cells as people read them.
struct Strip {
    texts: Vec<String>,
    width: usize,
    is_text: bool,
    has_floor: bool,
}

impl<'a, R> Table<'a, R> {
    pub(super) fn new(columns: &'a [Column<R>], rows: &'a [R]) -> Self {
        Self { columns, rows }
    }

    pub(super) fn write(&self, format: Format) -> String {
        let lines = match format {
            Format::Text => self.aligned(Cell::plain, ["", "  ", ""], false),
            Format::Markdown => self.aligned(Cell::markdown, ["| ", " | ", " |"], true),
            Format::Csv => {
                let header = joined(self.columns.iter().map(|column| column.key.to_owned()));
                let line = |row| joined(self.columns.iter().map(|column| (column.cell)(row).csv()));
                once(header).chain(self.rows.iter().map(line)).collect()
            }
            Format::Json => {
                let objects = self.rows.iter().map(|row| {
                    let field = |column: &Column<R>| {
                        format!("\"{}\":{}", column.key, (column.cell)(row).json())
                    };
                    format!("\n{{{}}}", joined(self.columns.iter().map(field)))
                });
                vec![format!("[{}\n]", joined(objects))]
            }
        };
        lines.join("\n") + "\n"
    }

    /// The lines of a table for people: labels to the left, numbers to the right.
    fn aligned(&self, show: fn(&Cell) -> String, edges: [&str; 3], has_rule: bool) -> Vec<String> {
        let shown = self.columns.iter().filter(|column| column.is_shown);
        let strips: Vec<Strip> = shown.map(|column| self.strip(column, show)).collect();
        let [left, between, right] = edges;
        let line = |text: &dyn Fn(&Strip) -> String| {
            format!("{left}{}{right}", strips.iter().map(text).collect::<Vec<_>>().join(between))
        };
        let mut lines: Vec<_> =
            (0..=self.rows.len()).map(|row| line(&|strip| strip.padded(row))).collect();
        if has_rule {
            let end = |strip: &Strip| if strip.is_text { "-" } else { ":" };
            lines.insert(1, line(&|strip| "-".repeat(strip.width - 1) + end(strip)));
        }
        if strips.iter().any(|strip| strip.has_floor) {
            lines.push("\nA figure after > is only a floor: some runs did not finish.".to_owned());
        }
        lines
    }

    fn strip(&self, column: &Column<R>, show: fn(&Cell) -> String) -> Strip {
        let cells: Vec<Cell> = self.rows.iter().map(column.cell).collect();
        let texts: Vec<_> = once(column.title.to_owned()).chain(cells.iter().map(show)).collect();
        Strip {
            width: texts.iter().map(|text| text.chars().count()).fold(0, usize::max),
            is_text: cells.iter().any(|cell| matches!(cell, Cell::Text(_))),
            has_floor: cells.iter().any(|cell| matches!(cell, Cell::Floor(..))),
            texts,
        }
    }
}

impl Strip {
    fn padded(&self, row: usize) -> String {
        // A width in a format string would panic above 65,535.
        let text = &self.texts[row];
        let padding = " ".repeat(self.width - text.chars().count());
        if self.is_text { format!("{text}{padding}") } else { padding + text }
    }
}

fn joined(fields: impl Iterator<Item = String>) -> String {
    fields.collect::<Vec<_>>().join(",")
}
