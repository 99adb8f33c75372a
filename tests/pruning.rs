//! Move pruning loses no solution in any strategy, and the test kit finds pruning that would.

#[path = "support/twisty.rs"]
mod twisty;

use std::cell::Cell;

use statewalk::heuristic::{self, Zero};
use statewalk::npuzzle::{Goal, NPuzzle};
use statewalk::testing::{Checker, as_if_large};
use statewalk::{
    AStar, AStarIdaStar, BranchAndBound, Event, Heuristic, IdaStar, IterativeDeepening, Limits,
    Problem, Rbfs, Search, SearchError, SearchStrategy, StopReason, grid,
};
use twisty::{CubeTables, Gaps, Pancakes, PocketCube};

type Rule = fn(usize, usize) -> bool;

/// Each step adds its own amount on a dial, so all steps commute and many paths lead to each state.
struct Dial {
    size: u32,
    /// The amount and the cost of each step.
    steps: Vec<(u32, u32)>,
    goal: u32,
    /// Whether the second step may follow the first.
    onward: Rule,
    canonical: Rule,
    claims_step_back: bool,
}

impl Dial {
    fn random(seed: u32) -> Self {
        let noise = |salt: u32| {
            (seed * 31 + salt).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b)
                >> 9
        };
        let size = 5 + noise(0) % 60;
        let steps = Vec::from_iter((1..5).map(|step| (noise(step) % size, noise(step + 9) % 4)));
        let (onward, canonical): (Rule, Rule) = (|last, next| last <= next, |_, _| true);
        Self {
            size,
            steps,
            goal: noise(7) % (size + 3),
            onward,
            canonical,
            claims_step_back: false,
        }
    }

    fn emit(
        &self,
        state: u32,
        allows: impl Fn(usize) -> bool,
        mut emit: impl FnMut(usize, u32, u32),
    ) {
        // The steps that allow the fewest others come first, so their paths are the ones kept.
        for (step, &(amount, cost)) in self.steps.iter().enumerate().rev().filter(|it| allows(it.0))
        {
            emit(step, (state + amount) % self.size, cost);
        }
    }
}

impl Problem for Dial {
    type State = u32;
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<u32> {
        vec![0]
    }
    fn is_goal(&self, &state: &u32) -> bool {
        state == self.goal
    }
    fn successors(&self, &state: &u32, emit: impl FnMut(usize, u32, u32)) {
        self.emit(state, |_| true, emit);
    }
    fn onward_successors(
        &self,
        &state: &u32,
        &last: &usize,
        emit: impl FnMut(usize, u32, u32),
    ) -> bool {
        self.emit(state, |next| (self.onward)(last, next), emit);
        true
    }
    fn canonical_successors(
        &self,
        &state: &u32,
        last: Option<&usize>,
        emit: impl FnMut(usize, u32, u32),
    ) {
        self.emit(state, |next| last.is_none_or(|&last| (self.canonical)(last, next)), emit);
    }
    fn prunes_only_step_back(&self) -> bool {
        self.claims_step_back
    }
}

#[test]
fn pruning_loses_no_solution_beside_a_table_or_threads() {
    let cheapest: &[&dyn SearchStrategy<Dial>] = &[
        &IdaStar::new(Zero),
        &AStarIdaStar::new(Zero).max_stored(4),
        &Rbfs::new(Zero),
        &BranchAndBound::new(Zero),
        #[cfg(feature = "parallel")]
        &statewalk::ParallelIdaStar::new(Zero).threads(2),
        #[cfg(feature = "parallel")]
        &statewalk::ParallelAStar::new(Zero).threads(2),
    ];
    let shortest: &[&dyn SearchStrategy<Dial>] = &[
        &IterativeDeepening::new(),
        #[cfg(feature = "parallel")]
        &statewalk::ParallelBfs::new().threads(2),
    ];
    for dial in (0..400).map(Dial::random) {
        let cost = AStar::new(Zero).solve(&dial).map(|it| it.cost());
        let steps = statewalk::Bfs::new().solve(&dial).map(|it| it.actions().len());
        for limits in [Limits::new(), as_if_large(Limits::new())] {
            let search = || Search::new(&dial).limits(limits.clone());
            for (number, strategy) in cheapest.iter().enumerate() {
                assert_eq!(search().run(strategy).result.map(|it| it.cost()), cost, "{number}");
            }
            for strategy in shortest {
                assert_eq!(search().run(strategy).result.map(|it| it.actions().len()), steps);
            }
        }
    }
}

