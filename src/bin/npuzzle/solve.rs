//! `npuzzle solve`.

use anyhow::Result;

use crate::Exit;
use crate::advice::advice;
use crate::format::Format;
use crate::options::Options;
use crate::output::tell;
use crate::progress::Display;
use crate::resources::cancel_on_interrupt;
use crate::solver::Solver;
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
