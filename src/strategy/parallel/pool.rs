//! The threads of one search.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::platform::threads;

/// A pool of its own, since threads that wait for each other must all run at once.
pub(in crate::strategy) struct Pool(ThreadPool);

impl Pool {
    /// Every pair of threads has a channel, so more would spend their time on the post.
    const MOST_THREADS: usize = 256;

    /// As many of `threads` as the system allows, if that is more than one.
    pub(in crate::strategy) fn new(threads: usize) -> Option<Self> {
        let mut threads = threads::with_room(threads::count(threads).min(Self::MOST_THREADS), 0);
        while threads > 1 {
            match ThreadPoolBuilder::new().num_threads(threads).build() {
                Ok(pool) => return Some(Self(pool)),
                Err(_) => threads /= 2,
            }
        }
        None
    }

    pub(in crate::strategy) fn len(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Gives each thread one of `items`. A panic is passed on once all have ended.
    pub(in crate::strategy) fn run<T: Send, R: Send>(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(usize, T) -> R + Sync,
    ) -> Vec<R> {
        let items = Mutex::new(Vec::from_iter(items.map(Some)));
        self.0.broadcast(|thread| {
            let item = items.lock().unwrap_or_else(PoisonError::into_inner)[thread.index()].take();
            work(thread.index(), item.expect("each thread comes once"))
        })
    }
}
