//! Boards as bytes. This is part of the format of a search's files.

use super::board::Board;
use super::layout::Small;
use super::puzzle::NPuzzle;
use crate::partition::Encode;

/// A board of up to 16 cells is eight bytes, with four bits a tile. A larger one has a byte a tile,
/// or two beyond 256 cells. The first tile has the lowest bits.
impl Encode for NPuzzle {
    fn name(&self) -> String {
        format!("the {}x{} puzzle", self.goal().rows(), self.goal().cols())
    }

    fn encoded_len(&self) -> usize {
        match self.goal().tiles().len() {
            ..=Small::CELLS => 8,
            cells @ ..=256 => cells,
            cells => 2 * cells,
        }
    }

    #[inline(always)]
    fn encode(&self, board: &Board, bytes: &mut [u8]) {
        match board.as_small() {
            Some(board) => bytes.copy_from_slice(&board.word().to_le_bytes()),
            None => encode_large(board, bytes),
        }
    }

    #[inline(always)]
    fn decode(&self, bytes: &[u8]) -> Board {
        match self.goal().as_small().zip(bytes.try_into().ok()) {
            Some((goal, word)) => Board::from_small(goal.with_word(u64::from_le_bytes(word))),
            None => decode_large(self.goal(), bytes),
        }
    }
}

fn encode_large(board: &Board, bytes: &mut [u8]) {
    let width = bytes.len() / board.tiles().len();
    for (tile, bytes) in board.tiles().zip(bytes.chunks_mut(width)) {
        bytes.iter_mut().zip(tile.to_le_bytes()).for_each(|(place, byte)| *place = byte);
    }
}

fn decode_large(like: &Board, bytes: &[u8]) -> Board {
    let tile = |bytes: &[u8]| bytes.iter().rev().fold(0, |tile, &byte| tile << 8 | u16::from(byte));
    let tiles = bytes.chunks(bytes.len() / like.tiles().len()).map(tile);
    Board::from_permutation(like.rows(), like.cols(), tiles.collect())
}
