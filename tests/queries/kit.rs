//! The test kit on problems with far goals, on false claims, and on a user's own parts.

use std::time::Duration;

use statewalk::open::{DefaultOpenList, OpenList, Queued};
use statewalk::testing::{
    Checker, Failure, check_cost, check_open_list, check_open_list_in_any_order,
};
use statewalk::{
    AStarIdaStar, Cost, Heuristic, IdaStar, Problem, SearchError, SearchStrategy, heuristic,
};

use crate::{Graph, chain};

#[track_caller]
fn assert_fails<S: std::fmt::Debug>(checked: Result<(), Failure<S>>, words: &str) {
    let is_named =
        matches!(&checked, Err(Failure::Counterexample { reason, .. }) if reason.contains(words));
    assert!(is_named, "{words}: {checked:?}");
}

#[test]
fn overestimates_are_found_far_from_the_start() {
    let graph = chain(200);
    let too_high_at = |wrong| {
        heuristic::from_fn(move |_: &Graph, &node: &u8| {
            u32::from(200 - node) + u32::from(node == wrong)
        })
    };
    let checker = Checker::new(&graph).max_states(20);
    let strategy = AStarIdaStar::new(&heuristic::Zero as &dyn Heuristic<Graph>);
    let solution = strategy.solve(&graph).unwrap();
    assert!(matches!(checker.admissible(too_high_at(190)), Err(Failure::Inconclusive(_))));
    assert_fails(
        checker.admissible_near_goals(too_high_at(190)),
        "is 11, but a path to a goal costs 10",
    );
    assert_eq!(checker.admissible_near_goals(too_high_at(100)), Ok(()));
    assert_fails(checker.admissible_along(too_high_at(100), &solution), "is 101");
    assert_eq!(checker.admissible_along(too_high_at(201), &solution), Ok(()));
    let partial = strategy.solve(&chain(9)).unwrap();
    assert!(matches!(
        checker.admissible_along(too_high_at(5), &partial),
        Err(Failure::Inconclusive(_))
    ));
    assert_eq!(checker.obeys_limits(strategy.max_stored(50)), Ok(()));
}

/// Ten steps in a line.
struct Line {
    goal: usize,
    claims_unsolvable: bool,
    index: fn(usize) -> usize,
}

impl Problem for Line {
    type State = usize;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<usize> {
        vec![0]
    }
    fn is_goal(&self, &place: &usize) -> bool {
        place == self.goal
    }
    fn successors(&self, &place: &usize, mut emit: impl FnMut((), usize, u32)) {
        emit((), (place + 1).min(10), 1);
    }
    fn is_known_unsolvable(&self) -> bool {
        self.claims_unsolvable
    }
    fn state_count(&self) -> Option<usize> {
        Some(11)
    }
    fn state_index(&self, &place: &usize) -> usize {
        (self.index)(place)
    }
}

#[test]
fn a_false_claim_or_a_bad_index_fails_every_check() {
    let checks = |line: Line| {
        let checker = Checker::new(&line);
        // This strategy makes no use of the index.
        [
            checker.well_formed(),
            checker.consistent(heuristic::Zero),
            checker.sound(IdaStar::new(heuristic::Zero)),
        ]
    };
    let line = Line { goal: 5, claims_unsolvable: false, index: |place| place };
    assert_eq!(
        checks(Line { goal: 11, claims_unsolvable: true, ..line }),
        [Ok(()), Ok(()), Ok(())]
    );
    for (faulty, words) in [
        (Line { claims_unsolvable: true, ..line }, "`is_known_unsolvable`"),
        (Line { index: |place| place + 1, ..line }, "gave 11, which is not below"),
        (Line { index: |place| place.min(9), ..line }, "gave 9 for two"),
    ] {
        checks(faulty).into_iter().for_each(|checked| assert_fails(checked, words));
    }
}

