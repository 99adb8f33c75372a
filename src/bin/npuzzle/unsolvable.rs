//! Why a puzzle is unsolvable, as one works it out by hand.

use std::io::{self, Write};

use statewalk::npuzzle::{NPuzzle, Parity};

/// The terms of the inversion count are written out up to this many tiles.
const MAX_TERMS: usize = 24;

pub fn explain(puzzle: &NPuzzle, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "unsolvable: no moves lead from the start to the goal")?;
    let (rows, cols) = (puzzle.start().rows(), puzzle.start().cols());
    if rows == 1 || cols == 1 {
        return writeln!(
            out,
            "why: in a single line tiles cannot pass each other, and their order is not the goal's"
        );
    }
    let parities = [("start", puzzle.start()), ("goal", puzzle.goal())]
        .map(|(name, board)| (name, Parity::of(board)));
    for (name, parity) in &parities {
        let terms = parity.inversions_by_tile();
        let mut working = String::new();
        if terms.len() <= MAX_TERMS && parity.inversions() > 0 {
            working = terms.iter().map(usize::to_string).collect::<Vec<_>>().join("+") + " = ";
        }
        let (inversions, row) = (parity.inversions(), parity.blank_row());
        writeln!(out, "{name}: inversions {working}{inversions}, blank in row {row} from the top")?;
    }
    let is_width_even = cols.is_multiple_of(2);
    let [start, goal] = parities.map(|(_, parity)| {
        let kind = if parity.sum().is_multiple_of(2) { "even" } else { "odd" };
        match is_width_even {
            true => format!(
                "{}+{} = {} ({kind})",
                parity.inversions(),
                parity.blank_row(),
                parity.sum()
            ),
            false => format!("{} ({kind})", parity.sum()),
        }
    });
    let (width, kept) = match is_width_even {
        true => ("even", "the inversions plus the blank's row"),
        false => ("odd", "the inversions"),
    };
    writeln!(out, "why: the width is {width}, so no move changes the parity of {kept}")?;
    writeln!(out, "     the start has {start}, and the goal {goal}")
}
