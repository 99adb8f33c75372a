//! The path-planning example, on its own map and on the Moving AI benchmarks.

#[path = "../support/data.rs"]
mod data;
#[path = "../../examples/plan_paths_on_a_map/map.rs"]
mod map;

use std::f64::consts::SQRT_2;

use map::{Map, Octile, Trip};
use statewalk::{AStar, Search, SearchError, SearchStrategy, Workspace};

#[test]
fn trips_cut_no_corners_and_stay_on_the_map() {
    let map: Map =
        "type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n.T.G\r\n...@\r\n..@.\r\n".parse().unwrap();
    let length =
        |from, to| AStar::new(Octile).solve(&Trip { map: &map, from, to }).map(|it| it.cost());
    assert_eq!(length((0, 0), (3, 0)), Ok(5.0));
    assert_eq!(length((0, 0), (1, 2)), Ok(1.0 + SQRT_2));
    for (from, to) in [((0, 0), (3, 2)), ((0, 0), (1, 0)), ((1, 0), (0, 0)), ((9, 9), (0, 0))] {
        assert_eq!(length(from, to), Err(SearchError::NoSolution));
    }
    for text in ["", "type octile height 2 width 2 map .. .", "type octile height x width 1 map ."]
    {
        assert!(text.parse::<Map>().is_err());
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn every_moving_ai_scenario_takes_its_published_length() {
    let mut workspace = Workspace::new();
    for (name, count) in [("arena", 160), ("brc202d", 2519)] {
        let map: Map = data::text(&format!("movingai/{name}.map")).parse().unwrap();
        let scenarios = data::text(&format!("movingai/{name}.map.scen"));
        let scenarios: Vec<_> = scenarios.lines().filter(|line| line.contains('\t')).collect();
        assert_eq!(scenarios.len(), count);
        for line in scenarios {
            let fields: Vec<_> = line.split('\t').collect();
            let cell = |at: usize| (fields[at].parse().unwrap(), fields[at + 1].parse().unwrap());
            let trip = Trip { map: &map, from: cell(4), to: cell(6) };
            let report = Search::new(&trip).workspace(&mut workspace).run(AStar::new(Octile));
            let (length, published) =
                (report.result.unwrap().cost(), fields[8].parse::<f64>().unwrap());
            assert!((length - published).abs() <= 1e-5 * published, "{length} for {line}");
            assert_eq!(report.stats.reopened, 0, "{line}");
        }
    }
}
