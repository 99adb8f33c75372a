//! Inputs on which a tolerance, an overflow, a symmetry or a failure could spoil a result.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use statewalk::heuristic::Zero;
use statewalk::{
    AStar, AnytimeAStar, BidirectionalAStar, CancelToken, Greedy, IdaStar, Limits, Problem,
    Reversible, SearchError, SearchStrategy, StopReason, UniformCost,
};

use crate::graph::{Estimates, Graph};
use crate::subjects::{Family, informed, optimal, subjects_with};

#[test]
fn floats_whose_sums_are_exact_give_the_exact_optimum() {
    // Each choice is between costs that differ in the last bits of the sum.
    let toll = (1_u64 << 52) as f64;
    let lanes = (1..40).flat_map(|from| [(from, from + 1, 11.0), (from, from + 1, 10.0)]);
    let cases = [
        (Graph::new([(0, 1, toll), (1, 2, 8.0), (1, 2, 1.0)], 2), toll + 1.0),
        (Graph::new([(0, 1, toll)].into_iter().chain(lanes), 40), toll + 390.0),
        (Graph::new([(0, 1, 5e-324), (1, 2, 5e-324), (0, 2, 4e-320)], 2), 1e-323),
    ];
    for subject in optimal::<f64>() {
        for (graph, cheapest) in &cases {
            if subject.family != Family::Deepening || graph.len() < 9 {
                let report = subject.run(graph);
                assert_eq!(report.result.unwrap().cost(), *cheapest);
                assert_eq!(report.lower_bound, Some(*cheapest));
            }
        }
    }
}

#[test]
fn a_long_path_in_f32_loses_nothing() {
    let lanes = (0..100_000).flat_map(|from| [(from, from + 1, 11.0), (from, from + 1, 10.0)]);
    let graph = Graph::<f32>::new(lanes, 100_000);
    assert_eq!(UniformCost::new().solve(&graph).unwrap().cost(), 1e6);
    assert_eq!(AStar::new(Estimates).solve(&graph).unwrap().cost(), 1e6);
}

#[test]
fn an_overflow_in_a_later_part_never_makes_a_dearer_path_look_cheapest() {
    type Pairs = Graph<(f64, i64)>;
    let strategies: [&dyn SearchStrategy<Pairs>; 4] = [
        &AStar::new(Estimates),
        &AnytimeAStar::new(Estimates),
        &IdaStar::new(Estimates),
        &BidirectionalAStar::new(Estimates, Estimates),
    ];
    let half = i64::MAX / 2 + 1;
    // The way through state 1 overflows, with a first part of 2.
    let with_direct =
        |cost| Pairs::new([(0, 1, (1.0, half)), (1, 2, (1.0, half)), (0, 2, cost)], 2);
    for strategy in strategies {
        assert_eq!(strategy.solve(&with_direct((50.0, 0))), Err(SearchError::CostOverflow));
        assert_eq!(strategy.solve(&with_direct((1.5, 0))).unwrap().cost(), (1.5, 0));
    }
    // Greedy search promises no cost, so it keeps its solution.
    let graph = with_direct((50.0, 0)).estimating([(2, (0.5, 0))]);
    assert_eq!(Greedy::new(Estimates).solve(&graph).unwrap().cost(), (50.0, 0));
}

/// A place on a line, which counts as the same state as its mirror image.
#[derive(Clone, Copy, Debug, Eq)]
struct Mirrored(i64);

impl PartialEq for Mirrored {
    fn eq(&self, other: &Self) -> bool {
        self.0.abs() == other.0.abs()
    }
}

impl Hash for Mirrored {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.abs().hash(hasher);
    }
}

/// A walk along that line. An action is the distance moved, and a long move is dear.
struct Walk {
    from: i64,
    to: i64,
}

impl Problem for Walk {
    type State = Mirrored;
    type Action = i64;
    type Cost = i64;

    fn starts(&self) -> Vec<Mirrored> {
        vec![Mirrored(self.from)]
    }

    fn is_goal(&self, state: &Mirrored) -> bool {
        *state == Mirrored(self.to)
    }

    fn successors(&self, state: &Mirrored, mut emit: impl FnMut(i64, Mirrored, i64)) {
        // The first path to a state and the cheapest end on opposite sides.
        for (step, cost) in [(-2, 5), (2, 5), (1, 1), (-1, 1)] {
            if (state.0 + step).abs() <= 9 {
                emit(step, Mirrored(state.0 + step), cost);
            }
        }
    }
}

impl Reversible for Walk {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

#[test]
fn actions_replay_where_states_are_equal_up_to_symmetry() {
    for subject in subjects_with::<Walk>(Zero) {
        for walk in (2..=7).flat_map(|to| [Walk { from: 0, to }, Walk { from: 0, to: -to }]) {
            let solution = subject.strategy.solve(&walk).unwrap();
            let end: i64 = solution.actions().iter().sum();
            assert_eq!(end.abs(), walk.to.abs(), "{}: {solution:?}", subject.name);
            assert_eq!(solution.verify(&walk), Ok(()));
        }
    }
}

#[test]
fn successors_that_fail_while_a_goal_is_queued_leave_a_true_bound() {
    for subject in optimal().filter(|subject| subject.family != Family::TwoSided) {
        let token = CancelToken::new();
        let failing = token.clone();
        let graph = Graph::new([(0, 2, 9), (0, 1, 1), (1, 2, 1)], 2)
            .hooked(move |state| (state == 1).then(|| failing.cancel()).is_none());
        let report = subject.run_within(&graph, Limits::new().cancel(token));
        assert_eq!(report.stopped, Some(StopReason::Cancelled));
        assert!(report.lower_bound <= Some(2), "{:?}", report.lower_bound);
    }
}

#[test]
fn a_stop_is_noticed_before_the_next_estimate() {
    // Time and cancellation are checked together, and a token needs no clock.
    let mut fan = Graph::new((1..200).map(|state| (0, state, 1)), 0).unsolvable();
    for subject in informed() {
        let (token, calls) = (CancelToken::new(), Arc::new(AtomicU32::new(0)));
        let (limits, counted) = (Limits::new().cancel(token.clone()), Arc::clone(&calls));
        fan.on_estimate = Some(Arc::new(move || {
            if counted.fetch_add(1, Relaxed) == 20 {
                token.cancel();
            }
        }));
        assert_eq!(subject.run_within(&fan, limits).stopped, Some(StopReason::Cancelled));
        // A bidirectional search makes two estimates for each child.
        assert!(calls.load(Relaxed) <= 22, "{calls:?}");
    }
}
