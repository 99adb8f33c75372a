//! The loops behind the strategies.

mod best_first;
mod breadth_first;
mod context;
mod deepening;
mod depth_first;
mod frames;
mod growth;
mod measure;
mod rank;
mod repeats;
mod side;
mod sieve;
mod sweep;

pub(super) use best_first::BestFirst;
pub(super) use breadth_first::BreadthFirst;
pub(super) use context::{BATCH, Context, Engine, Space, Step, solve};
pub(super) use deepening::deepen;
pub(super) use depth_first::DepthFirst;
pub(super) use measure::Measure;
pub(super) use rank::Rank;
pub(super) use side::{Backward, Direction, Forward, Meeting, Side, SideChild};
pub(super) use sweep::Sweep;
