//! What to search: the [`Problem`] trait, and ways to make one from closures.
//!
//! | A step is | Closures that only read | Closures that mutate what they capture |
//! |---|---|---|
//! | `(action, next_state, cost)` | [`from_fn`] | [`from_fn_mut`] |
//! | `(next_state, cost)` | [`from_edges`] | [`from_edges_mut`] |
//!
//! The methods of [`FromFn`] add several starts, a dense index, the memory that states own, and a
//! way back from the goals.

mod closures;
mod traits;

pub use closures::{FromFn, from_edges, from_edges_mut, from_fn, from_fn_mut};
pub use traits::{Problem, Reversible};
