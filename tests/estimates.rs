//! How often strategies call a heuristic: kept estimates, batches and lazy evaluation.

use std::collections::HashSet;
use std::sync::Mutex;

use statewalk::heuristic::{self, Expensive, Max, Sum, Zero};
use statewalk::{
    AStar, AStarIdaStar, AnytimeAStar, Beam, BidirectionalAStar, Focal, Greedy, Heuristic, IdaStar,
    IterativeDeepening, Limits, Problem, Report, Reversible, Search, SearchError, SearchStrategy,
    StopReason, UniformCost, problem,
};

/// A square of cells with uneven costs, so that cheaper paths are often found late.
#[derive(Clone, Copy)]
struct Field {
    side: u32,
    start: (u32, u32),
    goal: (u32, u32),
}

const FIELD: Field = Field::new(12);

impl Field {
    const fn new(side: u32) -> Self {
        Self { side, start: (0, 0), goal: (side - 1, side - 1) }
    }
}

impl Problem for Field {
    type State = (u32, u32);
    type Action = (i32, i32);
    type Cost = u32;

    fn starts(&self) -> Vec<(u32, u32)> {
        vec![self.start]
    }

    fn is_goal(&self, cell: &(u32, u32)) -> bool {
        *cell == self.goal
    }

    fn successors(&self, &(x, y): &(u32, u32), mut emit: impl FnMut((i32, i32), (u32, u32), u32)) {
        for step in [(-1, 0), (0, -1), (1, 0), (0, 1), (1, 1), (-1, -1)] {
            let to = (x.wrapping_add_signed(step.0), y.wrapping_add_signed(step.1));
            if to.0 < self.side && to.1 < self.side {
                emit(step, to, 3 + ((x + to.0) * 7 + (y + to.1).pow(2)) % 11);
            }
        }
    }
}

impl Reversible for Field {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        Self { start: self.goal, goal: self.start, ..*self }
    }
}

/// An inconsistent heuristic that records the states of each call.
#[derive(Default)]
struct Logged {
    calls: Mutex<Vec<Vec<(u32, u32)>>>,
    batch_size: usize,
    is_expensive: bool,
    has_dead_ends: bool,
    preferred: Option<(i32, i32)>,
}

impl Logged {
    fn count(&self) -> u64 {
        self.calls.lock().unwrap().concat().len() as u64
    }

    fn repeats(&self) -> u64 {
        self.count()
            - HashSet::<_>::from_iter::<Vec<_>>(self.calls.lock().unwrap().concat()).len() as u64
    }
}

impl Heuristic<Field> for Logged {
    fn estimate(&self, field: &Field, cell: &(u32, u32)) -> u32 {
        let mut estimates = [0];
        self.estimate_batch(field, &[cell], &mut estimates);
        estimates[0]
    }

    fn estimate_and_prefer(
        &self,
        field: &Field,
        cell: &(u32, u32),
        preferred: &mut Vec<(i32, i32)>,
    ) -> u32 {
        preferred.extend(self.preferred);
        self.estimate(field, cell)
    }

    fn estimate_batch(&self, field: &Field, cells: &[&(u32, u32)], estimates: &mut [u32]) {
        assert!((1..=self.batch_size.max(1)).contains(&cells.len()));
        assert_eq!(cells.len(), estimates.len());
        self.calls.lock().unwrap().push(cells.iter().copied().copied().collect());
        for (&&(x, y), estimate) in cells.iter().zip(estimates) {
            let distance = x.abs_diff(field.goal.0).max(y.abs_diff(field.goal.1));
            let is_dead_end = self.has_dead_ends && x % 4 == 1 && y % 4 == 2;
            *estimate = if is_dead_end { u32::MAX } else { distance * (1 + (x + 2 * y) % 3) };
        }
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn is_expensive(&self) -> bool {
        self.is_expensive
    }
}

type Make = for<'a> fn(&'a Logged) -> Box<dyn SearchStrategy<Field> + 'a>;

/// The strategies that always keep estimates.
const KEEPING: [Make; 5] = [
    |h| Box::new(Greedy::new(h)),
    |h| Box::new(Greedy::new(h).lazy()),
    |h| Box::new(Beam::new(h, usize::MAX)),
    |h| Box::new(Focal::new(h, 1.5)),
    |h| Box::new(Focal::new(Zero, 1.5).prefer(h)),
];

/// Those that keep the estimates of an expensive heuristic.
const A_STARS: [Make; 4] = [
    |h| Box::new(AStar::new(h)),
    |h| Box::new(AStar::new(h).weight(1.5)),
    |h| Box::new(AnytimeAStar::new(h)),
    |h| Box::new(AStarIdaStar::new(h)),
];

