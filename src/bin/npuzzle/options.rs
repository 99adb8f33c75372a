//! The options that `solve` and `batch` share.

use anyhow::Result;

use crate::format::{NotationOption, name};
use crate::goal::GoalOption;
use crate::input::Source;
use crate::output::{OutputOption, tell};
use crate::resources::Resources;
use crate::strategies::Recipe;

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
