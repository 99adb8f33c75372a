//! `npuzzle solve`.

use anyhow::Result;

use crate::Exit;
use crate::advice::advice;
use crate::format::Format;
use crate::options::Options;
use crate::output::tell;
use crate::progress::Display;
use crate::signals::cancel_on_signal;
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
    watch.choose_strategy(&mut options);
    options.complete_and_check(&watch.pictures())?;
    let options = &options;
    let puzzle = options.source.puzzle(&options.goal, options.resources.memory())?;
    watch.check(options, format, &puzzle)?;

    let cancel = cancel_on_signal();
    let display = Display::search();
    let goal = puzzle.is_solvable().then(|| puzzle.goal());
    let solver = Solver::new(options, goal.into_iter(), 0, &cancel, &display)?;
    let mut recorder = watch.recorder(&options.recipe);
    let answer = solver.solve(&puzzle, recorder.as_mut())?;
    drop(display);

    let mut output = options.output.open()?;
    let record = solver.record(None, &puzzle, &answer);
    output.write(|out| watch.write_trace(&record, &options.recipe, recorder.as_ref(), out))?;
    output.write(|out| record.write(format, out))?;
    output.finish(answer.exit() == Exit::Success)?;
    watch.save_pictures(&record, recorder)?;
    if let Some(advice) = advice(&answer.status, &puzzle, options) {
        tell(format_args!("note: {advice}"));
    }
    Ok(answer.exit())
}
