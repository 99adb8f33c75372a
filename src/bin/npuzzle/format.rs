//! An answer as text, moves or JSON.

use std::io::{self, Write};

use bytesize::ByteSize;
use clap::ValueEnum;
use indicatif::HumanCount;
use serde::Serialize;
use statewalk::npuzzle::{Move, NPuzzle, Parity};
use statewalk::{Heuristic, StopReason};

use crate::answer::{Answer, Status};
use crate::goal::reachable_goals;
use crate::spelling::{Mover, Style};
use crate::unsolvable;

/// Text shows the board after each move up to this many moves, and this many tiles in all.
const MAX_SHOWN_MOVES: usize = 500;
const MAX_SHOWN_TILES: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Each step with its board, then a summary
    Text,
    /// Only the moves
    Moves,
    /// One object on one line
    Json,
}

/// The name by which the command line knows a value.
pub fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// One board's result, ready to be written.
pub struct Record<'a> {
    /// Its place in a batch's file, from 1.
    pub index: Option<usize>,
    pub puzzle: &'a NPuzzle,
    pub answer: &'a Answer,
    pub mover: Mover,
    pub style: Style,
    /// Gives the h of each step.
    pub heuristic: &'a dyn Heuristic<NPuzzle>,
    /// What searched, for people to read.
    pub method: &'a str,
}

#[derive(Serialize)]
struct Json {
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    status: &'static str,
    length: Option<usize>,
    moves: Option<String>,
    optimal: bool,
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solvable_for: Option<Vec<&'static str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inversions: Option<StartAndGoal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blank_row: Option<StartAndGoal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<String>>,
    expanded: u64,
    generated: u64,
    peak_open: u64,
    peak_stored: u64,
    peak_bytes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct StartAndGoal {
    start: usize,
    goal: usize,
}

impl Record<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => self.write_text(out),
            Format::Moves => self.write_moves(out),
            Format::Json => writeln!(out, "{}", serde_json::to_string(&self.json())?),
        }
    }

    fn write_moves(&self, out: &mut dyn Write) -> io::Result<()> {
        // A batch has one line for each board.
        let between = if self.index.is_some() { ", " } else { "\n" };
        let line = match (self.solutions(), &self.answer.shortest, self.answer.moves()) {
            (Some(all), ..) => all.join(between),
            (_, Some(shortest), _) => shortest.count.to_string(),
            (.., Some(moves)) => self.spell(moves),
            // An empty line would claim that no move is needed.
            _ => self.status().to_owned(),
        };
        writeln!(out, "{line}")
    }

    fn spell(&self, moves: &[Move]) -> String {
        self.style.spell(self.mover, self.puzzle.start(), moves)
    }

    /// Every shortest solution, if they were asked for.
    fn solutions(&self) -> Option<Vec<String>> {
        let all = self.answer.shortest.as_ref()?.all.as_ref()?;
        Some(all.iter().map(|moves| self.spell(moves)).collect())
    }

    fn status(&self) -> &'static str {
        match self.answer.status {
            Status::Solved(_) => "solved",
            Status::Unsolvable => "unsolvable",
            Status::Stopped(_) => "stopped",
        }
    }

    fn json(&self) -> Json {
        let answer = self.answer;
        let (reason, solvable_for) = match answer.status {
            Status::Solved(_) => (None, None),
            Status::Unsolvable => (None, Some(reachable_goals(self.puzzle.start()))),
            Status::Stopped(reason) => (Some(reason_key(reason)), None),
        };
        let parities = solvable_for
            .as_ref()
            .map(|_| [self.puzzle.start(), self.puzzle.goal()].map(Parity::of));
        let of_both = |count: fn(&Parity) -> usize| {
            parities
                .as_ref()
                .map(|[start, goal]| StartAndGoal { start: count(start), goal: count(goal) })
        };
        Json {
            index: self.index,
            status: self.status(),
            length: answer.moves().map(<[Move]>::len),
            moves: answer.moves().map(|moves| self.spell(moves)),
            optimal: answer.is_optimal(),
            lower_bound: answer.lower_bound,
            reason,
            solvable_for,
            inversions: of_both(Parity::inversions),
            blank_row: of_both(Parity::blank_row),
            solution_count: answer.shortest.as_ref().map(|shortest| shortest.count),
            solutions: self.solutions(),
            expanded: answer.stats.expanded,
            generated: answer.stats.generated,
            peak_open: answer.stats.peak_open,
            peak_stored: answer.stats.peak_stored,
            peak_bytes: answer.stats.peak_bytes,
            seconds: answer.search_time().as_micros() as f64 / 1e6,
        }
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(index) = self.index {
            writeln!(out, "{}== board {index} ==\n", if index > 1 { "\n" } else { "" })?;
        }
        let answer = self.answer;
        let mut summary = Vec::new();
        match &answer.status {
            Status::Unsolvable => return unsolvable::explain(self.puzzle, out),
            Status::Stopped(reason) => summary.push(("stopped", reason.to_string())),
            Status::Solved(moves) => {
                self.write_steps(moves, out)?;
                let proof = if answer.is_optimal() { "optimal" } else { "not proven optimal" };
                summary.push(("moves", self.spell(moves)));
                summary.push(("length", format!("{} ({proof})", moves.len())));
            }
        }
        if let Some(bound) = answer.lower_bound.filter(|_| !answer.is_optimal()) {
            summary.push(("lower bound", bound.to_string()));
        }
        if let Some(shortest) = &answer.shortest {
            let listed: String = self
                .solutions()
                .into_iter()
                .flatten()
                .map(|moves| format!("\n  {moves}"))
                .collect();
            summary.push(("shortest solutions", format!("{}{listed}", HumanCount(shortest.count))));
        }
        let stats = &answer.stats;
        summary.push(("strategy", self.method.to_owned()));
        summary.push(("expanded", HumanCount(stats.expanded).to_string()));
        summary.push(("generated", HumanCount(stats.generated).to_string()));
        // The solvers behind `auto` and `optimal` keep no such lists.
        if stats.peak_stored > 0 {
            summary.push(("peak open", HumanCount(stats.peak_open).to_string()));
            summary.push(("peak stored", HumanCount(stats.peak_stored).to_string()));
        }
        summary.push(("memory", ByteSize(stats.peak_bytes).to_string()));
        summary.push(("time", format!("{:.1?}", answer.search_time())));
        if stats.setup.as_millis() > 0 {
            summary.push(("tables", format!("{:.1?}", stats.setup)));
        }
        summary.iter().try_for_each(|(key, value)| writeln!(out, "{key}: {value}"))
    }

    fn write_steps(&self, moves: &[Move], out: &mut dyn Write) -> io::Result<()> {
        let mut board = self.puzzle.start().clone();
        if moves.len() > MAX_SHOWN_MOVES
            || (moves.len() + 1) * board.tiles().len() > MAX_SHOWN_TILES
        {
            return Ok(());
        }
        for (g, step) in (0..).zip([None].into_iter().chain(moves.iter().copied().map(Some))) {
            let mut what = "start".to_owned();
            if let Some(step) = step {
                what = self.mover.describe(&board, step);
                board = board.apply(step).expect("a solution's moves are legal");
            }
            let h = self.heuristic.estimate(self.puzzle, &board);
            writeln!(out, "step {g}: {what}, g={g} h={h} f={}\n{board}\n", g + h)?;
        }
        Ok(())
    }
}

fn reason_key(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "time",
        StopReason::Memory => "memory",
        StopReason::Depth => "depth",
        StopReason::Cancelled => "cancelled",
        StopReason::Pruned => "pruned",
        _ => "limit",
    }
}
