//! Strategies and heuristics by name.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use statewalk::npuzzle::{
    Board, LinearConflict, Manhattan, Misplaced, Move, NPuzzle, Notation, Optimal, OrderedPuzzle,
    Partition, PatternDatabase,
};
use statewalk::{
    AStar, AStarIdaStar, AnytimeAStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs,
    BranchAndBound, Dfs, Focal, Fringe, Greedy, Heuristic, IdaStar, IterativeDeepening, Monitor,
    ParallelAStar, ParallelBfs, ParallelIdaStar, Rbfs, Reversible, SearchResult, SearchStrategy,
    Tuned, UniformCost,
};

use crate::format::name;

const DEFAULT_BEAM_WIDTH: usize = 1000;
const DEFAULT_FOCAL_FACTOR: f64 = 1.5;

/// Coerces to `Box<dyn SearchStrategy<NPuzzle>>`, and can be shared between threads.
pub type Strategy<P = NPuzzle> = Box<dyn SearchStrategy<P> + Send + Sync>;
pub type AnyHeuristic = Arc<dyn Heuristic<NPuzzle> + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum StrategyName {
    /// The shortest solution that time allows, for any board
    Auto,
    /// The fastest way to a proven shortest solution
    Optimal,
    /// Breadth-first search
    Bfs,
    /// Depth-first search; its solutions are very long
    Dfs,
    /// Uniform-cost search (Dijkstra)
    UniformCost,
    /// Iterative deepening
    IterativeDeepening,
    /// Breadth-first search from both ends
    BidirectionalBfs,
    /// Greedy best-first search; not optimal
    Greedy,
    /// A*
    Astar,
    /// IDA*
    Idastar,
    /// A* until the memory limit, then IDA* below its frontier
    AstarIdastar,
    /// Recursive best-first search
    Rbfs,
    /// Fringe search
    Fringe,
    /// Depth-first branch and bound; optimal if not stopped, and best given --max-depth
    BranchAndBound,
    /// A* from both ends (BAE*)
    BidirectionalAstar,
    /// Weighted A* with a falling weight; optimal if not stopped
    AnytimeAstar,
    /// Focal search; at most --weight times the shortest
    Focal,
    /// Beam search; not optimal
    Beam,
    /// Breadth-first search on --threads threads
    ParallelBfs,
    /// A* on --threads threads
    ParallelAstar,
    /// IDA* on --threads threads
    ParallelIdastar,
}

impl StrategyName {
    /// Whether it is one of the library's strategies for any problem.
    pub fn is_generic(self) -> bool {
        !matches!(self, Self::Auto | Self::Optimal)
    }

    pub fn is_parallel(self) -> bool {
        matches!(self, Self::ParallelBfs | Self::ParallelAstar | Self::ParallelIdastar)
    }

    pub fn uses_heuristic(self) -> bool {
        use StrategyName::*;
        matches!(
            self,
            Greedy
                | Astar
                | Idastar
                | AstarIdastar
                | Rbfs
                | Fringe
                | BranchAndBound
                | Focal
                | BidirectionalAstar
                | AnytimeAstar
                | Beam
                | ParallelAstar
                | ParallelIdastar
        )
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum HeuristicName {
    /// How many tiles are out of place
    Misplaced,
    /// The sum of the tiles' distances from home
    #[default]
    Manhattan,
    /// Manhattan distance, plus 2 for each tile that must leave its line to let others pass
    LinearConflict,
    /// Additive tables, for up to 25 cells
    PatternDatabase,
}

/// A strategy with its heuristic and settings.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Recipe {
    /// How to search
    #[arg(long, default_value = "auto", ignore_case = true)]
    pub strategy: StrategyName,
    /// What guides an informed strategy, and gives the h shown at each step [default: manhattan]
    #[arg(long, ignore_case = true)]
    pub heuristic: Option<HeuristicName>,
    /// For astar, order by g + W*h; for anytime-astar, the first such weight; for focal, the factor
    /// [default for focal: 1.5]
    #[arg(long, value_name = "W")]
    pub weight: Option<f64>,
    /// For beam, how many boards to keep at each depth [default: 1000]
    #[arg(long, value_name = "N")]
    pub beam_width: Option<std::num::NonZero<usize>>,
    /// For bfs, dfs, iterative-deepening, bidirectional-bfs, parallel-bfs, astar and branch-and-bound,
    /// the most moves to try
    #[arg(long, value_name = "MOVES")]
    pub max_depth: Option<usize>,
    /// The order in which moves are tried [default: ULRD]
    #[arg(long, value_name = "LETTERS", value_parser = parse_order)]
    pub order: Option<[Move; 4]>,
    /// For optimal and pattern-database, which tiles share a table, such as 1-7/8-15
    #[arg(long, value_name = "GROUPS")]
    pub partition: Option<Partition>,
}

fn parse_order(text: &str) -> Result<[Move; 4]> {
    let order =
        Notation::Blank.parse(text).ok().and_then(|moves| <[Move; 4]>::try_from(moves).ok());
    let order = order.filter(|order| Move::ALL.iter().all(|step| order.contains(step)));
    order.context("write each of U, L, R and D once, as in RDLU")
}

impl Recipe {
    /// Refuses a setting that the strategy would ignore.
    pub fn check(&self) -> Result<()> {
        use StrategyName::*;
        let settings: [(_, _, &[_]); 3] = [
            ("--weight", self.weight.is_some(), &[Astar, AnytimeAstar, Focal]),
            ("--beam-width", self.beam_width.is_some(), &[Beam]),
            (
                "--max-depth",
                self.max_depth.is_some(),
                &[
                    Bfs,
                    Dfs,
                    IterativeDeepening,
                    BidirectionalBfs,
                    Astar,
                    ParallelBfs,
                    BranchAndBound,
                ],
            ),
        ];
        for (option, is_given, strategies) in settings {
            let names: Vec<String> = strategies.iter().copied().map(name).collect();
            let applies = !is_given || strategies.contains(&self.strategy);
            ensure!(applies, "{option} needs --strategy {}", names.join(" or "));
        }
        ensure!(
            self.partition.is_none() || self.needs_tables(),
            "--partition needs --strategy optimal or --heuristic pattern-database"
        );
        ensure!(
            self.order.is_none() || self.strategy.is_generic() && !self.strategy.is_parallel(),
            "{} keeps its own order of moves; try --strategy idastar",
            name(self.strategy)
        );
        let is_weight = |weight: f64| weight.is_finite() && weight >= 0.0;
        ensure!(self.weight.is_none_or(is_weight), "--weight must be a number from 0 up");
        let is_factor = self.strategy != Focal || self.weight.is_none_or(|weight| weight >= 1.0);
        ensure!(is_factor, "for focal, --weight must be a number from 1 up");
        Ok(())
    }

