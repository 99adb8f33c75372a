//! A problem of your own: measure four litres with jugs of three and five.
//!
//! `cargo run --example measure_water_with_jugs`

use statewalk::{Bfs, Problem, SearchError, SearchStrategy};

struct Jugs {
    sizes: [u32; 2],
    wanted: u32,
}

#[derive(Clone, Copy)]
enum Step {
    Fill(usize),
    Empty(usize),
    Pour { from: usize, to: usize },
}

impl Problem for Jugs {
    /// The litres in each jug.
    type State = [u32; 2];
    type Action = Step;
    type Cost = u32;

    fn starts(&self) -> Vec<[u32; 2]> {
        vec![[0, 0]]
    }

    fn is_goal(&self, litres: &[u32; 2]) -> bool {
        litres.contains(&self.wanted)
    }

    fn successors(&self, &litres: &[u32; 2], mut emit: impl FnMut(Step, [u32; 2], u32)) {
        for (jug, other) in [(0, 1), (1, 0)] {
            let poured = litres[jug].min(self.sizes[other] - litres[other]);
            let outcomes = [
                (Step::Fill(jug), self.sizes[jug], litres[other]),
                (Step::Empty(jug), 0, litres[other]),
                (Step::Pour { from: jug, to: other }, litres[jug] - poured, litres[other] + poured),
            ];
            // A step that changes nothing does no harm: searches skip states they have seen.
            for (step, in_jug, in_other) in outcomes {
                let mut next = litres;
                (next[jug], next[other]) = (in_jug, in_other);
                emit(step, next, 1);
            }
        }
    }
}

fn main() -> Result<(), SearchError> {
    let jugs = Jugs { sizes: [3, 5], wanted: 4 };
    let size = |jug: usize| jugs.sizes[jug];
    for (step, litres, count) in Bfs::new().solve(&jugs)?.steps() {
        let words = match *step {
            Step::Fill(jug) => format!("fill the {}", size(jug)),
            Step::Empty(jug) => format!("empty the {}", size(jug)),
            Step::Pour { from, to } => format!("pour the {} into the {}", size(from), size(to)),
        };
        println!("{count}. {words:<22} {litres:?}");
    }

    // Jugs of even sizes never hold an odd amount, which searching every state proves.
    if let Err(error) = Bfs::new().solve(&Jugs { sizes: [2, 6], wanted: 5 }) {
        println!("\nFive litres with jugs of two and six: {error}.");
    }
    Ok(())
}
