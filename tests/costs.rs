//! Costs of every kind and size, through every path of the strategies that order by them.

#[path = "support/network.rs"]
mod network;

use std::time::Duration;

use network::{Network, networks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::heuristic::{self, Zero};
use statewalk::testing::as_if_large;
use statewalk::{
    AStar, AnytimeAStar, BidirectionalAStar, Cost, Event, Heuristic, IdaStar, Limits, Problem,
    Reversible, Search, SearchError, SearchStrategy, UniformCost,
};

/// Half units, of which only the whole values have a bucket.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Halves(u32);

impl Cost for Halves {
    const ZERO: Self = Self(0);
    const INFINITY: Self = Self(u32::MAX);

    fn try_add(self, rhs: Self) -> Option<Self> {
        self.0.try_add(rhs.0).map(Self)
    }
    fn approx_f64(self) -> f64 {
        f64::from(self.0) / 2.0
    }
    fn bucket(self) -> Option<usize> {
        self.0.is_multiple_of(2).then_some(self.0 as usize / 2)
    }
}

/// One type of heuristic for each type of cost, since every strategy is compiled for each.
type Guide<'a, P> = &'a dyn Heuristic<P>;

/// Holds each strategy to its promise, and its bounds below the optimum. The estimates are exact for
/// `relaxed`, whose edges cost no more.
fn assert_promises<C: Cost>(network: &Network<C>, relaxed: &Network<C>) {
    let (ahead, behind) = (relaxed.exact_heuristic(), relaxed.reversed().exact_heuristic());
    let (ahead, behind): (Guide<_>, Guide<_>) = (&ahead, &behind);
    // Admissible, and not consistent.
    let patchy = heuristic::from_fn(|network: &Network<C>, node: &u8| match node % 2 {
        0 => ahead.estimate(network, node),
        _ => C::ZERO,
    });
    let (patchy, zero): (Guide<_>, Guide<_>) = (&patchy, &Zero);
    let optimum = network.optimum();
    let twice = optimum.map(|cost| cost.try_add(cost).unwrap_or(C::INFINITY));
    let cases: [(&str, &dyn SearchStrategy<Network<C>>, _); 9] = [
        ("A*", &AStar::new(patchy), optimum),
        ("blind A*", &AStar::new(zero), optimum),
        ("weighted A*", &AStar::new(ahead).weight(2.0), twice),
        ("A* weighted by a fraction", &AStar::new(patchy).weight(1.5), twice),
        ("anytime", &AnytimeAStar::new(patchy), optimum),
        ("IDA*", &IdaStar::new(patchy), optimum),
        ("BAE*", &BidirectionalAStar::new(ahead, behind), optimum),
        ("blind BAE*", &BidirectionalAStar::new(zero, zero), optimum),
        ("uniform-cost", &UniformCost::new(), optimum),
    ];
    for (name, strategy, most) in cases {
        for limits in [Limits::new(), as_if_large(Limits::new())] {
            let search = Search::new(network).limits(limits).observer(|event| {
                if let (Event::LowerBound { bound, .. }, Some(optimum)) = (event, optimum) {
                    assert!(!optimum.improves_on(bound), "{name}: {bound:?} is above {optimum:?}");
                }
            });
            match (search.run(strategy).result, most) {
                (Ok(solution), Some(most)) => {
                    assert_eq!(solution.verify(network), Ok(()), "{name}");
                    assert!(!most.improves_on(solution.cost()), "{name}: {solution:?} > {most:?}");
                }
                (Err(SearchError::NoSolution | SearchError::CostOverflow), None) => {}
                unequal => panic!("{name}: {unequal:?}"),
            }
        }
    }
}

fn assert_in<C: Cost>(network: &Network<(u32, u32)>, convert: impl Fn(u32) -> C) {
    let [full, relaxed] = [0, 1].map(|part| network.with_costs(|it| convert([it.0, it.1][part])));
    assert_promises(&full, &relaxed);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 300,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn integers_of_every_size(network in networks(12)) {
        assert_in(&network, |cost| cost as u8 * 20);
        for shift in [0, 5, 29, 38, 59] {
            assert_in(&network, |cost| u64::from(cost) << shift.min(56));
            assert_in(&network, |cost| (1 << shift) + u64::from(cost));
            assert_in(&network, |cost| (u64::from(cost / 8) << shift) + u64::from(cost));
        }
        assert_in(&network, |cost| (1 << 100) + i128::from(cost));
    }

    #[test]
    fn floats_and_durations(network in networks(12)) {
        assert_in(&network, |cost| f64::from(cost) / 10.0);
        assert_in(&network, |cost| f64::from(cost) * 1e15);
        assert_in(&network, |cost| if cost > 9 { f64::INFINITY } else { cost.into() });
        assert_in(&network, |cost| cost as f32 / 7.0);
        assert_in(&network, |cost| Duration::from_nanos(cost.into()));
        assert_in(&network, |cost| Duration::new(u64::from(cost / 8) << 40, cost));
    }

    #[test]
    fn costs_that_an_f64_cannot_tell_apart(network in networks(12)) {
        assert_in(&network, |cost| (cost / 6, cost % 6));
        assert_in(&network, |cost| (0_u32, cost));
        assert_in(&network, Halves);
        assert_in(&network, |cost| Halves(cost * 101));
    }
}

#[test]
fn bidirectional_a_star_tells_huge_costs_apart() {
    let edges = [(2, 4, 2), (2, 3, 4), (4, 3, 1), (0, 2, 1_u64 << 38), (3, 1, 1 << 38)];
    let zero: Guide<_> = &Zero;
    let report = Search::new(&Network::new(&edges, 1)).run(BidirectionalAStar::new(zero, zero));
    let cost = report.result.unwrap().cost();
    assert_eq!((cost, report.lower_bound), (549_755_813_891, Some(549_755_813_891)));
}

#[test]
fn the_smallest_and_largest_floats_keep_their_place_and_their_bound() {
    for cost in [1e-45, 1e-40, 0.7, f32::MAX] {
        let (network, zero): (_, Guide<_>) = (Network::new(&[(0, 1, cost), (1, 2, 0.0)], 2), &Zero);
        let search = Search::new(&network).limits(Limits::new().expansions(100));
        let report = search.run(statewalk::AStarIdaStar::new(zero).max_stored(0));
        assert_eq!(report.result.unwrap().cost(), cost);
        assert!(report.lower_bound.is_some_and(|bound| bound <= cost), "{cost}");
    }
}

#[test]
fn a_half_comes_before_a_whole() {
    let edges = [(0, 2, Halves(20)), (0, 1, Halves(1)), (1, 2, Halves(0))];
    assert_eq!(UniformCost::new().solve(&Network::new(&edges, 2)).unwrap().cost(), Halves(1));
}

#[test]
fn a_pair_whose_second_part_overflows_in_the_estimate_keeps_its_place() {
    let edges = [(0, 2, (9, 0)), (0, 1, (1_u32, 5_u32)), (1, 2, (2, 0))];
    let wary =
        heuristic::from_fn(|_, &node: &u8| if node == 1 { (1, u32::MAX - 1) } else { (0, 0) });
    let (network, wary): (_, Guide<_>) = (Network::new(&edges, 2), &wary);
    assert_eq!(AStar::new(wary).solve(&network).unwrap().cost(), (3, 5));
    assert_eq!(IdaStar::new(wary).solve(&network).unwrap().cost(), (3, 5));
}

/// A square whose steps cost what `cost` says of the two cells, to be crossed between two cells.
#[derive(Clone)]
struct Square<C> {
    side: u32,
    ends: [(u32, u32); 2],
    cost: fn((u32, u32), (u32, u32)) -> C,
}

impl<C: Cost> Problem for Square<C> {
    type State = (u32, u32);
    type Action = ();
    type Cost = C;

    fn starts(&self) -> Vec<(u32, u32)> {
        vec![self.ends[0]]
    }
    fn is_goal(&self, cell: &(u32, u32)) -> bool {
        *cell == self.ends[1]
    }
    fn successors(&self, &(x, y): &(u32, u32), mut emit: impl FnMut((), (u32, u32), C)) {
        for next in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            if next.0.max(next.1) < self.side {
                emit((), next, (self.cost)(next.min((x, y)), next.max((x, y))));
            }
        }
    }
}

