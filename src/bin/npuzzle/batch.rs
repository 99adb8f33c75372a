//! `npuzzle batch`.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, Result};
use statewalk::CancelToken;
use statewalk::npuzzle::{Board, NPuzzle};

use crate::Exit;
use crate::advice::advice;
use crate::format::Format;
use crate::input::PairsOption;
use crate::options::Options;
use crate::output::tell;
use crate::progress::Display;
use crate::signals::cancel_on_signal;
use crate::solver::Solver;

/// How many results may wait for a hard board before them, or for a slow reader.
const MAX_WAITING: usize = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to write each result
    #[arg(long, default_value = "json")]
    format: Format,
    /// Take every Nth board, starting with the Kth; K runs from 1 to N
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    pairs: PairsOption,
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

pub fn run(Arguments { format, shard, pairs, mut options }: Arguments) -> Result<Exit> {
    options.complete_and_check(&[])?;
    let options @ Options { source, goal, resources, .. } = &options;
    let numbered = (1..).zip(source.starts_and_goals(goal, &pairs, resources.memory())?);
    let boards: Vec<(usize, (Board, Board))> =
        numbered.skip(shard.first - 1).step_by(shard.step).collect();

    let cancel = cancel_on_signal();
    let display = Display::batch(boards.len());
    let goals = boards.iter().map(|(_, (_, goal))| goal);
    let held = goals.clone().map(bytes_held).sum();
    let solver = Solver::new(options, goals, held, &cancel, &display)?;
    let solve = |(index, (start, goal)): &(usize, (Board, Board))| -> Result<_> {
        let puzzle = NPuzzle::new(start.clone(), goal.clone())?;
        Ok((*index, solver.solve(&puzzle, None)?, puzzle))
    };

    let mut output = options.output.open()?;
    let (mut exit, mut written) = (Exit::Success, 0);
    // For each kind of failure: how many boards met it, the first that did, and advice for that one.
    let mut failures = BTreeMap::new();
    map_in_order(&boards, solver.boards_at_once(), &cancel, solve, |result| {
        let (index, answer, puzzle) = result?;
        let record = solver.record(Some(index), &puzzle, &answer);
        display.count_board(|| output.write(|out| record.write(format, out)))?;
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

/// About the memory that a numbered start and its `goal` take.
fn bytes_held(goal: &Board) -> usize {
    size_of::<(usize, Board, Board)>() + 2 * goal.tiles().len() * size_of::<u16>()
}

/// Maps `items` on `threads` threads and hands each result to `take` as soon as those before it are
/// in. Once `cancel` is cancelled, no more items are started. `take` cancels it by failing or by
/// returning false.
fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    cancel: &CancelToken,
    map: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<bool>,
) -> Result<()> {
    let items = Mutex::new(items.iter());
    thread::scope(|scope| {
        // Each item is given a channel for its result, and those queue up in order.
        let (queue, queued) = mpsc::sync_channel(MAX_WAITING);
        for started in 0..threads {
            let (queue, items, map) = (queue.clone(), &items, &map);
            let next = move || {
                let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
                let item = items.next().filter(|_| !cancel.is_cancelled())?;
                let (sender, receiver) = mpsc::sync_channel(1);
                queue.send(receiver).ok().map(|()| (item, sender))
            };
            let work = move || {
                while let Some((item, sender)) = next() {
                    let _ = sender.send(map(item));
                }
            };
            match thread::Builder::new().spawn_scoped(scope, work) {
                Err(error) if started == 0 => return Err(error).context("cannot start a thread"),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(queue);

        for result in queued.into_iter().map_while(|receiver| receiver.recv().ok()) {
            let taken = take(result);
            if !matches!(taken, Ok(true)) {
                cancel.cancel();
                return taken.map(drop);
            }
        }
        Ok(())
    })
}
