//! What the monitor does for strategies from outside the crate. `Naive` is also in the list of
//! subjects, so that the whole contract is shown to be within a short strategy's reach.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use statewalk::SearchError::{CostOverflow, InvalidCost, NoSolution, Stopped};
use statewalk::heuristic::Zero;
use statewalk::space::{Child, Order};
use statewalk::{
    Beam, BestFirst, CancelToken, Cost, Event, Limits, Monitor, Outcome, Problem, Progress, Search,
    SearchError, SearchResult, SearchStrategy, Solution, StopReason, UniformCost, problem,
};

use crate::graph::{Estimates, Graph, GraphReport};

/// Breadth-first search as a user would write it.
pub struct Naive;

impl<P: Problem> SearchStrategy<P> for Naive {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (mut seen, mut nodes) = (HashSet::new(), Vec::new());
        for start in monitor.starts(problem)? {
            monitor.report_start(&start, None);
            if seen.insert(start.clone()) {
                nodes.push((start, P::Cost::ZERO, None));
            }
        }
        let mut next = 0;
        while let Some((state, g, _)) = nodes.get(next).cloned() {
            if problem.is_goal(&state) {
                let mut steps = Vec::new();
                while let (state, g, Some((parent, action))) = nodes[next].clone() {
                    steps.push((action, state, g));
                    next = parent;
                }
                return Ok(Solution::new(nodes[next].0.clone(), steps.into_iter().rev()));
            }
            let bytes = size_of_val(&nodes[0]) + 2 * problem.heap_bytes(&state);
            let mut children = Vec::new();
            monitor.expand(problem, &state, g, None, |action, child, g| {
                children.push((action, child, g));
            })?;
            for (action, child, g) in children {
                let is_new = seen.insert(child.clone());
                let outcome = if is_new { Outcome::New } else { Outcome::Duplicate };
                monitor.report_child(&state, &action, &child, g, None, outcome);
                monitor.report_memory(seen.len() * bytes)?;
                nodes.extend(is_new.then_some((child, g, Some((next, action)))));
            }
            next += 1;
            monitor.report_size(nodes.len() - next, nodes.len());
            monitor.report_memory(nodes.len() * bytes)?;
        }
        Err(monitor.exhausted())
    }
}

/// A function as a strategy.
pub struct FromFn<F>(pub F);

