//! Running a strategy on a problem, under limits and under observation.

mod event;
mod ledger;
mod limits;
mod monitor;
mod report;
mod run;
mod strategy;
mod worker;

pub use event::Event;
pub(crate) use ledger::Ledger;
pub(crate) use limits::Alarm;
pub use limits::{CancelToken, Limits};
pub use monitor::{Monitor, SearchMonitor};
pub use report::{Report, Stats};
pub use run::Search;
pub use strategy::{SearchResult, SearchStrategy};
pub use worker::Worker;
