//! A solution as a still SVG of its boards, for print.

use statewalk::npuzzle::{Board, Move, NPuzzle};

use crate::spelling::Mover;

const CELL: usize = 26;
/// Between boards, and under each for its caption.
const GAP: usize = 22;
const CAPTION: usize = 18;
/// Rows wrap at about the width of a page.
const PAGE: usize = 720;
/// Room for a caption such as `31: tile 15 right`.
const MIN_WIDTH: usize = 78;

/// Draws the start and the board after each of the first `most` moves. The tile that has just
/// moved is shaded, which shows in black and white too.
pub fn draw(puzzle: &NPuzzle, moves: &[Move], mover: Mover, most: usize) -> String {
    let shown = &moves[..moves.len().min(most)];
    let mut board = puzzle.start().clone();
    let (width, height) = ((board.cols() * CELL).max(MIN_WIDTH), board.rows() * CELL + CAPTION);
    let across = (PAGE / (width + GAP)).clamp(1, shown.len() + 1);
    let down = (shown.len() + 1).div_ceil(across);
    let [sheet_width, sheet_height] = [across * (width + GAP), down * (height + GAP)];
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{sheet_width}" height="{sheet_height}" viewBox="0 0 {sheet_width} {sheet_height}" font-family="sans-serif" font-size="14" text-anchor="middle">
<title>A sliding puzzle, step by step</title>
<rect width="{sheet_width}" height="{sheet_height}" fill="#fff"/>
"##
    );
    let indent = (GAP + width - board.cols() * CELL) / 2;
    let mut add = |number: usize, board: &Board, moved, caption: &str| {
        let (x, y) =
            (number % across * (width + GAP) + indent, number / across * (height + GAP) + GAP / 2);
        svg += &format!(
            "<g transform=\"translate({x} {y})\">{}</g>\n",
            draw_board(board, moved, caption)
        );
    };
    add(0, &board, None, "start");
    for (number, &step) in (1..).zip(shown) {
        let (caption, moved) =
            (format!("{number}: {}", mover.describe(&board, step)), blank(&board));
        board = board.apply(step).expect("a solution's moves are legal");
        add(number, &board, moved, &caption);
    }
    svg + "</svg>\n"
}

fn blank(board: &Board) -> Option<usize> {
    board.tiles().position(|tile| tile == 0)
}

fn draw_board(board: &Board, moved: Option<usize>, caption: &str) -> String {
    let mut svg = String::new();
    for (cell, tile) in board.tiles().enumerate() {
        let (x, y) = (cell % board.cols() * CELL, cell / board.cols() * CELL);
        let fill = if moved == Some(cell) { "#f0c987" } else { "none" };
        svg += &format!(
            r##"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}" stroke="#39424e"/>"##
        );
        if tile != 0 {
            svg += &format!(r#"<text x="{}" y="{}">{tile}</text>"#, x + CELL / 2, y + CELL / 2 + 5);
        }
    }
    let (middle, baseline) = (board.cols() * CELL / 2, board.rows() * CELL + CAPTION - 3);
    svg + &format!(r#"<text x="{middle}" y="{baseline}" font-size="11">{caption}</text>"#)
}
