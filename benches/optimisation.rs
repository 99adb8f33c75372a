//! Dominance and `AnytimeBeam` beside `rpid`, on tours with time windows and on knapsacks.
//!
//! Both libraries get the states, steps, dominance and bound of the two examples. Each measurement
//! runs in a process of its own, and must find the optimum. A figure is the median of three rounds.
//! Arguments choose among `tours`,
//! `knapsacks` and `deadline`.

#[allow(dead_code, reason = "it is a whole program")]
#[path = "../examples/pack_a_knapsack_for_profit.rs"]
mod knapsack;
mod support;
#[allow(dead_code, reason = "it is a whole program")]
#[path = "../examples/plan_a_tour_with_time_windows.rs"]
mod tour;
#[path = "../tests/support/tours.rs"]
mod tours;

use std::cmp::Ordering;
use std::env;
use std::time::Duration;

use knapsack::{CutToFit, Item, Knapsack, Packing};
use rpid::prelude::{Bound, CabsParameters, Dominance, Dp, SearchParameters};
use rpid::solvers::{create_astar, create_cabs};
use statewalk::{AStar, AnytimeBeam, Heuristic, Limits, Problem, Search};
use support::{Numbers, data, process};
use tour::{CheapestEntries, Places, Stop, Tour};

const DEADLINE: Duration = Duration::from_millis(200);
const SOLVERS: [&str; 5] = ["AStar", "rpid A*", "AnytimeBeam", "rpid CABS", "two threads"];

/// A problem as `rpid` takes it.
struct Peer<P>(P);

/// Gives `rpid` a problem, and defines `$solve(solver, problem, deadline)`, which returns the cost.
macro_rules! model {
    ($solve:ident: $problem:ty, $state:ty, $heuristic:expr; $key:ty, $get_key:expr; $compare:expr) => {
        impl Dp for Peer<$problem> {
            type State = $state;
            type CostType = i64;
            type Label = usize;

            fn get_target(&self) -> $state {
                self.0.starts().remove(0)
            }
            fn get_successors(
                &self,
                state: &$state,
            ) -> impl IntoIterator<Item = ($state, i64, usize)> {
                self.0.steps(state).map(|(action, next, cost)| (next, cost as i64, action.into()))
            }
            fn get_base_cost(&self, state: &$state) -> Option<i64> {
                self.0.is_goal(state).then_some(0)
            }
        }

        impl Dominance for Peer<$problem> {
            type State = $state;
            type Key = $key;

            fn get_key(&self, state: &$state) -> $key {
                $get_key(state)
            }
            fn compare(&self, state: &$state, other: &$state) -> Option<Ordering> {
                Some($compare(state, other))
            }
        }

        impl Bound for Peer<$problem> {
            type State = $state;
            type CostType = i64;

            fn get_dual_bound(&self, state: &$state) -> Option<i64> {
                Some($heuristic.estimate(&self.0, state) as i64)
            }
        }

        fn $solve(solver: &str, problem: $problem, deadline: Option<Duration>) -> Option<i64> {
            let time_limit = deadline.map(|time| time.as_secs_f64());
            let parameters = SearchParameters { quiet: true, time_limit, ..Default::default() };
            let limits = deadline.into_iter().fold(Limits::new(), Limits::time);
            let (search, beam) =
                (Search::new(&problem).limits(limits), AnytimeBeam::new($heuristic));
            let report = match solver {
                "AStar" => search.run(AStar::new($heuristic)),
                "AnytimeBeam" => search.run(beam),
                "two threads" => search.run(beam.threads(2)),
                "rpid A*" => {
                    drop(search);
                    return create_astar(Peer(problem), parameters).search().cost;
                }
                _ => {
                    drop(search);
                    let cabs = CabsParameters::default();
                    return create_cabs(Peer(problem), parameters, cabs).search().cost;
                }
            };
            report.result.ok().map(|solution| solution.cost() as i64)
        }
    };
}

model!(solve_tour: Tour, Stop, CheapestEntries;
    (Places, u32), |stop: &Stop| (stop.left, stop.place);
    |stop: &Stop, other: &Stop| other.time.cmp(&stop.time));
model!(solve_knapsack: Knapsack, Packing, CutToFit;
    usize, |packing: &Packing| packing.decided;
    |packing: &Packing, other: &Packing| packing.room.cmp(&other.room));

/// Strongly correlated knapsacks, whose profits are their weights plus a tenth of the largest weight.
fn knapsacks() -> impl Iterator<Item = Knapsack> {
    (0..5).map(|seed| {
        let mut numbers = Numbers(seed);
        let weights = Vec::from_iter((0..200).map(|_| u64::from(1 + numbers.below(1000))));
        let items = weights.iter().map(|&weight| Item { weight, profit: weight + 100 });
        Knapsack::new(items.collect(), weights.iter().sum::<u64>() / 2)
    })
}

/// Prints the seconds for a whole set, the most bytes for one problem, and the sum of the costs.
fn measure_set(set: &str, solver: &str) {
    let runs: Vec<_> = match set {
        "tours" => tours::published()
            .map(|(name, tour, optimum)| {
                let run = process::measure(|| solve_tour(solver, tour, None));
                assert_eq!(run.0, Some(optimum.into()), "{name}");
                run
            })
            .collect(),
        _ => knapsacks().map(|it| process::measure(|| solve_knapsack(solver, it, None))).collect(),
    };
    let seconds: f64 = runs.iter().map(|run| run.1).sum();
    let costs: i64 = runs.iter().map(|run| run.0.expect("a solution")).sum();
    println!("{seconds} {} {costs}", runs.iter().map(|run| run.2).fold(0.0, f64::max));
}

fn compare_on(set: &str) {
    let rounds = [(); 3].map(|()| SOLVERS.map(|solver| process::run_child("", &[set, solver])));
    let runs = [0, 1, 2, 3, 4].map(|solver| {
        let mut runs = rounds.each_ref().map(|round| &round[solver]);
        runs.sort_by(|left, right| left[0].total_cmp(&right[0]));
        runs[1]
    });
    for (solver, run) in SOLVERS.iter().zip(&runs) {
        assert_eq!(run[2], runs[0][2], "{solver} disagrees on the costs");
        println!("{set:10} {solver:12} {:7.3} s {:7.1} MB", run[0], run[1] / 1e6);
    }
    for (ours, other) in [(0, 1), (2, 3), (4, 2)] {
        let ratio = runs[other][0] / runs[ours][0];
        println!("{set:10} {} against {}: {ratio:.2}x", SOLVERS[ours], SOLVERS[other]);
    }
}

fn compare_at_deadline() {
    for solver in ["AnytimeBeam", "rpid CABS"] {
        let misses = tours::published().filter_map(|(name, tour, optimum)| {
            let cost = solve_tour(solver, tour, Some(DEADLINE));
            (cost != Some(optimum.into())).then(|| format!("{name}: {cost:?} for {optimum}"))
        });
        println!("after {DEADLINE:?}, {solver} misses the optimum on {:?}", Vec::from_iter(misses));
    }
}

fn main() {
    if let Some(arguments) = process::child_arguments() {
        return measure_set(&arguments[0], &arguments[1]);
    }
    let chosen = process::arguments();
    for part in ["tours", "knapsacks", "deadline"] {
        match part {
            _ if !chosen.is_empty() && !chosen.iter().any(|it| it == part) => {}
            "knapsacks" => compare_on(part),
            _ if env::var_os("STATEWALK_DATA").is_none() => {
                println!("{part}: needs STATEWALK_DATA")
            }
            "tours" => compare_on(part),
            _ => compare_at_deadline(),
        }
    }
}
