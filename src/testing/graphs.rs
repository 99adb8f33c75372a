//! Small random graphs, with heuristics to match.

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use super::region::relax;
use crate::cost::Cost;
use crate::heuristic::Heuristic;
use crate::problem::{Problem, Reversible};

/// Directed graphs of up to `max_states` states, with steps that cost from 0 to `max_cost`.
///
/// They have cycles, self-loops, parallel edges and dead ends, one or two starts and one or two
/// goals, and not all are solvable. They shrink towards fewer and cheaper edges. Running this
/// generator needs the crate `proptest`.
///
/// ```
/// use proptest::test_runner::TestRunner;
/// use statewalk::testing::{AdmissibleEstimates, Checker, graphs};
/// use statewalk::AStar;
///
/// TestRunner::deterministic().run(&graphs(12, 9), |graph| {
///     Ok(Checker::new(&graph).optimal(AStar::new(AdmissibleEstimates))?)
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn graphs(max_states: u8, max_cost: u16) -> impl Strategy<Value = WeightedGraph> {
    let states = usize::from(max_states.max(1));
    // The parts are generated independently, so that each shrinks without the others being drawn
    // again.
    let edges = vec((0..states, 0..states, 0..=u32::from(max_cost)), 0..=4 * states);
    let (starts, goals) = (vec(0..states, 1..=2), vec(0..states, 1..=2));
    (edges, starts, goals, vec(any::<u8>(), states))
        .prop_map(|(edges, starts, goals, shares)| WeightedGraph::new(edges, starts, goals, shares))
}

/// A problem from [`graphs`]. States are numbered from 0, and an action is the index of its edge in
/// [`edges`](Self::edges).
///
/// ```
/// use proptest::test_runner::TestRunner;
/// use statewalk::testing::graphs;
/// use statewalk::{SearchStrategy, UniformCost};
///
/// TestRunner::deterministic().run(&graphs(12, 9), |graph| {
///     let cost = UniformCost::new().solve(&graph).ok().map(|solution| solution.cost());
///     assert_eq!(cost, graph.cheapest());
///     Ok(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct WeightedGraph {
    edges: Vec<(usize, usize, u32)>,
    starts: Vec<usize>,
    goals: Vec<usize>,
    /// By state: how much of its true cost is estimated, in 255ths.
    shares: Vec<u8>,
    true_costs: Vec<u32>,
    admissible: Vec<u32>,
    consistent: Vec<u32>,
}

impl WeightedGraph {
    fn new(
        edges: Vec<(usize, usize, u32)>,
        starts: Vec<usize>,
        goals: Vec<usize>,
        shares: Vec<u8>,
    ) -> Self {
        let mut arrivals = vec![Vec::new(); shares.len()];
        edges.iter().for_each(|&(from, to, cost)| arrivals[to].push((from, cost)));
        let mut at_goals = vec![u32::INFINITY; shares.len()];
        goals.iter().for_each(|&goal| at_goals[goal] = 0);
        let true_costs = relax(&arrivals, at_goals);

        let estimate = |(&cost, &share): (&u32, &u8)| match cost {
            // Any estimate is admissible at a dead end. Half of the dead ends get an infinite one.
            u32::INFINITY if share >= 128 => u32::INFINITY,
            u32::INFINITY => share.into(),
            _ => (cost * u32::from(share)).div_ceil(255),
        };
        let admissible: Vec<_> = true_costs.iter().zip(&shares).map(estimate).collect();
        let consistent = relax(&arrivals, admissible.clone());
        Self { edges, starts, goals, shares, true_costs, admissible, consistent }
    }

    /// Each edge's two states and its cost.
    pub fn edges(&self) -> &[(usize, usize, u32)] {
        &self.edges
    }

    /// The cost of the cheapest solution, if there is one. It is computed without any search
    /// strategy.
    pub fn cheapest(&self) -> Option<u32> {
        let cheapest = self.starts.iter().map(|&start| self.true_costs[start]).min();
        cheapest.filter(|&cost| cost < u32::INFINITY)
    }
}

impl Problem for WeightedGraph {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<usize> {
        self.starts.clone()
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }

    fn successors(&self, state: &usize, mut emit: impl FnMut(usize, usize, u32)) {
        for (edge, &(from, to, cost)) in self.edges.iter().enumerate() {
            if from == *state {
                emit(edge, to, cost);
            }
        }
    }
}

impl Reversible for WeightedGraph {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&(from, to, cost)| (to, from, cost)).collect();
        Self::new(edges, self.goals.clone(), self.starts.clone(), self.shares.clone())
    }
}

impl fmt::Debug for WeightedGraph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One line a field, even where proptest asks for `{:#?}`.
        let Self { starts, goals, edges, admissible, consistent, .. } = self;
        let mut fields = formatter.debug_struct("WeightedGraph");
        fields.field("starts", &format_args!("{starts:?}"));
        fields.field("goals", &format_args!("{goals:?}"));
        fields.field("edges", &format_args!("{edges:?}"));
        fields.field("admissible", &format_args!("{admissible:?}"));
        fields.field("consistent", &format_args!("{consistent:?}")).finish()
    }
}

/// A heuristic for a [`WeightedGraph`] that is admissible and often inconsistent: a random share of
/// each state's true cost.
///
/// ```
/// use proptest::test_runner::TestRunner;
/// use statewalk::testing::{AdmissibleEstimates, Checker, graphs};
///
/// TestRunner::deterministic().run(&graphs(12, 9), |graph| {
///     Ok(Checker::new(&graph).admissible(AdmissibleEstimates)?)
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AdmissibleEstimates;

impl Heuristic<WeightedGraph> for AdmissibleEstimates {
    fn estimate(&self, graph: &WeightedGraph, &state: &usize) -> u32 {
        graph.admissible[state]
    }
}

/// The [`AdmissibleEstimates`], lowered just enough to be consistent.
///
/// ```
/// use proptest::test_runner::TestRunner;
/// use statewalk::testing::{Checker, ConsistentEstimates, graphs};
///
/// TestRunner::deterministic().run(&graphs(12, 9), |graph| {
///     Ok(Checker::new(&graph).consistent(ConsistentEstimates)?)
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ConsistentEstimates;

impl Heuristic<WeightedGraph> for ConsistentEstimates {
    fn estimate(&self, graph: &WeightedGraph, &state: &usize) -> u32 {
        graph.consistent[state]
    }
}
