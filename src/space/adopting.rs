//! Adding nodes whose parents lie in another space.

use std::hash::Hash;

use super::child::Child;
use super::expanding::judge;
use super::search_space::SearchSpace;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::SearchMonitor;
use crate::store::{Node, NodeId, Nodes};

/// A child that was generated outside the space that is to [`adopt`](SearchSpace::adopt) it.
///
/// ```
/// use statewalk::heuristic::Zero;
/// use statewalk::space::Foreign;
/// use statewalk::{Cost, Limits, Progress, SearchSpace, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |_| false);
/// let child = |g, origin| Foreign { state: 7, action: None, g, h: 0, origin };
/// let mut children = vec![child(9, "first"), child(4, "cheaper"), child(5, "dearer")];
/// let (mut space, mut kept) = (SearchSpace::default(), Vec::new());
/// Progress::new(&Limits::new(), u32::INFINITY).run(|monitor| {
///     space.start_from(Vec::new(), &counting, &Zero, monitor, |_| Ok(()))?;
///     space.adopt(&counting, &mut children, monitor, |_, &origin| Ok(kept.push(origin)))
/// })?;
/// assert_eq!((kept, space.len(), space.g(0)), (vec!["first", "cheaper"], 1, 4));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Foreign<S, A, C, T> {
    /// Its state.
    pub state: S,
    /// The action that led to it, if that is known.
    pub action: Option<A>,
    /// The cost of its path.
    pub g: C,
    /// Its estimate.
    pub h: C,
    /// What the strategy needs to find its parent.
    pub origin: T,
}

/// So many lookups overlap their waits for memory.
const TOGETHER: usize = 96;

/// Sharing a search among spaces.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// Takes all of `children` and does with them what [`relax`](Self::relax) does, but tells no
    /// observer. The node of each is its own parent, so the strategy must keep its origin.
    ///
    /// # Errors
    ///
    /// As for [`expand`](Self::expand).
    #[inline]
    pub fn adopt<T>(
        &mut self,
        problem: &impl Problem<State = S>,
        children: &mut Vec<Foreign<S, A, C, T>>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>, &T) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let (mut rest, mut keys) = (children.drain(..), [0; TOGETHER]);
        self.make_room(problem, monitor)?;
        while rest.len() > 0 {
            let keys = &mut keys[..rest.len().min(TOGETHER)];
            for (key, child) in keys.iter_mut().zip(rest.as_slice()) {
                *key = Nodes::<S, A, C>::key(problem, &child.state);
                self.nodes.prefetch_slot(problem, *key);
            }
            keys.iter().for_each(|&key| self.nodes.prefetch_match(problem, key));
            for (&key, child) in keys.iter().zip(rest.by_ref()) {
                self.adopt_one(
                    problem,
                    key,
                    child,
                    monitor,
                    #[inline(always)]
                    |child, origin| each(child, origin),
                )?;
            }
            self.report_memory(monitor)?;
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt_one<T>(
        &mut self,
        problem: &impl Problem<State = S>,
        key: u64,
        Foreign { state, action, g, h, origin }: Foreign<S, A, C, T>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: impl FnOnce(&mut Child<'_, S, A, C>, &T) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let slot = self.slot(problem, key, &state)?;
        let known = slot.node.map(|node| self.known(node));
        let (outcome, fresh) = (judge(known, g, h), self.len() as NodeId);
        if outcome == Outcome::Duplicate || !monitor.admit(g, h)? {
            return Ok(());
        }
        let (arrival, is_last) = (None, false);
        let mut child = Child { state: &state, arrival, g, h, known, fresh, outcome, is_last };
        each(&mut child, &origin)?;
        match (child.outcome, slot.node) {
            (Outcome::Duplicate | Outcome::Dropped, _) => {}
            (Outcome::Improved, Some(node)) => self.nodes.reroute(node, node, action, g),
            (outcome, _) => {
                if outcome == Outcome::Reopened {
                    monitor.report_reopened();
                }
                self.add(problem, slot, Node::new(state, g, fresh), action, h)?;
                if self.nodes.is_full() {
                    self.make_room(problem, monitor)?;
                }
            }
        }
        Ok(())
    }
}
