//! Ctrl-C, closed pipes and `ulimit`.

use std::io::{BufRead, BufReader, pipe};

use serde_json::json;

use crate::{EASY_EIGHT, Folder, HARD_FIFTEEN, Run, SNAIL_EIGHT, assert_replays};

/// Runs a batch of an easy board and then `hard` twice, and interrupts it once the first is solved.
fn interrupt(hard: &str, options: &str) -> Run {
    let folder = Folder::new();
    folder.write("in.txt", [EASY_EIGHT, hard, hard].join("\n"));
    let mut child = folder.command(&format!("batch in.txt --threads 1 {options}")).spawn().unwrap();
    let mut first = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
    assert!(first.contains("RDRD"), "{first}");
    let signal = format!("sleep 0.2; kill -INT {}", child.id());
    assert!(folder.program("sh").args(["-c", &signal]).status().unwrap().success());
    Run::from(child.wait_with_output().unwrap()).exits(3).says("interrupted after 2 of 3 boards")
}

#[test]
fn ctrl_c_gives_the_counts_so_far() {
    let result = interrupt(HARD_FIFTEEN, "--strategy idastar").json();
    assert_eq!(json!([result["status"], result["reason"]]), json!(["stopped", "cancelled"]));
    assert!(result["expanded"].as_u64() > Some(0));
}

#[test]
fn ctrl_c_gives_autos_best_so_far() {
    for start in [HARD_FIFTEEN.to_owned(), crate::run("generate --size 8 --seed 1").out] {
        assert_replays(&start, &interrupt(&start, "--time-limit 1h").json());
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
fn the_default_memory_limit_follows_ulimit() {
    let large = crate::run("generate --size 9 --seed 1").out;
    for start in [HARD_FIFTEEN, &large] {
        let script = "ulimit -v 300000; exec \"$0\" solve --strategy bfs --board \"$1\"";
        let folder = Folder::new();
        let output = folder
            .program("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_npuzzle"), start])
            .output();
        Run::from(output.unwrap()).exits(3).prints("stopped: memory limit").says("146.5 MiB");
    }
}
