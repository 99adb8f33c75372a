//! How moves are written: the `--moves` and `--style` options.

use clap::ValueEnum;
use statewalk::npuzzle::{Board, Move, Notation};

#[derive(clap::Args)]
pub struct MoverOption {
    /// What the direction of a move names: where the blank goes, or where the tile goes
    #[arg(long = "moves", id = "notation", value_name = "MOVER", default_value = "blank")]
    pub mover: Mover,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mover {
    Blank,
    Tile,
}

impl Mover {
    pub fn notation(self) -> Notation {
        match self {
            Self::Blank => Notation::Blank,
            Self::Tile => Notation::Tile,
        }
    }

    /// Such as `blank right` or `tile 5 left`, for a legal move on `board`.
    pub fn describe(self, board: &Board, step: Move) -> String {
        match (self, board.moved_tiles(&[step]).as_deref()) {
            (Self::Tile, Ok([tile])) => format!("tile {tile} {}", step.opposite()),
            _ => format!("blank {step}"),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Style {
    /// RRU
    Letters,
    /// R2U
    Counts,
    /// right right up
    Words,
    /// The numbers of the tiles moved: 7 8 6
    Numbers,
}

impl Style {
    /// Writes legal `moves` from `start`.
    pub fn spell(self, mover: Mover, start: &Board, moves: &[Move]) -> String {
        match self {
            Self::Letters => mover.notation().format(moves),
            Self::Counts => mover.notation().format_counts(moves),
            Self::Words => mover.notation().format_words(moves),
            Self::Numbers => {
                let tiles = start.moved_tiles(moves).expect("a solution's moves are legal");
                tiles.iter().map(u16::to_string).collect::<Vec<_>>().join(" ")
            }
        }
    }
}
