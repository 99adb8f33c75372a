//! An explicit graph that can stand for any situation, and answers worked out without the library.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex};

use statewalk::{Cost, Heuristic, Problem, Report, Reversible, SearchError, Stats};

/// States are numbered from 0, and an action is its edge's place in `edges`.
#[derive(Clone)]
pub struct Graph<C = i64> {
    pub starts: Vec<usize>,
    pub goals: Vec<usize>,
    pub estimates: Vec<C>,
    pub is_known_unsolvable: bool,
    /// Whether [`Estimates`] refuses it.
    pub is_refused: bool,
    pub heap_bytes: usize,
    /// The `state_count` and `state_index`.
    pub index: Option<(usize, Index)>,
    /// [`Estimates`] calls this for each estimate.
    pub on_estimate: Option<Arc<dyn Fn() + Send + Sync>>,
    edges: Vec<(usize, usize, C)>,
    edges_from: Vec<Vec<usize>>,
    hook: Option<Hook>,
}

type Index = fn(usize) -> usize;
type Hook = Arc<dyn Fn(usize) -> bool + Send + Sync>;
pub type GraphReport<C = i64> = Report<usize, usize, C>;

impl<C: Cost> Graph<C> {
    /// The problem of getting from state 0 to `goal` along `(from, to, cost)` edges.
    pub fn new(edges: impl IntoIterator<Item = (usize, usize, C)>, goal: usize) -> Self {
        let edges: Vec<_> = edges.into_iter().collect();
        let states = edges.iter().fold(goal, |last, &(from, to, _)| last.max(from).max(to)) + 1;
        let mut edges_from = vec![Vec::new(); states];
        for (edge, &(from, ..)) in edges.iter().enumerate() {
            edges_from[from].push(edge);
        }
        Self {
            starts: vec![0],
            goals: vec![goal],
            estimates: vec![C::ZERO; states],
            is_known_unsolvable: false,
            is_refused: false,
            heap_bytes: 0,
            index: None,
            on_estimate: None,
            edges,
            edges_from,
            hook: None,
        }
    }

    pub fn len(&self) -> usize {
        self.edges_from.len()
    }

    pub fn edge(&self, action: usize) -> (usize, usize, C) {
        self.edges[action]
    }

    pub fn degree(&self, state: usize) -> usize {
        self.edges_from[state].len()
    }

    pub fn estimating(mut self, estimates: impl IntoIterator<Item = (usize, C)>) -> Self {
        estimates.into_iter().for_each(|(state, estimate)| self.estimates[state] = estimate);
        self
    }

    /// Calls `hook` at each expansion, in either direction. It emits nothing if that says `false`.
    pub fn hooked(self, hook: impl Fn(usize) -> bool + Send + Sync + 'static) -> Self {
        Self { hook: Some(Arc::new(hook)), ..self }
    }

    /// The graph, and the states it is asked to expand.
    pub fn logged(self) -> (Self, Arc<Mutex<Vec<usize>>>) {
        let expanded = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&expanded);
        let graph = self.hooked(move |state| {
            log.lock().unwrap().push(state);
            true
        });
        (graph, expanded)
    }

    pub fn dense(self) -> Self {
        Self { index: Some((self.len(), |state| state)), ..self }
    }

    /// The same graph with a goal that no start leads to.
    pub fn unsolvable(mut self) -> Self {
        self.goals = vec![self.len()];
        self.edges_from.push(Vec::new());
        self.estimates.push(C::ZERO);
        self.index = self.index.map(|(count, index)| (count + 1, index));
        self
    }

    /// The same graph in another type of cost.
    pub fn map<D: Cost>(&self, convert: impl Fn(C) -> D) -> Graph<D> {
        let edges = self.edges.iter().map(|&(from, to, cost)| (from, to, convert(cost)));
        Graph {
            starts: self.starts.clone(),
            goals: self.goals.clone(),
            estimates: self.estimates.iter().copied().map(&convert).collect(),
            ..Graph::new(edges, self.len() - 1)
        }
    }
}

impl Graph {
    /// `steps` steps of cost 1 in a line.
    pub fn chain(steps: usize) -> Self {
        Self::new((0..steps).map(|state| (state, state + 1, 1)), steps)
    }

    /// A square with steps of cost 1 between neighbours, to be crossed from corner to corner.
    pub fn grid(side: usize) -> Self {
        let across = (0..side * side).filter(|cell| cell % side > 0).map(|cell| (cell - 1, cell));
        let down = (side..side * side).map(|cell| (cell - side, cell));
        let edges = across.chain(down).flat_map(|(one, other)| [(one, other, 1), (other, one, 1)]);
        Self::new(edges, side * side - 1)
    }