    /// Whether a pattern database for the goal must be made before the search.
    pub fn needs_tables(&self) -> bool {
        self.heuristic == Some(HeuristicName::PatternDatabase)
            || self.strategy == StrategyName::Optimal && self.partition.is_some()
    }

    /// Whether any solution that it returns is a shortest one, even if the search was cut short.
    pub fn is_optimal(&self) -> bool {
        use StrategyName::*;
        match self.strategy {
            Optimal | Bfs | UniformCost | IterativeDeepening | BidirectionalBfs | Idastar => true,
            BidirectionalAstar | AstarIdastar | ParallelBfs | ParallelAstar | ParallelIdastar => {
                true
            }
            Rbfs | Fringe => true,
            Focal => self.weight == Some(1.0),
            Astar => self.weight.is_none_or(|weight| weight <= 1.0),
            Auto | Dfs | Greedy | AnytimeAstar | BranchAndBound | Beam => false,
        }
    }

    /// Such as `astar with manhattan`.
    pub fn description(&self) -> String {
        let mut description = name(self.strategy);
        if self.strategy.uses_heuristic() {
            description += &format!(" with {}", name(self.heuristic.unwrap_or_default()));
        }
        description
    }

    /// `tables` must be given if [`needs_tables`](Self::needs_tables).
    pub fn heuristic(&self, tables: Option<&PatternDatabase>) -> AnyHeuristic {
        match self.heuristic.unwrap_or_default() {
            HeuristicName::Misplaced => Arc::new(Misplaced),
            HeuristicName::Manhattan => Arc::new(Manhattan),
            HeuristicName::LinearConflict => Arc::new(LinearConflict),
            HeuristicName::PatternDatabase => {
                Arc::new(tables.expect("the caller makes the tables").clone())
            }
        }
    }

    /// The strategy that it names, which for `auto` is `optimal`. `tables` must be given if
    /// [`needs_tables`](Self::needs_tables).
    pub fn make(
        &self,
        tables: Option<&PatternDatabase>,
        threads: usize,
        optimal: &Optimal,
    ) -> Strategy {
        let optimal = || tables.cloned().into_iter().fold(optimal.clone(), Optimal::tables);
        self.generic(tables, threads).unwrap_or_else(|| Box::new(optimal()))
    }

    fn generic(&self, tables: Option<&PatternDatabase>, threads: usize) -> Option<Strategy> {
        let forward = self.heuristic(tables);
        // Tables know only the way to the goal, not back to each start.
        let backward = if self.needs_tables() { Arc::new(LinearConflict) } else { forward.clone() };
        let is_default = self.heuristic.unwrap_or_default() == HeuristicName::Manhattan;
        match self.order {
            Some(order) => {
                let strategy = self.build([forward, backward].map(OrderedPuzzle::heuristic))?;
                Some(Box::new(InOrder { order, strategy }))
            }
            // The default is compiled into each strategy. Doing so for all makes the build slow.
            None if is_default => self.build([Manhattan; 2]).or(self.parallel(Manhattan, threads)),
            None => self.build([forward.clone(), backward]).or(self.parallel(forward, threads)),
        }
    }