#[test]
fn the_shipped_costs_and_lists_pass() {
    let floats = [0.1, 0.2, 0.1 + 0.2, 0.3, 1.0, 1.0 + 1e-12, 1.0 + 1e-10, 1e30, -1.0, f64::NAN];
    assert_eq!(check_cost(&floats), Ok(()));
    assert_eq!(check_cost(&floats.map(|cost| cost as f32)), Ok(()));
    assert_eq!(
        check_cost(&Vec::from_iter(floats.into_iter().zip([1, 2, 254_u8].into_iter().cycle()))),
        Ok(())
    );
    assert_eq!(check_cost(&[1, 2, 1 << 53, (1 << 53) + 1, 1 << 64, i128::MAX - 1, -3]), Ok(()));
    assert_eq!(check_cost(&[1, 999, u64::MAX].map(Duration::from_millis)), Ok(()));
    assert!(matches!(check_cost(&[-1]), Err(Failure::Inconclusive(_))));

    let entries = [(0_u32, 0_u32), (3, 1), (3, 2), (255, 9), (256, 0), (90_000, 5)];
    assert_eq!(check_open_list(DefaultOpenList::new(), &entries), Ok(()));
}

/// A whole number with the fault of that name.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Faulty<const FAULT: char>(u8);

impl<const FAULT: char> Cost for Faulty<FAULT> {
    const ZERO: Self = Self(0);
    const INFINITY: Self = Self(u8::MAX);

    fn try_add(self, rhs: Self) -> Option<Self> {
        let wraps = FAULT == '+' && rhs != Self::INFINITY;
        if wraps { Some(self.0.wrapping_add(rhs.0)) } else { self.0.try_add(rhs.0) }.map(Self)
    }
    fn approx_f64(self) -> f64 {
        (if FAULT == 'f' { self.0 % 100 } else { self.0 }).into()
    }
    fn bucket(self) -> Option<usize> {
        (FAULT == 'b').then_some(usize::from(self.0 / 2))
    }
    fn sort_key(self) -> u64 {
        if FAULT == 'k' { (!self.0).into() } else { u64::MAX }
    }
    fn rounded(self) -> Self {
        if FAULT == 'r' { Self(self.0 & !1) } else { self }
    }
}

#[test]
fn each_fault_of_a_cost_is_named() {
    const SAMPLES: [u8; 3] = [3, 4, 200];
    assert_eq!(check_cost(&SAMPLES.map(Faulty::<' '>)), Ok(()));
    assert_fails(check_cost(&SAMPLES.map(Faulty::<'+'>)), "a sum is");
    assert_fails(check_cost(&SAMPLES.map(Faulty::<'f'>)), "`approx_f64`");
    assert_fails(check_cost(&SAMPLES.map(Faulty::<'b'>)), "`bucket`");
    assert_fails(check_cost(&SAMPLES.map(Faulty::<'k'>)), "`sort_key`");
    assert_fails(check_cost(&SAMPLES.map(Faulty::<'r'>)), "`rounded`");
}

/// Last in, first out, with the fault that the check should name.
struct Stack(Vec<(u32, Queued<u32>)>, &'static str);

impl OpenList<u32> for Stack {
    type Priority = u32;

    fn push(&mut self, priority: u32, queued: Queued<u32>) -> Result<(), SearchError> {
        let copies = match self.1 {
            "has lost" if self.0.len() == 100 => 0,
            "does not hold" => 2,
            _ => 1,
        };
        self.0.extend(vec![(priority, queued); copies]);
        Ok(())
    }
    fn pop(&mut self) -> Result<Option<(u32, Queued<u32>)>, SearchError> {
        Ok(self.0.pop())
    }
    fn bytes(&self) -> usize {
        usize::from(self.1 != "`bytes`")
    }
    fn pop_tie(&mut self, _: u32) -> Option<Queued<u32>> {
        self.0.pop_if(|_| self.1 == "`pop_tie`").map(|entry| entry.1)
    }
    fn prepare(&mut self, _: impl Fn(u32) -> bool) -> Result<bool, SearchError> {
        Ok(self.1 == "`prepare`")
    }
}

#[test]
fn each_fault_of_an_open_list_is_named() {
    let entries = [(1, 0), (2, 1), (7, 0)];
    assert_eq!(check_open_list_in_any_order(Stack(Vec::new(), ""), &entries), Ok(()));
    assert_fails(check_open_list(Stack(Vec::new(), ""), &entries), "while it holds an entry at");
    for fault in ["has lost", "does not hold", "`bytes`", "`pop_tie`", "`prepare`"] {
        assert_fails(check_open_list_in_any_order(Stack(Vec::new(), fault), &entries), fault);
    }
}
