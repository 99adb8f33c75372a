//! Solutions for boards too big to solve optimally. `docs/methods.md` has the methods.
//!
//! From the top down; each file imports only from those after it.
//!
//! | Files | Job |
//! |---|---|
//! | `shortener` | What users call |
//! | `schedule`, `shortened` | Which method gets how much of the limits, and the result |
//! | `round` | Work on every thread at once |
//! | `retrace`, `draft` | One thread's try at a lightly scrambled board |
//! | `attempt`, `segment`, `share` | One thread's try at the whole board, or at part of a solution |
//! | `construct` | A first solution |
//! | `beam/`, `transport`, `reduction` | The three ways to move tiles |
//! | `permutation`, `point` | The board that they move |

mod attempt;
mod beam;
mod construct;
mod draft;
mod permutation;
mod point;
mod reduction;
mod retrace;
mod round;
mod schedule;
mod segment;
mod share;
mod shortened;
mod shortener;
mod transport;

pub use construct::construct_solution;
pub use shortened::Shortened;
pub use shortener::Shortener;
#[cfg(feature = "tables")]
pub(super) use {attempt::Attempt, permutation::Permutation, round::Round, share::Share};
