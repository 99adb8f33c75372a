//! What to search: the [`Problem`] trait, and ways to make one from closures or from a graph.
//!
//! | A step is | Closures that only read | That mutate what they capture | That can fail |
//! |---|---|---|---|
//! | `(action, next_state, cost)` | [`from_fn`] | [`from_fn_mut`] | [`try_from_fn`] |
//! | `(next_state, cost)` | [`from_edges`], [`without_goal`] | [`from_edges_mut`] | [`try_from_edges`] |
//! | `next_state`, at a cost of 1 | [`from_successors`] | | |
//!
//! The methods of [`FromFn`] add several starts, a dense index, the memory that states own,
//! dominance, and the reverse steps for a search from the goals.
//!
//! For a graph that you already have, use [`from_adjacency`], or `from_petgraph` with the feature
//! `petgraph`.

mod adjacency;
mod backward;
mod closure_problem;
mod closures;
mod parts;
#[cfg(feature = "petgraph")]
mod petgraph;
mod traits;

pub use adjacency::{Adjacency, Neighbor, from_adjacency};
pub(crate) use backward::Backward;
pub use closure_problem::FromFn;
pub(crate) use closures::shared;
pub use closures::{
    from_edges, from_edges_mut, from_fn, from_fn_mut, from_successors, try_from_edges, try_from_fn,
    without_goal,
};
pub use traits::{Problem, Reversible};

#[cfg(feature = "petgraph")]
pub use self::petgraph::{Petgraph, from_petgraph};
