use std::fs;
use std::path::Path;

use statewalk::SearchError::{
    CostOverflow, InvalidCost, NoSolution, Stopped, Storage, Unsupported,
};
use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards};
use statewalk::{
    CancelToken, DiskBfs, Encode, Limits, Search, SearchError, SearchStrategy, StopReason,
};
use tempfile::tempdir;

use super::{large, layers};
use crate::graph::{Graph, noise};

fn count(search: &DiskBfs, graph: &Graph, limits: Limits) -> Result<Vec<u64>, SearchError> {
    let mut told = Vec::new();
    let counts = search.count(graph, limits, |depth, states| told.push((depth, states)))?;
    assert!(told.into_iter().eq(counts.iter().copied().enumerate()));
    Ok(counts)
}

fn names(folder: &Path) -> Vec<String> {
    let names =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, SearchError>, words: &str) {
    let says = matches!(&result, Err(Storage(why) | Unsupported(why)) if why.contains(words));
    assert!(says, "no {words:?} in {result:?}");
}

#[test]
fn directed_graphs_are_counted_and_solved_in_any_memory() {
    let mut many_starts = Graph::random(300, 9);
    many_starts.starts = vec![5, 9, 5];
    // The second limit holds a twentieth of the widest layer.
    let cases = [(many_starts, Limits::new()), (Graph::random(20_000, 9), large().memory(30_000))];
    for (graph, limits) in cases {
        let folder = tempdir().unwrap();
        let search = DiskBfs::new(folder.path().join("count"));
        assert_eq!(count(&search, &graph, limits.clone()), Ok(layers(&graph)));
        let search = DiskBfs::new(folder.path().join("path"));
        let solve = |graph, search| Search::new(graph).limits(limits.clone()).run(search);
        let solution = solve(&graph, search.clone()).result.unwrap();
        assert_eq!(
            (solution.verify(&graph), solution.actions().len()),
            (Ok(()), graph.fewest_steps())
        );

        let bounded = search.clone().max_depth(graph.fewest_steps() - 1);
        assert_eq!(solve(&graph, bounded).result, Err(Stopped(StopReason::Depth)));
        let mut no_goal = graph.clone();
        no_goal.goals.clear();
        assert_eq!(solve(&no_goal, search.resume()).result, Err(NoSolution));
    }
}

#[test]
fn an_undirected_count_keeps_two_layers_and_touches_no_other_file() {
    let (graph, folder) = (Graph::grid(9), tempdir().unwrap());
    fs::write(folder.path().join("layer-1"), "mine").unwrap();
    let search = DiskBfs::new(folder.path()).undirected();
    assert_eq!(count(&search.clone().max_depth(4), &graph, large()), Ok(vec![1, 2, 3, 4, 5]));
    let own = ["counts", "layer-3", "layer-4", "lock"].map(|name| format!("statewalk-0.{name}"));
    assert_eq!(names(folder.path())[1..], own);

    // The limit is enough only for the states from depth 4 on.
    let rest = large().expansions(81 - 10);
    assert_eq!(count(&search.clone().resume(), &graph, rest.clone()), Ok(layers(&graph)));
    assert_eq!(names(folder.path()), ["layer-1", &own[0], &own[3]]);
    assert_eq!(count(&search.resume(), &graph, rest), Err(Stopped(StopReason::Expansions)));
}

/// A corridor from 0 to 100 whose step out of 80 costs `cost`, if there is such a step.
fn corridor(cost: Option<i64>) -> Graph {
    let step = |at| Some((at, at + 1, if at == 80 { cost? } else { 1 }));
    Graph::new((0..100).filter_map(step), 100)
}

/// Steps both ways between the neighbours of `0..=last`, and the `others` one way.
fn line(last: usize, others: &[(usize, usize)]) -> Graph {
    let both = (0..last).flat_map(|at| [(at, at + 1), (at + 1, at)]);
    Graph::new(both.chain(others.iter().copied()).map(|(from, to)| (from, to, 1)), last)
}

