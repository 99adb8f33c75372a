//! `npuzzle solve` with `--trace`, `--tree` and `--svg`.

use crate::{EASY_EIGHT, Folder, HARD_EIGHT, SNAIL_EIGHT, run};

#[test]
fn the_trace_lists_open_and_closed_after_each_expansion() {
    let expected = "\
at the start
  OPEN (1)
    n1    0 1/3 2  f=2 g=0 h=2  start
  CLOSED (0)

expansion 1: n1
  OPEN (2)
    n2    1 0/3 2  f=2 g=1 h=1  R from n1
    n3    3 1/0 2  f=4 g=1 h=3  D from n1
  CLOSED (1)
    n1    0 1/3 2  f=2 g=0 h=2  start

expansion 2: n2
  OPEN (2)
    n4    1 2/3 0  f=2 g=2 h=0  D from n2
    n3    3 1/0 2  f=4 g=1 h=3  D from n1
  CLOSED (2)
    n1    0 1/3 2  f=2 g=0 h=2  start
    n2    1 0/3 2  f=2 g=1 h=1  R from n1

n4 is the goal

step 0: start";
    let traced = run("solve --board '0 1/3 2' --trace").exits(0).prints("astar with manhattan");
    assert_eq!(&traced.out[..expected.len()], expected);
    run("solve --board '0 1/3 2' --trace --weight 1.5 --moves tile")
        .prints("f=2.5 g=1 h=1  L from");
}

#[test]
fn the_trace_has_the_expansions_that_the_search_counts() {
    let strategies =
        ["bfs", "dfs --max-depth 4", "bfs --max-depth 2", "uniform-cost", "greedy", "astar"];
    for strategy in strategies {
        let line =
            format!("solve --board '{EASY_EIGHT}' --heuristic misplaced --strategy {strategy}");
        let traced = run(&format!("{line} --trace"));
        let expansions = traced.out.lines().filter(|line| line.starts_with("expansion")).count();
        let solved = run(&format!("{line} --format json"));
        assert_eq!(solved.json()["expanded"], expansions, "{strategy}");
        traced.prints(if solved.code == Some(0) { "is the goal" } else { "without the goal" });
    }
}

#[test]
fn the_trace_and_the_tree_stop_at_their_size_and_the_search_goes_on() {
    let folder = Folder::new();
    let line = format!(
        "solve --board '{HARD_EIGHT}' --trace --trace-steps 3 --tree t.dot --tree-nodes 30"
    );
    let run = folder.run(&line).exits(0).prints("expansion 3:").prints("the trace stops here");
    assert!(!run.prints("length: 31").says("stops at 30 nodes").out.contains("expansion 4:"));
    let tree = folder.read("t.dot");
    assert!((31..30 + 31).contains(&tree.matches(" -> ").count()));
    assert_eq!(tree.matches("penwidth=2.5").count(), 31, "the solution is whole");
    assert!(tree.contains(r"7 8 0\ng=31 h=0"));
}

#[test]
fn the_tree_marks_the_solution_and_survives_a_stop() {
    let folder = Folder::new();
    let line = format!("solve --board '{EASY_EIGHT}' --tree t.dot");
    assert_eq!(folder.run(&format!("{line} --format moves")).exits(0).out, "RDRD\n");
    let tree = folder.read("t.dot");
    let marked = tree.lines().filter(|line| line.contains(" -> ") && line.contains("penwidth"));
    let letters: String = marked.map(|edge| edge.split('"').nth(1).unwrap().trim()).collect();
    assert_eq!(letters, "RDRD");
    assert!(tree.contains(r##""#1\n0 1 3\n4 2 5\n7 8 6\ng=0 h=4\nf=4""##), "{tree}");

    folder.run(&format!("{line} --strategy bfs --max-depth 1")).exits(3);
    let tree = folder.read("t.dot");
    assert!(tree.contains("dashed") && !tree.contains("penwidth"));
}

/// An attribute of the first element in `text` that has it.
fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

#[test]
fn the_animation_slides_one_tile_at_a_time_from_the_start_to_the_goal() {
    let folder = Folder::new();
    folder.run(&format!("solve --board '{HARD_EIGHT}' --svg s.svg")).exits(0);
    let svg = folder.read("s.svg");
    let (mut ends, mut slides) = ([['0'; 9]; 2], Vec::new());
    for tile in svg.split("<g ").skip(1) {
        let number = tile.split_once("</text>").unwrap().0.chars().last().unwrap();
        let cell = |place: &str| {
            let (x, y) = place.split_once(' ').unwrap();
            y.parse::<usize>().unwrap() / 64 * 3 + x.parse::<usize>().unwrap() / 64
        };
        let cells: Vec<_> = attribute(tile, "values").unwrap().split(';').map(cell).collect();
        let times = attribute(tile, "keyTimes").unwrap().split(';');
        let times: Vec<f64> = times.map(|time| time.parse().unwrap()).collect();
        assert!(times.len() == cells.len() && times.is_sorted());
        (ends[0][cells[0]], ends[1][cells[cells.len() - 1]]) = (number, number);
        let moves = (1..cells.len()).filter(|&frame| cells[frame - 1] != cells[frame]);
        slides.extend(moves.map(|frame| [times[frame - 1], times[frame]]));
    }
    assert_eq!(ends.map(String::from_iter), ["867254301", "123456780"]);
    slides.sort_by(|left, right| left[0].total_cmp(&right[0]));
    assert!(slides.len() == 31 && slides.concat().is_sorted());
}

#[test]
fn a_very_long_solution_is_animated_in_part_and_an_empty_one_not_at_all() {
    let folder = Folder::new();
    let line = format!("solve --board '{HARD_EIGHT}' --strategy dfs --svg s.svg");
    folder.run(&line).exits(0).says("stops at 5000 moves");
    assert!(folder.read("s.svg").contains(">5000 of "));
    folder.run("solve --board '1 2/3 0' --svg s.svg --trace").exits(0).prints("n1 is the goal");
    assert!(!folder.read("s.svg").contains("<animate"));
}

#[test]
fn an_unsolvable_board_leaves_the_pictures_as_they_were() {
    let folder = Folder::new();
    folder.write("s.svg", "old").write("t.dot", "old");
    let line = format!("solve --board '{SNAIL_EIGHT}' --trace --tree t.dot --svg s.svg");
    folder.run(&line).exits(1).says("no tree").says("no solution to animate");
    assert_eq!([folder.read("s.svg"), folder.read("t.dot")], ["old"; 2]);
}

#[test]
fn what_cannot_be_shown_is_refused() {
    let folder = Folder::new();
    folder.write("board", EASY_EIGHT).run("generate --size 11 -o large").exits(0);
    let cases = [
        ("board --trace --strategy beam", "--trace needs --strategy bfs"),
        ("board --trace --format json", "--format text"),
        ("board --trace-steps 5", "--trace"),
        ("board --tree t.dot --strategy optimal", "cannot follow optimal"),
        ("board --tree tree.png", "writes a .dot file"),
        ("board --tree board", "overwrite the input file"),
        ("board --tree both --svg both", "overwrite another picture"),
        ("board --svg missing/s.svg", "cannot write"),
        ("large --svg s.svg", "at most 100 cells"),
    ];
    for (options, message) in cases {
        folder.run(&format!("solve {options}")).refuses(message);
    }
}
