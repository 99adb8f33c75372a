//! Writes the file of weights, saying what each block is.

use std::fmt::Write;

use crate::npuzzle::large::beam::features::{FAMILIES, Family};

/// For each of [`FAMILIES`].
const MEANINGS: [&[&str]; FAMILIES.len()] = [
    &["The first, second, ... step that a tile has to make along one axis."],
    &["A tile's way to its goal. Rows: the shorter axis. Columns: the longer."],
    &["The blank's way home. Rows: the shorter axis. Columns: the longer."],
    &[
        "A tile that is not on its goal. Rows: how far it is from the blank's goal, in eighths of the",
        "greatest such distance. Columns: 3 x (the length of its way - 1), + 0, 1 or 2 if that way",
        "ends nearer the blank's goal, as near, or farther. From here on, a way is cut off at 2 along",
        "each axis.",
    ],
    &["The same for a cell that lacks its tile, and the way to that tile."],
    &["The same again, with rows in cells."],
    &[
        "How a tile lies towards the wall nearest its goal, for one axis by row and the other by",
        "column: 5 x the goal's distance from the wall (0 to 2) + 2 + how much farther the tile is.",
    ],
    &["Two tiles on their goal line in the wrong order, by the gap between their goals, from 1."],
    &[
        "What two, three or four cells of a 2x2 square hold, up to symmetry: a wall, the blank, or a",
        "tile's way (cut off at 1 for four cells). Each square counts twice: as it is, and with start",
        "and goal exchanged. `parts` in `features.rs` numbers them.",
    ],
];

/// `arguments` are those that make the trainer give these weights.
pub fn text(weights: &[i16], arguments: &str) -> String {
    let mut text = format!(
        "# The beam's weights. A lower sum is better, and 64 less is e times as likely to lead to the\n\
         # goal. A table's last row and column stand for all beyond them. Written by:\n\
         #   cargo run --release --example trainer -- {arguments}\n"
    );
    for (family @ Family { name, columns, .. }, meaning) in FAMILIES.into_iter().zip(MEANINGS) {
        writeln!(text, "\n# {}\n[{name}]", meaning.join("\n# ")).expect("a string takes it");
        for row in weights[family.numbers()].chunks(columns.min(32)) {
            text += &(row.iter().map(i16::to_string).collect::<Vec<_>>().join(" ") + "\n");
        }
    }
    text
}
