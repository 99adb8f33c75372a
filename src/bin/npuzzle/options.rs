//! The options that `solve` and `batch` share.

use anyhow::{Result, ensure};
use statewalk::npuzzle::Move;

use crate::format::name;
use crate::goal::GoalOption;
use crate::input::Source;
use crate::output::{OutputOption, Picture, tell};
use crate::resources::Resources;
use crate::shortest::Wanted;
use crate::spelling::{Mover, MoverOption, Style};
use crate::strategies::{HeuristicName, Recipe, StrategyName};

const ALPHABETICAL: [Move; 4] = [Move::Down, Move::Left, Move::Right, Move::Up];

/// The strategies that find the first shortest solution in the order of the moves.
const ORDERLY: [StrategyName; 3] =
    [StrategyName::Idastar, StrategyName::Bfs, StrategyName::IterativeDeepening];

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
    pub notation: MoverOption,
    /// How to write the moves
    #[arg(long, default_value = "letters")]
    pub style: Style,
    /// Which of the shortest solutions to give [default: any]
    #[arg(long, value_name = "WHICH")]
    pub solutions: Option<Wanted>,
    #[command(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    pub resources: Resources,
}

impl Options {
    /// Fills in what the options imply, and finds what is wrong with them before any time is spent.
    pub fn complete_and_check(&mut self, pictures: &[Picture]) -> Result<()> {
        let recipe = &mut self.recipe;
        if self.solutions.is_some() {
            recipe.order.get_or_insert(ALPHABETICAL);
        }
        if self.notation.mover == Mover::Tile {
            recipe.order = recipe.order.map(|order| order.map(Move::opposite));
        }
        if recipe.order.is_some() && recipe.strategy == StrategyName::Auto {
            recipe.strategy = StrategyName::Idastar;
            recipe.heuristic.get_or_insert(HeuristicName::LinearConflict);
        }
        ensure!(
            self.solutions.is_none() || ORDERLY.contains(&recipe.strategy),
            "--solutions needs --strategy {}",
            ORDERLY.map(name).join(" or ")
        );
        recipe.check()?;
        if !recipe.strategy.is_generic() && recipe.heuristic.is_some() && !recipe.needs_tables() {
            let strategy = name(recipe.strategy);
            tell(format_args!(
                "note: --heuristic does not guide {strategy}; add --strategy astar or idastar"
            ));
        }
        self.output.check(&[self.source.path(), self.goal.path()], pictures)
    }
}
