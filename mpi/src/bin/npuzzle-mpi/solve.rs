//! `npuzzle-mpi solve`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use statewalk::npuzzle::{
    Board, Grouping, LinearConflict, Manhattan, Misplaced, Move, NPuzzle, Notation, Parity,
    Reading, read_puzzles,
};
use statewalk::{Heuristic, Report, Search, SearchError, StopReason};
use statewalk_mpi::{Cluster, DistributedAStar};

use crate::options::{GOALS, Options, read};
use crate::signals::cancel_on_signal;
use crate::{Exit, print, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to read on the first rank, or - for standard input
    #[arg(required_unless_present = "board", conflicts_with = "board")]
    file: Option<PathBuf>,
    /// The text to read instead of a file, such as '1 2 3/4 0 6/7 5 8'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    board: Option<String>,
    /// How to search
    #[arg(long, default_value = "astar", ignore_case = true)]
    strategy: Strategy,
    /// What guides astar
    #[arg(long, default_value = "manhattan", ignore_case = true)]
    heuristic: HeuristicName,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
    /// Whether the letters name where the blank or the tile goes
    #[arg(long, value_name = "MOVER", default_value = "blank")]
    moves: Mover,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Strategy {
    /// Hash-distributed A*
    Astar,
    /// Breadth-first search
    Bfs,
}

#[derive(Clone, Copy, ValueEnum)]
enum HeuristicName {
    Misplaced,
    Manhattan,
    LinearConflict,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A line for each field
    Text,
    /// Only the moves
    Moves,
    /// One object on one line
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mover {
    Blank,
    Tile,
}

pub fn run(arguments: &Arguments, cluster: &Cluster) -> Result<Exit> {
    let Arguments { strategy, options, .. } = arguments;
    ensure!(
        *strategy == Strategy::Bfs || options.max_depth.is_none() && options.work_dir.is_none(),
        "--max-depth and --work-dir need --strategy bfs"
    );
    let puzzle = puzzle(arguments, cluster)?;
    let heuristic: &dyn Heuristic<NPuzzle> = match arguments.heuristic {
        HeuristicName::Misplaced => &Misplaced,
        HeuristicName::Manhattan => &Manhattan,
        HeuristicName::LinearConflict => &LinearConflict,
    };
    let search = Search::new(&puzzle).limits(options.limits(cluster, cancel_on_signal()));
    let report = match strategy {
        Strategy::Astar => search.run(DistributedAStar::new(cluster, heuristic)),
        Strategy::Bfs => search.run(options.bfs(cluster)),
    };

    let (exit, fields) = describe(&puzzle, report, arguments.moves)?;
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let known = fields.iter().filter(|(_, value)| !value.is_null());
    let text = match arguments.format {
        Format::Text => {
            Vec::from_iter(known.map(|(key, value)| format!("{key}: {}", plain(value)))).join("\n")
        }
        // The status, unless there are moves.
        Format::Moves => {
            let mut wanted = known.filter(|(key, _)| ["status", "moves"].contains(key));
            wanted.next_back().map(|(_, value)| plain(value)).unwrap_or_default()
        }
        Format::Json => Value::from_iter(fields).to_string(),
    };
    print(cluster, text)?;
    Ok(exit)
}

fn puzzle(
    Arguments { file, board, options, .. }: &Arguments,
    cluster: &Cluster,
) -> Result<NPuzzle> {
    let path = file.as_deref().filter(|&path| path != Path::new("-"));
    let text = board.clone().map_or_else(|| read(path, cluster), Ok)?;
    let Reading { mut puzzles, notes, .. } = read_puzzles(&text, Grouping::Single)?;
    notes.iter().for_each(|note| tell(cluster, format_args!("note: {note}")));
    let (start, written) = puzzles.swap_remove(0);
    let named = options.goal(Some((start.rows(), start.cols())), cluster)?;
    ensure!(
        options.goal.is_none() || written.as_ref().is_none_or(|written| *written == named),
        "the input has a goal, but --goal names another; leave one of them out"
    );
    Ok(NPuzzle::new(start, written.unwrap_or(named))?)
}

type Fields = Vec<(&'static str, Value)>;

/// The fields that `npuzzle solve --format json` gives.
fn describe(
    puzzle: &NPuzzle,
    report: Report<Board, Move, u32>,
    mover: Mover,
) -> Result<(Exit, Fields)> {
    let Report { result, lower_bound, stats, .. } = report;
    let (exit, status, why) = match result.as_ref() {
        Ok(_) => (Exit::Success, "solved", Vec::new()),
        Err(SearchError::NoSolution) => (Exit::Unsolvable, "unsolvable", why_unsolvable(puzzle)),
        Err(&SearchError::Stopped(reason)) => {
            let reason = match reason {
                StopReason::Time => "time",
                StopReason::Memory => "memory",
                StopReason::Depth => "depth",
                StopReason::Cancelled => "cancelled",
                _ => "limit",
            };
            (Exit::Stopped, "stopped", vec![("reason", reason.into())])
        }
        Err(error) => return Err(error.clone().into()),
    };
    let notation = match mover {
        Mover::Blank => Notation::Blank,
        Mover::Tile => Notation::Tile,
    };
    let solution = result.as_ref().ok();
    let length = solution.map(|solution| solution.cost());
    let mut fields = vec![
        ("status", status.into()),
        ("length", length.into()),
        ("moves", solution.map(|solution| notation.format(solution.actions())).into()),
        ("optimal", result.is_ok().into()),
        ("lower_bound", length.or(lower_bound).into()),
    ];
    fields.extend(why);
    fields.extend([
        ("expanded", stats.expanded.into()),
        ("generated", stats.generated.into()),
        ("peak_open", stats.peak_open.into()),
        ("peak_stored", stats.peak_stored.into()),
        ("peak_bytes", stats.peak_bytes.into()),
        ("seconds", (stats.elapsed.as_micros() as f64 / 1e6).into()),
    ]);
    Ok((exit, fields))
}

fn why_unsolvable(puzzle: &NPuzzle) -> Fields {
    let start = puzzle.start();
    let reachable = GOALS.into_iter().filter(|(_, goal)| {
        let other = goal.board(start.rows(), start.cols());
        other.and_then(|goal| NPuzzle::new(start.clone(), goal)).is_ok_and(|it| it.is_solvable())
    });
    let [start, goal] = [start, puzzle.goal()].map(Parity::of);
    vec![
        ("solvable_for", reachable.map(|(name, _)| name).collect()),
        ("inversions", json!({ "start": start.inversions(), "goal": goal.inversions() })),
        ("blank_row", json!({ "start": start.blank_row(), "goal": goal.blank_row() })),
    ]
}
