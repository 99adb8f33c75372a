//! Landmarks and the replanner on directed graphs, held to a plain Dijkstra.

use statewalk::heuristic::Zero;
use statewalk::{
    AStar, Budget, Cost, Heuristic, Landmarks, Limits, Problem, Replanner, Reversible,
};
use statewalk::{Search, SearchError, Solution, StopReason, UniformCost};

use crate::Random;

#[derive(Clone)]
struct Graph<C> {
    edges: Vec<(u32, u32, C)>,
    count: Option<usize>,
    start: u32,
    goal: u32,
}

impl<C: Cost> Problem for Graph<C> {
    type State = u32;
    type Action = usize;
    type Cost = C;

    fn starts(&self) -> Vec<u32> {
        vec![self.start]
    }
    fn is_goal(&self, state: &u32) -> bool {
        *state == self.goal
    }
    fn successors(&self, state: &u32, mut emit: impl FnMut(usize, u32, C)) {
        let out = self.edges.iter().enumerate().filter(|(_, edge)| edge.0 == *state);
        out.for_each(|(number, edge)| emit(number, edge.1, edge.2));
    }
    fn state_count(&self) -> Option<usize> {
        self.count
    }
    fn state_index(&self, state: &u32) -> usize {
        *state as usize
    }
}

impl<C: Cost> Reversible for Graph<C> {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&(from, to, cost)| (to, from, cost)).collect();
        Self { edges, start: self.goal, goal: self.start, ..*self }
    }
}

impl<C: Cost> Graph<C> {
    fn random(random: &mut Random, costs: &[C]) -> Self {
        let count = 1 + random.below(40);
        let edges = 0..count * (1 + random.below(4));
        let edges = edges.map(|_| (random.below(count), random.below(count), random.pick(costs)));
        Self { edges: edges.collect(), count: Some(count as usize), start: 0, goal: 0 }
    }

    /// Returns the cost of a cheapest path.
    #[track_caller]
    fn assert_cheapest(&self, found: Result<Solution<u32, usize, C>, SearchError>) -> Option<f64> {
        let mut costs = [f64::INFINITY; 40];
        costs[self.start as usize] = 0.0;
        for &(from, to, cost) in self.edges.iter().cycle().take(40 * self.edges.len()) {
            costs[to as usize] = costs[to as usize].min(costs[from as usize] + cost.approx_f64());
        }
        let cost = Some(costs[self.goal as usize]).filter(|cost| cost.is_finite());
        assert_eq!(found.as_ref().err(), cost.is_none().then_some(&SearchError::NoSolution));
        let path = found.ok()?;
        path.verify(self).unwrap();
        assert!((path.cost().approx_f64() - cost?).abs() <= 1e-6 * cost?);
        cost
    }
}

fn check_landmarks<C: Cost>(costs: &[C]) {
    let mut random = Random(31);
    for _ in 0..150 {
        let graph = Graph::random(&mut random, costs);
        let mut landmarks =
            Landmarks::new(&graph, random.pick(&[0, 1, 5, 99]), Limits::new()).unwrap();
        for _ in 0..20 {
            let [start, goal] = [(); 2].map(|()| random.below(graph.count.unwrap() as u32));
            let query = Graph { start, goal, ..graph.clone() };
            if let Some(cost) = query.assert_cheapest(landmarks.path(&start, &goal)) {
                assert!(landmarks.heuristic(&goal).estimate(&query, &start).approx_f64() <= cost);
            }
        }
    }
}

#[test]
fn landmarks_give_cheapest_paths_and_admissible_estimates() {
    check_landmarks(&[0_u32, 1, 2, 7]);
    check_landmarks(&[1_u32, 900, 77_777, 30_000_001]);
    check_landmarks(&[0.0_f32, 0.1, 0.7, 3.3, f32::INFINITY]);
}

