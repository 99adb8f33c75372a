//! The default partitions, as sets of goal cells.
//!
//! Compact groups catch the most conflicts. It also pays to keep the blank's neighbours in one
//! group, whose table then accounts for the last moves, and to choose a partition that differs from
//! its mirror image.

use super::shape::{Cells, Shape, Symmetry};
use super::view::Target;

/// For a side and a group size, the best of the layouts measured. A letter is a group, and the
/// blank is in `a`.
const SQUARE_LAYOUTS: [(usize, usize, &str); 4] = [
    (4, 5, "aabb aabb aacb cccc"),
    (4, 6, "aabb aabb acbb cccc"),
    (4, 7, "aaaa aaaa bbbc bbbb"),
    (5, 6, "aaabb aaabb ccabb ccddd ccddd"),
];

/// Further layouts for groups of six on 5x5. Each is about as strong as the standard one on
/// average, but is strongest on different boards.
const OTHER_LAYOUTS: [&str; 4] = [
    "aaabb aaabb accbb ccddd ccddd",
    "aaabb aaabb accbb cccdd cdddd",
    "aaaac aaacc bbccc bbddd bbddd",
    "aaaad aaadd bbcdd bbccd bbccc",
];

/// The size of group in the standard partition, whose tables stay below 500 MB.
pub(crate) fn largest_group(shape: Shape) -> usize {
    match (shape.upright().cols, shape.len()) {
        // In a line, tiles never meet.
        (1, _) => 1,
        (_, ..=16) => 8,
        (_, 17..=20) => 7,
        _ => 6,
    }
}

/// Compact groups of at most `size` tiles. Symmetric targets get symmetric groups.
pub(crate) fn compact_groups(target: Target, size: usize) -> Vec<Cells> {
    let (upright, (blank, turn)) = (target.shape.upright(), standard_position(target));
    let measured = SQUARE_LAYOUTS
        .iter()
        .find(|&&(side, tiles, _)| (side, side, tiles) == (upright.rows, upright.cols, size))
        .map(|(.., layout)| lettered(layout, blank));
    let groups = measured.unwrap_or_else(|| along_snake(upright, blank, size));
    groups.into_iter().map(|group| turn.cells(group)).collect()
}

/// The partitions that are worth having beside the standard one.
pub(crate) fn other_partitions(target: Target) -> Vec<Vec<Cells>> {
    let ((blank, turn), shape) = (standard_position(target), target.shape);
    let layouts = OTHER_LAYOUTS.iter().filter(|_| (shape.rows, shape.cols) == (5, 5));
    layouts
        .map(|layout| Vec::from_iter(lettered(layout, blank).iter().map(|&it| turn.cells(it))))
        .filter(|groups| groups.iter().all(|it| it.count_ones() as usize <= largest_group(shape)))
        .collect()
}

/// The lowest cell of the upright shape that the blank can be turned to, and the symmetry that
/// leads back to the target.
fn standard_position(target: Target) -> (usize, Symmetry) {
    let upright = target.shape.upright();
    upright
        .symmetries(target.shape)
        .filter_map(|turn| {
            Some(((0..upright.len()).find(|&cell| turn.cell(cell) == target.blank)?, turn))
        })
        .min_by_key(|&(blank, _)| blank)
        .expect("every shape can be turned upright")
}

fn lettered(layout: &str, blank: usize) -> Vec<Cells> {
    let mut groups = vec![0; 4];
    for (cell, letter) in layout.bytes().filter(|&letter| letter != b' ').enumerate() {
        groups[usize::from(letter - b'a')] |= Cells::from(cell != blank) << cell;
    }
    groups.retain(|&group| group != 0);
    groups
}

/// Cuts a path that winds down the board into even pieces, the smaller first.
fn along_snake(shape: Shape, blank: usize, size: usize) -> Vec<Cells> {
    // Where a row is longer than a compact group is wide, the path takes two rows at once.
    let band = if shape.cols > 3 { 2 } else { 1 };
    let mut path: Vec<_> = (0..shape.len()).filter(|&cell| cell != blank).collect();
    path.sort_by_key(|cell| {
        let (row, col) = (cell / shape.cols, cell % shape.cols);
        (row / band, if row / band % 2 == 0 { col } else { shape.cols - 1 - col }, row)
    });
    let count = path.len().div_ceil(size);
    let piece = |index| &path[index * path.len() / count..(index + 1) * path.len() / count];
    (0..count).map(|index| piece(index).iter().map(|cell| 1 << cell).sum()).collect()
}
