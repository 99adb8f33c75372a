//! One rank's files: a lock, the counts so far, the layers, and the children of the last.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::file::{self, Extent, Writer};
use super::store::{Pile, Store};
use crate::error::SearchError;
use crate::partition::identity::Identity;

pub(super) struct Folder {
    path: PathBuf,
    rank: usize,
    identity: Identity,
    /// The blocks of each pile that has been read or written, in the order of their buckets.
    extents: FxHashMap<Pile, Vec<Extent>>,
    extent_count: usize,
    written: Option<(Pile, Writer)>,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Folder {
    /// Takes the folder, and gives the counts of the layers that an earlier run finished.
    pub(super) fn open(
        path: &Path,
        rank: usize,
        identity: Identity,
    ) -> Result<(Self, Vec<u64>), SearchError> {
        fs::create_dir_all(path).map_err(cannot("make the folder", path))?;
        let _lock = lock(path, &own_file(path, rank, "lock"))?;
        let saved = own_file(path, rank, "counts");
        let counts = match file::read_summary::<(Identity, Vec<u64>)>(&saved) {
            Ok((owner, counts)) if owner == identity => counts,
            Ok((owner, _)) => {
                return Err(SearchError::Storage(format!(
                    "the folder {} belongs to another problem: {}",
                    path.display(),
                    identity.contrast(&owner)
                )));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => return Err(cannot("read", &saved)(error)),
        };
        let (extents, extent_count, written) = Default::default();
        Ok((
            Self { path: path.into(), rank, identity, extents, extent_count, written, _lock },
            counts,
        ))
    }

    fn file(&self, pile: Pile) -> PathBuf {
        match pile {
            Pile::Layer(depth) => own_file(&self.path, self.rank, &format!("layer-{depth}")),
            Pile::Children => own_file(&self.path, self.rank, "children"),
        }
    }

    fn bucket(&mut self, pile: Pile, bucket: usize) -> Result<&[Extent], SearchError> {
        if let (Pile::Layer(depth), false) = (pile, self.extents.contains_key(&pile)) {
            let (path, expected) = (self.file(pile), (self.identity.clone(), self.rank, depth));
            let summary = file::read_summary::<((Identity, usize, usize), _)>(&path);
            let own = |(label, extents)| {
                if label == expected { Ok(extents) } else { Err(file::damaged()) }
            };
            self.keep(pile, summary.and_then(own).map_err(cannot("read", &path))?);
        }
        let extents = &self.extents[&pile];
        let start = |bucket| extents.partition_point(|extent| (extent.bucket as usize) < bucket);
        Ok(&extents[start(bucket)..start(bucket + 1)])
    }

    fn keep(&mut self, pile: Pile, mut extents: Vec<Extent>) {
        extents.sort_unstable_by_key(|extent| (extent.bucket, extent.offset));
        extents.shrink_to_fit();
        self.extent_count += extents.len();
        self.extents.insert(pile, extents);
    }

    /// Makes the names of new files last. Not every system can, and the files are checked anyway.
    fn sync_names(&self) {
        let _ = File::open(&self.path).and_then(|folder| folder.sync_all());
    }
}

impl Store for Folder {
    fn best_block_bytes(&self) -> usize {
        128 << 10
    }

    fn create(&mut self, pile: Pile) -> Result<(), SearchError> {
        let path = self.file(pile);
        self.written = Some((pile, Writer::create(&path).map_err(cannot("write", &path))?));
        Ok(())
    }

    fn append(&mut self, bucket: usize, block: &[u8]) -> Result<(), SearchError> {
        let (pile, writer) = self.written.as_mut().expect("a pile is being written");
        let (pile, result) = (*pile, writer.append(bucket, block));
        result.map_err(|error| cannot("write", &self.file(pile))(error))
    }

    fn finish(&mut self) -> Result<(), SearchError> {
        let (pile, mut writer) = self.written.take().expect("a pile is being written");
        // No later run reads the children.
        if let Pile::Layer(depth) = pile {
            let summary = ((self.identity.clone(), self.rank, depth), writer.extents.clone());
            if let Err(error) = writer.seal(&summary) {
                self.written = Some((pile, writer));
                return Err(cannot("write", &self.file(pile))(error));
            }
            self.sync_names();
        }
        self.keep(pile, writer.extents);
        Ok(())
    }

    fn blocks(&mut self, pile: Pile, bucket: usize) -> Result<Vec<usize>, SearchError> {
        Ok(self.bucket(pile, bucket)?.iter().map(|extent| extent.len as usize).collect())
    }

    fn read(
        &mut self,
        pile: Pile,
        bucket: usize,
        index: usize,
        block: &mut [u8],
    ) -> Result<(), SearchError> {
        let (extent, path) = (self.bucket(pile, bucket)?[index], self.file(pile));
        file::read_block(&path, extent, block).map_err(cannot("read", &path))
    }

    fn remove(&mut self, pile: Pile) -> Result<(), SearchError> {
        self.extent_count -= self.extents.remove(&pile).map_or(0, |extents| extents.len());
        let path = self.file(pile);
        file::remove(&path).map_err(cannot("remove", &path))
    }

    fn save_counts(&mut self, counts: &[u64]) -> Result<(), SearchError> {
        let [new, path] =
            ["counts-new", "counts"].map(|name| own_file(&self.path, self.rank, name));
        let summary = (self.identity.clone(), counts.to_vec());
        let written = Writer::create(&new).and_then(|mut writer| writer.seal(&summary));
        written.and_then(|()| fs::rename(&new, &path)).map_err(cannot("write", &path))?;
        self.sync_names();
        Ok(())
    }

    fn bytes(&self) -> usize {
        let written = self.written.as_ref().map_or(0, |(_, writer)| writer.extents.capacity());
        (self.extent_count + written) * size_of::<Extent>()
    }
}

/// Frees the space of what no later run can use.
impl Drop for Folder {
    fn drop(&mut self) {
        let unfinished = self.written.take().map(|(pile, _)| pile);
        for pile in unfinished.into_iter().chain([Pile::Children]) {
            let _ = self.remove(pile);
        }
    }
}

fn own_file(folder: &Path, rank: usize, name: &str) -> PathBuf {
    folder.join(format!("statewalk-{rank}.{name}"))
}

fn lock(folder: &Path, path: &Path) -> Result<File, SearchError> {
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(cannot("write", path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(cannot("lock", path)(error)),
        Err(TryLockError::WouldBlock) => Err(SearchError::Storage(format!(
            "the folder {} is in use by another search",
            folder.display()
        ))),
    }
}

fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> SearchError {
    move |error| SearchError::Storage(format!("cannot {verb} {}: {error}", path.display()))
}
