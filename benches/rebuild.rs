//! The processor time that it takes to rebuild a program with eight A* searches, beside `pathfinding`.
//!
//! `cargo bench --bench rebuild`. Each search has a state type of its own. The dependencies are built
//! first and do not count. Processor time comes from the shell's `times`, so this needs Unix.

use std::fs;
use std::path::Path;
use std::process::Command;

const STATEWALK: &str = "
    let problem = statewalk::problem::from_edges(start, steps, is_goal);
    let heuristic = statewalk::heuristic::from_fn(|_, state| estimate(state));
    statewalk::SearchStrategy::solve(&statewalk::AStar::new(heuristic), &problem).unwrap().cost()";
const PATHFINDING: &str =
    "pathfinding::prelude::astar(&start, steps, estimate, is_goal).unwrap().1";

fn main() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rebuild");
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = \"rebuild\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\npathfinding = \"4\"\nstatewalk = {{ path = {:?} }}\n",
        env!("CARGO_MANIFEST_DIR")
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    rebuild(&folder, PATHFINDING);

    let rounds = [(); 3].map(|()| [STATEWALK, PATHFINDING].map(|search| rebuild(&folder, search)));
    let [ours, theirs] = [0, 1].map(|side| {
        let mut seconds = rounds.map(|round| round[side]);
        seconds.sort_by(f64::total_cmp);
        seconds[1]
    });
    println!("| Work | statewalk | `pathfinding` | Ours ÷ theirs |\n|---|---|---|---|");
    println!("| Rebuilding eight searches | {ours:.1} s | {theirs:.1} s | {:.1} |", ours / theirs);
}

/// Writes the program with `search` as its call, and returns the seconds that a release build takes.
fn rebuild(folder: &Path, search: &str) -> f64 {
    let functions = (0..8).map(|number| {
        format!(
            "#[derive(Clone, PartialEq, Eq, Hash)] struct State{number}([i32; {}]);
            fn search{number}(goal: i32) -> u32 {{
                let start = State{number}(Default::default());
                let steps = |state: &State{number}| [-1, 1, 7].map(|step| {{
                    let mut next = state.clone();
                    next.0[0] += step;
                    (next, step.unsigned_abs())
                }});
                let estimate = |state: &State{number}| state.0[0].abs_diff(goal);
                let is_goal = |state: &State{number}| state.0[0] == goal;
                {search}
            }}\n",
            number + 1
        )
    });
    let calls = (0..8).map(|number| format!("println!(\"{{}}\", search{number}(goal));"));
    let main = format!(
        "fn main() {{ let goal = std::env::args().count() as i32; {} }}",
        String::from_iter(calls)
    );
    fs::write(folder.join("src/main.rs"), String::from_iter(functions) + &main).unwrap();

    let mut shell = Command::new("sh");
    shell
        .args(["-c", "\"$CARGO\" build --release --quiet --target-dir target && times"])
        .current_dir(folder);
    let output = shell.env("CARGO", env!("CARGO")).output().expect("a shell");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // The last line has the user and system times of the shell's children, each as `1m2.5s`.
    let times = String::from_utf8(output.stdout).unwrap();
    let seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
    };
    times.lines().last().unwrap().split_whitespace().map(seconds).sum()
}
