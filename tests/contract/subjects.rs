//! Every strategy, and what each one promises.

use statewalk::{
    AStar, AStarIdaStar, AnytimeAStar, AnytimeBeam, Beam, Bfs, BidirectionalAStar,
    BidirectionalBfs, BranchAndBound, Cost, Dfs, Focal, Fringe, Greedy, Heuristic, IdaStar,
    IterativeDeepening, Limits, Problem, Rbfs, Reversible, Search, SearchError, SearchStrategy,
    UniformCost,
};

use crate::graph::{Estimates, Graph, GraphReport, assert_same};
use crate::outside::Naive;
use crate::write_your_own_a_star::{BatchedAStar, TextbookAStar};

/// What a strategy says of its solutions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Promise {
    /// With any admissible heuristic.
    Cheapest,
    CheapestIfConsistent,
    AtMostTwiceCheapest,
    FewestSteps,
    AnyPath,
}

/// How a strategy goes about it, where that decides which tests apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// One pass that keeps every state.
    Graph,
    /// Several such passes.
    Anytime,
    /// One such pass from each end, which is over when either has no states left.
    TwoSided,
    /// Depth-first passes that keep little.
    Deepening,
    /// One pass in structures of its own, with no use for a dense index.
    Plain,
}

pub struct Subject<P> {
    pub name: &'static str,
    pub promise: Promise,
    pub family: Family,
    pub is_informed: bool,
    pub strategy: Box<dyn SearchStrategy<P>>,
}

/// The one list of strategies. Every engine is compiled anew for each type of problem and
/// heuristic, which takes many seconds, so tests share as few types as they can.
pub fn subjects_with<P: Reversible<Action: PartialEq> + 'static>(
    h: impl Heuristic<P> + Heuristic<P::Reversed> + Copy + 'static,
) -> impl Iterator<Item = Subject<P>> {
    use {Family::*, Promise::*};
    let blind = |name, promise, family, strategy: Box<dyn SearchStrategy<P>>| Subject {
        name,
        promise,
        family,
        is_informed: false,
        strategy,
    };
    let informed = |name, promise, family, strategy: Box<dyn SearchStrategy<P>>| Subject {
        name,
        promise,
        family,
        is_informed: true,
        strategy,
    };
    let subjects = [
        blind("Bfs", FewestSteps, Graph, Box::new(Bfs::new())),
        blind("Dfs", AnyPath, Graph, Box::new(Dfs::new())),
        blind("UniformCost", Cheapest, Graph, Box::new(UniformCost::new())),
        blind("IterativeDeepening", FewestSteps, Deepening, Box::new(IterativeDeepening::new())),
        blind("BidirectionalBfs", FewestSteps, TwoSided, Box::new(BidirectionalBfs::new())),
        blind("an outside strategy", FewestSteps, Plain, Box::new(Naive)),
        informed("Greedy", AnyPath, Graph, Box::new(Greedy::new(h))),
        informed("lazy Greedy", AnyPath, Graph, Box::new(Greedy::new(h).lazy())),
        informed("AStar", Cheapest, Graph, Box::new(AStar::new(h))),
        informed("weighted AStar", AtMostTwiceCheapest, Graph, Box::new(AStar::new(h).weight(2.0))),
        informed("Focal", AtMostTwiceCheapest, Graph, Box::new(Focal::new(h, 2.0))),
        informed("AStarIdaStar", Cheapest, Graph, Box::new(AStarIdaStar::new(h))),
        informed("AnytimeAStar", Cheapest, Anytime, Box::new(AnytimeAStar::new(h))),
        informed("AnytimeBeam", Cheapest, Anytime, Box::new(AnytimeBeam::new(h))),
        informed("IdaStar", Cheapest, Deepening, Box::new(IdaStar::new(h))),
        informed("Rbfs", Cheapest, Deepening, Box::new(Rbfs::new(h))),
        informed("BranchAndBound", Cheapest, Deepening, Box::new(BranchAndBound::new(h))),
        informed("Fringe", Cheapest, Graph, Box::new(Fringe::new(h))),
        informed("unbounded Beam", FewestSteps, Graph, Box::new(Beam::new(h, usize::MAX))),
        informed("BAE*", CheapestIfConsistent, TwoSided, Box::new(bidirectional(h, true))),
        informed("MM", Cheapest, TwoSided, Box::new(bidirectional(h, false))),
    ];
    subjects.into_iter()
}

