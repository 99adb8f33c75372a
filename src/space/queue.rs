//! Asking an order about a child, and queueing or rejecting it.

use std::fmt;

use super::child::Child;
use super::order::Order;
use crate::cost::{self, Cost};
use crate::error::SearchError;
use crate::open::OpenList;
use crate::problem::Problem;

/// The open list with its order.
pub(crate) struct Queue<O, L, C> {
    pub(crate) order: O,
    pub(crate) open: L,
    /// The least `g + h` of the cheaper paths that the order has rejected.
    pub(super) least_rejected: C,
    pub(super) has_rejected_new_state: bool,
}

impl<O, L: OpenList<C>, C: Cost> Queue<O, L, C> {
    /// Queues `child`, unless the order rejects it.
    #[inline]
    pub(super) fn push<P: Problem<Cost = C>>(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, C>,
    ) -> Result<(), SearchError>
    where
        O: Order<P, Priority = L::Priority>,
    {
        let (was_kept, mut priority) = (child.is_kept(), None);
        if child.is_often_reopened {
            // From now on, reopening takes no more memory.
            child.reopen_in_place();
            priority = self.order.priority_in_place(child);
        }
        if priority.is_none() {
            priority = self.order.priority(child)?;
        }
        if let Some(priority) = priority.filter(|_| child.is_kept()) {
            if !priority.is_valid() {
                return Err(invalid_priority(&priority));
            }
            return self.open.push(priority, child.queued());
        }
        // The order has rejected the child.
        if was_kept {
            self.least_rejected = cost::min(self.least_rejected, child.f());
            self.has_rejected_new_state |= child.known().is_none();
        }
        match child.known() {
            _ if !child.is_kept() => {}
            Some(_) => child.skip(),
            None => child.prune(),
        }
        Ok(())
    }
}

#[cold]
fn invalid_priority(priority: &dyn fmt::Debug) -> SearchError {
    SearchError::Unsupported(format!(
        "the order gave the priority {priority:?}, which is negative or NaN"
    ))
}