#[test]
fn a_finished_search_never_answers_from_its_folder() {
    let (closed, open, folder) = (corridor(None), corridor(Some(1)), tempdir().unwrap());
    let [path, counts] = ["path", "count"].map(|name| DiskBfs::new(folder.path().join(name)));
    for (path, counts) in [(path.clone(), counts.clone()), (path.resume(), counts.clone().resume())]
    {
        assert_eq!(path.solve(&closed), Err(NoSolution));
        assert_eq!(path.solve(&open).map(|solution| solution.cost()), Ok(100));
        assert_eq!(count(&counts, &closed, large()), Ok(vec![1; 81]));
        assert_eq!(count(&counts, &open, large()), Ok(vec![1; 101]));
    }
    assert_eq!(names(&folder.path().join("path")), ["statewalk-0.counts", "statewalk-0.lock"]);
    let bounded = counts.max_depth(90);
    assert_eq!(count(&bounded, &open, large()), Ok(vec![1; 91]));
    assert_eq!(count(&bounded, &closed, large()), Ok(vec![1; 81]));
}

#[test]
fn an_unfinished_search_is_resumed_only_on_request_and_for_the_same_steps() {
    let extra =
        |from, to| Graph::new((0..100).map(|at| (at, at + 1, 1)).chain([(from, to, 1)]), 100);
    let rerouted = line(100, &[]).hooked(|state| state != 90);
    let cases = [
        (corridor(Some(1)), vec![corridor(None), extra(70, 85), extra(70, 99)], false),
        (line(100, &[]), vec![rerouted], true),
    ];
    for (graph, changed, is_undirected) in cases {
        let folder = tempdir().unwrap();
        let search = DiskBfs::new(folder.path());
        let search = if is_undirected { search.undirected() } else { search };
        count(&search.clone().max_depth(90), &graph, large()).unwrap();
        assert_says(count(&search, &graph, large()), "call `resume()`");
        for changed in changed {
            assert_says(count(&search.clone().resume(), &changed, large()), "have changed");
        }
        assert_eq!(count(&search.resume(), &graph, large().expansions(11)), Ok(vec![1; 101]));
    }
}

#[test]
fn a_one_way_step_is_named_wherever_it_is() {
    let grid = Graph::grid(20);
    let steps = (0..4 * 19 * 20).map(|edge| grid.edge(edge));
    let cases = [
        (line(100, &[(90, 70)]), "[90, 0], at depth 90, to the state encoded as [70, 0]"),
        // The second step makes up for the first in the number of steps between two layers.
        (line(100, &[(90, 70), (91, 90)]), "to the state encoded as [70, 0]"),
        (line(100, &[(90, 70), (89, 101), (101, 89), (101, 102), (102, 101), (102, 90)]), "undone"),
        // Every state has as many steps in as out.
        (line(100, &[(90, 101), (101, 102), (102, 90)]), "[90, 0], at depth 90"),
        (Graph::new(steps.chain([(250, 3, 1)]), 399), "[250, 0], at depth 22"),
    ];
    for (graph, step) in cases {
        let folder = tempdir().unwrap();
        let search = DiskBfs::new(folder.path()).undirected();
        for search in [search.clone(), search.max_depth(91)] {
            assert_says(count(&search, &graph, large().expansions(5000)), step);
        }
    }
    let folder = tempdir().unwrap();
    let search = DiskBfs::new(folder.path().join("path")).undirected();
    assert_says(search.solve(&line(100, &[(90, 100)])), "[90, 0], at depth 90");
    let parallel = line(100, &[(90, 91), (95, 95)]);
    assert_eq!(
        count(&DiskBfs::new(folder.path()).undirected(), &parallel, large()),
        Ok(vec![1; 101])
    );
}

#[test]
fn looking_for_one_way_steps_takes_no_extra_expansions_if_there_are_none() {
    let (graph, asked) = line(200, &[(150, 150)]).logged();
    count(&DiskBfs::new(tempdir().unwrap().path()).undirected(), &graph, large()).unwrap();
    assert_eq!(asked.lock().unwrap().iter().filter(|&&state| state > 100).count(), 100);
}

