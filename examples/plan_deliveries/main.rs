//! A small planner: lazy greedy search with the FF heuristic and its preferred actions.
//!
//! `strips.rs` and `ff.rs` serve any STRIPS task. Replace `transport.rs` to plan something else.

mod ff;
mod strips;
mod transport;

use statewalk::{Greedy, Search, SearchError};

fn main() -> Result<(), SearchError> {
    let task = transport::transport(3, 2, 6, 1);
    let heuristic = ff::Ff::new(&task);
    let lazy = Search::new(&task).run(Greedy::new(&heuristic).lazy());
    for &action in lazy.result?.actions() {
        println!("{}", task.operators[action].name);
    }
    let eager = Search::new(&task).run(Greedy::new(&heuristic));
    println!(
        "{} estimates, where eager search makes {}",
        lazy.stats.estimated, eager.stats.estimated
    );
    Ok(())
}
