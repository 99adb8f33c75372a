//! The time, memory, threads and disk that a command may use.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{LazyLock, Once};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use statewalk::npuzzle::TableCache;
use statewalk::{CancelToken, Limits};

use crate::machine;
use crate::output::tell;

const MAX_DEFAULT_MEMORY: u64 = 8 << 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Stop after this long, such as 500ms, 10s or 2m; in a batch, for each board
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    #[command(flatten)]
    memory: MemoryOption,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    pub cache: CacheOption,
}

impl Resources {
    pub fn threads(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let most = machine::max_threads();
        if self.threads.is_some_and(|threads| usize::from(threads) > most) {
            static NOTE: Once = Once::new();
            NOTE.call_once(|| {
                tell(format_args!("note: ulimit -v leaves room for --threads {most}"))
            });
        }
        self.threads.map_or_else(cores, usize::from).min(most)
    }

    pub fn memory(&self) -> usize {
        self.memory.bytes()
    }

    pub fn limits(&self, cancel: &CancelToken) -> Limits {
        let limits = Limits::new().memory(self.memory()).cancel(cancel.clone());
        self.time_limit.into_iter().fold(limits, Limits::time)
    }
}

#[derive(clap::Args)]
pub struct MemoryOption {
    /// Stop at this much memory, such as 2GiB [default: half of what there is, at most 8GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<u64>,
}

impl MemoryOption {
    pub fn bytes(&self) -> usize {
        self.memory_limit
            .map_or_else(default_memory, |bytes| bytes.try_into().unwrap_or(usize::MAX))
    }
}

pub fn default_memory() -> usize {
    static DEFAULT: LazyLock<u64> =
        LazyLock::new(|| (machine::memory().unwrap_or(u64::MAX) / 2).min(MAX_DEFAULT_MEMORY));
    usize::try_from(*DEFAULT).unwrap_or(usize::MAX)
}

#[derive(clap::Args)]
pub struct CacheOption {
    /// The folder for tables [default: statewalk in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
}

impl CacheOption {
    pub fn cache(&self) -> Result<TableCache> {
        if let Some(folder) = &self.cache_dir {
            return Ok(TableCache::new(folder));
        }
        let caches =
            dirs::cache_dir().context("this user has no cache folder; give --cache-dir")?;
        Ok(TableCache::private(caches.join("statewalk")))
    }
}

/// A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.context("write a time such as 500ms, 10s or 2m")
}

/// A bare number is bytes, so a small one probably lacks its unit.
pub fn parse_memory(text: &str) -> Result<u64> {
    let size = text.parse::<ByteSize>().ok().context("write a size such as 500MB or 2GiB")?;
    ensure!(text.parse::<f64>().is_err() || size.0 >= 1 << 16, "add a unit, as in {text}MiB");
    Ok(size.0)
}
