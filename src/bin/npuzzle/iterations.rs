//! `solve --trace` for the strategies that deepen: the bound and counts of each iteration.

use std::io::{self, Write};

use indicatif::HumanCount;
use statewalk::Event;
use statewalk::npuzzle::{Board, Move};

#[derive(Default)]
pub struct Iterations(Vec<Iteration>);

struct Iteration {
    bound: u64,
    expanded: u64,
    generated: u64,
}

impl Iterations {
    pub fn record(&mut self, event: Event<Board, Move, u32>) {
        match (event, self.0.last_mut()) {
            (Event::Iteration { number, bound, .. }, _) => {
                // With no bound on f, the depth goes up by one each time.
                let bound = bound.map_or(number, u64::from);
                self.0.push(Iteration { bound, expanded: 0, generated: 0 });
            }
            (Event::Expanded { .. }, Some(last)) => last.expanded += 1,
            (Event::Generated { .. }, Some(last)) => last.generated += 1,
            _ => {}
        }
    }

    pub fn write(&self, steps: u32, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "iteration  bound       expanded      generated")?;
        for (number, Iteration { bound, expanded, generated }) in (1..=steps).zip(&self.0) {
            let [expanded, generated] =
                [expanded, generated].map(|&count| HumanCount(count).to_string());
            writeln!(out, "{number:>9}  {bound:>5}  {expanded:>13}  {generated:>13}")?;
        }
        if self.0.len() > steps as usize {
            writeln!(out, "the trace stops here; --trace-steps shows more")?;
        }
        writeln!(out)
    }
}
