//! Limits that forks and workers share.

use statewalk::{Limits, Monitor, Progress, SearchStrategy, StopReason, UniformCost};

use crate::graph::Graph;

const LIMIT: u64 = 1000;

/// The expansions of `work` under a limit of `LIMIT`.
fn expanded_by(work: impl FnOnce(&Graph, &mut Monitor<'_, Graph>)) -> u64 {
    let graph = Graph::chain(9 * LIMIT as usize);
    let mut progress = Progress::new(&Limits::new().expansions(LIMIT), i64::MAX);
    let part = |monitor: &mut Monitor<'_, Graph>| {
        work(&graph, monitor);
        Ok(())
    };
    progress.run(part).unwrap();
    progress.stats().expanded
}

fn in_forks(monitor: &mut Monitor<'_, Graph>, mut part: impl FnMut(&mut Monitor<'_, Graph>)) {
    let mut forks = monitor.fork(2);
    forks.iter_mut().for_each(|fork| fork.run(&mut part));
    monitor.join(forks);
}

#[test]
fn nested_forks_spend_the_limit_once() {
    let expanded = expanded_by(|graph, monitor| {
        in_forks(monitor, |monitor| {
            in_forks(monitor, |monitor| {
                let result = UniformCost::new().run(graph, monitor);
                assert_eq!(result, Err(StopReason::Expansions.into()));
            });
        });
    });
    assert_eq!(expanded, LIMIT);
}

#[test]
fn a_worker_inside_a_fork_has_the_whole_limit() {
    let expanded = expanded_by(|graph, monitor| {
        in_forks(monitor, |monitor| {
            let mut worker = monitor.worker();
            while worker.expand(graph, &0, 0, i64::MAX, |_, _, _| {}).is_ok() {}
        });
    });
    assert_eq!(expanded, LIMIT);
}