#[test]
fn landmarks_save_work_and_refuse_what_they_cannot_serve() {
    let edges = (0..99).flat_map(|at| [(at, at + 1, 1_u32), (at + 1, at, 1)]).collect();
    let line = Graph { edges, count: Some(100), start: 50, goal: 90 };
    let landmarks = Landmarks::new(&line, 2, Limits::new()).unwrap();
    assert_eq!(Search::new(&line).run(AStar::new(landmarks.heuristic(&90))).stats.expanded, 40);
    assert!(Search::new(&line).run(UniformCost::new()).stats.expanded > 75);

    let error = |graph: &Graph<u32>, limits| Landmarks::new(graph, 4, limits).unwrap_err();
    assert_eq!(error(&line, Limits::new().memory(999)), StopReason::Memory.into());
    assert_eq!(error(&line, Limits::new().expansions(300)), StopReason::Expansions.into());
    for count in [None, Some(70), Some(7)] {
        let message = error(&Graph { count, ..line.clone() }, Limits::new()).to_string();
        assert!(message.contains("index"), "{message}");
    }
}

fn check_replanner<C: Cost>(costs: &[C]) {
    let mut random = Random(32);
    for case in 0..150 {
        let (mut graph, mut replanner) = (Graph::random(&mut random, costs), Replanner::new());
        let count = graph.count.unwrap() as u32;
        graph.count = graph.count.filter(|_| case % 2 == 0);
        for _ in 0..30 {
            let edge = random.below(graph.edges.len() as u32) as usize;
            let from = graph.edges[edge].0;
            match random.below(8) {
                0 => graph.goal = random.below(count),
                1 | 2 => graph.start = random.below(count),
                _ => graph.edges[edge] = (from, random.below(count), random.pick(costs)),
            }
            replanner.changed(from);
            match random.below(3) {
                0 => _ = replanner.advance(&graph, Zero, Budget::Expansions(2)),
                _ => _ = graph.assert_cheapest(replanner.path(&graph, Zero)),
            }
        }
    }
}

#[test]
fn the_replanner_gives_cheapest_paths_as_steps_starts_and_goals_change() {
    check_replanner(&[0_u32, 0, 1, 2, 7]);
    check_replanner(&[0.0_f32, 0.1, 0.2, 0.3, 3.3, f32::INFINITY]);
}

#[test]
fn the_replanner_names_faults_and_recovers_from_them() {
    let mut graph =
        Graph { edges: vec![(0, 1, 100_i8), (1, 2, 1)], count: None, start: 0, goal: 2 };
    let mut replanner = Replanner::new();
    for (cost, expected) in
        [(-1, Err(SearchError::InvalidCost)), (100, Err(SearchError::CostOverflow)), (5, Ok(105))]
    {
        graph.edges[1].2 = cost;
        replanner.changed(1);
        assert_eq!(replanner.path(&graph, Zero).map(|path| path.cost()), expected);
    }
    graph.edges[1].2 = 6;
    assert!(replanner.path(&graph, Zero).unwrap_err().to_string().contains("`changed`"));
    assert_eq!(replanner.path(&graph, Zero).unwrap().cost(), 106);

    // A path that overflowed is forgotten once it is gone.
    graph.edges[1].2 = 100;
    replanner.changed(1);
    assert_eq!(replanner.path(&graph, Zero), Err(SearchError::CostOverflow));
    graph.edges.remove(0);
    replanner.changed(0);
    assert_eq!(replanner.path(&graph, Zero), Err(SearchError::NoSolution));
}

#[test]
fn the_replanner_gives_no_dearer_path_when_the_cheapest_overflows() {
    let edges = vec![(0, 1, (1_u8, 200_u8)), (1, 2, (1, 200)), (0, 2, (9, 0))];
    let graph = Graph { edges, count: None, start: 0, goal: 2 };
    assert_eq!(Replanner::new().path(&graph, Zero), Err(SearchError::CostOverflow));
}

#[test]
fn a_landmark_proves_that_a_one_way_street_has_no_way_back() {
    let edges = (0..9).map(|at| (at, at + 1, 1_u32)).collect();
    let street = Graph { edges, count: Some(10), start: 0, goal: 0 };
    let landmarks = Landmarks::new(&street, 2, Limits::new()).unwrap();
    assert_eq!(landmarks.heuristic(&0).estimate(&street, &5), u32::MAX);
}
