//! Bytes to text.

use std::io::Read;

use anyhow::{Result, ensure};
use bytesize::ByteSize;

const MAX_BYTES: usize = 64 << 20;
/// The most memory that reading boards takes for each byte of their text.
const MEMORY_PER_BYTE: usize = 48;
/// A text this short is read under any memory limit.
const SMALL_TEXT: usize = 64 << 10;

/// Bytes that are not UTF-8 become replacement characters, which are harmless in a title or a
/// comment and reported anywhere else.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "it is larger than the limit of 64 MiB");
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A text of boards, if `memory` is enough to read them.
pub fn read_within(source: impl Read, memory: usize) -> Result<String> {
    let most = (memory / MEMORY_PER_BYTE).max(SMALL_TEXT) as u64;
    let mut source = source.take(most + 1);
    let text = read_text(&mut source)?;
    ensure!(
        source.limit() > 0,
        "a memory limit of {} has room for {} of boards; raise --memory-limit, or split the file",
        ByteSize(memory as u64),
        ByteSize(most)
    );
    Ok(text)
}
