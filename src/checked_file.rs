//! Files that end with a checksum and are written atomically.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// The suffix of a temporary file. A file is written as `<name>.<random letters>.part`, and then
/// renamed.
pub(crate) const UNFINISHED: &str = ".part";
pub(crate) const CHECKSUM_BYTES: usize = 4;
/// How much is read or written between two calls of `check`.
const CHUNK_BYTES: usize = 1 << 20;

/// Creates an empty temporary file beside `path`. It is removed on drop unless it is persisted.
pub(crate) fn begin(path: &Path) -> io::Result<NamedTempFile> {
    let mut prefix = path.file_name().unwrap_or_default().to_owned();
    prefix.push(".");
    // The file gets the usual permissions, not those of a temporary file, so that users can share
    // it.
    tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(UNFINISHED)
        .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
}

/// Writes `parts` and their CRC-32, unless `check` fails on the way.
pub(crate) fn write<E: From<io::Error>>(
    mut file: impl Write,
    parts: &[&[u8]],
    mut check: impl FnMut() -> Result<(), E>,
) -> Result<(), E> {
    let mut checksum = crc32fast::Hasher::new();
    for chunk in parts.iter().flat_map(|part| part.chunks(CHUNK_BYTES)) {
        check()?;
        checksum.update(chunk);
        file.write_all(chunk)?;
    }
    Ok(file.write_all(&checksum.finalize().to_le_bytes())?)
}

/// Fills `parts` with what [`write()`] wrote, and returns whether the checksum is right.
pub(crate) fn read<E: From<io::Error>>(
    mut file: impl Read,
    parts: &mut [&mut [u8]],
    mut check: impl FnMut() -> Result<(), E>,
) -> Result<bool, E> {
    let (mut checksum, mut stored) = (crc32fast::Hasher::new(), [0; CHECKSUM_BYTES]);
    for chunk in parts.iter_mut().flat_map(|part| part.chunks_mut(CHUNK_BYTES)) {
        check()?;
        file.read_exact(chunk)?;
        checksum.update(chunk);
    }
    file.read_exact(&mut stored)?;
    Ok(stored == checksum.finalize().to_le_bytes())
}
