//! Every type of cost, and what floats need beyond the others.

use std::f64::consts::SQRT_2;
use std::time::Duration;

use statewalk::{
    AStar, AnytimeAStar, Cost, IdaStar, Search, SearchError, SearchStrategy, StopReason,
};

use crate::graph::{Estimates, Graph, noise};
use crate::subjects::{Family, optimal, subjects};

/// Holds a cost to the trait's laws. `make` keeps sums and order below 100.
fn assert_is_a_cost<C: Cost>(make: impl Fn(i64) -> C) {
    assert_eq!(make(0), C::ZERO);
    for number in 0..50 {
        let (cost, next) = (make(number), make(number + 1));
        assert_eq!(cost.try_add(next), Some(make(2 * number + 1)));
        assert_eq!((cost.try_add(C::INFINITY), C::INFINITY.try_add(cost)), (None, None));
        assert!(cost.is_valid() && next < C::INFINITY);
        assert!(cost.improves_on(next) && !next.improves_on(cost) && !cost.improves_on(cost));
        assert!(cost.improves_on(C::INFINITY) && cost.rounded() < next.rounded());
        assert!(cost.sort_key() <= next.sort_key() && next.sort_key() <= C::INFINITY.sort_key());
        assert!(cost.bucket().is_none_or(|bucket| bucket == number as usize));
        assert_eq!(cost.approx_f64(), number as f64);
    }
}

fn assert_searches<C: Cost>(make: impl Fn(i64) -> C) {
    let graph = Graph::random(500, 5).erratic();
    let solution = AStar::new(Estimates).solve(&graph.map(&make)).unwrap();
    assert_eq!(solution.cost(), make(graph.cheapest()));
}

