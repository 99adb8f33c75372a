//! The specialised optimal solver. `docs/tables.md` describes the method.

mod deepening;
mod keeper;
mod ladder;
mod meter;
mod pruning;
mod solver;
mod sweep;

pub use solver::Optimal;