impl<C: Cost> Reversible for Square<C> {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], ..self.clone() }
    }
}

fn square<C>(side: u32, cost: fn((u32, u32), (u32, u32)) -> C) -> Square<C> {
    Square { side, ends: [(0, 0), (side - 1, side - 1)], cost }
}

/// From 1 to 10.
fn rough(from: (u32, u32), to: (u32, u32)) -> u32 {
    1 + ((from.0 * 7919 + from.1 * 104_729 + to.0).wrapping_mul(2_654_435_761) >> 16) % 10
}

/// No strategy expands a cell of `square` more than a few times.
fn assert_work_is_linear<C: Cost>(square: &Square<C>, ahead: Guide<Square<C>>) {
    let zero: Guide<_> = &Zero;
    let strategies: [&dyn SearchStrategy<Square<C>>; 4] = [
        &AStar::new(ahead),
        &AStar::new(ahead).weight(2.0),
        &AnytimeAStar::new(ahead),
        &BidirectionalAStar::new(ahead, zero),
    ];
    let limits = Limits::new().expansions(3 * u64::from(square.side * square.side));
    for (index, strategy) in strategies.iter().enumerate() {
        let report = Search::new(square).limits(limits.clone()).run(strategy);
        assert_eq!((index, report.stopped, report.result.err()), (index, None, None));
    }
}

