//! The picture of a comparison: work against solution length, on a log scale.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use statewalk::compare::{Results, Run};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 900;
const CHART_HEIGHT: u32 = 380;
const LEGEND_COLUMNS: usize = 3;
const LEGEND_ROW: u32 = 22;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(36, 41, 47);
const GRID: RGBColor = RGBColor(225, 228, 232);
/// After these, the colours come again with hollow markers.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(110, 64, 170),
    RGBColor(90, 90, 90),
];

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

/// A strategy's runs, by the shortest solution that any strategy found for their board.
type Series<'a> = BTreeMap<u32, Vec<&'a Run>>;

/// The SVG, unless no board was solved.
pub fn draw(results: &Results) -> Result<Option<String>> {
    let mut series = vec![Series::new(); results.summaries.len()];
    for board in results.runs.chunks(series.len()) {
        for (run, own) in board.iter().zip(&mut series) {
            if let Some(length) = run.best_cost {
                own.entry(length as u32).or_default().push(run);
            }
        }
    }
    let (Some(&shortest), Some(&longest)) = (series[0].keys().next(), series[0].keys().last())
    else {
        return Ok(None);
    };
    let has_stops = results.runs.iter().any(|run| run.best_cost.is_some() && !is_finished(run));
    let legend_rows = (series.len() + usize::from(has_stops)).div_ceil(LEGEND_COLUMNS) as u32;

    let mut svg = String::new();
    let size = (WIDTH, CHART_HEIGHT + legend_rows * LEGEND_ROW + 12);
    let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    root.fill(&WHITE)?;
    let (charts, legend) = root.split_vertically(CHART_HEIGHT);
    for (area, panel) in charts.split_evenly((1, 2)).iter().zip(&PANELS) {
        panel.draw(area, &series, shortest.saturating_sub(1)..longest + 1)?;
    }
    draw_legend(&legend, results, has_stops)?;
    root.present()?;
    drop((root, charts, legend));
    Ok(Some(svg))
}

fn is_finished(run: &Run) -> bool {
    run.cost.is_some() && run.reason.is_none()
}

fn line_style(row: usize) -> ShapeStyle {
    COLOURS[row % COLOURS.len()].stroke_width(2)
}

fn marker_style(row: usize) -> ShapeStyle {
    if row < COLOURS.len() { line_style(row).filled() } else { line_style(row).stroke_width(1) }
}

impl Panel {
    fn draw(&self, area: &Area, series: &[Series], lengths: Range<u32>) -> Result<()> {
        // A mean stands only where every run finished, so a stopped run cannot lower it.
        let points = |own: &Series, finished: bool| -> Vec<(u32, f64)> {
            let groups =
                own.iter().filter(|(_, runs)| runs.iter().copied().all(is_finished) == finished);
            let mean = |runs: &[&Run]| {
                runs.iter().copied().map(self.figure).sum::<f64>() / runs.len() as f64
            };
            groups.map(|(&length, runs)| (length, mean(runs).log10())).collect()
        };
        let all = series.iter().flat_map(|own| [points(own, true), points(own, false)]).flatten();
        let (low, high) =
            all.fold((f64::MAX, 0.0_f64), |(low, high), (_, y)| (low.min(y), high.max(y)));
        let decades = low.floor()..high.floor() + 1.0;

        let mut chart = ChartBuilder::on(area)
            .caption(self.title, (FONT, 20).into_font().color(&INK))
            .margin(12)
            .margin_right(20)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(lengths, decades.clone())?;
        chart
            .configure_mesh()
            .x_desc("Moves in the shortest solution found")
            .y_labels((decades.end - decades.start) as usize + 1)
            .y_label_formatter(&|&decade| self.label(decade))
            .label_style((FONT, 15).into_font().color(&INK))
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

fn draw_legend(area: &Area, results: &Results, has_stops: bool) -> Result<()> {
    let place = |entry: usize| {
        let column = (entry % LEGEND_COLUMNS) as i32 * (WIDTH as i32 - 70) / LEGEND_COLUMNS as i32;
        (82 + column, 10 + (entry / LEGEND_COLUMNS) as i32 * LEGEND_ROW as i32)
    };
    let font = (FONT, 16).into_font().color(&INK);
    let write = |text: &str, (x, y): (i32, i32)| area.draw_text(text, &font, (x + 20, y - 5));
    for (row, summary) in results.summaries.iter().enumerate() {
        let (x, y) = place(row);
        area.draw(&PathElement::new([(x - 12, y), (x + 12, y)], line_style(row)))?;
        area.draw(&Circle::new((x, y), 3, marker_style(row)))?;
        write(&summary.strategy, (x, y))?;
    }
    if has_stops {
        let place = place(results.summaries.len());
        area.draw(&Cross::new(place, 4, INK.stroke_width(2)))?;
        write("some runs stopped: at least this", place)?;
    }
    Ok(())
}