impl<F> SearchStrategy<Graph> for FromFn<F>
where
    F: Fn(&Graph, &mut Monitor<'_, Graph>) -> SearchResult<Graph>,
{
    fn run(&self, graph: &Graph, monitor: &mut Monitor<'_, Graph>) -> SearchResult<Graph> {
        self.0(graph, monitor)
    }
}

fn run(
    graph: &Graph,
    limits: Limits,
    strategy: impl Fn(&mut Monitor<'_, Graph>) -> SearchResult<Graph>,
) -> GraphReport {
    let strategy = FromFn(|_: &Graph, monitor: &mut Monitor<'_, Graph>| strategy(monitor));
    Search::new(graph).limits(limits).run(strategy)
}

#[test]
fn a_careless_strategy_is_held_to_what_the_monitor_saw() {
    let careless = |cost, result: SearchResult<Graph>| {
        let graph = Graph::new([(0, 1, cost)], 1);
        let report = run(&graph, Limits::new(), |monitor| {
            _ = monitor.expand(&graph, &0, 1, None, |_, _, _| {});
            result.clone()
        });
        report.result
    };
    assert_eq!(careless(1, Err(NoSolution)), Err(NoSolution));
    assert_eq!(careless(i64::MAX - 1, Err(NoSolution)), Err(CostOverflow));
    assert_eq!(careless(-1, Ok(Solution::new(0, []))), Err(InvalidCost));
    assert_eq!(careless(-1, Err(Stopped(StopReason::Time))), Err(InvalidCost));
}

#[test]
fn a_strategy_that_swallows_a_stop_cannot_claim_there_is_no_solution() {
    let graph = Graph::chain(1);
    let cases = [
        (Limits::new().expansions(0), StopReason::Expansions),
        (Limits::new().time(Duration::ZERO), StopReason::Time),
    ];
    for (limits, reason) in cases {
        let report = run(&graph, limits, |monitor| {
            _ = monitor.expand(&graph, &0, 0, None, |_, _, _| {});
            Err(monitor.exhausted())
        });
        assert_eq!(report.result, Err(Stopped(reason)));
    }
}

#[test]
fn what_a_strategy_reports_reaches_the_report() {
    let (graph, path) = (Graph::chain(1), Solution::new(0, [(0, 1, 1)]));
    let limits = Limits::new().memory(100).time(Duration::from_secs(3600));
    let report = run(&graph, limits, |monitor| {
        assert_eq!((monitor.memory_limit(), monitor.is_observed()), (Some(100), false));
        assert!(monitor.time_left().is_some_and(|left| left > Duration::from_secs(3000)));
        [3, 5, 4].into_iter().for_each(|bound| monitor.report_lower_bound(bound));
        [(2, 9), (6, 7)].into_iter().for_each(|(open, stored)| monitor.report_size(open, stored));
        assert_eq!(monitor.report_memory(101), Err(Stopped(StopReason::Memory)));
        monitor.report_memory(100)?;
        monitor.report_memory(20)?;
        monitor.report_iteration(None);
        monitor.report_closest(path.clone());
        monitor.report_dropped(StopReason::Pruned);
        Err(monitor.exhausted())
    });
    assert_eq!((report.stopped, report.lower_bound), (Some(StopReason::Pruned), Some(5)));
    assert_eq!(report.closest.as_ref(), Some(&path));
    let stats = report.stats;
    assert_eq!(
        [stats.peak_open, stats.peak_stored, stats.peak_bytes, stats.iterations],
        [6, 9, 100, 1]
    );

    let report = run(&graph, Limits::new(), |monitor| {
        assert_eq!((monitor.memory_limit(), monitor.time_left()), (None, None));
        monitor.report_closest(path.clone());
        monitor.report_stopped(StopReason::Time);
        Ok(path.clone())
    });
    assert_eq!((report.result, report.stopped), (Ok(path), Some(StopReason::Time)));
    assert_eq!(report.closest, None);
}

#[test]
fn a_strategy_can_hand_its_monitor_to_another_on_a_wrapped_problem() {
    /// Uniform-cost search that keeps off one state.
    struct Avoiding(usize);

    impl SearchStrategy<Graph> for Avoiding {
        fn run(&self, graph: &Graph, monitor: &mut Monitor<'_, Graph>) -> SearchResult<Graph> {
            let steps = |state: &usize| {
                let mut steps = Vec::new();
                graph.successors(state, |action, child, cost| steps.push((action, child, cost)));
                steps.into_iter().filter(|step| step.1 != self.0)
            };
            let wrapped = problem::from_fn(0, steps, |state| graph.is_goal(state));
            UniformCost::new().run(&wrapped, monitor)
        }
    }

    let graph = Graph::new([(0, 1, 1), (1, 3, 1), (0, 2, 5), (2, 3, 5)], 3);
    let mut expanded = 0;
    let search = Search::new(&graph).observer(|event| {
        expanded += u64::from(matches!(event, Event::Expanded { .. }));
    });
    let report = search.run(Avoiding(1));
    assert_eq!((report.result.unwrap().cost(), report.stats.expanded, expanded), (10, 2, 2));
    let limited = Search::new(&graph).limits(Limits::new().expansions(1)).run(Avoiding(1));
    assert_eq!(limited.stopped, Some(StopReason::Expansions));
}

#[test]
fn workers_add_to_the_counts_and_share_the_limit_on_expansions() {
    let graph = Graph::chain(2);
    let report = run(&graph, Limits::new().expansions(101), |monitor| {
        monitor.expand(&graph, &0, 0, None, |_, _, _| {})?;
        thread::scope(|scope| {
            for mut worker in [monitor.worker(), monitor.worker()] {
                scope.spawn(move || (0..40).for_each(|_| worker.count(1, 3).unwrap()));
            }
        });
        assert_eq!((monitor.stats().expanded, monitor.stats().generated), (81, 241));
        let mut worker = monitor.worker();
        assert_eq!((worker.expansions_left(), worker.count(19, 0)), (20, Ok(())));
        assert_eq!(worker.count(1, 0), Err(StopReason::Expansions));
        monitor.expand(&graph, &1, 1, None, |_, _, _| {})?;
        Err(monitor.exhausted())
    });
    assert_eq!((report.stopped, report.stats.expanded), (Some(StopReason::Expansions), 101));
}

#[test]
fn workers_and_long_work_see_the_clock_and_the_token() {
    let token = CancelToken::new();
    token.cancel();
    let cases = [
        (Limits::new().time(Duration::ZERO), StopReason::Time),
        (Limits::new().cancel(token), StopReason::Cancelled),
    ];
    for (limits, reason) in cases {
        let report = run(&Graph::chain(1), limits, |monitor| {
            assert_eq!(monitor.worker().count(4, 9), Err(reason));
            monitor.check()?;
            Ok(Solution::new(0, []))
        });
        assert_eq!((report.result, report.stats.expanded), (Err(Stopped(reason)), 4));
    }
}

#[test]
fn a_limit_met_anywhere_keeps_a_search_from_claiming_there_is_no_solution() {
    type Meet = fn(&Graph, &mut Monitor<'_, Graph>);
    let (memory, time) = (Limits::new().memory(10), Limits::new().time(Duration::ZERO));
    let cases: [(&Limits, Meet, StopReason); 7] = [
        (&memory, |_, monitor| _ = monitor.report_memory(11), StopReason::Memory),
        (&memory, |_, monitor| _ = monitor.worker().report_memory(11), StopReason::Memory),
        (&time, |_, monitor| _ = monitor.check(), StopReason::Time),
        (&time, |_, monitor| _ = monitor.worker().check(), StopReason::Time),
        (&time, |_, monitor| _ = monitor.worker().count(0, 0), StopReason::Time),
        (&Limits::new().expansions(3), |_, it| _ = it.worker().count(3, 0), StopReason::Expansions),
        (&Limits::new(), |_, monitor| _ = monitor.worker().admit(1, 1, 1), StopReason::Cost),
    ];
    let graph = Graph::chain(1);
    for (limits, meet, reason) in cases {
        let report = run(&graph, limits.clone(), |monitor| {
            meet(&graph, monitor);
            assert_eq!(monitor.exhausted(), Stopped(reason));
            Err(NoSolution)
        });
        assert_eq!(report.result, Err(Stopped(reason)));
    }
}

#[test]
fn a_worker_expands_with_the_checks_of_the_monitor() {
    let expand = |cost, limits| {
        let graph = Graph::new([(0, 1, 2), (0, 2, cost)], 3);
        let strategy = FromFn(|graph: &Graph, monitor: &mut Monitor<'_, Graph>| {
            let (mut worker, bound, mut costs) =
                (monitor.worker(), monitor.cost_bound(), Vec::new());
            for _ in 0..2 {
                worker.expand(graph, &0, 1, bound, |_, _, g| costs.push(g))?;
            }
            assert_eq!(costs.contains(&(1 + cost.min(99))), cost < 9);
            Err(NoSolution)
        });
        let report = Search::new(&graph).limits(limits).max_cost(9).run(strategy);
        (report.result.unwrap_err(), report.stats.expanded, report.stats.generated)
    };
    assert_eq!(expand(8, Limits::new()), (NoSolution, 2, 4));
    assert_eq!(expand(8, Limits::new().expansions(2)), (NoSolution, 2, 4));
    assert_eq!(expand(8, Limits::new().expansions(1)), (Stopped(StopReason::Expansions), 1, 2));
    assert_eq!(expand(9, Limits::new()), (Stopped(StopReason::Cost), 2, 4));
    assert_eq!(expand(i64::MAX, Limits::new()), (CostOverflow, 2, 4));
    assert_eq!(expand(-1, Limits::new()), (InvalidCost, 1, 2));
}

#[test]
fn workers_share_the_memory_limit_for_as_long_as_they_live() {
    let report = run(&Graph::chain(1), Limits::new().memory(100), |monitor| {
        monitor.report_memory(10)?;
        let (mut first, mut second) = (monitor.worker(), monitor.worker());
        assert_eq!((first.report_memory(60), second.report_memory(30)), (Ok(()), Ok(())));
        assert_eq!(second.report_memory(31), Err(StopReason::Memory));
        assert!(monitor.report_memory(11).is_err());
        drop(first);
        assert_eq!(second.report_memory(90), Ok(()));
        Err(NoSolution)
    });
    assert_eq!(report.stats.peak_bytes, 100);
}

#[test]
fn a_complete_search_after_a_beam_can_say_that_its_proof_stands() {
    let graph = Graph::grid(4).unsolvable();
    for (forgets, expected) in [(false, Stopped(StopReason::Pruned)), (true, NoSolution)] {
        let report = run(&graph, Limits::new(), |monitor| {
            assert!(Beam::new(Estimates, 1).run(&graph, monitor).is_err());
            if forgets {
                monitor.forget_dropped();
            }
            UniformCost::new().run(&graph, monitor)
        });
        assert_eq!(report.result, Err(expected));
    }
}

#[test]
fn what_a_worker_drops_after_the_monitor_forgot_counts_again() {
    let report = run(&Graph::chain(1), Limits::new(), |monitor| {
        let mut worker = monitor.worker();
        worker.admit(1, 1, 1)?;
        monitor.forget_dropped();
        assert_eq!(monitor.exhausted(), NoSolution);
        worker.admit(1, 1, 1)?;
        Err(NoSolution)
    });
    assert_eq!(report.result, Err(Stopped(StopReason::Cost)));
}

/// An order of a user's own, which takes the highest state first, counting down from a constant.
struct HighestFirst(i64);

impl Order<Graph> for HighestFirst {
    type Priority = i64;

    fn priority(
        &mut self,
        child: &mut Child<'_, usize, usize, i64>,
    ) -> Result<Option<i64>, SearchError> {
        Ok(Some(self.0 - *child.state() as i64))
    }
}

#[test]
fn an_order_of_ones_own_is_followed_and_a_negative_priority_is_refused() {
    let graph = Graph::new([(0, 1, 1), (0, 2, 5), (1, 3, 1), (2, 3, 5)], 3);
    let solve = |constant| {
        let mut progress = Progress::new(&Limits::new(), i64::MAX);
        let result = progress.run(|monitor| {
            BestFirst::new(&graph, Zero, HighestFirst(constant), monitor)?.run(monitor)
        });
        progress.report(result)
    };
    let report = solve(3);
    assert_eq!((report.result.unwrap().states(), report.lower_bound), (&[0, 2, 3][..], Some(1)));
    assert!(
        matches!(solve(1).result, Err(SearchError::Unsupported(why)) if why.contains("priority -1"))
    );
}