/// A heuristic, and whether it claims to be consistent.
pub struct Claiming<H>(H, bool);

impl<P: Problem, H: Heuristic<P>> Heuristic<P> for Claiming<H> {
    fn estimate(&self, problem: &P, state: &P::State) -> P::Cost {
        self.0.estimate(problem, state)
    }

    fn check(&self, problem: &P) -> Result<(), SearchError> {
        self.0.check(problem)
    }

    fn is_consistent(&self) -> bool {
        self.1
    }
}

/// BAE* if `h` claims to be consistent, and otherwise MM. Both are one type, which is compiled once.
pub fn bidirectional<H: Copy>(h: H, claim: bool) -> BidirectionalAStar<Claiming<H>, Claiming<H>> {
    BidirectionalAStar::new(Claiming(h, claim), Claiming(h, claim))
}

/// Each is named on the output as it is taken, for tests that fail.
pub fn subjects<C: Cost + Send + Sync + 'static>() -> impl Iterator<Item = Subject<Graph<C>>> {
    let examples = [
        cheapest("TextbookAStar", Family::Graph, TextbookAStar(Estimates)),
        cheapest("BatchedAStar", Family::Graph, BatchedAStar(Estimates)),
    ];
    let all = subjects_with(Estimates).chain(examples).chain(threaded());
    all.inspect(|subject| println!("{}", subject.name))
}

fn cheapest<P: Problem>(
    name: &'static str,
    family: Family,
    strategy: impl SearchStrategy<P> + 'static,
) -> Subject<P> {
    let (promise, strategy) = (Promise::Cheapest, Box::new(strategy));
    Subject { name, promise, family, is_informed: true, strategy }
}

fn threaded<C: Cost + Send + Sync + 'static>() -> Vec<Subject<Graph<C>>> {
    #[cfg(not(feature = "parallel"))]
    return Vec::new();
    #[cfg(feature = "parallel")]
    {
        use statewalk::{ParallelAStar, ParallelBfs, ParallelIdaStar};
        let bfs = cheapest("ParallelBfs", Family::Graph, ParallelBfs::new().threads(3));
        vec![
            Subject { promise: Promise::FewestSteps, is_informed: false, ..bfs },
            cheapest("ParallelAStar", Family::Graph, ParallelAStar::new(Estimates).threads(3)),
            cheapest(
                "ParallelIdaStar",
                Family::Deepening,
                ParallelIdaStar::new(Estimates).threads(3),
            ),
        ]
    }
}

pub fn informed<C: Cost + Send + Sync + 'static>() -> impl Iterator<Item = Subject<Graph<C>>> {
    subjects().filter(|subject| subject.is_informed)
}

/// Those that are optimal with a consistent heuristic.
pub fn optimal<C: Cost + Send + Sync + 'static>() -> impl Iterator<Item = Subject<Graph<C>>> {
    subjects().filter(|it| matches!(it.promise, Promise::Cheapest | Promise::CheapestIfConsistent))
}

/// Those that keep the states they have seen, and so can take on large graphs.
pub fn remembering<C: Cost + Send + Sync + 'static>() -> impl Iterator<Item = Subject<Graph<C>>> {
    subjects().filter(|subject| subject.family != Family::Deepening)
}

/// Those that take a bound on the number of steps.
pub fn depth_bounded(steps: usize) -> [Box<dyn SearchStrategy<Graph>>; 5] {
    [
        Box::new(BidirectionalBfs::new().max_depth(steps)),
        Box::new(Bfs::new().max_depth(steps)),
        Box::new(IterativeDeepening::new().max_depth(steps)),
        Box::new(Dfs::new().max_depth(steps)),
        Box::new(AStar::new(Estimates).max_depth(steps)),
    ]
}