#[test]
fn costs_that_an_f64_cannot_tell_apart_cause_no_storm_of_reopenings() {
    assert_work_is_linear(&square(80, |from, to| (0_u32, rough(from, to))), &Zero);
    // The dear steps are those out of the start, or those into the goal.
    fn first(from: (u32, u32), to: (u32, u32)) -> u64 {
        u64::from(rough(from, to)) + if from == (0, 0) { 10_u64.pow(15) } else { 0 }
    }
    fn last(from: (u32, u32), to: (u32, u32)) -> f64 {
        f64::from(rough(from, to)) + if to == (79, 79) { 1e15 } else { 0.0 }
    }
    assert_work_is_linear(&square(80, first), &Zero);
    assert_work_is_linear(&square(80, |from, to| first(from, to) as f64), &Zero);
    assert_work_is_linear(&square(80, |from, to| first(from, to) as f64 * 100.0), &Zero);
    let toll = heuristic::from_fn(|_, &cell| if cell == (79, 79) { 0.0 } else { 1e15 });
    assert_work_is_linear(&square(80, last), &toll);
}

#[test]
fn a_weight_keeps_its_promise_for_pairs() {
    let mut square = square(600, |_, _| (0_u32, 1_u32));
    square.ends = [(300, 300), (290, 290)];
    let zero: Guide<_> = &Zero;
    assert_eq!(AStar::new(zero).weight(2.0).solve(&square).unwrap().cost(), (0, 20));
}

#[test]
fn batches_keep_the_tie_break_on_an_open_grid() {
    const SIDE: u32 = 200_000;
    let exact = heuristic::from_fn(|_, &(x, y): &(u32, u32)| u64::from(2 * (SIDE - 1) - x - y));
    let exact: Guide<_> = &exact;
    let report = Search::new(&square(SIDE, |_, _| 1_u64)).run(AStar::new(exact));
    assert_eq!(report.stats.expanded, 2 * u64::from(SIDE - 1));
}