#[test]
fn an_overflow_is_reported_by_every_run() {
    let (graph, folder) = (corridor(Some(i64::MAX)), tempdir().unwrap());
    let [path, counts] = ["path", "count"].map(|name| DiskBfs::new(folder.path().join(name)));
    for _ in 0..2 {
        assert_eq!(path.solve(&graph), Err(CostOverflow));
        assert_eq!(count(&counts, &graph, large()), Err(CostOverflow));
    }
    // The search goes on after the overflow, and is stopped before it ends.
    let steps = || (0..100).map(|at| (at, at + 1, 1)).chain([(70, 101, i64::MAX)]);
    let (graph, search) = (Graph::new(steps(), 101), DiskBfs::new(folder.path()).resume());
    assert_eq!(search.clone().max_depth(90).solve(&graph), Err(Stopped(StopReason::Depth)));
    assert_eq!(search.solve(&graph), Err(CostOverflow));
    assert_eq!(search.solve(&Graph::new(steps(), 100)).map(|solution| solution.cost()), Ok(100));
}

/// Three states at each depth, with steps to the next depth and back to random earlier states.
pub fn deep(depth: usize) -> Graph {
    let steps = |at| {
        [(at, at / 3 * 3 + 3 + noise(at) % 3, 1), (at, at + 3, 1), (at, noise(at) % (at + 1), 1)]
    };
    Graph::new((0..3 * depth).flat_map(steps), 3 * depth)
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn a_deep_directed_count_reads_and_writes_in_proportion_to_its_depth() {
    let traffic = || {
        let io = fs::read_to_string("/proc/thread-self/io").unwrap();
        let bytes = |line: &str| line.split_once(' ').unwrap().1.parse::<u64>().unwrap();
        <[u64; 2]>::try_from(Vec::from_iter(io.lines().take(2).map(bytes))).unwrap()
    };
    let [short, long] = [400, 1600].map(|depth| {
        let (graph, folder, before) = (deep(depth), tempdir().unwrap(), traffic());
        let search = DiskBfs::new(folder.path()).resume();
        let limits = || Limits::new().memory(30_000);
        count(&search.clone().max_depth(depth / 2), &graph, limits()).unwrap();
        assert_eq!(count(&search, &graph, limits()), Ok(layers(&graph)));
        [0, 1].map(|kind| traffic()[kind] - before[kind])
    });
    // Quadratic growth would give 16.
    assert!(long[0] < 6 * short[0] && long[1] < 8 * short[1], "{short:?}, {long:?}");
}

#[test]
fn a_count_that_is_stopped_anywhere_resumes_rightly() {
    for (graph, is_undirected) in [(Graph::grid(6), true), (Graph::random(60, 1), false)] {
        let (folder, widest) = (tempdir().unwrap(), *layers(&graph).iter().max().unwrap());
        let search = DiskBfs::new(folder.path()).resume();
        let search = if is_undirected { search.undirected() } else { search };
        let mut runs =
            (0..).map(|most| count(&search, &graph, large().expansions(most.min(widest))));
        let whole = runs.find(|run| *run != Err(Stopped(StopReason::Expansions)));
        assert_eq!(whole, Some(Ok(layers(&graph))));
    }
}

#[test]
fn a_layer_in_which_successors_failed_is_not_kept() {
    let (graph, folder, token) = (Graph::chain(80), tempdir().unwrap(), CancelToken::new());
    let (search, limits) = (DiskBfs::new(folder.path()).resume(), large().cancel(token.clone()));
    let failing = graph.clone().hooked(move |state| state != 70 || (token.cancel(), false).1);
    assert_eq!(count(&search, &failing, limits), Err(Stopped(StopReason::Cancelled)));
    assert_eq!(count(&search, &graph, large()), Ok(vec![1; 81]));
}

#[test]
fn any_damage_to_a_file_is_an_error_that_names_it() {
    let (graph, folder) = (Graph::grid(3), tempdir().unwrap());
    let search = DiskBfs::new(folder.path()).undirected().resume();
    count(&search.clone().max_depth(2), &graph, large()).unwrap();
    let other = fs::read(folder.path().join("statewalk-0.layer-1")).unwrap();
    for name in ["statewalk-0.counts", "statewalk-0.layer-2"] {
        let path = folder.path().join(name);
        let whole = fs::read(&path).unwrap();
        let flipped =
            (0..whole.len()).map(|at| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat());
        let cut = [0, 23, whole.len() - 1].map(|len| whole[..len].to_vec());
        for damaged in flipped.chain(cut).chain([whole[1..].to_vec(), other.clone()]) {
            fs::write(&path, damaged).unwrap();
            assert_says(count(&search, &graph, large()), &format!("{name}: it is damaged"));
        }
        fs::write(&path, whole).unwrap();
    }
    fs::remove_file(folder.path().join("statewalk-0.layer-1")).unwrap();
    assert_says(count(&search, &graph, large()), "statewalk-0.layer-1");
}

#[test]
fn a_folder_in_use_or_of_another_search_is_refused_and_left_as_it_is() {
    let (graph, folder) = (Graph::grid(4), tempdir().unwrap());
    let search = DiskBfs::new(folder.path()).max_depth(2);
    let second = |_, _| assert_says(count(&search, &graph, Limits::new()), "in use");
    search.count(&graph, Limits::new(), second).unwrap();
    let before = names(folder.path());

    assert_says(count(&search, &Graph::grid(5), Limits::new()), "16 states (count, directed");
    assert_says(count(&search, &Graph::chain(15), Limits::new()), "other starts or steps");
    assert_says(count(&search.clone().undirected(), &graph, Limits::new()), "another problem");
    assert_says(search.solve(&graph), "another problem");
    assert_eq!(names(folder.path()), before);
}

#[test]
fn broken_promises_and_limits_are_errors() {
    let run =
        |graph: &Graph, limits| count(&DiskBfs::new(tempdir().unwrap().path()), graph, limits);
    let folder = tempdir().unwrap();
    let search = DiskBfs::new(folder.path());
    assert_says(count(&search.clone().undirected(), &Graph::chain(3), large()), "cannot be undone");
    assert_says(Search::new(&Graph::chain(3)).max_cost(9).run(search).result, "no cost bound");
    let leap =
        |from| Graph::new((0..from).map(|at| (at, at + 1, 1)).chain([(from, 1 << 16, 1)]), 0);
    for from in [1, 70] {
        assert_says(run(&leap(from), large()), "`decode` does not give back");
    }
    assert_eq!(run(&Graph::new([(0, 1, -1)], 1), large()), Err(InvalidCost));
    assert_eq!(run(&Graph::grid(9), Limits::new().memory(10)), Err(Stopped(StopReason::Memory)));
}

#[test]
fn files_of_version_1_are_read() {
    let folder = tempdir().unwrap();
    for name in ["counts", "layer-2", "layer-3"].map(|name| format!("statewalk-0.{name}")) {
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/contract/partition/version-1");
        fs::copy(kept.join(&name), folder.path().join(&name)).unwrap();
    }
    let goal = Goal::BlankLast.board(2, 3).unwrap();
    let puzzle = NPuzzle::new(goal.clone(), goal).unwrap();
    // Enough for depths 3 and 4, and not for a fresh start.
    let limits = Limits::new().expansions(5 + 6);
    let counts = DiskBfs::new(folder.path()).undirected().resume().max_depth(5).count(
        &puzzle,
        limits,
        |_, _| {},
    );
    assert_eq!(counts, Ok(vec![1, 2, 3, 5, 6, 7]));
}

#[test]
fn boards_of_every_layout_come_back_whole() {
    for (rows, cols, len) in
        [(1, 2, 8), (3, 4, 8), (4, 4, 8), (5, 5, 25), (16, 16, 256), (17, 16, 544)]
    {
        let goal = Goal::Snail.board(rows, cols).unwrap();
        let puzzle = NPuzzle::new(goal.clone(), goal.clone()).unwrap();
        let mut random = RandomBoards::new(goal, 1);
        for board in (0..40).map(|_| random.solvable()) {
            let mut bytes = vec![0; puzzle.encoded_len()];
            puzzle.encode(&board, &mut bytes);
            assert_eq!((puzzle.decode(&bytes), bytes.len()), (board, len));
        }
    }
}
