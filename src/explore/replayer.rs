//! Turns paths in an explored graph into solutions with the problem's real actions and states.

use rustc_hash::FxHashMap;

use super::explored_graph::{EdgeId, ExploredGraph, node_of};
use super::steps::{Step, find_steps, step_to};
use crate::bits::mix;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, lost_step};
use crate::solution::SolutionOf;

/// The steps of a state with at least this many are cached, so that each solution through it need
/// not generate them again.
const MANY_STEPS: usize = 32;

pub(super) struct Replayer<P: Problem> {
    /// The steps out of such states, by a hash of the path that led there.
    saved: FxHashMap<u64, Vec<Step<P>>>,
    saved_bytes: usize,
}

impl<P: Problem> Replayer<P> {
    pub(super) fn new() -> Self {
        Self { saved: FxHashMap::default(), saved_bytes: 0 }
    }

    /// Forgets the saved steps. Call it when the graph grows, because they lack the steps to its
    /// new nodes.
    pub(super) fn clear(&mut self) {
        *self = Self::new();
    }

    /// The solution that `path` makes, from the source to the sink. The caller holds `held` bytes.
    pub(super) fn solution(
        &mut self,
        graph: &ExploredGraph<'_, P, impl Heuristic<P>>,
        path: &[EdgeId],
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let (problem, space) = (graph.problem(), graph.space());
        let spare = monitor.memory_limit().map_or(usize::MAX, |limit| limit.saturating_sub(held));
        // The search may need the rest later.
        let room = (spare / 4).min(8 * graph.bytes());
        if self.saved_bytes > room {
            self.clear();
        }
        monitor.report_memory(held + self.saved_bytes)?;
        let start = space.state(node_of(graph.edge(path[1]).from)).clone();
        let mut solution = SolutionOf::<P>::with_capacity(start, path.len() - 2);
        let (mut found, mut hash) = (Vec::new(), 0);
        for edges in path.windows(3) {
            monitor.check()?;
            hash = mix(hash ^ u64::from(edges[0]));
            if !self.saved.contains_key(&hash) {
                find_steps(
                    problem,
                    space,
                    &solution.states()[solution.actions().len()],
                    &mut found,
                )?;
                if found.len() >= MANY_STEPS {
                    self.save(problem, hash, &mut found, room);
                }
            }
            let (rank, node) = (graph.edge(edges[1]).rank, node_of(graph.edge(edges[2]).from));
            let step = step_to(self.saved.get(&hash).unwrap_or(&found), node, rank);
            let step = step.ok_or_else(|| monitor.check().err().unwrap_or_else(lost_step))?;
            let g = solution.cost().try_add(step.cost).ok_or(SearchError::CostOverflow)?;
            solution.push(step.action.clone(), step.state.clone(), g);
        }
        monitor.report_memory(held + self.saved_bytes)?;
        Ok(solution)
    }

    /// Saves `steps` if they fit in `room` bytes, and evicts all other saved steps if that is
    /// necessary.
    fn save(&mut self, problem: &P, hash: u64, steps: &mut Vec<Step<P>>, room: usize) {
        let owned: usize = steps.iter().map(|step| problem.heap_bytes(&step.state)).sum();
        // The extra steps stand for the entry in the hash table.
        let bytes = owned + (steps.capacity() + MANY_STEPS / 4) * size_of::<Step<P>>();
        if self.saved_bytes + bytes > room {
            self.clear();
        }
        if bytes <= room {
            self.saved_bytes += bytes;
            self.saved.insert(hash, std::mem::take(steps));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.saved_bytes
    }
}
