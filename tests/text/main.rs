//! Reading and writing boards and moves.

mod boards;
#[path = "../support/data.rs"]
mod data;
mod files;
mod moves;

use statewalk::npuzzle::Board;

/// Makes a board of `1 2/3 0` without the reader under test.
fn board(rows: &str) -> Board {
    let tiles: Vec<u16> = rows.split(['/', ' ']).map(|tile| tile.parse().unwrap()).collect();
    let height = rows.split('/').count();
    Board::new(height, tiles.len() / height, tiles).unwrap()
}

const EIGHT: &str = "1 2 3/4 0 6/7 5 8";
const SOLVED: &str = "1 2 3/4 5 6/7 8 0";