/// Checks the cost, and that an observer changes nothing and sees every child that is counted.
fn assert_observed_alike<P: Problem<Action = impl PartialEq + Clone, Cost = u32>>(
    problem: &P,
    strategy: &dyn SearchStrategy<P>,
    cost: u32,
) {
    let mut generated = 0;
    let count = |event: Event<'_, _, _, _>| {
        generated += u64::from(matches!(event, Event::Generated { .. }))
    };
    let observed = Search::new(problem).observer(count).run(strategy);
    let plain = Search::new(problem).run(strategy);
    assert!(plain.result == observed.result);
    assert_eq!(plain.result.map(|it| it.cost()), Ok(cost));
    assert_eq!((plain.stats.expanded, plain.stats.generated), (observed.stats.expanded, generated));
    assert_eq!(plain.stats.peak_stored, observed.stats.peak_stored);
}

#[test]
fn an_observer_changes_no_count_of_a_pruned_search() {
    let tables = CubeTables::new();
    for seed in 0..8 {
        let (cube, stack) =
            (PocketCube::scrambled(&tables, 30, seed), Pancakes::<17>::shuffled(seed));
        let turns = AStar::new(&tables).solve(&cube).unwrap().cost();
        assert_observed_alike(&cube, &IdaStar::new(&tables), turns);
        assert_observed_alike(&cube, &Rbfs::new(&tables), turns);
        assert_observed_alike(&cube, &BranchAndBound::new(&tables).first_bound(11), turns);
        let flips = AStar::new(Gaps).solve(&stack).unwrap().cost();
        assert_observed_alike(&stack, &IdaStar::new(Gaps), flips);
    }
}

#[test]
fn no_face_is_turned_twice_running() {
    let tables = CubeTables::new();
    let cube = PocketCube::scrambled(&tables, 30, 1);
    let stats = Search::new(&cube).run(IdaStar::new(&tables)).stats;
    assert_eq!(stats.generated, 6 * stats.expanded + 3 * stats.iterations);
}

#[cfg(feature = "parallel")]
#[test]
fn threads_prune_the_top_of_the_tree_too() {
    let tables = CubeTables::new();
    let cube = PocketCube::scrambled(&tables, 30, 1);
    let search = || Search::new(&cube).max_cost(5).limits(as_if_large(Limits::new()));
    let stats = search().run(statewalk::ParallelIdaStar::new(Zero).threads(8)).stats;
    assert_eq!(stats.generated, 6 * stats.expanded + 3 * stats.iterations);
}

#[test]
fn most_children_that_are_cut_off_are_never_built() {
    /// `estimate_child` is called once for each child that was built.
    struct Counting(Cell<u64>);
    type Stack = [u8; 31];

    impl Heuristic<Pancakes<31>> for Counting {
        fn estimate(&self, problem: &Pancakes<31>, stack: &Stack) -> u32 {
            Gaps.estimate(problem, stack)
        }
        fn estimate_step(
            &self,
            problem: &Pancakes<31>,
            stack: &Stack,
            h: u32,
            count: &usize,
        ) -> Option<u32> {
            Gaps.estimate_step(problem, stack, h, count)
        }
        fn estimate_child(
            &self,
            problem: &Pancakes<31>,
            _: &Stack,
            _: u32,
            _: &usize,
            child: &Stack,
        ) -> u32 {
            self.0.set(self.0.get() + 1);
            Gaps.estimate(problem, child)
        }
    }

    let (built, mut generated) = (Counting(Cell::new(0)), 0);
    for stack in (0..4).map(Pancakes::<31>::shuffled) {
        let early = Search::new(&stack).run(IdaStar::new(heuristic::Consistent(&built)));
        let late =
            heuristic::from_fn(|problem: &Pancakes<31>, stack| Gaps.estimate(problem, stack));
        let late = Search::new(&stack).run(IdaStar::new(late));
        assert_eq!((early.result, early.stats.generated), (late.result, late.stats.generated));
        generated += early.stats.generated;
    }
    assert!(4 * built.0.get() < generated, "{:?} of {generated}", built.0);
}

#[test]
fn a_first_bound_keeps_solutions_up_to_it() {
    let stack = Pancakes::<9>::shuffled(1);
    let flips = AStar::new(Gaps).solve(&stack).unwrap().cost();
    let within = |bound| Search::new(&stack).run(BranchAndBound::new(Gaps).first_bound(bound));
    assert_eq!(within(flips).result.unwrap().cost(), flips);
    let report = within(flips - 1);
    assert_eq!(report.result, Err(SearchError::Stopped(StopReason::Cost)));
    assert_eq!(report.lower_bound, Some(flips));

    let line = statewalk::problem::from_edges(0, |&x| [(x + 1, 1.0)], |&x| x == 2);
    for bound in [-1.0, f64::NAN] {
        let result = BranchAndBound::new(Zero).first_bound(bound).solve(&line);
        assert_eq!(result, Err(SearchError::InvalidCost));
    }
}

