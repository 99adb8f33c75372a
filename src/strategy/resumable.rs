//! A search that is advanced a little at a time.

use std::fmt;
use std::time::Duration;

use super::a_star::{AStar, Tuned};
use super::breadth_first::{Bfs, BreadthFirst};
use super::depth_bound::DepthBounded;
use super::depth_first::{DepthFirst, Dfs};
use super::greedy::Greedy;
use super::pausable::Pausable;
use super::uniform_cost::UniformCost;
use super::weighted::Weighted;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::{Heuristic, Zero};
use crate::platform::{HAS_CLOCK, Instant};
use crate::problem::Problem;
use crate::search::{Limits, Progress, Report, Stats, Workspace};
use crate::solution::{Solution, SolutionOf};
use crate::space::{BestFirst, ByF, ByG, ByH, NodeId, Space};

/// How far [`Resumable::advance`] may go.
///
/// ```
/// use std::time::Duration;
/// use statewalk::{Bfs, Budget, problem};
///
/// let endless = problem::from_fn(0_u64, |&number| [((), number + 1, 1_u64)], |_| false);
/// let mut search = Bfs::new().start(endless);
/// search.advance(Budget::Expansions(10));
/// assert_eq!(search.stats().expanded, 10);
/// search.advance(Budget::Time(Duration::from_millis(1)));
/// assert!(search.stats().expanded > 10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Budget {
    /// At most this many expansions.
    Expansions(u64),
    /// Expansions until this much time has passed, but at least one. The step that doubles the
    /// state table takes a few milliseconds for each million states, and cannot be interrupted. On
    /// `wasm32-unknown-unknown`, which has no clock, this is one expansion.
    Time(Duration),
}

impl Budget {
    /// So many quarters of a budget of time. A budget of expansions stays as it is.
    pub(crate) fn quarters(self, count: u32) -> Self {
        if let Self::Time(time) = self { Self::Time(time / 4 * count) } else { self }
    }

    /// Starts the clock. Call the result before each expansion: it says whether to pause instead.
    pub(crate) fn timer(self) -> impl FnMut() -> bool {
        let (began, mut steps) = (matches!(self, Self::Time(_)).then(Instant::now), 0);
        move || {
            steps += 1;
            match self {
                Self::Expansions(most) => steps > most,
                Self::Time(time) => {
                    steps > 1 && (!HAS_CLOCK || began.is_some_and(|it| it.elapsed() >= time))
                }
            }
        }
    }
}

/// A node on the OPEN or CLOSED list of a [`Resumable`] search.
///
/// ```
/// use statewalk::{Budget, UniformCost, problem};
///
/// let counting = problem::from_fn(0, |&number| [("add", number + 1, 5)], |&number| number == 9);
/// let mut search = UniformCost::new().start(counting);
/// search.advance(Budget::Expansions(2));
/// let next = search.open().next().unwrap();
/// assert_eq!((next.state, next.parent, next.action, next.g), (&2, Some(&1), Some(&"add"), 10));
/// ```
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeView<'a, S, A, C> {
    /// The state.
    pub state: &'a S,
    /// The state before it on the best known path, unless it is a start.
    pub parent: Option<&'a S>,
    /// The action from `parent`.
    pub action: Option<&'a A>,
    /// The cost of that path.
    pub g: C,
    /// The unweighted estimate, if the strategy has a heuristic.
    pub h: Option<C>,
}

impl<S, A, C: Copy> Clone for NodeView<'_, S, A, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, A, C: Copy> Copy for NodeView<'_, S, A, C> {}

/// A search that runs only while it is advanced, and gives the same result and counts as a search
/// that never pauses.
///
/// The `start` method of [`Bfs`](crate::Bfs), [`Dfs`](crate::Dfs),
/// [`UniformCost`](crate::UniformCost), [`Greedy`](crate::Greedy) and [`AStar`](crate::AStar) makes
/// one. It owns its problem, so it can be kept in a struct or sent to another thread.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, Budget, Resumable};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let mut search: Resumable<NPuzzle, Manhattan> = AStar::new(Manhattan).start(puzzle);
/// let report = loop {
///     if let Some(report) = search.advance(Budget::Expansions(1000)) {
///         break report.clone();
///     }
///     println!("next: {:?}", search.open().next());
/// };
/// assert_eq!(report.result?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until it is advanced"]
pub struct Resumable<P: Problem, H = Zero> {
    engine: Engine<P, H>,
    /// It keeps the memory from one problem to the next.
    workspace: Workspace<P::State, P::Action, P::Cost>,
    limits: Limits,
    max_cost: P::Cost,
    progress: Progress<P::State, P::Action, P::Cost>,
    report: Option<Report<P::State, P::Action, P::Cost>>,
}

