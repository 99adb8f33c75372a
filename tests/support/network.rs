//! Small graphs in any type of cost, and their distances by Bellman and Ford's method.
#![allow(dead_code, reason = "each test uses only part of this")]

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use statewalk::{Cost, Heuristic, Problem, Reversible, heuristic};

/// A graph whose actions are the indices of its edges.
#[derive(Clone, Debug)]
pub struct Network<C> {
    pub edges: Vec<(u8, u8, C)>,
    pub starts: Vec<u8>,
    pub goals: Vec<u8>,
}

impl<C: Cost> Problem for Network<C> {
    type State = u8;
    type Action = usize;
    type Cost = C;

    fn starts(&self) -> Vec<u8> {
        self.starts.clone()
    }
    fn is_goal(&self, node: &u8) -> bool {
        self.goals.contains(node)
    }
    fn successors(&self, node: &u8, mut emit: impl FnMut(usize, u8, C)) {
        let leaving = self.edges.iter().enumerate().filter(|(_, edge)| edge.0 == *node);
        leaving.for_each(|(index, &(_, to, cost))| emit(index, to, cost));
    }
}

impl<C: Cost> Reversible for Network<C> {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&(from, to, cost)| (to, from, cost)).collect();
        Self { edges, starts: self.goals.clone(), goals: self.starts.clone() }
    }
}

impl<C: Cost> Network<C> {
    pub fn new(edges: &[(u8, u8, C)], goal: u8) -> Self {
        Self { edges: edges.to_vec(), starts: vec![0], goals: vec![goal] }
    }

    pub fn with_costs<D>(&self, cost: impl Fn(C) -> D) -> Network<D> {
        let edges = self.edges.iter().map(|&(from, to, old)| (from, to, cost(old))).collect();
        Network { edges, starts: self.starts.clone(), goals: self.goals.clone() }
    }

    /// The cost to each node and the fewest steps at that cost, by Bellman and Ford's method.
    pub fn distances(&self) -> Vec<Option<(C, usize)>> {
        let mut distances = vec![None; NODES.into()];
        self.starts.iter().for_each(|&start| distances[usize::from(start)] = Some((C::ZERO, 0)));
        for &(from, to, cost) in (0..NODES).flat_map(|_| &self.edges) {
            let Some((g, depth)) = distances[usize::from(from)] else { continue };
            let offered = g.try_add(cost).map(|g| (g, depth + 1));
            let known = &mut distances[usize::from(to)];
            if offered.is_some() && (known.is_none() || offered < *known) {
                *known = offered;
            }
        }
        distances
    }

    pub fn optimum(&self) -> Option<C> {
        let distances = self.distances();
        let costs = self.goals.iter().filter_map(|&goal| Some(distances[usize::from(goal)]?.0));
        costs.reduce(|lowest, cost| if cost < lowest { cost } else { lowest })
    }

    /// The exact cost to a goal, which is consistent for any graph whose edges cost no less.
    pub fn exact_heuristic(&self) -> impl Heuristic<Self> + use<C> {
        let distances = self.reversed().distances();
        heuristic::from_fn(move |_: &Self, &node: &u8| {
            distances[usize::from(node)].map_or(C::INFINITY, |distance| distance.0)
        })
    }

    /// Every path to a first goal that visits no node twice: its start, actions and cost.
    pub fn simple_paths(&self) -> Vec<(u8, Vec<usize>, C)> {
        let starts: BTreeSet<u8> = self.starts.iter().copied().collect();
        let mut open: Vec<_> = starts.iter().map(|&start| (vec![start], vec![], C::ZERO)).collect();
        let mut paths = Vec::new();
        while let Some((nodes, actions, g)) = open.pop() {
            let last = nodes[nodes.len() - 1];
            if self.is_goal(&last) {
                paths.push((nodes[0], actions, g));
                continue;
            }
            self.successors(&last, |action, node, cost| {
                if !nodes.contains(&node) {
                    let actions = [&actions[..], &[action]].concat();
                    open.push(([&nodes[..], &[node]].concat(), actions, g.try_add(cost).unwrap()));
                }
            });
        }
        paths
    }
}

pub const NODES: u8 = 14;

/// A graph in which each edge has its cost and a lower one, from which to make a heuristic.
pub fn networks(highest_cost: u32) -> impl Strategy<Value = Network<(u32, u32)>> {
    let cost = (0..=highest_cost).prop_flat_map(|cost| (Just(cost), 0..=cost));
    let edges = vec((0..NODES, 0..NODES, cost), 10..45);
    (edges, vec(0..3_u8, 1..3), vec(2..NODES, 1..3)).prop_map(|(edges, starts, goals)| Network {
        edges,
        starts,
        goals,
    })
}
