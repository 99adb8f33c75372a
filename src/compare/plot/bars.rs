//! One problem: a bar for each strategy.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{
    Area, COLOURS, Drawn, GRID, WIDTH, font, has_unit_costs, is_finished, labels, svg,
};
use crate::compare::cell::{Cell, Unit};
use crate::compare::results::Results;
use crate::compare::run::Run;

const ROW: i32 = 24;
/// Room above the bars for a title, and after them for a figure.
const TITLE: i32 = 46;
const FIGURE: i32 = 96;
const FOOT: u32 = 36;
/// The width of a letter of a label, or a little more.
const LETTER: i32 = 7;
/// Figures further apart than this get a log scale, so that the smallest still has a bar.
const MAX_LINEAR_RATIO: f64 = 50.0;

pub(super) fn draw(results: &Results) -> String {
    let (runs, labels) = (&results.runs, labels(results));
    let work = |figure: fn(&Run) -> f64, unit| {
        let cell =
            |run| if is_finished(run) { Cell::Number } else { Cell::Floor }(figure(run), unit);
        runs.iter().map(cell).collect()
    };
    let (cost, unit) = match has_unit_costs(results) {
        true => ("Solution length", Unit::Count),
        false => ("Solution cost", Unit::Cost),
    };
    let charts: [(&str, Vec<Cell>); 4] = [
        (cost, runs.iter().map(|run| Cell::number(run.cost, unit)).collect()),
        ("Nodes expanded", work(|run| run.expanded as f64, Unit::Count)),
        ("Peak nodes stored", work(|run| run.peak_stored as f64, Unit::Count)),
        ("Time", work(|run| run.seconds, Unit::Seconds)),
    ];
    let has_floors = !runs.iter().all(is_finished);
    let caption = if has_floors { "A hollow bar is a floor: its run did not finish." } else { "" };

    let longest = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let margin = 24 + LETTER * longest as i32;
    let height = 2 * (TITLE + ROW * runs.len() as i32) as u32;
    svg(height + FOOT, |sheet| {
        let (names, bars) = sheet.split_vertically(height).0.split_horizontally(margin);
        let right = font(15).pos(Pos::new(HPos::Right, VPos::Center));
        for area in names.split_evenly((2, 1)) {
            for (row, label) in labels.iter().enumerate() {
                area.draw_text(label, &right, (margin - 10, middle(row)))?;
            }
        }
        for (area, (title, cells)) in bars.split_evenly((2, 2)).iter().zip(&charts) {
            draw_chart(area, title, cells)?;
        }
        let centred = font(14).pos(Pos::new(HPos::Center, VPos::Center));
        sheet.draw_text(caption, &centred, (WIDTH as i32 / 2, (height + FOOT / 2) as i32))
    })
}

fn middle(row: usize) -> i32 {
    TITLE + ROW * row as i32 + ROW / 2
}

fn draw_chart(area: &Area, title: &str, cells: &[Cell]) -> Drawn {
    let figure = |cell: &Cell| match *cell {
        Cell::Number(figure, _) | Cell::Floor(figure, _) if figure > 0.0 => Some(figure),
        _ => None,
    };
    let most = cells.iter().filter_map(figure).fold(0.0, f64::max);
    let least = cells.iter().filter_map(figure).fold(most, f64::min);
    let is_log = most > least * MAX_LINEAR_RATIO;
    // A log scale begins at a power of ten below the least figure.
    let (low, high) = ((least.log10() - 0.1).floor(), most.log10());
    let room = f64::from(area.dim_in_pixel().0 as i32 - FIGURE);
    let x = |figure: f64| {
        let share = if is_log { (figure.log10() - low) / (high - low) } else { figure / most };
        (share * room) as i32
    };

    let scale = if is_log { " (log scale)" } else { "" };
    area.draw_text(&format!("{title}{scale}"), &font(20), (0, TITLE - 26))?;
    let decades = is_log.then(|| low as i32..=high.floor() as i32).into_iter().flatten();
    for x in decades.map(|decade| x(10_f64.powi(decade))).chain([0]) {
        area.draw(&PathElement::new([(x, TITLE), (x, TITLE + ROW * cells.len() as i32)], GRID))?;
    }
    let left = font(15).pos(Pos::new(HPos::Left, VPos::Center));
    for (row, cell) in cells.iter().enumerate() {
        let (end, y) = (figure(cell).map_or(0, x), middle(row));
        let colour = COLOURS[row % COLOURS.len()];
        let style =
            if matches!(cell, Cell::Floor(..)) { colour.stroke_width(1) } else { colour.filled() };
        area.draw(&Rectangle::new([(0, y - 8), (end, y + 8)], style))?;
        area.draw_text(&cell.plain(), &left, (end + 6, y))?;
    }
    Ok(())
}