enum Engine<P: Problem, H> {
    Breadth(BreadthFirst<Box<P>>),
    Depth(DepthFirst<Box<P>>),
    ByG(BestFirst<Box<P>, H, ByG>),
    ByH(BestFirst<Box<P>, H, ByH>),
    ByF(BestFirst<Box<P>, H, ByF>),
    Weighted(BestFirst<Box<P>, H, Weighted>),
    DepthBounded(BestFirst<Box<P>, H, DepthBounded<P::Cost>>),
}

/// Evaluates `$body` with whichever engine there is.
macro_rules! with_engine {
    ($any:expr, $engine:ident => $body:expr) => {
        match $any {
            Engine::Breadth($engine) => $body,
            Engine::Depth($engine) => $body,
            Engine::ByG($engine) => $body,
            Engine::ByH($engine) => $body,
            Engine::ByF($engine) => $body,
            Engine::Weighted($engine) => $body,
            Engine::DepthBounded($engine) => $body,
        }
    };
}

impl Bfs {
    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P> {
        Resumable::new(Engine::Breadth(BreadthFirst::new(Box::new(problem), self.max_depth)))
    }
}

impl Dfs {
    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P> {
        Resumable::new(Engine::Depth(DepthFirst::new(Box::new(problem), self.max_depth)))
    }
}

impl UniformCost {
    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P> {
        Resumable::new(Engine::ByG(BestFirst::empty(Box::new(problem), Zero, ByG)))
    }
}

impl<H> Greedy<H> {
    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P, H>
    where
        H: Heuristic<P>,
    {
        Resumable::new(Engine::ByH(BestFirst::empty(Box::new(problem), self.heuristic, ByH)))
    }
}

impl<H> AStar<H> {
    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P, H>
    where
        H: Heuristic<P>,
    {
        Resumable::new(Engine::ByF(BestFirst::empty(Box::new(problem), self.heuristic, ByF)))
    }
}

impl<H> AStar<H, Tuned> {
    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P, H>
    where
        H: Heuristic<P>,
    {
        let (problem, Self { heuristic, order: Tuned { weight, max_depth } }) =
            (Box::new(problem), self);
        Resumable::new(match max_depth {
            None => Engine::Weighted(BestFirst::empty(problem, heuristic, Weighted::new(weight))),
            Some(most) => Engine::DepthBounded(BestFirst::empty(
                problem,
                heuristic,
                DepthBounded::new(weight, most),
            )),
        })
    }
}

impl<P: Problem, H: Heuristic<P>> Resumable<P, H> {
    fn new(engine: Engine<P, H>) -> Self {
        let (workspace, limits, max_cost) = (Workspace::new(), Limits::new(), P::Cost::INFINITY);
        Self { engine, workspace, limits, max_cost, progress: Progress::untimed(), report: None }
            .begun()
    }

