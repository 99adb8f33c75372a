//! What a search can do with a state it has generated.

/// What became of a generated child.
///
/// ```
/// use statewalk::{Bfs, Event, Outcome, Search, problem};
///
/// let ring = problem::from_fn(0, |&place| [((), (place + 1) % 3, 1)], |_| false);
/// let mut outcomes = Vec::new();
/// let search = Search::new(&ring).observer(|event| {
///     if let Event::Placed { outcome, .. } = event {
///         outcomes.push(outcome);
///     }
/// });
/// assert!(search.run(Bfs::new()).result.is_err());
/// assert_eq!(outcomes, [Outcome::New, Outcome::New, Outcome::Duplicate]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The search did not know the state, and queued it.
    New,
    /// The state was queued already, and now has this better path.
    Improved,
    /// The state was closed, and is queued again with this better path.
    Reopened,
    /// The search already has a path to the state that is at least as good.
    Duplicate,
    /// The state is a dead end, lies beyond a bound or is [dominated](crate::Problem::dominates).
    Dropped,
}
