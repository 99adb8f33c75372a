//! A folder of tables.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::TableError;
use super::file::{self, Failure};
use super::pattern::Pattern;
use super::table::Table;
use crate::checked_file::{self, UNFINISHED};
use crate::error::StopReason;
use crate::search::Worker;

/// A folder that keeps tables between runs. Tables are saved nowhere else.
///
/// Files are checksummed and appear whole or not at all, so processes can share a folder. A
/// damaged file is rebuilt.
///
/// ```
/// use statewalk::npuzzle::{Goal, PatternDatabase, TableCache};
///
/// let folder = tempfile::tempdir()?; // from the crate `tempfile`; any folder will do
/// let cache = TableCache::new(folder.path());
/// PatternDatabase::builder(&Goal::BlankLast.board(3, 3)?).cache(cache.clone()).build()?;
/// assert_eq!(cache.list()?.len(), 1);
/// cache.clear()?;
/// assert!(cache.list()?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableCache {
    folder: PathBuf,
    is_private: bool,
}

/// One file of a [`TableCache`].
///
/// ```
/// use statewalk::npuzzle::{Goal, PatternDatabase, TableCache};
///
/// let folder = tempfile::tempdir()?; // from the crate `tempfile`; any folder will do
/// let cache = TableCache::new(folder.path());
/// PatternDatabase::builder(&Goal::BlankLast.board(3, 3)?).cache(cache.clone()).build()?;
/// let file = &cache.list()?[0];
/// assert_eq!((file.description.as_str(), file.bytes), ("3x3, 8 tiles", 45_404));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableFile {
    /// Where it is.
    pub path: PathBuf,
    /// Its length.
    pub bytes: u64,
    /// What its name says it holds, for people to read.
    pub description: String,
}

impl TableCache {
    /// The cache in `folder`, which is created when the first table is saved.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), is_private: false }
    }

    /// As [`new`](Self::new), but on Unix the folders that it creates are for their owner alone.
    ///
    /// ```
    /// let cache = statewalk::npuzzle::TableCache::private("tables");
    /// assert!(cache.folder().ends_with("tables"));
    /// ```
    pub fn private(folder: impl Into<PathBuf>) -> Self {
        Self { is_private: true, ..Self::new(folder) }
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The cache's own files by name, with any that a killed process left unfinished. Their
    /// contents are not checked.
    ///
    /// # Errors
    ///
    /// `Io` if the folder exists and cannot be read.
    pub fn list(&self) -> Result<Vec<TableFile>, TableError> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(TableError::at(&self.folder))?,
        };
        let mut files = Vec::new();
        for entry in entries {
            let entry = entry.map_err(TableError::at(&self.folder))?;
            if let Some(description) = entry.file_name().to_str().and_then(describe)
                && let Ok(metadata) = entry.metadata()
                && !metadata.is_dir()
            {
                files.push(TableFile { path: entry.path(), bytes: metadata.len(), description });
            }
        }
        files.sort_by(|first, second| first.path.cmp(&second.path));
        Ok(files)
    }

    /// Removes the files that [`list`](Self::list) gives, and no others, and returns them.
    ///
    /// # Errors
    ///
    /// `Io` if the folder cannot be read or a file cannot be removed.
    pub fn clear(&self) -> Result<Vec<TableFile>, TableError> {
        let files = self.list()?;
        for file in &files {
            match fs::remove_file(&file.path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed.map_err(TableError::at(&file.path))?,
            }
        }
        Ok(files)
    }

    pub(super) fn path(&self, pattern: Pattern) -> PathBuf {
        self.folder.join(file::name(pattern, file::VERSION))
    }

    /// Fills in `table` and returns true, if there is a valid file for it.
    pub(super) fn load(&self, table: &mut Table, worker: &mut Worker) -> Result<bool, StopReason> {
        let path = self.path(table.pattern);
        // This also keeps us from opening a pipe, which would block.
        if !fs::metadata(&path).is_ok_and(|found| found.len() == file::length(table)) {
            return Ok(false);
        }
        match File::open(path).map_err(Failure::Io).and_then(|file| file::read(table, file, worker))
        {
            Err(Failure::Stopped(reason)) => Err(reason),
            read => Ok(read.is_ok()),
        }
    }

    /// Finds out before a long build whether its result could be saved.
    pub(super) fn check_writable(&self, pattern: Pattern) -> Result<(), TableError> {
        self.begin(pattern).map(drop)
    }

    /// There is no sync: after a power cut, the checksum finds what did not reach the disk.
    pub(super) fn save(&self, table: &Table, worker: &mut Worker) -> Result<(), TableError> {
        let path = self.path(table.pattern);
        let unfinished = self.begin(table.pattern)?;
        file::write(table, unfinished.as_file(), worker).map_err(|failure| match failure {
            Failure::Stopped(reason) => reason.into(),
            Failure::Io(error) => TableError::at(&path)(error),
        })?;
        unfinished.persist(&path).map_err(|failure| TableError::at(&path)(failure.error))?;
        Ok(())
    }

    fn begin(&self, pattern: Pattern) -> Result<NamedTempFile, TableError> {
        let mut folders = fs::DirBuilder::new();
        if self.is_private {
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        }
        folders.recursive(true).create(&self.folder).map_err(TableError::at(&self.folder))?;
        checked_file::begin(&self.path(pattern)).map_err(TableError::at(&self.folder))
    }
}

/// What the file of this name holds, if it is one of ours.
fn describe(name: &str) -> Option<String> {
    let unfinished = name.strip_suffix(UNFINISHED).and_then(|name| name.rsplit_once('.'));
    let (pattern, version) = file::parse_name(unfinished.map_or(name, |(name, _)| name))?;
    let note = match unfinished {
        Some(_) => " (unfinished)",
        None if version != file::VERSION => " (another format version)",
        None => "",
    };
    let (shape, tiles) = (pattern.shape, pattern.tile_count());
    let plural = if tiles == 1 { "" } else { "s" };
    Some(format!("{}x{}, {tiles} tile{plural}{note}", shape.rows, shape.cols))
}
