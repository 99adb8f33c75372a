use std::fs;
use std::path::Path;

use statewalk::SearchError::{InvalidCost, NoSolution, Stopped, Storage, Unsupported};
use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards};
use statewalk::{
    CancelToken, DiskBfs, Encode, Limits, Search, SearchError, SearchStrategy, StopReason,
};
use tempfile::tempdir;

use super::{large, layers};
use crate::graph::Graph;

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

        // The same layers serve another goal, and a bound.
        let bounded = search.clone().max_depth(graph.fewest_steps() - 1);
        assert_eq!(solve(&graph, bounded).result, Err(Stopped(StopReason::Depth)));
        let mut no_goal = graph.clone();
        no_goal.goals.clear();
        assert_eq!(solve(&no_goal, search).result, Err(NoSolution));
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

    let (logged, asked) = graph.clone().logged();
    assert_eq!(count(&search, &logged, large()), Ok(layers(&graph)));
    assert_eq!(names(folder.path()), ["layer-1", &own[0], &own[3]]);
    let resumed = asked.lock().unwrap().split_off(0).len();
    assert_eq!(count(&search, &logged, large()), Ok(layers(&graph)));
    // Both runs look at the same sample, and only the first expands, from depth 4 on.
    assert_eq!(resumed - asked.lock().unwrap().len(), 81 - 10);
}

#[test]
fn a_count_that_is_stopped_anywhere_resumes_rightly() {
    for (graph, is_undirected) in [(Graph::grid(6), true), (Graph::random(60, 1), false)] {
        let (folder, widest) = (tempdir().unwrap(), *layers(&graph).iter().max().unwrap());
        let search = DiskBfs::new(folder.path());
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
    let (search, limits) = (DiskBfs::new(folder.path()), large().cancel(token.clone()));
    let failing = graph.clone().hooked(move |state| state != 70 || (token.cancel(), false).1);
    assert_eq!(count(&search, &failing, limits), Err(Stopped(StopReason::Cancelled)));
    assert_eq!(count(&search, &graph, large()), Ok(vec![1; 81]));
}

#[test]
fn any_damage_to_a_file_is_an_error_that_names_it() {
    let (graph, folder) = (Graph::grid(3), tempdir().unwrap());
    let search = DiskBfs::new(folder.path()).undirected();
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
    let counts =
        DiskBfs::new(folder.path()).undirected().max_depth(5).count(&puzzle, limits, |_, _| {});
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
