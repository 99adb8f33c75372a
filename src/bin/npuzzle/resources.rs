//! The time, memory, threads and disk that a command may use.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{process, thread};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use statewalk::npuzzle::TableCache;
use statewalk::{CancelToken, Limits};
use sysinfo::System;

const MAX_DEFAULT_MEMORY: u64 = 8 << 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Stop after this long, such as 500ms, 10s or 2m; in a batch, for each board
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Stop at this much memory, such as 2GiB [default: half of what there is, at most 8GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    pub cache: CacheOption,
}

impl Resources {
    pub fn threads(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or_else(cores, usize::from)
    }

    pub fn memory(&self) -> usize {
        static DEFAULT: LazyLock<u64> = LazyLock::new(default_memory);
        usize::try_from(self.memory_limit.unwrap_or_else(|| *DEFAULT)).unwrap_or(usize::MAX)
    }

    pub fn limits(&self, cancel: &CancelToken) -> Limits {
        let limits = Limits::new().memory(self.memory()).cancel(cancel.clone());
        self.time_limit.into_iter().fold(limits, Limits::time)
    }
}

#[derive(clap::Args)]
pub struct CacheOption {
    /// The folder for tables [default: statewalk in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
}

impl CacheOption {
    pub fn cache(&self) -> Result<TableCache> {
        let folder = self.cache_dir.clone().or_else(|| Some(dirs::cache_dir()?.join("statewalk")));
        folder.map(TableCache::new).context("this user has no cache folder; give --cache-dir")
    }
}

/// A token that the first Ctrl-C cancels; the second ends the process. Call it once, after reading
/// the input, so that Ctrl-C still ends a wait for standard input.
pub fn cancel_on_interrupt() -> CancelToken {
    let token = CancelToken::new();
    let handler = token.clone();
    // Without the handler, Ctrl-C ends the process as usual, which is no reason to refuse to run.
    let _ = ctrlc::set_handler(move || {
        if handler.is_cancelled() {
            process::exit(crate::Exit::Stopped as i32);
        }
        handler.cancel();
    });
    token
}

/// Half of the least that the machine, a container and `ulimit -v` allow.
fn default_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let container = machine.and_then(|_| system.cgroup_limits()).map(|limits| limits.total_memory);
    let bounds = [machine, container, address_space()].into_iter().flatten();
    bounds.map(|bytes| bytes / 2).fold(MAX_DEFAULT_MEMORY, u64::min)
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok()
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

/// A bare number is seconds.
fn parse_time(text: &str) -> Result<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.context("write a time such as 500ms, 10s or 2m")
}

/// A bare number is bytes, so a small one is a unit left out.
fn parse_memory(text: &str) -> Result<u64> {
    let size = text.parse::<ByteSize>().ok().context("write a size such as 500MB or 2GiB")?;
    ensure!(text.parse::<f64>().is_err() || size.0 >= 1 << 16, "add a unit, as in {text}MiB");
    Ok(size.0)
}