fn run(make: Make, heuristic: &Logged) -> Report<(u32, u32), (i32, i32), u32> {
    let report = Search::new(&FIELD).run(make(heuristic));
    assert_eq!(report.result.as_ref().unwrap().verify(&FIELD), Ok(()));
    report
}

#[test]
fn every_estimate_is_counted_with_or_without_an_observer() {
    let others: [Make; _] = [
        |h| Box::new(statewalk::AnytimeBeam::new(h)),
        |h| Box::new(statewalk::Rbfs::new(h)),
        |h| Box::new(statewalk::Fringe::new(h)),
        |h| Box::new(Beam::new(h, 3)),
        |h| Box::new(Focal::new(h, 1.5).prefer(h)),
        |h| Box::new(IdaStar::new(h)),
        |h| Box::new(AStarIdaStar::new(h).max_stored(40)),
        |h| Box::new(BidirectionalAStar::new(h, h)),
        |_| Box::new(UniformCost::new()),
        |_| Box::new(IterativeDeepening::new()),
    ];
    let field = Field::new(6);
    for make in KEEPING[..4].iter().chain(&A_STARS).chain(&others) {
        for (batch_size, is_expensive) in [(1, false), (1, true), (4, true)] {
            let heuristic = Logged { batch_size, is_expensive, ..Logged::default() };
            let estimated = Search::new(&field).run(make(&heuristic)).stats.estimated;
            assert_eq!(estimated, heuristic.count());
            let observed = Search::new(&field).observer(|_| {}).run(make(&heuristic));
            assert_eq!(observed.stats.estimated, estimated);
        }
    }
}

#[cfg(all(feature = "parallel", feature = "proptest"))]
#[test]
fn the_estimates_of_all_threads_are_counted() {
    use statewalk::testing::as_if_large;

    let cases: [(Make, u32); 2] = [
        (|h| Box::new(statewalk::ParallelAStar::new(h).threads(2)), 14),
        (|h| Box::new(statewalk::ParallelIdaStar::new(h).threads(2)), 5),
    ];
    for ((make, side), is_expensive) in cases.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (field, heuristic) = (Field::new(side), Logged { is_expensive, ..Logged::default() });
        let report = Search::new(&field).limits(as_if_large(Limits::new())).run(make(&heuristic));
        assert_eq!(report.stats.estimated, heuristic.count());
        assert_eq!(report.result.unwrap().cost(), UniformCost::new().solve(&field).unwrap().cost());
    }
}

#[test]
fn only_a_star_estimates_a_stored_state_again() {
    for (strategies, repeats) in [(&KEEPING[..], false), (&A_STARS, true)] {
        for &make in strategies {
            let heuristic = Logged::default();
            drop(run(make, &heuristic));
            assert_eq!(heuristic.repeats() > 0, repeats);
        }
    }
}

#[test]
fn an_expensive_heuristic_sees_each_state_once_and_changes_no_search() {
    // A beam keeps no dead end beyond its depth.
    for (index, make) in KEEPING.into_iter().chain(A_STARS).enumerate() {
        for batch_size in [0, 1, 2, 64] {
            let plain = || Logged { has_dead_ends: index != 2, ..Logged::default() };
            let heuristic = Logged { batch_size, is_expensive: true, ..plain() };
            let (report, expected) = (run(make, &heuristic), run(make, &plain()));
            assert_eq!(heuristic.repeats(), 0);
            assert_eq!(report.result, expected.result);
            assert_eq!(report.stats.expanded, expected.stats.expanded);
        }
    }
}

#[test]
fn only_an_expensive_heuristic_makes_a_star_larger() {
    let field = Field::new(300);
    let plain = Search::new(&field).run(AStar::new(Zero)).stats;
    let keeping = Search::new(&field).run(AStar::new(Expensive(Zero))).stats;
    let extra = keeping.peak_bytes - plain.peak_bytes;
    assert!((4 * plain.peak_stored..8 * plain.peak_stored).contains(&extra), "{extra} {plain:?}");
}

#[test]
fn a_batch_holds_the_children_of_a_node_or_of_a_beam_s_depth() {
    let largest = |make: Make| {
        let heuristic = Logged { batch_size: 8, is_expensive: true, ..Logged::default() };
        drop(run(make, &heuristic));
        heuristic.calls.into_inner().unwrap().iter().map(Vec::len).max().unwrap()
    };
    assert!((3..=6).contains(&largest(|h| Box::new(AStar::new(h)))));
    assert_eq!(largest(|h| Box::new(Beam::new(h, 20))), 8);
}

