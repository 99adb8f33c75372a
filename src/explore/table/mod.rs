//! Exact distances in an abstract problem, as a heuristic for a real one.

mod bytes;
#[cfg(feature = "tables")]
mod file;
mod owners;
#[cfg(feature = "tables")]
mod sample;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::bytes::ByteTable;
use self::owners::Owners;
use crate::cost::{self, Cost};
use crate::error::SearchError;
use crate::heuristic::{Heuristic, Zero};
use crate::problem::{Problem, Reversible};
use crate::search::{Limits, Monitor, Progress};
use crate::space::{BestFirst, EveryStateByG, SearchSpace};

/// The exact distance to the goal of every state of a small problem: a pattern database.
///
/// Make a smaller, abstract problem by leaving out part of each state. Build its table, and look up
/// real states through [`heuristic`](Self::heuristic). The heuristic is consistent if every real
/// step either leaves the abstract state unchanged, or matches an abstract step that costs no more.
///
/// An entry takes one byte if the problem has a [dense index](Problem::state_count) and the search
/// meets at most 255 different path costs. Otherwise each entry is a whole search node. A search
/// that meets a 256th cost restarts in that form, under what is left of the limits. Clones share
/// the entries.
///
/// A large table is built in less time and memory if the problem has [`Problem::state_at`]. With the
/// feature `tables`, it can be saved and loaded. [The guide](crate::guide::writing_your_own#a-pattern-database-for-any-problem) has more.
///
/// ```
/// use statewalk::heuristic::Sum;
/// use statewalk::{AStar, DistanceTable, Limits, SearchStrategy, problem};
///
/// // Two dials of ten places. The table knows only one.
/// let turn = |place: u8| [(place + 1) % 10, (place + 9) % 10];
/// let turns = |&place: &u8| turn(place).map(|next| (next, 1));
/// let dial = problem::from_edges(0, turns, |&place| place == 7)
///     .with_index(10, |&place| place.into())
///     .with_reverse([7], turns);
/// let table = DistanceTable::to_goals(&dial, Limits::new())?;
/// assert_eq!(table.distance(&0), 3);
///
/// let steps = |&(a, b): &(u8, u8)| {
///     turn(a).map(|a| ((a, b), 1)).into_iter().chain(turn(b).map(|b| ((a, b), 1)))
/// };
/// let lock = problem::from_edges((0, 2), steps, |&dials| dials == (7, 7));
/// let both = Sum(table.heuristic(|&(a, _)| a), table.heuristic(|&(_, b)| b));
/// assert_eq!(AStar::new(both).solve(&lock)?.cost(), 8);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[doc(alias("PDB", "PatternDatabase"))]
pub struct DistanceTable<P: Problem>(Arc<Table<P>>);

struct Table<P: Problem> {
    problem: P,
    entries: Entries<P>,
    owners: Owners,
    /// No finite distance is above this.
    farthest: P::Cost,
}

#[allow(clippy::large_enum_variant, reason = "a table has only one")]
enum Entries<P: Problem> {
    Bytes(ByteTable<P::Cost>),
    Nodes(SearchSpace<P::State, P::Action, P::Cost>),
    /// A cost for each dense index. A table of nodes has this form after it is saved and loaded.
    #[cfg(feature = "tables")]
    Costs(crate::platform::Block<P::Cost>),
}

impl<P: Problem> Entries<P> {
    /// The distance at a dense index, if the entries are stored by index.
    #[inline]
    fn at(&self, index: usize) -> Option<P::Cost> {
        match self {
            Self::Bytes(table) => table.get(index),
            Self::Nodes(_) => None,
            #[cfg(feature = "tables")]
            Self::Costs(costs) => costs.get(index).copied(),
        }
    }
}

impl<P: Problem> DistanceTable<P> {
    /// The distances to the goals of `problem`, by a search of its reverse under `limits`.
    ///
    /// # Errors
    ///
    /// A limit, `InvalidCost`, `CostOverflow` if a distance overflows, or `Unsupported` for a dense
    /// index that is out of range or that two states share.
    pub fn to_goals(
        problem: &impl Reversible<Reversed = P, State = P::State, Cost = P::Cost>,
        limits: Limits,
    ) -> Result<Self, SearchError> {
        Self::search(problem.reversed(), Some(problem), &limits)
    }

    /// The distances from the starts of `problem`, whose goals are ignored. Where every step can be
    /// undone at the same cost, start at the goals, and no reverse is needed.
    ///
    /// # Errors
    ///
    /// As for [`to_goals`](Self::to_goals).
    pub fn from_starts(problem: P, limits: Limits) -> Result<Self, SearchError> {
        Self::search(problem, None::<&P>, &limits)
    }

    fn search(
        problem: P,
        opposite: Option<&impl Problem<State = P::State, Cost = P::Cost>>,
        limits: &Limits,
    ) -> Result<Self, SearchError> {
        Progress::new(limits, P::Cost::INFINITY).run(|monitor| {
            let (entries, owners) = match ByteTable::fill(&problem, opposite, monitor)? {
                Some((bytes, owners)) => (Entries::Bytes(bytes), owners),
                None => {
                    let mut search = BestFirst::empty(&problem, Zero, EveryStateByG);
                    search.start(problem.starts(), monitor)?;
                    while let Some(node) = search.pop(monitor)? {
                        search.expand(node, monitor)?;
                    }
                    (Entries::Nodes(search.space), Owners::Unknown)
                }
            };
            let table = Self::new(problem, entries, owners);
            match monitor.exhausted() {
                SearchError::NoSolution => Ok(table),
                SearchError::CostOverflow => table.check_overflows(monitor).map(|()| table),
                error => Err(error),
            }
        })
    }

