//! The options of `solve` that show how the search went.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use statewalk::SearchTree;
use statewalk::npuzzle::{Board, Move, NPuzzle};

use crate::format::{Format, Record, name};
use crate::options::Options;
use crate::output::tell;
use crate::strategies::{Recipe, StrategyName};
use crate::{animation, picture, trace};

pub type Tree = SearchTree<Board, Move, u32>;

/// Larger boards cannot be read in a list or a picture.
const MAX_CELLS: usize = 100;
/// Half an hour of animation.
const MAX_ANIMATED_MOVES: usize = 5000;

#[derive(clap::Args)]
#[command(next_help_heading = "Watching")]
pub struct Watch {
    /// Print OPEN and CLOSED after each expansion
    #[arg(long)]
    trace: bool,
    /// End the trace after this many steps, up to 1000
    #[arg(long, value_name = "N", default_value_t = 50, requires = "trace")]
    #[arg(value_parser = value_parser!(u32).range(1..=1000))]
    trace_steps: u32,
    /// Write the search tree for Graphviz
    #[arg(long, value_name = "FILE.dot")]
    tree: Option<PathBuf>,
    /// End the tree at this many nodes, up to 100000
    #[arg(long, value_name = "N", default_value_t = 200, requires = "tree")]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    tree_nodes: u32,
    /// Draw the solution as an animated board
    #[arg(long, value_name = "FILE.svg")]
    svg: Option<PathBuf>,
}

impl Watch {
    /// Makes `auto` choose A*, if the search itself is to be shown.
    pub fn choose_strategy(&self, recipe: &mut Recipe) {
        if recipe.strategy == StrategyName::Auto && (self.trace || self.tree.is_some()) {
            recipe.strategy = StrategyName::Astar;
        }
    }

    /// Finds what cannot be shown before any time is spent.
    pub fn check(&self, options: &Options, format: Format, puzzle: &NPuzzle) -> Result<()> {
        let strategy = options.recipe.strategy;
        if self.trace {
            let names = trace::STRATEGIES.map(name).join(" or ");
            ensure!(trace::STRATEGIES.contains(&strategy), "--trace needs --strategy {names}");
            ensure!(format == Format::Text, "--trace needs --format text");
        }
        ensure!(
            self.tree.is_none() || strategy.is_generic(),
            "--tree cannot follow {}; try --strategy idastar",
            name(strategy)
        );
        ensure!(
            !(self.trace || self.tree.is_some() || self.svg.is_some())
                || puzzle.goal().tiles().len() <= MAX_CELLS,
            "--trace, --tree and --svg show boards of at most {MAX_CELLS} cells"
        );
        let tree = ("--tree", self.tree.as_deref(), &["dot", "gv"][..]);
        let svg = ("--svg", self.svg.as_deref(), &["svg"][..]);
        picture::check(&[tree, svg], &options.source, &options.output)
    }

    /// An empty tree, if one is wanted.
    pub fn tree(&self) -> Option<Tree> {
        self.tree.as_ref().map(|_| Tree::new(self.tree_nodes as usize))
    }

    pub fn write_trace(
        &self,
        record: &Record,
        recipe: &Recipe,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let has_searched = record.answer.stats.expanded > 0 || record.answer.moves().is_some();
        if self.trace && has_searched {
            trace::write(record, recipe, self.trace_steps, out)?;
        }
        Ok(())
    }

    /// A search that was stopped has a tree too.
    pub fn save_pictures(&self, record: &Record, tree: Option<Tree>) -> Result<()> {
        let moves = record.answer.moves();
        if let Some((path, tree)) = self.tree.as_ref().zip(tree) {
            if record.answer.stats.expanded == 0 && moves.is_none() {
                tell("note: nothing was searched, so there is no tree");
            } else {
                let letter = |&step: &Move| record.mover.notation().format(&[step]);
                picture::save(path, &tree.to_dot(Board::to_string, letter))?;
            }
            if tree.is_truncated() {
                let nodes = self.tree_nodes;
                tell(format_args!(
                    "note: the tree stops at {nodes} nodes; --tree-nodes shows more"
                ));
            }
        }
        match (&self.svg, moves) {
            (Some(path), Some(moves)) => {
                picture::save(path, &animation::draw(record.puzzle, moves, MAX_ANIMATED_MOVES))?;
                if moves.len() > MAX_ANIMATED_MOVES {
                    tell(format_args!("note: the animation stops at {MAX_ANIMATED_MOVES} moves"));
                }
            }
            (Some(_), None) => tell("note: there is no solution to animate"),
            (None, _) => {}
        }
        Ok(())
    }
}
