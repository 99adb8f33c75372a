//! Running a strategy on a problem, under limits and under observation.

mod allowance;
mod event;
mod fork;
mod limits;
mod meter;
mod monitor;
mod omissions;
mod onward;
mod progress;
mod record;
mod replay;
mod report;
mod reporting;
mod run;
#[cfg(feature = "serde")]
mod serialization;
mod steps;
mod thresholds;
mod worker;
mod workspace;

pub use event::Event;
pub use fork::Fork;
pub use limits::{CancelToken, Limits};
pub use monitor::{Monitor, SearchMonitor};
pub(crate) use onward::Onward;
pub use progress::Progress;
pub(crate) use replay::{lost_step, replay, replay_states};
pub use report::{Report, Stats};
pub(crate) use run::solve_untimed;
pub use run::{Search, SearchResult, SearchStrategy};
pub(crate) use thresholds::Thresholds;
pub use worker::Worker;
pub use workspace::Workspace;
pub(crate) use workspace::{Spare, Spares};
