//! The format of the counts and the layers: blocks, a summary, and a trailer with its checksum.
//! `docs/file-formats.md` describes it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::error::SearchError;
use crate::wire::Wire;

const MAGIC: &[u8; 8] = b"SWLAYERS";
const VERSION: u32 = 1;
/// The summary's length and checksum, the version and the magic.
const TRAILER_BYTES: u64 = 24;

/// Where a block is, and its checksum.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) bucket: u32,
    pub(super) offset: u64,
    pub(super) len: u32,
    checksum: u32,
}

pub(super) struct Writer {
    file: File,
    pub(super) extents: Vec<Extent>,
}

impl Writer {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { file: create(path)?, extents: Vec::new() })
    }

    pub(super) fn append(&mut self, bucket: usize, block: &[u8]) -> io::Result<()> {
        let offset = self.extents.last().map_or(0, |last| last.offset + u64::from(last.len));
        let (len, checksum) =
            (block.len().try_into().map_err(io::Error::other)?, crc32fast::hash(block));
        self.extents.push(Extent { bucket: bucket as u32, offset, len, checksum });
        self.file.write_all(block)
    }

    /// Ends the file, and waits until the disk has it.
    pub(super) fn seal(&mut self, summary: &impl Wire) -> io::Result<()> {
        let mut bytes = Vec::new();
        summary.write(&mut bytes);
        (bytes.len(), crc32fast::hash(&bytes), VERSION).write(&mut bytes);
        bytes.extend(MAGIC);
        self.file.write_all(&bytes)?;
        self.file.sync_all()
    }
}

/// Replaces what is at `path`, without writing through a link.
pub(super) fn create(path: &Path) -> io::Result<File> {
    remove(path)?;
    File::create_new(path)
}

pub(super) fn read_summary<T: Wire>(file: &mut File) -> io::Result<T> {
    let end = file.metadata()?.len().checked_sub(TRAILER_BYTES).ok_or_else(damaged)?;
    let mut trailer = [0; TRAILER_BYTES as usize];
    read_at(file, end, &mut trailer)?;
    let fields = trailer.strip_suffix(MAGIC).and_then(|mut fields| Wire::read(&mut fields));
    let (len, checksum, version): (u64, u32, u32) = fields.ok_or_else(damaged)?;
    if version != VERSION {
        let reason =
            format!("it is damaged, or has format version {version}; this release reads {VERSION}");
        return Err(io::Error::new(ErrorKind::InvalidData, reason));
    }
    let start = end.checked_sub(len).ok_or_else(damaged)?;
    let mut summary = Vec::new();
    summary.try_reserve_exact(len as usize).map_err(|_| damaged())?;
    summary.resize(len as usize, 0);
    read_at(file, start, &mut summary)?;
    let (is_whole, mut rest) = (crc32fast::hash(&summary) == checksum, &summary[..]);
    let read = is_whole.then(|| T::read(&mut rest)).flatten();
    read.filter(|_| rest.is_empty()).ok_or_else(damaged)
}

pub(super) fn read_block(file: &mut File, extent: Extent, block: &mut [u8]) -> io::Result<()> {
    read_at(file, extent.offset, block)?;
    if crc32fast::hash(block) == extent.checksum { Ok(()) } else { Err(damaged()) }
}

pub(super) fn write_at(file: &mut File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

pub(super) fn read_at(file: &mut File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    let is_short = |error: &io::Error| error.kind() == ErrorKind::UnexpectedEof;
    file.read_exact(bytes).map_err(|error| if is_short(&error) { damaged() } else { error })
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

pub(super) fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it is damaged")
}

pub(super) fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> SearchError {
    move |error| SearchError::Storage(format!("cannot {verb} {}: {error}", path.display()))
}

impl Wire for Extent {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.bucket, self.offset, (self.len, self.checksum)).write(bytes);
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (bucket, offset, (len, checksum)) = Wire::read(bytes)?;
        Some(Self { bucket, offset, len, checksum })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_fails_both_kinds_of_write() {
        let file = File::options().write(true).open("/dev/full").unwrap();
        let mut writer = Writer { file, extents: Vec::new() };
        assert_eq!(writer.append(0, &[1]).unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(writer.seal(&0_u8).unwrap_err().kind(), ErrorKind::StorageFull);
    }
}
