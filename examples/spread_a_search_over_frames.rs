//! Gives a search two milliseconds of each frame, as a game would, until it ends.
//!
//! `cargo run --example spread_a_search_over_frames`

use std::error::Error;
use std::time::Duration;

use statewalk::npuzzle::{Goal, Manhattan, Move, NPuzzle, Notation, RandomBoards};
use statewalk::{AStar, Budget, Limits, Resumable, SearchError};

/// A player that thinks while the game goes on. The search owns all that it needs.
struct Player {
    thinking: Resumable<NPuzzle, Manhattan>,
}

impl Player {
    /// Thinks for one frame, and returns the moves once they are known.
    fn update(&mut self) -> Option<Result<Vec<Move>, SearchError>> {
        let report = self.thinking.advance(Budget::Time(Duration::from_millis(2)))?;
        Some(report.result.clone().map(|solution| solution.actions().to_vec()))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let goal = Goal::BlankLast.board(4, 4)?;
    let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).scrambled(48), goal)?;
    let limits = Limits::new().memory(500 << 20);
    let mut player = Player { thinking: AStar::new(Manhattan).start(puzzle).limits(limits) };

    for frame in 1_u32.. {
        if let Some(moves) = player.update() {
            println!("frame {frame:>4}: solved by {}", Notation::Blank.format(&moves?));
            break;
        }
        // Here a game would draw the frame. Listing OPEN sorts it, so do that sparingly.
        if frame.is_power_of_two()
            && let Some(next) = player.thinking.open().next()
        {
            let expanded = player.thinking.stats().expanded;
            println!("frame {frame:>4}: {expanded:>7} expanded, next is {:#}", next.state);
        }
    }
    Ok(())
}
