//! Signals, closed pipes and `ulimit`.

use std::fs;
use std::io::{BufRead, BufReader, pipe};

use serde_json::json;

use crate::{EASY_EIGHT, Folder, HARD_FIFTEEN, Run, SNAIL_EIGHT, assert_replays};

/// Runs a batch of an easy board and then `hard` twice, and signals it once the first is solved.
fn interrupt(signal: &str, hard: &str, options: &str) -> Run {
    let folder = Folder::new();
    folder.write("in.txt", [EASY_EIGHT, hard, hard].join("\n"));
    let mut child = folder.command(&format!("batch in.txt --threads 1 {options}")).spawn().unwrap();
    let mut first = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
    assert!(first.contains("RDRD"), "{first}");
    folder.shell(&format!("sleep 0.2; kill -{signal} {}", child.id())).exits(0);
    Run::from(child.wait_with_output().unwrap()).exits(3).says("interrupted after 2 of 3 boards")
}

#[test]
fn a_signal_gives_the_counts_so_far() {
    for signal in ["INT", "TERM", "HUP"].into_iter().filter(|signal| !is_ignored(signal)) {
        let result = interrupt(signal, HARD_FIFTEEN, "--strategy idastar").json();
        assert_eq!(json!([result["status"], result["reason"]]), json!(["stopped", "cancelled"]));
        assert!(result["expanded"].as_u64() > Some(0));
    }
}

/// Whether the tests themselves run with `signal` ignored, as in the background or under `nohup`.
fn is_ignored(signal: &str) -> bool {
    Folder::new().shell(&format!("kill -{signal} $$")).code == Some(0)
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let solve =
        format!("npuzzle solve --board '{HARD_FIFTEEN}' --strategy idastar --time-limit 0.6");
    let script =
        format!("trap '' INT HUP; {solve} & sleep 0.2; kill -INT $!; kill -HUP $!; wait $!");
    Folder::new().shell(&script).exits(3).prints("stopped: time limit");
}

#[test]
fn sigterm_is_handled_under_nohup() {
    let solve =
        format!("npuzzle solve --board '{HARD_FIFTEEN}' --strategy idastar --time-limit 20");
    let script = format!("nohup {solve} & sleep 0.5; kill -TERM $!; wait $!");
    Folder::new().shell(&script).exits(3).prints("stopped: ").prints("cancelled");
}

#[test]
fn a_stopped_generate_leaves_nothing() {
    for signal in ["TERM", "KILL"] {
        let folder = Folder::new();
        let line = "generate --size 4 --count 1000000000 --scramble 1000 -o out.txt";
        let mut child = folder.command(line).spawn().unwrap();
        // The note of the seed comes once the file is open.
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        folder.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        assert_eq!(child.wait().unwrap().code(), (signal == "TERM").then_some(3));
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
    }
}

#[test]
fn a_signal_gives_autos_best_so_far() {
    for start in [HARD_FIFTEEN.to_owned(), crate::run("generate --size 8 --seed 1").out] {
        assert_replays(&start, &interrupt("TERM", &start, "--time-limit 1h").json());
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let cases = [
        (format!("solve --board '{EASY_EIGHT}'"), 0),
        (format!("solve --board '{SNAIL_EIGHT}'"), 1),
        ("solve missing.txt".to_owned(), 2),
        (format!("batch --board '{EASY_EIGHT}\n{HARD_FIFTEEN}' --strategy idastar"), 0),
        ("generate --size 4 --count 1000000000000".to_owned(), 0),
        (format!("verify --board '{EASY_EIGHT}' RDRD"), 0),
        ("tables list".to_owned(), 0),
    ];
    for (line, code) in cases {
        let (_, closed) = pipe().unwrap();
        let folder = Folder::new();
        let status =
            folder.command(&line).stdout(closed.try_clone().unwrap()).stderr(closed).status();
        assert_eq!(status.unwrap().code(), Some(code), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn the_default_memory_limit_follows_ulimit() {
    let large = crate::run("generate --size 9 --seed 1").out;
    for start in [HARD_FIFTEEN, &large] {
        let script = format!("ulimit -v 300000; npuzzle solve --strategy bfs --board '{start}'");
        Folder::new().shell(&script).exits(3).prints("stopped: memory limit").says("146.5 MiB");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ulimit_leaves_fewer_threads() {
    let folder = Folder::new();
    folder.run("generate --size 3 --count 300 --seed 1 -o in.txt").exits(0);
    for strategy in ["auto", "astar"] {
        let script =
            format!("ulimit -v 600000; npuzzle batch in.txt --threads 1000 --strategy {strategy}");
        assert_eq!(folder.shell(&script).exits(0).says("room for --threads 2").lines().len(), 300);
    }
}