#[test]
fn the_kit_passes_sound_pruning() {
    (0..50).for_each(|seed| Checker::new(&Dial::random(seed)).well_formed().unwrap());
    let tables = CubeTables::new();
    Checker::new(&PocketCube::scrambled(&tables, 9, 1)).max_states(300).well_formed().unwrap();
    let stack = Pancakes::<6>::shuffled(1);
    assert_eq!(
        (Checker::new(&stack).well_formed(), Checker::new(&stack).incremental(Gaps)),
        (Ok(()), Ok(()))
    );
    let puzzle = NPuzzle::new("4 1 2/5 0 3".parse().unwrap(), Goal::BlankLast.board(2, 3).unwrap());
    Checker::new(&puzzle.unwrap()).well_formed().unwrap();
    let map = grid::Grid::new(20, 20, |(x, y)| (x * 7 + y * 13) % 11 != 3).unwrap();
    let trip = map.trip((0, 0), (19, 18)).unwrap();
    for states in [50, 1000] {
        Checker::new(&trip).max_states(states).well_formed().unwrap();
    }
}

#[test]
fn the_kit_finds_pruning_that_loses_paths() {
    let sound = || Dial { size: 97, steps: vec![(1, 1), (10, 1), (11, 3)], ..Dial::random(0) };
    let cases = [
        (Dial { onward: |_, _| false, ..sound() }, "`onward_successors` prunes"),
        // Both orders of two steps that commute.
        (Dial { onward: |last, next| last == next, ..sound() }, "`onward_successors` prunes"),
        // The last step is never the cheapest way, but it can be the shortest.
        (Dial { onward: |_, next| next != 2, ..sound() }, "`onward_successors` prunes"),
        (Dial { claims_step_back: true, ..sound() }, "`prunes_only_step_back`"),
        (Dial { canonical: |_, _| false, ..sound() }, "`canonical_successors` can lose"),
        (
            Dial { canonical: |last, next| last == next, ..sound() },
            "`canonical_successors` can lose",
        ),
    ];
    Checker::new(&sound()).well_formed().unwrap();
    for (dial, words) in cases {
        let failure = Checker::new(&dial).well_formed().unwrap_err().to_string();
        assert!(failure.contains(words), "{failure}");
    }
}

#[test]
fn the_kit_finds_a_filter_that_stops_at_its_first_refusal_or_asks_about_another_step() {
    struct Hasty;
    impl Problem for Hasty {
        type State = u8;
        type Action = u8;
        type Cost = u32;

        fn starts(&self) -> Vec<u8> {
            vec![0]
        }
        fn is_goal(&self, &state: &u8) -> bool {
            state == 4
        }
        fn successors(&self, state: &u8, emit: impl FnMut(u8, u8, u32)) {
            self.filtered_successors(state, &0, |_, _| true, emit);
        }
        fn filtered_successors(
            &self,
            state: &u8,
            _: &u8,
            keep: impl Fn(&u8, u32) -> bool,
            mut emit: impl FnMut(u8, u8, u32),
        ) -> bool {
            let steps = (1..3).take_while(|step| keep(&(step - 1), 1));
            steps.for_each(|step| emit(step, (state + step) % 5, 1));
            true
        }
    }
    let failure = Checker::new(&Hasty).well_formed().unwrap_err().to_string();
    assert!(failure.contains("that `keep` refuses"), "{failure}");

    impl Heuristic<Hasty> for Hasty {
        fn estimate(&self, _: &Hasty, &state: &u8) -> u32 {
            state.into()
        }
        fn estimate_step(&self, _: &Hasty, state: &u8, _: u32, step: &u8) -> Option<u32> {
            Some(((state + step) % 5).into())
        }
    }
    let failure = Checker::new(&Hasty).incremental(Hasty).unwrap_err().to_string();
    assert!(failure.contains("a wrong action"), "{failure}");
}

#[test]
fn the_kit_finds_a_wrong_early_estimate() {
    struct Stale;

    impl Heuristic<Pancakes<6>> for Stale {
        fn estimate(&self, problem: &Pancakes<6>, stack: &[u8; 6]) -> u32 {
            Gaps.estimate(problem, stack)
        }
        fn estimate_step(&self, _: &Pancakes<6>, _: &[u8; 6], h: u32, _: &usize) -> Option<u32> {
            Some(h)
        }
    }

    let failure = Checker::new(&Pancakes::<6>::shuffled(1)).incremental(Stale).unwrap_err();
    assert!(failure.to_string().contains("`estimate_step` gives"), "{failure}");
}
