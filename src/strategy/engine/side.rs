//! A graph that grows from the starts or from the goals, and the path where two of them meet.

use super::context::Step;
use super::growth::{make_room, report_child, report_root};
use crate::store::{Child, Graph, NodeId};
use crate::{Cost, Monitor, Outcome, Problem, Reversible, SearchError, SearchResult, Solution};

pub(crate) type ActionOf<P, D> = <<D as Direction<P>>::Problem as Problem>::Action;
pub(crate) type SideChild<P, D> =
    Child<<P as Problem>::State, ActionOf<P, D>, <P as Problem>::Cost>;

/// Which way a [`Side`] runs. An observer sees only the expansions of the backward one.
pub(crate) trait Direction<P: Problem>: Sized {
    /// The problem whose steps go this way.
    type Problem: Problem<State = P::State, Cost = P::Cost>;
    const IS_FORWARD: bool;

    fn expand(
        monitor: &mut Monitor<'_, P>,
        steps: &Self::Problem,
        state: &P::State,
        costs: (P::Cost, Option<P::Cost>),
        each: impl FnMut(ActionOf<P, Self>, P::State, P::Cost),
    ) -> Step<()>;

    /// The action as an observer may see it.
    fn shown(action: &ActionOf<P, Self>) -> Option<&P::Action>;
}

pub(crate) struct Forward;
pub(crate) struct Backward;

impl<P: Problem> Direction<P> for Forward {
    type Problem = P;
    const IS_FORWARD: bool = true;

    #[inline(always)]
    fn expand(
        monitor: &mut Monitor<'_, P>,
        steps: &P,
        state: &P::State,
        (g, h): (P::Cost, Option<P::Cost>),
        each: impl FnMut(P::Action, P::State, P::Cost),
    ) -> Step<()> {
        monitor.expand(steps, state, g, h, each)
    }

    fn shown(action: &P::Action) -> Option<&P::Action> {
        Some(action)
    }
}

impl<P: Reversible> Direction<P> for Backward {
    type Problem = P::Reversed;
    const IS_FORWARD: bool = false;

    #[inline(always)]
    fn expand(
        monitor: &mut Monitor<'_, P>,
        steps: &P::Reversed,
        state: &P::State,
        (g, h): (P::Cost, Option<P::Cost>),
        each: impl FnMut(ActionOf<P, Self>, P::State, P::Cost),
    ) -> Step<()> {
        monitor.expand_backward(steps, state, g, h, each)
    }

    fn shown(_: &ActionOf<P, Self>) -> Option<&P::Action> {
        None
    }
}

/// What a search has seen in one direction.
pub(crate) struct Side<'a, P: Problem, D: Direction<P>> {
    /// Both sides key states by the forward problem, so that one key serves both graphs.
    pub(crate) problem: &'a P,
    pub(crate) steps: &'a D::Problem,
    pub(crate) graph: Graph<P::State, ActionOf<P, D>, P::Cost>,
}

impl<'a, P: Problem, D: Direction<P>> Side<'a, P, D> {
    /// An empty side. Here and below, the search holds `other_bytes` outside this graph.
    pub(crate) fn new(
        problem: &'a P,
        steps: &'a D::Problem,
        monitor: &mut Monitor<'_, P>,
        other_bytes: usize,
    ) -> Step<Self> {
        let mut graph = Graph::new();
        graph.reset(problem, |bytes| monitor.report_memory(bytes.saturating_add(other_bytes)))?;
        Ok(Self { problem, steps, graph })
    }

    /// Lets the graph take one more node.
    #[inline(always)]
    pub(crate) fn make_room(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        other_bytes: usize,
    ) -> Step<()> {
        make_room(&mut self.graph, monitor, || other_bytes)
    }

    /// Adds a root, unless it is there already.
    pub(crate) fn add_root(
        &mut self,
        monitor: &mut Monitor<'_, P>,
        state: P::State,
        h: Option<P::Cost>,
        other_bytes: usize,
    ) -> Step<Option<NodeId>> {
        self.make_room(monitor, other_bytes)?;
        let root = self.graph.add_root(self.problem, state)?;
        report_root(&self.graph, monitor, root.filter(|_| D::IS_FORWARD), h);
        Ok(root)
    }

