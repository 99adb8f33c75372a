//! Keeping a second search out of a folder.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Check;
use super::file::{self, cannot};
use crate::error::SearchError;

/// The time between two heartbeats, and how many must be missed before their writer counts as dead.
const INTERVAL: Duration = Duration::from_secs(1);
const MISSED_BEATS: u32 = 30;

pub(super) enum Lock {
    /// The system releases this lock however the process ends.
    System { _file: File },
    /// For file systems that cannot lock, such as Lustre without its `flock` option.
    Heartbeat(Heartbeat),
}

impl Lock {
    pub(super) fn take(path: &Path, check: Check<'_>) -> Result<Self, SearchError> {
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(cannot("write", path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self::System { _file: file }),
            Err(TryLockError::WouldBlock) => Err(in_use(path)),
            Err(TryLockError::Error(_)) => {
                Heartbeat::start(path.with_extension("heartbeat"), INTERVAL, check)
                    .map(Self::Heartbeat)
            }
        }
    }

    /// Fails if another search has taken the folder, as it may while this process is suspended.
    pub(super) fn confirm(&self) -> Result<(), SearchError> {
        match self {
            Self::System { .. } => Ok(()),
            Self::Heartbeat(heartbeat) => heartbeat.confirm(),
        }
    }
}

/// A file that holds its owner's random number and a counter, which a thread keeps increasing.
pub(super) struct Heartbeat {
    path: PathBuf,
    owner: [u8; 8],
    /// Dropping the sender ends the thread.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Heartbeat {
    fn start(path: PathBuf, interval: Duration, check: Check<'_>) -> Result<Self, SearchError> {
        // Each read opens the file anew, which makes NFS ask its server.
        if let Ok(first) = fs::read(&path) {
            for _ in 0..MISSED_BEATS {
                thread::sleep(interval);
                check(0)?;
                match fs::read(&path) {
                    Ok(now) if now == first => {}
                    Ok(_) => return Err(in_use(&path)),
                    Err(_) => break,
                }
            }
            file::remove(&path).map_err(cannot("remove", &path))?;
        }
        let mut file = File::create_new(&path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => in_use(&path),
            _ => cannot("write", &path)(error),
        })?;
        let owner = RandomState::new().hash_one(std::process::id()).to_le_bytes();
        let mut beats = 0_u64;
        let mut beat = move || -> io::Result<()> {
            beats += 1;
            file::write_at(&mut file, 0, &[owner, beats.to_le_bytes()].concat())?;
            file.sync_data()
        };
        beat().map_err(cannot("write", &path))?;
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            while receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                // If missed beats let another search in, `confirm` reports that.
                let _ = beat();
            }
        });
        let thread = Some((sender, thread.map_err(cannot("lock", &path))?));
        Ok(Self { path, owner, thread })
    }

    fn confirm(&self) -> Result<(), SearchError> {
        let bytes = fs::read(&self.path).map_err(cannot("read", &self.path))?;
        if bytes.starts_with(&self.owner) { Ok(()) } else { Err(in_use(&self.path)) }
    }
}

impl Drop for Heartbeat {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
        if self.confirm().is_ok() {
            let _ = file::remove(&self.path);
        }
    }
}

fn in_use(file: &Path) -> SearchError {
    let folder = file.parent().unwrap_or(file).display();
    SearchError::Storage(format!("the folder {folder} is in use by another search"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heartbeat_keeps_others_out_only_while_its_owner_runs() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("heartbeat");
        let start = |interval| Heartbeat::start(path.clone(), interval, &mut |_| Ok(()));
        let (short, long) = (Duration::from_millis(1), Duration::from_secs(3600));

        let running = start(short).unwrap();
        assert_eq!(start(INTERVAL / 4).err(), Some(in_use(&path)));
        drop(running);
        assert!(!path.exists());

        let suspended = start(long).unwrap();
        let successor = start(short).unwrap();
        assert_eq!(suspended.confirm(), Err(in_use(&path)));
        drop(suspended);
        assert_eq!(successor.confirm(), Ok(()));
    }
}
