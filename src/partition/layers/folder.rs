//! One rank's files: a lock, the counts so far, the layers, and the temporary files of a run.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Check;
use super::file::{self, Extent, Writer, cannot};
use super::lock::Lock;
use super::store::{Pile, Store};
use crate::error::SearchError;
use crate::partition::identity::Identity;

/// Some systems allow a process only 256 open files.
const MAX_OPEN_FILES: usize = 128;

pub(super) struct Folder {
    path: PathBuf,
    rank: usize,
    identity: Identity,
    /// The blocks of each pile in use, in the order of their buckets.
    extents: FxHashMap<Pile, Vec<Extent>>,
    extent_count: usize,
    /// The files that the current pass has opened for reading.
    open_files: Vec<(Pile, File)>,
    written: Option<(Pile, Writer)>,
    index: Option<File>,
    lock: Lock,
}

impl Folder {
    /// Locks the folder, and returns the counts of the layers that an earlier run completed.
    pub(super) fn open(
        path: &Path,
        rank: usize,
        identity: Identity,
        check: Check<'_>,
    ) -> Result<(Self, Vec<u64>), SearchError> {
        fs::create_dir_all(path).map_err(cannot("make the folder", path))?;
        let lock = Lock::take(&own_file(path, rank, "lock"), check)?;
        let saved = own_file(path, rank, "counts");
        let summary = File::open(&saved).and_then(|mut file| file::read_summary(&mut file));
        let counts = match summary as io::Result<(Identity, Vec<u64>)> {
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
        let (extents, extent_count, open_files, written, index) = Default::default();
        let path = path.into();
        Ok((
            Self { path, rank, identity, extents, extent_count, open_files, written, index, lock },
            counts,
        ))
    }

    fn named(&self, name: &str) -> PathBuf {
        own_file(&self.path, self.rank, name)
    }

    fn path_of(&self, pile: Pile) -> PathBuf {
        match pile {
            Pile::Layer(depth) => self.named(&format!("layer-{depth}")),
            Pile::Children => self.named("children"),
        }
    }

    fn open_file(&mut self, pile: Pile) -> io::Result<&mut File> {
        let found = self.open_files.iter().position(|(open, _)| *open == pile);
        if found.is_none() {
            // A pass reads the piles in a cycle, once for each bucket, so the file that was opened
            // last is needed last. Close that one.
            self.open_files.truncate(MAX_OPEN_FILES - 1);
            self.open_files.push((pile, File::open(self.path_of(pile))?));
        }
        let place = found.unwrap_or(self.open_files.len() - 1);
        Ok(&mut self.open_files[place].1)
    }

    fn extents(&mut self, pile: Pile) -> Result<&[Extent], SearchError> {
        if let (Pile::Layer(depth), false) = (pile, self.extents.contains_key(&pile)) {
            let (path, expected) = (self.path_of(pile), (self.identity.clone(), self.rank, depth));
            let summary = self.open_file(pile).and_then(file::read_summary);
            let own = |(label, extents): ((Identity, usize, usize), _)| {
                if label == expected { Ok(extents) } else { Err(file::damaged()) }
            };
            self.keep(pile, summary.and_then(own).map_err(cannot("read", &path))?);
        }
        Ok(&self.extents[&pile])
    }

    fn bucket(&mut self, pile: Pile, bucket: usize) -> Result<&[Extent], SearchError> {
        let extents = self.extents(pile)?;
        let start = |bucket| extents.partition_point(|extent| (extent.bucket as usize) < bucket);
        Ok(&extents[start(bucket)..start(bucket + 1)])
    }

    fn keep(&mut self, pile: Pile, mut extents: Vec<Extent>) {
        extents.sort_unstable_by_key(|extent| (extent.bucket, extent.offset));
        extents.shrink_to_fit();
        self.extent_count += extents.len();
        self.extents.insert(pile, extents);
    }

    /// Makes the names of new files durable. Errors are ignored, since not every system supports
    /// this and files are checked anyway.
    fn sync_names(&self) {
        let _ = File::open(&self.path).and_then(|folder| folder.sync_all());
    }
}

impl Store for Folder {
    fn best_block_bytes(&self) -> usize {
        128 << 10
    }

    fn create(&mut self, pile: Pile) -> Result<(), SearchError> {
        self.lock.confirm()?;
        self.open_files.clear();
        let path = self.path_of(pile);
        self.written = Some((pile, Writer::create(&path).map_err(cannot("write", &path))?));
        Ok(())
    }

    fn append(&mut self, bucket: usize, block: &[u8]) -> Result<(), SearchError> {
        let (pile, writer) = self.written.as_mut().expect("a pile is being written");
        let (pile, result) = (*pile, writer.append(bucket, block));
        result.map_err(|error| cannot("write", &self.path_of(pile))(error))
    }

