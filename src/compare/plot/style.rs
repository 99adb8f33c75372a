//! What the charts have in common.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::compare::results::Results;
use crate::compare::run::Run;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

pub(super) const WIDTH: u32 = 900;
pub(super) const INK: RGBColor = RGBColor(36, 41, 47);
pub(super) const GRID: RGBColor = RGBColor(225, 228, 232);
pub(super) const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(110, 64, 170),
    RGBColor(90, 90, 90),
];

/// A longer label would run into its neighbour.
const MAX_LABEL: usize = 34;

/// The SVG of what `draw` puts on a white sheet.
pub(super) fn svg(height: u32, draw: impl FnOnce(&Area) -> Drawn) -> String {
    let mut svg = String::new();
    let sheet = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    let drawn = sheet.fill(&WHITE).and_then(|()| draw(&sheet)).and_then(|()| sheet.present());
    drawn.expect("drawing into a string cannot fail");
    drop(sheet);
    svg
}

pub(super) fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// The name of each summary, without the characters that XML forbids.
pub(super) fn labels(results: &Results) -> Vec<String> {
    let has_limits = results.has_several_limits();
    let labels = results.summaries.iter().map(|summary| {
        let mut label = summary.strategy.clone();
        if has_limits {
            label += &format!(", {}", summary.limits);
        }
        // A long label keeps both ends, since similar labels usually differ there.
        let letters: Vec<char> = label.chars().collect();
        if letters.len() > MAX_LABEL {
            let (head, tail) =
                (&letters[..MAX_LABEL / 2], &letters[letters.len() - MAX_LABEL / 2..]);
            label = head.iter().chain(&['…']).chain(tail).collect();
        }
        label.replace(
            |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
            " ",
        )
    });
    labels.collect()
}

/// Whether every step of every solution costs 1.
pub(super) fn has_unit_costs(results: &Results) -> bool {
    results.runs.iter().all(|run| run.cost == run.length.map(|length| length as f64))
}

pub(super) fn is_finished(run: &Run) -> bool {
    run.cost.is_some() && run.reason.is_none()
}
