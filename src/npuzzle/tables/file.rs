//! The format of a table's file, which `docs/file-formats.md` documents.

use std::io::{self, Read, Write};

use super::pattern::Pattern;
use super::shape::{Cells, Shape};
use super::table::Table;
use crate::checked_file;
use crate::error::StopReason;
use crate::search::Worker;

const MAGIC: [u8; 8] = *b"STWKPDB\n";
/// Rises with any change to the format or to the numbering of zones or orders.
pub(super) const VERSION: u32 = 1;
const EXTENSION: &str = "statewalk";
const HEADER_BYTES: usize = 36;
/// The depth and the checksum.
const TRAILER_BYTES: usize = 8;

/// The file name for a pattern in a version of the format.
pub(super) fn name(pattern: Pattern, version: u32) -> String {
    let Pattern { shape: Shape { rows, cols, .. }, tiles, blank } = pattern;
    format!("{rows}x{cols}-{tiles:07x}-{blank:07x}-v{version}.{EXTENSION}")
}

/// The inverse of [`name`].
pub(super) fn parse_name(text: &str) -> Option<(Pattern, u32)> {
    let [rows, cols, tiles, blank, version, _] = *text.split(['x', '-', '.']).collect::<Vec<_>>()
    else {
        return None;
    };
    let pattern = Pattern {
        shape: Shape::new(rows.parse().ok()?, cols.parse().ok()?)?,
        tiles: Cells::from_str_radix(tiles, 16).ok()?,
        blank: Cells::from_str_radix(blank, 16).ok()?,
    };
    let version = version.strip_prefix('v')?.parse().ok()?;
    (name(pattern, version) == text).then_some((pattern, version))
}

/// The length of the table's file.
pub(super) fn length(table: &Table) -> u64 {
    (HEADER_BYTES + table.bits.len() + TRAILER_BYTES) as u64
}

fn header(table: &Table) -> Vec<u8> {
    let Pattern { shape, tiles, blank } = table.pattern;
    let fields =
        [VERSION, shape.rows as u32, shape.cols as u32, tiles, blank].map(u32::to_le_bytes);
    [&MAGIC, fields.as_flattened(), &(table.bits.len() as u64).to_le_bytes()].concat()
}

/// Why reading or writing ended early.
pub(super) enum Failure {
    Stopped(StopReason),
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub(super) fn write(table: &Table, file: impl Write, worker: &mut Worker) -> Result<(), Failure> {
    let (header, depth) = (header(table), table.depth.to_le_bytes());
    let check = || worker.check().map_err(Failure::Stopped);
    checked_file::write(file, &[&header, &table.bits, &depth], check)
}

/// Fills in the entries and the depth. After a failure their contents are unspecified.
pub(super) fn read(table: &mut Table, file: impl Read, worker: &mut Worker) -> Result<(), Failure> {
    let expected = header(table);
    let (mut header, mut depth) = ([0; HEADER_BYTES], [0; 4]);
    let parts = &mut [&mut header[..], &mut table.bits, &mut depth];
    let is_whole = checked_file::read(file, parts, || worker.check().map_err(Failure::Stopped))?;
    if !is_whole || header != *expected {
        return Err(Failure::Io(io::ErrorKind::InvalidData.into()));
    }
    table.depth = u32::from_le_bytes(depth);
    Ok(())
}
