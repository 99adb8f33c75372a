//! Uniform-cost search on an explicit graph. All three sides read the same `petgraph::Csr`.

use petgraph::csr::Csr;
use statewalk::{Problem, SearchStrategy, UniformCost};

use crate::support::Numbers;
use crate::{Run, Side};

const NODES: u32 = 1_000_000;
const QUERIES: usize = 4;

type Roads = Csr<(), u32>;

/// Each node has an edge to the next, so that all are connected, and to three random others.
fn roads(numbers: &mut Numbers) -> Roads {
    let mut edges = Vec::new();
    for from in 0..NODES {
        let others = [(); 3].map(|()| numbers.below(NODES));
        for to in others.into_iter().chain([(from + 1) % NODES]) {
            edges.push((from, to, 1 + numbers.below(1_000_000)));
        }
    }
    edges.sort_unstable();
    edges.dedup_by_key(|&mut (from, to, _)| (from, to));
    Csr::from_sorted_edges(&edges).unwrap()
}

#[inline]
fn edges(roads: &Roads, node: u32) -> impl Iterator<Item = (u32, u32)> {
    roads.neighbors_slice(node).iter().copied().zip(roads.edges_slice(node).iter().copied())
}

struct Route<'a, const DENSE: bool> {
    roads: &'a Roads,
    from: u32,
    to: u32,
}

impl<const DENSE: bool> Problem for Route<'_, DENSE> {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<u32> {
        vec![self.from]
    }

    fn is_goal(&self, &node: &u32) -> bool {
        node == self.to
    }

    #[inline]
    fn successors(&self, &node: &u32, mut emit: impl FnMut((), u32, u32)) {
        for (next, weight) in edges(self.roads, node) {
            emit((), next, weight);
        }
    }

    fn state_count(&self) -> Option<usize> {
        DENSE.then_some(self.roads.node_count())
    }

    fn state_index(&self, &node: &u32) -> usize {
        node as usize
    }
}

fn queries<const DENSE: bool>(side: Side) -> Run {
    let mut numbers = Numbers(1);
    let roads = roads(&mut numbers);
    let ends = [(); QUERIES].map(|()| (numbers.below(NODES), numbers.below(NODES)));
    let cost = move |(from, to): (u32, u32)| match side {
        Side::Statewalk => {
            UniformCost::new().solve(&Route::<DENSE> { roads: &roads, from, to }).unwrap().cost()
        }
        Side::Pathfinding => {
            let successors = |&node: &u32| edges(&roads, node);
            pathfinding::prelude::dijkstra(&from, successors, |&node| node == to).unwrap().1
        }
        _ => petgraph::algo::dijkstra(&roads, from, Some(to), |edge| *edge.weight())[&to],
    };
    Box::new(move || ends.into_iter().map(|ends| f64::from(cost(ends))).collect())
}

pub fn hashed(side: Side) -> Run {
    queries::<false>(side)
}

pub fn dense(side: Side) -> Run {
    queries::<true>(side)
}
