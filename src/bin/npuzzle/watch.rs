//! The options of `solve` that show how the search went.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use statewalk::npuzzle::{Board, Move, NPuzzle};
use statewalk::{Event, SearchTree, Solution};

use crate::format::{Format, Record, name};
use crate::iterations::Iterations;
use crate::options::Options;
use crate::output::{Picture, save, tell};
use crate::strategies::{Recipe, StrategyName};
use crate::{animation, strip, trace};

/// The strategies whose trace is of iterations, since they have no OPEN list.
const DEEPENING: [StrategyName; 2] = [StrategyName::Idastar, StrategyName::IterativeDeepening];

/// Larger boards cannot be read in a list or a picture.
const MAX_CELLS: usize = 100;
/// Half an hour of animation.
const MAX_ANIMATED_MOVES: usize = 5000;
/// Ten pages of 8-puzzles.
const MAX_STRIP_MOVES: usize = 500;

#[derive(clap::Args)]
#[command(next_help_heading = "Watching")]
pub struct Watch {
    /// Print OPEN and CLOSED after each expansion, or the bound and counts of each iteration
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
    /// Draw the solution's boards side by side, for print
    #[arg(long, value_name = "FILE.svg")]
    strip: Option<PathBuf>,
}

/// What is noted while the search runs.
pub struct Recorder {
    tree: Option<SearchTree<Board, Move, u32>>,
    iterations: Iterations,
}

impl Recorder {
    pub fn record(&mut self, event: Event<Board, Move, u32>) {
        self.tree.iter_mut().for_each(|tree| tree.record(event));
        self.iterations.record(event);
    }

    pub fn mark(
        &mut self,
        solution: &Solution<Board, Move, u32>,
        estimate: impl Fn(&Board) -> Option<u32>,
    ) {
        self.tree.iter_mut().for_each(|tree| tree.mark_whole(solution, &estimate));
    }
}

impl Watch {
    /// Makes `auto` choose A*, if the search itself is to be shown.
    pub fn choose_strategy(&self, Options { recipe, solutions, .. }: &mut Options) {
        let is_open = recipe.strategy == StrategyName::Auto && solutions.is_none();
        if is_open && (self.trace || self.tree.is_some()) {
            recipe.strategy = StrategyName::Astar;
        }
    }

    pub fn pictures(&self) -> [Picture<'_>; 3] {
        [
            ("--tree", self.tree.as_deref(), &["dot", "gv"]),
            ("--svg", self.svg.as_deref(), &["svg"]),
            ("--strip", self.strip.as_deref(), &["svg"]),
        ]
    }

    /// Finds what cannot be shown before any time is spent.
    pub fn check(&self, options: &Options, format: Format, puzzle: &NPuzzle) -> Result<()> {
        let strategy = options.recipe.strategy;
        if self.trace {
            let traced = [&trace::STRATEGIES[..], &DEEPENING].concat();
            let names = traced.iter().copied().map(name).collect::<Vec<_>>().join(" or ");
            ensure!(traced.contains(&strategy), "--trace needs --strategy {names}");
            ensure!(format == Format::Text, "--trace needs --format text");
        }
        ensure!(
            self.tree.is_none() || strategy.is_generic(),
            "--tree cannot follow {}; try --strategy idastar",
            name(strategy)
        );
        let shows_boards = self.pictures().iter().any(|(_, path, _)| path.is_some())
            || self.trace && !DEEPENING.contains(&strategy);
        ensure!(
            !shows_boards || puzzle.goal().tiles().len() <= MAX_CELLS,
            "--trace, --tree, --svg and --strip show boards of at most {MAX_CELLS} cells"
        );
        Ok(())
    }

    /// A recorder, if anything needs one: it slows the search.
    pub fn recorder(&self, recipe: &Recipe) -> Option<Recorder> {
        let tree = self.tree.as_ref().map(|_| SearchTree::new(self.tree_nodes as usize));
        let is_needed = tree.is_some() || self.trace && DEEPENING.contains(&recipe.strategy);
        is_needed.then(|| Recorder { tree, iterations: Iterations::default() })
    }

    pub fn write_trace(
        &self,
        record: &Record,
        recipe: &Recipe,
        recorder: Option<&Recorder>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if !self.trace || !has_searched(record) {
            return Ok(());
        }
        match recorder.filter(|_| DEEPENING.contains(&recipe.strategy)) {
            Some(recorder) => recorder.iterations.write(self.trace_steps, out),
            None => trace::write(record, recipe, self.trace_steps, out),
        }
    }

    /// A search that was stopped has a tree too.
    pub fn save_pictures(&self, record: &Record, recorder: Option<Recorder>) -> Result<()> {
        let &Record { puzzle, mover, .. } = record;
        match self.tree.as_ref().zip(recorder.and_then(|recorder| recorder.tree)) {
            Some((path, tree)) if has_searched(record) => {
                let letter = |&step: &Move| mover.notation().format(&[step]);
                save(path, &tree.to_dot(Board::to_string, letter))?;
                if tree.is_truncated() {
                    let nodes = self.tree_nodes;
                    tell(format_args!(
                        "note: the tree stops at {nodes} nodes, beside any solution; \
                         --tree-nodes shows more"
                    ));
                }
            }
            Some(_) => tell("note: nothing was searched, so there is no tree"),
            None => {}
        }

        let Some(moves) = record.answer.moves() else {
            if self.svg.is_some() || self.strip.is_some() {
                tell("note: there is no solution to animate or draw");
            }
            return Ok(());
        };
        let lower_next_bound = |picture, most| {
            if moves.len() > most {
                tell(format_args!("note: the {picture} stops at {most} moves"));
            }
        };
        if let Some(path) = &self.svg {
            save(path, &animation::draw(puzzle, moves, MAX_ANIMATED_MOVES))?;
            lower_next_bound("animation", MAX_ANIMATED_MOVES);
        }
        if let Some(path) = &self.strip {
            save(path, &strip::draw(puzzle, moves, mover, MAX_STRIP_MOVES))?;
            lower_next_bound("strip", MAX_STRIP_MOVES);
        }
        Ok(())
    }
}

fn has_searched(record: &Record) -> bool {
    record.answer.stats.expanded > 0 || record.answer.moves().is_some()
}
