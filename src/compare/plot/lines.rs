//! Many problems: work against the cost of the solution, on a log scale.

use std::collections::BTreeMap;
use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{
    Area, COLOURS, Drawn, GRID, INK, WIDTH, font, has_unit_costs, is_finished, labels, svg,
};
use crate::compare::results::Results;
use crate::compare::run::Run;

const CHART_HEIGHT: u32 = 380;
const LEGEND_COLUMNS: usize = 3;
const LEGEND_ROW: u32 = 22;

/// One of the two charts.
struct Panel {
    title: &'static str,
    /// At least 1, so that it has a logarithm.
    figure: fn(&Run) -> f64,
    /// The names of 1, a thousand, a million and so on.
    units: &'static [&'static str],
}

const PANELS: [Panel; 2] = [
    Panel {
        title: "Nodes expanded",
        figure: |run| (run.expanded as f64).max(1.0),
        units: &["", " k", " M", " G", " T"],
    },
    Panel {
        title: "Time",
        figure: |run| (run.seconds * 1e9).max(1.0),
        units: &[" ns", " µs", " ms", " s"],
    },
];

/// A strategy's runs, by the bits of the best cost that any strategy found for their problem.
/// Costs are never negative, so their bits sort as they do.
type Series<'a> = BTreeMap<u64, Vec<&'a Run>>;

/// The axis of costs.
struct Axis {
    title: &'static str,
    range: Range<f64>,
    is_whole: bool,
}

pub(super) fn draw(results: &Results) -> String {
    let mut series = vec![Series::new(); results.summaries.len()];
    for problem in results.runs.chunks(series.len()) {
        for (run, own) in problem.iter().zip(&mut series) {
            if let Some(cost) = run.best_cost {
                own.entry(cost.abs().to_bits()).or_default().push(run);
            }
        }
    }
    let has_stops = results.runs.iter().any(|run| run.best_cost.is_some() && !is_finished(run));
    let legend_rows = (series.len() + usize::from(has_stops)).div_ceil(LEGEND_COLUMNS) as u32;
    let axis = Axis::of(results);
    svg(CHART_HEIGHT + legend_rows * LEGEND_ROW + 12, |sheet| {
        let (charts, legend) = sheet.split_vertically(CHART_HEIGHT);
        for (area, panel) in charts.split_evenly((1, 2)).iter().zip(&PANELS) {
            panel.draw(area, &series, &axis)?;
        }
        draw_legend(&legend, &labels(results), has_stops)
    })
}

impl Axis {
    fn of(results: &Results) -> Self {
        let costs =
            results.runs.iter().filter_map(|run| run.best_cost).filter(|cost| cost.is_finite());
        let high = costs.clone().fold(0.0, f64::max);
        let low = costs.fold(high, f64::min);
        let is_whole = has_unit_costs(results);
        let (title, margin) = match is_whole {
            true => ("Length of the shortest solution found", 1.0),
            false => ("Cost of the best solution found", (high / 40.0).max(1e-9)),
        };
        Self { title, range: (low - margin).max(0.0)..(high + margin).min(f64::MAX), is_whole }
    }

    fn label(&self, cost: f64) -> String {
        match cost {
            _ if self.is_whole && cost.fract() != 0.0 => String::new(),
            // Fewer digits hide the noise in a tick such as 0.30000000000000004.
            0.0 | 1e-3..1e6 => (cost as f32).to_string(),
            _ => format!("{:e}", cost as f32),
        }
    }
}

fn line_style(row: usize) -> ShapeStyle {
    COLOURS[row % COLOURS.len()].stroke_width(2)
}

/// Once the colours are used up, they come again with hollow markers.
fn marker_style(row: usize) -> ShapeStyle {
    if row < COLOURS.len() { line_style(row).filled() } else { line_style(row).stroke_width(1) }
}

impl Panel {
    fn draw(&self, area: &Area, series: &[Series], axis: &Axis) -> Drawn {
        // A mean is drawn only where every run finished, so a stopped run cannot lower it.
        let points = |own: &Series, finished: bool| -> Vec<(f64, f64)> {
            let groups =
                own.iter().filter(|(_, runs)| runs.iter().copied().all(is_finished) == finished);
            let mean = |runs: &[&Run]| {
                runs.iter().copied().map(self.figure).sum::<f64>() / runs.len() as f64
            };
            groups.map(|(&cost, runs)| (f64::from_bits(cost), mean(runs).log10())).collect()
        };
        let all = series.iter().flat_map(|own| [points(own, true), points(own, false)]).flatten();
        let (low, high) =
            all.fold((f64::MAX, 0.0_f64), |(low, high), (_, y)| (low.min(y), high.max(y)));
        let decades = low.floor()..high.floor() + 1.0;

        // A chart's own caption is measured, which fails if another crate turns on one of plotters'
        // font features and the font is missing.
        let centred = font(20).pos(Pos::new(HPos::Center, VPos::Top));
        area.draw_text(self.title, &centred, (area.dim_in_pixel().0 as i32 / 2 - 4, 17))?;
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .margin_top(38)
            .margin_right(20)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(axis.range.clone(), decades.clone())?;
        chart
            .configure_mesh()
            .x_desc(axis.title)
            .x_labels(8)
            .x_label_formatter(&|&cost| axis.label(cost))
            .y_labels((decades.end - decades.start) as usize + 1)
            .y_label_formatter(&|&decade| self.label(decade))
            .label_style(font(15))
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .draw()?;
        for (row, own) in series.iter().enumerate() {
            let means = points(own, true);
            chart.draw_series(LineSeries::new(means.iter().copied(), line_style(row)))?;
            chart.draw_series(means.iter().map(|&mean| Circle::new(mean, 3, marker_style(row))))?;
            let floors = points(own, false).into_iter();
            chart.draw_series(floors.map(|floor| Cross::new(floor, 4, line_style(row))))?;
        }
        Ok(())
    }

    /// Names a power of ten, and nothing between.
    fn label(&self, decade: f64) -> String {
        if (decade - decade.round()).abs() > 1e-6 {
            return String::new();
        }
        let decade = decade.round() as usize;
        let unit = (decade / 3).min(self.units.len() - 1);
        format!("1{}{}", "0".repeat(decade - 3 * unit), self.units[unit])
    }
}

fn draw_legend(area: &Area, labels: &[String], has_stops: bool) -> Drawn {
    let place = |entry: usize| {
        let column = (entry % LEGEND_COLUMNS) as i32 * (WIDTH as i32 - 70) / LEGEND_COLUMNS as i32;
        (82 + column, 10 + (entry / LEGEND_COLUMNS) as i32 * LEGEND_ROW as i32)
    };
    let write = |text: &str, (x, y): (i32, i32)| area.draw_text(text, &font(16), (x + 20, y - 5));
    for (row, label) in labels.iter().enumerate() {
        let (x, y) = place(row);
        area.draw(&PathElement::new([(x - 12, y), (x + 12, y)], line_style(row)))?;
        area.draw(&Circle::new((x, y), 3, marker_style(row)))?;
        write(label, (x, y))?;
    }
    if has_stops {
        let place = place(labels.len());
        area.draw(&Cross::new(place, 4, INK.stroke_width(2)))?;
        write("some runs stopped: at least this", place)?;
    }
    Ok(())
}