#[test]
fn each_part_of_a_pair_gets_batches_of_its_own_size() {
    let [small, large] = [2, 3].map(|batch_size| Logged { batch_size, ..Logged::default() });
    let (cells, mut estimates) = ([&(0, 0), &(1, 0), &(9, 9)], [0; 3]);
    Sum(&small, &large).estimate_batch(&FIELD, &cells, &mut estimates);
    assert_eq!(estimates, [22, 44, 4]);
    Max(&large, &small).estimate_batch(&FIELD, &cells, &mut estimates);
    assert_eq!(estimates, [11, 22, 2]);
    assert_eq!([small, large].map(|it| it.calls.into_inner().unwrap().len()), [4, 2]);
}

#[test]
fn lazy_search_estimates_only_what_it_expands_and_follows_preferred_actions() {
    let lazy: Make = |h| Box::new(Greedy::new(h).lazy());
    let unguided = run(lazy, &Logged::default()).stats;
    assert_eq!(unguided.estimated, unguided.expanded + 1);
    let guided = run(lazy, &Logged { preferred: Some((1, 1)), ..Logged::default() });
    assert_eq!(guided.result.unwrap().actions(), [(1, 1); 11]);
    assert!(
        guided.stats.expanded < 16 && unguided.expanded > 30,
        "{:?} {unguided:?}",
        guided.stats
    );
}

#[test]
fn lazy_search_is_complete_whatever_is_preferred() {
    let unsolvable = Field { goal: (20, 20), ..FIELD };
    for preferred in [(-1, 0), (0, 1), (7, 7)].map(Some) {
        let heuristic = || Logged { preferred, has_dead_ends: true, ..Logged::default() };
        drop(run(|h| Box::new(Greedy::new(h).lazy()), &heuristic()));
        let report = Search::new(&unsolvable).run(Greedy::new(heuristic()).lazy());
        assert_eq!(report.result, Err(SearchError::NoSolution));
        assert_eq!((report.stats.estimated, report.stats.expanded), (144, 144 - 9));
    }
}

#[test]
fn a_stopped_lazy_search_reports_its_closest_state() {
    let heuristic = Logged { preferred: Some((1, 1)), ..Logged::default() };
    let search = Search::new(&FIELD).limits(Limits::new().expansions(3));
    let report = search.run(Greedy::new(heuristic).lazy());
    assert_eq!((report.stopped, report.lower_bound), (Some(StopReason::Expansions), Some(11)));
    assert!(report.closest.unwrap().actions().starts_with(&[(1, 1)]));
}

#[cfg(feature = "proptest")]
#[test]
fn the_test_kit_compares_batches_and_preferring_with_single_estimates() {
    struct Off(u32, u32);

    impl Heuristic<Field> for Off {
        fn estimate(&self, _: &Field, _: &(u32, u32)) -> u32 {
            0
        }
        fn estimate_batch(&self, _: &Field, _: &[&(u32, u32)], estimates: &mut [u32]) {
            estimates.fill(self.0);
        }
        fn estimate_and_prefer(&self, _: &Field, _: &(u32, u32), _: &mut Vec<(i32, i32)>) -> u32 {
            self.1
        }
    }

    let checker = statewalk::testing::Checker::new(&FIELD);
    checker
        .incremental(Logged { batch_size: 5, has_dead_ends: true, ..Logged::default() })
        .unwrap();
    for (heuristic, method) in [(Off(1, 0), "estimate_batch"), (Off(0, 1), "estimate_and_prefer")] {
        assert!(checker.incremental(heuristic).unwrap_err().to_string().contains(method));
    }
}

#[test]
fn a_beam_stops_looking_for_rare_duplicates_unless_estimates_are_expensive() {
    // Only the states that end in 00 and 01 share a child.
    let children = |&n: &u32| [(2 * n + u32::from(n % 100 == 0) * 2, 1), (2 * n + 1, 1)];
    let tree = problem::from_edges(1, children, |&n| n == 1 << 14);
    let zero = heuristic::from_fn(|_, _: &u32| 0);
    let plain = Search::new(&tree).run(Beam::new(zero, usize::MAX));
    let expensive = Search::new(&tree).run(Beam::new(Expensive(zero), usize::MAX));
    assert_eq!(plain.result, expensive.result);
    let saved = plain.stats.estimated - expensive.stats.estimated;
    assert!((1..plain.stats.estimated / 8).contains(&saved), "{saved}");

    // Here they are common, so every one is found.
    let heuristic = Logged::default();
    Beam::new(&heuristic, usize::MAX).solve(&Field::new(100)).unwrap();
    assert_eq!(heuristic.repeats(), 0);
}
