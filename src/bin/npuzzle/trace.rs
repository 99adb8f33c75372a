//! `solve --trace`: OPEN and CLOSED after each expansion.

use std::collections::HashMap;
use std::io::{self, Write};

use statewalk::npuzzle::{Board, Move, Notation, OrderedPuzzle};
use statewalk::{AStar, Bfs, Budget, Dfs, Greedy, Heuristic, NodeView, Resumable, UniformCost};

use crate::format::Record;
use crate::strategies::{Recipe, StrategyName};

/// The strategies that keep an OPEN and a CLOSED list, and can be paused.
pub const STRATEGIES: [StrategyName; 5] = {
    use StrategyName::*;
    [Bfs, Dfs, UniformCost, Greedy, Astar]
};

/// Repeats the first `steps` steps of the search behind `record`. The search is deterministic, so
/// the steps are the same.
pub fn write(record: &Record, recipe: &Recipe, steps: u32, out: &mut dyn Write) -> io::Result<()> {
    let puzzle = OrderedPuzzle::new(record.puzzle.clone(), &recipe.order.unwrap_or(Move::ALL));
    let (heuristic, depth) =
        (OrderedPuzzle::heuristic(record.heuristic), recipe.max_depth.into_iter());
    let weight = recipe.weight.unwrap_or(1.0);
    let notation = record.mover.notation();
    let trace = Trace { out, steps, weight, notation, names: HashMap::new() };
    match recipe.strategy {
        StrategyName::Bfs => trace.follow(depth.fold(Bfs::new(), Bfs::max_depth).start(puzzle)),
        StrategyName::Dfs => trace.follow(depth.fold(Dfs::new(), Dfs::max_depth).start(puzzle)),
        StrategyName::UniformCost => trace.follow(UniformCost::new().start(puzzle)),
        StrategyName::Greedy => trace.follow(Greedy::new(heuristic).start(puzzle)),
        _ if recipe.is_tuned() => {
            trace.follow(recipe.tuned_a_star(heuristic).start(puzzle).max_cost(recipe.max_cost()))
        }
        _ => trace.follow(AStar::new(heuristic).start(puzzle)),
    }
}

struct Trace<'a> {
    out: &'a mut dyn Write,
    steps: u32,
    weight: f64,
    notation: Notation,
    /// Boards are numbered as they first appear.
    names: HashMap<Board, usize>,
}

impl Trace<'_> {
    fn follow(
        mut self,
        mut search: Resumable<OrderedPuzzle, impl Heuristic<OrderedPuzzle>>,
    ) -> io::Result<()> {
        // When each board was last expanded.
        let mut turns = HashMap::new();
        writeln!(self.out, "at the start")?;
        self.write_lists(&search, &turns)?;
        for step in 1..=self.steps {
            let next = search.open().next().map(|node| node.state.clone());
            let before = search.stats().expanded;
            let ending = search.advance(Budget::Expansions(1)).map(|report| report.result.is_ok());
            if let Some(next) = next.filter(|_| search.stats().expanded > before) {
                let name = self.name(&next);
                writeln!(self.out, "expansion {step}: {name}")?;
                turns.insert(next, step);
                self.write_lists(&search, &turns)?;
            }
            match ending {
                Some(true) => {
                    let goal = self.name(search.problem().puzzle().goal());
                    return writeln!(self.out, "{goal} is the goal\n");
                }
                Some(false) => return writeln!(self.out, "the search ends without the goal\n"),
                None => {}
            }
        }
        writeln!(self.out, "the trace stops here; --trace-steps shows more\n")
    }

    fn write_lists(
        &mut self,
        search: &Resumable<OrderedPuzzle, impl Heuristic<OrderedPuzzle>>,
        turns: &HashMap<Board, u32>,
    ) -> io::Result<()> {
        let mut closed: Vec<_> = search.closed().collect();
        closed.sort_by_key(|node| turns.get(node.state));
        for (title, nodes) in [("OPEN", search.open().collect()), ("CLOSED", closed)] {
            writeln!(self.out, "  {title} ({})", nodes.len())?;
            nodes.into_iter().try_for_each(|node| self.write_node(node))?;
        }
        writeln!(self.out)
    }

    fn write_node(&mut self, node: NodeView<Board, Move, u32>) -> io::Result<()> {
        let (name, g) = (self.name(node.state), node.g);
        let costs = node.h.map_or(format!("g={g}"), |h| {
            let f = f64::from(g) + self.weight * f64::from(h);
            format!("f={} g={g} h={h}", f as f32)
        });
        let origin = node.parent.zip(node.action).map_or("start".to_owned(), |(parent, &step)| {
            format!("{} from {}", self.notation.format(&[step]), self.name(parent))
        });
        writeln!(self.out, "    {name:<5} {:#}  {costs}  {origin}", node.state)
    }

    fn name(&mut self, board: &Board) -> String {
        let next = self.names.len() + 1;
        format!("n{}", self.names.entry(board.clone()).or_insert(next))
    }
}
