//! Running a strategy on a problem, under limits and under observation.

mod event;
mod fork;
mod limits;
mod monitor;
mod progress;
mod record;
mod report;
mod reporting;
mod run;
mod steps;
mod thresholds;
mod worker;
mod workspace;

pub use event::Event;
pub use fork::Fork;
pub use limits::{CancelToken, Limits};
pub use monitor::{Monitor, SearchMonitor};
pub use progress::Progress;
pub use report::{Report, Stats};
pub use run::{Search, SearchResult, SearchStrategy};
pub(crate) use steps::cheapest_step;
pub(crate) use thresholds::Thresholds;
pub use worker::Worker;
pub use workspace::Workspace;
