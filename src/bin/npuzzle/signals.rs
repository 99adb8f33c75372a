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
#[cfg(target_os = "linux")]
fn handle(mut on_signal: impl FnMut() + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0);

    // The thread comes first, lest signals be caught with nothing to act on them.
    let mut signals = signal_hook::iterator::Signals::new([0; 0])?;
    let caught = signals.handle();
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal()))?;
    let mut wanted =
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    wanted.try_for_each(|signal| caught.add_signal(signal))
}

/// Leaves all three signals alone if any was ignored at the start.
#[cfg(not(target_os = "linux"))]
fn handle(on_signal: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    match cfg!(unix) {
        true => ctrlc::try_set_handler(on_signal),
        false => ctrlc::set_handler(on_signal),
    }
}
