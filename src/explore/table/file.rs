//! Saving and loading a table, in the format that `docs/file-formats.md` documents.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use super::bytes::ByteTable;
use super::sample::sample;
use super::{DistanceTable, Entries};
use crate::checked_file::{self, CHECKSUM_BYTES};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::platform::Block;
use crate::problem::Problem;
use crate::wire::Wire;

const MAGIC: [u8; 8] = *b"STWKDST\n";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 44;

/// What follows the magic bytes and the version.
struct Header {
    count: u64,
    digest: u64,
    cost_bytes: u64,
    /// `count`, or zero if there is a cost for each index.
    code_bytes: u64,
}

/// Needs the feature `tables`.
impl<P: Problem<Cost: Wire>> DistanceTable<P> {
    /// Writes the table to a file atomically, and replaces any file at `path`.
    ///
    /// ```
    /// use statewalk::{DistanceTable, Limits, problem};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("clock.table");
    /// let clock = |hours: usize| {
    ///     let steps = move |&hour: &usize| [((hour + hours) % 12, 1_u8)];
    ///     problem::from_edges(0, steps, |_| false).with_index(12, |&hour| hour)
    /// };
    /// DistanceTable::from_starts(clock(5), Limits::new())?.save(&path)?;
    /// assert_eq!(DistanceTable::load(&path, clock(5))?.distance(&3), 3);
    /// assert!(DistanceTable::load(&path, clock(7)).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `Storage` if the file cannot be written, or `Unsupported` if the problem has no dense index.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SearchError> {
        let (path, problem, entries) = (path.as_ref(), &self.0.problem, &self.0.entries);
        let count = dense_count(problem)?;
        let spread;
        let (costs, codes): (&[_], &[u8]) = match entries {
            Entries::Bytes(table) => (&table.distances, &table.codes),
            Entries::Costs(costs) => (costs, &[]),
            Entries::Nodes(space) => {
                let mut costs = Block::new();
                (0..count).try_for_each(|_| costs.push(P::Cost::INFINITY))?;
                // A later node of the same state is cheaper.
                for node in 0..space.len() as u32 {
                    costs[problem.state_index(space.state(node))] = space.g(node);
                }
                spread = costs;
                (&spread, &[])
            }
        };
        let mut cost_bytes = Vec::new();
        costs.iter().for_each(|cost| cost.write(&mut cost_bytes));

        let distance = |index: usize| costs[codes.get(index).map_or(index, |&code| code.into())];
        let (mut header, digest) = (MAGIC.to_vec(), sample(problem, count, distance)?.digest);
        (VERSION, (count, digest), (cost_bytes.len(), codes.len())).write(&mut header);
        let write = || {
            let file = checked_file::begin(path)?;
            checked_file::write(&file, &[&header, &cost_bytes, codes], || io::Result::Ok(()))?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| storage("save", path, error))
    }

    /// Reads a table that [`save`](Self::save) wrote. `problem` is the one that was searched: for a
    /// table from [`to_goals`](Self::to_goals), that is the [reversed](crate::Reversible) problem.
    ///
    /// This checks the distances and the steps of `problem` against the file, and covers every step
    /// of a table with up to 2²⁰ entries. Of a larger one it checks a sample, which is spread over the
    /// whole table only if the problem has [`state_at`](Problem::state_at). A sample can miss a
    /// change to a small part of the problem, so delete the file after such a change.
    ///
    /// # Errors
    ///
    /// `Storage`, with the cause, if the file cannot be read, is damaged or is for another problem.
    /// `Unsupported` or `InvalidCost` if no table of `problem` could have been saved.
    pub fn load(path: impl AsRef<Path>, problem: P) -> Result<Self, SearchError> {
        let (path, count) = (path.as_ref(), dense_count(&problem)?);
        let (entries, digest) = read(path, count).map_err(|error| storage("load", path, error))?;
        let distance = |index| entries.at(index).unwrap_or(P::Cost::INFINITY);
        let sample = sample(&problem, count, distance)?;
        if sample.digest != digest {
            let reason = "it was saved for a problem with other starts, steps or costs. If it came \
                from `to_goals`, load it with the reversed problem";
            return Err(storage("load", path, reason));
        } else if !sample.fits {
            return Err(storage("load", path, "its distances do not fit the problem"));
        }
        Ok(Self::new(problem, entries, sample.owners))
    }
}

