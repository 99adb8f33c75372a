//! `npuzzle count`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use statewalk::npuzzle::NPuzzle;
use statewalk::{DiskBfs, Limits, SearchError, StopReason};
use tempfile::TempDir;

use crate::Exit;
use crate::goal::{GoalOption, Size};
use crate::output::{Output, tell};
use crate::progress::Display;
use crate::resources::{parse_memory, parse_time};
use crate::signals::cancel_on_signal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The side, such as 4, or rows and columns, such as 3x4
    #[arg(long)]
    size: Option<Size>,
    #[command(flatten)]
    goal: GoalOption,
    /// Count no further than this many moves from the goal
    #[arg(long, value_name = "MOVES")]
    max_depth: Option<usize>,
    /// How to write each depth
    #[arg(long, default_value = "text")]
    format: Format,
    /// Keep the files here, and resume from them [default: in the user's cache folder, until the count ends]
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Use at most this much memory; less takes more passes over the files
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, default_value = "256MiB")]
    memory_limit: u64,
    /// Stop after this long, such as 10s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The depth and its boards, and the total at the end
    Text,
    /// One object a line
    Json,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let memory = arguments.memory_limit.try_into().unwrap_or(usize::MAX);
    let goal = arguments.goal.read(memory)?.board_sized(arguments.size)?;
    let puzzle = NPuzzle::new(goal.clone(), goal)?;
    let cancel = cancel_on_signal();
    let limits = Limits::new().memory(memory);
    let limits = arguments.time_limit.into_iter().fold(limits.cancel(cancel.clone()), Limits::time);
    let temporary;
    let folder = match &arguments.work_dir {
        Some(folder) => folder,
        None => {
            temporary = temporary_folder()?;
            temporary.path()
        }
    };
    let search = arguments.max_depth.into_iter().fold(DiskBfs::new(folder), DiskBfs::max_depth);

    let (display, mut output, mut written) = (Display::search(), Output::standard(), Ok(()));
    // The options name the whole problem, so the layers of an earlier run cannot be stale.
    let counts = search.undirected().resume().count(&puzzle, limits, |depth, states| {
        display.news().depth(depth + 1);
        let line = match arguments.format {
            Format::Text => format!("depth {depth}: {states}"),
            Format::Json => format!(r#"{{"depth":{depth},"states":{states}}}"#),
        };
        if written.is_ok() {
            written = display.count_board(|| output.write(|out| writeln!(out, "{line}")));
        }
        if written.is_err() || output.is_closed() {
            cancel.cancel();
        }
    });
    drop(display);
    written?;
    match (counts, arguments.format) {
        _ if output.is_closed() => {}
        (Ok(_), Format::Json) => {}
        (Ok(counts), Format::Text) => {
            output.write(|out| writeln!(out, "total: {}", counts.iter().sum::<u64>()))?;
        }
        (Err(SearchError::Stopped(reason)), _) => {
            tell(format_args!("stopped: {reason}\nnote: {}", advice(reason, arguments)));
            return Ok(Exit::Stopped);
        }
        (Err(error), _) => return Err(error.into()),
    }
    Ok(Exit::Success)
}

/// Makes a folder in the user's cache folder. The system's temporary folder is often in memory.
fn temporary_folder() -> Result<TempDir> {
    const PREFIX: &str = "npuzzle-count-";
    let caches = dirs::cache_dir().context("this user has no cache folder; give --work-dir")?;
    for entry in fs::read_dir(&caches).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_abandoned(&entry.path()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    fs::create_dir_all(&caches)
        .and_then(|()| TempDir::with_prefix_in(PREFIX, &caches))
        .with_context(|| format!("cannot make a folder in {}; give --work-dir", caches.display()))
}

/// Whether the count that used `folder` was killed. A count takes its lock before it saves counts.
fn is_abandoned(folder: &Path) -> bool {
    let lock = || File::options().write(true).open(folder.join("statewalk-0.lock"));
    folder.join("statewalk-0.counts").exists() && lock().is_ok_and(|lock| lock.try_lock().is_ok())
}

fn advice(reason: StopReason, arguments: &Arguments) -> &'static str {
    match (reason, &arguments.work_dir) {
        (StopReason::Memory, _) => "raise --memory-limit",
        (_, Some(_)) => "the same command continues from the last depth",
        (_, None) => "with --work-dir, a count can be resumed",
    }
}
