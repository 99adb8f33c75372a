//! Real ranks under Open MPI's `mpirun`, on this machine.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};
use statewalk::npuzzle::{Board, Goal, Manhattan, NPuzzle, Notation};
use statewalk::{AStar, Limits, Search, SearchStrategy, StopReason, heuristic};
use statewalk_mpi::mpi::topology::Color;
use statewalk_mpi::mpi::traits::{Communicator, Destination, Source};
use statewalk_mpi::mpi::{self, Threading, environment};
use statewalk_mpi::{Cluster, DistributedAStar, DistributedBfs, Transport};

const PROGRAM: &str = env!("CARGO_BIN_EXE_npuzzle-mpi");
/// 31 moves from blank-last.
const HARD_EIGHT: &str = "8,6,7/2,5,4/3,0,1";
const HARD_FIFTEEN: &str = "0,12,9,13/15,11,10,14/3,7,2,5/4,8,6,1";
const SHARED_MEMORY: [(&str, &str); 2] = [("OMPI_MCA_pml", "ob1"), ("OMPI_MCA_btl", "self,vader")];

/// Ranks spin while they wait, so jobs take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A job that hangs is ended, with an exit code that no test expects.
fn mpirun(ranks: usize) -> Command {
    let mut command = Command::new("mpirun");
    command.args(["--oversubscribe", "--bind-to", "none", "--timeout", "120", "-n"]);
    command.arg(ranks.to_string()).stdin(Stdio::null());
    command.envs(SHARED_MEMORY).env("OMPI_MCA_mpi_yield_when_idle", "1");
    command
}

/// The exit code, the output and the errors.
fn finish(command: &mut Command) -> (i32, String, String) {
    let output = command.output().expect("mpirun is installed");
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, err)
}

#[track_caller]
fn run(ranks: usize, line: &str, code: i32) -> Vec<Value> {
    let line = format!("{line} --format json");
    let (found, out, err) = finish(mpirun(ranks).arg(PROGRAM).args(line.split(' ')));
    assert_eq!(found, code, "{line}: {out}{err}");
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn states(lines: &[Value]) -> Vec<u64> {
    assert!(lines.iter().enumerate().all(|(depth, line)| line["depth"] == depth));
    lines.iter().map(|line| line["states"].as_u64().unwrap()).collect()
}

fn puzzle(text: &str) -> NPuzzle {
    let start: Board = text.parse().unwrap();
    let goal = Goal::BlankLast.board(start.rows(), start.cols()).unwrap();
    NPuzzle::new(start, goal).unwrap()
}

#[test]
fn any_number_of_ranks_counts_and_solves_and_says_so_once() {
    let _turn = turn();
    for ranks in 1..=3 {
        let counts = states(&run(ranks, "count --size 3", 0));
        assert_eq!((counts.iter().sum::<u64>(), counts[24], counts[31]), (181_440, 24_047, 2));
        for strategy in ["astar", "bfs"] {
            let lines = run(ranks, &format!("solve --board {HARD_EIGHT} --strategy {strategy}"), 0);
            let [result] = &lines[..] else { panic!("{lines:?}") };
            assert_eq!((&result["length"], &result["optimal"]), (&json!(31), &json!(true)));
            let moves = Notation::Blank.parse(result["moves"].as_str().unwrap()).unwrap();
            let puzzle = puzzle(HARD_EIGHT);
            assert_eq!(puzzle.start().apply_all(&moves).as_ref(), Ok(puzzle.goal()));
        }
    }
}

#[test]
fn failures_have_the_exit_codes_of_npuzzle() {
    let _turn = turn();
    assert_eq!(run(2, "solve --board 2,1/3,0", 1)[0]["status"], "unsolvable");
    let stopped = run(2, &format!("solve --board {HARD_FIFTEEN} --memory-limit 4MiB"), 3);
    assert_eq!(stopped[0]["reason"], "memory");
    let (code, out, err) = finish(mpirun(3).args([PROGRAM, "solve", "no-such-file"]));
    assert_eq!((code, &*out, err.matches("cannot read no-such-file").count()), (2, "", 1), "{err}");
}

#[test]
fn a_killed_rank_fails_the_job_and_the_count_resumes() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let line = format!("count --size 4 --work-dir {}", folder.path().display());
    // Each rank writes down its process id.
    let script = format!(
        "echo $$ > {}/pid$OMPI_COMM_WORLD_RANK; exec \"$0\" {line}",
        folder.path().display()
    );
    let mut job = mpirun(2);
    job.args(["sh", "-c", &script, PROGRAM]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut job = job.spawn().unwrap();
    let mut lines = BufReader::new(job.stdout.take().unwrap()).lines();
    assert_eq!(lines.nth(12).unwrap().unwrap(), "depth 12: 7808");

    let second = fs::read_to_string(folder.path().join("pid1")).unwrap();
    assert!(
        Command::new("sh").args(["-c", &format!("kill -9 {second}")]).status().unwrap().success()
    );
    let killed = Instant::now();
    assert!(!job.wait().unwrap().success());
    assert!(killed.elapsed() < Duration::from_secs(60), "it ended only by the timeout");

    assert!(!folder.path().join("statewalk-1.layer-0").exists());
    let resumed = states(&run(2, &format!("{line} --max-depth 19"), 0));
    assert_eq!((resumed[12], resumed[19]), (7808, 859_744));
    assert!(run(3, &line, 2).is_empty());
}

#[test]
fn a_world_that_is_smaller_than_the_slurm_step_is_refused() {
    let _turn = turn();
    let count = ["count", "--size", "2"];
    let mut alone = Command::new(PROGRAM);
    alone.args(count).envs(SHARED_MEMORY).env("OMPI_MCA_ess_singleton_isolated", "1");
    let (code, out, err) = finish(alone.env("SLURM_STEP_NUM_TASKS", "128"));
    assert!(
        code == 2 && out.is_empty() && err.contains("128 tasks, but MPI connected only 1"),
        "{err}"
    );
    assert_eq!(finish(alone.env("SLURM_STEP_NUM_TASKS", "1")).0, 0);
    // Here the step would be that of the daemons, one on each node.
    assert_eq!(finish(mpirun(2).arg(PROGRAM).args(count).env("SLURM_STEP_NUM_TASKS", "4")).0, 0);
}

#[test]
fn sigterm_to_one_rank_stops_all_in_order() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let script = "echo $$ > pid$OMPI_COMM_WORLD_RANK; exec \"$0\" count --size 4";
    let mut job = mpirun(2);
    job.args(["sh", "-c", script, PROGRAM]).current_dir(&folder);
    let mut job = job.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(job.stdout.take().unwrap()).lines();
    assert_eq!(lines.nth(12).unwrap().unwrap(), "depth 12: 7808");
    let kill = Command::new("sh").args(["-c", "kill $(cat pid1)"]).current_dir(&folder).status();
    assert!(kill.unwrap().success());
    let output = job.wait_with_output().unwrap();
    let err = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(3) && err.contains("stopped: cancelled"), "{err}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_ranks_on_a_machine_share_half_of_its_memory_by_default() {
    const KIB: u64 = 600 << 10;
    let _turn = turn();
    let script = format!("ulimit -v {KIB}; exec \"$0\" solve --board {HARD_FIFTEEN} --format json");
    let (code, out, err) = finish(mpirun(2).args(["sh", "-c", &script, PROGRAM]));
    assert_eq!(code, 3, "{err}");
    let result: Value = serde_json::from_str(&out).unwrap();
    let peak = result["peak_bytes"].as_u64().unwrap() >> 10;
    assert!(result["reason"] == "memory" && (KIB / 4..=KIB / 2).contains(&peak), "{result}");
}