    /// The node of `state`, if there is one.
    pub(crate) fn find(&self, state: &P::State) -> Step<Option<NodeId>> {
        Ok(self.graph.find(self.problem, self.graph.key(self.problem, state), state)?.node)
    }

    /// Expands `parent`, and starts loading the slots of the children that it gives to `each`.
    #[inline(always)]
    pub(crate) fn expand(
        &self,
        monitor: &mut Monitor<'_, P>,
        parent: NodeId,
        h: Option<P::Cost>,
        mut each: impl FnMut(SideChild<P, D>),
    ) -> Step<()> {
        let node = self.graph.node(parent);
        D::expand(
            monitor,
            self.steps,
            &node.state,
            (node.g, h),
            #[inline(always)]
            |action, state, g| {
                let key = self.graph.key(self.problem, &state);
                self.graph.prefetch_slot(self.problem, key);
                each(Child { parent, action, state, g, key });
            },
        )
    }

    #[inline(always)]
    pub(crate) fn report(
        &self,
        monitor: &mut Monitor<'_, P>,
        child: &SideChild<P, D>,
        h: Option<P::Cost>,
        outcome: Outcome,
    ) {
        if let Some(action) = D::shown(&child.action) {
            report_child(&self.graph, monitor, (action, child), h, outcome);
        }
    }
}

/// The nodes that the two sides have for one state, and the cost of the solution through it.
#[derive(Clone, Copy)]
pub(crate) struct Meeting<C> {
    forward: NodeId,
    backward: NodeId,
    pub(crate) cost: C,
}

impl<C: Cost> Meeting<C> {
    /// The meeting at `node` of `side` and `opposite` of `other`, unless its cost overflows or
    /// passes the bound. An overflow need not be noted: before a side runs out of nodes it walks
    /// the whole path, and the monitor sees it then.
    pub(crate) fn new<P: Problem<Cost = C>, D: Direction<P>>(
        monitor: &mut Monitor<'_, P>,
        (side, node): (&Side<'_, P, D>, NodeId),
        (other, opposite): (&Side<'_, P, impl Direction<P>>, NodeId),
    ) -> Step<Option<Self>> {
        let Some(cost) = side.graph.node(node).g.try_add(other.graph.node(opposite).g) else {
            return Ok(None);
        };
        let (forward, backward) = if D::IS_FORWARD { (node, opposite) } else { (opposite, node) };
        Ok(monitor.admit(cost, C::ZERO)?.then_some(Self { forward, backward, cost }))
    }

    /// The whole path, its second half made of the cheapest forward steps between the same states.
    pub(crate) fn join<P: Reversible<Cost = C>>(
        self,
        forward: &Side<'_, P, Forward>,
        backward: &Side<'_, P, Backward>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let half = forward.graph.path(self.forward);
        let mut steps: Vec<_> =
            half.steps().map(|(action, state, g)| (action.clone(), state.clone(), g)).collect();
        let (mut node, mut g) = (backward.graph.node(self.backward), half.cost());
        let mut id = self.backward;
        while node.parent() != id {
            id = node.parent();
            let next = backward.graph.node(id);
            let Some((action, cost)) = cheapest_step(forward.problem, &node.state, &next.state)?
            else {
                // A successor function that failed has cancelled the search.
                monitor.check()?;
                return Err(mismatch("has a step that `successors` does not have the other way"));
            };
            g = g.try_add(cost).ok_or(SearchError::CostOverflow)?;
            steps.push((action, next.state.clone(), g));
            node = next;
        }
        if !forward.problem.is_goal(&node.state) {
            return Err(mismatch("starts at a state that is not a goal"));
        }
        Ok(Solution::new(half.states()[0].clone(), steps))
    }
}

fn cheapest_step<P: Problem>(
    problem: &P,
    from: &P::State,
    to: &P::State,
) -> Step<Option<(P::Action, P::Cost)>> {
    let (mut cheapest, mut is_valid) = (None, true);
    problem.successors(from, |action, child, cost| {
        is_valid &= cost.is_valid();
        if child == *to && cheapest.as_ref().is_none_or(|&(_, lowest)| cost < lowest) {
            cheapest = Some((action, cost));
        }
    });
    if is_valid { Ok(cheapest) } else { Err(SearchError::InvalidCost) }
}

fn mismatch(fault: &str) -> SearchError {
    SearchError::Unsupported(format!("the reversed problem {fault}"))
}
