//! The specialised optimal solver. `docs/methods.md` describes the method.
//!
//! From the top down; each file imports only from those after it.
//!
//! | File | Job |
//! |---|---|
//! | `solver` | What users see |
//! | `ida_star` | One bound after another |
//! | `upper_bound` | A beam's solution, which can replace the last iteration |
//! | `store`, `upgrades` | When to stop searching and make larger tables |
//! | `iteration`, `progress` | One bound, shared among threads |
//! | `depth_first` | The inner loop |
//! | `node`, `table_set`, `pruning` | What it works on and looks up |

mod depth_first;
mod ida_star;
mod iteration;
mod node;
mod progress;
mod pruning;
mod solver;
mod store;
mod table_set;
mod upgrades;
mod upper_bound;

pub use progress::IterationProgress;
pub use solver::Optimal;
