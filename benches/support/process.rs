//! Measuring in a process of its own, so that no run inherits another's heap. Memory figures come
//! from Linux's `/proc`, and are zero elsewhere.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

const CHILD: &str = "--child";

/// The arguments, without the flag that `cargo bench` adds.
pub fn arguments() -> Vec<String> {
    env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// What [`run_child`] passed, if it started this process.
pub fn child_arguments() -> Option<Vec<String>> {
    arguments().split_first().filter(|(first, _)| *first == CHILD).map(|(_, rest)| rest.to_vec())
}

/// Runs this program again, after the shell command `prelude`, and returns the numbers it prints.
pub fn run_child(prelude: &str, arguments: &[&str]) -> Vec<f64> {
    run_program(&env::current_exe().expect("a path to this program"), prelude, arguments)
}

/// As [`run_child`], for another build of this program.
pub fn run_program(program: &Path, prelude: &str, arguments: &[&str]) -> Vec<f64> {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{prelude}\nexec \"$0\" \"$@\""));
    command.arg(program).arg(CHILD).args(arguments);
    let output = command.output().expect("a shell");
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_whitespace().map(|number| number.parse().expect("a number")).collect()
}

/// Runs `work`, and returns its result, its seconds and the most bytes it added to the resident set.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, f64, f64) {
    // Resets the high-water mark, which setting the workload up may have raised.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let (before, began) = (status_bytes("VmRSS:"), Instant::now());
    let result = work();
    (result, began.elapsed().as_secs_f64(), (status_bytes("VmHWM:") - before).max(0.0))
}

fn status_bytes(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    value.and_then(|value| value.trim().parse::<f64>().ok()).unwrap_or(0.0) * 1024.0
}
