//! `npuzzle-mpi count`.

use anyhow::{Context, Result};
use clap::ValueEnum;
use statewalk::SearchError;
use statewalk::npuzzle::NPuzzle;
use statewalk_mpi::Cluster;

use crate::options::Options;
use crate::signals::cancel_on_signal;
use crate::{Exit, print, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// The side, such as 4, or rows and columns, such as 3x4
    #[arg(long, value_parser = parse_size)]
    size: Option<(usize, usize)>,
    /// How to write each depth
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The depth and its boards, and the total at the end
    Text,
    /// One object a line
    Json,
}

fn parse_size(text: &str) -> Result<(usize, usize)> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = rows.trim().parse().ok().zip(cols.trim().parse().ok());
    size.context("write a side, as in 4, or rows and columns, as in 3x5")
}

pub fn run(Arguments { size, format, options }: &Arguments, cluster: &Cluster) -> Result<Exit> {
    let goal = options.goal(*size, cluster)?;
    let puzzle = NPuzzle::new(goal.clone(), goal)?;
    let (cancel, mut written) = (cancel_on_signal(), Ok(()));
    let limits = options.limits(cluster, cancel.clone());
    let counts = options.bfs(cluster).count(&puzzle, limits, |depth, states| {
        let line = match format {
            Format::Text => format!("depth {depth}: {states}"),
            Format::Json => format!(r#"{{"depth":{depth},"states":{states}}}"#),
        };
        if let Err(error) = print(cluster, line) {
            written = Err(error);
            cancel.cancel();
        }
    });
    written?;
    match counts {
        Ok(counts) if *format == Format::Text => {
            print(cluster, format_args!("total: {}", counts.iter().sum::<u64>()))?;
        }
        Ok(_) => {}
        Err(SearchError::Stopped(reason)) => {
            tell(cluster, format_args!("stopped: {reason}"));
            return Ok(Exit::Stopped);
        }
        Err(error) => return Err(error.into()),
    }
    Ok(Exit::Success)
}