    /// Three edges out of each state at costs of up to `dearest`, with the farthest state as goal.
    pub fn random(states: usize, dearest: i64) -> Self {
        let edges = (0..3 * states).map(|edge| {
            let cost = 1 + (noise(2 * edge) as i64) % dearest;
            (edge / 3, noise(2 * edge + 1) % states, cost)
        });
        let mut graph = Self::new(edges, 0);
        let distances = graph.distances();
        graph.goals = Vec::from_iter((0..states).max_by_key(|&state| distances[state]));
        graph
    }

    /// The cheapest cost from a start to each state.
    pub fn distances(&self) -> Vec<Option<i64>> {
        let mut distances = vec![None; self.len()];
        let mut queue: BinaryHeap<_> = self.starts.iter().map(|&at| Reverse((0, at))).collect();
        while let Some(Reverse((distance, state))) = queue.pop() {
            if distances[state].is_none() {
                distances[state] = Some(distance);
                let edges = self.edges_from[state].iter().map(|&edge| self.edges[edge]);
                queue.extend(edges.map(|(_, to, cost)| Reverse((distance + cost, to))));
            }
        }
        distances
    }

    pub fn cheapest(&self) -> i64 {
        let distances = self.distances();
        self.goals.iter().filter_map(|&goal| distances[goal]).min().expect("a solvable graph")
    }

    pub fn fewest_steps(&self) -> usize {
        self.map(|_| 1).cheapest() as usize
    }

    pub fn is_consistent(&self) -> bool {
        let h = &self.estimates;
        self.edges.iter().all(|&(from, to, cost)| h[from] <= h[to].saturating_add(cost))
    }

    /// Estimates each state by `estimate(state, true_cost)`, or highest if it can reach no goal.
    pub fn informed(self, estimate: impl Fn(usize, i64) -> i64) -> Self {
        let remaining = self.reversed().distances();
        let highest = remaining.iter().flatten().copied().max().unwrap_or(0);
        let costs = remaining.into_iter().map(|cost| cost.unwrap_or(highest));
        self.estimating(costs.enumerate().map(|(state, cost)| (state, estimate(state, cost))))
    }

    /// Estimates that are admissible and far from consistent.
    pub fn erratic(self) -> Self {
        self.informed(|state, cost| noise(state) as i64 % (cost + 1))
    }
}

/// A fixed pseudo-random number below 2^63.
pub fn noise(seed: usize) -> usize {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 29) as usize >> 1
}

/// The counters that do not depend on the clock or the allocator.
pub fn counts(stats: Stats) -> [u64; 6] {
    let Stats { expanded, generated, reopened, iterations, peak_open, peak_stored, .. } = stats;
    [expanded, generated, reopened, iterations, peak_open, peak_stored]
}

#[track_caller]
pub fn assert_same<C: Cost>(left: &GraphReport<C>, right: &GraphReport<C>) {
    assert_eq!(counts(left.stats), counts(right.stats));
    assert_eq!((left.stopped, left.lower_bound), (right.stopped, right.lower_bound));
    assert_eq!((&left.result, &left.closest), (&right.result, &right.closest));
}

impl<C: Cost> Problem for Graph<C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn starts(&self) -> Vec<usize> {
        self.starts.clone()
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }

    fn successors(&self, &state: &usize, mut emit: impl FnMut(usize, usize, C)) {
        if self.hook.as_ref().is_none_or(|hook| hook(state)) {
            for &edge in &self.edges_from[state] {
                emit(edge, self.edges[edge].1, self.edges[edge].2);
            }
        }
    }

    fn is_known_unsolvable(&self) -> bool {
        self.is_known_unsolvable
    }

    fn heap_bytes(&self, _: &usize) -> usize {
        self.heap_bytes
    }

    fn state_count(&self) -> Option<usize> {
        self.index.map(|(count, _)| count)
    }

    fn state_index(&self, &state: &usize) -> usize {
        self.index.expect("only a problem with a `state_count` is asked").1(state)
    }
}

impl<C: Cost> Reversible for Graph<C> {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&(from, to, cost)| (to, from, cost));
        Self {
            starts: self.goals.clone(),
            goals: self.starts.clone(),
            heap_bytes: self.heap_bytes,
            index: self.index,
            hook: self.hook.clone(),
            ..Self::new(edges, self.len() - 1)
        }
    }
}

/// The estimates that a graph carries.
#[derive(Clone, Copy)]
pub struct Estimates;

impl<C: Cost> Heuristic<Graph<C>> for Estimates {
    fn estimate(&self, graph: &Graph<C>, &state: &usize) -> C {
        assert!(!graph.is_refused);
        graph.on_estimate.iter().for_each(|hook| hook());
        graph.estimates[state]
    }

    fn check(&self, graph: &Graph<C>) -> Result<(), SearchError> {
        if graph.is_refused { Err(SearchError::Unsupported("refused".into())) } else { Ok(()) }
    }
}