    /// Fails if a step that overflowed leads to a state with no distance, or with a higher one.
    #[cold]
    fn check_overflows(&self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let (problem, mut is_harmless) = (&self.0.problem, true);
        let mut stack = problem.starts();
        let mut seen = FxHashSet::from_iter(stack.iter().cloned());
        while let Some(state) = stack.pop().filter(|_| is_harmless) {
            let g = self.distance(&state);
            monitor.expand(problem, &state, P::Cost::ZERO, None, |_, child, step| {
                let known = self.distance(&child);
                is_harmless &= g.try_add(step).is_some()
                    || known < P::Cost::INFINITY && known <= g.add_or_bound(step);
                stack.extend(seen.insert(child.clone()).then_some(child));
            })?;
            let each = size_of::<P::State>() + problem.heap_bytes(&state);
            monitor.report_memory(self.bytes() + (seen.capacity() + stack.len()) * each)?;
        }
        if is_harmless { Ok(()) } else { Err(SearchError::CostOverflow) }
    }

    fn new(problem: P, entries: Entries<P>, owners: Owners) -> Self {
        let raise =
            |most, cost| if cost < P::Cost::INFINITY { cost::max(most, cost) } else { most };
        let farthest = match &entries {
            Entries::Bytes(table) => table.distances.into_iter().fold(P::Cost::ZERO, raise),
            Entries::Nodes(space) => {
                (0..space.len() as u32).map(|node| space.g(node)).fold(P::Cost::ZERO, raise)
            }
            #[cfg(feature = "tables")]
            Entries::Costs(costs) => costs.iter().copied().fold(P::Cost::ZERO, raise),
        };
        Self(Arc::new(Table { problem, entries, owners, farthest }))
    }

    /// The distance of `state`: [`Cost::INFINITY`], a dead end, if there is no path or the state
    /// is outside the space.
    #[inline]
    pub fn distance(&self, state: &P::State) -> P::Cost {
        let Table { problem, entries, owners, .. } = &*self.0;
        let distance = match entries {
            Entries::Nodes(space) => space.find(problem, state).map(|node| space.g(node)),
            _ => {
                let index = problem.state_index(state);
                entries.at(index).filter(|_| owners.has(problem, index, state))
            }
        };
        distance.unwrap_or(P::Cost::INFINITY)
    }

    /// The heuristic that estimates a state by the distance of `abstraction(state)`. It works with
    /// any problem whose cost type the table's costs convert to. For example, a table of `u8` works
    /// with costs of `u32` or `f64`.
    pub fn heuristic<S, F: Fn(&S) -> P::State>(&self, abstraction: F) -> Abstraction<P, F> {
        Abstraction { table: self.clone(), abstraction }
    }

    /// The memory of its entries.
    pub fn bytes(&self) -> usize {
        match &self.0.entries {
            Entries::Bytes(table) => table.codes.bytes(),
            #[cfg(feature = "tables")]
            Entries::Costs(costs) => costs.bytes(),
            Entries::Nodes(space) => space.bytes(),
        }
    }
}

impl<P: Problem> Clone for DistanceTable<P> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<P: Problem> fmt::Debug for DistanceTable<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("DistanceTable")
            .field("bytes", &self.bytes())
            .finish_non_exhaustive()
    }
}

/// A [`DistanceTable`] as a heuristic, from [`DistanceTable::heuristic`].
pub struct Abstraction<P: Problem, F> {
    table: DistanceTable<P>,
    abstraction: F,
}

impl<Real, P, F> Heuristic<Real> for Abstraction<P, F>
where
    Real: Problem<Cost: TryFrom<P::Cost>>,
    P: Problem,
    F: Fn(&Real::State) -> P::State,
{
    #[inline]
    fn estimate(&self, _: &Real, state: &Real::State) -> Real::Cost {
        match self.table.distance(&(self.abstraction)(state)) {
            distance if distance < P::Cost::INFINITY => {
                distance.try_into().unwrap_or(Real::Cost::ZERO)
            }
            _ => Real::Cost::INFINITY,
        }
    }

    fn check(&self, _: &Real) -> Result<(), SearchError> {
        let farthest = self.table.0.farthest;
        match Real::Cost::try_from(farthest) {
            Ok(cost) if cost < Real::Cost::INFINITY => Ok(()),
            _ => Err(SearchError::Unsupported(format!(
                "the table has the distance {farthest:?}, which the problem's costs cannot hold"
            ))),
        }
    }
}

impl<P: Problem, F: Clone> Clone for Abstraction<P, F> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), abstraction: self.abstraction.clone() }
    }
}

impl<P: Problem, F> fmt::Debug for Abstraction<P, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Abstraction").field("table", &self.table).finish_non_exhaustive()
    }
}
