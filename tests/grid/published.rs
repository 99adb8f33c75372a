//! The Moving AI benchmarks.

#[path = "../support/data.rs"]
mod data;

use statewalk::grid::{Grid, JumpPointSearch, Octile, read_scenarios};
use statewalk::{AStar, Search, SearchStrategy, Workspace};

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn every_moving_ai_scenario_takes_its_published_length() {
    let mut workspace = Workspace::new();
    for (name, count) in [("arena", 160), ("brc202d", 2519)] {
        let grid: Grid = data::text(&format!("movingai/{name}.map")).parse().unwrap();
        let scenarios = read_scenarios(&data::text(&format!("movingai/{name}.map.scen"))).unwrap();
        assert_eq!(scenarios.len(), count);
        for (index, scenario) in scenarios.iter().enumerate() {
            let trip = scenario.trip(&grid).unwrap();
            let strategies: [&dyn SearchStrategy<_>; 2] =
                [&JumpPointSearch::new(), &AStar::new(Octile)];
            // A* is slow here, so it takes every tenth. The benchmark checks it on all.
            for strategy in &strategies[..if index % 10 == 0 { 2 } else { 1 }] {
                let report = Search::new(&trip).workspace(&mut workspace).run(strategy);
                let path = report.result.unwrap();
                let error = (path.cost() - scenario.length).abs();
                assert!(error <= 1e-5 * scenario.length, "{} for {scenario:?}", path.cost());
                assert_eq!(
                    (path.verify(&trip), report.stats.reopened),
                    (Ok(()), 0),
                    "{scenario:?}"
                );
            }
        }
    }
}