/// Runs `scenario` of the test below on two ranks.
fn play(scenario: &str) -> (i32, String) {
    let mut job = mpirun(2);
    job.arg(env::current_exe().unwrap()).args(["--exact", "as_a_rank", "--nocapture"]);
    let (code, _, err) = finish(job.env("SCENARIO", scenario));
    (code, err)
}

/// Searches inside a program that has started MPI, and has a message of its own on the way.
fn search_inside_an_mpi_program() {
    let universe = mpi::initialize().unwrap();
    let (world, easy) = (universe.world(), puzzle(HARD_EIGHT));
    let other = world.process_at_rank(1 - world.rank());
    let alone = world.split_by_color(Color::with_value(world.rank())).unwrap();
    mpi::request::scope(|scope| {
        let sent = other.immediate_send(scope, &7_u8);
        for (communicator, ranks) in [(&world, 2), (&alone, 1)] {
            let cluster = Cluster::from_communicator(communicator);
            let cost = DistributedAStar::new(&cluster, Manhattan).solve(&easy).unwrap().cost();
            assert_eq!((cost, cluster.ranks(), cluster.ranks_on_machine()), (31, ranks, ranks));
        }
        assert_eq!(other.receive::<u8>().0, 7);
        sent.wait();
    });
    let late = Cluster::from_communicator(&world);
    drop((alone, universe, late));
}

#[test]
fn as_a_rank() -> Result<(), Box<dyn std::error::Error>> {
    let Ok(scenario) = env::var("SCENARIO") else {
        let _turn = turn();
        let cases = [
            ("limit", 0, ""),
            ("inside", 0, ""),
            ("panic", 101, "a bad estimate"),
            ("leave", 101, "no such input"),
            ("leave", 101, "rank 1 has ended"),
        ];
        for (scenario, code, words) in cases {
            let (found, err) = play(scenario);
            assert!(found == code && err.contains(words), "{scenario}: {found}, {err}");
        }
        return Ok(());
    };
    if scenario == "inside" {
        search_inside_an_mpi_program();
        return Ok(());
    }
    let (cluster, hard) = (Cluster::join().unwrap(), puzzle(HARD_FIFTEEN));
    let is_second = cluster.rank() == 1;
    match &*scenario {
        "limit" => {
            let limits = if is_second { Limits::new().expansions(1000) } else { Limits::new() };
            let search = Search::new(&hard).limits(limits.clone());
            let report = search.run(DistributedAStar::new(&cluster, Manhattan));
            assert_eq!(report.stopped, Some(StopReason::Expansions));
            let counts = DistributedBfs::new(&cluster).count(&hard, limits, |_, _| {});
            assert_eq!(counts, Err(StopReason::Expansions.into()));

            let easy = puzzle(HARD_EIGHT);
            let cost = DistributedAStar::new(&cluster, Manhattan).solve(&easy).unwrap().cost();
            assert_eq!(cost, AStar::new(Manhattan).solve(&easy).unwrap().cost());
            assert!(Cluster::join().is_err());
            assert_eq!(environment::threading_support(), Threading::Funneled);
        }
        "leave" if is_second => return Err("no such input".into()),
        "leave" => {
            eprintln!("{}", DistributedAStar::new(&cluster, Manhattan).solve(&hard).unwrap_err())
        }
        _ => {
            let faulty = heuristic::from_fn(|_: &NPuzzle, _: &Board| {
                assert!(!is_second, "a bad estimate");
                0
            });
            let result = DistributedAStar::new(&cluster, faulty).solve(&hard);
            unreachable!("the job has been ended, so there is no {result:?}");
        }
    }
    Ok(())
}