fn dense_count(problem: &impl Problem) -> Result<usize, SearchError> {
    let reason = "a distance table can be saved and loaded only if its problem has a dense index";
    problem.state_count().ok_or_else(|| SearchError::Unsupported(reason.into()))
}

fn storage(verb: &str, path: &Path, reason: impl Display) -> SearchError {
    SearchError::Storage(format!("cannot {verb} the distance table {}: {reason}", path.display()))
}

/// The entries and the digest of a file that has `count` entries.
fn read<P: Problem<Cost: Wire>>(path: &Path, count: usize) -> io::Result<(Entries<P>, u64)> {
    // Opening a pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut file = File::open(path)?;
    let header = read_header(&mut file)?;
    let zeros = |len: u64| {
        let block = usize::try_from(len).ok().and_then(|len| Block::<u8>::zeroed(len).ok());
        block.ok_or(io::ErrorKind::OutOfMemory)
    };
    if header.count != count as u64 {
        let saved = header.count;
        let reason = format!("it has {saved} entries, but the problem's `state_count` is {count}");
        return Err(io::Error::other(reason));
    }
    let (mut cost_bytes, mut codes) = (zeros(header.cost_bytes)?, zeros(header.code_bytes)?);
    let parts = &mut [&mut [0; HEADER_BYTES][..], &mut cost_bytes, &mut codes];
    file.rewind()?;
    if !checked_file::read(file, parts, || io::Result::Ok(()))? {
        return Err(io::Error::other("it is damaged: its checksum is wrong"));
    }

    let other_type = || io::Error::other("it was saved with another type of cost");
    let (mut rest, mut costs) = (&cost_bytes[..], Block::new());
    for _ in 0..if codes.is_empty() && count > 0 { count } else { 256 } {
        let cost =
            P::Cost::read(&mut rest).filter(|cost| cost.is_valid()).ok_or_else(other_type)?;
        costs.push(cost).or(Err(io::ErrorKind::OutOfMemory))?;
    }
    let entries = match <[P::Cost; 256]>::try_from(&costs[..]) {
        _ if !rest.is_empty() => return Err(other_type()),
        _ if codes.len() != count => Entries::Costs(costs),
        Ok(distances @ [first, ..]) if first == P::Cost::INFINITY => {
            Entries::Bytes(ByteTable { codes, distances })
        }
        _ => return Err(other_type()),
    };
    Ok((entries, header.digest))
}

/// Reads the header, and checks it against the length of the file before any memory is taken.
fn read_header(file: &mut File) -> io::Result<Header> {
    let mut bytes = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    let mut rest =
        bytes.strip_prefix(&MAGIC).ok_or_else(|| io::Error::other("it is another kind of file"))?;
    if let Some(version) = u32::read(&mut rest).filter(|&version| version != VERSION) {
        let reason = format!("it has format version {version}, and this statewalk reads {VERSION}");
        return Err(io::Error::other(reason));
    }
    let length = file.metadata()?.len().checked_sub((HEADER_BYTES + CHECKSUM_BYTES) as u64);
    match Wire::read(&mut rest) {
        Some(((count, digest), (cost_bytes, code_bytes)))
            if length.is_some()
                && length == u64::checked_add(cost_bytes, code_bytes)
                && [0, count].contains(&code_bytes) =>
        {
            Ok(Header { count, digest, cost_bytes, code_bytes })
        }
        _ => Err(io::Error::other("it is damaged: its length is not the one in its header")),
    }
}
