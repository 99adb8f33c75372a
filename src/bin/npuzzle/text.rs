//! Bytes to text.

use std::io::Read;

use anyhow::{Result, ensure};

const MAX_BYTES: usize = 64 << 20;

/// Bytes that are not UTF-8 become replacement characters, which are harmless in a title or a
/// comment and reported anywhere else.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "it is larger than the limit of 64 MiB");
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
