//! `npuzzle solve`.

use anyhow::Result;
use statewalk::StopReason;
use statewalk::npuzzle::NPuzzle;

use crate::Exit;
use crate::answer::Status;
use crate::format::{Format, NotationOption, name};
use crate::goal::{GoalOption, reachable_goals};
use crate::input::Source;
use crate::output::{OutputOption, tell};
use crate::progress::Display;
use crate::resources::{Resources, cancel_on_interrupt};
use crate::solver::Solver;
use crate::strategies::{Recipe, StrategyName};
use crate::watch::Watch;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    watch: Watch,
}

/// What `solve` and `batch` share.
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub goal: GoalOption,
    #[command(flatten)]
    pub output: OutputOption,
    #[command(flatten)]
    pub notation: NotationOption,
    #[command(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    pub resources: Resources,
}

impl Options {
    /// Finds what is wrong with the options before any time is spent.
    pub fn check(&self) -> Result<()> {
        let recipe = &self.recipe;
        recipe.check()?;
        if !recipe.strategy.is_generic() && recipe.heuristic.is_some() && !recipe.needs_tables() {
            let strategy = name(recipe.strategy);
            tell(format_args!(
                "note: --heuristic does not guide {strategy}; add --strategy astar or idastar"
            ));
        }
        self.output.check(self.source.path())
    }
}

pub fn run(Arguments { format, mut options, watch }: Arguments) -> Result<Exit> {
    watch.choose_strategy(&mut options.recipe);
    let options = &options;
    options.check()?;
    let puzzle = options.source.puzzle(&options.goal)?;
    watch.check(options, format, &puzzle)?;

    let cancel = cancel_on_interrupt();
    let display = Display::search();
    let goals = Vec::from_iter(puzzle.is_solvable().then(|| puzzle.goal().clone()));
    let solver = Solver::new(options, goals, 1, &cancel, &display)?;
    let mut tree = watch.tree();
    let answer = match &mut tree {
        Some(tree) => solver.solve_recording(&puzzle, tree)?,
        None => solver.solve(&puzzle)?,
    };
    drop(display);

    let mut output = options.output.open()?;
    let record = solver.record(None, &puzzle, &answer);
    output.write(|out| watch.write_trace(&record, &options.recipe, out))?;
    output.write(|out| record.write(format, out))?;
    output.finish(answer.exit() == Exit::Success)?;
    watch.save_pictures(&record, tree)?;
    if let Some(advice) = advice(&answer.status, &puzzle, options) {
        tell(format_args!("note: {advice}"));
    }
    Ok(answer.exit())
}

/// What to try next, after a run without a solution.
pub fn advice(status: &Status, puzzle: &NPuzzle, options: &Options) -> Option<String> {
    let reason = match status {
        Status::Solved(_) => return None,
        Status::Stopped(reason) => reason,
        Status::Unsolvable => {
            let goals = reachable_goals(puzzle.start());
            let goals = (!goals.is_empty()).then(|| goals.join(" or --goal "))?;
            return Some(format!("the board is solvable for another goal: --goal {goals}"));
        }
    };
    let cure = match reason {
        StopReason::Time => "the time limit passed; raise --time-limit".to_owned(),
        StopReason::Memory => format!(
            "memory ran out (--memory-limit is {}); allow more",
            bytesize::ByteSize(options.resources.memory() as u64)
        ),
        StopReason::Depth => "no solution was found within the depth; raise --max-depth".to_owned(),
        StopReason::Pruned => "the beam lost every path; raise --beam-width".to_owned(),
        _ => return None,
    };
    let other = match (options.recipe.strategy, reason) {
        (StrategyName::Auto, _) => "",
        (StrategyName::Optimal, _) => {
            ", or use --strategy auto, which settles for a longer solution"
        }
        (_, StopReason::Memory) => ", or use --strategy auto or idastar, which need little",
        _ => ", or use --strategy auto",
    };
    Some(cure + other)
}
