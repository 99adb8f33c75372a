//! Results that others have published. These need the data sets.

use statewalk::npuzzle::{Board, Goal, LinearConflict, Manhattan, Move, NPuzzle};
use statewalk::{
    AStar, Bfs, Event, Heuristic, IdaStar, Outcome, Search, SearchError, SearchStrategy, problem,
};

use crate::{board, data, puzzle};

fn shape(row: &data::Row) -> (usize, usize) {
    let (rows, cols) = row.text("rows_x_cols").split_once('x').unwrap();
    (rows.parse().unwrap(), cols.parse().unwrap())
}

fn length(strategy: impl SearchStrategy<NPuzzle>, puzzle: &NPuzzle) -> Result<u64, SearchError> {
    let solution = strategy.solve(puzzle)?;
    assert_eq!(solution.verify(puzzle), Ok(()));
    Ok(solution.cost().into())
}

/// How many boards breadth-first search finds at each distance from `goal`, up to `max_depth`.
fn depth_counts(goal: Board, max_depth: usize) -> Vec<u64> {
    let steps = |board: &Board| Move::ALL.map(|step| Some((step, board.apply(step)?, 1_usize)));
    let endless = problem::from_fn(goal, |board| steps(board).into_iter().flatten(), |_| false);
    let mut counts = vec![1];
    let search = Search::new(&endless).observer(|event| {
        if let Event::Placed { g, outcome: Outcome::New, .. } = event {
            counts.resize(g + 1, 0);
            counts[g] += 1;
        }
    });
    search.run(Bfs::new().max_depth(max_depth)).result.unwrap_err();
    counts
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_states_at_each_depth_are_as_published() {
    let table = data::table("depth_counts.tsv");
    let key = |row: &data::Row| (shape(row), row.text("goal_blank").to_owned());
    let series: Vec<_> = table.chunk_by(|above, below| key(above) == key(below)).collect();
    assert_eq!(series.len(), 10);
    for series in series {
        let ((rows, cols), blank) = key(&series[0]);
        let goal = match &*blank {
            "edge" => board("1 0 2/3 4 5/6 7 8"),
            "centre" => board("1 2 3/4 0 5/6 7 8"),
            _ => Goal::BlankLast.board(rows, cols).unwrap(),
        };
        // Every depth up to the 3x3, and the first few of larger boards.
        let counts = series.iter().map(|row| row.number("states"));
        let expected: Vec<_> = counts.take_while(|&states| states < 50_000).collect();
        let max_depth = if rows * cols <= 9 { usize::MAX } else { expected.len() - 1 };
        assert_eq!(depth_counts(goal, max_depth), expected, "{rows}x{cols}, {blank}");
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_hardest_small_boards_take_their_published_lengths() {
    let table = data::table("hardest_small.tsv");
    assert_eq!(table.len(), 10);
    for row in table {
        let (rows, cols) = shape(&row);
        let puzzle = puzzle(&row.board("tiles", rows, cols), &row.board("goal", rows, cols));
        let strategies: [&dyn SearchStrategy<NPuzzle>; 3] =
            [&AStar::new(LinearConflict), &AStar::new(Manhattan), &IdaStar::new(Manhattan)];
        // The weaker two take long on the 2x5 boards.
        for strategy in &strategies[..if rows * cols < 10 { 3 } else { 1 }] {
            assert_eq!(length(strategy, &puzzle), Ok(row.number("optimal")), "{puzzle:?}");
        }
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn princeton_files_up_to_50_moves_give_their_length_or_are_unsolvable() {
    let mut checked = 0;
    for row in data::table("princeton.tsv") {
        let expected = row.text("optimal").parse().or(Err(SearchError::NoSolution));
        if !matches!(expected, Ok(51..)) {
            let file = row.text("file");
            let start: Board = data::text(&format!("princeton/{file}")).parse().unwrap();
            let goal = Goal::BlankLast.board(start.rows(), start.cols()).unwrap();
            let found = length(AStar::new(LinearConflict), &puzzle(&start, &goal));
            assert_eq!(found, expected, "{file}");
            checked += 1;
        }
    }
    assert_eq!(checked, 148);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn ida_star_generates_exactly_what_korfs_does() {
    let mut checked = 0;
    for row in data::table("korf100.tsv") {
        let puzzle = row.puzzle(Goal::BlankFirst);
        assert_eq!(u64::from(Manhattan.estimate(&puzzle, puzzle.start())), row.number("manhattan"));
        if row.number("ida_generated") > 3_000_000 {
            continue;
        }
        let report = Search::new(&puzzle).run(IdaStar::new(Manhattan));
        let (solution, stats) = (report.result.unwrap(), report.stats);
        assert_eq!(u64::from(solution.cost()), row.number("optimal"));

        // Korf makes children one at a time, so never the later siblings of the solution's states,
        // and never the move that undoes the last.
        let undoing = stats.expanded - stats.iterations;
        let (mut later_siblings, mut undo) = (0, None);
        for (board, &taken) in solution.states().iter().zip(solution.actions()) {
            let later = Move::ALL.into_iter().filter(|&step| step > taken && Some(step) != undo);
            later_siblings += later.filter_map(|step| board.apply(step)).count() as u64;
            undo = Some(taken.opposite());
        }
        let generated = stats.generated - undoing - later_siblings;
        assert_eq!(generated, row.number("ida_generated"), "board {}", row.text("id"));
        checked += 1;
    }
    assert_eq!(checked, 16);
}
