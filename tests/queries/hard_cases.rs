//! The queries on symmetric states, exact floats, overflowing tuples and bad indices, and how their
//! work grows.

use std::cell::Cell;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use proptest::prelude::*;
use statewalk::SearchError::{CostOverflow, Stopped, Unsupported};
use statewalk::grid::Grid;
use statewalk::heuristic::Zero;
use statewalk::{
    Cost, DistanceTable, Limits, Problem, Solution, StopReason, cheapest_solutions,
    optimal_solutions, problem, shortest_paths,
};

use crate::network::{NODES, Network, networks};
use crate::{Graph, informed};

/// A place, and whether it is seen in a mirror, which equality ignores.
#[derive(Clone, Copy, Debug)]
struct Mirrored<T>(T, bool);

impl<T: PartialEq> PartialEq for Mirrored<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Eq> Eq for Mirrored<T> {}

impl<T: Hash> Hash for Mirrored<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

/// Every third edge turns the mirror. In the mirror, some nodes have other actions in another order.
fn mirrored(
    graph: &Graph,
) -> impl Problem<State = Mirrored<u8>, Action = (usize, bool), Cost = u32> {
    let steps = |&Mirrored(node, is_mirrored): &Mirrored<u8>| {
        let (mut steps, differs) = (Vec::new(), is_mirrored && node % 2 == 0);
        graph.successors(&node, |edge, to, cost| {
            steps.push(((edge, differs), Mirrored(to, is_mirrored ^ (edge % 3 == 0)), cost));
        });
        if differs {
            steps.reverse();
        }
        steps
    };
    let starts = graph.starts.iter().map(|&start| Mirrored(start, false));
    problem::from_fn(Mirrored(0, false), steps, |state| graph.is_goal(&state.0)).with_starts(starts)
}

/// The start, the edges and the cost of a solution of [`mirrored`].
fn edges_of(solution: &Solution<Mirrored<u8>, (usize, bool), u32>) -> (u8, Vec<usize>, u32) {
    let edges = solution.actions().iter().map(|action| action.0).collect();
    (solution.states()[0].0, edges, solution.cost())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_solution_replays_though_equal_states_differ(network in networks(2)) {
        let (graph, h) = informed(&network);
        let problem = mirrored(&graph);
        let h = statewalk::heuristic::from_fn(|_, state: &Mirrored<u8>| h.estimate(&graph, &state.0));
        let mut expected = graph.simple_paths();
        expected.sort();

        let cheapest: Vec<_> = cheapest_solutions(&problem, &h, Limits::new()).collect::<Result<_, _>>()?;
        let optimal = Vec::from_iter(optimal_solutions(&problem, &h, Limits::new()).into_iter().flatten());
        for solutions in [cheapest, optimal] {
            prop_assert!(solutions.iter().all(|solution| solution.verify(&problem).is_ok()));
            let mut found = Vec::from_iter(solutions.iter().map(edges_of));
            found.sort();
            prop_assert_eq!(&found, &expected);
            expected.retain(|path| Some(path.2) == graph.optimum());
        }

        let mut paths = shortest_paths(&problem);
        let table = DistanceTable::from_starts(mirrored(&graph), Limits::new())?;
        for node in 0..NODES {
            let Ok(path) = paths.path_to(&Mirrored(node, true)) else { continue };
            let to_node = Network { goals: vec![node], ..graph.clone() };
            prop_assert_eq!(path.verify(&mirrored(&to_node)), Ok(()));
            prop_assert_eq!(table.distance(&Mirrored(node, true)), path.cost());
        }
    }

    #[test]
    fn cheapest_solutions_are_right_until_a_tuple_overflows(network in networks(4)) {
        let wide = network.with_costs(|cost| (cost.0, cost.1 * 60));
        let mut expected = Vec::from_iter(wide.simple_paths().iter().map(|path| path.2));
        expected.sort_unstable();
        let narrow = wide.with_costs(|cost| (cost.0, cost.1 as u8));
        let mut found = Vec::from_iter(cheapest_solutions(&narrow, Zero, Limits::new()));
        if found.pop_if(|last| *last == Err(CostOverflow)).is_some() {
            expected.truncate(found.len());
        }
        let costs = found.into_iter().map(|it| it.map(|it| (it.cost().0, it.cost().1.into())));
        prop_assert_eq!(costs.collect::<Result<Vec<_>, _>>()?, expected);
    }
}

