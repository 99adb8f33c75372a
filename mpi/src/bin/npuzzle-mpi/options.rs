//! The options that both commands have, and the files that those name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use statewalk::npuzzle::{Board, Goal, Grouping, read_puzzles};
use statewalk::partition::Wire;
use statewalk::{CancelToken, Limits};
use statewalk_mpi::{Cluster, DistributedBfs, Transport};

use crate::machine;

pub const GOALS: [(&str, Goal); 3] =
    [("blank-last", Goal::BlankLast), ("blank-first", Goal::BlankFirst), ("snail", Goal::Snail)];
const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_DEFAULT_MEMORY: u64 = 8 << 30;
const MAX_DEFAULT_MEMORY_ON_DISK: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// blank-last, blank-first, snail, a board, or a file that holds one [default: blank-last]
    #[arg(long, allow_hyphen_values = true)]
    pub goal: Option<String>,
    /// For breadth-first search, the most moves to try
    #[arg(long, value_name = "MOVES")]
    pub max_depth: Option<usize>,
    /// For breadth-first search, keep the layers in files here, and resume from them [default: in memory]
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Stop after this long, such as 500ms, 10s or 2m
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// The memory of each rank, such as 2GiB [default: its share of half of what there is, at most 8GiB, or 256MiB with --work-dir]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<usize>,
}

impl Options {
    pub fn limits(&self, cluster: &Cluster, cancel: CancelToken) -> Limits {
        let default = || {
            let share =
                machine::memory().unwrap_or(u64::MAX) / 2 / cluster.ranks_on_machine() as u64;
            let most = if self.work_dir.is_some() {
                MAX_DEFAULT_MEMORY_ON_DISK
            } else {
                MAX_DEFAULT_MEMORY
            };
            share.min(most).try_into().unwrap_or(usize::MAX)
        };
        let limits = Limits::new().memory(self.memory_limit.unwrap_or_else(default)).cancel(cancel);
        self.time_limit.into_iter().fold(limits, Limits::time)
    }

    pub fn bfs<'a>(&self, cluster: &'a Cluster) -> DistributedBfs<'a> {
        // The options name the whole problem, so the layers of an earlier run cannot be stale.
        let search = DistributedBfs::new(cluster).undirected().resume();
        let search = self.work_dir.iter().fold(search, DistributedBfs::folder);
        self.max_depth.into_iter().fold(search, DistributedBfs::max_depth)
    }

    /// The goal for boards of `size`. A goal that is written out as a board needs no size.
    pub fn goal(&self, size: Option<(usize, usize)>, cluster: &Cluster) -> Result<Board> {
        let text = self.goal.as_deref().unwrap_or(GOALS[0].0);
        if let Some((_, goal)) = GOALS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            let (rows, cols) =
                size.context("give the boards' size, as in --size 4 or --size 3x5")?;
            return Ok(goal.board(rows, cols)?);
        }
        let goal = text.parse::<Board>().or_else(|error| {
            let neither = || format!("--goal is neither a name, a board ({error}) nor a file");
            let text = read(Some(Path::new(text)), cluster).with_context(neither)?;
            let (start, goal) = read_puzzles(&text, Grouping::Single)?.puzzles.swap_remove(0);
            anyhow::Ok(goal.unwrap_or(start))
        })?;
        let own = (goal.rows(), goal.cols());
        let (rows, cols) = size.unwrap_or(own);
        ensure!(
            (rows, cols) == own,
            "--goal is {}x{}, but the board is {rows}x{cols}",
            own.0,
            own.1
        );
        Ok(goal)
    }
}

/// The text of a file, or of standard input, on the first rank. The others may have neither.
pub fn read(path: Option<&Path>, cluster: &Cluster) -> Result<String> {
    let mut message = Vec::new();
    if cluster.rank() == 0 {
        let text = path.map_or_else(|| decode(io::stdin()), |path| decode(File::open(path)?));
        (text.is_ok(), text.unwrap_or_else(|error| error.to_string())).write(&mut message);
    }
    let mut messages = vec![message; cluster.ranks()];
    cluster.exchange(&mut messages)?;
    let name = path.map_or("standard input".into(), Path::to_string_lossy);
    match Wire::read(&mut &messages[0][..]).context("the ranks run different commands")? {
        (true, text) => Ok(text),
        (false, error) => Err(anyhow!("cannot read {name}: {error}")),
    }
}

fn decode(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "it is larger than the limit of 64 MiB");
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A bare number is seconds.
fn parse_time(text: &str) -> Result<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.context("write a time such as 500ms, 10s or 2m")
}

/// A bare number is bytes, so a small one probably lacks its unit.
fn parse_memory(text: &str) -> Result<usize> {
    let size = text.parse::<ByteSize>().ok().context("write a size such as 500MB or 2GiB")?;
    ensure!(text.parse::<f64>().is_err() || size.0 >= 1 << 16, "add a unit, as in {text}MiB");
    Ok(size.0.try_into().unwrap_or(usize::MAX))
}
