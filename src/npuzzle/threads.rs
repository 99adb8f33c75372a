//! What a `threads` option means.

use std::thread;

/// The threads to use when a user asks for `threads`: zero is one for each core.
pub(super) fn thread_count(threads: usize) -> usize {
    match threads {
        0 => thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    }
}