#[test]
fn countless_optimal_solutions_replay_on_a_mirrored_map() {
    // The map is 7 wide around its axis, and each step goes one row on.
    let steps = |&Mirrored((x, y), is_left): &Mirrored<(i32, u32)>| {
        let x = if is_left { -x } else { x };
        let moves = [('L', x - 1), ('R', x + 1)].into_iter().filter(|step| step.1.abs() <= 3);
        moves.map(move |(action, x)| (action, Mirrored((x.abs(), y + 1), x < 0), 1_u32))
    };
    let map = problem::from_fn(Mirrored((0, 0), false), steps, |state| state.0.1 == 3000);
    let solutions = optimal_solutions(&map, Zero, Limits::new()).unwrap().take(200);
    assert_eq!(solutions.filter(|solution| solution.verify(&map).is_ok()).count(), 200);
}

#[test]
fn exact_sums_of_floats_are_compared_exactly() {
    let lanes = |&km: &u32| [100.0_f32, 101.0].map(|cost| (cost, km + 1, cost));
    let road = problem::from_fn(0, lanes, |&km| km == 2000);
    let mut optimal = optimal_solutions(&road, Zero, Limits::new()).unwrap();
    assert_eq!(optimal.total(), Ok(1));
    let only = optimal.next().unwrap();
    assert_eq!((only.cost(), only.actions().iter().sum::<f32>()), (200_000.0, 200_000.0));

    // The dearest solution is found first, and is within two units in the last place of the others.
    let toll = 1.6e7_f32;
    let edges = [(0, 1, toll), (1, 9, 0.0), (1, 9, 3.0), (1, 2, 1.0), (2, 3, 0.0), (3, 4, 0.0)];
    let graph = Network::new(&[&edges[..], &[(4, 5, 0.0), (5, 6, 0.0), (6, 9, 0.0)]].concat(), 9);
    let costs = cheapest_solutions(&graph, Zero, Limits::new()).map(|it| it.unwrap().cost() - toll);
    assert_eq!(Vec::from_iter(costs), [0.0, 1.0, 3.0]);

    let rounded = Network::new(&[(0, 1, 0.1), (1, 2, 0.2), (0, 2, 0.3), (0, 2, 0.300_001)], 2);
    assert_eq!(optimal_solutions(&rounded, Zero, Limits::new()).unwrap().total(), Ok(2));
}

#[test]
fn a_table_refuses_a_shared_index() {
    // The last state alone has the index of another, in a small table and in a large one.
    for count in [9, 1 << 19] {
        let line =
            problem::from_edges(0, |&x: &usize| (x < 9).then_some((x + 1, 1_u32)), |_| false);
        let table = DistanceTable::from_starts(line.with_index(count, |x| x % 9), Limits::new());
        assert!(matches!(table, Err(Unsupported(why)) if why.contains("gave 0 for two")));
    }
}

#[test]
fn a_cell_off_the_map_has_no_distance() {
    let grid = Grid::new(600, 600, |(x, y)| x < 3 && y < 3).unwrap();
    let table =
        DistanceTable::to_goals(&grid.trip((2, 2), (0, 0)).unwrap(), Limits::new()).unwrap();
    let distances = [(0, 1), (600, 0), (0, 600)].map(|cell| table.distance(&cell));
    assert_eq!(distances, [1.0, f64::INFINITY, f64::INFINITY]);

    let steps = |&(x, y): &(usize, usize)| [(((x + 1) % 4, y), 1_u32), ((x, (y + 1) % 4), 1)];
    let torus = problem::from_edges((0, 0), steps, |_| false).with_index(16, |&(x, y)| 4 * y + x);
    let table = DistanceTable::from_starts(torus, Limits::new()).unwrap();
    assert_eq!([(0, 1), (4, 0)].map(|cell| table.distance(&cell)), [1, u32::INFINITY]);
}

thread_local!(static WORK: Cell<u64> = const { Cell::new(0) });

/// A cost that counts its sums and comparisons.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Counted(u32);

impl PartialOrd for Counted {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        WORK.set(WORK.get() + 1);
        self.0.partial_cmp(&other.0)
    }
}

impl Cost for Counted {
    const ZERO: Self = Self(0);
    const INFINITY: Self = Self(u32::MAX);

    fn try_add(self, rhs: Self) -> Option<Self> {
        WORK.set(WORK.get() + 1);
        self.0.try_add(rhs.0).map(Self)
    }
    fn approx_f64(self) -> f64 {
        self.0.into()
    }
}

/// Lists up to `most` solutions of a graph of two sizes, whose goals are the states with no steps.
#[track_caller]
fn assert_linear(most: usize, count: fn(u32) -> u32, steps: fn(u32, u32) -> Vec<(u32, u32)>) {
    let [small, large] = [200, 2000].map(|size| {
        let edges = |&state: &u32| steps(size, state).into_iter().map(|it| (it.0, Counted(it.1)));
        let graph = problem::from_edges(0, edges, |&state| steps(size, state).is_empty());
        WORK.set(0);
        let solutions = cheapest_solutions(&graph, Zero, Limits::new()).take(most);
        assert_eq!(solutions.filter(Result::is_ok).count() as u32, count(size));
        WORK.get()
    });
    assert!(large < 16 * small, "{small} operations, and {large} at ten times the size");
}

