//! The loops behind the strategies.

mod best_first;
mod breadth_first;
mod context;
mod deepening;
mod depth_first;
mod repeats;

pub(super) use best_first::BestFirst;
pub(super) use breadth_first::BreadthFirst;
pub(super) use context::{Context, Engine, Space, solve};
pub(super) use deepening::{Measure, deepen};
pub(super) use depth_first::DepthFirst;
