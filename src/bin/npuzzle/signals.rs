//! Ctrl-C, and the signals by which a scheduler or a closing terminal ends a job.

use std::process;
use std::time::{Duration, Instant};

use statewalk::CancelToken;

use crate::Exit;

/// `timeout` and shells send one request twice: to the process, and to its group.
const ECHO: Duration = Duration::from_millis(250);

/// A token that the first SIGINT, SIGTERM or SIGHUP cancels; a later one ends the process. Call it
/// once, after reading the input, so that Ctrl-C still ends a wait for standard input.
pub fn cancel_on_signal() -> CancelToken {
    let token = CancelToken::new();
    let (cancel, mut first) = (token.clone(), None);
    // Without a handler, a signal ends the process as usual, which is no reason to refuse to run.
    let _ = handle(move || {
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            process::exit(Exit::Stopped as i32);
        }
        cancel.cancel();
    });
    token
}

/// Leaves alone each signal that was ignored at the start, as under `nohup` or a script's `&`.
#[cfg(unix)]
fn handle(mut on_signal: impl FnMut() + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // The thread comes first, so that no signal is caught with nothing to act on it.
    let mut signals = signal_hook::iterator::Signals::new([0; 0])?;
    let caught = signals.handle();
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal()))?;
    let mut wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    wanted.try_for_each(|signal| caught.add_signal(signal))
}

#[cfg(not(unix))]
fn handle(on_signal: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(on_signal)
}

/// Asking `sigaction` would take `unsafe`. Linux lists the ignored signals in a file.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        None => child_survives(signal),
    }
}

/// A child process inherits the ignored signals, so it survives only those.
#[cfg(unix)]
fn child_survives(signal: i32) -> bool {
    let shell =
        process::Command::new("/bin/sh").args(["-c", &format!("kill -{signal} $$")]).output();
    shell.is_ok_and(|output| output.status.success())
}

#[cfg(all(test, unix))]
mod tests {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    use super::*;

    #[test]
    fn a_child_tells_which_signals_are_ignored() {
        if is_ignored(SIGHUP) {
            return assert_eq!([SIGHUP, SIGTERM].map(child_survives), [true, false]);
        }
        assert!(!child_survives(SIGHUP));
        // The test runs again under `nohup`, where it takes the branch above.
        let mut again = process::Command::new("nohup");
        again.arg(std::env::current_exe().unwrap()).arg("a_child_tells").env("AGAIN", "1");
        assert!(std::env::var_os("AGAIN").is_none() && again.output().unwrap().status.success());
    }
}