#[test]
fn cheapest_solutions_take_linear_work_on_long_paths_with_back_edges() {
    // A one-way triangle at each cell.
    assert_linear(
        9,
        |_| 1,
        |len, at| match at % 3 {
            _ if at == 3 * len => vec![],
            0 => vec![(at + 3, 1), (at + 1, 1)],
            1 => vec![(at + 1, 1)],
            _ => vec![(at - 2, 1)],
        },
    );
    // A lane that leads back, and is joined to each cell in both directions.
    assert_linear(
        9,
        |_| 1,
        |len, at| match at % 2 {
            _ if at == 2 * len => vec![],
            0 => vec![(at + 2, 1), (at + 1, 1)],
            _ => vec![(at.saturating_sub(2).max(1), 1), (at - 1, 1 + at)],
        },
    );
    // A dear second lane, and a dearer way from the start to near the end, so that no cell dominates.
    assert_linear(
        3,
        |_| 3,
        |len, at| match at {
            _ if at == len => vec![],
            0 => vec![(1, 1), (len - 1, 1_000_000)],
            _ => vec![(at + 1, 1), (at + 1, 100_000), (at.saturating_sub(2), 1 + at * 7919 % 101)],
        },
    );
}

#[test]
fn cheapest_solutions_take_linear_work_for_many_goals() {
    assert_linear(
        usize::MAX,
        |goals| goals,
        |goals, at| match at {
            0 => (1..=goals).map(|goal| (goal, goal)).collect(),
            _ => vec![],
        },
    );
    // Two ways lead to a hub, which has as many dead ends as goals.
    assert_linear(
        usize::MAX,
        |goals| 2 * goals,
        |goals, at| match at {
            0 => vec![(1, 1), (1, 2)],
            1 => (2..2 + 2 * goals).map(|next| (next, next)).collect(),
            _ if at % 2 == 0 => vec![(1, 1)],
            _ => vec![],
        },
    );
}

#[test]
fn cheapest_solutions_count_the_memory_of_a_long_solution() {
    let steps = |&at: &u32| [(at + 1, 1_u64), (at.saturating_sub(1), 1)];
    let line = problem::from_edges(0, steps, |&at| at == 20_000);
    let mut solutions = cheapest_solutions(&line, Zero, Limits::new());
    let _ = solutions.next();
    let enough_for_one = Limits::new().memory(solutions.stats().peak_bytes as usize);
    let costs = cheapest_solutions(&line, Zero, enough_for_one).map(|it| it.map(|it| it.cost()));
    assert_eq!(Vec::from_iter(costs), [Ok(20_000), Err(Stopped(StopReason::Memory))]);
}

#[test]
fn a_reopening_that_rounding_hides_adds_no_optimal_solution() {
    // State 2 is reopened at a far lower cost, but both of its paths are lost in the sum after it.
    let edges = [(0, 2, 8.0), (0, 1, 1.0), (1, 2, 1.0), (2, 3, 1e12), (2, 3, 5e12_f32)];
    let steps =
        |&at: &u8| edges.into_iter().filter(move |edge| edge.0 == at).map(|it| (it.1, it.2));
    let road = problem::from_edges(0, steps, |&at| at == 3);
    let estimate = statewalk::heuristic::from_state_fn(|&at: &u8| if at == 1 { 50.0 } else { 0.0 });
    let solutions = optimal_solutions(&road, estimate, Limits::new()).unwrap();
    assert_eq!(Vec::from_iter(solutions.map(|solution| solution.cost())), [1e12]);
}

#[test]
fn optimal_solutions_replay_or_are_refused_where_equal_states_differ_only_later() {
    /// A place, and a tag that equality ignores.
    #[derive(Clone, Copy, Debug, Eq)]
    struct Tagged(u32, u32);
    impl PartialEq for Tagged {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl Hash for Tagged {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    // Both lanes lead on at the same cost, but their names depend on the lane of two steps ago.
    let steps = |&Tagged(at, tag): &Tagged| {
        [0, 1].map(|lane| (lane + 2 * (tag / 2), Tagged(at + 1, (2 * tag + lane) % 4), 1_u32))
    };
    let solve = |length| {
        let road = problem::from_fn(Tagged(0, 0), steps, move |state| state.0 == length);
        let solutions = optimal_solutions(&road, Zero, Limits::new())?;
        Ok(solutions.filter(|solution| solution.verify(&road).is_ok()).count())
    };
    assert_eq!(solve(12), Ok(1 << 12));
    assert!(matches!(solve(60), Err(statewalk::SearchError::Unsupported(_))));
}
