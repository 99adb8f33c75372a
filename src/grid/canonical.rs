//! Canonical paths (Sturtevant and Rabin, 2016), for [`Movement::Eight`].
//!
//! Of the equally short paths to a cell, the canonical one takes its diagonal steps as early as it
//! can. It leaves a straight line only where a wall beside it has just ended.

use super::cell::{Direction, Directions};
use super::movement::{Movement, Neighbourhood};

/// The directions in which a canonical path can continue after `arrival`, or from a start.
#[inline(always)]
pub(super) fn canonical_directions(
    around: Neighbourhood,
    arrival: Option<Direction>,
) -> Directions {
    static ONWARD: [[Directions; 8]; Neighbourhood::COUNT] = {
        let mut table = [[Directions::NONE; 8]; Neighbourhood::COUNT];
        let mut case = 0;
        while case < 8 * table.len() {
            let around = Neighbourhood(case as u16 / 8);
            table[case / 8][case % 8] = onward(around, Direction::ALL[case % 8]);
            case += 1;
        }
        table
    };
    let exits = Movement::Eight.exits(around);
    arrival.map_or(exits, |ahead| Directions(exits.0 & ONWARD[around.index()][ahead as usize].0))
}

/// The directions for a cell that has neighbours of other costs. A step is pruned only if the path
/// that replaces it stays among the cells of equal cost, which `alike` holds.
#[inline(always)]
pub(super) fn border_directions(
    around: Neighbourhood,
    alike: Neighbourhood,
    ahead: Direction,
) -> Directions {
    let (exits, within) = (Movement::Eight.exits(around), Movement::Eight.exits(alike));
    match within.contains(ahead.opposite()) {
        true => Directions(canonical_directions(alike, Some(ahead)).0 | exits.0 & !within.0),
        false => exits,
    }
}

const fn onward(around: Neighbourhood, ahead: Direction) -> Directions {
    let straight_on = Directions::NONE.with(ahead, true);
    if ahead.is_diagonal() {
        return straight_on.with(ahead.turned(-1), true).with(ahead.turned(1), true);
    }
    // A turn is forced if a wall prevented the same turn at the previous cell.
    let left = !around.is_free(ahead.turned(-3).offset());
    let right = !around.is_free(ahead.turned(3).offset());
    let with_left = straight_on.with(ahead.turned(-1), left).with(ahead.turned(-2), left);
    with_left.with(ahead.turned(1), right).with(ahead.turned(2), right)
}