    /// Begins again under `limits`, which hold for the whole search. Pauses do not count as time.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self.begun()
    }

    /// Begins again, dropping every path that costs more than `cost` or is estimated to.
    pub fn max_cost(mut self, cost: P::Cost) -> Self {
        self.max_cost = cost;
        self.begun()
    }

    /// Begins again on `problem`, under the same limits and with the memory it has, unless that is
    /// over half the memory limit.
    ///
    /// ```
    /// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
    /// use statewalk::{AStar, Budget};
    ///
    /// let goal = Goal::BlankLast.board(3, 3)?;
    /// let mut search = AStar::new(Manhattan).start(NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, goal.clone())?);
    /// search.advance(Budget::Expansions(100));
    /// search.restart(NPuzzle::new("1 2 3/4 5 6/0 7 8".parse()?, goal)?);
    /// assert_eq!(search.advance(Budget::Expansions(100)).unwrap().result.clone()?.cost(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restart(&mut self, problem: P) {
        with_engine!(&mut self.engine, engine => *engine.problem = problem);
        self.begin();
    }

    /// Continues the search within `budget`. Once the search has ended, every call returns the
    /// report. A panic in the problem or the heuristic ends it, with `Unsupported`.
    pub fn advance(&mut self, budget: Budget) -> Option<&Report<P::State, P::Action, P::Cost>> {
        let should_pause = budget.timer();
        if self.report.is_none() {
            let ending = self.progress.run(|monitor| {
                with_engine!(&mut self.engine, engine => engine.advance(monitor, should_pause))
            });
            self.finish_if_ended(ending);
        }
        self.report.as_ref()
    }

    /// The states that wait to be expanded, in the order they would be if no more were added.
    pub fn open(&self) -> impl Iterator<Item = NodeView<'_, P::State, P::Action, P::Cost>> {
        self.open_nodes().into_iter().map(|node| self.view(node))
    }

    /// The states that have been taken from [`open`](Self::open) and not reopened since, in the
    /// order they were first queued.
    pub fn closed(&self) -> impl Iterator<Item = NodeView<'_, P::State, P::Action, P::Cost>> {
        let mut is_open = vec![false; self.space().len()];
        self.open_nodes().into_iter().for_each(|node| is_open[node as usize] = true);
        let is_closed =
            move |&node: &NodeId| !is_open[node as usize] && !self.space().is_superseded(node);
        (0..self.space().len() as NodeId).filter(is_closed).map(|node| self.view(node))
    }

    /// The path to the state with the lowest estimate so far, if the strategy has a heuristic. A
    /// unit in a game can start along it before the search ends.
    pub fn closest(&self) -> Option<Solution<P::State, P::Action, P::Cost>> {
        self.path_to_node(self.space().closest()?.node)
    }

    /// The best known path to `state`, if the search has met it. Under a depth bound, where a more
    /// expensive path with fewer steps is kept too, it is the one found last.
    pub fn path_to(&self, state: &P::State) -> Option<Solution<P::State, P::Action, P::Cost>> {
        self.path_to_node(self.space().find(self.problem(), state)?)
    }

    /// A lower bound on the cost of every solution, as in a [`Report`]. The best-first strategies
    /// know one. For [`Greedy`], and under a weight or a depth bound, this reads the whole open
    /// list.
    pub fn lower_bound(&self) -> Option<P::Cost> {
        let running = || with_engine!(&self.engine, engine => Pausable::lower_bound(engine));
        let running = || running().filter(|&bound| bound < P::Cost::INFINITY);
        self.report.as_ref().map_or_else(running, |report| report.lower_bound)
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.progress.stats()
    }

    /// The problem being searched.
    pub fn problem(&self) -> &P {
        with_engine!(&self.engine, engine => &engine.problem)
    }

    fn begun(mut self) -> Self {
        self.begin();
        self
    }

    fn begin(&mut self) {
        let weight = match &self.engine {
            Engine::Weighted(search) => search.queue.order.weight,
            Engine::DepthBounded(search) => search.queue.order.weight(),
            _ => 1.0,
        };
        // The last search's memory goes to the workspace first, which drops it if it is too much.
        with_engine!(&mut self.engine, engine => engine.clear());
        self.progress = Progress::new(&self.limits, self.max_cost);
        self.progress.attach(&self.workspace);
        let ending = self.progress.run(|monitor| {
            Weighted::check(weight)?;
            with_engine!(&mut self.engine, engine => engine.begin(monitor))
        });
        self.finish_if_ended(ending.map(|()| None));
    }

    fn finish_if_ended(&mut self, ending: Result<Option<SolutionOf<P>>, SearchError>) {
        self.report = ending.transpose().map(|result| self.progress.report(result));
    }

    fn space(&self) -> &Space<P> {
        with_engine!(&self.engine, engine => Pausable::space(engine))
    }

    fn open_nodes(&self) -> Vec<NodeId> {
        with_engine!(&self.engine, engine => engine.open())
    }

    fn path_to_node(&self, node: NodeId) -> Option<SolutionOf<P>> {
        with_engine!(&self.engine, engine => Pausable::path_to(engine, node))
    }

    fn view(&self, node: NodeId) -> NodeView<'_, P::State, P::Action, P::Cost> {
        let space = self.space();
        let (state, arrival) = (space.state(node), space.arrival(node));
        NodeView {
            state,
            parent: arrival.map(|(parent, _)| space.state(parent)),
            action: arrival.map(|(_, action)| action),
            g: space.g(node),
            h: with_engine!(&self.engine, engine => engine.estimate(state)),
        }
    }
}

impl<P: Problem, H> fmt::Debug for Resumable<P, H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Resumable");
        fields.field("stats", &self.progress.stats()).field("has_ended", &self.report.is_some());
        fields.finish_non_exhaustive()
    }
}