#[test]
fn every_integer_is_a_cost() {
    macro_rules! check {
        ($($integer:ty)*) => {$(
            assert_is_a_cost(|number| number as $integer);
            assert_eq!((<$integer>::MAX - 2).try_add(1), Some(<$integer>::MAX - 1));
            assert_eq!((<$integer>::MAX - 2).try_add(2), None);
            assert_eq!((<$integer>::MAX - 2).try_add(3), None);
            assert_eq!(<$integer>::MIN.is_valid(), <$integer>::MIN == 0);
        )*};
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn floats_durations_and_tuples_are_costs() {
    assert_is_a_cost(|number| number as f32);
    assert_is_a_cost(|number| number as f64);
    assert_is_a_cost(|number| Duration::from_secs(number as u64));
    assert_is_a_cost(|number| (number as u8, number as f64));
    assert_is_a_cost(|number| (number as f32, 0_u8, number));
    assert_eq!((f64::MAX.try_add(f64::MAX), f32::MAX.try_add(f32::MAX)), (None, None));
    assert_eq!((1_u8, 200_u8).try_add((1, 100)), None);
    assert!(!(1, -1).is_valid() && !(1, 1, f32::NAN).is_valid());
}

#[test]
fn a_cost_of_ones_own_needs_only_the_four_required_items() {
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    struct Cents(i64);

    impl Cost for Cents {
        const ZERO: Self = Self(0);
        const INFINITY: Self = Self(i64::MAX);

        fn try_add(self, rhs: Self) -> Option<Self> {
            self.0.try_add(rhs.0).map(Self)
        }
        fn approx_f64(self) -> f64 {
            self.0 as f64
        }
    }

    assert_is_a_cost(Cents);
    assert_searches(Cents);
}

#[test]
fn narrow_and_wide_costs_give_the_cheapest_path() {
    assert_searches(|number| number as u8);
    assert_searches(|number| number as f32);
    // In nanoseconds, these pass the 64 bits that a queue sorts by.
    assert_searches(|number| Duration::new((number as u64) << 40, number as u32));
}

#[test]
fn pairs_compare_part_by_part() {
    type Pairs = Graph<(f64, i64)>;
    // The first parts tie but for rounding noise, so the second parts decide.
    let edges = [(0, 3, (0.3, 9)), (0, 1, (0.1, 2)), (1, 3, (0.2, 2)), (0, 2, (0.2, 0))];
    let graph = Pairs::new(edges.into_iter().chain([(2, 3, (0.2, 0))]), 3);
    let rounded = Pairs::new([(0, 1, (0.1, 4)), (1, 2, (0.2, 5))], 2);
    let negative = Pairs::new([(0, 1, (1.0, -1))], 1);
    let strategies: [&dyn SearchStrategy<Pairs>; 3] =
        [&AStar::new(Estimates), &AnytimeAStar::new(Estimates), &IdaStar::new(Estimates)];
    for strategy in strategies {
        assert_eq!(strategy.solve(&graph).unwrap().states(), [0, 1, 3]);
        let stopped = |bound| Search::new(&rounded).max_cost(bound).run(strategy).stopped;
        assert_eq!([stopped((0.3, 8)), stopped((0.3, 9))], [Some(StopReason::Cost), None]);
        assert_eq!(strategy.solve(&negative), Err(SearchError::InvalidCost));
    }
}

#[test]
fn floats_are_optimal_within_their_tolerance() {
    let graph = Graph::random(150, 1_000_000).informed(|_, cost| cost / 2);
    for scale in [1e-200, 0.1, 1e200] {
        let (scaled, cheapest) = (graph.map(|cost| cost as f64 * scale), graph.cheapest() as f64);
        for subject in optimal() {
            let solution = subject.run(&scaled).result.unwrap();
            assert_eq!(solution.verify(&scaled), Ok(()));
            assert!((solution.cost() / (cheapest * scale) - 1.0).abs() < 1e-10);
        }
    }
    // One part in 10^9 is no noise.
    let close = Graph::new([(0, 2, 1.0 + 1e-9), (0, 1, 0.5), (1, 2, 0.5)], 2);
    optimal().for_each(|subject| assert_eq!(subject.run(&close).result.unwrap().cost(), 1.0));
}

#[test]
fn a_cost_bound_allows_for_rounding_noise() {
    let graph = Graph::new([(0, 1, 0.1), (1, 2, 0.2)], 2);
    for subject in subjects::<f64>() {
        assert!(Search::new(&graph).max_cost(0.3).run(&subject.strategy).result.is_ok());
    }
}

/// An empty grid with eight neighbours, and the exact distance to `goal` as its estimates.
fn octile<C: Cost>(side: usize, goal: usize, cost: impl Fn(usize, usize) -> C) -> Graph<C> {
    let between = |from: usize, to: usize| {
        let (across, down) = ((from % side).abs_diff(to % side), (from / side).abs_diff(to / side));
        (across.abs_diff(down), across.min(down))
    };
    let near = |from: usize| {
        let offsets = [1, side - 1, side, side + 1].into_iter();
        offsets.flat_map(move |offset| [from + offset, from.wrapping_sub(offset)])
    };
    let pairs = (0..side * side).flat_map(|from| near(from).map(move |to| (from, to)));
    let edges = pairs.filter(|&(_, to)| to < side * side).filter_map(|(from, to)| {
        let (straight, diagonal) = between(from, to);
        (straight + diagonal == 1).then(|| (from, to, cost(straight, diagonal)))
    });
    let estimates = (0..side * side).map(|cell| (cell, between(cell, goal)));
    Graph::new(edges, goal)
        .estimating(estimates.map(|(cell, steps)| (cell, cost(steps.0, steps.1))))
}

#[test]
fn rounding_noise_neither_reopens_states_nor_defeats_tie_breaking() {
    const SIDE: usize = 100;
    for goal in (0..8).map(|seed| noise(seed) % (SIDE * SIDE)) {
        let float = octile(SIDE, goal, |straight, slant| straight as f64 + slant as f64 * SQRT_2);
        let whole = octile(SIDE, goal, |straight, slant| (straight * 985 + slant * 1393) as i64);
        for (with_floats, with_integers) in optimal().zip(optimal()) {
            if with_floats.is_informed || with_floats.family == Family::Graph {
                let stats = with_floats.run(&float).stats;
                assert_eq!(stats.reopened, 0);
                assert!(stats.expanded <= 2 * with_integers.run(&whole).stats.expanded);
            }
        }
        let single = Search::new(&float.map(|cost| cost as f32)).run(AStar::new(Estimates)).stats;
        assert!(single.reopened == 0 && single.expanded <= 4 * SIDE as u64, "{single:?}");
    }
}