    fn finish(&mut self) -> Result<(), SearchError> {
        let (pile, mut writer) = self.written.take().expect("a pile is being written");
        // No later run reads the children.
        if let Pile::Layer(depth) = pile {
            let summary = ((self.identity.clone(), self.rank, depth), writer.extents.clone());
            if let Err(error) = writer.seal(&summary) {
                self.written = Some((pile, writer));
                return Err(cannot("write", &self.path_of(pile))(error));
            }
        }
        self.keep(pile, writer.extents);
        Ok(())
    }

    fn len(&mut self, pile: Pile) -> Result<u64, SearchError> {
        Ok(self.extents(pile)?.iter().map(|extent| u64::from(extent.len)).sum())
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
        let extent = self.bucket(pile, bucket)?[index];
        let read = self.open_file(pile).and_then(|file| file::read_block(file, extent, block));
        read.map_err(|error| cannot("read", &self.path_of(pile))(error))
    }

    fn release(&mut self, pile: Pile) {
        self.extent_count -= self.extents.remove(&pile).map_or(0, |extents| extents.len());
        self.open_files.retain(|(open, _)| *open != pile);
    }

    fn remove(&mut self, pile: Pile) -> Result<(), SearchError> {
        self.lock.confirm()?;
        self.release(pile);
        let path = self.path_of(pile);
        file::remove(&path).map_err(cannot("remove", &path))
    }

    fn remove_layers_outside(&mut self, depths: Range<usize>) -> Result<(), SearchError> {
        let prefix = format!("statewalk-{}.layer-", self.rank);
        let depth_of = |entry: io::Result<fs::DirEntry>| {
            entry.ok()?.file_name().to_str()?.strip_prefix(&prefix)?.parse().ok()
        };
        let entries = fs::read_dir(&self.path).map_err(cannot("read", &self.path))?;
        let others = entries.filter_map(depth_of).filter(|depth| !depths.contains(depth));
        Vec::from_iter(others).into_iter().try_for_each(|depth| self.remove(Pile::Layer(depth)))
    }

    fn save_counts(&mut self, counts: &[u64]) -> Result<(), SearchError> {
        self.lock.confirm()?;
        self.sync_names();
        let [new, path] = ["counts-new", "counts"].map(|name| self.named(name));
        let summary = (self.identity.clone(), counts.to_vec());
        let written = Writer::create(&new).and_then(|mut writer| writer.seal(&summary));
        written.and_then(|()| fs::rename(&new, &path)).map_err(cannot("write", &path))?;
        self.sync_names();
        Ok(())
    }

    fn reset_index(&mut self, len: u64, _: Check<'_>) -> Result<(), SearchError> {
        self.lock.confirm()?;
        self.index = None;
        let path = self.named("index");
        let created = file::create(&path).and_then(|file| self.index.insert(file).set_len(len));
        created.map_err(cannot("write", &path))
    }

    fn read_index(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), SearchError> {
        let read = file::read_at(self.index.as_mut().expect("there is an index"), offset, bytes);
        read.map_err(|error| cannot("read", &self.named("index"))(error))
    }

    fn write_index(&mut self, offset: u64, bytes: &[u8]) -> Result<(), SearchError> {
        let wrote = file::write_at(self.index.as_mut().expect("there is an index"), offset, bytes);
        wrote.map_err(|error| cannot("write", &self.named("index"))(error))
    }

    fn bytes(&self) -> usize {
        let written = self.written.as_ref().map_or(0, |(_, writer)| writer.extents.capacity());
        (self.extent_count + written) * size_of::<Extent>()
    }
}

/// Removes the files that no later run can use.
impl Drop for Folder {
    fn drop(&mut self) {
        let unfinished = self.written.take().map(|(pile, _)| pile);
        for pile in unfinished.into_iter().chain([Pile::Children]) {
            let _ = self.remove(pile);
        }
        self.index = None;
        if self.lock.confirm().is_ok() {
            let _ = file::remove(&self.named("index"));
        }
    }
}

fn own_file(folder: &Path, rank: usize, name: &str) -> PathBuf {
    folder.join(format!("statewalk-{rank}.{name}"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_pass_opens_a_file_only_once() {
        let (path, layer) = (tempfile::tempdir().unwrap(), Pile::Layer(0));
        let identity = Identity { name: String::new(), fingerprint: 0 };
        let (mut folder, _) = Folder::open(path.path(), 0, identity, &mut |_| Ok(())).unwrap();
        folder.create(layer).unwrap();
        (0..2).for_each(|bucket| folder.append(bucket, &[bucket as u8 + 7]).unwrap());
        folder.finish().unwrap();

        let mut block = [0];
        folder.read(layer, 0, 0, &mut block).unwrap();
        fs::remove_file(folder.path_of(layer)).unwrap();
        assert_eq!((folder.read(layer, 1, 0, &mut block), block), (Ok(()), [8]));
    }
}
