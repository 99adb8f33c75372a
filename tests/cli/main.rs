//! The `npuzzle` binary, run as a user runs it.

#[path = "../support/data.rs"]
mod data;

mod batch;
mod compare;
mod count;
mod files;
mod generate;
mod input;
mod report;
#[cfg(unix)]
mod signals;
mod solve;
mod tables;
mod verify;
mod watch;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use statewalk::npuzzle::{Board, Goal, Notation};
use tempfile::TempDir;

/// 31 moves from blank-last.
const HARD_EIGHT: &str = "8 6 7/2 5 4/3 0 1";
/// 4 moves from blank-last: `RDRD`.
const EASY_EIGHT: &str = "0 1 3/4 2 5/7 8 6";
/// 4 moves from the snail, and unsolvable for blank-last.
const SNAIL_EIGHT: &str = "1 3 4/8 0 2/7 6 5";
/// 80 moves from blank-last: no generic strategy finishes.
const HARD_FIFTEEN: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

/// An empty working folder, which is also the home of the default cache.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("HOME", self.0.path()).env_remove("XDG_CACHE_HOME");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `line` is split at spaces, but for those between single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_npuzzle"));
        for (index, part) in line.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command
    }

    fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Runs a shell script that has `npuzzle` on its path.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Run {
        let programs = PathBuf::from(env!("CARGO_BIN_EXE_npuzzle")).with_file_name("");
        let script = format!("PATH=\"$0:$PATH\"; {script}");
        self.program("sh").args(["-c", &script]).arg(programs).output().unwrap().into()
    }

    /// Runs with the file `name` as standard input.
    fn pipe(&self, name: &str, line: &str) -> Run {
        self.command(line).stdin(fs::File::open(self.path(name)).unwrap()).output().unwrap().into()
    }
}

fn run(line: &str) -> Run {
    Folder::new().run(line)
}

#[derive(Debug)]
struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    fn says(self, message: &str) -> Self {
        assert!(self.err.contains(message), "no {message:?} in {self:#?}");
        self
    }

    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    fn refuses(self, message: &str) {
        assert_eq!(self.exits(2).says(message).out, "");
    }

    fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn json(&self) -> Value {
        let [only] = self.lines().try_into().expect("one line");
        only
    }

    /// One field of each line.
    fn column(&self, field: &str) -> Value {
        self.lines().iter().map(|line| line[field].clone()).collect()
    }
}

/// Checks that a JSON result takes `start` to blank-last in as many moves as it says.
#[track_caller]
fn assert_replays(start: &str, result: &Value) {
    let start: Board = start.parse().unwrap();
    let moves = Notation::Blank.parse(result["moves"].as_str().unwrap()).unwrap();
    assert_eq!(result["length"], moves.len());
    assert_eq!(
        start.apply_all(&moves).ok(),
        Goal::BlankLast.board(start.rows(), start.cols()).ok()
    );
}
