//! Lazy greedy search with preferred actions beside eager search, on seeded transport tasks with the
//! FF heuristic, as a Markdown table.
//!
//! `cargo bench --bench planning`

#[path = "../examples/plan_deliveries/ff.rs"]
mod ff;
#[path = "../examples/plan_deliveries/strips.rs"]
#[expect(dead_code, reason = "only the example prints the names of operators")]
mod strips;
#[path = "../examples/plan_deliveries/transport.rs"]
mod transport;

use std::time::Duration;

use statewalk::{Greedy, Limits, Search, SearchStrategy};

/// The side of the grid of towns, the trucks and the packages.
const SIZES: [(usize, usize, usize); 3] = [(3, 2, 6), (4, 3, 9), (5, 4, 12)];
const SEEDS: u64 = 5;
/// A search that this stops counts with its work so far.
const TIME_LIMIT: Duration = Duration::from_secs(4);

/// The seconds, the estimates and 1 if there is a plan.
fn measure(task: &strips::Task, strategy: impl SearchStrategy<strips::Task>) -> [f64; 3] {
    let report = Search::new(task).limits(Limits::new().time(TIME_LIMIT)).run(strategy);
    let plans = report.result.iter().map(|plan| plan.verify(task).unwrap()).count();
    [report.stats.elapsed.as_secs_f64(), report.stats.estimated as f64, plans as f64]
}

fn main() {
    println!(
        "| Towns, trucks, packages | Speed of lazy search | Range | Estimates, eager / lazy | Solved, eager / lazy |"
    );
    println!("|---|---|---|---|---|");
    for (side, trucks, packages) in SIZES {
        let runs = Vec::from_iter((1..=SEEDS).map(|seed| {
            let task = transport::transport(side, trucks, packages, seed);
            let heuristic = ff::Ff::new(&task);
            let greedy = Greedy::new(&heuristic);
            [measure(&task, greedy.clone()), measure(&task, greedy.lazy())]
        }));
        let mean = |strategy: usize, figure: usize| {
            (runs.iter().map(|run| run[strategy][figure].ln()).sum::<f64>() / SEEDS as f64).exp()
        };
        let solved = |strategy: usize| runs.iter().map(|run| run[strategy][2]).sum::<f64>();
        let speeds = runs.iter().map(|[eager, lazy]| eager[0] / lazy[0]);
        println!(
            "| {}, {trucks}, {packages} | {:.1} | {:.1} to {:.1} | {:.0} / {:.0} | {:.0} / {:.0} |",
            side * side,
            mean(0, 0) / mean(1, 0),
            speeds.clone().fold(f64::INFINITY, f64::min),
            speeds.fold(0.0, f64::max),
            mean(0, 1),
            mean(1, 1),
            solved(0),
            solved(1),
        );
    }
}
