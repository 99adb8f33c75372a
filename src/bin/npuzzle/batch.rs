//! `npuzzle batch`.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};
use statewalk::CancelToken;
use statewalk::npuzzle::{Board, NPuzzle};

use crate::Exit;
use crate::advice::advice;
use crate::format::Format;
use crate::goal::Size;
use crate::options::Options;
use crate::output::tell;
use crate::progress::Display;
use crate::resources::cancel_on_interrupt;
use crate::solver::Solver;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to write each result
    #[arg(long, default_value = "json")]
    format: Format,
    /// Take every Nth board, starting with the Kth; K runs from 1 to N
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy)]
struct Shard {
    first: usize,
    step: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(first, step)| (first.parse(), step.parse())) {
            Some((Ok(first), Ok(step))) if (1..=step).contains(&first) => Ok(Self { first, step }),
            _ => Err("write K/N with K from 1 to N, as in 1/4"),
        }
    }
}

pub fn run(Arguments { format, shard, options }: &Arguments) -> Result<Exit> {
    options.check()?;
    let numbered = (1..).zip(options.source.boards()?);
    let boards: Vec<(usize, Board)> = numbered.skip(shard.first - 1).step_by(shard.step).collect();
    let mut goals = HashMap::new();
    for (index, board) in &boards {
        if let Entry::Vacant(entry) = goals.entry(Size::of(board)) {
            let goal =
                options.goal.board(*entry.key()).with_context(|| format!("board {index}"))?;
            entry.insert(goal);
        }
    }

    let cancel = cancel_on_interrupt();
    let display = Display::batch(boards.len());
    let solver =
        Solver::new(options, goals.values().cloned().collect(), boards.len(), &cancel, &display)?;
    let solve = |(index, board): &(usize, Board)| -> Result<_> {
        let puzzle = NPuzzle::new(board.clone(), goals[&Size::of(board)].clone())?;
        Ok((*index, solver.solve(&puzzle)?, puzzle))
    };

    let mut output = options.output.open()?;
    let (mut exit, mut written) = (Exit::Success, 0);
    // For each kind of failure: how many boards met it, the first that did, and advice for that one.
    let mut failures = BTreeMap::new();
    map_in_order(&boards, solver.boards_at_once(), &cancel, solve, |result| {
        let (index, answer, puzzle) = result?;
        let record = solver.record(Some(index), &puzzle, &answer);
        display.count_board(|| output.write(|out| record.write(*format, out)))?;
        written += 1;
        exit = exit.max(answer.exit());
        if answer.exit() != Exit::Success {
            let first = || (0, index, advice(&answer.status, &puzzle, options));
            failures.entry(answer.exit()).or_insert_with(first).0 += 1;
        }
        Ok(!output.is_closed())
    })?;
    drop(display);
    if output.is_closed() {
        return Ok(exit);
    }

    output.finish(!cancel.is_cancelled())?;
    for (kind, (count, first, advice)) in failures {
        let kind = if kind == Exit::Stopped { "stopped" } else { "unsolvable" };
        let advice = advice.map(|advice| format!(": {advice}")).unwrap_or_default();
        tell(format_args!("note: {count} of {written} {kind}; the first is board {first}{advice}"));
    }
    if written < boards.len() {
        tell(format_args!("note: interrupted after {written} of {} boards", boards.len()));
        return Ok(Exit::Stopped);
    }
    Ok(exit)
}

/// Maps `items` on `threads` threads and hands each result to `take` as soon as those before it
/// are in. Once `cancel` is cancelled, no more are begun; `take` cancels it by failing or by
/// returning false.
fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    cancel: &CancelToken,
    map: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<bool>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        // Bounded, so that a slow reader holds the threads back.
        let (sender, receiver) = mpsc::sync_channel(64);
        for started in 0..threads {
            let (sender, next, map) = (sender.clone(), &next, &map);
            let work = move || {
                while !cancel.is_cancelled() {
                    let place = next.fetch_add(1, Ordering::Relaxed);
                    if items.get(place).is_none_or(|item| sender.send((place, map(item))).is_err())
                    {
                        break;
                    }
                }
            };
            match thread::Builder::new().spawn_scoped(scope, work) {
                Err(error) if started == 0 => return Err(error).context("cannot start a thread"),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(sender);

        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (place, result) in receiver {
            early.insert(place, result);
            while let Some(result) = early.remove(&due) {
                due += 1;
                let taken = take(result);
                if !matches!(taken, Ok(true)) {
                    cancel.cancel();
                    return taken.map(drop);
                }
            }
        }
        Ok(())
    })
}
