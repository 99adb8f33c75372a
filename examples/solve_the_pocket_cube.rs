//! The 2x2x2 cube, solved in the fewest turns with a table that is built once and then loaded.
//!
//! `cargo run --release --features tables --example solve_the_pocket_cube -- "R U2 F'"`

use std::collections::HashMap;
use std::env;
use std::sync::Arc;

use statewalk::{DistanceTable, IdaStar, Limits, Problem, Reversible, SearchStrategy};

/// Each face, the places that its corners go through in a clockwise turn, and whether that twists
/// them. The first three faces leave the last corner where it is.
const FACES: [(char, [usize; 4], bool); 6] = [
    ('U', [0, 1, 2, 3], false),
    ('R', [0, 3, 6, 4], true),
    ('F', [4, 5, 1, 0], true),
    ('D', [4, 6, 7, 5], false),
    ('L', [5, 7, 2, 1], true),
    ('B', [7, 6, 3, 2], true),
];

/// A number for the permutation of the corners, and a number for their twists. Both are 0 when the
/// cube is solved.
pub type Corners = (u16, u16);

/// The corners of a cube. There are three turns for each face: 9 `TURNS` make the pocket cube, and
/// 18 the corners of Rubik's cube.
#[derive(Clone, Debug)]
pub struct Cube<const TURNS: usize> {
    /// For each permutation's number, the number that each turn changes it to.
    pub orders: Arc<[[u16; TURNS]]>,
    /// The same for twists.
    pub twists: Arc<[[u16; TURNS]]>,
    start: Corners,
    goal: Corners,
}

impl<const TURNS: usize> Cube<TURNS> {
    /// The number of ways to twist the corners. The twist of the last follows from the others.
    pub const TWISTS: usize = if TURNS == 9 { 729 } else { 2187 };

    /// A solved cube.
    pub fn solved() -> Self {
        let orders = number_all([0, 1, 2, 3, 4, 5, 6, 7], |corner, _| corner);
        let twists = number_all([0; 8], |twist, more| (twist + more) % 3);
        Self { orders, twists, start: (0, 0), goal: (0, 0) }
    }
}

/// Numbers every array that turns can produce from `solved`. Returns, for each array and turn, the
/// number of the result.
fn number_all<const TURNS: usize>(solved: [u8; 8], twist: fn(u8, u8) -> u8) -> Arc<[[u16; TURNS]]> {
    let (mut arrays, mut numbers) = (vec![solved], HashMap::from([(solved, 0)]));
    let mut rows = Vec::new();
    while let Some(&array) = arrays.get(rows.len()) {
        rows.push(std::array::from_fn(|turn| {
            let ((_, places, twists), mut turned) = (FACES[turn / 3], array);
            for _ in 0..=turn % 3 {
                let before = turned;
                for (to, more) in [2, 1, 2, 1].into_iter().enumerate() {
                    let moved = before[places[(to + 3) % 4]];
                    turned[places[to]] = twist(moved, if twists { more } else { 0 });
                }
            }
            *numbers.entry(turned).or_insert_with(|| {
                arrays.push(turned);
                arrays.len() as u16 - 1
            })
        }));
    }
    rows.into()
}

impl<const TURNS: usize> Problem for Cube<TURNS> {
    type State = Corners;
    type Action = usize;
    type Cost = u8;

    fn starts(&self) -> Vec<Corners> {
        vec![self.start]
    }

    fn is_goal(&self, corners: &Corners) -> bool {
        *corners == self.goal
    }

    #[inline]
    fn successors(&self, &(order, twist): &Corners, mut emit: impl FnMut(usize, Corners, u8)) {
        let (orders, twists) = (&self.orders[usize::from(order)], &self.twists[usize::from(twist)]);
        (0..TURNS).for_each(|turn| emit(turn, (orders[turn], twists[turn]), 1));
    }

    fn state_count(&self) -> Option<usize> {
        Some(self.orders.len() * Self::TWISTS)
    }

    fn state_index(&self, &(order, twist): &Corners) -> usize {
        usize::from(order) * Self::TWISTS + usize::from(twist)
    }

    /// With this, building the table takes little memory beside its bytes.
    fn state_at(&self, index: usize) -> Option<Corners> {
        Some(((index / Self::TWISTS) as u16, (index % Self::TWISTS) as u16))
    }
}

impl<const TURNS: usize> Reversible for Cube<TURNS> {
    type Reversed = Self;

    /// Every turn is undone by another.
    fn reversed(&self) -> Self {
        Self { start: self.goal, goal: self.start, ..self.clone() }
    }
}

fn name(turn: usize) -> String {
    format!("{}{}", FACES[turn / 3].0, ["", "2", "'"][turn % 3])
}

#[allow(dead_code, reason = "a benchmark includes this file for its problem")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scramble = env::args().skip(1).reduce(|all, turns| all + " " + &turns);
    let scramble = scramble.unwrap_or("F U' R2 F' U R U2 F2 R' U F R2 U' F".into());
    let path = env::current_exe()?.with_file_name("pocket-cube.table");

    let mut cube = Cube::<9>::solved();
    for word in scramble.split_whitespace() {
        let turn = (0..9).find(|&turn| name(turn) == word);
        let turn = turn.ok_or(format!("{word} is not a turn of U, R or F, such as R, R2 or R'"))?;
        let (order, twist) = (usize::from(cube.start.0), usize::from(cube.start.1));
        cube.start = (cube.orders[order][turn], cube.twists[twist][turn]);
    }

    // A file that is missing, damaged or for another problem is refused, and is then built again.
    let table = match DistanceTable::load(&path, cube.reversed()) {
        Ok(table) => table,
        Err(reason) => {
            println!("{reason}\nbuilding the table");
            let table = DistanceTable::to_goals(&cube, Limits::new())?;
            table.save(&path).unwrap_or_else(|reason| println!("{reason}"));
            table
        }
    };

    let solution = IdaStar::new(table.heuristic(|&corners| corners)).solve(&cube)?;
    let turns = Vec::from_iter(solution.actions().iter().map(|&turn| name(turn)));
    println!("{} turns: {}", turns.len(), turns.join(" "));
    assert_eq!(solution.cost(), table.distance(&cube.start));
    Ok(())
}