    fn parallel(
        &self,
        heuristic: impl Heuristic<NPuzzle> + Send + Sync + 'static,
        threads: usize,
    ) -> Option<Strategy> {
        Some(match self.strategy {
            StrategyName::ParallelBfs => {
                let bfs = ParallelBfs::new().threads(threads);
                Box::new(self.max_depth.into_iter().fold(bfs, ParallelBfs::max_depth))
            }
            StrategyName::ParallelAstar => Box::new(ParallelAStar::new(heuristic).threads(threads)),
            StrategyName::ParallelIdastar => {
                Box::new(ParallelIdaStar::new(heuristic).threads(threads))
            }
            _ => return None,
        })
    }

    /// Every move costs 1, so a search by `g + h` can drop what its estimate shows to be too deep.
    pub fn max_cost(&self) -> u32 {
        let depth = self.max_depth.filter(|_| {
            matches!(self.strategy, StrategyName::Astar | StrategyName::BranchAndBound)
        });
        depth.and_then(|depth| depth.try_into().ok()).unwrap_or(u32::MAX)
    }

    /// Whether A* has a weight or a depth bound.
    pub fn is_tuned(&self) -> bool {
        self.weight.is_some() || self.max_depth.is_some()
    }

    pub fn tuned_a_star<H>(&self, heuristic: H) -> AStar<H, Tuned> {
        let a_star = AStar::new(heuristic).weight(self.weight.unwrap_or(1.0));
        self.max_depth.into_iter().fold(a_star, AStar::max_depth)
    }

    fn build<P>(
        &self,
        [heuristic, backward]: [impl Heuristic<P> + Send + Sync + 'static; 2],
    ) -> Option<Strategy<P>>
    where
        P: Reversible<Reversed = P, State = Board, Action = Move, Cost = u32> + Sync,
    {
        let (depth, weight) = (self.max_depth.into_iter(), self.weight.into_iter());
        Some(match self.strategy {
            StrategyName::Auto
            | StrategyName::Optimal
            | StrategyName::ParallelBfs
            | StrategyName::ParallelAstar
            | StrategyName::ParallelIdastar => return None,
            StrategyName::Bfs => Box::new(depth.fold(Bfs::new(), Bfs::max_depth)),
            StrategyName::Dfs => Box::new(depth.fold(Dfs::new(), Dfs::max_depth)),
            StrategyName::IterativeDeepening => {
                Box::new(depth.fold(IterativeDeepening::new(), IterativeDeepening::max_depth))
            }
            StrategyName::UniformCost => Box::new(UniformCost::new()),
            StrategyName::BidirectionalBfs => {
                Box::new(depth.fold(BidirectionalBfs::new(), BidirectionalBfs::max_depth))
            }
            StrategyName::Greedy => Box::new(Greedy::new(heuristic)),
            StrategyName::Astar if self.is_tuned() => Box::new(self.tuned_a_star(heuristic)),
            StrategyName::Astar => Box::new(AStar::new(heuristic)),
            StrategyName::Idastar => Box::new(IdaStar::new(heuristic)),
            StrategyName::AstarIdastar => Box::new(AStarIdaStar::new(heuristic)),
            StrategyName::Rbfs => Box::new(Rbfs::new(heuristic)),
            StrategyName::Fringe => Box::new(Fringe::new(heuristic)),
            StrategyName::BranchAndBound => Box::new(BranchAndBound::new(heuristic)),
            StrategyName::Focal => {
                Box::new(Focal::new(heuristic, self.weight.unwrap_or(DEFAULT_FOCAL_FACTOR)))
            }
            StrategyName::BidirectionalAstar => {
                Box::new(BidirectionalAStar::new(heuristic, backward))
            }
            StrategyName::AnytimeAstar => {
                Box::new(weight.fold(AnytimeAStar::new(heuristic), AnytimeAStar::weight))
            }
            StrategyName::Beam => Box::new(Beam::new(
                heuristic,
                self.beam_width.map_or(DEFAULT_BEAM_WIDTH, usize::from),
            )),
        })
    }
}

/// A strategy that tries the moves in another order.
struct InOrder {
    order: [Move; 4],
    strategy: Strategy<OrderedPuzzle>,
}

impl SearchStrategy<NPuzzle> for InOrder {
    fn run(&self, puzzle: &NPuzzle, monitor: &mut Monitor<'_, NPuzzle>) -> SearchResult<NPuzzle> {
        self.strategy.run(&OrderedPuzzle::new(puzzle.clone(), &self.order), monitor)
    }
}
