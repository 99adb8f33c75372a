use std::fs;

use statewalk::SearchError::{InvalidCost, NoSolution, Stopped, Unsupported};
use statewalk::partition::{DistributedAStar, DistributedBfs, Transport};
use statewalk::{CancelToken, Limits, Search, SearchError, SearchStrategy, StopReason};

use super::disk::deep;
use super::ranks::{Rank, on_ranks};
use super::{large, layers};
use crate::graph::{Estimates, Graph, GraphReport, assert_same};

/// The report that all ranks agree on, of A* and then of breadth-first search.
fn run(count: usize, graph: &Graph, limits: impl Fn(usize) -> Limits + Sync) -> [GraphReport; 2] {
    let mut reports = on_ranks(count, |rank| {
        let strategies: [&dyn SearchStrategy<Graph>; 2] =
            [&DistributedAStar::new(rank, Estimates), &DistributedBfs::new(rank)];
        strategies.map(|strategy| Search::new(graph).limits(limits(rank.rank())).run(strategy))
    });
    for other in &reports[1..] {
        reports[0].iter().zip(other).for_each(|(first, other)| assert_same(first, other));
    }
    reports.swap_remove(0)
}

#[test]
fn every_rank_gets_the_best_solution_or_the_proof_that_there_is_none() {
    for (seed, count) in (1..=12).zip([1, 2, 3, 7].into_iter().cycle()) {
        let graph = Graph::random(20 * seed, [1, 9, 1 << 40][seed % 3]).erratic();
        let [a_star, bfs] = run(count, &graph, |_| large());
        assert_eq!(a_star.lower_bound, Some(graph.cheapest()));
        let [a_star, bfs] = [a_star, bfs].map(|report| report.result.unwrap());
        assert_eq!((a_star.verify(&graph), a_star.cost()), (Ok(()), graph.cheapest()));
        assert_eq!((bfs.verify(&graph), bfs.actions().len()), (Ok(()), graph.fewest_steps()));

        let states: u64 = layers(&graph).iter().sum();
        let [a_star, bfs] = run(count, &graph.unsolvable(), |_| large());
        assert_eq!((a_star.result, bfs.result), (Err(NoSolution), Err(NoSolution)));
        assert_eq!((bfs.stats.expanded, bfs.stats.peak_stored), (states, states));
        assert_eq!(a_star.stats.peak_stored, states);
        assert!(a_star.closest.is_some());
    }
}

#[test]
fn what_one_rank_meets_stops_all() {
    let graph = Graph::random(3000, 9).informed(|_, cost| cost / 4);
    let time = large().time(std::time::Duration::ZERO);
    let cases = [
        (large().expansions(40), StopReason::Expansions),
        (large().memory(3000), StopReason::Memory),
        (time, StopReason::Time),
    ];
    for (limits, reason) in cases {
        for report in run(3, &graph, |rank| if rank == 2 { limits.clone() } else { large() }) {
            assert_eq!(report.result, Err(Stopped(reason)));
            assert!(report.lower_bound.is_none_or(|bound| bound <= graph.cheapest()));
        }
    }
    for report in run(3, &Graph::new([(0, 1, 1), (1, 2, -1)], 2), |_| large()) {
        assert_eq!(report.result, Err(InvalidCost));
    }
    let bounded = |rank: &Rank| {
        let search = Search::new(&graph).max_cost(graph.cheapest() - 1);
        search.run(DistributedAStar::new(rank, Estimates)).stopped
    };
    assert_eq!(on_ranks(3, bounded), [Some(StopReason::Cost); 3]);
}

#[test]
fn ranks_with_different_problems_refuse_to_search() {
    let results = on_ranks(3, |rank| {
        let graph = Graph::grid(if rank.rank() == 1 { 4 } else { 5 });
        [
            DistributedAStar::new(rank, Estimates).solve(&graph),
            DistributedBfs::new(rank).solve(&graph),
        ]
    });
    for result in results.into_iter().flatten() {
        assert!(
            matches!(&result, Err(Unsupported(why)) if why.contains("16 states")),
            "{result:?}"
        );
    }
}

#[test]
fn a_failure_of_one_ranks_successors_near_the_start_cancels_all() {
    let results = on_ranks(2, |rank| {
        [true, false].map(|is_a_star| {
            let (token, fails) = (CancelToken::new(), rank.rank() == 1);
            let limits = large().cancel(token.clone());
            let graph = Graph::chain(100).hooked(move |_| !fails || (token.cancel(), false).1);
            let search = Search::new(&graph).limits(limits);
            match is_a_star {
                true => search.run(DistributedAStar::new(rank, Estimates)).result,
                false => search.run(DistributedBfs::new(rank)).result,
            }
        })
    });
    assert_eq!(results.concat(), vec![Err(Stopped(StopReason::Cancelled)); 4]);
}

#[test]
fn ranks_check_their_folder_and_their_steps_together() {
    let folder = tempfile::tempdir().unwrap();
    let cut = Graph::chain(100).hooked(|state| state != 80);
    let one_way = Graph::new(
        (0..100).flat_map(|at| [(at, at + 1, 1), (at + 1, at, 1)]).chain([(90, 70, 1)]),
        0,
    );
    on_ranks(3, |rank| {
        let count =
            |search: &DistributedBfs<'_>, graph: &Graph| search.count(graph, large(), |_, _| {});
        let says =
            |result: Result<_, SearchError>, words| result.unwrap_err().to_string().contains(words);
        let (whole, deep) = (Graph::chain(100), deep(400));
        let search = DistributedBfs::new(rank).folder(folder.path());
        assert_eq!(count(&search, &cut), Ok(vec![1; 81]));
        assert_eq!(count(&search.clone().resume().max_depth(90), &whole), Ok(vec![1; 91]));
        assert!(says(count(&search, &whole), "unfinished"));
        assert!(says(count(&search.clone().resume(), &cut), "depth 80 have changed"));
        assert_eq!(count(&search.resume(), &whole), Ok(vec![1; 101]));

        assert!(says(count(&DistributedBfs::new(rank).undirected(), &one_way), "at depth 90"));
        assert_eq!(count(&DistributedBfs::new(rank), &deep), Ok(layers(&deep)));
    });
}

#[test]
fn a_count_resumes_from_the_last_layer_that_all_ranks_have() {
    let (graph, folder) = (Graph::grid(6), tempfile::tempdir().unwrap());
    let count = |ranks, depth| {
        on_ranks(ranks, |rank| {
            let search = DistributedBfs::new(rank).folder(folder.path()).resume().max_depth(depth);
            search.count(&graph, large(), |_, _| {})
        })
    };
    let behind = folder.path().join("statewalk-1.counts");
    count(3, 3);
    let earlier = fs::read(&behind).unwrap();
    count(3, 4);
    fs::remove_file(&behind).unwrap();
    assert!(count(3, 99).into_iter().all(|it| it.unwrap_err().to_string().contains("another's 0")));
    fs::write(&behind, earlier).unwrap();
    fs::remove_file(folder.path().join("statewalk-1.layer-4")).unwrap();

    assert!(count(2, 99).into_iter().all(|it| it.unwrap_err().to_string().contains("3 ranks")));
    assert_eq!(count(3, 99), vec![Ok(layers(&graph)); 3]);
}