/// Evaluates `$body` with each strategy that can be paused. `start` belongs to no trait.
macro_rules! for_each_pausable {
    ($strategy:ident => $body:expr) => {
        for_each_pausable!(
            $strategy => $body;
            statewalk::Bfs::new(),
            statewalk::Dfs::new(),
            statewalk::UniformCost::new(),
            statewalk::Greedy::new(Estimates),
            statewalk::AStar::new(Estimates),
            statewalk::AStar::new(Estimates).weight(2.0)
        )
    };
    ($strategy:ident => $body:expr; $($each:expr),*) => {{$(
        let $strategy = $each;
        println!("{}", stringify!($each));
        $body;
    )*}};
}
pub(crate) use for_each_pausable;

impl<C: Cost> Subject<Graph<C>> {
    /// Whether it turns to another way of searching as memory runs out.
    pub fn outlasts_memory(&self) -> bool {
        self.name == "AStarIdaStar"
    }

    /// Whether it goes on after its first solution.
    pub fn is_anytime(&self) -> bool {
        self.family == Family::Anytime || self.name == "BranchAndBound"
    }

    /// Whether it counts iterations.
    pub fn iterates(&self) -> bool {
        match self.name {
            "Fringe" => true,
            "BranchAndBound" => false,
            _ => matches!(self.family, Family::Anytime | Family::Deepening),
        }
    }

    /// Whether it keeps its states in a `SearchSpace`, and so uses a dense index and a workspace.
    pub fn has_space(&self) -> bool {
        !matches!(self.family, Family::Deepening | Family::Plain) && self.name != "AnytimeBeam"
    }

    /// Whether a large search is shared out among threads, unless it has an observer.
    pub fn is_threaded(&self) -> bool {
        self.name.starts_with("Parallel")
    }

    pub fn run(&self, graph: &Graph<C>) -> GraphReport<C> {
        self.run_within(graph, Limits::new())
    }

    pub fn run_within(&self, graph: &Graph<C>, limits: Limits) -> GraphReport<C> {
        Search::new(graph).limits(limits).run(&self.strategy)
    }
}

impl Subject<Graph> {
    /// Checks that an observer changes nothing in `report`, unless it keeps a search on one thread.
    #[track_caller]
    pub fn assert_same_observed(&self, graph: &Graph, report: &GraphReport) {
        if !self.is_threaded() {
            assert_same(report, &Search::new(graph).observer(|_| {}).run(&self.strategy));
        }
    }

    /// Solves `graph`, and holds the solution to this strategy's promise.
    #[track_caller]
    pub fn solve_as_promised(&self, graph: &Graph) -> GraphReport {
        let report = self.run(graph);
        self.assert_promise(graph, &report);
        report
    }

    #[track_caller]
    pub fn assert_promise(&self, graph: &Graph, report: &GraphReport) {
        let solution = report.result.as_ref().unwrap();
        assert_eq!((solution.verify(graph), report.stopped), (Ok(()), None));
        assert_eq!(report.closest, None);
        let cheapest = graph.cheapest();
        if self.promise == Promise::CheapestIfConsistent && !graph.is_consistent() {
            return;
        }
        assert!(report.lower_bound.is_none_or(|bound| bound <= cheapest));
        match self.promise {
            Promise::Cheapest | Promise::CheapestIfConsistent => {
                assert_eq!(solution.cost(), cheapest)
            }
            Promise::AtMostTwiceCheapest => assert!(solution.cost() <= 2 * cheapest),
            Promise::FewestSteps => assert_eq!(solution.actions().len(), graph.fewest_steps()),
            Promise::AnyPath => {}
        }
    }

    #[track_caller]
    pub fn assert_solves(&self, graph: &Graph) {
        drop(self.solve_as_promised(graph));
    }
}
